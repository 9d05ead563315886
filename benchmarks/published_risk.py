"""The variance and the distribution of a round against the simulator, and a published variance.

    python benchmarks/published_risk.py [THREADS]

It plays 1.2 billion rounds, prints two Markdown tables, and exits 1 if a figure is missed.
"""

import math
import sys

from published_edges import STANDARD_ERRORS, print_row

import bjmath as bj
from bjmath.simulation.results import Run

RULES = "6D S17 DAS LS RSA"
FRESH_ROUNDS, CUT_CARD_ROUNDS, CUT_CARD = 10**9, 2 * 10**8, 234
# Simulated by Michael Shackleford: wizardofodds.com/games/blackjack/appendix/4/.
PUBLISHED_VARIANCE, PUBLISHED_ROUNDING = 1.303, 0.0005


def played(game: bj.Game, rounds: int, **options: object) -> Run:
    run = bj.simulate(game, rounds, **options)
    if run.interrupted:
        raise KeyboardInterrupt
    return run


def variance_and_error(run: Run) -> tuple[float, float]:
    second, fourth = (
        sum(times * (net - run.ev) ** power for net, times in run.histogram.items()) / run.rounds
        for power in (2, 4)
    )
    return second, math.sqrt((fourth - second**2) / run.rounds)


def print_header(*names: str) -> None:
    names = (*names, "Its error", "Simulated", "Its error", "z")
    print_row(*names)
    print("|---" * len(names) + "|")


def z_score(name: str, expected: tuple[float, float], seen: tuple[float, float]) -> float:
    """Prints the row for two figures, each given with its standard error."""
    z = (seen[0] - expected[0]) / math.hypot(expected[1], seen[1])
    error = f"{expected[1]:.1e}" if expected[1] else "exact"
    print_row(name, f"{expected[0]:.9f}", error, f"{seen[0]:.9f}", f"{seen[1]:.1e}", f"{z:+.2f}")
    return z


def main(threads: int | None = None) -> int:
    game = bj.Game(RULES)
    fresh = played(game, FRESH_ROUNDS, seed=1, threads=threads)
    cut = played(
        game, CUT_CARD_ROUNDS, seed=2, threads=threads, strategy="basic", cut_card=CUT_CARD
    )

    print_header("Figure", "Computed")
    scores = [
        z_score("EV", (game.ev(), 0), (fresh.ev, fresh.stderr)),
        z_score("Variance", (bj.variance(game), 0), variance_and_error(fresh)),
    ]
    odds = bj.outcomes(game)
    for net in sorted({*odds, *fresh.histogram}):
        chance = odds.get(net, 0.0)
        share = fresh.histogram.get(net, 0) / fresh.rounds
        error = math.sqrt(max(chance * (1 - chance), 1 / fresh.rounds) / fresh.rounds)
        scores.append(
            z_score(
                f"Net {net:+g}" if net else "Net 0",
                (chance, odds.stderr.get(net, 0)),
                (share, error),
            )
        )

    variance, error = variance_and_error(cut)
    met = abs(variance - PUBLISHED_VARIANCE) <= PUBLISHED_ROUNDING + STANDARD_ERRORS * error
    print()
    print_row("Published", f"Simulated, cut card {CUT_CARD}", "Its error", "Exact, fresh shoe")
    print("|---" * 4 + "|")
    exact = bj.variance(game, "basic")
    print_row(PUBLISHED_VARIANCE, f"{variance:.5f}", f"{error:.5f}", f"{exact:.5f}")
    return int(not met or max(map(abs, scores)) > STANDARD_ERRORS)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:2])))
