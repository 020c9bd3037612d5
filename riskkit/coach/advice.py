"""The best few moves, each with the chance of winning after it."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any

import numpy as np

from riskkit.arguments import positive
from riskkit.coach.candidates import PLANNER, Line, exact_lines, lines
from riskkit.coach.chance import Chance
from riskkit.coach.evaluation import CONTEXT, Evaluation
from riskkit.coach.rollouts import TRUSTED, Rollout, Rollouts
from riskkit.coach.search import Search, distinct, varied
from riskkit.engine import Decision, Fact, Game, Move, View
from riskkit.engine.words import listed
from riskkit.odds.display import plural
from riskkit.odds.result import Frame, Result, Summary, data_frame
from riskkit.study.estimates import Estimate, Z
from riskkit.study.report import Row, columns_of
from riskkit.study.runner import checked_seed

SECONDS, MOST_EFFORT = 1.6, 100  # the work at effort 1
SHOWN = 4
MEASURING = 0.5  # the share of the work that measures the best move's chance
EXACT_SHARE = 0.25  # of the rest, where rollouts need not rank the moves


@dataclass(frozen=True)
class Choice:
    """A move, the chance of winning after it, and why. `behind` is what the best move gains over it.

    `exact` is the calculator's figure, where one ranks the moves. The chance supposes that `bot` plays the
    rest of the player's turn, and planners from then on.
    """

    move: Move
    text: str
    value: Estimate
    behind: Estimate
    reason: str
    exact: Fact | None = None
    bot: str = PLANNER


def points(mean: float, error: float, count: int) -> Estimate:
    """A difference of two chances."""
    return Estimate(mean, mean - Z * error, mean + Z * error, count, "points")


class Analysis(Result):
    """What `advise` found. `best` is a move, and `choices` are the best few in order.

    `close` holds the choices that could not be told apart from the best, and `exact` says whether a
    calculator ranked them.

    >>> import riskkit as rk
    >>> game = rk.new_game("classic", 2, position={"troops": {"Blue": "Siam 6", "Orange": "China"}}, seed=1)
    >>> advice = advise(game, effort=0.05)
    >>> advice.best == advice.choices[0].move, advice.choices[0].value.value > 0.5
    (True, True)
    """

    def __init__(self, search: Search, played: Line | None = None, measured: Chance | None = None) -> None:
        """`measured` is the best line's chance. Without it, the race's own rollouts give that."""
        self._search, self._view = search, search.rollouts.view
        self.player, self.seed = search.rollouts.seat, search.rollouts.seed
        self.exact = search.first.exact is not None
        ranked = search.ranked(search.tried)
        own = next((line for line in ranked if played and line.moves == played.moves), None)
        best = (ranked if self.exact else distinct(ranked))[:SHOWN]
        if len(distinct([*best, search.first])) > SHOWN:
            best[-1] = search.first  # the bot's own move, to measure the others by
        shown = [line for line in ranked if line is own or line in best]
        chances = np.clip([search.level + search.gain(line).mean for line in shown], 0, 1)
        chances = np.minimum.accumulate(chances)  # a calculator's order outranks the rollouts' noise
        self._winner, self._chance = shown[0], measured or Chance(search.rollouts, search.results[shown[0]])
        self._count = sum(map(len, search.results.values()))
        self._count += len(measured.short) + len(measured.long) if measured else 0
        top = measured.mean if measured else chances[0]
        # The others keep their proportion to the best, so that a sure loss stays one.
        self._scale = top / chances[0] if chances[0] else 1.0
        chances = (top - self._scale * (chances[0] - chances)).round(3)
        self.choices = [
            self._choice(line, abs(float(chance)), shown, float(chances[0] - chance))
            for line, chance in zip(shown, chances, strict=True)
        ]
        first, *others = self.choices
        self.best = first.move
        self.played = self.choices[shown.index(own)] if own else None
        self.close = [
            each for each in others if (each.exact == first.exact if self.exact else each.behind.low <= 0)
        ]

    def _results(self, line: Line) -> list[Rollout]:
        return self._chance.short if line is self._winner else self._search.results[line]

    def _choice(self, line: Line, chance: float, shown: list[Line], behind: float) -> Choice:
        search, results, decision = self._search, self._results(line), self._view.decision
        assert decision is not None
        gap_error = 0 if line is shown[0] else search.difference(shown[0], line).error * max(self._scale, 1)
        margin = round(Z * math.hypot(self._chance.error(chance), gap_error), 3)
        value = Estimate(chance, max(chance - margin, 0), min(chance + margin, 1), len(results), "share")
        gap = points(behind, float(gap_error), len(results))
        words = Counter(map(decision.words_for, line.moves))
        gap = replace(gap, low=max(gap.low, -1), high=min(gap.high, 1))
        text = "; ".join(each + f" ({times} times)" * (times > 1) for each, times in words.items())
        return Choice(line.moves[0], text, value, gap, self._reason(line, shown[0]), line.exact, line.bot)

    def _reason(self, line: Line, best: Line) -> str:
        if line.exact:
            return f"{line.exact.label}: {line.exact.text}."
        results, reasons = self._results(line), [line.reason]
        if not line.reason:
            facts = (fact for fact in self._view.facts(line.moves[0]) if fact.is_chance)
            reasons = [next((f"{fact.label}: {fact.text}." for fact in facts), "")]
        for result, ending in ((1, "was won"), (0, "ended without a win")):
            if count := sum(each.features is None and each.chance == result for each in results):
                reasons.append(f"The game {ending} in {count} of {plural(len(results), 'rollout')}.")
                break
        else:
            reasons.append("" if line.reason else self._contrast(line, best))
        return " ".join(filter(None, reasons)) or "No one thing sets it apart."

    def _contrast(self, line: Line, best: Line) -> str:
        """The feature that does most to set a line below the best, or the best above the planner's."""
        other, better = self._search.first if line is best else best, line is best
        pairs = zip(self._search.results[line], self._search.results[other], strict=False)
        both = [(one.features, two.features) for one, two in pairs if one.features and two.features]
        both = [(one, two) for one, two in both if [*one] == [*two] == [*both[0][0]]]
        network = (
            self._search.rollouts.evaluation.network(both[0][0], self._view.rules.title) if both else None
        )
        if network is None:
            return ""
        own, others = np.mean([[[*one.values()], [*two.values()]] for one, two in both], axis=0)
        effects = network.scores(others + np.diag(own - others)) - network.scores(others)
        sign = 1 if better else -1  # only more of a thing is called a gain
        effects = (sign * effects * (sign * (own - others) > 0))[: -len(CONTEXT)]
        if effects.max() < 0.005:
            return ""
        name = network.features[effects.argmax()]
        return f"Its main gain: {name}." if better else f"Its main loss against move 1: {name}."

    @property
    def margin(self) -> str:
        """By how much the best move leads, or that it is too close to call."""
        if len(self.choices) == 1:
            alone = len(self._view.moves()) == 1
            return "There is nothing else to consider." if alone else "No other move was compared with it."
        if self.close:
            rivals = listed(str(1 + self.choices.index(each)) for each in self.close)
            return (
                f"Move 1 is exactly as good as {rivals}."
                if self.exact
                else f"The rollouts cannot tell move 1 from {rivals}."
            )
        if self.exact:
            return "The order is exact."
        lead = self.choices[1].behind
        return f"Move 1 leads by {lead.value_text.removeprefix('+')} ({lead.interval_text})."

    @property
    def verdict(self) -> str:
        """The best move, and its margin."""
        return f"{self.choices[0].text}. {self.margin}"

    @property
    def method(self) -> str:
        """Where the figures come from."""
        rollouts, moves = self._search.rollouts, len(distinct(self._search.results))
        text = f"Chances are for planners playing on, from {plural(self._count, 'rollout')} of "
        text += f"{plural(moves, 'move')} (seed {self.seed}), with 95% intervals."
        if rollouts.doubt > TRUSTED and not rollouts.to_end:
            text += " The coach was not fitted to these rules, so its order is surer than its chances."
        return text

    def summary(self) -> Summary:
        rows = [
            Row(f"{place}. {each.text}", each.value, each.reason).cells()
            for place, each in enumerate(self.choices, 1)
        ]
        title = f"Advice for {self._view.rules.names[self.player]}: the chance to win"
        return Summary(title, rows, note=self.method, advice=self.verdict)

    def to_frame(self) -> Frame:
        """One row a choice."""
        return data_frame(
            {
                "move": each.text,
                **columns_of(each.value, "value"),
                **columns_of(each.behind, "behind", "behind_"),
                "reason": each.reason,
            }
            for each in self.choices
        )

    def plot(self, title: str = "") -> Any:
        """Each choice's chance, with its interval."""
        from riskkit.ui.charts.study import interval_figure

        rows = [Row(each.text, each.value) for each in self.choices]
        return interval_figure(title or self.summary().title, "chance to win", rows, self.verdict)


class Work:
    """Work that is done a little at a time. Its result does not depend on how the time is cut up."""

    done = False
    _pieces: Iterator[None]

    @property
    def progress(self) -> float:
        """From 0 to 1."""
        raise NotImplementedError

    def advance(self, seconds: float = math.inf) -> bool:
        """Work for about so long. Returns whether all is done."""
        until = perf_counter() + seconds
        for _ in self._pieces:
            if perf_counter() >= until:
                return False
        self.done = True
        return True


class Adviser(Work):
    """Advice in the making, for a table that shows its progress. A `played` line is always among it."""

    def __init__(
        self,
        view: View,
        seed: int = 0,
        effort: float = 1,
        played: Line | None = None,
        evaluation: Evaluation | None = None,
        measuring: float = MEASURING,
    ) -> None:
        exact, budget = exact_lines(view), SECONDS * effort
        self._measuring = measuring * budget
        self._measured: Chance | None = None
        budget -= self._measuring
        if exact or len(view.moves()) == 1:
            budget *= EXACT_SHARE
        played = next((line for line in exact if played and line.moves == played.moves), played)
        self._played, held = played, [*exact, *filter(None, [played])]
        rollouts = Rollouts(view, seed, evaluation)
        self._search = Search(rollouts, exact or varied(lines(view, seed), SHOWN), budget, SHOWN, held)
        self._pieces = self._work()

    def _work(self) -> Iterator[None]:
        search = self._search
        yield from search.run()
        if self._measuring:
            chance = Chance(search.rollouts, [])
            yield from chance.measure(search.ranked(search.tried)[0], self._measuring)
            self._measured = chance

    @property
    def progress(self) -> float:
        budget = self._search.budget + self._measuring
        return 1.0 if self.done else min(self._search.rollouts.spent / budget, 0.99)

    def result(self) -> Analysis | None:
        """The advice so far; None at the very start."""
        return Analysis(self._search, self._played, self._measured) if self._search.tried else None


def advise(game: Game | View, *, seed: int | None = 0, effort: float = 1) -> Analysis:
    """The best few moves for the player who is asked, each with the chance of winning after it.

    It knows only that player's view, and does not touch the game. `effort` multiplies its work, which takes
    about two seconds. The same seed and effort give the same advice.

    >>> import riskkit as rk
    >>> game = rk.new_game("apocalyte/meteor", seed=1)
    >>> game.run("planner", until="round")
    >>> game.run(until="decision")
    >>> game.play(advise(game, seed=1, effort=0.05).best)
    """
    if not isinstance(game, Game | View):
        raise ValueError(f"advise takes a game from new_game, or a view of one; got {game!r:.60}.")
    seed, effort = checked_seed(seed), positive("effort", effort, MOST_EFFORT)
    view = game.view(game.waits_for) if isinstance(game, Game) else game
    if view.prompt is None:
        raise ValueError("The game is over. rk.review(game) tells how it went.")
    if view.prompt.player is None and (isinstance(game, Game) or view.prompt.kind != "secret"):
        raise ValueError('The game waits for chance, not for a move. First call game.run(until="decision").')
    if not isinstance(view.prompt, Decision):
        raise ValueError(
            "This view's player is not the one who is asked. Pass the game, or that player's view."
        )
    adviser = Adviser(view, seed, effort)
    adviser.advance()
    advice = adviser.result()
    assert advice is not None
    return advice
