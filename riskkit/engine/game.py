"""A game in progress, as users drive it."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from riskkit.arguments import folded, match_name, plain, whole
from riskkit.board import Board
from riskkit.engine import saves
from riskkit.engine.answers import Answer
from riskkit.engine.bots import BotRandom, Planner, find_bot, only_glances
from riskkit.engine.events import Event, Result
from riskkit.engine.moves import Aside, IllegalMove, Move, MoveList
from riskkit.engine.options import Options
from riskkit.engine.position import Position, check_counts
from riskkit.engine.prompts import TURN_ORDER, Decision, Dice, Prompt
from riskkit.engine.referee import MAX_SEED, Referee, Turn, warn_of_correction
from riskkit.engine.rules import Bot, Setup, Variant
from riskkit.engine.setup import GameName, dice_setting, make_setup
from riskkit.engine.view import Glance, Moment, View, face_counts
from riskkit.storage import write_atomically

Bots: TypeAlias = str | Bot | Sequence[str | Bot | None]
_Seated: TypeAlias = tuple[Bot, bool] | None  # a bot, and whether a glance at the game will do for it


class Game:
    """A game that moves one step at a time. Make one with `new_game` or `load_game`.

    `prompt`, `position` and `log` are the referee's, secrets and all; `view` gives one player's.

    >>> game = new_game("apocalyte/meteor", players=2, seed=1)
    >>> game.run(until="decision")
    >>> game.play(game.moves()[0])
    >>> game.undo()
    >>> game.run("random").outcome
    'lost'
    """

    failed_seat: int | None = None  # after an error in a run or a step: whose bot made it, if not the rules

    def __init__(self, referee: Referee) -> None:
        self._referee, self._rewinds = referee, 0
        self._bot_rng = BotRandom(0)

    @property
    def name(self) -> str:
        """Which game this is."""
        return self._referee.setup.variant.name

    @property
    def variant(self) -> Variant:
        """The game's rules, which may go wherever its name goes."""
        return self._referee.setup.variant

    @property
    def setup(self) -> Setup:
        """The game's fixed facts, none of them secret."""
        return self._referee.setup

    @property
    def players(self) -> tuple[str, ...]:
        """The players' names, by seat."""
        return self._referee.setup.players

    @property
    def board(self) -> Board:
        """The board that the game is played on."""
        return self._referee.setup.board

    @property
    def options(self) -> Options:
        """Every option, as attributes."""
        return self._referee.setup.options

    @property
    def seed(self) -> int:
        """The seed of the dice and the bots."""
        return self._referee.seed

    @property
    def prompt(self) -> Prompt | None:
        """What the game waits for, a decision or a chance; None once it is over."""
        return self._referee.prompt

    @property
    def waits_for(self) -> int | None:
        """The seat that must answer next. None is chance, or the end."""
        return self.prompt.player if self.prompt else None

    @property
    def moment(self) -> Moment:
        """A mark that differs whenever the game has moved, on or back. `View.log_between` takes it."""
        turns = self._referee.turns
        return Moment(self._rewinds, len(turns) - 1, len(turns[-1].answers), len(turns[-1].events))

    @property
    def has_secrets(self) -> bool:
        """Whether the game has, or has had, anything that not everybody may know."""
        now = self._referee.rules.has_secrets or bool(self.prompt and self.prompt.secret)
        return now or any(event.audience is not None for event in self.log)

    @property
    def position(self) -> Any:
        """A copy of the position. Changing it does not change the game."""
        return self._referee.rules.position.copy()

    def positions(self) -> list[Any]:
        """The position as each turn began, from the set-up on, and last the present one."""
        now, turns = self.position, self._referee.turns
        return [*(now.decode(turn.start) for turn in turns if not turn.guessed), now]

    @property
    def result(self) -> Result | None:
        """How the game ended, or None while it goes on."""
        return self._referee.result

    @property
    def log(self) -> list[Event]:
        """Everything that has happened."""
        return [event for turn in self._referee.turns for event in turn.events]

    @property
    def steps(self) -> int:
        """How many answers have been given."""
        return sum(len(turn.answers) for turn in self._referee.turns)

    @property
    def dice(self) -> str:
        """Who rolls: "auto", or "manual" for real dice. It can be changed in mid-game, and is saved."""
        return self._referee.setup.dice

    @dice.setter
    def dice(self, setting: str) -> None:
        self._referee.setup = replace(self._referee.setup, dice=dice_setting(setting))

    def dice_rolled(self) -> dict[int, list[int]]:
        """For each size of die, how often each face has come up in the open: {6: [ones, twos, ...]}."""
        return face_counts(self._referee.turns)

    def view(self, player: int | None) -> View:
        """The game as the player in that seat may know it; None gives an onlooker's."""
        if player is not None:
            player = whole("player", player, 0, len(self.players) - 1)
        return View(self._referee, player, Game)

    def moves(self, player: int | None = None) -> Sequence[Move]:
        """The legal answers to the prompt, or the offers that another `player` may interrupt with."""
        if player is not None:
            return Glance(self._referee, whole("player", player, 0, len(self.players) - 1)).moves()
        return self.prompt.moves() if self.prompt else MoveList()

    def play(self, move: object, player: int | None = None) -> None:
        """Answer the prompt with a move, its `to_dict()`, die faces or the name drawn.

        `player` makes an offer out of turn. An illegal move raises `IllegalMove` and changes nothing.
        """
        answer = self._referee.accept(move, player)
        with self._whole_steps():
            self._referee.give(answer)

    def step(self, bot: Bots = "random") -> None:
        """Take one step: chance by the seeded generator, a decision by the bot."""
        seated = self._seat(bot)
        if self.prompt is None:
            raise IllegalMove(TURN_ORDER, "The game is over.")
        if self.prompt.player is not None and seated[self.prompt.player] is None:
            raise ValueError(f"{self.players[self.prompt.player]} must decide, and has no bot.")
        with self._whole_steps():
            self._referee.send(self._next_answer(seated))

    def run(self, bots: Bots = "random", until: str = "end") -> Result | None:
        """Play on until the "end", the next "decision", or the start of the next "turn" or "round".

        `bots` is one bot, or one a player. The run stops early at a seat whose bot is None,
        and at every roll of a game with `dice="manual"`. Returns the result, if there is one.
        """
        until = match_name("stopping point", until, ["end", "decision", "turn", "round"])
        seated = self._seat(bots) if until != "decision" else [None] * len(self.players)
        referee, manual = self._referee, self._referee.setup.dice == "manual"
        turns, first_round = len(referee.turns), referee.rules.position.round
        with self._whole_steps():
            while (prompt := referee.prompt) is not None:
                if (
                    manual and type(prompt) is Dice
                    if prompt.player is None
                    else seated[prompt.player] is None
                ):
                    break
                referee.send(self._next_answer(seated), not manual)
                if until == "end" or len(referee.turns) == turns:
                    continue
                if until == "turn" or (until == "round" and referee.rules.position.round != first_round):
                    break
        return self.result

    def _seat(self, bots: Bots) -> list[_Seated]:
        bots, count, variant = plain(bots), len(self.players), self._referee.setup.variant
        each = [bots] * count if isinstance(bots, str) or not isinstance(bots, Sequence) else bots
        if len(each) != count:
            raise ValueError(f"Give one bot, or one for each of the {count} players; got {len(each)}.")
        found = [None if bot is None else find_bot(variant, bot) for bot in each]
        return [None if bot is None else (bot, only_glances(bot)) for bot in found]

    def _next_answer(self, seated: Sequence[_Seated]) -> Answer:
        referee = self._referee
        prompt: Any = referee.prompt
        if type(prompt) is not Decision:
            answer: Answer = prompt.sample(referee.dice)
            return answer
        player, rng = prompt.player, self._bot_rng
        seat, turn = seated[player], referee.turns[-1]
        assert seat is not None
        step = referee.steps_known(player) if turn.private else len(turn.answers)
        rng.restart((referee.seed, referee.rules.position.turn, step))
        bot, shipped = seat
        if not shipped:
            return referee.accept(bot(View(referee, player, Game), rng))
        prompt.passed = None
        glance = Glance(referee, player)
        move = bot.advise(glance, rng).move if type(bot) is Planner else bot(glance, rng)
        if move is not prompt.passed:
            prompt.check(move)
        return Aside(player, move) if prompt.offers and prompt.is_offer(move) else move

    @contextmanager
    def _whole_steps(self) -> Iterator[None]:
        """An interrupt, or a fault in a user's rules, kills the generator: replay to the last whole step."""
        try:
            yield
        except BaseException:
            self.failed_seat = None if self._referee.unfinished else self.waits_for
            self._go_back(self._referee.unfinished)
            raise

    def _go_back(self, steps: int) -> None:
        self._referee, self._rewinds = self._replayed(self.steps - steps), self._rewinds + 1

    def _replayed(self, step: int, seed: int | None = None) -> Referee:
        referee, after = self._referee, self.steps
        for number in reversed(range(len(referee.turns))):
            after -= len(referee.turns[number].answers)
            if after <= step:
                break
        if step == after and referee.turns[number].guessed:
            raise ValueError("A sampled game cannot go back to before it was sampled.")
        try:
            return referee.at(number, step - after, seed)
        except IllegalMove:
            warn_of_correction()
            return referee.at(number, 0, seed)

    def undo(self, steps: int = 1) -> None:
        """Take back the last step, or several. Repeating a step repeats its dice."""
        if not self.steps:
            raise ValueError("There is nothing to undo: no step has been taken.")
        self._go_back(whole("steps", steps, 1, self.steps))

    def fork(self, seed: int | None = None, *, step: int | None = None) -> "Game":
        """An independent copy, now or as it was after `step` steps. With a seed it rolls its own dice."""
        seed = None if seed is None else whole("seed", seed, 0, MAX_SEED)
        return Game(self._replayed(self.steps if step is None else whole("step", step, 0, self.steps), seed))

    def save(self, path: str | Path) -> None:
        """Write the game to a JSON file, all at once or not at all. `load_game` opens it."""
        write_atomically(path, dump_game(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, _record(self._referee, self._referee.shareable_turns())

    def __copy__(self) -> "Game":
        return self.fork()

    def __deepcopy__(self, memo: object) -> "Game":
        return self.fork()

    def __repr__(self) -> str:
        view = self.view(None)
        if self.result:  # until then the seed would tell the secrets, and the dice to come
            return f"<{self.name}, seed {self.seed}, round {view.position.round}: {self.result.reason}>"
        return f"<{self.name}, round {view.position.round}: {view.prompt and view.prompt.text}>"

    def _repr_html_(self) -> str:
        from riskkit.ui.map.still import game_html

        return game_html(self)


class Unguarded:
    """Holds a game that is pickled whole, even a sample with the true secrets: for riskkit's own workers."""

    def __init__(self, game: Game) -> None:
        self.game = game

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle_unguarded, _record(self.game._referee, self.game._referee.turns)


def _record(referee: Referee, turns: list[Turn]) -> tuple[Any, ...]:
    return referee.setup, referee.seed, turns[:-1], turns[-1].start, list(turns[-1].answers)


def _unpickle_unguarded(*record: Any) -> Unguarded:
    return Unguarded(_unpickle(*record))


def _unpickle(*record: Any) -> Game:
    return Game(Referee(*record))


def new_game(
    game: GameName,
    players: int | Sequence[str] | None = None,
    *,
    seed: int | None = None,
    board: str | Path | Board | None = None,
    preset: str | None = None,
    dice: str = "auto",
    position: Position | Mapping[str, Any] | None = None,
    **options: Any,
) -> Game:
    """Start a game by its name (see `games`) or from your own rules or scenario.

    `players` is a count or a list of names. Without a `seed` one is chosen, and kept in `game.seed`.
    `dice="manual"` waits for real dice. `position` starts a turn from a position's `to_dict()`; what
    that leaves out is empty. Any other keyword is an option of the game, and overrides the `preset`.

    >>> game = new_game("apocalyte/zombies", players=["North", "South"], seed=7, zombie_stacks=3)
    >>> game.run(until="decision")
    >>> game.prompt.kind
    'place'
    """
    setup = make_setup(game, players, board, preset, dice, options)
    seed = secrets.randbelow(MAX_SEED + 1) if seed is None else whole("seed", seed, 0, MAX_SEED)
    start = setup.blank()
    if isinstance(position, Position):
        position = position.to_dict()
    if position is not None:
        if not isinstance(position, Mapping):
            raise ValueError(f"position must be a dict like game.position.to_dict(); got {position!r:.60}.")
        order = next((plain(v) for key, v in position.items() if folded(str(key)) == "order"), start.order)
        first = order[0] if isinstance(order, list | tuple) and order else None
        start = setup.read_position({"round": 1, "player": first, **position}, seed)
        check_counts(start.to_dict())
    return Game(Referee(setup, seed, [], start.encode(), []))


def load_game(path: str | Path, scenario: GameName | None = None, *, combat: Any = None) -> Game:
    """Open a saved game. A save holds no code, so pass your own rules or `scenario`, or `combat` function.

    >>> import tempfile, riskkit as rk
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     rk.new_game("apocalyte/aliens", seed=3).save(f"{folder}/game.json")
    ...     rk.load_game(f"{folder}/game.json").seed
    3
    """
    file = Path(path).expanduser()
    saves.check_size(file.stat().st_size, file.name)
    game = parse_game(file.read_bytes(), file.name, scenario, combat)
    if combat is not None and getattr(game.options, "combat", None) != combat:
        raise ValueError(f"{file.name} holds its own dice rules, so it takes no combat.")
    return game


def dump_game(game: Game, bots: Sequence[str | None] = ()) -> bytes:
    """The bytes of a save. `bots` names the bot in each seat of a table."""
    return saves.dump(game._referee, bots)


def parse_game(
    data: bytes, name: str = "the save", scenario: GameName | None = None, combat: Any = None
) -> Game:
    """The game in the bytes of a save. `combat` is used only if the save asks for one."""
    return Game(saves.parse(data, name, scenario, combat))
