"""Where to attack across a board, and where to stand against an attack."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from math import comb
from typing import Any, TypeVar

import numpy as np

from riskkit.arguments import match_name, whole
from riskkit.odds import registry
from riskkit.odds.campaigns import MOST_TERRITORIES, Campaign, Stop, campaign, is_several, stops_of
from riskkit.odds.counting import Array
from riskkit.odds.registry import CombatLike
from riskkit.odds.tables import blank, work_back
from riskkit.odds.terms import Terms, armies

T = TypeVar("T")

MOST_SPLIT_ARMIES = 200
MOST_SPLITS = 300_000_000
MOST_HALF_SPLIT_CELLS = 40_000_000
PLACES = 12  # chances that agree to this many significant digits are equal


def best_route(
    board: Any,
    start: str,
    target: str,
    attackers: int,
    defenders: int | Mapping[str, int],
    combat: CombatLike | Mapping[str, CombatLike] = "classic",
    *,
    stay: int = 0,
    leave: int | Mapping[str, int] = 1,
) -> Campaign | None:
    """The campaign from `start` that is likeliest to take `target`, or None if no route leads there.

    board: a Board, or a networkx graph.
    defenders: the armies in each territory, or one number for all. Those left out cannot be entered.
    combat, leave: as for `campaign`, or by territory; the others then have classic dice and a garrison of 1.

    The search takes it that arriving with more armies never hurts, and that no detour is worth making for
    converts. Of equally likely routes it picks the one with the most survivors.

    >>> import networkx as nx
    >>> ring = nx.cycle_graph(["Camp", "Fort", "City", "Hills", "Farm"])
    >>> best_route(ring, "Camp", "City", 12, {"Fort": 9, "City": 3, "Hills": 1, "Farm": 1}).route
    ('Farm', 'Hills', 'City')
    """
    graph = board if hasattr(board, "adj") else getattr(board, "graph", None)
    if graph is None or not hasattr(graph, "adj"):
        raise ValueError(
            f"board must be a Board, such as load_map('classic'), or a networkx graph; got {board!r}."
        )
    nodes = {str(node): node for node in graph}

    def named(name: object) -> str:
        if str(name) in nodes:
            return str(name)
        return str(board.resolve(name)) if hasattr(board, "resolve") else match_name("territory", name, nodes)

    def by_territory(value: Any, check: Callable[[Any], T]) -> dict[str, T]:
        if isinstance(value, Mapping):
            return {named(name): check(each) for name, each in value.items()}
        return dict.fromkeys(nodes, check(value))

    start, target = named(start), named(target)
    held = by_territory(defenders, lambda each: armies("defenders", each))
    combats, garrisons = (
        by_territory(combat, registry.combat),
        by_territory(leave, lambda n: armies("leave", n)),
    )
    if start == target:
        raise ValueError(f"The route starts and ends at {start}. Choose two different territories.")
    if target not in held:
        raise ValueError(f"defenders must say how many armies hold the target, {target}.")
    stops = {
        name: Stop(name, count, combats.get(name) or registry.combat(), garrisons.get(name, 1))
        for name, count in held.items()
        if name != start
    }
    ways = {
        name: [stops[str(to)] for to in graph.adj[node] if str(to) in stops] for name, node in nodes.items()
    }
    return _search(Campaign(armies("attackers", attackers), armies("stay", stay), False), start, target, ways)


def _search(outset: Campaign, start: str, target: str, ways: dict[str, list[Stop]]) -> Campaign | None:
    """Extend the likeliest campaign so far. Going on never raises a chance, so the first there is best."""
    order = count()
    waiting = [(-1.0, 0.0, 0, next(order), start, outset)]
    arrived: dict[str, list[Array]] = defaultdict(list)
    while waiting:
        *_, place, so_far = heapq.heappop(waiting)
        if place == target:
            return so_far
        left = so_far.attackers_left if so_far.stops else {0: 1.0}
        at_least = np.cumsum([left[n] for n in range(max(left), 0, -1)])[::-1]
        if any(_no_worse(earlier, at_least) for earlier in arrived[place]):
            continue
        arrived[place].append(at_least)
        for stop in ways[place]:
            if stop.name not in so_far.route:
                onward = so_far._onward(stop)
                rank = (
                    -float(f"{onward.win:.{PLACES}g}"),
                    -float(onward.attackers_left.mean),
                    len(onward.stops),
                )
                heapq.heappush(waiting, (*rank, next(order), stop.name, onward))
    return None


def _no_worse(one: Array, other: Array) -> bool:
    """Whether one arrival is as likely as another to bring at least 1, 2, 3... armies."""
    one = np.pad(one, (0, max(len(other) - len(one), 0)))[: len(other)]
    return not len(other) or bool((one >= other - other[0] * 10.0**-PLACES).all())


def best_split(
    attackers: int,
    defenders: int,
    territories: int | Iterable[str],
    combat: CombatLike | Iterable[CombatLike] = "classic",
    *,
    stay: int = 0,
    leave: int | Iterable[int] = 1,
    least: int = 1,
) -> Campaign:
    """The campaign against the split of `defenders` that makes taking the whole route least likely.

    `territories` is their number or their names, and each gets at least `least` armies. Every split is tried.
    The split is the result's `.defenders`. The other arguments are those of `campaign`.

    >>> best_split(12, 10, 3).defenders
    (2, 2, 6)
    """
    if is_several(territories):
        names = [str(name) for name in territories]  # type: ignore[union-attr]
    else:
        names = [str(place + 1) for place in range(whole("territories", territories, 1, MOST_TERRITORIES))]
    if not names or len(set(names)) < len(names):
        raise ValueError(f"territories must be a number or a list of different names; got {names!r}.")
    stops, least = stops_of(dict.fromkeys(names, 0), combat, leave), whole("least", least)
    fighters = max(armies("attackers", attackers) - armies("stay", stay), 0)
    defenders = armies("defenders", defenders)
    spare = defenders - least * len(stops)
    if spare < 0:
        raise ValueError(f"{defenders} defenders cannot put {least} in each of {len(stops)} territories.")
    most = fighters + defenders * any(stop.combat.converts == "attacker" for stop in stops)
    half = (len(stops) + 1) // 2
    if (
        max(fighters, defenders) > MOST_SPLIT_ARMIES
        or comb(spare + len(stops) - 1, spare) > MOST_SPLITS
        or comb(spare + half, spare) * (most + 1) > MOST_HALF_SPLIT_CELLS
    ):
        raise ValueError(
            f"Every split is tried, so the limits are {MOST_SPLIT_ARMIES} armies a side and about "
            f"{MOST_SPLITS:,} splits. Raise least=, take fewer territories, or try some with campaign()."
        )
    extras = _best_extras(fighters, most, stops, least, spare)
    split = {name: least + extra for name, extra in zip(names, extras, strict=True)}
    return campaign(
        attackers, split, [stop.combat for stop in stops], stay=stay, leave=[stop.leave for stop in stops]
    )


def _survivors(stop: Stop, most: int, defenders: int) -> Array:
    """The chance of a win with each number of survivors, indexed [defenders, fighters, survivors]."""
    terms, tables = Terms(most, defenders, stop.combat), [np.zeros((most + 1, defenders + 1))]
    for survivors in range(1, most + 1):
        values = blank(terms)
        values[survivors, 0] = 1
        tables.append(work_back(terms, values))
    return np.stack(tables, axis=-1).swapaxes(0, 1)


def _best_extras(fighters: int, most: int, stops: list[Stop], least: int, spare: int) -> list[int]:
    """Work forward through one half of the route and backward through the other, then pair the halves."""
    wins = {stop.combat: stop for stop in stops}
    tables = {rules: _survivors(stop, most, least + spare)[least:] for rules, stop in wins.items()}
    counts = np.arange(most + 1)
    passes = [tables[stop.combat] @ np.eye(most + 1)[np.maximum(counts - stop.leave, 0)] for stop in stops]
    middle = len(stops) // 2
    before = _halves(np.eye(most + 1)[fighters], passes[:middle], spare)
    after = _halves(np.ones(most + 1), [each.swapaxes(1, 2) for each in passes[middle:][::-1]], spare)
    lowest, best = np.inf, []
    for used, (early, arrivals) in before.items():
        late, prospects = after[spare - used]
        for first in range(0, len(early), 256):
            chances = arrivals[first : first + 256] @ prospects.T
            row, column = np.unravel_index(chances.argmin(), chances.shape)
            if chances[row, column] < lowest * (1 - 10.0**-PLACES):
                lowest, best = (
                    chances[row, column],
                    [*early[first + row].tolist(), *late[column, ::-1].tolist()],
                )
    return best


def _halves(outset: Array, passes: list[Array], spare: int) -> dict[int, tuple[Array, Array]]:
    """For each number of spare armies used: every way to place them, and `outset` carried through each."""
    found = {0: (np.zeros((1, 0), np.uint8), outset[None])}
    for matrices in passes:
        grown: dict[int, list[tuple[Array, Array]]] = defaultdict(list)
        for used, (splits, vectors) in found.items():
            for extra in range(spare - used + 1):
                column = np.full((len(splits), 1), extra, np.uint8)
                grown[used + extra].append((np.hstack([splits, column]), vectors @ matrices[extra]))
        found = {
            used: (np.vstack([s for s, _ in parts]), np.vstack([v for _, v in parts]))
            for used, parts in grown.items()
        }
    return found
