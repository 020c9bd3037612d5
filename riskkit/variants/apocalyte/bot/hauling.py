"""Distances, and where the supplies are wanted."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from riskkit.board import Board
from riskkit.kit import distances_from, open_exits
from riskkit.kit.paths import entrances_of
from riskkit.variants.apocalyte.bot.weights import PLAIN
from riskkit.variants.apocalyte.rules import World
from riskkit.variants.apocalyte.scenarios import Demons, Meteor

FAR = 99


class Haul(NamedTuple):
    """Supplies that are wanted at a depot, or are there already."""

    depot: str
    supplies: int


class Distances(dict[str, dict[str, int]]):
    """The steps by [start][goal], the nearest goals first. A row is found when first asked for."""

    __hash__, __eq__ = object.__hash__, object.__eq__  # type: ignore[assignment]

    def __init__(self, board: Board, closed: tuple[str, ...]) -> None:
        self.exits = open_exits(board.neighbors, lambda _, there: there not in closed)
        self.entrances = entrances_of(self.exits)
        self._arrays: dict[str, NDArray[np.int_]] = {}

    def __missing__(self, start: str) -> dict[str, int]:
        steps = dict.fromkeys(self.exits, FAR) | distances_from(self.exits, [start])
        self[start] = row = {name: count for count, name in sorted(zip(steps.values(), steps, strict=True))}
        return row

    def array(self, start: str) -> NDArray[np.int_]:
        """A row in the order of the board."""
        if start not in self._arrays:
            self._arrays[start] = np.array([*map(self[start].__getitem__, self.exits)])
        return self._arrays[start]


@lru_cache(maxsize=64)
def distance_table(board: Board, closed: tuple[str, ...]) -> Distances:
    """The steps between territories, `FAR` where there is no way."""
    return Distances(board, closed)


def hauls(world: World, distance: Distances, spare: int = PLAIN.spare_supplies) -> dict[str, list[Haul]]:
    """For each territory, where its supplies are wanted. The nearest supplies are taken first."""
    position, options = world.position, world.options
    if isinstance(world.scenario, Demons):
        needs = dict.fromkeys(position.markers, options.portal_supplies)
    elif isinstance(world.scenario, Meteor):
        needs = {missile_site(world, distance): options.missile_supplies + spare}
    else:
        return {}
    piles = [(name, count, position.horde[name]) for name, count in position.supplies.items() if count]
    return _hauls(distance, tuple(needs.items()), *piles)


@lru_cache(maxsize=4)
def _hauls(
    distance: Distances, depots: tuple[tuple[str, int], ...], *piles: tuple[str, int, int]
) -> dict[str, list[Haul]]:
    """Each pile has its territory, its supplies and the horde there."""
    needs, free, trips = dict(depots), {}, []
    for name, count, horde in piles:
        free[name] = count
        steps, delay = distance[name], (horde if horde < 6 else 6) / 3
        trips += [(steps[depot] and steps[depot] + delay, name, depot) for depot in needs]
    wanted: dict[str, list[Haul]] = {}
    for effort, name, depot in sorted(trips):
        if needs[depot] and effort < FAR and (load := min(free[name], needs[depot])):
            free[name], needs[depot] = free[name] - load, needs[depot] - load
            wanted.setdefault(name, []).append(Haul(depot, load))
    return wanted


def missile_site(world: World, distance: Distances) -> str:
    """Where the missile takes the fewest movements to gather."""
    position, needed = world.position, world.options.missile_supplies
    piles = [name for name, count in position.supplies.items() if count for _ in range(min(count, needed))]
    work = _trips(distance, tuple(piles), needed).copy()
    for site, rioters in position.horde.items():
        if rioters and (blocking := rioters - sum(position.armies[site])) > 0:
            work[site] += blocking / 3
    for site in position.markers:
        del work[site]
    return min(work, key=work.__getitem__)


@lru_cache(maxsize=16)
def _trips(distance: Distances, piles: tuple[str, ...], needed: int) -> dict[str, float]:
    """For each site, the movements that bring it the nearest supplies."""
    steps = np.array([*map(distance.array, piles)]).reshape(len(piles), len(distance.exits))
    return dict(zip(distance.exits, np.sort(steps, axis=0)[:needed].sum(axis=0).tolist(), strict=True))
