"""The exercises of lessons 1 to 5. Every answer is computed from the rules."""

from fractions import Fraction
from itertools import count
from operator import itemgetter
from typing import Any

from riskkit import apocalyte
from riskkit.course.exercise import Exercise
from riskkit.odds import Combat, Distribution, Reroll, armies_needed, battle, combat, roll

CLASSIC, TIES, PLUS_HIGHEST = Combat(), Combat(ties="attacker"), Combat(attack_highest=1)
DIE = Distribution.die()


def kills(rules: Combat = CLASSIC, attackers: int = 3, defenders: int = 2) -> Any:
    return roll(attackers, defenders, rules).expect(itemgetter(1))


def defender_kills(reroll: Reroll | None, attackers: int = 3, defenders: int = 2) -> Any:
    return roll(attackers, defenders, Combat(defense_reroll=reroll)).expect(itemgetter(0))


def first_favorite(stay: int) -> int:
    return next(n for n in count(1) if battle(n, n, stay=stay).win > 0.5)


def best_of_tries(tries: int) -> Any:
    return DIE.mean if tries == 1 else DIE.expect(lambda face: max(face, best_of_tries(tries - 1)))


def zombies(supplies: int, horde: str = "defender") -> Combat:
    return combat("apocalyte/zombies", supplies=supplies, horde=horde)


def infected(dice: int, supplies: int = 1) -> Any:
    return apocalyte.spread(dice, supplies).quarantined


def left_open() -> Any:
    return apocalyte.spread(supplies=1).open


EXERCISES = {
    "1.1": Exercise(
        lambda: roll(2, 1)[0, 1],
        "There are 6³ throws. Count those in which the higher attacking die is above the defender's.",
        {
            "You gave the ties to the attacker.": lambda: roll(2, 1, TIES)[0, 1],
            "That is the whole battle, and the question is about one round.": lambda: battle(2, 1).win,
        },
    ),
    "1.2": Exercise(
        lambda k, n: Fraction(k**n - (k - 1) ** n, 6**n),
        "The highest is exactly k when it is at most k, but not at most k - 1.",
        {"That is the chance of k or less.": lambda k, n: Fraction(k, 6) ** n},
        [(3, 2), (6, 3), (1, 2), (4, 1), (5, 4)],
    ),
    "1.3": Exercise(
        lambda: first_favorite(stay=1),
        "With n armies in the territory, n - 1 fight against n. Try n = 2, 3, 4... in a loop.",
        {
            "You let every army fight.": lambda: first_favorite(stay=0),
            "Count the army that stays home, too.": lambda: first_favorite(stay=1) - 1,
        },
    ),
    "1.4": Exercise(
        lambda: battle(10, 10, Combat(defense_dice=3)).win,
        "Copy win() and change the defender's limit, or give rk.battle an rk.Combat(defense_dice=3).",
        {"The defender still has two dice.": lambda: battle(10, 10).win},
    ),
    "2.1": Exercise(
        lambda: kills(TIES, 2, 1) - kills(CLASSIC, 2, 1),
        "The gain is the chance of a tie. Whatever the attacker's best die is, how often is it matched?",
        {"That is the total with ties, not the gain.": lambda: kills(TIES, 2, 1)},
    ),
    "2.2": Exercise(
        lambda: kills(PLUS_HIGHEST),
        "Only the first pair changes. Add its chance of a tie to the plain expectation.",
        {"You added one to every die.": lambda: kills(TIES)},
    ),
    "2.3": Exercise(
        lambda: (2 - kills(TIES)) / kills(TIES),
        "Each of the two pairs costs somebody an army, so the mean losses are 2 minus the mean kills.",
        {
            "That is kills for each loss: turn it over.": lambda: kills(TIES) / (2 - kills(TIES)),
            "That is the losses in a round. Divide by the kills.": lambda: 2 - kills(TIES),
        },
    ),
    "2.4": Exercise(
        lambda: armies_needed(10, 0.9) - armies_needed(10, 0.9, TIES),  # type: ignore[operator]
        "Call rk.armies_needed(10, chance=0.9, combat=...) under both rules, and subtract.",
        {"That is the force needed, not the saving.": lambda: armies_needed(10, 0.9, TIES)},
    ),
    "3.1": Exercise(
        lambda: DIE.expect(lambda face: 2 if face >= 5 else face >= 4),
        "Keep the 4 and try each new face. A new 5 or 6 becomes your highest die, and the 4 moves down.",
        {"Sort the dice again after the re-roll.": lambda: DIE.chance(lambda face: face >= 4)},
    ),
    "3.2": Exercise(
        best_of_tries,
        "With one try you get the mean of a die. With more, keep a face only if it beats the tries left.",
        {
            "You took the best of all the rolls, but a roll that you pass up is gone.": lambda tries: sum(
                1 - Fraction(k, 6) ** tries for k in range(6)
            )
        },
        [(1,), (2,), (3,), (5,)],
    ),
    "3.3": Exercise(
        lambda: defender_kills(Reroll(), 1, 1) - defender_kills(Reroll(forced=True), 1, 1),
        "A forced re-roll of a lone die is just a new die. With a choice, you lose only by losing twice.",
        {"That is the chance with a choice, not the gain.": lambda: defender_kills(Reroll(), 1, 1)},
    ),
    "3.4": Exercise(
        lambda: (
            kills(Combat(attack_reroll=Reroll()), 2) - kills(Combat(attack_reroll=Reroll(forced=True)), 2)
        ),
        "Compare rk.roll(2, 2, ...) under attack_reroll=rk.Reroll() and rk.Reroll(forced=True).",
        {"The choice is worthless only with a spare die, and here both dice count.": lambda: 0},
    ),
    "4.1": Exercise(
        lambda: roll(3, 2, zombies(1, "attacker")).expect(lambda lost: lost[1] - lost[0]),
        "The zombies attack now, so their losses come first in each pair, and they gain the second.",
        {"The sign is wrong: the zombies are the attacker.": lambda: 2 - 2 * kills(zombies(1, "attacker"))},
    ),
    "4.2": Exercise(
        lambda up, down, steps: min(1, down / up) ** steps,
        "One step down has chance r, the smaller root of r = q + s·r + p·r². The steps multiply.",
        {"A chance cannot pass 1: take the smaller root.": lambda up, down, steps: (down / up) ** steps},
        [(0.5, 0.25, 1), (0.6, 0.4, 3), (0.2, 0.5, 2), (0.3, 0.3, 4)],
    ),
    "4.3": Exercise(
        lambda: (roll(3, 2, zombies(0))[0, 2] / roll(3, 2, zombies(0))[2, 0]) ** 2,
        "From an even number the horde never stands at one. How many steps of two lead from four to none?",
        {
            "Each step removes two zombies, not one.": lambda: (
                (roll(3, 2, zombies(0))[0, 2] / roll(3, 2, zombies(0))[2, 0]) ** 4
            )
        },
    ),
    "4.4": Exercise(
        lambda: armies_needed(5, 0.9, zombies(1)) - armies_needed(5, 0.9, zombies(2)),  # type: ignore[operator]
        "Use rk.armies_needed with chance=0.9, for supplies=1 and for supplies=2.",
        {
            "That is the saving for an even chance, not for 90%.": lambda: (
                armies_needed(5, 0.5, zombies(1)) - armies_needed(5, 0.5, zombies(2))  # type: ignore[operator]
            )
        },
    ),
    "5.1": Exercise(
        lambda: sum(map(infected, (1, 2, 3))) / 3,
        "Split on the number of dice, and weight each chance of infection by a third.",
        {"Weight each case by its chance before you add.": lambda: sum(map(infected, (1, 2, 3)))},
    ),
    "5.2": Exercise(
        lambda: sum(min(infected(dice), left_open()) for dice in (1, 2, 3)) / 3,
        "In each of the three cases take the smaller risk, and then average.",
        {"You can do better than one choice for all cases.": left_open},
    ),
    "5.3": Exercise(
        lambda: infected(3) / sum(map(infected, (1, 2, 3))),
        "Divide the chance of 'three dice and infected' by the total chance of infection.",
        {
            "That is P(infected | three dice), and the question is the other way around.": lambda: infected(
                3
            ),
            "That is the chance before you heard the news.": lambda: 1 / 3,
        },
    ),
    "5.4": Exercise(
        lambda: (left_open() / infected(3) - left_open()) / (1 - left_open()),
        "Set f·(c + (1 - c)·s) equal to s, and solve for c.",
        {
            "A breach that converts nobody is still followed by the spread roll.": lambda: (
                left_open() / infected(3)
            )
        },
    ),
}
