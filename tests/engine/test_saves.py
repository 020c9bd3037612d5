"""Saves open whole, or say exactly why they cannot."""

import json
import os
import warnings
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import riskkit as rk
from riskkit.engine import saves
from riskkit.engine.saves import dump_game, parse_game
from tests.harness import state


@cache
def saved(name="apocalyte/zombies"):
    game = rk.new_game(name, ["Zoë", "<b>x</b>", "{0}"], seed=3)
    game.run(until="round")
    game.run(until="turn")
    for _ in range(3):
        game.step()
    return dump_game(game)


def edited(**changes):
    return json.dumps({**json.loads(saved()), **changes}).encode()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_save_that_an_editor_rewrote_opens_the_same(encoding):
    text = json.dumps(json.loads(saved()), indent=1, ensure_ascii=False).replace("\n", "\r\n") + "\r\n\r\n"
    game, clean = parse_game(text.encode(encoding)), parse_game(saved())
    assert (state(game), game.players, game.log) == (state(clean), clean.players, clean.log)


def test_a_loaded_game_undoes_into_earlier_turns():
    game = parse_game(saved())
    end = state(game)
    steps = game.steps
    for _ in range(40):
        game.undo()
    while game.steps < steps:
        game.step()
    assert state(game) == end


def test_every_option_is_spelled_out_and_a_custom_board_is_embedded(tmp_path):
    ring = {name: {"borders": [after]} for name, after in zip("ABCD", "BCDA", strict=True)}
    game = rk.new_game("apocalyte/aliens", 2, seed=1, board=rk.Board.from_dict({"territories": ring}))
    game.save(tmp_path / "game.json")
    assert json.loads((tmp_path / "game.json").read_text())["options"]["alien_growth"] == 2
    assert rk.load_game(tmp_path / "game.json").board == game.board


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (lambda: saved()[:500], "cut short"),
        (lambda: b"", "cut short"),
        (lambda: b"\x89PNG\r\n\x1a\n\x00\x00", "not JSON"),
        (lambda: b'{"cells": []}', "not a saved game"),
        (lambda: edited(version=2), "version is 2.*upgrade"),
        (lambda: edited(seed="one"), r"Expected `int`.*\$.seed"),
        (lambda: edited(game="chess"), "no game 'chess'"),
        (lambda: edited(board="../secret"), "neither a shipped map"),
        (lambda: saved().replace(b'"Peru"', b'"Preu"', 1), r"turns\[0\].*'Preu'"),
        (lambda: b"[" * 100_000, "nested deeper"),
    ],
)
def test_a_broken_save_names_the_file_and_the_cause(data, message):
    with pytest.raises(ValueError, match=f"Cannot open x.json: .*{message}"):
        parse_game(data(), "x.json")


def test_a_save_past_the_size_limit_is_refused_unread(tmp_path):
    with open(tmp_path / "huge.json", "wb") as file:
        file.truncate(saves.MAX_BYTES + 1)
    with pytest.raises(ValueError, match="the limit is"):
        rk.load_game(tmp_path / "huge.json")


def test_a_failed_write_keeps_the_old_save(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError("disk full")

    (path := tmp_path / "game.json").write_bytes(saved())
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match="disk full"):
        rk.new_game("classic").save(path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (saved(), [path])


def places(data, path=()):
    yield path
    if isinstance(data, dict | list):
        keys = list(data) if isinstance(data, dict) else range(len(data))
        for key in keys if isinstance(data, dict) and len(keys) < 30 else {*keys[:1], *keys[-1:]}:
            yield from places(data[key], (*path, key))


ODD = [
    None,
    True,
    -1,
    0,
    1,
    7,
    10**30,
    0.5,
    "",
    "Peru",
    "{x}",
    [],
    [None],
    [0, 0],
    ["Peru"],
    {},
    {"Peru": 1},
    ...,
]


@pytest.mark.parametrize(
    "name", ["apocalyte/aliens", "apocalypse/plague", "classic", "devastation", "blitzkrieg", "space"]
)
@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(random=st.randoms(use_true_random=True))
def test_a_mutated_save_opens_and_plays_or_raises_a_value_error(name, random):
    data = json.loads(saved(name))
    *parents, key = random.choice(sorted(places(data), key=str)[:-1] or [()]) or ("turns",)
    parent = data
    for step in parents:
        parent = parent[step]
    parent[key] = random.choice(ODD)
    if parent[key] is ...:
        del parent[key]
    with warnings.catch_warnings(action="ignore"):
        try:
            game = parse_game(json.dumps(data).encode(), "x.json")
        except ValueError as error:
            assert str(error).startswith("Cannot open x.json: ")
            return
        assert all(isinstance(event.text, str) for event in game.log)
        game.fork(step=0).view(None).rules.scene()
        game.run(until="turn")
        assert parse_game(dump_game(game)).position == game.position
