"""Probability distributions, exact unless they are given floats: any finite one, and the wait for success."""

from __future__ import annotations

import math
import random
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from numbers import Rational, Real
from typing import Any, TypeVar, overload

from riskkit.arguments import whole
from riskkit.caching import cached_property
from riskkit.frozen import Frozen
from riskkit.odds import display
from riskkit.odds.display import Probability
from riskkit.odds.result import Chance, Frame, Result, Summary, data_frame
from riskkit.odds.solver.budget import Budget, reducing_work

T = TypeVar("T", bound=Hashable)
U = TypeVar("U", bound=Hashable)

ROWS_SHOWN = 24
MOST_SAMPLES = 10_000_000
LONGEST_CHARTED = 5_000  # bits; longer fractions are slow to reduce, and a chart needs only floats
MOST_WAITS_LISTED = 400
MOST_SUCCESSES = 1_000
MOST_EXACT_ATTEMPTS = 100_000
MOST_EXACT_BITS = 1_000_000


def probability(name: str, value: object) -> Probability:
    """`value` as a chance, or a ValueError that says what `name` may be."""
    if isinstance(value, Real) and not isinstance(value, bool) and 0 <= float(value) <= 1:
        exact = isinstance(value, Rational)
        return Fraction(int(value.numerator), int(value.denominator)) if exact else float(value)  # type: ignore[attr-defined]
    raise ValueError(f"{name} must be a number from 0 to 1, such as 0.9 for 90%; got {value!r}.")


def require_number(x: object) -> None:
    if not isinstance(x, Real) or x != x:
        raise ValueError(f"cdf takes a number; got {x!r}.")


def as_typed(chance: Probability) -> Fraction:
    """The fraction that a person means by a decimal: 0.9 is 9/10, though the float is a little more."""
    return Fraction(repr(chance)) if isinstance(chance, float) else chance


def _weights(given: Mapping[T, Any]) -> dict[T, Any]:
    """The positive weights, as all ints or all floats."""
    if {*map(type, given.values())} == {int} and min(given.values()) > 0:
        return dict(given)
    for outcome, weight in given.items():
        number: Any = weight
        if not (isinstance(weight, int | float | Real) and 0 <= number < math.inf):
            raise ValueError(f"The weight of {outcome!r} must be a finite number, 0 or more; got {weight!r}.")
    if not all(isinstance(weight, int | Rational) for weight in given.values()):
        return {outcome: float(weight) for outcome, weight in given.items() if weight}
    scale = math.lcm(*(weight.denominator for weight in given.values()))
    return {key: int(w.numerator) * (scale // int(w.denominator)) for key, w in given.items() if w}


class Distribution(Mapping[T, Probability], Result, Frozen):
    """Outcomes and their chances, from any weights. An absent outcome has chance 0.

    Whole and fractional weights give Fractions; floats give floats. `label` names the outcome in
    tables and plots, with one name for each part of an outcome that is a tuple.

    >>> two_dice = Distribution.die(6).then(lambda first: Distribution.die(6).map(lambda x: first + x))
    >>> two_dice[7], two_dice.mean, two_dice.chance(lambda total: total > 10)
    (Fraction(1, 6), Fraction(7, 1), Fraction(1, 12))
    """

    _instead = "Make another with .map(...) or Distribution(weights, label)."
    _title = _note = ""
    _weights: dict[T, Any]
    _total: Any
    label: str | tuple[str, ...]

    def __init__(self, weights: Mapping[T, Probability], label: str | tuple[str, ...] = "outcome") -> None:
        if not isinstance(weights, Mapping):
            raise ValueError(f"A Distribution takes a mapping of outcomes to weights; got {weights!r}.")
        if not (kept := _weights(weights)):
            raise ValueError("A Distribution needs at least one outcome with a weight above 0.")
        with suppress(TypeError):  # outcomes that have no order keep the one given
            kept = {key: kept[key] for key in sorted(kept)}  # type: ignore[type-var]
        vars(self).update(_weights=kept, _total=sum(kept.values()), label=label, _frozen=True)

    def titled(self, title: str, note: str = "") -> Distribution[T]:
        """A copy that is shown with this title and note."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _title=title, _note=note)
        return twin

    @staticmethod
    def die(sides: int = 6) -> Distribution[int]:
        """One fair die."""
        return Distribution(dict.fromkeys(range(1, whole("sides", sides, 1, 1_000_000) + 1), 1), "face")

    @property
    def exact(self) -> bool:
        """Whether the chances are Fractions."""
        return isinstance(self._total, int)

    def floats(self) -> dict[T, float]:
        """The chances without reducing any fraction, which for long ones is slow."""
        return {outcome: weight / self._total for outcome, weight in self._weights.items()}

    def __getitem__(self, outcome: T) -> Probability:
        return share(self._weights.get(outcome, 0), self._total)

    def __contains__(self, outcome: object) -> bool:
        return outcome in self._weights

    def __iter__(self) -> Iterator[T]:
        return iter(self._weights)

    def __len__(self) -> int:
        return len(self._weights)

    def map(self, change: Callable[[T], U], label: str | tuple[str, ...] = "outcome") -> Distribution[U]:
        """The distribution of `change(outcome)`."""
        merged: dict[U, Any] = defaultdict(int)
        for outcome, weight in self._weights.items():
            merged[change(outcome)] += weight
        return Distribution(merged, label)

    def then(
        self, step: Callable[[T], Distribution[U]], label: str | tuple[str, ...] = "outcome"
    ) -> Distribution[U]:
        """The distribution after a second chance step, `step(outcome)`."""
        branches = [(weight, step(outcome)) for outcome, weight in self._weights.items()]
        if not all(isinstance(branch, Distribution) for _, branch in branches):
            raise ValueError("The function given to then() must return a Distribution; otherwise use map().")
        merged: dict[U, Any] = defaultdict(int)
        exact = self.exact and all(branch.exact for _, branch in branches)
        scale = math.lcm(*(branch._total for _, branch in branches)) if exact else 1
        for weight, branch in branches:
            factor = weight * (scale // branch._total) if exact else weight / self._total
            for outcome, inner in (branch._weights if exact else branch.floats()).items():
                merged[outcome] += factor * inner
        return Distribution(merged, label)

    def given(self, holds: Callable[[T], object]) -> Distribution[T]:
        """The distribution once it is known that `holds(outcome)`."""
        kept = {outcome: weight for outcome, weight in self._weights.items() if holds(outcome)}
        if not kept:
            raise ValueError("That condition has chance 0, so there is no distribution given it.")
        return Distribution(kept, self.label)

    def chance(self, holds: Callable[[T], object]) -> Probability:
        """The chance that `holds(outcome)`."""
        return share(sum(weight for outcome, weight in self._weights.items() if holds(outcome)), self._total)

    def expect(self, value: Callable[[T], Probability]) -> Probability:
        """The mean of `value(outcome)`."""
        if self.exact:
            values = [(weight, value(outcome)) for outcome, weight in self._weights.items()]
            if all(isinstance(each, Rational) for _, each in values):
                return share(sum(weight * each for weight, each in values), self._total)
        return math.fsum(weight / self._total * value(key) for key, weight in self._weights.items())

    def _require_numbers(self, wanted: str) -> None:
        if not all(isinstance(outcome, Real) for outcome in self):
            raise ValueError(
                f"{wanted} needs outcomes that are numbers, and these are like {next(iter(self))!r}. "
                "Use .map(...) to turn each into a number first."
            )

    @cached_property
    def mean(self) -> Probability:
        self._require_numbers("A mean")
        return self.expect(lambda outcome: outcome)  # type: ignore[arg-type,return-value]

    @cached_property
    def variance(self) -> Probability:
        self._require_numbers("A variance")
        center: Any = 0 if self.exact and isinstance(self.mean, Fraction) else self.mean
        spread: Probability = self.expect(lambda outcome: (outcome - center) ** 2) - (self.mean - center) ** 2
        return readable(spread)

    @property
    def std(self) -> float:
        """The standard deviation."""
        return math.sqrt(self.variance)

    def cdf(self, x: float) -> Probability:
        """The chance of `x` or less."""
        self._require_numbers("cdf")
        require_number(x)
        return self.chance(lambda outcome: outcome <= x)  # type: ignore[operator]

    def quantile(self, q: Probability) -> T:
        """The least outcome whose `cdf` is at least `q`."""
        self._require_numbers("A quantile")
        q = probability("q", q)
        outcomes, running = self._running
        needed = as_typed(q) * self._total if self.exact else q * self._total * (1 - 1e-12)
        reached = (outcome for outcome, total in zip(outcomes, running, strict=True) if total >= needed)
        return outcomes[-1] if q == 1 else next(reached)

    @cached_property
    def _running(self) -> tuple[list[T], list[Any]]:
        return list(self._weights), list(accumulate(self._weights.values()))

    @overload
    def sample(self, n: None = None, *, seed: int | random.Random | None = None) -> T: ...
    @overload
    def sample(self, n: int, *, seed: int | random.Random | None = None) -> list[T]: ...
    def sample(self, n: int | None = None, *, seed: int | random.Random | None = None) -> T | list[T]:
        """One random outcome, or a list of `n`. `seed` is a number or a `random.Random`."""
        stream = random_stream(seed)
        outcomes, running = self._running

        def draw() -> T:
            point = stream.randrange(running[-1]) if self.exact else stream.random() * running[-1]
            return outcomes[bisect_right(running, point, hi=len(running) - 1)]

        return draw() if n is None else [draw() for _ in range(whole("n", n, 0, MOST_SAMPLES))]

    @property
    def _names(self) -> list[str]:
        return [self.label] if isinstance(self.label, str) else list(self.label)

    def _parts(self, outcome: Any) -> Any:
        return (outcome,) if isinstance(self.label, str) else outcome

    def to_frame(self) -> Frame:
        """A pandas table with a row for each outcome: its `probability`, and its `fraction` if exact."""
        frame = data_frame(list(map(self._parts, self)), self._names)
        frame["probability"] = list(self.floats().values())
        if self.exact:
            budget = Budget("Leave out exact=True, or read single fractions from the result.")
            budget.require(len(self) * reducing_work(self._total.bit_length()))
            frame["fraction"] = list[Any](self.values())
        return frame

    def plot(self, title: str = "") -> Any:
        """A Plotly bar chart."""
        from riskkit.ui.charts.odds import distribution_figure

        shown: Mapping[T, Probability] = self
        if self.exact and self._total.bit_length() > LONGEST_CHARTED and len(self) > 1:
            shown = {outcome: display.Rounded(chance) for outcome, chance in self.floats().items()}
        label = self.label if isinstance(self.label, str) else f"({', '.join(self.label)})"
        return distribution_figure(shown, label, title or self._title, self._note)

    def _likeliest(self) -> list[T]:
        kept = set(sorted(self, key=self._weights.__getitem__, reverse=True)[:ROWS_SHOWN])
        return [outcome for outcome in self if outcome in kept]

    def __repr__(self) -> str:
        write: Any = display.fraction if self.exact else "{:.6g}".format
        shown = [f"{outcome!r}: {write(self[outcome])}" for outcome in self._likeliest()]
        if len(self) > len(shown):
            shown.append(f"... {len(self) - len(shown):,} less likely")
        return f"Distribution({{{', '.join(shown)}}})"

    def summary(self) -> Summary:
        shown, rows, notes = self._likeliest(), [], []
        for outcome in shown:
            chance = self[outcome]
            rows.append((*map(str, self._parts(outcome)), display.bar(chance), display.chance(chance)))
        if all(isinstance(outcome, Real) for outcome in self):
            notes.append(f"Mean {display.number(self.mean)}, standard deviation {display.number(self.std)}.")
        if len(self) > len(shown):
            notes.append(f"The likeliest {len(shown)} of {len(self):,} outcomes; .to_frame() has them all.")
        return Summary(
            self._title, rows, (*self._names, "", "chance"), " ".join([*notes, self._note]).strip()
        )


@dataclass(frozen=True)
class Wait(Result):
    """The number of attempts until `successes` of them have succeeded, each with `chance`.

    It has no upper bound. A Fraction gives exact answers, and a chance of 0 an infinite wait.

    >>> six = Wait(Fraction(1, 6))
    >>> six.mean, six.cdf(2), six.quantile(0.5), six[1]
    (Fraction(6, 1), Fraction(11, 36), 4, Fraction(1, 6))
    """

    chance: Probability
    successes: int = 1
    label: str = "attempts"

    __iter__ = None  # it never ends, and Python would otherwise iterate by indexing

    def __post_init__(self) -> None:
        object.__setattr__(self, "chance", probability("chance", self.chance))
        object.__setattr__(self, "successes", whole("successes", self.successes, 0, MOST_SUCCESSES))

    def _per_success(self, amount: Probability) -> Probability:
        if not self.successes:
            return self.chance * 0
        return self.successes * amount / self.chance if self.chance else math.inf

    @property
    def mean(self) -> Probability:
        return self._per_success(1)

    @property
    def variance(self) -> Probability:
        return self._per_success(1 / self.chance - 1 if self.chance else 1)

    @property
    def std(self) -> float:
        return math.sqrt(self.variance)

    @property
    def _most_exact(self) -> int:
        """The most attempts whose chances are given as fractions."""
        return min(MOST_EXACT_ATTEMPTS, MOST_EXACT_BITS // Fraction(self.chance).denominator.bit_length())

    def _between(self, fewest: int, most: int, attempts: int) -> Probability:
        """The chance that so many attempts bring from `fewest` to `most` successes."""
        p = self.chance
        if p in (0, 1):
            return p * 0 + (fewest <= int(p) * attempts <= most)
        if isinstance(p, float):
            ratios = (math.log(attempts - hits) - math.log(hits + 1) + math.log(p) for hits in range(most))
            logs = list(enumerate(accumulate(ratios, initial=0.0)))[fewest:]
            return math.fsum(math.exp(log + (attempts - hits) * math.log1p(-p)) for hits, log in logs)
        if attempts > self._most_exact:
            raise ValueError(
                f"With this chance, exact answers go up to {self._most_exact:,} attempts. "
                "Use Wait(float(chance), successes) for more."
            )
        hit, miss, total = p.numerator, p.denominator - p.numerator, 0
        term = math.comb(attempts, fewest) * hit**fewest
        for hits in range(fewest, most + 1):
            total, term = total * miss + term, term * hit * (attempts - hits) // (hits + 1)
        return Fraction(total * miss ** (attempts - most), p.denominator**attempts)

    def __getitem__(self, attempts: int) -> Probability:
        """The chance that it takes exactly this many attempts."""
        attempts = whole("attempts", attempts)
        if attempts < self.successes or not self.successes:
            return self.chance * 0 + (attempts == self.successes)
        return readable(self.chance * self._between(self.successes - 1, self.successes - 1, attempts - 1))

    def cdf(self, attempts: float) -> Probability:
        """The chance that this many attempts are enough."""
        require_number(attempts)
        zero = self.chance * 0
        if attempts < self.successes or (self.successes and not self.chance):
            return zero
        if attempts == math.inf:
            return zero + 1
        short = self._between(0, self.successes - 1, int(attempts)) if self.successes else zero
        return readable(max(1 - short, zero))

    def quantile(self, q: Probability) -> float:
        """The fewest attempts that are enough with chance `q`; infinite if no number is."""
        q = as_typed(probability("q", q))
        if not self.successes or self.chance == 1 or q == 0:
            return self.successes
        if not self.chance or q == 1:
            return math.inf
        rough = Wait(float(self.chance), self.successes)
        if rough.mean > 1e300:
            raise ValueError("That wait is too long for a float to hold.")
        low, least = self.successes - 1, self.successes
        while rough.cdf(least) < (wanted := float(q) * (1 - 1e-12)):
            low, least = least, 2 * least
        while least - low > 1:
            middle = (low + least) // 2
            low, least = (middle, least) if rough.cdf(middle) < wanted else (low, middle)
        while isinstance(self.chance, Fraction) and least < self._most_exact and self.cdf(least) < q:
            least += 1
        return least

    def sample(self, n: int | None = None, *, seed: int | random.Random | None = None) -> Any:
        """One random wait, or a list of `n`."""
        stream, most = random_stream(seed), MOST_SAMPLES // max(self.successes, 1)

        def draw() -> float:
            if self.chance in (0, 1):
                return self.quantile(0.5)
            scale = math.log1p(-self.chance)
            return sum(1 + int(math.log1p(-stream.random()) / scale) for _ in range(self.successes))

        return draw() if n is None else [draw() for _ in range(whole("n", n, 0, most))]

    def _within(self) -> dict[int, float]:
        """The chance of being done within so many attempts, until it is 99%. A long wait is thinned out."""
        rough = Wait(float(self.chance), self.successes)
        last = 20 if rough.mean == math.inf else max(int(rough.quantile(0.99)), 5)
        counts = {last * step // MOST_WAITS_LISTED for step in range(MOST_WAITS_LISTED + 1)}
        return {attempts: float(rough.cdf(attempts)) for attempts in sorted(counts)}

    def to_frame(self) -> Frame:
        """A pandas table of the chance of being `done` within each number of attempts, up to 99%."""
        return data_frame(list(self._within().items()), columns=[self.label, "done"])

    def plot(self, title: str = "") -> Any:
        """A Plotly chart of the same."""
        from riskkit.ui.charts.odds import wait_figure

        return wait_figure(self._within(), self.label, title)

    def summary(self) -> Summary:
        rows: list[tuple[str, object]] = [("Chance each time", Chance(self.chance))]
        if self.mean == math.inf:
            rows.append(("The wait", "never ends"))
        else:
            rows.append(("Mean", f"{display.number(self.mean)} ± {display.number(self.std)}"))
            rows += [(f"Enough {q:.0%} of the time", self.quantile(q)) for q in (0.5, 0.9, 0.99)]
        wanted = display.plural(self.successes, "success", "successes")
        return Summary(f"{self.label.capitalize()} until {wanted}", rows)

    def __repr__(self) -> str:
        return f"Wait(chance={self.chance!r}, successes={self.successes}, label={self.label!r})"


class LongFraction(Fraction):
    """A Fraction with more digits than Python will print, which shows its two ends instead."""

    def __str__(self) -> str:
        return display.fraction(self)

    def __repr__(self) -> str:
        return f"<Fraction {self}, {display.percent(self)}>" if 0 < self < 1 else f"<Fraction {self}>"


def readable(value: Probability) -> Probability:
    """The same number, in a form that can be printed however long it is."""
    if type(value) is Fraction and max(value.numerator.bit_length(), value.denominator.bit_length()) > 14_000:
        return LongFraction(value)
    return value


def share(weight: Any, total: int | Probability) -> Probability:
    """A Fraction of an exact total, or else a float."""
    return readable(Fraction(weight, total)) if isinstance(total, int | Fraction) else float(weight / total)


def random_stream(seed: int | random.Random | None) -> random.Random:
    if isinstance(seed, random.Random):
        return seed
    return random.Random(None if seed is None else whole("seed", seed))
