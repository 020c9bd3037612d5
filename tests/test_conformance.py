"""Every game, for every number of players, keeps the engine's promises."""

import pytest

import riskkit as rk
from riskkit.engine.setup import find_variant
from tests.harness import check_conformance


@pytest.mark.parametrize(("name", "players"), [(g, n) for g in rk.games() for n in find_variant(g).players])
def test_random_play_conforms(name, players):
    check_conformance(name, players, seed=players)
