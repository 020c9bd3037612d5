"""The names of Apocalypse's common rules, and each rule in a sentence or two."""

from riskkit.variants.common import SET_UP
from riskkit.variants.hordes.rules import HORDE_MOVEMENT, WINNING

BUILDING, HEADQUARTERS, OWNERSHIP = "building", "headquarters", "ownership"
MOVEMENT, PERMISSION, PASSING, CARRYING = "movement", "permission", "passing through", "carrying supplies"
ATTACKS, ATTACK_LIMIT, ENGAGING, CONQUEST = "attacks", "three attacks", "engaging", "conquest"
CLOSING, OPPOSING, BARRICADES = "closing a border", "opposing", "barricades"
AFTERMATH = "post-apocalypse"

RULEBOOK = {
    SET_UP: "The territories are shared out and the armies spread over them. Each player then draws five of "
    "their territories and puts their headquarters and supplies there, at most one of each in a territory.",
    OWNERSHIP: "A territory and its supplies belong to the player with more troops there than any other "
    "player and than the apocalytes. You may not move out so as to lose it, except to the apocalytes.",
    BUILDING: "Start your turn with one of three. Reinforce: an army for every three of your territories "
    "free of apocalytes. Prepare: a supply at such a headquarters. Rebuild: turn a supply into a lost "
    "headquarters.",
    HEADQUARTERS: "A headquarters counts as a supply while no apocalyte is there, but is never moved or "
    "spent. Whoever takes one commandeers it, or razes it if they hold as many as they started with.",
    MOVEMENT: "You have three movements a turn, before, between or after your attacks. Each takes your own "
    "troops across one open border.",
    PERMISSION: "Entering another player's territory, or taking its supplies out, needs that player's "
    "consent. A refusal costs no movement, and stands for the turn.",
    PASSING: "You may bring as many troops as the owner has, or more, only to pass through. They must move "
    "on at once, and the territory does not change hands.",
    CARRYING: "Troops may carry one supply in a movement, on two of a turn's three movements.",
    ATTACKS: "Up to three dice attack up to two. Anyone may attack within a territory, but only its owner "
    "across a border. Ties go to the defender, unless the attacker crosses to troops of its own, or "
    "outnumbers a player within an owned territory. One supply at the battle lets its holder re-roll the "
    "lowest die, and two allow two re-rolls.",
    ATTACK_LIMIT: "A territory may attack apocalytes three times a turn, and other players without limit.",
    ENGAGING: "If you move into an unowned territory that holds apocalytes, you must attack them there at "
    "least once before you leave it or end your turn.",
    CONQUEST: "When an attack across a border leaves nobody else there, move in at least as many armies as "
    "you rolled dice, and leave one behind.",
    CLOSING: "A territory free of apocalytes may give up its attacks this turn to close one border: one "
    "supply for a weak barricade, two for a strong one. A broken border stays open for a full turn.",
    OPPOSING: "A supplied territory may oppose an attack or an advance. The attacker needs one success, or "
    "two against two supplies, and only the defender takes losses. If it fails the border closes: weakly "
    "for free, or strongly for a supply.",
    BARRICADES: "Nothing crosses a barricade. It defends with two dice and at least one re-roll, and falls "
    "to one success if weak or two at once if strong; only the attacker takes losses. The owner of the "
    "territory that built it may remove it at the start of their turn.",
    HORDE_MOVEMENT: "Each territory that holds only apocalytes sends some toward a random neighbor with "
    "players. A die says how many: one on 1 or 2, half rounded down on 3 and up on 4, all but one on 5 or 6. "
    "Then they attack the strongest player, up to three times, wherever they meet one.",
    WINNING: "The players who are left win together when the apocalypse is prevented. All lose if no player "
    "has an army.",
    AFTERMATH: "If the table has agreed to it, play goes on without apocalytes once the apocalypse is "
    "prevented, and the last player with troops wins alone.",
}
