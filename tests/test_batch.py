"""Many shoes from Python: the fast paths, random shoes, and work on executors."""

import multiprocessing
import pickle
from concurrent.futures import Executor, Future, ProcessPoolExecutor

import numba
import numpy as np
import pytest
import strategies as some
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import stats

import bjmath as bj
from bjmath.analysis.batch.pricing import Pricer, insurance_evs
from bjmath.model.cards import RANKS
from bjmath.runtime.threads import ordered_map
from bjmath.runtime.vectors import LANES, empty_lanes

# Computed with Eric Farmer's analyzer 7.6, at H17 DOA DAS SPL3 LS: the counts, the EV of that
# game's six-deck chart, and the EV of re-optimised play.
FARMER = [
    ((4, 4, 4, 4, 3, 3, 2, 4, 4, 15), 0.01261812156077431, 0.017446505598886237),
    ((2, 3, 3, 3, 3, 3, 1, 3, 3, 13), 0.006257100138801765, 0.014023885840839377),
    ((7, 7, 5, 5, 5, 6, 7, 6, 5, 24), 0.0084445764529547, 0.009372335134136602),
    ((3, 5, 1, 3, 3, 2, 4, 2, 5, 14), 0.023750419885279116, 0.02990724242053919),
    ((8, 4, 3, 6, 4, 5, 7, 2, 11, 16), 0.009489365412055356, 0.013108524498012688),
    ((2, 1, 2, 2, 3, 1, 2, 3, 2, 11), 0.02845060740245132, 0.03797738151228135),
]


def close_to(expected):
    return pytest.approx(expected, abs=1e-12, rel=0)


def outcome(ask, *arguments):
    """A figure, or the kind of refusal."""
    try:
        return ask(*arguments)
    except bj.InputError as error:
        return type(error)


def test_published_figures():
    counts, fixed, optimised = zip(*FARMER, strict=True)
    assert bj.ev_many("6D H17 LS", counts, "basic", order=RANKS) == close_to(fixed)
    assert bj.ev_many("H17 LS", [bj.Shoe(row, RANKS) for row in counts]) == close_to(optimised)


def test_an_array_in_another_order():
    shoes = bj.random_shoes("1D", 3, 10, seed=1)
    aces_last = shoes.array("2-A")
    assert aces_last[:, -1].tolist() == [shoe["A"] for shoe in shoes]
    assert bj.ev_many("S17", aces_last, order="2-A").tolist() == bj.ev_many("S17", shoes).tolist()
    with pytest.raises(bj.InputError, match="order"):
        bj.ev_many("S17", aces_last)


def check_fixed_strategy(rules, strategy, shoes):
    game = bj.Game(rules, bj.Shoe(bj.Shoe.decks(8).counts, RANKS))
    pricer = Pricer.of(game, strategy)
    evs = pricer.evs(np.array([shoe.counts for shoe in [game.shoe, *shoes]]))
    assert evs[0] == close_to(bj.Game(rules, game.shoe.with_suits(pricer.suits)).ev(strategy))
    for shoe, ev in zip(shoes, evs[1:], strict=True):
        found = type(ev) if isinstance(ev, Exception) else close_to(ev)
        assert outcome(pricer.ev, shoe) == found
        if pricer.chart:
            assert outcome(bj.Game(rules, shoe.with_suits(pricer.suits)).ev, pricer.chart) == found


@st.composite
def fixed_play(draw):
    rules = draw(some.rules())
    names = [
        "basic",
        *["composition"] * (not rules.switch),
        *["mimic"] * (not rules.dealer_chases_player),
    ]
    return rules, draw(st.one_of(some.charts(rules), st.sampled_from(names)))


SHOES = st.lists(st.one_of(some.ample_shoes(), some.shoes()), min_size=3, max_size=5)


@settings(max_examples=4)
@given(fixed_play(), SHOES)
@example((bj.Rules.parse("RSA ES10 LS CDP1"), "composition"), [bj.Shoe.decks(1).without("AAT5")])
def test_a_fixed_strategy_matches_the_general_engine(play, shoes):
    check_fixed_strategy(*play, shoes)


def check_hand(rules, chart, shoe, cards):
    first, *hand = cards
    up = [first, hand[0]] if rules.exposed else first
    game = bj.Game(rules, shoe)
    whole = outcome(game.hand, hand, up, chart or "composition")
    part = outcome(lambda: bj.hand_many(game, [(shoe, hand, up)], chart)[0])
    if isinstance(whole, type):
        assert part == whole
    else:
        assert dict(part.evs) == close_to(dict(whole.evs))
        assert (part.left_out, part.insurance) == (whole.left_out, whole.insurance)


@st.composite
def situations(draw):
    shoe = draw(st.one_of(some.ample_shoes(), some.shoes()))
    card = st.sampled_from([pips for pips, count in enumerate(shoe.counts, 1) if count])
    pair = card.map(lambda each: [each, each])
    return shoe, [draw(card), *draw(st.one_of(pair, st.lists(card, min_size=2, max_size=3)))]


@settings(max_examples=30)
@given(some.rules(), situations(), st.data())
def test_one_hand_matches_the_whole_analysis(rules, situation, data):
    check_hand(rules, data.draw(st.one_of(st.none(), some.charts(rules))), *situation)


def test_hand_many():
    shoes = list(bj.random_shoes("2D", 70, 10, seed=2))
    plays = bj.hand_many("S17", [(shoe, "T6", "T") for shoe in shoes])
    assert [play.context.shoe for play in plays] == shoes
    assert dict(plays[-1].evs) == close_to(dict(bj.Game("S17", shoes[-1]).hand("T6", "T").evs))
    with pytest.raises(bj.InputError, match=r"situations\[1\]: expected"):
        bj.hand_many("S17", [(shoes[0], "T6", "T"), shoes[0]])


def test_insurance():
    shoes = [bj.Shoe.decks(1), bj.Shoe({"A": 1, "T": 3}), bj.Shoe({"T": 9}), bj.Shoe({"A": 1})]
    evs = insurance_evs(np.array([shoe.counts for shoe in shoes]))
    assert evs[:2] == close_to([-1 / 17, 2])
    assert np.isnan(evs[2:]).all()


def test_random_shoes_depend_only_on_their_seed_and_number():
    def draw(number, seed):
        return bj.random_shoes("2D", number, seed=seed).array(RANKS).tolist()

    many = draw(2500, 1)
    assert draw(1030, 1) == many[:1030]
    assert many[:20] not in (draw(20, 2), many[1024:1044])


def test_random_shoes_are_dealt_fairly():
    full = bj.Shoe.decks(1).without("55")
    counts = bj.random_shoes(full, 30_000, 20, seed=1).array(RANKS)
    assert set(counts.sum(axis=1)) == {30}
    for left, held in zip(counts.T, full.counts, strict=True):
        chances = stats.hypergeom(50, held, 30).pmf(range(held + 1))
        assert np.bincount(left, minlength=held + 1) / 30_000 == pytest.approx(chances, abs=0.012)


def test_depths():
    dealt = 52 - bj.random_shoes("1D", 900, [0, "50%", "10-12"], seed=1).array(RANKS).sum(axis=1)
    assert [set(dealt[turn::3]) for turn in range(3)] == [{0}, {26}, {10, 11, 12}]


@pytest.mark.parametrize("depth", [52, "100%", 0.5, -1, "9-3", "deep", [], None, True])
def test_bad_depths(depth):
    with pytest.raises(bj.InputError, match="depth"):
        bj.random_shoes("1D", 1, depth)


def test_results_are_bit_identical_wherever_they_run():
    shoes = bj.random_shoes("6D", 2100, "0-50%", seed=3).array(RANKS)
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(2, spawn) as processes:
        for counts, strategy in [(shoes, "basic"), (shoes[:40], None)]:
            alone, *others = (
                bj.ev_many("SPL1", counts, strategy, order=RANKS, **where).tolist()
                for where in ({"threads": 1}, {"threads": 3}, {"executor": processes})
            )
            assert others == [alone, alone]


@pytest.mark.parametrize("strategy", ["basic", "composition"])
def test_a_worker_knows_a_pricer_that_it_has_set_up(strategy):
    pricer = Pricer.of(bj.Game("1D"), strategy)
    assert pickle.loads(pickle.dumps(pricer)) in {pricer}


class Immediate(Executor):
    submitted = 0

    def submit(self, work):
        self.submitted += 1
        future = Future()
        future.set_result(work())
        return future


@pytest.mark.parametrize(("threads", "most"), [(3, 6), (None, 64)])
def test_chunks_in_flight_are_bounded(threads, most):
    executor = Immediate()
    results = ordered_map(abs, range(500), executor, threads)
    assert max(executor.submitted - done for done in results) == most


def test_abandoned_work_is_cancelled():
    futures = [Future() for _ in range(4)]
    futures[0].set_result("first")
    executor, waiting = Executor(), iter(futures)
    executor.submit = lambda work: next(waiting)
    results = ordered_map(abs, range(9), executor, 2)
    assert next(results) == "first"
    results.close()
    assert all(future.cancelled() for future in futures[1:])


def test_a_table_of_lanes_starts_on_a_cache_line():
    in_a_kernel = numba.njit(lambda rows: empty_lanes(rows))
    tables = [in_a_kernel(rows) for rows in range(1, 50)]
    assert [table.shape for table in tables] == [(rows, LANES) for rows in range(1, 50)]
    assert {table.ctypes.data % 64 for table in tables} == {0}
