"""A counter's modelled trip beside simulated ones.

    python benchmarks/trips.py [TRIPS]

It prints a Markdown table. Each trip starts at a shuffle, and stops if the bankroll is lost.
"""

import sys

import numba
import numpy as np

import bjmath as bj
from bjmath.simulation.chunks import ChunkInPlay
from bjmath.simulation.kernels.rounds import NET, play_rounds
from bjmath.simulation.seating import seat

# Rules, cut card, ramp, and each trip's bankroll and hours.
TABLES = [
    ("6D S17 DAS LS", 234, "1=25 2=100 3=200 4=300", [(2000, 4), (5000, 20), (10_000, 50)]),
    ("2D H17 DAS", 70, "0=10 1=20 2=40 3=80", [(500, 5)]),
]


@numba.njit
def trip_wins(table, counters, trips, rounds, bankroll):
    wins = np.zeros(trips)
    for trip in range(trips):
        shoe_rounds = counters.by_count[:] = 0
        for _ in range(rounds):
            shoe_rounds, counters.n_several[0] = play_rounds(table, counters, 1, shoe_rounds), 0
            wins[trip] = (counters.by_count[:, NET] * table.players.bet_at).sum()
            if wins[trip] <= -bankroll:
                wins[trip] = -bankroll
                break
    return wins


def simulated_trip(rules, plays, cut_card, ramp, bankroll, hours, trips):
    chunk = ChunkInPlay(seat(rules, plays, 1, cut_card, 1, ramp).setup, 0)
    wins = trip_wins(chunk.table, chunk.counters, trips, 100 * hours, bankroll)
    return [np.mean(wins == -bankroll), np.mean(wins > 0), *np.percentile(wins, [5, 50, 95])]


if __name__ == "__main__":
    trips = int(float(sys.argv[1])) if sys.argv[1:] else 20_000
    print("| Game | Bankroll | Hours | Ruin | Ahead | 5th | 50th | 95th |\n" + "|---" * 8 + "|")
    for rules, cut_card, ramp, lengths in TABLES:
        plays = bj.indices(rules).only("i18")
        for bankroll, hours in lengths:
            table = {"cut_card": cut_card, "ramp": ramp, "bankroll": bankroll, "hours": hours}
            modelled = bj.counter_report(rules, strategy=plays, **table).trip.values()
            dealt = simulated_trip(rules, plays, **table, trips=trips)
            cells = (f"{one:.4g} / {other:.4g}" for one, other in zip(modelled, dealt, strict=True))
            print("|", " | ".join([rules, str(bankroll), str(hours), *cells]), "|", flush=True)
