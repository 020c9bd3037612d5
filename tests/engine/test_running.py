"""A run takes short cuts that single steps and users' bots do not. They must make no difference."""

from dataclasses import replace
from random import Random

import pytest

import riskkit as rk
from riskkit.engine.game import dump_game
from riskkit.engine.referee import Referee
from riskkit.engine.view import Glance
from riskkit.kit import distances_to, steps_toward

HORDES = [name for name in rk.games() if "/" in name]
SECRETS = [
    ("classic", {"missions": True}),
    ("classic", {"capitals": True}),
    ("devastation", {"missions": True}),
    ("space", {}),
    ("apocalypse/plague", {"outbreaks": 12, "cure_parts": 9}),
]


@pytest.mark.parametrize("name", rk.games())
def test_a_run_is_the_same_game_as_single_steps_by_a_users_bot(name):
    run, stepped = (rk.new_game(name, 3, seed=4, max_rounds=2) for _ in range(2))
    run.run("planner")
    while not stepped.result:
        stepped.step(lambda view, rng: run.variant.bots["planner"](view, rng))
    assert (dump_game(run), run.log, run.dice_rolled()) == (
        dump_game(stepped),
        stepped.log,
        stepped.dice_rolled(),
    )


@pytest.mark.parametrize(("name", "options"), SECRETS)
def test_a_glance_shows_what_a_view_does_and_changes_nothing(name, options):
    game, concealed = rk.new_game(name, 4, seed=2, max_rounds=3, **options), 0
    while not game.result:
        before = game.position
        for seat in (0, 0, 1) if game.steps % 3 else (0,):
            seen = Glance(game._referee, seat).position
            assert {**seen.to_dict(), "mid_turn": 0} == {**game.view(seat).position.to_dict(), "mid_turn": 0}
            concealed += seen != before
        assert game.position == before
        game.step("random")
    assert concealed


@pytest.mark.parametrize("name", ["classic", "apocalyte/zombies"])
def test_a_users_bot_cannot_change_the_game_even_under_a_name(name):
    game = rk.new_game(name, 2, seed=1, max_rounds=1)
    planner = game.variant.bots["planner"]

    def scribbler(view, rng):
        move = planner(view, rng)
        view.position.armies.clear()
        return move

    twin = rk.new_game(replace(game.variant, bots={"mine": scribbler}), 2, seed=1, max_rounds=1)
    assert (twin.run("mine"), twin.position) == (game.run("planner"), game.position)


@pytest.mark.parametrize("name", HORDES)
def test_a_turn_that_claims_to_ask_first_has_changed_nothing(name, monkeypatch):
    begin, claims = Referee._begin, []

    def checked(referee, position, pause):
        begin(referee, position, pause)
        if referee.rules.asks_first:
            claims.append(position.encode() == referee.turns[-1].start)

    monkeypatch.setattr(Referee, "_begin", checked)
    for bot in ("planner", "random"):
        rk.new_game(name, 2, seed=3, max_rounds=10, preset="balanced").run(bot)
    assert claims and all(claims)


def test_the_steps_toward_a_goal_begin_the_shortest_paths():
    rng, names = Random(1), "abcdefgh"
    for _ in range(300):
        exits = {here: [there for there in names if there != here and rng.random() < 0.25] for here in names}
        goals = rng.sample(names, rng.randrange(3))
        steps = distances_to(exits, set(goals) - {"a"})
        expected = [there for there in exits["a"] if there in steps and steps[there] == steps["a"] - 1]
        assert steps_toward(exits, "a", goals) == expected
