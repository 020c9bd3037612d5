"""The state of a game in which each territory has one owner, and what its actions ask of the rules."""

import sys
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from operator import countOf
from typing import Annotated, Literal, TypeAlias, TypeVar

from msgspec import Meta, Struct

from riskkit.board import Board
from riskkit.engine import (
    ByTerritory,
    CombatOption,
    Count,
    Fight,
    IllegalMove,
    Options,
    Prompt,
    Rules,
    Seat,
    Steps,
    number,
)
from riskkit.engine.position import PlacingPosition
from riskkit.kit.asking import require
from riskkit.kit.battles import chosen_combat
from riskkit.kit.paths import distances_from
from riskkit.odds import Combat

INCOME, ATTACKING, ELIMINATION, VICTORY = "reinforcements", "attacking", "elimination", "victory"
ARMY_CAP, NO_LIMIT = "army cap", sys.maxsize
Armies: TypeAlias = Annotated[int, Meta(ge=1, le=1000)]


class ConquestState(PlacingPosition):
    """Who holds what. Armies without an owner are neutral. An empty territory is entered without a fight."""

    owner: ByTerritory[Seat | None] = {}
    armies: ByTerritory[Count] = {}

    def held_by(self, seat: int) -> list[str]:
        """A player's territories."""
        return [name for name, owner in self.owner.items() if owner == seat]

    def neutral_territories(self) -> list[str]:
        """The territories that the neutral army holds."""
        return [name for name, owner in self.owner.items() if owner is None and self.armies[name]]


def put_holder(
    owner: dict[str, int | None], armies: dict[str, int], seat: int | None, territory: str, count: int
) -> bool:
    """`Rules.put_troops` for a game in which a territory holds one side's armies."""
    rival = armies[territory] > 0 and owner[territory] != seat
    if count or not rival:
        owner[territory], armies[territory] = seat if count else None, count
    return rival and count > 0


class ConquestOptions(Options, frozen=True):
    setup_batch: Annotated[
        Armies | None, Meta(description="Starting armies placed before the next player's go; empty for all.")
    ] = None
    least_income: Annotated[int, number("The fewest armies that territories earn in a turn.")] = 3
    territories_per_army: Annotated[int, number("The territories that earn one army a turn.", 1)] = 3
    attack_dice: Annotated[int, number("The most dice that an attacker rolls.", 1, 4)] = 3
    defense_dice: Annotated[int, number("The most dice that a defender rolls.", 1, 3)] = 2
    ties: Annotated[Literal["defender", "attacker"], Meta(description="Who wins a tie of dice.")] = "defender"
    combat: CombatOption = None
    defender_chooses: Annotated[
        bool, Meta(description="The defender is asked how many dice to roll; otherwise it rolls the most.")
    ] = True

    def __post_init__(self) -> None:
        if (
            isinstance(self.combat, Combat)
            and _dice(self.attack_dice, self.defense_dice, self.ties) != Combat()
        ):
            raise ValueError(
                "combat replaces attack_dice, defense_dice and ties, so give them to the Combat."
            )


@cache
def _dice(attack_dice: int, defense_dice: int, ties: Literal["defender", "attacker"]) -> Combat:
    return Combat(attack_dice=attack_dice, defense_dice=defense_dice, ties=ties)


@lru_cache(maxsize=64)
def bordering(board: Board) -> dict[str, list[str]]:
    """The territories beside each one, whichever way the border may be crossed."""
    beside = {name: set(near) for name, near in board.neighbors.items()}
    for name, near in board.neighbors.items():
        for other in near:
            beside[other].add(name)
    return {name: sorted(near) for name, near in beside.items()}


class Turn(Struct, gc=False):
    """How far a player has come in their turn. An action has it as `turn`."""

    seat: int
    left: int = 0  # new armies still to place
    income: int = 0  # those that the turn began with
    attacked: bool = False
    taken: str | None = None  # their latest conquest
    fortified: int = 0  # their fortifying moves
    over: bool = False


P = TypeVar("P", bound=ConquestState)
OptionsT = TypeVar("OptionsT", bound=ConquestOptions)


class Territories(Rules[P, OptionsT]):
    """Who may go where, with what dice, and what follows from a loss. `Conquest` adds the turn."""

    horde_name = "the neutral army"
    ends_by_elimination = False  # and in no other way, so that other changes need no `check_victory`

    def combat(self, fight: Fight) -> Combat:
        """The dice of a fight. Play, the odds that are shown and the planner all ask here."""
        options = self.options
        return (options.combat and chosen_combat(self, fight)) or _dice(
            options.attack_dice, options.defense_dice, options.ties
        )

    def fight(self, seat: int | None, source: str, target: str) -> Fight:
        """The fight that an attack would be."""
        position = self.position
        return Fight(seat, position.owner[target], target, ATTACKING, source, position.round)

    def barrier(self, seat: int, source: str, target: str) -> IllegalMove | None:
        """What forbids a player to cross this border in force, if anything does."""
        return None

    def targets(self, seat: int, source: str) -> list[str]:
        """The territories that a player may attack from one of their own."""
        owner, found = self.position.owner, []
        for name in self.board.neighbors[source]:  # quicker than a comprehension, for so few
            if owner[name] != seat and not self.barrier(seat, source, name):
                found.append(name)
        return found

    @property
    def fortifies_along_paths(self) -> bool:
        """Whether a fortifying move may pass through the player's own territories."""
        return False

    @property
    def fortify_moves(self) -> int | None:
        """The most fortifying moves in a turn; None for any number."""
        return 1

    def own_exits(self, seat: int) -> dict[str, list[str]]:
        """The borders inside a player's lands."""
        owner, neighbors = self.position.owner, self.board.neighbors
        return {
            here: [there for there in neighbors[here] if owner[there] == seat]
            for here in self.position.held_by(seat)
        }

    def destinations(self, exits: dict[str, list[str]], source: str) -> Sequence[str]:
        """Where a fortifying move from a territory may end, given its holder's `own_exits`."""
        return list(distances_from(exits, [source]))[1:] if self.fortifies_along_paths else exits[source]

    def continents_held(self, seat: int) -> list[str]:
        """The continents of which a player holds every territory."""
        owner, held = self.position.owner, []
        for name, continent in self.board.continents.items():
            for territory in continent.territories:
                if owner[territory] != seat:
                    break
            else:
                held.append(name)
        return held

    def income(self, seat: int) -> int:
        """The armies that a player receives as their turn begins."""
        options, held = self.options, countOf(self.position.owner.values(), seat)
        armies = max(options.least_income, held // options.territories_per_army)
        for name in self.continents_held(seat):
            armies += self.board.continents[name].bonus
        return max(armies, 0)

    @property
    def army_cap(self) -> int | None:
        """The most armies that a territory can hold, if there is a limit."""
        return None

    def room(self, territory: str) -> int:
        """How many more armies a territory can hold."""
        cap = self.army_cap
        return NO_LIMIT if cap is None else cap - self.position.armies[territory]

    def trim(self, territory: str) -> None:
        """Remove what a territory holds beyond the cap. Call it after any gain that no player chose."""
        if (excess := -self.room(territory)) > 0:
            self.position.armies[territory] -= excess
            text = "{territory} is full, so {armies:army is/armies are} lost."
            self.note(ARMY_CAP, text, territory=territory, armies=excess)

    def fit(self, turn: Turn, territories: Iterable[str], rule: str = ARMY_CAP) -> int:
        """Give up the new armies for which these territories have no room. Returns those left to place."""
        if (excess := turn.left - sum(map(self.room, territories))) > 0:
            turn.left -= excess
            text = "{who:name} has no room for {armies:army, which is/armies, which are} lost."
            self.note(rule, text, kind="surplus", who=turn.seat, armies=excess)
        return turn.left

    def check_room(self, territory: str, armies: int) -> None:
        """Refuse a move unless a territory can take that many more armies."""
        if armies > (room := self.room(territory)):
            raise IllegalMove(
                ARMY_CAP, f"{territory} may hold {self.army_cap}, so it has room for {room} more."
            )

    def check_held(self, seat: int, territory: str, rule: str) -> None:
        """Refuse a move unless the player holds the territory."""
        if self.position.owner[territory] != seat:
            raise IllegalMove(rule, f"{self.names[seat]} does not hold {territory}.")

    def check_spare(self, source: str, armies: int, rule: str) -> None:
        """Refuse a move unless that many armies can leave a territory."""
        spare = self.position.armies[source] - 1
        require(spare, rule, f"{source} has only one army, which must stay.")
        require(1 <= armies <= spare, rule, f"One army must stay: move 1 to {spare}, not {armies}.")

    def take(self, seat: int, territory: str) -> None:
        """Mark a territory with a player's first army."""
        self.position.owner[territory], self.position.armies[territory] = seat, 1

    def march(self, source: str, target: str, armies: int) -> None:
        """Move armies."""
        self.position.armies[source] -= armies
        self.position.armies[target] += armies

    def in_play(self, seat: int) -> bool:
        return seat in self.position.owner.values()

    def survivors(self) -> list[int]:
        """The players still in the game. During the set-up that is everybody."""
        owners = set(self.position.owner.values())
        return [seat for seat in self.seats if seat in owners or not self.position.round]

    def turn_order(self) -> list[int]:
        """Every seat in the order of play, from the player whose turn it is."""
        order = self.position.order
        now = order.index(self.position.player)
        return [seat for seat in order[now:] + order[:now] if seat is not None]

    def after_loss(self, turn: Turn, loser: int | None, by: int) -> Iterable[Prompt]:
        """The steps that follow when a player has lost a territory."""
        if loser is not None and not self.in_play(loser):
            self.note(ELIMINATION, "{who:name} is eliminated.", kind="elimination", who=loser, by=by)
            return self.eliminate(turn, loser, by)
        if not self.ends_by_elimination:
            self.check_victory()
        return ()

    def eliminate(self, turn: Turn, loser: int, by: int) -> Steps[None]:
        """See what follows when a player has lost their last territory."""
        self.check_victory()
        yield from ()

    def check_victory(self) -> None:
        """End the game if it is won. It is asked as a turn begins, and whenever the board has changed."""
        if len(holders := set(self.position.owner.values()) - {None}) == 1:
            deed = "is the last player left" if self.position.neutral_territories() else "conquers the world"
            self.finish("won", self.survivors(), VICTORY, f"{{who:name}} {deed}.", who=holders.pop())
