"""Scores, standings and the season's file."""

import json

import pytest

import riskkit as rk
from riskkit.devastation import Season, load_season, score
from tests.classic.positions import lands

PLAYERS = ["Nørth", "<b>South</b>", "East"]


def won_by(*seats, seed=1):
    held = [{home: 1} if seat in seats else {} for seat, home in enumerate(["Peru", "Japan", "Egypt"])]
    alliances = [{"members": seats}] * (len(seats) > 1)
    position = lands(*held, alliances=alliances, player=seats[0])
    return rk.new_game("devastation", PLAYERS, seed=seed, position=position)


@pytest.fixture
def season():
    season = Season("League <i>1</i>")
    season.record(won_by(0))
    season.record(won_by(1, 2))
    season.enter(["east ", "NØRTH", "West"], winners=["East", "west"], mission=True)
    return season


def test_standings_add_up_by_name_and_ties_share_a_rank(season):
    assert season.standings == [
        (1, "Nørth", 10, 3, 1),
        (1, "East", 10, 3, 2),
        (3, "<b>South</b>", 5, 2, 1),
        (3, "West", 5, 1, 1),
    ]
    assert season.to_frame().points.sum() == 30
    assert "<b>South" not in season._repr_html_()
    assert "<i>" not in season._repr_html_()


def test_an_undecided_game_counts_and_scores_nothing():
    game = rk.new_game("devastation", 2, seed=1, max_rounds=1)
    game.run("rush")
    assert score(game) == {"Blue": 0, "Orange": 0}


def test_a_game_counts_once_even_after_saving(season, tmp_path):
    season.save(tmp_path / "season.json")
    season = load_season(tmp_path / "season.json")
    with pytest.raises(ValueError, match="as game 2"):
        season.record(won_by(1, 2))
    season.record(won_by(1, 2, seed=2))
    season.undo()
    assert len(season.games) == 3


@pytest.mark.parametrize(
    ("act", "words"),
    [
        (lambda season: season.record(rk.new_game("devastation")), "not over"),
        (lambda season: season.record(rk.new_game("classic")), "Only a game of Devastation"),
        (lambda season: season.enter(["A"]), "2 to 6 players"),
        (lambda season: season.enter(["A", "a"]), "different names"),
        (lambda season: season.enter(4), "list of names"),
        (lambda season: season.enter(["A", 1]), "Name each player"),
        (lambda season: season.enter(["North", "South"], "Nort"), "Did you mean 'North'"),
    ],
)
def test_a_bad_entry_is_refused_and_loses_nothing(season, act, words):
    before = season.games
    with pytest.raises(ValueError, match=words):
        act(season)
    assert season.games == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_an_editor_saved_it(season, tmp_path, encoding):
    season.save(path := tmp_path / "season.json")
    path.write_text(path.read_text("utf-8").replace(": 10", ": 10.0") + "\n\n", encoding, newline="\r\n")
    again = load_season(path)
    assert (again.name, again.games) == (season.name, season.games)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: text[:90], "cut short"),
        (lambda text: "[" * 100_000, "nested too deeply"),
        (lambda text: "[]", "not a season"),
        (lambda text: json.dumps(json.loads(text) | {"version": 2}), "format version is 2"),
        (lambda text: text.replace('"points": 10', '"points": -1'), r"games\[0\].players\[0\].points"),
        (lambda text: text.replace("West", "EAST"), "in game 3: .* different names"),
    ],
)
def test_a_spoiled_file_names_the_cause(season, tmp_path, spoil, words):
    season.save(path := tmp_path / "season.json")
    path.write_text(spoil(path.read_text("utf-8")), "utf-8")
    with pytest.raises(ValueError, match=f"Cannot open season.json: .*{words}"):
        load_season(path)
