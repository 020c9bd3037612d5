"""Are the coach's chances right? It is asked in games between planners, and its best move is played out.

    python run.py python -m benchmarks.calibration [GAME ...] [--seeds 1 2 3] [--effort 1]

In each fifth of the range, this gives how many points more often the games were won than `advise` said, and
than the evaluation said as they were played out. For each seed it asks until each fifth has had its share.
A game's positions are alike, so the intervals go by games. Last comes how far a position's true chance is
from the advice, against the standard error that the advice's own interval claims; both are root mean squares.
"""

import argparse
import math
from collections.abc import Iterator
from itertools import combinations
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np

import riskkit as rk
from riskkit.coach.evaluation import Evaluation, Floats
from riskkit.engine.setup import find_variant
from riskkit.study.estimates import Z
from riskkit.study.runner import game_seed
from tools.playouts import chance_now, is_decided, play_out, usual_game

ROUNDS = (1, 2, 3, 4, 6, 8, 11, 16, 23, 32)
ASKS = (8, 20, 20, 20, 8)  # for each seed; outcomes vary less in the outer fifths, so those need fewer
MOST_GAMES = 80  # for each seed; a rare fifth may stay short
ASKING, ONWARD = 0.5, 0.5  # the chance of asking in a turn, and of passing over each of its decisions
PLAYOUTS = 6
Said = list[tuple[int, float, float]]  # the game's seed, the chance, and the share of wins


class Asked(NamedTuple):
    advice: Said
    evaluation: Said
    squared_error: float  # of the advice, estimated from playouts; it can be negative
    claimed_variance: float


def fifth_of(chance: float) -> int:
    return min(int(5 * chance), 4)


def follow(game: rk.Game, seed: int, evaluation: Evaluation, effort: float, rng: Random) -> Asked:
    """What the coach says of its best move, and what comes of it."""
    advice, results, judged = rk.advise(game, seed=rng.getrandbits(32), effort=effort), [], []
    best, seat = advice.choices[0], advice.player
    bots = [best.bot if each == seat else "planner" for each in range(len(game.players))]
    for _ in range(PLAYOUTS):
        fork = game.fork(rng.getrandbits(32))
        fork.play(best.move)
        if fork.moment.turn == game.moment.turn:
            fork.run(bots, until="turn")
        won, said = play_out(fork, evaluation, seat, rng)
        results.append(won)
        judged += [(seed, said[number], won) for number in ROUNDS if number in said]
    chance, low, high = best.value.value, best.value.low, best.value.high
    # Two playouts' luck is independent, so only the advice's own error is left in their product.
    squared = fmean((one - chance) * (two - chance) for one, two in combinations(results, 2))
    return Asked(
        [(seed, chance, fmean(results))], judged, squared, (max(chance - low, high - chance) / Z) ** 2
    )


def play(name: str, seed: int, effort: float, wanted: list[int]) -> Iterator[Asked]:
    """Ask in one game, and strike its positions off those `wanted` for each fifth."""
    game, rng = usual_game(name, seed), Random(seed)
    game.run("planner", until="turn")
    evaluation = Evaluation(game.view(None).rules)
    unasked = {fifth for fifth, count in enumerate(wanted) if count > 0}
    while unasked and not game.result and (position := game.position).round <= ROUNDS[-1]:
        turn, seat = game.moment.turn, position.player
        if position.round in ROUNDS and seat is not None and rng.random() < ASKING:
            if (fifth := fifth_of(chance := chance_now(game, evaluation, seat))) in unasked:
                unasked.remove(fifth)
                game.run(until="decision")
                while not game.result and rng.random() < ONWARD:
                    game.step("planner")
                    game.run(until="decision")
                if not game.result:
                    wanted[fifth] -= 1
                    yield follow(game, seed, evaluation, effort, rng)
            if game.result or is_decided(game, chance):
                return
        if game.moment.turn == turn:
            game.run("planner", until="turn")


def ask(name: str, seed: int, effort: float) -> Iterator[Asked]:
    wanted = list(ASKS)
    for number in range(MOST_GAMES):
        if max(wanted):
            yield from play(name, game_seed("calibration", seed, number), effort, wanted)


def mean_and_margin(games: Floats, values: Floats) -> tuple[float, float]:
    by_game = np.bincount(np.unique(games, return_inverse=True)[1], values - values.mean())
    return float(values.mean()), float(Z * np.linalg.norm(by_game) / len(values))


def fifths(said: Said) -> str:
    games, chances, won = map(np.array, zip(*said, strict=True))
    cells = []
    for fifth in range(5):
        inside = np.array([fifth_of(each) == fifth for each in chances])
        if inside.sum() < 10:
            cells.append("–")
            continue
        mean, margin = mean_and_margin(games[inside], 100 * (won - chances)[inside])
        cells.append(f"{mean:+.1f} ± {margin:.0f}")
    return " | ".join(cells)


def report(title: str, asked: list[Asked]) -> None:
    advice, evaluation, squared, claimed = zip(*asked, strict=True)
    for kind, parts in (("advice", advice), ("evaluation", evaluation)):
        said = [row for part in parts for row in part]
        print(f"| {title}, {kind} | {len(said):,} | {fifths(said)} |")
    mean, margin = mean_and_margin(np.array([part[0][0] for part in advice]), np.array(squared))
    error, low, high, claim = (
        f"{100 * math.sqrt(max(each, 0)):.1f}"
        for each in (mean, mean - margin, mean + margin, fmean(claimed))
    )
    print(f"{title}: off by {error} points ({low}–{high}), and claims {claim}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", default=rk.games())
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--effort", type=float, default=1)
    arguments = parser.parse_args()
    every: list[Asked] = []
    for name in arguments.names:
        asked = [each for seed in arguments.seeds for each in ask(name, seed, arguments.effort)]
        report(find_variant(name).title, asked)
        every += asked
    report("All of these", every)


if __name__ == "__main__":
    main()
