"""What Space Risk reads from a board: land, space, spaceports, the trade-in table and the cards."""

from collections.abc import Collection, Mapping
from functools import cached_property, lru_cache
from typing import Annotated, Any, TypeAlias

import msgspec
from msgspec import Meta

from riskkit.arguments import match_name
from riskkit.board import Board, MapError
from riskkit.engine.words import listed, sentence
from riskkit.kit import distances_from

Amount: TypeAlias = Annotated[int, Meta(ge=0, le=1000)]

DEEDS = {
    "landings": "win {n:landing/landings}",
    "bridgings": "win {n:attack/attacks} by bridge",
    "conquests": "take {n:territory/territories}",
    "kills": "destroy {n:ship/ships}",
}
WORDING = {
    "planet": "hold all of {n}",
    "planets": "hold {n:whole planet/whole planets}",
    "footholds": "hold land on {n:planet/planets}",
    "territories": "hold {n:territory/territories}",
    "spaceports": "hold {n:spaceport/spaceports}",
    "garrison": "have {n} infantry in one territory",
    "cells": "have ships in {n:cell/cells}",
    "asteroid_fields": "hold {n:asteroid field/asteroid fields}",
    "battleships": "have {n:battleship/battleships}",
    "cargo": "have {n} infantry aboard",
    **DEEDS,
}
NEEDS = ", ".join(WORDING)
Needs = msgspec.defstruct(
    "Needs",
    [(name, str, "") if name == "planet" else (name, Amount, 0) for name in WORDING],
    forbid_unknown_fields=True,
    omit_defaults=True,
)


class Card(msgspec.Struct, forbid_unknown_fields=True):
    """An objective or a goal. It `needs` at least so much of each feat, and its words are made from them."""

    needs: dict[str, Any]
    reward: Amount

    @property
    def task(self) -> str:
        words = listed(sentence(WORDING[name], {"n": amount}) for name, amount in self.needs.items())
        return words + " in a turn" * (sum(self.needs.get(name, 0) for name in DEEDS) > 1)

    def is_met(self, feats: Mapping[str, int], planets: Collection[str]) -> bool:
        return all(n in planets if name == "planet" else feats[name] >= n for name, n in self.needs.items())


class Tables(msgspec.Struct):
    """A board's `extras`."""

    spaceports: Annotated[list[str], Meta(min_length=1)]
    trade_in: Annotated[list[Amount], Meta(min_length=1)]
    trade_in_step: Amount = 1
    objectives: dict[str, Any] = {}  # each card is read alone, so that an error can name it
    goals: dict[str, Any] = {}


def _read_card(name: str, data: object, planets: Collection[str]) -> Card:
    try:
        card = msgspec.convert(data, Card)
        needs = msgspec.to_builtins(msgspec.convert(card.needs, Needs))
    except msgspec.ValidationError as error:
        raise MapError(f"The card {name!r}: {error}. Its needs are any of: {NEEDS}.") from None
    if not needs:
        raise MapError(f"The card {name!r} needs nothing. Give it any of: {NEEDS}.")
    if "planet" in needs:
        needs["planet"] = match_name(f"planet (on the card {name!r})", needs["planet"], planets)
    return Card(needs, card.reward)


class Chart:
    """A board sorted into land and space, with its tables checked."""

    def __init__(self, board: Board) -> None:
        terrain, neighbors = board.terrain, board.neighbors
        self.cells = tuple(name for name in terrain if terrain[name] in ("space", "asteroids"))
        self.land = tuple(name for name in terrain if name not in self.cells)
        self.asteroids = tuple(name for name in self.cells if terrain[name] == "asteroids")
        if not self.cells:
            raise MapError(
                f"Space Risk needs cells with the terrain 'space', and the board {board.name!r} has none. "
                "Use board='space', or an edited copy of it."
            )
        # From each territory or cell: the land, and the space, that can be entered.
        self.shores = {name: tuple(n for n in near if n in self.land) for name, near in neighbors.items()}
        self.lanes = {name: tuple(n for n in near if n in self.cells) for name, near in neighbors.items()}
        planets = {z: tuple(t for t in c.territories if t in self.land) for z, c in board.continents.items()}
        self.planets = {name: land for name, land in planets.items() if land}
        try:
            self.tables = tables = msgspec.convert(board.extras, Tables)
        except msgspec.ValidationError as error:
            problem = str(error).replace("$", "extras")
            raise MapError(f"Space Risk cannot read the extras of {board.name!r}: {problem}.") from None
        ports = (match_name("land for a spaceport", name, self.land) for name in tables.spaceports)
        self.ports = tuple(dict.fromkeys(ports))
        self.decks = {
            deck: {name: _read_card(name, data, self.planets) for name, data in cards.items()}
            for deck, cards in (("objective", tables.objectives), ("goal", tables.goals))
        }

    @cached_property
    def distances(self) -> dict[str, dict[str, int]]:
        """The moves that a ship needs from each cell to each one that it can reach."""
        return {cell: distances_from(self.lanes, [cell]) for cell in self.cells}

    @cached_property
    def approaches(self) -> dict[str, tuple[str, ...]]:
        """For each cell, the cells from which it can be entered."""
        return {cell: tuple(near for near in self.cells if cell in self.lanes[near]) for cell in self.cells}

    @cached_property
    def region_of(self) -> dict[str, tuple[str, ...]]:
        """For each territory, all the land that can be reached from it on foot."""
        return {name: tuple(sorted(distances_from(self.shores, [name]))) for name in self.land}

    @cached_property
    def regions(self) -> tuple[tuple[str, ...], ...]:
        return tuple(dict.fromkeys(self.region_of.values()))

    @cached_property
    def port_regions(self) -> frozenset[tuple[str, ...]]:
        return frozenset(self.region_of[port] for port in self.ports)

    @cached_property
    def orbits(self) -> tuple[str, ...]:
        """The cells that touch land."""
        return tuple(cell for cell in self.cells if self.shores[cell])

    @cached_property
    def boarding(self) -> dict[str, tuple[str, ...]]:
        """For each cell, the land from which it can be entered. Borders may be one-way."""
        return {cell: tuple(name for name in self.land if cell in self.lanes[name]) for cell in self.cells}

    def set_value(self, traded: int) -> int:
        """The infantry for the next set of cards, after `traded` sets."""
        table = self.tables.trade_in
        return table[: traded + 1][-1] + self.tables.trade_in_step * max(traded + 1 - len(table), 0)


chart_of = lru_cache(maxsize=16)(Chart)
