"""Who sits at a game, who is looking at the screen, and how the game moves on between people's decisions."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

from riskkit.engine import Decision, Game, Setup, View
from riskkit.engine.bots import bots_of, find_bot
from riskkit.engine.events import Event
from riskkit.engine.prompts import Dice
from riskkit.engine.setup import Bot

Seat: TypeAlias = str | Bot | None  # a bot, or None for a person
Seats: TypeAlias = str | Bot | Sequence[Seat] | None


class Sitting:
    """A game and the people and bots around it. `news` holds the events that were told last."""

    def __init__(self, game: Game, bots: Seats = None) -> None:
        self.game, count = game, len(game.players)
        self.setup: Setup = game.view(None).rules.setup
        if isinstance(bots, str) or not isinstance(bots, Sequence):
            bots = [None, *[bots] * (count - 1)]
        if len(bots) != count:
            raise ValueError(f"bots needs a bot or None for each of the {count} players; got {len(bots)}.")
        for bot in bots:
            if bot is not None:
                find_bot(self.setup.variant, bot)
        self.bots: list[Seat] = list(bots)
        self.real_dice = self.setup.dice == "manual"
        self.hide_secrets = True
        self.revealed: int | None = None  # who last said that the screen is theirs
        self._revealed_in = 0  # the turn in which they said it
        self.interrupter: int | None = None  # who is making an offer out of turn
        self.news: list[Event] = []
        self.file: Path | None = None  # its autosave
        self.kept: tuple[object, object] | None = None  # the prompt and the seats that the autosave has
        self._gestures: list[int] = []  # the step before each thing that a person did

    @property
    def people(self) -> list[int]:
        return [seat for seat, bot in enumerate(self.bots) if bot is None]

    @property
    def labels(self) -> list[str]:
        """What stands beside each player's name."""
        return [f"{bot} bot" if isinstance(bot, str) else "bot" if bot else "" for bot in self.bots]

    @property
    def untouched(self) -> bool:
        return not self._gestures and self.file is None

    @property
    def helper(self) -> str:
        """The best bot that this game has."""
        return "planner" if "planner" in bots_of(self.setup.variant) else "random"

    def _needs_person(self, game: Game) -> bool:
        prompt = game.prompt
        if prompt is None or prompt.player is None:
            return self.real_dice and isinstance(prompt, Dice) and not prompt.secret
        return self.bots[prompt.player] is None

    @property
    def running(self) -> bool:
        """Whether the next step is for chance or a bot."""
        return self.game.prompt is not None and not self._needs_person(self.game)

    @property
    def actor(self) -> int | None:
        """The person whose moves the table offers."""
        prompt = self.game.prompt
        if not isinstance(prompt, Decision):
            return None
        if self.interrupter is not None:
            return self.interrupter
        return prompt.player if prompt.player in self.people else None

    @property
    def guarded(self) -> bool:
        """Whether several people share the screen, and have secrets from each other."""
        return self.hide_secrets and len(self.people) > 1 and self.game.view(None).rules.has_secrets

    def _private(self) -> bool:
        """Whether the actor's decision needs their secrets. A public answer out of turn does not."""
        prompt, actor = self.game.prompt, self.actor
        if prompt is None or actor is None:
            return False
        position = self.game.position
        return (
            prompt.secret or self.interrupter is not None or (position.round > 0 and position.player == actor)
        )

    @property
    def curtained(self) -> bool:
        """Whether the screen must change hands before the decision is shown."""
        return self.guarded and self._private() and self.revealed != self.actor

    @property
    def viewer(self) -> int | None:
        """Whose secrets may be on the screen now."""
        if len(self.people) == 1:
            return self.people[0]
        if not self.guarded:
            return self.actor
        return self.actor if self.revealed == self.actor else None

    def reveal(self) -> None:
        """The actor has the screen to themselves."""
        self.revealed, self._revealed_in = self.actor, self.game.position.turn

    def cover_up(self) -> None:
        """Forget who had the screen once it may have left them. A player keeps it through their own turn."""
        position = self.game.position
        own_turn = position.round > 0 and position.player == self.revealed
        if position.turn != self._revealed_in or not (own_turn or self.actor == self.revealed):
            self.revealed = None

    def view(self) -> View:
        return self.game.view(self.viewer)

    def play(self, move: object) -> None:
        """A person's move or roll, and what follows from it up to the first thing to tell."""
        before, told = self.game.steps, len(self.game.log)
        self.game.play(move, self.interrupter)
        self._gestures.append(before)
        self.interrupter = None
        self._tell(told)

    def roll(self) -> None:
        """Let the game's own dice stand in for real ones, once."""
        told = len(self.game.log)
        self._gestures.append(self.game.steps)
        self.game.step()
        self._tell(told)

    def beat(self) -> None:
        """Play on until there is something to tell."""
        self._tell(len(self.game.log))

    def skip(self) -> None:
        """Play on, untold, until a person is needed; with only bots at the table, to the next round."""
        told, watched = len(self.game.log), self.game.position.round if not self.people else None
        while self.running and watched in (None, self.game.position.round):
            self._step()
        self.news = self.game.log[told:][-3:] or self.news

    def quick_set_up(self) -> None:
        """Let a bot make everyone's remaining decisions of the set-up."""
        self._gestures.append(self.game.steps)
        while self.game.prompt and not self.game.position.round:
            self.game.step([bot or self.helper for bot in self.bots])
        self.news = []
        self.deal()

    def deal(self) -> None:
        """Pass over what nobody needs told: the set-up's chance and bots, and draws with one outcome."""
        game = self.game
        while self.running and (
            not game.position.round
            or (not isinstance(game.prompt, Decision | Dice) and len(game.moves()) == 1)
        ):
            self._step()

    def _step(self) -> None:
        self.game.step(self.bots)

    def _tell(self, told: int) -> None:
        def worth_telling() -> bool:
            return any(event.kind != "turn" and event.known_to(None) for event in self.game.log[told:])

        while self.running and not worth_telling():
            self._step()
        news = self.game.log[told:]
        if not self.game.position.round:
            self.deal()
        self.news = news or self.news

    def _last_gesture(self) -> int | None:
        steps = self.game.steps
        self._gestures = [step for step in self._gestures if step < steps]
        if self._gestures:
            return self._gestures[-1]
        earlier = reversed(range(steps)) if self.people else ()
        return next((step for step in earlier if self._needs_person(self.game.fork(step=step))), None)

    def undo(self) -> None:
        """Go back to the last thing that a person decided."""
        step = self._last_gesture()
        if step is None:
            raise ValueError("There is no decision to take back.")
        self.game.undo(self.game.steps - step)
        self.news, self.interrupter = [], None
