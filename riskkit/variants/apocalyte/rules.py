"""Apocalyte's core: what a scenario defines, the set-up, a player's turn, and how the horde plays."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import groupby
from operator import attrgetter
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta

from riskkit.kit import SET_UP, Action, Fact, Refuse, Steps, place_armies
from riskkit.kit.asking import yes_no
from riskkit.kit.battles import note_converts
from riskkit.kit.hordes import HORDE_MOVEMENT, WINNING, HordeRules, HordeScenario
from riskkit.odds import Combat, Round
from riskkit.odds.display import plural
from riskkit.variants.apocalyte.state import (
    STARTING_ARMIES,
    STARTING_SUPPLIES,
    ApocalyteOptions,
    ApocalytePosition,
    Approach,
    Barrier,
    Limit,
    Situation,
    Turn,
)

REINFORCEMENT = "reinforcement"
MOVEMENT = "movement"
PERMISSION = "permission"
COMBAT = "combat"
HORDE_ATTACKS = "horde attacks"
QUARANTINE = "quarantine"

MOST_SUPPLIES_LISTED = 100  # a user's dice are worded for each number of supplies up to this
_ENDS = attrgetter("move.ends")
CLASSIC = Combat()
_COMMON = frozenset(ApocalyteOptions.__struct_fields__)

Supplies: TypeAlias = Annotated[int, Meta(ge=0, description="Supplies in the territory.")]
Role: TypeAlias = Annotated[
    Literal["defender", "attacker"], Meta(description="The side that the horde is on.")
]
Hook: TypeAlias = Steps[None] | None  # a hook that needs no dice, draw or decision may be a plain function


def sided(horde: str, keyword: str, hordes: object, players: object) -> dict[str, Any]:
    """A pair of Combat keywords, with the horde's value on the side that it fights on."""
    attack, defense = (hordes, players) if horde == "attacker" else (players, hordes)
    return {f"attack_{keyword}": attack, f"defense_{keyword}": defense}


def movers_on(face: int, stack: int) -> int:
    """How many of a stack move, by the roll of a die."""
    return 1 if face <= 2 else (stack + 1) // 2 if face <= 4 else stack - 1


def _read_keywords(kind: type) -> frozenset[str]:
    """What a scenario's `combat` takes. One with `**keywords` takes what the one that it extends does."""
    names: set[str] = set()
    for base in (each for each in kind.__mro__ if "combat" in vars(each)):
        parameters = inspect.signature(base.combat).parameters  # type: ignore[attr-defined]
        names.update(parameters)
        if all(each.kind is not each.VAR_KEYWORD for each in parameters.values()):
            break
    return frozenset(names)


_keywords: Callable[[type], frozenset[str]] = lru_cache(maxsize=256)(_read_keywords)


@lru_cache(maxsize=256)
def _own_options(kind: type[ApocalyteOptions], listed: tuple[str, ...]) -> list[str]:
    return [name for name in kind.__struct_fields__ if name not in _COMMON or name in listed]


@lru_cache(maxsize=16)
def _usual_limit(most: int) -> Limit:
    return Limit(most, MOVEMENT, f"One movement carries no more supplies than {most}.")


class Scenario(HordeScenario):
    """A horde for Apocalyte. Subclass it, and pass an instance wherever a game's name goes.

    Set `name`, `horde` and `summary`, and override any of `combat`, `start`, `grow`, `horde_turn`,
    `horde_arrived`, `end_turn` and `is_won`. A hook that rolls or draws does so with `yield from`.
    `describe` and `rules` put it into words for the table.

    >>> import riskkit as rk
    >>> class Wolves(rk.apocalyte.Scenario):
    ...     name, horde, summary = "wolves", "the wolves", "Two packs that win ties."
    ...     def combat(self, *, supplies=0, horde="defender"):
    ...         return rk.Combat(ties=horde)
    ...     def start(self, world):
    ...         for den in (yield from world.draw_territories(2)):
    ...             world.add_horde(den, 9)
    >>> rk.new_game(Wolves(), seed=1).run("planner").outcome
    'won'
    """

    game, name = "apocalyte", "my scenario"
    summary = "A scenario of your own."
    combat_rule = COMBAT
    turn_hooks: Sequence[str] = ("horde_turn", "horde_arrived")  # what a quarantine's odds take as shipped

    # For your own scenarios.

    def combat(self, *, supplies: Supplies = 0, horde: Role = "defender") -> Combat:
        """The dice of a fight in a territory. It may also take the `round`, and any of its own options."""
        return CLASSIC

    def start(self, world: World) -> Hook:
        """Put the horde on the board, once the players are on it."""
        return None

    def grow(self, world: World) -> Hook:
        """Add to the horde, at the start of each of its turns but the first."""
        return None

    def horde_turn(self, world: World) -> Steps[None]:
        """Grow, move and attack."""
        if not world.first_turn:
            yield from self.grow(world) or ()
        yield from world.horde_moves()
        yield from world.horde_attacks()

    def horde_arrived(self, world: World, source: str, target: str, count: int) -> Hook:
        """What follows when `count` of the horde have moved."""
        return None

    def end_turn(self, world: World, seat: int) -> Hook:
        """What a player does after fighting."""
        return None

    def is_won(self, world: World) -> bool:
        """Whether the players have won."""
        return not any(world.position.horde.values())

    # For the shipped scenarios; these may change.

    def ending(self, world: World) -> str:
        """How a game was won."""
        if any(world.position.horde.values()):
            return "The scenario's goal is met."
        return f"The board is clear of {self.horde}."

    def combat_keywords(self, options: ApocalyteOptions, situation: Situation) -> dict[str, Any]:
        """What `combat` may take, beyond `supplies` and `horde`."""
        found = {name: getattr(options, name) for name in _own_options(type(options), tuple(self.options))}
        return found if situation.round is None else {**found, "round": situation.round}

    def combat_in(self, options: ApocalyteOptions, situation: Situation, horde: Role) -> Combat:
        """`combat`, with its keywords settled."""
        known = self.combat_keywords(options, situation)
        more = {name: known[name] for name in _keywords(type(self)) if name in known}
        combat = self.combat(supplies=situation.supplies, horde=horde, **more)
        if not isinstance(combat, Combat):
            raise ValueError(f"The combat of {self.name!r} must be a Combat; got {combat!r}.")
        return combat

    def dice(self, options: ApocalyteOptions, situation: Situation, attacking: bool) -> Round:
        """The next round, in which the player attacks or is attacked. Play and odds both ask here."""
        combat = self.combat_in(options, situation, "defender" if attacking else "attacker")
        return situation.dice(combat, attacking)

    def quarantine_attack(self, options: ApocalyteOptions, situation: Situation) -> Round:
        """The attack that a quarantine borrows its dice and its losses from."""
        return self.dice(options, situation, attacking=False)

    def usable_supplies(self, world: World, territory: str) -> int:
        """The supplies that count in a fight there."""
        return world.position.supplies[territory]

    def supplies_brought(self, options: ApocalyteOptions, count: int, troops: int, supplies: int) -> int:
        """How many of its `supplies` the horde takes along when `count` of it move in on `troops`."""
        return 0

    def barrier(self, world: World, territory: str) -> Barrier | None:
        """Why players cannot stop at one of the markers, if they cannot."""
        return None

    def supplies_per_move(self, options: ApocalyteOptions) -> int:
        return options.supplies_per_move

    def supply_limit(self, world: World, seat: int, source: str) -> Limit:
        return _usual_limit(world.supplies_per_move)

    def players_arrived(self, world: World, territory: str) -> None:
        return None

    def status(self, world: World) -> list[Fact]:
        return []


@lru_cache(maxsize=1024)
def _shipped_dice(scenario: Scenario, options: ApocalyteOptions, situation: Any, attacking: bool) -> Round:
    """They are the same in every round."""
    return scenario.dice(options, Situation(*situation), attacking)


class World(HordeRules[ApocalytePosition, ApocalyteOptions, Scenario]):
    """The rules of Apocalyte, bound to a position. A scenario's hooks get it as `world`."""

    State, Options = ApocalytePosition, ApocalyteOptions

    @property
    def first_turn(self) -> bool:
        return self.position.round == 1

    @property
    def has_cure(self) -> bool:
        return self.position.cure_parts >= self.options.cure_parts

    @property
    def supplies_per_move(self) -> int:
        return (
            self.scenario.supplies_per_move(self.options) if self.revealed else self.options.supplies_per_move
        )

    def is_users(self, hook: str) -> bool:
        """Whether a hook is a user's own code, of which the general rules and odds know nothing."""
        code = getattr(self.revealed or Scenario, hook)
        return not str(getattr(code, "__module__", "")).startswith("riskkit.")

    def set_up(self) -> Steps[None]:
        position, options = self.position, self.options
        order = yield from self.share_out_board()
        armies = self.by_players(options.starting_armies, STARTING_ARMIES)
        supplies = self.by_players(options.starting_supplies, STARTING_SUPPLIES)
        for seat in order:
            add, where = partial(self.add_armies, seat), "a territory of yours"
            own = self.territories_of(seat)
            yield from place_armies(self, seat, armies, own, add, SET_UP, where, options.placement_limit)
        for seat in order:
            if drawn := (yield from self.draw_territories(supplies, self.territories_of(seat), SET_UP)):
                for territory in drawn:
                    position.supplies[territory] += 1
                self.note(SET_UP, "{who:name} has supplies in {places:list}.", who=seat, places=sorted(drawn))
        yield from self.reveal_scenario(order[0])
        yield from self.start_horde(self.scenario.start)
        self.check_end()

    def turn(self) -> Steps[None]:
        if (seat := self.position.player) is None:
            yield from self.scenario.horde_turn(self) or ()
        else:
            safe = [name for name in self.territories_of(seat) if not self.position.horde[name]]
            add, where = partial(self.add_armies, seat), "a territory of yours that is free of the horde"
            given = self.position.to_place
            armies = given if isinstance(given, int) else self.options.reinforcements
            yield from place_armies(self, seat, armies, safe, add, REINFORCEMENT, where)
            turn = Turn(self.options.moves)
            yield from self.player_moves(seat, turn)
            yield from self.player_attacks(seat, turn)
            yield from self.scenario.end_turn(self, seat) or ()
        self.check_end()

    @property
    def position_labels(self) -> dict[str, str]:
        cure = "cure_parts" in self.setup.variant.option_names
        return super().position_labels | {"cure_parts": "Cure parts" * cure}

    def check_end(self) -> None:
        self.check_overrun()
        if self.scenario.is_won(self):
            self.finish("won", self.seats, WINNING, "{how}", how=self.scenario.ending(self))

    # The players.

    def territories_of(self, seat: int) -> list[str]:
        """Where no player has more armies than this one."""
        return [name for name, armies in self.position.armies.items() if 0 < armies[seat] == max(armies)]

    def add_armies(self, seat: int, territory: str, count: int) -> None:
        self.position.armies[territory][seat] += count

    def situation(self, territory: str, seat: int) -> Situation:
        """A player's fight with the horde there, as things stand."""
        armies = self.position.armies[territory]
        return Situation(
            (armies[seat], *armies[:seat], *armies[seat + 1 :]),
            self.position.horde[territory],
            self.scenario.usable_supplies(self, territory),
            self.has_cure,
            self.position.round,
        )

    def dice(self, territory: str, seat: int, *, attacking: bool) -> Round:
        situation = self.situation(territory, seat)
        if self.setup.variant.shipped:
            return _shipped_dice(self.scenario, self.options, situation[:-1], attacking)
        return self.scenario.dice(self.options, situation, attacking)

    def actions_open(self, phase: str, seat: int, turn: Turn) -> list[Action[Any, Any]]:
        """A phase's actions, with those that end it last. There are none once it could only be ended."""
        actions = list(filter(self._has_uses_left, self.actions_at(phase, seat, turn=turn)))
        actions.sort(key=_ENDS)
        return actions if actions and not actions[0].move.ends else []

    def player_moves(self, seat: int, turn: Turn) -> Steps[None]:
        while actions := self.actions_open("move", seat, turn):
            text = "{who:name}, you have {left:movement/movements}."
            details: dict[str, Any] = {"left": turn.moves_left, "labels": {"done": "Done moving"}}
            move = yield from self.ask("move", seat, MOVEMENT, text, *actions, who=seat, **details)
            if move.ends:
                return

    def player_attacks(self, seat: int, turn: Turn) -> Steps[None]:
        while actions := self.actions_open("attack", seat, turn):
            # An action with a `duty` must be made once in each territory that it lists.
            duties: list[Any] = [each for each in actions if hasattr(each, "duty")]
            places = dict.fromkeys(move.territory for each in duties for move in each.forms())
            turn.owed = [name for name in places if name not in turn.fought]
            text = "{who:name}, " + (duties[0].duty if duties else "act")
            text += (
                ". You owe a round in {owed:list}."
                if turn.owed
                else " again" * bool(duties) + ", or be done."
            )
            details: dict[str, Any] = {
                "horde": self.name_of(None),
                "owed": turn.owed,
                "fought": dict(turn.fought),
                "labels": {"done": "Done for this turn"},
            }
            if (yield from self.ask("attack", seat, COMBAT, text, *actions, who=seat, **details)).ends:
                return

    def propose(self, phase: str, seat: int, territory: str, text: str, /, **details: Any) -> Steps[None]:
        """Let a player take or refuse what a phase offers in a territory, if it offers anything."""
        if actions := self.actions_at(phase, seat, territory=territory):
            details.update(who=seat, territory=territory)
            yield from self.ask(phase, seat, actions[0].rule, text, *actions, Refuse(), **details)

    def fight(self, seat: int, territory: str, *, attacking: bool) -> Steps[None]:
        dice = self.dice(territory, seat, attacking=attacking)
        return self.fight_horde(seat, territory, dice, self.scenario.combat_rule, attacking=attacking)

    def take_armies(
        self,
        territory: str,
        count: int,
        rule: str | None = None,
        *,
        convert: bool = False,
        first: int | None = None,
    ) -> Steps[None]:
        """Remove armies one by one from whoever has the most there. With `convert` they join the horde."""
        position, rule = self.position, rule or self.scenario.key
        count = min(count, position.troops(territory))
        for _ in range(count):
            seat = first
            if seat is None or seat not in position.strongest(territory):
                seat = yield from self.draw_strongest(territory, rule)
            position.armies[territory][seat] -= 1
            position.horde[territory] += convert
        if convert and count:
            note_converts(self, territory, count, None, rule)
        self.check_overrun()

    # The horde.

    def horde_moves(self) -> Steps[None]:
        """Draw stacks of the horde, and move each toward the players."""
        position = self.position
        stacks = [name for name in position.fallen() if position.horde[name] >= 2]
        waiting = yield from self.draw_territories(self.options.horde_moves, stacks, HORDE_MOVEMENT)
        while waiting:
            source = waiting.pop(0)
            if position.horde[source] >= 2 and (targets := self.toward_players(source, self.board.neighbors)):
                target = yield from self.draw_target(source, targets)
                movers = yield from self.roll_movers(source)
                approach = yield from self.quarantine(source, target, movers, waiting)
                if not approach.kept_out and (arriving := movers - approach.killed):
                    self.move_horde(source, target, arriving)
                    yield from self.scenario.horde_arrived(self, source, target, arriving) or ()

    def roll_movers(self, source: str) -> Steps[int]:
        stack = self.position.horde[source]
        if stack == 2:
            return 1
        face = yield from self.die(HORDE_MOVEMENT, "{source}: roll for how many move.", source=source)
        movers, text = movers_on(face, stack), "{source}: a {dice:dice} sends {movers} of the {stack}."
        self.note(HORDE_MOVEMENT, text, source=source, dice=(face,), movers=movers, stack=stack)
        return movers

    def horde_attacks(self) -> Steps[None]:
        """All the rounds in each contested territory, each against whoever then has the most armies."""
        position = self.position
        for territory in position.contested():
            for _ in range(self.options.combat_rounds):
                if position.horde[territory] and position.troops(territory):
                    seat = yield from self.draw_strongest(territory, HORDE_ATTACKS)
                    yield from self.fight(seat, territory, attacking=False)

    def quarantine(self, source: str, target: str, movers: int, waiting: Sequence[str]) -> Steps[Approach]:
        """Offer a quarantine. `waiting` are the territories whose cards are drawn and still to be played."""
        position, more = self.position, any(target in self.board.neighbors[name] for name in waiting)
        approach = Approach(source, target, movers, more)
        if position.supplies[target] and position.troops(target) >= self.options.quarantine_armies:
            seat = yield from self.draw_strongest(target, QUARANTINE)
            text = "{who:name}, {target} is threatened by {movers} of {horde} from {source}. Quarantine?"
            choices: list[Any] = [*self.actions_at("quarantine", seat, approach=approach), Refuse()]
            details: dict[str, Any] = {"who": seat, "source": source, "target": target, "movers": movers}
            details["labels"] = yes_no("Quarantine", "Stay open")
            move = yield from self.ask(
                "quarantine", seat, QUARANTINE, text, *choices, horde=self.name_of(None), **details
            )
            if isinstance(move, Refuse):
                self.note(QUARANTINE, "{who:name} leaves {target} open.", who=seat, target=target)
        return approach

    # The rules in words.

    def general_rules(self) -> dict[str, str]:
        """An empty text is a rule that is switched off, or keeps a place for an action's."""
        options, horde = self.options, self.name_of(None)
        clear = self.revealed and not self.is_users("is_won")
        when = "Whenever the scenario calls for it" if self.is_users("horde_turn") else "In the horde's turn"
        # A user's hook may still move the horde, and the log then names this rule.
        moves = only_if(not self.setup.variant.shipped, "The horde moves only as its scenario says.")
        if options.horde_moves:
            moves = (
                f"{when}, cards are drawn for up to {territory_count(options.horde_moves)} with 2 or more of "
                f"{horde} and no players. Each sends one (on a roll of 1-2), half rounded up (3-4) or all "
                "but one (5-6) to a random neighbor with players in it, or else one step toward the nearest."
            )
        taking = only_if(
            self.supplies_per_move, "to take supplies from where you do not have strictly the most armies, "
        )
        return {
            SET_UP: self._set_up_rule(),
            REINFORCEMENT: only_if(
                options.reinforcements,
                f"Each turn brings {plural(options.reinforcements, 'army', 'armies')}, for territories where "
                f"you have the most armies (a tie will do) and there are none of {horde}.",
            ),
            MOVEMENT: "",
            PERMISSION: only_if(
                options.moves,
                "You need another player's leave to enter their territory (unless you bring more armies than "
                f"the other players have there), {taking}and to leave a territory that you share for one "
                "that is not your own. A refusal costs no movement, and stands for the turn.",
            ),
            COMBAT: "",
            HORDE_MOVEMENT: moves,
            QUARANTINE: "",
            HORDE_ATTACKS: f"{when}, each territory that players share with {horde} is attacked for "
            f"{plural(options.combat_rounds, 'round')}, each against the player who then has the most armies "
            "there.",
            WINNING: winning(f"the board is clear of {horde}" if clear else "the scenario's goal is met"),
            **(self._users_dice() if self.is_users("combat") else {}),
        }

    def _set_up_rule(self) -> str:
        options = self.options
        shared = "dealt at random" if options.setup == "dealt" else "claimed in turn"
        text = f"The territories are {shared}, and each gets an army."
        if extra := self.by_players(options.starting_armies, STARTING_ARMIES):
            text += (
                f" Each player spreads up to {extra} more, at most {options.placement_limit} to a territory."
            )
        if stock := self.by_players(options.starting_supplies, STARTING_SUPPLIES):
            text += f" Each player gets a supply in up to {stock} of their territories, drawn at random."
        if not self.setup.variant.scenario:
            chooser = "the first player" if options.choose_scenario else "a die"
            text += f" Only then does {chooser} pick the scenario, whose rules go before the general ones."
        return text

    def _users_dice(self) -> dict[str, str]:
        """The dice of a user's scenario, for each side and each number of supplies that the game can hold."""
        stock = self.by_players(self.options.starting_supplies, STARTING_SUPPLIES) * len(self.names)
        most = min(max(stock, sum(self.position.supplies.values())), MOST_SUPPLIES_LISTED)
        now = Situation((1,), 1, 0, self.has_cure, max(self.position.round, 1))
        when = only_if("round" in _keywords(type(self.scenario)), f" in round {now.round}")
        sides: dict[Role, str] = {"defender": "you attack", "attacker": "the horde attacks"}
        found = {}
        for role, side in sides.items():
            combats = [
                self.scenario.combat_in(self.options, now._replace(supplies=n), role) for n in range(most + 1)
            ]
            for combat, run in groupby(range(most + 1), combats.__getitem__):
                counts = list(run)
                low, high = counts[0], counts[-1]
                span = f", with {supply_count(low)}" if low == high else f", with {low} to {high} supplies"
                if high == most:
                    span = only_if(low, f", with {low} or more supplies")
                found[f"dice when {side}{when}{span}"] = str(combat)
        return found


def only_if(condition: object, text: str) -> str:
    return text if condition else ""


def supply_count(count: int) -> str:
    return plural(count, "supply", "supplies")


def territory_count(count: int) -> str:
    return plural(count, "territory", "territories")


def roll_of(needed: int) -> str:
    return f"on a roll of {needed} or more" if needed < 6 else "on a roll of 6" if needed == 6 else "never"


def roll_by_supplies(needed: int) -> str:
    """A roll that the first two supplies each make harder."""
    return f"{roll_of(needed)}; with 1 supply there, {roll_of(needed + 1)}; with more, {roll_of(needed + 2)}"


def winning(goal: str) -> str:
    return f"All players win together when {goal}. All lose when none of them has an army."
