"""What meets an attack, by a player or by the horde: the defender's dice, opposition, and barricades."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec.structs import asdict

from riskkit.engine.fight import defense_merit, note_throw, roll_saves, throw_dice
from riskkit.kit import Action, Fact, Move, Steps, fight_round
from riskkit.odds import Probability, Round
from riskkit.odds.display import plural
from riskkit.variants.apocalypse.rules.combats import SUCCESSES_TO_BREAK, scoring
from riskkit.variants.apocalypse.rules.world import ATTACKS, BARRICADES, OPPOSING, World
from riskkit.variants.apocalypse.state import Barricade, Engagement, Strength

BREAKS = "An attack at full strength breaks it"
FULL_STRENGTH = 1000  # armies that roll all their dice, and have any lead


class Defend(Move):
    """Choose the dice for one roll or, if `standing`, for every roll until this turn ends."""

    dice: int
    standing: bool = False

    def describe(self, names: Sequence[str]) -> str:
        return f"Defend with {plural(self.dice, 'die', 'dice')}{' all this turn' if self.standing else ''}"


class Oppose(Move):
    """Try to close the border against what is coming."""


class StandAside(Move):
    """Leave the border open."""

    label = "Do not oppose"


class Build(Move):
    """Choose the barricade for a border that has held."""

    strength: Strength
    says = "Build a {strength} barricade"


def mean_losses(label: str, dice: Round, side: int, kind: str) -> Fact:
    """What a roll costs a side (0 attacks, 1 defends), as the event of that kind will log it."""
    return Fact(label, dice.moments[0][side], "{n:.2f}", lambda end: end.first_logged(kind)["losses"][side])


# The defender's dice.


def fight_once(world: World, fight: Engagement, defenses: dict[int | None, int]) -> Steps[None]:
    """One roll. A defending player chooses their dice, unless they have settled on some for this turn."""
    seat, dice = fight.defender, world.next_roll(fight, defenses.get(fight.defender))
    if seat is None or seat in defenses or (most := len(dice.defense_sides)) == 1:
        return roll_once(world, fight, dice)
    text = "{who:name}, {target} is attacked by {enemy}. Choose your dice."
    defending = world.action(Defending, seat, fight=fight, most=most, defenses=defenses)
    details: dict[str, Any] = {"enemy": world.name_of(fight.attacker), "target": fight.target, "most": most}
    return world.ask("defend", seat, ATTACKS, text, defending, who=seat, fight=fight, **details)


def roll_once(world: World, fight: Engagement, dice: Round) -> Steps[None]:
    clash = world.fight(fight)
    world.take_losses(fight, dice, (yield from fight_round(world, dice, clash)), clash.rule)


class Defending(Action[World, Defend]):
    """A defending player chooses how many dice to roll."""

    move, rule, consistent = Defend, ATTACKS, True
    fight: Engagement
    most: int
    defenses: dict[int | None, int]

    def forms(self) -> Iterable[Defend]:
        return (Defend(dice, standing) for standing in (False, True) for dice in range(self.most, 0, -1))

    def check(self, move: Defend) -> None:
        self.require(1 <= move.dice <= self.most, f"Defend with 1 to {self.most} dice, not {move.dice}.")

    def preview(self, move: Defend) -> list[Fact]:
        dice = self.rules.next_roll(self.fight, move.dice)
        unhurt = dice.losses.chance(lambda both: not both[1])
        return [
            Fact("You lose nobody", unhurt, of=lambda end: not end.first_logged("fight")["losses"][1]),
            mean_losses("Your losses on average", dice, 1, "fight"),
            mean_losses("Their losses on average", dice, 0, "fight"),
        ]

    def merits(self) -> dict[Move, Fact]:
        rolls = {
            move: self.rules.next_roll(self.fight, move.dice) for move in self.forms() if not move.standing
        }
        return {move: defense_merit(dice.losses) for move, dice in rolls.items()}

    def perform(self, move: Defend) -> Steps[None]:
        if move.standing:
            self.defenses[self.seat] = move.dice
        return roll_once(self.rules, self.fight, self.rules.next_roll(self.fight, move.dice))


# Opposing.


def gets_through(world: World, fight: Engagement) -> Steps[bool]:
    """Let the defender oppose an attack or an advance at an open border. Returns whether it stays open."""
    if fight.defender is None or not (needed := world.needed_to_pass(fight)):
        return True
    by_horde = fight.attacker is None
    yield from world.ask(
        "oppose",
        fight.defender,
        OPPOSING,
        "{who:name}, {armies} of {enemy} would cross from {source} to {target}. Oppose them?",
        world.action(Opposing, fight.defender, fight=fight),
        StandAside(),
        who=fight.defender,
        enemy=world.name_of(fight.attacker) + ("" if by_horde else "'s armies"),
        source=fight.source,
        target=fight.target,
        fight=fight,
        armies=fight.armies if by_horde else len(world.next_roll(fight).attack_sides),
        needed=needed,
        usual=StandAside(),
    )
    return not world.position.barricade(fight.source, fight.target)


class Opposing(Action[World, Oppose]):
    """A supplied territory may oppose those who would attack or advance into it. They need one success, or
    two against two supplies, and only the defender takes losses."""

    move, consistent = Oppose, True
    fight: Engagement

    def holds(self) -> Probability:
        return 1 - scoring(self.rules.opposing_dice(self.fight), self.rules.needed_to_pass(self.fight))

    def overview(self) -> list[Fact]:
        return [
            Fact("They need", self.rules.needed_to_pass(self.fight), "{n:success/successes}"),
            Fact("The border holds", self.holds()),
            mean_losses("Opposing costs you on average", self.rules.opposing_dice(self.fight), 1, "oppose"),
        ]

    def perform(self, move: Oppose) -> Steps[None]:
        world, fight = self.rules, self.fight
        dice, clash = world.opposing_dice(fight), world.fight(fight, OPPOSING)
        throw = yield from throw_dice(world, dice, clash)
        broken = throw.successes[0] >= world.needed_to_pass(fight)
        losses = yield from roll_saves(world, dice, throw.hits, clash)
        text = (
            "{target}: {defender_name} opposes {attack:dice} with {defense:dice} and loses {losses[1]}. "
            f"The border {'is broken' if broken else 'holds'}."
        )
        note_throw(world, throw, clash, text, kind="oppose", losses=losses, broken=broken)
        world.take_losses(fight, dice, losses, OPPOSING)
        if broken:
            self.position.breach(fight)
        else:
            yield from world.action(Strengthening, self.seat, fight=fight).ask()


class Strengthening(Action[World, Build]):
    """If they fail, it closes the border: weakly for free, or strongly {price}."""

    move, rule = Build, OPPOSING
    fight: Engagement

    def terms(self) -> Mapping[str, Any]:
        cost = self.cost("strong")
        return {"price": f"for {plural(cost, 'supply', 'supplies')}" if cost else "if it prefers"}

    def cost(self, strength: Strength) -> int:
        return self.rules.options.strengthening_cost if strength == "strong" else 0

    def barricade(self, move: Build) -> Barricade:
        return Barricade(self.fight.target, self.fight.source, move.strength)

    def ask(self) -> Steps[None]:
        fight, cost = self.fight, self.cost("strong")
        if self.position.supplies[fight.target] < cost or not self.position.defenders(fight):
            return self.run(Build("weak"))
        text = (
            "{who:name}, the border of {target} holds. A weak barricade is free; a strong one costs "
            "{cost:supply/supplies}."
        )
        details: dict[str, Any] = {"source": fight.source, "target": fight.target, "fight": fight}
        return self.rules.ask(
            "strengthen", self.seat, OPPOSING, text, self, who=self.seat, cost=cost, **details
        )

    def forms(self) -> Iterable[Build]:
        return map(Build, SUCCESSES_TO_BREAK)

    def preview(self, move: Build) -> list[Fact]:
        chance = breaks(self.rules, self.barricade(move), self.cost(move.strength), self.fight.attacker)
        return [Fact(BREAKS, chance, later=True)]

    def perform(self, move: Build) -> None:
        close(self, self.barricade(move), self.cost(move.strength))


# Barricades.


def close(action: Action[World, Any], barricade: Barricade, cost: int) -> None:
    action.position.put_up(barricade, cost)
    text = "{who:name} closes the border from {source} to {target} with a {strength} barricade."
    action.note(text, kind="barricade", **asdict(barricade))
    action.rules.check_end()


def siege(world: World, seat: int, source: str, target: str) -> Engagement:
    """A player's attack on a barricade, which has their first enemy behind it, if there is any."""
    return Engagement(seat, next(iter(world.position.enemies(target, seat)), None), source, target)


def breaks(world: World, barricade: Barricade, cost: int, attacker: int | None) -> Probability:
    """The chance that a full-strength attack breaks a barricade, once it is built and paid for."""
    after, home, outside = world.copy(), barricade.source, barricade.target
    after.position.put_up(barricade, cost)
    if attacker is None:
        fight = Engagement(None, after.position.strongest(home)[0], outside, home)
    else:
        fight = siege(after, attacker, outside, home)
    dice = after.barricade_dice(fight._replace(armies=FULL_STRENGTH), barricade.strength)
    return scoring(dice, SUCCESSES_TO_BREAK[barricade.strength])


def attack_barricade(world: World, fight: Engagement, barricade: Barricade) -> Steps[int]:
    """One attack on a barricade. Returns how many of the attackers fall."""
    dice, clash = world.barricade_dice(fight, barricade.strength), world.fight(fight, BARRICADES)
    throw = yield from throw_dice(world, dice, clash)
    broken = throw.successes[0] >= SUCCESSES_TO_BREAK[barricade.strength]
    losses = yield from roll_saves(world, dice, throw.hits, clash)
    text = (
        "{source} to {target}: {attack:dice} for {attacker_name} against the {strength} barricade's "
        f"{{defense:dice}}, at a loss of {{losses[0]}}. It {'breaks' if broken else 'holds'}."
    )
    note_throw(
        world, throw, clash, text, kind="barricade", strength=barricade.strength, losses=losses, broken=broken
    )
    if broken:
        world.position.barricades.remove(barricade)
        world.position.breach(fight)
    world.take_losses(fight, dice, losses, BARRICADES)
    return losses[0]
