"""The wait for something that each attempt brings with the same chance."""

import math
import random
from bisect import bisect_left
from dataclasses import dataclass
from fractions import Fraction
from numbers import Real
from typing import Any

from riskkit.arguments import whole
from riskkit.odds import display
from riskkit.odds.display import Probability
from riskkit.odds.distribution import MOST_SAMPLES, as_typed, probability, random_stream, readable

MOST_SUCCESSES = 1_000
MOST_EXACT_ATTEMPTS = 100_000


@dataclass(frozen=True)
class Wait:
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

    def _exactly(self, hits: int, attempts: int) -> Probability:
        p, ways = self.chance, math.comb(attempts, hits)
        if isinstance(p, float) and 0 < p < 1:
            return math.exp(math.log(ways) + hits * math.log(p) + (attempts - hits) * math.log1p(-p))
        if attempts > MOST_EXACT_ATTEMPTS and 0 < p < 1:
            raise ValueError(
                f"Exact answers go up to {MOST_EXACT_ATTEMPTS:,} attempts. "
                "Use Wait(float(chance), successes) for more."
            )
        return ways * p**hits * (1 - p) ** (attempts - hits)

    def __getitem__(self, attempts: int) -> Probability:
        """The chance that it takes exactly this many attempts."""
        attempts = whole("attempts", attempts)
        if attempts < self.successes or not self.successes:
            return self.chance * 0 + (attempts == self.successes)
        return readable(self.chance * self._exactly(self.successes - 1, attempts - 1))

    def cdf(self, attempts: float) -> Probability:
        """The chance that this many attempts are enough."""
        if not isinstance(attempts, Real) or math.isnan(attempts):
            raise ValueError(f"cdf takes a number of attempts; got {attempts!r}.")
        zero = self.chance * 0
        if attempts < self.successes or (self.successes and not self.chance):
            return zero
        if attempts == math.inf:
            return zero + 1
        short = sum((self._exactly(hits, int(attempts)) for hits in range(self.successes)), zero)
        return readable(max(1 - short, zero))

    def quantile(self, q: Probability) -> float:
        """The fewest attempts that are enough with chance `q`; infinite if no number is."""
        q = as_typed(probability("q", q))
        if not self.successes or self.chance == 1 or q == 0:
            return self.successes
        if not self.chance or q == 1:
            return math.inf
        rough = Wait(float(self.chance), self.successes)
        high = self.successes
        while rough.cdf(high) < float(q):
            high *= 2
        least = bisect_left(
            range(high + 1), float(q) * (1 - 1e-12), lo=self.successes, key=lambda n: float(rough.cdf(n))
        )
        while isinstance(self.chance, Fraction) and least < MOST_EXACT_ATTEMPTS and self.cdf(least) < q:
            least += 1
        return least

    def sample(self, n: int | None = None, *, seed: int | random.Random | None = None) -> Any:
        """One random wait, or a list of `n`."""
        stream = random_stream(seed)

        def draw() -> float:
            if self.chance in (0, 1):
                return self.quantile(0.5)
            scale = math.log1p(-self.chance)
            return sum(1 + int(math.log1p(-stream.random()) / scale) for _ in range(self.successes))

        return draw() if n is None else [draw() for _ in range(whole("n", n, 0, MOST_SAMPLES))]

    def plot(self, title: str = "") -> Any:
        """A Plotly chart of the chance of being done within each number of attempts."""
        from riskkit.ui.odds_figures import wait_figure

        return wait_figure(self, title)

    def _repr_html_(self) -> str:
        rows: list[tuple[str, object]] = [("Chance each time", display.chance(self.chance))]
        if self.mean == math.inf:
            rows.append(("The wait", "never ends"))
        else:
            rows.append(("Mean", f"{display.number(self.mean)} ± {display.number(self.std)}"))
            rows += [(f"Enough {q:.0%} of the time", f"{self.quantile(q):,}") for q in (0.5, 0.9, 0.99)]
        wanted = display.plural(self.successes, "success", "successes")
        return display.table(f"{self.label.capitalize()} until {wanted}", rows)
