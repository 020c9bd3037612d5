"""Devastation's calculators, scoring table and seasons."""

from riskkit.variants.devastation.calculators import nuke_or_army, strike
from riskkit.variants.devastation.season import Season, load_season, points, score

__all__ = ["Season", "load_season", "nuke_or_army", "points", "score", "strike"]
