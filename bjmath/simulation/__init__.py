"""A game at the simulator's table: long runs, single questions, and one round at a time."""

from bjmath.simulation.questions import sample_dealer, sample_hand
from bjmath.simulation.run import simulate
from bjmath.simulation.table import Table

__all__ = ["Table", "sample_dealer", "sample_hand", "simulate"]
