"""A game looked back on: the chance to win turn by turn, and how much of it was luck.

A decision's effect is what it gained over the planner's move, by rollouts that do not know how the dice then
fell. The rest of a change is luck, which is zero on average for a player who decides as the planner does.
"""

import math
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise
from random import Random
from statistics import fmean
from typing import Any

from riskkit.arguments import plain, positive
from riskkit.coach.advice import MOST_EFFORT, Adviser, Analysis, Choice, Work, points
from riskkit.coach.candidates import PLANNER, Line, bot_line
from riskkit.coach.evaluation import Evaluation, outcome
from riskkit.coach.rollouts import TRUSTED, Rollouts
from riskkit.coach.search import standard_error
from riskkit.engine import Decision, Game, View
from riskkit.engine.position import read_seat
from riskkit.engine.retelling import decisions, turn_starts
from riskkit.odds.display import Html, faint, plural, strong, table
from riskkit.odds.result import Cell, Frame, Result, Summary, data_frame
from riskkit.study.estimates import Estimate
from riskkit.study.runner import checked_seed, game_seed

# At effort 1: the seconds of measuring, and then so many searches, of that effort.
MEASURING, SEARCHED, SEARCH_EFFORT = 6.0, 8, 0.4
SHOWN, FIRST_PAIRS, MOST_PAIRS = 5, 2, 400
GUESSES, WHOLE_GAMES = 3, 24  # for a point of the curve: of the secrets, and near the round limit
NOTABLE = 0.005


@dataclass(frozen=True)
class Point:
    """A player's chance after `step` steps, and how it had changed since the point before."""

    step: int
    round: int
    player: int
    chance: float
    decisions: float = 0.0
    luck: float = 0.0


@dataclass(frozen=True)
class Mistake:
    """A decision and what was better. `game.fork(step=mistake.step)` is the game just before it."""

    step: int
    round: int
    player: int
    played: Choice
    better: Choice
    advice: Analysis = field(repr=False)

    @property
    def cost(self) -> Estimate:
        return self.played.behind


@dataclass
class _Decided:
    """A move, or a run of placements, and its rollouts' gains over the planner's move."""

    step: int
    view: View
    line: Line
    usual: bool  # the planner would have done the same
    gains: list[float] = field(default_factory=list)

    @property
    def effect(self) -> float:
        return fmean(self.gains) if self.gains else 0.0

    @property
    def error(self) -> float:
        return standard_error(self.gains, 0.02**2) if self.gains else 0.0


class Review(Result):
    """What `review` found.

    `curve` has a `Point` for each turn and reviewed player, and `mistakes` the costliest decisions in order.
    `luck` and `decisions` give each of those players' totals, which add up to the change in their chance.
    In a cooperative game the first of them stands for the team.

    >>> import riskkit as rk
    >>> game = rk.new_game("apocalyte/meteor", 2, seed=1)
    >>> _ = game.run("random")
    >>> looked = review(game, effort=0.01)
    >>> looked.curve[-1].chance, list(looked.to_frame())
    (0.0, ['step', 'round', 'player', 'chance', 'decisions', 'luck'])
    """

    def __init__(self, reviewer: "Reviewer") -> None:
        game, self.seed, self.finished = reviewer.game, reviewer.seed, reviewer.done
        self._team, self._unfitted = reviewer.team, reviewer.evaluation.doubt > TRUSTED
        self.names = {seat: "The players" if self._team else game.players[seat] for seat in reviewer.curves}
        self.curve: list[Point] = []
        self.decisions: dict[int, Estimate] = {}
        self.luck: dict[int, Estimate] = {}
        for seat, curve in reviewer.curves.items():
            own = [each for each in reviewer.decided if self._team or each.view.player == seat]
            self._split(seat, curve, own)
        self._players, self._whole_team = (
            game.players,
            self._team and len(reviewer.seats) == len(game.players),
        )
        self._unmeasured = sum(not (each.usual or each.gains) for each in reviewer.decided)
        self.mistakes = sorted(reviewer.mistakes, key=lambda each: -each.cost.value)[:SHOWN]

    def _split(self, seat: int, curve: list[Point], own: list[_Decided]) -> None:
        steps, effects, variance = [point.step for point in curve], [0.0] * len(curve), 0.0
        for each in own:
            if (place := bisect_right(steps, each.step)) < len(curve):
                effects[place] += each.effect
                variance += each.error**2
        for before, point, effect in zip([*curve[:1], *curve], curve, effects, strict=False):
            self.curve.append(replace(point, decisions=effect, luck=point.chance - before.chance - effect))
        change, count = curve[-1].chance - curve[0].chance if curve else 0.0, max(len(own), 1)
        self.decisions[seat] = points(sum(effects), math.sqrt(variance), count)
        self.luck[seat] = points(change - sum(effects), math.sqrt(variance), count)

    @property
    def method(self) -> str:
        """Where the figures come from."""
        others = "" if self._whole_team else ", and the others' moves"
        notes = [
            f"Decisions count against the planner's moves. Luck is the rest: dice, cards{others}.",
            f"Seed {self.seed}. Intervals are 95%.",
            "It was stopped early." * (not self.finished),
            f"{plural(self._unmeasured, 'decision')} went unmeasured for lack of effort, into luck."
            * bool(self._unmeasured),
            "The coach was not fitted to these rules, so trust the curve's shape more than its level."
            * self._unfitted,
        ]
        return " ".join(filter(None, notes))

    def summary(self) -> Summary:
        rows: list[list[object]] = []
        for seat, name in self.names.items():
            if chances := [point.chance for point in self.curve if point.player == seat]:
                parts = (self.decisions[seat], self.luck[seat])
                rows.append([name, f"{chances[0]:.0%}", *map(_cell, parts), f"{chances[-1]:.0%}"])
        header = ("chance to win", "at first", "decisions", "luck", "at last")
        return Summary("Review of the game", rows, header, self.method)

    def _costliest(self) -> list[list[object]]:
        return [
            [
                f"Round {each.round}, step {each.step}",
                f"{self._players[each.player]}: {each.played.text}",
                f"{each.better.text}. {each.better.reason}",
                _cell(each.cost),
            ]
            for each in self.mistakes
        ]

    def __repr__(self) -> str:
        lines = [
            f"  {when}. {played}. Better by {cost}: {better}"
            for when, played, better, cost in self._costliest()
        ]
        return "\n".join([super().__repr__(), "Costliest decisions" if lines else NO_MISTAKES, *lines])

    def _repr_html_(self) -> str:
        rows = [[getattr(cell, "markup", cell) for cell in row] for row in self._costliest()]
        return super()._repr_html_() + (
            table("Costliest decisions", rows, ("when", "played", "better", "by"))
            if rows
            else faint(NO_MISTAKES)
        )

    def to_frame(self) -> Frame:
        """One row for each turn and reviewed player: the chance, and the two parts of its change."""
        rows = [{**vars(point), "player": self.names[point.player]} for point in self.curve]
        return data_frame(rows, [*Point.__dataclass_fields__])

    def plot(self, title: str = "") -> Any:
        """The chances with the costliest decisions marked, above the running totals of luck and decisions."""
        from riskkit.ui.charts.review import review_figure

        marks = [
            (each.step, each.player, f"{each.played.text}. Better: {each.better.text}, by {each.cost}")
            for each in self.mistakes
        ]
        return review_figure(title or "Review of the game", self.curve, self.names, marks, self._team)


NO_MISTAKES = "No move was found to be better than one that was played."


def _cell(figure: Estimate) -> Cell:
    interval = f"({figure.interval_text})" * bool(figure.margin)
    markup = Html(f'<span style="white-space:nowrap">{strong(figure.value_text)} {faint(interval)}</span>')
    return Cell(figure.value, f"{figure.value_text} {interval}".strip(), markup)


class Reviewer(Work):
    """A review in the making, for a table that shows its progress."""

    def __init__(self, game: Game, player: int | None = None, seed: int = 0, effort: float = 1) -> None:
        if not game.view(None).position.round:
            raise ValueError("There is nothing to review until the set-up is done.")
        if player is None and game.result is None and game.has_secrets:
            raise ValueError("This game is not over, and has secrets. Say whose review it is, with player=.")
        self.game, self.seed, self._effort = game.fork(), seed, effort
        self.seats = list(range(len(game.players))) if player is None else [player]
        rules = game.view(None).rules
        self.evaluation, self.team = Evaluation(rules), len(rules.team(0)) == len(game.players)
        self.curves: dict[int, list[Point]] = {
            seat: [] for seat in (self.seats[:1] if self.team else self.seats)
        }
        self.decided: list[_Decided] = []
        self.mistakes: list[Mistake] = []
        self._spent, self._searches = 0.0, 0.0
        self._pieces = self._work()

    @property
    def progress(self) -> float:
        measured = min(self._spent / (MEASURING * self._effort), 1)
        return 1.0 if self.done else min((measured + self._searches / SEARCHED) / 2, 0.99)

    def result(self) -> Review:
        """The review so far."""
        return Review(self)

    def _work(self) -> Iterator[None]:
        yield from self._draw_curves()
        yield from self._find_decisions()
        yield from self._measure()
        yield from self._search()

    def _draw_curves(self) -> Iterator[None]:
        for step in sorted({*turn_starts(self.game), self.game.steps}):
            then = self.game.fork(step=step)
            for seat, curve in self.curves.items():
                view = then.view(seat)
                if number := view.position.round:
                    chance = outcome(then, seat) if then.result else self._chance(view, seat)
                    curve.append(Point(step, then.result.rounds if then.result else number, seat, chance))
            yield

    def _chance(self, view: View, seat: int) -> float:
        rollouts = Rollouts(view, self.seed, self.evaluation)
        if rollouts.to_end or view.position.mid_turn:
            return fmean(rollouts.play(Line(()), number).chance for number in range(WHOLE_GAMES))
        guesses = [view.rules.copy() for _ in range(GUESSES if view.rules.has_secrets else 1)]
        for number, rules in enumerate(guesses):
            rules.redraw(seat, Random(f"review {self.seed} {number}"))
        return fmean(self.evaluation.judge(rules, seat)[0] for rules in guesses)

    def _find_decisions(self) -> Iterator[None]:
        for step, view, move in decisions(self.game):
            if view.player in self.seats and view.position.round and isinstance(view.prompt, Decision):
                last = self.decided[-1] if self.decided else None
                usual = bot_line(view, PLANNER, Random(self.seed)).moves == (move,)
                if last and _same_run(last, step, view, Line((move,))):
                    last.line, last.usual = Line((*last.line.moves, move)), last.usual and usual
                elif not usual or len(view.moves()) > 1:
                    self.decided.append(_Decided(step, view, Line((move,)), usual))
                yield

    def _measure(self) -> Iterator[None]:
        """Every unusual decision gets a few pairs of rollouts, and then the least certain get more."""
        unusual = [each for each in self.decided if not each.usual]
        Random(self.seed).shuffle(unusual)
        waiting, budget = iter(unusual), MEASURING * self._effort
        while self._spent < budget:
            open_ = (each for each in unusual if len(each.gains) < MOST_PAIRS)
            each = next(waiting, None) or max(open_, key=lambda it: it.error**2 / len(it.gains), default=None)
            if each is None:
                break
            rollouts = Rollouts(each.view, game_seed("decision", self.seed, each.view.steps), self.evaluation)
            for number in range(len(each.gains), len(each.gains) * 5 // 4 + FIRST_PAIRS):
                played, usual = (rollouts.play(line, number).chance for line in (each.line, Line(())))
                each.gains.append(played - usual)
                yield
            self._spent += rollouts.spent
        self._spent = budget

    def _suspects(self) -> list[_Decided]:
        """The decisions that cost the most, and then those that opened the worst turns."""
        worse = sorted(
            (each for each in self.decided if each.effect < 0), key=lambda it: it.effect + it.error
        )
        falls = [
            (after.chance - before.chance, before.step, after.step, seat)
            for seat, curve in self.curves.items()
            for before, after in pairwise(curve)
        ]
        openers: dict[int, _Decided] = {}
        starts = turn_starts(self.game)
        for each in self.decided:
            if each.view.position.player == each.view.player:
                openers.setdefault(starts[bisect_right(starts, each.step) - 1], each)
        opening = [
            openers[start]
            for _, start, _, seat in sorted(falls)
            if start in openers and (self.team or openers[start].view.player == seat)
        ]
        return list({each.step: each for each in (*worse, *opening)}.values())[:SEARCHED]

    def _search(self) -> Iterator[None]:
        """With fresh rollouts, since those that picked a suspect exaggerate its cost."""
        for number, each in enumerate(self._suspects()):
            view, effort = each.view, SEARCH_EFFORT * self._effort
            adviser = Adviser(
                view, game_seed("mistake", self.seed, number), effort, each.line, self.evaluation, measuring=0
            )
            while not adviser.advance(0):
                self._searches = number + adviser.progress
                yield
            advice = adviser.result()
            assert advice and advice.played and view.player is not None
            if advice.played.behind.value >= NOTABLE:
                found = each.step, view.position.round, view.player, advice.played, advice.choices[0], advice
                self.mistakes.append(Mistake(*found))


def _same_run(last: _Decided, step: int, view: View, line: Line) -> bool:
    """Armies that are placed click by click are one decision."""
    before, move = last.line.moves[-1], line.moves[0]
    follows = step == last.step + len(last.line.moves) and view.player == last.view.player
    return follows and type(move) is type(before) and len(move.path) == 1


def review(
    game: Game,
    player: int | str | None = None,
    *,
    seed: int | None = 0,
    effort: float = 1,
    progress: bool | None = None,
) -> Review:
    """The chance to win over a game, split into luck and decisions, and its costliest decisions.

    It is for one `player`, by seat or name, or else for all. Each decision is judged by what its player knew.
    `effort` multiplies the work, which takes about ten seconds. An interrupt returns what is done.

    >>> import riskkit as rk
    >>> game = rk.new_game("classic", ["North", "South", "West"], seed=1)
    >>> _ = game.run(["random", "planner", "planner"])
    >>> review(game, "North", effort=0.1).decisions[0].value < 0
    True
    """
    from tqdm.auto import tqdm

    if not isinstance(game, Game):
        raise ValueError(f"review takes a game from new_game or load_game; got {game!r:.60}.")
    seat = None if player is None else read_seat(plain(player), game.players, "player")
    reviewer = Reviewer(game, seat, checked_seed(seed), positive("effort", effort, MOST_EFFORT))
    hidden = None if progress is None else not progress
    shape = "Reviewing: {percentage:3.0f}%|{bar}|"
    with (
        suppress(KeyboardInterrupt),
        tqdm(total=1, leave=False, delay=1, disable=hidden, bar_format=shape) as bar,
    ):
        while not reviewer.advance(0.2):
            bar.update(reviewer.progress - bar.n)
        bar.n = 1  # or a notebook would keep it, in red
    return reviewer.result()
