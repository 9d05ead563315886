"""A game at the simulator's table: long runs, single questions, and one round at a time."""

from bjmath.sampling.questions import sample_dealer, sample_hand
from bjmath.sampling.run import simulate
from bjmath.sampling.table import Table

__all__ = ["Table", "sample_dealer", "sample_hand", "simulate"]
