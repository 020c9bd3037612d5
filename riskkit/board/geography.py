"""What lies where: territories, borders and continents, without their files or their picture."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from sys import intern
from typing import TYPE_CHECKING, get_args

from riskkit.arguments import match_name
from riskkit.board.names import tidy
from riskkit.board.schema import Card, MapSpec, MissionSpec, Terrain
from riskkit.frozen import Frozen

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True)
class Continent:
    """Territories that together pay a bonus each turn.

    >>> from riskkit.board import load_map
    >>> load_map("classic").continents["South America"]
    Continent(name='South America', bonus=2, territories=('Argentina', 'Brazil', 'Peru', 'Venezuela'))
    """

    name: str
    bonus: int
    territories: tuple[str, ...]


class Geography(Frozen):
    """The part of a `Board` that its drawing and its survey are made from."""

    def __init__(self, spec: MapSpec) -> None:
        # Names are looked up all the time, which is quickest when equal ones are the same object.
        listed = {intern(name): entry for name, entry in spec.territories.items()}
        self.name: str = spec.name
        self.about: str = spec.about
        self.territories: tuple[str, ...] = tuple(listed)
        self.neighbors: dict[str, tuple[str, ...]] = {
            name: tuple(map(intern, sorted(entry.borders + entry.one_way))) for name, entry in listed.items()
        }
        self.continent_of: dict[str, str] = {
            name: entry.continent for name, entry in listed.items() if entry.continent is not None
        }
        self.terrain: dict[str, Terrain] = {name: entry.terrain for name, entry in listed.items()}
        self.cards: dict[str, Card] = _deal_cards(spec)
        self.wild_cards: int | None = spec.wild_cards
        self.missions: tuple[MissionSpec, ...] = spec.missions
        self.continents: Mapping[str, Continent] = {
            zone: Continent(zone, entry.bonus, tuple(t for t in listed if listed[t].continent == zone))
            for zone, entry in spec.continents.items()
        }

    @property
    def graph(self) -> nx.DiGraph[str]:
        """A frozen networkx graph with an arc for each way that a border can be crossed.

        It is a new one each time, since networkx cannot freeze the attributes of nodes and arcs.

        >>> from riskkit.board import load_map
        >>> load_map("classic").graph.number_of_edges()
        166
        """
        import networkx as nx

        bonuses = {zone: continent.bonus for zone, continent in self.continents.items()}
        graph: nx.DiGraph[str] = nx.DiGraph(name=self.name, bonuses=bonuses)
        for name in self.territories:
            graph.add_node(
                name, continent=self.continent_of.get(name), terrain=self.terrain[name], card=self.cards[name]
            )
        graph.add_edges_from((name, other) for name, others in self.neighbors.items() for other in others)
        nx.freeze(graph)
        return graph

    def resolve(self, name: object) -> str:
        """The territory that `name` spells in any letter case, with spaces or underscores.

        >>> from riskkit.board import load_map
        >>> load_map("classic").resolve("new guinea")
        'New Guinea'
        """
        if not isinstance(name, str):
            return match_name("territory", name, self.territories)
        return name if name in self.neighbors else match_name("territory", tidy(name), self.territories)


def _deal_cards(spec: MapSpec) -> dict[str, Card]:
    """Each territory's card symbol: its own, or else the one that is rarest so far."""
    counts = {symbol: sum(t.card == symbol for t in spec.territories.values()) for symbol in get_args(Card)}
    cards = {}
    for name, entry in spec.territories.items():
        cards[name] = entry.card or min(counts, key=counts.__getitem__)
        counts[cards[name]] += entry.card is None
    return cards
