"""Plague: it spreads through every open border, until it is cured or burns out."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from riskkit.engine import IllegalMove
from riskkit.engine.words import listed
from riskkit.kit import Fact, Form, Goal, Move, Progress, Steps
from riskkit.kit.hordes import (
    HORDE_MOVEMENT,
    SUCCESSES_NEEDED,
    SeekCure,
    part_chance,
    roll_for_part,
    score_attempt,
)
from riskkit.odds import Combat, Round
from riskkit.odds.display import plural
from riskkit.variants.apocalypse.actions.attacking import TurnAction
from riskkit.variants.apocalypse.look import out_of
from riskkit.variants.apocalypse.rules import combats
from riskkit.variants.apocalypse.rules.combats import DEFENSE_DICE, Horde, Supplies, TieRule, Ties
from riskkit.variants.apocalypse.rules.horde import HordeTurn, Scenario
from riskkit.variants.apocalypse.rules.world import World
from riskkit.variants.apocalypse.state import Engagement

OUTBREAK, COMBAT, SPREAD, DIE_OFF = "first case", "infection", "spread", "barren land"
CURE, SECRECY, CURED = "seeking the cure", "sharing the cure", "having the cure"


def parts_of(world: World, seat: int) -> int:
    return world.position.shared_parts + world.position.secret_parts[seat]


def has_cure(world: World, seat: int) -> bool:
    return seat in world.position.cured or parts_of(world, seat) >= world.options.cure_parts


def _use_cure(world: World, seat: int) -> None:
    """Whatever only the cure allows gives it away, so the table is told."""
    if seat not in world.position.cured:
        world.position.cured.append(seat)
        world.note(CURED, "{who:name} uses the cure.", who=seat)


def exposed(world: World) -> list[str]:
    """The player territories with no infected that the plague can reach through an open border."""
    position, near = world.position, world.board.neighbors
    reached = {
        there
        for here, infected in position.horde.items()
        if infected
        for there in near[here]
        if not position.horde[there] and not position.barricade(here, there)
    }
    return [name for name in position.occupied() if name in reached]


class SeekCureAcross(Move):
    """Make one attempt at a part of the cure, on the infected across a border."""

    source: str
    target: str
    label = "Seek the cure next door"
    says = "Seek the cure in {target} from {source}"


class Share(Move):
    """Give everybody your secret parts of the cure. `parts=None` gives all, and shows that it is all."""

    parts: int | None = None
    label, gives_away = "Share your findings", True

    def describe(self, names: Sequence[str]) -> str:
        if self.parts is None:
            return "Share all that you have found"
        return f"Share {plural(self.parts, 'part')} of the cure"


class KeepSecret(Move):
    """Tell nobody what the roll for a part showed."""

    label = "Keep it secret"


S = TypeVar("S", bound=SeekCure | SeekCureAcross)


@combats.remembered
def research(supplies: int, ties: TieRule) -> Combat:
    """An attempt at the cure: against two dice, with no losses, played for two successes."""
    return Combat(
        defense_dice=(DEFENSE_DICE,),
        attack_reroll=combats.rerolls(supplies, score=SUCCESSES_NEEDED),
        attack_kills=combats.NOBODY,
        defense_kills=combats.NOBODY,
        ties=ties,
    )


class Researching(TurnAction[S]):
    """What attempts at the cure within a territory and across a border have in common."""

    def labs(self) -> list[str]:
        position, seat = self.position, self.seat
        return [name for name, armies in position.armies.items() if armies[seat] and position.stores(name)]

    def fight_of(self, move: S) -> Engagement:
        path = move.path
        return Engagement(self.seat, None, path[0], path[-1])

    def dice(self, move: S) -> Round:
        world, fight = self.rules, self.fight_of(move)
        combat = research(world.supplies_for(fight, self.seat), world.ties(fight))
        return combat.round(self.position.attackers(fight), DEFENSE_DICE)

    def check(self, move: S) -> None:
        position, fight = self.position, self.fight_of(move)
        lab = fight.source
        self.require(
            position.owner(lab) in (None, self.seat), f"Only the owner of {lab} can use its supplies."
        )
        if len(move.path) > 1:
            self.check_border(lab, fight.target)
        self.require(position.horde[fight.target], f"There are no infected in {fight.target}.")
        self.require(position.stores(lab), f"{lab} needs a supply to seek the cure.")
        self.require(lab not in self.turn.researched, f"{lab} has made its attempt this turn.")
        self.check_troops(fight)

    def preview(self, move: S) -> list[Fact]:
        dice, parts = self.dice(move), parts_of(self.rules, self.seat)
        return [
            Fact("Two successes", combats.scoring(dice, SUCCESSES_NEEDED), of=_scored),
            Fact("Finds a part", part_chance(dice), of=lambda end: parts_of(end, self.seat) > parts),
        ]

    def perform(self, move: S) -> Steps[None]:
        world, seat, fight = self.rules, self.seat, self.fight_of(move)
        self.turn.count(fight, False)
        self.turn.researched.add(fight.source)
        if not (yield from score_attempt(world, self.dice(move), world.fight(fight, CURE))):
            return
        world.rolled_in_secret = True
        found = yield from roll_for_part(world, world.fight(fight, CURE), secret=True)
        self.position.secret_parts[seat] += found
        self.position.secret_rolls[seat] += 1
        # It is asked after every such roll, so that the question itself gives nothing away.
        text = "{who:name}, will you tell the others what you have found?"
        sharing = world.action(Sharing, seat, turn=self.turn, just_rolled=True)
        answer = yield from world.ask("disclose", seat, SECRECY, text, sharing, KeepSecret(), who=seat)
        if isinstance(answer, KeepSecret):
            world.note(SECRECY, "{who:name} keeps the result secret.", who=seat)


def _scored(end: World) -> bool:
    return bool(end.first_logged("cure")["n"] >= SUCCESSES_NEEDED)


class SeekingCure(Researching[SeekCure]):
    """Once a turn, troops with a supply, in a territory that no other player owns, may roll against two dice
    for the infected in it. Nobody is lost. Two successes, and then doubles, find a part."""

    move, rule = SeekCure, CURE

    def forms(self) -> Iterable[SeekCure]:
        return map(SeekCure, self.labs())


class SeekingCureAcross(Researching[SeekCureAcross]):
    """The attempt may be made on the infected across an open border instead."""

    move, rule = SeekCureAcross, CURE

    def forms(self) -> Iterable[SeekCureAcross]:
        near, infected = self.rules.board.neighbors, self.position.horde
        return (SeekCureAcross(lab, name) for lab in self.labs() for name in near[lab] if infected[name])


class Sharing(TurnAction[Share]):
    """Only you see your roll for doubles. You may share your parts with everybody, then or in a later turn,
    or keep them secret."""

    move, rule, consistent = Share, SECRECY, True
    just_rolled = False  # then a player may also tell that there is nothing to tell

    @property
    def held(self) -> int:
        return self.position.secret_parts[self.seat]

    def forms(self) -> list[Share | Form[Share]]:
        return (
            [Share(), Form(Share(1), parts=range(1, self.held + 1))] if self.held or self.just_rolled else []
        )

    def check(self, move: Share) -> None:
        self.require(self.held or self.just_rolled, "You hold no secret part of the cure.")
        self.require(
            move.parts is None or 1 <= move.parts <= self.held, f"Your secret parts number {self.held}."
        )

    def overview(self) -> list[Fact]:
        in_all = out_of("With the shared ones", parts_of(self.rules, self.seat), self.options.cure_parts)
        return [Fact("Your secret parts", self.held), in_all] if self.just_rolled else []

    def perform(self, move: Share) -> None:
        position, seat, count = self.position, self.seat, move.parts or self.held
        position.secret_parts[seat] -= count
        position.shared_parts += count
        position.secret_rolls[seat] = max(position.secret_rolls[seat] - count, 0) if move.parts else 0
        text = "shares {count:part/parts} of the cure." if count else "has found nothing."
        self.note("{who:name} " + text, kind="share", count=count)


class Plague(Scenario):
    """The infected, who lose nothing when they attack.

    >>> Plague().combat(horde="attacker").defense_kills
    (0,)
    """

    name, horde = "apocalypse/plague", "the infected"
    summary = "A plague crosses open borders. Wall it in, seek the cure, and outlast it or heal it."
    marker, lasting_markers = ("💀", "Barren land"), True
    start_count = "outbreaks"
    options = (
        "outbreaks",
        "starting_infected",
        "spread_above",
        "die_off_roll",
        "cure_parts",
        "cure_required",
    )
    actions = SeekingCure, SeekingCureAcross, Sharing
    presets = {"balanced": {"cure_required": True, "cure_parts": 13, "outbreaks": 5}}
    combat_rule = COMBAT
    marches = False
    victory = "The plague is over."

    @staticmethod
    @combats.remembered
    def combat(*, horde: Horde = "defender", supplies: Supplies = 0, ties: Ties = "defender") -> Combat:
        """The attacker converts and loses nothing: the infected on their turn, or a player with the cure."""
        return combats.with_horde(horde, supplies, ties).but(
            converts="attacker", defense_kills=combats.NOBODY
        )

    def describe(self, world: World) -> str:
        cure = f"the cure, in {plural(world.options.cure_parts, 'part')}"
        if world.options.cure_required:
            return f"A plague crosses open borders. Find {cure}, and then heal it or let it burn out."
        return f"A plague crosses open borders. Wall it in until it burns out, or find {cure}, and heal it."

    def describe_goal(self, world: World) -> Goal:
        """It counts only the parts that all know of."""
        options, position = world.options, world.position
        text = "Wall the plague in until it burns out, or find the cure and heal it."
        if options.cure_required:
            text = "Find the cure, and then heal the plague or let it burn out."
        cure = f"{position.shared_parts} of {plural(options.cure_parts, 'part')} of the cure shared"
        if position.cured:
            cure = f"The cure is with {listed(world.names[seat] for seat in position.cured)}"
        return Goal(text, [Progress(cure), world.horde_left()])

    def rules(self, world: World) -> dict[str, str]:
        options = world.options
        bare, one, two = combats.needs_in_words(options.spread_above)
        needed = (
            " The plague's end counts only once a player has the cure, and all lose if its parts are lacking."
        )
        return {
            OUTBREAK: f"It starts in {plural(options.outbreaks, 'territory', 'territories')}, with "
            f"{options.starting_infected} infected in each.",
            COMBAT: "The infected never move. They attack once a turn wherever they meet players, lose "
            "nothing, and infect the armies that they defeat. A player with the cure attacks them on the "
            "same terms.",
            SPREAD: "Each player territory with an open border to the infected, and none inside, rolls a "
            f"die. One army is infected: {bare} without supplies, {one} with one, {two} with two. This "
            "cannot be opposed.",
            DIE_OFF: "After the first turn, wherever only infected remain, half of them, rounded up, die "
            f"{combats.on_roll(options.die_off_roll)}. The last leaves barren land, which only a player "
            "with the cure may enter.",
            CURED: f"The cure has {plural(options.cure_parts, 'part')}. With it you may attack the infected "
            "and enter barren land, and your territories resist the spread as if they had two supplies."
            + needed
            * options.cure_required,
            HORDE_MOVEMENT: "",
        }

    def start(self, world: World) -> Steps[None]:
        for territory in (yield from world.draw_territories(world.options.outbreaks, rule=OUTBREAK)):
            world.add_horde(territory, world.options.starting_infected, OUTBREAK)

    def horde_turn(self, world: World) -> Steps[None]:
        turn = HordeTurn(world)
        for territory in world.position.contested():
            yield from turn.attack(territory)
        for territory in exposed(world):
            yield from self._spread(world, turn, territory)
        for territory in () if world.first_turn else world.position.fallen():
            yield from self._die_off(world, territory)

    def _spread(self, world: World, turn: HordeTurn, territory: str) -> Steps[None]:
        face = yield from world.die(SPREAD, "{territory}: roll for the plague's spread.", territory=territory)
        owner, above = world.position.owner(territory), world.options.spread_above
        spreads = face >= combats.need_against(world.position.stores(territory), above)
        curable = spreads and face < combats.need_against(combats.USEFUL_SUPPLIES, above)
        if curable and owner is not None and has_cure(world, owner):
            _use_cure(world, owner)
            spreads = False
        text = "{territory}: on a {dice[0]} the plague " + ("gets in." if spreads else "stays out.")
        world.note(SPREAD, text, kind="spread", territory=territory, dice=(face,))
        yield from turn.convert(territory, spreads, SPREAD)

    def _die_off(self, world: World, territory: str) -> Steps[None]:
        position = world.position
        face = yield from world.die(
            DIE_OFF, "{territory}: roll for the infected to die.", territory=territory
        )
        if face >= world.options.die_off_roll:
            dead = (position.horde[territory] + 1) // 2
            position.horde[territory] -= dead
            text = "{territory}: {dead} of the infected " + ("dies." if dead == 1 else "die.")
            if not position.horde[territory] and territory not in position.markers:
                position.markers.append(territory)
                text += " The land is barren."
            world.note(DIE_OFF, text, kind="horde", territory=territory, dead=dead, dice=(face,))

    def is_won(self, world: World) -> bool:
        position, options = world.position, world.options
        if any(position.horde.values()):
            return False
        left = world.survivors()
        if not options.cure_required or any(has_cure(world, seat) for seat in left):
            return True
        if position.shared_parts + sum(position.secret_parts[seat] for seat in left) < options.cure_parts:
            world.finish("lost", (), CURED, "The plague has burned out, and no cure can be found any more.")
        return False

    def attack_ban(self, world: World, seat: int) -> IllegalMove | None:
        reason = "Only a player with the cure can attack the infected."
        return None if has_cure(world, seat) else IllegalMove(CURED, reason)

    def attacked_horde(self, world: World, seat: int) -> None:
        _use_cure(world, seat)

    def entry_ban(self, world: World, seat: int, territory: str) -> IllegalMove | None:
        if territory in world.position.markers and not has_cure(world, seat):
            return IllegalMove(DIE_OFF, f"{territory} is barren, and you do not have the cure.")
        return None

    def betrays_secret(self, world: World, seat: int, territory: str) -> bool:
        position = world.position
        known = seat in position.cured or position.shared_parts >= world.options.cure_parts
        return territory in position.markers and not known

    def approached(self, world: World, seat: int, territory: str) -> None:
        if territory in world.position.markers:
            _use_cure(world, seat)

    def status(self, world: World) -> list[Fact]:
        return [out_of("Shared cure parts", world.position.shared_parts, world.options.cure_parts)]

    def player_status(self, world: World, seat: int) -> list[Fact]:
        parts, rolls = world.position.secret_parts[seat], world.position.secret_rolls[seat]
        lines = [Fact("Cure", "complete")] if has_cure(world, seat) else []
        if parts or rolls:
            lines.append(Fact("Secret parts", parts) if parts else Fact("Untold rolls", rolls))
        return lines
