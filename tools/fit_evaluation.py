"""Fits the coach's evaluations to games between planners, and writes riskkit/coach/evaluations.json.

    python run.py python -m tools.fit_evaluation [GAME ...] [--games 600] [--keep FOLDER]

Refit a game after its planner, its features or its presets change. benchmarks/calibration.py checks the fit
on other seeds. With --keep, the games' features are stored there, and only further games are played.

A search finds whatever an evaluation has wrong, so two things keep it from learning mere correlations.
Half the games have stray moves in their first rounds. And the targets are TD(lambda) returns, which
hold a turn to the next few and not only to the distant outcome. A hopeless game stops early, and counts as
the chance that the last fit gives it.
"""

import argparse
import pickle
import time
from collections import Counter
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import msgspec
import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, softmax

import riskkit as rk
from riskkit.coach import evaluation
from riskkit.coach.candidates import lines
from riskkit.coach.evaluation import Evaluation, Floats, Network
from riskkit.engine.setup import find_variant

FILE = Path(evaluation.__file__).with_name("evaluations.json")
SEEDS = 1_000_000  # the first; reports use lower ones
COOPERATIVE = [("balanced", n) for n in (*[3] * 14, 2, 4, 5)] + [("default", n) for n in (2, 3, 4, 5)]
COMPETITIVE = [("default", n) for n in (2, 3, 3, 4, 4, 4, 4, 4, 5, 6)]
STRAY, STRAY_ROUNDS, STRAY_MOVES = 0.3, 8, 16  # the chance in a turn, up to what round, from how many lines
# A team's lost game can drag on to the round limit. From this round on, it stops below this chance.
HOPELESS_ROUND, HOPELESS = 8, 0.01
COMEBACKS = {"apocalyte/mutants"}  # too many of its hopeless games are won in the end, so all are played out
UNITS, PENALTY, LAMBDA, SWEEPS = 6, 0.1, 0.8, 4


class Played(NamedTuple):
    """One game, with a row for each turn that was kept."""

    setting: str
    names: list[str]
    inputs: Floats  # turn, seat, input
    present: Any  # turn, seat
    strayed: Any  # turn
    won: Floats  # seat
    steps: int
    seconds: float


def stray(game: rk.Game, rng: Random) -> None:
    """Play into the turn, and then one of the moves that the coach would try."""
    turn = game.moment.turn
    while not game.result and game.moment.turn == turn:
        if game.waits_for is not None and rng.random() < 0.35:
            tried = [*islice(lines(game.view(game.waits_for), 0), STRAY_MOVES)]
            return game.play(rng.choice(tried).moves[0])
        game.step("planner")
    return None


def play(name: str, number: int) -> Played:
    variant, rng = find_variant(name), Random(number)
    settings = COOPERATIVE if variant.cooperative else COMPETITIVE
    preset, players = settings[number % len(settings)]
    game = rk.new_game(name, players, preset=preset, seed=SEEDS + number)
    game.run("planner", until="turn")
    judge, seats = Evaluation(game.view(None).rules), range(1 if variant.cooperative else 6)
    last_stray = rng.choice([0, rng.randint(1, STRAY_ROUNDS)])
    inputs, present, strayed, names, steps, seconds = [], [], [], [], 0, 0.0
    chance = 1.0
    while not game.result and chance >= HOPELESS:
        rules, turn = game.setup.rules(game.position), game.moment.turn
        # Which turns are kept depends on the round alone: by a game's length, it would depend on its outcome.
        if rng.random() < (10 / rules.position.round) ** 2:
            rows = {seat: judge.features(rules, seat) for seat in judge.seats(rules)}
            names = [*next(iter(rows.values()))]
            inputs.append([[*rows.get(seat, dict.fromkeys(names, 0)).values()] for seat in seats])
            present.append([seat in rows for seat in seats])
            if variant.cooperative and rules.position.round >= HOPELESS_ROUND and name not in COMEBACKS:
                chance = judge.judge(rules, 0)[0]
            strayed.append(rules.position.round <= last_stray and rng.random() < STRAY)
            if strayed[-1]:
                stray(game, rng)
        if not game.result and game.moment.turn == turn:
            before, began = game.steps, time.process_time()
            game.run("planner", until="turn")
            seconds += time.process_time() - began
            steps += game.steps - before
    won = np.array([seat in game.result.winners if game.result else chance for seat in seats], dtype=float)
    arrays = np.array(inputs), np.array(present), np.array(strayed), won / max(won.sum(), 1)
    return Played(f"{preset} {players}", names, *arrays, steps, seconds)


class Sample:
    """Games as arrays, with a row of inputs for each seat that was present in each turn."""

    def __init__(self, games: list[Played]) -> None:
        self.present = np.concatenate([game.present for game in games])
        rows = np.concatenate([game.inputs for game in games])[self.present]
        self.center, self.scale = rows.mean(axis=0), np.where(rows.std(axis=0) > 1e-4, rows.std(axis=0), 1)
        self.rows = np.column_stack([(rows - self.center) / self.scale, np.ones(len(rows))])
        self.won = np.concatenate([np.tile(game.won, (len(game.inputs), 1)) for game in games])
        self.strayed = np.concatenate([game.strayed for game in games])
        self.clean = np.concatenate([np.cumsum(game.strayed[::-1])[::-1] == 0 for game in games])
        self.ends = np.cumsum([len(game.inputs) for game in games])

    def chances(self, scores: Floats) -> Floats:
        table = np.full(self.present.shape, -1e3)
        table[self.present] = scores
        return expit(table) if table.shape[1] == 1 else softmax(table, axis=1)

    def forward(self, weights: Floats) -> tuple[Floats, Floats]:
        sums = self.rows @ weights[:-UNITS].reshape(-1, 1 + UNITS)
        units = np.tanh(sums[:, 1:])
        return sums[:, 0] + units @ weights[-UNITS:], units

    def loss(self, scores: Floats, targets: Floats, counted: Any) -> tuple[float, Floats]:
        """The log loss over the counted turns, and its slope in each score."""
        chances, team = np.clip(self.chances(scores), 1e-9, 1 - 1e-9), targets.shape[1] == 1
        logs = targets * np.log(chances) + team * (1 - targets) * np.log(1 - chances)
        slope = (chances * (1 if team else targets.sum(axis=1, keepdims=True)) - targets) * counted[:, None]
        return -float(logs[counted].sum()), slope[self.present]

    def returns(self, weights: Floats) -> Floats:
        """They stop at a stray move, since the evaluation is of what planners would make of a position."""
        chances, targets = self.chances(self.forward(weights)[0]), self.won.copy()
        starts = np.array([0, *self.ends[:-1]])
        for back in range(2, max(self.ends - starts) + 1):
            turns = (self.ends - back)[self.ends - back >= starts]
            onward = LAMBDA * ~self.strayed[turns + 1, None]
            targets[turns] = onward * targets[turns + 1] + (1 - onward) * chances[turns + 1]
        return targets

    def descend(self, weights: Floats, targets: Floats, counted: Any) -> Floats:
        penalty = PENALTY * len(self.won) / len(self.ends)  # a game's turns are far from independent

        def objective(weights: Floats) -> tuple[float, Floats]:
            scores, units = self.forward(weights)
            loss, error = self.loss(scores, targets, counted)
            inner = np.column_stack([error, error[:, None] * weights[-UNITS:] * (1 - units**2)])
            slope = np.append(self.rows.T @ inner, units.T @ error) + penalty * weights
            return loss + penalty * weights @ weights / 2, slope

        return minimize(objective, weights, jac=True, method="L-BFGS-B", options={"maxiter": 40}).x

    def fit(self) -> tuple[Floats, Floats]:
        """The two layers. Last, their scale and level are fitted to the outcomes alone."""
        weights = np.random.default_rng(0).uniform(0, 0.1, self.rows.shape[1] * (1 + UNITS) + UNITS)
        weights[-2 * UNITS : -UNITS] = np.linspace(-2, 2, UNITS)  # so that the units differ
        weights = self.descend(weights, self.won, self.clean)
        for _ in range(SWEEPS):
            weights = self.descend(weights, self.returns(weights), ~self.strayed)
        scores = self.forward(weights)[0]
        scale, level = minimize(lambda x: self.loss(x[0] * scores + x[1], self.won, self.clean)[0], [1, 0]).x
        first = weights[:-UNITS].reshape(-1, 1 + UNITS).copy()
        first[:, 0] *= scale
        first[-1, 0] += level * (self.won.shape[1] == 1)
        return first, weights[-UNITS:] * scale


def fit(games: list[Played]) -> Network:
    sample = Sample(games)
    first, second = sample.fit()
    return Network(
        features=games[0].names,
        center=sample.center.round(4).tolist(),
        scale=sample.scale.round(5).tolist(),
        first=first.round(3).tolist(),
        second=second.round(3).tolist(),
        games=dict(sorted(Counter(game.setting for game in games).items())),
        pace=int(round(sum(game.steps for game in games) / sum(game.seconds for game in games), -2)),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", default=rk.games())
    parser.add_argument("--games", type=int, default=600)
    parser.add_argument("--keep", type=Path)
    arguments = parser.parse_args()
    for name in arguments.names:
        kept = arguments.keep and arguments.keep / f"{name.replace('/', '-')}.pickle"
        games = [Played(*each) for each in pickle.loads(kept.read_bytes())] if kept and kept.exists() else []
        games += [play(name, number) for number in range(len(games), arguments.games)]
        if kept:
            kept.write_bytes(pickle.dumps(list(map(tuple, games))))
        network = fit([game for game in games if game.names])
        networks = msgspec.json.decode(FILE.read_bytes()) | {find_variant(name).title: network}
        rows = (msgspec.json.encode({title: networks[title]})[1:-1] for title in sorted(networks))
        FILE.write_bytes(b"{\n" + b",\n".join(rows) + b"\n}\n")
        print(f"{name}: {len(games)} games, {time.process_time():.0f} CPU seconds so far", flush=True)


if __name__ == "__main__":
    main()
