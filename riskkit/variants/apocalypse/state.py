"""Apocalypse's options, its position, and what a turn has used up so far."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias

from msgspec import Meta, Struct

from riskkit.engine.position import Neighbor
from riskkit.kit import BySeat, CombatOption, Count, Seat, Territory, number
from riskkit.kit.hordes import ByPlayers, HordeOptions, HordePosition

Strength: TypeAlias = Literal["weak", "strong"]


class ApocalypseOptions(HordeOptions, frozen=True):
    """Apocalypse's numbers and rival readings. Extend it as the `Options` of your own scenario or rules.

    >>> import riskkit as rk
    >>> class Options(rk.apocalypse.Options, frozen=True):
    ...     nests: int = 2
    >>> Options().nests, Options().attacks
    (2, 3)
    """

    post_apocalypse: Annotated[
        bool, Meta(description="Once the apocalypse is prevented, the players fight on for the world.")
    ] = False
    ask_post_apocalypse: Annotated[
        bool, Meta(description="The table decides whether to fight on once the scenario is known.")
    ] = False
    starting_armies: Annotated[
        ByPlayers, Meta(description="Each player's armies in all; by default 40, 30, 25 or 20.")
    ] = None
    starting_supplies: Annotated[
        ByPlayers, Meta(description="Supplies each player starts with; by default 4, 3, 2 or 2.")
    ] = None
    headquarters: Annotated[
        ByPlayers,
        Meta(description="Headquarters a player starts with and may hold; by default 3, 2, 2 or 1."),
    ] = None
    headquarters_on_map: Annotated[
        ByPlayers, Meta(description="No rebuilding beyond this many in all; by default 6, 6, 8 or 5.")
    ] = None
    starting_cards: Annotated[int, number("Territories drawn for a player's first tokens.")] = 5
    territories_per_army: Annotated[int, number("Clean territories that bring one reinforcement.", 1)] = 3
    least_reinforcements: Annotated[int, number("The fewest reinforcements, given a clean territory.", 1)] = 1
    prepared_supplies: Annotated[int, number("Supplies that Prepare creates.", 1)] = 1
    moves: Annotated[int, number("Movements in a player's turn.", 0, 20)] = 3
    supply_moves: Annotated[int, number("Movements in a turn that may carry supplies.", 0, 20)] = 2
    supplies_per_move: Annotated[int, number("Supplies that one movement can carry.")] = 1
    attacks: Annotated[int, number("A territory's attacks on apocalytes in a turn.", 1, 20)] = 3
    horde_attacks: Annotated[int, number("The apocalytes' attacks in a territory in a turn.", 1, 20)] = 3
    weak_cost: Annotated[int, number("Supplies spent on a weak barricade.", 1)] = 1
    strong_cost: Annotated[int, number("Supplies spent on a strong barricade.", 1)] = 2
    strengthening_cost: Annotated[int, number("Supplies that make an opposed border strong.")] = 1
    home_supplies: Annotated[
        bool, Meta(description="An attacker across a border re-rolls for the supplies where it starts.")
    ] = False
    ties: Annotated[
        Literal["usual", "nobody"], Meta(description="Ties follow the usual rules, or hurt nobody.")
    ] = "usual"
    combat: CombatOption = None

    zombie_stacks: Annotated[int, number("Territories where the outbreak starts.", 1)] = 6
    zombie_stack_size: Annotated[int, number("Zombies in each of those territories.", 1)] = 5
    zombie_growth: Annotated[int, number("New zombies in each fallen territory each turn.")] = 1

    outbreaks: Annotated[int, number("Territories where the plague starts.", 1)] = 1
    starting_infected: Annotated[int, number("Infected in each of those territories.", 1)] = 1
    spread_above: Annotated[int, number("The plague spreads on a roll above this, unsupplied.", 0, 6)] = 3
    die_off_roll: Annotated[int, number("The roll that halves a fallen territory's infected.", 1, 6)] = 6
    cure_parts: Annotated[int, number("Parts that make the cure.", 0, 20)] = 3
    cure_required: Annotated[
        bool, Meta(description="A plague that burns out is a win only if a player has the cure.")
    ] = False

    ground_zeros: Annotated[int, number("Territories hit by a nuclear strike.", 1)] = 4
    starting_mutants: Annotated[int, number("Mutants in each ground zero.", 1)] = 1
    radiation: Annotated[int, number("Armies that mutate each turn beside a ground zero, unsupplied.")] = 2
    contested_births: Annotated[int, number("Mutants that procreation adds in a contested territory.")] = 1
    fallen_births: Annotated[int, number("Mutants that procreation adds in a fallen territory.")] = 2
    mutant_defenders: Annotated[int, number("The most dice that mutants defend with.", 1, 4)] = 3
    three_pairs: Annotated[bool, Meta(description="All three of the mutants' dice are compared.")] = False

    starting_aliens: Annotated[int, number("Aliens that land with the mothership.")] = 15
    alien_growth: Annotated[int, number("New aliens at the mothership each turn.")] = 3
    aliens_per_supply: Annotated[int, number("New aliens for each supply that they consume.")] = 3
    aliens_per_headquarters: Annotated[int, number("New aliens for each headquarters they consume.")] = 5
    mothership_above: Annotated[int, number("The mothership moves on a movement roll above this.", 0, 6)] = 3
    save_above: Annotated[int, number("An alien is saved on a roll above this, unsupplied.", 0, 6)] = 3

    portals: Annotated[int, number("Portals that open.", 1)] = 4
    starting_demons: Annotated[int, number("Demons at each portal at the start.")] = 1
    demon_growth: Annotated[int, number("New demons each turn.")] = 1
    demon_dice: Annotated[int, number("A demon keeps the best of this many dice.", 1, 4)] = 3
    demon_kills: Annotated[int, number("Troops that a demon's successful attack kills.", 1, 12)] = 3
    portal_supplies: Annotated[int, number("Supplies needed to close a portal.", 1)] = 4

    rioter_cards: Annotated[int, number("Territories drawn for a rioter each round.")] = 2
    crater_rioters: Annotated[int, number("New rioters in each territory beside a fresh crater.")] = 1
    rioter_dice: Annotated[int, number("The rioters' extra defense dice.", 0, 2)] = 1
    riot_step: Annotated[int, number("Meteorites that make a rioter's roll one easier.", 1)] = 3
    riot_supply_moves: Annotated[
        ByPlayers, Meta(description="Movements in a turn that may carry supplies; by default 2, 2, 1 or 1.")
    ] = None
    missile_supplies: Annotated[int, number("Supplies in one territory that make the missile.", 1)] = 8
    deadline: Annotated[
        Annotated[int, Meta(ge=1, le=1000)] | None,
        Meta(description="The game is lost when this many meteorites have fallen; by default never."),
    ] = None


class Barricade(Struct, forbid_unknown_fields=True):
    """A closed border. It blocks both ways, and belongs to the territory `source`."""

    source: Territory
    target: Neighbor
    strength: Strength = "weak"


class Moment(Struct, forbid_unknown_fields=True):
    """Whose turn it was, and in which round. The player None is the horde."""

    round: Count
    player: Seat | None = None


class Breach(Struct, forbid_unknown_fields=True):
    """A border that was broken less than a full turn ago."""

    source: Territory
    target: Neighbor
    since: Moment


class Stockpile(Struct, forbid_unknown_fields=True):
    """Enough supplies for a portal or the missile, which must lie in place for a full turn."""

    territory: Territory
    since: Moment


class Engagement(NamedTuple):
    """An attack. The seat None is the horde. Within a territory, `source` and `target` are the same."""

    attacker: int | None
    defender: int | None
    source: str
    target: str
    dice: int | None = None  # the most that the attacker chooses to roll
    armies: int | None = None  # those who attack, if not all who can

    @property
    def across(self) -> bool:
        return self.source != self.target

    @property
    def with_horde(self) -> bool:
        return self.attacker is None or self.defender is None

    @property
    def sides(self) -> dict[str, Any]:
        """Who and where, for the log."""
        return {
            "attacker": self.attacker,
            "defender": self.defender,
            "source": self.source,
            "target": self.target,
        }


class ApocalypsePosition(HordePosition):
    headquarters: list[Territory] = []
    barricades: list[Barricade] = []
    breaches: list[Breach] = []
    stockpiles: list[Stockpile] = []
    hosts: dict[Territory, Seat] = {}  # who keeps a territory while a larger force passes through it
    shared_parts: Count = 0
    secret_parts: BySeat[Count] = []
    secret_rolls: BySeat[Count] = []  # everyone knows how often a player rolled for a part and did not tell
    cured: list[Seat] = []  # those who have been seen to use the cure
    post_apocalypse: bool | None = None  # what the table chose; None leaves it to the option
    prevented: bool = False

    def owner(self, territory: str) -> int | None:
        """The player with more troops than any other, and more than the apocalytes."""
        if territory in self.hosts:
            return self.hosts[territory]
        armies, most, tied = self.armies[territory], self.horde[territory], True
        for count in armies:  # quicker than max, for so few
            if count >= most:
                most, tied = count, count == most
        return None if tied else armies.index(most)

    def owned_by(self, seat: int) -> list[str]:
        return [name for name, armies in self.armies.items() if armies[seat] and self.owner(name) == seat]

    def clean(self, seat: int) -> list[str]:
        """A player's territories that hold no apocalytes."""
        horde, owner = self.horde, self.owner
        return [
            name
            for name, armies in self.armies.items()
            if armies[seat] and not horde[name] and (armies[seat] == sum(armies) or owner(name) == seat)
        ]

    def headquarters_of(self, seat: int) -> list[str]:
        return [name for name in self.headquarters if self.owner(name) == seat]

    def stores(self, territory: str) -> int:
        """The supplies that count there: the tokens, and a headquarters if no apocalyte is present."""
        return self.supplies[territory] + (territory in self.headquarters and not self.horde[territory])

    def rivals(self, territory: str, seat: int) -> int:
        """The most troops that any other player has there."""
        armies = self.armies[territory]
        return sum(armies) - armies[seat] and max(armies[:seat] + armies[seat + 1 :])

    def present(self, side: int | None, territory: str) -> int:
        """A player's troops there, or with None the apocalytes."""
        return self.horde[territory] if side is None else self.armies[territory][side]

    def add(self, side: int | None, territory: str, count: int) -> None:
        if side is None:
            self.horde[territory] += count
        else:
            self.armies[territory][side] += count

    def enemies(self, territory: str, seat: int) -> list[int | None]:
        """Everybody else there: first an owner, then the horde, then the other players by strength."""
        armies = self.armies[territory]
        if sum(armies) == armies[seat]:
            return [None] if self.horde[territory] else []
        others: list[int | None] = [
            *sorted((s for s, n in enumerate(armies) if n and s != seat), key=lambda s: -armies[s])
        ]
        if self.horde[territory]:
            others.insert(int(self.owner(territory) not in (None, seat)), None)
        return others

    def attackers(self, fight: Engagement) -> int:
        """The armies that can attack: across a border one stays home, and those already there join in."""
        if fight.armies is not None:
            return fight.armies
        seat, source, target = fight.attacker, fight.source, fight.target
        inside = self.present(seat, target)
        return inside if source == target else inside + self.present(seat, source) - 1

    def defenders(self, fight: Engagement) -> int:
        return self.present(fight.defender, fight.target)

    def barricade(self, first: str, second: str) -> Barricade | None:
        for each in self.barricades:
            if (each.source == first and each.target == second) or (
                each.source == second and each.target == first
            ):
                return each
        return None

    def put_up(self, barricade: Barricade, cost: int) -> None:
        self.supplies[barricade.source] -= cost
        self.barricades.append(barricade)

    def breach(self, fight: Engagement) -> None:
        self.breaches.append(Breach(fight.source, fight.target, self.now()))

    def is_breached(self, first: str, second: str) -> bool:
        """Whether a border was broken too lately to be closed."""
        return any(
            {each.source, each.target} == {first, second} and not self.full_turn_since(each.since)
            for each in self.breaches
        )

    def now(self) -> Moment:
        return Moment(self.round, self.player)

    def full_turn_since(self, moment: Moment) -> bool:
        """Whether play has come around to the same turn in a later round."""

        def place(player: int | None) -> int:
            return self.order.index(player) if player in self.order else -1

        return (self.round, place(self.player)) >= (moment.round + 1, place(moment.player))

    def ripe_stockpiles(self) -> list[Stockpile]:
        """Those that have been held for a full turn."""
        return [each for each in self.stockpiles if self.full_turn_since(each.since)]

    def raze(self, territory: str) -> None:
        """Remove a territory's headquarters, if it has one."""
        self.headquarters = [name for name in self.headquarters if name != territory]

    def lay_waste(self, territory: str) -> None:
        """Remove every army and token from a territory."""
        self.clear_armies(territory)
        self.raze(territory)
        self.horde[territory] = self.supplies[territory] = 0
        self.barricades = [each for each in self.barricades if each.source != territory]


@dataclass
class Turn:
    """A player's turn so far. Bots read it from the prompt's details."""

    moves: int = 0
    supply_moves: int = 0
    horde_attacks: Counter[str] = field(default_factory=Counter)
    attacked: set[str] = field(default_factory=set)
    closed: set[str] = field(default_factory=set)
    researched: set[str] = field(default_factory=set)
    entered: list[str] = field(default_factory=list)  # where an attack on the horde is owed
    trail: set[str] = field(default_factory=set)  # where troops that pass through may go without asking
    refused: set[tuple[str, str]] = field(default_factory=set)  # (territory, "enter" or "take")
    defenses: dict[int | None, int] = field(default_factory=dict)  # the dice that seats have settled on

    def count(self, fight: Engagement, on_horde: bool) -> None:
        """Record that a territory attacks."""
        self.attacked.add(fight.source)
        if on_horde:
            self.horde_attacks[fight.source] += 1
            if not fight.across and fight.source in self.entered:
                self.entered.remove(fight.source)
