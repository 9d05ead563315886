import pytest

import bjmath as bj


@pytest.mark.parametrize(
    ("function", "splits", "target"), [("outcomes", 1, "at least 2"), ("variance", 3, "at least 1")]
)
def test_spread(function, splits, target, timed, ratio, stopwatch, process, peer, figure):
    rules = f"6D S17 DAS SPL{splits}"
    seconds = timed(lambda: getattr(bj, function)(bj.Game(rules)))
    figure(f"{function} at {rules}", seconds, "s")
    if peer.command:
        ours = stopwatch(lambda: getattr(bj, function)(bj.Game(rules)))
        times = ratio(lambda: peer.seconds("outcomes", times=1), ours, turns=5)
        figure("  times as fast as the peer's SPL1 distribution", times, target=target)
    _, peak = process("-c", f"import bjmath as bj; bj.{function}({rules!r})")
    figure("  peak memory", peak, "MB", "under 1,000")
