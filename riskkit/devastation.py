"""Devastation's calculators, scoring table and seasons.

>>> import riskkit as rk
>>> rk.devastation.nuke_or_army(3, 2).better, rk.devastation.points(winners=2)
('nukes', 5)
"""

from riskkit.variants.devastation.calculators import nuke_or_army, strike
from riskkit.variants.devastation.season import Season, load_season, points, score

__all__ = ["Season", "load_season", "nuke_or_army", "points", "score", "strike"]
