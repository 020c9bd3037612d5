"""Apocalyte's core rules by name. Each scenario adds its own."""

from riskkit.variants.common import SET_UP
from riskkit.variants.hordes.rules import HORDE_MOVEMENT, WINNING

REINFORCEMENT = "reinforcement"
MOVEMENT = "movement"
PERMISSION = "permission"
COMBAT = "combat"
QUARANTINE = "quarantine"

RULEBOOK = {
    SET_UP: "The territories are shared out, and each player spreads extra armies, at most five to a "
    "territory. Supplies land on territories drawn from each player's own. Only then is the scenario known.",
    REINFORCEMENT: "Each turn brings two armies, for territories where you have the most armies (a tie will "
    "do) and the horde has none.",
    MOVEMENT: "You have two movements, each across one border with any number of armies and up to two "
    "supplies. Some army, anyone's, must stay. From beside the horde you can go only to a territory of your "
    "own. Both movements together can cross an empty territory in which armies may not stop.",
    PERMISSION: "You need another player's leave to enter their territory (unless you bring more armies than "
    "the other players have there), to take supplies from where you do not have the most armies, and to "
    "leave a territory that you share for one that is not your own.",
    COMBAT: "After moving you fight one to three rounds wherever you share a territory with the horde: up to "
    "three dice against up to two, with ties to the defender. On its turn the horde fights three rounds in "
    "each such territory, always against the player with the most armies.",
    HORDE_MOVEMENT: "Three territories that hold only the horde, at least two strong, are drawn. Each sends "
    "one (on 1-2), half rounded up (3-4) or all but one (5-6) to a random neighbor with players in it, or "
    "else one step toward the nearest.",
    QUARANTINE: "With two armies and a supply, the strongest player may bar the border. The horde rolls one "
    "attack. Against one supply it gets in with any success, and the roll's losses stand. Against more it "
    "needs two successes, and then takes one army. If it fails, nobody is hurt.",
    WINNING: "All players win together when the horde is gone and the scenario's own goal is met. All lose "
    "when none of them has an army.",
}
