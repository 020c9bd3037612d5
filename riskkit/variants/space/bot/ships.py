"""The planner's ships: what to build, whom to carry, where to fly and when to engage."""

from collections.abc import Mapping
from functools import lru_cache

from riskkit.engine import Decision
from riskkit.kit import Advice, distances_from
from riskkit.odds.display import percent
from riskkit.variants.space.actions.fleets import Engage, Fly
from riskkit.variants.space.actions.shipping import Build, Load, Unload, Unloading
from riskkit.variants.space.bot.survey import FleetSurvey, fleet_win
from riskkit.variants.space.chart import Chart
from riskkit.variants.space.combat import Fleet, transports

STEP_COST = 5  # a cell of distance counts as so many defenders


@lru_cache(maxsize=2048)
def steps_around(chart: Chart, blocked: tuple[str, ...], goal: str) -> Mapping[str, int]:
    """The moves to a goal from each cell that can reach it without entering a blocked one."""
    return distances_from(chart.approaches | dict.fromkeys(blocked, ()), [goal])


class ShipPlan(FleetSurvey):
    _beaches: dict[str, float] | None = None

    def supply(self, cell: str) -> int:
        """The infantry that could board in a cell."""
        return sum([self.spare(name) for name in self.chart.shores[cell] if self.owner[name] == self.seat])

    def build(self) -> Advice | None:
        for port, cells in self.rules.launches(self.seat):
            cell = max(cells, key=lambda cell: self.supply(cell) + 5 * len(self.ships[cell]))
            if self.needs_transport(port, cell):
                return Advice(Build(port, cell, self.transport.kind), "Infantry are waiting for a ship.")
            return Advice(Build(port, cell, self.warship.kind), "A warship guards the transports.")
        return None

    def needs_transport(self, port: str, cell: str) -> bool:
        capacity, ships = self.capacity, self.position.ships_of(self.seat)
        if transports(self.fleet(ship for ship in ships if not ship.cargo)) >= self.style.most_idle:
            return False
        if sum(ship.cargo for ship in ships) > sum(map(self.resistance, self.chart.regions)) + capacity:
            return False
        near = (each for each in self.cells if self.distance(each, cell) <= 1)
        room = sum(self.rules.room_aboard(ship) for each in near for ship in self.ships[each])
        region = self.chart.region_of[port]
        waiting = self.strength(region) - self.resistance(region) - room
        fleet = (*self.warships(cell), self.transport)
        return waiting >= capacity * (0.25 if self.danger(cell, fleet) < 0.4 else 1.5)

    def load(self) -> Advice | None:
        for cell in self.cells:
            for name in self.chart.boarding[cell]:
                spare = self.owner[name] == self.seat and self.spare(name)
                if spare and (room := self.room_aboard(cell)):
                    reason = f"Nobody threatens {name} by land, so its infantry can invade."
                    return Advice(Load(name, cell, min(room, spare)), reason)
        return None

    def unload(self, prompt: Decision) -> Advice | None:
        for cell in self.cells:
            for name in self.chart.shores[cell] if self.cargo(cell) else ():
                if self.owner[name] == self.seat and self.foes(name) and (room := self.rules.room_in(name)):
                    # It is asked about public things only, so it need not be copied.
                    for action in (each for each in prompt.choices if isinstance(each, Unloading)):
                        loaded = self.rules.holds(cell, loading=False)
                        if count := min(room, max(action.free_cargo(cell, place, name) for place in loaded)):
                            return Advice(Unload(cell, name, count), f"{name} is on the front.")
        return None

    def is_beach(self, cell: str) -> bool:
        """Whether infantry can join a fight from a cell."""
        return not all(map(self.is_safe, self.chart.shores[cell]))

    def beaches(self) -> dict[str, float]:
        """For each beach, roughly how many defenders await the infantry."""
        if self._beaches is None:
            costs: dict[str, float] = {}
            for region in filter(self.resistance, self.chart.regions):
                cost = max(self.resistance(region) - self.strength(region), 0) / 2 - self.prize_of(region)
                for name in region:
                    costs[name] = cost + self.armies[name] / 4 * (self.owner[name] != self.seat)
            self._beaches = {}
            for cell in self.chart.orbits:
                if ashore := [costs[name] for name in self.chart.shores[cell] if name in costs]:
                    self._beaches[cell] = min(ashore) + (
                        cell in self.enemies and 3 * len(self.warships(cell))
                    )
        return self._beaches

    def harbor_for(self, cell: str) -> str:
        """Where an empty transport finds infantry."""
        safe = {name for name in self.land if self.is_safe(name)}
        homes = [goal for goal in self.chart.orbits if not safe.isdisjoint(self.chart.shores[goal])]
        return max(
            homes,
            key=lambda goal: min(self.supply(goal), self.capacity) - 3 * self.distance(cell, goal),
            default=cell,
        )

    def fly(self) -> Advice | None:
        for cell, _ in self.rules.flights(self.seat):
            goal, reason = self.errand(cell)
            if goal != cell and (step := self.next_cell(cell, goal)):
                return Advice(Fly(cell, step), reason)
        return None

    def errand(self, cell: str) -> tuple[str, str]:
        """Where the fleet in a cell is bound, and why."""
        fleet, cargo = self.fleet(self.ships[cell]), self.cargo(cell)
        if self.enemies and not any(map(self.is_beach, self.chart.orbits)):
            goal = min(self.enemies, key=lambda each: (not self.cargo(each), self.distance(cell, each)))
            return goal, f"The last enemies are in {goal}."
        at_beach = cargo and self.is_beach(cell)
        if at_beach or cargo >= self.style.sails_at * self.capacity or (cargo and not self.has_home()):
            costs = {at: cost + STEP_COST * self.distance(cell, at) for at, cost in self.beaches().items()}
            goal = min(costs, key=costs.__getitem__, default=cell)
            return goal, f"The best place for {cargo} infantry to invade is beside {goal}."
        if transports(fleet):
            goal = self.harbor_for(cell)
            return goal, f"Infantry can board in {goal}."
        if convoys := [each for each in self.cells if self.cargo(each) and self.distance(cell, each) <= 2]:
            goal = max(convoys, key=self.cargo)
            return goal, f"The transport in {goal} needs an escort."
        for goal in sorted(self.enemies, key=lambda at: STEP_COST * self.distance(cell, at) - self.cargo(at)):
            if self.dares(cell, fleet, goal):
                return goal, f"The ships in {goal} can be beaten."
        goal = self.harbor_for(cell)
        return goal, f"The fleet gathers in {goal}."

    def next_cell(self, cell: str, goal: str) -> str | None:
        """The next cell on the way, around enemies if there is a way around, and by the safest lane."""
        steps = steps_around(self.chart, tuple([each for each in self.enemies if each != goal]), goal)
        if cell not in steps:
            steps = {each: self.distance(each, goal) for each in (cell, *self.chart.lanes[cell])}
        nearer = [n for n in self.chart.lanes[cell] if steps.get(n, steps[cell]) < steps[cell]]
        free = [each for each in nearer if self.rules.is_open(self.seat, each)]
        if len(free) > 1:
            fleet = self.fleet(self.ships[cell][place] for place in self.rules.able_to_fly(cell))
            return min(free, key=lambda each: self.danger(each, fleet))
        return free[0] if free else None

    def dares(self, cell: str, fleet: Fleet, target: str) -> bool:
        """Whether an enemy fleet is worth attacking. Cargo makes it worth a greater risk."""
        least = 0.55 - 0.3 * min(self.cargo(target) / self.capacity, 1)
        return self.chance(cell, fleet, target, self.fleet(self.ships[target])) >= least

    def engage(self) -> Advice | None:
        for cell in self.cells:
            for target in self.chart.lanes[cell]:
                guns = target in self.enemies and self.rules.ready_warships(cell)
                if guns and self.dares(cell, attack := self.fleet(guns.values()), target):
                    ships = tuple(guns) if len(guns) < len(self.position.ready(cell)) else None
                    return Advice(Engage(cell, target, ships=ships), self.why_engage(cell, attack, target))
        return None

    def why_engage(self, cell: str, attack: Fleet, target: str) -> str:
        """A hint gives the exact chance or none, since `chance` only estimates it."""
        rules, fight = self.rules, self.rules.fight(self.seat, cell, target)
        chance = fleet_win(rules.fleet_combat(fight), attack, rules.fleet(self.ships[target], fight.defender))
        if chance is None:
            return f"The warships are enough to risk an attack on {target}."
        return f"The warships clear {target} with a chance of {percent(chance)}."
