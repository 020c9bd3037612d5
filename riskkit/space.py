"""The calculators of Space Risk. `rk.combat("space", ...)` brings its dice to the general ones.

>>> import riskkit as rk
>>> rk.space.escort(raiders=2, chance=0.9).battleships
4
"""

from riskkit.variants.space.calculators import asteroid_worth, escort, fleet_battle, landing

__all__ = ["asteroid_worth", "escort", "fleet_battle", "landing"]
