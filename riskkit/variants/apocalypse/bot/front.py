"""Fighting a horde to the last: scouts win the ties, and attacks are made while they trade well."""

from operator import itemgetter

from riskkit.caching import cached_property
from riskkit.kit import Advice, Place
from riskkit.kit.hordes import March
from riskkit.variants.apocalypse.actions.attacking import Attack, AttackWithin, attack_move
from riskkit.variants.apocalypse.actions.borders import CloseBorder, RemoveBarricade
from riskkit.variants.apocalypse.actions.building import Prepare
from riskkit.variants.apocalypse.bot.routes import FAR, Distances
from riskkit.variants.apocalypse.bot.strategy import Ideas, Strategy
from riskkit.variants.apocalypse.rules.combats import ATTACK_DICE, USEFUL_SUPPLIES
from riskkit.variants.apocalypse.scenarios.aliens import AttackMothership
from riskkit.variants.apocalypse.state import Engagement


class Front(Strategy):
    least_trade = 0.5  # an attack must thin the horde by this much for each army that it costs
    strike_force = 7  # enough for a scout and three attacks with three dice
    least_to_reinforce = 2
    carries = True

    @cached_property
    def to_front(self) -> Distances:
        """Barricades can be removed or broken, so these routes ignore them."""
        return self.distances(self.world.scenario.targets(self.world), walls=False)

    def beside(self, source: str) -> list[str]:
        horde = self.position.horde
        return [name for name in self.exits[source] if horde[name]]

    def urgency(self, target: str) -> float:
        """How much it is worth to attack there. A small stack can be wiped out, and then stops growing."""
        return 1 + 2 / (self.position.horde[target] or 1)

    def build(self) -> Ideas:
        for wall in self.position.barricades:
            if self.position.troops(wall.source) > self.position.horde[wall.target] + ATTACK_DICE:
                yield Advice(RemoveBarricade(wall.source, wall.target), "It only keeps you from attacking.")
        if self.prompt.details["armies"] < self.least_to_reinforce:
            for name in sorted(self.position.headquarters, key=lambda name: self.to_front.get(name, FAR)):
                if self.position.stores(name) < USEFUL_SUPPLIES:
                    yield Advice(Prepare(name), "A re-roll is worth more than so few armies.")
        yield from super().build()

    def place(self, room: list[str], left: int) -> Advice:
        def worth(name: str) -> float:
            chances = [self.urgency(t) + bool(self.troops(t)) for t in self.beside(name)]
            ready = min(self.troops(name) + left, self.strike_force) - self.strike_force * (
                self.troops(name) >= self.strike_force
            )
            return ready + max(chances, default=0) + self.position.stores(name)

        steps = self.to_front
        nearest = min([steps.get(name, FAR) for name in room])
        best = max([name for name in room if steps.get(name, FAR) == nearest], key=worth)
        wanted = self.strike_force - self.troops(best)
        return Advice(
            Place(best, wanted if 0 < wanted <= left - 3 else left), f"{best} is best placed to strike."
        )

    def fights(self) -> tuple[list[Engagement], list[Engagement]]:
        """The attacks on the horde that this player can make now: with troops inside, and without."""
        horde, made, most = self.position.horde, self.turn.horde_attacks, self.world.options.attacks
        held, seat, closed = self.held, self.seat, self.turn.closed
        inside = [name for name in held if horde[name]]
        joined = [Engagement(seat, None, name, name) for name in inside if made.get(name, 0) < most]
        blind: list[Engagement] = []
        for source, armies in held.items():
            for target in self.exits[source] if armies > 1 or inside else ():
                if horde[target] and (armies > 1 or target in held):
                    if made.get(source, 0) >= most or source in closed or not self.owns(source):
                        break
                    (joined if target in held else blind).append(Engagement(seat, None, source, target))
        return joined, blind

    def attack(self, fight: Engagement) -> Attack | AttackWithin:
        """A force that keeps its dice whatever it loses need not think between rolls."""
        return attack_move(fight, fight.across and self.position.attackers(fight) >= self.strike_force - 1)

    def good_attacks(self, fights: list[Engagement]) -> Ideas:
        good = []
        for fight in fights:
            lost, killed = self.exchange(fight)
            if killed > self.least_trade * lost:
                good.append((self.urgency(fight.target) * killed / (lost + 0.1), lost, killed, fight))
        for _, lost, killed, fight in sorted(good, key=itemgetter(0), reverse=True):
            reason = f"On average a roll costs you {lost:.2f} and thins the horde by {killed:.2f}."
            yield Advice(self.attack(fight), reason)

    def scouts(self, fights: list[Engagement]) -> Ideas:
        """One army sent ahead gives an attack across the border the ties."""
        edge = "can use the supplies there" if self.world.options.ties == "nobody" else "wins ties"
        strong = [fight for fight in fights if self.troops(fight.source) > ATTACK_DICE]
        for fight in sorted(strong, key=lambda f: -self.urgency(f.target) * min(self.troops(f.source), 7)):
            if self.marching.room(fight.target) != 0:
                load = int(self.carries and self.position.stores(fight.target) < USEFUL_SUPPLIES)
                for supplies in dict.fromkeys((min(load, self.marching.most_supplies(fight.source)), 0)):
                    move = March(fight.source, fight.target, 1, supplies)
                    yield Advice(move, f"With a scout inside, your attack across the border {edge}.")

    def ideas(self) -> Ideas:
        joined, blind = self.fights()
        if joined:
            yield from self.good_attacks(joined)
        if self.turn.moves:
            if self.turn.moves == self.world.options.moves:  # before scouts use up what a passage needs
                fighting = max((self.held[fight.source] for fight in blind), default=0)
                if max(self.held.values()) > (reserve := max(2 * fighting, self.strike_force)):
                    yield from self.advances(reserve)
            yield from self.scouts(blind) if blind else ()
        if blind:
            yield from self.good_attacks(blind)
        if self.turn.moves:
            yield from self.advances()
        if self.position.barricades:
            yield from self.sieges(self.to_front, self.position.horde.__getitem__)
        yield from self.walls()

    def advances(self, least: int = 1) -> Ideas:
        """Marches to the front by armies of at least this size."""
        if not (spares := self.spares()):
            return
        steps = self.to_front
        idle = {name: count for name, count in spares.items() if count >= least and steps.get(name)}
        for source in sorted(idle, key=lambda name: -idle[name] / steps[name]):
            armies = idle[source]
            if steps[source] > 1:
                for load in dict.fromkeys((self.marching.most_supplies(source), 0)):
                    for move in self.marches(source, steps, armies, load):
                        yield Advice(move, "These armies are needed at the front.")
            elif armies >= ATTACK_DICE and not self.owns(source):
                for target in self.beside(source):
                    yield Advice(March(source, target, armies), "A guest can attack only by moving in.")
        for source, armies in idle.items():
            if steps[source] == 1 and armies < ATTACK_DICE:
                for name in self.exits[source]:
                    if steps.get(name) == 1 and self.troops(name) >= self.troops(source) and self.owns(name):
                        move = March(source, name, armies, self.marching.most_supplies(source))
                        yield Advice(move, "Together these armies can roll three dice.")

    def walls(self) -> Ideas:
        position = self.position
        for source in self.held:
            if position.supplies[source] and not position.horde[source] and self.owns(source):
                for target in sorted(self.beside(source), key=position.horde.__getitem__, reverse=True):
                    if position.horde[target] > self.troops(source) + 1 and not position.troops(target):
                        reason = "The horde loses armies on a barricade, and you lose none."
                        yield Advice(CloseBorder(source, target, "strong"), reason)
                        yield Advice(CloseBorder(source, target, "weak"), reason)

    def heading(self, source: str) -> tuple[Distances, int]:
        return self.to_front, 0

    def reason_to_stay(self, source: str, target: str) -> str:
        ahead, behind = (sum(map(self.urgency, self.beside(end))) for end in (target, source))
        return f"There is more to do from {source}." if behind > ahead else ""

    def wants_to_oppose(self, fight: Engagement, armies: int, holds: float) -> bool:
        return holds > 0.5 and self.troops(fight.target) < armies + ATTACK_DICE


class AgainstAliens(Front):
    carries = False  # supplies that the aliens overrun feed them

    def urgency(self, target: str) -> float:
        return super().urgency(target) + 3 * (target in self.position.markers)

    def ideas(self) -> Ideas:
        for site in self.position.markers:
            if not self.position.horde[site]:
                yield from self.boardings(site)
        yield from super().ideas()

    def boardings(self, site: str) -> Ideas:
        yield Advice(AttackMothership(site), "The mothership is unguarded, and will not stay so.")
        if self.troops(site) < ATTACK_DICE and not self.turn.horde_attacks[site]:
            room = self.marching.room(site)
            for source in sorted(self.held, key=self.troops, reverse=True):
                if site in self.exits[source]:
                    armies = min(self.marching.spare(source), FAR if room is None else room)
                    yield Advice(March(source, site, armies), "The mothership is unguarded.")

    def reason_to_stay(self, source: str, target: str) -> str:
        return "" if target in self.position.markers else super().reason_to_stay(source, target)


class AgainstMutants(Front):
    def shunned(self) -> tuple[str, ...]:
        return tuple(self.position.markers)

    def irradiated(self, territory: str) -> bool:
        near = self.world.borders[territory]
        return self.position.stores(territory) < USEFUL_SUPPLIES and any(
            n in near for n in self.position.markers
        )

    def reason_to_stay(self, source: str, target: str) -> str:
        if self.irradiated(target) and not self.beside(target):
            return "Few armies should stay beside a ground zero."
        return super().reason_to_stay(source, target)
