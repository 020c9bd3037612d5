"""A player's attacks: who may make them, their odds, and moving in afterward."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from heapq import heappop, heappush
from itertools import groupby
from operator import itemgetter
from typing import Any, Final, Literal, NamedTuple, TypeAlias, TypeVar

from riskkit.engine import IllegalMove
from riskkit.engine.words import listed
from riskkit.kit import Action, EndTurn, Fact, Form, Move, MoveIn, Seat, Steps, net_losses
from riskkit.kit.battles import MOST_ARMIES, losses_logged
from riskkit.odds import Combat, Round, battle
from riskkit.odds.display import plural
from riskkit.variants.apocalypse.actions.defending import FULL_STRENGTH, fight_once, gets_through, roll_once
from riskkit.variants.apocalypse.rules.combats import scoring
from riskkit.variants.apocalypse.rules.world import ATTACKS, BARRICADES, CLOSING, CONQUEST, ENGAGING, World
from riskkit.variants.apocalypse.state import ApocalypsePosition, Engagement, Turn

HORDE: Final = "horde"
Enemy: TypeAlias = Seat | Literal["horde"] | None  # None is the owner, else the horde, else the strongest
LENGTHS = {"One roll": False, "As often as allowed": True}
MOST_STATES = 2500  # of a fight whose dice can change, for its odds to be shown


def _manner(move: "Attack | AttackWithin", names: Sequence[str]) -> tuple[str, str]:
    """Whom an attack is on, and how it is made, in words."""
    whom = "the apocalytes" if move.against == HORDE else "" if move.against is None else names[move.against]
    dice = "" if move.dice is None else f" with {plural(move.dice, 'die', 'dice')}"
    return whom, dice + (", as often as allowed" if move.to_the_end else "")


class Attack(Move):
    """Attack across a border, for one roll or `to_the_end`. `dice=None` rolls the most."""

    source: str
    target: str
    against: Enemy = None
    dice: int | None = None
    to_the_end: bool = False

    def describe(self, names: Sequence[str]) -> str:
        whom, how = _manner(self, names)
        return f"Attack {whom and whom + ' in '}{self.target} from {self.source}{how}"


class AttackWithin(Move):
    """Attack inside a territory that you share, for one roll or `to_the_end`."""

    territory: str
    against: Enemy = None
    dice: int | None = None
    to_the_end: bool = False

    def describe(self, names: Sequence[str]) -> str:
        whom, how = _manner(self, names)
        return f"Attack {whom and whom + ' '}within {self.territory}{how}"


M = TypeVar("M", bound=Move)
A = TypeVar("A", bound=Attack | AttackWithin)


def enemy_of(fight: Engagement) -> Enemy:
    return HORDE if fight.defender is None else fight.defender


@lru_cache(maxsize=1024)
def attack_move(fight: Engagement, to_the_end: bool = False) -> Attack | AttackWithin:
    if fight.across:
        return Attack(fight.source, fight.target, enemy_of(fight), fight.dice, to_the_end)
    return AttackWithin(fight.source, enemy_of(fight), fight.dice, to_the_end)


class TurnAction(Action[World, M]):
    """An action of the main turn, with the checks that several of them make."""

    phases: Sequence[str] = ("turn",)
    position: ApocalypsePosition
    turn: Turn

    def check_border(self, source: str, target: str) -> None:
        """Refuse to cross where there is no border, or a closed one."""
        if target not in self.rules.board.neighbors[source]:
            self.refuse(f"No border leads from {source} to {target}.")
        if self.position.barricade(source, target):
            self.refuse(f"A barricade closes the border between {source} and {target}.", BARRICADES)

    def check_able(self, fight: Engagement) -> None:
        """Refuse an attack of any sort that its territory cannot launch."""
        position, source = self.position, fight.source
        if fight.across and position.armies[source][self.seat] and position.owner(source) != self.seat:
            self.refuse(f"Only the owner of {source} may attack across its borders.", ATTACKS)
        self.check_troops(fight)

    def check_troops(self, fight: Engagement) -> None:
        """Refuse a roll for which the territory has no troops free."""
        source = fight.source
        if not self.position.armies[source][self.seat]:
            self.refuse(f"You have no troops in {source}.", ATTACKS)
        if source in self.turn.closed:
            self.refuse(f"{source} has closed a border this turn, so it cannot attack.", CLOSING)
        if not self.position.attackers(fight):
            self.refuse(f"The only army in {source} must stay there.", ATTACKS)

    def check_dice(self, dice: int, most: int) -> None:
        self.require(1 <= dice <= most, f"This attack can roll from 1 to {most} dice, not {dice}.", ATTACKS)

    def attacks_left(self, fight: Engagement) -> int:
        """How often this attack on the horde may still be made. One that is owed is kept for itself."""
        left: int = self.options.attacks - self.turn.horde_attacks.get(fight.source, 0)
        return left - (fight.source in self.turn.entered and fight.across and fight.source in self.owed())

    def check_limit(self, fight: Engagement) -> None:
        if self.attacks_left(fight) <= 0:
            source = fight.source
            if self.turn.horde_attacks[source] < self.options.attacks:
                self.refuse(f"The last attack of {source} is owed to the apocalytes within it.", ENGAGING)
            self.refuse(
                f"{source} has made all of this turn's attacks on apocalytes.", self.rules.attack_limit
            )

    def owed(self) -> list[str]:
        """Where the player has moved in on the horde and has yet to attack, unless they cannot."""
        if not self.turn.entered:
            return []
        horde = self.position.horde
        return [n for n in self.turn.entered if horde[n] and self.within().allows(AttackWithin(n, HORDE))]

    def within(self) -> "AttackingWithin":
        return self.rules.action(AttackingWithin, self.seat, turn=self.turn)


class Fighting(TurnAction[A]):
    """What attacks within a territory and across a border have in common."""

    consistent = True

    def fight_of(self, move: A) -> Engagement:
        path = move.path
        source, target = path[0], path[-1]
        if not (enemies := self.position.enemies(target, self.seat)):
            self.refuse(f"There is nobody to attack in {target}.")
        defender = enemies[0] if move.against is None else None if move.against == HORDE else move.against
        if defender not in enemies:
            self.refuse(f"You have no such enemy in {target}: {move.against!r}.")
        return Engagement(self.seat, defender, source, target, move.dice)

    def next_roll(self, fight: Engagement) -> Round:
        """The defender is taken to roll all their dice, unless they have settled on fewer."""
        return self.rules.next_roll(fight, self.turn.defenses.get(fight.defender))

    def most_dice(self, fight: Engagement) -> int:
        return len(self.rules.next_roll(fight._replace(dice=None)).attack_sides)

    def forms_between(self, source: str, target: str) -> Iterator[Form[Any]]:
        enemies = self.position.enemies(target, self.seat)
        fights = filter(self.can_fight, (Engagement(self.seat, each, source, target) for each in enemies))
        for most, group in groupby(
            sorted(fights, key=lambda each: each.defender is not None), self.most_dice
        ):
            first, *others = group
            against = {self.rules.name_of(fight.defender): enemy_of(fight) for fight in (first, *others)}
            likely = attack_move(first._replace(dice=most))
            yield Form(likely, against=against, dice=range(1, most + 1), to_the_end=LENGTHS)
            for fight in (first, *others):  # converts may bring more dice than there are now
                converts = self.rules.combat_of(fight).converts == "attacker"
                if converts and most < self.most_dice(fight._replace(armies=FULL_STRENGTH)):
                    yield Form(attack_move(fight, to_the_end=True))

    def check(self, move: A) -> None:
        self.check_fight(fight := self.fight_of(move))
        if move.dice is not None:
            self.check_dice(move.dice, self.most_dice(fight))

    def check_fight(self, fight: Engagement) -> None:
        world = self.rules
        self.check_able(fight)
        if fight.source != fight.target and (ban := world.scenario.entry_ban(world, self.seat, fight.target)):
            raise ban
        if fight.defender is None:
            if ban := world.scenario.attack_ban(world, self.seat):
                raise ban
            self.check_limit(fight)

    def can_fight(self, fight: Engagement) -> bool:
        try:
            self.check_fight(fight)
        except IllegalMove:
            return False
        return self.position.defenders(fight) > 0

    def verify(self, move: A) -> None:
        """A move that leaves its enemy or its dice unsaid is held to the listed one that it stands for."""
        self.check(move)
        if not self.consistent:
            fight = self.fight_of(move)
            super().verify(replace(move, against=enemy_of(fight), dice=move.dice or self.most_dice(fight)))

    def preview(self, move: A) -> list[Fact]:
        world, fight = self.rules, self.fight_of(move)
        dice = self.next_roll(fight)
        found = [Fact("Ties go to", {"attacker": "you", "defender": "the defender"}.get(dice.ties, "nobody"))]
        for label, pool in zip(("Your re-rolls", "The defender's re-rolls"), dice.pools, strict=True):
            found += [Fact(label, pool.reroll.times)] if pool.reroll else []
        for label, side in (("One roll kills at least one", 1), ("One roll costs you at least one", 0)):
            found.append(
                Fact(label, dice.losses.chance(itemgetter(side)), of=partial(_first_roll_hurts, side))
            )
        if needed := world.needed_to_pass(fight):
            found[:0] = [
                Fact("You get through if opposed", scoring(world.opposing_dice(fight), needed), later=True),
                Fact("The odds below", "are for an attack that is not opposed"),
            ]
        label = "Fought to the end on these terms, you win"
        if fight.defender is None:
            label = f"Cleared in {plural(self.attacks_left(fight), 'attack')} on these terms"
        if (chance := chance_to_win(self, fight)) is None:
            return [*found, Fact(label, "too many armies to work out")]
        won = partial(_won, dice, self.position.attackers(fight), self.position.defenders(fight))
        return [*found, Fact(label, chance, of=won if move.to_the_end else None, later=not move.to_the_end)]

    def declare(self, fight: Engagement) -> None:
        """Let the scenario see to what the attack gives away."""
        if fight.defender is None:
            self.rules.scenario.attacked_horde(self.rules, self.seat)
        if fight.across:
            self.rules.scenario.approached(self.rules, self.seat, fight.target)

    def perform(self, move: A) -> Steps[None]:
        world, fight = self.rules, self.fight_of(move)
        self.declare(fight)
        text = "{attacker:name} attacks {enemy} in {target}" + " from {source}" * fight.across
        dice = self.next_roll(fight)
        text += ", and wins ties." if dice.ties == "attacker" else "."
        world.note(ATTACKS, text, kind="attack", enemy=world.name_of(fight.defender), **fight.sides)
        while True:
            self.turn.count(fight, fight.defender is None)
            if fight.defender is None:  # the horde neither opposes nor chooses its dice
                yield from roll_once(world, fight, dice)
            elif not (yield from gets_through(world, fight)):
                return
            elif self.position.defenders(fight):
                yield from fight_once(world, fight, self.turn.defenses)
            # Between players nothing else would end a fight in which nobody can be hurt.
            if not (move.to_the_end and self.can_fight(fight) and (fight.with_horde or any(dice.moments[0]))):
                break
            dice = self.next_roll(fight)
        if fight.across and not self.position.enemies(fight.target, self.seat):
            yield from world.action(MovingIn, self.seat, fight=fight).ask(len(dice.attack_sides))


def _first_roll_hurts(side: int, end: World) -> bool:
    return bool(end.first_logged("fight")["losses"][side])


def _won(dice: Round, attackers: int, defenders: int, end: World) -> bool:
    lost, killed = net_losses(dice, losses_logged(end))
    return killed >= defenders and lost < attackers


class AttackingWithin(Fighting[AttackWithin]):
    """Anyone may attack within a territory. {dice} {ties} A supply {where} gives a re-roll of the lowest die,
    and two give two."""

    move, rule = AttackWithin, ATTACKS

    def terms(self) -> Mapping[str, Any]:
        options, dice = self.options, "Up to three dice attack up to two."
        if isinstance(options.combat, Combat):
            dice = f"Between players, before supplies and troops inside count: {options.combat}"
        ties = (
            "Ties go to an attacker who crosses to troops of its own, or outnumbers a player within an owned "
            f"territory{'' if options.combat else ', and otherwise to the defender'}."
        )
        return {
            "dice": dice
            + " A house rule may give a fight between players other dice." * callable(options.combat),
            "ties": "Ties hurt nobody." if options.ties == "nobody" else ties,
            "where": "where its holder fights from"
            if options.home_supplies
            else "in the territory that is attacked",
        }

    def forms(self) -> Iterator[Form[AttackWithin]]:
        for name, armies in self.position.armies.items():
            if armies[self.seat]:
                yield from self.forms_between(name, name)


class Attacking(Fighting[Attack]):
    """Only a territory's owner may attack across its borders."""

    move, rule = Attack, ATTACKS

    def forms(self) -> Iterator[Form[Attack]]:
        for source in self.position.owned_by(self.seat):
            for target in self.rules.board.neighbors[source]:
                if not self.position.barricade(source, target):
                    yield from self.forms_between(source, target)

    def check(self, move: Attack) -> None:
        self.check_border(move.source, move.target)
        super().check(move)


class MovingIn(Action[World, MoveIn]):
    """When an attack across a border leaves nobody else there, move in until you have as many armies there as
    you rolled dice, or more, but leave one behind."""

    move, rule, consistent = MoveIn, CONQUEST, True
    fight: Engagement

    def ask(self, dice: int) -> Steps[None]:
        fight, armies = self.fight, self.position.armies
        self.most = most = armies[fight.source][self.seat] - 1
        self.fewest = fewest = max(0, min(dice, most) - armies[fight.target][self.seat])
        if fewest == most:
            return self.run(MoveIn(most))
        text = "{attacker:name}, {target} is yours. How many armies move in from {source}?"
        return self.rules.ask(
            "move in", self.seat, CONQUEST, text, self, fewest=fewest, most=most, **fight.sides
        )

    def forms(self) -> Iterable[Form[MoveIn]]:
        return [Form(MoveIn(self.most), armies=range(self.fewest, self.most + 1))]

    def check(self, move: MoveIn) -> None:
        fewest, most = self.fewest, self.most
        self.require(fewest <= move.armies <= most, f"Move in {fewest} to {most} armies, not {move.armies}.")

    def perform(self, move: MoveIn) -> None:
        world, fight = self.rules, self.fight
        if move.armies:
            self.position.add(self.seat, fight.source, -move.armies)
            self.position.add(self.seat, fight.target, move.armies)
            text = "{attacker:name} moves {armies:army/armies} from {source} into {target}."
            world.note(CONQUEST, text, kind="conquest", armies=move.armies, **fight.sides)
            world.scenario.arrived(world, self.seat, fight.target, move.armies)


class Ending(TurnAction[EndTurn]):
    move, rule, consistent = EndTurn, ENGAGING, True

    def forms(self) -> list[EndTurn]:
        return [] if self.owed() else [EndTurn()]

    def check(self, move: EndTurn) -> None:
        for territory in self.owed():
            self.refuse(f"You must first attack the apocalytes in {territory}.")

    def overview(self) -> list[Fact]:
        return [Fact("Before you end, you must attack within", listed(owed))] if (owed := self.owed()) else []


# The odds of a whole fight. Ties, supplies and even the right to attack change hands as armies fall, so each
# state of the fight is put on a copy of the board and judged by the rules themselves.


class _State(NamedTuple):
    """All that a roll can change. It sorts before every state that it leads to."""

    horde_attacks: int
    fallen: int
    source: tuple[int, ...]
    target: tuple[int, ...]
    horde: int
    headquarters: tuple[str, ...]


def keeps_its_dice(world: World, fight: Engagement) -> bool:
    """Whether a fight between players has the same ties and re-rolls until one side is gone."""
    position = world.position

    def alone(side: int | None, territory: str) -> bool:
        return position.troops(territory) + position.horde[territory] == position.present(side, territory)

    steady = not (position.stores(fight.target) or world.combat_of(fight).converts)
    between_players = fight.across and not fight.with_horde
    return (
        between_players
        and alone(fight.attacker, fight.source)
        and (steady or alone(fight.defender, fight.target))
    )


def chance_to_win(attacks: Fighting[Any], fight: Engagement) -> float | None:
    """Attacking as often as allowed, against a defender who does not oppose. None if it is too much work."""
    world, position = attacks.rules, attacks.position
    armies, enemies = position.attackers(fight), position.defenders(fight)
    combat = world.combat_of(fight, attacks.turn.defenses.get(fight.defender))
    if keeps_its_dice(world, fight):
        with suppress(ValueError):  # too much work for these dice
            return float(battle(armies, enemies, combat).win) if max(armies, enemies) <= MOST_ARMIES else None
        return None
    states = (armies + enemies) ** 2 // 2 if combat.converts else armies * enemies
    return None if not fight.with_horde and states > MOST_STATES else _walk(attacks.on(world.copy()), fight)


def _walk(attacks: Fighting[Any], fight: Engagement) -> float:
    world, position, made = attacks.rules, attacks.position, attacks.turn.horde_attacks
    source, target, on_horde = fight.source, fight.target, fight.defender is None

    def read(fallen: int) -> _State:
        armies = tuple(position.armies[source]), tuple(position.armies[target])
        return _State(made[source], fallen, *armies, position.horde[target], tuple(position.headquarters))

    def restore(state: _State) -> None:
        made[source], position.horde[target] = state.horde_attacks, state.horde
        position.armies[source], position.armies[target] = list(state.source), list(state.target)
        position.headquarters = list(state.headquarters)
        world.note_holders()

    attacks.declare(fight)
    waiting, won = [read(0)], 0.0
    chances = dict.fromkeys(waiting, 1.0)
    while waiting:
        restore(state := heappop(waiting))
        if not attacks.can_fight(fight):
            won += chances[state] * (position.attackers(fight) > 0 == position.defenders(fight))
            continue
        roll = attacks.next_roll(fight)
        # Between players a roll without losses changes nothing, and is simply made again.
        results = {losses: float(chance) for losses, chance in roll.losses.items() if on_horde or any(losses)}
        for losses, chance in results.items():
            restore(state)
            made[source] += on_horde
            world.remove_fallen(fight, roll, losses, ATTACKS)
            world.hand_over_headquarters()
            if (after := read(0 if on_horde else state.fallen + sum(losses))) not in chances:
                heappush(waiting, after)
            chances[after] = chances.get(after, 0) + chances[state] * chance / sum(results.values())
    return min(won, 1.0)
