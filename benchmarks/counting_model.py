"""The model of a counted shoe against the simulator, as a Markdown table.

    python benchmarks/counting_model.py [ROUNDS [THREADS]]

By default it plays 500 million rounds at each table.
"""

import sys

from published_edges import print_row

import bjmath as bj

RAMPS = {"hi-lo": "1=1 2=2 3=4 4=8", "zen": "1=1 2=2 4=4 6=8", "ko": "6=1 7=2 8=4 9=8"}
# The rules, the cut card, the seats, the system, and whether every index is played.
TABLES = [
    ("6D S17 DAS LS", 234, 1, "hi-lo", False),
    ("6D S17 DAS LS", 234, 1, "hi-lo", True),
    ("6D H17 DAS", 296, 1, "hi-lo", False),
    ("2D H17 DAS", 62, 3, "hi-lo", False),
    ("2D H17 DAS", 70, 5, "hi-lo", True),
    ("2D S17 DAS ENHC", 78, 1, "ko", True),
    ("1D H17 NDAS", 26, 1, "hi-lo", False),
    ("1D H17 NDAS", 26, 3, "zen", False),
    ("1D H17 NDAS", 26, 7, "hi-lo", False),
    ("1D H17 NDAS", 39, 1, "hi-lo", True),
]


def main(rounds: int = 500_000_000, threads: int = 1) -> None:
    figures = [f"{name}: model" for name in ("Win rate", "Average bet", "Standard deviation")]
    print_row("Game", "Cut card", "Seats", "Play", *(f"{each} | Simulator" for each in figures))
    print_row(*["---"] * 10)
    for rules, cut_card, seats, system, with_indices in TABLES:
        game, ramp, strategy = bj.Game(rules), RAMPS[system], "basic"
        if with_indices:
            strategy = bj.indices(game, system, penetration=cut_card / game.shoe.size)
        model = bj.edge_by_count(game, system, strategy, cut_card=cut_card, seats=seats).ramp(ramp)
        table = {"cut_card": cut_card, "system": system, "others": seats - 1}
        run = bj.simulate_counter(
            game, ramp, strategy, rounds=rounds, seed=1, threads=threads, **table
        )
        sizes = ("average_bet", "standard_deviation")
        print_row(
            f"`{rules}`",
            str(cut_card),
            str(seats),
            f"`{system}`, {'indices' if with_indices else 'basic'}",
            f"{model.win_rate:.5f}",
            f"{run.win_rate:.5f} ± {run.stderr:.5f}",
            *(f"{getattr(each, name):.3f}" for name in sizes for each in (model, run)),
        )


if __name__ == "__main__":
    main(*(int(float(argument)) for argument in sys.argv[1:]))
