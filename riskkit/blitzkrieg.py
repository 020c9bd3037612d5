"""Blitzkrieg's calculators. They follow the rules' standard numbers.

>>> import riskkit as rk
>>> rk.blitzkrieg.fight("general", 3).win
Fraction(5, 8)
"""

from riskkit.variants.blitzkrieg.calculators import fight, income, influence, memetic, surprise
from riskkit.variants.blitzkrieg.conquests import cheapest
from riskkit.variants.blitzkrieg.gambles import money_pump, pyramid

__all__ = ["cheapest", "fight", "income", "influence", "memetic", "money_pump", "pyramid", "surprise"]
