"""Meteors: fragments destroy a territory each round, while the players pile up a missile among riots."""

from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta

from riskkit.engine import IllegalMove
from riskkit.kit import Fact, Goal, Steps
from riskkit.kit.hordes import HORDE_MOVEMENT
from riskkit.odds import Combat
from riskkit.odds.display import plural
from riskkit.variants.apocalypse.look import out_of, stockpile
from riskkit.variants.apocalypse.rules import combats
from riskkit.variants.apocalypse.rules.combats import DEFENSE_DICE, Supplies, Ties
from riskkit.variants.apocalypse.rules.horde import HordeTurn, Scenario
from riskkit.variants.apocalypse.rules.world import World
from riskkit.variants.apocalypse.state import Engagement

METEORITES, RIOTS, COMBAT, MISSILE = "meteorites", "riots", "rioter combat", "missile"
RIOT_SUPPLY_MOVES = (2, 2, 1, 1)  # for 2, 3, 4 and 5 players


def riot_need(meteorites: int, supplies: int, every: int) -> int:
    """The lowest face on which rioters convert an army."""
    return min(6, 6 - meteorites // every + combats.useful(supplies))


class Meteors(Scenario):
    """The falling sky, and rioters who only defend.

    >>> Meteors().combat().defense_dice
    (2, 3)
    """

    name, horde = "apocalypse/meteors", "the rioters"
    summary = "A meteorite destroys a territory every round. Gather supplies, clear of riots, for a missile."
    marker, lasting_markers = ("☄️", "Crater"), True
    options = (
        "rioter_cards",
        "crater_rioters",
        "rioter_dice",
        "riot_step",
        "riot_supply_moves",
        "missile_supplies",
        "deadline",
    )
    presets = {"balanced": {"missile_supplies": 15}}
    combat_rule = COMBAT
    marches = False
    victory = "The missile destroys the meteor."

    @staticmethod
    @combats.remembered
    def combat(  # type: ignore[override]  # these never attack
        *,
        horde: Annotated[Literal["defender"], Meta(description="Rioters never attack.")] = "defender",
        supplies: Supplies = 0,
        ties: Ties = "defender",
        extra_dice: Annotated[int, Meta(ge=0, le=2, description="The rioters' extra defense dice.")] = 1,
    ) -> Combat:
        """Rioters defend with an extra die."""
        dice = tuple(rioters + extra_dice for rioters in range(1, DEFENSE_DICE + 1))
        return combats.with_horde(horde, supplies, ties).but(defense_dice=dice, pairs=DEFENSE_DICE)

    def describe(self, world: World) -> str:
        options, price = world.options, plural(world.options.missile_supplies, "supply", "supplies")
        limit = f" before meteorite {options.deadline} falls" if options.deadline else ""
        return (
            f"A meteorite destroys a territory every round. Gather {price}, "
            f"clear of riots, and launch a missile{limit}."
        )

    def describe_goal(self, world: World) -> Goal:
        options, site = world.options, world.largest_pile()
        needed, riot = options.missile_supplies, world.position.horde[site]
        text = f"Hold {plural(needed, 'supply', 'supplies')} in one place without rioters for a full turn"
        text += f", before meteorite {options.deadline}." if options.deadline else "."
        line = world.pile(site, needed, "rioters are there") if riot else stockpile(world, site, needed)
        return Goal(text, [line])

    def rules(self, world: World) -> dict[str, str]:
        options, price = world.options, plural(world.options.missile_supplies, "supply", "supplies")
        strike = ["Each round a meteorite destroys a random territory, which nobody may enter again."]
        if options.crater_rioters:
            strike.append(f"Each of its neighbors gains {plural(options.crater_rioters, 'rioter')}.")
        if options.rioter_cards:
            drawn = plural(options.rioter_cards, "territory", "territories")
            strike.append(f"One rioter each goes to {drawn} drawn at random.")
        if options.deadline:
            strike.append(f"All lose when meteorite {options.deadline} falls.")
        dice = plural(options.rioter_dice, "extra die", "extra dice")
        return {
            METEORITES: " ".join(strike),
            RIOTS: "Each territory's rioters roll to convert one army there, or across an open border if "
            f"they are alone. They need a 6, less one for every {plural(options.riot_step, 'meteorite')}, "
            "plus one for each of the first two supplies there, and 6 at most.",
            COMBAT: "Rioters never move or attack. They defend with "
            f"{dice if options.rioter_dice else 'the usual dice'}.",
            MISSILE: f"Hold {price} in one territory for a full turn, with troops and no rioters, to launch "
            "the missile. A headquarters does not count, and no supply can leave a riot.",
            HORDE_MOVEMENT: "",
        }

    def horde_turn(self, world: World) -> Steps[None]:
        position, turn = world.position, HordeTurn(world)
        yield from self._strike(world)
        for source, alone in [
            (n, not position.troops(n)) for n, rioters in position.horde.items() if rioters
        ]:
            near = [name for name in turn.players_beside(source) if not position.barricade(source, name)]
            if targets := near if alone else [source] * bool(position.troops(source)):
                text = "{source}: draw the neighbor that its rioters stir up."
                yield from self._riot(
                    world, turn, (yield from world.draw(targets, RIOTS, text, source=source))
                )

    def _strike(self, world: World) -> Steps[None]:
        position, options = world.position, world.options
        standing = [name for name in world.board.territories if name not in position.markers]
        chosen = () if position.markers else options.start_in  # in place of the first rioters' cards
        cards = [name for name in standing if name not in chosen] or standing
        count = 1 if chosen else 1 + options.rioter_cards
        crater, *unrest = yield from world.draw_territories(count, cards, METEORITES)
        unrest += [name for name in chosen if name != crater]
        position.lay_waste(crater)
        position.barricades = [each for each in position.barricades if each.target != crater]
        position.markers.append(crater)
        world.note(METEORITES, "A meteorite annihilates {territory}.", kind="meteorite", territory=crater)
        if options.deadline is not None and len(position.markers) >= options.deadline:
            world.finish("lost", (), METEORITES, "Time has run out: the meteor strikes.")
        for territory in unrest:
            world.add_horde(territory, 1, METEORITES)
        for territory in world.borders[crater]:
            if territory not in position.markers:
                world.add_horde(territory, options.crater_rioters, METEORITES)
        world.check_end()

    def _riot(self, world: World, turn: HordeTurn, territory: str) -> Steps[None]:
        position = world.position
        need = riot_need(len(position.markers), position.stores(territory), world.options.riot_step)
        if need > 1:
            text = "{territory}: roll for the rioters, who need {need} or more."
            face = yield from world.die(RIOTS, text, territory=territory, need=need)
            text = "{territory}: the rioters need {need} and roll {dice[0]}."
            world.note(RIOTS, text, kind="riot", territory=territory, need=need, dice=(face,))
            if face < need:
                return
        yield from turn.convert(territory, 1, RIOTS)

    def settings(self, world: World, fight: Engagement) -> Mapping[str, object]:
        return {"extra_dice": world.options.rioter_dice}

    def entry_ban(self, world: World, seat: int, territory: str) -> IllegalMove | None:
        if territory in world.position.markers:
            return IllegalMove(METEORITES, f"{territory} is a crater.")
        return None

    def carrying_ban(self, world: World, source: str) -> IllegalMove | None:
        if world.position.horde[source]:
            return IllegalMove(MISSILE, f"No supply can leave the riot in {source}.")
        return None

    def supply_moves(self, world: World) -> int:
        if world.position.prevented:
            return world.options.supply_moves
        return world.by_players(world.options.riot_supply_moves, RIOT_SUPPLY_MOVES)

    def review(self, world: World) -> None:
        position, needed = world.position, world.options.missile_supplies
        if max(position.supplies.values()) < needed:
            return world.watch_stockpiles((), MISSILE)
        piles = [name for name, count in position.supplies.items() if count >= needed]
        world.watch_stockpiles([n for n in piles if position.troops(n) and not position.horde[n]], MISSILE)

    def is_won(self, world: World) -> bool:
        return bool(world.position.stockpiles and world.position.ripe_stockpiles())

    def status(self, world: World) -> list[Fact]:
        position, options = world.position, world.options
        return [
            out_of("Meteorites", len(position.markers), options.deadline),
            out_of("Largest stockpile", max(position.supplies.values()), options.missile_supplies),
        ]
