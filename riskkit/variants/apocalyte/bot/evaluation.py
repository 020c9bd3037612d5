"""What a position is worth to the players, territory by territory, counted in armies."""

from math import inf

from riskkit.caching import cached_property
from riskkit.variants.apocalyte.bot import sites
from riskkit.variants.apocalyte.bot.hauling import FAR, Haul, distance_table, hauls
from riskkit.variants.apocalyte.bot.prospects import MOST, odds_in, part_chances
from riskkit.variants.apocalyte.bot.sites import Front, Site, Threats
from riskkit.variants.apocalyte.bot.weights import Weights
from riskkit.variants.apocalyte.rules import World
from riskkit.variants.apocalyte.scenarios import Aliens, Infection, Meteor

BOLDNESS = 0.4  # one of the horde is worth at least this share of the players' armies for each of them
REMOTE = 5  # borders


class Appraisal:
    """What the horde is worth to one player. That is all that the decisions of a fight need."""

    def __init__(self, world: World, seat: int, weights: Weights) -> None:
        self.world, self.seat, self.position, self.weights = world, seat, world.position, weights
        position, scenario = world.position, world.scenario
        self.closed = [
            name
            for name in position.markers
            if (barrier := scenario.barrier(world, name)) and not barrier.supplies_open
        ]
        self.hauling = isinstance(scenario, Meteor)  # rioters matter only where they hold supplies up
        self.walls = tuple([name for name in self.closed if self.hauling or position.horde[name]])
        self.ships = tuple(position.markers) if isinstance(scenario, Aliens) else ()

    @cached_property
    def kill(self) -> float:
        if self.hauling:
            return self.weights.rioter
        armies, horde = sum(map(sum, self.position.armies.values())), sum(self.position.horde.values())
        return max(self.weights.kill, min(BOLDNESS * armies / max(horde, 1), 8))

    @cached_property
    def hauls(self) -> dict[str, list[Haul]]:
        return hauls(self.world, distance_table(self.world.board, self.walls), self.weights.spare_supplies)

    def clearing(self, name: str) -> float:
        """What it is worth to rid a territory of the horde."""
        if self.hauling:
            return self.weights.haul_step * sum([haul.supplies for haul in self.hauls.get(name, ())])
        return self.weights.clearing + self.weights.mothership * (name in self.ships)


class Evaluation(Appraisal):
    """One player's judgment of where armies and supplies are of use."""

    def __init__(self, world: World, seat: int, weights: Weights) -> None:
        super().__init__(world, seat, weights)
        position, scenario, options = world.position, world.scenario, world.options
        self.distance, self.wanted = distance_table(world.board, self.walls), self.hauls
        self.researching = isinstance(scenario, Infection) and not world.has_cure
        parts: tuple[float, ...] = ()
        if self.researching and isinstance(scenario, Infection):
            parts = part_chances(scenario.cure_roll(options))
        self.stakes = sites.known_stakes(
            weights,
            odds_in(world, weights),
            self.kill,
            parts,
            options.combat_rounds,
            options.supplies_per_move,
        )
        horde, ships = position.horde, self.ships
        self.targets = {  # the fronts that are worth a journey
            name: self.front(name)
            for name in (self.wanted if self.hauling else horde)
            if (horde[name] or name in ships) and name not in self.closed
        }
        self.errands = tuple(  # where supplies are waiting for armies
            [
                name
                for name, wanted in self.wanted.items()
                if sum(position.armies[name]) < (1 if wanted[0].depot == name else 2 + horde[name])
            ]
        )
        self.threats = {} if self.hauling or isinstance(scenario, Infection) else self._threats()
        self.outlooks = sites.known_outlooks(
            weights, world.board, self.walls, tuple(self.targets), self.errands, ships
        )
        self._sites: dict[str, Site] = {}

    def _threats(self) -> dict[str, Threats]:
        """The moves that the horde may make on each territory that is free of it."""
        armies, horde, threats = self.position.armies, self.position.horde, dict[str, Threats]()
        stacks = [name for name, count in horde.items() if count >= 2 and not any(armies[name])]
        for source in stacks:
            if beside := [name for name in self.world.board.neighbors[source] if any(armies[name])]:
                chance = min(1, self.world.options.horde_moves / len(stacks)) / len(beside)
                threat = chance, (horde[source] + 1) // 2
                for name in beside:
                    threats[name] = (*threats.get(name, ()), threat)
        return threats

    def front(self, name: str) -> Front:
        position = self.position
        return sites.known_front(
            self.stakes,
            self.clearing(name),
            position.horde[name],
            position.supplies[name],
            *position.armies[name],
        )

    def site(self, name: str) -> Site:
        if name in self._sites:
            return self._sites[name]
        position, targets = self.position, self.targets
        site = self._sites[name] = Site(
            self.stakes, self.seat, position.armies[name], position.supplies[name]
        )
        site.waiting, site.wanted = name in self.errands, name in self.wanted if self.wanted else None
        if position.horde[name] or name in self.ships:
            site.front = targets[name] if name in targets else self.front(name)
        else:
            site.front, site.threats = None, self.threats.get(name, ())
            site.outlook = outlook = self.outlooks[name]
            site.nearest = [(share, targets[target]) for share, target in outlook.targets]
        site.now = site.worth(0, 0)
        return site

    def gain(self, name: str, armies: int) -> float:
        """What it is worth to add some of one's own armies to a territory."""
        site = self.site(name)
        return site.worth(armies, 0) - site.now

    def hope(self, name: str) -> float:
        """About the most that one army could add to a territory. More add as the root of their number."""
        weights, steps = self.weights, self.outlooks.to_nearest.get(name, FAR)
        if weights.hope is None or not steps or name in self.threats or self.position.horde[name]:
            return inf
        return weights.hope * weights.per_step**steps

    def is_remote(self) -> bool:
        """Whether every army that can move is far from all that needs doing."""
        goals = (*self.targets, *self.errands)
        stacks = (self.distance[name] for name, armies in self.position.armies.items() if sum(armies) > 1)
        return not self.hauling and all(steps[goal] >= REMOTE for steps in stacks for goal in goals)

    def lacks_supplies(self) -> bool:
        """Whether every fight needs supplies to be won, and no stack has enough."""

        def winnable(armies: int, load: int) -> bool:
            return any(each.is_winnable(armies, load) for each in self.targets.values())

        position, most = self.position, self.world.supplies_per_move
        if self.wanted or winnable(MOST, 0) or not winnable(MOST, most):
            return False
        return not any(
            winnable(max(armies) - 1, min(position.supplies[name], most))
            for name, armies in position.armies.items()
            if max(armies) > 1 and not position.horde[name]
        )

    def open_to(self, targets: list[str], source: str) -> list[str]:
        """The targets that are not plainly out of the question."""
        if self.position.horde[source]:
            armies = self.position.armies
            targets = [name for name in targets if 0 < armies[name][self.seat] == max(armies[name])]
        return [name for name in targets if name not in self.closed] if self.closed else targets

    def hauled(self, source: str, target: str, supplies: int) -> tuple[float, str | None]:
        """What carrying supplies does for the depots, and the depot that it brings them nearer to."""
        if not (wanted := self.wanted.get(source)):
            return 0, None
        depot = None
        steps = [0] * min(supplies, self.position.supplies[source] - sum(haul.supplies for haul in wanted))
        for haul in wanted:
            closer = self.distance[source][haul.depot] - self.distance[target][haul.depot]
            steps += [closer if closer else -1] * haul.supplies
            depot = haul.depot if closer > 0 else depot
        worth = self.weights.haul_step * sum(sorted(steps, reverse=True)[:supplies])
        if depot and depot != target:
            worth *= max(0.1, 1 - self.weights.near_first * self.distance[target][depot])
            worth -= self.weights.blocked * supplies * min(self.position.horde[target], 3)
        return worth, depot
