"""What one territory is worth to the players, counted in armies."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from math import sqrt
from typing import TypeAlias

from riskkit.board import Board
from riskkit.kit import distances_from
from riskkit.variants.apocalyte.bot.hauling import distance_table
from riskkit.variants.apocalyte.bot.prospects import Odds
from riskkit.variants.apocalyte.bot.weights import Weights
from riskkit.variants.apocalyte.state import WELL_SUPPLIED

BARRED = 0.7  # roughly, the moves that two supplies keep out
TARGETS_CONSIDERED = 6
Names: TypeAlias = tuple[str, ...]
Threats: TypeAlias = tuple[tuple[float, int], ...]  # the chance and the middling size of the horde's moves


@dataclass(frozen=True, eq=False, slots=True)
class Stakes:
    """What every territory is judged by."""

    weights: Weights
    odds: Odds
    kill: float
    parts: tuple[float, ...]  # while the cure is sought, an attempt's chance by the number of dice
    rounds: int
    most_load: int


class Front(dict[tuple[int, int, int], float]):
    """A territory with the horde or the mothership, and what each (seat, armies, supplies) would add."""

    __slots__ = ("armies", "clearing", "horde", "now", "stakes", "supplies")

    def __init__(self, stakes: Stakes, clearing: float, horde: int, supplies: int, *armies: int) -> None:
        self.stakes, self.clearing, self.horde = stakes, clearing, horde
        self.supplies, self.armies = supplies, armies
        self.now = self.worth(armies, supplies)

    def worth(self, armies: Sequence[int], supplies: int) -> float:
        """What these armies achieve here."""
        stakes, horde, troops = self.stakes, self.horde, sum(armies)
        weights, parts = stakes.weights, stakes.parts
        if not horde:
            return self.clearing * (1 - 0.5 ** sum(map(bool, armies)) / 2) if troops else 0.0
        if parts:
            attempts = sum([parts[count if count < 3 else 3] for count in armies]) * stakes.rounds
            lasting = troops / (troops + weights.lab_life * (horde if horde < 3 else 3))
            exposed = troops if troops < 4 else 4
            worth = weights.cure_part * attempts * lasting * bool(supplies) - weights.exposure * exposed
        else:
            kills, losses, cleared = stakes.odds.prospect(troops, horde, supplies)
            worth = stakes.kill * kills - losses + self.clearing * cleared
            if weights.teamwork and worth > 0:
                worth *= 1 + weights.teamwork * max(0, sum([min(count, 3) for count in armies]) / 3 - 1)
            worth -= weights.supply_risk * supplies * (1 - cleared)
        return worth + weights.pinning * troops / (troops + horde)

    def is_winnable(self, armies: int, load: int) -> bool:
        """Whether more armies and supplies would get anywhere, whatever else they might be worth here."""
        stakes, troops, supplies = self.stakes, sum(self.armies) + armies, self.supplies + load
        if stakes.parts or not self.horde:
            return bool(supplies or not self.horde)
        kills, losses, cleared = stakes.odds.prospect(troops, self.horde, supplies)
        return stakes.kill * kills - losses + self.clearing * cleared > 0

    def __missing__(self, stack: tuple[int, int, int]) -> float:
        (seat, count, load), armies = stack, list(self.armies)
        armies[seat] += count
        self[stack] = gain = self.worth(armies, self.supplies + load) - self.now
        return gain


@dataclass(eq=False, slots=True)
class Outlook:
    """The targets nearest to a territory, and the share of each worth that counts from there."""

    targets: list[tuple[float, str]]
    errand: float
    nearness: float
    rush: float


class Outlooks(dict[str, Outlook]):
    """Each territory's, while the same places need doing."""

    def __init__(
        self, weights: Weights, board: Board, walls: Names, targets: Names, errands: Names, ships: Names
    ) -> None:
        self.weights, self.distance = weights, distance_table(board, walls)
        self.targets, self.errands, self.ships = set(targets), errands, ships
        self.to_nearest = distances_from(self.distance.entrances, (*targets, *errands))

    def __missing__(self, name: str) -> Outlook:
        weights, steps, per_step = self.weights, self.distance[name], self.weights.per_step
        most = min(len(self.targets), TARGETS_CONSIDERED)
        nearest = list(islice(filter(self.targets.__contains__, steps), most))
        self[name] = outlook = Outlook(
            [(per_step ** steps[target], target) for target in nearest],
            per_step ** min(map(steps.__getitem__, self.errands)) if self.errands else 0.0,
            weights.drift_step ** steps[nearest[0]] if nearest else 0.0,
            weights.rush * weights.drift_step ** steps[self.ships[0]] if self.ships else 0.0,
        )
        return outlook


class Site:
    """One territory as one player sees it. Without the horde, it is a base for the fronts around it."""

    __slots__ = (
        "armies", "front", "nearest", "now", "outlook", "seat", "stakes", "supplies", "threats", "troops",
        "waiting", "wanted",
    )  # fmt: skip
    front: Front | None
    outlook: Outlook
    nearest: list[tuple[float, Front]]  # each with the share of its worth that counts from here
    threats: Threats
    waiting: bool  # whether its supplies wait for armies
    wanted: bool | None  # whether its supplies are wanted somewhere; None if no supplies are
    now: float

    def __init__(self, stakes: Stakes, seat: int, armies: list[int], supplies: int) -> None:
        self.stakes, self.seat, self.armies, self.supplies = stakes, seat, armies, supplies
        self.troops = sum(armies)

    def worth(self, armies: int, supplies: int) -> float:
        """Its worth with so many more of the player's armies, and supplies."""
        stakes, front, troops, held = self.stakes, self.front, self.troops + armies, self.supplies + supplies
        weights, worth = stakes.weights, 0.0
        staffed = weights.courier * min(troops - 1, 3) / 3 if self.waiting and troops else 0.0
        if weights.escort and troops and self.wanted is not None and (supplies > 0 or self.wanted):
            worth = weights.escort * min(troops - 1, held + (0 if front is None else front.horde))
        if front is not None:
            return worth + front[self.seat, armies, supplies] + staffed
        if troops > 1:
            worth += self._reach(armies, troops, held) + staffed / 4
            if weights.gathering:
                worth -= weights.gathering * sqrt(troops - 1)
        for chance, movers in self.threats:
            kills, losses, cleared = stakes.odds.prospect(troops, movers, held)
            barred = BARRED if held >= WELL_SUPPLIED and troops >= 2 else 0
            at_stake = (weights.clearing + weights.supply_risk * held) * (1 - cleared)
            worth += weights.caution * chance * (1 - barred) * (stakes.kill * kills - losses - at_stake)
        return worth

    def _reach(self, armies: int, troops: int, held: int) -> float:
        """What the stacks that are free to move could achieve elsewhere."""
        weights, outlook, load = self.stakes.weights, self.outlook, self.stakes.most_load
        if held < load:
            load = held
        drift, most, total = weights.drift, 0.0, 0.0
        if load and weights.stocked:
            drift += weights.stocked * min(load, WELL_SUPPLIED) / WELL_SUPPLIED
        for seat, spare in enumerate(self.armies):
            if seat == self.seat:
                spare += armies
            if not spare:
                continue
            if spare == troops:
                spare -= 1
            stack = seat, spare, load
            best = outlook.errand and weights.courier * (spare if spare < 3 else 3) / 3 * outlook.errand
            for share, front in self.nearest:
                if (fight := share * front[stack]) > best:
                    best = fight
            best = best + drift * spare * outlook.nearness + outlook.rush * spare
            total += best
            if best > most:
                most = best
        return (1 - weights.allies) * most + weights.allies * total


# Most of these last from one decision to the next.
known_stakes, known_outlooks = lru_cache(maxsize=256)(Stakes), lru_cache(maxsize=16)(Outlooks)
known_front = lru_cache(maxsize=2048)(Front)
