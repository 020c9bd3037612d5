"""Short ways to set up and play Blitzkrieg positions."""

import pytest

import riskkit as rk
from tests.harness import script, start


def at(*holdings, bank=(), options=None, roll=False, **position):
    """A game in which each seat owns {territory: divisions}. Unless `roll`, seat 0 is past its income."""
    players = len(holdings)
    position = {
        "owner": {name: seat for seat, held in enumerate(holdings) for name in held},
        "divisions": [{name: count for name, count in held.items() if count} for held in holdings],
        "bank": [*bank, *[0] * (players - len(bank))],
        "dice": [int(roll), *[1] * (players - 1)],
        **position,
    }
    game = start("blitzkrieg", position, players, **(options or {}))
    return script(game, move("collect")) if game.prompt.kind == "collect" and not roll else game


def move(kind, *places, **fields):
    names = ("territory",) if len(places) == 1 else ("source", "target")
    return {"move": kind, **dict(zip(names, places, strict=False)), **fields}


def refused(game, attempt, words, player=None):
    """The move is refused with these words, and changes nothing."""
    before = game.position.to_dict()
    with pytest.raises(rk.IllegalMove, match=words):
        game.play(attempt, player=player)
    assert game.position.to_dict() == before


def facts(game, attempt=None):
    """What the panel says about a move."""
    chosen = attempt and game._referee.accept(attempt)
    return {fact.label: fact.value for fact in game.view(game.prompt.player).facts(chosen)}


END, YES, NO = move("end_turn"), move("accept"), move("refuse")
