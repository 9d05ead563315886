"""The simulator against the exact edge, and against published edges with a cut card.

    python benchmarks/published_edges.py [THREADS]

It plays about six billion rounds, prints three Markdown tables, and exits 1 on a missed figure.
"""

import sys

import bjmath as bj

FRESH_GAMES = ("1D H17 DAS LS", "6D H17 DAS LS")
VARIANTS = ("spanish21", "free-bet", "double-exposure", "switch")
VARIANTS += ("evolution", "australian", "infinite-bj", "power-bj", "LSNA D8 DX3", "D11")
VARIANTS += ("HOLE=T", "HOLE=2-5/6-9", "HOLE=ALL", "PAY[D22]=0 PAY[C5,WIN]=2 PAY[P4-16,LOSE]=-1:2")
FRESH_ROUNDS, VARIANT_ROUNDS, CUT_CARD_ROUNDS = 10**9, 10**8, 2 * 10**8
STANDARD_ERRORS = 4
# The published figures are rounded samples themselves.
SLACK_PERCENT = 0.003

# Simulated by Hugues Hoppe: github.com/hhoppe/blackjack, commit 2108a04, blackjack.py.
# Rules, cut card, basic strategy's house edge in percent, and the line that states it.
PUBLISHED = [
    ("1D S17 NDAS LS", 24, 0.083, 6268),
    ("1D H17 DAS", 26, 0.170, 6337),
    ("1D S17 DAS LS", 24, -0.055, 6351),
    ("1D S17 DAS", 26, -0.019, 6357),
    ("1D H17 DAS LS", 26, 0.150, 6563),
    ("1D H17 DAS LS", 24, 0.123, 6638),
    ("1D H17 NDAS LS", 24, 0.264, 6640),
    ("1D H17 D10 DAS LS", 24, 0.416, 6641),
    ("1D H17 DAS SPL1 LS", 24, 0.151, 6642),
    ("1D H17 DAS RSA LS", 24, 0.091, 6643),
    ("1D H17 DAS HSA LS", 24, -0.010, 6644),
    ("1D H17 DAS ENHC", 24, 0.250, 6645),
    ("1D H17 DAS", 24, 0.143, 6646),
    ("1D H17 DAS LS 6:5", 24, 1.510, 6647),
    ("6D S17 DAS RSA LS", 244, 0.289, 6191),
    ("6D H17 DAS", 234, 0.641, 6340),
    ("6D S17 DAS", 234, 0.427, 6360),
    ("6D H17 DAS LS", 234, 0.556, 6526),
    ("6D H17 DAS SPL1 LS", 234, 0.609, 6552),
]


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*names: str) -> None:
    names = (*names, "Simulated %", "Standard error", "z", "Met")
    print_row(*names)
    print("|---" * len(names) + "|")


def meets(
    rules: str, expected: float, slack: float, labels: tuple[object, ...], **options: object
) -> bool:
    run = bj.simulate(rules, **options)
    if run.interrupted:
        raise KeyboardInterrupt
    edge, error = -100 * run.ev, 100 * run.stderr
    met = abs(edge - expected) <= slack + STANDARD_ERRORS * error
    figures = f"{edge:.4f}", f"{error:.4f}", f"{(edge - expected) / error:+.2f}"
    print_row(f"`{rules}`", *labels, *figures, "yes" if met else "NO")
    return met


def meets_exact(rules: str, **options: object) -> bool:
    exact = -100 * bj.Game(rules).ev()
    return meets(rules, exact, 0, (f"{exact:.4f}",), **options)


def main(threads: int | None = None) -> int:
    met = []
    print_header("Rules", "Exact %")
    for seed, rules in enumerate(FRESH_GAMES, 1):
        met.append(meets_exact(rules, rounds=FRESH_ROUNDS, seed=seed, threads=threads))

    print()
    print_header("Rules", "Exact %")
    met += [
        meets_exact(rules, rounds=VARIANT_ROUNDS, seed=1, threads=threads) for rules in VARIANTS
    ]

    print()
    print_header("Rules", "Cut card", "Published %")
    for rules, cut_card, edge, line in PUBLISHED:
        # A seed for each row keeps the rows' errors independent.
        options = {"rounds": CUT_CARD_ROUNDS, "seed": line, "threads": threads}
        options |= {"strategy": "basic", "cut_card": cut_card}
        met.append(meets(rules, edge, SLACK_PERCENT, (cut_card, f"{edge:.3f}"), **options))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:2])))
