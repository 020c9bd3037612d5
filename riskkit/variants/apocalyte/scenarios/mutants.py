"""Mutants: hard to kill, and they make off with the supplies."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from riskkit.engine import Steps
from riskkit.odds import Combat, Reroll
from riskkit.variants.apocalyte.quarantine import WELL_SUPPLIED
from riskkit.variants.apocalyte.scenario import CLASSIC, Barrier, Limit, Role, Scenario, Supplies, sided
from riskkit.variants.paths import distances_from, open_exits

if TYPE_CHECKING:
    from riskkit.variants.apocalyte.rules import World

GROUND_ZERO, GROWTH, SUPPLIES, COMBAT = (
    "nuclear strikes",
    "mutant growth",
    "mutants and supplies",
    "mutant combat",
)
MOST_REDRAWS = 100  # on some boards every draw cuts the map

Allies = Annotated[int, Meta(ge=0, le=1_000_000, description="Other players' armies in the territory.")]


@lru_cache(maxsize=1024)
def mutant_combat(*, supplies: Supplies = 0, horde: Role = "defender", allies: Allies = 0) -> Combat:
    tough = Combat(**sided(horde, "kills", None, (0, 0, 1)))
    if supplies < WELL_SUPPLIED:
        return tough
    outnumbering = tough.but(**sided(horde, "reroll", Reroll(forced=True, conceded=2), None))
    if horde == "attacker":
        return Combat(ahead=outnumbering, lead=allies + 1)
    return outnumbering.but(ahead=CLASSIC, lead=-allies)


def cuts_map(world: World, removed: list[str]) -> bool:
    """Whether some territory can no longer reach another that it could."""
    whole = world.board.neighbors
    exits = open_exits(whole, lambda _, there: there not in removed)
    rest = [name for name in whole if name not in removed]
    lost = (distances_from(whole, [name]).keys() - distances_from(exits, [name]).keys() for name in rest)
    return any(not each.issubset(removed) for each in lost)


class Mutants(Scenario):
    name, horde = "apocalyte/mutants", "the mutants"
    summary = (
        "It takes two successes to kill one mutant, unless you match their numbers and hold two supplies."
    )
    marker = "☢️", "Ground zero"
    options = (
        "ground_zeros",
        "mutant_stack_size",
        "mutant_growth",
        "mutant_supplies",
        "spare_last_mutants",
        "keep_map_whole",
    )
    presets = {
        "written": {"spare_last_mutants": False, "keep_map_whole": False},
        "balanced": {"mutant_growth": 5, "mutant_stack_size": 6},
    }
    rulebook = {
        GROUND_ZERO: "In six territories eight mutants replace the armies. Players can never enter these "
        "ground zeros. Unless that repair is off, one mutant may stay in each when the players win.",
        GROWTH: "Each turn one territory that holds only mutants, and is no ground zero, gains two.",
        SUPPLIES: "Mutants that outnumber the players where they are going bring up to two supplies along. A "
        "player can take supplies from beside mutants only with at least as many armies.",
        COMBAT: "Two successes kill one mutant, and one kills none. With two supplies there, players who "
        "match the mutants' numbers fight ordinary combat; mutants who outnumber them re-roll their lowest "
        "die after two successes against them.",
    }
    combat, combat_rule = staticmethod(mutant_combat), COMBAT

    def start(self, world: World) -> Steps[None]:
        for _ in range(MOST_REDRAWS):
            struck = yield from world.draw_territories(world.options.ground_zeros, rule=GROUND_ZERO)
            if not (world.options.keep_map_whole and cuts_map(world, struck)):
                break
            world.note(GROUND_ZERO, "Strikes on {struck:list} would cut the map. Draw again.", struck=struck)
        world.position.markers = struck
        for territory in struck:
            world.position.clear_armies(territory)
            world.add_horde(territory, world.options.mutant_stack_size, GROUND_ZERO)

    def grow(self, world: World) -> Steps[None]:
        nests = [name for name in world.position.fallen() if name not in world.position.markers]
        for territory in (yield from world.draw_territories(1, nests, GROWTH)):
            world.add_horde(territory, world.options.mutant_growth, GROWTH)

    def horde_arrived(self, world: World, source: str, target: str, count: int) -> None:
        position = world.position
        if count > position.troops(target) and (
            load := min(position.supplies[source], world.options.mutant_supplies)
        ):
            position.carry(source, target, load)
            text = "The mutants bring {load:supply/supplies} to {target}."
            world.note(SUPPLIES, text, source=source, target=target, load=load)

    def is_won(self, world: World) -> bool:
        spared = world.position.markers if world.options.spare_last_mutants else []
        return all(count <= (name in spared) for name, count in world.position.horde.items())

    def settings(self, world: World, territory: str, seat: int) -> Mapping[str, object]:
        position = world.position
        allies = position.troops(territory) - position.armies[territory][seat]
        return {"supplies": min(position.supplies[territory], WELL_SUPPLIED), "allies": allies}

    def barrier(self, world: World, territory: str) -> Barrier | None:
        if territory not in world.position.markers:
            return None
        return Barrier(GROUND_ZERO, f"{territory} is a ground zero, which no army can enter.", crossable=True)

    def supply_limit(self, world: World, seat: int, source: str) -> Limit:
        if world.position.armies[source][seat] < world.position.horde[source]:
            return Limit(0, SUPPLIES, f"The mutants outnumber you in {source}, so its supplies must stay.")
        return super().supply_limit(world, seat, source)
