"""The odds from every pair of armies at once, worked backward from the end."""

from itertools import chain

import numpy as np

from riskkit.odds.counting import Array
from riskkit.odds.ground import Ground, moves_of
from riskkit.odds.registry import CombatLike
from riskkit.odds.rows import as_rows
from riskkit.odds.terms import Terms

MOST_CELLS = 30_000_000
MOST_CELL_ROUNDS = 1_000_000_000


def win_table(
    attackers: int,
    defenders: int,
    combat: CombatLike = "classic",
    *,
    stay: int = 0,
    rounds: int | None = None,
    retreat_at: int = 0,
    goal: int = 0,
) -> Array:
    """The attacker's chance to win, as a NumPy array indexed [attackers, defenders] from 0 up to these.

    The keywords are those of `battle`, and the index counts the attackers who `stay`.

    >>> win_table(3, 2).round(3).tolist()
    [[0.0, 0.0, 0.0], [1.0, 0.417, 0.106], [1.0, 0.754, 0.363], [1.0, 0.916, 0.656]]
    """
    terms = Terms.checked(attackers, defenders, combat, stay, rounds, retreat_at, goal)
    values = blank(terms)
    values[1:, : terms.goal + 1] = 1
    table = work_back(terms, values)
    np.minimum(table, 1, out=table)  # sums of rounded chances can pass 1 by a hair
    home = terms.attackers - terms.fighters
    return np.pad(table, ((home, 0), (0, 0))) if home else np.ascontiguousarray(table)


def _shape(terms: Terms) -> tuple[int, int]:
    ground = terms.ground
    return (
        ground.attackers + ground.attacker_gains * ground.defenders + 1,
        ground.defenders + ground.defender_gains * ground.attackers + 1,
    )


def fits(terms: Terms, cells: int = MOST_CELLS) -> bool:
    rows, columns = _shape(terms)
    size = (rows + terms.attackers - terms.fighters) * columns
    return size <= cells and (
        not terms.timed or size * min(terms.rounds or 0, 4 * terms.ground.top) <= MOST_CELL_ROUNDS
    )


def blank(terms: Terms) -> Array:
    """Zeros for every [attackers, defenders] that the fighters can come to, with room for converts."""
    if not fits(terms):
        raise ValueError(
            f"A table holds up to {MOST_CELLS:,} cells, counting room for converted armies, and up to "
            f"{MOST_CELL_ROUNDS:,} cells times rounds. Ask for a smaller one, or use battle() for each case."
        )
    return np.zeros(_shape(terms))


def work_back(terms: Terms, values: Array) -> Array:
    """The mean value of where the battle stops, from each start. `values` has those of the stops."""
    if terms.rounds is not None and terms.timed:
        values = _by_rounds(terms.ground, values, terms.rounds)
    else:
        _by_levels(terms.ground, values)
    return values[: terms.fighters + 1, : terms.defenders + 1]


def _by_levels(ground: Ground, values: Array) -> None:
    """Fill the table in place. The states of a level lie evenly spaced in memory, so one slice holds them."""
    moves, width = moves_of(ground.combat, False, False), values.shape[1]
    flat = values.ravel()[::-1]  # reversed, so that losses count upward
    single, steps_at = memoryview(flat), moves.at

    def place(level: int, lost: int) -> int:
        attackers, defenders = ground.armies(level, lost)
        return len(flat) - 1 - attackers * width - defenders

    origin, up, over = place(0, 0), place(1, 0) - place(0, 0), place(0, 1) - place(0, 0)
    levels = np.arange(ground.top, -1, -1)
    start, stop = (
        np.clip(end, 0, levels + 1) for end in ground.span(levels, ground.retreat_at + 1, ground.goal + 1)
    )
    first, last = ground.span(levels, *ground.open_from)
    first = np.clip(first, start, np.maximum(start, stop))
    last = np.maximum(np.minimum(last, stop), first)
    kernels = [
        [
            (rise * up + lost * over, (len(chances) - 1) * over, chances)
            for rise, (lost, chances) in as_rows(steps).items()
        ]
        for steps in (moves.bands if (first < last).any() else [])
    ]
    end_of_table, correlate = len(flat) - 1, np.correlate
    for level, low, open_low, open_high, high in np.stack([levels, start, first, last, stop], 1).tolist():
        row = origin + level * up
        if low < open_low or open_high < high:
            for lost in chain(range(low, open_low), range(open_high, high)):
                here, total = row + lost * over, 0.0
                if steps := steps_at(*divmod(end_of_table - here, width)):
                    for rise, loss, chance in steps:
                        total += chance * single[here + rise * up + loss * over]
                    single[here] = total
        if open_low == open_high:
            continue
        for band, left, right in (
            ground.runs(level, open_low, open_high) if moves.leads else ((0, open_low, open_high),)
        ):
            begin, end, sums = row + left * over, row + (right - 1) * over + 1, None
            for shift, extra, chances in kernels[band]:
                part = correlate(flat[begin + shift : end + shift + extra : over], chances)
                sums = part if sums is None else sums + part
            if sums is not None:
                flat[begin:end:over] = sums


def _by_rounds(ground: Ground, values: Array, rounds: int) -> Array:
    """Add one round at a time, to all the states that share a kind of round together."""
    moves, width = moves_of(ground.combat, False, True), values.shape[1]
    attackers, defenders = np.indices(values.shape, sparse=True)
    level, lost = ground.state(attackers, defenders)  # type: ignore[arg-type]
    live = (attackers > ground.retreat_at) & (defenders > ground.goal) & (lost >= 0) & (level >= lost)
    kinds = np.minimum(attackers, moves.plenty[0]) * (moves.plenty[1] + 1) + np.minimum(
        defenders, moves.plenty[1]
    )
    kinds = (
        kinds * (len(moves.leads) + 1) + np.searchsorted(moves.leads, attackers - defenders, "right")
    ) * live
    groups = []
    for kind in np.flatnonzero(np.bincount(kinds.ravel())[1:]) + 1:
        places = np.flatnonzero(kinds == kind)
        armies = divmod(int(places[0]), width)
        at = ground.state(*armies)
        later = [
            (ground.armies(at[0] + rise, at[1] + loss), chance) for rise, loss, chance in moves.at(*armies)
        ]
        if later:
            groups.append((places, [(a * width + d - places[0], chance) for (a, d), chance in later]))
    now = values.ravel()
    for _ in range(rounds):
        before, now = now, now.copy()
        for places, shifts in groups:
            now[places] = sum(chance * before[places + shift] for shift, chance in shifts)
        if np.allclose(now, before, rtol=1e-16, atol=0):
            break
    return now.reshape(values.shape)
