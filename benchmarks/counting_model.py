"""The model of a counted shoe against the simulator, for basic strategy and for indices.

    python benchmarks/counting_model.py [ROUNDS [THREADS]]

It plays 500 million rounds of each strategy, and prints Markdown tables.
"""

import sys

from published_edges import print_row

import bjmath as bj
from bjmath.analysis.counting.ramps import EdgeByCount, RampWorth
from bjmath.simulation.results import Run

PENETRATIONS, RAMP = {"6D S17 DAS LS": 0.75, "1D H17 NDAS": 0.5}, "1=1 2=2 3=4 4=8"
SHOWN_COUNTS = range(-6, 9)


def print_head(*names: str) -> None:
    print_row(*names)
    print_row(*["---"] * len(names))


def print_ramp(model: RampWorth, run: Run) -> None:
    print_head("For one round", "Model", "Simulator")
    print_row("Win rate", f"{model.win_rate:.5f}", f"{run.ev:.5f} ± {run.stderr:.5f}")
    for name in ("standard_deviation", "average_bet"):
        figures = (f"{getattr(each, name):.4f}" for each in (model, run))
        print_row(name.replace("_", " ").capitalize(), *figures)


def print_counts(model: EdgeByCount, run: Run) -> None:
    print_head("Count", "Rounds, %: model", "Simulator", "EV, %: model", "Simulator")
    for played in run.by_count.records:
        if played["count"] in SHOWN_COUNTS:
            row = model[played["count"]]
            print_row(
                f"{row.count:+d}",
                f"{100 * row.frequency:.2f}",
                f"{100 * played['frequency']:.2f}",
                f"{100 * row.ev:+.3f}",
                f"{100 * played['ev']:+.3f} ± {100 * played['stderr']:.3f}",
            )


def compare(rules: str, penetration: float, rounds: int, threads: int) -> None:
    game = bj.Game(rules)
    table = {"cut_card": round(penetration * game.shoe.size), "system": "hi-lo", "ramp": RAMP}
    plays = bj.indices(game, penetration=penetration)
    for name, strategy in (("Basic strategy", "basic"), ("Every index", plays)):
        model = bj.edge_by_count(game, strategy=strategy, penetration=penetration)
        run = bj.simulate(game, rounds, strategy, seed=1, threads=threads, **table)
        if run.interrupted:
            raise KeyboardInterrupt
        print(f"{name}: {rules}, {penetration:.0%} dealt, bets {RAMP}, {rounds:,} rounds\n")
        print_ramp(model.ramp(RAMP), run)
        print()
        print_counts(model, run)
        print(flush=True)


def main(rounds: int = 500_000_000, threads: int = 1) -> None:
    for rules, penetration in PENETRATIONS.items():
        compare(rules, penetration, rounds, threads)


if __name__ == "__main__":
    main(*(int(float(argument)) for argument in sys.argv[1:]))
