"""The planner in prepared positions, its styles, and the features that it gives the coach."""

import math

import networkx as nx
import pytest

import riskkit as rk
from riskkit.variants.apocalypse.bot import PLANNER
from tests.apocalypse.helpers import SCENARIOS, awkward, building, wall


def on_a_line(scenario, names, armies, horde, links=(), options=None, **position):
    """Blue's turn, on territories that lie in a row but for some more links."""
    graph = nx.path_graph(names)
    graph.add_edges_from(links)
    position = {"round": 2, "player": 0, "armies": armies, "horde": horde, **position}
    board = rk.Board.from_graph(graph)
    return rk.new_game(f"apocalypse/{scenario}", 2, seed=1, board=board, position=position, **options or {})


def blue_plays(game, turns=1, bot="planner"):
    """Blue's turns one after another, so that nobody else changes the position. Returns the moves."""
    moves, plan = [], rk.engine.bots.find_bot(game.view(0).rules.setup.variant, bot)

    def noting(view, rng):
        moves.append(plan(view, rng))
        return moves[-1]

    for _ in range(turns):
        game.run(noting, until="turn")
        if game.result:
            break
        setup = game.view(0).rules.setup
        position = game.position.to_dict() | {"player": 0, "mid_turn": False}
        game = rk.new_game(setup.variant.name, 2, seed=1, board=setup.board, position=position)
    return moves


def entered(moves):
    return "".join(move.target for move in moves if move.kind == "march" and move.armies > 20)


@pytest.mark.parametrize("scenario", ["mutants", "zombies", "aliens"])
@pytest.mark.parametrize("allies", ["B", "BC"])
def test_a_large_army_passes_through_allies_to_reach_the_horde(scenario, allies):
    armies = {"A": [36, 0], **{name: [0, 1] for name in allies}}
    game = on_a_line(scenario, f"A{allies}Z", armies, {"Z": 2})
    assert entered(blue_plays(game)) == f"{allies}Z"


def test_a_large_army_goes_around_more_allies_than_it_can_pass():
    armies = {"A": [36, 0], **{name: [0, 1] for name in "BCDEGH"}, "F": [1, 0]}
    game = on_a_line("mutants", "ABCDZHGFE", armies, {"Z": 2}, links=["AE"])
    assert entered(blue_plays(game, 2)) == "EFGHZ"


def test_scouts_do_not_use_up_the_movements_that_a_large_army_needs():
    armies = {"A": [36, 0], "B": [0, 1], "C": [0, 1], "D": [5, 0]}
    game = on_a_line("zombies", "ABCDZ", armies, {"Z": 30})
    assert entered(blue_plays(game)) == "BCD"


@pytest.mark.parametrize(
    "hindrance",
    [
        {"supplies": {"B": 1}},
        {"supplies": {"A": 1}},
        {"headquarters": ["B"]},
        {"supplies": {"B": 1}, "barricades": [wall("B", "C")]},
    ],
    ids=["empty land between", "the supply is elsewhere", "no supply", "its own barricade"],
)
def test_idle_armies_go_and_seek_the_cure(hindrance):
    armies = {"A": [1, 0], "B": [50, 0], "C": [0, 1], "Y": [0, 5]}
    position = {**hindrance, "barricades": [wall("Y", "Z"), *hindrance.get("barricades", [])]}
    game = on_a_line("plague", "ABCDZY", armies, {"Z": 14}, **position)
    assert "seek_cure_across" in [move.kind for move in blue_plays(game, 3)]


def test_the_last_refuge_stays_sealed():
    position = {"supplies": {"A": 1}, "barricades": [wall("A", "B")]}
    game = on_a_line("plague", "ABZ", {"A": [50, 0], "B": [0, 1]}, {"Z": 14}, **position)
    assert "remove_barricade" not in [move.kind for move in blue_plays(game)]


@pytest.mark.parametrize("style", PLANNER.styles)
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_style_makes_legal_moves_with_reasons_and_leaves_its_view_alone(scenario, style):
    def checked(view, rng):
        before, advice = view.position.copy(), PLANNER.styles[style](view, rng)
        assert advice.reason.endswith(".") and view.position == before
        return advice

    bot = rk.kit.Planner(checked)
    rivals = {"home_supplies": True, "ties": "nobody", "moves": 2, "supplies_per_move": 2, "attacks": 2}
    games = [
        awkward(scenario, 1, max_rounds=4, post_apocalypse=True),
        awkward(scenario, 2, max_rounds=3, **rivals),
    ]
    assert all(game.run(bot) for game in games)
    assert rk.new_game(f"apocalypse/{scenario}", 2, seed=3, max_rounds=2).run(f"planner/{style}")


def marches(moves):
    return [(move.source, move.target, move.supplies) for move in moves if move.kind == "march"]


def test_both_supplies_go_in_before_an_assault():
    game = on_a_line("zombies", "YAZ", {"A": [9, 0], "Y": [0, 1]}, {"Z": 6}, supplies={"A": 2})
    moves = blue_plays(game, bot="planner/thorough")
    first_attack = [move.kind for move in moves].index("attack")
    assert marches(moves[:first_attack]) == [("A", "Z", 1)] * 2


def test_an_army_moves_in_on_the_mothership_to_use_every_attack():
    armies = {"A": [30, 0], "B": [1, 0], "Y": [0, 1]}
    game = on_a_line("aliens", "YAZB", armies, {"Z": 40}, markers=["Z"])
    attacks = [move.path for move in blue_plays(game, bot="planner/thorough") if "attack" in move.kind]
    assert sorted(attacks) == [("A", "Z")] * 3 + [("B", "Z")] * 3 + [("Z",)] * 3


@pytest.mark.parametrize("supplies", [0, 2])
def test_fallout_is_taken_only_with_the_supplies_that_shelter_it(supplies):
    position = {"markers": ["G"], "supplies": {"A": supplies}}
    game = on_a_line("mutants", "YAFGXZ", {"A": [12, 0], "Y": [0, 1]}, {"F": 3, "Z": 20}, **position)
    moves = blue_plays(game, bot="planner/thorough")
    assert marches(moves)[:2] == [("A", "F", 1)] * supplies
    assert any(move.kind == "attack" for move in moves) == bool(supplies)


def test_the_last_mutants_are_swept_from_the_fallout():
    game = on_a_line("mutants", "YAFG", {"A": [20, 0], "Y": [0, 1]}, {"F": 1}, markers=["G"])
    assert game.run("planner/thorough", until="turn").outcome == "won"


def test_a_lab_moves_on_to_make_more_attempts():
    armies, links = {"A": [9, 0], "B": [1, 0], "C": [1, 0], "Y": [0, 1]}, ["AZ", "BZ"]
    game = on_a_line("plague", "YABCZ", armies, {"Z": 5}, links, supplies={"A": 1})
    assert sum("seek_cure" in move.kind for move in blue_plays(game, bot="planner/thorough")) == 3


def test_rioters_are_cleared_from_the_headquarters_beside_the_missile():
    position = {"headquarters": ["A", "B"], "supplies": {"B": 4}}
    game = on_a_line("meteors", "CAB", {"C": [1, 0], "A": [9, 0], "B": [0, 9]}, {"A": 1}, **position)
    assert any("attack" in move.kind for move in blue_plays(game, bot="planner/thorough"))


def features(game):
    return PLANNER.features(game.view(0).rules, 0)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_features_are_finite_and_keep_their_keys(scenario):
    seen = [features(awkward(scenario, seed)) for seed in range(4)]

    def watching(view, rng):
        if view.position.prevented:
            assert not PLANNER.features(view.rules, view.player)
        elif view.prompt.kind == "build":
            seen.append(PLANNER.features(view.rules, view.player))
        return PLANNER(view, rng)

    rk.new_game(f"apocalypse/{scenario}", 2, seed=1, max_rounds=8, post_apocalypse=True).run(watching)
    assert len({tuple(each) for each in seen}) == 1
    assert all(math.isfinite(value) for each in seen for value in each.values())


def test_features_rise_as_supplies_near_a_portal_and_shelter_an_army():
    armies = {"Peru": [3, 0], "Brazil": [3, 0], "Egypt": [3, 0]}
    far, near = (
        features(building(armies, "demons", markers=["Peru"], supplies={name: 2}))
        for name in ("Egypt", "Brazil")
    )
    assert near["nearness of the supplies"] > far["nearness of the supplies"]
    bare, sheltered = (
        features(building(armies, "mutants", markers=["Argentina"], supplies={"Peru": n})) for n in (0, 2)
    )
    assert sheltered["shelter from radiation"] > bare["shelter from radiation"]


def test_features_see_mutants_that_a_ground_zero_cuts_off():
    hordes = ({"China": 2, "Eastern Australia": count} for count in (0, 1))
    near, beyond = (
        features(building({"Siam": [9, 0]}, "mutants", markers=["Indonesia"], horde=each)) for each in hordes
    )
    assert (near["keeping the horde within reach"], beyond["keeping the horde within reach"]) == (1, 0)
    assert near["land within reach"] == pytest.approx(-math.log1p(3))


def test_features_count_the_sides_and_the_players_around_the_mothership():
    armies = {"Peru": [3, 0], "Venezuela": [0, 3], "Egypt": [3, 0]}
    found = features(
        building(armies, "aliens", markers=["Brazil"], horde={"Brazil": 9}, supplies={"Peru": 2})
    )
    assert (found["sides to strike the mothership from"], found["players beside the mothership"]) == (4, 2)
