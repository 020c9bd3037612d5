"""Each rule of classic Risk, in a sentence or two."""

CONQUEST_RULES = {
    "reinforcements": "A turn begins with one new army for every three territories held, and at least three, "
    "plus the bonus of each whole continent. They go in any of your territories.",
    "attacking": "Attack across a border with up to three dice, one for each army beyond the one that must "
    "stay. The highest dice are compared in pairs, each pair costs its loser one army, and the defender "
    "wins ties.",
    "defending": "The defender rolls one die, or two if it has two armies. Two dice risk more in one roll, "
    "and do better in the long run.",
    "moving in": "The conqueror moves in at least as many armies as dice were last rolled, and leaves at "
    "least one behind. An empty territory is entered without a fight.",
}

RULEBOOK = {
    **CONQUEST_RULES,
    "set-up": "The highest die plays first. Territories are dealt or claimed in turn, each with one army, "
    "and then each player places the rest of their starting armies. Two play without a neutral army.",
    "fortifying": "Once a turn, as your last move, you may move armies to one neighboring territory of "
    "yours (or along a path of them, if that option is on). One army must stay behind.",
    "cards": "A turn with a conquest earns one card. Three alike, one of each, or any two and a wild buy "
    "armies at the start of a turn, and five cards force a trade.",
    "elimination": "A player with no territory is out, and their conqueror takes their cards. Six or more "
    "cards must be traded down to four or fewer at once.",
    "missions": "The first player to complete their secret mission wins. If your victim is yourself, or "
    "falls to someone else, you must occupy 24 territories instead.",
    "victory": "The last player with armies on the board wins.",
}
