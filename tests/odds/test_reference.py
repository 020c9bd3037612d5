"""Published figures, and rounds whose fractions were counted by other means."""

from fractions import Fraction

import numpy as np
import pytest

import riskkit as rk
from riskkit import Combat, Reroll, Save

# Osborne, "Markov Chains for the RISK Board Game Revisited" (2003): thousandths, by attackers and defenders.
OSBORNE = [
    [417, 106, 27, 7, 2, 0, 0, 0, 0, 0],
    [754, 363, 206, 91, 49, 21, 11, 5, 3, 1],
    [916, 656, 470, 315, 206, 134, 84, 54, 33, 21],
    [972, 785, 642, 477, 359, 253, 181, 123, 86, 57],
    [990, 890, 769, 638, 506, 397, 297, 224, 162, 118],
    [997, 934, 857, 745, 638, 521, 423, 329, 258, 193],
    [999, 967, 910, 834, 736, 640, 536, 446, 357, 287],
    [1000, 980, 947, 888, 818, 730, 643, 547, 464, 380],
    [1000, 990, 967, 930, 873, 808, 726, 646, 558, 480],
    [1000, 994, 981, 954, 916, 861, 800, 724, 650, 568],
]
# Risk Legacy, 3 dice against 2: by modifiers on the defender's (high, low) die, throws that kill 0, 1 and 2.
LEGACY = {
    (1, 0): [2740, 3176, 1860],
    (1, 1): [3870, 2436, 1470],
    (0, -1): [1545, 2951, 3280],
    (1, -1): [1782, 3972, 2022],
    (-1, -1): [1050, 2016, 4710],
    (-1, 0): [1595, 2061, 4120],
    (0, 1): [3220, 2256, 2300],
    (-1, 1): [2398, 2020, 3358],
}


def test_osbornes_table():
    assert (rk.win_table(10, 10)[1:, 1:] * 1000).round().tolist() == OSBORNE
    assert [
        [round(rk.battle(a, d, exact=True).win * 1000) for d in range(1, 11)] for a in range(1, 11)
    ] == OSBORNE


def test_osbornes_losses():
    fight = rk.battle(5, 5)
    figures = [
        f(side)
        for side in (fight.attacker_losses, fight.defender_losses)
        for f in (lambda x: x.mean, lambda x: x.std)
    ]
    assert np.round(figures, 2).tolist() == [3.37, 1.83, 3.56, 1.7]


@pytest.mark.parametrize("exact", [False, True])
def test_norvigs_campaign(exact):
    odds = rk.campaign(72, [22, 8, 2, 2, 2, 7, 1, 1, 3, 1, 2, 3, 5, 1], stay=1, exact=exact)
    assert float(odds.win) == pytest.approx(0.8105485936352178, abs=1e-14)


@pytest.mark.parametrize(
    ("clamp", "resort", "matching"), [(True, True, 8), (True, False, 5), (False, False, 2)]
)
def test_legacy_rows_need_clamping_and_sorting_again(clamp, resort, matching):
    def counts(high, low):
        combat = Combat(defense_highest=high, defense_lowest=low, clamp=clamp, resort=resort)
        return [rk.sample_space(3, 2, combat).counts[2 - killed, killed] for killed in range(3)]

    assert sum(counts(*modifiers) == row for modifiers, row in LEGACY.items()) == matching


@pytest.mark.parametrize(
    ("armies", "combat", "losses", "chance"),
    [
        ((3, 2), Combat(), (1, 1), "2611/7776"),
        ((2, 2), Combat(), (2, 0), "581/1296"),
        ((3, 1), Combat(), (0, 1), "95/144"),
        ((3, 2), Combat(ties="attacker"), (0, 2), "301/486"),
        ((3, 2), Combat(ties="nobody"), (0, 0), "127/2592"),
        ((3, 2), Combat(attack_modifier=-1, defense_modifier=1), (0, 2), "295/3888"),
        ((1, 1), Combat(defense_modifier=-1, clamp=True), (0, 1), "5/9"),
        ((3, 3), Combat(defense_dice=3), (0, 3), "535/3888"),
        ((3, 1), Combat(defense_dice=(2, 3), pairs=2), (0, 1), "3667/7776"),
        ((3, 2), Combat(defense_reroll=Reroll(forced=True, conceded=(1, 2))), (2, 0), "3703/7776"),
        ((3, 2), Combat(defense_reroll=Reroll(forced=True)), (2, 0), "6181/15552"),
        ((2, 2), Combat(attack_reroll=Reroll("any")), (1, 1), "2659/7776"),
        ((3, 2), Combat(defense_reroll=Reroll(times=2)), (2, 0), "54515/93312"),
        ((3, 2), Combat(defense_reroll=Reroll(times=2, hold=1)), (2, 0), "18701/31104"),
        ((3, 2), Combat(defense_reroll=Reroll(hold=2)), (0, 2), "3589/15552"),
        ((3, 3), Combat(defense_dice=3, pairs=2, attack_reroll=Reroll(times=2)), (0, 2), "22705/62208"),
        ((3, 2), Combat(attack_save=Save(on=3)), (0, 0), "2275/17496"),
        (
            (3, 2),
            Combat(attack_kills=(0, 0, 1), attack_reroll=Reroll(forced=True, scored=1)),
            (0, 1),
            "20749/46656",
        ),
        (
            (3, 1),
            Combat(defense_dice=(3,), pairs=1, defense_save=Save(unless_doubles=True)),
            (0, 1),
            "5479/93312",
        ),
    ],
)
def test_rounds(armies, combat, losses, chance):
    assert rk.roll(*armies, combat)[losses] == Fraction(chance)


def test_six_large_dice_are_symmetric_when_ties_hurt_nobody():
    losses = rk.roll(
        6, 6, Combat(attack_dice=6, defense_dice=6, attack_sides=20, defense_sides=20, ties="nobody")
    )
    assert losses == losses.map(lambda lost: lost[::-1])
    assert losses[0, 6] > losses[0, 0] > 0
