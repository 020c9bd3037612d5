"""Apocalyte's six scenarios, in the order of the die that picks one."""

from riskkit.variants.apocalyte.scenarios.aliens import Aliens
from riskkit.variants.apocalyte.scenarios.demons import Demons
from riskkit.variants.apocalyte.scenarios.infection import Infection
from riskkit.variants.apocalyte.scenarios.meteor import Meteor
from riskkit.variants.apocalyte.scenarios.mutants import Mutants
from riskkit.variants.apocalyte.scenarios.zombies import Zombies

__all__ = ["SCENARIOS", "Aliens", "Demons", "Infection", "Meteor", "Mutants", "Zombies"]

SCENARIOS = (Zombies(), Infection(), Mutants(), Aliens(), Demons(), Meteor())
