"""Saves that a release wrote open in every later one. Never rewrite the files in tests/saves; add to them."""

import json
from pathlib import Path

import pytest

import riskkit as rk

FOLDER = Path(__file__).parent.parent / "saves" / "version-1"
CORRECTED = FOLDER / "corrected-rule.json"  # its last turn moves every army out of a territory
KEPT = sorted(set(FOLDER.glob("*.json")) - {CORRECTED})


def story(path):
    return [event["text"] for turn in json.loads(path.read_bytes())["turns"] for event in turn["log"]]


def test_every_game_has_one():
    assert {json.loads(path.read_bytes())["game"] for path in KEPT} >= set(rk.games())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("path", KEPT, ids=lambda path: path.stem)
def test_a_kept_save_opens_whole_and_plays_on(path):
    saved, game = json.loads(path.read_bytes()), rk.load_game(path)
    assert game.position.to_dict().items() >= saved["position"].items()
    finished = [event["text"] for turn in saved["turns"][:-1] for event in turn["log"]]
    assert [event.text for event in game.log][: len(finished)] == finished
    assert game.fork(step=0).steps == 0
    game.run("planner", until="round")
    assert game.result or game.position.round > saved["position"]["round"]


def test_a_move_that_is_no_longer_legal_opens_at_its_turns_start(tmp_path):
    with pytest.warns(UserWarning, match="rule has been corrected"):
        game = rk.load_game(CORRECTED)
    assert game.position.to_dict() == json.loads(CORRECTED.read_bytes())["turns"][-1]["position"]
    assert [event.text for event in game.log][: len(story(CORRECTED))] == story(CORRECTED)
    game.run("planner", until="round")
    game.save(tmp_path / "again.json")
    assert rk.load_game(tmp_path / "again.json").log == game.log
