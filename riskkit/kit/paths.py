"""Distances on a board. Bots ask for them at every move, where networkx's filtered views are too slow."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeAlias

Exits: TypeAlias = Mapping[str, Sequence[str]]  # for each territory, those that can be entered from it


def open_exits(neighbors: Exits, is_open: Callable[[str, str], bool]) -> dict[str, list[str]]:
    """The borders that `is_open(source, target)` lets through."""
    return {here: [there for there in near if is_open(here, there)] for here, near in neighbors.items()}


def distances_from(exits: Exits, sources: Iterable[str]) -> dict[str, int]:
    """The fewest steps from any source to each territory that can be reached, nearest first."""
    steps = dict.fromkeys(sources, 0)
    queue = list(steps)
    for here in queue:
        further = steps[here] + 1
        for there in exits[here]:
            if there not in steps:
                steps[there] = further
                queue.append(there)
    return steps


def entrances_of(exits: Exits) -> dict[str, list[str]]:
    """For each territory, those from which it can be entered. Borders may be one-way."""
    entrances: dict[str, list[str]] = {name: [] for name in exits}
    for here, near in exits.items():
        for there in near:
            entrances[there].append(here)
    return entrances


def distances_to(exits: Exits, goals: Iterable[str]) -> dict[str, int]:
    """The fewest steps to any goal from each territory that can reach one. Borders may be one-way."""
    return distances_from(entrances_of(exits), goals)


def steps_toward(exits: Exits, source: str, goals: Iterable[str]) -> list[str]:
    """The neighbors that begin a shortest path from `source` to a goal; none if there is no path."""
    wanted, seen = set(goals), {source}
    level = {there: {there} for there in exits[source]}  # each with the first steps that lead to it
    while level:
        if reached := wanted.intersection(level):
            return list(filter(set().union(*map(level.__getitem__, reached)).__contains__, exits[source]))
        seen.update(level)
        level, before = {}, level
        for here, firsts in before.items():
            for there in exits[here]:
                if there not in seen:
                    level[there] = level[there] | firsts if there in level else firsts
    return []
