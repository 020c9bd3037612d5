"""Every kind of move of every game can be made with the table's own controls."""

import dataclasses
from collections.abc import Mapping
from random import Random

import pytest

import riskkit as rk
from riskkit.ui.table.controls import words
from riskkit.ui.table.move_panel import spelled
from tests.ui.hands import Hands

EXTRAS = {
    "devastation": {"nuclear": True, "missions": True},
    "blitzkrieg": {"preset": "full", "board": "2210"},
}
TROOPS = {"space": "Infantry", "blitzkrieg": "Divisions"}


def make(hands, form, values):
    """Make a move by clicks and controls alone."""
    composer, move, names = hands.table.tab.composer, form.suggested, hands.game.players
    if move.path:
        if composer.path != move.path:
            hands.press("Cancel") if hands.has("Cancel") else None
            if len(composer.map_kinds()) > 1:
                hands.set("Kind of move", move.label)
            if composer.brush:
                return hands.click(*move.path)
            hands.click(*move.path)
        if type(composer.move) is not type(move):
            hands.set("Kind of move", move.label)
    elif type(composer.move) is not type(move):
        if not hands.has(f"{move.label}…") and not hands.has(move.describe(names)):
            hands.press("Cancel")
        if not hands.has(f"{move.label}…"):
            return hands.press(move.describe(names))
        hands.press(f"{move.label}…")
    if composer.open is not form:
        hands.press("Which", move.describe(names))
    for name, value in values.items():
        options = form.fields[name]
        label = (
            next(k for k in options if options[k] == value)
            if isinstance(options, Mapping)
            else spelled(value)
        )
        if len(options) > 1:
            hands.set(TROOPS.get(hands.game.name, "Armies") if name == "armies" else words(name), label)
    return hands.confirm()


def pick(composer, rng, made):
    """A form of the kind that has been made least, and random values for it."""
    kinds = list(dict.fromkeys(type(form.suggested) for form in composer.forms))
    kind = min(kinds, key=lambda kind: made.count(kind) + rng.random())
    made.append(kind)
    form = rng.choice([form for form in composer.forms if type(form.suggested) is kind])
    if kind is composer.brush_kind:
        return form, {name: values[0] for name, values in form.fields.items()}
    values = {
        k: rng.choice(list(v.values() if isinstance(v, Mapping) else v)) for k, v in form.fields.items()
    }
    if composer.objection(dataclasses.replace(form.suggested, **values)):
        values = {name: getattr(form.suggested, name) for name in form.fields}
    return form, values


def reach_a_decision(hands, made):
    """Take the screen, and cut the set-up short after three moves. False once the game is over."""
    while hands.skip().game.prompt:
        if hands.has("I am"):
            hands.press("I am")
        if len(made) < 3 or not hands.has("Quick set-up"):
            return True
        hands.press("Quick set-up")
    return False


@pytest.mark.parametrize("name", rk.games())
def test_the_controls_make_the_move_that_was_meant(name, moves=20, seed=1):
    hands, rng, made = Hands(name, 3, seed=seed, **EXTRAS.get(name, {})), Random(seed), []
    while len(made) < moves and reach_a_decision(hands, made):
        form, values = pick(hands.table.tab.composer, rng, made)
        twin = hands.game.fork()
        twin.play(meant := dataclasses.replace(form.suggested, **values))
        make(hands, form, values)
        assert hands.game.steps >= twin.steps, (meant, hands.notice)
        assert hands.game.fork(step=twin.steps).position == twin.position, meant
    assert len(set(made)) > 1


@pytest.mark.parametrize("name", rk.games())
def test_every_tab_and_any_click_works_in_every_game(name):
    game = rk.new_game(name, 3, seed=2, max_rounds=3, **EXTRAS.get(name, {}))
    game.run("random", until="round")
    hands = Hands(game, bots="random").skip()
    for territory in Random(1).sample(game.board.territories, 5):
        before = hands.html
        assert hands.click(territory).skip().html != before or hands.notice
    for tab in ("History", "Luck", "Rules", "Game", "New", "Edit"):
        assert not hands.press(tab).notice
    if hands.has("Edit anyway"):
        hands.press("Edit anyway")
    hands.click(game.board.territories[0])
    assert hands.has("Play from here"), hands.text


def last_territory(bank):
    """Blitzkrieg, where Blue has Peru alone and no income, and is asked to act."""
    position = {"owner": {"Peru": 0, "Japan": 1}, "divisions": [{"Peru": 1}, {}], "dice": [0, 1]}
    position["bank"] = [bank, 1]
    return Hands("blitzkrieg", 2, seed=1, position=position).press("Roll for resources")


def test_offers_stay_in_reach_when_the_only_map_move_is_chosen_for_you():
    hands = last_territory(bank=9).click("Peru", "Brazil").confirm()
    only_move = hands.table.tab.composer.move
    assert (only_move.kind, only_move.path) == ("conquer", ("Brazil",))
    assert not hands.has("Cancel")
    assert hands.press("Trade…").table.tab.composer.move.label == "Trade"
    assert hands.press("Cancel").table.tab.composer.move == only_move


def test_a_move_that_nobody_asked_for_waits_for_a_click_though_it_is_the_only_one_on_the_map():
    hands = last_territory(bank=0)
    assert [move.kind for move in hands.game.moves() if move.path] == ["sell"]
    assert not any(control.get("data-key") == "enter" for control in hands.controls)
    assert hands.click("Peru").has("Sell Peru")


@pytest.mark.parametrize("name", ["classic", *TROOPS])
def test_cards_and_charts_count_troops_by_the_games_own_word(name):
    game = rk.new_game(name, 2, seed=1)
    for _ in range(2):
        game.run("random", until="round")
    screen = Hands(game).press("History").table.screen
    word = TROOPS.get(name, "Armies")
    assert f"{word} <b>" in screen.strip
    assert f'aria-label="{word}"' in screen.panel
