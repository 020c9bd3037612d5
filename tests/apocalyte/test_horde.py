"""How the horde moves and attacks, and quarantine."""

from fractions import Fraction

import pytest

import riskkit as rk
from tests.apocalyte.helpers import (
    NO,
    YES,
    at,
    hordes_turn,
    outcomes,
)
from tests.harness import script, start


def test_three_stacks_of_two_or_more_are_drawn():
    horde = {"Peru": 2, "Egypt": 3, "India": 4, "Alaska": 5, "Congo": 6, "Ural": 1}
    game = hordes_turn("demons", {"Congo": [1, 0]}, horde)
    assert outcomes(game) == {"Peru", "Egypt", "India", "Alaska"}
    assert "card" not in script(game, "Alaska", "Peru", "Egypt").prompt.text


def test_the_horde_picks_among_neighbors_with_players_contested_or_not():
    game = hordes_turn("demons", {"Brazil": [9, 0], "Argentina": [0, 1]}, {"Peru": 2, "Brazil": 1})
    assert dict(game.prompt.outcomes) == {"Brazil": Fraction(1, 2), "Argentina": Fraction(1, 2)}


def test_otherwise_it_steps_along_a_shortest_path():
    game = hordes_turn("demons", {"Venezuela": [1, 0]}, {"Argentina": 2})
    assert outcomes(game) == {"Peru", "Brazil"}
    assert at(script(game, "Peru"), "Peru") == (0, 1)  # a stack of two needs no roll


def test_with_no_path_it_stays():
    board = rk.Board.from_dict(
        {"territories": {"A": {"borders": ["B"]}, "B": {}, "C": {"borders": ["D"]}, "D": {}}}
    )
    game = start("apocalyte/demons", {"armies": {"A": [1, 0]}, "horde": {"C": 5}}, board=board)
    assert (game.position.horde["C"], game.prompt.player) == (5, 0)


@pytest.mark.parametrize(("face", "movers"), [(1, 1), (2, 1), (3, 4), (4, 4), (5, 6), (6, 6)])
def test_a_die_says_how_many_move(face, movers):
    game = script(hordes_turn("demons", {"Brazil": [1, 0]}, {"Peru": 7}), face)
    assert (at(game, "Peru"), at(game, "Brazil")) == ((0, 7 - movers), (1, movers))


def test_a_stack_is_counted_when_its_card_comes_up():
    game = hordes_turn(
        "demons", {"Siam": [1, 0]}, {"Eastern Australia": 5, "New Guinea": 2, "Western Australia": 1}
    )
    script(game, "Eastern Australia", "New Guinea", 6, 6)
    assert [game.position.horde[name] for name in ("New Guinea", "Indonesia")] == [1, 5]


def test_the_horde_attacks_three_times_always_the_strongest():
    game = hordes_turn("zombies", {"Peru": [4, 3]}, {"Peru": 3, "Madagascar": 0}, supplies={"Peru": 1})
    script(game, (6, 6, 6, 1, 1))
    assert game.position.armies["Peru"] == [2, 3]
    script(game, (6, 1, 1, 5, 5))
    assert outcomes(game) == {0, 1}
    script(game, 0, (6, 6, 6, 1, 1))
    assert (game.position.armies["Peru"], game.position.player) == ([0, 2], 1)


def test_the_players_lose_with_their_last_army():
    game = start("apocalyte/aliens", {"armies": {"Peru": [1, 0]}, "horde": {"Peru": 1}})
    assert (script(game, (6, 1)).result.outcome, game.result.winners) == ("lost", ())


def threatened(scenario, supplies, armies=(4, 0), **options):
    """Three of the horde are about to enter Brazil."""
    game = hordes_turn(
        scenario, {"Brazil": list(armies)}, {"Peru": 4}, supplies={"Brazil": supplies}, round=1, **options
    )
    return script(game, 6)


@pytest.mark.parametrize(
    ("supplies", "armies", "asked"), [(0, (4, 0), None), (1, (1, 0), None), (1, (1, 2), 1), (1, (2, 0), 0)]
)
def test_a_quarantine_needs_two_armies_a_supply_and_the_strongest_players_consent(supplies, armies, asked):
    assert threatened("demons", supplies, armies).prompt.player == asked


def test_two_players_single_armies_quarantine_with_two_dice():
    assert len(script(threatened("demons", 1, (1, 1)), 1, YES).prompt.sides) == 5


def test_without_a_quarantine_the_horde_walks_in():
    assert at(script(threatened("demons", 1), NO), "Brazil") == (4, 3)


BOTH, SPLIT, NEITHER = (6, 6, 1, 2, 2), (6, 1, 1, 2, 2), (1, 1, 1, 2, 2)


@pytest.mark.parametrize(
    ("scenario", "supplies", "dice", "brazil", "peru"),
    [
        ("mutants", 1, [NEITHER], (4, 0), 4),
        ("mutants", 1, [SPLIT], (3, 3), 1),
        ("mutants", 1, [BOTH], (2, 3), 1),
        ("mutants", 2, [SPLIT], (4, 0), 4),
        ("mutants", 3, [BOTH], (3, 3), 1),
        ("aliens", 1, [SPLIT, 3], (3, 2), 1),
        ("aliens", 1, [SPLIT, 4], (3, 3), 1),
        ("demons", 1, [SPLIT], (4, 2), 1),
        ("demons", 1, [BOTH], (3, 3), 1),
        ("demons", 2, [BOTH], (3, 3), 1),
    ],
)
def test_the_quarantine_roll(scenario, supplies, dice, brazil, peru):
    game = script(threatened(scenario, supplies), YES, *dice)
    assert (at(game, "Brazil"), at(game, "Peru")[1], game.position.supplies["Brazil"]) == (
        brazil,
        peru,
        supplies,
    )


@pytest.mark.parametrize(("supplies", "dice", "brazil"), [(1, SPLIT, (3, 3)), (2, BOTH, (3, 4))])
def test_zombies_convert_in_a_failed_quarantine_and_nobody_rerolls(supplies, dice, brazil):
    game = hordes_turn("zombies", {"Brazil": [4, 0]}, {"Peru": 4}, supplies={"Brazil": supplies})
    assert at(script(game, "Madagascar", "Peru", 6, YES, dice), "Brazil") == brazil


def test_a_failed_quarantine_is_not_one_of_the_three_attacks():
    game = script(threatened("mutants", 1, (9, 0)), YES, SPLIT, SPLIT, SPLIT, SPLIT)
    assert (at(game, "Brazil"), game.position.player) == ((5, 3), 0)
