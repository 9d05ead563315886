"""Jobs that any version of bjmath can time, since they use only its public names.

Run as a script, it reads a job's name on each line and answers with that job's seconds.
"""

import sys
import time
from functools import cache
from itertools import cycle

import numpy as np

import bjmath as bj

RULES, ORDER = "6D S17 DAS SPL3", "A23456789T"
SIMULATED, SPANISH_21, FREE_BET = map(bj.Game, ("6D H17 DAS LS", "spanish21", "free-bet"))


def full_analysis(rules=RULES):
    """`ev` alone would skip hopeless splits. Asking for a pair values it against every up-card."""
    game = bj.Game(rules)
    return [game.hand(2 * rank, "6") for rank in ORDER], game.ev()


def price(shoes, strategy):
    counts = bj.random_shoes(RULES, shoes, "0-260", seed=1).array(ORDER)
    return bj.ev_many(RULES, counts, strategy, order=ORDER, threads=1)


def price_with_set_up(payouts=iter(range(1501, 2000))):  # noqa: B008
    """A payout that has not been seen before stands in the way of everything that is cached."""
    counts = bj.random_shoes(RULES, 10_000, "0-260", seed=1).array(ORDER)
    return bj.ev_many(f"{RULES} {next(payouts)}:1000", counts, "basic", order=ORDER, threads=1)


def hands(shoes):
    situations = [(shoe, "T6", "T") for shoe in bj.random_shoes(RULES, shoes, 100, seed=1)]
    return bj.hand_many(RULES, situations, threads=1)


@cache
def decisions(number):
    """(hand, up-card) at each decision of simulated play, up to and including a split."""
    found = []
    table = bj.Table(RULES, "basic", seed=1)
    while len(found) < number:
        dealt = table.play_round()
        first, up = dealt.hands[0], dealt.dealer[0].rank
        ranks = "".join(card.rank for card in first.cards)
        if "split" in first.actions:
            found.append((2 * ranks[0], up))
        else:
            found += [(ranks[: 2 + step], up) for step in range(len(first.actions))]
    return found[:number]


def states(number, own_shoes, seeds=iter(range(10**6))):  # noqa: B008
    """Columns for `hand_table` where there is one, and otherwise situations for `hand_many`."""
    shoes = list(bj.random_shoes(RULES, number if own_shoes else 1, "0-156", seed=next(seeds)))
    rows = [(shoe, *asked) for shoe, asked in zip(cycle(shoes), decisions(number))]
    if not hasattr(bj, "hand_table"):
        return [bj.hand_many, rows]
    columns = {rank: np.array([row[0][rank] for row in rows]) for rank in ORDER}
    return [bj.hand_table, columns | {"hand": [r[1] for r in rows], "up": [r[2] for r in rows]}]


def label(function, rows):
    return function(RULES, rows, threads=1)


def hands_on_new_shoes(shoes):
    rules = bj.Rules.parse(RULES)
    shoes = bj.random_shoes(RULES, shoes, 100, seed=1)
    return [bj.Game(rules, shoe).hand("T6", "T") for shoe in shoes]


def games_with_no_split_valued():
    """A game that is asked about many hands weighs them all."""
    games = [bj.Game(RULES) for _ in range(30)]
    for game in games:
        for rank in "23456789":
            game.hand(f"T{rank}", "6")
    return [games]


def splits(games):
    """Every split against every up-card."""
    return [game.hand(2 * rank, "6") for game in games for rank in ORDER]


def simulate(rounds, game=SIMULATED, **options):
    return bj.simulate(game, rounds, "basic", seed=1, threads=1, **options)


def ramp(system, with_indices):
    game = bj.Game("6D S17 DAS LS")
    strategy = bj.indices(game, system) if with_indices else "basic"
    return bj.edge_by_count(game, system, strategy).ramp("1=1 2=2 3=4 4=8")


JOBS = {
    "a full analysis": lambda: [full_analysis() for _ in range(30)],
    "splits alone": splits,
    "basic strategy and its edge": lambda: [bj.Game(RULES).ev("basic") for _ in range(3)],
    "a batch, re-optimised": lambda: price(96, None),
    "a batch, fixed strategy, with set-up": price_with_set_up,
    "a hand on a new shoe": lambda: hands_on_new_shoes(300),
    "a batch of hands": lambda: hands(500),
    "states, each with its own shoe": label,
    "states on one shoe": label,
    "the SPL1 distribution": lambda: bj.outcomes("6D S17 DAS SPL1"),
    "the SPL3 variance": lambda: bj.variance(RULES),
    "a session of a million rounds": lambda: bj.outcomes("INF SPL0").after(10**6),
    "Hi-Lo indices": lambda: bj.indices("6D S17 DAS LS"),
    "a Hi-Lo ramp, basic strategy": lambda: ramp("hi-lo", with_indices=False),
    "a Hi-Lo ramp, with indices": lambda: ramp("hi-lo", with_indices=True),
    "a Zen ramp, with indices": lambda: ramp("zen", with_indices=True),
    "the simulator, cut card": lambda: simulate(8 << 20, cut_card=234),
    "the simulator, reshuffled every round": lambda: simulate(8 << 20),
    "the simulator, three seats": lambda: simulate(2 << 20, cut_card=234, seats=3),
    "the simulator, a ramp": lambda: simulate(2 << 20, cut_card=234, system="ko", ramp="1=1 2=4"),
    "the simulator, spanish21": lambda: simulate(2 << 20, SPANISH_21, cut_card=216),
    "the simulator, free-bet": lambda: simulate(2 << 20, FREE_BET, cut_card=234),
}
UNTIMED_ARGUMENTS = {
    "splits alone": games_with_no_split_valued,
    "states, each with its own shoe": lambda: states(2_000, own_shoes=True),
    "states on one shoe": lambda: states(20_000, own_shoes=False),
}

if __name__ == "__main__":
    for name in map(str.strip, sys.stdin):
        arguments = UNTIMED_ARGUMENTS.get(name, list)()
        start = time.perf_counter()
        JOBS[name](*arguments)
        print(time.perf_counter() - start, flush=True)
