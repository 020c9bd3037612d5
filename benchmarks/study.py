"""Two workers against one, and a study's memory against the length of its games.

Run it on an idle machine with two cores or more: python benchmarks/study.py [GAMES]
"""

import gc
import os
import sys
import time
import tracemalloc

from joblib import Parallel, delayed

import riskkit as rk

GAME = "apocalyte/meteor"


def timed(function, *arguments, **keywords):
    began = time.perf_counter()
    return function(*arguments, **keywords), time.perf_counter() - began


def spin():
    return sum(n * n for n in range(3_000_000))


def scaling(games):
    """The time for two workers includes starting them."""
    rk.simulate(GAME, 2, jobs=1)
    (one, alone), (two, paired) = (timed(rk.simulate, GAME, games, jobs=jobs) for jobs in (1, 2))
    assert one.to_frame().equals(two.to_frame())
    print(f"{games:,} games of {GAME}: {alone:.1f} s on one worker, {paired:.1f} s on two, same results")
    print(f"  two workers are {alone / paired:.2f} times one")
    single, double = (timed(Parallel(jobs), [delayed(spin)() for _ in range(24)])[1] for jobs in (1, 2))
    print(f"  on plain arithmetic, this machine's {os.cpu_count()} cores give {single / double:.2f}")


def memory(games, rounds):
    gc.collect()
    tracemalloc.start()
    study = rk.simulate("classic", games, bots="random", jobs=1, max_rounds=rounds)
    gc.collect()
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    steps = study.estimate("steps").value
    print(
        f"{games:3} games of {steps:5,.0f} steps: {kept / 1e3:4.0f} kB kept, {peak / 1e6:.1f} MB at the peak"
    )


if __name__ == "__main__":
    scaling(int(sys.argv[1]) if len(sys.argv) > 1 else 1500)
    rk.simulate("classic", 100, bots="random", jobs=1, max_rounds=30)  # fills the caches of dice odds
    for size in [(20, 3), (20, 30), (100, 30)]:
        memory(*size)
