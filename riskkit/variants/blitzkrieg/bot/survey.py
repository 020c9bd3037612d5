"""The planner's quick estimate of a run of conquests: the nearest goal first, selling what is behind."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from heapq import heapify, heappop, heappush
from math import inf
from typing import TypeAlias

from msgspec import Struct

from riskkit.board import Board
from riskkit.variants.blitzkrieg.odds.chances import Total
from riskkit.variants.blitzkrieg.rules.core import CoreRules

CONFIDENCE = 0.85  # an attack is sized to beat commanders this often
CAUTION = 0.9  # danger is judged at this quantile of a rival's next roll
# For each territory, the cost of getting to its border, and the territory before it (None by air).
Ways: TypeAlias = tuple[dict[str, float], dict[str, str | None]]


class Step(Struct):
    """One conquest. If `source` is `target`, the enemy stands in the player's own territory."""

    source: str
    target: str
    by_air: bool = False


class Route(Struct):
    """A run of conquests, the bank that it takes to start, its cost after sales, and its first outlay."""

    steps: list[Step]
    bank: int
    cost: int
    first: int
    troops: dict[str, int]  # what is left in each territory, before any sale


@lru_cache(maxsize=256)
def likely_roll(sides: tuple[int, ...], chance: float) -> int:
    """The total that these dice stay within with this chance."""
    return Total(sides).distribution().quantile(chance)


@lru_cache(maxsize=16)
def _unreached(board: Board) -> dict[str, float]:
    return dict.fromkeys(board.territories, inf)


class Census:
    """Who holds what, counted once for all the surveys of a position. Each list is by seat."""

    def __init__(self, rules: CoreRules) -> None:
        self.rules, self.exits, self.zones, position = rules, rules.exits, rules.zones, rules.position
        self.lands: list[list[str]] = [[] for _ in rules.seats]
        for name, owner in position.owner.items():
            if owner is not None:
                self.lands[owner].append(name)
        self.troops = self.guards = position.divisions  # how many there are, and what they count as
        if any(position.specials):
            self.troops, self.guards = [*map(dict, self.troops)], [*map(dict, self.guards)]
            for seat, specials in enumerate(position.specials):
                for name in specials.values():
                    army = rules.army(seat, name)
                    roll = likely_roll(rules.sides(army, name), CONFIDENCE)
                    self.troops[seat][name], self.guards[seat][name] = army.size, army.strength(()) + roll
        self.nations = [seat for seat in rules.seats if self.lands[seat] or any(self.troops[seat].values())]
        self.duel = len(self.nations) + len({eye.owner for eye in position.eyes} - {None}) <= 2
        self.flights, self.unreached = rules.builds_space_centers, _unreached(rules.board)

    def holdings(self, seat: int) -> list[str]:
        """All that a knockout must take from a player."""
        lands, troops = self.lands[seat], self.troops[seat]
        return lands + [name for name in troops if name not in lands and troops[name]]

    def core(self, seat: int) -> list[str]:
        """The territories of a player's whole zones."""
        return [name for zone in self.rules.zones_of(seat) for name in zone.territories]

    def essentials(self, seat: int) -> list[str]:
        """What a player would not sell to pay for a knockout: their zones, unless it wins the game."""
        return [] if self.duel else self.core(seat)


class Survey:
    """What each conquest would cost one player now."""

    def __init__(self, census: Census, seat: int) -> None:
        self.rules, self.seat, self.exits = census.rules, seat, census.exits
        self.lands, self.troops = census.lands[seat], census.troops[seat]
        self.owned = set(self.lands)
        options = self.options = self.rules.options
        self.per_kill = options.division_cost + options.invasion_cost
        self.per_step = max(1, options.invasion_cost + options.conquest_cost - options.territory_value)
        self.guard: dict[str, int] = {}
        self.tolls: dict[str, int] = {}  # where a conquest costs more than `per_step`
        for other in census.nations:
            if other != seat:
                for name, count in census.guards[other].items():
                    count = self.guard[name] = self.guard.get(name, 0) + count
                    self.tolls[name] = self.per_step + self.per_kill * count
        centers = self.rules.position.space_centers
        self.centers = centers and [name for name in centers if name in self.lands]
        pads = self.centers or (census.flights and self.lands)
        self.pad = pads[0] if pads else None
        self.unreached = census.unreached
        self._ways: Ways | None = None

    def floor(self, goals: Iterable[str]) -> int:
        """What it costs to take some territories, once they are reached."""
        tolls, per_step, total = self.tolls, self.per_step, 0
        for name in goals:
            total += tolls.get(name, per_step)
        return total

    def worth(self, name: str) -> int:
        """About what one of the player's territories would sell for."""
        center = self.options.space_center_value * (name in self.centers)
        return self.options.territory_value + self.troops.get(name, 0) * self.options.division_value + center

    def _spread(self, ways: Ways, queue: list[tuple[float, str]], horizon: float) -> None:
        """Dijkstra's search, from some territories at their prices."""
        (journey, before), exits, tolls, per_step = ways, self.exits, self.tolls, self.per_step
        heapify(queue)
        while queue and queue[0][0] <= horizon:
            so_far, here = heappop(queue)
            for there in exits[here]:
                if so_far < journey[there]:
                    journey[there], before[there] = so_far, here
                    heappush(queue, (so_far + tolls.get(there, per_step), there))

    def _drop(self, ways: Ways, built: bool, horizon: float) -> None:
        options, (journey, before) = self.options, ways
        fare = options.dropship_cost + 1 + (0 if built else options.space_center_cost)
        if self.pad is not None and fare <= horizon:
            sites = [name for name in self.exits if fare < journey[name] and not self.guard.get(name)]
            for name in sites:
                journey[name], before[name] = fare, None
            self._spread(ways, [(fare + self.per_step, name) for name in sites], horizon)

    def _reach(self, horizon: float) -> Ways:
        """The ways from the player's land. The search goes on from where it last stopped."""
        if self._ways is None:
            self._ways = self.unreached | dict.fromkeys(self.lands, -inf), {}
            self._queue = [(0 if self.troops.get(name) else 0.5, name) for name in self.lands]
            if self.pad is not None:
                self._spread(self._ways, self._queue, inf)
                self._drop(self._ways, bool(self.centers), inf)
        self._spread(self._ways, self._queue, horizon)
        return self._ways

    def journeys(self, horizon: float = inf) -> dict[str, float]:
        """The cost of getting to the border of each territory. One above the `horizon` may be overstated."""
        return self._reach(horizon)[0]

    def slack(self, goals: Collection[str], kept: Collection[str], bank: int) -> int:
        """The most that a bank leaves for the way between the goals, if all else is sold or sent to fight."""
        options, lands = self.options, self.owned
        slack = bank + (sum(self.troops.values()) - 1) * options.division_cost
        slack += len(self.centers) * options.space_center_value
        slack += options.territory_value * len(lands.difference(kept))
        unsold = 0
        for name in goals:
            if name not in lands:
                slack -= self.tolls.get(name, self.per_step)
                unsold += name in kept
        return slack - max(unsold, 1) * options.territory_value

    def route(self, goals: Collection[str], kept: Collection[str], bank: int) -> Route | None:
        """Take all the goals without selling any of `kept`; None if the bank is too small for that."""
        if (slack := self.slack(goals, kept, bank)) < 0:
            return None
        horizon, exits, owned = slack + 1, self.exits, self.owned.copy()  # a journey may overstate by one
        ways = self._reach(horizon)
        ways = ways[0].copy(), ways[1].copy()
        journey, before = ways
        steps = [Step(name, name) for name in goals if name in owned]
        left = {name: None for name in goals if name not in owned}
        known = len(steps)  # the journeys allow for so many of the steps

        def openness(name: str) -> int:
            return len(left.keys() & exits[name])

        while left:
            # Going on from the last conquest saves raising a scout, and corners are best taken in passing.
            if steps and (onward := [name for name in exits[steps[-1].target] if name in left]):
                here = min(onward, key=openness) if onward[1:] else onward[0]
                before[here] = steps[-1].target
            else:
                if fresh := steps[known:]:
                    self._spread(ways, [(0, step.target) for step in fresh], horizon)
                    if any(step.by_air for step in fresh):
                        self._drop(ways, True, horizon)
                known, nearest = len(steps), min(map(journey.__getitem__, left))
                if nearest > horizon:
                    return None
                here = min([name for name in left if journey[name] == nearest], key=openness)
            path = []
            while here not in owned:
                source = before[here] or self.pad
                assert source is not None
                path.append(Step(source, here, before[here] is None))
                owned.add(here)
                if here in left:
                    del left[here]
                else:
                    horizon -= self.tolls.get(here, self.per_step)
                journey[here], here = -inf, source
            steps += reversed(path)
        route = self.budget(steps, kept)
        return route if route.bank <= bank else None

    def budget(self, steps: list[Step], kept: Collection[str]) -> Route:
        """What some conquests cost in this order, if each territory is sold as soon as it has served."""
        options, troops, built, guards = self.options, dict(self.troops), bool(self.centers), self.guard
        last_use = {step.source: step for step in steps}
        spare = sum([self.worth(name) for name in self.lands if name not in kept and name not in last_use])
        surcharge, cost, peak, first = self.rules.surcharge(self.seat), 0, 0, None
        for step in steps:
            source, target = step.source, step.target
            needed = guards.get(target, 0) + 1
            if (rest := troops.get(source, 0) - needed) < 0:
                cost, rest = cost - rest * options.division_cost, 0
            if needed > 1:
                cost += surcharge
            if source != target:
                cost += needed * options.invasion_cost + options.conquest_cost
            if step.by_air:
                cost, built = cost + options.dropship_cost + (0 if built else options.space_center_cost), True
            if first is None:
                first = cost
            if cost > peak:
                peak = cost
            troops[source], troops[target] = rest, 1
            if last_use[source] is step and source not in kept:
                cost -= options.territory_value + troops[source] * options.division_value
            if target not in last_use and target not in kept:
                cost -= options.territory_value + options.division_value
        return Route(steps, peak - spare, cost, first or 0, troops)


def danger(census: Census, seat: int, least: int = 0) -> tuple[int, int]:
    """The most that any rival could have to spare after knocking this player out next turn, and who.

    It is -1 if nobody would have the `least` that matters.
    """
    rules, goals, worst = census.rules, census.holdings(seat), (-1, seat)
    for rival in census.nations:
        if rival != seat:
            roll = likely_roll(rules.income_dice(rival), CAUTION)
            purse, survey = rules.position.bank[rival] + rules.bonus(rival) + roll, Survey(census, rival)
            if route := survey.route(goals, census.essentials(rival), purse - max(least, worst[0])):
                worst = purse - route.bank, rival
    return worst
