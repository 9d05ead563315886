"""Ruling a split out by its ceiling never changes a result."""

import numpy as np
import pytest
import strategies as some
from hypothesis import given, settings
from hypothesis import strategies as st

import bjmath as bj
from bjmath.engine.analysis import Analysis, Deal
from bjmath.engine.ceilings import ceiling_of
from bjmath.engine.lattice import ALL_UPS, PAIRS
from bjmath.engine.splits import prepare_split
from bjmath.engine.tables import tables_for
from bjmath.game import source_of
from bjmath.model.actions import SPLIT

LOPSIDED_SHOES = st.lists(st.sampled_from([0, 1, 2, 4, 9, 30]), min_size=9, max_size=9).map(
    lambda counts: bj.Shoe([*counts, 25], "A23456789T")
)


def deal_of(rules, shoe):
    return Deal(tables_for(rules), source_of(shoe))


@settings(max_examples=60)
@given(some.rules(), LOPSIDED_SHOES | st.just(bj.Shoe.infinite()))
def test_a_ceiling_is_never_below_the_exact_value(rules, shoe):
    rules = rules.changed("SPL3") if (rules.splits or 0) > 3 or rules.splits is None else rules
    deal = deal_of(rules, shoe)
    exact = Analysis(deal)
    for pair in deal.tables.splittable:
        exact.value_split(pair)
        hand = PAIRS[pair]
        just_under = exact.values[SPLIT, hand] - deal.stake[hand] - 1e-12 * deal.dealt[hand]
        ceiling = ceiling_of(deal.tables, deal.source, deal.figures, pair, just_under)
        choice, out = exact.split_choice(pair), np.empty(10)
        assert prepare_split(deal.tables, deal.source, choice, ceiling, ALL_UPS, out)() == ALL_UPS


@pytest.mark.parametrize("rules", ["6D S17", "2D H17 LS RSA CDP1", "INF ENHC SPLINF", "1D NDAS"])
def test_skipping_splits_gives_the_same_bits(rules):
    game = bj.Game(rules)
    deal = deal_of(game.rules, game.shoe)
    skipping, thorough = Analysis(deal), Analysis(deal)
    for pair in range(10):
        thorough.value_split(pair)
    assert skipping.ev() == thorough.ev()
    assert np.isinf(skipping.values[SPLIT, PAIRS]).sum() >= 10
    for pair in range(10):
        skipping.value_split(pair)
    assert np.array_equal(skipping.values[SPLIT, PAIRS], thorough.values[SPLIT, PAIRS])
