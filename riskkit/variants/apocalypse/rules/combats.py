"""The dice that all scenarios share. Games and calculators both take their rounds from here."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Any, Literal, TypeAlias, TypeVar, cast

from msgspec import Meta

from riskkit.odds import Combat, Probability, Reroll, Round
from riskkit.variants.apocalypse.state import Strength

Role: TypeAlias = Literal["defender", "attacker"]
TieRule: TypeAlias = Literal["defender", "attacker", "nobody", "larger"]

Ties: TypeAlias = Annotated[TieRule, Meta(description="Who wins a tied pair.")]
Horde: TypeAlias = Annotated[Role, Meta(description="The side that the apocalytes are on.")]
Supplies: TypeAlias = Annotated[
    int, Meta(ge=0, description="Supplies usable for re-rolls. More than two add nothing.")
]

PLAIN = Combat()
ATTACK_DICE, DEFENSE_DICE = 3, 2
USEFUL_SUPPLIES = 2
SUCCESSES_TO_BREAK: dict[Strength, int] = {"weak": 1, "strong": 2}
NOBODY = (0,)  # a table of kills in which no number of successes kills

F = TypeVar("F", bound=Callable[..., Combat])


def remembered(make: F) -> F:
    """Make each combat once, since a Combat keeps its rounds."""
    return cast(F, lru_cache(maxsize=512)(make))


capped = remembered(Combat.capped)


def useful(supplies: int) -> int:
    """No rule gives a third supply any effect on the dice."""
    return supplies if supplies < USEFUL_SUPPLIES else USEFUL_SUPPLIES


def rerolls(supplies: int, *, score: int | None = None, hold: int | None = None) -> Reroll | None:
    """One re-roll of the lowest die for a supply, and two for two."""
    return Reroll("lowest", useful(supplies), score=score, hold=hold) if supplies else None


def _throughout(combat: Combat, changes: Callable[[Combat], dict[str, Any]]) -> Combat:
    """A combat with some keywords changed, in those that replace it on a lead or a single pair too."""
    parts = {"ahead": combat.ahead, "one_pair": combat.one_pair}
    changed = {name: _throughout(part, changes) for name, part in parts.items() if part}
    return combat.but(**changes(combat), **changed)


@remembered
def modified(combat: Combat, attacker_supplies: int, defender_supplies: int, ties: TieRule) -> Combat:
    """A combat with the re-rolls and the ties that the board gives. Where it gives none, its own stand."""
    given = {
        "attack_reroll": rerolls(attacker_supplies),
        "defense_reroll": rerolls(defender_supplies),
        "ties": ties != "defender" and ties,
    }
    return _throughout(combat, lambda _: {name: value for name, value in given.items() if value})


def players(
    *, attacker_supplies: Supplies = 0, defender_supplies: Supplies = 0, ties: Ties = "defender"
) -> Combat:
    """Player against player."""
    return modified(PLAIN, attacker_supplies, defender_supplies, ties)


def with_horde(horde: Role, supplies: int, ties: TieRule, horde_supplies: int = 0) -> Combat:
    """The usual dice between a player and the horde."""
    sides = (horde_supplies, supplies) if horde == "attacker" else (supplies, horde_supplies)
    return modified(PLAIN, *sides, ties)


@remembered
def opposed(attack: Combat) -> Combat:
    """An attack's roll against an opposing defender, who has no re-roll and kills nobody."""
    changes = {"defense_reroll": None, "defense_kills": NOBODY, "attack_save": None}
    return _throughout(attack, lambda _: changes)


def behind_barricade(supplies: int) -> int:
    """The supplies that a territory counts as having when its barricade is attacked."""
    return max(supplies, 1)


def most_defense_dice(combat: Combat) -> int:
    return max(dice) if isinstance(dice := combat.defense_dice, tuple) else dice


@remembered
def barricaded(attack: Combat, strength: Strength, supplies: int, hold: bool = True) -> Combat:
    """An attack's roll against a barricade, which has all its dice and a re-roll, and loses no army."""
    goal = SUCCESSES_TO_BREAK[strength] if hold else None

    def changes(part: Combat) -> dict[str, Any]:
        own = part.attack_reroll
        return {
            "defense_dice": (most_defense_dice(part),),
            "attack_kills": NOBODY,
            "attack_reroll": replace(own, score=goal, hold=None) if own and not own.forced else own,
            "defense_reroll": rerolls(behind_barricade(supplies), hold=goal),
        }

    return _throughout(attack, changes)


def scoring(dice: Round, successes: int) -> Probability:
    """The chance that the attacker scores at least so many successes."""
    return dice.successes.chance(lambda both: both[0] >= successes)


def movers_for(stack: int, face: int) -> int:
    """How many of a stack of two or more the movement die sends."""
    return (1, 1, stack // 2, (stack + 1) // 2, stack - 1, stack - 1)[face - 1]


def need_against(supplies: int, above: int) -> int:
    """The lowest face that succeeds, for a roll that each useful supply makes one harder."""
    return above + 1 + useful(supplies)


def needs_in_words(above: int) -> list[str]:
    """When such a roll succeeds, against no supply, one and two."""
    needs = (need_against(supplies, above) for supplies in range(USEFUL_SUPPLIES + 1))
    return [on_roll(need) for need in needs]


def on_roll(need: int) -> str:
    """When a die succeeds that must show at least `need`."""
    return "never" if need > 6 else "on a 6" if need == 6 else f"on {need} or more"
