"""One player's side of a position, and quick odds for the planner."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress

from riskkit.odds import Combat, battle
from riskkit.variants.space.combat import Fleet, FleetCombat, Unit, line_up
from riskkit.variants.space.rules import SpaceRules
from riskkit.variants.space.state import Ship, ShipKind

LARGEST_FLEET = 12  # larger fleets are scaled down before their odds are worked out
Region = tuple[str, ...]  # land that infantry can cross on foot


@dataclass(frozen=True)
class Style:
    """The weights of a plan. The defaults are the planner's."""

    attacks_at: float = 0.6  # the least chance of an attack on land
    attacks_when_full: float = 0.4  # a full territory or transport cannot wait for more
    sails_at: float = 0.66  # the share of one transport's capacity that makes an invasion
    most_idle: int = 3  # with so many empty transports, wherever they are, a port builds battleships
    # Only the named styles heed the rest.
    warships: int = 0  # built for each transport
    risk: float = 0.45  # the greatest danger into which a transport is launched or leaves its harbor
    reserve: float = 0.7  # the infantry who stay home for each one that could land there
    hunger: float = 0.6  # what an enemy's loss in space is worth, against one of our own


@lru_cache(maxsize=8192)
def ground_win(combat: Combat, attackers: int, defenders: int) -> float:
    return float(battle(attackers, defenders, combat).win)


@lru_cache(maxsize=8192)
def fleet_win(combat: FleetCombat, attack: Fleet, defense: Fleet) -> float | None:
    """The chance that the attackers clear the cell, if it can be counted."""
    ends = combat.odds(attack, defense)
    return float(ends.chance(lambda end: not end[1])) if ends else None


@lru_cache(maxsize=8192)
def rough_fleet_win(combat: FleetCombat, attack: Fleet, defense: Fleet) -> float:
    while max(*Counter(attack).values(), *Counter(defense).values()) > LARGEST_FLEET:
        attack, defense = (
            line_up(unit for unit, count in Counter(fleet).items() for _ in range((count + 1) // 2))
            for fleet in (attack, defense)
        )
    chance = fleet_win(combat, attack, defense)
    return len(attack) / len(attack + defense) if chance is None else chance


@lru_cache(maxsize=16)
def _shipyard(kinds: tuple[ShipKind, ...], speed: int) -> tuple[dict[str, Unit], Unit, Unit]:
    """Each kind of ship by name, the strongest warship, and the transport that moves the most."""
    warship = max(kinds, key=lambda kind: (not kind.capacity, kind.attack + kind.defense))
    transport = max(kinds, key=lambda kind: kind.capacity * (kind.speed or speed))
    return {kind.name: Unit.of(kind) for kind in kinds}, Unit.of(warship), Unit.of(transport)


_lined_up = lru_cache(maxsize=1024)(line_up)


class Survey:
    """What the plans for ships and for infantry both ask."""

    style = Style()

    def __init__(self, rules: SpaceRules, seat: int) -> None:
        self.rules, self.seat, self.chart, self.options = rules, seat, rules.chart, rules.options
        position = self.position = rules.position
        self.owner, self.armies, self.ships = position.owner, position.armies, position.ships
        self.land = rules.land_of(seat)
        self.cells: list[str] = []
        self.enemies: list[str] = []  # the cells that others hold
        for cell in compress(self.ships, self.ships.values()):
            (self.cells if self.owner[cell] == seat else self.enemies).append(cell)
        self._resistance: dict[Region, int] = {}
        self._holders: dict[Region, list[int | None]] = {}

    def foes(self, place: str) -> list[str]:
        """The land next to a territory or cell that is not ours."""
        owner, seat = self.owner, self.seat
        return [name for name in self.chart.shores[place] if owner[name] != seat]

    def resistance(self, region: Region) -> int:
        """The infantry and territories of others in a region: about what it costs to take."""
        if (total := self._resistance.get(region)) is None:
            total = 0
            for name in region:
                if self.owner[name] != self.seat:
                    total += self.armies[name] + 1
            self._resistance[region] = total
        return total

    def is_safe(self, territory: str) -> bool:
        """Whether nobody else holds land in this territory's region."""
        return not self.resistance(self.chart.region_of[territory])

    def spare(self, territory: str) -> int:
        """The infantry that can leave our territory for a ship."""
        count = self.armies[territory] - 1
        return count if count and self.is_safe(territory) else 0

    def strength(self, region: Region) -> int:
        """Our infantry in a region that can march."""
        total = 0
        for name in region:
            if self.owner[name] == self.seat:
                total += self.armies[name] - 1
        return total

    def cargo(self, cell: str) -> int:
        total = 0
        for ship in self.ships[cell]:  # quicker than sum, for so few
            total += ship.cargo
        return total

    def room_aboard(self, cell: str) -> int:
        """The most infantry that one ship in a cell can take."""
        return max(map(self.rules.room_aboard, self.ships[cell]))

    def prize(self, territory: str) -> float:
        """What taking a territory is worth, roughly in infantry."""
        region = self.chart.region_of[territory]
        if (holders := self._holders.get(region)) is None:
            holders = self._holders[region] = [self.owner[name] for name in region]
        left = len(holders) - holders.count(self.seat)
        breaks_planet = holders.count(self.owner[territory]) == len(holders)
        return 1 + 3 * (territory in self.chart.ports) + 4 / left + 2 * breaks_planet

    def prize_of(self, region: Region) -> int:
        return 4 * (region in self.chart.port_regions)

    def has_home(self) -> bool:
        return any(map(self.is_safe, self.land))


class FleetSurvey(Survey):
    """Adds the fleets, as estimates count them: without their cargo."""

    def __init__(self, rules: SpaceRules, seat: int) -> None:
        super().__init__(rules, seat)
        self.units, self.warship, self.transport = _shipyard(
            tuple(rules.kinds.values()), self.options.ship_speed
        )
        self.capacity = self.transport.capacity or 1

    def distance(self, source: str, goal: str) -> int:
        return self.chart.distances[source].get(goal, len(self.chart.cells))

    def fleet(self, ships: Iterable[Ship]) -> Fleet:
        return _lined_up(tuple([self.units[ship.kind] for ship in ships]))

    def warships(self, cell: str) -> Fleet:
        return self.fleet([ship for ship in self.ships[cell] if not self.units[ship.kind].capacity])

    def chance(self, source: str, attack: Fleet, cell: str, defense: Fleet) -> float:
        """About the chance that one fleet clears another out of a cell, if they met now."""
        if not attack:
            return 0.0
        fight = self.rules.fight(self.owner[source], source, cell)
        if fight.attacker != self.seat:
            fight = fight._replace(defender=self.seat)
        return rough_fleet_win(self.rules.fleet_combat(fight), attack, defense)

    def danger(self, cell: str, fleet: Fleet) -> float:
        """The worst chance that enemy warships within reach destroy a fleet in this cell."""
        near = [each for each in self.enemies if self.distance(each, cell) <= 2]
        return max([self.chance(each, self.warships(each), cell, fleet) for each in near], default=0.0)
