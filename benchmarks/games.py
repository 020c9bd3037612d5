"""Whole games a second against a bare loop, and the planners' strength: python benchmarks/games.py"""

import argparse
import time
from collections.abc import Callable

from games_baseline import PLAYERS, BareGame

import riskkit as rk

BATCH = 20  # the two take turns in small batches, so that a busy machine slows both alike
MATCHES = [
    ("classic", "rush", {}),
    ("classic", "rush", {"cards": "none"}),
    ("classic", "random", {}),
    ("classic", "planner", {}),
    ("devastation", "random", {}),
    ("devastation", "random", {"nuclear": True}),
    ("devastation", "planner", {}),
    ("devastation", "planner", {"nuclear": True}),
]


def rush_game(seed: int) -> rk.Game:
    game = rk.new_game("classic", PLAYERS, seed=seed, cards="none")
    game.run("rush")
    return game


def seconds(play: Callable[[int], object], seeds: range) -> float:
    began = time.process_time()
    for seed in seeds:
        play(seed)
    return time.process_time() - began


def speed(games: int) -> None:
    ours = bare = 0.0
    for first in range(0, games, BATCH):
        seeds = range(first, min(first + BATCH, games))
        ours += seconds(rush_game, seeds)
        bare += seconds(lambda seed: BareGame(seed).play(), seeds)
    our_rolls = sum(event.kind == "fight" for seed in range(games) for event in rush_game(seed).log)
    bare_rolls = sum(BareGame(seed).play() for seed in range(games))
    print(f"riskkit    {games / ours:5.0f} games/s, {our_rolls / games:.0f} rolls a game")
    print(f"bare loop  {games / bare:5.0f} games/s, {bare_rolls / games:.0f} rolls a game")
    print(f"ratio      {bare / ours:5.2f}")


def strength(games: int) -> None:
    from scipy.stats import binomtest

    for name, rival, options in MATCHES:
        began, good = time.process_time(), 0
        for seed in range(games):
            bots = ["planner" if seat == seed % PLAYERS else rival for seat in range(PLAYERS)]
            result = rk.new_game(name, PLAYERS, seed=seed, **options).run(bots)
            assert result
            good += result.outcome == "won" if rival == "planner" else seed % PLAYERS in result.winners
        each = (time.process_time() - began) / games
        low, high = binomtest(good, games).proportion_ci(method="wilson")
        what = "four planners finish" if rival == "planner" else f"a planner beats three {rival} bots"
        print(
            f"{name} {options}: {what} in {good / games:.1%} ({low:.1%} to {high:.1%}), {each:.2f} s a game"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--planners", action="store_true", help="measure strength instead of speed")
    arguments = parser.parse_args()
    (strength if arguments.planners else speed)(arguments.games)
