"""Games between planners, for fitting and measuring the coach.

A team's decided game can drag on for 200 rounds, so these use Russian roulette: one in ODDS of such games is
played out, and an upset in it counts so many times. That leaves means unbiased.
"""

from random import Random

import riskkit as rk
from riskkit.coach.evaluation import Evaluation, outcome
from riskkit.coach.rollouts import DECIDED
from riskkit.engine.setup import find_variant

FIRST_ROUND, ODDS = 5, 5


def usual_game(name: str, seed: int, preset: str = "balanced") -> rk.Game:
    """The game that the coach is measured in: three players and the preset against a horde, or else four."""
    team = find_variant(name).cooperative
    return rk.new_game(name, 3 if team else 4, preset=preset if team else None, seed=seed)


def chance_now(game: rk.Game, evaluation: Evaluation, seat: int) -> float:
    """At the start of a turn."""
    return evaluation.judge(game.setup.rules(game.position), seat)[0]


def is_decided(game: rk.Game, chance: float) -> bool:
    late = game.variant.cooperative and game.position.round >= FIRST_ROUND
    return late and min(chance, 1 - chance) < DECIDED


def reweighted(chance: float, won: float) -> float:
    """What a decided game counts as, if it was played out. If not, it counts as its likely outcome."""
    return round(chance) + ODDS * (won - round(chance))


def play_out(game: rk.Game, evaluation: Evaluation, seat: int, rng: Random) -> tuple[float, dict[int, float]]:
    """Let planners finish a game from the start of a turn.

    Gives a result whose mean is the seat's chance, and what the evaluation said on the way, by round.
    """
    said = {}
    while not game.result:
        said[game.position.round] = chance = chance_now(game, evaluation, seat)
        if is_decided(game, chance):
            if rng.randrange(ODDS):
                return round(chance), said
            game.run("planner")
            return reweighted(chance, outcome(game, seat)), said
        game.run("planner", until="round")
    return outcome(game, seat), said
