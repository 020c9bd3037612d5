"""A combat's rules in sentences."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from riskkit.odds.display import plural

if TYPE_CHECKING:
    from riskkit.odds.rules import Combat

TIES = {
    "defender": "Ties go to the defender.",
    "attacker": "Ties go to the attacker.",
    "nobody": "A tie hurts nobody.",
    "larger": "Ties go to the side with more armies, or else to the defender.",
}


def _listed(items: Iterable[object], form: str = "{}") -> str:
    return ", ".join(map(form.format, items))


def _dice(combat: Combat, prefix: str, who: str) -> str:
    dice, sides, modifier, highest, lowest = (
        getattr(combat, f"{prefix}_{part}") for part in ("dice", "sides", "modifier", "highest", "lowest")
    )
    kind = f"dice ({_listed(sides, 'd{}')})" if isinstance(sides, tuple) else f"d{sides}"
    if isinstance(dice, int):
        words = f"The {who} rolls {'up to ' if dice > 1 else ''}{dice} {kind}"
    elif len(dice) == 1:
        words = f"The {who} always rolls {dice[0]} {kind}"
    else:
        words = (
            f"The {who} rolls {_listed(dice)} {kind} with {_listed(range(1, len(dice) + 1))} or more armies"
        )
    if isinstance(modifier, tuple):
        words += f", modified by {_listed(modifier, '{:+}')} in turn"
    elif modifier:
        words += f", {modifier:+} on each"
    if highest:
        words += f", {highest:+} on the highest"
    if lowest:
        words += f", {lowest:+} on the lowest compared"
    return words + "."


def _effects(combat: Combat, prefix: str, who: str) -> Iterator[str]:
    reroll, kills, save = (getattr(combat, f"{prefix}_{part}") for part in ("reroll", "kills", "save"))
    if reroll:
        yield f"The {who} {reroll}."
    if kills and any(kills):
        steps = (f"{dead} with {plural(n, 'success', 'successes')}" for n, dead in enumerate(kills) if n)
        yield f"The {who} kills {_listed(steps)}."
    elif kills:
        yield f"The {who} kills nothing."
    if save:
        yield f"The {who} saves each loss {save}."
    if combat.converts == who:
        yield f"Each army that the {who} defeats joins it."


def _lead(lead: int) -> str:
    if lead > 1:
        return f"the attacker leads by {lead} or more"
    if lead < 0:
        return f"the attacker trails by no more than {-lead}"
    return "the attacker has more armies" if lead else "the attacker has at least as many armies"


def rules(combat: Combat) -> list[str]:
    """One sentence for each rule."""
    sentences = [_dice(combat, "attack", "attacker"), _dice(combat, "defense", "defender")]
    if combat.clamp:
        sentences.append("A modified die stays within its faces.")
    if not combat.resort:
        sentences.append("Dice keep their order when modified.")
    if combat.pairs:
        sentences.append(f"At most {plural(combat.pairs, 'pair is', 'pairs are')} compared.")
    sentences += [TIES[combat.ties], *_effects(combat, "attack", "attacker")]
    sentences += _effects(combat, "defense", "defender")
    usual = set(sentences)
    for other, when in ((combat.one_pair, "only one pair is compared"), (combat.ahead, _lead(combat.lead))):
        if other:
            theirs = rules(other)
            if usual <= set(theirs):
                sentences.append(f"While {when}, also: {' '.join(s for s in theirs if s not in usual)}")
            else:
                shared = theirs[:2] == sentences[:2]
                sentences.append(f"While {when}, only this applies: {' '.join(theirs[2 * shared :])}")
    return sentences
