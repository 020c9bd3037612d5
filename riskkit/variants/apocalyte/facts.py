"""The exact odds that the table shows before a fight, a quarantine or an attempt at the cure."""

from __future__ import annotations

from typing import TYPE_CHECKING

from riskkit.engine import Fact, Move, Prompt
from riskkit.engine.words import listed
from riskkit.odds import Wait, battle
from riskkit.odds.display import number, plural
from riskkit.variants.apocalyte.border_odds import Border
from riskkit.variants.apocalyte.marching import Marching
from riskkit.variants.apocalyte.moves import Attack, March, SeekCure
from riskkit.variants.apocalyte.scenarios.infection import cure_dice
from riskkit.variants.hordes.cure import part_chance

if TYPE_CHECKING:
    from riskkit.variants.apocalyte.rules import World


def facts(world: World, prompt: Prompt, move: Move | None) -> list[Fact]:
    seat = prompt.player
    if seat is None:
        return []
    if isinstance(move, March):
        return _march(world, seat, move)
    if isinstance(move, Attack | SeekCure):
        rounds = world.options.combat_rounds - prompt.details["fought"].get(move.territory, 0)
        return _engagement(world, seat, move.territory, rounds)
    if prompt.kind == "quarantine" and move is None:
        return _quarantine(Border.of(world, seat, prompt.details["target"], prompt.details["movers"]))
    return world.scenario.facts(world, prompt, move) if prompt.kind in ("mothership", "portal") else []


def _march(world: World, seat: int, move: March) -> list[Fact]:
    after = type(world)(world.setup, world.position.copy())
    marching, found = Marching(after, seat, world.options.moves), []
    if asked := dict.fromkeys(world.names[request.seat] for request in marching.requests(move)):
        found.append(Fact("Needs the permission of", listed(asked)))
    marching.carry_out(move)
    return [*found, *_engagement(after, seat, move.target, world.options.combat_rounds)]


def _engagement(world: World, seat: int, territory: str, rounds: int) -> list[Fact]:
    armies, horde = world.position.armies[territory][seat], world.position.horde[territory]
    kind, within = world.scenario.engagement(world, territory), plural(rounds, "round")
    if not horde or kind is None:
        return []
    if kind is SeekCure:
        part = part_chance(cure_dice(armies))
        return [
            Fact("One attempt finds a part", part),
            Fact(f"A part within {within}", Wait(part).cdf(rounds)),
        ]
    combat = world.combat(territory, seat, "defender")
    losses, fight = (
        combat.round(armies, horde).losses,
        battle(armies, horde, combat, rounds=rounds, exact=True),
    )
    left = (
        f"you {number(fight.attackers_left.mean)}, {world.name_of(None)} {number(fight.defenders_left.mean)}"
    )
    return [
        Fact("One round kills at least one", losses.chance(lambda both: both[1])),
        Fact("One round costs you at least one", losses.chance(lambda both: both[0])),
        Fact(f"Cleared within {within}", fight.win),
        Fact("Then left on average", left),
    ]


def _quarantine(border: Border) -> list[Fact]:
    barred, left_open = border.aftermath(True), border.aftermath(False)
    return [
        Fact("The quarantine holds", border.holds),
        Fact("Free of the horde, with it", barred.clear),
        Fact("Free of the horde, without", left_open.clear),
        Fact(
            "Armies left on average", f"{number(barred.armies)} with it, {number(left_open.armies)} without"
        ),
    ]
