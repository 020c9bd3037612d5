"""Each rule of Devastation, in a sentence or two."""

from riskkit.variants.classic.rulebook import CONQUEST_RULES

RULEBOOK = {
    **CONQUEST_RULES,
    "set-up": "The highest die plays first. Players claim territories in turn and have 70 armies each, or "
    "four players draw the four world sectors. There are no cards.",
    "fortifying": "Once a turn, as your last move, you may move armies along a path of your own "
    "territories. One army must stay behind.",
    "concession": "In your turn you may offer a territory to the player who borders it most. If they accept, "
    "you save one army and lose the rest, and they move in along a path of their own.",
    "alliances": "Anyone may propose an alliance at any time, and only its members know of it. Allies cannot "
    "attack or nuke one another.",
    "consultation": "In an alliance with consultation, the others are told before a member signs anything "
    "with an outsider. They cannot forbid it.",
    "break-ups": "A break-up is announced as the abandoned ally's turn begins, and holds from then on. So "
    "the abandoned player strikes first.",
    "pacts": "A public pact forbids two players to attack each other across one border until each has had "
    "the agreed number of turns. It cannot be canceled, and does not stop nukes.",
    "nukes": "Up to half of a turn's new armies may be taken as nukes. Nukes never move and do not defend, "
    "and whoever takes their territory takes them too.",
    "launching": "Between attacks you may launch a nuke at any other territory, even one of your own. It "
    "eliminates one army.",
    "interception": "Any other player with a nuke in or beside the target may spend it to shoot the strike "
    "down. The target's holder is asked first.",
    "wastelands": "A territory whose last army is nuked is closed for two rounds. It is then conceded to the "
    "player who borders it most, which is never its former holder.",
    "elimination": "A player with no territory is out, and their alliances and pacts lapse.",
    "missions": "A complete secret mission scores 10 points if you have no allies. Allies win together, for "
    "5 points each, once all their missions are complete.",
    "victory": "World domination scores 10 points alone, 5 each for two allies, 3 each for three, and 2 each "
    "for more. All the survivors must belong to one alliance.",
}
