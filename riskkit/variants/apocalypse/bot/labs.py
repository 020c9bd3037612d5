"""Against the plague: seal one refuge, staff labs until the cure is found, and then heal the world."""

from functools import lru_cache
from operator import itemgetter
from typing import Any

from riskkit.caching import cached_property
from riskkit.kit import Advice, Place
from riskkit.kit.hordes import March, SeekCure, part_chance
from riskkit.odds import Round
from riskkit.odds.display import percent
from riskkit.variants.apocalypse.actions.borders import CloseBorder, RemoveBarricade
from riskkit.variants.apocalypse.actions.building import Prepare
from riskkit.variants.apocalypse.actions.defending import Defend
from riskkit.variants.apocalypse.bot.front import Front
from riskkit.variants.apocalypse.bot.routes import FAR, Distances
from riskkit.variants.apocalypse.bot.strategy import Ideas, Strategy
from riskkit.variants.apocalypse.rules.combats import ATTACK_DICE
from riskkit.variants.apocalypse.scenarios.plague import SeekCureAcross, SeekingCure, SeekingCureAcross, Share

ONE_DIE = Advice(Defend(1, True), "The infected lose nothing, so risk only one army.")
SHARING = Advice(Share(), "Parts that are pooled make the cure far sooner.")


@lru_cache(maxsize=64)
def _part_chance(dice: Round) -> float:
    return float(part_chance(dice))


class Healing(Front):
    """With the cure an attack costs nothing, and every success is a new army."""

    least_trade, least_to_reinforce = 0.0, 0

    def build(self) -> Ideas:
        for wall in self.position.barricades:
            if self.troops(wall.source) > ATTACK_DICE:
                yield Advice(RemoveBarricade(wall.source, wall.target), "With the cure it is safe to go out.")
        yield from super().build()

    def walls(self) -> Ideas:
        return iter(())


class Research(Front):
    def shunned(self) -> tuple[str, ...]:
        return tuple(self.position.markers)

    def near(self, steps: Distances) -> int:
        return int(steps is self.to_front)

    def open_borders(self, territory: str) -> list[str]:
        """Those through which the plague could still come."""
        return [
            name
            for name in self.world.borders[territory]
            if name not in self.banned
            and (territory, name) not in self.walls_up
            and (name, territory) not in self.walls_up
        ]

    @cached_property
    def sealed(self) -> str | None:
        """The team's refuge, once there is one."""
        position = self.position
        for name, _ in () if self.world.options.cure_required else self.walls_up:
            if not position.horde[name] and any(position.armies[name]) and not self.open_borders(name):
                return name
        return None

    @cached_property
    def refuge(self) -> str | None:
        """The headquarters that this player is walling in, until anybody has a sealed territory."""
        if self.world.options.cure_required or self.sealed:
            return None
        return min(
            self.homes, key=lambda n: 2 * len(self.open_borders(n)) - self.to_front.get(n, FAR), default=None
        )

    @cached_property
    def to_front(self) -> Distances:
        """A lab needs an open border to the infected."""
        return self.distances(self.world.scenario.targets(self.world))

    @cached_property
    def to_supplies(self) -> Distances:
        """The steps to where this player can find or prepare a supply for a lab."""
        position = self.position
        free = [
            n for n, count in position.supplies.items() if count and position.owner(n) in (None, self.seat)
        ]
        return self.distances(n for n in (*free, *self.homes) if n in self.to_front and n != self.refuge)

    def build(self) -> Ideas:
        position, steps = self.position, self.to_front
        if self.refuge:
            if not position.supplies[self.refuge]:
                yield Advice(Prepare(self.refuge), "The refuge needs a supply to close its next border.")
        elif not any(position.stores(name) and steps.get(name, FAR) <= 1 for name in self.held):
            yield from self.new_lab()
        yield from Strategy.build(self)

    def new_lab(self) -> Ideas:
        """Open the way to the infected, and make a supply to take there."""
        position, steps = self.position, self.to_front
        unwalled = self.distances(self.world.scenario.targets(self.world), walls=False)
        for wall in position.barricades:
            ends = wall.source, wall.target
            blocks = any(unwalled.get(name, FAR) < steps.get(name, FAR) for name in ends)
            if blocks and self.sealed not in ends and self.owns(wall.source):
                yield Advice(RemoveBarricade(*ends), "It keeps the labs from the infected.")
        if not any(position.supplies[name] and name in steps for name in self.held):
            for name in sorted(self.homes, key=self.troops, reverse=True):
                if name in steps and self.troops(name) > ATTACK_DICE:
                    yield Advice(Prepare(name), "These armies need a supply to seek the cure with.")

    def place(self, room: list[str], left: int) -> Advice:
        def worth(name: str) -> tuple[int, ...]:
            steps = self.to_front.get(name, FAR)
            is_lab = self.position.stores(name) > 0 and name != self.refuge and steps < FAR
            return is_lab, -steps - self.troops(name) // self.strike_force

        best = max(room, key=worth)
        return Advice(Place(best, left), f"{best} is the best site for a lab.")

    def attempts(self) -> Ideas:
        position, turn = self.position, self.turn
        for lab in [name for name in self.held if position.supplies[name] or name in position.headquarters]:
            if lab in turn.researched or lab in turn.closed or not position.stores(lab):
                continue
            if position.owner(lab) not in (None, self.seat):
                continue
            moves: list[SeekCure | SeekCureAcross] = [SeekCure(lab)] if position.horde[lab] else []
            moves += [SeekCureAcross(lab, site) for site in self.beside(lab)]
            if any(odds := list(map(self.finds, moves))):
                move = moves[odds.index(best := max(odds))]
                yield Advice(move, f"It risks nothing, and finds a part {percent(best)} of the time.")

    def finds(self, move: SeekCure | SeekCureAcross) -> float:
        kind: Any = SeekingCure if isinstance(move, SeekCure) else SeekingCureAcross
        way = self.world.action(kind, self.seat, turn=self.turn)
        return _part_chance(way.dice(move)) if self.position.attackers(way.fight_of(move)) else 0

    def ideas(self) -> Ideas:
        if self.position.secret_parts[self.seat]:
            yield SHARING
        if self.refuge and self.position.supplies[self.refuge] and self.refuge not in self.turn.closed:
            for name in sorted(self.open_borders(self.refuge), key=lambda n: self.to_front.get(n, FAR)):
                yield Advice(CloseBorder(self.refuge, name), "A sealed refuge outlasts any plague.")
        yield from self.attempts()
        if self.turn.moves:
            yield from self.staffing()

    def staffing(self) -> Ideas:
        """Armies go to the supplies, and take them to the infected."""
        position, steps = self.position, self.to_front
        for source, armies in self.spares().items():
            if source == self.refuge or not steps.get(source):
                continue
            if not position.stores(source):
                for lab in self.exits[source]:
                    if steps.get(lab, FAR) <= 2 and position.stores(lab) and self.owns(lab):
                        yield Advice(March(source, lab, armies), "More armies keep this lab working longer.")
                if armies >= self.strike_force:
                    for move in self.marches(source, self.to_supplies, armies):
                        yield Advice(move, "These armies need a supply to seek the cure with.")
            elif position.supplies[source] and armies >= ATTACK_DICE and not self.is_awaited(source):
                for move in self.marches(source, steps, armies, 1):
                    yield Advice(move, "A lab must be near the infected.")

    def is_awaited(self, lab: str) -> bool:
        """Whether the plague is beside a lab, or is about to be. It spreads only among troops."""
        steps = self.to_front
        return steps[lab] <= 1 or any(steps.get(n) == 1 and self.position.troops(n) for n in self.exits[lab])

    def heading(self, source: str) -> tuple[Distances, int]:
        return (self.to_front, 1) if self.position.supplies[source] else (self.to_supplies, 0)


class RovingLabs(Research):
    """Each territory has an attempt of its own, so a lab that has made one moves on to make another."""

    def build(self) -> Ideas:
        position, steps = self.position, self.to_front
        carried = sum(position.supplies[name] > 0 and steps.get(name, FAR) <= 2 for name in self.held)
        if not self.refuge and not carried:
            for name in sorted(self.homes, key=self.troops, reverse=True):
                if steps.get(name, FAR) <= 2 and self.troops(name) > ATTACK_DICE:
                    yield Advice(
                        Prepare(name), "A supply that is carried about makes several attempts a turn."
                    )
        yield from super().build()

    def place(self, room: list[str], left: int) -> Advice:
        position, steps = self.position, self.to_front
        labs = [n for n in room if position.stores(n) and steps.get(n, FAR) <= 2 and n != self.refuge]
        if short := [name for name in labs if self.troops(name) <= ATTACK_DICE]:
            best = min(short, key=lambda name: (steps[name], -self.troops(name)))
            count = min(left, ATTACK_DICE + 1 - self.troops(best))
            return Advice(Place(best, count), f"The lab in {best} needs more armies to roll three dice.")

        def worth(name: str) -> tuple[int, int]:
            joins = any(position.supplies[n] and self.troops(n) for n in (name, *self.exits[name]))
            return 2 * joins - steps.get(name, FAR), -self.troops(name)

        best = max(room, key=worth)
        return Advice(Place(best, left), f"From {best} these armies can keep the labs staffed.")

    def staffing(self) -> Ideas:
        position, steps, turn, found = self.position, self.to_front, self.turn, []
        for source, spare in self.spares().items():
            if source == self.refuge or spare < 2:
                continue
            for name in self.exits[source]:
                load = 0 if position.stores(name) else self.marching.most_supplies(source)
                fresh = name not in turn.researched and name not in turn.closed and steps.get(name, FAR) <= 1
                if fresh and (load or position.stores(name)) and self.marching.room(name) is None:
                    infected = position.horde[name] > 0
                    dice = min(self.troops(name) + spare - (not infected), ATTACK_DICE)
                    # An army among the infected may be lost, and one must stay wherever there are none.
                    worth = 3 * dice - load - (not position.horde[source]) - self.style.caution * infected
                    if dice > 1:
                        found.append((worth, March(source, name, spare, load)))
        for _, move in sorted(found, key=itemgetter(0), reverse=True):
            yield Advice(move, f"In {move.target} these armies can make another attempt at the cure.")
        yield from super().staffing()

    def is_awaited(self, lab: str) -> bool:
        return self.to_front[lab] <= 1
