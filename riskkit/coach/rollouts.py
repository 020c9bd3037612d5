"""Rollouts: a line is played on a sample of the game, planners go on a little, and the evaluation judges.

Rollouts with the same number have the same secrets and dice, so two lines differ by less than luck does.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from riskkit.coach.candidates import PLANNER, Line
from riskkit.coach.evaluation import Evaluation, Features, outcome, shifted
from riskkit.engine import Game, IllegalMove, View
from riskkit.engine.bots import Planner, bots_of
from riskkit.study.runner import game_seed

OVERHEAD = 0.0008  # seconds to sample a game and judge a position
STYLE_COST = 3  # a style's step against the planner's
LAST_ROUNDS = 3  # the evaluation knows no round limit, so this near to one rollouts go to the end
TRUSTED = 0.5  # the most doubt at which the evaluation's level is taken as it is
SHORT = 150  # a game that can be finished so many times needs no evaluation
LONG_ROUNDS, DECIDED = 25, 0.02  # a long rollout stops after so many rounds, or this near to 0 or 1


class Rollout(NamedTuple):
    chance: float
    features: Features | None  # None if the game ended


class LongRollout(NamedTuple):
    early: float  # the chance where a usual rollout stops
    late: float
    weight: float  # below 1 if the budget cut it short


class Rollouts:
    """Rollouts from a view, for its player. `spent` is their work, in seconds of a usual machine."""

    def __init__(self, view: View, seed: int, evaluation: Evaluation | None = None) -> None:
        assert view.player is not None
        rules, position = view.rules, view.position
        self.view, self.seat, self.seed, self.spent = view, view.player, seed, 0.0
        self.evaluation = evaluation or Evaluation(rules)
        self.shift, self.doubt = 0.0, self.evaluation.doubt
        variant = rules.setup.variant
        self._bot = PLANNER if PLANNER in bots_of(variant) else Planner()
        # Against a horde a move pays off later. Between rivals, their dice would drown what it gains.
        self._turns = len(position.order) if variant.cooperative and position.round else 1
        self.to_end = rules.options.max_rounds - position.round < LAST_ROUNDS

    def play(self, line: Line, number: int) -> Rollout:
        game = self._start(line, game_seed("rollout", self.seed, number))
        if self.to_end:
            self._run(game, "end")
        return self._judge(game)

    def play_long(self, line: Line, found: list[LongRollout], until: float) -> Iterator[None]:
        """Add a rollout that shows what the evaluation cannot see, such as a stall. Yields every round."""
        game = self._start(line, game_seed("long rollout", self.seed, len(found)))
        early = late = self._judge(game).chance
        rounds = 0
        while not game.result and rounds < LONG_ROUNDS and (not rounds or DECIDED < late < 1 - DECIDED):
            if self.spent >= until:
                found.append(LongRollout(early, late, rounds / LONG_ROUNDS))
                return
            self._run(game, "round")
            late, rounds = self._judge(game).chance, rounds + 1
            self.spent += OVERHEAD / 2
            yield
        found.append(LongRollout(early, late, 1))

    def _start(self, line: Line, seed: int) -> Game:
        """A sample, played up to the horizon."""
        game: Game = self.view.sample(seed)
        first = game.moment.turn
        with suppress(IllegalMove):  # a guessed secret may forbid what the true one allows
            for move in line.moves:
                game.play(move, self.seat)
        if line.bot != PLANNER and game.moment.turn == first:
            self._run(game, "turn", line.bot)
        while not game.result and game.moment.turn < first + self._turns:
            self._run(game, "turn")
        self.spent += OVERHEAD
        return game

    def _run(self, game: Game, until: str, style: str = "") -> None:
        bots = [style if style and seat == self.seat else self._bot for seat in range(len(game.players))]
        before = game.steps
        game.run(bots, until=until)
        self.spent += (game.steps - before) * (STYLE_COST if style else 1) / self.evaluation.pace

    def _judge(self, game: Game) -> Rollout:
        if game.result:
            return Rollout(outcome(game, self.seat), None)
        chance, features = self.evaluation.judge(game.setup.rules(game.position), self.seat)
        return Rollout(shifted(chance, self.shift), features)

    def adapt(self, budget: float) -> Iterator[None]:
        """For rules that the evaluation was not fitted to, correct its level by whole games. Yields often."""
        if self.doubt <= TRUSTED or self.to_end:
            return
        shifts = np.linspace(-4, 4, 81) * self.doubt
        belief, finished = np.exp(-0.5 * (shifts / self.doubt) ** 2), 0
        while self.spent < budget:
            game = self._start(Line(()), game_seed("whole game", self.seed, finished))
            early = self._judge(game).chance
            while not game.result and self.spent < budget:
                self._run(game, "round")
                yield
            # A game that is cut short counts as it stands: dropping it would favor quick endings.
            late, wins = self._judge(game).chance, shifted(min(max(early, 1e-4), 1 - 1e-4), shifts)
            belief *= (wins**late * (1 - wins) ** (1 - late)) ** (1 if game.result else 0.5)
            belief, finished = belief / belief.sum(), finished + 1
            if self.spent * SHORT < 3 * budget * finished and finished >= 8:
                self.to_end = True
                return
        belief /= belief.sum()
        self.shift = float(belief @ shifts)
        self.doubt = math.sqrt(belief @ (shifts - self.shift) ** 2)
