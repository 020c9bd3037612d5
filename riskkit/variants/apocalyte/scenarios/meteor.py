"""Meteor: gather the supplies for a missile before time runs out."""

from __future__ import annotations

from typing import TYPE_CHECKING

from riskkit.engine import Fact, Steps
from riskkit.variants.apocalyte.scenario import Barrier, Limit, Scenario

if TYPE_CHECKING:
    from riskkit.variants.apocalyte.rules import World

RIOTERS, METEORITES, MISSILE = "rioters", "meteorites", "missile"


class Meteor(Scenario):
    name, horde = "apocalyte/meteor", "the rioters"
    summary = "Gather eight supplies in one territory without rioters, before the thirteenth meteorite falls."
    marker = "☄️", "Crater"
    options = (
        "starting_rioters",
        "crater_rioters",
        "rioter_cards",
        "meteorites",
        "missile_supplies",
        "meteor_supplies_per_move",
    )
    presets = {"balanced": {"missile_supplies": 18}}
    rulebook = {
        RIOTERS: "Eight territories start with a rioter. After each meteorite one more appears in each of "
        "its neighbors, and in five territories drawn at random. Rioters never move or attack.",
        METEORITES: "From round 2 on, a meteorite wipes out one random territory each round. Nothing can "
        "enter or cross its crater. After the thirteenth the meteor strikes, and all lose.",
        MISSILE: "A movement carries one supply at most, and none away from rioters. If right after a "
        "meteorite eight supplies lie in a territory without rioters, the missile flies and all win.",
    }

    def start(self, world: World) -> Steps[None]:
        for territory in (yield from world.draw_territories(world.options.starting_rioters, rule=RIOTERS)):
            world.add_horde(territory, 1, RIOTERS)

    def horde_turn(self, world: World) -> Steps[None]:
        if world.first_turn:
            return
        position, options = world.position, world.options
        for crater in (yield from world.draw_territories(1, self.standing(world), METEORITES)):
            position.clear_armies(crater)
            position.horde[crater] = position.supplies[crater] = 0
            position.markers.append(crater)
            text = "Meteorite {number} wipes out {territory}."
            world.note(METEORITES, text, territory=crater, number=len(position.markers))
            self.launch_or_strike(world)
            for territory in world.board.neighbors[crater]:
                if territory not in position.markers:
                    world.add_horde(territory, options.crater_rioters, RIOTERS)
        for territory in (
            yield from world.draw_territories(options.rioter_cards, self.standing(world), RIOTERS)
        ):
            world.add_horde(territory, 1, RIOTERS)

    def standing(self, world: World) -> list[str]:
        return [name for name in world.board.territories if name not in world.position.markers]

    def launch_or_strike(self, world: World) -> None:
        position = world.position
        world.check_overrun()
        for site, supplies in position.supplies.items():
            if supplies >= world.options.missile_supplies and not position.horde[site]:
                text = "The missile flies from {territory} and destroys the meteor."
                world.finish("won", world.seats, MISSILE, text, territory=site)
        if len(position.markers) >= world.options.meteorites:
            world.finish("lost", (), METEORITES, "The meteor strikes the Earth.")

    def is_won(self, world: World) -> bool:
        return False  # clearing the rioters is not enough

    def barrier(self, world: World, territory: str) -> Barrier | None:
        if territory not in world.position.markers:
            return None
        return Barrier(METEORITES, f"{territory} is a crater, which nothing can enter or cross.")

    def supply_limit(self, world: World, seat: int, source: str) -> Limit:
        if world.position.horde[source]:
            return Limit(0, MISSILE, f"Supplies cannot leave {source} while rioters are there.")
        most = world.options.meteor_supplies_per_move
        return Limit(most, MISSILE, f"In the riots one movement carries no more supplies than {most}.")

    def status(self, world: World) -> list[Fact]:
        position, options = world.position, world.options
        return [
            Fact("Meteorites", f"{len(position.markers)} of {options.meteorites}"),
            Fact("Largest pile", f"{max(position.supplies.values())} of {options.missile_supplies} supplies"),
        ]
