"""How a long fight in one territory goes, from the exact odds of its rounds."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from riskkit.odds import Combat, Round

MOST = 30  # larger armies are judged as this many
PATIENCE = 0.96  # a result one round of dice later is worth this much less
ATTACKING_SHARE = 0.6  # of the rounds: players attack first, and several may


class Prospect(NamedTuple):
    """The mean net kills and net losses, and the chance of clearing the territory, all discounted."""

    kills: float
    losses: float
    cleared: float


@lru_cache(maxsize=1024)
def changes(dice: Round, attacking: bool) -> list[tuple[int, int, float]]:
    """Each (net losses, net kills, chance) of one round, for a player who is attacking or defending."""
    gains = dice.converts == ("attacker" if attacking else "defender")
    feeds = bool(dice.converts) and not gains
    both = ((losses if attacking else losses[::-1], chance) for losses, chance in dice.losses.items())
    return [(lost - killed * gains, killed - lost * feeds, float(chance)) for (lost, killed), chance in both]


@lru_cache(maxsize=64)
def prospects(attack: Combat, defense: Combat) -> list[list[Prospect]]:
    """A table by [armies][horde], when players attack with one combat and are attacked with the other."""
    from scipy.sparse import coo_array, eye_array
    from scipy.sparse.linalg import spsolve

    size = MOST + 1
    rewards, entries = np.zeros((size * size, 3)), []
    for armies, horde in product(range(1, size), repeat=2):
        here = armies * size + horde
        for share, outcomes in (
            (ATTACKING_SHARE, changes(attack.round(armies, horde), True)),
            (1 - ATTACKING_SHARE, changes(defense.round(horde, armies), False)),
        ):
            for lost, killed, chance in outcomes:
                rewards[here] += np.multiply(share * chance, (killed, lost, killed == horde))
                there = min(armies - lost, MOST) * size + min(horde - killed, MOST)
                entries.append((here, there, PATIENCE * share * chance))
    rows, columns, weights = zip(*entries, strict=True)
    onward = coo_array((np.array(weights), (np.array(rows), np.array(columns))), shape=(size * size,) * 2)
    solved = spsolve((eye_array(size * size) - onward).tocsc(), rewards).reshape(size, size, 3)
    return [[Prospect(*cell) for cell in row] for row in solved.tolist()]
