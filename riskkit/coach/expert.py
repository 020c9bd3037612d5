"""The "expert" bot: the coach's search picks a turn's first move, and the style to play the rest in."""

import zlib
from dataclasses import dataclass
from random import Random

from riskkit.arguments import positive
from riskkit.coach.advice import MOST_EFFORT
from riskkit.coach.candidates import Line, bot_line, bot_names, exact_lines, lines
from riskkit.coach.rollouts import Rollouts
from riskkit.coach.search import Search
from riskkit.engine import Move, Setup, View

SECONDS, KEPT = 0.6, 2
DECIDED = 0.03  # a chance this near to 0 or 1 leaves the search too little to find
SURE = 1  # standard errors by which a line must beat the strongest style
REMEMBERED = 64

# A turn's line depends on its first view alone, so forgetting one costs only time.
_lines: dict[bytes, tuple[Setup, Line | None]] = {}


@dataclass(frozen=True)
class Expert:
    """The bot named "expert", with an `effort` of your choice. At 1 it takes up to about a second a turn.

    >>> import riskkit as rk
    >>> rk.new_game("classic", 2, seed=1, max_rounds=1).run([Expert(effort=0.01), "planner"]).rounds
    1
    """

    effort: float = 1

    def __post_init__(self) -> None:
        positive("effort", self.effort, MOST_EFFORT)

    def __call__(self, view: View, rng: Random) -> Move:
        position, bot = view.position, bot_names(view)[0]
        if position.round and position.player == view.player:
            earlier = view.earlier_in_turn()
            if line := self._line(earlier or view):
                bot = line.bot if line.reason else bot
                if earlier is None and line.moves[0] in view.moves():
                    return line.moves[0]
        return bot_line(view, bot, rng).moves[0]

    def _line(self, view: View) -> Line | None:
        key, setup = f"{self.effort} {view.prompt}".encode() + view.position.encode(), view.setup
        if (known := _lines.get(key)) is None or known[0] is not setup:
            if len(_lines) >= REMEMBERED:
                _lines.clear()
            known = _lines[key] = setup, self._search(view, zlib.crc32(view.position.encode()))
        return known[1]

    def _search(self, view: View, seed: int) -> Line | None:
        """The line that beats the strongest style, if one does."""
        rollouts = Rollouts(view, seed)
        if exact_lines(view) or not DECIDED < rollouts.play(Line(()), -1).chance < 1 - DECIDED:
            return None
        search = Search(rollouts, lines(view, seed), SECONDS * self.effort, KEPT)
        for _ in search.run():
            pass
        best = search.ranked(search.tried)[0]
        mean, error = search.gain(best)
        return best if mean > SURE * error else None
