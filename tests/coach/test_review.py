"""A game looked back on."""

import math

import pytest

import riskkit as rk
from riskkit.coach.reviews import Reviewer
from riskkit.kit import END_TURN, Attack, Place
from tests.coach.positions import last_stand


@pytest.fixture(scope="module")
def finished():
    game = rk.new_game("classic", ["<b>North", "=South", "West"], seed=1)
    game.run(["random", "planner", "planner"])
    return game


@pytest.fixture(scope="module")
def looked(finished):
    return rk.review(finished, effort=0.15)


def test_luck_and_decisions_add_up_to_the_result(finished, looked):
    frame = looked.to_frame()
    for seat, name in enumerate(finished.players):
        own = frame[frame.player == name]
        assert own.chance.iloc[-1] == (seat in finished.result.winners)
        assert math.isclose(
            own.chance.iloc[0] + own.luck.sum() + own.decisions.sum(), own.chance.iloc[-1], abs_tol=1e-9
        )
        assert math.isclose(own.decisions.sum(), looked.decisions[seat].value, abs_tol=1e-9)
    assert own.step.is_monotonic_increasing and own.step.iloc[-1] == finished.steps


def test_random_play_costs_and_a_planners_does_not(looked):
    assert looked.decisions[0].value < -0.05
    assert looked.decisions[1].value == looked.decisions[2].value == 0


def test_one_can_branch_from_a_mistake_and_play_what_was_better(finished, looked):
    costs = [mistake.cost.value for mistake in looked.mistakes]
    assert costs and costs == sorted(costs, reverse=True)
    for mistake in looked.mistakes:
        for choice in (mistake.played, mistake.better):
            branch = finished.fork(step=mistake.step)
            assert branch.waits_for == mistake.player
            branch.play(choice.move)


def test_a_good_decision_with_bad_dice_is_luck():
    game = last_stand(5, 1, dice="manual")
    game.play(Attack("Siam", "China"))
    while game.prompt.player is None:
        game.play([1] * (len(game.prompt.sides) - 1) + [6])
    game.dice = "auto"
    game.run("planner")
    looked = rk.review(game, 0, effort=0.05)
    assert looked.luck[0].value < -0.8 and looked.decisions[0].value == 0 and not looked.mistakes


def test_passing_up_a_win_is_a_decision():
    game = last_stand(9, 1)
    game.play(END_TURN)
    game.run("planner")
    looked = rk.review(game, "blue", effort=0.05)
    assert looked.decisions[0].value < -0.9 and abs(looked.luck[0].value) < 0.1
    (mistake,) = looked.mistakes
    assert (mistake.step, mistake.played.move, mistake.better.move.target) == (0, END_TURN, "China")
    assert mistake.cost.low > 0.7


def test_armies_placed_one_by_one_are_one_decision():
    game = last_stand(2, 3, to_place=6)
    for _ in range(6):
        game.play(Place("Peru"))
    game.run("planner")
    (mistake,) = rk.review(game, 0, effort=0.05).mistakes
    assert (
        "(6 times)" in mistake.played.text and mistake.better.move.territory in game.board.neighbors["China"]
    )


def test_a_saved_game_has_the_same_review(finished, tmp_path):
    finished.save(tmp_path / "game.json")
    first, second = (
        rk.review(game, 0, effort=0.01) for game in (finished, rk.load_game(tmp_path / "game.json"))
    )
    assert first.curve == second.curve and str(first) == str(second)


def test_a_team_has_one_curve():
    game = rk.new_game("apocalypse/meteors", 3, seed=1, preset="balanced")
    game.run("planner")
    whole, own = (rk.review(game, player, effort=0.01) for player in (None, 1))
    assert set(whole.to_frame().player) == {"The players"}
    assert "the others' moves" in own.method and "the others' moves" not in whole.method


def test_it_can_be_stopped_at_any_point(finished):
    reviewer, shares = Reviewer(finished, 0, effort=0.01), []
    assert "stopped early" in str(reviewer.result()) and reviewer.result().to_frame().empty
    while not reviewer.advance(0.02):
        shares.append(reviewer.progress)
        reviewer.result()._repr_html_()
    assert shares == sorted(shares) and "stopped early" not in str(reviewer.result())


def test_an_unfinished_game_keeps_its_secrets():
    def begun(hand):
        troops = {"Blue": "Siam 6, India 3", "Orange": "China 3, Ural 5"}
        game = rk.new_game("classic", 2, position={"troops": troops, "hands": {"Orange": hand}}, seed=1)
        game.run("rush", until="turn")
        return game

    twins = begun(["Alaska", "Peru", "wild"]), begun(["Japan", "Siam", "Egypt"])
    with pytest.raises(ValueError, match="player="):
        rk.review(twins[0])
    first, second = (rk.review(game, 0, effort=0.02) for game in twins)
    assert first.curve == second.curve and str(first) == str(second)


def test_names_stay_text(looked):
    assert "<b>North" not in looked._repr_html_() + looked.plot().to_json().replace("\\u003c", "<")
    assert "'=South" in looked.to_csv()


def test_bad_requests_say_why(finished):
    for call, words in [
        (lambda: rk.review("classic"), "takes a game"),
        (lambda: rk.review(finished, "East"), "East"),
        (lambda: rk.review(finished, effort=-1), "effort must be"),
        (lambda: rk.review(rk.new_game("classic")), "set-up"),
    ]:
        with pytest.raises(ValueError, match=words):
            call()


def test_a_team_that_wins_without_its_first_player_has_won():
    games = (rk.new_game("apocalypse/plague", 3, preset="balanced", seed=seed) for seed in range(200))
    game = next(game for game in games if game.run("planner").winners and 0 not in game.result.winners)
    assert rk.review(game, effort=0.001).curve[-1].chance == 1


def test_players_who_fight_on_afterward_have_a_curve_each():
    games = (
        rk.new_game("apocalypse/meteors", 3, preset="balanced", post_apocalypse=True, seed=seed)
        for seed in range(50)
    )
    game = next(game for game in games if game.run("planner").winners)
    frame = rk.review(game, effort=0.001).to_frame()
    assert frame.groupby("player", sort=False).chance.last().tolist() == [
        seat in game.result.winners for seat in range(3)
    ]
    totals = frame.groupby("step").chance.sum()
    assert totals.iloc[0] < 0.9 and totals.iloc[-2] == pytest.approx(1)
