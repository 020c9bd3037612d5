"""Drives the rules' generators, and keeps the record from which any moment can be replayed."""

import warnings
from random import Random
from typing import Any

from msgspec import Struct

from riskkit.arguments import whole
from riskkit.engine.answers import Answer, Guess, read_move
from riskkit.engine.events import Event, GameOver, Result
from riskkit.engine.moves import Aside, IllegalMove, Roll
from riskkit.engine.position import Position
from riskkit.engine.prompts import TURN_ORDER, Decision, Dice, Draw, Prompt, Steps, roll_dice
from riskkit.engine.rules import Rolled, Rules
from riskkit.engine.setup import Setup


class Turn(Struct):
    """A turn's starting position, the answers since, and what they brought about.

    A finished turn never changes, so forks share it.
    """

    start: bytes
    answers: list[Answer] = []
    events: list[Event] = []
    rolls: list[Rolled] = []
    saved: bytes | None = None  # a finished turn as a save holds it


def warn_of_correction() -> None:
    """Tell the user that a saved turn no longer replays."""
    warnings.warn(
        "The moves saved for this turn no longer lead to the saved position, because a rule has been "
        "corrected or the file was edited. The game stands at the start of that turn; its log is kept.",
        stacklevel=4,
    )


class Referee:
    """A running game: the `turns` so far, the live `rules` and the `prompt` they wait at."""

    rules: Rules[Any, Any]
    prompt: Prompt | None
    result: Result | None
    dice: Random
    unfinished = False  # the last answer is recorded, but the rules have not reached their next prompt
    _steps: Steps[None]

    def __init__(
        self, setup: Setup, seed: int, past: list[Turn], start: bytes, answers: list[Answer]
    ) -> None:
        """Replay `answers` from the position `start`, which follows the `past` turns."""
        self.setup, self.seed, self.turns = setup, seed, past
        self._max_steps = setup.options.max_steps
        self._open_turn(type(setup.blank()).decode(start))
        for answer in answers:
            self.replay(answer)

    def replay(self, answer: Answer) -> None:
        """Give an answer from the record. One from a save is checked first."""
        self.give(self._reread(answer) if isinstance(answer, dict) else answer)

    def at(self, turn: int, answers: int, seed: int | None = None) -> "Referee":
        """A new referee, that many answers into that turn."""
        record = self.turns[turn]
        seed = self.seed if seed is None else seed
        return Referee(self.setup, seed, self.turns[:turn], record.start, record.answers[:answers])

    def accept(self, given: object, player: int | None = None) -> Answer:
        """The answer that `given` stands for, or IllegalMove. Nothing changes."""
        prompt = self.prompt
        if prompt is None:
            raise IllegalMove(TURN_ORDER, "The game is over.")
        if player is not None:
            player = whole("player", player, 0, len(self.setup.players) - 1)
        if player is not None and player != prompt.player:
            if not isinstance(prompt, Decision):
                raise IllegalMove(TURN_ORDER, f"The game waits for chance, not for a player. {prompt.text}")
            offers = prompt.out_of_turn(player)
            move = read_move(given, offers, self.setup.board)
            offers.check(move)
            return Aside(player, move)
        move = read_move(given, prompt, self.setup.board)
        prompt.check(move)
        if isinstance(prompt, Decision) and prompt.player is not None and prompt.is_offer(move):
            return Aside(prompt.player, move)
        return move.faces if isinstance(move, Roll) else move

    def _reread(self, saved: dict[str, Any]) -> Answer:
        return self.accept(saved["offer"], saved.get("by")) if "offer" in saved else self.accept(saved)

    def give(self, answer: Answer) -> None:
        """Send in an accepted answer that did not come from the game's own generator."""
        if isinstance(answer, Guess):
            self.turns[-1].answers.append(answer)
            self.rules.conceal(answer.player)
            self.rules.redraw(answer.player, Random(f"guess {answer.seed}"))
            self.rules.events[:] = [each for each in self.rules.events if each.known_to(answer.player)]
            return
        if isinstance(self.prompt, Dice | Draw):
            self.prompt.sample(self.dice)  # keeps the stream where it would be had it rolled this itself
        self.send(answer)

    def send(self, answer: Answer, hurry: bool = False) -> None:
        """Record an answer and run on to the next prompt. In a `hurry`, fights roll without one."""
        answers, rules = self.turns[-1].answers, self.rules
        self.unfinished = True
        answers.append(answer)
        rules.position.mid_turn = True
        rules.roll_at_once = self.roll_at_once if hurry else None
        try:
            self.prompt = self._steps.send(answer)
            if len(answers) >= self._max_steps:
                rules.finish(
                    "undecided", (), "limits", "A turn reached the limit of {n} steps.", n=len(answers)
                )
        except StopIteration:
            self._open_turn(rules.position)
        except GameOver as over:
            self.prompt, self.result = None, over.result
        self.unfinished, rules.roll_at_once = False, None

    def roll_at_once(self, sides: tuple[int, ...]) -> tuple[int, ...] | None:
        """Roll and record dice as if their prompt had been answered; None if that must be left to `send`."""
        turn = self.turns[-1]
        if len(turn.answers) + 1 >= self._max_steps:
            return None
        faces = roll_dice(sides, self.dice)
        turn.answers.append(faces)
        turn.rolls.append((sides, faces))
        return faces

    def _open_turn(self, position: Position) -> None:
        """Run to the first prompt, through any turns that ask nothing."""
        self.result = None
        while True:
            start = position.encode()
            self.turns.append(Turn(start))
            self.dice = Random(f"dice {self.seed} {position.turn}")
            try:
                self._begin(position, pause=False)
                # At a turn's first prompt the position must be one that `position=` can start from.
                if not self.rules.asks_first and position.encode() != start:
                    self._begin(type(position).decode(start), pause=True)
                return
            except StopIteration:
                continue
            except GameOver as over:
                self.prompt, self.result = None, over.result
                return

    def _begin(self, position: Position, pause: bool) -> None:
        self.rules = self.setup.rules(position)
        self.turns[-1].events, self.turns[-1].rolls = self.rules.events, self.rules.rolls
        self._steps = self.rules.play_turn(pause)
        self.prompt = next(self._steps)
