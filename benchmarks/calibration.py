"""Are the coach's chances right? It is asked in games between planners, which are then played out.

    python run.py python -m benchmarks.calibration [GAME ...] [--games 1500] [--asks 60] [--seed 1]

In each fifth of the range, this gives how many points more often the games were won than the coach said. The
evaluation is asked as every turn of some fixed rounds begins. `advise` costs far more, so it is asked in
other games until each fifth has had its share, and its best move is played out a few times with fresh dice.
A game's positions are alike, so the intervals go by games.
"""

import argparse
from random import Random
from statistics import fmean

import numpy as np

import riskkit as rk
from riskkit.coach.evaluation import Evaluation
from riskkit.engine.setup import find_variant
from riskkit.study.estimates import Z
from riskkit.study.runner import game_seed

ROUNDS = (1, 2, 3, 4, 6, 8, 11, 16, 23, 32)
SHARES = (0.6, 1, 1, 1, 0.6)  # outcomes vary less in the outer fifths, so those need fewer positions
ASKING = 0.5  # the chance of asking, where it may be
GAMES_AN_ASK = 3  # a fifth that is rarer than this stays short
# A team's lost game can drag on, so one in ODDS of the hopeless ones is played out, and counts so many times.
HOPELESS_ROUND, HOPELESS, ODDS = 8, 0.01, 5
# For each position: more where a game costs little against an advice.
PLAYOUTS = {"apocalyte/infection": 8, "apocalypse/meteors": 8, "apocalyte/zombies": 3}
PLAYOUTS |= dict.fromkeys(["apocalyte/mutants", "apocalyte/demons", "apocalypse/aliens"], 2)
USUAL_PLAYOUTS = 4
Said = list[tuple[int, float, float]]  # the game's seed, the chance, and the share of wins


def fifth_of(chance: float) -> int:
    return min(int(5 * chance), 4)


def chance_now(game: rk.Game, evaluation: Evaluation, seat: int) -> float:
    return evaluation.judge(game.setup.rules(game.position), seat)[0]


def wins(game: rk.Game, evaluation: Evaluation, seat: int, rng: Random) -> int:
    """Let planners finish a game that stands at the start of a turn."""
    weight = 1
    while game.variant.cooperative and not game.result:
        if game.position.round >= HOPELESS_ROUND and chance_now(game, evaluation, seat) < HOPELESS:
            weight = 0 if rng.randrange(ODDS) else ODDS
            break
        game.run("planner", until="round")
    return weight and weight * (seat in game.run("planner").winners)


def start(name: str, seed: int) -> tuple[rk.Game, Evaluation]:
    team = find_variant(name).cooperative
    game = rk.new_game(name, 3 if team else 4, preset="balanced" if team else None, seed=seed)
    game.run("planner", until="turn")
    return game, Evaluation(game.view(None).rules)


def judged(name: str, number: int, seed: int) -> Said:
    """What the evaluation says in one game."""
    game, evaluation = start(name, seed := game_seed("evaluation", seed, number))
    said, rng = [], Random(seed)
    while not game.result and (position := game.position).round <= ROUNDS[-1]:
        if position.round in ROUNDS:
            rules = game.setup.rules(position)
            said += [(seat, evaluation.judge(rules, seat)[0]) for seat in evaluation.seats(rules)]
            if game.variant.cooperative and position.round >= HOPELESS_ROUND and said[-1][1] < HOPELESS:
                break
        game.run("planner", until="turn" if position.round in ROUNDS else "round")
    won = {seat: wins(game, evaluation, seat, rng) for seat in dict(said)}
    return [(seed, chance, won[seat]) for seat, chance in said]


def follow(game: rk.Game, evaluation: Evaluation, effort: float, rng: Random) -> tuple[float, float]:
    """What the coach says of its best move, and what comes of it."""
    advice, won = rk.advise(game, seed=rng.getrandbits(32), effort=effort), []
    best, seat = advice.choices[0], advice.player
    bots = [best.bot if each == seat else "planner" for each in range(len(game.players))]
    for _ in range(PLAYOUTS.get(game.name, USUAL_PLAYOUTS)):
        fork = game.fork(rng.getrandbits(32))
        fork.play(best.move)
        if fork.moment.turn == game.moment.turn:
            fork.run(bots, until="turn")
        won.append(wins(fork, evaluation, seat, rng))
    return best.value.value, fmean(won)


def play(name: str, number: int, seed: int, effort: float, wanted: list[float]) -> Said:
    """Ask in one game, and strike its positions off those `wanted` for each fifth."""
    game, evaluation = start(name, seed := game_seed("calibration", seed, number))
    rng, said = Random(seed), []
    unasked = {fifth for fifth, count in enumerate(wanted) if count > 0}
    while unasked and not game.result and (position := game.position).round <= ROUNDS[-1]:
        turn, seat = game.moment.turn, position.player
        if position.round in ROUNDS and seat is not None and rng.random() < ASKING:
            if (fifth := fifth_of(chance := chance_now(game, evaluation, seat))) in unasked:
                unasked.remove(fifth)
                game.run(until="decision")
                if not game.result:
                    wanted[fifth] -= 1
                    said.append((seed, *follow(game, evaluation, effort, rng)))
            if game.variant.cooperative and chance < HOPELESS:
                break
        if not game.result and game.moment.turn == turn:
            game.run("planner", until="turn")
    return said


def fifths(said: Said) -> str:
    games, chances, won = map(np.array, zip(*said, strict=True))
    cells = []
    for fifth in range(5):
        inside = np.array([fifth_of(each) == fifth for each in chances])
        errors, (_, which) = (won - chances)[inside], np.unique(games[inside], return_inverse=True)
        if len(errors) < 20:
            cells.append("–")
            continue
        error = np.linalg.norm(np.bincount(which, errors - errors.mean())) / len(errors)
        cells.append(f"{100 * errors.mean():+.1f} ± {100 * Z * error:.0f}")
    return " | ".join(cells)


def advised(name: str, asks: int, seed: int, effort: float) -> Said:
    wanted, said = [asks * share for share in SHARES], []
    for number in range(GAMES_AN_ASK * asks):
        if max(wanted) > 0:
            said += play(name, number, seed, effort, wanted)
    return said


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", default=rk.games())
    parser.add_argument("--games", type=int, default=1500, help="for the evaluation")
    parser.add_argument("--asks", type=int, default=60, help="for advise, in each middle fifth")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--effort", type=float, default=0.05)
    arguments = parser.parse_args()
    every: Said = []
    for name in arguments.names:
        title, seed = find_variant(name).title, arguments.seed
        if said := [row for number in range(arguments.games) for row in judged(name, number, seed)]:
            print(f"| {title} | {arguments.games:,} | {fifths(said)} |", flush=True)
        if said := advised(name, arguments.asks, seed, arguments.effort):
            print(f"| {title}, `advise` | {len(said):,} | {fifths(said)} |", flush=True)
            every += said
    if every:
        print(f"| `advise`, in all of these | {len(every):,} | {fifths(every)} |")


if __name__ == "__main__":
    main()
