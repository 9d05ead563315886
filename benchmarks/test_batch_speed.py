import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import mean, median

import numpy as np
import pytest

import bjmath as bj
from bjmath.engine import many_shoes
from bjmath.engine.dealer.hands import hands_by_outcome

RULES, ORDER = "6D S17 DAS SPL3", "A23456789T"


@pytest.fixture(scope="module")
def shoes():
    """Six decks, dealt to a depth of 0 to 260 cards."""
    random, full = np.random.default_rng(1), bj.Shoe.decks(6).counts
    left = random.integers(52, 313, 10_000)
    return np.array([random.multivariate_hypergeometric(full, cards) for cards in left])


def price(shoes, strategy, threads):
    start = time.perf_counter()
    evs = bj.ev_many(RULES, shoes, strategy, order=ORDER, threads=threads)
    return time.perf_counter() - start, evs


def forget_set_up():
    for cached in (many_shoes._polynomial, many_shoes._play, hands_by_outcome):
        cached.cache_clear()


def test_re_optimised(shoes, timed, peer, figure):
    seconds = timed(lambda: price(shoes[:400], None, 1), rounds=3) / 400
    figure("400 shoes, re-optimised", 1000 * seconds, "ms a shoe")
    if peer.command:
        ratios = []
        for some in np.split(shoes[:240], 15):
            ours, evs = price(some, None, 1)
            theirs, their_evs = zip(*peer.run("analysis", some), strict=True)
            assert evs == pytest.approx(their_evs, abs=1e-12)
            ratios.append(sum(theirs) / ours)
        figure("  times as fast as the peer", median(ratios), target="towards 100")
    note_gains_of_two_cores(shoes[:400], None, figure)


def test_fixed_strategy(shoes, timed, ratio, peer, figure):
    def ours():
        forget_set_up()
        return price(shoes, "basic", 1)[0] / len(shoes)

    def theirs():
        return mean(seconds for seconds, _ in peer.run("analysis", next(shares)))

    shares = iter(np.split(shoes[:40], 5))
    seconds = timed(ours, rounds=3) / len(shoes)
    figure("10,000 shoes, a fixed strategy, with set-up", 1000 * seconds, "ms a shoe")
    if peer.command:
        figure("  times as fast as the peer", ratio(theirs, ours, 5), target="at least 500")
    note_gains_of_two_cores(shoes, "basic", figure)


def note_gains_of_two_cores(shoes, strategy, figure):
    """Two processes share nothing, so they show what a shared machine's two cores have to give."""
    alone = partial(bj.ev_many, RULES, strategy=strategy, order=ORDER, threads=1)
    threads, processes = [], []
    with ProcessPoolExecutor(2) as pool:
        for _ in range(21):
            (one, evs), (two, same_evs) = price(shoes, strategy, 1), price(shoes, strategy, 2)
            assert np.array_equal(evs, same_evs)
            start = time.perf_counter()
            list(pool.map(alone, np.split(shoes, 2)))
            processes.append(one / (time.perf_counter() - start))
            threads.append(one / two)
    figure("  two threads over one", median(threads), target="at least 1.8")
    figure("  two processes over one, as a control", median(processes))


def test_fixed_strategy_equals_the_peer(shoes, peer):
    """The peer plays each shoe its own way, so that is the strategy to fix."""
    if not peer.command:
        pytest.skip("needs --peer")
    for counts, (_, ev) in zip(shoes[:3], peer.run("analysis", shoes[:3]), strict=True):
        shoe = bj.Shoe(counts, ORDER)
        assert bj.ev_many(bj.Game(RULES, shoe), [shoe], "composition") == pytest.approx(
            ev, abs=1e-12
        )


@pytest.mark.parametrize(("options", "count"), [((), 500), (("--strategy", "basic"), 30_000)])
def test_ten_times_the_shoes(options, count, process, figure):
    def run(shoes):
        command = ("-m", "bjmath", "batch", "--rules", RULES, "--threads", 1, *options)
        return process(*command, "--random", shoes, "--depth", 156, "--seed", 1)

    run(1)
    turns = [[run(shoes) for shoes in (1, count, 10 * count)] for _ in range(3)]
    (start, _), (small, small_peak), (large, large_peak) = np.median(turns, axis=0)
    figure(f"`{' '.join(['bjmath batch', *options])}`, {10 * count:,} shoes", large, "s")
    figure(
        "  time over a tenth as many, less start-up", (large - start) / (small - start), "", "10"
    )
    figure(f"  peak memory ({small_peak:.0f} MB for a tenth)", large_peak, "MB", "under 500")


A_MILLION_STATES = """
import numpy as np, bjmath as bj
ranks, chance = "A23456789T", np.random.default_rng(1)
cards = chance.choice(list("A23456789TTTT"), (3, 10**6))
states = {"hand": np.char.add(*cards[:2]), "up": cards[2]}
states |= zip(ranks, (chance.integers(12, 25, (10, 10**6)).T * ([1] * 9 + [4])).T)
assert not bj.hand_table("6D S17", states, threads=1)["error"].any()
"""


def test_a_million_states(process, figure):
    seconds, peak = process("-c", A_MILLION_STATES)
    figure("`hand_table`, a million states, each with its own shoe", seconds, "s")
    figure("  peak memory", peak, "MB", "under 1,000")
