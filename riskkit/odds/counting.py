"""Counting the ways that a round's dice can fall, without listing them one by one."""

from __future__ import annotations

from collections import Counter, defaultdict
from math import comb, prod
from typing import TYPE_CHECKING, Any, SupportsInt, TypeAlias

import numpy as np
from numpy.typing import NDArray

from riskkit.odds.dice import Pool

if TYPE_CHECKING:
    from riskkit.odds.rounds import Round

Array: TypeAlias = NDArray[Any]
Pair: TypeAlias = tuple[int, int]

MOST_HANDS = 500_000
MOST_MATCHUPS = 200_000_000


def require_few_hands(round: Round, most: int, why: str) -> None:
    """Refuse dice that make more than `most` matchups of an attack hand and a defense hand."""
    counts = [pool.hand_count for pool in round.pools]
    if max(counts) > MOST_HANDS or prod(counts) > most:
        raise ValueError(
            f"These dice make {counts[0]:,} different attack hands and {counts[1]:,} defense hands. "
            f"With {why} the limit is {MOST_HANDS:,} a side and {most:,} matchups. Use fewer dice or "
            "sides; dice of any size work without re-rolls and with modifiers on whole dice."
        )


def compare(round: Round, attack: Array, defense: Array) -> Array:
    """For each row of attack values and of defense values, the result as a code that `decode` reads."""
    base = round.pairs + 1
    worth = {"attacker": base, "defender": 1, "nobody": 0}
    by_sign = np.array([worth[round.winner(sign, 0)] for sign in (0, 1, -1)], np.int8)
    codes = np.zeros((len(attack), len(defense)), np.int8)
    for pair in range(round.pairs):
        codes += by_sign[np.sign(attack[:, pair, None] - defense[:, pair])]
    return codes


def decode(round: Round, code: SupportsInt) -> Pair:
    return divmod(int(code), round.pairs + 1)


def count_successes(round: Round) -> dict[Pair, int]:
    """The ways to throw each (attacker's successes, defender's successes), before any re-roll."""
    if any(pool.highest or pool.lowest or (pool.clamp and not pool.resort) for pool in round.pools):
        return _by_hands(round)
    return _by_values(round)


def _by_hands(round: Round) -> dict[Pair, int]:
    """Compare every hand with every hand, which a modifier that depends on a die's rank calls for."""
    require_few_hands(round, MOST_MATCHUPS, "modifiers on the highest or lowest die")
    attack: Counter[tuple[int, ...]] = Counter()
    defense: Counter[tuple[int, ...]] = Counter()
    for pool, merged in zip(round.pools, (attack, defense), strict=True):
        for hand, ways in pool.hands.items():
            merged[pool.values(hand, round.pairs)] += ways
    defense_values, defense_ways = np.array(list(defense), np.int16), np.array(list(defense.values()), float)
    found: Counter[Pair] = Counter()
    for values, ways in attack.items():
        counts = np.bincount(compare(round, np.array([values], np.int16), defense_values)[0], defense_ways)
        for code in np.flatnonzero(counts):
            found[decode(round, code)] += ways * int(counts[code])
    return found


def _by_values(round: Round) -> dict[Pair, int]:
    """Go down the values, choosing which dice show each. A pair is settled when its higher die appears."""
    kinds = [(side, group) for side, pool in enumerate(round.pools) for group in pool.alike]
    faces = [_faces_by_value(round.pools[side], group[0]) for side, group in kinds]
    split, totals = len(round.pools[0].alike), [len(pool.sides) for pool in round.pools]
    # A state: the dice of each kind still to show, the pairs settled, and each side's successes.
    states = {(tuple(len(group) for _, group in kinds), 0, 0, 0): 1}
    found: Counter[Pair] = Counter()
    for value in sorted(set().union(*faces), reverse=True):
        for kind, showing in enumerate(faces):
            if value in showing:
                states = _show(states, kind, showing.pop(value), last=not showing)
        lower = [sum(showing.values()) for showing in faces]
        shown, states = states, defaultdict(int)
        for (left, settled, won, lost), ways in shown.items():
            attack = min(max(totals[0] - sum(left[:split]), settled), round.pairs)
            defense = min(max(totals[1] - sum(left[split:]), settled), round.pairs)
            tied = min(attack, defense) - settled
            won += max(attack - defense, 0) + tied * (round.ties == "attacker")
            lost += max(defense - attack, 0) + tied * (round.ties == "defender")
            if max(attack, defense) == round.pairs:
                found[won, lost] += ways * prod(map(pow, lower, left))
            else:
                states[left, max(attack, defense), won, lost] += ways
    return found


def _faces_by_value(pool: Pool, die: int) -> Counter[int]:
    return Counter(pool.limited(die, face + pool.modifiers[die]) for face in range(1, pool.sides[die] + 1))


_States: TypeAlias = dict[tuple[tuple[int, ...], int, int, int], int]


def _show(states: _States, kind: int, faces: int, last: bool) -> _States:
    """Let any number of one kind of dice show a value that `faces` of their faces have."""
    after: _States = defaultdict(int)
    for (left, settled, won, lost), ways in states.items():
        dice = left[kind]
        for count in range(dice if last else 0, dice + 1):
            rest = (*left[:kind], dice - count, *left[kind + 1 :])
            after[rest, settled, won, lost] += ways * comb(dice, count) * faces**count
    return after
