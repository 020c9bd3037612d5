"""The exercises of lessons 6 to 10. Every answer is computed from the rules."""

import math
from fractions import Fraction
from typing import Any

from riskkit import apocalyte, blitzkrieg, devastation
from riskkit.board import load_map
from riskkit.course.exercise import Exercise
from riskkit.odds import Combat, Distribution, Wait, battle, combat, roll

Z = 1.96  # as the lessons round it


def cure(armies: int = 3, parts: int = 3) -> Wait:
    return apocalyte.cure(armies, parts=parts).attempts


def labs_needed(attempts_each: int) -> int:
    return math.ceil(cure().quantile(0.9) / attempts_each)


def repaired_demons() -> Combat:
    return combat("apocalyte/demons", horde="attacker", one_pair_kills=True)


def splitting_pairs() -> int:
    board = load_map("classic")
    names = board.territories
    return sum(len(board.survey.parts([a, b])) > 1 for a in names for b in names if a < b)


def influence(rule: str, dice: int = 2, rival: int = 1) -> Any:
    return blitzkrieg.influence(dice, rival, rule=rule).win


EXERCISES = {
    "6.1": Exercise(
        lambda: cure(armies=2).mean,
        "Find the chance of two successes with two dice against two, then of doubles. Three parts take 3/p.",
        {
            "That is the wait for one part.": lambda: cure(armies=2, parts=1).mean,
            "Two armies roll only two dice.": lambda: cure().mean,
        },
    ),
    "6.2": Exercise(
        lambda: cure(parts=1).mean,
        "The dice do not know about the thirty failures. How long is the wait from a fresh start?",
        {
            "That counts the thirty attempts already made.": lambda: cure(parts=1).mean + 30,
            "A part is never overdue.": lambda: 1,
        },
    ),
    "6.3": Exercise(
        lambda n, p: Wait(p, 3).cdf(n),
        "It fails with exactly 0, 1 or 2 parts. Add those three binomial terms, and subtract from 1.",
        {
            "That is exactly three parts, and more will do too.": lambda n, p: (
                math.comb(n, 3) * p**3 * (1 - p) ** (n - 3)
            )
        },
        [(10, 0.5), (3, 0.5), (50, 0.06), (20, 0.1)],
    ),
    "6.4": Exercise(
        lambda: labs_needed(12),
        "Find the attempts that suffice 90% of the time. Each lab supplies twelve of them.",
        {
            "Planning for the mean wait succeeds only about half the time.": lambda: math.ceil(
                cure().mean / 12
            ),
            "Round up: one lab fewer falls short.": lambda: labs_needed(12) - 1,
        },
    ),
    "7.1": Exercise(
        lambda: roll(3, 2, combat("apocalyte/demons", horde="attacker")).chance(lambda lost: lost[1]),
        "Take rk.roll(3, 2, demons), and add the chances of the outcomes in which the defender loses one.",
        {"You left out the demons' re-roll.": lambda: roll(3, 2)[0, 2]},
    ),
    "7.2": Exercise(
        lambda n: 1 - 0.05 ** (1 / n),
        "Solve (1 - p)ⁿ = 0.05 for p, by taking the nth root of both sides.",
        {"That is the approximation, which is poor for small n.": lambda n: 3 / n},
        [(1,), (10,), (30,), (100,)],
    ),
    "7.3": Exercise(
        lambda: Wait(0.001).quantile(0.99),
        "The chance of seeing none in n trials is 0.999ⁿ. Bring it down to 0.01, and round up.",
        {"A thousand trials see it once on average, and often not at all.": lambda: 1000},
    ),
    "7.4": Exercise(
        lambda: battle(3, 1, repaired_demons()).lose,
        "The demons attack, so the soldier survives when the attacker loses the battle.",
        {"That is the rule as written: add one_pair_kills=True.": lambda: 1},
    ),
    "8.1": Exercise(
        lambda p: p + (1 - p) * p**2,
        "Either the direct border is open, or it is shut and both of the others are open.",
        {"Both routes can be open at once, and you counted that twice.": lambda p: p + p**2},
        [(0.5,), (0.2,), (0.9,), (1,)],
    ),
    "8.2": Exercise(
        lambda: set(load_map("classic").survey.cut_territories),
        "Try is_split({name}) for every name on the map.",
        {"There is one more, next door.": lambda: {"Siam"}},
    ),
    "8.3": Exercise(
        lambda: Fraction(splitting_pairs(), math.comb(len(load_map("classic").territories), 2)),
        "Go through combinations(names, 2), and divide the pairs that split the map by all the pairs.",
        {"That is the number of such pairs. Divide by the number of all pairs.": splitting_pairs},
    ),
    "8.4": Exercise(
        lambda: math.ceil(round(Z**2 * 0.25 / 0.01**2, 6)),
        "Set 1.96·√(p(1 - p)/n) to 0.01 with p = 1/2, and solve for n.",
        {"That makes one standard error 0.01, and the interval is 1.96 of them.": lambda: 0.25 / 0.01**2},
    ),
    "9.1": Exercise(
        lambda sides: sum(range(2, sides + 1)),
        "By Wald's identity, multiply the mean number of rolls by the mean payment for one roll.",
        {"The 1 that builds the Pyramid is free.": lambda sides: sum(range(1, sides + 1))},
        [(6,), (2,), (8,), (20,)],
    ),
    "9.2": Exercise(
        lambda: 1 - blitzkrieg.pyramid().cost.cdf(40),
        "More than 40 is the complement of 40 or less, which cost.cdf gives.",
        {"You counted a cost of exactly 40.": lambda: 1 - blitzkrieg.pyramid().cost.cdf(39)},
    ),
    "9.3": Exercise(
        lambda: blitzkrieg.pyramid().bank_needed(0.95),
        "Find the cost that covers 95% of cases, and remember what must be in the bank for the last try.",
        {
            "The last try needs six in the bank, though it is free.": lambda: (
                blitzkrieg.pyramid().cost.quantile(0.95)
            )
        },
    ),
    "9.4": Exercise(
        lambda: Distribution.die(8).expect(lambda face: min(face, 3)) - 4,
        "He now sells for min(roll, 3). Take the mean of that, less his price and the cycle's overhead.",
        {
            "The cap applies to each roll, not to the mean.": lambda: -1,
            "You left out the overhead of 1.": lambda: (
                Distribution.die(8).expect(lambda face: min(face, 3)) - 3
            ),
        },
    ),
    "10.1": Exercise(
        lambda: influence("sum", 3, 2) - influence("highest", 3, 2),
        "Call rk.blitzkrieg.influence(3, 2, rule=...) for both readings, and subtract their .win.",
        {"That is the gap for two dice against one.": lambda: influence("sum") - influence("highest")},
    ),
    "10.2": Exercise(
        lambda bias, p, n: math.sqrt(bias**2 + p * (1 - p) / n),
        "Add the squared bias to the variance p(1 - p)/n, and take the square root.",
        {
            "Errors add as squares, not directly.": lambda bias, p, n: bias + math.sqrt(p * (1 - p) / n),
            "That is the mean squared error: take its root.": lambda bias, p, n: bias**2 + p * (1 - p) / n,
        },
        [(0.1, 0.5, 25), (0, 0.5, 100), (0.25, 0.8, 10_000)],
    ),
    "10.3": Exercise(
        lambda: round(0.25 / 0.02**2),
        "Set the standard error √(p(1 - p)/n) equal to the bias, with p = 1/2.",
        {"Use one standard error, not the 95% interval.": lambda: round(Z**2 * 0.25 / 0.02**2)},
    ),
    "10.4": Exercise(
        lambda: Fraction(devastation.points(6), devastation.points(1)),
        "Going alone pays its chance times the solo score. Set that equal to the sure score.",
        {"That is a fair share of the wins, not the break-even point.": lambda: 1 / 6},
    ),
}
