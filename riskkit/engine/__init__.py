"""Stepwise games. This layer knows no variant."""

from riskkit.engine.bots import Advice, Planner
from riskkit.engine.fight import Clash, fight_round
from riskkit.engine.game import Game, new_game
from riskkit.engine.moves import Form, IllegalMove, Move
from riskkit.engine.options import Options
from riskkit.engine.position import BySeat, ByTerritory, Count, Position, Seat, Territory
from riskkit.engine.prompts import Action, Choice, Decision, Prompt, Steps
from riskkit.engine.rules import Rules
from riskkit.engine.saves import load_game
from riskkit.engine.scene import BorderMark, Fact, Scene, Stack, Tile, Token
from riskkit.engine.setup import Setup, Variant, games, register
from riskkit.engine.view import View

# What variants build on. The promised names are those of the front door.
__all__ = [
    "Action", "Advice", "BorderMark", "BySeat", "ByTerritory", "Choice", "Clash", "Count", "Decision", "Fact",
    "Form", "Game", "IllegalMove", "Move", "Options", "Planner", "Position", "Prompt", "Rules",
    "Scene", "Seat", "Setup", "Stack", "Steps", "Territory", "Tile", "Token", "Variant", "View",
    "fight_round", "games", "load_game", "new_game", "register",
]  # fmt: skip
