"""The fewest armies that do a job, or that no number does."""

from bisect import bisect_left
from dataclasses import replace
from typing import Literal

import numpy as np

from riskkit.arguments import match_name
from riskkit.odds.battles import fought
from riskkit.odds.counting import Array, Pair
from riskkit.odds.dice import SIDES
from riskkit.odds.display import Probability
from riskkit.odds.distribution import probability
from riskkit.odds.ground import moves_of
from riskkit.odds.registry import CombatLike
from riskkit.odds.tables import blank, fits, work_back
from riskkit.odds.terms import MOST_ARMIES, Terms, armies

CLOSE = 1e-12  # relative; a chance that rounding leaves this near to the one wanted meets it
SCANNED_CELLS = 2_000_000
FARTHEST_SCAN = 1_000
FAR = 20_000  # a converting enemy that has gained this many armies never comes back


def armies_needed(
    enemies: int,
    chance: Probability = 0.5,
    combat: CombatLike = "classic",
    *,
    side: Literal["attacker", "defender"] = "attacker",
    stay: int = 0,
    rounds: int | None = None,
    retreat_at: int = 0,
    goal: int = 0,
) -> int | None:
    """The fewest armies that succeed against `enemies` with at least `chance`, or None if no number does.

    The attacker succeeds by winning. With `side="defender"` the enemies attack, and success is any other
    result. The other keywords are those of `battle`, and a count of attackers includes those who `stay`.

    >>> armies_needed(10, chance=0.9), armies_needed(10, chance=0.9, side="defender")
    (16, 19)
    >>> print(armies_needed(10, chance=1))
    None
    """
    own = SIDES.index(match_name("side", side, SIDES))
    enemies, chance = armies("enemies", enemies), probability("chance", chance)
    search = _Search(Terms.checked(enemies, enemies, combat, stay, rounds, retreat_at, goal), own, chance)
    return search.fewest() if chance else 0


class _Search:
    def __init__(self, terms: Terms, own: int, chance: Probability) -> None:
        self.terms, self.own, self.chance = terms, own, chance
        self.spare = terms.goal if own else terms.stay + terms.retreat_at  # armies that take no part
        self.converts = terms.combat.converts == SIDES[1 - own]  # whether the enemy does
        self.enemies = terms.fighters if own else terms.defenders

    def _with(self, count: int) -> Terms:
        return replace(self.terms, defenders=count) if self.own else replace(self.terms, attackers=count)

    def _meets(self, success: Array | float, failure: Array | float) -> Array | bool:
        """Each is compared where it is small, since that is where floats are precise."""
        if self.chance <= 0.5:
            return success >= float(self.chance) * (1 - CLOSE)
        return failure <= float(1 - self.chance) * (1 + CLOSE)

    def _enough(self, count: int) -> bool:
        odds = fought(self._with(count), exact=False)
        wins, others = float(odds.win), float(odds.lose + odds.undecided)
        return bool(self._meets(others, wins) if self.own else self._meets(wins, others))

    def _scan(self, most: int) -> list[int]:
        """The counts up to `most` that are enough. More armies are not always better, so all are tried."""
        terms = self._with(most)
        count_wins = (self.chance <= 0.5) != self.own
        values = blank(terms)
        values[1:, : terms.goal + 1] = 1
        table = work_back(terms, values if count_wins else 1 - values)
        line = table[-1] if self.own else np.pad(table[:, -1], (terms.attackers - terms.fighters, 0), "edge")
        return [int(count) for count in np.flatnonzero(self._meets(line, line))]

    def fewest(self) -> int | None:
        plenty = self.terms.combat._plenty[self.own]
        tried = min(self.spare + 3 * self.enemies + 2 * plenty + 8, MOST_ARMIES)
        while tried > 2 * plenty and not fits(self._with(tried), SCANNED_CELLS):
            tried //= 4
        found = (
            self._scan(tried) if fits(self._with(tried)) else [n for n in range(tried + 1) if self._enough(n)]
        )
        if self.chance == 1:
            return self._certain(found)
        if found:
            return found[0]
        limit, combat = self._limit(), self.terms.combat
        if not self._meets(limit, 1 - limit):
            # A converting enemy can grow until it leads and the rules change, which the limit does not see.
            unsure = self.converts and combat._leads and self.terms.rounds is None
            return (
                next(iter(self._scan(FARTHEST_SCAN)), None)
                if unsure and fits(self._with(FARTHEST_SCAN))
                else None
            )
        while tried < MOST_ARMIES:
            low, tried = tried + 1, min(2 * tried, MOST_ARMIES)
            if self._enough(tried):
                return bisect_left(range(tried), True, lo=low, key=self._enough)
        raise ValueError(
            f"It takes more than {MOST_ARMIES:,} armies, which is the most that a battle can have."
        )

    def _overwhelming(self) -> int:
        """A count so large that, within the rounds allowed, more would change nothing."""
        combat = self.terms.combat
        swing = (self.terms.rounds or 0) * 2 * max(combat._plenty) + max(combat._plenty)
        return self.spare + self.enemies + swing + max(map(abs, combat._leads), default=0) + 1

    def _certain(self, candidates: list[int]) -> int | None:
        """The fewest that cannot fail. Floats cannot tell a tiny chance from none, so follow the steps."""
        for count in candidates:
            if not self._can_fail(self._with(count)):
                return count
        most = min(self._overwhelming() + self.enemies * 2 * max(self.terms.combat._plenty), MOST_ARMIES)
        if self._can_fail(self._with(most)):
            return None
        return bisect_left(range(most), True, key=lambda count: not self._can_fail(self._with(count)))

    def _can_fail(self, terms: Terms) -> bool:
        ground, timed = terms.ground, terms.rounds is not None
        moves = moves_of(terms.combat, False, timed)
        waiting: list[tuple[Pair, int]] = [((0, 0), 0)]
        seen = set(waiting)
        while waiting:
            (level, lost), rounds = waiting.pop()
            left = ground.armies(level, lost)
            verdict = ground.verdict(*left)
            steps = moves.at(*left) if verdict == "undecided" and rounds != terms.rounds else ()
            if not steps and (verdict == "win") == self.own:
                return True
            if not self.own and any(rise == 0 for rise, _, _ in steps):
                return True  # idle rounds can use up the time
            # The step that is worst for this side goes on last, to be followed first.
            for rise, loss, _ in sorted(steps, key=lambda s: (2 * s[1] - s[0]) * (-1 if self.own else 1)):
                if rise and (state := ((level + rise, lost + loss), rounds + timed)) not in seen:
                    seen.add(state)
                    waiting.append(state)
        return False

    def _limit(self) -> float:
        """The chance of success with endless armies."""
        if self.terms.rounds is not None and self._overwhelming() <= MOST_ARMIES:
            odds = fought(self._with(self._overwhelming()), exact=False)
            return float(odds.lose + odds.undecided if self.own else odds.win)
        return self._wears_down(self.converts)

    def _wears_down(self, converts: bool) -> float:
        """Against endless armies only the enemy's number changes: a gambler's ruin, solved as equations."""
        from scipy.linalg import solve_banded

        moves, endless = moves_of(self.terms.combat, False, False), 10 * MOST_ARMIES
        floor = self.terms.retreat_at if self.own else self.terms.goal
        size, reach = self.enemies + FAR * converts + 1, max(moves.plenty)

        def changes(count: int) -> list[tuple[int, float]]:
            steps = moves.at(count, endless) if self.own else moves.at(endless, count)
            losses = [((x, rise - x) if self.own else (rise - x, x), p) for rise, x, p in steps]
            return [(converts * ours - theirs, p) for (theirs, ours), p in losses]

        runs_away = sum(change * p for change, p in changes(size + reach)) > 0
        bands, known = np.zeros((2 * reach + 1, size)), np.zeros(size)
        bands[reach], known[: floor + 1] = 1, 1
        for count in range(floor + 1, size):
            steps = changes(count)
            if all(change == 0 for change, _ in steps):
                # A standstill holds the land. An enemy that only kills outlasts any number.
                known[count] = self.own and not steps
                continue
            for change, p in steps:
                if count + change < size:
                    bands[reach - change, count + change] -= p
                elif not runs_away:
                    bands[reach, count] -= p
        return float(solve_banded((reach, reach), bands, known)[self.enemies])
