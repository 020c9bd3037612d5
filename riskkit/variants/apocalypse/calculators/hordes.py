"""Exact odds for what is peculiar to each horde."""

import math
from dataclasses import dataclass
from fractions import Fraction
from operator import itemgetter

from riskkit.arguments import whole
from riskkit.odds import Distribution, Probability, display
from riskkit.odds.dice import flag
from riskkit.variants.apocalypse import combats
from riskkit.variants.apocalypse.calculators.results import (
    WRITTEN,
    Result,
    armies_in,
    face_or_more,
    supplied,
)


def movers(stack: int) -> Distribution[int]:
    """How many of a stack of apocalytes the movement die sends.

    >>> dict(movers(5))
    {1: Fraction(1, 3), 2: Fraction(1, 6), 3: Fraction(1, 6), 4: Fraction(1, 3)}
    """
    size = whole("stack", stack)
    return Distribution.die().map(lambda face: combats.movers_for(size, face) if size > 1 else 0, "movers")


def spread(supplies: int = 0, *, cured: bool = False) -> Fraction:
    """The chance that the plague enters an exposed territory in one turn. `cured`: its owner has the cure.

    >>> spread(), spread(supplies=1), spread(cured=True)
    (Fraction(1, 2), Fraction(1, 3), Fraction(1, 6))
    """
    supplies = max(whole("supplies", supplies), combats.USEFUL_SUPPLIES * flag("cured", cured))
    return face_or_more(combats.spread_need(supplies, WRITTEN.spread_above))


def riot(meteorites: int = 1, supplies: int = 0) -> Fraction:
    """The chance that a territory's rioters convert an army, once so many meteorites have fallen.

    >>> riot(meteorites=6), riot(meteorites=6, supplies=2), riot(meteorites=15)
    (Fraction(1, 2), Fraction(1, 6), Fraction(1, 1))
    """
    meteorites, supplies = whole("meteorites", meteorites), whole("supplies", supplies)
    return face_or_more(combats.riot_need(meteorites, supplies, WRITTEN.riot_step))


def mothership() -> Probability:
    """The chance that one attack destroys the unguarded mothership.

    >>> mothership()
    Fraction(55, 216)
    """
    return combats.scoring(combats.boarding().round(1, combats.DEFENSE_DICE), 1)


@dataclass(frozen=True, repr=False)
class Demon(Result):
    """The chances that one attack is a `success` and that the demon `dies`, and the mean troops that one
    dead demon will `cost`. `kills` is the chance that the demon's own attack succeeds.
    """

    success: Probability
    dies: Probability
    cost: Probability
    kills: Probability

    def _rows(self) -> list[tuple[str, Probability | str]]:
        return [
            ("Your attack kills it", self.dies),
            ("Your attack beats its die", self.success),
            ("Troops lost for each demon killed", display.number(self.cost)),
            ("Its own attack kills up to three", self.kills),
        ]


def demon(armies: int = 3, supplies: int = 0) -> Demon:
    """One demon against a garrison that is kept at this size.

    >>> odds = demon(armies=3)
    >>> odds.dies, round(float(odds.cost), 2), odds.kills
    (Fraction(5479, 93312), 11.03, Fraction(3667, 7776))
    """
    armies, supplies = armies_in("armies", armies), whole("supplies", supplies)
    title = f"A demon against {display.plural(armies, 'army', 'armies')} with {supplied(supplies)}"
    if not armies:
        return Demon(title, Fraction(0), Fraction(0), math.inf, Fraction(0))
    attack = combats.demons(supplies=supplies).round(armies, 1)
    defense = combats.demons(horde="attacker", supplies=supplies).round(1, armies)
    dies, lost = attack.losses.chance(itemgetter(1)), attack.losses.expect(itemgetter(0))
    return Demon(title, combats.scoring(attack, 1), dies, lost / dies, combats.scoring(defense, 1))
