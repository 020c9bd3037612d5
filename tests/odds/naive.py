"""Odds by the slowest, plainest means, and random rules to try them on."""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import product

from hypothesis import strategies as st

from riskkit.odds import Combat, Reroll, Save, roll


def every_face(sides):
    return list(product(*(range(1, each + 1) for each in sides)))


def mixed(parts):
    total = defaultdict(Fraction)
    for part in parts:
        for outcome, chance in part.items():
            total[outcome] += chance / len(parts)
    return dict(total)


def options(throw):
    """The final successes after each choice on offer."""
    return {
        choice: mixed([played_out(throw.after(choice, faces)) for faces in every_face(throw.sides(choice))])
        for choice in throw.offer.choices
    }


def best_choice(throw, found):
    own = throw.offer.side == "defender"
    merits = throw.round.pools[own].reroll.merits
    return max(
        found,
        key=lambda choice: [
            sum(p * merits(got[own], got[1 - own])[n] for got, p in found[choice].items()) for n in range(3)
        ],
    )


@cache
def played_out(throw):
    if not throw.offer:
        return {throw.successes: Fraction(1)}
    found = options(throw)
    return found[best_choice(throw, found)]


def successes(round):
    return mixed([played_out(round.throw(f)) for f in every_face(round.attack_sides + round.defense_sides)])


def outcomes(attackers, defenders, combat, rounds=None, retreat_at=0, goal=0):
    """The chance of each (attackers left, defenders left), by recursion."""

    @cache
    def ends(a, d, left):
        losses = roll(a, d, combat)
        if a <= retreat_at or d <= goal or left == 0 or losses[0, 0] == 1:
            return {(a, d): Fraction(1)}
        total = defaultdict(Fraction)
        for (x, y), chance in losses.items():
            if left is None:
                if not x + y:
                    continue
                chance /= 1 - losses[0, 0]
            after = a - x + y * (combat.converts == "attacker"), d - y + x * (combat.converts == "defender")
            for end, p in ends(*after, left and left - 1).items():
                total[end] += chance * p
        return dict(total)

    return ends(attackers, defenders, rounds)


def sometimes(strategy, otherwise=None):
    return st.one_of(st.just(otherwise), st.just(otherwise), strategy)


rerolls = st.one_of(
    st.builds(Reroll, forced=st.just(True), times=st.integers(1, 2), conceded=sometimes(st.just((1, 2)))),
    st.builds(
        Reroll,
        st.sampled_from(["lowest", "any"]),
        times=st.integers(1, 2),
        scored=sometimes(st.just((0, 1))),
        score=sometimes(st.integers(1, 2)),
    ),
    st.builds(Reroll, times=st.integers(1, 2), hold=st.integers(1, 2)),
)


@st.composite
def dice_rules(draw, most_dice=3, most_sides=4, reroll=True):
    """Combats that vary everything about the dice."""
    given = {"ties": draw(st.sampled_from(["defender", "attacker", "nobody", "larger"]))}
    given |= {"clamp": draw(st.booleans()), "resort": draw(st.booleans())}
    given["pairs"] = draw(sometimes(st.integers(1, 2)))
    ranked = draw(st.booleans())
    for side in ("attack", "defense"):
        dice = given[f"{side}_dice"] = draw(st.integers(1, most_dice))
        for part, values in (("sides", st.integers(1, most_sides)), ("modifier", st.integers(-1, 1))):
            given[f"{side}_{part}"] = draw(values | st.tuples(*[values] * dice))
        for part in ("highest", "lowest") * ranked:
            given[f"{side}_{part}"] = draw(st.integers(-2, 2))
        if reroll:
            given[f"{side}_reroll"] = draw(st.none() | rerolls)
    return Combat(**given)


@st.composite
def battle_rules(draw):
    """Combats that vary everything about what a round does to the armies."""

    def one(converts):
        given = {"ties": draw(st.sampled_from(["defender", "defender", "attacker", "nobody", "larger"]))}
        for side in ("attack", "defense"):
            given[f"{side}_dice"] = draw(st.sampled_from([1, 2, 3, 4, (1, 3), (2,)]))
            given[f"{side}_kills"] = draw(sometimes(st.sampled_from([(0, 0, 1), (0, 3), (0,), (0, 1)])))
            given[f"{side}_save"] = draw(sometimes(st.just(Save(on=5))))
        return Combat(**given, converts=converts)

    converts = draw(st.sampled_from([None, "attacker", "defender"]))
    combat = one(converts)
    if draw(st.integers(0, 3)) == 3:
        return combat.but(ahead=one(converts), lead=draw(st.integers(-3, 3)))
    return combat


ZOMBIES = Combat(converts="defender", defense_reroll=Reroll(forced=True, conceded=(1, 2)))
ZOMBIES_ATTACK = Combat(converts="attacker", attack_reroll=Reroll(forced=True, conceded=(1, 2)))
ALIENS = Combat(defense_save=Save(on=3))
MUTANTS = Combat(attack_kills=(0, 0, 1))
DEMONS_ATTACK = Combat(attack_kills=(0, 0, 1), attack_reroll=Reroll(forced=True, scored=1))
