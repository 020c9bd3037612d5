"""Demons: few, deadly and all but unkillable. Only supplies can close their portals."""

from collections.abc import Mapping
from itertools import compress
from typing import Annotated

from msgspec import Meta

from riskkit.kit import Fact, Goal, Steps
from riskkit.kit.hordes import HORDE_MOVEMENT
from riskkit.odds import Combat, Save
from riskkit.odds.display import plural
from riskkit.variants.apocalypse.look import stockpile
from riskkit.variants.apocalypse.rules.combats import NOBODY, Horde, Supplies, Ties, remembered, with_horde
from riskkit.variants.apocalypse.rules.horde import HordeTurn, Scenario, horde_attacks
from riskkit.variants.apocalypse.rules.world import World
from riskkit.variants.apocalypse.state import Engagement

PORTALS, COMBAT, FIRE, SEALING = "portals", "demon combat", "incineration", "closing a portal"


class Demons(Scenario):
    """The horde that comes through portals, and kills three at a blow.

    >>> Demons().combat(horde="attacker").attack_kills
    (0, 3)
    """

    name, horde = "apocalypse/demons", "the demons"
    summary = "Demons are deadly and hardly ever die. Bring supplies to each of their portals to close it."
    marker = "🌀", "Portal"
    start_count = "portals"
    options = ("portals", "starting_demons", "demon_growth", "demon_dice", "demon_kills", "portal_supplies")
    presets = {"balanced": {"prepared_supplies": 2}}
    combat_rule = COMBAT
    victory = "Every portal is closed."

    @staticmethod
    @remembered
    def combat(
        *,
        horde: Horde = "defender",
        supplies: Supplies = 0,
        ties: Ties = "defender",
        dice: Annotated[int, Meta(ge=1, le=4, description="A demon keeps the best of this many dice.")] = 3,
        kills: Annotated[int, Meta(ge=1, le=12, description="Troops that an attacking demon kills.")] = 3,
    ) -> Combat:
        """One demon fights at a time. It cannot die attacking, and dies defending only on doubles."""
        plain = with_horde(horde, supplies, ties)
        if horde == "attacker":
            return plain.but(attack_dice=(dice,), pairs=1, attack_kills=(0, kills), defense_kills=NOBODY)
        return plain.but(defense_dice=(dice,), pairs=1, defense_save=Save(unless_doubles=True))

    def describe(self, world: World) -> str:
        options, price = world.options, plural(world.options.portal_supplies, "supply", "supplies")
        return (
            f"A demon kills {options.demon_kills} at a blow and hardly ever dies. Close "
            f"{plural(options.portals, 'portal')} by bringing {price} to each."
        )

    def describe_goal(self, world: World) -> Goal:
        needed = world.options.portal_supplies
        text = f"Close every portal: hold {plural(needed, 'supply', 'supplies')} there for a full turn."
        return Goal(text, [stockpile(world, name, needed) for name in world.position.markers])

    def rules(self, world: World) -> dict[str, str]:
        options, price = world.options, plural(world.options.portal_supplies, "supply", "supplies")
        growth = f" Every later turn brings {options.demon_growth} more, each through a random open portal."
        return {
            PORTALS: f"The game starts with {plural(options.portals, 'portal')}, and "
            f"{plural(options.starting_demons, 'demon')} at each.{growth if options.demon_growth else ''}",
            HORDE_MOVEMENT: "Demons with no troops to fight all move, one by one, to a random neighbor with "
            f"players or toward the nearest. {horde_attacks(world)}",
            COMBAT: "One demon fights at a time, with the best of "
            f"{plural(options.demon_dice, 'die', 'dice')}. Attacking, it kills {options.demon_kills} or "
            "nothing happens. Defending, it kills one; if it is beaten it dies only on doubles.",
            FIRE: "Supplies in a territory that holds only demons burn at once.",
            SEALING: f"Hold {price} at a portal for a full turn, with troops present, and it closes at that "
            "price. A headquarters does not count. Closing the last prevents the apocalypse.",
        }

    def start(self, world: World) -> Steps[None]:
        text = "A portal opens in {territory}."
        return self.mark(world, world.options.portals, world.options.starting_demons, PORTALS, text)

    def grow(self, world: World) -> Steps[None]:
        for _ in range(world.options.demon_growth):
            portal = yield from world.draw(
                tuple(world.position.markers), PORTALS, "Draw the portal for a new demon."
            )
            world.add_horde(portal, 1, PORTALS)
            world.check_end()

    def move(self, world: World, turn: HordeTurn) -> Steps[None]:
        for source, stack in (yield from turn.in_random_order(world.position.fallen())):
            for _ in range(stack):
                # Each looks afresh: the one before may have killed the last troops of a neighbor.
                if targets := world.toward_players(source, world.board.neighbors):
                    yield from turn.advance(source, (yield from world.draw_target(source, targets)), 1)

    def settings(self, world: World, fight: Engagement) -> Mapping[str, object]:
        return {"dice": world.options.demon_dice, "kills": world.options.demon_kills}

    def review(self, world: World) -> None:
        position = world.position
        for territory in compress(position.supplies, position.supplies.values()):
            if position.horde[territory] and not any(position.armies[territory]):
                burned = position.supplies[territory]
                position.supplies[territory] = 0
                text = "{territory}: the demons burn {burned:supply/supplies}."
                world.note(FIRE, text, territory=territory, burned=burned)
        needed = world.options.portal_supplies
        ready = [
            name for name in position.markers if position.supplies[name] >= needed and position.troops(name)
        ]
        world.watch_stockpiles(ready, SEALING)

    def begin_turn(self, world: World) -> None:
        position = world.position
        for pile in world.position.ripe_stockpiles():
            position.stockpiles.remove(pile)
            position.markers.remove(pile.territory)
            position.supplies[pile.territory] -= world.options.portal_supplies
            world.note(SEALING, "The portal in {territory} closes.", kind="portal", territory=pile.territory)
        world.check_end()

    def is_won(self, world: World) -> bool:
        return not world.position.markers

    def status(self, world: World) -> list[Fact]:
        return [Fact("Open portals", len(world.position.markers))]
