"""What a game can wait for: a player's decision, a roll of dice or a draw."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from copy import copy
from functools import lru_cache
from itertools import product
from math import floor, prod
from random import Random
from typing import Any, Protocol, TypeAlias, TypeVar

import msgspec

from riskkit.arguments import suggestion
from riskkit.engine.moves import Form, IllegalMove, Move, MoveList, Pick, Roll, Rolls
from riskkit.engine.words import listed, sentence
from riskkit.odds import Distribution

TURN_ORDER = "turn order"


class Prompt(msgspec.Struct, eq=False):
    """What the game waits for. `player` is the seat that must answer, or None for chance.

    `details` holds the facts of the moment that the position lacks, such as the moves left. The table reads
    two of them. `labels` maps a move's `kind` to this prompt's own words for its button. `routine_for` marks
    a request by that seat, which a person may answer with "always allow": the answer named `accept`.

    To name only what is possible, give `phrases`, a template for each `kind` of move. Those that are open
    stand for `{choices}` in the text, as "attack, move or end your turn".
    """

    kind: str
    player: int | None
    rule: str
    template: str
    details: Mapping[str, Any]
    names: Sequence[str]
    secret: bool

    @property
    def text(self) -> str:
        """The question in words."""
        if "phrases" not in self.details:
            return sentence(self.template, self.details, self.names)
        phrases = (phrase for kind, phrase in self.details["phrases"].items() if self._is_open(kind))
        choices = sentence(listed(dict.fromkeys(phrases), "or") or "choose a move", self.details, self.names)
        return sentence(self.template, {**self.details, "choices": choices}, self.names)

    def _is_open(self, kind: str) -> bool:
        """Onlookers hear of every choice, since which are open may be a secret."""
        return True

    def moves(self) -> Sequence[Move]:
        """The legal answers."""
        return MoveList()

    def words_for(self, move: Move) -> str:
        """What an answer's button says."""
        return str(self.details.get("labels", {}).get(move.kind) or move.describe(self.names))

    def kinds(self) -> list[type[Move]]:
        """The classes of move that could answer."""
        return []

    def check(self, move: Move) -> None:
        """Raise `IllegalMove` unless the move answers this prompt."""
        raise self.refusal(move.label)

    def refusal(self, what: str) -> IllegalMove:
        """The error for a kind of move that has no place here."""
        wanted = listed(repr(kind.kind) for kind in self.kinds())
        return IllegalMove(TURN_ORDER, f"{what} is not possible now. {self.text} Moves open: {wanted}.")

    def public(self) -> "Prompt":
        """The prompt as onlookers see it: no moves, and nothing of a secret one, not even who is asked."""
        if self.secret:
            return Prompt("secret", None, TURN_ORDER, "Something is settled in secret.", {}, (), False)
        return Prompt(self.kind, self.player, self.rule, self.template, self.details, self.names, False)

    def __repr__(self) -> str:
        who = "chance" if self.player is None else f"seat {self.player}"
        return f"<{self.kind} prompt for {who}: {self.text}>"


T = TypeVar("T")
Steps: TypeAlias = Generator[Prompt, Any, T]


def roll_dice(sides: tuple[int, ...], rng: Random) -> tuple[int, ...]:
    """A random face for each die."""
    faces = []
    for each in sides:  # quicker than a comprehension, for so few
        faces.append(floor(rng.random() * each) + 1)
    return tuple(faces)


class Dice(Prompt):
    """A roll of dice with the given `sides`. It is answered with their faces, in order."""

    sides: tuple[int, ...]

    @property
    def outcomes(self) -> Distribution[tuple[int, ...]]:
        """Each way the dice can fall, with its probability."""
        return Distribution(dict.fromkeys(self.answers(), 1))

    def sample(self, rng: Random) -> tuple[int, ...]:
        return roll_dice(self.sides, rng)

    @property
    def count(self) -> int:
        return prod(self.sides)

    def answers(self) -> Iterable[tuple[int, ...]]:
        """The `count` equally likely answers."""
        return product(*(range(1, n + 1) for n in self.sides))

    def moves(self) -> Rolls:
        return Rolls(self.sides)

    def kinds(self) -> list[type[Move]]:
        return [Roll]

    def check(self, move: Move) -> None:
        if not isinstance(move, Roll):
            raise self.refusal(move.label)
        if len(move.faces) != len(self.sides):
            counts = {"wanted": len(self.sides), "given": len(move.faces)}
            raise IllegalMove(self.rule, sentence("This roll has {wanted:die/dice}, not {given}.", counts))
        for face, sides in zip(move.faces, self.sides, strict=True):
            if not 1 <= face <= sides:
                raise IllegalMove(self.rule, f"A die with {sides} sides cannot show {face}.")


_pick = lru_cache(maxsize=1024, typed=True)(Pick)


def draw_one(candidates: Sequence[str | int], rng: Random) -> Pick:
    return _pick(candidates[int(rng.random() * len(candidates))])


class Draw(Prompt):
    """A draw of one of the `candidates`, each entry as likely as the next."""

    candidates: Callable[[], Sequence[str | int]]

    @property
    def outcomes(self) -> Distribution[str | int]:
        """Each thing that can be drawn, with its probability."""
        candidates = self.candidates()
        return Distribution({each: candidates.count(each) for each in candidates})

    def sample(self, rng: Random) -> Pick:
        return draw_one(self.candidates(), rng)

    @property
    def count(self) -> int:
        return len(self.candidates())

    def answers(self) -> Iterable[Pick]:
        """The `count` equally likely answers."""
        return map(Pick, self.candidates())

    def moves(self) -> MoveList:
        return MoveList(Pick(each) for each in dict.fromkeys(self.candidates()))

    def kinds(self) -> list[type[Move]]:
        return [Pick]

    def check(self, move: Move) -> None:
        if not isinstance(move, Pick):
            raise self.refusal(move.label)
        if move.outcome not in self.candidates():
            near = "" if self.secret else suggestion(str(move.outcome), map(str, self.candidates()))
            raise IllegalMove(self.rule, f"{move.outcome!r} is not among those that can be drawn.{near}")


class Listing(Protocol):
    """What a decision needs of an `Action`."""

    @property
    def move(self) -> type[Move]: ...
    def listed(self) -> Iterable[Any]: ...
    def verify(self, move: Any) -> None: ...


Choice: TypeAlias = Listing | Form[Any] | Move
PLAIN = (Move, Form)  # choices that are no actions: whoever asks carries them out


def kind_of(choice: Choice) -> type[Move]:
    """The class of the moves in a choice."""
    if isinstance(choice, Move):
        return type(choice)
    return choice.move if hasattr(choice, "move") else type(choice.suggested)


class Decision(Prompt):
    """A player's choice among moves. Offers may interrupt it if it has `offers`."""

    player: int
    choices: Sequence[Choice]
    offers: Callable[[int], Sequence[Choice]] | None = None
    passed: Move | None = None  # the latest that an action let through, to spare a second check

    def _every_choice(self) -> Sequence[Choice]:
        if self.offers is None:
            return self.choices
        return [*self.choices, *self.offers(self.player)]

    def out_of_turn(self, player: int) -> "Decision":
        """The offers that a player could interrupt with, as a decision of theirs."""
        text = "It is not {who:name}'s move."
        choices = self.offers(player) if self.offers else ()
        return Decision("offer", player, TURN_ORDER, text, {"who": player}, self.names, False, choices)

    def private(self) -> "Decision":
        """The decision as its own player sees it, without the offers that others could make."""
        offers, own = self.offers, copy(self)
        own.offers = offers and (lambda player: offers(player) if player == self.player else ())
        return own

    def __reduce__(self) -> tuple[Any, ...]:
        """The moves are listed, since its actions are bound to the whole position, secrets and all."""
        asked = self.kind, self.player, self.rule, self.template, self.details, self.names, self.secret
        return Decision, (*asked, self.moves().forms)

    def is_offer(self, move: Move) -> bool:
        """Whether a legal move interrupts this decision instead of answering it."""
        return self.offers is not None and type(move) not in map(kind_of, self.choices)

    def kinds(self) -> list[type[Move]]:
        return list(dict.fromkeys(map(kind_of, self._every_choice())))

    def moves(self, kind: type[Move] | None = None) -> MoveList:
        """The legal answers, or those of one class."""
        return MoveList(
            option
            for choice in self._every_choice()
            if kind is None or kind_of(choice) is kind
            for option in ([choice] if isinstance(choice, PLAIN) else choice.listed())
        )

    def _is_open(self, kind: str) -> bool:
        choices = (each for each in self._every_choice() if kind_of(each).kind == kind)
        return any(any([each] if isinstance(each, PLAIN) else each.listed()) for each in choices)

    def usual(self) -> Move:
        """The answer that previews assume: the one named `usual` in the details, or the first suggestion."""
        move: Move = self.details.get("usual") or self.moves().forms[0].suggested
        return move

    def check(self, move: Move) -> None:
        kind = type(move)
        for choice in self.choices:
            if getattr(choice, "move", None) is kind:
                choice.verify(move)  # type: ignore[union-attr]
                self.passed = move
                return
            if type(choice) is kind and (choice is move or choice == move):
                return
        if self.is_offer(move):
            offers = self.out_of_turn(self.player)
            if kind in offers.kinds():
                offers.check(move)
                return
        if move not in self.moves(kind):
            if kind not in self.kinds():
                raise self.refusal(move.label)
            raise IllegalMove(self.rule, f"That is not one of the choices. {self.text}")

    def refusal(self, what: str) -> IllegalMove:
        return super().refusal(what) if self.kinds() else IllegalMove(TURN_ORDER, self.text)
