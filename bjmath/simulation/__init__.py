"""The simulator, which deals real cards: long runs, single questions, and one round at a time."""

from bjmath.simulation.counter import simulate_counter
from bjmath.simulation.kernels.shuffling import LARGEST_SHOE
from bjmath.simulation.questions import sample_dealer, sample_hand, sample_resplits
from bjmath.simulation.run import simulate
from bjmath.simulation.table import Table

__all__ = [
    "LARGEST_SHOE",
    "Table",
    "sample_dealer",
    "sample_hand",
    "sample_resplits",
    "simulate",
    "simulate_counter",
]
