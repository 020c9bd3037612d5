"""Each player's chance to win as a turn begins, from a small network over the planner's features.

`tools/fit_evaluation.py` fits the networks to games between planners.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any, TypeAlias

import msgspec
import numpy as np
from numpy.typing import NDArray

from riskkit.engine import Game, Planner, Rules, Setup, Variant
from riskkit.engine.bots import bots_of
from riskkit.engine.setup import make_setup

Floats: TypeAlias = NDArray[np.float64]
Features: TypeAlias = Mapping[str, float]

CONTEXT = ("round", "players", "balanced")  # inputs beside the planner's features
# How far off the log odds may be: at best, and for rules that no network was fitted to.
LEAST_DOUBT, UNFITTED = 0.15, 1.5
USUAL_PACE, USUAL_STRENGTH, USUAL_TERRITORIES = 7000, 2, 42
WORTH_SCALE = 3  # the log odds of a player who has everything, where nothing was fitted


@dataclass(frozen=True)
class Network:
    """A linear score with a few tanh units beside it, over standardized inputs."""

    features: list[str]
    center: list[float]
    scale: list[float]
    first: list[list[float]]  # a row for each input and the constant; column 0 is the linear part
    second: list[float]
    games: dict[str, int]  # that it was fitted to, by `setting`
    pace: int  # the planners' steps in a second, which turns effort into work without a clock
    strength: float  # the whole games that would tell as much about one position's chance

    @cached_property
    def _arrays(self) -> tuple[Floats, ...]:
        return tuple(map(np.array, (self.center, self.scale, self.first, self.second)))

    def scores(self, inputs: Floats) -> Floats:
        """The log odds for each row of inputs."""
        center, scale, first, second = self._arrays
        sums = ((inputs - center) / scale) @ first[:-1] + first[-1]
        scores: Floats = sums[..., 0] + np.tanh(sums[..., 1:]) @ second
        return scores


@cache
def networks() -> dict[str, Network]:
    """The fitted networks, by the game's title."""
    data = files("riskkit.coach").joinpath("evaluations.json").read_bytes()
    return msgspec.json.decode(data, type=dict[str, Network])


def planner_of(variant: Variant) -> Planner:
    """The game's planner. One that is a plain function has no features."""
    planner = bots_of(variant).get("planner")
    return planner if isinstance(planner, Planner) else Planner()


def setting(setup: Setup) -> str | None:
    """A shipped game's preset and number of players, or None if anything else was changed."""
    variant, players = setup.variant, len(setup.players)
    if not variant.shipped or setup.board != make_setup(variant, players, None, None, "auto", {}).board:
        return None
    for preset in ("default", *(["balanced"] if "balanced" in variant.presets else [])):
        if make_setup(variant, players, None, preset, "auto", {}).options == setup.options:
            return f"{preset} {players}"
    return None


def logistic(score: Any) -> Any:
    return 0.5 + 0.5 * np.tanh(score / 2)


def shifted(chance: Any, log_odds: Any) -> Any:
    """A chance with its odds multiplied by exp(log_odds). 0 and 1 stay as they are."""
    odds = chance * np.exp(log_odds)
    return odds / (odds + 1 - chance)


class Evaluation:
    """Judges positions of the game that `rules` are from.

    `doubt` is the standard error of its log odds over all positions, and `strength` how well it knows one.
    """

    def __init__(self, rules: Rules[Any, Any]) -> None:
        setup, self._title = rules.setup, rules.title
        self._measure, self._cooperative = planner_of(setup.variant).features, setup.variant.cooperative
        self._seats, self._found = len(setup.players), dict[tuple[str, ...], Network | None]()
        known, network = setting(setup), networks().get(self._title)
        # Other options are mostly tried because the default is too easy or too hard.
        self._balanced = self._cooperative and not (known or "").startswith("default")
        games = network.games.get(known or "", 0) if network else 0
        self.doubt = max(LEAST_DOUBT, 2 / math.sqrt(games)) if games else UNFITTED
        larger = max(len(setup.board.territories) / USUAL_TERRITORIES, 1)
        self.pace = (network.pace if network else USUAL_PACE) / larger
        self.strength = network.strength if network and games else USUAL_STRENGTH

    def features(self, rules: Rules[Any, Any], seat: int) -> Features:
        """The inputs for a seat, by name."""
        context = math.log1p(rules.position.round), self._seats, self._balanced
        return {
            **(self._measure(rules, seat) if self._measure else {}),
            **dict(zip(CONTEXT, context, strict=True)),
        }

    def network(self, features: Features, title: str = "") -> Network | None:
        """The game's own, or else that of a game with the same features, such as the one it extends."""
        if (key := (title, *features)) not in self._found:
            every = [networks().get(title or self._title), *networks().values()]
            self._found[key] = next((each for each in every if each and each.features == [*features]), None)
        return self._found[key]

    def seats(self, rules: Rules[Any, Any]) -> list[int]:
        """Those that get a score: the players who are left, or one for a cooperative team."""
        return [0] if self._cooperative else [seat for seat in rules.seats if rules.in_play(seat)]

    def judge(self, rules: Rules[Any, Any], seat: int) -> tuple[float, Features]:
        """The chance of a seat's team in a position with no blanks, and the seat's features."""
        seats, team = self.seats(rules), rules.team(seat)
        rows = {each: self.features(rules, each) for each in seats}
        if network := self.network(rows[seats[0]], rules.title):
            scores = network.scores(np.array([[*row.values()] for row in rows.values()]))
        else:
            scores = _worths(rules, seats)
        if not self._cooperative:
            return _share(scores, seats, team), rows.get(seat, {})
        if len(team) == self._seats:
            return float(logistic(scores[0])), rows[0]
        # The players must beat the horde, if it is still there, and then each other.
        left = [each for each in rules.seats if rules.in_play(each)]
        survival = float(logistic(scores[0])) if network else 1.0
        return survival * _share(_worths(rules, left), left, team), rows[0]


def _worths(rules: Rules[Any, Any], seats: list[int]) -> Floats:
    """Scores where no network applies."""
    tiles = rules.scene().tiles.values()
    pieces = len(tiles) + sum(stack.count for tile in tiles for stack in tile.stacks)
    return np.array([WORTH_SCALE * rules.worth(each) / pieces for each in seats])


def _share(scores: Floats, seats: list[int], team: tuple[int, ...]) -> float:
    odds = np.exp(scores - scores.max())
    return float(odds[[each in team for each in seats]].sum() / odds.sum())


def outcome(game: Game, seat: int) -> float:
    """1 if the seat's team has won a finished game, even if that player fell on the way."""
    assert game.result is not None
    team = game.setup.rules(game.position).team(seat)
    return float(any(each in game.result.winners for each in team))
