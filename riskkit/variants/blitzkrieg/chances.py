"""The exact odds of fights, memetic attacks and contests, for the table, the planner and the calculators."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import prod

from riskkit.odds import Distribution
from riskkit.variants.blitzkrieg.armies import Army
from riskkit.variants.blitzkrieg.options import BlitzkriegOptions


@lru_cache(maxsize=256)
def dice_total(sides: tuple[int, ...], plus: int = 0) -> Distribution[int]:
    """The sum of some dice and a constant."""
    ways = Counter({plus: 1})
    for die in sides:
        before, ways = ways, Counter()
        for (total, count), face in product(before.items(), range(1, die + 1)):
            ways[total + face] += count
    return Distribution(ways, "total")


def strength_of(armies: Iterable[Army], terrain: str, options: BlitzkriegOptions) -> Distribution[int]:
    """How many divisions some armies count as together."""
    armies = list(armies)
    sides = tuple(die for army in armies for die in army.sides(terrain, options))
    return dice_total(sides, sum(army.strength(()) for army in armies))


def fight_chances(
    attack: Distribution[int], defense: Distribution[int], factor: int = 1
) -> tuple[Fraction, Fraction, Fraction]:
    """The chances that the attackers alone survive, that nobody does, and that the defenders do."""
    win = Fraction(attack.expect(lambda strength: defense.cdf(strength - 1)))
    lose = 1 - Fraction(attack.expect(lambda strength: defense.cdf(strength * factor)))
    return win, 1 - win - lose, lose


@lru_cache(maxsize=1024)
def memetic_chance(morale: int, army: Army, terrain: str, options: BlitzkriegOptions) -> Fraction:
    """The chance that a territory held by this army goes native."""
    sides = options.memetic_sides
    garrison = strength_of([army], terrain, options)
    return Fraction(garrison.expect(lambda strength: Fraction(max(0, sides - morale - strength), sides)))


def contest_chances(dice: Sequence[int], rule: str) -> list[Fraction]:
    """Each side's chance of winning a contest of influence outright, from its number of dice."""
    scores = [
        dice_total((6,) * count)
        if rule == "sum"
        else Distribution({face: face**count - (face - 1) ** count for face in range(1, 7)})
        for count in dice
    ]
    return [
        Fraction(
            sum(
                chance * prod(other.cdf(score - 1) for other in (*scores[:side], *scores[side + 1 :]))
                for score, chance in own.items()
            )
        )
        for side, own in enumerate(scores)
    ]
