"""Whole games a second against a bare loop: python benchmarks/games.py"""

import argparse
import time
from collections.abc import Callable

from games_baseline import PLAYERS, BareGame

import riskkit as rk

BATCH = 20  # the two take turns in small batches, so that a busy machine slows both alike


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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    speed(parser.parse_args().games)
