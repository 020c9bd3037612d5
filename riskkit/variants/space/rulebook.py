"""Each rule of Space Risk by name, with the usual numbers."""

from riskkit.variants.common import SET_UP

INCOME, TRADING, MISSIONS, CAP = "reinforcements", "territory cards", "objectives and goals", "cap"
BUILDING, NEW_SHIPS, FLYING, LOADING = "spaceports", "new ships", "flying", "loading"
TURN, ATTACKING, BRIDGES, LANDING, SHIP_COMBAT = "the turn", "attacking", "bridges", "landings", "ship combat"
MOVING_IN, CONSOLIDATING, ELIMINATION = "moving in", "consolidating", "elimination"

RULEBOOK = {
    SET_UP: "The land is dealt or drafted, and space starts empty. Each player spreads 25 infantry over "
    "their land and draws two objectives and a goal. The highest roll of a die plays first.",
    TURN: "Trade cards and place infantry. Fly your ships before your first attack. Build, load, unload and "
    "attack in any order, and finish with one consolidating move if you wish.",
    INCOME: "You receive half as many infantry as you hold territories on land, rounded down and at least 2, "
    "and the worth of each planet that you have held whole since your last turn.",
    TRADING: "A turn in which you take land or win a cell of space earns one card. Three alike, or one of "
    "each, buy the next amount in the trade-in table, and 2 more for each whose territory you hold.",
    MISSIONS: "You hold two secret objectives and a secret goal. At the end of your turn each one that is "
    "met pays its infantry at once and is replaced. The new card is first checked a turn later.",
    CAP: "A territory holds at most 15 infantry, and so does a transport. New infantry without room is lost.",
    BUILDING: "A spaceport that you hold builds a free battleship or transport every other round, into a "
    "cell beside it that no enemy holds. Capturing a port does not shorten its rest.",
    NEW_SHIPS: "In the turn it is built a ship can be loaded and unloaded, and it defends itself afterward. "
    "It flies, attacks, lands troops and bridges from your next turn on.",
    FLYING: "Before your first attack of a turn, each of your ships may fly to the next cell, unless an "
    "enemy is there. Any number of your ships share a cell.",
    LOADING: "During your turn infantry pass freely between a transport and your land beside its cell. One "
    "infantry always stays in a territory.",
    ATTACKING: "Three or more infantry attack with three dice, two with one die, and one not at all. The "
    "defender rolls a die for each infantry, at most two, and wins ties.",
    BRIDGES: "A battleship carries nobody and cannot attack land. But your infantry beside its cell may "
    "attack, or consolidate into, any other land beside that cell.",
    LANDING: "The infantry in a transport attack land beside its cell with one plain die each, at most "
    "three. Nobody has to stay aboard, and the ship itself is safe from the land.",
    SHIP_COMBAT: "Ships attack ships in the next cell with a die each, three against two, battleships first. "
    "A transport's die has -2 in attack and -1 in defense, and asteroids add 1 to each defending die. "
    "A ship whose die loses is destroyed with all aboard.",
    MOVING_IN: "The winner moves at least one infantry, or one ship, into what it has taken.",
    CONSOLIDATING: "At the end of your turn you may move infantry once, into an adjacent territory of yours.",
    ELIMINATION: "A player with no land and no infantry aboard is out. The last player left wins.",
}
