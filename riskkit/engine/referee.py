"""Drives the rules' generators, and keeps the record from which any moment can be replayed."""

import warnings
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Any

from msgspec import Struct

from riskkit.arguments import whole
from riskkit.engine.answers import Answer, Guess, read_move
from riskkit.engine.events import Event, GameOver, Result
from riskkit.engine.moves import Aside, IllegalMove, Move, Pick, Roll
from riskkit.engine.position import Position
from riskkit.engine.prompts import TURN_ORDER, Decision, Dice, Draw, Prompt, Steps, draw_one, roll_dice
from riskkit.engine.rules import LIMITS, Rolled, Rules, Setup

MAX_SEED = 2**63 - 1


class Turn(Struct):
    """A turn's starting position, the answers since, and what they brought about.

    A finished turn never changes, so forks share it.
    """

    start: bytes
    answers: list[Answer] = []
    events: list[Event] = []
    rolls: list[Rolled] = []
    # The steps of secret offers and in fog, each with the seats that know of it. None until replayed.
    private: dict[int, set[int]] | None = None
    saved: bytes | None = None  # a finished turn as a save holds it

    @property
    def guessed(self) -> bool:
        """Whether a game was sampled in this turn, whose start and first step then hold the true secrets."""
        return bool(self.answers) and isinstance(self.answers[0], Guess)


def warn_of_correction() -> None:
    """Tell the user that a saved turn no longer replays."""
    warnings.warn(
        "The moves saved for this turn no longer lead to the saved position, because a rule has been "
        "corrected or the file was edited. The game stands at the start of that turn; its log is kept.",
        stacklevel=4,
    )


def closing_move(prompt: Decision) -> Move:
    """The move that ends the turn or its phase, or else the last of the first kind that is open."""
    kinds = sorted(prompt.kinds(), key=lambda kind: not kind.ends)
    return next(moves[-1] for kind in kinds if (moves := prompt.moves(kind)))


def _without_last_offer(answers: tuple[Answer, ...]) -> tuple[Answer, ...]:
    """The steps before the offer that waits for an answer. Secrets that were redrawn stay redrawn."""
    for step in reversed(range(len(answers))):
        if isinstance(answers[step], Aside):
            return answers[:step]
    guess = answers[0]
    assert isinstance(guess, Guess)
    return (replace(guess, answers=_without_last_offer(guess.answers)),)


class Referee:
    """A running game: the `turns` so far, the live `rules` and the `prompt` they wait at."""

    rules: Rules[Any, Any]
    prompt: Prompt | None
    result: Result | None
    fog: bool
    unfinished = False  # the last answer is recorded, but the rules have not reached their next prompt
    offer_known_to: set[int] | None = None  # while a secret offer waits for an answer
    glanced: tuple[bytes, Rules[Any, Any]] | None  # the last `Glance`'s secrets, and its rules without them
    _steps: Steps[None]
    _dice: Random | None
    _turn: int
    _moves: list[int]  # in this turn, by seat

    def __init__(
        self, setup: Setup, seed: int, past: list[Turn], start: bytes, answers: list[Answer]
    ) -> None:
        """Replay `answers` from the position `start`, which follows the `past` turns."""
        self.setup, self.seed, self.turns = setup, seed, past
        self._max_steps = setup.options.max_steps
        self._open_turn(setup.position_type.decode(start)._interned())
        for answer in answers:
            self.replay(answer)

    @property
    def dice(self) -> Random:
        """The turn's generator. Seeding is slow, and many turns roll nothing."""
        self._dice = self._dice or Random(f"dice {self.seed} {self._turn}")
        return self._dice

    def replay(self, answer: Answer) -> None:
        """Give an answer from the record. One from a save is checked first."""
        self.give(self._reread(answer) if isinstance(answer, dict) else answer)

    def at(self, turn: int, answers: int, seed: int | None = None) -> "Referee":
        """A new referee, that many answers into that turn."""
        record = self.turns[turn]
        seed = self.seed if seed is None else seed
        return Referee(self.setup, seed, self.turns[:turn], record.start, record.answers[:answers])

    def before_offer(self) -> "Referee":
        """A new referee, as things stood before the offer that waits for an answer."""
        *past, turn = self.turns
        return Referee(self.setup, self.seed, past, turn.start, [*_without_last_offer((*turn.answers,))])

    def shareable_turns(self) -> list[Turn]:
        """The turns that a save or a pickle may hold."""
        if self.turns[-1].guessed:
            raise ValueError(
                "A sampled game cannot be saved or pickled in the turn it was sampled in, which starts "
                'from the true secrets. Finish that turn first, with run(until="turn").'
            )
        return self.turns[self.turns[0].guessed :]

    def steps_known(self, player: int | None, turn: int = -1) -> int:
        """How many of a turn's steps a player knows of."""
        record = self.turns[turn]
        if record.private is None:
            record.private = {}
            offers = (isinstance(answer, dict) and "offer" in answer for answer in record.answers)
            if self.fog or (self.rules.has_secrets and any(offers)):
                with suppress(IllegalMove):  # a rule has been corrected since
                    record.private = self.at(turn, len(record.answers)).turns[turn].private or {}
        if not record.private:
            return len(record.answers)
        return len(record.answers) - sum(player not in seats for seats in record.private.values())

    def in_fog(self, player: int | None) -> bool:
        """Whether fog hides from a player what the game waits for."""
        seats = self.rules.witnesses(self.prompt) if self.fog and self.prompt else None
        return seats is not None and player not in seats

    def events_known(self, player: int | None, events: Iterable[Event]) -> list[Event]:
        """Those of some events that a player knows of."""
        known = [each for each in events if each.known_to(player)]
        return [each.told_to(player) for each in known] if self.fog else known

    def accept(self, given: object, player: int | None = None) -> Answer:
        """The answer that `given` stands for, or IllegalMove. Nothing changes."""
        prompt = self.prompt
        if prompt is None:
            raise IllegalMove(TURN_ORDER, "The game is over.")
        if player is not None:
            player = whole("player", player, 0, len(self.setup.players) - 1)
        if player is not None and player != prompt.player:
            if self.in_fog(player) and not (isinstance(prompt, Decision) and prompt.offers):
                raise IllegalMove(TURN_ORDER, f"It is not {self.setup.players[player]}'s move.")
            if not isinstance(prompt, Decision):
                raise IllegalMove(TURN_ORDER, f"The game waits for chance, not for a player. {prompt.text}")
            offers = prompt.out_of_turn(player)
            move = read_move(given, offers, self.setup.board)
            offers.check(move)
            return Aside(player, move)
        move = read_move(given, prompt, self.setup.board)
        prompt.check(move)
        if isinstance(prompt, Decision) and prompt.is_offer(move):
            return Aside(prompt.player, move)
        return move.faces if isinstance(move, Roll) else move

    def _reread(self, saved: dict[str, Any]) -> Answer:
        return self.accept(saved["offer"], saved.get("by")) if "offer" in saved else self.accept(saved)

    def give(self, answer: Answer) -> None:
        """Send in an accepted answer that did not come from the game's own generator."""
        if isinstance(answer, Guess):
            return self._guess(answer)
        if isinstance(self.prompt, Dice | Draw):
            self.prompt.sample(self.dice)  # keeps the stream where it would be had it rolled this itself
        self.send(answer)

    def _guess(self, guess: Guess) -> None:
        for answer in guess.answers:
            self.replay(answer)
        turn, rules, unseen = self.turns[-1], self.rules, self.in_fog(guess.player)
        rules.position.mid_turn &= self.steps_known(guess.player) > 0
        turn.answers, turn.private = [guess], {} if rules.position.mid_turn else {0: set()}
        turn.events[:] = self.events_known(guess.player, turn.events)
        rules.conceal(guess.player)
        rules.redraw(guess.player, Random(f"guess {guess.seed}"))
        self._last_move, self._dice = 1, None
        if self.fog:
            turn.rolls.clear()
        if unseen:  # how far the turn has come is a secret too, so its generator is dropped
            self._moves, self._steps = [0] * len(self._moves), rules.play_turn(resume=True)
            rules.made.clear()
            try:
                self.prompt = next(self._steps)
            except StopIteration:
                self._open_turn(rules.position)
            except GameOver as over:
                self.prompt, self.result = None, over.result

    def send(self, answer: Answer, hurry: bool = False) -> None:
        """Record an answer and run on to the next prompt. In a `hurry`, open chance needs none."""
        answers, rules, asked = self.turns[-1].answers, self.rules, self.prompt
        self.unfinished = True
        answers.append(answer)
        rules.position.mid_turn = True
        fog = self.fog and asked and (rules.witnesses(asked), len(rules.events))
        rules.at_once = self if hurry and not fog else None
        try:
            if type(asked) is not Decision:
                self.prompt = self._steps.send(answer)
            elif rules.taking_offer or type(answer) is Aside:
                self._send_offer(answer, asked)
            else:
                self._moves[asked.player] += 1
                self._last_move = len(answers)
                self.prompt = self._steps.send(answer)
            if len(answers) >= self._max_steps:
                self._keep_limits()
            if fog:
                self._mark_step(*fog)
        except StopIteration:
            self._open_turn(rules.position)
        except GameOver as over:
            self.prompt, self.result = None, over.result
        self.unfinished, rules.at_once = False, None

    def _mark_step(self, witnesses: Collection[int] | None, logged: int) -> None:
        """A step in fog is known to those who see the prompt before it or after it, or one of its events."""
        turn = self.turns[-1]
        assert self.prompt and turn.private is not None
        told = [
            witnesses,
            self.rules.witnesses(self.prompt),
            *(each.audience for each in turn.events[logged:]),
        ]
        if None not in told:
            turn.private.setdefault(len(turn.answers) - 1, {seat for each in told for seat in each or ()})

    def _send_offer(self, answer: Answer, asked: Decision) -> None:
        """A secret offer's step is known only to its maker, and to those whom the log or a prompt tells."""
        turn, rules = self.turns[-1], self.rules
        step, logged, self._last_move = len(turn.answers) - 1, len(turn.events), len(turn.answers)
        if isinstance(answer, Aside):  # answers are not counted, or a pest could use up another's moves
            self._moves[answer.player] += 1
        knew, self.offer_known_to = self.offer_known_to or set(), None
        self.prompt = self._steps.send(answer)
        audiences = [each.audience for each in turn.events[logged:]]
        in_public = not (isinstance(answer, Aside) or asked.secret) or None in audiences
        if in_public or not rules.has_secrets or (rules.taking_offer and not self.prompt.secret):
            return
        assert turn.private is not None
        maker = answer.player if isinstance(answer, Aside) else asked.player
        told = [maker, self.prompt.player if rules.taking_offer else None]
        told += [seat for each in audiences for seat in each or ()]
        turn.private[step] = {seat for seat in told if seat is not None}
        if rules.taking_offer:
            self.offer_known_to = knew | turn.private[step]

    def _keep_limits(self) -> None:
        """Finish the turn for a player who stalls. Only rules that never stop end the game undecided."""
        rules, limit = self.rules, self._max_steps
        for seat, moves in enumerate(self._moves):
            if moves > limit and seat not in rules.out_of_moves:
                rules.out_of_moves.add(seat)
                text = "{who:name} has made over {n} moves, and may make no more in this turn."
                rules.note(LIMITS, text, only=(seat,), who=seat, n=limit)
        while len(self.turns[-1].answers) - self._last_move + self._forced < limit:
            prompt = self.prompt
            if type(prompt) is not Decision or prompt.player not in rules.out_of_moves or rules.taking_offer:
                return
            self._forced += 1
            self.prompt = self._steps.send(closing_move(prompt))
        rules.finish("undecided", (), LIMITS, "A turn went on for {n} steps with nobody to ask.", n=limit)

    def roll(self, sides: tuple[int, ...]) -> tuple[int, ...] | None:
        """Roll and record dice as if their prompt had been answered; None if that must be left to `send`."""
        turn = self.turns[-1]
        if len(turn.answers) + 1 - self._last_move >= self._max_steps:
            return None
        faces = roll_dice(sides, self._dice or self.dice)
        turn.answers.append(faces)
        turn.rolls.append((sides, faces))
        return faces

    def draw(self, candidates: Sequence[Any]) -> Pick | None:
        """Likewise, draw one of some candidates."""
        answers = self.turns[-1].answers
        if len(answers) + 1 - self._last_move >= self._max_steps:
            return None
        answers.append(pick := draw_one(candidates, self._dice or self.dice))
        return pick

    def _open_turn(self, position: Position) -> None:
        """Run to the first prompt, through any turns that ask nothing."""
        self.result = None
        self._moves = [0] * len(self.setup.players)
        self._last_move = self._forced = 0  # the step of the last decision; the moves made for stallers
        while True:
            start = position.encode()
            self.turns.append(Turn(start, private={}))
            self._dice, self._turn = None, position.turn
            try:
                self._begin(position, pause=False)
                # At a turn's first prompt the position must be one that `position=` can start from.
                if not self.rules.asks_first and position.encode() != start:
                    self._begin(type(position).decode(start)._interned(), pause=True)
                return
            except StopIteration:
                continue
            except GameOver as over:
                self.prompt, self.result = None, over.result
                return

    def _begin(self, position: Position, pause: bool) -> None:
        self.rules = self.setup.rules(position)
        self.fog, self.glanced = self.rules.has_fog, None
        self.turns[-1].events, self.turns[-1].rolls = self.rules.events, self.rules.rolls
        self._steps = self.rules.play_turn(pause)
        self.prompt = next(self._steps)
