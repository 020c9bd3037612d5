"""Small positions and moves, typed briefly."""

import pytest

import riskkit as rk
from tests.harness import script, start

B = {"kind": "battleship"}
END = {"move": "end_turn"}


def T(cargo=0, **more):
    return {"kind": "transport", "cargo": cargo, **more}


def position(pieces, **more):
    """`pieces` maps a place to (seat, infantry) or (seat, [ships]). Both players get a far-off home."""
    pieces = {"Atoll": (0, 1), "Glacier": (1, 1), **pieces}
    pieces = {name: piece for name, piece in pieces.items() if piece}
    return {
        "owner": {name: seat for name, (seat, _) in pieces.items()},
        "armies": {name: held for name, (_, held) in pieces.items() if isinstance(held, int)},
        "ships": {name: held for name, (_, held) in pieces.items() if isinstance(held, list)},
        **more,
    }


def acting(pieces, players=2, options=None, **more):
    """A game in which nobody earns infantry from territories, so that a turn starts with its actions."""
    options = {"least_income": 0, "territories_per_infantry": 100, **(options or {})}
    return start("space", position(pieces, **more), players, **options)


def move(kind, source, target, **fields):
    return {"move": kind, "source": source, "target": target, **fields}


def place(territory, armies):
    return {"move": "place", "territory": territory, "armies": armies}


def next_round(game):
    """End both players' turns."""
    return script(game, END, END)


def ships(game, cell):
    return [str(ship) for ship in game.position.ships[cell]]


def dice(game):
    return game.prompt.details["attack_dice"], game.prompt.details["defense_dice"]


def refused(game, answer, rule, words=""):
    """Assert that a move is refused under a rule, and changes nothing."""
    before = game.position.to_dict()
    with pytest.raises(rk.IllegalMove, match=words or None) as refusal:
        game.play(answer)
    assert refusal.value.rule == rule
    assert game.position.to_dict() == before
