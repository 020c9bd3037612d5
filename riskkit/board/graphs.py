"""Turns a networkx graph into riskkit's map format."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import networkx as nx

from riskkit.board.names import Names
from riskkit.board.schema import MapError


def read_graph(graph: "nx.Graph[Any]", name: str | None, bonuses: Mapping[Any, int] | None) -> dict[str, Any]:
    if not isinstance(graph, nx.Graph):
        raise MapError(f"from_graph takes a networkx graph, not {type(graph).__name__}.")
    if not isinstance(bonuses, Mapping | None):
        raise MapError(f"bonuses is a dict from continents to armies, not {type(bonuses).__name__}.")
    defined = Names("territory")
    names = {node: defined.add(str(node), f"Node {node!r:.40}") for node in graph}
    territories: dict[str, dict[str, Any]] = {}
    places = {}
    for node, facts in graph.nodes(data=True):
        entry = {
            key: str(facts[key]) for key in ("continent", "terrain", "card") if facts.get(key) is not None
        }
        territories[names[node]] = {**entry, "one_way": [names[other] for other in graph[node]]}
        if "pos" in facts:
            places[names[node]] = {"anchor": _on_page(facts["pos"], names[node])}
    sizes = Counter(entry["continent"] for entry in territories.values() if "continent" in entry)
    zones = Names("continent", sizes)
    remembered = graph.graph.get("bonuses", {})
    pay = {zone: remembered.get(zone, size // 2) for zone, size in sizes.items()}
    pay = zones.rekey(pay, "Continents") | zones.rekey(
        {str(z): n for z, n in (bonuses or {}).items()}, "bonuses"
    )
    return {
        "name": name or str(graph.name) or "Untitled",
        "continents": {zone: {"bonus": bonus} for zone, bonus in pay.items()},
        "territories": territories,
        "drawing": {"territories": places},
    }


def _on_page(position: Any, name: str) -> list[float]:
    """networkx's y runs up, and the page's runs down."""
    try:
        x, y = position
        return [float(x), -float(y)]
    except (TypeError, ValueError):
        raise MapError(f"The pos of {name!r} must be two numbers; got {position!r:.40}.") from None
