from collections import Counter
from random import Random

import pytest

import riskkit as rk
from tests.study.toy import FLOOD, RACE, Dawdle, Throw, eager, idle


@pytest.mark.parametrize(("bots", "players"), [(2, 2), (4, 4), (2, 3), (5, 3), (6, 4)])
def test_every_bot_has_every_seat_equally_often(bots, players):
    entrants = {f"bot{n}": eager for n in range(bots)}
    found = rk.tournament(RACE, entrants, games=bots * players * 2, players=players, jobs=1, needs=1)
    tables = [table.split(", ") for table in found.to_frame().bots]
    seated = Counter(each for table in tables for each in enumerate(table))
    assert len(seated) == bots * players and len(set(seated.values())) == 1
    assert all(len(set(table)) == min(bots, players) for table in tables)


def test_rotation_cancels_the_first_seats_edge():
    found = rk.tournament(RACE, [eager, "random", "random", "planner"], games=40, jobs=1, needs=1)
    assert list(found.by_bot)[-1] == "random"
    assert found.by_seat[0].value > 0.5 > found.by_bot["eager"].value
    assert "par is 50%" in repr(found)


def test_a_cooperative_tournament_gives_each_bot_the_same_seeds():
    found = rk.tournament(FLOOD, [idle, eager], games=12, jobs=1, max_rounds=4)
    seeds = found.to_frame().groupby("bots").seed.apply(list)
    assert seeds["idle, idle, idle"] == seeds["eager, eager, eager"]
    standings = found.standings()
    assert (list(standings.bot), list(standings.games)) == (["eager", "idle"], [12, 12])
    assert standings.win_rate[0] > standings.win_rate[1] == 0
    assert found.game(0).result.outcome == "undecided"


def test_one_broken_bot_does_not_stop_the_class():
    with pytest.warns(UserWarning, match="'lambda 2'"):
        found = rk.tournament(RACE, [lambda v, r: Throw(), lambda v, r: 1 / 0, eager], 30, 2, jobs=1)
    assert found.standings().set_index("bot").faults.to_dict() == {
        "lambda": 0,
        "eager": 0,
        "lambda 2": len(found.faults),
    }
    assert found.won == 30 - len(found.faults) >= 10


def test_a_policy_tries_its_score_then_its_kinds_then_another_bot():
    def moves(bot):
        game = rk.new_game(RACE, 2, seed=1)
        return bot(game.view(0), Random(0))

    assert moves(rk.policy("dawdle", "throw")) == Dawdle()
    assert moves(rk.policy("dawdle", score=lambda view, move: move == Throw())) == Throw()
    assert moves(rk.policy("dawdle", score=lambda view, move: None)) == Dawdle()
    assert moves(rk.policy("roll", otherwise="planner")) == Throw()
