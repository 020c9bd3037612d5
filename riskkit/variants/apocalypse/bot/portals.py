"""The race to the portals: every march is weighed by how far it brings supplies, and by what it risks."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from operator import itemgetter

from riskkit.caching import cached_property
from riskkit.kit import Advice
from riskkit.kit.hordes import March
from riskkit.odds import Combat, battle
from riskkit.variants.apocalypse.actions.borders import RemoveBarricade
from riskkit.variants.apocalypse.actions.building import Prepare
from riskkit.variants.apocalypse.actions.defending import Build
from riskkit.variants.apocalypse.bot.hauling import Depot, Hauling, depot_at
from riskkit.variants.apocalypse.bot.routes import FAR, Distances, Names, Roads
from riskkit.variants.apocalypse.bot.strategy import Ideas
from riskkit.variants.apocalypse.rules.combats import useful
from riskkit.variants.apocalypse.state import Engagement

# What things are worth, where 1 is a supply brought one step nearer to its portal. Tuned by playing games.
READY_PORTAL = 2.8
CARRIER = 0.2
BURNED_SUPPLY = 3.0
BURNED_AT_PORTAL = 3.5
EXPOSED_ARMY = 0.04
STEP_TOWARD_NEED = 0.08
SPARE_SUPPLY_STEP = 0.2
PASSING_THROUGH = 0.05
LEAST_GAIN = 0.01
REINFORCEMENT = 0.5
UNGUARDED_HEADQUARTERS = 3
CROWDING = 0.55  # a stack's use grows as this power of its size
MAKING = 6.0  # a new supply, in steps
REMOTE = 9  # the steps counted to what cannot be reached, or does not exist yet
MOST_EXPOSED, MOST_GUARDS = 5, 12


@lru_cache(maxsize=1024)
def _overrun(troops: int, combat: Combat, attacks: int) -> float:
    """The chance that one turn of a demon's attacks kills all the troops."""
    return float(battle(1, troops, combat, rounds=attacks).win)


@dataclass(frozen=True, eq=False)
class Stakes:
    """What every territory is judged by."""

    dice: tuple[Combat, ...]  # of a demon's attack on no supply, on one and on two
    attacks: int
    needed: int  # to close a portal
    caution: float


class Changes(dict[tuple[int, int], float]):
    """What so many more (armies, supplies) would add to the worth of a territory."""

    def __init__(self, stakes: Stakes, threat: float, at_portal: bool, troops: int, stock: int) -> None:
        self.stakes, self.threat, self.at_portal = stakes, threat, at_portal
        self.troops, self.stock, self.now = troops, stock, self.worth(troops, stock)

    def worth(self, troops: int, stock: int) -> float:
        stakes, threat = self.stakes, self.threat
        value = -EXPOSED_ARMY * threat * min(troops, MOST_EXPOSED)
        if not stock:
            return value
        if self.at_portal:
            value += READY_PORTAL * (stock >= stakes.needed and troops > 0)
        else:
            value += CARRIER * min(max(troops - 1, 0), stock)
        if threat:
            attack = stakes.dice[useful(stock)]
            falls = _overrun(min(troops, MOST_GUARDS), attack, stakes.attacks) if troops else 1
            burned = stakes.caution * (BURNED_AT_PORTAL if self.at_portal else BURNED_SUPPLY)
            value -= threat * falls * stock * burned
        return value

    def __missing__(self, change: tuple[int, int]) -> float:
        self[change] = gain = self.worth(self.troops + change[0], self.stock + change[1]) - self.now
        return gain


_stakes, _changes = lru_cache(maxsize=16)(Stakes), lru_cache(maxsize=1024)(Changes)


@lru_cache(maxsize=16)
def _depots(portals: Names, ways: Roads, lying: Names, needed: int, workshops: Names) -> list[Depot]:
    """The portals, the easiest first, and each with the supplies that those before it leave."""
    supplies, depots = list(lying), []

    def depot(site: str) -> Depot:
        return depot_at(site, ways, tuple(supplies), needed, workshops, MAKING)

    waiting = list(map(depot, portals))
    while waiting:
        waiting.remove(best := min(waiting))
        depots.append(best)
        for name in best.sources:
            supplies.remove(name)
        taken = set(best.sources)
        waiting = [each if taken.isdisjoint(each.sources) else depot(each.site) for each in waiting]
    return depots


class AgainstDemons(Hauling):
    def ways(self, goals: Names, walls: bool = False) -> Roads:
        """The planner removes the barricades in its way, so routes ignore them."""
        return super().ways(goals, False)

    @cached_property
    def depots(self) -> list[Depot]:
        portals, needed = tuple(self.position.markers), self.world.options.portal_supplies
        return _depots(portals, self.ways(portals), self.supplies, needed, self.workshops)

    # What a position is worth.

    @cached_property
    def threats(self) -> dict[str, float]:
        """Roughly, how many demons attack in each territory on their next turn."""
        position, near, armies = self.position, self.world.board.neighbors, self.position.armies
        demons = {name: float(count) for name, count in position.horde.items() if count}
        threats = dict.fromkeys(armies, 0.0) | dict.fromkeys(demons, 1.0)
        for name in position.markers:
            demons[name] = demons.get(name, 0) + 1 / len(position.markers)
            threats[name] += 1 / len(position.markers)
        for name, count in demons.items():
            if not any(armies[name]):
                prey = [other for other in near[name] if any(armies[other])]
                for other in near[name]:
                    threats[other] += count / (len(prey) + (other not in prey))
        return threats

    def threat(self, name: str) -> float:
        """Roughly, the chance of an attack."""
        return threat if (threat := self.threats[name]) < 1 else 1.0

    @cached_property
    def stakes(self) -> Stakes:
        scenario, options, site = self.world.scenario, self.world.options, next(iter(self.held))
        own = scenario.settings(self.world, Engagement(None, self.seat, site, site))
        attacks = [scenario.combat(horde="attacker", supplies=n, ties="defender", **own) for n in range(3)]
        return _stakes(tuple(attacks), options.horde_attacks, options.portal_supplies, self.style.caution)

    @cached_property
    def _sites(self) -> dict[str, tuple[Changes, float, int | None]]:
        return {}

    def site(self, name: str) -> tuple[Changes, float, int | None]:
        """What would change a territory's worth, its pull and its room."""
        if (site := self._sites.get(name)) is None:
            site = self._sites[name] = self.changes(name), self.pull(name), self.marching.room(name)
        return site

    def changes(self, name: str) -> Changes:
        position = self.position
        facts = (
            self.threat(name),
            name in position.markers,
            sum(position.armies[name]),
            position.supplies[name],
        )
        return _changes(self.stakes, *facts)

    @cached_property
    def needs(self) -> tuple[Distances, Distances]:
        """The steps to the short-handed supplies, and to the portals."""
        position = self.position
        stores = sorted({name for depot in self.depots for name in depot.sources})
        short = [n for n in stores if position.troops(n) <= 2 * (position.supplies[n] + self.threat(n))]
        return self.distances(short), self.distances(position.markers)

    def pull(self, name: str) -> float:
        """What one army is worth in a territory, for being near those."""
        short, portals = self.needs
        return -STEP_TOWARD_NEED * (short.get(name, REMOTE) + portals.get(name, REMOTE))

    @cached_property
    def to_portals(self) -> dict[str, Distances]:
        return {site: self.distances([site]) for site in self.position.markers}

    def delivery(self, source: str, end: str) -> float:
        """The steps that a supply gains. One that no portal is waiting for counts for little."""
        waiting = [site for name, site in self.errands if name == source]
        ways = map(self.to_portals.__getitem__, waiting or self.position.markers)
        steps = max([way.get(source, FAR) - way.get(end, FAR) for way in ways])
        return steps if waiting else SPARE_SUPPLY_STEP * steps

    # The marches.

    def weighed(self, source: str, spare: int, least: float) -> Iterator[tuple[float, str, int, int]]:
        """The marches that gain more than `least` for each movement: the gain, first step, armies and load.

        Armies come to rest next door, or beyond a territory that they only pass through.
        """
        marching, turn, fewest = self.marching, self.turn, self.marching.fewest(source)
        needed_here = self.world.options.portal_supplies * (source in self.position.markers)
        can_load = self.position.supplies[source] > needed_here and marching.most_supplies(source)
        sizes = sorted([n for n in {fewest, 2, (spare + 1) // 2, spare - 1, spare} if fewest <= n <= spare])
        (at_source, here, _), loads = self.site(source), (0, 1) if can_load else (0,)
        leaving = [((n, load), at_source[-n, -load], n**CROWDING) for n in sizes for load in loads]
        routes = []  # with the fewest armies that take each
        for first in self.exits[source]:
            routes.append((first, first, 1, 1))
            if (room := self.site(first)[2]) is not None and room < spare and turn.moves > 1:
                routes += [(first, end, 2, room + 1) for end in self.exits[first] if end != source]
        for first, end, moves, low in routes:
            at_end, pull, high = self.site(end)
            if high is not None and high < low:
                continue
            nearer = pull - here
            hauled = self.delivery(source, end) if can_load and moves <= turn.supply_moves else None
            for stack, left, use in leaving:
                armies, load = stack
                if armies < low or (high is not None and armies > high) or (load and hauled is None):
                    continue
                gain = (left + at_end[stack] + use * nearer + load * (hauled or 0)) / moves
                if (gain := gain + PASSING_THROUGH * (moves - 1) * load) > least:
                    yield gain, first, armies, load

    def best_marches(self, spares: dict[str, int], least: float) -> Ideas:
        marches = [
            (*each, name) for name, spare in spares.items() for each in self.weighed(name, spare, least)
        ]
        for _, target, armies, load, source in sorted(marches, key=itemgetter(0), reverse=True):
            move = March(source, target, armies, load)
            if load:
                yield Advice(move, "This is the best way to bring a supply to a portal unburned.")
            else:
                yield Advice(move, "These armies will guard or carry the supplies for the portals.")

    # The answers.

    def ideas(self) -> Ideas:
        if self.turn.moves:
            yield from self.best_marches(self.spares(), LEAST_GAIN)

    def move_on(self) -> Ideas:
        source = self.prompt.details["source"]
        return self.best_marches({source: self.held[source]}, -FAR)

    def fresh_supply(self, home: str, depot: Depot) -> float:
        """The steps that a supply prepared at these headquarters would save, less its risks."""
        position, steps = self.position, self.distances([depot.site])
        replaced = REMOTE if depot.lacking else steps[depot.sources[-1]]
        unguarded = home != depot.site and position.troops(home) < 2 + position.supplies[home] / 2
        return replaced - steps.get(home, FAR) - self.threat(home) - UNGUARDED_HEADQUARTERS * unguarded

    def build(self) -> Ideas:
        position = self.position
        for wall in position.barricades:
            beyond = wall.target
            if not position.horde[beyond] or position.troops(beyond) or beyond in position.markers:
                yield Advice(RemoveBarricade(wall.source, beyond), "The supplies must get through.")
        gains = [(self.fresh_supply(home, d), home, d.site) for d in self.depots for home in self.homes]
        if gains:
            gain, home, site = max(gains)
            if gain >= REINFORCEMENT * self.prompt.details["armies"]:
                yield Advice(Prepare(home), f"{site} needs more supplies.")
        yield from super().build()

    def wants_to_oppose(self, fight: Engagement, armies: int, holds: float) -> bool:
        return not self.position.horde[fight.target] and holds > 0.3

    def strengthen(self) -> Advice:
        return Advice(Build("weak"), "Every supply is needed for the portals.")
