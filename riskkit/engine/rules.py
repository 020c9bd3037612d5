"""What a game is: its rules, the helpers that they call, and the facts that are fixed before it starts."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import lru_cache
from random import Random
from typing import Any, ClassVar, Generic, Literal, NoReturn, Protocol, Self, TypeAlias, TypeVar

from msgspec import UNSET
from msgspec.structs import asdict

from riskkit.arguments import plain, whole
from riskkit.board import Board
from riskkit.caching import cached_property
from riskkit.engine import options as engine_options
from riskkit.engine.actions import Action
from riskkit.engine.events import Event, GameOver, Result
from riskkit.engine.moves import Aside, Move, Pick
from riskkit.engine.options import OptionsT, option_fields
from riskkit.engine.position import (
    P,
    PlacingPosition,
    Position,
    Vocabulary,
    empty_fields,
    read_position,
    read_seat,
    read_troops,
)
from riskkit.engine.prompts import TURN_ORDER, Choice, Decision, Dice, Draw, Prompt, Steps
from riskkit.engine.scene import Scene
from riskkit.engine.words import sentence, spaced
from riskkit.frozen import FrozenDict

Bot: TypeAlias = Callable[[Any, Random], Move]  # it is given a View
A = TypeVar("A", bound=Action[Any, Any])
Drawn = TypeVar("Drawn", str, int)
Rolled = tuple[tuple[int, ...], tuple[int, ...]]  # the sides of some dice, and their faces
BEGIN = "begin"
LIMITS, SET_UP = "limits", "set-up"
LAND = 2  # a territory's worth in troops
MAX_SIDES = 10_000

COMMON_RULES = {
    SET_UP: "The order of play and the first pieces are settled before round 1.",
    TURN_ORDER: "Players take turns in a fixed order, and only the player who is asked may answer.",
    LIMITS: "The game ends undecided after {max_rounds:round/rounds}. A player who makes over {max_steps:,} "
    "moves in one turn has it finished for them.",
}


@dataclass(frozen=True, kw_only=True)
class Variant:
    """One playable game: its rules, and what a lobby needs to offer it. `variant` makes one."""

    name: str
    title: str
    summary: str
    rules: type[Rules[Any, Any]]
    options: type[engine_options.Options]
    players: range = range(2, 7)
    cooperative: bool = False
    board: str = "classic"
    presets: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # "written" turns repairs off
    bots: Mapping[str, Bot] = field(default_factory=dict)
    scenario: Any = None  # for the rules' own use
    unused_options: frozenset[str] = frozenset()  # those of the other scenarios
    idle_options: frozenset[str] = frozenset()  # they do nothing here: accepted, but not offered
    listed: bool = True
    # For the balance report. A deal is a kind of event that gives `who` a start, named under that same key,
    # with the options that bring it about. A game that offsets a late start is measured at every size.
    deals: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    offsets_late_start: bool = False

    def __post_init__(self) -> None:
        for name in ("presets", "deals"):
            vars(self)[name] = FrozenDict((key, FrozenDict(each)) for key, each in vars(self)[name].items())
        vars(self).update(bots=FrozenDict(self.bots))

    @property
    def option_names(self) -> list[str]:
        """The options that bear on this game."""
        return [name for name in self.accepted_options if name not in self.idle_options]

    @property
    def accepted_options(self) -> list[str]:
        return [name for name in option_fields(self.options) if name not in self.unused_options]

    @property
    def preset_names(self) -> list[str]:
        return list(dict.fromkeys(["default", "written", *self.presets]))

    @cached_property
    def shipped(self) -> bool:
        """Whether all its rules are riskkit's own."""
        return all(map(is_shipped, (self.rules, self.options, type(self.scenario or self))))


def is_shipped(kind: type) -> bool:
    return kind.__module__.startswith("riskkit.")


def stated(rules: type, options: engine_options.Options) -> str:
    """A class's docstring, as a template over the options."""
    return sentence(" ".join((rules.__doc__ or "").split()), asdict(options))


@dataclass(frozen=True)
class Setup:
    """A game's fixed facts, checked."""

    variant: Variant
    board: Board
    players: tuple[str, ...]
    options: engine_options.Options
    dice: Literal["auto", "manual"]

    def rules(self, position: Position) -> Rules[Any, Any]:
        """The rules, bound to a position."""
        return self.variant.rules(self, position)

    def blank(self) -> Position:
        position: Position = self.variant.rules.blank(self)
        return position

    @cached_property
    def position_type(self) -> type[Position]:
        return type(self.blank())

    def parse_position(self, data: Mapping[str, Any]) -> Position:
        """A position of the right shape, which the rules have yet to judge."""
        blank, data = self.blank(), dict(data)
        empty, own_field = self.rules(blank), "troops" in blank.__struct_fields__
        troops = data.pop("troops", {}) if empty.troop_sides and not own_field else {}
        position = read_position(data, blank, self.board, self.players, empty.vocabulary)
        if not isinstance(troops, Mapping):
            raise ValueError('position.troops goes by player, like {"North": "Peru 3, Siam 1"}.')
        for side, places in troops.items():
            rules = self.rules(position)
            seat = None if side is None else read_seat(plain(side), self.players, "position.troops")
            if seat not in rules.troop_sides:
                raise ValueError("position.troops has None for a player, and only players have troops here.")
            for name, count in read_troops(places, self.board).items():
                if rules.put_troops(seat, name, count):
                    raise ValueError(f"position.troops gives {name} to two sides.")
        return position

    def read_position(self, data: Mapping[str, Any], seed: int = 0) -> Position:
        """A checked position at the start of a turn. The seed draws its unknown cards."""
        position = self.parse_position(data)
        if position.mid_turn:
            raise ValueError(
                "This position was taken in the middle of a turn, so it lacks the turn's progress. "
                'Use game.save or game.fork, or take the position after game.run(until="turn").'
            )
        if position.round:
            rules = self.rules(position)
            rules.draw_unknown(Random(f"unknown {seed}"))
            rules.validate()
        return position


@lru_cache(maxsize=256)
def _in_force(*actions: Any) -> dict[str, type[Action[Any, Any]]]:
    for kind in actions:
        if not (isinstance(kind, type) and issubclass(kind, Action) and hasattr(kind, "move")):
            raise ValueError(
                f"`actions` must list subclasses of Action that name their `move`; got {kind!r}."
            )
    return {kind.name: kind for kind in actions}


class Chance(Protocol):
    """Rolls and draws without a prompt, where a run would answer it from the seed. None leaves it to one."""

    def roll(self, sides: tuple[int, ...]) -> tuple[int, ...] | None: ...
    def draw(self, candidates: Sequence[Any]) -> Pick | None: ...


class Rules(ABC, Generic[P, OptionsT]):
    """A game's rules, bound to one position.

    An instance lasts one turn at most and is remade for each replay and view, so it keeps nothing of its
    own: what outlives a turn is in `position`, and a turn's progress is in its generator's locals, which
    bots and the table learn from a prompt's `details`.

    >>> import riskkit as rk
    >>> class Rich(rk.classic.Classic):
    ...     "Everybody earns double."
    ...     def income(self, seat):
    ...         return 2 * super().income(seat)
    >>> rk.new_game(Rich).name
    'rich'
    """

    State: ClassVar[type[Position]] = Position
    Options: ClassVar[type[engine_options.Options]] = engine_options.Options
    actions: ClassVar[Sequence[type[Action[Any, Any]]]] = ()  # a later one replaces one of the same name
    open_phases: ClassVar[Sequence[str]] = ()  # the prompts that an action of the phase "offer" may interrupt
    reveals: ClassVar[Collection[str]] = ()  # the kinds of event that make a secret public on purpose
    secret_fields: ClassVar[Sequence[str]] = ()  # of a shipped game: all that `conceal` changes without fog
    horde_name = "the horde"
    troops_label = "Armies"  # the game's own word, on the table's controls, cards and charts
    asks_first = False  # no turn changes the position before its first prompt, so that need not be checked
    result: Result | None = None
    taking_offer = False
    under_way = False  # a move has been made at an open prompt of this turn

    def __init__(self, setup: Setup, position: P) -> None:
        self.setup, self.position = setup, position
        self.board, self.names = setup.board, setup.players
        self.options: OptionsT = setup.options  # type: ignore[assignment]
        self.seats = range(len(self.names))
        self.events: list[Event] = []
        self.rolls: list[Rolled] = []
        self.made: dict[tuple[str, int], int] = {}  # for actions with a `per_turn`, by name and seat
        self._actions = _in_force(*self.actions)  # type: ignore[arg-type]
        self.out_of_moves: set[int] = set()  # the seats that have stalled in this turn
        self.at_once: Chance | None = None

    # What a game defines.

    @classmethod
    def fit_options(cls, setup: Setup, given: Collection[str]) -> engine_options.Options:
        """The options, checked against the board. `given` names those that the user set."""
        return setup.options

    @classmethod
    def blank(cls, setup: Setup) -> P:
        """The empty board, with a default `order`. Raises ValueError if the board will not do."""
        players = len(setup.players)
        fields = empty_fields(cls.State, setup.board, players)
        return cls.State(order=list(range(players)), **fields)  # type: ignore[return-value]

    @abstractmethod
    def set_up(self) -> Steps[None]:
        """Everything before round 1."""

    @abstractmethod
    def turn(self) -> Steps[None]:
        """The turn of `position.player`."""

    @abstractmethod
    def scene(self) -> Scene:
        """The pieces to draw. It is called on a position whose secrets are already concealed."""

    @property
    def rulebook(self) -> Mapping[str, str]:
        """Each rule in force by name, in a sentence or two that takes its numbers from the options.

        These are the docstrings of a user's rules and of the actions. A game adds what is no action.
        """
        own = (each for each in type(self).__mro__ if issubclass(each, Rules) and not is_shipped(each))
        book = {spaced(each.__name__): stated(each, self.options) for each in own if each.__doc__}
        for kind in self._actions.values():
            if (action := kind(self, 0)).in_use() and (text := action.describe()):
                book[action.rule] = f"{book.get(action.rule, '')} {text}".strip()
        return book

    @property
    def title(self) -> str:
        """The game's name as players know it now: a rolled scenario is named once it is known."""
        return self.setup.variant.title

    @property
    def summary(self) -> str:
        """The game and its goal in a sentence or two, under the options in force."""
        return self.setup.variant.summary

    def in_play(self, seat: int) -> bool:
        """Whether a player still gets turns."""
        return True

    def team(self, seat: int) -> tuple[int, ...]:
        """A player, and those who play for the same win."""
        return tuple(self.seats) if self.setup.variant.cooperative else (seat,)

    def worth(self, seat: int) -> float:
        """How well a player stands, by which the planner weighs the moves that it does not know.

        Here it is their troops and land, less a rival's share of everybody else's.
        """
        friends = self.seats if self.setup.variant.cooperative else [seat]
        rivals, total = max(len(self.seats) - len(friends), 1), 0.0
        for tile in self.scene().tiles.values():
            land = [(tile.owner, LAND)] if tile.state in ("owned", "horde") else []
            for side, worth in [*land, *((stack.seat, stack.count) for stack in tile.stacks)]:
                total += worth if side in friends else -worth / rivals
        return total

    def validate(self) -> None:
        """Raise ValueError if a position from a user or a file could not be played on."""

    def draw_unknown(self, rng: Random) -> None:
        """Fill, in place, each "?" of a position from a user."""

    @property
    def vocabulary(self) -> Vocabulary:
        """For text of the type `Annotated[str, Meta(title=...)]` in a position: under that title, each value
        that it may have, with its label in the editor."""
        return {}

    @property
    def position_labels(self) -> dict[str, str]:
        """The editor's words for the fields of a position or a piece. "" hides one while it is empty."""
        return {"player": "Whose turn", "armies": self.troops_label, "to_place": "Still to place"}

    @property
    def troop_sides(self) -> Sequence[int | None]:
        """The sides that `put_troops` serves. With any, a position takes `troops` and the editor a list."""
        return ()

    def put_troops(self, seat: int | None, territory: str, count: int) -> bool:
        """Set a side's troops in a position that is being entered. Returns whether it ousted another side."""
        raise NotImplementedError

    def offers(self, player: int) -> Sequence[Choice]:
        """What a player may do between any two actions, whoever's turn it is."""
        return self.actions_at("offer", player)

    @property
    def has_secrets(self) -> bool:
        """Whether a player may not know all of the position."""
        return False

    def conceal(self, player: int | None) -> None:
        """Blank, in place, all that a player (None: an onlooker) may not know."""

    def redraw(self, player: int | None, rng: Random) -> None:
        """Fill, in place, the blanks that `conceal` left with a plausible guess."""

    @property
    def has_fog(self) -> bool:
        """Whether moves are made out of sight. Such a game defines `witnesses` and `resume_turn`."""
        return False

    def witnesses(self, prompt: Prompt) -> Collection[int] | None:
        """In fog, the seats that know what the game waits for; None for everybody."""
        return None

    def resume_turn(self) -> Steps[None]:
        """In fog, the rest of a turn or the set-up, from a guessed position and nothing else."""
        raise NotImplementedError

    def at_round_limit(self) -> NoReturn:
        """End a game whose last round has been played."""
        rounds = self.position.round - 1
        self.finish("undecided", (), LIMITS, "The limit of {n:round/rounds} is reached.", n=rounds)

    def rule_text(self, rule: str) -> str:
        """The rule that an event, a prompt or a refusal names."""
        return self.rulebook.get(rule) or sentence(COMMON_RULES.get(rule, ""), asdict(self.options))

    # What rule generators call.

    def action(self, kind: type[A], seat: int, **context: Any) -> A:
        """An action for a player: that class, or the one that replaces it in `actions`."""
        action = self._actions.get(kind.name, kind)(self, seat)
        for name in context:  # much quicker than passing keywords to a class
            setattr(action, name, context[name])
        return action  # type: ignore[return-value]

    def add_actions(self, actions: Sequence[type[Action[Any, Any]]]) -> None:
        """Put more actions in force, such as a scenario's, as if they were listed last in `actions`."""
        self._actions = _in_force(*self._actions.values(), *actions)  # type: ignore[arg-type]

    def actions_at(self, phase: str, seat: int, **context: Any) -> list[Action[Any, Any]]:
        """A player's actions in a phase."""
        found = []
        for kind in self._actions.values():
            if phase in kind.phases:
                action = kind(self, seat)
                for name in context:
                    setattr(action, name, context[name])
                if action.in_use() and action.is_offered(phase):
                    found.append(action)
        return found

    def ask(
        self,
        kind: str,
        player: int,
        rule: str,
        text: str,
        /,
        *choices: Choice,
        secret: bool = False,
        **details: Any,
    ) -> Steps[Any]:
        """Wait for a player's move, have its action perform it, and return it.

        `text` is a template over `details`, public unless `secret`. A choice may also be a plain move.
        """
        if self.made:
            choices = tuple(filter(self._has_uses_left, choices))
        if kind in self.open_phases:
            while (move := (yield from self._ask_openly(kind, player, rule, text, choices, details))) is None:
                pass
        else:
            move = yield Decision(kind, player, rule, text, details, self.names, secret, choices)
        if steps := self._perform(choices, move):
            yield from steps
        return move

    def ask_openly(
        self, kind: str, player: int, rule: str, text: str, /, *choices: Choice, **details: Any
    ) -> Steps[Any]:
        """Like `ask` in an open phase, but after an offer it returns None, and the caller asks again."""
        choices = tuple(filter(self._has_uses_left, choices))
        move = yield from self._ask_openly(kind, player, rule, text, choices, details)
        yield from self._perform(choices, move)
        return move

    def _ask_openly(
        self, kind: str, player: int, rule: str, text: str, choices: Sequence[Choice], details: dict[str, Any]
    ) -> Steps[Any]:
        answer = yield Decision(kind, player, rule, text, details, self.names, False, choices, self._offers)
        if type(answer) is not Aside:
            self.under_way = True
            return answer
        self.taking_offer = True
        yield from self._perform(self.offers(answer.player), answer.move)
        self.taking_offer = False
        return None

    def _perform(self, choices: Sequence[Choice], move: Move) -> Any:
        """The steps of the action whose move this is."""
        kind = type(move)
        for action in choices:
            if isinstance(action, Action) and action.move is kind:
                if action.per_turn is not None:
                    self.made[action.name, action.seat] = self.made.get((action.name, action.seat), 0) + 1
                return action.perform(move) or ()
        return ()

    def _has_uses_left(self, choice: Choice) -> bool:
        if not isinstance(choice, Action) or choice.per_turn is None:
            return True
        return self.made.get((choice.name, choice.seat), 0) < choice.per_turn

    def _offers(self, player: int) -> Sequence[Choice]:
        return () if player in self.out_of_moves else list(filter(self._has_uses_left, self.offers(player)))

    def roll(
        self, sides: tuple[int, ...], rule: str, text: str, /, *, secret: bool = False, **details: Any
    ) -> Steps[tuple[int, ...]]:
        """Roll one die for each entry of `sides`."""
        if not secret and self.at_once and (rolled := self.at_once.roll(sides)):
            return rolled
        faces: tuple[int, ...] = yield Dice("dice", None, rule, text, details, self.names, secret, sides)
        if not secret:
            self.rolls.append((sides, faces))
        return faces

    def die(self, rule: str, text: str, /, *, sides: int = 6, **details: Any) -> Steps[int]:
        """Roll one die."""
        sides = whole("A die's sides", sides, 1, MAX_SIDES)
        return (yield from self.roll((sides,), rule, text, **details))[0]

    def draw(self, candidates: Sequence[Drawn], rule: str, text: str, /, **details: Any) -> Steps[Drawn]:
        """Pick one candidate at random. A lone candidate needs no draw."""
        if len(candidates) == 1:
            return candidates[0]
        if self.at_once and (pick := self.at_once.draw(candidates)):
            return pick.outcome  # type: ignore[return-value]
        return (yield from self._draw(lambda: candidates, rule, text, details, False))

    def draw_secretly(self, deck: Callable[[], Sequence[Drawn]], rule: str, text: str, /) -> Steps[Drawn]:
        """Draw where nobody may see what is left. `deck` is asked afresh, since `redraw` can change it."""
        return self._draw(deck, rule, text, {}, True)

    def _draw(
        self, deck: Callable[[], Sequence[Drawn]], rule: str, text: str, details: dict[str, Any], secret: bool
    ) -> Steps[Drawn]:
        drawn: Drawn = (yield Draw("draw", None, rule, text, details, self.names, secret, deck)).outcome
        return drawn

    def draw_several(
        self, candidates: Iterable[Drawn], count: int, rule: str, text: str, /, **details: Any
    ) -> Steps[list[Drawn]]:
        """Draw `count` different candidates, or all of them if there are fewer, in random order."""
        left = list(candidates)
        drawn: list[Drawn] = []
        while left and len(drawn) < count:
            pick: Any = len(left) > 1 and self.at_once and self.at_once.draw(left)
            drawn.append(pick.outcome if pick else (yield from self.draw(tuple(left), rule, text, **details)))
            left.remove(drawn[-1])
        return drawn

    def note(
        self, rule: str, text: str, /, *, kind: str = "note", only: tuple[int, ...] | None = None, **data: Any
    ) -> None:
        """Log an event, for everybody or `only` some seats. `text` is a template over the plain `data`.

        The table lights up `territory`, `source` and `target`, and draws `dice`, `attack` and `defense`.
        """
        self.events.append(Event(kind, rule, self.position.round, data, only, text, self.names))

    def finish(self, outcome: str, winners: Iterable[int], rule: str, text: str, /, **data: Any) -> NoReturn:
        """End the game at once as "won", "lost" or "undecided"."""
        self.note(rule, text, kind="end", **data)
        rounds = min(self.position.round, self.options.max_rounds)
        self.result = Result(outcome, tuple(winners), rounds, sentence(text, data, self.names))
        raise GameOver(self.result)

    def receive(self, seat: int, income: int, rule: str, armies: str) -> int:
        """Log and return what a player has to place as their turn begins. `armies` is a template for it."""
        given = getattr(self.position, "to_place", None)
        count, verb = (given, "has yet to place") if isinstance(given, int) else (income, "receives")
        self.note(rule, f"{{who:name}} {verb} {armies}.", kind="income", who=seat, armies=count)
        return count

    def name_of(self, seat: int | None) -> str:
        """A player's name, or with None the horde's."""
        return self.horde_name if seat is None else self.names[seat]

    # What the engine calls.

    def copy(self) -> Self:
        """These rules on a copy of the position, with an empty log."""
        twin = copy(self)
        twin.position, twin.events, twin.rolls = self.position.copy(), [], []
        twin.made, twin.at_once = dict(self.made), None
        return twin

    def play_turn(self, pause: bool = False, resume: bool = False) -> Steps[None]:
        """Play or `resume` the set-up or one turn, and hand over to whoever is next."""
        position = self.position
        if position.round > self.options.max_rounds:
            self.at_round_limit()
        if position.round and not resume:
            who = self.name_of(position.player)
            self.note(TURN_ORDER, "Round {n}: {who} to play.", kind="turn", n=position.round, who=who)
        if pause:
            yield from self._draw(lambda: (BEGIN,), TURN_ORDER, "The turn begins.", {}, False)
        yield from self.resume_turn() if resume else self.turn() if position.round else self.set_up()
        place = position.order.index(position.player) if position.round else len(position.order) - 1
        for _ in position.order:
            place = (place + 1) % len(position.order)
            position.round += place == 0
            position.player = position.order[place]
            if position.player is None or self.in_play(position.player):
                break
        position.turn += 1
        position.mid_turn = False
        if isinstance(position, PlacingPosition):
            position.to_place = UNSET
