"""One round, and a battle of many."""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from riskkit.arguments import whole
from riskkit.odds import registry
from riskkit.odds.display import Probability
from riskkit.odds.distribution import Distribution
from riskkit.odds.registry import CombatLike
from riskkit.odds.rounds import LOSSES, Pair


def roll(
    attackers: int, defenders: int, combat: CombatLike = "classic", *, stay: int = 0
) -> Distribution[Pair]:
    """The exact (attacker losses, defender losses) of one round between these armies.

    >>> roll(3, 2)[0, 2]
    Fraction(1445, 3888)
    """
    rules = registry.combat(combat)
    fighters, defenders = whole("attackers", attackers) - whole("stay", stay), whole("defenders", defenders)
    if fighters <= 0 or not defenders:
        return Distribution({(0, 0): 1}, LOSSES)
    return rules.round(fighters, defenders).losses


@dataclass(frozen=True)
class Battle:
    """The odds of a battle."""

    outcomes: Distribution[Pair]
    win: Probability
    lose: Probability
    undecided: Probability

    @property
    def attackers_left(self) -> Distribution[int]:
        return self.outcomes.map(lambda left: left[0], "attackers left")

    @property
    def defenders_left(self) -> Distribution[int]:
        return self.outcomes.map(lambda left: left[1], "defenders left")


def battle(
    attackers: int,
    defenders: int,
    combat: CombatLike = "classic",
    *,
    stay: int = 0,
    rounds: int | None = None,
    retreat_at: int = 0,
    goal: int = 0,
    exact: bool = False,
) -> Battle:
    """The odds of a whole battle.

    >>> round(battle(10, 10).win, 3)
    0.568
    """
    rules = registry.combat(combat)
    start = max(whole("attackers", attackers) - whole("stay", stay), 0), whole("defenders", defenders)
    live: dict[Pair, Any] = {start: Fraction(1) if exact else 1.0}
    ends: dict[Pair, Any] = defaultdict(int)
    fought = 0
    while live:
        moved: dict[Pair, Any] = defaultdict(int)
        for (a, d), mass in live.items():
            if d <= goal or a <= retreat_at or fought == rounds or (losses := roll(a, d, rules))[0, 0] == 1:
                ends[a, d] += mass
                continue
            for (x, y), chance in losses.items():
                after = a - x + y * (rules.converts == "attacker"), d - y + x * (rules.converts == "defender")
                if rounds is not None:
                    moved[after] += mass * chance
                elif x or y:
                    moved[after] += mass * chance / (1 - losses[0, 0])
        live, fought = moved, fought + 1
    outcomes = Distribution(ends, ("attackers left", "defenders left"))
    return Battle(
        outcomes,
        outcomes.chance(lambda end: end[1] <= goal and end[0]),
        outcomes.chance(lambda end: end[0] <= retreat_at and not (end[1] <= goal and end[0])),
        outcomes.chance(lambda end: end[0] > retreat_at and end[1] > goal),
    )
