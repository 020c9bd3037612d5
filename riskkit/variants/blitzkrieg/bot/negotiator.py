"""A style that also proposes trades and alliances, where they beat what it could do alone."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from riskkit.caching import cached_property
from riskkit.engine import Prompt
from riskkit.kit import Accept, Advice, Move, View
from riskkit.variants.blitzkrieg.actions.diplomacy import Declare, Surprise
from riskkit.variants.blitzkrieg.actions.economy import Conquer, Raise
from riskkit.variants.blitzkrieg.actions.movement import Invade, March
from riskkit.variants.blitzkrieg.actions.priced import passes
from riskkit.variants.blitzkrieg.actions.trade import RULE, Trade, after
from riskkit.variants.blitzkrieg.bot.lookahead import Lookahead, Style, Venture, threats
from riskkit.variants.blitzkrieg.bot.survey import Census, Route, Step
from riskkit.variants.blitzkrieg.bot.trades import answer_trade, fair_price
from riskkit.variants.blitzkrieg.rules.core import CoreRules
from riskkit.variants.blitzkrieg.state import Army

WORTH_ASKING = 1.02  # an offer must multiply the chance of winning by this


class History(NamedTuple):
    """The seats that have declined our trades or fallen out with us, and whether we offered in this round."""

    declined: set[int]
    estranged: set[int]
    offered: bool


class Negotiator(Lookahead):
    """It offers one trade in a turn at most, and never asks again of a player who has declined."""

    def __init__(self, view: View, seat: int, prompt: Prompt, style: Style) -> None:
        assert isinstance(view.rules, CoreRules)
        super().__init__(view.rules, seat, prompt, style)
        self.view, friendly_to = view, self.position.friendly_to
        self.hosts = [each for each in self.rivals if seat in friendly_to[each]]
        self.allies = [each for each in self.hosts if each in friendly_to[seat]]
        self.opening = prompt.kind == "act" and view.latest_move is None  # it talks before it moves

    def aims(self) -> Iterable[Iterator[Advice]]:
        settle, *rest = super().aims()
        return settle, self.keep_terms(), *rest

    @cached_property
    def history(self) -> History:
        declined, estranged, offered = set(), set(), False
        for event in self.view.log:
            if event.rule == RULE and event.data.get("proposer") == self.seat:
                offered = offered or event.round == self.position.round
                if event.kind != Trade.kind:
                    declined.add(event.data["who"])
            elif event.kind == Declare.kind and event.data["stance"] == "unfriendly":
                parties = {event.data["who"], event.data["other"]}
                estranged |= parties if self.seat in parties else set()
        return History(declined, estranged, offered)

    def venture(self) -> Iterator[Advice]:
        if self.opening:
            yield from self.trade()
            yield from self.befriend()
        yield from super().venture()

    # Trades.

    def deals(self) -> Iterator[Trade]:
        """Trades without their price: the last territory of a zone, bought, sold or swapped."""
        owner, divisions, seat = self.position.owner, self.position.divisions, self.seat
        for rival in self.rivals:
            lacks: dict[int, list[str]] = {seat: [], rival: []}
            for zone in self.census.zones:
                owners = [owner[name] for name in zone.territories]
                for taker, giver in ((seat, rival), (rival, seat)):
                    if giver in owners and owners.count(taker) == len(owners) - 1:
                        lacks[taker].append(zone.territories[owners.index(giver)])
            for get in [(), *zip(lacks[seat])]:
                for give in [(), *zip(lacks[rival])]:
                    if get or give:
                        yield Trade(
                            rival,
                            give_territories=give,
                            give_divisions={name: n for name in give if (n := divisions[seat].get(name))},
                            get_territories=get,
                            get_divisions={name: n for name in get if (n := divisions[rival].get(name))},
                        )

    def trade(self) -> Iterator[Advice]:
        rules, seat, offers = self.rules, self.seat, []
        for deal in self.deals():
            price = max(fair_price(rules, seat, deal), -self.position.bank[deal.player])
            offer = replace(deal, give_resources=max(price, 0), get_resources=max(-price, 0))
            legal = offer.player not in self.history.declined and passes(self.prompt.check, offer)
            if legal and isinstance(answer_trade(rules, offer.player, seat, offer).move, Accept):
                chance = Lookahead(after(rules, seat, offer), seat, self.prompt, self.style).prospects
                offers.append((chance, offer))
        chance, best = max(offers, key=lambda each: each[0], default=(0, None))
        if best and chance > WORTH_ASKING * self.prospects and not self.history.offered:
            yield Advice(best, "It leaves you a better turn than you have without it, and they gain too.")

    # Alliances: each lets the other through, to get at a third player.

    def prizes(self, host: int) -> dict[str, str]:
        """The single territories of third players that are worth a detour, each with the reason."""
        prizes: dict[str, str] = {}
        for rival in (each for each in self.rivals if each != host and each not in self.hosts):
            for zone in self.zones[rival]:
                prizes |= {name: self.why_raid(rival, zone, name) for name in zone.territories}
            if len(holdings := self.census.holdings(rival)) == 1:
                prizes[holdings[0]] = f"Taking {holdings[0]} knocks {self.rules.names[rival]} out."
        return prizes

    def passages(self, rules: CoreRules, host: int) -> Iterator[Venture]:
        """Strikes that start from a host's land, under `rules` in which it lets us in."""
        seat, survey, prizes = self.seat, self.survey, self.prizes(host)
        for camp in self.census.lands[host]:
            for target in filter(prizes.__contains__, self.census.exits[camp]):
                homes = [name for name in survey.lands if camp in rules.march_steps(seat, name)]
                if not homes or rules.foes(seat, camp):
                    continue
                home, needed = max(homes, key=survey.worth), survey.guard.get(target, 0) + 1
                short = needed - rules.army(seat, home).divisions
                first: Move = Raise(home, short) if short > 0 else March(home, camp, needed)
                fare = rules.march_price(needed, rules.march_steps(seat, home)[camp])
                if rules.army(seat, camp).divisions >= needed:
                    first, fare, home = Invade(camp, target, needed), 0, camp
                if (cost := survey.budget([Step(home, target)], [home, target]).cost + fare) <= self.bank:
                    reason = f"{prizes[target]} The way leads through {camp}."
                    yield Venture(self.after_strike(home, target, needed, cost), [Advice(first, reason)])

    def after_strike(self, home: str, target: str, troops: int, cost: int) -> CoreRules:
        future, seat, victim = self.rules.copy(), self.seat, self.position.owner[target]
        future.position.bank[seat] -= cost
        future.remove(seat, home, Army(min(troops, future.army(seat, home).divisions)))
        for each in future.occupants(target):
            future.remove(each, target, future.army(each, target))
        future.position.owner[target] = seat
        future.add(seat, target, Army(1))
        if victim is not None:
            future.eliminate_if_spent(victim, seat)
        return future

    def ventures(self) -> Iterator[Venture]:
        yield from super().ventures()
        for host in self.allies:
            yield from self.passages(self.rules, host)

    def can_trust(self, other: int) -> bool:
        """Whether a third player leads, and this one could not knock us out even by a surprise."""
        if max(self.rivals, key=lambda each: self.wealth(self.census, each)) == other:
            return False
        weakened = self.rules.copy()
        divisions = weakened.position.divisions[self.seat]
        divisions.update({name: count // self.options.surprise_factor for name, count in divisions.items()})
        return all(rival != other for _, rival, _ in threats(Census(weakened), self.seat))

    def is_undeclared(self, other: int) -> bool:
        return (self.seat, other) not in self.prompt.details["turn"].declared

    def befriend(self) -> Iterator[Advice]:
        """Return a friendship, or offer one to a neighbor whose land would open the way for a strike."""
        near = {self.position.owner[name] for land in self.survey.lands for name in self.census.exits[land]}
        for other in self.rivals if len(self.rivals) > 1 else ():
            if other in self.position.friendly_to[self.seat] or not self.is_undeclared(other):
                continue
            name, pays = self.rules.names[other], other in self.hosts
            reason = f"{name} lets you through and cannot knock you out, so return the favor."
            if not pays and other in near:
                allied = self.rules.copy()
                allied.position.friendly_to[other].append(self.seat)
                chances = (self.judge(each.future) for each in self.passages(allied, other))
                pays = any(chance > WORTH_ASKING * self.prospects for chance in chances)
                reason = f"If {name} returns the favor, a strike through their land pays."
            if pays and self.can_trust(other) and other not in self.history.estranged:
                yield Advice(Declare(other), reason)

    def keep_terms(self) -> Iterator[Advice]:
        """End a friendship that was not returned, or is no longer safe."""
        for other in self.position.friendly_to[self.seat] if self.opening else ():
            if other in self.rivals and self.is_undeclared(other):
                name = self.rules.names[other]
                if other not in self.hosts:
                    yield Advice(Declare(other, friendly=False), f"{name} has not returned your friendship.")
                elif not self.can_trust(other):
                    yield Advice(Declare(other, friendly=False), f"{name} is now too strong to be let in.")

    def settle(self) -> Iterator[Advice]:
        """An ally's land is only passed through."""
        for advice in super().settle():
            move = advice.move
            if not (
                isinstance(move, Conquer | Surprise) and self.position.owner[move.territory] in self.allies
            ):
                yield advice

    def affordable(self, goals: Collection[str], kept: Collection[str], more: int = 0) -> Route | None:
        route = super().affordable(goals, kept, more)
        betrays = route and any(self.position.owner[step.target] in self.allies for step in route.steps)
        return None if betrays else route
