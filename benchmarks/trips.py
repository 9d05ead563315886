"""A counter's modelled trip beside simulated ones.

    python benchmarks/trips.py [TRIPS]

It prints a Markdown table. Each trip starts at a shuffle, and stops if the bankroll is lost.
"""

import itertools
import sys
from dataclasses import replace

import numba
import numpy as np

import bjmath as bj
from bjmath.simulation.chunks import ChunkInPlay
from bjmath.simulation.counter import seat_counter
from bjmath.simulation.kernels.rounds import play_rounds

TABLES = [
    ("6D S17 DAS LS", {"cut_card": 234, "ramp": "1=25 2=100 3=200 4=300", "strategy": "i18"}),
    ("2D H17 DAS", {"cut_card": 70, "ramp": "0=10 1=20 2=40 3=80", "strategy": "i18"}),
    ("1D H17", {"cut_card": 30, "ramp": "0=25 1=50 2=100"}),
    ("8D H17 DAS", {"cut_card": 350, "ramp": "1=10 2=40 3=80 4=120 5=160"}),
    ("6D H17 DAS", {"cut_card": 234, "ramp": "1=50 3=100", "enter_at": 2, "leave_at": 0}),
    ("6D H17 DAS", {"cut_card": 234, "ramp": "1=15 2=50 4=100", "others": 3, "hands": {3: 2}}),
    ("6D H17 DAS", {"cut_card": 234, "ramp": "-5=10 -4=20 0=50 4=100", "system": "ko"}),
    ("free-bet", {"cut_card": 234, "ramp": "2=10 3=60 5=120"}),
    ("4D S17 DAS", {"cut_card": 170, "ramp": "1=5 3=25 6=75", "system": "zen", "others": 1}),
]
HOURS = 1, 2, 4, 20
BANKROLLS = 0.6, 1.2, 2.0
"""In standard deviations of the trip's win, which gives ruin of about 45%, 17% and 3%."""


@numba.njit(_nrt=False)  # Counting references to the table's arrays would take most of the time.
def play_trips(table, counters, rounds, bankrolls, wins):
    """Fill wins[bankroll, trip]."""
    hands = table.players.counted_seats
    for trip in range(wins.shape[1]):
        shoe_rounds, win, lowest = 0, 0.0, 0.0
        for seat in range(hands):
            counters.shoe_sums[seat, 0] = table.seats[seat].shoe_net = 0.0
        for _ in range(rounds):
            shoe_rounds, counters.n_several[0] = play_rounds(table, counters, 1, shoe_rounds), 0
            win = 0.0
            for seat in range(hands):
                win += counters.shoe_sums[seat, 0] + table.seats[seat].shoe_net
            lowest = min(lowest, win)
        for row, bankroll in enumerate(bankrolls):
            wins[row, trip] = win if lowest > -bankroll else -bankroll


def simulated_wins(rules, report, hours, bankrolls, trips):
    counter = report.ramp, report.strategy, report.method, report.cut_card, report.seat
    chunk = ChunkInPlay(seat_counter(bj.Game(rules), *counter, seed=hours).setup, 0)
    wins, rounds = np.zeros((len(bankrolls), trips)), round(hours * report.rounds_per_hour)
    play_trips(chunk.table, chunk.counters, rounds, bankrolls, wins)
    return wins


if __name__ == "__main__":
    trips = int(float(sys.argv[1])) if sys.argv[1:] else 40_000
    print("| Game | Hours | Bankroll | Ruin | Ahead | 5th | 50th | 95th |\n" + "|---" * 8 + "|")
    reports = ((rules, bj.counter_report(rules, **table)) for rules, table in TABLES)
    for (rules, report), hours in itertools.product(reports, HOURS):
        bankrolls = (np.array(BANKROLLS) * report.hourly_deviation * hours**0.5).round(-1)
        for bankroll, wins in zip(
            bankrolls, simulated_wins(rules, report, hours, bankrolls, trips), strict=True
        ):
            modelled = replace(report, bankroll=bankroll, hours=hours).trip.values()
            dealt = np.mean(wins == -bankroll), np.mean(wins > 0), *np.percentile(wins, [5, 50, 95])
            cells = (f"{one:.4g} / {other:.4g}" for one, other in zip(modelled, dealt, strict=True))
            print("|", " | ".join([rules, str(hours), f"{bankroll:g}", *cells]), "|", flush=True)
