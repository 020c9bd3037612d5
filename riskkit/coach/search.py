"""Successive halving: all lines get some rollouts, the worse half is dropped, and the rest get more."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from statistics import fmean
from typing import NamedTuple

import numpy as np

from riskkit.coach.candidates import Line
from riskkit.coach.rollouts import Rollout, Rollouts

MOST_LINES, FEWEST_LINES, ROLLOUTS_A_LINE = 32, 4, 10
FEWEST_ROLLOUTS, MOST_ROLLOUTS = 3, 4000
ADAPTING = 0.4  # the share of the budget for whole games, where they are needed
# In units of an even game's chance; they shrink as it is decided. Before any rollout, a line is taken to be
# a little worse than the first, and the evaluation to miss small differences whatever their number.
PROPOSED, UNPROPOSED, SPREAD, RESOLUTION = -0.004, -0.012, 0.01, 0.015


class Gain(NamedTuple):
    """What a line adds to the chance of the first, and the standard error of that."""

    mean: float
    error: float


def stake(chance: float) -> float:
    """How much a chance moves with its log odds, where 1 is an even game."""
    return max(4 * chance * (1 - chance), 0.01)


def standard_error(values: Sequence[float], usual: float = 0.0) -> float:
    """Of a mean. A few values may agree by chance, so one more is assumed, of the `usual` variance."""
    return math.sqrt((float(np.var(values)) * len(values) + usual) / len(values) ** 2)


class Search:
    """A race between lines, of which the first is the one to beat. `kept` distinct moves stay in it."""

    def __init__(
        self, rollouts: Rollouts, lines: Iterable[Line], budget: float, kept: int, held: Sequence[Line] = ()
    ) -> None:
        """The `held` lines are never dropped."""
        self.rollouts, self.budget, self._kept, self._held = rollouts, budget, kept, held
        self._waiting = iter(lines)
        self.first = next(self._waiting)
        self.results: dict[Line, list[Rollout]] = {self.first: []}
        self.live = [self.first]

    def run(self) -> Iterator[None]:
        """Do the work, and yield after each piece of it."""
        rollouts = self.rollouts
        yield from rollouts.adapt(ADAPTING * self.budget)
        before = rollouts.spent
        yield from self._extend(FEWEST_ROLLOUTS)
        affordable = (self.budget - before) * FEWEST_ROLLOUTS / (rollouts.spent - before)
        count = min(max(int(affordable / ROLLOUTS_A_LINE), FEWEST_LINES), MOST_LINES)
        self.live = list(dict.fromkeys(chain(self.live, self._held, islice(self._waiting, count - 1))))
        stages = 1 + max(math.ceil(math.log2(len(self.live) / self._kept)), 0)
        for left in range(stages, 0, -1):
            until = rollouts.spent + (self.budget - rollouts.spent) / left
            yield from self._extend(FEWEST_ROLLOUTS)
            while rollouts.spent < until and (done := len(self.results[self.first])) < MOST_ROLLOUTS:
                yield from self._extend(done + 1)
            if left > 1:
                ranked = self.ranked(self.live)
                best = [*ranked[: len(ranked) // 2], *distinct(ranked)[: self._kept]]
                self.live = list(dict.fromkeys([self.first, *self._held, *best]))

    def _extend(self, count: int) -> Iterator[None]:
        for line in self.live:
            results = self.results.setdefault(line, [])
            while len(results) < count:
                results.append(self.rollouts.play(line, len(results)))
                yield

    @property
    def tried(self) -> list[Line]:
        """The lines still in the race that have enough rollouts to be judged."""
        return [line for line in self.live if len(self.results.get(line, ())) >= FEWEST_ROLLOUTS]

    @property
    def level(self) -> float:
        """The first line's chance."""
        return fmean(each.chance for each in self.results[self.first])

    def difference(self, line: Line, other: Line) -> Gain:
        """As measured, with an error that allows for what the evaluation cannot see."""
        pairs = list(zip(self.results[line], self.results[other], strict=False))
        changes, size = [one.chance - two.chance for one, two in pairs], stake(self.level)
        judged = fmean(one.features is not None or two.features is not None for one, two in pairs)
        usual = size * (0.01 * size * judged + 0.25 * (1 - judged))
        return Gain(fmean(changes), math.hypot(standard_error(changes, usual), RESOLUTION * size * judged))

    def gain(self, line: Line) -> Gain:
        """Against the first line. The best of many noisy means is too high, so weak evidence is shrunk."""
        if line == self.first:
            return Gain(0.0, 0.0)
        (mean, error), size = self.difference(line, self.first), stake(self.level)
        prior = (PROPOSED if line.reason or line.moves[0].ends else UNPROPOSED) * size
        spread = max((SPREAD * size) ** 2, (mean - prior) ** 2 - 3 * error**2)
        return Gain(prior + (mean - prior) * spread / (spread + error**2), error)

    def ranked(self, lines: Iterable[Line]) -> list[Line]:
        """The best first. Lines that come in a calculator's order keep it."""
        return [*lines] if self.first.exact else sorted(lines, key=lambda line: -self.gain(line).mean)


def distinct(lines: Iterable[Line]) -> list[Line]:
    """The first line for each move. On the map, moves that differ only in an amount count as one."""
    found: list[Line] = []
    for line in lines:
        move, others = line.moves[0], (each.moves[0] for each in found)
        if not any(move == it or (type(move) is type(it) and move.path == it.path != ()) for it in others):
            found.append(line)
    return found


def varied(lines: Iterator[Line], count: int) -> Iterator[Line]:
    """The same lines, with `count` distinct moves first. Styles often agree, and could fill a small race."""
    early: list[Line] = []
    while len(front := distinct(early)) < count and (line := next(lines, None)):
        early.append(line)
    return chain(dict.fromkeys([*front, *early]), lines)
