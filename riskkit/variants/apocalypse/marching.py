"""A player's movements: who must agree, what may be carried, and passing through."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from riskkit.engine import Action, Form, IllegalMove, Steps
from riskkit.odds.display import plural
from riskkit.variants.apocalypse.rulebook import CARRYING, ENGAGING, MOVEMENT, OWNERSHIP, PASSING, PERMISSION
from riskkit.variants.common import consents, require
from riskkit.variants.hordes.moves import March

if TYPE_CHECKING:
    from riskkit.variants.apocalypse.attacking import Attacks


class Request(NamedTuple):
    """Something that the owner of a territory must agree to: "enter" it, or "take" its supplies."""

    seat: int
    territory: str
    what: str


class Marching:
    def __init__(self, attacks: Attacks) -> None:
        self.attacks, self.world, self.seat = attacks, attacks.world, attacks.seat
        self.position, self.progress = attacks.position, attacks.progress

    def action(self) -> Action[March]:
        return Action(March, self.options, self.check)

    def spare(self, source: str) -> int:
        """The most armies that can leave. An owner stays the owner, unless the apocalytes would take over."""
        world, position, seat = self.world, self.position, self.seat
        mine, rivals, horde = (
            position.armies[source][seat],
            position.rivals(source, seat),
            position.horde[source],
        )
        free = (
            position.owner(source) != seat or 0 < horde >= rivals or world.scenario.may_abandon(world, source)
        )
        return mine if free else mine - rivals - 1

    def room(self, target: str) -> int | None:
        """The most armies that can come to stay in another player's territory; None if there is no limit."""
        owner, armies = self.position.owner(target), self.position.armies[target]
        return None if owner in (None, self.seat) else armies[owner] - armies[self.seat] - 1

    def fewest(self, source: str) -> int:
        """The fewest armies that can leave: more than one only for those passing through."""
        return max(1, -(self.room(source) or 0)) if source in self.position.hosts else 1

    def most_supplies(self, source: str) -> int:
        world = self.world
        if not self.progress.supply_moves or world.scenario.carrying_ban(world, source):
            return 0
        if (source, "take") in self.progress.refused and self.position.owner(source) not in (None, self.seat):
            return 0
        return min(self.position.supplies[source], world.options.supplies_per_move)

    def requests(self, move: March) -> list[Request]:
        wanted = [(move.source, "take")] if move.supplies else []
        if not (self.position.hosts and move.target in self.progress.trail):
            wanted.append((move.target, "enter"))
        owners = ((self.position.owner(territory), territory, what) for territory, what in wanted)
        return [Request(owner, name, what) for owner, name, what in owners if owner not in (None, self.seat)]

    def _can_leave(self, here: str, armies: int, moves: int, trail: set[str]) -> bool:
        """Whether armies that pass through can surely get somewhere they may stay, whoever refuses."""
        world = self.world
        for there in world.board.neighbors[here] if moves else ():
            if self.position.barricade(here, there) or world.scenario.entry_ban(world, self.seat, there):
                continue
            room = self.room(there)
            if room is None or (there in trail and armies <= room):
                return True
        return False

    def _can_pass(self, source: str, target: str, armies: int) -> bool:
        """Whether armies too many to stay in `target` have a way out. Going back needs no consent."""
        room, moves = self.room(target), self.progress.moves - 1
        if room is None or armies <= room:
            return True
        mine = self.position.armies[source]
        mine[self.seat] -= armies
        try:
            return self._can_leave(target, armies - room, moves, {*self.progress.trail, source})
        finally:
            mine[self.seat] += armies

    def _check_route(self, source: str, target: str) -> None:
        world, position = self.world, self.position
        for passed in position.hosts:
            require(source == passed, PASSING, f"Your troops in {passed} must move on first.")
        require(self.progress.moves, MOVEMENT, "You have no movements left this turn.")
        require(position.armies[source][self.seat], MOVEMENT, f"You have no troops in {source}.")
        self.attacks.check_border(source, target, MOVEMENT)
        if ban := world.scenario.entry_ban(world, self.seat, target):
            raise IllegalMove(*ban)
        if self.progress.entered and not position.hosts and source in self.attacks.owed():
            raise IllegalMove(ENGAGING, f"You must attack the apocalytes in {source} before you leave it.")

    def check(self, move: March) -> None:
        source, target, armies = move.source, move.target, move.armies
        self._check_route(source, target)
        mine = self.position.armies[source][self.seat]
        require(
            1 <= armies <= mine, MOVEMENT, f"Move from 1 to {mine} of your troops in {source}, not {armies}."
        )
        if armies > self.spare(source):
            stay = plural(mine - self.spare(source), "army", "armies")
            raise IllegalMove(OWNERSHIP, f"You may not give up {source}: {stay} must stay.")
        require(
            armies >= self.fewest(source), PASSING, f"At least {self.fewest(source)} must leave {source}."
        )
        if move.supplies:
            self._check_load(move)
        for request in self.requests(move):
            if request[1:] in self.progress.refused:
                raise IllegalMove(PERMISSION, f"{self.world.names[request.seat]} has refused that this turn.")
        if not self._can_pass(source, target, armies):
            reason = (
                f"You could not get so many out of {target} again this turn; {self.room(target)} may stay."
            )
            raise IllegalMove(PASSING, reason)

    def _check_load(self, move: March) -> None:
        world, there = self.world, self.position.supplies[move.source]
        require(there, CARRYING, f"{move.source} has no supply to carry.")
        if ban := world.scenario.carrying_ban(world, move.source):
            raise IllegalMove(*ban)
        require(self.progress.supply_moves, CARRYING, "No more of this turn's movements may carry supplies.")
        most = min(there, world.options.supplies_per_move)
        require(0 < move.supplies <= most, CARRYING, f"This movement can carry from 0 to {most} supplies.")

    def options(self) -> Iterable[Form[March]]:
        position = self.position
        for source in position.hosts or position.armies if self.progress.moves else ():
            if position.armies[source][self.seat] and (spare := self.spare(source)):
                for target in self.world.board.neighbors[source]:
                    if form := self._form(source, target, spare):
                        yield form

    def _form(self, source: str, target: str, spare: int) -> Form[March] | None:
        fewest, room = self.fewest(source), self.room(target)
        try:
            self.check(March(source, target, fewest))
        except IllegalMove:
            return None
        counts: range | list[int] = range(fewest, spare + 1)
        if room is not None and spare > room:
            counts = [armies for armies in counts if self._can_pass(source, target, armies)]
            counts = range(fewest, counts[-1] + 1) if counts[-1] - fewest + 1 == len(counts) else counts
        likely = counts[-1] if room is None or room < fewest else min(counts[-1], room)
        if (
            likely == self.position.armies[source][self.seat] > fewest
            and self.position.owner(source) == self.seat
        ):
            likely -= 1
        loads = range(self.most_supplies(source) + 1)
        return Form(March(source, target, likely), armies=counts, supplies=loads)

    def play(self, move: March) -> Steps[None]:
        self.world.scenario.approached(self.world, self.seat, move.target)
        for request in self.requests(move):
            if not (yield from self._granted(request, move)):
                self.progress.refused.add(request[1:])
                return
        self.carry_out(move)
        self.world.check_end()

    def _granted(self, request: Request, move: March) -> Steps[bool]:
        room = self.room(move.target)
        verb = "pass through" if room is not None and move.armies > room else "enter"
        wish = "take {supplies:supply/supplies} out of {source}"
        if request.what == "enter":
            wish = verb + " {target} with {armies:army/armies}"
            wish += " and {supplies:supply/supplies}" if move.supplies else ""
        details = {"who": request.seat, "asker": self.seat, "what": request.what, **vars(move)}
        text = "{who:name}, may {asker:name} " + wish + "?"
        granted = yield from consents(self.world, "permission", request.seat, PERMISSION, text, **details)
        text = "{who:name} " + ("lets" if granted else "does not let") + " {asker:name} " + wish + "."
        self.world.note(PERMISSION, text, kind="permission", granted=granted, **details)
        return granted

    def carry_out(self, move: March) -> None:
        world, position, progress, seat = self.world, self.position, self.progress, self.seat
        source, target = move.source, move.target
        host = position.owner(target)
        if host is None and position.horde[target] and target not in progress.entered:
            progress.entered.append(target)
        progress.moves -= 1
        progress.supply_moves -= bool(move.supplies)
        position.hosts.clear()
        position.armies[source][seat] -= move.armies
        position.armies[target][seat] += move.armies
        position.carry(source, target, move.supplies)
        world.note(MOVEMENT, "{who:name} moves " + move.template() + ".", kind="move", who=seat, **vars(move))
        world.scenario.arrived(world, seat, target, move.armies)
        armies = position.armies[target]
        if host is not None and host != seat and armies[seat] >= armies[host]:
            position.hosts[target] = host
            progress.trail.add(source)
        else:
            progress.trail.clear()
