"""How a long fight in one territory goes, from the exact odds of its rounds."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from riskkit.odds import Combat
from riskkit.variants.apocalyte.attrition import one_round, transitions

MOST = 30  # larger armies are judged as this many
PATIENCE = 0.96  # a result one round of dice later is worth this much less
ATTACKING_SHARE = 0.6  # of the rounds: players attack first, and several may


class Prospect(NamedTuple):
    """The mean net kills and net losses, and the chance of clearing the territory, all discounted."""

    kills: float
    losses: float
    cleared: float


@lru_cache(maxsize=64)
def prospects(attack: Combat, defense: Combat) -> list[list[Prospect]]:
    """A table by [armies][horde], when players attack with one combat and are attacked with the other."""
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import spsolve

    attacking, defending, size = one_round(attack, True), one_round(defense, False), MOST + 1

    def step(armies: int, horde: int) -> list[tuple[int, int, float]]:
        both = ((ATTACKING_SHARE, attacking), (1 - ATTACKING_SHARE, defending)) if armies and horde else ()
        return [(lost, killed, share * p) for share, side in both for lost, killed, p in side(armies, horde)]

    rewards = np.zeros((size, size, 3))
    for armies, horde in product(range(size), repeat=2):
        for lost, killed, chance in step(armies, horde):
            rewards[armies, horde] += (chance * killed, chance * lost, chance * (killed == horde))
    onward = PATIENCE * transitions((size, size), step).T
    solved = spsolve((eye_array(size * size) - onward).tocsc(), rewards.reshape(-1, 3)).reshape(rewards.shape)
    return [[Prospect(*cell) for cell in row] for row in solved.tolist()]
