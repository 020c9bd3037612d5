"""What every game's tests share: scripted dice, and the conformance check."""

import json
import pickle
from random import Random

import riskkit as rk
from riskkit.engine.prompts import Dice, Draw
from riskkit.engine.saves import dump_game, parse_game


def settle(game):
    """Pass the draws that can come out only one way, such as the pause at a turn's start."""
    while isinstance(game.prompt, Draw) and len(game.moves()) == 1:
        game.step()
    return game


def start(name, position, players=2, **options):
    """A game at the start of a turn from a partial position."""
    return settle(rk.new_game(name, players, seed=0, position=position, **options))


def script(game, *answers):
    """Answer prompts in order with moves, die faces or the names drawn."""
    for answer in answers:
        game.play(answer)
        settle(game)
    return game


def negatives(data):
    """The numbers below zero in JSON-like data."""
    if isinstance(data, dict | list):
        return [n for each in (data.values() if isinstance(data, dict) else data) for n in negatives(each)]
    return [data] if isinstance(data, int) and data < 0 else []


def state(game):
    return game.position.to_dict(), game.prompt and game.prompt.text, game.result


def check_step(game, rng):
    """What must hold at any step: its moves are accepted, it can be drawn, and every copy is the same."""
    before, moves, prompt = state(game), game.moves(), game.prompt
    offers = [(seat, game.moves(seat)) for seat in range(len(game.players)) if seat != prompt.player]
    for seat, listed in [(None, moves), *offers]:
        for index in (
            {0, len(listed) - 1, *rng.sample(range(len(listed)), min(len(listed), 6))} if listed else ()
        ):
            move, fork = listed[index], game.fork()
            assert move.describe(game.players)
            if prompt.player is not None:
                game.view(prompt.player if seat is None else seat).facts(move)
            fork.play(json.loads(json.dumps(move.to_dict())), player=seat)
            fork.undo()
            assert state(fork) == before
    copies = [
        game.fork(),
        pickle.loads(pickle.dumps(game)),
        parse_game(dump_game(game), scenario=variant_of(game)),
    ]
    game_ahead = game.fork()
    game_ahead.step()
    for copy in copies:
        assert state(copy) == before
        copy.step()
        assert state(copy) == state(game_ahead)
    for seat in (None, *range(len(game.players))):
        view = game.view(seat)
        view.facts()
        assert set(view.rules.scene().tiles) == set(game.board.territories)
    view.sample(1).run(until="turn")
    assert state(game) == before


def variant_of(game):
    return game._referee.setup.variant


def check_conformance(name, players, *, seed=1, bot="random", max_rounds=6, checks=12, **options):
    """Play a whole game. Every step gets the cheap checks, and about `checks` of them get `check_step`."""
    reference = rk.new_game(name, players, seed=seed, max_rounds=max_rounds, **options)
    assert reference.run(bot).outcome in ("won", "lost", "undecided")
    game, rng, seen = (
        rk.new_game(name, players, seed=seed, max_rounds=max_rounds, **options),
        Random(seed),
        set(),
    )
    rules = game.view(None).rules
    while prompt := game.prompt:
        assert len(game.moves()) > 0, prompt
        assert rules.rule_text(prompt.rule), f"no text for the rule {prompt.rule!r}"
        assert not negatives(game.position.to_dict())
        sort = (prompt.kind, prompt.rule if isinstance(prompt, Dice) else "")
        if sort not in seen or rng.random() < checks / reference.steps:
            seen.add(sort)
            check_step(game, rng)
        game.step(bot)
    assert state(game) == state(reference)
    assert not game.moves()
    for event in game.log:
        assert event.to_dict()["text"]
        assert rules.rule_text(event.rule), f"no text for the rule {event.rule!r}"
    loaded = parse_game(dump_game(game), scenario=variant_of(game))
    assert state(loaded) == state(game)
    assert loaded.log == game.log
    return game
