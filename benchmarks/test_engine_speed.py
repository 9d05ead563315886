import platform
import re
from statistics import median

import numba
import pytest
from jobs import full_analysis

import bjmath as bj
from bjmath.engine.dealer.weights import weigh_hands

ONE_CACHED_KERNEL = """
import numba
@numba.njit(cache=True)
def double(x):
    return 2 * x
double(1)
"""
HAND = ("-m", "bjmath", "hand", "T6", "T")
REPORT = ("-m", "bjmath", "report", "--rules", "6D H17 DAS LS")


@pytest.mark.parametrize("decks", [1, 6, 10_000])
def test_full_analysis(decks, timed, ratio, stopwatch, peer, figure):
    seconds = timed(lambda: full_analysis(f"{decks}D S17 DAS SPL3"), rounds=200)
    figure(f"full analysis, {decks:,} decks", 1000 * seconds, "ms")
    if decks == 6 and peer.command:
        [(_, ev)] = peer.run("analysis", [bj.Shoe.decks(6).counts])
        assert bj.Game("6D S17 DAS SPL3").ev() == pytest.approx(ev, abs=1e-12)
        figure("  the peer's analysis", 1000 * peer.seconds(times=9), "ms")
        ours = stopwatch(lambda: full_analysis("6D S17 DAS SPL3"), calls=50)
        figure("  times as fast as the peer", ratio(peer.seconds, ours))


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="reads x86 assembly")
def test_hot_loop_is_vectorised(figure):
    bj.Game().ev()
    uncached = numba.njit(error_model="numpy")(weigh_hands.py_func)
    uncached.compile(weigh_hands.signatures[0])
    assembly = uncached.inspect_asm(uncached.signatures[0])
    packed = re.findall(r"\bv?(?:mul|fmadd\d+)pd\b", assembly)
    figure("packed multiplies in the dealer's kernel", len(packed))
    assert packed


def test_start_up(process, peer, figure, tmp_path):
    (tmp_path / "baseline.py").write_text(ONE_CACHED_KERNEL)
    cache = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    first, _ = process(*HAND, **cache)
    figure("first `bjmath hand`, compiling", first, "s")
    figure("  in the peer's analyses", peer.analyses_in(first), target="about 150 at most")
    first_report, _ = process(*REPORT, NUMBA_CACHE_DIR=str(tmp_path / "other"))
    figure("first `bjmath report`, compiling", first_report, "s")
    figure("  in the peer's analyses", peer.analyses_in(first_report), target="about 150 at most")

    process("baseline.py", **cache)
    pairs = [(process(*HAND, **cache)[0], process("baseline.py", **cache)[0]) for _ in range(9)]
    warm, baseline = map(median, zip(*pairs, strict=True))
    figure("warm `bjmath hand`", warm, "s")
    figure("  over a script that calls one cached kernel", warm / baseline, target="at most 1.5")


def test_report(process, peer, figure):
    _, *runs = (process(*REPORT) for _ in range(4))
    seconds, peak = map(median, zip(*runs, strict=True))
    figure("warm `bjmath report`, with page and plots", seconds, "s")
    figure("  in the peer's analyses", peer.analyses_in(seconds), target="about 30 at most")
    figure("  peak memory", peak, "MB", "under 400")
