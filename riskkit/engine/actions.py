"""The one shape of a rule that players use: it lists, checks, previews, performs and describes itself."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import Any, ClassVar, Generic, NoReturn, Self, TypeVar

from msgspec.structs import asdict

from riskkit.engine.events import GameOver
from riskkit.engine.moves import Form, IllegalMove, M, Move, MoveList
from riskkit.engine.prompts import Decision, Dice, Draw, Prompt, Steps
from riskkit.engine.scene import Fact
from riskkit.engine.words import sentence, spaced
from riskkit.odds import Combat, Distribution, Offer

R = TypeVar("R")
T = TypeVar("T")
MOST_OUTCOMES = 2_000


class TooManyOutcomes(ValueError):
    """A move's dice can fall in too many ways to try them all."""


class Action(Generic[R, M]):
    """One kind of move for one player. A subclass's docstring is its rule, a template over the options.

    It reads and changes the game only through `rules`, `position` and `turn`, so that it can be tried on a
    copy, and previewed on the position as one player knows it.

    >>> import riskkit as rk
    >>> class Pray(rk.kit.Move):
    ...     territory: str
    >>> class Praying(rk.kit.Action):
    ...     "Once a turn, roll a die for a territory of yours. On a 6 it gains an army."
    ...     move, phases, per_turn = Pray, ["attack"], 1
    ...     def forms(self):
    ...         return map(Pray, self.position.held_by(self.seat))
    ...     def perform(self, move):
    ...         self.position.armies[move.territory] += (yield from self.rules.die(self.rule, "Pray.")) == 6
    """

    move: type[M]
    phases: Sequence[str] = ()  # the kinds of prompt that offer it
    per_turn: int | None = None  # how often a player may make it
    rule: str  # its name in the rulebook; by default the class's, in words
    # Normally a move is legal if `forms` lists it and `check` passes it. Set this where the two agree, and
    # neither is held to the other. A subclass that replaces one of them loses it again.
    consistent: ClassVar[bool] = False
    name: ClassVar[str]  # a later action of the same name replaces this one; naming a `move` starts a new one
    text: ClassVar[str] = ""
    turn: Any = None  # the turn's progress, where the game keeps one

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        own = vars(cls)
        if "move" in own:
            cls.name, cls.text = spaced(cls.__name__), ""
            cls.rule = own.get("rule", cls.name)
        elif hasattr(cls, "move") and ("forms" in own or "check" in own):
            cls.consistent = own.get("consistent", False)
        if hasattr(cls, "move") and cls.__doc__:
            cls.text = " ".join(cls.__doc__.split())

    def __init__(self, rules: R, seat: int, **context: Any) -> None:
        """The `context`, such as `turn`, becomes attributes."""
        self.rules, self.seat = rules, seat
        self.position, self.options = rules.position, rules.options  # type: ignore[attr-defined]
        for name in context:
            setattr(self, name, context[name])

    # What a rule defines.

    def in_use(self) -> bool:
        """Whether the game has this action, under its options."""
        return True

    def is_offered(self, phase: str) -> bool:
        """Whether to offer it as one of its phases begins. Everybody can tell, so it must be no secret."""
        return True

    def forms(self) -> Iterable[M | Form[M]]:
        """What is open: moves, and `Form`s of moves that differ in an amount."""
        return [self.move()]

    def check(self, move: M) -> None:
        """Say why a move is not allowed, with `require` or `refuse`."""

    def preview(self, move: M) -> list[Fact]:
        """A legal move's odds and prices."""
        return []

    def overview(self) -> list[Fact]:
        """The figures to show before a move is chosen."""
        return []

    def perform(self, move: M) -> Steps[None] | None:
        """Carry out a legal move. It is a generator if it rolls or asks."""
        return None

    def suggest(self) -> M | None:
        """A move for the planner to make now, if the action knows a good one."""
        return None

    def merits(self) -> Mapping[Move, Fact]:
        """Where a calculator settles the prompt: an exact figure for each answer. The highest is the best."""
        return {}

    def preset(self, move: M, last: M | None) -> M:
        """Where the table's controls start for a form's suggested move. Bots never see it.

        `last` is the player's previous move, if it has just arrived where this one starts: what it `carries`
        goes on. The table takes the nearest values that the form allows.
        """
        return replace(move, **{name: getattr(last, name) for name in move.carries}) if last else move

    def toward(self, source: str, goal: str) -> M | None:
        """The next move on the way to a far territory, or None if there is no way.

        The table plays one after another, and stops at a fight, a question or a refusal. By default a move
        that `carries` something takes a shortest way over the board; a game that knows of dangers or closed
        borders further on can choose a better one.
        """
        if not self.move.carries:
            return None
        import networkx as nx

        steps = nx.shortest_path_length(self.rules.board.graph, target=goal)  # type: ignore[attr-defined]
        moves: Iterable[M] = (form.suggested for form in MoveList(self.listed()).forms)
        legs = (move for move in moves if move.path[0] == source and move.path[-1] in steps)
        return next((move for move in legs if steps[move.path[-1]] < steps.get(source, 0)), None)

    def terms(self) -> Mapping[str, Any]:
        """What the rule's sentence needs beyond the options."""
        return {}

    # What a rule calls.

    def refuse(self, reason: str, rule: str = "") -> NoReturn:
        raise IllegalMove(rule or self.rule, reason)

    def require(self, condition: object, reason: str, rule: str = "") -> None:
        if not condition:
            self.refuse(reason, rule)

    def allows(self, move: M) -> bool:
        """Whether `check` passes a move."""
        try:
            self.check(move)
        except IllegalMove:
            return False
        return True

    def note(self, text: str, /, **data: Any) -> None:
        """Log a line under this rule. In the template, `who` is the player."""
        self.rules.note(self.rule, text, who=self.seat, **data)  # type: ignore[attr-defined]

    def chance(self, label: str, move: M, of: Callable[[R], object]) -> Fact:
        """The exact chance that `of(rules)` holds after a move, from trying it with every roll."""
        return Fact(label, self.outcomes(move, lambda end: bool(of(end)))[True], of=of)

    def mean(self, label: str, move: M, of: Callable[[R], float]) -> Fact:
        """The exact mean of `of(rules)` after a move, from trying it with every roll."""
        ends = self.outcomes(move, of)
        certain = len(ends) == 1 and isinstance(value := next(iter(ends)), int)
        return Fact(label, value, of=of) if certain else Fact(label, float(ends.mean), "{n:.2f}", of)

    def outcomes(self, move: M, of: Callable[[R], T], most: int = MOST_OUTCOMES) -> Distribution[T]:
        """The distribution of `of(rules)` after a move. Any question on the way gets its usual answer."""
        weights: dict[T, Any] = {}
        paths: list[tuple[tuple[Any, ...], int]] = [((), 1)]
        for answers, ways in paths:
            rules, prompt = self._try(move, iter(answers))
            if prompt is None:
                weights[of(rules)] = weights.get(of(rules), 0) + Fraction(1, ways)
            elif len(paths) + (count := prompt.count) > most:
                raise TooManyOutcomes(
                    f"{move} can end in over {most:,} ways. Work its odds out with rk.battle."
                )
            else:
                paths += [((*answers, answer), ways * count) for answer in prompt.answers()]
        return Distribution(weights)

    def sample(self, move: M, rng: Random) -> R:
        """A copy of the rules, after a move with random dice."""
        return self._try(move, rng)[0]

    def _try(self, move: M, chance: Random | Iterator[Any]) -> tuple[R, Dice | Draw | None]:
        """Perform on a copy. It stops at the first roll or draw that `chance` has no answer for."""
        action = self.on(self.rules.copy())  # type: ignore[attr-defined]
        steps = action.run(move)
        with suppress(StopIteration, GameOver):
            prompt: Prompt = next(steps)
            while True:
                if isinstance(prompt, Decision):
                    answer: Any = prompt.usual()
                else:
                    assert isinstance(prompt, Dice | Draw)
                    answer = prompt.sample(chance) if isinstance(chance, Random) else next(chance, None)
                    if answer is None:
                        return action.rules, prompt
                prompt = steps.send(answer)
        return action.rules, None

    # What the engine calls.

    def describe(self) -> str:
        """The rule under the options in force."""
        return sentence(self.text, {**asdict(self.options), **self.terms()})

    def listed(self) -> Iterable[M | Form[M]]:
        """The legal moves."""
        if self.consistent or type(self).check is Action.check:
            return self.forms()
        return (part for form in MoveList(self.forms()).forms for part in form.where(self.allows))

    def verify(self, move: M) -> None:
        """Raise `IllegalMove` unless a move is legal."""
        self.check(move)
        if self.consistent:
            return
        if move in (forms := [*self.forms()]):
            return
        if not any(form.open_ended or move in form for form in MoveList(forms).forms):
            self.refuse(f"That is not one of the choices. {self.describe()}".strip())

    def run(self, move: M) -> Steps[None]:
        """`perform`, as a generator in any case."""
        if inspect.isgenerator(steps := self.perform(move)):
            yield from steps

    def on(self, rules: Any) -> Self:
        """A copy that is bound to other rules of the same game."""
        own: Any = self.rules
        values = (each for each in vars(self).values() if isinstance(each, Combat | Move | Offer))
        fixed = {id(each): each for each in (own.setup, own.board, own.options, *values)}
        return deepcopy(self, {**fixed, id(own): rules, id(own.position): rules.position})
