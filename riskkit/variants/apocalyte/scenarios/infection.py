"""Infection: contain it until the cure is found, or until it burns out."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from riskkit.engine import Clash, Fact, Steps
from riskkit.odds import Combat, Round
from riskkit.variants.apocalyte.moves import Attack, SeekCure
from riskkit.variants.apocalyte.quarantine import WELL_SUPPLIED, quarantine
from riskkit.variants.apocalyte.scenario import CLASSIC, Barrier, Role, Scenario, Supplies
from riskkit.variants.hordes.cure import attempt_cure

if TYPE_CHECKING:
    from riskkit.variants.apocalyte.rules import World

OUTBREAK, COMBAT, SPREAD, TERMINAL, CURE = (
    "ground zero",
    "infected combat",
    "spread",
    "terminal phase",
    "cure",
)
CURE_DEFENSE = 2  # the infected always resist with two dice
HARMLESS = Combat(attack_kills=(0,), defense_kills=(0,), defense_dice=(CURE_DEFENSE,))

Cured = Annotated[bool, Meta(description="Whether the players have the cure.")]


@lru_cache(maxsize=256)
def infected_combat(*, supplies: Supplies = 0, horde: Role = "defender", cured: Cured = False) -> Combat:
    if horde == "attacker":
        return Combat(defense_kills=(0,), converts="attacker")
    return HARMLESS.but(attack_kills=None, converts="attacker") if cured and supplies else HARMLESS


def cure_dice(armies: int) -> Round:
    return CLASSIC.round(armies, CURE_DEFENSE)


def infects(face: int, supplies: int, spread_roll: int) -> bool:
    return face >= spread_roll + min(supplies, WELL_SUPPLIED)


def survivors(face: int, infected: int, terminal_roll: int) -> int:
    """The infected that a terminal roll leaves."""
    return infected // 2 if face >= terminal_roll else infected


def has_cure(world: World) -> bool:
    return world.position.cure_parts >= world.options.cure_parts


def seek_cure(world: World, clash: Clash) -> Steps[None]:
    assert clash.attacker is not None
    if (
        yield from attempt_cure(world, cure_dice(world.position.armies[clash.target][clash.attacker]), clash)
    ):
        world.position.cure_parts += 1
        text = "The cure is complete!" if has_cure(world) else "The players have {found} of {needed} parts."
        world.note(CURE, text, found=world.position.cure_parts, needed=world.options.cure_parts)


class Infection(Scenario):
    name, horde = "apocalyte/infection", "the infected"
    summary = "The infected cannot be hurt until three parts of a cure are found. Cure them, or outlast them."
    marker = "☣️", "Dead zone"
    options = ("outbreaks", "spread_roll", "terminal_roll", "cure_parts", "quarantine_converts")
    presets = {"balanced": {"outbreaks": 42, "cure_parts": 4}}
    rulebook = {
        OUTBREAK: "One army in a random territory falls ill. The first turn has no terminal phase.",
        COMBAT: "The infected attack first in their turn. They lose nobody, and each army they defeat joins "
        "them. With the cure and a supply, players attack two dice at no risk, and each success wins one "
        "back.",
        SPREAD: "Three infected territories are drawn. Each picks a healthy neighbor with players in it, "
        "which may quarantine. Then a roll of 3 or more (4 with a supply, 5 with two) infects one army "
        "there.",
        TERMINAL: "Each infected territory rolls a die, and a 6 kills half its infected, rounded up. If "
        "nobody is left it is a dead zone, which only armies with the cure and a supply can enter and "
        "reopen.",
        CURE: "Where there is a supply, a player's attacks are attempts at the cure, against two dice and "
        "with no losses. Two successes and then doubles find a part. Any three parts make the cure.",
    }
    combat, combat_rule = staticmethod(infected_combat), COMBAT

    def start(self, world: World) -> Steps[None]:
        for territory in (yield from world.draw_territories(world.options.outbreaks, rule=OUTBREAK)):
            yield from world.take_armies(territory, 1, OUTBREAK, convert=True)

    def horde_turn(self, world: World) -> Steps[None]:
        position = world.position
        yield from world.horde_attacks()
        infected = [name for name, count in position.horde.items() if count]
        for source in (yield from world.draw_territories(world.options.horde_moves, infected, SPREAD)):
            yield from self.spread(world, source)
        if not world.first_turn:
            for territory in [name for name, count in position.horde.items() if count]:
                yield from self.terminal_roll(world, territory)

    def spread(self, world: World, source: str) -> Steps[None]:
        position = world.position
        healthy = [
            name
            for name in world.board.neighbors[source]
            if position.troops(name) and not position.horde[name]
        ]
        if not healthy:
            world.note(SPREAD, "{source} has no healthy neighbor to infect.", source=source)
            return
        target = yield from world.draw_target(source, healthy)
        kept_out = (yield from quarantine(world, source, target, position.horde[source])) is None
        if kept_out or not position.troops(target):
            return
        face = yield from world.die(
            SPREAD, "Roll for the spread from {source} to {target}.", source=source, target=target
        )
        caught = infects(face, position.supplies[target], world.options.spread_roll)
        text = "{source} to {target}: on a {dice:dice} the infection " + (
            "spreads." if caught else "does not spread."
        )
        world.note(SPREAD, text, source=source, target=target, dice=(face,))
        if caught:
            yield from world.take_armies(target, 1, SPREAD, convert=True)

    def terminal_roll(self, world: World, territory: str) -> Steps[None]:
        position = world.position
        face = yield from world.die(TERMINAL, "{territory}: make the terminal roll.", territory=territory)
        dead = position.horde[territory] - survivors(
            face, position.horde[territory], world.options.terminal_roll
        )
        if not dead:
            return
        position.horde[territory] -= dead
        text = "{territory}: a {dice:dice} kills {dead} of the infected."
        if not position.horde[territory] and not position.troops(territory):
            position.markers = list(dict.fromkeys([*position.markers, territory]))
            text += " It is now a dead zone."
        world.note(TERMINAL, text, territory=territory, dice=(face,), dead=dead)
        world.check_end()

    def settings(self, world: World, territory: str, seat: int) -> Mapping[str, object]:
        return {"supplies": world.position.supplies[territory], "cured": has_cure(world)}

    def quarantine_combat(self, world: World, territory: str) -> Combat:
        return infected_combat(horde="attacker") if world.options.quarantine_converts else HARMLESS

    def engagement(self, world: World, territory: str) -> type[Attack | SeekCure] | None:
        if not world.position.supplies[territory]:
            return None
        return Attack if has_cure(world) else SeekCure

    def barrier(self, world: World, territory: str) -> Barrier | None:
        if territory not in world.position.markers:
            return None
        reason = f"{territory} is a dead zone. It takes the cure and a carried supply to enter."
        return Barrier(TERMINAL, reason, crossable=True, supplies_open=has_cure(world))

    def players_arrived(self, world: World, territory: str) -> None:
        if territory in world.position.markers:
            world.position.markers.remove(territory)
            world.note(TERMINAL, "{territory} is a dead zone no more.", territory=territory)

    def status(self, world: World) -> list[Fact]:
        return [Fact("Cure", f"{world.position.cure_parts} of {world.options.cure_parts} parts")]
