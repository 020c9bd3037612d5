"""What comes of the horde's move on a territory, with a quarantine and without."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from riskkit.odds import Combat, Distribution, Probability, Round, battle
from riskkit.variants.apocalyte.quarantine import quarantine_dice, successes_needed
from riskkit.variants.apocalyte.scenarios.infection import Infection, infects

if TYPE_CHECKING:
    from riskkit.variants.apocalyte.rules import World

Breach = tuple[bool, int, int]
BREACH = ("enters", "horde losses", "player losses")
HELD: Distribution[Breach] = Distribution({(False, 0, 0): 1}, BREACH)
OPEN: Distribution[Breach] = Distribution({(True, 0, 0): 1}, BREACH)


class Aftermath(NamedTuple):
    """A territory at the end of the horde's turn."""

    clear: Probability  # the chance that none of the horde is there
    held: Probability  # the chance that some army is
    armies: Probability  # on average
    horde: Probability  # on average, counting the movers who were kept out


@dataclass(frozen=True)
class Border:
    """Movers at the border of a garrison, which is counted as one player's."""

    combat: Combat  # with the horde attacking
    movers: int
    armies: int
    supplies: int
    rounds: int
    horde: int = 0  # already inside
    spread_roll: int | None = None  # for the infection, which does not move but rolls to infect

    @staticmethod
    def of(world: World, seat: int, target: str, movers: int) -> Border:
        position, options = world.position, world.options
        return Border(
            world.scenario.quarantine_combat(world, target),
            movers,
            position.troops(target),
            position.supplies[target],
            options.combat_rounds,
            position.horde[target],
            options.spread_roll if isinstance(world.scenario, Infection) else None,
        )

    @property
    def roll(self) -> Distribution[Breach]:
        """The result of the quarantine roll."""
        return _roll(quarantine_dice(self.combat, self.movers, self.armies, self.supplies), self.supplies)

    @property
    def holds(self) -> Probability:
        return self.roll.chance(lambda breach: not breach[0])

    def aftermath(self, quarantined: bool) -> Aftermath:
        return _aftermath(self, quarantined)

    def inside(self, breach: Breach) -> Distribution[tuple[int, int]]:
        """The horde and the armies in the territory when the horde's turn ends."""
        (enters, killed, lost), converts = breach, self.combat.converts
        horde = self.horde + lost * (converts == "attacker")
        armies = self.armies - lost + killed * (converts == "defender")
        if self.spread_roll is None:
            horde += enters * (self.movers - killed)
            return battle(horde, armies, self.combat, rounds=self.rounds, exact=True).outcomes
        spread_roll = self.spread_roll
        caught = Distribution.die().map(
            lambda face: enters and armies > 0 and infects(face, self.supplies, spread_roll)
        )
        return caught.map(lambda one: (horde + one, armies - one))


@lru_cache(maxsize=256)
def _roll(dice: Round, supplies: int) -> Distribution[Breach]:
    def result(successes: tuple[int, int]) -> Distribution[Breach]:
        if successes[0] < successes_needed(supplies):
            return HELD
        return dice.losses_from(successes).map(lambda losses: (True, *losses))

    return dice.successes.then(result, BREACH)


@lru_cache(maxsize=4096)
def _aftermath(border: Border, quarantined: bool) -> Aftermath:
    breaches = border.roll if quarantined else OPEN
    ends = breaches.then(border.inside)
    kept_out = breaches.chance(lambda breach: not breach[0]) * border.movers * (border.spread_roll is None)
    return Aftermath(
        ends.chance(lambda end: not end[0]),
        ends.chance(lambda end: end[1]),
        ends.expect(lambda end: end[1]),
        ends.expect(lambda end: end[0]) + kept_out,
    )
