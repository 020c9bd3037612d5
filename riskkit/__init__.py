"""Exact odds, playable games and probability lessons for Risk and five fan variants.

>>> import riskkit as rk
>>> rk.roll(3, 2)[0, 2]
Fraction(1445, 3888)
"""

from riskkit import variants as variants
from riskkit.board import Board, MapError, load_map, read_map, shipped_maps
from riskkit.engine import Game, IllegalMove, games, load_game, new_game
from riskkit.odds import (
    Combat,
    Distribution,
    Reroll,
    Save,
    Wait,
    armies_needed,
    battle,
    campaign,
    combat,
    combats,
    roll,
    win_table,
)

__all__ = [
    "Board",
    "Combat",
    "Distribution",
    "Game",
    "IllegalMove",
    "MapError",
    "Reroll",
    "Save",
    "Wait",
    "armies_needed",
    "battle",
    "campaign",
    "combat",
    "combats",
    "games",
    "load_game",
    "load_map",
    "new_game",
    "read_map",
    "roll",
    "shipped_maps",
    "win_table",
]
