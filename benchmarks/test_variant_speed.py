"""A full analysis of each of the casino's variants, over one of the classic game."""

from itertools import product

import pytest
from jobs import full_analysis

import bjmath as bj
from bjmath.model.cards import RANKS

TARGETS = {"spanish21 RD2": 5, "free-bet": 5, "double-exposure": 10, "switch": 150}
TARGETS |= {"S17 PEEKA": 3, "S17 PAY[D17,WIN]=0": 3, "S17 PAY[C5,WIN]=2 PAY[D23-26]=3:2": 3}
TARGETS |= {"S17 HOLE=T": 2 * 2, "S17 HOLE=2-5/6-9": 2 * 3, "S17 HOLE=ALL": 2 * 10}


def every_split_and_the_edge(rules):
    """As `full_analysis`. Asking for a pair values it against all that shares the dealer's view."""
    game = bj.Game(rules)
    shown = ["A2", "23", "34", "55", "66", "99"] if game.rules.exposed else ["6"]
    holes = [group[0] for group in game.rules.hole_groups] or [None]
    asked = product(RANKS, shown, holes)
    return [game.hand(2 * rank, cards, hole=hole) for rank, cards, hole in asked], game.ev()


@pytest.mark.parametrize("rules", TARGETS)
def test_variant(rules, ratio, stopwatch, figure):
    variant = stopwatch(lambda: every_split_and_the_edge(rules), calls=3)
    classic = stopwatch(full_analysis, calls=20)
    variant(), classic()
    figure(
        f"{rules}, over the classic game", ratio(variant, classic), "", f"at most {TARGETS[rules]}"
    )
