"""The model of a counted shoe against the simulator, as a Markdown table.

    python benchmarks/counting_model.py [ROUNDS [THREADS]]

It plays 30 tables drawn at random, and then some that are hard for the model, by default for 200
million rounds each.
"""

import random
import sys

from published_edges import print_row

import bjmath as bj

RAMPS = {"hi-lo": "1=1 2=2 3=4 4=8", "zen": "1=1 2=2 4=4 6=8", "ko": "6=1 7=2 8=4 9=8"}
RAMPS["hi-lo true"] = "-3=1 -2=2 -1=4 0=8"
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
GAMES = ["H17 DAS", "S17 DAS LS", "H17 NDAS D10", "S17 ENHC", "H17 6:5", "S17 PEEKA", "CHARLIE6"]
GAMES += ["spanish21", "free-bet", "double-exposure"]


def random_table(chance: random.Random) -> tuple:
    name, decks, others = chance.choice(GAMES), chance.choice([1, 2, 6, 8]), chance.randrange(6)
    rules, hands = f"{name} {decks}D", chance.choice([1, 1, 2])
    size = bj.Game(rules).shoe.size
    cut_card = min(
        round(size * chance.uniform(0.5, 0.85)), size - max(13, 3 * (others + hands + 1))
    )
    seat = {"others": others} | chance.choice([{}, {}, {"enter_at": 1}, {"leave_at": -1}])
    seat |= {"hands": "2=2"} if hands > 1 else {}
    strategy = "basic" if name == "double-exposure" else chance.choice(["basic", "indices"])
    return rules, cut_card, "hi-lo true" if name == "spanish21" else "hi-lo", strategy, seat


def main(rounds: int = 200_000_000, threads: int = 1) -> None:
    figures = [f"{name}: model" for name in ("Win rate", "Average bet", "Standard deviation")]
    print_row("Game", "Cut card", "Seat", "Play", *(f"{each} | Simulator" for each in figures))
    print_row(*["---"] * 10)
    chance = random.Random(1)
    for rules, cut_card, system, strategy, seat in [
        random_table(chance) for _ in range(30)
    ] + TABLES:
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
