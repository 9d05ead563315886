"""Side bets, exactly: one evaluator for every pay table.

scoring.py finds which deals each line pays, which no shoe changes. dealing.py gives the probability
of those deals from a shoe, and knows nothing of any bet. evaluator.py puts the two together.
"""

from bjmath.analysis.side_bets.evaluator import Evaluator, side_bet
from bjmath.analysis.side_bets.many import SideBetPolynomial
from bjmath.analysis.side_bets.removal import side_bet_effects

__all__ = ["Evaluator", "SideBetPolynomial", "side_bet", "side_bet_effects"]
