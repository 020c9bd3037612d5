"""Demons: weak but endless, until supplies seal their portals."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from riskkit.engine import Fact, Move, Prompt, Steps
from riskkit.odds import Combat, Reroll
from riskkit.variants.apocalyte.scenario import CLASSIC, Limit, Role, Scenario, Supplies, sided
from riskkit.variants.common import consents

if TYPE_CHECKING:
    from riskkit.variants.apocalyte.rules import World

PORTALS, COMBAT, SUPPLIES, CLOSING = "portals", "demon combat", "demons and supplies", "closing a portal"

OnePair = Annotated[bool, Meta(description="Whether a single pair of dice is fought as ordinary combat.")]


@lru_cache(maxsize=256)
def demon_combat(
    *, supplies: Supplies = 0, horde: Role = "defender", one_pair_kills: OnePair = False
) -> Combat:
    return Combat(
        **sided(horde, "kills", (0, 0, 1), None),
        **sided(horde, "reroll", Reroll(forced=True, scored=1), None),
        one_pair=CLASSIC if one_pair_kills else None,
    )


class Demons(Scenario):
    name, horde = "apocalyte/demons", "the demons"
    summary = "Demons are weak but keep coming. Bring four supplies to each portal, then hunt down the rest."
    marker = "🌀", "Portal"
    options = ("portals", "demon_stack_size", "demon_growth", "portal_supplies", "one_pair_kills")
    presets = {"balanced": {"one_pair_kills": True, "demon_growth": 10}}
    rulebook = {
        PORTALS: "Four portals open with ten demons each. From their second turn on, every open portal "
        "brings two more.",
        COMBAT: "Demons need two successes to defeat one army. With just one they re-roll their lowest die.",
        SUPPLIES: "A player can take supplies from beside demons only with more armies than they have.",
        CLOSING: "A player who ends a turn with armies at a portal that has four or more supplies may close "
        "it. That uses up all the supplies there.",
    }
    combat, combat_rule = staticmethod(demon_combat), COMBAT
    victory = "Every portal is closed and every demon is gone."

    def start(self, world: World) -> Steps[None]:
        world.position.markers = yield from world.draw_territories(world.options.portals, rule=PORTALS)
        for portal in world.position.markers:
            world.note(PORTALS, "A portal opens in {territory}.", territory=portal)
            world.add_horde(portal, world.options.demon_stack_size, PORTALS)

    def grow(self, world: World) -> None:
        for portal in world.position.markers:
            world.add_horde(portal, world.options.demon_growth, PORTALS)

    def end_turn(self, world: World, seat: int) -> Steps[None]:
        position = world.position
        for portal in list(position.markers):
            supplies = position.supplies[portal]
            if not position.armies[portal][seat] or supplies < world.options.portal_supplies:
                continue
            details = {"who": seat, "territory": portal, "supplies": supplies}
            text = "{who:name}, close the portal in {territory} with its {supplies:supply/supplies}?"
            if (yield from consents(world, "portal", seat, CLOSING, text, **details)):
                position.supplies[portal] = 0
                position.markers.remove(portal)
                world.note(
                    CLOSING, "{who:name} closes the portal in {territory}!", who=seat, territory=portal
                )

    def is_won(self, world: World) -> bool:
        return not world.position.markers and super().is_won(world)

    def settings(self, world: World, territory: str, seat: int) -> Mapping[str, object]:
        return {"one_pair_kills": world.options.one_pair_kills}

    def supply_limit(self, world: World, seat: int, source: str) -> Limit:
        if world.position.armies[source][seat] <= world.position.horde[source]:
            return Limit(
                0, SUPPLIES, f"You do not outnumber the demons in {source}, so its supplies must stay."
            )
        return super().supply_limit(world, seat, source)

    def status(self, world: World) -> list[Fact]:
        return [Fact("Open portals", str(len(world.position.markers)))]

    def facts(self, world: World, prompt: Prompt, move: Move | None) -> list[Fact]:
        if move is not None:
            return []
        left = sum(world.position.supplies.values()) - prompt.details["supplies"]
        needed = (len(world.position.markers) - 1) * world.options.portal_supplies
        return [Fact("Supplies left afterward", str(left)), Fact("The other portals need", str(needed))]
