"""What a round can do to a bankroll."""

from bjmath.analysis.risk.one_round import outcomes, variance

__all__ = ["outcomes", "variance"]
