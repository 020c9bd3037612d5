"""The odds of a battle between mixed fleets, counted from the same rounds that a game rolls."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

from riskkit.odds import Distribution, Probability, Throw
from riskkit.variants.space.combat import Fleet, fleet_round
from riskkit.variants.space.options import SpaceOptions

Sides: TypeAlias = tuple[Fleet, Fleet]


@lru_cache(maxsize=1024)
def round_losses(
    options: SpaceOptions, attack: Fleet, defense: Fleet, asteroids: bool
) -> dict[Sides, Fraction]:
    """The ships that each side loses in one round between the ships that roll."""
    dice = fleet_round(options, attack, defense, asteroids)
    ways: Counter[Sides] = Counter()
    for attack_faces, attack_ways in dice.pools[0].hands.items():
        for defense_faces, defense_ways in dice.pools[1].hands.items():
            lost, killed = Throw(dice, attack_faces, defense_faces).beaten
            ways[_ships_behind(lost, attack), _ships_behind(killed, defense)] += attack_ways * defense_ways
    return {losses: Fraction(count, ways.total()) for losses, count in ways.items()}


def _ships_behind(dice: tuple[int, ...], fleet: Fleet) -> Fleet:
    battleships = sum(die < fleet.battleships for die in dice)
    return Fleet(battleships, len(dice) - battleships)


def _less(fleet: Fleet, lost: Fleet) -> Fleet:
    return Fleet(fleet.battleships - lost.battleships, fleet.transports - lost.transports)


def survivors(
    options: SpaceOptions,
    attack: Fleet,
    defense: Fleet,
    asteroids: bool,
    rounds: int | None = None,
    exact: bool = True,
) -> Distribution[Sides]:
    """Both fleets after so many rounds, or after a fight to the end."""
    live: dict[Sides, Any] = {(attack, defense): Fraction(1) if exact else 1.0}
    ends: dict[Sides, Any] = defaultdict(int)
    fought = 0
    while live:
        after: dict[Sides, Any] = defaultdict(int)
        for (attack, defense), mass in live.items():
            if not (attack.size and defense.size) or fought == rounds:
                ends[attack, defense] += mass
                continue
            rolling = attack.rolling(options.attack_dice), defense.rolling(options.defense_dice)
            for (lost, killed), chance in round_losses(options, *rolling, asteroids).items():
                after[_less(attack, lost), _less(defense, killed)] += mass * chance
        live, fought = after, fought + 1
    return Distribution(ends, ("attackers left", "defenders left"))


@lru_cache(maxsize=8192)
def fleet_win(options: SpaceOptions, attack: Fleet, defense: Fleet, asteroids: bool) -> Probability:
    """The chance that the attackers clear the cell."""
    return survivors(options, attack, defense, asteroids, exact=False).chance(lambda end: not end[1].size)
