"""What one player may know."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, NoReturn, cast

import msgspec

from riskkit.arguments import whole
from riskkit.board import Board
from riskkit.caching import cached_property
from riskkit.engine.actions import Action
from riskkit.engine.answers import Guess
from riskkit.engine.copying import copy_struct
from riskkit.engine.events import Event
from riskkit.engine.moves import Aside, Move, MoveList
from riskkit.engine.options import options_to_dict
from riskkit.engine.prompts import TURN_ORDER, Decision, Prompt
from riskkit.engine.referee import Referee, Turn
from riskkit.engine.rules import Rules, Setup
from riskkit.engine.scene import Fact


class Moment(NamedTuple):
    """A place in a game's record, and how often the game had gone back by then."""

    rewinds: int
    turn: int
    answers: int
    events: int


def face_counts(turns: Iterable[Turn]) -> dict[int, list[int]]:
    tally: dict[int, list[int]] = {}
    for turn in turns:
        for roll in turn.rolls:
            for sides, face in zip(*roll, strict=True):
                tally.setdefault(sides, [0] * sides)[face - 1] += 1
    return tally


class View:
    """A game at one moment, as one player (or with None, an onlooker) may know it.

    >>> import riskkit as rk
    >>> game = rk.new_game("apocalyte/zombies", seed=1)
    >>> game.run(until="decision")
    >>> view = game.view(game.prompt.player)
    >>> view.prompt.kind, len(view.moves()) > 0
    ('place', True)
    """

    def __init__(self, referee: Referee, player: int | None, new_game: Callable[[Referee], Any]) -> None:
        self.player, self._new_game = player, new_game
        if referee.offer_known_to is not None and player not in referee.offer_known_to:
            referee = referee.before_offer()  # to outsiders, nothing has happened
        self._seen = referee
        self._moment = len(referee.turns) - 1, len(referee.turns[-1].answers)

    @property
    def _referee(self) -> Referee:
        """The referee at this view's moment: the game's own, until the game moves on."""
        turn, answers = self._moment
        if len(self._seen.turns) != turn + 1 or len(self._seen.turns[turn].answers) != answers:
            self._seen = self._seen.at(turn, answers)
        return self._seen

    @cached_property
    def rules(self) -> Rules[Any, Any]:
        """The rules bound to this view's position, for their queries."""
        return self._concealed(self._referee.rules.position.copy())

    def _concealed(self, position: Any) -> Rules[Any, Any]:
        live = self._referee.rules
        rules = live.setup.rules(position)
        if rules.has_secrets:
            rules.result = live.result  # fog lifts at the end
            rules.conceal(self.player)
            rules.position.mid_turn &= self._referee.steps_known(self.player) > 0
        return rules

    @property
    def position(self) -> Any:
        """A copy of the position, without the secrets of others."""
        return self.rules.position

    @property
    def setup(self) -> Setup:
        """The game's fixed facts, none of them secret."""
        return self._seen.setup

    @property
    def board(self) -> Board:
        """The board that the game is played on."""
        return self._seen.setup.board

    @property
    def steps(self) -> int:
        """How many of the game's steps this player knows of: not others' secret offers, nor those in fog."""
        referee = self._referee
        return sum(referee.steps_known(self.player, turn) for turn in range(len(referee.turns)))

    @property
    def prompt(self) -> Prompt | None:
        """What the game waits for. Another player's prompt lists no moves."""
        prompt = self._referee.prompt
        if self._referee.in_fog(self.player):
            return Prompt("secret", None, TURN_ORDER, "Play goes on in the fog.", {}, (), False)
        if prompt is None or (
            prompt.player == self.player if prompt.player is not None else not prompt.secret
        ):
            return self._own(prompt) if isinstance(prompt, Decision) else prompt
        return prompt.public()

    def _own(self, prompt: Decision) -> Decision:
        """This player's decision. In fog its actions are bound to the position as the player knows it."""
        if not self._seen.fog:
            return prompt.private() if prompt.offers else prompt
        own = prompt.private()
        own.choices = [each.on(self.rules) if isinstance(each, Action) else each for each in prompt.choices]
        return own

    @property
    def decision(self) -> Decision | None:
        """What this player may answer: their prompt, or the offers that they could interrupt with."""
        prompt = self._referee.prompt
        if self.player is None or not isinstance(prompt, Decision):
            return None
        if prompt.player == self.player:
            return self._own(prompt)
        return prompt.out_of_turn(self.player) if prompt.offers else None

    def moves(self) -> Sequence[Move]:
        """This player's legal moves: answers to their prompt, or offers out of turn."""
        return decision.moves() if (decision := self.decision) else MoveList()

    @property
    def latest_move(self) -> Move | None:
        """In this player's own turn, its latest move across the map, such as an attack that awaits dice."""
        answers = list(self._referee.turns[-1].answers) if self.player == self.position.player else []
        while answers:
            if isinstance(answer := answers.pop(), Guess):
                answers += answer.answers
            elif isinstance(answer, Move) and answer.path[1:]:
                return answer
        return None

    def earlier_in_turn(self) -> "View | None":
        """This player's view at their first decision of the turn, unless that is still to be made."""
        now = self._referee
        record = now.turns[-1]
        then = now.at(len(now.turns) - 1, record.guessed)
        for answer in record.answers[record.guessed :]:
            asked = then.prompt and then.prompt.player == self.player and not then.rules.taking_offer
            if asked and not (isinstance(answer, Aside) and answer.player != self.player):
                return View(then, self.player, self._new_game)
            then.replay(answer)
        return None

    def _offers_made(self) -> int:
        """How many offers this player has made in this turn."""
        answers = self._referee.turns[-1].answers
        return sum(isinstance(each, Aside) and each.player == self.player for each in answers)

    def facts(self, move: Move | Mapping[str, Any] | None = None) -> list[Fact]:
        """The odds and prices that bear on this player's decision, or on a legal move or its `to_dict()`."""
        prompt = self._referee.prompt
        if move is not None and not isinstance(move, Move):
            if self.player is None:
                return []
            answer = self._referee.accept(move, self.player)
            move = cast(Move, answer.move if isinstance(answer, Aside) else answer)
        if prompt is None or (prompt.secret and (prompt.player is None or prompt.player != self.player)):
            return []
        if (move is None and prompt.player != self.player) or self._referee.in_fog(self.player):
            return []
        if move is None:
            return [fact for action in self.actions() for fact in action.overview()]
        return next((action.preview(move) for action in self.actions(type(move))), [])

    def actions(self, kind: type[Move] | None = None) -> list[Action[Any, Any]]:
        """The actions that are open, or those for one class of move, bound to this view's position."""
        prompt = self._referee.prompt
        if not isinstance(prompt, Decision) or (prompt.secret and prompt.player != self.player):
            return []
        if self._referee.in_fog(self.player):
            return []
        offers = () if kind is None or self.player is None else prompt.out_of_turn(self.player).choices
        actions = (each for each in (*prompt.choices, *offers) if isinstance(each, Action))
        return [each.on(self.rules) for each in actions if kind in (None, each.move)]

    def to_dict(self) -> dict[str, Any]:
        """All that the view holds, as JSON-ready data. A form is a suggested move, and its fields' values."""
        setup, prompt, moves, result = self._seen.setup, self.prompt, self.moves(), self._referee.result
        assert isinstance(moves, MoveList)
        data = {
            "game": setup.variant.name,
            "players": setup.players,
            "player": self.player,
            "options": options_to_dict(setup.options, setup.variant.option_names),
            "steps": self.steps,
            "position": self.position,
            "prompt": prompt and {key: getattr(prompt, key) for key in ("kind", "player", "rule", "text")},
            "forms": [form.to_dict() for form in moves.forms],
            "facts": [{"label": f.label, "value": f.value, "text": f.text} for f in self.facts()],
            "log": [event.to_dict() for event in self.log],
            "result": result,
        }
        plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(data, enc_hook=float))
        return plain

    @property
    def log(self) -> list[Event]:
        """The events that this player knows of."""
        referee = self._referee
        return referee.events_known(self.player, (each for turn in referee.turns for each in turn.events))

    def log_between(self, start: Moment, end: Moment) -> list[Event]:
        """The part of `log` that lies between two of the game's moments."""
        events: list[Event] = []
        for number, turn in enumerate(self._referee.turns[start.turn : end.turn + 1], start.turn):
            events += turn.events[: end.events if number == end.turn else None]
        return self._referee.events_known(self.player, events[start.events :])

    @property
    def has_fog(self) -> bool:
        """Whether the game is played in fog."""
        return self._referee.fog

    def dice_rolled(self) -> dict[int, list[int]]:
        """As `Game.dice_rolled`. While there is fog, it counts only the dice of this player's own turns."""
        turns = self._referee.turns
        if self._referee.result is None and self.has_fog:
            own = (each for each in turns if self.position.decode(each.start).player == self.player)
            return {} if self.player is None else face_counts(own)
        return face_counts(turns)

    def __repr__(self) -> str:
        who = "an onlooker" if self.player is None else self._seen.setup.players[self.player]
        return f"<{self._seen.setup.variant.name} as {who} sees it: {self.prompt or 'the game is over'}>"

    def sample(self, seed: int) -> Any:
        """A game that fits this view, with the unknown secrets redrawn and dice of its own."""
        seed, seen = whole("seed", seed), self._referee
        if seen.offer_known_to is not None and seen.prompt and seen.prompt.player != self.player:
            seen = seen.before_offer()  # who has signed so far is a secret too
        turn = seen.turns[-1]
        answers = tuple(turn.answers)
        if seen.rules.has_secrets:
            answers = (Guess(self.player, seed, answers),)
        setup = seen.setup if seen.setup.dice == "auto" else replace(seen.setup, dice="auto")
        return self._new_game(Referee(setup, seed, [], turn.start, list(answers)))

    def __reduce__(self) -> NoReturn:
        raise TypeError("A view follows its live game, so it cannot be pickled. Its to_dict() can.")


class Glance(View):
    """A view of the live prompt, for shipped bots. It is used at once, so it copies only to conceal."""

    # Plain attributes: this class is on the hot path.
    prompt: Prompt | None = None
    setup: Any = None

    def __init__(self, referee: Referee, player: int | None) -> None:
        self.player, self._seen = player, referee
        self.prompt, self.setup = referee.prompt, referee.setup
        if not referee.rules.has_secrets:
            self.rules = referee.rules
        elif referee.fog:
            self.prompt = self.decision

    @property
    def _referee(self) -> Referee:
        return self._seen

    @cached_property
    def rules(self) -> Rules[Any, Any]:
        """A shipped game shares all but its secrets, which are concealed anew only when they change."""
        referee, live = self._seen, self._seen.rules
        if referee.fog or not self.setup.variant.shipped:
            return self._concealed(live.position.copy())
        names, position = live.secret_fields, live.position.__copy__()
        secrets = msgspec.msgpack.encode([self.player, *[getattr(position, name) for name in names]])
        if referee.glanced is None or referee.glanced[0] != secrets:
            referee.glanced = secrets, self._concealed(copy_struct(position, names))
            return referee.glanced[1]
        rules = referee.glanced[1]
        for name in names:
            setattr(position, name, getattr(rules.position, name))
        rules.position = position
        return rules
