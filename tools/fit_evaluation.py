"""Fits the coach's evaluations to games between planners, and writes riskkit/coach/evaluations.json.

    python run.py python -m tools.fit_evaluation [GAME ...] [--games 600] [--keep FOLDER]

Refit a game after its planner, its features or its presets change. benchmarks/calibration.py checks the fit
on other seeds. With --keep, the games' features are stored there, and only further games are played.

A search finds whatever an evaluation has wrong, so two things keep it from learning mere correlations.
Most games stray from the planner for a few turns, as the coach would: by a move, or a style's whole turn.
And the targets are TD(lambda) returns, which hold a turn to the next few and not only to the distant outcome.
"""

import argparse
import math
import pickle
import time
from collections import Counter, deque
from dataclasses import replace
from itertools import combinations, islice, permutations
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

import msgspec
import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, softmax

import riskkit as rk
from riskkit.coach import evaluation
from riskkit.coach.candidates import Line, lines
from riskkit.coach.evaluation import Evaluation, Floats, Network, outcome
from riskkit.coach.rollouts import LongRollout, Rollouts
from riskkit.engine.bots import styles_of
from riskkit.engine.setup import find_variant
from tools.playouts import ODDS, chance_now, is_decided, reweighted, usual_game

FILE = Path(evaluation.__file__).with_name("evaluations.json")
SEEDS = 1_000_000  # the first; reports use lower ones
COOPERATIVE = [("balanced", n) for n in (*[3] * 14, 2, 4, 5)] + [("default", n) for n in (2, 3, 4, 5)]
COMPETITIVE = [("default", n) for n in (2, 3, 3, 4, 4, 4, 4, 4, 5, 6)]
STRAYING = 0.75  # the chance that a game has two rounds for straying
STRAY = 0.5  # the chance that a turn of those strays
STRAY_ROUNDS, STRAY_MOVES = 16, 16  # up to what round, and from how many lines
POSITIONS, LATEST_ROUND, REPEATS, MOST_STRENGTH = 900, 12, 4, 20
UNITS, PENALTY, LAMBDA, SWEEPS = 6, 0.1, 0.8, 4


class Played(NamedTuple):
    """One game, with a row for each turn that was kept. What follows a decided position is a game apart."""

    setting: str  # none for such a sequel
    names: list[str]
    inputs: Floats  # turn, seat, input
    present: Any  # turn, seat
    strayed: Any  # turn
    won: Floats  # seat
    steps: int
    seconds: float


def stray(game: rk.Game, rng: Random) -> None:
    """Play the turn in a style, or play into it and then one of the moves that the coach would try."""
    turn, styles = game.moment.turn, [*styles_of(game.variant)]
    if game.position.player is not None and rng.random() < 0.5:
        bots = ["planner"] * len(game.players)
        bots[game.position.player] = rng.choice([styles[0], rng.choice(styles)])
        game.run(bots, until="turn")
    while not game.result and game.moment.turn == turn:
        if game.waits_for is not None and rng.random() < 0.35:
            tried = [*islice(lines(game.view(game.waits_for), 0), STRAY_MOVES)]
            return game.play(rng.choice(tried).moves[0])
        game.step("planner")
    return None


def play(name: str, number: int) -> list[Played]:
    variant, rng = find_variant(name), Random(number)
    settings = COOPERATIVE if variant.cooperative else COMPETITIVE
    preset, players = settings[number % len(settings)]
    game = rk.new_game(name, players, preset=preset, seed=SEEDS + number)
    game.run("planner", until="turn")
    first = int(STRAY_ROUNDS ** rng.random())
    straying = range(first, first + 2 * (rng.random() < STRAYING))
    played = record(game, f"{preset} {players}", straying, rng)
    if game.result:
        return [played]
    if rng.randrange(ODDS):
        return [played._replace(won=played.won.round())]
    sequel = record(game, "", range(0), rng)
    return [played._replace(won=np.array([reweighted(played.won[0], sequel.won[0])])), sequel]


def record(game: rk.Game, setting: str, straying: range, rng: Random) -> Played:
    """Play to the end. With a setting, stop where the game is decided, and give that chance as `won`."""
    judge, seats = Evaluation(game.view(None).rules), range(1 if game.variant.cooperative else 6)
    inputs, present, strayed, names, steps, seconds = [], [], [], [], 0, 0.0
    while not game.result:
        rules, turn = game.setup.rules(game.position), game.moment.turn
        # Which turns are kept depends on the round alone: by a game's length, it would depend on its outcome.
        if rules.position.round in straying or rng.random() < (10 / rules.position.round) ** 2:
            rows = {seat: judge.features(rules, seat) for seat in judge.seats(rules)}
            # New features have no network yet, and the judge's stand-in calls most games won.
            may_stop = setting and game.variant.cooperative and judge.network(rows[0])
            if may_stop and inputs and is_decided(game, chance := chance_now(game, judge, 0)):
                break
            names = [*next(iter(rows.values()))]
            inputs.append([[*rows.get(seat, dict.fromkeys(names, 0)).values()] for seat in seats])
            present.append([seat in rows for seat in seats])
            strayed.append(rules.position.round in straying and rng.random() < STRAY)
            if strayed[-1]:
                stray(game, rng)
        if not game.result and game.moment.turn == turn:
            before, began = game.steps, time.process_time()
            game.run("planner", until="turn")
            seconds += time.process_time() - began
            steps += game.steps - before
    won = np.zeros(len(seats))
    for seat in seats[: len(game.players)]:
        won[seat] = outcome(game, seat) if game.result else chance
    arrays = np.array(inputs), np.array(present), np.array(strayed), won / max(won.sum(), 1)
    return Played(setting, names, *arrays, steps, seconds)


class Sample:
    """Games as arrays, with a row of inputs for each seat that was present in each turn."""

    def __init__(self, games: list[Played]) -> None:
        self.present = np.concatenate([game.present for game in games])
        rows = np.concatenate([game.inputs for game in games])[self.present]
        self.center, self.scale = rows.mean(axis=0), np.where(rows.std(axis=0) > 1e-4, rows.std(axis=0), 1)
        self.rows = np.column_stack([(rows - self.center) / self.scale, np.ones(len(rows))])
        self.won = np.concatenate([np.tile(game.won, (len(game.inputs), 1)) for game in games])
        self.strayed = np.concatenate([game.strayed for game in games])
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

    def returns(self, scores: Floats, decay: float) -> Floats:
        """They stop at a stray move, since the evaluation is of what planners would make of a position."""
        chances, targets = self.chances(scores), self.won.copy()
        starts = np.array([0, *self.ends[:-1]])
        for back in range(2, max(self.ends - starts) + 1):
            turns = (self.ends - back)[self.ends - back >= starts]
            onward = decay * ~self.strayed[turns + 1, None]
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

    def rescale(self, scores: Floats, targets: Floats) -> Floats:
        return minimize(lambda x: self.loss(x[0] * scores + x[1], targets, ~self.strayed)[0], [1, 0]).x

    def fit(self) -> tuple[Floats, Floats]:
        """The two layers. Last, their scale and level are fitted to the farthest returns."""
        weights = np.random.default_rng(0).uniform(0, 0.1, self.rows.shape[1] * (1 + UNITS) + UNITS)
        weights[-2 * UNITS : -UNITS] = np.linspace(-2, 2, UNITS)  # so that the units differ
        weights = self.descend(weights, self.won, ~self.strayed)
        for _ in range(SWEEPS):
            weights = self.descend(weights, self.returns(self.forward(weights)[0], LAMBDA), ~self.strayed)
        scores = self.forward(weights)[0]
        scale, level = 1.0, 0.0
        for _ in range(SWEEPS):
            scale, level = self.rescale(scores, self.returns(scale * scores + level, 1))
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
        games=dict(sorted(Counter(game.setting for game in games if game.setting).items())),
        pace=int(round(sum(game.steps for game in games) / sum(game.seconds for game in games), -2)),
        strength=0,
    )


def strength(name: str) -> float:
    """How many whole games the fit is worth in one position, from how its errors there agree between them."""
    agreement = variance = 0.0
    for number in range(POSITIONS):
        game = usual_game(name, 2 * SEEDS + number)
        for _ in range(int(LATEST_ROUND ** Random(number).random())):
            game.run("planner", until="round")
        game.run(until="decision")
        if not game.result:
            rollouts, found = Rollouts(game.view(game.waits_for), number), list[LongRollout]()
            for _ in range(REPEATS):
                deque(rollouts.play_long(Line(()), found, math.inf), 0)
            agreement += fmean((a.late - a.early) * (b.late - b.early) for a, b in combinations(found, 2))
            variance += fmean(a.early * (1 - b.early) for a, b in permutations(found, 2))
    return round(variance / max(agreement, variance / (1 + MOST_STRENGTH)) - 1, 1)


def store(name: str, network: Network) -> None:
    stored = msgspec.json.decode(FILE.read_bytes()) | {find_variant(name).title: network}
    rows = (msgspec.json.encode({title: stored[title]})[1:-1] for title in sorted(stored))
    FILE.write_bytes(b"{\n" + b",\n".join(rows) + b"\n}\n")
    evaluation.networks.cache_clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", default=rk.games())
    parser.add_argument("--games", type=int, default=600)
    parser.add_argument("--keep", type=Path)
    arguments = parser.parse_args()
    for name in arguments.names:
        kept = arguments.keep and arguments.keep / f"{name.replace('/', '-')}.pickle"
        games = [Played(*each) for each in pickle.loads(kept.read_bytes())] if kept and kept.exists() else []
        numbers = range(sum(bool(game.setting) for game in games), arguments.games)
        games += [game for number in numbers for game in play(name, number)]
        if kept:
            kept.write_bytes(pickle.dumps(list(map(tuple, games))))
        store(name, network := fit([game for game in games if game.names]))
        store(name, replace(network, strength=strength(name)))
        print(f"{name}: {arguments.games} games, {time.process_time():.0f} CPU seconds so far", flush=True)


if __name__ == "__main__":
    main()
