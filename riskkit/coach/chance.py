"""The chance to win after one line, from rollouts that took no part in choosing it.

The dice that a line won its race by flatter it. And the evaluation is right on average, but can be far off in
one position. So its mean over fresh rollouts is a beta prior, which long rollouts update.
"""

import math
from collections.abc import Iterator
from statistics import fmean

from riskkit.coach.candidates import Line
from riskkit.coach.rollouts import LongRollout, Rollout, Rollouts
from riskkit.coach.search import MOST_ROLLOUTS, stake, standard_error

FEWEST_FRESH = 16  # however small the effort
SHORT_SHARE = 0.2  # of the budget, for rollouts of the usual length
LEAST_VARIANCE = 0.01  # of one game; an evaluation that is sure may still be wrong


class Chance:
    """`short` rollouts stop where the race's do, and `long` ones go on."""

    def __init__(self, rollouts: Rollouts, short: list[Rollout]) -> None:
        self.rollouts, self.short, self.long = rollouts, short, list[LongRollout]()

    def measure(self, line: Line, budget: float) -> Iterator[None]:
        """Play the rollouts, and yield after each piece of the work."""
        rollouts, short, until = self.rollouts, self.short, self.rollouts.spent + budget
        later = (1 - SHORT_SHARE) * budget  # none is needed if the short ones reach the game's end
        while len(short) < FEWEST_FRESH or self._has_time(until - self._judged * later):
            short.append(rollouts.play(line, -1 - len(short)))
            yield
        while self._judged and self._has_time(until):
            yield from rollouts.play_long(line, self.long, until)

    def _has_time(self, until: float) -> bool:
        return self.rollouts.spent < until and len(self.short) + len(self.long) < MOST_ROLLOUTS

    @property
    def _judged(self) -> float:
        """The share of the short rollouts that ended in an evaluation, and not in the game's end."""
        return fmean(each.features is not None for each in self.short[:FEWEST_FRESH])

    @property
    def mean(self) -> float:
        prior, games = self._prior, sum(each.weight for each in self.long)
        early = prior * fmean(each.chance for each in self.short)
        return (early + sum(each.weight * each.late for each in self.long)) / (prior + games)

    @property
    def _prior(self) -> float:
        """How many games the short rollouts are worth, for their noise and for the evaluation's."""
        chances, judged = [each.chance for each in self.short], self._judged
        variance = max(fmean(chances) * (1 - fmean(chances)), LEAST_VARIANCE)
        noise = standard_error(chances, 0.01 * stake(fmean(chances)) * judged + (1 - judged)) ** 2
        return max(1 / (noise / variance + judged / (1 + self.rollouts.evaluation.strength)) - 1, 1)

    def error(self, chance: float) -> float:
        """The standard error of this chance, or of another that is measured against it."""
        games = self._prior + sum(each.weight for each in self.long)
        return math.sqrt(max(chance * (1 - chance), LEAST_VARIANCE) / (games + 1))
