import json
from dataclasses import replace
from xml.etree import ElementTree

import pandas as pd
import pytest

import riskkit as rk
from riskkit.cli import main
from riskkit.commands import balance
from riskkit.engine import setup
from riskkit.study.balance import Cell, play_cell, tally
from tests.study.toy import FLOOD, RACE, eager, idle

PAGE = "Caf\xe9 prose.\r\n<!-- balance:planner -->\r\nold\r\n<!--/Balance: PLANNER-->\r\nAfter.\r\n"


@pytest.fixture
def toys(monkeypatch):
    race = replace(RACE, bots={"planner": eager, "rush": idle})
    monkeypatch.setattr(setup, "_VARIANTS", {"flood": FLOOD, "race": race})


def report(page, *more):
    return main(["balance", str(page), "--games", "8", "--jobs", "1", *more])


def counts(page):
    return json.loads(page.with_suffix(".json").read_text())


def test_simulate_prints_and_writes_what_the_function_gives(toys, tmp_path, capsys):
    words = "simulate FLOOD --games 12 --players 2 --seed 5 --jobs 1 --preset balanced --set Shuffled=True"
    assert main([*words.split(), "max_rounds=2", "--csv", str(tmp_path / "games.csv")]) == 0
    study = rk.simulate(FLOOD, 12, 2, seed=5, jobs=1, needs=5, shuffled=True, max_rounds=2)
    assert capsys.readouterr().out == f"{study}\n"
    assert list(pd.read_csv(tmp_path / "games.csv").steps) == list(study.to_frame().steps)


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("race --bots planner,rush --tournament", 0, "par is 50%"),
        ("race --set broken=true", 1, "step 0: the rules failed"),
        ("rice", 2, "Did you mean 'race'"),
        ("race --set needs", 2, "OPTION=VALUE"),
        ("race --set needs=many", 2, "needs='many' is not allowed"),
        ("race --set seed=1", 2, "no Race option 'seed'"),
        ("race --csv nowhere/games.csv", 2, "folder that exists"),
    ],
)
def test_simulate_says_what_happened(toys, capsys, words, status, message):
    assert main(["simulate", "--games", "4", "--jobs", "1", *words.split()]) == status
    assert message in "".join(capsys.readouterr())


def test_a_new_report_has_every_table_and_the_figure(toys, tmp_path):
    page = tmp_path / "my page.md"
    assert report(page) == 0
    text, rate = page.read_text(), rk.simulate(FLOOD, 8, 3, seed=2210, jobs=1, preset="balanced").win_rate
    assert f"| **{rate.value:.0%}** ({rate.low * 100:.0f}&ndash;{rate.high * 100:.0f}) | `needs=5` |" in text
    assert all(word in text for word in ("4 players", "rush bots", "Seat 3", "Plays fourth", "my%20page.svg"))
    assert counts(page)["race, 4 players, against rush"]["counts"]["planner"] == 8
    dots = ElementTree.parse(page.with_suffix(".svg")).findall("{*}circle")
    assert float(dots[-1].get("cx")) == pytest.approx(180 + 540 * rate.value, abs=0.1)
    assert report(page, "--resume") == 0 and page.read_text() == text


def test_only_the_marked_parts_change(toys, tmp_path):
    page = tmp_path / "balance.md"
    page.write_bytes(PAGE.encode("cp1252"))
    assert report(page, "--only", "Flood", "--players", "2") == 0
    before, after = PAGE.split("old")
    text = page.read_bytes().decode("cp1252")
    assert text.startswith(before) and text.endswith(after) and "| Flood | **" in text
    assert "old" not in text and "\n" not in text.replace("\r\n", "")


def test_an_interrupt_keeps_finished_cells_and_a_subset_keeps_the_rest(toys, tmp_path, monkeypatch):
    page, played = tmp_path / "balance.md", []

    def stop(game):
        raise KeyboardInterrupt

    def impatient(cell, *rest):
        played.append(cell.key)
        return rk.simulate(FLOOD, 8, jobs=1, measure=stop) if len(played) == 3 else play_cell(cell, *rest)

    monkeypatch.setattr(balance, "play_cell", impatient)
    assert report(page) == 130
    assert list(counts(page)) == played[:2] and "| Flood | **" in page.read_text()
    assert report(page, "--resume") == 0
    assert played[3:] == list(counts(page))[2:]
    assert report(page, "--only", "race", "--games", "4", "--max-rounds", "9") == 0
    assert {(key[:4], each["games"]) for key, each in counts(page).items()} == {("floo", 8), ("race", 4)}
    assert "4 to 8 games" in page.read_text() and "9 to 200 rounds" in page.read_text()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("balance.md", b"<!-- balance:seats --> prose", "and then"),
        ("balance.md", b"<!-- balance:seats --> prose <!-- /balance:order -->", "and then"),
        ("balance.md", b"<!-- balance:seat --><!-- /balance:seat -->", "Did you mean 'seats'"),
        ("balance.md", "prose".encode("utf-16"), "UTF-8"),
        ("balance.json", b"[1]", "no balance counts"),
    ],
)
def test_a_bad_file_is_refused_and_left_alone(toys, tmp_path, capsys, name, content, message):
    (tmp_path / name).write_bytes(content)
    assert report(tmp_path / "balance.md") == 2
    assert message in capsys.readouterr().err
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [content]


def test_devastations_sectors_are_counted(monkeypatch):
    devastation = setup.find_variant("devastation")
    quick = replace(devastation, bots={"planner": devastation.bots["rush"]})
    monkeypatch.setitem(setup._VARIANTS, "devastation", quick)
    cell = Cell("devastation", "sectors", 4)
    study = play_cell(cell, 1, 0, 1)
    wins = [count for name, count in tally(cell, study).counts.items() if name.startswith("sector")]
    assert len(wins) == 4 and sum(wins) == len(study.game(0).result.winners) > 0
