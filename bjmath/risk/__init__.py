"""What a round can do to a bankroll."""

from bjmath.risk.rounds import outcomes, variance

__all__ = ["outcomes", "variance"]
