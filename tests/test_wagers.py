"""The average total wager, against the bets that the simulator puts on the table."""

from dataclasses import replace

import pytest

import bjmath as bj
from bjmath.simulation.seating import seat


def dealt_wager(seating, order=()):
    """The mean of the hands' bets over every deal that begins with the ranks in `order`."""
    stacked = seating._replace(setup=replace(seating.setup, stacked=order))
    played = bj.Table._of(stacked).play_round()
    if len(played.dealer) + sum(len(hand.cards) for hand in played.hands) <= len(order):
        return sum(hand.bets for hand in played.hands)
    left = [count - order.count(rank) for rank, count in enumerate(seating.setup.shoe.counts)]
    wagers = (n * dealt_wager(seating, (*order, rank)) for rank, n in enumerate(left) if n)
    return sum(wagers) / sum(left)


@pytest.mark.parametrize(
    ("rules", "shoe"),
    [
        ("SPL3 NDAS", "A=1 8=5 T=14"),
        ("SPL2 ENHC", "A=2 6=4 T=14"),
        ("SPL2 OBO ES", "A=2 8=4 T=14"),
        ("SPL2 FREESPLIT FREEDOUBLE PUSH22", "5=2 9=4 T=14"),
        ("SPL1 EXPOSED", "A=2 6=3 T=14"),
        ("SPL1 DAN RD1 RESCUE", "2=2 6=3 T=14"),
    ],
)
def test_the_wager_is_that_of_every_deal(rules, shoe):
    game = bj.Game(rules, bj.Shoe.parse(shoe))
    wager = game.solver.average_wager(None)
    assert wager > 1
    assert wager == pytest.approx(dealt_wager(seat(game, "composition", seed=1)), abs=1e-12)
