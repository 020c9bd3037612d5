"""How Blitzkrieg's planner does against three random bots, over rotated seats, and against itself."""

import statistics
import time

import riskkit as rk

GAMES = 100

for board in ("classic", "2210"):
    for preset in ("default", "full"):
        settings = {"games": GAMES, "board": board, "preset": preset, "seed": 1, "jobs": 1}
        rivals = rk.tournament("blitzkrieg", bots=["planner", "random", "random", "random"], **settings)
        start = time.process_time()
        alone = rk.simulate("blitzkrieg", players=4, bots="planner", **settings)
        seconds = (time.process_time() - start) / GAMES
        rounds = statistics.median(alone.to_frame()["rounds"])
        print(
            board,
            preset,
            rivals.by_bot["planner"],
            alone.win_rate,
            rounds,
            f"{seconds:.2f} s",
            sep=" | ",
            flush=True,
        )
