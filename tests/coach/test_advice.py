"""The coach's advice, and the bot that plays by it."""

import math
from random import Random
from statistics import fmean

import pytest

import riskkit as rk
from riskkit.coach import Expert
from riskkit.coach.advice import Adviser
from riskkit.coach.candidates import Line
from riskkit.coach.evaluation import Evaluation, networks
from riskkit.engine.fight import Keep, Reroll
from riskkit.kit import Accept, Attack, Move, Refuse
from tests.coach.positions import last_stand

QUICK = 0.03


def begun(name, seed=1, rounds=1, players=3, **options):
    game = rk.new_game(name, players, seed=seed, **options)
    for _ in range(rounds):
        game.run("planner", until="round")
    game.run(until="decision")
    return game


def entered(troops, **options):
    position = {"troops": troops, "to_place": 0, **options.pop("position", {})}
    game = rk.new_game("classic", len(troops), position=position, seed=1, **options)
    game.run(until="decision")
    return game


@pytest.mark.parametrize("name", rk.games())
def test_every_game_gets_legal_advice_in_order_and_is_left_alone(name):
    game = begun(name)
    before = game.moment, game.position
    advice = rk.advise(game, seed=1, effort=QUICK)
    assert (game.moment, game.position) == before
    answers = [form for form in game.moves().forms if not game.prompt.is_offer(form.suggested)]
    assert len(advice.choices) >= min(len(answers), 2)
    values = [choice.value.value for choice in advice.choices]
    assert values == sorted(values, reverse=True) and advice.best == advice.choices[0].move
    for choice in advice.choices:
        assert 0 <= choice.value.low <= choice.value.value <= choice.value.high <= 1
        assert choice.reason.endswith(".") and choice.behind.value >= 0
        game.fork().play(choice.move)


@pytest.mark.parametrize("name", rk.games())
def test_every_game_has_a_network_for_its_planners_features(name):
    rules = begun(name, players=3).view(0).rules
    evaluation = Evaluation(rules)
    assert networks()[rules.title].features == [*evaluation.features(rules, 0)]
    assert evaluation.doubt < 0.5


def test_the_same_seed_gives_the_same_advice_however_the_time_is_cut():
    game = begun("classic")
    adviser = Adviser(game.view(game.waits_for), 5, 0.1)
    assert adviser.result() is None
    seen = []
    while not adviser.advance(0):
        seen.append(adviser.progress)
    assert seen == sorted(seen) and len(seen) > 10 and adviser.progress == 1
    assert adviser.result().choices == rk.advise(game, seed=5, effort=0.1).choices
    assert adviser.result().choices != rk.advise(game, seed=6, effort=0.1).choices


def test_advice_and_the_expert_cannot_tell_games_apart_that_differ_in_a_secret():
    troops = {"Blue": "Siam 6, India 3", "Orange": "China 3, Ural 5", "Purple": "Peru 9, Indonesia 2"}
    hands = (["Alaska", "Peru", "wild"], ["Japan", "Siam", "Egypt"])
    twins = [entered(troops, position={"hands": {"Orange": hand}}) for hand in hands]
    first, second = (rk.advise(game, effort=0.1).choices for game in twins)
    assert first == second
    assert len({Expert(0.05)(game.view(0), Random(0)) for game in twins}) == 1


def test_it_takes_a_win_that_is_there():
    game = last_stand(12, 1)
    advice = rk.advise(game, effort=0.1)
    assert (advice.best.source, advice.best.target) == ("Siam", "China")
    assert advice.choices[0].value.value > 0.99 and "was won in" in advice.choices[0].reason
    assert advice.choices[-1].value.high < 0.3 and advice.choices[-1] not in advice.close


def test_near_the_round_limit_its_chance_is_the_exact_one():
    game = last_stand(6, 2)
    choice = rk.advise(game).choices[0]
    assert choice.value.low < rk.battle(5, 2).win < choice.value.high and choice.value.margin < 0.1


class Gamble(Move):
    needed: int


class Gambling(rk.kit.Action):
    """Roll a die, and win if it shows what you named or more. Otherwise the next player wins."""

    move, phases = Gamble, ("attack",)

    def forms(self):
        return map(Gamble, (6, 2))

    def perform(self, move):
        won = (yield from self.rules.die(self.rule, "Roll.")) >= move.needed
        self.rules.finish("won", [self.seat if won else 1 - self.seat], self.rule, "It is settled.")


class Casino(rk.classic.Classic):
    actions = *rk.classic.Classic.actions, Gambling


def test_it_finds_a_move_of_a_users_own_and_says_that_the_rules_are_new():
    position = {"troops": {"Blue": "Siam 1", "Orange": "China 20, India 20"}, "to_place": 0}
    game = rk.new_game(Casino, 2, position=position, seed=1)
    game.run(until="decision")
    advice = rk.advise(game, effort=0.3)
    assert advice.best == Gamble(2)
    assert advice.choices[0].value.low < 5 / 6 < advice.choices[0].value.high


def test_other_rules_move_the_level_by_whole_games():
    """The evaluation knows nothing of dice that cannot lose."""

    def unbeatable(fight):
        return rk.Combat(defense_kills=(0,)) if fight.attacker == 0 else rk.Combat(attack_kills=(0,))

    def chance(**options):
        game = rk.new_game("classic", 3, seed=2, **options)
        game.run("planner", until="round")
        game.run([None, "planner", "planner"])
        return rk.advise(game, effort=0.6).choices[0].value

    usual, favored = chance(), chance(combat=unbeatable)
    assert favored.value > usual.high


def test_it_says_when_it_cannot_tell_moves_apart():
    advice = rk.advise(begun("classic"), effort=0.01)
    assert advice.close and "cannot tell move 1 from" in str(advice)


def test_a_re_roll_is_ranked_by_the_calculator():
    combat = rk.Combat(attack_reroll=rk.Reroll("any"))
    game = entered(
        {"Blue": "Siam 6", "Orange": "China 4, Peru"}, combat=combat, dice="manual", defender_chooses=False
    )
    game.play(Attack("Siam", "China"))
    game.play([6, 3, 2, 5, 3])
    advice, exact = rk.advise(game, effort=QUICK), rk.best_reroll((6, 3, 2), (5, 3), combat)
    assert advice.exact and advice.best == Reroll((2,))
    assert [choice.move for choice in advice.close] == [Reroll((3,))] and "exactly as good" in advice.verdict
    figures = {choice.move: choice.exact.value for choice in advice.choices}
    assert (figures[advice.best], figures[Keep()]) == (exact.values[exact.best], exact.values[()])


@pytest.mark.parametrize("faces", [(6, 5, 1), (6, 2, 1)])
def test_a_looking_defenders_dice_are_ranked_by_the_calculator(faces):
    combat = rk.Combat(defender_looks=True)
    game = entered({"Blue": "Siam 6", "Orange": "China 4, Peru"}, combat=combat, dice="manual")
    game.play(Attack("Siam", "China"))
    game.play(faces)
    advice, exact = rk.advise(game, effort=QUICK), rk.best_defense_dice(faces)
    assert advice.best.dice == exact.best and advice.player == 1
    assert {choice.move.dice: choice.exact.value for choice in advice.choices} == exact.values


def test_dice_for_a_whole_attack_are_ranked_by_the_chance_to_hold():
    game = entered({"Blue": "Siam 6", "Orange": "China 4, Peru"}, defender_chooses=True)
    game.play(Attack("Siam", "China"))
    first = rk.advise(game, effort=QUICK).choices[0]
    adviser = Adviser(game.view(1), effort=QUICK, played=Line((first.move,)))
    adviser.advance()
    assert [choice.move.dice for choice in adviser.result().choices] == [2, 1]
    assert first.move.dice == 2 and math.isclose(first.exact.value, rk.battle(5, 4).lose)


@pytest.mark.parametrize("scenario", ["infection", "zombies"])
def test_a_quarantine_is_ranked_by_the_calculator(scenario):
    checked = 0
    for seed in range(6):
        game = rk.new_game(f"apocalyte/{scenario}", 2, seed=seed, max_rounds=4)
        while game.prompt and game.prompt.kind != "quarantine":
            game.step("random")
        if game.prompt:
            asked, position = game.prompt.details, game.position
            armies = [count for count in position.armies[asked["target"]] if count]
            if (
                len(armies) == 1
                and not position.horde[asked["target"]]
                and not position.supplies[asked["source"]]
            ):
                terms = asked["movers"], armies[0], position.supplies[asked["target"]], scenario
                best = Accept() if rk.apocalyte.quarantine_choice(*terms).best == "quarantine" else Refuse()
                advice = rk.advise(game, effort=0.001)
                assert advice.exact and advice.best == best
                checked += 1
    assert checked


def test_advice_shows_names_as_text():
    game = rk.new_game("classic", ["<b>x</b>", "<i>y</i>"], seed=1)
    game.run(until="decision")
    advice = rk.advise(game, effort=0.001)
    for shown in (advice._repr_html_(), advice.plot().layout.title.text):
        assert "<b>x" not in shown and "<i>y" not in shown and "&lt;" in shown
    assert len(advice.to_frame()) == len(advice.choices)


def test_bad_requests_say_why():
    game = entered({"Blue": "Siam 6", "Orange": "China 1"}, dice="manual")
    for call, words in [
        (lambda: rk.advise("classic"), "takes a game"),
        (lambda: rk.advise(game, effort=0), "effort must be"),
        (lambda: rk.advise(game, effort=1000), "at most 100"),
        (lambda: rk.advise(game.view(1)), "not the one who is asked"),
    ]:
        with pytest.raises(ValueError, match=words):
            call()
    game.play(Attack("Siam", "China"))
    with pytest.raises(ValueError, match="waits for chance"):
        rk.advise(game)
    game.dice = "auto"
    game.run("rush")
    with pytest.raises(ValueError, match="is over"):
        rk.advise(game)


@pytest.mark.parametrize("name", rk.games())
def test_the_expert_plays_every_game(name):
    game = rk.new_game(name, 3, seed=1)
    for _ in range(2):
        game.run([Expert(0.01), "planner", "planner"], until="round")
    assert game.result or game.position.round == 2


def test_the_expert_plays_the_same_turn_from_any_point_of_it():
    game, expert = begun("classic", rounds=3), Expert(0.1)
    start = game.steps
    game.run(expert, until="turn")
    for step in (start + 1, (start + game.steps) // 2):
        rk.coach.expert._lines.clear()
        fork = game.fork(step=step)
        fork.run(expert, until="turn")
        assert fork.position == game.position


def test_the_expert_is_known_by_name_and_takes_a_users_winning_move():
    position = {"troops": {"Blue": "Siam 4", "Orange": "China 9"}, "to_place": 0}
    game = rk.new_game(Casino, 2, position=position, seed=1)
    game.run("expert", until="turn")
    assert game.result.reason == "It is settled."


def test_a_planner_that_is_a_plain_function_is_the_coachs_planner():
    def reckless(view, rng):
        return Gamble(6) if Gamble(6) in view.moves() else view.moves()[-1]

    position = {"troops": {"Blue": "Siam 1", "Orange": "China 20"}, "to_place": 0}
    game = rk.new_game(rk.kit.variant(Casino, bots={"planner": reckless}), 2, position=position, seed=1)
    game.run(until="decision")
    game.play(Gamble(2))
    game.run("planner")
    assert rk.review(game, 0, effort=0.02).decisions[0].value == pytest.approx(4 / 6, abs=0.25)


def test_styles_that_agree_leave_room_for_other_moves():
    assert len(rk.advise(begun("devastation", rounds=0), effort=0.01).choices) == 4


def test_a_hint_that_is_stopped_does_not_claim_that_there_is_one_move():
    adviser = Adviser(entered({"Blue": "Siam 6", "Orange": "China 1"}).view(0), effort=0.01)
    while not (advice := adviser.result()):
        adviser.advance(0)
    assert advice.margin == "No other move was compared with it."


def test_dice_in_the_fog_are_chance_too():
    game = entered({"Blue": "Siam 6", "Orange": "China 1"}, dice="manual", fog=True)
    game.play(Attack("Siam", "China"))
    with pytest.raises(ValueError, match="waits for chance"):
        rk.advise(game)


def test_a_choice_names_the_bot_that_its_chance_supposes():
    game = begun("classic")
    choices = rk.advise(game, seed=1, effort=QUICK).choices
    assert "planner/strong" in {choice.bot for choice in choices}
    for choice in choices:
        game.fork().run(choice.bot, until="turn")


def test_the_winners_luck_in_the_race_does_not_raise_its_chance():
    class Tables(Gambling):
        """Six tables with the same even odds, each won by other faces."""

        def forms(self):
            return map(Gamble, range(6))

        def perform(self, move):
            won = ((yield from self.rules.die(self.rule, "Roll.")) + move.needed) % 6 < 3
            self.rules.finish("won", [self.seat if won else 1 - self.seat], self.rule, "It is settled.")

    class Fair(rk.classic.Classic):
        actions = *rk.classic.Classic.actions, Tables

    position = {"troops": {"Blue": "Siam 1", "Orange": "China 20"}, "to_place": 0}
    game = rk.new_game(Fair, 2, position=position, seed=1, max_rounds=1)
    game.run(until="decision")
    said = [rk.advise(game, seed=seed, effort=0.001).choices for seed in range(60)]
    assert fmean(choices[0].value.value for choices in said) == pytest.approx(0.5, abs=0.05)


def test_long_rollouts_correct_an_evaluation_that_misjudges_the_position(monkeypatch):
    game = entered({"Blue": "Siam 9, India 9", "Orange": "Japan 1, Peru 1, Iceland 1, Madagascar 1"})
    monkeypatch.setattr(Evaluation, "judge", lambda self, rules, seat: (0.3, {}))
    monkeypatch.setattr("riskkit.coach.rollouts.Rollouts.adapt", lambda self, budget: iter(()))
    quick, usual = (rk.advise(game, effort=effort).choices[0].value for effort in (0.001, 1))
    assert usual.value > 0.75 > quick.value and usual.margin < quick.margin
