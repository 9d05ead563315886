"""Side bets, exactly: one evaluator for every pay table.

scoring.py finds which deals each line pays, which no shoe changes. dealing.py gives the probability
of those deals from a shoe, and knows nothing of any bet. evaluator.py puts the two together.
"""

from bjmath.analysis.side_bets.evaluator import side_bet

__all__ = ["side_bet"]
