"""How the planner's styles spend: they play out each venture, and judge the position after it."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from riskkit.caching import cached_property
from riskkit.engine import Prompt
from riskkit.kit import Advice
from riskkit.variants.blitzkrieg.actions.economy import Raise, Recruit
from riskkit.variants.blitzkrieg.bot.strategy import Strategy, raid_worth
from riskkit.variants.blitzkrieg.bot.survey import Census, Route, Survey
from riskkit.variants.blitzkrieg.odds.chances import Total
from riskkit.variants.blitzkrieg.rules.core import CoreRules
from riskkit.variants.blitzkrieg.state import Army


@dataclass(frozen=True)
class Style:
    """The weights by which a position is judged."""

    horizon: float = 5  # the turns of income that count as wealth
    dice: float = 1.5  # income from dice counts for more, since no raid can take it
    spite: float = 0.5  # the share of a rival's loss in a raid that counts
    fear: float = 0.9  # the share of the chance of winning that a rival's sure knockout takes away
    margin: int = 3  # defend as if each rival had so much more, since the board changes before their turn
    most_defenders: int = 40  # without a cap, two who dig in would never finish
    offers: bool = False  # whether it proposes trades and alliances


STYLES = {
    "shrewd": Style(offers=True),
    "ruthless": Style(dice=3, spite=1.5, fear=0.4, margin=0, most_defenders=24),
    "builder": Style(horizon=10, dice=0.7, spite=0, fear=0.6, margin=0, most_defenders=24),
    "guarded": Style(horizon=3, spite=0.2, fear=1, margin=10),
}


class Venture(NamedTuple):
    """Something to do with the turn: the position after it, and the moves that would begin it."""

    future: CoreRules
    moves: Iterable[Advice]


@lru_cache(maxsize=1024)
def reaches(sides: tuple[int, ...], total: int) -> float:
    """The chance that some dice add up to at least so much."""
    return 1 - float(Total(sides).distribution().cdf(total - 1))


def threats(census: Census, seat: int, defense: int = 0) -> Iterator[tuple[int, int, float]]:
    """The knockouts that a player must fear, even if they cost `defense` more.

    Each is what would be left after the best roll, the rival, and the chance of a roll that is enough.
    """
    rules, goals = census.rules, census.holdings(seat)
    for rival in census.nations:
        if rival != seat:
            dice, purse = rules.income_dice(rival), rules.position.bank[rival] + rules.bonus(rival) - defense
            if route := Survey(census, rival).route(goals, census.essentials(rival), purse + sum(dice)):
                yield purse + sum(dice) - route.bank, rival, reaches(dice, max(route.bank - purse, 0))


class Lookahead(Strategy):
    def __init__(self, rules: CoreRules, seat: int, prompt: Prompt, style: Style) -> None:
        super().__init__(rules, seat, prompt)
        self.style = style
        self.zones = {each: rules.zones_of(each) for each in self.census.nations}

    def aims(self) -> Iterable[Iterator[Advice]]:
        return self.settle(), self.win(), self.hunt_eyes(), self.preach(), self.venture(), self.defend()

    # Judging a position.

    def wealth(self, census: Census, seat: int) -> float:
        """A zone that has just been broken still counts, less a turn's bonus and the price of mending it."""
        rules, style, owner = census.rules, self.style, census.rules.position.owner
        income = Total(rules.income_dice(seat)).mean * style.dice + rules.bonus(seat)
        wealth = rules.position.bank[seat] + len(census.lands[seat]) + style.horizon * income
        wealth += sum(census.troops[seat].values()) * self.options.division_cost
        for zone in self.zones.get(seat, ()):
            if lost := [name for name in zone.territories if owner[name] != seat]:
                price = Survey(census, seat).floor(lost) + len(lost)
                loss = min(zone.bonus + price, style.horizon * zone.bonus)
                wealth += style.horizon * zone.bonus - loss * (1 if seat == self.seat else style.spite)
        return max(wealth + income * (seat != self.seat), 1)  # the others collect first

    def judge(self, future: CoreRules) -> float:
        """About the chance of winning, if the turn ends there and the bank goes on defenders as needed."""
        census, seat = Census(future), self.seat
        if not census.lands[seat]:
            return 0
        powers = {each: self.wealth(census, each) ** 2 for each in census.nations}
        chance: float = powers[seat] / sum(powers.values())
        for _, _, risk in threats(census, seat, self.survey.per_kill * self.recruits(census)):
            chance *= 1 - self.style.fear * risk
        return chance

    def recruits(self, census: Census) -> int:
        """The divisions that the bank could raise for defense."""
        room = self.style.most_defenders - sum(census.troops[self.seat].values())
        return max(min(census.rules.position.bank[self.seat] // self.options.division_cost, room), 0)

    def after(self, route: Route, kept: Collection[str]) -> CoreRules:
        """The position after a run of conquests, with all sold that the route's budget counts on."""
        future, seat, survey, options = self.rules.copy(), self.seat, self.survey, self.options
        position, last = future.position, route.steps[-1].target
        bank = (
            self.bank - route.cost - (last not in kept) * (options.territory_value + options.division_value)
        )
        used = {name: None for step in route.steps for name in (step.source, step.target)}
        for name in used:
            for each in future.occupants(name):
                future.remove(each, name, future.army(each, name))
            position.owner[name] = seat if name in kept or name == last else None
            future.add(seat, name, Army(route.troops[name] * (position.owner[name] == seat)))
        for name in self.for_sale(kept, used):
            if bank < 0:
                bank += survey.worth(name)
                future.go_native(name)
        position.bank[seat] = max(bank, 0)
        for rival in self.rivals:
            future.eliminate_if_spent(rival, seat)
        return future

    # What could be done.

    def win(self) -> Iterator[Advice]:
        goals = dict.fromkeys(name for rival in self.rivals for name in self.census.holdings(rival))
        if goals and (route := self.affordable(goals, ())):
            yield from self.pursue(route, (), "Every other nation can be knocked out this turn.")

    @cached_property
    def sacrifices(self) -> list[list[str]]:
        """What to keep of the player's zones: all, or all but the largest garrison, or none."""
        options, troops = self.options, self.survey.troops
        # Where a sale pays for the reconquest, selling and buying back could go on for ever.
        if not self.core or options.territory_value >= options.invasion_cost + options.conquest_cost:
            return [self.core]
        post = max(self.core, key=lambda name: troops.get(name, 0))
        return [self.core, [name for name in self.core if name != post], []]

    def ventures(self) -> Iterator[Venture]:
        survey, owner = self.survey, self.position.owner
        for rival in self.rivals:
            for kept in self.sacrifices:
                if route := self.affordable(self.census.holdings(rival), kept):
                    reason = self.why_knock_out(rival, route)
                    yield Venture(self.after(route, kept), self.pursue(route, kept, reason))
                    break
            for zone in self.zones[rival]:
                weakest = min(
                    zone.territories, key=lambda name: survey.journeys()[name] + survey.floor([name])
                )
                if route := self.affordable([weakest], self.core):
                    reason = self.why_raid(rival, zone, weakest)
                    yield Venture(self.after(route, self.core), self.pursue(route, self.core, reason))
        for zone in self.census.zones:
            missing = [name for name in zone.territories if owner[name] != self.seat]
            for core in self.sacrifices[:2] if missing else ():
                kept, mending = [*core, *zone.territories], 2 * (len(self.core) - len(core))
                if route := self.affordable(missing, kept, mending):
                    reason = self.why_expand(zone.name, zone.bonus, route)
                    yield Venture(self.after(route, kept), self.pursue(route, kept, reason))
                    break

    @cached_property
    def judged(self) -> list[tuple[float, Iterable[Advice]]]:
        """Each venture's chance of winning and its moves, the best first."""
        judged = [(self.judge(each.future), each.moves) for each in self.ventures()]
        return sorted(judged, key=lambda each: -each[0])

    @cached_property
    def prospects(self) -> float:
        """The chance of winning after the best venture, or none."""
        return max([self.judge(self.rules), *(chance for chance, _ in self.judged)])

    def venture(self) -> Iterator[Advice]:
        idle = self.judge(self.rules) if self.judged else 0
        for chance, moves in self.judged:
            if chance > idle:
                yield from moves

    def weak_gates(self) -> Iterator[tuple[str, int]]:
        """Where a rival could break one of the player's zones for less than it would cost the player."""
        for rival in self.rivals if self.core else ():
            survey = Survey(self.census, rival)
            for zone in self.zones[self.seat]:
                worth = raid_worth(zone, len(self.rivals))
                journeys = survey.journeys(worth)
                for name in filter(self.is_gate, zone.territories):
                    if (short := worth - journeys[name] - survey.floor([name])) >= 0:
                        yield name, int(short // survey.per_kill) + 1

    def defend(self) -> Iterator[Advice]:
        """Guard the zones, then raise enough for any roll, where a sale can get the price back."""
        room, troops = self.recruits(self.census), self.survey.troops
        if not room or not self.survey.lands:
            return
        if (gates := dict(self.weak_gates())) and sum(gates.values()) <= room:
            name = max(gates, key=gates.__getitem__)
            yield Advice(Raise(name, gates[name]), f"A rival could otherwise break a zone cheaply in {name}.")

        def fitness(name: str) -> tuple[bool, bool, int]:
            return name not in self.core, self.is_gate(name), troops.get(name, 0)

        if dangers := list(threats(self.census, self.seat, -self.style.margin)):
            (spare, rival, _), post = max(dangers), max(self.survey.lands, key=fitness)
            count = spare // self.survey.per_kill + 1
            reason = f"{self.rules.names[rival]} is otherwise too near to affording a knockout."
            if count > 1 and (commander := self.commander_for(post)):
                yield Advice(Recruit(post, commander), reason)
            yield Advice(Raise(post, min(room, count)), reason)
