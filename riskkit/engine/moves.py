"""Moves, and lazy lists of them."""

import dataclasses
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import prod
from typing import Any, ClassVar, Generic, TypeVar, dataclass_transform, overload

import msgspec

from riskkit.engine.words import sentence, spaced

PATH_FIELDS = ("territory", "source", "target")
MOST_SIFTED = 5_000  # a larger form stands or falls with its suggestion


class IllegalMove(ValueError):
    """A move that the rules refuse. `rule` names the rule, and the game is unchanged.

    >>> import riskkit as rk
    >>> try:
    ...     rk.new_game("apocalyte", seed=1).play({"move": "fly"})
    ... except rk.IllegalMove as refusal:
    ...     print(refusal.rule)
    turn order
    """

    def __init__(self, rule: str, reason: str) -> None:
        super().__init__(rule, reason)
        self.rule, self.reason = rule, reason

    def __str__(self) -> str:
        return f"{self.reason} (Rule: {self.rule}.)"


@dataclass_transform(frozen_default=True)
@dataclass(frozen=True)
class Move:
    """What a player says to do. A subclass lists its fields, and becomes a frozen dataclass.

    Fields named `territory`, `source` and `target` hold territory names, which the table takes from
    clicks. Give the other fields of such a move defaults, so that a refused click can say why.

    >>> class Airlift(Move):
    ...     source: str
    ...     target: str
    ...     says = "Fly from {source} to {target}"
    >>> Airlift("Peru", "Japan").to_dict()
    {'move': 'airlift', 'source': 'Peru', 'target': 'Japan'}
    """

    kind: ClassVar[str]  # the class name in lower case: its name in `to_dict`
    label: ClassVar[str]  # the word on its button
    says: ClassVar[str] = ""  # a template for `describe`
    ends: ClassVar[bool] = False  # it closes a turn or a phase, so it is played for a player who stalls
    gives_away: ClassVar[bool] = False  # as conceding does: the table never makes it the default
    # The fields that count what travels from `source` to `target`: the troops, then any loads. Such a move
    # can follow a route, what it brings is kept for moving on, and a load gets a button that takes it along.
    carries: ClassVar[tuple[str, ...]] = ()
    _path_fields: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True)(cls)
        cls._path_fields = tuple(name for name in PATH_FIELDS if name in cls.__dataclass_fields__)
        words = spaced(cls.__name__)
        cls.kind = words.replace(" ", "_")
        if "label" not in vars(cls):
            cls.label = words.capitalize()

    @classmethod
    def path_fields(cls) -> tuple[str, ...]:
        """The fields that are chosen by clicking the map, in order."""
        return cls._path_fields

    @property
    def path(self) -> tuple[str, ...]:
        """The territories to click for this move, in order."""
        path: tuple[str, ...] = ()
        for name in self._path_fields:  # quicker than a comprehension, for so few
            if (place := getattr(self, name)) is not None:
                path += (place,)
        return path

    def describe(self, names: Sequence[str]) -> str:
        """The move in words; `names` are the players'."""
        return sentence(self.says, vars(self), names) if self.says else self.label

    def to_dict(self) -> dict[str, Any]:
        """JSON-ready data that `game.play` takes in place of the move."""
        return {"move": self.kind, **msgspec.json.decode(msgspec.json.encode(self))}


class Roll(Move):
    """The faces that dice came up with."""

    faces: tuple[int, ...]
    says = "Roll {faces:list}"


class Pick(Move):
    """The outcome of a random draw."""

    outcome: str | int
    says = "Draw {outcome}"


@dataclass(frozen=True)
class Aside:
    """A move made between the actions of a turn, by any player."""

    player: int
    move: Move


M = TypeVar("M", bound=Move)


class _Lazy(Sequence[M]):
    """A sequence that builds a move only when asked for it."""

    def _at(self, index: int) -> M:
        raise NotImplementedError

    @overload
    def __getitem__(self, index: int) -> M: ...
    @overload
    def __getitem__(self, index: slice) -> list[M]: ...
    def __getitem__(self, index: int | slice) -> M | list[M]:
        indices = range(len(self))
        if isinstance(index, slice):
            return [self._at(each) for each in indices[index]]
        return self._at(indices[index])

    def __repr__(self) -> str:
        rest = f", ... {len(self) - 6:,} more" if len(self) > 6 else ""
        return f"[{', '.join(map(repr, self[:6]))}{rest}]"


class Form(_Lazy[M], Generic[M]):
    """Moves that differ from a suggested one in a few fields, which the table shows as controls.

    A field's values are a range (a slider), a sequence, or a mapping from labels to values.
    With `open_ended`, only the suggestion is listed and the action's check judges the rest.

    >>> Form(Roll((6,)), faces=[(5,), (6,)])
    [Roll(faces=(5,)), Roll(faces=(6,))]
    """

    def __init__(
        self, suggested: M, *, open_ended: bool = False, **fields: Sequence[Any] | Mapping[str, Any]
    ) -> None:
        self.suggested, self.open_ended, self.fields = suggested, open_ended, fields

    def values(self) -> dict[str, Sequence[Any]]:
        """The listed values of each field, without their labels."""
        fields = {} if self.open_ended else self.fields
        return {name: list(v.values()) if isinstance(v, Mapping) else v for name, v in fields.items()}

    def __len__(self) -> int:
        return 1 if self.open_ended else prod(map(len, self.fields.values()))

    def _at(self, index: int) -> M:
        chosen = {}
        for name, values in reversed(self.values().items()):
            index, place = divmod(index, len(values))
            chosen[name] = values[place]
        return dataclasses.replace(self.suggested, **chosen) if chosen else self.suggested

    def __contains__(self, move: object) -> bool:
        if type(move) is not type(self.suggested):
            return False
        free, fixed = self.values(), vars(self.suggested)
        return all(v in free[name] if name in free else v == fixed[name] for name, v in vars(move).items())

    def to_dict(self) -> dict[str, Any]:
        """The suggested move, and each field's values: a list, or a range's least and most."""
        fields = {
            name: {"least": v[0], "most": v[-1]} if isinstance(v, range) and v.step == 1 else list(v)
            for name, v in self.values().items()
        }
        return {"suggested": self.suggested.to_dict(), "fields": fields, "open_ended": self.open_ended}

    def where(self, allowed: Callable[[M], bool]) -> "list[Form[M]]":
        """The allowed moves: as one form, if narrowing its fields gives just those."""
        if len(self) > MOST_SIFTED:
            return [self] * allowed(self.suggested)
        moves = list(filter(allowed, self))
        if len(moves) in (0, len(self)):
            return [self] * bool(moves)
        fields = {name: _only(v, {getattr(move, name) for move in moves}) for name, v in self.fields.items()}
        form = Form(self.suggested if self.suggested in moves else moves[-1], open_ended=False, **fields)
        return [form] if len(form) == len(moves) else [Form(move) for move in moves]


def _only(values: Sequence[Any] | Mapping[str, Any], kept: set[Any]) -> Sequence[Any] | Mapping[str, Any]:
    if isinstance(values, Mapping):
        return {label: value for label, value in values.items() if value in kept}
    if isinstance(values, range) and len(span := range(min(kept), max(kept) + 1)) == len(kept):
        return span
    return [value for value in values if value in kept]


class MoveList(_Lazy[Move]):
    """The legal answers to a prompt. `forms` groups them as the table offers them."""

    def __init__(self, options: Iterable[Move | Form[Any]] = ()) -> None:
        forms = (option if isinstance(option, Form) else Form(option) for option in options)
        self.forms: list[Form[Any]] = [form for form in forms if len(form)]
        self._starts = [0, *accumulate(map(len, self.forms))]

    def __len__(self) -> int:
        return self._starts[-1]

    def _at(self, index: int) -> Move:
        which = bisect_right(self._starts, index) - 1
        move: Move = self.forms[which]._at(index - self._starts[which])
        return move

    def __contains__(self, move: object) -> bool:
        return any(move in form for form in self.forms)


class Rolls(_Lazy[Move]):
    """Every way that some dice can fall."""

    def __init__(self, sides: tuple[int, ...]) -> None:
        self.sides = sides

    def __len__(self) -> int:
        return prod(self.sides)

    def _at(self, index: int) -> Move:
        faces = []
        for sides in reversed(self.sides):
            index, face = divmod(index, sides)
            faces.append(face + 1)
        return Roll(tuple(reversed(faces)))
