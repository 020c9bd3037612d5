"""Rolling one round of a Combat inside a game: the dice, the re-rolls, the saves and the log."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from msgspec import Struct

from riskkit.engine.events import Event
from riskkit.engine.moves import Move
from riskkit.engine.prompts import Prompt, Steps
from riskkit.engine.rules import Rules
from riskkit.engine.scene import Fact
from riskkit.odds import Offer, Round, Throw

REROLL = "reroll"
_FOUGHT = (
    "{target}: {attacker_name} {attack:dice} against {defender_name} {defense:dice}. "
    "Losses: {attacker_name} {losses[0]}, {defender_name} {losses[1]}."
)


class Clash(NamedTuple):
    """Who fights whom, where, and under which rule. The seat None is the horde."""

    attacker: int | None
    defender: int | None
    target: str
    rule: str
    source: str | None = None  # where the attack comes from, if across a border


@dataclass(frozen=True)
class Reroll(Move):
    """Throw again your dice that show these faces."""

    faces: tuple[int, ...]
    label = "Re-roll"
    says = "Re-roll the {faces:list}"


@dataclass(frozen=True)
class Keep(Move):
    """Decline a re-roll."""

    label = "Keep the dice"


def fight_round(rules: Rules[Any, Any], dice: Round, clash: Clash) -> Steps[tuple[int, int]]:
    """Fight one round and log it. Returns (attacker losses, defender losses), for the caller to remove."""
    faces = (rules.roll_at_once and rules.roll_at_once(dice.sides)) or (yield from _roll(rules, dice, clash))
    if dice.plain:
        throw, losses = None, dice.first_hits(faces)
    else:
        throw = yield from _rerolls(rules, dice.throw(faces), clash)
        if any(save and hits for save, hits in zip(dice.saves, throw.hits, strict=True)):
            text = (
                "{target}: {attacker_name} {attack:dice} against {defender_name} {defense:dice}, with saves "
                "to come."
            )
            note_throw(rules, throw, clash, text)
        losses = yield from roll_saves(rules, dice, throw.hits, clash)
    fought = _Fought(
        clash, rules.name_of(clash.attacker), rules.name_of(clash.defender), dice, faces, throw, losses
    )
    rules.events.append(Event("fight", clash.rule, rules.position.round, fought, None, _FOUGHT, rules.names))
    return losses


class _Fought(Struct, gc=False):
    """A round of a fight, which becomes an event's data only if the log is read."""

    clash: Clash
    attacker_name: str
    defender_name: str
    dice: Round
    faces: tuple[int, ...]
    final: Throw | None  # if there were re-rolls to make
    losses: tuple[int, int]

    def data(self) -> dict[str, Any]:
        throw = self.final or self.dice.throw(self.faces)
        data = _throw_data(throw, self.clash, self.attacker_name, self.defender_name)
        expected, variance = self.dice.moments
        return {**data, "losses": self.losses, "expected": expected, "variance": variance}


def note_throw(rules: Rules[Any, Any], throw: Throw, clash: Clash, text: str, /, **data: Any) -> None:
    """Log opposed dice so that the table can draw them. `text` may use `data` and `_throw_data`'s keys."""
    names = rules.name_of(clash.attacker), rules.name_of(clash.defender)
    rules.note(clash.rule, text, **_throw_data(throw, clash, *names), **data)


def _throw_data(throw: Throw, clash: Clash, attacker_name: str, defender_name: str) -> dict[str, Any]:
    return {
        "attacker": clash.attacker,
        "defender": clash.defender,
        "attacker_name": attacker_name,
        "defender_name": defender_name,
        "source": clash.source,
        "target": clash.target,
        "attack": throw.attack,
        "defense": throw.defense,
        "beaten": throw.beaten,
    }


def throw_dice(rules: Rules[Any, Any], dice: Round, clash: Clash) -> Steps[Throw]:
    """Roll both sides' dice, the attacker's first, and make any re-rolls. The caller logs the result."""
    faces = yield from _roll(rules, dice, clash)
    return (yield from _rerolls(rules, dice.throw(faces), clash))


def _rerolls(rules: Rules[Any, Any], throw: Throw, clash: Clash) -> Steps[Throw]:
    while offer := throw.offer:
        throw = yield from _reroll(rules, offer, clash)
    return throw


def _roll(rules: Rules[Any, Any], dice: Round, clash: Clash) -> Steps[tuple[int, ...]]:
    return rules.roll(
        dice.sides,
        clash.rule,
        "{target}: roll {attack_dice:die/dice} for {attacker_name}, then {defense_dice} for {defender_name}.",
        target=clash.target,
        attack_dice=len(dice.attack_sides),
        defense_dice=len(dice.defense_sides),
        attacker_name=rules.name_of(clash.attacker),
        defender_name=rules.name_of(clash.defender),
    )


def _reroll(rules: Rules[Any, Any], offer: Offer, clash: Clash) -> Steps[Throw]:
    throw, own = offer.throw, offer.side == "defender"
    seat = clash.defender if own else clash.attacker
    choice, who = offer.best, rules.name_of(seat)
    nothing_to_gain = not choice and throw.successes[own] == throw.round.pairs
    if seat is not None and not offer.forced and not nothing_to_gain:
        choices = _choices(offer)
        move = yield from rules.ask(
            REROLL,
            seat,
            clash.rule,
            "{target}: the attack shows {attack:dice} and the defense {defense:dice}. {who} may re-roll.",
            *choices,
            target=clash.target,
            attack=throw.attack,
            defense=throw.defense,
            beaten=throw.beaten,
            attacker=clash.attacker,
            defender=clash.defender,
            who=who,
            offer=offer,
        )
        choice = choices[move]
    if not choice:
        return throw.after(choice)
    old = _faces(offer, choice)
    text = "{target}: re-roll the {old:list} for {who}."
    new = yield from rules.roll(throw.sides(choice), clash.rule, text, target=clash.target, old=old, who=who)
    text = (
        "{target}: at {first:dice} against {second:dice}, a re-roll for {who} turns {old:list} into "
        "{new:list}."
    )
    dice: dict[str, Any] = {"first": throw.attack, "second": throw.defense, "old": old, "new": new}
    rules.note(clash.rule, text, kind=REROLL, target=clash.target, who=who, **dice)
    return throw.after(choice, new)


def _faces(offer: Offer, choice: tuple[int, ...]) -> tuple[int, ...]:
    faces = offer.throw.attack if offer.side == "attacker" else offer.throw.defense
    return tuple(faces[die] for die in choice)


def _choices(offer: Offer) -> dict[Move, tuple[int, ...]]:
    """Each distinct move, and the dice that it means."""
    choices: dict[Move, tuple[int, ...]] = {}
    for choice in offer.choices:
        choices.setdefault(Reroll(_faces(offer, choice)) if choice else Keep(), choice)
    return choices


def best_reroll(prompt: Prompt) -> Move:
    """The answer to a "reroll" prompt that the calculators assume."""
    offer: Offer = prompt.details["offer"]
    return Reroll(_faces(offer, offer.best)) if offer.best else Keep()


def reroll_facts(prompt: Prompt, move: Move | None) -> list[Fact]:
    """What a choice at a "reroll" prompt is worth."""
    if move is None:
        return []
    offer: Offer = prompt.details["offer"]
    own, pairs = offer.side == "defender", offer.throw.round.pairs
    successes = offer.throw.outlook(_choices(offer)[move]).map(lambda both: both[own])
    facts = [Fact("Wins the pair" if pairs == 1 else "Wins every pair", successes[pairs])]
    return facts if pairs == 1 else [*facts, Fact("Pairs won on average", f"{float(successes.mean):.2f}")]


def roll_saves(
    rules: Rules[Any, Any], dice: Round, hits: tuple[int, int], clash: Clash
) -> Steps[tuple[int, int]]:
    """Roll a save for each hit on a side that has one. Returns the losses that stand."""
    losses = list(hits)
    for side, (save, seat) in enumerate(zip(dice.saves, clash[:2], strict=True)):
        where: dict[str, Any] = {"target": clash.target, "who": rules.name_of(seat)}
        for _ in range(hits[side]) if save else ():
            assert save
            text = "{target}: roll a save for {who}, which holds {need}."
            faces = yield from rules.roll(save.sides, clash.rule, text, need=str(save), **where)
            losses[side] -= (held := save.holds(faces))
            text = "{target}: a save of {dice:dice} for {who} " + ("holds." if held else "fails.")
            rules.note(clash.rule, text, kind="save", dice=faces, **where)
    return losses[0], losses[1]
