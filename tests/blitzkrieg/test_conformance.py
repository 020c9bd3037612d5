"""Blitzkrieg keeps the engine's promises with all options off and all on, on both boards."""

import pytest

from riskkit.engine.bots import random_bot
from riskkit.variants.blitzkrieg.options import PARTS
from tests.harness import check_conformance

LEADERS = ["utopia", "illuminati", "geotheistic", "illuminati", "fanatic", "corporate"]


def varied(view, rng):
    """Random play, except that the societies differ and two players lead the Illuminati."""
    if view.prompt.kind == "society":
        return {"move": "lead", "society": LEADERS[view.player]}
    return random_bot(view, rng)


@pytest.mark.parametrize("board", ["classic", "2210"])
@pytest.mark.parametrize(
    ("on", "players", "preset"), [(False, 3, None), (True, 6, None), (True, 5, "written")]
)
def test_random_play_conforms(board, on, players, preset):
    options = dict.fromkeys(PARTS, on)
    check_conformance("blitzkrieg", players, board=board, preset=preset, bot=varied, checks=4, **options)
