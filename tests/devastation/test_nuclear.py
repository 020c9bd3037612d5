"""Nuclear Devastation."""

import pytest

from tests.classic.positions import END, attack, begin, continent, fortify, place, refused
from tests.harness import script

HOLD = {"move": "hold_fire"}


def armed(*holdings, nukes, fields=None, **options):
    """Blue holds Alaska too, and has placed there."""
    blue, *others = holdings
    fields = {"nukes": nukes, **(fields or {})}
    game = begin("devastation", {"Alaska": 1, **blue}, *others, fields=fields, nuclear=True, **options)
    return script(game, place("Alaska", game.prompt.details["left"]))


def launch(target, source="Alaska"):
    return {"move": "launch", "source": source, "target": target}


def buy(territory, nukes):
    return {"move": "buy_nukes", "territory": territory, "nukes": nukes}


def intercept(source):
    return {"move": "intercept", "source": source}


def passes(game, turns):
    """End this turn and the next few, placing new armies in each player's last territory on the board."""
    script(game, END)
    for _ in range(turns - 1):
        script(game, place(game.position.held_by(game.prompt.player)[-1], game.prompt.details["left"]), END)
    return game


def test_up_to_half_of_the_turns_armies_rounded_down_are_nukes_and_usable_at_once():
    game = begin("devastation", continent("Australia"), {"Peru": 2}, nuclear=True)
    refused(game, buy("Indonesia", 3), "nukes", "1 to 2")
    refused(game, buy("Peru", 1), "nukes", "does not hold")
    script(game, buy("Indonesia", 2))
    refused(game, buy("Indonesia", 1), "nukes", "No more")
    position = script(game, place("Indonesia", 3), launch("Peru", "Indonesia")).position
    assert (position.nukes["Indonesia"], position.armies["Peru"]) == (1, 1)


def test_there_are_no_nukes_in_the_plain_game():
    refused(begin("devastation", {"Japan": 1}, {"Peru": 1}), buy("Japan", 1), "turn order", "not possible")


@pytest.mark.parametrize(
    ("move", "rule", "words"),
    [
        (launch("Alaska"), "launching", "another territory"),
        (launch("Siam"), "launching", "no army"),
        (launch("Peru", "Japan"), "launching", "no nukes"),
        (launch("Japan", "Peru"), "launching", "does not hold"),
        (launch("Egypt"), "alliances", "an ally"),
    ],
)
def test_illegal_launches(move, rule, words):
    fields = {"alliances": [{"members": [0, 2]}]}
    game = armed({"Japan": 1}, {"Peru": 1}, {"Egypt": 1}, nukes={"Alaska": 1, "Peru": 1}, fields=fields)
    refused(game, move, rule, words)


def test_a_pact_does_not_stop_a_nuke():
    fields = {"pacts": [{"players": [0, 1], "border": ["Alaska", "Kamchatka"], "turns": [1, 1]}]}
    game = armed({}, {"Kamchatka": 2}, nukes={"Alaska": 1}, fields=fields)
    assert script(game, launch("Kamchatka")).position.armies["Kamchatka"] == 1


def test_the_targets_holder_is_asked_first_and_then_any_neighbor():
    nukes = {"Alaska": 2, "Peru": 1, "Brazil": 1, "Egypt": 1, "Japan": 1}
    game = armed({}, {"Peru": 1, "Japan": 1}, {"Egypt": 1}, {"Brazil": 3}, nukes=nukes)
    assert script(game, launch("Brazil")).prompt.player == 3
    assert script(game, HOLD).prompt.player == 1
    refused(game, intercept("Japan"), "interception", "in or beside Brazil")
    position = script(game, intercept("Peru")).position
    assert (position.armies["Brazil"], position.nukes["Peru"], position.nukes["Alaska"]) == (3, 0, 1)
    assert script(game, launch("Brazil"), HOLD).position.armies["Brazil"] == 2


def test_an_enemy_may_stop_a_strike_on_your_own_land():
    game = armed({"Siam": 1}, {"China": 9}, nukes={"Alaska": 2, "China": 1})
    assert script(game, launch("Siam"), intercept("China")).position.owner["Siam"] == 0
    assert list(script(game, launch("Siam")).position.wastelands) == ["Siam"]


def test_a_wasteland_blocks_attacks_paths_and_nukes():
    game = armed({"Siam": 1, "Indonesia": 5, "India": 1}, {"China": 9}, nukes={"Alaska": 2})
    script(game, launch("Siam"))
    refused(game, attack("Indonesia", "Siam"), "wastelands", "no army may enter")
    refused(game, fortify("Indonesia", "India"), "fortifying", "No path")
    refused(game, launch("Siam"), "wastelands", "already")
    assert game.view(1).rules.scene().tiles["Siam"].state == "blocked"


def test_a_wasteland_breaks_a_continent():
    game = script(armed({}, continent("Australia"), nukes={"Alaska": 1}), launch("New Guinea"), END)
    assert game.prompt.details["left"] == 3


def test_after_two_rotations_it_is_conceded_unasked_and_never_to_its_former_holder():
    game = armed({"Siam": 1, "Indonesia": 5, "India": 5}, {"China": 9}, nukes={"Alaska": 1, "Siam": 1})
    script(game, launch("Siam"))
    assert passes(game.fork(), 1).position.wastelands["Siam"].coins == 2
    assert passes(game.fork(), 3).position.wastelands["Siam"].coins == 1
    assert (passes(game, 4).prompt.kind, game.prompt.player) == ("occupy", 1)
    script(game, {"move": "occupy", "source": "China", "armies": 2})
    assert (game.view(1).rules.silos(1), game.prompt.player, game.position.round) == (["Siam"], 0, 3)


def test_the_former_holder_breaks_a_tie_or_else_a_draw_does():
    def tied(orange, turns):
        return passes(
            script(armed({"India": 2}, orange, {"China": 2}, nukes={"Alaska": 1}), launch("Siam")), turns
        )

    game = tied({"Siam": 1, "Peru": 1}, 6)
    assert (game.prompt.kind, game.prompt.player) == ("hand_over", 1)
    assert script(game, {"move": "hand_over", "to": 2}).prompt.player == 2
    assert dict(tied({"Siam": 1}, 4).prompt.outcomes) == {0: 0.5, 2: 0.5}


def test_with_no_heir_it_stays_empty_until_entered():
    game = armed({}, continent("Australia", 2), nukes={"Alaska": 2}, wasteland_rounds=1)
    passes(script(game, launch("New Guinea"), launch("New Guinea")), 2)
    assert (game.position.wastelands, game.position.owner["New Guinea"]) == ({}, None)
    script(
        game, place("Alaska"), END, place("Indonesia"), attack("Indonesia", "New Guinea", move_all_in=True)
    )
    assert game.position.owner["New Guinea"] == 1


def test_the_coins_go_even_if_the_launcher_is_out():
    fields = {"wastelands": {"Siam": {"coins": 2, "launcher": 1, "former_owner": 0}}}
    game = armed({}, {}, {"Peru": 1}, nukes={}, fields=fields)
    assert passes(game, 2).position.wastelands["Siam"].coins == 1


def test_nukes_do_not_defend_and_pass_to_the_conqueror():
    game = armed({}, {"Kamchatka": 1, "Peru": 2}, nukes={"Kamchatka": 3})
    script(game, attack("Alaska", "Kamchatka"), (6, 1, 1, 1), launch("Peru", "Kamchatka"))
    assert (game.position.nukes["Kamchatka"], game.position.armies["Peru"]) == (2, 1)


def test_nukes_stay_when_armies_leave():
    game = script(armed({"Alberta": 1}, {"Peru": 1}, nukes={"Alaska": 2}), fortify("Alaska", "Alberta", 3))
    assert (game.position.nukes["Alaska"], game.position.nukes["Alberta"]) == (2, 0)


def test_nuking_the_last_army_eliminates_and_a_wasteland_does_not_delay_the_win():
    assert script(armed({}, {"Peru": 1}, nukes={"Alaska": 1}), launch("Peru")).position.points == [10, 0]


def test_a_launch_shows_what_it_does_to_the_odds():
    view = armed({}, {"Kamchatka": 3}, nukes={"Alaska": 1}).view(0)
    (move,) = (move for move in view.moves() if move.kind == "launch")
    values = [fact.value for fact in view.facts(move)]
    assert values == [
        "Kamchatka keeps 2 armies",
        "nobody",
        pytest.approx(0.470, abs=1e-3),
        pytest.approx(0.656, abs=1e-3),
    ]
