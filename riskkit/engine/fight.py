"""Rolling one round of a Combat inside a game: the dice, the re-rolls, the saves and the log."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec import Struct

from riskkit.engine.actions import Action
from riskkit.engine.events import Event
from riskkit.engine.moves import Move
from riskkit.engine.prompts import Steps
from riskkit.engine.rules import Rules
from riskkit.engine.scene import Fact
from riskkit.odds import Defense, Distribution, LookingRound, Offer, Round, Throw
from riskkit.odds.display import plural

REROLL, DEFENSE_DICE = "reroll", "defense_dice"
_FOUGHT = (
    "{target}: {attacker_name} {attack:dice} against {defender_name} {defense:dice}. "
    "Losses: {attacker_name} {losses[0]}, {defender_name} {losses[1]}."
)


class Fight(NamedTuple):
    """Who fights whom, where, and in which round of the game. The seat None is a horde or a neutral army.

    >>> Fight(0, 1, "Peru", "attacking", source="Brazil", round=3).target
    'Peru'
    """

    attacker: int | None
    defender: int | None
    target: str
    rule: str
    source: str | None = None  # where the attack comes from, if across a border
    round: int = 0


class Reroll(Move):
    """Throw again your dice that show these faces."""

    faces: tuple[int, ...]
    label = "Re-roll"
    says = "Re-roll the {faces:list}"


class Keep(Move):
    """Decline a re-roll."""

    label = "Keep the dice"


class DefenseDice(Move):
    """Roll so many dice against the attack that lies on the table."""

    dice: int
    armies: int | None = None  # where fewer armies than all compare fewer pairs
    label = "Defend"

    def describe(self, names: Sequence[str]) -> str:
        fewer = f" and {plural(self.armies, 'army', 'armies')}" if self.armies else ""
        return f"Defend with {plural(self.dice, 'die', 'dice')}{fewer}"


def fight_round(rules: Rules[Any, Any], dice: Round, fight: Fight) -> Steps[tuple[int, int]]:
    """Fight one round and log it. Returns (attacker losses, defender losses), for the caller to remove."""
    expected = dice
    dice, faces = yield from _roll(rules, dice, fight)
    if dice.plain:
        throw, losses = None, dice.first_hits(faces)
    else:
        throw = yield from _rerolls(rules, dice.throw(faces), fight)
        (attack_save, defense_save), losses = dice.saves, throw.hits
        if (attack_save and losses[0]) or (defense_save and losses[1]):
            text = (
                "{target}: {attacker_name} {attack:dice} against {defender_name} {defense:dice}, with saves "
                "to come."
            )
            note_throw(rules, throw, fight, text)
            losses = yield from roll_saves(rules, dice, losses, fight)
    names, horde = rules.names, None in fight[:2] and rules.name_of(None)
    fought = _Fought(fight, names, horde or "", dice, expected, faces, throw, losses)
    rules.events.append(Event("fight", fight.rule, rules.position.round, fought, None, _FOUGHT, names))
    return losses


class _Fought(Struct, gc=False):
    """A round of a fight, which becomes an event's data only if the log is read."""

    fight: Fight
    names: tuple[str, ...]
    horde: str
    dice: Round
    expected: Round  # as it stood before any dice fell, to measure luck by
    faces: tuple[int, ...]
    final: Throw | None  # if there were re-rolls to make
    losses: tuple[int, int]

    def data(self) -> dict[str, Any]:
        throw = self.final or self.dice.throw(self.faces)
        names = (self.horde if seat is None else self.names[seat] for seat in self.fight[:2])
        data = _throw_data(throw, self.fight, *names)
        expected, variance = self.expected.moments
        return {**data, "losses": self.losses, "expected": expected, "variance": variance}


def note_throw(rules: Rules[Any, Any], throw: Throw, fight: Fight, text: str, /, **data: Any) -> None:
    """Log opposed dice so that the table can draw them. `text` may use `data` and `_throw_data`'s keys."""
    names = rules.name_of(fight.attacker), rules.name_of(fight.defender)
    rules.note(fight.rule, text, **_throw_data(throw, fight, *names), **data)


def _throw_data(throw: Throw, fight: Fight, attacker_name: str, defender_name: str) -> dict[str, Any]:
    return {
        "attacker": fight.attacker,
        "defender": fight.defender,
        "attacker_name": attacker_name,
        "defender_name": defender_name,
        "source": fight.source,
        "target": fight.target,
        "attack": throw.attack,
        "defense": throw.defense,
        "beaten": throw.beaten,
    }


def throw_dice(rules: Rules[Any, Any], dice: Round, fight: Fight) -> Steps[Throw]:
    """Roll both sides' dice, the attacker's first, and make any re-rolls. The caller logs the result."""
    dice, faces = yield from _roll(rules, dice, fight)
    return (yield from _rerolls(rules, dice.throw(faces), fight))


def _rerolls(rules: Rules[Any, Any], throw: Throw, fight: Fight) -> Steps[Throw]:
    while offer := throw.offer:
        throw = yield from _reroll(rules, offer, fight)
    return throw


def _roll(rules: Rules[Any, Any], dice: Round, fight: Fight) -> Steps[tuple[Round, tuple[int, ...]]]:
    """The round as it is fought, since a looking defender picks its dice, and both sides' faces."""
    if isinstance(dice, LookingRound):
        return (yield from _roll_in_turn(rules, dice, fight))
    if rules.at_once and (at_once := rules.at_once.roll(dice.sides)):
        return dice, at_once
    faces = yield from rules.roll(
        dice.sides,
        fight.rule,
        "{target}: roll {attack_dice:die/dice} for {attacker_name}, then {defense_dice} for {defender_name}.",
        target=fight.target,
        attack_dice=len(dice.attack_sides),
        defense_dice=len(dice.defense_sides),
        attacker_name=rules.name_of(fight.attacker),
        defender_name=rules.name_of(fight.defender),
    )
    return dice, faces


def _roll_in_turn(
    rules: Rules[Any, Any], dice: LookingRound, fight: Fight
) -> Steps[tuple[Round, tuple[int, ...]]]:
    """The defense that is picked once the attack dice have fallen, and both sides' faces."""

    def roll(sides: tuple[int, ...], seat: int | None, **shown: Any) -> Steps[tuple[int, ...]]:
        text, who = "{target}: roll {count:die/dice} for {who}.", rules.name_of(seat)
        return rules.roll(sides, fight.rule, text, target=fight.target, count=len(sides), who=who, **shown)

    attack = yield from roll(dice.attack_sides, fight.attacker)
    shown: dict[str, Any] = {"attack": attack, "attacker": fight.attacker, "defender": fight.defender}
    move = _defense_move(dice.best(attack))
    defenses = {_defense_move(defense): round for defense, round in dice.defenses.items()}
    if fight.defender is not None:
        move = yield from rules.ask(
            DEFENSE_DICE,
            fight.defender,
            fight.rule,
            "{target}: the attack shows {attack:dice}. {who}, how many dice defend?",
            PickingDice(rules, fight.defender, defenses=defenses, attack=attack, rule=fight.rule),
            target=fight.target,
            who=rules.name_of(fight.defender),
            usual=move,
            **shown,
        )
    return defenses[move], attack + (yield from roll(defenses[move].defense_sides, fight.defender, **shown))


def _defense_move(defense: Defense) -> DefenseDice:
    return DefenseDice(defense) if isinstance(defense, int) else DefenseDice(*defense)


def defense_merit(losses: Distribution[tuple[int, int]]) -> Fact:
    """What a roll with these (attacker, defender) losses is worth to the defender."""
    return Fact("Kills less losses, on average", losses.expect(lambda lost: lost[0] - lost[1]), "{n:+.3f}")


class PickingDice(Action[Rules[Any, Any], DefenseDice]):
    move = DefenseDice
    defenses: dict[DefenseDice, Round]
    attack: tuple[int, ...]

    def forms(self) -> list[DefenseDice]:
        return list(self.defenses)

    def preview(self, move: DefenseDice) -> list[Fact]:
        losses = self.defenses[move].losses_against(self.attack)
        return [Fact(f"Attacker loses {a}, defender {d}", p, later=True) for (a, d), p in losses.items()]

    def merits(self) -> dict[Move, Fact]:
        return {move: defense_merit(dice.losses_against(self.attack)) for move, dice in self.defenses.items()}


def _reroll(rules: Rules[Any, Any], offer: Offer, fight: Fight) -> Steps[Throw]:
    throw, own = offer.throw, offer.side == "defender"
    seat = fight.defender if own else fight.attacker
    choice, who = offer.best, rules.name_of(seat)
    nothing_to_gain = not choice and throw.successes[own] == throw.round.pairs
    if seat is not None and not offer.forced and not nothing_to_gain:
        choices = _choices(offer)
        context: dict[str, Any] = {"offer": offer, "rule": fight.rule}
        move = yield from rules.ask(
            REROLL,
            seat,
            fight.rule,
            "{target}: the attack shows {attack:dice} and the defense {defense:dice}. {who} may re-roll.",
            Keeping(rules, seat, **context),
            Rerolling(rules, seat, **context),
            target=fight.target,
            attack=throw.attack,
            defense=throw.defense,
            beaten=throw.beaten,
            attacker=fight.attacker,
            defender=fight.defender,
            who=who,
            offer=offer,
            usual=_move(_faces(offer, choice)),
        )
        choice = choices[move]
    if not choice:
        return throw.after(choice)
    old = _faces(offer, choice)
    text = "{target}: re-roll the {old:list} for {who}."
    new = yield from rules.roll(throw.sides(choice), fight.rule, text, target=fight.target, old=old, who=who)
    text = (
        "{target}: at {first:dice} against {second:dice}, a re-roll for {who} turns {old:list} into "
        "{new:list}."
    )
    dice: dict[str, Any] = {"first": throw.attack, "second": throw.defense, "old": old, "new": new}
    rules.note(fight.rule, text, kind=REROLL, target=fight.target, who=who, **dice)
    return throw.after(choice, new)


def _faces(offer: Offer, choice: tuple[int, ...]) -> tuple[int, ...]:
    faces = offer.throw.attack if offer.side == "attacker" else offer.throw.defense
    return tuple(map(faces.__getitem__, choice))


@lru_cache(maxsize=1024)
def _move(faces: tuple[int, ...]) -> Move:
    return Reroll(faces) if faces else Keep()


def _choices(offer: Offer) -> dict[Move, tuple[int, ...]]:
    """Each distinct move, and the dice that it means."""
    choices: dict[Move, tuple[int, ...]] = {}
    for choice in offer.choices:
        choices.setdefault(_move(_faces(offer, choice)), choice)
    return choices


class Rerolling(Action[Rules[Any, Any], Reroll]):
    move = Reroll
    offer: Offer

    def forms(self) -> list[Any]:
        return [move for move in _choices(self.offer) if type(move) is self.move]

    def verify(self, move: Reroll) -> None:
        if move not in _choices(self.offer):
            super().verify(move)

    def preview(self, move: Move) -> list[Fact]:
        throw, own = self.offer.throw, self.offer.side == "defender"
        successes = throw.outlook(_choices(self.offer)[move]).map(lambda both: both[own])
        if throw.round.pairs == 1:
            return [Fact("Wins the pair", successes[1], later=True)]
        return [
            Fact("Wins every pair", successes[throw.round.pairs], later=True),
            Fact("Pairs won on average", successes.mean, "{n:.2f}"),
        ]

    def merits(self) -> dict[Move, Fact]:
        throw, own = self.offer.throw, self.offer.side == "defender"
        reroll = throw.round.pools[own].reroll
        assert reroll is not None
        aim = f"Wins {reroll.score} or more" if reroll.score else f"Loses fewer than {reroll.hold}"

        def merit(choice: tuple[int, ...]) -> Fact:
            ends = throw.outlook(choice).map(lambda both: reroll.merits(both[own], both[not own]))
            if reroll.score or reroll.hold:
                return Fact(f"{aim} of the pairs", ends.expect(lambda merits: merits[0]))
            return Fact("Pairs won on average", ends.expect(lambda merits: merits[1]), "{n:.3f}")

        return {move: merit(choice) for move, choice in _choices(self.offer).items()}


class Keeping(Rerolling):
    move = Keep  # type: ignore[assignment]


def roll_saves(
    rules: Rules[Any, Any], dice: Round, hits: tuple[int, int], fight: Fight
) -> Steps[tuple[int, int]]:
    """Roll a save for each hit on a side that has one. Returns the losses that stand."""
    losses = list(hits)
    for side, (save, seat) in enumerate(zip(dice.saves, fight[:2], strict=True)):
        for _ in range(hits[side]) if save else ():
            assert save
            where: dict[str, Any] = {"target": fight.target, "who": rules.name_of(seat)}
            text = "{target}: roll a save for {who}, which holds {need}."
            faces = yield from rules.roll(save.sides, fight.rule, text, need=str(save), **where)
            losses[side] -= (held := save.holds(faces))
            text = "{target}: a save of {dice:dice} for {who} " + ("holds." if held else "fails.")
            rules.note(fight.rule, text, kind="save", dice=faces, **where)
    return losses[0], losses[1]
