"""The styles' war on a horde: each assault is weighed whole, with the scouts and supplies that go first."""

from collections.abc import Iterator
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from riskkit.caching import cached_property
from riskkit.kit import Advice, Move, Place
from riskkit.kit.hordes import March
from riskkit.odds import Combat
from riskkit.variants.apocalypse.actions.attacking import attack_move
from riskkit.variants.apocalypse.actions.building import Prepare
from riskkit.variants.apocalypse.bot.front import AgainstAliens, Front
from riskkit.variants.apocalypse.bot.routes import FAR, Distances
from riskkit.variants.apocalypse.bot.strategy import Ideas
from riskkit.variants.apocalypse.rules.combats import ATTACK_DICE, USEFUL_SUPPLIES
from riskkit.variants.apocalypse.state import Engagement

# What things are worth, in armies.
MOVEMENT = 0.25
STRANDED_SCOUT = 0.8
ADVANCE = 0.15  # one army that comes to the front
MOST_ROLLS, MOST_ARMIES = 5, 9  # that an assault is worked out for


class Outcome(NamedTuple):
    """The chance that an assault clears its target, and on average its losses and the horde's."""

    cleared: float
    lost: float
    killed: float


@lru_cache(maxsize=8192)
def outcome(combat: Combat, armies: int, enemies: int, rolls: int) -> Outcome:
    """An assault that goes on while it has rolls, and at least two dice or one for each enemy."""
    if enemies <= 0 or not rolls or armies <= 0:
        return Outcome(float(enemies <= 0), 0, 0)
    cleared = losses = kills = 0.0
    for (lost, killed), exact in combat.round(armies, enemies).losses.items():
        net, left, chance = killed - lost * (combat.converts == "defender"), armies - lost, float(exact)
        rest = outcome(combat, left, enemies - net, rolls - 1 if left >= min(2, enemies - net) else 0)
        cleared += chance * rest.cleared
        losses += chance * (lost + rest.lost)
        kills += chance * (net + rest.killed)
    return Outcome(cleared, losses, kills)


class Assaults(Front):
    supply_at_risk = 0.3  # the cost of a supply that is left with the horde

    def prize(self, target: str) -> float:
        """What it is worth to clear a territory, besides the kills."""
        return self.style.land

    def escort(self, target: str) -> int:
        """The armies that must go in for the supplies there to count."""
        return 1

    def rolls(self, source: str) -> int:
        return self.world.options.attacks - self.turn.horde_attacks.get(source, 0)

    def gain(self, fight: Engagement, sent: int = 0, load: int = 0, extra: int = 0, rolls: int = 0) -> float:
        """What an assault is worth once some armies and supplies are `sent` in, and with `extra` armies."""
        position, seat, source, target = self.position, self.seat, fight.source, fight.target
        armies = position.attackers(fight) + extra
        rolls = min(rolls or self.rolls(source), MOST_ROLLS)
        position.armies[target][seat] += sent
        position.supplies[target] += load
        try:
            combat, prize = self.world.combat_of(fight), self.prize(target)
        finally:
            position.armies[target][seat] -= sent
            position.supplies[target] -= load
        cleared, lost, killed = outcome(
            combat, min(armies, MOST_ARMIES), min(position.horde[target], MOST_ARMIES), rolls
        )
        stranded = STRANDED_SCOUT * (sent > 0 and target not in self.held) + self.supply_at_risk * load
        return self.style.kill * killed - lost + cleared * prize - (1 - cleared) * stranded

    def openings(
        self, fight: Engagement, moves: int, loads: int, extra: int = 0
    ) -> Iterator[tuple[float, March]]:
        """The movements that could prepare an assault: its worth after all of them, and the first."""
        source, target, position = fight.source, fight.target, self.position
        room = self.marching.room(target)
        spare = min(self.marching.spare(source) + extra, FAR if room is None else room)
        if moves and spare and target not in self.held:
            yield self.gain(fight, 1, 0, extra) - MOVEMENT, March(source, target, 1)
        wanted, escort = USEFUL_SUPPLIES - position.supplies[target], self.escort(target)
        if moves and 1 < escort <= spare and position.supplies[target]:
            yield self.gain(fight, escort, 0, extra) - MOVEMENT, March(source, target, escort)
        for load in range(1, min(moves, loads, wanted, self.free_supplies(source), spare - escort + 1) + 1):
            gain = self.gain(fight, escort + load - 1, load, extra) - MOVEMENT * load
            yield gain, March(source, target, escort, 1)

    def free_supplies(self, source: str) -> int:
        return self.position.supplies[source]

    def is_target(self, fight: Engagement) -> bool:
        return True

    def ideas(self) -> Ideas:
        """First the attacks that no movement would help, then the best movement, then the other attacks."""
        turn, position = self.turn, self.position
        ready: list[tuple[float, Engagement]] = []
        waiting: list[tuple[float, Engagement]] = []
        marches = []
        joined, blind = self.fights()
        for fight in filter(self.is_target, joined + blind):
            gain = self.gain(fight)
            ways = self.openings(fight, turn.moves, turn.supply_moves) if fight.across and turn.moves else ()
            best, move = max(ways, key=itemgetter(0), default=(gain, None))
            if move and (better := best - max(gain, 0)) > 0:
                reason = f"With {'a supply' if move.supplies else 'troops'} inside, your attack is stronger."
                marches.append((better + MOVEMENT, Advice(move, reason)))
            if gain > 0:
                (waiting if best > gain else ready).append((gain, fight))
        opened = {advice.move.path[-1] for _, advice in marches}
        waiting += [each for each in ready if each[1].target in opened]
        yield from self.attacks_of([each for each in ready if each[1].target not in opened])
        if turn.moves:
            marches += self.errands({fight.source for _, fight in waiting})
            yield from (advice for _, advice in sorted(marches, key=itemgetter(0), reverse=True))
        yield from self.attacks_of(waiting)
        if turn.moves:
            yield from (each for each in self.advances() if self.is_welcome(each.move))
        if position.barricades:
            yield from self.sieges(self.to_front, position.horde.__getitem__)

    def is_welcome(self, move: Move) -> bool:
        """Whether to make one of the plain planner's marches with a movement that is left over."""
        return True

    def attacks_of(self, rated: list[tuple[float, Engagement]]) -> Ideas:
        for _, fight in sorted(rated, key=itemgetter(0), reverse=True):
            yield Advice(
                self.attack(fight), f"Thinning the horde in {fight.target} is worth the likely losses."
            )

    def errands(self, busy: set[str]) -> list[tuple[float, Advice]]:
        """The marches that compete with scouts for the turn's movements, each with its worth."""
        steps = self.to_front
        found: list[tuple[float, Advice]] = []
        for source, armies in self.spares().items():
            if armies > 1 and source not in busy:
                found += self.entries(source, armies)
            armies = self.idle(source, armies)
            if armies >= ATTACK_DICE and steps.get(source, 0) > 1 and source not in busy:
                load = min(self.free_supplies(source), self.marching.most_supplies(source))
                for supplies in dict.fromkeys((load, 0)):
                    if leg := self.first_leg(source, steps, armies, supplies):
                        move = March(source, leg[0], armies, supplies)
                        worth = ADVANCE * min(armies, 2 * MOST_ARMIES) / (len(leg) + steps[leg[-1]] / 2)
                        found.append((2 * worth, Advice(move, "These armies are needed at the front.")))
                        break
        return found

    def idle(self, source: str, spare: int) -> int:
        """How many of the spare armies may march off."""
        return spare

    def entries(self, source: str, armies: int) -> Iterator[tuple[float, Advice]]:
        """Armies inside a territory can use its own attacks, and those of every neighbor that one owns."""
        for target in self.beside(source) if self.rolls(source) <= 0 or not self.owns(source) else ():
            if self.troops(target) >= ATTACK_DICE or self.marching.room(target) is not None:
                continue
            bases = [n for n in self.exits[target] if self.rolls(n) > 0 and self.owns(n)]
            fight = Engagement(self.seat, None, (*bases, target)[0], target)
            rolls = sum(map(self.rolls, (*bases, target)))
            if rolls > 0 and self.is_target(fight):
                load = min(self.free_supplies(source), self.marching.most_supplies(source))
                load *= armies >= self.escort(target) and self.position.supplies[target] < USEFUL_SUPPLIES
                if (gain := self.gain(fight, armies, load, armies, rolls)) > MOVEMENT:
                    reason = f"From inside {target} these armies can attack."
                    yield gain / 2, Advice(March(source, target, armies, load), reason)

    def heading(self, source: str) -> tuple[Distances, int]:
        return self.to_front, min(self.free_supplies(source), 1)

    def prospects(self, source: str, extra: int) -> float:
        """The worth of the best assault from a territory, with so many more armies."""
        options, best = self.world.options, 0.0
        for target in self.beside(source) if self.troops(source) + extra > 1 else ():
            if self.is_target(fight := Engagement(self.seat, None, source, target)):
                ways = self.openings(fight, options.moves, options.supply_moves, extra)
                best = max(best, self.gain(fight, extra=extra), *map(itemgetter(0), ways))
        return best

    def build(self) -> Ideas:
        position = self.position
        if self.prompt.details["armies"] <= self.style.supply:
            for name in sorted(position.headquarters, key=self.troops, reverse=True):
                if self.troops(name) > ATTACK_DICE and not position.supplies[name] and self.beside(name):
                    yield Advice(Prepare(name), f"The army in {name} gains more from a re-roll.")
        yield from super().build()

    def place(self, room: list[str], left: int) -> Advice:
        count = left if left < 2 * ATTACK_DICE else ATTACK_DICE + 1
        front = [name for name in room if self.to_front.get(name) == 1]
        gains = {name: self.prospects(name, count) for name in front}
        for name in front:  # a force that is strong already may go on from its conquest
            gains[name] -= self.style.spread * self.prospects(name, 0)
        if not any(gain > 0 for gain in gains.values()):
            return super().place(room, left)
        best = max(gains, key=gains.__getitem__)
        return Advice(Place(best, count), f"New armies add most to an attack from {best}.")

    def reason_to_stay(self, source: str, target: str) -> str:
        if self.beside(target) or not self.beside(source):
            return ""
        return f"There is more to do from {source}."


class Boarding(Assaults, AgainstAliens):
    """Every player moves in on the mothership, with two supplies, so that all their attacks can be made."""

    supply_at_risk = 3.0

    @cached_property
    def to_front(self) -> Distances:
        return self.distances(self.position.markers or self.world.scenario.targets(self.world), walls=False)

    def near(self, steps: Distances) -> int:
        return 0 if self.position.markers else 1

    def may_storm(self, territory: str, armies: int) -> bool:
        if territory in self.position.markers:
            return armies + self.position.troops(territory) >= ATTACK_DICE
        return super().may_storm(territory, armies)

    def prize(self, target: str) -> float:
        return self.style.land + 3 * self.position.stores(target)

    def lacks_supplies(self) -> bool:
        return any(self.position.supplies[site] < USEFUL_SUPPLIES for site in self.position.markers)

    def place(self, room: list[str], left: int) -> Advice:
        if not self.position.markers:
            return super().place(room, left)

        def worth(name: str) -> tuple[float, int]:
            carries = self.lacks_supplies() and self.position.supplies[name] > 0
            return 1.5 * carries - max(self.to_front.get(name, FAR), 1), self.troops(name)

        best = max(room, key=worth)
        return Advice(Place(best, left), f"From {best} these armies can best reach the mothership.")

    def ideas(self) -> Ideas:
        for site in self.position.markers:
            if guards := self.position.horde[site]:
                if self.turn.moves:
                    yield from self.approaches(site)
                fights = [each for each in self.fights()[0] if each.target == site]
                # Attacks within come last, since boarding needs them.
                for fight in sorted(fights, key=lambda f: (not f.across, -self.position.stores(f.source))):
                    if self.position.attackers(fight) >= min(ATTACK_DICE, guards + 1):
                        yield Advice(attack_move(fight), "The aliens grow until their mothership falls.")
            else:
                yield from self.boardings(site)
        yield from super().ideas()

    def approaches(self, site: str) -> Ideas:
        steps, lacking = self.to_front, self.lacks_supplies()
        weak = self.troops(site) < self.style.boarders

        def worth(source: str) -> float:
            load = self.strike_force * (lacking and self.position.supplies[source] > 0)
            return (load + min(spares[source], MOST_ARMIES) * weak) / steps[source]

        spares = {name: count for name, count in self.spares().items() if steps.get(name)}
        for source in sorted(filter(worth, spares), key=worth, reverse=True):
            load = self.marching.most_supplies(source) if lacking else 0
            armies = spares[source] - (load and self.position.supplies[source] > 1 and spares[source] > 1)
            if steps[source] == 1 and (room := self.marching.room(site)):
                armies = min(armies, room)
            for supplies in dict.fromkeys((load, 0)) if weak else (load,):
                for move in self.marches(source, steps, armies, supplies):
                    yield Advice(move, "Troops and supplies at the mothership strengthen every attack on it.")

    def heading(self, source: str) -> tuple[Distances, int]:
        return self.to_front, int(self.lacks_supplies())

    def is_target(self, fight: Engagement) -> bool:
        return fight.target not in self.position.markers and fight.source not in self.position.markers

    def reason_to_stay(self, source: str, target: str) -> str:
        steps = self.to_front
        if self.position.markers and steps.get(target, FAR) > steps.get(source, FAR):
            return f"{source} is nearer to the mothership."
        return "" if self.position.markers else super().reason_to_stay(source, target)
