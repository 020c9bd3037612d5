"""Chains, sample spaces, distributions and waits, and how they all show themselves."""

import math
from collections import Counter
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from scipy import stats

import riskkit as rk
from riskkit import Combat, Distribution, Wait
from tests.odds.naive import ALIENS, ZOMBIES


@pytest.mark.parametrize("combat", [Combat(), ZOMBIES, ALIENS])
def test_powers_of_the_matrix_give_the_battle(combat):
    chain = rk.battle(6, 4, combat, retreat_at=1).chain
    matrix = chain.matrix.toarray()
    assert np.allclose(matrix.sum(axis=1), 1)
    assert not np.tril(matrix, -1).any()
    for rounds in (2, 500):
        outcomes = rk.battle(6, 4, combat, retreat_at=1, rounds=rounds).outcomes
        assert np.allclose(
            np.linalg.matrix_power(matrix, rounds)[0], [outcomes[state] for state in chain.states]
        )
    assert np.allclose(nx.to_numpy_array(chain.graph, chain.states), chain.to_frame())
    assert set(chain.absorbing) == set(rk.battle(6, 4, combat, retreat_at=1).outcomes)


@pytest.mark.parametrize("combat", [Combat(), ZOMBIES, ALIENS])
def test_the_listed_throws_add_up_to_the_counts(combat):
    space = rk.sample_space(2, 2, combat)
    assert len(set(space)) == space.total == sum(space.counts.values()) == 1296
    assert space.to_frame().groupby(["attacker loses", "defender loses"]).ways.sum().to_dict() == space.counts


@pytest.mark.parametrize("distribution", [rk.roll(3, 2), rk.battle(4, 3).attackers_left])
def test_samples_fit_and_repeat(distribution):
    drawn = distribution.sample(5000, seed=1)
    assert drawn == distribution.sample(5000, seed=1) != distribution.sample(5000, seed=2)
    counts = Counter(drawn)
    assert (
        stats.chisquare(
            [counts[x] for x in distribution], [5000 * float(p) for p in distribution.values()]
        ).pvalue
        > 0.001
    )


def test_a_distribution_answers_exactly():
    die = Distribution.die(10)
    assert (die.mean, die.variance, die.cdf(2.5), die[11]) == (
        Fraction(11, 2),
        Fraction(33, 4),
        Fraction(1, 5),
        0,
    )
    assert [die.quantile(q) for q in (0, 0.1, 0.9, 0.91, 1)] == [1, 1, 9, 10, 10]
    assert die.given(lambda face: face > 8).to_frame().fraction.tolist() == [Fraction(1, 2)] * 2
    with pytest.raises(ValueError, match="map"):
        _ = rk.roll(3, 2).mean


def test_a_wait_is_negative_binomial():
    wait, law = Wait(Fraction(1445, 23328), 3), stats.nbinom(3, 1445 / 23328, loc=3)
    assert wait.mean == Fraction(69984, 1445)
    assert (wait.std, wait.cdf(50), wait[20]) == pytest.approx((law.std(), law.cdf(50), law.pmf(20)))
    assert [wait.quantile(q) for q in (0.05, 0.5, 0.95)] == [14, 43, 100]
    assert np.mean(wait.sample(4000, seed=1)) == pytest.approx(law.mean(), abs=4 * law.std() / 4000**0.5)
    assert Wait(0).mean == Wait(0).quantile(0.5) == math.inf


NAME = "<b>x</b> %{x}"
NAMED = ALIENS.but(name=NAME)


@pytest.mark.parametrize(
    "make",
    [
        lambda: rk.roll(3, 2, NAMED),
        lambda: rk.battle(4, 3, NAMED, rounds=2),
        lambda: rk.battle(4, 3, NAMED).attackers_left,
        lambda: rk.battle(4, 3, NAMED, exact=True).length,
        lambda: rk.battle(3, 2, NAMED).chain,
        lambda: rk.sample_space(2, 1, NAMED),
        lambda: rk.campaign(9, {NAME: 2, "b": 3}),
        lambda: Distribution({NAME: 1, "b": 2}),
        lambda: Wait(0.2, 2, label=NAME),
    ],
)
def test_results_draw_themselves_and_names_stay_text(make):
    result = make()
    assert "&lt;b&gt;x" in result._repr_html_()
    figure = result.plot()
    assert figure.data
    assert "&lt;b&gt;x&lt;/b&gt; &#37;{x}" in str(figure.to_dict())
