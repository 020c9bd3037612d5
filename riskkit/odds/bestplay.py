"""A battle in which both sides make every choice for the sake of the whole battle."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from riskkit.odds.counting import Array, Pair
from riskkit.odds.ground import Ground, moves_of
from riskkit.odds.policy import Policy
from riskkit.odds.rounds import Round
from riskkit.odds.rules import Combat

MOST_STATES = 50_000
MOST_REROLL_WORK = 5_000_000  # states times matchups of hands: 60 armies a side with the usual dice
MOST_REFINEMENTS = 50


def defense_options(
    combat: Combat, attackers: int, defenders: int, attack_dice: int | None = None
) -> dict[int, Round]:
    """The round for each number of dice that the defender may choose, the most first."""
    most = len(combat.round(attackers, defenders).defense_sides)
    return {dice: combat._build_round(attackers, defenders, attack_dice, dice) for dice in range(most, 0, -1)}


def _has_choices(round: Round) -> bool:
    return any(pool.reroll and not pool.reroll.forced for pool in round.pools)


class _Option(NamedTuple):
    """A round that can be fought, and the chance of each loss other than none for each result of its dice."""

    round: Round
    losses: list[Pair]
    chances: Array
    changes: Array


def _option(round: Round) -> _Option:
    results = [round.losses_from(got) for got in round._policy.results]
    losses = sorted({lost for each in results for lost in each} - {(0, 0)})
    chances = np.array([[float(each[lost]) for lost in losses] for each in results])
    return _Option(round, losses, chances, chances.sum(axis=1))


class BestPlay:
    """The attacker's chance to win from each state. With `defender_picks`, that side chooses its dice."""

    def __init__(self, combat: Combat, retreat_at: int, goal: int, defender_picks: bool) -> None:
        self.combat, self.defender_picks = combat, defender_picks
        self.ground = Ground(combat, 0, 0, retreat_at, goal)
        self.wins: dict[Pair, float] = {}
        self._options: dict[tuple[int, int, int], list[_Option]] = {}
        self._kind = moves_of(combat, False, True).kind

    def _options_at(self, state: Pair) -> list[_Option]:
        if (kind := self._kind(*state)) not in self._options:
            rounds = list(defense_options(self.combat, *state).values())
            self._options[kind] = [
                _option(round) for round in (rounds if self.defender_picks else rounds[:1])
            ]
        return self._options[kind]

    def after(self, state: Pair, losses: Pair) -> Pair:
        return (
            state[0] - losses[0] + self.ground.attacker_gains * losses[1],
            state[1] - losses[1] + self.ground.defender_gains * losses[0],
        )

    def solve(self, start: Pair, first: Round) -> None:
        """Work out `start`, and every state that a `first` round from it can lead to."""
        states = Ground(self.combat, *start).most_states
        matchups = first.pools[0].hand_count * first.pools[1].hand_count
        if states > MOST_STATES or (_has_choices(first) and states * matchups > MOST_REROLL_WORK):
            raise ValueError(
                "Best play for a whole battle goes up to about 60 armies a side with optional re-rolls and "
                "200 without, fewer with conversions or more dice. Use aim='round' for larger battles."
            )
        waiting = [start, *self._next(start, [_option(first)])]
        while waiting:
            if (state := waiting.pop()) in self.wins:
                continue
            if (verdict := self.ground.verdict(*state)) != "undecided":
                self.wins[state] = float(verdict == "win")
                continue
            if unknown := [
                each for each in self._next(state, self._options_at(state)) if each not in self.wins
            ]:
                waiting += [state, *unknown]
            else:
                self._settle(state)

    def _next(self, state: Pair, options: list[_Option]) -> list[Pair]:
        return [self.after(state, losses) for option in options for losses in option.losses]

    def _winning(self, state: Pair, option: _Option) -> Array:
        """For each result of the dice, the chance that it changes something and a win follows."""
        return np.asarray(option.chances @ [self.wins[later] for later in self._next(state, [option])])

    def policy(self, state: Pair, round: Round) -> Policy:
        """The re-rolls that serve each side best in this state."""
        option = _option(round)
        return self._policy(option, self._winning(state, option), self.wins[state])

    def _policy(self, option: _Option, winning: Array, if_unchanged: float) -> Policy:
        if not _has_choices(option.round):
            return option.round._policy
        gains = winning - option.changes * if_unchanged
        worth = dict(zip(option.round._policy.results, gains / (abs(gains).max() or 1), strict=True))
        return Policy(option.round, lambda own, got: (-worth[got] if own else worth[got],))

    def _settle(self, state: Pair) -> None:
        """A round that changes nothing comes back to this state, so its value is guessed and then refined."""
        options = [(option, self._winning(state, option)) for option in self._options_at(state)]
        ways = np.array(list(options[0][0].round.pools[0].hands.values()), float)
        idles = any(option.changes.min() < 1 - 1e-12 for option, _ in options)
        win = 0.0
        for _ in range(MOST_REFINEMENTS if idles else 1):
            guess, by_hand = win, []
            for option, winning in options:
                results = self._policy(option, winning, guess).chances_by_attack_hand
                by_hand.append((results @ winning, results @ option.changes))
            table = np.array(by_hand)  # indexed [option, winning or changing, attack hand]
            picks = (table[:, 0] - guess * table[:, 1]).argmin(axis=0)
            wins, changes = ways @ table[picks, :, np.arange(len(ways))]
            win = min(float(wins / changes), 1.0) if changes else 0.0
            if abs(win - guess) <= 1e-14 * guess:
                break
        self.wins[state] = win


best_play = lru_cache(maxsize=16)(BestPlay)
