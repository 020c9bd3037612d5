"""The planner's infantry: where to place, attack and consolidate."""

from random import Random

from riskkit.kit import Advice, Claim
from riskkit.odds.display import percent
from riskkit.variants.space.actions.infantry import Attack, Consolidate, Land, MoveIn, Place, Trade
from riskkit.variants.space.bot.survey import Survey, ground_win


class GroundPlan(Survey):
    def claim(self, rng: Random) -> Advice:
        def appeal(name: str) -> float:
            owners = [self.owner[each] for each in self.chart.region_of[name]]
            ours = owners.count(self.seat)
            rivals = len(owners) - ours - owners.count(None)
            share = (ours + 1 - rivals / 2) / len(owners)
            return share + 0.4 * (name in self.chart.ports) + rng.random() / 20

        name = max((name for name in self.chart.land if self.owner[name] is None), key=appeal)
        return Advice(Claim(name), f"{name} is the best step toward a whole planet with a spaceport.")

    def trade(self) -> Advice | None:
        sets = self.rules.sets_of(self.seat)
        return Advice(Trade(sets[0]), "Infantry now are better than a richer set later.") if sets else None

    def place(self, left: int, trading: bool) -> Advice:
        roomy = {name: room for name in self.land if (room := self.rules.room_in(name))}
        if trading and sum(roomy.values()) > left and (trade := self.trade()):
            return trade
        if not self.position.round:
            return self.spread(left, roomy)
        name = max(roomy, key=self.need)
        reason = "faces the enemy" if self.foes(name) else "can send them on by ship or on foot"
        return Advice(Place(name, min(left, roomy[name])), f"{name} {reason}.")

    def spread(self, left: int, roomy: dict[str, int]) -> Advice:
        """Starting infantry are spread along the borders, twice as thick in spaceports."""
        slots = []
        for rank, (name, room) in enumerate(roomy.items()):
            port, inland = 1 + (name in self.chart.ports), 1 if self.foes(name) else 10
            slots += [((self.armies[name] + n) / port * inland, rank, name) for n in range(min(room, left))]
        names = [name for _, _, name in sorted(slots)[:left]]
        reason = f"{names[0]} has the thinnest garrison for what it guards."
        return Advice(Place(names[0], names.count(names[0])), reason)

    def need(self, name: str) -> float:
        """How much our territory wants new infantry: most on the front of a region that can be won."""
        region, lanes = self.chart.region_of[name], self.chart.lanes[name]
        if foes := self.foes(name):
            deficit = self.resistance(region) - self.strength(region)
            worth = 2 * self.prize_of(region) + max(map(self.prize, foes))
            return 30 + worth - max(deficit, 0) + self.armies[name] / 2
        if not self.is_safe(name):
            return 0
        boarding = any(map(self.room_aboard, filter(self.cells.__contains__, lanes)))
        return 20 * boarding + 5 * bool(lanes) + 3 * (name in self.chart.ports) + self.prize_of(region)

    def strike(self) -> Advice | None:
        """The most valuable attack or landing that is likely enough."""
        rules, armies, owner, seat = self.rules, self.armies, self.owner, self.seat
        strikes: list[tuple[type[Attack | Land], str, str, int, bool]] = []
        for source in self.land:
            if armies[source] > 1:
                full = armies[source] == self.options.territory_cap
                for target in rules.reach(seat, source):
                    if owner[target] != seat:
                        strikes.append((Attack, source, target, armies[source] - 1, full))
        for cell in self.cells:
            if self.cargo(cell) and (targets := self.foes(cell)) and (loaded := rules.landing_ships(cell)):
                ship = self.ships[cell][loaded[0]]
                committed = not rules.room_aboard(ship) or len(loaded) > 1 or not self.has_home()
                strikes += [(Land, cell, target, ship.cargo, committed) for target in targets]
        most, best = 0.0, None
        for kind, source, target, fighters, full in strikes:
            if (prize := self.prize(target)) + (bonus := 10 * (kind is Land)) > most:
                chance = ground_win(rules.combat(rules.fight(seat, source, target)), fighters, armies[target])
                likely = chance >= self.least_chance(target, full) or (chance and not self.land)
                if likely and chance * prize + bonus > most:
                    most, best = chance * prize + bonus, (kind(source, target), chance)
        return best and self.why_strike(*best)

    def least_chance(self, target: str, full: bool) -> float:
        return self.style.attacks_when_full if full else self.style.attacks_at

    def why_strike(self, move: Attack | Land, chance: float) -> Advice:
        if not self.armies[move.target]:
            return Advice(move, f"Nobody defends {move.target}.")
        return Advice(move, f"{move.target} falls with a chance of {percent(chance)}.")

    def move_in(self, source: str, target: str, most: int) -> Advice:
        ahead = sum(self.armies[name] + 1 for name in self.foes(target))
        behind = sum(self.armies[name] + 1 for name in self.foes(source))
        if behind and not ahead:
            return Advice(MoveIn(1), f"The infantry are still needed in {source}.")
        return Advice(MoveIn(most), f"The infantry are more use in {target}.")

    def consolidate(self) -> Advice | None:
        def rank(name: str) -> int:
            if self.is_safe(name):
                return len(self.chart.lanes[name])
            return 2 * bool(self.foes(name)) or any(map(self.foes, self.chart.shores[name]))

        most, best = 0, None
        for source in self.land:
            if (spare := self.armies[source] - 1) > most:
                here = rank(source)
                for target in self.position.held(self.seat, self.chart.shores[source]):
                    if (count := min(spare, self.rules.room_in(target))) > most and rank(target) > here:
                        most, best = count, Consolidate(source, target, count)
        return Advice(best, f"{best.target} is nearer to the action.") if best else None
