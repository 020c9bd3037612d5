"""Carrying supplies to where they win the game: the portals, or the site of the missile."""

from abc import abstractmethod
from functools import lru_cache
from itertools import compress, repeat
from typing import NamedTuple

from riskkit.caching import cached_property
from riskkit.kit import Advice, Place
from riskkit.variants.apocalypse.bot.routes import FAR, Distances, Names, Roads
from riskkit.variants.apocalypse.bot.strategy import Strategy

MAKING = 3.0  # a new supply is about as much trouble as so many steps


class Depot(NamedTuple):
    """A site, the supplies meant for it (one territory for each, nearest first), and how many it lacks."""

    effort: float
    site: str
    sources: list[str]
    lacking: int


@lru_cache(maxsize=256)
def depot_at(site: str, ways: Roads, supplies: Names, needed: int, workshops: Names, making: float) -> Depot:
    """`making` is the trouble of a new supply at one of the workshops, in steps."""
    steps = ways.steps_to((site,))
    fresh = making + min(map(steps.get, workshops, repeat(FAR)), default=FAR)
    sources = sorted(filter(steps.__contains__, supplies), key=steps.__getitem__)[:needed]
    while sources and steps[sources[-1]] > fresh:
        sources.pop()
    lacking = needed - len(sources)
    return Depot(sum(map(steps.__getitem__, sources)) + lacking * fresh, site, sources, lacking)


class Hauling(Strategy):
    def near(self, steps: Distances) -> int:
        return 0

    @cached_property
    def workshops(self) -> Names:
        """The headquarters that anybody owns."""
        return tuple([name for name in self.position.headquarters if self.position.owner(name) is not None])

    def depot(self, site: str, needed: int) -> Depot:
        return depot_at(site, self.ways((site,)), self.supplies, needed, self.workshops, MAKING)

    @cached_property
    def supplies(self) -> Names:
        """A territory for each."""
        piles, found = self.position.supplies, list[str]()
        for name in compress(piles, piles.values()):
            found += [name] * piles[name]
        return tuple(found)

    @property
    @abstractmethod
    def depots(self) -> list[Depot]:
        """The sites that are being supplied, the most promising first."""

    @cached_property
    def errands(self) -> list[tuple[str, str]]:
        """Each (territory, site) between which a supply has yet to go."""
        return [*{(n, site): None for _, site, sources, _ in self.depots for n in sources if n != site}]

    def may_storm(self, territory: str, armies: int) -> bool:
        return False

    def place(self, room: list[str], left: int) -> Advice:
        for name, site in self.errands:
            if name in room and self.troops(name) <= self.position.supplies[name] + 1:
                return Advice(Place(name, left), f"These armies will carry a supply toward {site}.")
        steps = self.distances([depot.site for depot in self.depots[:1]])
        best = min(room, key=lambda name: (steps.get(name, FAR), -self.troops(name)))
        return Advice(Place(best, left), "The supplies need guards.")

    def heading(self, source: str) -> tuple[Distances, int]:
        for name, site in self.errands:
            if name == source:
                return self.distances([site]), 1
        return self.distances([depot.site for depot in self.depots[:1]]), 0
