"""Short ways to write positions and moves."""

import pytest

import riskkit as rk
from tests.harness import start


def lands(*holdings, **fields):
    """A position from each seat's {territory: armies}. The rest of the board is empty."""
    owner = {name: seat for seat, held in enumerate(holdings) for name in held}
    return {"owner": owner, "armies": {name: n for held in holdings for name, n in held.items()}, **fields}


def begin(name, *holdings, fields=None, **options):
    """A game at the start of seat 0's turn, where nobody earns more than 3 without a continent."""
    return start(name, lands(*holdings, **(fields or {})), len(holdings), **options)


def place(territory, armies=3):
    return {"move": "place", "territory": territory, "armies": armies}


def attack(source, target, **terms):
    return {"move": "attack", "source": source, "target": target, **terms}


def fortify(source, target, armies=1):
    return {"move": "fortify", "source": source, "target": target, "armies": armies}


END, ACCEPT, REFUSE = ({"move": kind} for kind in ("end_turn", "accept", "refuse"))


def refused(game, move, rule, words, player=None):
    """The move is illegal under this rule, for a reason with these words, and changes nothing."""
    before = game.position.to_dict(), game.steps
    with pytest.raises(rk.IllegalMove, match=words) as error:
        game.play(move, player=player)
    assert error.value.rule == rule
    assert (game.position.to_dict(), game.steps) == before


def continent(name, armies=1):
    return dict.fromkeys(rk.load_map("classic").continents[name].territories, armies)


def told(game, seat):
    """All that a seat can read: its log, and the panel."""
    view = game.view(seat)
    return " ".join([*(event.text for event in view.log), repr(view.rules.scene()), repr(view.prompt)])


def ring(size, one_way=False, continents=0):
    names = [f"T{n}" for n in range(size)]
    spec = {
        name: {"one_way" if one_way else "borders": [names[(n + 1) % size]]}
        | ({"continent": f"C{n * continents // size}"} if continents else {})
        for n, name in enumerate(names)
    }
    zones = {f"C{n}": {"bonus": 2} for n in range(continents)}
    return rk.Board.from_dict({"territories": spec, "continents": zones})


ISLANDS = {"territories": {"A": {"borders": ["B"]}, "B": {}, "C": {"borders": ["D"]}, "D": {}, "E": {}}}
