"""Apocalyte's calculators, and the base of a scenario of your own.

>>> from riskkit.apocalyte import cure
>>> cure(armies=3).part
Fraction(1445, 23328)
"""

from riskkit.variants.apocalyte.calculators import movers, quarantine, quarantine_choice, spread
from riskkit.variants.apocalyte.quests import cure, lab, mothership
from riskkit.variants.apocalyte.scenario import Scenario

__all__ = ["Scenario", "cure", "lab", "mothership", "movers", "quarantine", "quarantine_choice", "spread"]
