"""Each chart cell's values at each count, where the count includes the cards on the table.

Hands are grouped by the sum of their tags and the up-card's, and each group is valued over the
depths at which it meets a count. The rarest 0.1% of sums at each end join the nearest group.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from bjmath.analysis.counting.depths import Depths, Progress
from bjmath.model.counter.ramp import Ramp
from bjmath.model.errors import require_callback

_RAREST_COUNT = 1e-5
_CARDS_ON_TABLE = 3
_TRACE_OF_A_BET = 1e-9


@dataclass(frozen=True)
class Decisions:
    """The engine's `CellSums`, with a group for each of `counts`."""

    counts: range
    returns: np.ndarray
    chances: np.ndarray
    insurance: np.ndarray


def decisions_by_count(
    depths: Depths, progress: Progress | None, ramp: Ramp | None = None, aversion: float = 0
) -> Decisions:
    """The values of every cell, with hands reached as basic strategy reaches them.

    Under a `ramp`, a hand's returns are multiplied by the bet that was made before it was dealt.
    They then lose `aversion` times what they add to the mean square of the win.
    """
    require_callback(progress, "progress")
    counts = depths.usual_counts(depths.rounds.basic_frequency, _RAREST_COUNT, _CARDS_ON_TABLE)

    def level_of(depth: int, running: np.ndarray) -> np.ndarray:
        return depths.method.count(running, depths.size - depth - _CARDS_ON_TABLE) - counts[0]

    sums = partial(depths.rounds.cell_sums, level_of, len(counts), progress)
    if ramp is None:
        return Decisions(counts, *sums())
    # A trace of a bet where the ramp has none keeps the choices there sensible.
    bets = np.maximum(np.vectorize(ramp.bet, [float])(depths.counts()), _TRACE_OF_A_BET)
    returns, chances, insurance = sums(bets)
    if aversion:
        squares = sums(bets**2, of_squares=True)
        returns = returns - aversion * squares.returns
        insurance = insurance - aversion * squares.insurance * [1, 0]
    return Decisions(counts, returns, chances, insurance)
