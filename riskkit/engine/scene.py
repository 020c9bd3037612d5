"""What a position looks like, as plain data. A variant describes its pieces; the table draws them."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

# The default players' names, which are also the colors of the seats.
SEAT_NAMES = ("Blue", "Orange", "Purple", "Yellow", "Teal", "Red")


@dataclass(frozen=True)
class Stack:
    """Troops of one side in one territory. The seat None is the horde."""

    seat: int | None
    count: int


@dataclass(frozen=True)
class Token:
    """A marker or special piece. `symbol` is one emoji or letter; `name` is its entry in the legend."""

    symbol: str
    name: str
    count: int = 1
    seat: int | None = None  # whose it is, if anybody's
    note: str = ""  # more about this one, shown on hover


@dataclass(frozen=True)
class Tile:
    """One territory. An "owned" one takes the color of its `owner`."""

    state: Literal["owned", "neutral", "horde", "blocked"] = "neutral"
    owner: int | None = None
    stacks: tuple[Stack, ...] = ()
    tokens: tuple[Token, ...] = ()


@dataclass(frozen=True)
class BorderMark:
    """Something that lies on the border between two territories."""

    first: str
    second: str
    style: Literal["thin wall", "thick wall", "token"]
    name: str
    symbol: str = ""


@dataclass(frozen=True)
class Fact:
    """A labeled line of the panel. A Fraction or float is a probability, and is shown as one."""

    label: str
    value: Fraction | float | str


@dataclass(frozen=True)
class Scene:
    """A whole position. `status` is about the game, and `players` has each seat's own lines."""

    tiles: dict[str, Tile]
    borders: list[BorderMark] = field(default_factory=list)
    status: list[Fact] = field(default_factory=list)
    players: dict[int, list[Fact]] = field(default_factory=dict)
