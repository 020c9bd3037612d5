"""What actions and scenarios ask of the rules: the dice of any fight, and what follows from a change."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import Any

from msgspec import UNSET

from riskkit.board import Board
from riskkit.caching import cached_property
from riskkit.engine import IllegalMove, Setup
from riskkit.kit import Exits, Fact, Fight, Steps, chosen_combat
from riskkit.kit.battles import note_converts
from riskkit.kit.hordes import PART_DICE, WINNING, HordeRules, HordeScenario, is_part
from riskkit.odds import Combat, Round
from riskkit.variants.apocalypse.rules import combats
from riskkit.variants.apocalypse.rules.combats import TieRule, useful
from riskkit.variants.apocalypse.state import (
    ApocalypseOptions,
    ApocalypsePosition,
    Engagement,
    Stockpile,
    Strength,
)

# For 2, 3, 4 and 5 players.
HEADQUARTERS, HEADQUARTERS_ON_MAP = (3, 2, 2, 1), (6, 6, 8, 5)

BUILDING, COMMANDEERING, OWNERSHIP = "building", "headquarters", "ownership"
MOVEMENT, PERMISSION, PASSING, CARRYING = "movement", "permission", "passing through", "carrying supplies"
ATTACKS, ENGAGING, CONQUEST = "attacks", "engaging", "conquest"
CLOSING, OPPOSING, BARRICADES = "closing a border", "opposing", "barricades"
HORDE_COMBAT, AFTERMATH = "horde combat", "post-apocalypse"


class ScenarioHooks(HordeScenario):
    """What the rules ask of a scenario. The defaults are the common rules."""

    game = "apocalypse"
    combat: Callable[..., Combat]
    combat_rule = HORDE_COMBAT
    victory = ""  # how a win is announced, if not by a clear board
    marches = True  # whether its horde moves, and so can be opposed and can break barricades
    lasting_markers = False  # whether its markers outlast the apocalypse

    # The course of the game.

    def start(self, world: World) -> Steps[None] | None:
        """Put the horde on the board, once the players are on it."""
        return None

    def horde_turn(self, world: World) -> Steps[None] | None:
        """Grow, move and attack."""
        raise NotImplementedError

    def is_won(self, world: World) -> bool:
        """Whether the apocalypse is prevented. It is asked after every change on the board."""
        return not any(world.position.horde.values())

    def targets(self, world: World) -> list[str]:
        """Where the planner sends its armies."""
        return [name for name, count in world.position.horde.items() if count]

    def review(self, world: World) -> None:
        """What follows at once from any change on the board."""

    def begin_turn(self, world: World) -> None:
        """What happens as anyone's turn begins."""

    def validate(self, world: World) -> None:
        """Raise ValueError if a position from a user or a file does not fit the scenario."""

    # Fights.

    def settings(self, world: World, fight: Engagement) -> Mapping[str, object]:
        """The keywords of `combat` that are the scenario's own."""
        return {}

    def supplies_for(self, world: World, seat: int, territory: str) -> int:
        """The supplies that a player can use against the horde: the owner's, or anyone's if there is none."""
        position = world.position
        if not (stores := position.stores(territory)):
            return 0
        owner = position.owner(territory)
        return stores if owner == seat or (owner is None and position.armies[territory][seat]) else 0

    def horde_supplies(self, world: World, territory: str) -> int:
        return 0

    def attack_ban(self, world: World, seat: int) -> IllegalMove | None:
        """Why a player cannot attack the horde at all."""
        return None

    def attacked_horde(self, world: World, seat: int) -> None:
        return None

    # The players' movements.

    def entry_ban(self, world: World, seat: int, territory: str) -> IllegalMove | None:
        return None

    def carrying_ban(self, world: World, source: str) -> IllegalMove | None:
        return None

    def supply_moves(self, world: World) -> int:
        return world.options.supply_moves

    def may_abandon(self, world: World, territory: str) -> bool:
        return False

    def betrays_secret(self, world: World, seat: int, territory: str) -> bool:
        """Whether setting out for a territory would tell the others something."""
        return False

    def approached(self, world: World, seat: int, territory: str) -> None:
        """What follows from setting out to move or fight into a territory, whatever comes of it."""

    def survivors(self, world: World, territory: str, armies: int) -> int:
        """How many of the armies that enter a territory are still the player's."""
        return armies

    def arrived(self, world: World, seat: int, territory: str, armies: int) -> None:
        """What meets armies that have moved or fought their way in."""

    # The picture.

    def status(self, world: World) -> list[Fact]:
        return []

    def player_status(self, world: World, seat: int) -> list[Fact]:
        return []


@lru_cache(maxsize=16)
def borders_of(board: Board) -> Exits:
    near = board.neighbors
    return {name: [other for other in near if other in near[name] or name in near[other]] for name in near}


class World(HordeRules[ApocalypsePosition, ApocalypseOptions, ScenarioHooks]):
    State, Options = ApocalypsePosition, ApocalypseOptions
    secret_fields = ("secret_parts",)
    rolled_in_secret = False  # in this turn, whose record then stays secret even if every part is shared

    def __init__(self, setup: Setup, position: ApocalypsePosition) -> None:
        super().__init__(setup, position)
        self.note_holders()

    @cached_property
    def borders(self) -> Exits:
        """Each territory's borders, whichever way they can be crossed."""
        return borders_of(self.board)

    @property
    def first_turn(self) -> bool:
        return self.position.round == 1

    @property
    def most_headquarters(self) -> int:
        return self.by_players(self.options.headquarters, HEADQUARTERS)

    @property
    def headquarters_on_map(self) -> int:
        return self.by_players(self.options.headquarters_on_map, HEADQUARTERS_ON_MAP)

    @property
    def has_headquarters(self) -> bool:
        return bool(self.most_headquarters or self.position.headquarters)

    @property
    def fights_on(self) -> bool:
        """Whether a war follows the apocalypse."""
        chosen = self.position.post_apocalypse
        return self.options.post_apocalypse if chosen is None else chosen

    @property
    def attack_limit(self) -> str:
        """The name of the rule that limits a territory's attacks on apocalytes."""
        return "three attacks" if self.options.attacks == 3 else "attack limit"

    def team(self, seat: int) -> tuple[int, ...]:
        return (seat,) if self.fights_on else super().team(seat)

    def survivors(self) -> list[int]:
        return [seat for seat in self.seats if self.in_play(seat)]

    def reinforcements(self, seat: int) -> int:
        """The armies that a player would get by reinforcing."""
        clean, options = len(self.position.clean(seat)), self.options
        return max(clean // options.territories_per_army, options.least_reinforcements) if clean else 0

    def worth(self, seat: int) -> float:
        """The allies' troops, land and supplies; in the war afterward, one's own lead in troops."""
        if self.position.prevented:
            return sum(2 * armies[seat] - sum(armies) for armies in self.position.armies.values())
        return super().worth(seat) + sum(self.position.supplies.values())

    # The dice. Play, the odds that are shown and the planner all ask here.

    def combat(self, fight: Fight) -> Combat:
        """The dice between two players, before the supplies' re-rolls and the board's say on ties."""
        return chosen_combat(self, fight) or combats.PLAIN

    def fight(self, fight: Engagement, rule: str = "") -> Fight:
        """An attack as the kit knows it. By default its rule is that of an ordinary roll."""
        attacker, defender, source, target, _, _ = fight
        rule = rule or (self.scenario.combat_rule if attacker is None or defender is None else ATTACKS)
        return Fight(
            attacker, defender, target, rule, None if source == target else source, self.position.round
        )

    def ties(self, fight: Engagement) -> TieRule:
        position = self.position
        if self.options.ties == "nobody":
            return "nobody"
        if fight.attacker is None:
            return "defender"
        inside = position.armies[fight.target][fight.attacker]
        if fight.source != fight.target:
            return "attacker" if inside else "defender"
        between_players = fight.defender is not None and position.owner(fight.target) is not None
        return "attacker" if between_players and inside > position.defenders(fight) else "defender"

    def supplies_for(self, fight: Engagement, seat: int | None) -> int:
        """The supplies that give a player re-rolls in this fight."""
        if seat is None:
            return 0
        territory = fight.source if self.options.home_supplies and seat == fight.attacker else fight.target
        if fight.with_horde and not self.position.prevented:
            return useful(self.scenario.supplies_for(self, seat, territory))
        return useful(self.position.stores(territory)) if self.position.owner(territory) == seat else 0

    def combat_of(self, fight: Engagement, defense_dice: int | None = None) -> Combat:
        """The dice of an attack as the board stands, less those that either side does without."""
        attacker, defender = fight.attacker, fight.defender
        if attacker is None or defender is None:
            role, seat = ("attacker", defender) if attacker is None else ("defender", attacker)
            scenario, supplies = self.scenario, self.supplies_for(fight, seat)
            own = scenario.settings(self, fight)
            combat = scenario.combat(horde=role, supplies=supplies, ties=self.ties(fight), **own)
            if not isinstance(combat, Combat):
                raise ValueError(f"The combat of {scenario.name!r} must be a Combat; got {combat!r:.60}.")
        else:
            attack, defense = self.supplies_for(fight, attacker), self.supplies_for(fight, defender)
            combat = combats.modified(self.combat(self.fight(fight)), attack, defense, self.ties(fight))
        return combats.capped(combat, fight.dice, defense_dice) if fight.dice or defense_dice else combat

    def next_roll(self, fight: Engagement, defense_dice: int | None = None) -> Round:
        combat = self.combat_of(fight, defense_dice)
        return combat.round(self.position.attackers(fight), self.position.defenders(fight))

    def needed_to_pass(self, fight: Engagement) -> int:
        """The successes that overcome an opposing defender: one for each supply. 0 if it cannot oppose."""
        if not fight.across or self.position.is_breached(fight.source, fight.target):
            return 0
        return self.supplies_for(fight, fight.defender)

    def opposing_dice(self, fight: Engagement) -> Round:
        combat = combats.opposed(self.combat_of(fight))
        return combat.round(self.position.attackers(fight), self.position.defenders(fight))

    def barricade_dice(self, fight: Engagement, strength: Strength) -> Round:
        """The dice against a barricade, with the fight's defender behind it, if there is one."""
        position, supplies = self.position, self.supplies_for(fight, fight.defender)
        if fight.attacker is None or fight.defender is not None:
            attack = self.combat_of(fight)
        else:  # the horde lends a barricade its supplies and takes its converts, but not its dice
            attack = combats.players(
                attacker_supplies=self.supplies_for(fight, fight.attacker), ties=self.ties(fight)
            ).capped(fight.dice)
            if position.horde[fight.target]:
                supplies = useful(self.scenario.horde_supplies(self, fight.target))
                if self.combat_of(fight).converts == "defender":
                    attack = attack.but(converts="defender")
        combat = combats.barricaded(attack, strength, supplies)
        defenders = max(position.defenders(fight), combats.most_defense_dice(combat))
        return combat.round(position.attackers(fight), defenders)

    # What follows from a roll, and from every change on the board.

    def take_losses(self, fight: Engagement, roll: Round, losses: tuple[int, int], rule: str) -> None:
        """Remove the fallen, and see to what follows."""
        if any(losses):
            self.remove_fallen(fight, roll, losses, rule)
            self.check_end()

    def remove_fallen(self, fight: Engagement, roll: Round, losses: tuple[int, int], rule: str) -> None:
        """Converts join their side where it fights from, but the horde's stay where they stood."""
        position, (attacker, defender, source, target, *_), (lost, killed) = self.position, fight, losses
        from_home = lost if attacker is None else min(lost, position.armies[source][attacker] - fight.across)
        position.add(attacker, source, -from_home)
        position.add(attacker, target, from_home - lost)
        position.add(defender, target, -killed)
        side, turned = (attacker, killed) if roll.converts == "attacker" else (defender, lost)
        if roll.converts and turned:
            territory = source if roll.converts == "attacker" and defender is not None else target
            position.add(side, territory, turned)
            note_converts(self, territory, turned, side, rule)

    def check_end(self) -> None:
        self.check_overrun()
        if not self.position.prevented:
            self.scenario.review(self)
            if self.scenario.is_won(self):
                self.prevent()
        self.hand_over_headquarters()
        if self.position.prevented and len(left := self.survivors()) == 1:
            self.finish("won", left, AFTERMATH, "{who:name} rules what is left of the world.", who=left[0])

    def prevent(self) -> None:
        """The apocalypse is over, and so is the game unless the players fight on."""
        position, scenario, horde = self.position, self.scenario, self.name_of(None)
        usual = "The goal is met." if any(position.horde.values()) else "The board is clear of {horde}."
        text = scenario.victory.replace("{", "{{").replace("}", "}}") or usual
        if not self.fights_on:
            self.finish("won", self.survivors(), WINNING, text, horde=horde)
        position.prevented, position.stockpiles = True, []
        position.horde = dict.fromkeys(position.horde, 0)
        position.markers = position.markers if scenario.lasting_markers else []
        self.note(AFTERMATH, text + " Now the players fight for the world.", kind="prevented", horde=horde)
        self.check_end()

    def watch_stockpiles(self, ready: Sequence[str], rule: str) -> None:
        """Start the clock where supplies for a portal or the missile are ready, and stop the others."""
        position = self.position
        if not (ready or position.stockpiles):
            return
        for pile in [each for each in position.stockpiles if each.territory not in ready]:
            position.stockpiles.remove(pile)
            self.note(rule, "{territory}: the work is interrupted.", territory=pile.territory)
        for territory in ready:
            if all(each.territory != territory for each in position.stockpiles):
                position.stockpiles.append(Stockpile(territory, position.now()))
                text = "{territory} has enough supplies. They must be held there for a full turn."
                self.note(rule, text, territory=territory)

    def note_holders(self) -> None:
        """Remember who owns each headquarters, so as to see when one changes hands."""
        position = self.position
        self.holders = {name: position.owner(name) for name in position.headquarters}

    def hand_over_headquarters(self) -> None:
        position, before = self.position, self.holders
        for name in position.headquarters:
            if position.owner(name) != before.get(name, UNSET):
                break
        else:
            if len(before) == len(position.headquarters):
                return
        self.note_holders()
        for name, owner in self.holders.items():
            if owner is not None and owner != before.get(name, owner):
                razed = len(self.position.headquarters_of(owner)) > self.most_headquarters
                text = "{who:name} razes" if razed else "{who:name} commandeers"
                text += " the headquarters in {territory}."
                self.note(COMMANDEERING, text, kind="headquarters", who=owner, territory=name, razed=razed)
                if razed:
                    self.position.raze(name)

    def first_logged(self, kind: str) -> Mapping[str, Any]:
        """The data of the first such event. A preview's measures read it after the move is tried."""
        return next(event.data for event in self.events if event.kind == kind)

    # Secrets.

    @property
    def has_secrets(self) -> bool:
        return self.rolled_in_secret or any(self.position.secret_rolls) or any(self.position.secret_parts)

    def conceal(self, player: int | None) -> None:
        parts = self.position.secret_parts
        parts[:] = [count if seat == player else 0 for seat, count in enumerate(parts)]

    def redraw(self, player: int | None, rng: Random) -> None:
        position = self.position
        for seat, rolls in enumerate(position.secret_rolls):
            if seat != player:
                throws = ([rng.randint(1, sides) for sides in PART_DICE] for _ in range(rolls))
                proven = self.options.cure_parts - position.shared_parts if seat in position.cured else 0
                position.secret_parts[seat] = max(sum(map(is_part, throws)), min(proven, rolls))
