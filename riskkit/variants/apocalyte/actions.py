"""What a player does in every scenario: march, attack, and bar a border."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import compress
from typing import Any

from riskkit.caching import cached_property
from riskkit.engine.fight import note_throw, roll_saves, throw_dice
from riskkit.engine.words import listed
from riskkit.kit import Accept, Action, Fact, Fight, Form, Move, Refuse, Steps, consents
from riskkit.kit.battles import losses_logged
from riskkit.kit.hordes import March
from riskkit.odds import Distribution
from riskkit.odds.display import number, plural
from riskkit.variants.apocalyte.odds.fights import Aftermath, Border, after_rounds
from riskkit.variants.apocalyte.rules import COMBAT, MOVEMENT, PERMISSION, QUARANTINE, World, supply_count
from riskkit.variants.apocalyte.state import Approach, Request, Turn

CROSSING_COST = 2
ANSWERS = {
    "enter": ("Let them in", "Keep them out"),
    "leave": ("Let them go", "Make them stay"),
    "take supplies from": ("Hand them over", "Keep the supplies"),
}


class Done(Move):
    """Move or attack no more this turn."""

    ends = True


class EndingMoves(Action[World, Done]):
    move, phases, rule, consistent = Done, ("move",), MOVEMENT, True


class EndingAttacks(Action[World, Done]):
    move, phases, rule = Done, ("attack",), COMBAT
    turn: Turn

    def check(self, move: Done) -> None:
        if self.turn.owed:
            self.refuse(f"You still owe a round in {', '.join(self.turn.owed)}.")


class Marching(Action[World, March]):
    """You have {moves:movement/movements} a turn. A movement crosses one border with any number of armies and
    {load}. Some army, anyone's, must stay. From beside {horde} you can go only to a territory of your own."""

    move, phases, rule, consistent = March, ("move",), MOVEMENT, True
    turn: Turn

    def in_use(self) -> bool:
        return bool(self.options.moves)

    def is_offered(self, phase: str) -> bool:
        return self.turn.moves_left > 0

    def terms(self) -> Mapping[str, Any]:
        most = self.rules.supplies_per_move
        return {
            "load": f"up to {supply_count(most)}" if most else "no supplies",
            "horde": self.rules.name_of(None),
        }

    def forms(self) -> Iterator[Form[March]]:
        for source in filter(self.spare, self.rules.board.territories):
            spare, most = self.spare(source), self.most_supplies(source)
            for target in self.destinations(source):
                if form := self.form(source, target, spare, most):
                    yield form

    def form(self, source: str, target: str, spare: int, most: int) -> Form[March] | None:
        """Every legal movement between two territories. More armies never make a movement illegal."""
        loads = [n for n in range(most + 1) if self.allows(March(source, target, spare, n))]
        if not loads:
            return None
        fewest = 1
        if self.turn.refused:
            fewest = bisect_left(
                range(spare), True, key=lambda n: self.allows(March(source, target, n, loads[0]))
            )
        suggested = March(source, target, spare, loads[0])
        return Form(suggested, armies=range(fewest, spare + 1), supplies=range(loads[0], loads[-1] + 1))

    def check(self, move: March) -> None:
        world, position, source, target = self.rules, self.position, move.source, move.target
        if not position.armies[source][self.seat]:
            self.refuse(f"You have no armies in {source}.")
        if not (spare := self.spare(source)):
            self.refuse(f"One army must stay in {source}.")
        if not (cost := self.cost(source, target)):
            self.refuse(f"{source} does not lead to {target}.")
        if cost > self.turn.moves_left:
            self.refuse(f"Crossing to {target} takes {cost} movements.")
        if not 1 <= move.armies <= spare:
            self.refuse(f"From 1 to {spare} of your armies can leave {source}.")
        if position.horde[source] and self.seat not in position.strongest(target):
            self.refuse(f"From beside the horde you can only retreat, and {target} is not yours.")
        if move.supplies:
            held = position.supplies[source]
            self.require(0 < move.supplies <= held, f"The supplies in {source} number {held}.")
            limit = world.scenario.supply_limit(world, self.seat, source)
            self.require(move.supplies <= limit.most, limit.reason, limit.rule)
        if barrier := world.scenario.barrier(world, target):
            self.require(barrier.supplies_open and move.supplies, barrier.reason, barrier.rule)
        for request in self.requests(move) if self.turn.refused else ():
            reason = f"{world.names[request.seat]} has refused to let you {request.to} {request.territory}."
            self.require(request not in self.turn.refused, reason, PERMISSION)

    def preview(self, move: March) -> list[Fact]:
        """Who must agree, and the odds of the fight that it leads to, unless dice decide who arrives."""
        asked = dict.fromkeys(self.rules.names[request.seat] for request in self.requests(move))
        found = [Fact("Needs the permission of", listed(asked))] if asked else []
        after, roll = self._try(move, iter(()))
        for action in () if roll else after.actions_at("attack", self.seat, turn=Turn(0)):
            if isinstance(action, Attacking) and action.allows(attack := action.move(move.target)):
                found += [replace(fact, of=None, later=True) for fact in action.preview(attack)]
        return found

    def perform(self, move: March) -> Steps[None]:
        position = self.position
        for request in self.requests(move):
            if not (yield from self.granted(request, move)):
                self.turn.refused.append(request)
                return
        self.turn.moves_left -= self.cost(move.source, move.target)
        position.armies[move.source][self.seat] -= move.armies
        position.armies[move.target][self.seat] += move.armies
        position.carry(move.source, move.target, move.supplies)
        self.note("{who:name} moves " + move.template() + ".", kind="move", **vars(move))
        self.rules.scenario.players_arrived(self.rules, move.target)

    def granted(self, request: Request, move: March) -> Steps[bool]:
        world, (owner, to, territory) = self.rules, request
        details: dict[str, Any] = {"who": self.seat, "owner": owner, "to": to, "territory": territory}
        text, plan = (
            "{owner:name}, may {who:name} {to} {territory}? The plan: {plan}.",
            move.describe(world.names),
        )
        asking: dict[str, Any] = {"plan": plan, "labels": ANSWERS[to], "routine_for": self.seat}
        agreed = yield from consents(world, "permission", owner, PERMISSION, text, **asking, **details)
        text = "{owner:name} " + ("lets" if agreed else "does not let") + " {who:name} {to} {territory}."
        world.note(PERMISSION, text, kind="permission", **details)
        return agreed

    def requests(self, move: March) -> list[Request]:
        """Whose permission a movement needs, and for what."""
        position, seat, source, target = self.position, self.seat, move.source, move.target
        needed = []
        if seat not in (owners := position.strongest(target)):
            present = (other for other, count in enumerate(position.armies[source]) if count)
            needed += [Request(other, "leave", source) for other in present if other != seat]
            if move.armies <= position.troops(target) - position.armies[target][seat]:
                needed += [Request(owner, "enter", target) for owner in owners]
        if move.supplies:
            keepers = (other for other in position.strongest(source) if other != seat)
            needed += [Request(keeper, "take supplies from", source) for keeper in keepers]
        return needed

    def spare(self, source: str) -> int:
        """The most armies that can leave."""
        armies: list[int] = self.position.armies[source]
        own = armies[self.seat]
        return own - (0 < own == sum(armies) + self.position.horde[source])

    def most_supplies(self, source: str) -> int:
        world = self.rules
        return min(
            world.position.supplies[source], world.scenario.supply_limit(world, self.seat, source).most
        )

    def cost(self, source: str, target: str) -> int:
        """The movements that it takes to get there; 0 if it is out of reach."""
        if target in self.rules.board.neighbors[source]:
            return 1
        return CROSSING_COST if target in self.destinations(source) else 0

    def can_cross(self, territory: str) -> bool:
        barrier = self.rules.scenario.barrier(self.rules, territory)
        return barrier is not None and barrier.crossable and not self.position.horde[territory]

    def destinations(self, source: str) -> list[str]:
        """The neighbors, and what lies beyond those that can be crossed."""
        neighbors = self.rules.board.neighbors
        if not self.position.markers or set(self.position.markers).isdisjoint(neighbors[source]):
            return list(neighbors[source])
        beyond = [far for name in neighbors[source] if self.can_cross(name) for far in neighbors[name]]
        return [name for name in dict.fromkeys([*neighbors[source], *beyond]) if name != source]


class Attack(Move):
    """Fight one round against the horde in a territory."""

    territory: str
    says = "Attack in {territory}"


class Attacking(Action[World, Any]):
    """In your turn you must fight {rounds} wherever you then share a territory with {horde}. Nobody stays
    back, and allies do not pool their dice. {dice}"""

    move: type[Any] = Attack
    phases, rule, consistent = ("attack",), COMBAT, True
    duty = "attack {horde}"
    turn: Turn

    def is_offered(self, phase: str) -> bool:
        return bool(self.forms())

    def terms(self) -> Mapping[str, Any]:
        most, dice = self.options.combat_rounds, "The scenario has dice of its own, which its rules list."
        if not self.rules.is_users("combat"):
            dice = "The attacker rolls up to 3 dice and the defender up to 2, with ties to the defender."
        rounds = f"1 to {most} rounds" if most > 1 else "1 round"
        return {"rounds": rounds, "horde": self.rules.name_of(None), "dice": dice}

    def rounds_left(self, territory: str) -> int:
        return self.rules.options.combat_rounds - self.turn.fought.get(territory, 0)

    @cached_property
    def _open(self) -> list[Any]:
        """Each prompt has actions of its own, and asks for these several times."""
        armies, horde, seat = self.position.armies, self.position.horde, self.seat
        shared = [name for name in compress(horde, horde.values()) if armies[name][seat]]
        return shared and list(filter(self.allows, map(self.move, shared)))

    def forms(self) -> list[Any]:
        return self._open.copy()

    def check(self, move: Attack) -> None:
        name = move.territory
        if not (self.position.armies[name][self.seat] and self.position.horde[name]):
            self.refuse(f"You do not share {name} with {self.rules.name_of(None)}.", COMBAT)
        if self.rounds_left(name) <= 0:
            self.refuse(f"You have had your {plural(self.options.combat_rounds, 'round')} in {name}.", COMBAT)

    def preview(self, move: Attack) -> list[Fact]:
        world, rounds = self.rules, self.rounds_left(move.territory)
        losses = world.dice(move.territory, self.seat, attacking=True).losses
        start = Distribution({world.situation(move.territory, self.seat): 1})
        ends = after_rounds(world.scenario, world.options, start, rounds, attacking=True)
        own, horde = ends.expect(lambda end: end.armies[0]), ends.expect(lambda end: end.horde)
        kills, costs = losses.chance(lambda both: both[1]), losses.chance(lambda both: both[0])
        return [
            Fact("One round kills at least one", kills, of=lambda end: losses_logged(end)[1] > 0),
            Fact("One round costs you at least one", costs, of=lambda end: losses_logged(end)[0] > 0),
            Fact(
                f"Cleared within {plural(rounds, 'round')}",
                ends.chance(lambda end: not end.horde),
                later=True,
            ),
            Fact("Your armies then, on average", float(own), "{n:.2f}", later=True),
            Fact("The horde then, on average", float(horde), "{n:.2f}", later=True),
        ]

    def perform(self, move: Attack) -> Steps[None]:
        self.turn.fought[move.territory] = self.turn.fought.get(move.territory, 0) + 1
        return self.fight(move.territory)

    def fight(self, territory: str) -> Steps[None]:
        return self.rules.fight(self.seat, territory, attacking=True)


class Quarantining(Action[World, Accept]):
    """Where the players have a supply and at least {quarantine_armies:army/armies}, the strongest may bar the
    border. The movers roll one attack against all the armies there, without re-rolls. Against 1 supply any
    success gets them in, and the roll's losses stand. Against more they need 2 successes, and then take 1
    army at most. If they fail, they stay home and nobody is hurt."""

    move, phases, rule = Accept, ("quarantine",), QUARANTINE
    border_odds = Border
    approach: Approach

    def in_use(self) -> bool:
        return bool(self.options.horde_moves)

    def border(self) -> Border:
        """The roll and its odds, which play and the table both take from here."""
        world, approach = self.rules, self.approach
        return self.border_odds(
            world.scenario,
            world.options,
            approach.movers,
            world.situation(approach.target, self.seat),
            self.position.supplies[approach.source],
            whole_turn=not world.first_turn,
            last_armies=self.position.occupied() == [approach.target],
        )

    def overview(self) -> list[Fact]:
        """The roll, and how the territory stands when the horde's turn ends."""
        border = self.border()
        found = [Fact("The quarantine holds", border.holds)]
        if any(map(self.rules.is_users, self.rules.scenario.turn_hooks)):
            return found  # only the user's own code knows what follows the roll
        barred, left_open = border.aftermath(True), border.aftermath(False)
        both = {"with it": barred, "without": left_open}
        alone = ", if no more come" * self.approach.more_may_come
        found += [
            Fact(f"Free of the horde, {way}{alone}", end.clear, later=True) for way, end in both.items()
        ]
        left = ", ".join(f"{number(end.armies)} {way}" for way, end in both.items())
        found.append(Fact(f"Armies left on average{alone}", left))
        for way, end in both.items() if border.last_armies and min(barred.held, left_open.held) < 1 else ():
            found.append(Fact(f"The game is lost, {way}{alone}", 1 - end.held, later=True))
        return found

    def merits(self) -> dict[Move, Fact]:
        if any(map(self.rules.is_users, self.rules.scenario.turn_hooks)):
            return {}
        border = replace(self.border(), whole_turn=False)
        return {Refuse(): self.merit(border.aftermath(False)), Accept(): self.merit(border.aftermath(True))}

    def merit(self, end: Aftermath) -> Fact:
        """The goal that `quarantine_choice` serves by default."""
        return Fact("Armies left on average", end.armies, "{n:.2f}")

    def perform(self, move: Accept) -> Steps[None]:
        world, approach, border = self.rules, self.approach, self.border()
        dice, source, target = border.dice, approach.source, approach.target
        fight = Fight(None, self.seat, target, self.rule, source, self.position.round)
        throw = yield from throw_dice(world, dice, fight)
        enters = border.gets_in(throw.successes[0])
        text = "{target}: {attacker_name} {attack:dice} against {defense:dice}. The quarantine "
        note_throw(
            world, throw, fight, text + ("fails." if enters else "holds."), kind="quarantine", enters=enters
        )
        if not enters:
            approach.kept_out = True
            return
        killed, lost = yield from roll_saves(world, dice, throw.hits, fight)
        if killed or lost:
            text = "{target}: the breach costs {horde} {killed} and the players {lost}."
            world.note(self.rule, text, target=target, horde=world.name_of(None), killed=killed, lost=lost)
        approach.killed = killed
        self.position.horde[source] -= killed
        self.position.armies[target][self.seat] += killed * (dice.converts == "defender")
        convert = dice.converts == "attacker"
        yield from world.take_armies(target, lost, self.rule, convert=convert, first=self.seat)
