"""The best re-roll for every matchup of hands at once, worked backward from the last choice."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from math import inf, lcm
from typing import NamedTuple

import numpy as np

from riskkit.odds.dice import Choice, Dice, Faces, Pair, Pool
from riskkit.odds.solver import Array
from riskkit.odds.solver.budget import FEWER_DICE, Budget
from riskkit.odds.solver.counting import compare, decode

MOST_MATCHUPS = 400_000
INDIFFERENT = 1e-13  # float merits closer than this are equal
POLICY_KEPT = 5_000  # matchups; the policy for more can take hundreds of megabytes

Merits = Callable[[int, Pair], Sequence[float]]  # what a side makes of these successes, most vital first


class Stage(NamedTuple):
    """A side's choice, indexed [its hand, the other hand]: the weights of each result, and what it picks."""

    weights: Array
    picks: Array


class _Redraws(NamedTuple):
    """Where a re-roll leads, indexed [rank of the die from the lowest, new face, hand]."""

    hand: Array
    ways: Array
    ranks: Array  # one more index: the new rank of each die


def choosing_work(dice: Dice) -> float:
    """What a `Policy` takes once the hands are listed, in the units of a `Budget`."""
    results = (dice.pairs + 1) * (dice.pairs + 2) // 2 if dice.ties == "nobody" else dice.pairs + 1
    passes = 2
    for pool in dice.pools:
        if reroll := pool.reroll:
            choices = len(reroll.choices(range(len(pool.sides)), reroll.times))
            seconds = 0 if reroll.times == 1 else 2 * len(pool.sides)
            redraws = choices - 1 + seconds // 2 + reroll.forced
            passes += redraws * max(pool.sides) + 3 * (choices + seconds)
    return passes * (5 + 0.0045 * dice.matchups * results)


def policy_work(dice: Dice) -> float:
    """What a round's first `Policy` takes. Too many matchups would not fit in memory, however quick."""
    listing = sum(pool.hand_count * (12 + 9 * sum(pool.sides) * bool(pool.reroll)) for pool in dice.pools)
    return listing + choosing_work(dice) if dice.matchups <= MOST_MATCHUPS else inf


@lru_cache(maxsize=64)
def _redraws(pool: Pool) -> _Redraws:
    count, scale = len(pool.sides), lcm(*pool.sides)
    shape = (count, max(pool.sides), len(pool.hands))
    found = _Redraws(np.zeros(shape, int), np.zeros(shape, int), np.zeros((*shape, count), int))
    rows = []
    for place, hand in enumerate(pool.hands):
        rising = pool.order(hand)[::-1]
        for rank, die in enumerate(rising):
            for face in range(pool.sides[die]):
                faces = (*hand[:die], face + 1, *hand[die + 1 :])
                now = pool.order(faces)[::-1]
                rows.append(
                    (rank, face, place, pool.place(faces), scale // pool.sides[die], *map(now.index, rising))
                )
    table = np.array(rows)
    where = tuple(table.T[:3])
    found.hand[where], found.ways[where], found.ranks[where] = table[:, 3], table[:, 4], table[:, 5:]
    return found


@lru_cache(maxsize=32)
def _first_results(dice: Dice) -> tuple[list[Pair], Array]:
    """The successes that can come up, and the place among them of each matchup as the dice lie."""
    Budget(FEWER_DICE).require(policy_work(dice))
    values = (np.array([pool.values(hand, dice.pairs) for hand in pool.hands]) for pool in dice.pools)
    codes = compare(dice, *values)
    seen, places = np.unique(codes, return_inverse=True)
    return [decode(dice, code) for code in seen], places.reshape(codes.shape)


class Policy:
    """Both sides' best re-rolls in one round, by their `Reroll`'s own goal or else by `merits`."""

    def __init__(self, dice: Dice, merits: Merits | None = None) -> None:
        self.dice = dice
        self.results, lying = _first_results(dice)
        weights = np.eye(len(self.results), dtype=np.int64)[lying]
        self._stages: dict[int, dict[int | None, Stage]] = {}
        for own in (1, 0):
            if reroll := dice.pools[own].reroll:
                views = [(got[own], got[1 - own]) for got in self.results]
                applies = np.array([reroll.applies(*view) for view in views])[lying]
                worth = (
                    [merits(own, got) for got in self.results]
                    if merits
                    else [reroll.merits(*v) for v in views]
                )
                own_first = weights.swapaxes(0, own), applies.swapaxes(0, own)
                self._stages[own] = _choose(dice.pools[own], *own_first, np.array(worth))
                weights = self._stages[own][None].weights.swapaxes(0, own)
        self._weights = weights

    @cached_property
    def _by_attack_hand(self) -> Array:
        """The weights of each result, for each attack hand as it first falls."""
        ways = np.array(list(self.dice.pools[1].hands.values()))
        total = int(ways.sum()) * int(self._weights[0, 0].sum())
        found: Array = ways.astype(np.int64 if total < 2**63 else object) @ self._weights
        return found

    @cached_property
    def chances_by_attack_hand(self) -> Array:
        weights = self._by_attack_hand.astype(float)
        return np.asarray(weights / weights[0].sum())

    def against(self, attack: Faces) -> dict[Pair, int]:
        """The weights of the final successes once the attack dice, but not the defense dice, have fallen."""
        pool = self.dice.pools[0]
        weights = self._by_attack_hand[pool.place(attack)]
        return dict(zip(self.results, weights.tolist(), strict=True))

    def successes(self) -> dict[Pair, int]:
        """The weights of the round's final successes."""
        ways = np.array(list(self.dice.pools[0].hands.values()), object)
        return dict(zip(self.results, ways @ self._by_attack_hand.astype(object), strict=True))

    def choose(self, own: int, faces: tuple[Faces, Faces], again: int | None) -> tuple[int, Array]:
        """The place of a side's best choice among its choices, and the weights of the `results` after it.

        `again` is the die that it has re-rolled once already.
        """
        pools = self.dice.pools
        stage = self._stages[own][None if again is None else pools[own].order(faces[own])[::-1].index(again)]
        place = pools[own].place(faces[own]), pools[1 - own].place(faces[1 - own])
        return int(stage.picks[place]), stage.weights[place]


_small_policy, _large_policy = lru_cache(maxsize=4096)(Policy), lru_cache(maxsize=2)(Policy)


def policy_of(dice: Dice) -> Policy:
    """The policy that serves each `Reroll`'s own goal."""
    return (_small_policy if dice.matchups <= POLICY_KEPT else _large_policy)(dice)


def _choose(pool: Pool, standing: Array, applies: Array, worth: Array) -> dict[int | None, Stage]:
    """One side's first choice (under None), and its second after re-rolling the die now at each rank."""
    assert pool.reroll
    reroll, redraws, ranks, scale = pool.reroll, _redraws(pool), range(len(pool.sides)), lcm(*pool.sides)

    def redrawn(rank: int, later: Array, follow: int | None = None) -> Array:
        """Sum over a die's new faces. With `follow`, `later` is indexed first by that die's new rank."""
        total = np.zeros(standing.shape, np.int64)
        for hand, ways, now in zip(*(table[rank] for table in redraws), strict=True):
            total += ways[:, None, None] * (later[hand] if follow is None else later[now[:, follow], hand])
        return total

    def best(choices: Sequence[Choice], weigh: Callable[[Choice], Array]) -> Stage:
        weights, picks = weigh(choices[0]), np.zeros(applies.shape, np.int8)
        for place, choice in enumerate(choices[1:], 1):
            rival = weigh(choice)
            better = _exceeds((rival - weights) @ worth, INDIFFERENT * weights[0, 0].sum())
            weights, picks[better] = np.where(better[..., None], rival, weights), place
        return Stage(np.where(applies[..., None], weights, weigh(())), picks)

    needed = ranks if reroll.die == "any" or reroll.times == 2 else ranks[:1]
    once = np.stack([redrawn(rank, standing) for rank in needed])

    def last(choice: Choice) -> Array:
        found: Array = once[choice[0]] if choice else standing * scale
        return found

    if reroll.times == 1:
        return {None: best(reroll.choices(ranks, 1), last)}
    if reroll.die == "any":
        seconds = [best(reroll.choices(ranks, 1), last)] * len(ranks)
    else:
        seconds = [best(reroll.choices([rank], 1), last) for rank in ranks]
    second = np.stack([stage.weights for stage in seconds])

    def first(choice: Choice) -> Array:
        if not choice:
            return standing * scale**2
        return redrawn(choice[0], second if len(choice) == 1 else once, follow=choice[-1])

    return {None: best(reroll.choices(ranks, 2), first), **dict(enumerate(seconds))}


def _exceeds(gains: Array, margin: float) -> Array:
    """Where the first merit that changes does so for the better."""
    first = (abs(gains) > margin).argmax(axis=-1)
    found: Array = np.take_along_axis(gains, first[..., None], axis=-1)[..., 0] > margin
    return found
