"""The checker: a slow, literal calculation in fractions that shares no algorithm with the engine.

`rulebook` is its only reading of the rules, and `drawing` averages over the next card. A round goes
from `dealing` through `play` to `showdown`, which asks `suits`. `game` answers questions.
"""

from bjmath.model.errors import TooLargeError
from bjmath.rational.game import RationalGame

__all__ = ["RationalGame", "TooLargeError"]
