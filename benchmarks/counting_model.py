"""The model of a counted shoe against the simulator, as a Markdown table.

    python benchmarks/counting_model.py [ROUNDS [THREADS]]

By default it plays 500 million rounds at each table.
"""

import sys

from published_edges import print_row

import bjmath as bj

RAMPS = {"hi-lo": "1=1 2=2 3=4 4=8", "zen": "1=1 2=2 4=4 6=8", "ko": "6=1 7=2 8=4 9=8"}
# The rules, the cut card, the system, the strategy, and the counter's seat.
TABLES = [
    ("6D S17 DAS LS", 234, "hi-lo", "basic", {}),
    ("6D S17 DAS LS", 234, "hi-lo", "indices", {}),
    ("6D H17 DAS", 296, "hi-lo", "basic", {}),
    ("6D H17 DAS", 234, "hi-lo", "i18", {"others": 4, "enter_at": 1}),
    ("2D H17 DAS", 62, "hi-lo", "basic", {"others": 2}),
    ("2D H17 DAS", 70, "hi-lo", "indices", {"others": 4}),
    ("2D H17 DAS", 70, "hi-lo", "i18", {"others": 5, "enter_at": 2}),
    ("2D S17 DAS ENHC", 78, "ko", "indices", {}),
    ("1D H17 NDAS", 26, "hi-lo", "basic", {}),
    ("1D H17 NDAS", 26, "zen", "basic", {"others": 2}),
    ("1D H17 NDAS", 26, "hi-lo", "basic", {"others": 6}),
    ("1D H17 NDAS", 39, "hi-lo", "indices", {}),
    ("1D H17 DAS", 26, "hi-lo", "i18", {"others": 3, "enter_at": 2}),
    ("1D H17 DAS", 30, "hi-lo", "i18", {"others": 1, "leave_at": -1, "hands": "2=2"}),
]


def main(rounds: int = 500_000_000, threads: int = 1) -> None:
    figures = [f"{name}: model" for name in ("Win rate", "Average bet", "Standard deviation")]
    print_row("Game", "Cut card", "Seat", "Play", *(f"{each} | Simulator" for each in figures))
    print_row(*["---"] * 10)
    for rules, cut_card, system, strategy, seat in TABLES:
        model = bj.counter_report(
            rules, system, strategy, cut_card=cut_card, ramp=RAMPS[system], **seat
        )
        run = model.simulate(rounds, seed=1, threads=threads)
        sizes = ("average_bet", "standard_deviation")
        print_row(
            f"`{rules}`",
            str(cut_card),
            ", ".join(f"{option} {value}" for option, value in seat.items()) or "alone",
            f"`{system}`, {strategy}",
            f"{model.win_rate:.5f}",
            f"{run.win_rate:.5f} ± {run.stderr:.5f}",
            *(f"{getattr(each, name):.3f}" for name in sizes for each in (model, run)),
        )


if __name__ == "__main__":
    main(*(int(float(argument)) for argument in sys.argv[1:]))
