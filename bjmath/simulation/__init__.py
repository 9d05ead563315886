"""The simulator, which deals real cards: long runs, single questions, and one round at a time."""

from bjmath.simulation.counter import simulate_counter
from bjmath.simulation.kernels.shuffling import LARGEST_SHOE
from bjmath.simulation.questions import sample_dealer, sample_hand, sample_resplits
from bjmath.simulation.run import simulate
from bjmath.simulation.side_bets import sample_side_bet
from bjmath.simulation.table import Table

__all__ = [
    "LARGEST_SHOE",
    "Table",
    "sample_dealer",
    "sample_hand",
    "sample_resplits",
    "sample_side_bet",
    "simulate",
    "simulate_counter",
]
