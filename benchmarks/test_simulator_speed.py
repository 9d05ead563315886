import time

import bjmath as bj

ROUNDS = 40 << 20
GAME = bj.Game("6D H17 DAS LS")


def seconds_for(rounds, **options):
    start = time.perf_counter()
    run = bj.simulate(GAME, rounds, "basic", seed=1, **options)
    return time.perf_counter() - start, run


def test_rounds(timed, ratio, peer, figure):
    def dealing(**options):
        return lambda: seconds_for(ROUNDS, **options)[0]

    one = dealing(cut_card=234, threads=1)
    figure("simulator, cut card, one thread", ROUNDS / timed(one) / 1e6, "M rounds/s")
    if peer.command:
        rounds = ROUNDS * ratio(peer.seconds, one) / 1e6
        figure("  in the time of the peer's analysis", rounds, "M rounds", "at least 4")
    two = dealing(cut_card=234, threads=2)
    figure("  two threads over one", ratio(one, two), target="at least 1.7")
    figure("  cost of reshuffling every round", ratio(dealing(threads=1), one), "", "at most 1.5")


def test_error_against_time(timed, figure):
    chart = GAME.chart()
    exact = timed(lambda: bj.Game(GAME.rules).ev(chart), rounds=50)
    figure("basic strategy's edge, exactly", exact, "s")
    seconds_for(1)
    for power in (5, 6, 7, 8):
        seconds, run = seconds_for(10**power, threads=1)
        miss = f"stderr {run.stderr:.4%}, off by {abs(run.ev - GAME.ev(chart)):.4%}"
        figure(f"  from 10^{power} rounds", seconds, "s", miss)
