"""What Apocalyte and Apocalypse share: a horde, scenarios, supplies, and territories that players share."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import Annotated, Any, ClassVar, Generic, Literal, TypeAlias, TypeVar

from msgspec import Meta, structs

from riskkit.arguments import whole
from riskkit.caching import cached_property
from riskkit.engine import Action, Fact, Goal, Move, Options, Progress, Scene, Stack, Steps, Tile, Token
from riskkit.engine.fight import Fight, fight_round, note_throw, throw_dice
from riskkit.engine.position import (
    BySeat,
    ByTerritory,
    Count,
    PlacingPosition,
    Territory,
    Vocabulary,
    empty_fields,
)
from riskkit.engine.rules import Rules, Setup, Variant, is_shipped
from riskkit.engine.setup import find_variant
from riskkit.engine.words import listed, sentence, some, spaced
from riskkit.kit.battles import net_losses, note_conversion
from riskkit.kit.dealing import SET_UP, deal, draft, draw_order
from riskkit.kit.goals import FEW
from riskkit.kit.paths import Exits, steps_toward
from riskkit.odds import Probability, Round
from riskkit.odds.dice import all_faces
from riskkit.odds.display import plural

WINNING = "winning"
HORDE_MOVEMENT = "horde movement"
GOAL_HOOKS = "summary", "describe", "is_won"  # a subclass that replaces one may have another goal

# None takes the rule text's figure for the number of players.
ByPlayers: TypeAlias = Annotated[int, Meta(ge=0, le=1000)] | None


class HordeOptions(Options, frozen=True):
    setup: Annotated[
        Literal["dealt", "drafted"], Meta(description="Territories are dealt at random, or claimed in turn.")
    ] = "dealt"
    choose_scenario: Annotated[
        bool, Meta(description="After placement the first player picks the scenario; otherwise a die does.")
    ] = False
    start_in: Annotated[
        tuple[Territory, ...], Meta(description="The territories where the horde starts; by default drawn.")
    ] = ()


class HordePosition(PlacingPosition):
    """`markers` are the scenario's special counters: portals, craters, the mothership and so on."""

    scenario: Annotated[str, Meta(title="scenario")] | None = None
    armies: ByTerritory[BySeat[Count]] = {}
    horde: ByTerritory[Count] = {}
    supplies: ByTerritory[Count] = {}
    markers: list[Territory] = []

    def troops(self, territory: str) -> int:
        """All players' armies in a territory."""
        return sum(self.armies[territory])

    def strongest(self, territory: str) -> list[int]:
        """The players with the most armies there: one, several if tied, or none."""
        armies = self.armies[territory]
        most = max(armies)
        return [seat for seat, count in enumerate(armies) if count == most] if most else []

    def occupied(self) -> list[str]:
        """The territories that hold any player's armies."""
        return [name for name, armies in self.armies.items() if any(armies)]

    def contested(self) -> list[str]:
        """The territories that hold both players and the horde."""
        return [name for name, count in self.horde.items() if count and any(self.armies[name])]

    def fallen(self) -> list[str]:
        """The territories that hold only the horde."""
        return [name for name, count in self.horde.items() if count and not any(self.armies[name])]

    def clear_armies(self, territory: str) -> None:
        """Remove every player's armies from a territory."""
        self.armies[territory] = [0] * len(self.armies[territory])

    def carry(self, source: str, target: str, supplies: int) -> None:
        """Move supplies."""
        self.supplies[source] -= supplies
        self.supplies[target] += supplies


class March(Move):
    """Move armies, and any supplies that they carry."""

    source: str
    target: str
    armies: int = 1
    supplies: int = 0
    label, carries = "Move", ("armies", "supplies")

    def template(self) -> str:
        load = " and {supplies:supply/supplies}" if self.supplies else ""
        return "{armies:army/armies}" + load + " from {source} to {target}"

    def describe(self, names: Sequence[str]) -> str:
        return f"Move {sentence(self.template(), vars(self))}"


class SeekCure(Move):
    """Make one attempt at a part of the cure."""

    territory: str
    label = "Seek the cure"
    says = "Seek the cure in {territory}"


class ChooseScenario(Move):
    """Pick the apocalypse, once all armies are placed."""

    scenario: str
    says = "Play {scenario}"


class HordeScenario:
    """A scenario keeps no state: one object serves every game, and all that changes is in the position."""

    name = "apocalypse"  # the game's name, such as "apocalyte/zombies"
    horde = "the horde"  # what the log calls it
    summary = ""  # for the lobby, so it holds no number that an option can change
    marker: tuple[str, str] = ("⚑", "Marker")  # the symbol and the name of its special counters
    game: ClassVar[str]  # the name of the game that rolls for a scenario
    actions: ClassVar[Sequence[type[Action[Any, Any]]]] = ()  # added to the game's, or in place of them
    Options: ClassVar[type[HordeOptions] | None] = None  # the game's options, extended by its own
    State: ClassVar[type[HordePosition] | None] = None  # the game's position, extended likewise
    options: ClassVar[tuple[str, ...]] = ()  # those of the game's options that bear on this scenario alone
    idle_options: ClassVar[tuple[str, ...]] = ()  # those common to the others that do nothing here
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    start_count: ClassVar[str] = ""  # the option that counts the territories where it starts
    single_start: ClassVar[bool] = False  # whether it can start in only one

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for base in () if is_shipped(cls) else cls.__mro__:
            if is_shipped(base) and issubclass(base, HordeScenario) and "/" in base.name:
                if cls.name == base.name and "name" not in vars(
                    cls
                ):  # its saves would open as the shipped scenario
                    cls.name = spaced(cls.__name__)
                if cls.summary != base.summary and cls.describe is base.describe:
                    cls.describe = HordeScenario.describe  # type: ignore[method-assign]
                other_goal = any(getattr(cls, name, None) != getattr(base, name, None) for name in GOAL_HOOKS)
                if other_goal and cls.describe_goal is base.describe_goal:
                    cls.describe_goal = HordeScenario.describe_goal  # type: ignore[method-assign]

    @property
    def key(self) -> str:
        """The name without its game: "zombies"."""
        return self.name.rpartition("/")[2]

    @property
    def token(self) -> Token:
        return Token(*self.marker)

    def describe(self, world: Any) -> str:
        """The scenario and its goal, under the options in force."""
        return self.summary

    def describe_goal(self, world: Any) -> Goal:
        """The goal in a few words and how near it is, for the table. It may know only what `world` shows."""
        return Goal(self.describe(world), [world.horde_left()])

    def rules(self, world: Any) -> Mapping[str, str]:
        """Its own rules by name. One named like a general rule replaces it, and an empty one removes it."""
        return {}

    def variant(self) -> Variant:
        """The game of this scenario."""
        return scenario_variant(find_variant(self.game), self)

    def __repr__(self) -> str:
        return f"<Scenario {self.name!r}>"


def scenario_variant(rolled: Variant, scenario: HordeScenario) -> Variant:
    """The game of one scenario, from the game that rolls for one."""
    shipped: Sequence[HordeScenario] = rolled.rules.scenarios  # type: ignore[attr-defined]
    options = scenario.Options or rolled.options
    if not (isinstance(options, type) and issubclass(options, rolled.options)):
        raise ValueError(f"The Options of {scenario.name!r} must be a subclass of rk.{rolled.name}.Options.")
    own = {*scenario.options, *(vars(options).get("__annotations__", ()) if scenario.Options else ())}
    others = {name for each in shipped for name in each.options} - own
    return replace(
        rolled,
        name=scenario.name,
        title=f"{rolled.title}: {scenario.key.capitalize()}",
        summary=scenario.summary,
        presets=scenario.presets,
        scenario=scenario,
        options=options,
        idle_options=frozenset(scenario.idle_options),
        unused_options=frozenset({*others, "choose_scenario"}),
        listed=True,
    )


def joint_presets(scenarios: Sequence[HordeScenario]) -> dict[str, dict[str, Any]]:
    """The presets of a game that rolls its scenario: those where each sets only its own options."""
    names = dict.fromkeys(name for each in scenarios for name in each.presets)
    return {
        name: {option: value for each in scenarios for option, value in each.presets.get(name, {}).items()}
        for name in names
        if all(option in each.options for each in scenarios for option in each.presets.get(name, {}))
    }


P = TypeVar("P", bound=HordePosition)
OptionsT = TypeVar("OptionsT", bound=HordeOptions)
S = TypeVar("S", bound=HordeScenario)


class HordeRules(Rules[P, OptionsT], Generic[P, OptionsT, S]):
    """Players against a horde, in one of several scenarios."""

    scenarios: Sequence[S]  # the shipped ones, in the order of the die that picks one
    _chosen_start: Sequence[str] = ()  # what the next draw of territories gives, during a scenario's start

    def __init__(self, setup: Setup, position: P) -> None:
        super().__init__(setup, position)
        if (scenario := self.revealed) and scenario.actions:
            self.add_actions(scenario.actions)

    @classmethod
    def fit_options(cls, setup: Setup, given: Collection[str]) -> HordeOptions:
        """`start_in` as the board spells it, and the scenario's number of starting places to match."""
        options, fixed = setup.options, setup.variant.scenario
        assert isinstance(options, HordeOptions)
        typed = options.start_in
        if not (places := tuple(map(setup.board.resolve, typed))):
            return options
        if len(set(places)) < len(places):
            raise ValueError(f"start_in names a territory twice: {list(typed)}.")
        if fixed and fixed.single_start and len(places) > 1:
            raise ValueError(f"{setup.variant.title} starts in one territory, not in {len(places)}.")
        counts = [each.start_count for each in ([fixed] if fixed else cls.scenarios) if each.start_count]
        for name in counts:
            if name in given and (count := getattr(options, name)) != len(places):
                raise ValueError(f"start_in names {len(places)}, but {name} is {count}. Leave {name} out.")
        return structs.replace(options, start_in=places, **dict.fromkeys(counts, len(places)))

    @classmethod
    def blank(cls, setup: Setup) -> P:
        territories, players = len(setup.board.territories), len(setup.players)
        if territories < players:
            raise ValueError(f"The board has {territories} territories, too few for {players} players.")
        kind: Any = (setup.variant.scenario or HordeScenario).State or cls.State
        if not (isinstance(kind, type) and issubclass(kind, cls.State)):
            raise ValueError(f"The State of {setup.variant.name!r} must be a subclass of its game's State.")
        order = [None, *range(players)]  # the horde plays first
        return kind(order=order, **empty_fields(kind, setup.board, players))  # type: ignore[return-value]

    @abstractmethod
    def general_rules(self) -> Mapping[str, str]:
        """The rules of every scenario by name, under the options in force."""

    @abstractmethod
    def check_end(self) -> None:
        """End the game if it is won or lost. It is called after every removal."""

    @property
    def asks_first(self) -> bool:  # type: ignore[override]
        """In a player's turn, the shipped scenarios log whatever they change."""
        return len(self.events) == 1 and self.position.player is not None and self.setup.variant.shipped

    @property
    def revealed(self) -> S | None:
        """The scenario, once it is known."""
        fixed: S | None = self.setup.variant.scenario
        return fixed or next((each for each in self.scenarios if each.key == self.position.scenario), None)

    @cached_property
    def scenario(self) -> S:
        scenario: S | None = self.setup.variant.scenario or self.revealed
        assert scenario, "the scenario is not known before the set-up ends"
        return scenario

    def name_of(self, seat: int | None) -> str:
        return self.names[seat] if seat is not None else (self.revealed or HordeScenario).horde

    @property
    def title(self) -> str:
        if self.setup.variant.scenario or not self.revealed:
            return super().title
        return f"{super().title}: {self.scenario.key.capitalize()}"

    @property
    def summary(self) -> str:
        return self.scenario.describe(self) if self.revealed else super().summary

    @property
    def rulebook(self) -> Mapping[str, str]:
        """A general rule is followed by the text of the actions of that rule; the scenario's replace both."""
        own = {self.scenario.key: self.summary, **self.scenario.rules(self)} if self.revealed else {}
        book = {**own, **self.general_rules()}
        if places := self.options.start_in:
            book[SET_UP] = f"{book.get(SET_UP, '')} The horde starts in {listed(places)}.".strip()
        for name, text in super().rulebook.items():
            book[name] = f"{book.get(name, '')} {text}".strip()
        return {name: text for name, text in (book | own).items() if text}

    def rule_text(self, rule: str) -> str:
        """A user's scenario gives its own name as the rule, which may be longer than its key."""
        return self.summary if self.revealed and rule == self.scenario.name else super().rule_text(rule)

    def in_play(self, seat: int) -> bool:
        return any(map(itemgetter(seat), self.position.armies.values()))

    @property
    def vocabulary(self) -> Vocabulary:
        fixed = self.setup.variant.scenario
        return {
            "scenario": {each.key: each.key.capitalize() for each in ([fixed] if fixed else self.scenarios)}
        }

    @property
    def position_labels(self) -> dict[str, str]:
        labels = super().position_labels | ({"scenario": ""} if self.setup.variant.scenario else {})
        labels["horde"] = self.name_of(None).removeprefix("the ").capitalize()
        if scenario := self.revealed:
            unused = is_shipped(type(scenario)) and scenario.marker == HordeScenario.marker
            labels["markers"] = "" if unused else scenario.marker[1]
        return labels

    @property
    def troop_sides(self) -> list[int | None]:
        return [*self.seats, None]

    def put_troops(self, seat: int | None, territory: str, count: int) -> bool:
        if seat is None:
            self.position.horde[territory] = count
        else:
            self.position.armies[territory][seat] = count
        return False

    def validate(self) -> None:
        position = self.position
        if not self.revealed:
            raise ValueError(f"position.scenario must be one of: {', '.join(self.vocabulary['scenario'])}.")
        if len(set(position.markers)) < len(position.markers):
            raise ValueError("position.markers names a territory twice.")
        for seat in self.turn_takers():
            if seat not in position.order:
                raise ValueError(
                    f"position.order leaves out {self.name_of(seat)}. "
                    f"List everybody who takes turns, like {self.turn_takers()}."
                )

    def turn_takers(self) -> list[int | None]:
        return [None, *self.seats]

    # Set-up.

    def share_out_board(self) -> Steps[list[int]]:
        """Draw the order of play, and mark each territory with one army. Returns the players in order."""
        order = yield from draw_order(self)
        self.position.order = [None, *order]

        def take(seat: int, territory: str) -> None:
            self.position.armies[territory][seat] = 1

        yield from (deal if self.options.setup == "dealt" else draft)(
            self, self.board.territories, order, take
        )
        return order

    def by_players(self, option: int | None, table: Sequence[int]) -> int:
        """An option, or else the entry of a table for 2, 3, 4 and 5 players."""
        return table[len(self.names) - 2] if option is None else option

    def reveal_scenario(self, first: int) -> Steps[None]:
        """Roll for the scenario or let the first player choose it, unless the game's name has settled it."""
        keys = [each.key for each in self.scenarios]
        if self.revealed:
            self.position.scenario = self.scenario.key
        elif self.options.choose_scenario:
            text, choices = "{who:name}, choose the scenario.", map(ChooseScenario, keys)
            move = yield from self.ask("scenario", first, SET_UP, text, *choices, who=first)
            self.position.scenario = move.scenario
        else:
            face = yield from self.die(SET_UP, "Roll for the scenario.", sides=len(keys))
            self.position.scenario = keys[face - 1]
        self.add_actions(self.scenario.actions)
        self.note(SET_UP, "The scenario is {key}. {about}", key=self.scenario.key, about=self.summary)

    def start_horde(self, start: Callable[[Any], Steps[None] | None]) -> Steps[None]:
        """Run a scenario's `start`. The option `start_in` stands in for its first draw of territories."""
        self._chosen_start = self.options.start_in[: 1 if self.scenario.single_start else None]
        yield from start(self) or ()
        self._chosen_start = ()

    # The horde.

    def draw_territories(
        self, count: int, among: Iterable[str] | None = None, rule: str | None = None
    ) -> Steps[list[str]]:
        """Draw different territory cards, from the whole board or from `among`."""
        if chosen := list(self._chosen_start):
            self._chosen_start = ()
            return chosen
        cards, text = self.board.territories if among is None else among, "Draw a territory card."
        return (yield from self.draw_several(cards, count, rule or self.scenario.key, text))

    def add_horde(self, territory: str, count: int, rule: str | None = None) -> None:
        """Put new horde armies on the board."""
        if count:
            self.position.horde[territory] += count
            text, who = "{territory}: {count} more for {who}.", self.name_of(None)
            self.note(
                rule or self.scenario.key, text, kind="horde", territory=territory, count=count, who=who
            )

    def move_horde(self, source: str, target: str, count: int) -> None:
        self.position.horde[source] -= count
        self.position.horde[target] += count
        text = "{source} to {target}: {count} of {who} " + ("moves." if count == 1 else "move.")
        who = self.name_of(None)
        self.note(HORDE_MOVEMENT, text, kind="move", source=source, target=target, count=count, who=who)

    def toward_players(self, source: str, exits: Exits) -> list[str]:
        """The neighbors that hold players, or else those on a shortest path to one."""
        beside = [name for name in exits[source] if any(self.position.armies[name])]
        return beside or steps_toward(exits, source, self.position.occupied())

    def draw_target(self, source: str, targets: Sequence[str], rule: str = HORDE_MOVEMENT) -> Steps[str]:
        text = "{source}: draw the territory that {who} head for."
        return self.draw(targets, rule, text, source=source, who=self.name_of(None))

    def draw_strongest(self, territory: str, rule: str) -> Steps[int]:
        """The player with the most armies there; a tie is drawn."""
        text = "{territory}: draw one of the players who tie for the most armies."
        return self.draw(self.position.strongest(territory), rule, text, territory=territory)

    def horde_fight(self, seat: int, territory: str, rule: str, *, attacking: bool) -> Fight:
        """A player's fight with the horde within a territory, in this round."""
        attacker, defender = (seat, None) if attacking else (None, seat)
        return Fight(attacker, defender, territory, rule, round=self.position.round)

    def fight_horde(
        self, seat: int, territory: str, dice: Round, rule: str, *, attacking: bool
    ) -> Steps[None]:
        """One round within a territory, with the player attacking or defending. Conversions are made too."""
        fight = self.horde_fight(seat, territory, rule, attacking=attacking)
        losses = yield from fight_round(self, dice, fight)
        lost, killed = net_losses(dice, losses)[:: 1 if attacking else -1]
        self.position.armies[territory][seat] -= lost
        self.position.horde[territory] -= killed
        note_conversion(self, dice, losses, fight)
        if any(losses):
            self.check_end()

    def check_overrun(self) -> None:
        """Lose the game if no player has an army."""
        if not any(map(any, self.position.armies.values())):
            self.finish("lost", (), WINNING, "No player has an army left.")

    # The picture.

    def tokens(self, territory: str) -> list[Token]:
        supplies, scenario = self.position.supplies[territory], self.revealed
        tokens = [Token("📦", "Supplies", supplies)] if supplies else []
        return [*tokens, scenario.token] if scenario and territory in self.position.markers else tokens

    def owner(self, territory: str) -> int | None:
        """The player whose color a territory takes."""
        strongest = self.position.strongest(territory)
        return strongest[0] if len(strongest) == 1 else None

    def is_closed(self, territory: str) -> bool:
        """Whether to draw a territory as one that players cannot enter."""
        return False

    def tile(self, territory: str) -> Tile:
        counts = [*enumerate(self.position.armies[territory]), (None, self.position.horde[territory])]
        stacks = tuple(Stack(seat, count) for seat, count in counts if count)
        owner, tokens = self.owner(territory), tuple(self.tokens(territory))
        if owner is not None:
            return Tile("owned", owner, stacks, tokens)
        if stacks and stacks[0].seat is None:
            return Tile("horde", None, stacks, tokens)
        return Tile("blocked" if self.is_closed(territory) else "neutral", None, stacks, tokens)

    def scene(self) -> Scene:
        position = self.position
        status = [Fact("Supplies", sum(position.supplies.values()))]
        if position.round:
            horde = self.name_of(None).removeprefix("the ").capitalize()
            status.insert(0, Fact(horde, sum(position.horde.values())))
        tiles = {name: self.tile(name) for name in self.board.territories}
        goal = self.scenario.describe_goal(self) if self.revealed else None
        if goal and not position.round:
            goal = Goal(goal.text)
        return Scene(tiles, status=status, goal=goal, bonuses=False)

    def horde_left(self) -> Progress:
        """What is left of the horde, as a line of a goal."""
        places = sorted(self.position.horde.items(), key=lambda each: -each[1])
        names, horde = tuple(name for name, count in places if count), self.name_of(None)
        if not names:
            return Progress(f"None of {horde} left")
        text = f"{sum(self.position.horde.values())} of {horde} left, in {some(names, 2)}"
        return Progress(text, names, len(names) <= FEW)

    def pile(self, territory: str, needed: int, remark: str = "") -> Progress:
        """A territory's supplies against the number that they must reach, as a line of a goal."""
        text = (
            f"{self.position.supplies[territory]} of {plural(needed, 'supply', 'supplies')}, in {territory}"
        )
        return Progress(f"{text}: {remark}" if remark else text, (territory,))

    def largest_pile(self) -> str:
        """The territory with the most supplies; among equals, one that is free of the horde."""
        supplies, horde = self.position.supplies, self.position.horde
        return max(supplies, key=lambda name: (supplies[name], not horde[name]))

    def marker_left(self, what: str) -> Progress:
        """Where the scenario's counters still are, as a line of a goal."""
        places = tuple(self.position.markers)
        return Progress(f"{what} is in {some(places)}" if places else f"{what} is destroyed", places)


# Both games find a part of a cure in the same way: two successes, and then doubles.

SUCCESSES_NEEDED = 2
PART_DICE = (6, 6)


def is_part(faces: Sequence[int]) -> bool:
    return faces[0] == faces[1]


@dataclass(frozen=True)
class CureRoll:
    """What finds a part of the cure: so many `successes` in an attack, and then two dice that `finds` likes.

    `words` name those dice in the rules.

    >>> str(CureRoll(1, lambda dice: 6 in dice, "a six"))
    '1 success and then a six (11 of the 36 rolls of two dice)'
    """

    successes: int = SUCCESSES_NEEDED
    finds: Callable[[tuple[int, ...]], object] = is_part
    words: str = ""

    def __post_init__(self) -> None:
        whole("A cure roll's successes", self.successes, 0, 2)
        if not callable(self.finds):
            raise ValueError(f"A cure roll's `finds` must be a function of two dice; got {self.finds!r:.60}.")

    @property
    def ways(self) -> list[bool]:
        return [bool(self.finds(faces)) for faces in all_faces(PART_DICE)]

    @property
    def named(self) -> str:
        return self.words or ("doubles" if self.finds is is_part else "a lucky roll")

    def __str__(self) -> str:
        text, ways = (
            "{n:success/successes} and then {named} ({good} of the {all} rolls of two dice)",
            self.ways,
        )
        return sentence(text, {"n": self.successes, "named": self.named, "good": sum(ways), "all": len(ways)})


USUAL_CURE = CureRoll()


def part_chance(dice: Round, roll: CureRoll = USUAL_CURE) -> Probability:
    """The chance that one attempt with these dice finds a part."""
    ways = roll.ways
    return dice.successes.chance(lambda both: both[0] >= roll.successes) * sum(ways) / len(ways)


def attempt_cure(
    rules: Rules[Any, Any], dice: Round, fight: Fight, roll: CureRoll = USUAL_CURE
) -> Steps[bool]:
    """Roll one whole attempt in the open. Returns whether it finds a part."""
    scored = yield from score_attempt(rules, dice, fight, roll)
    return scored and (yield from roll_for_part(rules, fight, roll=roll))


def score_attempt(
    rules: Rules[Any, Any], dice: Round, fight: Fight, roll: CureRoll = USUAL_CURE
) -> Steps[bool]:
    """Roll an attempt's opposed dice and log them. Returns whether they earn a roll for a part."""
    throw = yield from throw_dice(rules, dice, fight)
    text = (
        "{target}: {attacker_name} seeks the cure with {attack:dice} against {defense:dice}: "
        "{n:success/successes}."
    )
    note_throw(rules, throw, fight, text, kind="cure", n=throw.successes[0])
    return throw.successes[0] >= roll.successes


def roll_for_part(
    rules: Rules[Any, Any], fight: Fight, secret: bool = False, roll: CureRoll = USUAL_CURE
) -> Steps[bool]:
    """Roll the two dice and log them. With `secret`, only the attacker sees them."""
    text = "{target}: roll two dice. It takes {named} to find a part of the cure."
    faces = yield from rules.roll(
        PART_DICE, fight.rule, text, secret=secret, target=fight.target, named=roll.named
    )
    found, miss = bool(roll.finds(faces)), "is no double." if roll.finds is is_part else "finds nothing."
    text = "{target}: {dice:dice} " + ("finds a part of the cure!" if found else miss)
    only = (fight.attacker,) if secret and fight.attacker is not None else None
    rules.note(fight.rule, text, kind="cure", only=only, target=fight.target, dice=faces)
    return found
