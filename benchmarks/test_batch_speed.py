import time
from statistics import mean, median

import numpy as np
import pytest

import bjmath as bj
from bjmath.batch import pricing
from bjmath.engine import standing

RULES, ORDER = "6D S17 DAS SPL3", "A23456789T"
PEERS_SHARE = 40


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
    for cached in (pricing._polynomial, pricing._priorities, standing.dealer_terms):
        cached.cache_clear()


@pytest.mark.parametrize(("strategy", "count", "least"), [(None, 400, 30), ("basic", 10_000, 500)])
def test_against_the_peer(strategy, count, least, shoes, timed, peer, figure):
    shoes, name = shoes[:count], "a fixed strategy, with set-up" if strategy else "re-optimised"
    seconds = timed(lambda: price(shoes, strategy, 1), rounds=3, setup=forget_set_up) / count
    figure(f"{count:,} shoes, {name}", 1000 * seconds, "ms a shoe")
    if peer.command:
        theirs, evs = zip(*peer.run("analysis", shoes[:PEERS_SHARE]), strict=True)
        assert price(shoes[:PEERS_SHARE], None, 1)[1] == pytest.approx(evs, abs=1e-12)
        figure("  times as fast as the peer", mean(theirs) / seconds, target=f"at least {least}")

    runs = [(price(shoes, strategy, 1), price(shoes, strategy, 2)) for _ in range(5)]
    assert all(np.array_equal(one[1], two[1]) for one, two in runs)
    gain = median(one[0] / two[0] for one, two in runs)
    figure("  two threads over one, once set up", gain, target="at least 1.7")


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
    (start, _), (small, small_peak), (large, large_peak) = map(run, (1, count, 10 * count))
    figure(f"`bjmath batch {' '.join(options)}`, {10 * count:,} shoes", large, "s")
    figure(
        "  time over a tenth as many, less start-up", (large - start) / (small - start), "", "10"
    )
    figure(f"  peak memory ({small_peak:.0f} MB for a tenth)", large_peak, "MB", "under 600")
