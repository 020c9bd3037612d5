"""Gathering the missile's supplies at one site, and keeping the rioters out of it."""

from math import inf

from riskkit.caching import cached_property
from riskkit.kit import Advice, Place
from riskkit.kit.hordes import March
from riskkit.variants.apocalypse.actions.attacking import attack_move
from riskkit.variants.apocalypse.actions.borders import RemoveBarricade
from riskkit.variants.apocalypse.actions.building import Prepare
from riskkit.variants.apocalypse.bot.hauling import Depot, Hauling
from riskkit.variants.apocalypse.bot.routes import FAR, Distances, Names, Roads, roads
from riskkit.variants.apocalypse.bot.strategy import Ideas
from riskkit.variants.apocalypse.rules.combats import ATTACK_DICE
from riskkit.variants.apocalypse.state import Engagement

GUARD = 6  # the troops wanted at the site
HAULING = 0.75  # the share of the movements with supplies that are put to use
NEARBY = 3  # steps
LONGEST = 25  # rounds


class AgainstMeteors(Hauling):
    def shunned(self) -> tuple[str, ...]:
        return tuple(self.position.markers)

    @cached_property
    def depots(self) -> list[Depot]:
        position, needed = self.position, self.world.options.missile_supplies
        sites = dict.fromkeys([*self.supplies, *position.headquarters])
        likely = sorted(sites, key=position.supplies.__getitem__, reverse=True)
        if likely and position.supplies[likely[0]] >= needed / 2 and not position.horde[likely[0]]:
            del likely[1:]
        best, least = [], inf
        for site in likely:
            trouble = (depot := self.depot(site, needed)).effort
            if rioters := position.horde[site]:
                trouble = trouble + rioters + 2 * max(0, 2 * rioters - position.troops(site))
            if trouble < least:
                best, least = [depot], trouble
        return best

    def needs_armies(self) -> bool:
        site = self.depots[0].site if self.depots else None
        if site and self.owns(site):
            return self.position.troops(site) < ATTACK_DICE
        stranded = [name for name, _ in self.errands if self.owns(name) and not self.position.horde[name]]
        return bool(stranded) and not any(map(self.marching.spare, stranded))

    def build(self) -> Ideas:
        position = self.position
        for wall in position.barricades:
            if not position.horde[wall.target]:
                yield Advice(RemoveBarricade(wall.source, wall.target), "The supplies must get through.")
        if self.homes and not self.needs_armies():
            for depot in self.depots:
                steps = self.distances([depot.site])
                home = min(self.homes, key=lambda name: steps.get(name, FAR))
                farthest = FAR if depot.lacking else steps[depot.sources[-1]]
                if steps.get(home, FAR) < farthest and (home == depot.site or self.troops(home) > 1):
                    yield Advice(Prepare(home), f"{depot.site} needs more supplies.")
        yield from super().build()

    def place(self, room: list[str], left: int) -> Advice:
        for depot in self.depots:
            near = [name for name in room if name == depot.site or depot.site in self.exits[name]]
            if near and (
                self.position.horde[depot.site] or (depot.site in room and self.troops(depot.site) < 3)
            ):
                best = depot.site if depot.site in room else max(near, key=self.troops)
                return Advice(Place(best, left), f"{depot.site} must be kept clear of rioters.")
        return super().place(room, left)

    def hauls(self) -> Ideas:
        for source, site in self.errands:
            if (
                self.troops(source)
                and (spare := self.marching.spare(source))
                and self.marching.most_supplies(source)
            ):
                steps, reason = self.distances([site]), f"This brings a supply nearer to {site}."
                share = -(-spare // self.position.supplies[source])
                for armies in dict.fromkeys((share, 1)):
                    yield from (Advice(move, reason) for move in self.marches(source, steps, armies, 1))
                for name in self.exits[source]:
                    if steps.get(name, FAR) < steps[source] and self.is_safe(name):
                        yield Advice(March(source, name, 1, 1), reason + " Its owner can take it on.")

    def fetches(self) -> Ideas:
        """Bring a carrier to a supply that has none."""
        busy = {name for name, _ in self.errands}
        for name, _ in self.errands:
            if (self.troops(name) and self.marching.spare(name)) or not self.is_safe(name):
                continue
            for source in sorted(self.held, key=self.troops, reverse=True):
                if name in self.exits[source] and source not in busy and (spare := self.free(source)):
                    room = self.marching.room(name)
                    if room != 0 or (self.turn.moves > 1 and self.turn.supply_moves):
                        armies = min(spare, room or FAR)
                        yield Advice(March(source, name, armies), f"The supply in {name} needs a carrier.")

    def free(self, source: str) -> int:
        """The armies that can leave without baring a site."""
        spare = self.marching.spare(source)
        if any(depot.site == source and self.position.supplies[source] for depot in self.depots):
            return max(0, min(spare, self.position.troops(source) - GUARD))
        return spare

    def escorts(self) -> Ideas:
        for depot in self.depots:
            steps = self.distances([depot.site, *depot.sources])
            if self.position.troops(depot.site) < GUARD and len(depot.sources) > depot.lacking:
                steps = self.distances([depot.site])
            supplies = self.position.supplies
            idle = [
                name for name, own in self.held.items() if own > 1 and steps.get(name) and not supplies[name]
            ]
            for source in sorted(idle, key=lambda name: -self.troops(name) / steps[name]):
                if (armies := self.free(source)) > 1:
                    for move in self.marches(source, steps, armies):
                        yield Advice(move, f"These armies are needed near {depot.site}.")

    def needed(self) -> list[str]:
        """The territories where rioters hold up the missile."""
        return [name for depot in self.depots for name in (depot.site, *depot.sources)]

    def ideas(self) -> Ideas:
        position = self.position
        for target in filter(position.horde.__getitem__, dict.fromkeys(self.needed())):
            sources = [target] * bool(self.troops(target)) + [
                n for n in self.held if target in self.exits[n] and self.owns(n)
            ]
            fights = [Engagement(self.seat, None, source, target) for source in sources]
            rated = [(self.exchange(fight), fight) for fight in fights if self.attacks.can_fight(fight)]
            for (lost, killed), fight in sorted(rated, key=lambda each: each[0][0] - each[0][1]):
                if killed > lost / 2:
                    yield Advice(attack_move(fight), f"The rioters in {target} hold up the missile.")
        if self.turn.moves and self.turn.supply_moves:
            yield from self.hauls()
        if self.turn.moves:
            yield from self.fetches()
            yield from self.escorts()

    def reason_to_stay(self, source: str, target: str) -> str:
        return "The missile needs its guards." if any(depot.site == source for depot in self.depots) else ""


class Countdown(AgainstMeteors):
    """The site is where the whole team can finish soonest, counting what each player can make."""

    @cached_property
    def depots(self) -> list[Depot]:
        position, needed = self.position, self.world.options.missile_supplies
        sites = dict.fromkeys([*self.workshops, *(n for n in self.supplies if position.supplies[n] > 2)])
        best = min(sites or self.supplies, key=self.rounds_to_fill, default=None)
        return [self.depot(best, needed)] if best else []

    @cached_property
    def riots(self) -> list[str]:
        """Those that the troops there are too few to put down."""
        position = self.position
        return [n for n, count in position.horde.items() if count and 2 * count > position.troops(n) + 1]

    def ways(self, goals: Names, walls: bool = True) -> Roads:
        """Supplies cannot cross a riot, so routes go around them."""
        return roads(self.world.board, (*self.banned, *(n for n in self.riots if n not in goals)), ())

    def rounds_to_fill(self, site: str) -> float:
        """Roughly, how long the missile would take there."""
        world, position, steps = self.world, self.position, self.distances([site])
        lying = [steps[n] + (n != site) * position.horde[n] for n in self.supplies if n in steps]
        nearest: dict[int | None, int] = {}
        for name in self.workshops:
            if name in steps and position.horde[name] < ATTACK_DICE:
                owner, way = position.owner(name), steps[name] + (name != site) * bool(position.horde[name])
                nearest[owner] = min(way, nearest.get(owner, FAR))
        needed, pace = (
            world.options.missile_supplies,
            HAULING * len(world.names) * world.scenario.supply_moves(world),
        )
        made = [way for way in nearest.values() for _ in range(world.options.prepared_supplies)]
        best = float(LONGEST)
        for rounds in range(LONGEST):
            if len(ways := sorted(lying + made * rounds)[:needed]) == needed:
                best = min(best, max(rounds, sum(ways) / max(pace, 1)) + sum(ways) / 50)
            if rounds >= best:
                break
        rioters = position.horde[site]
        return (
            best
            + (rioters + max(0, 2 * rioters - position.troops(site))) / 3
            - position.supplies[site] / needed
        )

    @cached_property
    def to_site(self) -> Distances:
        return self.distances([depot.site for depot in self.depots])

    @cached_property
    def workshop(self) -> str | None:
        """The headquarters where this player makes supplies, or could once its rioters are gone."""
        position, world, steps = self.position, self.world, self.to_site
        lacking = any(depot.lacking or steps[depot.sources[-1]] > 1 for depot in self.depots)
        may_take = len(position.headquarters_of(self.seat)) < world.most_headquarters
        found = {}
        for name in position.headquarters if lacking else ():
            owner = position.owner(name)
            way = steps.get(name, FAR)
            if way <= NEARBY and (owner == self.seat or (owner is None and may_take)):
                found[name] = way + position.horde[name] / 2
        return min(found, key=found.__getitem__, default=None)

    def needed(self) -> list[str]:
        wanted = super().needed()
        return [*wanted[:1], *filter(None, [self.workshop]), *wanted[1:]]

    def free(self, source: str) -> int:
        spare = super().free(source)
        return max(min(spare, self.troops(source) - GUARD), 0) if source == self.workshop else spare

    def build(self) -> Ideas:
        position, home, steps = self.position, self.workshop, self.to_site
        if home in self.homes:
            work = sum(steps[name] for name, _ in self.errands if self.marching.spare(name))
            carriers = self.troops(home) - 1 + sum(self.marching.spare(name) for name in self.exits[home])
            can_haul = carriers and work * (steps[home] - 1) < 2 * self.style.supply
            if can_haul if steps[home] else position.troops(home) >= ATTACK_DICE:
                yield Advice(Prepare(home), "The missile needs more supplies.")
        yield from super().build()

    def place(self, room: list[str], left: int) -> Advice:
        home = self.workshop
        if home and not any(self.position.horde[depot.site] for depot in self.depots):
            if home in room and self.troops(home) < ATTACK_DICE:
                return Advice(Place(home, left), f"The supplies made in {home} need carriers.")
            if self.position.horde[home] and (near := [name for name in room if home in self.exits[name]]):
                return Advice(Place(max(near, key=self.troops), left), f"{home} must be cleared of rioters.")
        return super().place(room, left)

    def staffing(self, least: int) -> Ideas:
        """Bring armies to the workshop, if it has fewer than so many beyond twice its rioters."""
        if (home := self.workshop) and self.troops(home) < least + 2 * self.position.horde[home]:
            steps = self.distances([home])
            idle = {n: self.free(n) for n in self.held if 0 < steps.get(n, FAR) <= NEARBY}
            for source in sorted(idle, key=lambda name: -min(idle[name], GUARD) / steps[name]):
                armies = min(idle[source], GUARD + self.position.horde[home])
                if armies and (source, self.depots[0].site) not in self.errands:
                    for move in self.marches(source, steps, armies):
                        yield Advice(move, f"The headquarters in {home} needs guards and carriers.")

    def fetches(self) -> Ideas:
        yield from self.staffing(2)
        yield from super().fetches()
        yield from self.staffing(GUARD - 1)

    def may_storm(self, territory: str, armies: int) -> bool:
        return (
            territory in self.needed()[:2]
            and armies + self.troops(territory) > self.position.horde[territory] + 1
        )
