"""Risk: a round's variance and distribution, sessions, the risk of ruin and the Kelly stake."""

from bjmath.analysis.risk.one_round import outcomes, variance

__all__ = ["outcomes", "variance"]
