"""The set-up, ownership, the building phase and headquarters."""

import pytest

import riskkit as rk
from tests.apocalypse.helpers import (
    END,
    across,
    attack,
    building,
    march,
    refused,
    reinforce,
    turn,
    wall,
    walls,
)
from tests.harness import script, start


def set_up(name, players, **options):
    game = rk.new_game(name, players, seed=3, **options)
    game.run(until="round")
    return game


@pytest.mark.parametrize(
    ("players", "armies", "bases", "supplies"), [(2, 40, 3, 4), (3, 30, 2, 3), (4, 25, 2, 2), (5, 20, 1, 2)]
)
def test_each_player_starts_with_the_texts_armies_and_tokens(players, armies, bases, supplies):
    position = set_up("apocalypse/meteors", players).position
    for seat in range(players):
        owned = position.owned_by(seat)
        assert len(owned) in (42 // players, 42 // players + 1)
        assert sum(position.armies[name][seat] for name in owned) == armies
        assert len(position.headquarters_of(seat)) == bases
        assert [position.supplies[name] for name in owned if position.supplies[name]] == [1] * supplies
        assert len({name for name in owned if position.stores(name)}) <= 5
    assert position.order[0] is None


def test_tokens_go_on_the_five_cards_one_of_a_kind_each():
    game = rk.new_game("apocalypse/meteors", 2, seed=1)
    while game.prompt.kind != "headquarters":
        game.step()
    cards = [move.territory for move in game.moves()]
    other = next(name for name in game.position.owned_by(game.prompt.player) if name not in cards)
    assert len(cards) == 5
    refused(game, {"move": "place_headquarters", "territory": other}, "set-up")
    game.play({"move": "place_headquarters", "territory": cards[0]})
    refused(game, {"move": "place_headquarters", "territory": cards[0]}, "set-up")
    script(game, *({"move": "place_headquarters", "territory": name} for name in cards[1:3]))
    assert [move.territory for move in game.moves()] == cards


@pytest.mark.parametrize(
    ("face", "key"), list(enumerate(["zombies", "plague", "mutants", "aliens", "demons", "meteors"], 1))
)
def test_the_scenario_is_rolled_after_the_tokens_are_placed(face, key):
    game = rk.new_game("apocalypse", 2, seed=1, setup="drafted")
    while game.prompt.kind != "dice":
        game.step("planner")
    assert (game.position.scenario, len(game.position.headquarters)) == (None, 6)
    assert script(game, face).position.scenario == key
    assert "apocalypse" not in rk.games()


@pytest.mark.parametrize(
    ("armies", "horde", "owner"),
    [
        ([3, 2], 0, 0),
        ([2, 2], 0, None),
        ([1, 3], 2, 1),
        ([3, 0], 3, None),
        ([2, 3], 4, None),
        ([0, 0], 0, None),
    ],
)
def test_the_owner_outnumbers_each_other_player_and_the_horde(armies, horde, owner):
    game = building({"Peru": armies}, horde={"Peru": horde})
    tile = game.view(None).rules.scene().tiles["Peru"]
    assert game.position.owner("Peru") == tile.owner == owner
    assert [stack.count for stack in tile.stacks] == [count for count in (*armies, horde) if count]


def test_reinforcements_count_clean_territories_by_threes():
    names = ["Peru", "Brazil", "Argentina", "Venezuela", "Alaska"]
    land = {name: [2, 0] for name in names}
    assert building(land).prompt.details["armies"] == 2
    game = script(building(land, horde={"Peru": 1}), {"move": "reinforce"})
    assert game.prompt.details["left"] == 1
    refused(game, {"move": "place", "territory": "Peru"}, "building")
    assert building({}).prompt.details["armies"] == 1


def test_a_player_with_no_clean_territory_builds_nothing():
    assert building({"Madagascar": [3, 0]}, horde={"Madagascar": 1}).prompt.kind == "turn"


def test_prepare_makes_a_supply_at_a_clean_headquarters_of_your_own():
    bases = ["Peru", "Brazil", "Iceland"]
    game = building({"Peru": [2, 0], "Brazil": [2, 0]}, headquarters=bases, horde={"Brazil": 1})
    for name in ("Brazil", "Iceland", "Madagascar"):
        refused(game, {"move": "prepare", "territory": name}, "building")
    game.play({"move": "prepare", "territory": "Peru"})
    assert (game.position.supplies["Peru"], game.prompt.kind) == (1, "turn")


def test_rebuild_turns_a_supply_into_a_headquarters_within_both_limits():
    move, land = {"move": "rebuild", "territory": "Peru"}, {"Peru": [1, 0]}
    position = script(building(land, supplies={"Peru": 1}), move).position
    assert (position.supplies["Peru"], position.headquarters) == (0, ["Peru"])
    refused(building(land), move, "building")
    refused(building(land, supplies={"Peru": 1}, headquarters=["Peru"]), move, "building")
    mine = {"headquarters": ["Madagascar"], "options": {"headquarters": 1}}
    refused(building(land, supplies={"Peru": 1}, **mine), move, "building")
    six = ["Alaska", "Alberta", "Ontario", "Quebec", "Ural", "Siam"]
    refused(building(land, supplies={"Peru": 1}, headquarters=six), move, "building")


def test_only_the_side_that_built_a_barricade_removes_it_and_only_before_building():
    built = [wall("Peru", "Brazil"), wall("Venezuela", "Peru"), wall("Peru", "Argentina")]
    game = building({"Peru": [2, 0], "Venezuela": [0, 1]}, barricades=built)
    refused(game, across("remove_barricade", "Peru", "Venezuela"), "barricades")
    reinforce(script(game, across("remove_barricade", "Peru", "Brazil")))
    assert (walls(game), game.position.supplies["Peru"]) == (built[1:], 0)
    refused(game, across("remove_barricade", "Peru", "Argentina"), "turn order")


@pytest.mark.parametrize(("limit", "after"), [(2, ["Madagascar", "Brazil"]), (1, ["Madagascar"])])
def test_a_conquered_headquarters_is_commandeered_or_razed_at_the_limit(limit, after):
    setting = {"headquarters": ["Madagascar", "Brazil"], "options": {"headquarters": limit}}
    game = turn({"Peru": [2, 0], "Brazil": [0, 1]}, **setting)
    script(game, attack("Peru", "Brazil"), {"move": "stand_aside"}, [6, 1], {"move": "keep"})
    assert game.position.headquarters_of(0) == game.position.headquarters == after
    game = script(turn({"Peru": [2, 0]}, **setting), march("Peru", "Brazil"))
    assert game.position.headquarters == after


def test_a_headquarters_counts_as_a_supply_only_without_apocalytes():
    game = building({}, headquarters=["Peru", "Brazil"], supplies={"Peru": 1}, horde={"Brazil": 5})
    assert (game.position.stores("Peru"), game.position.stores("Brazil")) == (2, 0)
    assert game.position.headquarters == ["Peru", "Brazil"]


def test_a_player_without_troops_is_skipped():
    game = script(turn({"Iceland": [0, 0]}, "meteors"), END)
    assert (game.position.round, game.position.player) == (3, None)


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"barricades": [wall("Peru", "Japan")]}, "does not border"),
        ({"barricades": [wall("Peru", "Brazil"), wall("Brazil", "Peru")]}, "twice"),
        ({"barricades": [wall("Peru", "Brazil", "mighty")]}, "mighty"),
        ({"headquarters": ["Peru", "peru"]}, "twice"),
        ({"hosts": {"Peru": 0}}, "passes through"),
        ({"prevented": True, "horde": {"Peru": 1}}, "must be empty"),
        ({"markers": ["Peru", "Japan"]}, "only one"),
    ],
)
def test_impossible_positions_are_refused(fields, complaint):
    with pytest.raises(ValueError, match=complaint):
        start("apocalypse/aliens", {"armies": {"Peru": [1, 1]}, **fields})
