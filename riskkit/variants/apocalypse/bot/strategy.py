"""What every plan can work out from one player's view, and the answers that most plans share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from typing import TypeAlias

from riskkit.caching import cached_property
from riskkit.engine import Prompt
from riskkit.engine.bots import is_legal
from riskkit.kit import Advice, EndTurn, MoveIn
from riskkit.kit.hordes import March
from riskkit.odds.display import percent
from riskkit.variants.apocalypse.actions.attacking import HORDE, Attacking, AttackWithin
from riskkit.variants.apocalypse.actions.borders import AttackBarricade
from riskkit.variants.apocalypse.actions.building import Pass, Reinforce
from riskkit.variants.apocalypse.actions.defending import Build, Oppose, Opposing, StandAside
from riskkit.variants.apocalypse.actions.marching import Marching
from riskkit.variants.apocalypse.bot.routes import FAR, Distances, Names, Roads, roads
from riskkit.variants.apocalypse.bot.styles import Style
from riskkit.variants.apocalypse.rules.combats import ATTACK_DICE, USEFUL_SUPPLIES
from riskkit.variants.apocalypse.rules.world import World
from riskkit.variants.apocalypse.state import Engagement, Turn

Ideas: TypeAlias = Iterator[Advice]  # in order of preference; the first legal one is played
ENOUGH_FOR_A_SIEGE = 6
ENDS = attrgetter("source", "target")
UNBEGUN = Turn()
ENDING = Advice(EndTurn(), "Nothing else is worth its risk this turn.")
REINFORCING = Advice(Reinforce(), "New armies are worth more than supplies now.")


class Strategy(ABC):
    """One decision's thinking. It remembers nothing, so it gives the same hint to a person in any seat."""

    def __init__(self, world: World, prompt: Prompt, style: Style) -> None:
        assert prompt.player is not None
        position, seat = world.position, prompt.player
        self.world, self.position, self.prompt, self.seat = world, position, prompt, seat
        self.style = style
        self.turn: Turn = prompt.details.get("turn") or UNBEGUN
        self.banned = self.shunned() if position.markers else ()
        self.walls_up: tuple[tuple[str, str], ...] = tuple(map(ENDS, position.barricades))
        self.roads = roads(world.board, self.banned, self.walls_up)
        self.exits = self.roads.exits

    @cached_property
    def held(self) -> dict[str, int]:
        seat = self.seat
        return {name: armies[seat] for name, armies in self.position.armies.items() if armies[seat]}

    @cached_property
    def attacks(self) -> Attacking:
        return self.world.action(Attacking, self.seat, turn=self.turn)

    @cached_property
    def marching(self) -> Marching:
        return self.world.action(Marching, self.seat, turn=self.turn)

    def first_legal(self, ideas: Iterable[Advice]) -> Advice:
        for advice in ideas:
            # Those two are offered only when they are legal.
            if advice is ENDING or advice is REINFORCING or is_legal(self.prompt, advice.move):
                return advice
        return Advice(self.prompt.moves()[0], "There is little to choose between the moves that are open.")

    # The board.

    def troops(self, territory: str) -> int:
        return self.position.armies[territory][self.seat]

    def owns(self, territory: str) -> bool:
        return self.position.armies[territory][self.seat] > 0 and self.position.owner(territory) == self.seat

    @cached_property
    def homes(self) -> list[str]:
        """The headquarters where this player can prepare a supply."""
        position = self.position
        return [name for name in position.headquarters if self.owns(name) and not position.horde[name]]

    def spares(self) -> dict[str, int]:
        """The armies that can leave each territory, where there are any."""
        position, horde, spare = self.position, self.position.horde, self.marching.spare
        return {
            name: count
            for name, armies in self.held.items()
            if (armies > 1 or horde[name] or sum(position.armies[name]) > 1 or name in position.markers)
            and (count := spare(name))
        }

    def shunned(self) -> tuple[str, ...]:
        """The territories that no route goes through."""
        world = self.world
        return tuple([n for n in self.position.markers if world.scenario.entry_ban(world, self.seat, n)])

    def ways(self, goals: Names, walls: bool = True) -> Roads:
        """The roads that lead to some goals."""
        return (
            self.roads if walls or not self.position.barricades else roads(self.world.board, self.banned, ())
        )

    def distances(self, goals: Iterable[str], walls: bool = True) -> Distances:
        goals = tuple(goals)
        return self.ways(goals, walls).steps_to(goals)

    def sieges(self, steps: Distances, enemies: Callable[[str], int]) -> Ideas:
        """Attacks on the barricades that stand in the way of a strong army."""
        for wall in self.position.barricades:
            for source, target in ((wall.source, wall.target), (wall.target, wall.source)):
                strong = self.troops(source) > ENOUGH_FOR_A_SIEGE + 2 * enemies(target)
                if strong and steps.get(target, FAR) < steps.get(source, FAR):
                    yield Advice(AttackBarricade(source, target), "The enemy is beyond this barricade.")

    def first_leg(self, source: str, steps: Distances, armies: int, supplies: int = 0) -> list[str]:
        """The way to the next stop of an army's route, which may lead through allies and around them."""
        room, turn, moves = self.marching.room, self.turn, self.world.options.moves

        def may_stay(name: str) -> bool | None:
            if self.is_safe(name):
                return (space := room(name)) is None or space >= armies
            return (not steps[name] and self.may_storm(name, armies)) or None

        now = turn.moves
        if supplies:
            moves, now = min(moves, self.world.scenario.supply_moves(self.world)), min(now, turn.supply_moves)
        passing = bool(self.position.hosts)
        leg = self.roads.first_leg(
            source, steps, self.near(steps), may_stay, moves, now if passing else moves
        )
        return leg if len(leg) <= now else []

    def marches(self, source: str, steps: Distances, armies: int, supplies: int = 0) -> Iterator[March]:
        """The next movement of an army's route, if it has one."""
        for name in self.first_leg(source, steps, armies, supplies)[:1]:
            yield March(source, name, armies, supplies)

    def near(self, steps: Distances) -> int:
        """How many steps from its goal an army has arrived."""
        return 1

    def may_storm(self, territory: str, armies: int) -> bool:
        """Whether so many armies may end their route by moving in on the horde."""
        return armies >= max(ATTACK_DICE, 2 * self.position.horde[territory])

    def is_safe(self, territory: str) -> bool:
        """Whether armies on their way somewhere may step in."""
        return not self.position.horde[territory] or self.position.owner(territory) is not None

    def exchange(self, fight: Engagement) -> tuple[float, float]:
        """The mean of one roll: the attacker's losses, and the fall in the defender's numbers."""
        dice = self.world.next_roll(fight)
        lost, killed = dice.moments[0]
        return lost, killed - lost * (dice.converts == "defender")

    # The answers.

    def build(self) -> Ideas:
        if self.prompt.details["armies"]:
            yield REINFORCING
        yield Advice(Pass(), "Nothing can be built.")

    @abstractmethod
    def place(self, room: list[str], left: int) -> Advice:
        """Where new armies go."""

    @abstractmethod
    def ideas(self) -> Ideas:
        """What is worth doing in the main turn."""

    @abstractmethod
    def heading(self, source: str) -> tuple[Distances, int]:
        """Where armies that are passing through are bound, and the supplies that they should carry."""

    def finish_turn(self) -> Ideas:
        yield from self.ideas()
        for name in self.attacks.owed() if self.turn.entered else ():
            yield Advice(AttackWithin(name, HORDE), "Having moved in, you must attack once.")
        yield ENDING

    def move_on(self) -> Ideas:
        source = self.prompt.details["source"]
        (steps, supplies), armies = self.heading(source), self.troops(source)
        for load in dict.fromkeys((min(supplies, self.marching.most_supplies(source)), 0)):
            for move in self.marches(source, steps, armies, load):
                yield Advice(move, f"{move.target} is the best way on.")
        ways = sorted(self.exits[source], key=lambda name: (not self.is_safe(name), steps.get(name, FAR)))
        for name in ways:
            if (space := self.marching.room(name)) is None or space >= armies:
                load = supplies if steps.get(name, FAR) <= steps.get(source, FAR) else 0
                for carried in dict.fromkeys((load, 0)):
                    yield Advice(March(source, name, armies, carried), f"{name} is the best way on.")

    def reason_to_stay(self, source: str, target: str) -> str:
        """Why as few as possible should move into a territory just taken, if that is so."""
        return ""

    def move_in(self) -> Advice:
        details = self.prompt.details
        if reason := self.reason_to_stay(details["source"], details["target"]):
            return Advice(MoveIn(details["fewest"]), reason)
        return Advice(MoveIn(details["most"]), "The front has moved on, and the armies follow it.")

    def wants_to_oppose(self, fight: Engagement, armies: int, holds: float) -> bool:
        return holds > 0.5

    def oppose(self) -> Advice:
        fight, armies = self.prompt.details["fight"], self.prompt.details["armies"]
        holds = float(self.world.action(Opposing, self.seat, fight=fight).holds())
        if self.wants_to_oppose(fight, armies, holds):
            return Advice(Oppose(), f"The border holds {percent(holds)} of the time.")
        return Advice(
            StandAside(), f"It would hold {percent(holds)} of the time: a fight inside costs them more."
        )

    def strengthen(self) -> Advice:
        if self.position.stores(self.prompt.details["target"]) > USEFUL_SUPPLIES:
            return Advice(Build("strong"), "There is a supply to spare.")
        return Advice(Build("weak"), "The supply is worth more for its re-roll.")
