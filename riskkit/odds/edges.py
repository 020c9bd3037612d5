"""Exact chances of leaving open ground at each place, without visiting the states inside it.

Where every round takes `m` armies, the weight of losing `i` attackers in `n` rounds is the coefficient of x^i
in P(x)^n. Those coefficients obey a short recurrence in `i` (differentiate P^n), so a window of `m` of them
can be carried along each edge from one round to the next.
"""

from collections.abc import Iterator
from operator import mul

from riskkit.odds.ground import Ground, Moves, Step


def can_skirt(ground: Ground, moves: Moves) -> bool:
    if ground.combat.converts or moves.leads or min(_room(ground)) < 2 * max(moves.plenty):
        return False
    steps = moves.bands[0]
    return bool(steps) and moves.even and {0, steps[0][0]} <= {lost for _, lost, _ in steps}


def _room(ground: Ground) -> tuple[int, int]:
    """The most that each side can lose and still be on open ground."""
    return ground.attackers - ground.open_from[0], ground.defenders - ground.open_from[1]


def exits(ground: Ground, moves: Moves) -> Iterator[Step]:
    """The (level, lost, weight) of every step that leaves open ground."""
    steps, (attack_room, defense_room) = moves.bands[0], _room(ground)
    weights = [0] * (steps[0][0] + 1)
    for _, lost, weight in steps:
        weights[lost] = weight
    yield from _crossings(weights, attack_room, defense_room)
    for level, killed, weight in _crossings(weights[::-1], defense_room, attack_room):
        if level - killed <= attack_room:  # a step across both edges counts once
            yield level, level - killed, weight


def _crossings(weights: list[int], room: int, other_room: int) -> Iterator[Step]:
    """The steps that take one side's losses past `room`. `weights[x]` is that of losing x in a round."""
    m = len(weights) - 1
    rounds = room // m
    top = m * rounds  # the window holds the weights of losing top, top - 1, ... in `rounds` rounds
    window = [0] * (room - top) + [weights[m] ** rounds]
    while m * rounds - room <= other_room:
        while len(window) < 2 * m:
            i = room - len(window) + m
            above = ([0] * m + window)[-m:]
            total = sum((i - k * (rounds + 1)) * weights[k] * above[k] for k in range(m))
            window.append(total // ((m * (rounds + 1) - i) * weights[m]))
        for short, weight in enumerate(window[:m]):
            if weight and m * rounds - (room - short) <= other_room:
                for x in range(short + 1, m + 1):
                    yield m * (rounds + 1), room - short + x, weight * weights[x]
        window = [sum(map(mul, weights, window[short:])) for short in range(m)]
        rounds += 1
