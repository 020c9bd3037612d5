"""Mutants: hard to kill, and they make off with the supplies."""

from functools import cache, lru_cache
from typing import Annotated, Any

from msgspec import Meta

from riskkit.kit import Goal, Steps, distances_from, open_exits
from riskkit.kit.hordes import WINNING
from riskkit.odds import Combat, Reroll, Round
from riskkit.odds.display import plural
from riskkit.variants.apocalyte.rules import (
    CLASSIC,
    Role,
    Scenario,
    Supplies,
    World,
    only_if,
    sided,
    supply_count,
    territory_count,
    winning,
)
from riskkit.variants.apocalyte.state import WELL_SUPPLIED, ApocalyteOptions, Barrier, Limit, Situation

GROUND_ZERO, GROWTH = "nuclear strikes", "mutant growth"
SUPPLIES, COMBAT = "mutants and supplies", "mutant combat"
MOST_ALLIES = 999_999  # a Combat's `lead` holds no more
MOST_REDRAWS = 100  # on some boards every draw cuts the map

Allies = Annotated[int, Meta(ge=0, le=MOST_ALLIES, description="Other players' armies in the territory.")]


@cache
def _tough(horde: Role, rerolling: bool) -> Combat:
    reroll = Reroll(forced=True, conceded=2) if rerolling else None
    return Combat(**sided(horde, "kills", None, (0, 0, 1)), **sided(horde, "reroll", reroll, None))


@lru_cache(maxsize=1024)
def mutant_combat(*, supplies: Supplies = 0, horde: Role = "defender", allies: Allies = 0) -> Combat:
    if supplies < WELL_SUPPLIED:
        return _tough(horde, False)
    if horde == "attacker":
        return Combat(ahead=_tough(horde, True), lead=allies + 1)
    return _tough(horde, True).but(ahead=CLASSIC, lead=-allies)


def cuts_map(world: World, removed: list[str]) -> bool:
    """Whether some territory can no longer reach another that it could."""
    whole = world.board.neighbors
    exits = open_exits(whole, lambda _, there: there not in removed)
    rest = [name for name in whole if name not in removed]
    lost = (distances_from(whole, [name]).keys() - distances_from(exits, [name]).keys() for name in rest)
    return any(not each.issubset(removed) for each in lost)


@lru_cache(maxsize=256)
def _ground_zero(territory: str) -> Barrier:
    return Barrier(GROUND_ZERO, f"{territory} is a ground zero, which no army can enter.", crossable=True)


class Mutants(Scenario):
    """The shipped scenario, to subclass.

    >>> Mutants().combat().attack_kills
    (0, 0, 1)
    """

    name, horde = "apocalyte/mutants", "the mutants"
    summary = (
        "It takes two successes to kill one mutant, unless you match their numbers and hold two supplies."
    )
    marker = "☢️", "Ground zero"
    start_count = "ground_zeros"
    options = (
        "ground_zeros", "mutant_stack_size", "mutant_growth", "mutant_supplies", "spare_last_mutants",
        "keep_map_whole",
    )  # fmt: skip
    presets = {
        "written": {"spare_last_mutants": False, "keep_map_whole": False},
        "balanced": {"mutant_growth": 5, "mutant_stack_size": 5, "ground_zeros": 7},
    }
    combat, combat_rule = staticmethod(mutant_combat), COMBAT

    def describe(self, world: World) -> str:
        spared = only_if(world.options.spare_last_mutants, ", but for one in each ground zero")
        return f"{self.summary} Clear the board of mutants{spared}."

    def describe_goal(self, world: World) -> Goal:
        spared = only_if(world.options.spare_last_mutants, ", but for one in each ground zero")
        return Goal(f"Clear the board of mutants{spared}.", [world.horde_left()])

    def rules(self, world: World) -> dict[str, str]:
        options = world.options
        crossing = only_if(options.moves >= 2, " Two movements can cross one that is empty.")
        redraws = options.keep_map_whole and not options.start_in
        redraw = only_if(redraws, " Strikes that would cut the map apart are drawn again.")
        supplies = [
            only_if(
                options.mutant_supplies and options.horde_moves,
                "Mutants that outnumber the players where they are going bring up to "
                f"{supply_count(options.mutant_supplies)} along.",
            ),
            only_if(
                options.moves,
                "A player can take supplies from beside mutants only with at least as many armies as they "
                "have.",
            ),
        ]
        spared = only_if(options.spare_last_mutants, ", but for one in each ground zero")
        return {
            GROUND_ZERO: f"Strikes hit {territory_count(options.ground_zeros)}, and replace the armies in "
            f"each with {plural(options.mutant_stack_size, 'mutant')}.{redraw} Players can never enter "
            f"these ground zeros.{crossing}",
            GROWTH: only_if(
                options.mutant_growth,
                "From their second turn on, one random territory that holds only mutants, and is no ground "
                f"zero, gains {plural(options.mutant_growth, 'mutant')}.",
            ),
            SUPPLIES: " ".join(filter(None, supplies)),
            COMBAT: "Two successes kill one mutant, and one kills none. With 2 or more supplies there, "
            "players who together match the mutants' numbers fight ordinary combat; mutants who outnumber "
            "them re-roll their lowest die after two successes against them.",
            WINNING: winning(f"every mutant is gone{spared}"),
        }

    def start(self, world: World) -> Steps[None]:
        for _ in range(MOST_REDRAWS):
            struck = yield from world.draw_territories(world.options.ground_zeros, rule=GROUND_ZERO)
            if world.options.start_in or not (world.options.keep_map_whole and cuts_map(world, struck)):
                break
            world.note(GROUND_ZERO, "Strikes on {struck:list} would cut the map. Draw again.", struck=struck)
        world.position.markers = struck
        for territory in struck:
            world.position.clear_armies(territory)
            world.add_horde(territory, world.options.mutant_stack_size, GROUND_ZERO)

    def grow(self, world: World) -> Steps[None]:
        nests = [name for name in world.position.fallen() if name not in world.position.markers]
        rule = GROWTH if world.options.mutant_growth else None
        for territory in (yield from world.draw_territories(1, nests, rule)):
            world.add_horde(territory, world.options.mutant_growth, GROWTH)

    def horde_arrived(self, world: World, source: str, target: str, count: int) -> None:
        position = world.position
        if load := self.supplies_brought(
            world.options, count, position.troops(target), position.supplies[source]
        ):
            position.carry(source, target, load)
            text = "The mutants bring {load:supply/supplies} to {target}."
            world.note(SUPPLIES, text, source=source, target=target, load=load)

    def is_won(self, world: World) -> bool:
        spared = world.position.markers if world.options.spare_last_mutants else []
        return all(count <= (name in spared) for name, count in world.position.horde.items())

    def ending(self, world: World) -> str:
        if any(world.position.horde.values()):
            return "Only lone mutants in the ground zeros are left."
        return super().ending(world)

    def combat_keywords(self, options: ApocalyteOptions, situation: Situation) -> dict[str, Any]:
        return {**super().combat_keywords(options, situation), "allies": sum(situation.armies[1:])}

    def dice(self, options: ApocalyteOptions, situation: Situation, attacking: bool) -> Round:
        # Allies only offset mutants, so a vast surplus of both can be left out.
        allies = min(sum(situation.armies[1:]), situation.horde)
        extra = max(0, allies - MOST_ALLIES)
        fewer = situation._replace(
            armies=(situation.armies[0], allies - extra), horde=situation.horde - extra
        )
        return super().dice(options, fewer, attacking)

    def supplies_brought(self, options: ApocalyteOptions, count: int, troops: int, supplies: int) -> int:
        return min(supplies, options.mutant_supplies) if count > troops else 0

    def barrier(self, world: World, territory: str) -> Barrier | None:
        if territory not in world.position.markers:
            return None
        return _ground_zero(territory)

    def supply_limit(self, world: World, seat: int, source: str) -> Limit:
        if world.position.armies[source][seat] < world.position.horde[source]:
            return Limit(0, SUPPLIES, f"The mutants outnumber you in {source}, so its supplies must stay.")
        return super().supply_limit(world, seat, source)
