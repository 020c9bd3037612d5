"""The styles against mutants: contain them, shelter the fallout, and then sweep them all in one round.

Land beside a ground zero cannot be held without two supplies, so it is taken only with them or for the win.
"""

from collections.abc import Iterator

from riskkit.caching import cached_property
from riskkit.kit import Advice, Move, Place, distances_from
from riskkit.kit.hordes import March
from riskkit.variants.apocalypse.actions.building import Prepare
from riskkit.variants.apocalypse.bot.assaults import Assaults
from riskkit.variants.apocalypse.bot.front import AgainstMutants
from riskkit.variants.apocalypse.bot.hauling import Depot
from riskkit.variants.apocalypse.bot.routes import FAR, Distances
from riskkit.variants.apocalypse.bot.strategy import Ideas
from riskkit.variants.apocalypse.rules.combats import ATTACK_DICE, USEFUL_SUPPLIES
from riskkit.variants.apocalypse.scenarios.mutants import fallout
from riskkit.variants.apocalypse.state import Engagement

# In armies.
PER_MUTANT, PER_TERRITORY = 0.7, 1.2  # what a sweep uses up
SLACK = 1.0  # that a sweep may always lack
LARGEST_SWEPT = 8  # a larger stack outlasts the attacks that one round allows
BREEDING_GROUND = 1.8  # a territory of theirs that borders the players, and so grows
SHELTER = 5.0
LAST_STAND = 6.0  # clearing a territory in a sweep
HAUL = 1.5  # a supply that comes a step nearer to where it shelters
MAKING = 3  # a new supply, in steps
RESCUE = 1.3  # an army that would mutate


class Containment(Assaults, AgainstMutants):
    supply_at_risk = 0.5

    @cached_property
    def fallout(self) -> frozenset[str]:
        zeros = tuple(self.position.markers) if self.world.options.radiation else ()
        return fallout(self.world.board, zeros)

    def lacks(self, name: str) -> int:
        """The supplies that a territory needs before an army can stay there."""
        position = self.position
        if name not in self.fallout or name in position.markers:
            return 0
        return max(USEFUL_SUPPLIES - position.supplies[name] - (name in position.headquarters), 0)

    @cached_property
    def shortfalls(self) -> list[tuple[float, list[str]]]:
        """Each group of mutant territories, and the armies that those yet to play lack to sweep it."""
        position, borders = self.position, self.world.borders
        horde = {name: count for name, count in position.horde.items() if count}
        links = {name: [other for other in borders[name] if other in horde] for name in horde}
        found: list[tuple[float, list[str]]] = []
        done: set[str] = set()
        for name in horde:
            if name not in done:
                done.update(group := list(distances_from(links, [name])))
                force = 0
                for place in {other for each in group for other in (each, *borders[each])}:
                    armies, stays = position.armies[place], place not in horde
                    force += sum([armies[seat] - stays for seat in self.yet_to_play if armies[seat]])
                need = sum(PER_MUTANT * horde[each] + PER_TERRITORY for each in group)
                found.append((self.style.margin * need - force, group))
        return found

    @cached_property
    def yet_to_play(self) -> list[int]:
        """Before the mutants' next turn."""
        order = self.position.order
        seats = (order * 2)[order.index(self.position.player) :]
        return [seat for seat in seats[: seats.index(None)] if seat is not None]

    @cached_property
    def sweeping(self) -> bool:
        """Whether the mutants might all be killed in this round."""
        if max(self.position.horde.values()) > LARGEST_SWEPT:
            return False
        lacking = sum(max(short, 0) for short, _ in self.shortfalls)
        clean = sum(not count for count in self.position.horde.values()) - len(self.position.markers)
        income = clean / self.world.options.territories_per_army / len(self.world.names)
        placed = self.prompt.kind not in ("build", "place")
        return lacking <= max((income + self.style.daring) * (len(self.yet_to_play) - placed), 0) + SLACK

    @cached_property
    def urgent(self) -> list[str]:
        """The mutants outside the fallout who are worth hunting."""
        found = (name for name, count in self.position.horde.items() if count and not self.lacks(name))
        return [] if self.sweeping else [name for name in found if self.prize(name) > 0]

    @cached_property
    def to_front(self) -> Distances:
        short = [name for lacking, group in self.shortfalls if lacking > 0 for name in group]
        return self.distances(self.urgent or short or self.world.scenario.targets(self.world), walls=False)

    def idle(self, source: str, spare: int) -> int:
        """Armies that a sweep will need stay beside their mutants, unless others have broken out nearby."""
        if self.urgent and self.to_front.get(source, FAR) <= self.world.options.moves:
            return spare
        near = set(self.exits[source])
        return int(
            min([spare, *(-lacking for lacking, group in self.shortfalls if not near.isdisjoint(group))])
        )

    @cached_property
    def project(self) -> Depot | None:
        """The territory that this player shelters next, and the supplies for it."""
        position, found = self.position, []
        supplies = [name for name in self.held for _ in range(self.free_supplies(name))]
        for site in self.fallout:
            if lacking := self.lacks(site):
                steps = self.distances([site], walls=False)
                fresh = MAKING + min([steps.get(name, FAR) for name in self.homes], default=FAR)
                near = [
                    name for name in supplies if name != site and steps.get(name, 2 * FAR) <= fresh + MAKING
                ]
                sources = sorted(near, key=steps.__getitem__)[:lacking]
                effort = sum(map(steps.__getitem__, sources)) + (lacking - len(sources)) * fresh
                trouble = (
                    position.horde[site] / 2
                    + 2 * self.woken(site)
                    + sum(map(self.lacks, self.exits[site])) / 2
                )
                found.append(Depot(effort + trouble, site, sources, lacking - len(sources)))
        return min((each for each in found if each.effort < FAR), default=None)

    def is_safe(self, territory: str) -> bool:
        return super().is_safe(territory) and (self.sweeping or not self.lacks(territory))

    def may_storm(self, territory: str, armies: int) -> bool:
        return super().may_storm(territory, armies) and (self.sweeping or not self.lacks(territory))

    def escort(self, target: str) -> int:
        return max(self.position.horde[target] + 1 - self.troops(target), 1)

    def free_supplies(self, source: str) -> int:
        position = self.position
        kept = USEFUL_SUPPLIES - (source in position.headquarters)
        held = position.supplies[source]
        return held - kept if source in self.fallout and held >= kept else held

    def woken(self, target: str) -> int:
        """How many mutant territories would come to border the players, and so breed, if it were taken."""
        position, borders = self.position, self.world.borders
        return sum(
            all(other == target or not any(position.armies[other]) for other in borders[name])
            for name in borders[target]
            if position.horde[name]
        )

    def prize(self, target: str) -> float:
        if self.sweeping:
            return LAST_STAND
        worth = self.style.land / 2 - 1 + BREEDING_GROUND * (1 - self.woken(target))
        return worth + SHELTER * (target in self.fallout) + self.position.supplies[target]

    def is_target(self, fight: Engagement) -> bool:
        return self.sweeping or not (self.lacks(fight.target) or fight.target in self.position.markers)

    def is_welcome(self, move: Move) -> bool:
        assert isinstance(move, March)
        leaves = self.idle(move.source, move.armies) >= move.armies
        keeps = move.supplies <= self.free_supplies(move.source)
        return (
            leaves
            and keeps
            and (self.sweeping or not (self.lacks(move.target) or self.free_supplies(move.source)))
        )

    def ideas(self) -> Ideas:
        if self.turn.moves and self.turn.supply_moves and not self.sweeping:
            yield from self.shelters()
        yield from super().ideas()

    def shelters(self) -> Ideas:
        """The first movement of those that bring a territory its supplies and outnumber its mutants."""
        position, turn, spares = self.position, self.turn, self.spares()
        carriers = {name: min(self.free_supplies(name), spare) for name, spare in spares.items()}
        sites = dict.fromkeys(site for name, loads in carriers.items() if loads for site in self.exits[name])
        for site in sorted(
            sites, key=lambda name: (self.lacks(name), -self.troops(name), position.horde[name])
        ):
            near = sorted((name for name in spares if site in self.exits[name]), key=spares.__getitem__)
            sources = [name for name in near[::-1] for _ in range(carriers[name])][: self.lacks(site)]
            if not 0 < self.lacks(site) == len(sources) <= min(turn.moves, turn.supply_moves):
                continue
            wanted = position.horde[site] + 1 + (position.horde[site] > 1) - self.troops(site)
            force = sum(spares[name] for name in set(sources))
            reason = f"Two supplies will shelter {site} from the radiation."
            if force >= wanted:
                first, room = sources[0], self.marching.room(site)
                armies = min(spares[first] - sources[1:].count(first), max(wanted, 1), room or FAR)
                if room is None or room >= len(sources):
                    yield Advice(March(first, site, armies, 1), reason)
            elif len(sources) < turn.moves:
                for name in near:
                    if name not in sources and force + spares[name] >= wanted:
                        yield Advice(March(name, site, min(spares[name], wanted)), reason)

    def errands(self, busy: set[str]) -> list[tuple[float, Advice]]:
        found = super().errands(busy)
        if self.sweeping:
            return found
        spares = self.spares()
        if project := self.project:
            found = [each for each in found if each[1].move.path[0] not in project.sources]
            found += self.hauls(project, {name: n for name, n in spares.items() if name not in busy})
        for source, armies in spares.items():
            load = min(self.free_supplies(source), self.marching.most_supplies(source))
            for name in filter(self.is_safe, self.exits[source]) if self.lacks(source) else ():
                room = self.marching.room(name)
                if going := armies if room is None else min(armies, room):
                    worth = RESCUE * min(going, ATTACK_DICE) - 0.1 * min(self.to_front.get(name, FAR), 5)
                    reason = f"These armies would mutate in {source}."
                    found.append(
                        (worth - 0.3 * (room is not None), Advice(March(source, name, going, load), reason))
                    )
        return found

    def hauls(self, project: Depot, spares: dict[str, int]) -> Iterator[tuple[float, Advice]]:
        """Bring the supplies to the border of the site, and enough armies to take it."""
        _, site, sources, _ = project
        steps, reason = self.distances([site], walls=False), f"This will help to shelter {site}."
        force = sum(count for name, count in spares.items() if steps.get(name) == 1 or name in sources)
        for source, armies in spares.items():
            if steps.get(source, 0) <= 1:
                continue
            if source in sources:
                share = -(-armies // sources.count(source))
                yield from ((HAUL, Advice(move, reason)) for move in self.marches(source, steps, share, 1))
            elif sources and armies > 1 and force <= self.position.horde[site] + 1:
                worth = HAUL * min(armies / 5, 1) / (steps[source] - 1)
                yield from ((worth, Advice(move, reason)) for move in self.marches(source, steps, armies))

    def heading(self, source: str) -> tuple[Distances, int]:
        if not self.sweeping and (project := self.project):
            steps = self.distances([project.site], walls=False)
            if source in project.sources or self.to_front.get(source, FAR) > steps.get(source, FAR):
                return steps, int(source in project.sources)
        return super().heading(source)

    def build(self) -> Ideas:
        project = None if self.sweeping else self.project
        if project and project.lacking:
            steps = self.distances([project.site], walls=False)
            home = min(self.homes, key=lambda name: steps.get(name, FAR))
            forgone = max(self.prompt.details["armies"] / max(self.style.supply, 1), 1)
            if home == project.site or sum(self.spares().values()) >= self.style.reserve * forgone:
                yield Advice(Prepare(home), f"Supplies will shelter {project.site} from the radiation.")
        yield from (each for each in super().build() if not isinstance(each.move, Prepare))

    def place(self, room: list[str], left: int) -> Advice:
        if self.sweeping:
            return super().place(room, left)
        room = [name for name in room if not self.lacks(name)] or room
        project = self.project
        if project and (stores := [name for name in project.sources if name in room]):
            best = min(stores, key=self.troops)
            if self.troops(best) <= project.sources.count(best):
                return Advice(
                    Place(best, min(left, 2)), f"These armies will carry a supply to {project.site}."
                )
            if not any(self.prospects(name, left) > 1 for name in room):
                return Advice(Place(best, left), f"These armies will help to shelter {project.site}.")
        return super().place(room, left)

    def reason_to_stay(self, source: str, target: str) -> str:
        if self.lacks(target) and not (self.sweeping and self.beside(target)):
            return "Few armies should stay beside a ground zero."
        return "" if self.lacks(source) and not self.sweeping else super().reason_to_stay(source, target)
