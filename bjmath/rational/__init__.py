"""The checker: a slow, literal calculation in fractions that shares no algorithm with the engine.

`rulebook` is its only reading of the rules, `drawing` averages over the next card, `play` deals
out a round, and `game` answers questions.
"""

from bjmath.rational.drawing import TooLargeError
from bjmath.rational.game import RationalGame

__all__ = ["RationalGame", "TooLargeError"]
