"""The speculative loop and the general loop deal the same rounds."""

from dataclasses import replace

import numpy as np
import pytest
import strategies as some
from hypothesis import given, settings
from hypothesis import strategies as st

from bjmath import Game, Shoe
from bjmath.model.chart.play import chart_by_row
from bjmath.simulation.chunks import ChunkInPlay
from bjmath.simulation.kernels import shuffling
from bjmath.simulation.seating import seat

QUICK_RULES = some.rules(
    switch=False, exposed=False, hole_groups=(), continuous_shuffler=False, spanish=False
).filter(lambda rules: not rules.reads_suits)
ALWAYS_HIT = chart_by_row(lambda total, soft: "H", "always hit")
NEVER_BUST = chart_by_row(lambda total, soft: "H" if soft or total < 21 else "S", "to hard 21")
TINY_SHOES = some.shoes(least=4, most=12, ranks=3)
WHOLE_SHOES = st.sampled_from([Shoe.decks(1), Shoe.decks(6), Shoe.infinite()])


def dealt(setup, calls, quick):
    chunk = ChunkInPlay(setup, 0)
    assert chunk._is_quick
    chunk._is_quick = quick
    for rounds in calls:
        chunk.play(rounds)
    return chunk


def assert_same(setup, calls):
    quick, general = dealt(setup, calls, True), dealt(setup, [sum(calls)], False)
    np.testing.assert_equal(quick.totals()._asdict(), general.totals()._asdict())


def cut_cards(shoe):
    return [None] if shoe.is_infinite else [None, 1, shoe.size, shoe.size - 1, shoe.size * 3 // 4]


@settings(max_examples=60)
@given(
    QUICK_RULES,
    st.one_of(WHOLE_SHOES, TINY_SHOES, some.shoes(most=60, ranks=10)),
    st.one_of(some.charts(), st.just(NEVER_BUST)),
    st.integers(0, 2**64 - 1),
    st.lists(st.integers(1, 1500), min_size=1, max_size=3),
)
def test_both_paths_give_the_same_totals(rules, shoe, chart, seed, calls):
    setup = seat(Game(rules, shoe), chart, seed=seed).setup
    for cut_card in cut_cards(shoe):
        assert_same(replace(setup, cut_card=cut_card or 0), calls)


@pytest.mark.parametrize("rules", ["H17", "ACE1", "ACE1 AHEAD SPL0", "AHEAD SPL0 ENHC"])
@pytest.mark.parametrize("chart", [ALWAYS_HIT, NEVER_BUST], ids=["bust", "21"])
def test_the_longest_rounds_stay_within_the_padding(rules, chart):
    setup = seat(Game(rules, Shoe({"A": 50})), chart, seed=1).setup
    for aces in (4, 5, 23, 44, 50):
        shoe = Shoe({"A": aces})
        for cut_card in cut_cards(shoe):
            assert_same(replace(setup, shoe=shoe, cut_card=cut_card or 0), [300])
    # A speculative round reads all its cards before any check, and looks three cards ahead.
    longest = dealt(replace(setup, shoe=Shoe({"A": 500}), cut_card=500), [1], False)
    assert longest.shoe.state["next"] + 3 <= shuffling._PADDING
