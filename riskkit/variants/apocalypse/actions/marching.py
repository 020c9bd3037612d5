"""A player's movements: who must agree, what may be carried, and passing through."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

from riskkit.engine import IllegalMove
from riskkit.engine.words import listed
from riskkit.kit import Accept, Action, Fact, Form, Steps, consents
from riskkit.kit.hordes import March
from riskkit.odds.display import plural
from riskkit.variants.apocalypse.actions.attacking import HORDE, AttackWithin, TurnAction
from riskkit.variants.apocalypse.rules.world import (
    CARRYING,
    ENGAGING,
    MOVEMENT,
    OWNERSHIP,
    PASSING,
    PERMISSION,
    World,
)

ANSWERS = {"enter": ("Let them in", "Keep them out"), "take": ("Hand them over", "Keep the supplies")}


class Request(NamedTuple):
    """Something that the owner of a territory must agree to: "enter" it, or "take" its supplies."""

    seat: int
    territory: str
    what: str


class WayOut(NamedTuple):
    """The territories by which troops that pass through can leave, and the permissions still wanting."""

    route: Sequence[str]
    requests: Sequence[Request]


STAYING = WayOut((), ())


def _while(counts: range, holds: Callable[[int], bool]) -> range:
    """The leading counts for which something holds that, once false, stays false."""
    if not counts or holds(counts[-1]):
        return counts
    return counts[: bisect_left(counts, True, key=lambda count: not holds(count))]


class Permitting(Action[World, Accept]):
    """Entering another player's territory, or taking its supplies out, needs that player's consent. A refusal
    costs no movement, and stands for the turn."""

    move, rule = Accept, PERMISSION
    request: Request
    asker: int

    def in_use(self) -> bool:
        return self.rules.options.moves > 0

    def overview(self) -> list[Fact]:
        armies = self.position.armies[self.request.territory]
        found = [
            Fact("Your troops there now", armies[self.seat]),
            Fact("Their troops there now", armies[self.asker]),
        ]
        return found if self.request.what == "enter" else []


class Marching(TurnAction[March]):
    """You have {moves:movement/movements} a turn, before, between or after your attacks. A movement takes
    your own troops across one open border."""

    move, phases, rule, consistent = March, ("turn", "move on"), MOVEMENT, True

    def describe(self) -> str:
        none = "There are no movements: troops cross a border only by conquest."
        return super().describe() if self.options.moves else none

    def spare(self, source: str) -> int:
        """The most armies that can leave. An owner stays the owner, unless the apocalytes would take over."""
        world, position, seat = self.rules, self.position, self.seat
        mine, horde = position.armies[source][seat], position.horde[source]
        rivals = position.rivals(source, seat)
        free = (
            position.owner(source) != seat or 0 < horde >= rivals or world.scenario.may_abandon(world, source)
        )
        return mine if free else mine - rivals - 1

    def room(self, target: str) -> int | None:
        """The most armies that can come to stay in another player's territory; None if there is no limit."""
        if (owner := self.position.owner(target)) is None or owner == self.seat:
            return None
        armies = self.position.armies[target]
        return armies[owner] - armies[self.seat] - 1

    def excess(self, target: str, armies: int) -> int:
        """How many armies would have to move on from a territory if so many came."""
        if (room := self.room(target)) is None:
            return 0
        excess = self.rules.scenario.survivors(self.rules, target, armies) - room
        return excess if excess > 0 else 0

    def fewest(self, source: str) -> int:
        """The fewest armies that end a passage by leaving; one where there is no passage."""
        return max(1, self.excess(source, 0))

    def most_supplies(self, source: str) -> int:
        world = self.rules
        if not (self.position.supplies[source] and self.turn.supply_moves) or world.scenario.carrying_ban(
            world, source
        ):
            return 0
        if (source, "take") in self.turn.refused and self.position.owner(source) not in (None, self.seat):
            return 0
        return min(self.position.supplies[source], world.options.supplies_per_move)

    def requests(self, move: March) -> list[Request]:
        wanted = [(move.source, "take")] if move.supplies else []
        if not (move.source in self.position.hosts and move.target in self.turn.trail):
            wanted.append((move.target, "enter"))
        return self._of_owners(wanted)

    def _of_owners(self, wanted: Iterable[tuple[str, str]]) -> list[Request]:
        return [
            Request(owner, name, what)
            for name, what in wanted
            if (owner := self.position.owner(name)) is not None and owner != self.seat
        ]

    # Passing through.

    def _hosts_after(self, target: str, armies: int) -> dict[str, int]:
        """The territories that must be left once these armies arrive, with the owners that they keep."""
        hosts = {name: host for name, host in self.position.hosts.items() if self.excess(name, 0)}
        if self.excess(target, armies) and (host := self.position.owner(target)) is not None:
            hosts[target] = host
        return hosts

    @contextmanager
    def _supposing(self, move: March) -> Iterator[None]:
        """Put the armies where a movement would leave them, and then back."""
        position, seat, hosts = self.position, self.seat, self.position.hosts
        arriving = self.rules.scenario.survivors(self.rules, move.target, move.armies)
        position.armies[move.source][seat] -= move.armies
        position.hosts = self._hosts_after(move.target, move.armies)
        position.armies[move.target][seat] += arriving
        try:
            yield
        finally:
            position.armies[move.source][seat] += move.armies
            position.armies[move.target][seat] -= arriving
            position.hosts = hosts

    def way_out(self, move: March, agreed: Iterable[str] = ()) -> WayOut | None:
        """How the movements left can bring the turn to a legal end after this one; None if they cannot.

        A way that needs no permission comes first, and one that would tell a secret comes last.
        """
        world, seat, refused = self.rules, self.seat, self.turn.refused
        passing = bool(self.position.hosts)
        if not (passing or self.excess(move.target, move.armies)):
            return STAYING
        free = {*self.turn.trail, *agreed}
        aside = move.source if passing and move.source not in self.position.hosts else None
        if aside is None and self.excess(move.target, move.armies):
            free.add(move.source)

        def possible(name: str) -> bool:
            if self.room(name) is not None and (
                name == aside or (name not in free and (name, "enter") in refused)
            ):
                return False
            return not world.scenario.entry_ban(world, seat, name)

        def discreet(name: str) -> bool:
            return not world.scenario.betrays_secret(world, seat, name) and possible(name)

        def sure(name: str) -> bool:
            return (name in free or self.room(name) is None) and discreet(name)

        with self._supposing(move):
            if len(self.position.hosts) != 1:
                return None if self.position.hosts else STAYING
            (crowded,) = self.position.hosts
            for is_open in (sure, discreet, possible):
                if route := self._route(crowded, is_open):
                    return WayOut(
                        route, self._of_owners((name, "enter") for name in route if name not in free)
                    )
        return None

    def _route(self, start: str, is_open: Callable[[str], bool]) -> list[str]:
        """A shortest route to a territory where all who must leave `start` can stay, or else nothing."""
        armies, routes = self.excess(start, 0), {start: list[str]()}
        queue = [start] if self.turn.moves > 1 else []
        for here in queue:
            for there in self.rules.board.neighbors[here]:
                if there not in routes and not self.position.barricade(here, there) and is_open(there):
                    routes[there] = [*routes[here], there]
                    if not self.excess(there, armies):
                        return routes[there]
                    if len(routes[there]) < self.turn.moves - 1:
                        queue.append(there)
        return []

    # What may be done.

    def _check_route(self, source: str, target: str) -> None:
        world, position = self.rules, self.position
        self.require(self.turn.moves, "You have no movements left this turn.")
        if not position.armies[source][self.seat]:
            self.refuse(f"You have no troops in {source}.")
        self.check_border(source, target)
        if ban := world.scenario.entry_ban(world, self.seat, target):
            raise ban
        if self.turn.entered and source not in position.hosts and source in self.owed():
            self.refuse(f"You must attack the apocalytes in {source} before you leave it.", ENGAGING)

    def _check_consent(self, move: March) -> None:
        for request in self.requests(move) if self.turn.refused else ():
            if request[1:] in self.turn.refused:
                self.refuse(f"{self.rules.names[request.seat]} has refused that this turn.", PERMISSION)

    def check(self, move: March) -> None:
        source, target, armies = move.source, move.target, move.armies
        self._check_route(source, target)
        mine = self.position.armies[source][self.seat]
        if not 1 <= armies <= mine:
            self.refuse(f"Move from 1 to {mine} of your troops in {source}, not {armies}.")
        if armies > self.spare(source):
            stay = plural(mine - self.spare(source), "army", "armies")
            self.refuse(f"You may not give up {source}: {stay} must stay.", OWNERSHIP)
        if move.supplies:
            self._check_load(move)
        self._check_consent(move)
        if self.way_out(move) is None:
            with self._supposing(move):
                stuck, *others = self.position.hosts
                left = plural(self.excess(stuck, 0), "army", "armies")
            self.require(
                not others, f"Your troops in {stuck} must move on before others pass through.", PASSING
            )
            self.refuse(f"After that you could not get {left} out of {stuck} this turn.", PASSING)

    def _check_load(self, move: March) -> None:
        world, there = self.rules, self.position.supplies[move.source]
        self.require(there, f"{move.source} has no supply to carry.", CARRYING)
        if ban := world.scenario.carrying_ban(world, move.source):
            raise ban
        self.require(self.turn.supply_moves, "No more of this turn's movements may carry supplies.", CARRYING)
        most = min(there, world.options.supplies_per_move)
        self.require(
            0 < move.supplies <= most, f"This movement can carry from 0 to {most} supplies.", CARRYING
        )

    def forms(self) -> Iterable[Form[March]]:
        position = self.position
        for source in dict.fromkeys([*position.hosts, *position.armies]) if self.turn.moves else ():
            if position.armies[source][self.seat] and (spare := self.spare(source)):
                for target in self.rules.board.neighbors[source]:
                    try:
                        self._check_route(source, target)
                        self._check_consent(March(source, target))
                    except IllegalMove:
                        continue
                    yield from (
                        self._form(source, target, n) for n in self._counts(source, target, spare) if n
                    )

    def _counts(self, source: str, target: str, spare: int) -> list[range]:
        """The numbers that may go: enough to clear a territory that is passed through, or a share of them."""

        def can_go(armies: int) -> bool:
            return self.way_out(March(source, target, armies)) is not None

        fewest = self.fewest(source)
        whole = _while(range(fewest, spare + 1), can_go)
        shares = _while(range(1, fewest), lambda armies: not self.excess(target, armies))
        shares = _while(shares[::-1], can_go)[::-1]
        if shares and whole and shares[-1] + 1 == whole[0]:
            return [range(shares[0], whole[-1] + 1)]
        return [whole, shares]

    def _form(self, source: str, target: str, counts: range) -> Form[March]:
        staying = _while(counts, lambda armies: not self.excess(target, armies))
        likely = (staying or counts)[-1]
        if likely == self.position.armies[source][self.seat] > 1 and self.position.owner(source) == self.seat:
            likely = max(likely - 1, counts[0])
        loads = range(self.most_supplies(source) + 1)
        return Form(March(source, target, likely), armies=counts, supplies=loads)

    def overview(self) -> list[Fact]:
        loads = self.turn.supply_moves
        return [Fact("Movements that may carry a supply", loads)] if loads < self.turn.moves else []

    def preview(self, move: March) -> list[Fact]:
        ahead, found, target = self.on(self.rules.copy()), [], move.target
        way = ahead.way_out(move)
        requests = [*self.requests(move), *(way.requests if way else ())]
        if asked := dict.fromkeys(self.rules.names[request.seat] for request in requests):
            found.append(Fact("Needs the permission of", listed(asked)))
        if excess := self.excess(target, move.armies):
            found.append(Fact("Only passing through", excess, "{n} must move on"))
        ahead.carry_out(move)
        ahead.rules.hand_over_headquarters()
        if turned := ahead.position.horde[target] - self.position.horde[target]:
            found.append(Fact("Turn into apocalytes on arrival", turned))
        if target in ahead.owed():
            attack = ahead.within().preview(AttackWithin(target, HORDE))
            found += [
                Fact("Then", "you must attack there"),
                *(replace(f, of=None, later=True) for f in attack),
            ]
        return found

    # Doing it.

    def perform(self, move: March) -> Steps[None]:
        world = self.rules
        world.scenario.approached(world, self.seat, move.target)
        for request in self.requests(move):
            if not (yield from self._granted(request, self._wish(request, move), move)):
                return
        agreed: list[str] = []
        while (way := self.way_out(move, agreed)) is not None:
            for name in way.route:
                if world.scenario.betrays_secret(world, self.seat, name):
                    world.scenario.approached(world, self.seat, name)
            if not way.requests:
                self.carry_out(move, agreed)
                return
            with self._supposing(move):
                (host,) = self.position.hosts
                onward = March(host, way.requests[0].territory, self.position.armies[host][self.seat])
            wish = "go on from {source} into {target} with up to {armies:army/armies}"
            if (yield from self._granted(way.requests[0], wish, onward)):
                agreed.append(onward.target)
        text = "{who:name} has no way out of the passage, and stays in {territory}."
        world.note(PASSING, text, who=self.seat, territory=move.source)

    def _wish(self, request: Request, move: March) -> str:
        if request.what == "take":
            return "take {supplies:supply/supplies} out of {source}"
        verb = "pass through" if self.excess(move.target, move.armies) else "enter"
        load = " and {supplies:supply/supplies}" if move.supplies else ""
        return verb + " {target} with {armies:army/armies}" + load

    def _granted(self, request: Request, wish: str, move: March) -> Steps[bool]:
        details = {"who": request.seat, "asker": self.seat, "what": request.what, **vars(move)}
        text = "{who:name}, may {asker:name} " + wish + "?"
        yes = self.rules.action(Permitting, request.seat, request=request, asker=self.seat)
        asking: dict[str, Any] = {"labels": ANSWERS[request.what], "routine_for": self.seat}
        granted = yield from consents(
            self.rules, "permission", request.seat, PERMISSION, text, yes, **asking, **details
        )
        text = "{who:name} " + ("lets" if granted else "does not let") + " {asker:name} " + wish + "."
        self.rules.note(PERMISSION, text, kind="permission", granted=granted, **details)
        if not granted:
            self.turn.refused.add(request[1:])
        return granted

    def carry_out(self, move: March, agreed: Iterable[str] = ()) -> None:
        world, position, turn, seat = self.rules, self.position, self.turn, self.seat
        source, target = move.source, move.target
        if position.owner(target) is None and position.horde[target] and target not in turn.entered:
            turn.entered.append(target)
        if self.excess(target, move.armies) and (source in position.hosts or not position.hosts):
            turn.trail.add(source)
        turn.moves -= 1
        turn.supply_moves -= bool(move.supplies)
        position.armies[source][seat] -= move.armies
        position.hosts = self._hosts_after(target, move.armies)
        position.armies[target][seat] += move.armies
        position.carry(source, target, move.supplies)
        self.note("{who:name} moves " + move.template() + ".", kind="move", **vars(move))
        world.scenario.arrived(world, seat, target, move.armies)
        turn.trail = {*turn.trail, *agreed} if position.hosts else set()
