"""What a nuke is worth."""

from fractions import Fraction

import pytest

import riskkit as rk
from riskkit.devastation import nuke_or_army, strike


def test_a_strike_thins_the_defenders_by_the_nukes_that_get_through():
    raid = strike(2, 3, nukes=3, interceptors=1, stay=1, exact=True)
    assert (raid.hits, raid.win) == (2, Fraction(15, 36))
    assert strike(5, 3, nukes=1, interceptors=4).win == rk.battle(5, 3).win


def test_one_nuke_too_many_closes_the_territory():
    raid = strike(9, 2, nukes=5)
    assert (raid.hits, raid.wasteland, raid.win, raid.battle) == (2, True, 0, None)
    assert "wasteland" in repr(raid)
    assert ">wasteland<" in raid._repr_html_()


def test_a_nuke_against_an_army():
    choice = nuke_or_army(1, 2, exact=True)
    assert (choice.as_nukes, choice.as_armies, choice.better) == (
        Fraction(5, 12),
        Fraction(235, 648),
        "nukes",
    )
    assert "41.67%" in choice._repr_html_()
    assert nuke_or_army(10, 20, 4).better == "armies"
    assert nuke_or_army(0, 5).as_nukes == 0


def test_a_nuke_that_would_make_a_wasteland_is_held_back():
    choice = nuke_or_army(2, 2, 3, exact=True)
    assert choice.as_nukes == rk.battle(2, 1, exact=True).win
    assert "2 nukes would be held back" in choice._repr_html_()


@pytest.mark.parametrize("calculator", [strike, nuke_or_army])
@pytest.mark.parametrize("arguments", [(-1, 2), (3, 0), (3, 2, -1), (3, 2, 1.5), ("3", 2), (3, 10**7)])
def test_bad_numbers_are_refused(calculator, arguments):
    with pytest.raises(ValueError, match=r"whole number|at most"):
        calculator(*arguments)
