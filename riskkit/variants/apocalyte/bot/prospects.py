"""How a long fight in one territory would go, from the exact odds of its rounds."""

from functools import cache, lru_cache
from itertools import product
from typing import TypeAlias

import numpy as np

from riskkit.kit.hordes import CureRoll, part_chance
from riskkit.odds import Combat
from riskkit.variants.apocalyte.bot.weights import PLAIN, Weights
from riskkit.variants.apocalyte.odds.fights import one_round, transitions
from riskkit.variants.apocalyte.rules import Scenario, World
from riskkit.variants.apocalyte.scenarios.infection import cure_dice
from riskkit.variants.apocalyte.state import WELL_SUPPLIED, ApocalyteOptions, Situation

MOST = 30  # larger armies are judged as this many


# The mean net kills and net losses, and the chance of clearing the territory, all discounted.
Prospect: TypeAlias = tuple[float, float, float]


@lru_cache(maxsize=64)
def prospects(
    attack: Combat, defense: Combat, patience: float, attacking_share: float
) -> list[list[Prospect]]:
    """A table by [armies][horde], when players attack with one combat and are attacked with the other."""
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import spsolve

    attacking, defending, size = one_round(attack, True), one_round(defense, False), MOST + 1

    @cache
    def step(armies: int, horde: int) -> list[tuple[int, int, float]]:
        both = ((attacking_share, attacking), (1 - attacking_share, defending)) if armies and horde else ()
        return [(lost, killed, share * p) for share, side in both for lost, killed, p in side(armies, horde)]

    rewards = np.zeros((size, size, 3))
    for armies, horde in product(range(size), repeat=2):
        kills = losses = cleared = 0.0
        for lost, killed, chance in step(armies, horde):
            kills += chance * killed
            losses += chance * lost
            cleared += chance * (killed == horde)
        rewards[armies, horde] = kills, losses, cleared
    onward = patience * transitions((size, size), step).T
    solved = spsolve((eye_array(size * size) - onward).tocsc(), rewards.reshape(-1, 3)).reshape(rewards.shape)
    return [[*map(tuple, row)] for row in solved.tolist()]


class Odds:
    """The prospects of a scenario's fights. Its `combats` are the players' and the horde's, by supplies."""

    def __init__(self, combats: tuple[tuple[Combat, Combat], ...], weights: Weights) -> None:
        pace = weights.patience, weights.attacking_share
        self._table = cache(lambda supplies: prospects(*combats[min(supplies, WELL_SUPPLIED)], *pace))

    def prospect(self, armies: int, horde: int, supplies: int) -> Prospect:
        return self._table(supplies)[armies if armies < MOST else MOST][horde if horde < MOST else MOST]


_shared_odds = lru_cache(maxsize=64)(Odds)


@lru_cache(maxsize=64)
def _combats(
    scenario: Scenario, options: ApocalyteOptions, cured: bool, round: int
) -> tuple[tuple[Combat, Combat], ...]:
    return tuple(
        (
            scenario.combat_in(options, Situation((1,), 1, supplies, cured, round), "defender"),
            # The horde's next turn opens the next round.
            scenario.combat_in(options, Situation((1,), 1, supplies, cured, round + 1), "attacker"),
        )
        for supplies in range(WELL_SUPPLIED + 1)
    )


def odds_in(world: World, weights: Weights = PLAIN) -> Odds:
    """The odds in this round. They are one object for as long as the dice stay the same."""
    known = world.scenario, world.options, world.has_cure
    if world.setup.variant.shipped:  # a user's dice may change by the round, and their options may not hash
        return _shared_odds(_combats(*known, 1), weights)
    return _shared_odds(_combats.__wrapped__(*known, world.position.round), weights)


@lru_cache(maxsize=64)
def part_chances(roll: CureRoll) -> tuple[float, ...]:
    """The chance that an attempt finds a part of the cure, by the number of dice."""
    return (0.0, *(float(part_chance(cure_dice(armies), roll)) for armies in (1, 2, 3)))
