"""Each rule that a prompt, an event or a refusal can name."""

RULEBOOK = {
    "set-up": "Each player is dealt two cards: a territory to start in, or a wild card worth resources. One "
    "of two territories may be pawned or traded. Two divisions go on what is left, and the highest roll "
    "plays first.",
    "victory": "The last player in the game wins. Native territory does not matter.",
    "devastation": "A devastated territory does not exist: nothing enters it, and its zone is complete "
    "without it.",
    "societies": "A society sets your morale against memetic attacks, and may change some prices.",
    "resources": "A turn starts with a roll of your resource dice, plus the bonus of each zone that you own "
    "whole. What you do not spend stays in your bank.",
    "actions": "Take as many actions as you can pay for, in any order, and save the rest.",
    "raising": "A division costs 1, appears in any territory that you own, and can move at once.",
    "special troops": "You may have one general, admiral and marshal (3 each) and one diplomat (4). Each "
    "moves as one division.",
    "commanders": "In each fight a commander counts as a d6, or a d8 on his own terrain. He ignores damage "
    "below his roll, and his owner chooses who takes the rest.",
    "space centers": "A space center costs 4. For 1 more than the usual price, an army skips from it to any "
    "friendly territory, or to any unfriendly one without troops.",
    "marching": "Moving through friendly territory costs 1 for every ten divisions and every two "
    "territories, both rounded up.",
    "invading": "Moving into an adjacent unfriendly territory costs 1 a division. Survivors must conquer, "
    "so keep 1 more in the bank.",
    "fights": "Each army loses as many divisions as the other has. Equal armies wipe each other out.",
    "conquest": "Once your troops stand in a territory with no defenders, pay 1 to own it. Friendly troops "
    "there must agree.",
    "elimination": "A player with no territory and no troops is out. Their bank vanishes, and whoever put "
    "them out gets their resource dice.",
    "selling": "The natives pay 1 for a territory and 1 for each of your divisions in it, and more for "
    "special troops and a space center.",
    "friendliness": "Declaring yourself friendly lets that player's troops into your territory. Taking it "
    "back starts a fight wherever both have troops. Troops left on unfriendly ground must conquer or leave.",
    "surprise attacks": "An army that turns on a friendly one in its territory deals double damage and "
    "takes the usual. Both players become unfriendly.",
    "memetic attacks": "Once a turn, for 2, your diplomat targets any other player's territory. If a d8 "
    "beats their morale plus their divisions there, it goes native, troops and all.",
    "trade": "Resources, resource dice, territories and troops can be traded between any two actions, on "
    "anyone's turn. No trade may leave its parties' troops on hostile ground.",
    "eyes": "Each live Eye adds a die of movement, and takes over dead Eyes and Pyramids where it stops. "
    "Troops may fight an Eye, which counts as a d8. An Illuminatus without one is out.",
    "influence": "An Eye can force any action in or from its territory, and a Pyramid any action of its "
    "territory's owner, who pays. A rival may object: Eyes beat Pyramids, and equals roll a die for each.",
    "pyramids": "With 6 in the bank, roll a die: a 1 builds a Pyramid for free, and any other roll is spent "
    "in vain. The Illuminatus with the most influence there controls it.",
}
