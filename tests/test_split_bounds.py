"""Ruling a split out by its upper bound never changes a result."""

import numpy as np
import pytest
import strategies as some
from hypothesis import given, settings
from hypothesis import strategies as st

import bjmath as bj
from bjmath.engine.graph.hands import PAIRS
from bjmath.engine.play.strategies import best_play
from bjmath.engine.play.values import StrategyValues
from bjmath.engine.play.weighed_shoe import WeighedShoe
from bjmath.engine.rules.compiling import compile_views
from bjmath.engine.shoes.counted import weights_of
from bjmath.engine.splits.value import NOT_WANTED
from bjmath.model.actions import SPLIT

LOPSIDED_SHOES = st.lists(st.sampled_from([0, 1, 2, 4, 9, 30]), min_size=9, max_size=9).map(
    lambda counts: bj.Shoe([*counts, 25], "A23456789T")
)


def best_values(rules, shoe):
    compiled = compile_views(rules)[0]
    return StrategyValues(WeighedShoe(compiled, weights_of(shoe)), best_play(compiled))


def split_values(values):
    return values.action_values[SPLIT, values.rules.pair_states]


@settings(max_examples=60)
@given(some.rules(), LOPSIDED_SHOES | st.just(bj.Shoe.infinite()))
def test_a_bound_is_never_below_the_exact_value(rules, shoe):
    rules = rules.changed("SPL3") if (rules.splits or 0) > 3 or rules.splits is None else rules
    exact = best_values(rules, shoe)
    weighed = exact.weighed
    pairs = exact.rules.splittable
    exact.value_splits(pairs)
    just_under = np.full((10, 10), NOT_WANTED)
    just_under[pairs] = (split_values(exact) - 1e-12 * weighed.dealt[PAIRS])[pairs]
    bounded = exact._split_values(just_under, exact.rules.most_hands)
    assert np.array_equal(bounded[pairs], split_values(exact)[pairs])


@pytest.mark.parametrize("rules", ["6D S17", "2D H17 LS RSA CDP1", "INF ENHC SPLINF", "1D NDAS"])
def test_skipping_splits_gives_the_same_bits(rules):
    game = bj.Game(rules)
    skipping, thorough = (best_values(game.rules, game.shoe) for _ in range(2))
    for pair in range(10):
        thorough.value_splits([pair])
    assert skipping.ev() == thorough.ev()
    assert np.isnan(split_values(skipping)).sum() >= 10
    for pair in range(10):
        skipping.value_splits([pair])
    assert np.array_equal(split_values(skipping), split_values(thorough))
