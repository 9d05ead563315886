"""Card counting, worked out rather than simulated."""

from bjmath.analysis.counting.betting import edge_by_count
from bjmath.analysis.counting.index_plays import decision_by_count, indices
from bjmath.analysis.counting.removal import effects_of_removal, rate_systems

__all__ = ["decision_by_count", "edge_by_count", "effects_of_removal", "indices", "rate_systems"]
