"""Card counting, worked out rather than simulated."""

from bjmath.counting.betting import edge_by_count
from bjmath.counting.index_plays import decision_by_count, indices
from bjmath.counting.removal import effects_of_removal, rate_systems

__all__ = ["decision_by_count", "edge_by_count", "effects_of_removal", "indices", "rate_systems"]
