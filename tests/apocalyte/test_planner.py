"""Every scenario can be won, and a scenario of one's own works wherever a shipped one does."""

import pickle
from dataclasses import replace
from random import Random

import pytest

import riskkit as rk
from riskkit.variants.apocalyte.bot.decisions import plan
from riskkit.variants.apocalyte.bot.weights import PLAIN
from tests.apocalyte.helpers import Wolves
from tests.harness import check_conformance

GAMES = [name for name in rk.games() if name.startswith("apocalyte/")]


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_planners_win_where_random_play_does_not(name):
    assert rk.new_game(name, 4, seed=1, max_rounds=30).run("planner").outcome == "won"
    assert rk.new_game(name, 4, seed=1, max_rounds=15).run("random").outcome != "won"


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("board", ["teaching", "2210"])
def test_other_boards(name, board):
    check_conformance(name, 2, board=board, bot="planner", max_rounds=2, checks=0, setup="drafted")


def test_your_own_scenario_cannot_take_a_shipped_name():
    impostor = Wolves()
    impostor.name = "Apocalyte/Zombies"
    with pytest.raises(ValueError, match="is a shipped game"):
        rk.new_game(impostor)


@pytest.mark.slow
def test_your_own_scenario_plays_saves_and_calculates(tmp_path):
    game = check_conformance(Wolves(), 3, bot="planner", max_rounds=3, checks=2)
    game.save(tmp_path / "wolves.json")
    assert rk.load_game(tmp_path / "wolves.json", scenario=Wolves()).position == game.position
    assert pickle.loads(pickle.dumps(game)).log == game.log
    with pytest.raises(ValueError, match="scenario="):
        rk.load_game(tmp_path / "wolves.json")
    assert rk.roll(1, 1, rk.combat(Wolves(), horde="attacker"))[0, 1] == rk.roll(1, 1)[1, 0]
    assert rk.apocalyte.quarantine(3, 1, Wolves()).enters > 0


@pytest.mark.parametrize(
    ("scenario", "armies", "horde", "supplies"),
    [
        ("mutants", {"Peru": [36, 0], "Brazil": [0, 3]}, {"North Africa": 2}, {"Peru": 2}),
        ("mutants", {"Peru": [36, 0], "Brazil": [0, 9]}, {"Congo": 1}, {"Argentina": 1, "Venezuela": 1}),
        ("zombies", {"Argentina": [36, 0], "Peru": [0, 1]}, {"Eastern Australia": 1}, {"Argentina": 2}),
    ],
    ids=["past an ally", "supplies off the way", "across the map"],
)
@pytest.mark.parametrize("bot", ["planner", "planner/tuned"])
def test_a_large_stack_reaches_the_last_of_the_horde(bot, scenario, armies, horde, supplies):
    position = {"round": 2, "player": 0, "armies": armies, "horde": horde, "supplies": supplies}
    still = {"horde_moves": 0, f"{scenario[:-1]}_growth": 0, "reinforcements": 0}
    game = rk.new_game(f"apocalyte/{scenario}", 2, seed=1, position=position, max_rounds=12, **still)
    assert game.run(bot).outcome == "won"


@pytest.mark.parametrize("name", GAMES)
def test_passing_over_hopeless_moves_hardly_changes_the_choice(name):
    same = []
    for seed in (7, 8):
        game = rk.new_game(name, 3, seed=seed, max_rounds=6, preset="balanced")
        while not game.result:
            if game.position.round and game.prompt.kind in ("place", "move"):
                view = game.view(game.waits_for)
                same.append(plan(view, Random(0)) == plan(view, Random(0), replace(PLAIN, hope=None)))
            game.step("planner")
    assert len(same) > 20 and same.count(False) <= 1
