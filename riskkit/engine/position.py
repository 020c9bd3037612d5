"""Everything that outlives a turn, as plain data."""

import dataclasses
import re
from collections.abc import Hashable, Mapping, Sequence
from functools import cache
from sys import intern
from typing import Annotated, Any, Self, TypeAlias, TypeVar

import msgspec
from msgspec import UNSET, Meta, UnsetType, inspect

from riskkit.arguments import folded, match_name, plain, whole
from riskkit.board import Board
from riskkit.engine.copying import copier_of, copy_struct
from riskkit.engine.words import listed

MAX_COUNT = 1_000_000  # in a position that a game starts from; play may take a count far past it
MAX_CARDS = 1000
HIDDEN = "?"  # a card or a mission that is not known

T = TypeVar("T")
# A position's fields use these types, so that files are checked and the editor is drawn from them alone.
Count: TypeAlias = Annotated[int, Meta(ge=0, le=1000 * MAX_COUNT)]
Seat: TypeAlias = Annotated[int, Meta(ge=0, title="seat")]
Territory: TypeAlias = Annotated[str, Meta(title="territory")]
# One that borders the territory before it, in a piece that lies on a border.
Neighbor: TypeAlias = Annotated[str, Meta(title="territory", description="neighbor")]
BySeat: TypeAlias = Annotated[list[T], Meta(title="by seat")]
ByTerritory: TypeAlias = Annotated[dict[Territory, T], Meta(title="by territory")]
Cards: TypeAlias = Annotated[list[T], Meta(title="cards")]  # a number stands for so many unknown ones
Vocabulary: TypeAlias = Mapping[str, Mapping[str, str]]  # see Rules.vocabulary


class Position(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    """The fields that every game has. Round 0 is the set-up; the seat None is a horde.

    Equal positions hash alike. Do not change one while it is a key of a dict or in a set.
    """

    round: Count = 0
    turn: Count = 0
    player: Seat | None = None
    order: list[Seat | None] = []
    mid_turn: bool = False

    def to_dict(self) -> dict[str, Any]:
        """JSON-ready data. `new_game(..., position=...)` starts a turn from it."""
        data: dict[str, Any] = msgspec.json.decode(self.encode())
        return data

    def encode(self) -> bytes:
        return msgspec.json.encode(self)

    @classmethod
    def decode(cls, data: bytes) -> Self:
        return msgspec.json.decode(data, type=cls)

    def _interned(self) -> Self:
        """Itself, keyed by the board's own strings. Equal ones would be compared letter by letter."""
        for name in _by_territory(type(self)):
            if entries := getattr(self, name):
                setattr(self, name, dict(zip(map(intern, entries), entries.values(), strict=True)))
        return self

    def copy(self) -> Self:
        """A copy that shares nothing with this one."""
        return copy_struct(self)

    def __hash__(self) -> int:
        return hash(_hashable(msgspec.structs.astuple(self)))


def _hashable(value: Any) -> Hashable:
    """A stand-in that is equal for equal values. The encoding is not: it keeps a dict's order."""
    if value.__hash__ is not None and not isinstance(value, tuple | msgspec.Struct):
        return value  # type: ignore[no-any-return]
    if isinstance(value, Mapping):
        return frozenset(zip(value, map(_hashable, value.values()), strict=True))
    if isinstance(value, list | tuple):
        return tuple(map(_hashable, value))
    if isinstance(value, msgspec.Struct):
        return _hashable(msgspec.structs.astuple(value))
    if dataclasses.is_dataclass(value):
        return _hashable([getattr(value, each.name) for each in dataclasses.fields(value) if each.compare])
    return frozenset(value) if isinstance(value, set) else None


class PlacingPosition(Position, kw_only=True):
    """For a turn that begins with new armies. `to_place` stands in for them in one turn, if it is given."""

    to_place: Count | UnsetType | None = UNSET


P = TypeVar("P", bound=Position)


@cache
def schema(position_type: type[Position]) -> inspect.Type:
    """The types of a position's fields."""
    return inspect.type_info(position_type)


def title_of(node: inspect.Type) -> str | None:
    """Which of the types above a node of a schema is, if any."""
    return (node.extra_json_schema or {}).get("title") if isinstance(node, inspect.Metadata) else None


@cache
def _by_territory(kind: type[Position]) -> list[str]:
    return [each.name for each in schema(kind).fields if title_of(each.type) == "by territory"]  # type: ignore[attr-defined]


def empty_fields(kind: type[Position], board: Board, players: int) -> dict[str, Any]:
    """An empty entry for each territory or seat, in every field of a position that goes by them."""

    def empty(node: inspect.Type) -> Any:
        title, node = title_of(node), node.type if isinstance(node, inspect.Metadata) else node
        if title == "by territory" and isinstance(node, inspect.DictType):
            value, copy = empty(node.value_type), copier_of(node.value_type)
            return {name: copy(value) if copy else value for name in board.territories}
        if title == "by seat" and isinstance(node, inspect.ListType):
            return [empty(node.item_type) for _ in range(players)]
        if isinstance(node, inspect.StructType):
            return node.cls()
        if title == "territory":
            return board.territories[0]
        return _EMPTY.get(type(node), type(None))()

    fields = schema(kind).fields  # type: ignore[attr-defined]
    return {
        each.name: empty(each.type) for each in fields if title_of(each.type) in ("by territory", "by seat")
    }


_EMPTY: dict[type, type] = {
    inspect.IntType: int, inspect.BoolType: bool, inspect.StrType: str, inspect.ListType: list,
    inspect.DictType: dict,
}  # fmt: skip


def read_position(
    data: Mapping[str, Any], blank: P, board: Board, players: Sequence[str], vocabulary: Vocabulary
) -> P:
    """A checked position from plain data. What the data leaves out is as in `blank`."""
    kind = type(blank)
    whole_data = {**blank.to_dict(), **data}
    tidy = _Tidy(board, players, vocabulary).value(schema(kind), whole_data, blank.to_dict(), "position")
    try:
        position = msgspec.json.decode(msgspec.json.encode(tidy), type=kind)
    except (msgspec.ValidationError, TypeError, OverflowError) as error:
        raise ValueError(f"The position is not valid: {str(error).replace('$', 'position')}.") from None
    if position.round and position.player not in position.order:
        who = None if position.player is None else players[position.player]
        raise ValueError(f"position.player is {who}, which position.order does not hold.")
    if isinstance(position, PlacingPosition) and position.player is None and position.to_place:
        raise ValueError("position.to_place is for a player's turn, and position.player is no player.")
    if len(set(position.order)) != len(position.order):
        raise ValueError("position.order names a seat twice.")
    return position


def read_seat(given: Any, players: Sequence[str], place: str) -> int:
    """The seat of a player who is given by name or by number."""
    if isinstance(given, str):
        if not given.isdecimal() or given in map(folded, players):
            return players.index(match_name(f"player (in {place})", given, players))
        given = int(given)
    return whole(f"The seat in {place}", given, 0, len(players) - 1)


def read_troops(given: Any, board: Board) -> dict[str, int]:
    """Counts by territory, from a mapping or a list as people type it. A name may be cut short.

    >>> from riskkit.board import load_map
    >>> read_troops("peru 3, 2 W Aus; Siam", load_map("classic"))
    {'Peru': 3, 'Western Australia': 2, 'Siam': 1}
    """
    known = {folded(name): name for name in board.territories}

    def meant(typed: str) -> list[str]:
        if folded(typed) in known:
            return [known[folded(typed)]]
        starts = re.compile(r"\S* ".join(re.escape(word.rstrip(".")) for word in folded(typed).split()))
        return [name for key, name in known.items() if typed.strip(" .") and starts.match(key)]

    def entry(text: str) -> tuple[str, int]:
        last, first = r"(?P<name>.*[^\s:=])[\s:=]+(?P<count>-?\d+)", r"(?P<count>-?\d+) (?P<name>.+)"
        found = None if text in known else re.fullmatch(last, text) or re.fullmatch(first, text)
        return (found["name"], int(found["count"])) if found else (text, 1)

    if isinstance(given, str):
        entries = [entry(text) for text in map(folded, re.split(r"[,;\n]", given)) if text]
    elif isinstance(given, Mapping):
        entries = list(given.items())
    else:
        raise ValueError(f'Troops are given like "Peru 3, Siam 1" or {{"Peru": 3}}; got {given!r:.60}.')
    troops: dict[str, int] = {}
    for typed, count in entries:
        if len(names := meant(typed) if isinstance(typed, str) else []) > 1:
            raise ValueError(f"{typed!r} could be {listed(names[:6], 'or')}.")
        name = names[0] if names else match_name("territory", typed, board.territories)
        if name in troops:
            raise ValueError(f"{name} is named twice.")
        troops[name] = whole(f"The troops in {name}", plain(count), 0, MAX_COUNT)
    return troops


def check_counts(data: object, place: str = "position") -> None:
    """Refuse a starting position that holds a number past the limit."""
    if isinstance(data, dict | list):
        for key, item in data.items() if isinstance(data, dict) else enumerate(data):
            check_counts(item, f"{place}.{key}" if place == "position" else f"{place}[{key!r}]")
    elif isinstance(data, int) and data > MAX_COUNT:
        raise ValueError(f"{place} is {data:,}, and the limit is {MAX_COUNT:,}.")


class _Tidy:
    """Spells names as the game does, and turns players into seats. Wrong shapes are left for msgspec."""

    def __init__(self, board: Board, players: Sequence[str], vocabulary: Vocabulary) -> None:
        self.board, self.players, self.vocabulary = board, players, vocabulary

    def value(self, node: inspect.Type, value: Any, blank: Any, place: str) -> Any:
        value = plain(value)
        if isinstance(node, inspect.Metadata):
            if (title := title_of(node)) == "seat":
                return read_seat(value, self.players, place)
            value = self.written_out(title, value, blank, place)
            return self.titled(title, self.value(node.type, value, blank, place), blank, place)
        if isinstance(node, inspect.IntType) and type(value) is int and value < 0 and node.ge is not None:
            return whole(place, value, node.ge)
        if isinstance(node, inspect.UnionType) and value is not None:
            for member in node.types:
                value = self.value(member, value, blank, place)
        elif isinstance(value, Mapping):
            return self.mapping(node, value, blank if isinstance(blank, dict) else {}, place)
        elif isinstance(value, list | tuple):
            if isinstance(node, inspect.TupleType) and len(value) == len(node.item_types):
                return [self.value(t, v, None, place) for t, v in zip(node.item_types, value, strict=True)]
            if isinstance(node, inspect.CollectionType):
                return [self.value(node.item_type, v, None, f"{place}[{i}]") for i, v in enumerate(value)]
        return value

    def mapping(self, node: inspect.Type, value: Mapping[Any, Any], blank: dict[str, Any], place: str) -> Any:
        if isinstance(node, inspect.StructType):
            types = {field.name: field.type for field in node.fields}
            named = {match_name(f"key in {place} named", key, types): v for key, v in value.items()}
            return {k: self.value(types[k], v, blank.get(k), f"{place}.{k}") for k, v in named.items()}
        if isinstance(node, inspect.DictType):
            tidy = {}
            for key, item in value.items():
                if title_of(node.key_type) == "seat" and isinstance(key, str) and key.isdecimal():
                    key = int(key)  # JSON writes a key as text, so this is a seat even if it is also a name
                name = self.value(node.key_type, key, None, place)
                if name in tidy:
                    raise ValueError(f"{place} names {name!r} twice.")
                tidy[name] = self.value(node.value_type, item, blank.get(name), f"{place}[{name!r}]")
            return tidy
        return value

    def written_out(self, title: str | None, value: Any, blank: Any, place: str) -> Any:
        """The list that a short form stands for: a count of cards, or some players' entries."""
        if title == "cards" and not isinstance(value, list | tuple):
            count = 1 if value == HIDDEN else whole(f"The number of cards in {place}", value, 0, MAX_CARDS)
            return [HIDDEN] * count
        if title == "by seat" and isinstance(value, Mapping):
            given = {read_seat(plain(key), self.players, place): each for key, each in value.items()}
            if len(given) < len(value):
                raise ValueError(f"{place} names a player twice.")
            entries = dict(enumerate(blank or ())) | given
            return [entries[seat] for seat in sorted(entries)]
        return value

    def titled(self, title: str | None, value: Any, blank: Any, place: str) -> Any:
        if title == "territory" and not (isinstance(value, str) and value in self.board.neighbors):
            return match_name(f"territory (in {place})", value, self.board.territories)
        if (known := self.vocabulary.get(title or "")) and not (isinstance(value, str) and value in known):
            return match_name(f"{title} (in {place})", value, known)
        if title == "by seat" and isinstance(value, list) and len(value) != (count := len(self.players)):
            raise ValueError(f"{place} needs one entry for each of {count} players, not {len(value)}.")
        if title == "by territory" and isinstance(value, dict):
            return {**(blank or {}), **value}
        return value
