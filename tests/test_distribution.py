"""The distribution type behind dealer odds, a round's outcomes and sessions."""

import pickle
from fractions import Fraction

import pytest
from sympy import Rational

import bjmath as bj
from bjmath.model.answers import DealerOdds
from bjmath.model.distribution import Distribution
from bjmath.model.result import Context


def test_rational_probabilities_give_exact_figures():
    odds = Distribution([2, -1, 0], [Rational(1, 6), Rational(1, 2), Rational(1, 3)])
    assert (odds.mean, odds.variance) == (Rational(-1, 6), Rational(41, 36))
    assert odds.probability(lambda net: net >= 0) == Rational(1, 2)
    assert isinstance(odds.probability(lambda net: net > 2), Rational)
    half = Fraction(1, 2)
    assert [odds.quantile(share) for share in (half, half + Fraction(1, 10**15), 1)] == [-1, 0, 2]


def test_rounding_does_not_move_a_quantile():
    odds = Distribution(range(1, 11), [0.1] * 10)
    assert [odds.quantile(tenths / 10) for tenths in range(1, 11)] == list(range(1, 11))
    assert (odds.mean, odds.variance) == pytest.approx((5.5, 8.25))


def test_it_is_an_immutable_mapping_in_the_given_order():
    odds = Distribution([1, -1], [0.25, 0.75])
    assert odds == {1: 0.25, -1: 0.75} == pickle.loads(pickle.dumps(odds))
    assert repr(odds) == "{1: 0.25, -1: 0.75}"
    assert hash(odds) == hash(Distribution([-1, 1], [0.75, 0.25]))
    with pytest.raises(AttributeError, match="cannot be changed"):
        odds.mean = 0
    with pytest.raises(ValueError, match="one probability for each"):
        Distribution([1, -1], [1.0])


def test_dealer_odds_keep_their_own_copy_and_have_no_mean():
    given = {17: 0.5, 22: 0.25, "blackjack": 0.25}
    odds = DealerOdds("T", given, Context(bj.Rules(), bj.Shoe.decks(6), "dealer", "nothing"))
    given[22] = 1
    assert odds.bust == odds[22] == odds.probabilities[22] == 0.25
    assert pickle.loads(pickle.dumps(odds)).bust == 0.25
    for ask in (lambda: odds.mean, lambda: odds.variance, lambda: odds.quantile(0.5)):
        with pytest.raises(bj.InputError, match="'blackjack' is not a number"):
            ask()
