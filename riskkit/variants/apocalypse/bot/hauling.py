"""Carrying supplies to where they win the game: the portals, or the site of the missile."""

from abc import abstractmethod
from typing import NamedTuple

from riskkit.caching import cached_property
from riskkit.kit import Advice, Place
from riskkit.variants.apocalypse.bot.routes import FAR, Distances
from riskkit.variants.apocalypse.bot.strategy import Strategy


class Depot(NamedTuple):
    """A site, the supplies meant for it (one territory for each, nearest first), and how many it lacks."""

    effort: float
    site: str
    sources: list[str]
    lacking: int


class Hauling(Strategy):
    making = 3.0  # a new supply is about as much trouble as so many steps

    def near(self, steps: Distances) -> int:
        return 0

    @cached_property
    def workshops(self) -> list[str]:
        """The headquarters that anybody owns."""
        return [name for name in self.position.headquarters if self.position.owner(name) is not None]

    def depot(self, site: str, supplies: list[str], needed: int) -> Depot:
        steps = self.distances([site])
        fresh = self.making + min([steps.get(name, FAR) for name in self.workshops], default=FAR)
        sources = sorted([n for n in supplies if steps.get(n, 2 * FAR) <= fresh], key=steps.__getitem__)
        del sources[needed:]
        lacking = needed - len(sources)
        return Depot(sum(map(steps.__getitem__, sources)) + lacking * fresh, site, sources, lacking)

    @cached_property
    def supplies(self) -> list[str]:
        return [name for name, count in self.position.supplies.items() if count for _ in range(count)]

    @property
    @abstractmethod
    def depots(self) -> list[Depot]:
        """The sites that are being supplied, the most promising first."""

    @cached_property
    def errands(self) -> list[tuple[str, str]]:
        """Each (territory, site) between which a supply has yet to go."""
        return list(
            dict.fromkeys((n, depot.site) for depot in self.depots for n in depot.sources if n != depot.site)
        )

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
