"""The figures by which counters compare games, from a round's win rate and standard deviation."""

import math
from typing import NamedTuple

from bjmath.model.errors import positive_number


class Covariance(NamedTuple):
    """The covariance of two hands' wins in one round, for each unit bet, from so many rounds."""

    value: float
    stderr: float
    rounds: int


class Scored:
    """A result that has a win rate and a standard deviation, each for one round."""

    win_rate: float
    standard_deviation: float

    @property
    def score(self) -> float:
        """SCORE: the win in 100 rounds with a Kelly-bet bankroll of 10,000.

        It is negative for a losing game, and infinite for a certain win or loss.
        """
        if not self.standard_deviation:
            return math.copysign(math.inf, self.win_rate) if self.win_rate else 0.0
        return 1e6 * self.win_rate * abs(self.win_rate) / self.standard_deviation**2

    @property
    def n0(self) -> float:
        """N0: the number of rounds after which the expected win is one standard deviation."""
        return 1e6 / self.score if self.win_rate > 0 else math.inf

    def risk_of_ruin(self, bankroll: float) -> float:
        """The chance of ever losing `bankroll`, by the normal (diffusion) approximation."""
        drift = max(self.win_rate, 0) * positive_number(bankroll, "the bankroll")
        if not self.standard_deviation:
            return float(self.win_rate < 0)
        return math.exp(-2 * drift / self.standard_deviation**2)
