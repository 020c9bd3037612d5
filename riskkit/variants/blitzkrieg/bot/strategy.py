"""How the planner spends a bank: a knockout if it can, then zones, then just enough defense."""

from collections.abc import Collection, Iterable, Iterator
from fractions import Fraction

from riskkit.board import Continent
from riskkit.caching import cached_property
from riskkit.engine import Prompt
from riskkit.kit import Advice, EndTurn, Move
from riskkit.variants.blitzkrieg.actions.diplomacy import Memetic, Surprise
from riskkit.variants.blitzkrieg.actions.economy import BuildSpaceCenter, Conquer, Raise, Recruit, Sell
from riskkit.variants.blitzkrieg.actions.illuminati import FightEye
from riskkit.variants.blitzkrieg.actions.movement import Dropship, Invade, March
from riskkit.variants.blitzkrieg.actions.priced import passes
from riskkit.variants.blitzkrieg.bot.survey import Census, Route, Step, Survey, danger
from riskkit.variants.blitzkrieg.rules.core import CoreRules
from riskkit.variants.blitzkrieg.state import SPECIALS, Army, Special

PAYBACK = 7  # a zone is worth buying if it pays for itself within this many turns
ZONES_WEIGHED = 3
MOST_DEFENDERS = 24  # a division costs twice as much to kill as to raise, so without a cap nobody would win


def raid_worth(zone: Continent, rivals: int) -> float:
    """The most to pay for breaking a zone: its owner's loss, which helps all the others alike."""
    return (zone.bonus + 3) / rivals


class Strategy:
    """One decision of a normal player. Each aim yields the moves that would further it, best first."""

    def __init__(self, rules: CoreRules, seat: int, prompt: Prompt) -> None:
        self.rules, self.seat, self.prompt = rules, seat, prompt
        self.position, self.options, self.bank = rules.position, rules.options, rules.position.bank[seat]
        self.census = Census(rules)
        self.survey, self.core = Survey(self.census, seat), self.census.core(seat)
        self.rivals = [other for other in self.census.nations if other != seat]

    def aims(self) -> Iterable[Iterator[Advice]]:
        aims = self.settle, self.knock_out, self.hunt_eyes, self.preach, self.expand, self.raid, self.defend
        return (aim() for aim in aims)

    def advice(self) -> Advice:
        for aim in self.aims():
            for advice in aim:
                if passes(self.prompt.check, advice.move):
                    return advice
        if passes(self.prompt.check, EndTurn()):
            return Advice(EndTurn(), "Nothing is worth its price now, so save up for a decisive strike.")
        ways_out = (move for move in self.prompt.moves() if isinstance(move, Conquer | March))
        return Advice(next(ways_out, EndTurn()), "These troops cannot stay.")

    def is_gate(self, name: str) -> bool:
        return any(each not in self.core for each in self.census.exits[name])

    def means(self, kept: Collection[str]) -> int:
        """An upper bound on what the player could put into a run of conquests."""
        survey = self.survey
        ready = sum(survey.troops.values()) * self.options.division_cost
        return self.bank + ready + sum([survey.worth(name) for name in survey.lands if name not in kept])

    def affordable(self, goals: Collection[str], kept: Collection[str], more: int = 0) -> Route | None:
        return self.survey.route(goals, kept, self.bank - more)

    @cached_property
    def threat(self) -> tuple[int, int]:
        return danger(self.census, self.seat)

    def is_rash(self, route: Route, kept: Collection[str]) -> bool:
        """Whether a run of conquests would leave the player nearer to a knockout than digging in would."""
        future, survey = self.rules.copy(), self.survey
        for name in survey.lands:
            if name not in kept:
                future.go_native(name)
        for step in route.steps:
            for seat in future.occupants(step.target):
                future.remove(seat, step.target, future.army(seat, step.target))
            future.position.owner[step.target] = self.seat if step.target in kept else None
        defense = survey.per_kill * (self.bank - route.bank + 1)
        exposure = danger(Census(future), self.seat, defense)[0] - defense
        return exposure >= 0 and exposure > self.threat[0] - survey.per_kill * self.bank

    # The aims.

    def settle(self) -> Iterator[Advice]:
        """Troops outside the player's own land take the ground that they stand on."""
        rules, cleared = self.rules, self.prompt.details["turn"].cleared
        for name in rules.camps(self.seat) + [name for _, name in cleared]:
            ours, theirs = self.survey.troops.get(name, 0), self.survey.guard.get(name, 0)
            if theirs and ours > theirs:
                for friend in rules.friends(self.seat, name):
                    yield Advice(Surprise(name, friend), f"Your troops outnumber the others in {name}.")
            if self.position.owner[name] != self.seat:
                yield Advice(Conquer(name), f"{name} is there for the taking.")

    def knock_out(self) -> Iterator[Advice]:
        routes = []
        kept = [] if self.census.duel else self.core
        for rival in self.rivals:
            if route := self.affordable(self.census.holdings(rival), kept):
                routes.append((route.cost, rival, route))
        for _, rival, route in sorted(routes):
            yield from self.pursue(route, kept, self.why_knock_out(rival, route))

    def hunt_eyes(self) -> Iterator[Advice]:
        """Kill an Eye that sits in the player's land, and at the end go after the rest."""
        needed = self.options.eye_sides
        for eye in self.position.eyes:
            name, at_home = eye.territory, self.position.owner[eye.territory] == self.seat
            if eye.owner is None or (self.rivals and not at_home):
                continue
            reason = f"An army of {needed} is sure to kill {self.rules.names[eye.owner]}'s Eye."
            short = needed - self.rules.army(self.seat, name).size
            if short <= 0:
                yield Advice(FightEye(name, eye.owner), reason)
            elif at_home:
                yield Advice(Raise(name, short), reason)
            elif self.bank > (price := needed * self.options.division_cost):
                kept = self.survey.lands
                if route := self.affordable([name], self.rules.exits, price):
                    yield from self.pursue(route, kept, reason)

    def preach(self) -> Iterator[Advice]:
        rules, options = self.rules, self.options
        has_one = "diplomat" in self.position.specials[self.seat]
        if self.seat in self.prompt.details["turn"].preached or not (has_one or options.diplomats):
            return
        price = rules.diplomatic_price(self.seat, options.memetic_cost)
        hire = 0 if has_one else rules.special_price(self.seat, "diplomat")
        if self.bank < price + hire:
            return
        best = []
        for rival in self.rivals:
            lands = rules.lands(rival)
            bonus = {name: zone.bonus for zone in rules.zones_of(rival) for name in zone.territories}
            for name in lands if len(lands) == 1 else bonus:
                army, chance = rules.army(rival, name), rules.native_chance(name)
                harm = 2 + army.size + bonus.get(name, 0) + (15 if len(lands) == 1 else 0)
                best.append((float(chance) * harm, name, chance))
        gain, name, chance = max(best, default=(0, "", Fraction(0)))
        if gain > price * (1 + len(self.rivals)) / 2 + hire / 2 and self.survey.lands:
            reason = f"A memetic attack turns {name} native with chance {chance}."
            yield Advice(Memetic(name) if has_one else Recruit(self.survey.lands[0], "diplomat"), reason)

    def expand(self) -> Iterator[Advice]:
        """Complete the zone that pays back soonest, of the few that look cheapest."""
        survey, owner, prospects, routes = self.survey, self.position.owner, [], []
        means = self.means(self.core) + 1
        for zone in self.census.zones:
            if len(zone.territories) - len(survey.lands) > means / 2:
                continue
            missing = [name for name in zone.territories if owner[name] != self.seat]
            least = survey.floor(missing) + len(missing)
            kept = [*self.core, *zone.territories]
            if missing and least <= min(zone.bonus * PAYBACK, means) and least <= self.means(kept) + 1:
                prospects.append((zone.name, zone.bonus, missing, kept, least))
        if len(prospects) > ZONES_WEIGHED:
            journeys = survey.journeys()
            prospects.sort(
                key=lambda each: ((each[4] + min(map(journeys.__getitem__, each[2]))) / each[1], each)
            )
        for name, bonus, missing, kept, _ in prospects[:ZONES_WEIGHED]:
            if (route := self.affordable(missing, kept)) and route.cost <= bonus * PAYBACK:
                routes.append((route.cost / bonus, name, bonus, route, kept))
        for _, name, bonus, route, kept in sorted(routes):
            if not self.is_rash(route, kept):
                yield from self.pursue(route, kept, self.why_expand(name, bonus, route))

    def raid(self) -> Iterator[Advice]:
        """Break a rival's zone, if that costs them more than it costs the player."""
        survey = self.survey
        for rival in self.rivals if self.bank else ():
            for zone in self.rules.zones_of(rival):
                worth = raid_worth(zone, len(self.rivals))
                journeys = survey.journeys(worth)
                price = {name: journeys[name] + survey.floor([name]) for name in zone.territories}
                weakest = min(price, key=price.__getitem__)
                if price[weakest] <= worth and (route := self.affordable([weakest], self.core)):
                    yield from self.pursue(route, self.core, self.why_raid(rival, zone, weakest))

    def defend(self) -> Iterator[Advice]:
        rules, troops = self.rules, self.survey.troops
        room = min(self.bank // self.options.division_cost, MOST_DEFENDERS - sum(troops.values()))
        if room <= 0 or not self.survey.lands:
            return
        spare, rival = self.threat
        if spare >= 0:
            gates = list(filter(self.is_gate, self.core))
            post = min(gates or self.survey.lands, key=lambda name: troops.get(name, 0))
            reason = f"{rules.names[rival]} could otherwise afford a knockout next turn."
            count = spare // self.survey.per_kill + 1
            if count > 1 and (commander := self.commander_for(post)):
                yield Advice(Recruit(post, commander), reason)
            yield Advice(Raise(post, min(room, count, max(2, count // 2))), reason)

    def why_knock_out(self, rival: int, route: Route) -> str:
        return f"{self.rules.names[rival]} can be knocked out this turn, for about {max(route.cost, 1)} more."

    def why_expand(self, zone: str, bonus: int, route: Route) -> str:
        return f"About {max(route.cost, 1)} more completes {zone}, which pays {bonus} a turn."

    def why_raid(self, rival: int, zone: Continent, target: str) -> str:
        return f"Taking {target} costs {self.rules.names[rival]} the {zone.bonus} for {zone.name}."

    # Carrying out a run of conquests.

    def commander_for(self, name: str) -> Special | None:
        """The best commander that could be raised there."""
        raised = self.position.specials[self.seat]
        free = [each for each in SPECIALS[:3] if self.options.commanders and each not in raised]
        return max(free, key=lambda each: self.rules.sides(Army(0, (each,)), name), default=None)

    def for_sale(self, kept: Collection[str], used: Collection[str]) -> list[str]:
        """The territories that can pay for a run of conquests, in the order in which to sell them."""
        spare = [name for name in self.survey.lands if name not in kept and name not in used]
        return sorted(spare, key=lambda name: (name in self.core, self.survey.worth(name)))

    def pursue(self, route: Route, kept: Collection[str], reason: str) -> Iterator[Advice]:
        step = route.steps[0]
        if route.first > self.bank:
            for name in self.for_sale(kept, [each.source for each in route.steps]):
                yield Advice(Sell(name), f"The sale pays for the next step. {reason}")
        else:
            yield from (Advice(move, reason) for move in self.take(step, self.bank - max(route.bank, 0)))

    def take(self, step: Step, slack: int) -> Iterator[Move]:
        """The next move toward one conquest. `slack` is what the whole run leaves in the bank."""
        rules, survey, source, target, by_air = self.rules, self.survey, step.source, step.target, step.by_air
        needed, army = survey.guard.get(target, 0) + 1, rules.army(self.seat, source)
        if by_air and not survey.centers:
            yield BuildSpaceCenter(source)
        elif (short := needed - army.size) > 0:
            if needed > 2 and slack >= self.options.commander_cost and (best := self.commander_for(source)):
                yield Recruit(source, best)
            yield from self.fetch(source, short)
            yield Raise(source, short)
        else:
            specials = army.commanders[:needed] if army.size > needed else army.specials
            kind = Dropship if by_air else March if rules.welcomes(target, self.seat) else Invade
            yield kind(source, target, needed - len(specials), specials)

    def fetch(self, post: str, short: int) -> Iterator[Move]:
        """March divisions up, where that is cheaper than raising them."""
        for name, count in self.position.divisions[self.seat].items():
            if name != post and (count := min(count, short)) > 2:
                steps = self.rules.march_steps(self.seat, name).get(post)
                if steps and self.rules.march_price(count, steps) + 1 < count * self.options.division_cost:
                    yield March(name, post, count)
