"""One territory's fights: a turn's rounds, the horde's move across a border, and a long fight to its end."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from itertools import product
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from riskkit.caching import cached_property
from riskkit.engine.rules import is_shipped
from riskkit.kit import net_losses
from riskkit.odds import Combat, Distribution, Probability, Round
from riskkit.variants.apocalyte.rules import Scenario
from riskkit.variants.apocalyte.state import WELL_SUPPLIED, ApocalyteOptions, Situation

Breach = tuple[bool, int, int]
BREACH = ("enters", "horde losses", "player losses")
HELD: Distribution[Breach] = Distribution({(False, 0, 0): 1}, BREACH)
OPEN: Distribution[Breach] = Distribution({(True, 0, 0): 1}, BREACH)
Weights: TypeAlias = NDArray[np.float64]  # by [armies, horde, ...]
Stage: TypeAlias = Callable[[Weights], Weights]
NEGLIGIBLE = 1e-14  # the chance of still fighting at which the count stops


@lru_cache(maxsize=1024)
def changes(dice: Round, attacking: bool) -> Distribution[tuple[int, int]]:
    """The net losses of one round, the player's and then the horde's."""
    net = dice.losses.map(lambda losses: net_losses(dice, losses))
    return net if attacking else net.map(lambda both: (both[1], both[0]))


def strongest_first(situation: Situation) -> Situation:
    return Situation(tuple(sorted(situation.armies, reverse=True)), *situation[1:])


def after_rounds(
    scenario: Scenario,
    options: ApocalyteOptions,
    start: Distribution[Situation],
    rounds: int,
    attacking: bool,
) -> Distribution[Situation]:
    """Where things stand once the first player has attacked so often, or the horde has, at the strongest."""

    shipped = is_shipped(type(scenario)) and is_shipped(type(options))
    step = partial(_known_round, scenario, options, attacking)
    one_round = step if shipped else cache(partial(_next_round, *step.args))  # a user's options may not hash
    for _ in range(rounds):
        start = start.then(one_round)
    return start


def _next_round(
    scenario: Scenario, options: ApocalyteOptions, attacking: bool, now: Situation
) -> Distribution[Situation]:
    if not attacking:
        now = strongest_first(now)
    own, *allies = now.armies
    if not own or not now.horde:
        return Distribution({now: 1})
    return changes(scenario.dice(options, now, attacking), attacking).map(
        lambda net: Situation((own - net[0], *allies), now.horde - net[1], *now[2:])
    )


_known_round = lru_cache(maxsize=1024)(_next_round)


# A border.


@lru_cache(maxsize=512)
def _without_rerolls(attack: Round, well_supplied: bool) -> Round:
    horde, players = attack.kills
    if well_supplied:
        horde, players = tuple(min(1, kills) for kills in horde), (0,) * len(players)
    pools = replace(attack.pools[0], reroll=None), replace(attack.pools[1], reroll=None)
    return replace(attack, pools=pools, kills=(horde, players))


class Aftermath(NamedTuple):
    """A territory at the end of the horde's turn."""

    clear: Probability  # the chance that none of the horde is there
    held: Probability  # the chance that some army is
    armies: Probability  # on average
    horde: Probability  # on average, counting the movers who were kept out


def taken(now: Situation, count: int, convert: bool) -> Situation:
    """With armies removed one by one from whoever has the most."""
    for _ in range(min(count, sum(now.armies))):
        most, *rest = strongest_first(now).armies
        now = now._replace(armies=(most - 1, *rest), horde=now.horde + convert)
    return now


@dataclass(frozen=True)
class Border:
    """Movers at the border of a territory, and nothing else that moves on it this turn."""

    scenario: Scenario
    options: ApocalyteOptions
    movers: int
    inside: Situation
    supplies_behind: int = 0  # where the movers come from
    whole_turn: bool = False  # what ends the horde's turn counts too, such as the terminal roll
    last_armies: bool = False  # the game ends as soon as these armies are gone
    marches = True  # the movers leave their source

    @cached_property
    def dice(self) -> Round:
        """The horde's attack on all the armies together, without re-rolls. Its losses stand if it gets in."""
        pooled = self.inside._replace(armies=(sum(self.inside.armies),), horde=self.movers)
        attack = self.scenario.quarantine_attack(self.options, pooled)
        return _without_rerolls(attack, pooled.supplies >= WELL_SUPPLIED)

    def gets_in(self, successes: int) -> bool:
        return successes >= (2 if self.inside.supplies >= WELL_SUPPLIED else 1)

    @cached_property
    def roll(self) -> Distribution[Breach]:
        """The result of the quarantine roll."""

        def result(successes: tuple[int, int]) -> Distribution[Breach]:
            if not self.gets_in(successes[0]):
                return HELD
            return self.dice.losses_from(successes).map(lambda losses: (True, *losses))

        return self.dice.successes.then(result, BREACH)

    @property
    def holds(self) -> Probability:
        return self.roll.chance(lambda breach: not breach[0])

    @property
    def kept_out(self) -> Probability:
        """The movers that a quarantine keeps outside, on average."""
        return self.holds * self.movers * self.marches

    def ends(self, breaches: Distribution[Breach]) -> Distribution[Situation]:
        """The territory once the horde has moved in and attacked."""
        entered = breaches.map(self._entered)
        return after_rounds(self.scenario, self.options, entered, self.options.combat_rounds, False)

    def aftermath(self, quarantined: bool) -> Aftermath:
        ends = self.ends(self.roll if quarantined else OPEN)
        return Aftermath(
            ends.chance(lambda end: not end.horde),
            ends.chance(lambda end: any(end.armies)),
            ends.expect(lambda end: sum(end.armies)),
            ends.expect(lambda end: end.horde) + self.kept_out * quarantined,
        )

    def game_over(self, now: Situation) -> bool:
        return self.last_armies and not any(now.armies)

    def breached(self, breach: Breach) -> Situation:
        (_, killed, lost), (own, *allies), converts = breach, self.inside.armies, self.dice.converts
        now = self.inside._replace(armies=(own + killed * (converts == "defender"), *allies))
        return taken(now, lost, converts == "attacker")

    def _entered(self, breach: Breach) -> Situation:
        (enters, killed, _), now = breach, self.breached(breach)
        if not enters or self.game_over(now):
            return now
        count = self.movers - killed
        load = self.scenario.supplies_brought(self.options, count, sum(now.armies), self.supplies_behind)
        return now._replace(horde=now.horde + count, supplies=now.supplies + load)


# A long fight, as a Markov chain.


def transitions(shape: tuple[int, ...], step: Callable[[int, int], Iterable[tuple[int, int, float]]]) -> Any:
    """The sparse matrix, [to, from], of a step that gives each (losses, kills, chance). The edges hold."""
    from scipy.sparse import coo_array

    height, width = shape[:2]
    entries = [
        (min(armies - lost, height - 1) * width + min(horde - killed, width - 1), armies * width + horde, p)
        for armies, horde in product(range(height), range(width))
        for lost, killed, p in step(armies, horde)
    ]
    rows, columns, chances = map(np.array, zip(*entries, strict=True))
    return coo_array((chances, (rows, columns)), shape=(height * width,) * 2).tocsr()


@lru_cache(maxsize=1024)
def _float_changes(dice: Round, attacking: bool) -> list[tuple[int, int, float]]:
    return [(*net, float(chance)) for net, chance in changes(dice, attacking).items()]


def one_round(combat: Combat, attacking: bool) -> Callable[[int, int], list[tuple[int, int, float]]]:
    """The step of a round of combat."""

    def step(armies: int, horde: int) -> list[tuple[int, int, float]]:
        if not armies or not horde:
            return [(0, 0, 1.0)]
        dice = combat.round(armies, horde) if attacking else combat.round(horde, armies)
        return _float_changes(dice, attacking)

    return step


def stage(matrix: Any, times: int = 1) -> Stage:
    def advance(weights: Weights) -> Weights:
        flat = weights.reshape(matrix.shape[0], -1)
        for _ in range(times):
            flat = matrix @ flat
        return flat.reshape(weights.shape)

    return advance


def until_over(
    weights: Weights, stages: list[Stage], over: NDArray[np.bool_]
) -> tuple[Weights, dict[int, float]]:
    """Repeat a round's stages. Returns the weights of the ends, and the chance of ending in each round."""
    ends, rounds = np.zeros_like(weights), dict[int, float]()
    while (before := weights.sum()) > NEGLIGIBLE:
        for advance in stages:
            weights = advance(weights)
            ends[over] += weights[over]
            weights[over] = 0
        rounds[len(rounds) + 1] = max(0.0, float(before - weights.sum()))
    return ends, rounds
