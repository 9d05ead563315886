"""Each chart cell's values at each count, where the count includes the cards on the table.

Hands are grouped by the sum of their tags and the up-card's, and each group is valued over the
depths at which it meets a count. The rarest 0.1% of sums at each end join the nearest group.
"""

from dataclasses import dataclass

import numpy as np

from bjmath.analysis.counting.depths import Depths, Progress
from bjmath.model.errors import require_callback

_RAREST_COUNT = 1e-5
_CARDS_ON_TABLE = 3


@dataclass(frozen=True)
class Decisions:
    """Sums weighted by probability, so that they add up to a round's EV."""

    counts: range
    returns: np.ndarray
    """returns[count, TWO_CARD_HANDS or LONGER_HANDS, row, up, action] is probability times
    (1 + EV), or minus infinity where the action is not available."""
    chances: np.ndarray
    """chances[count, TWO_CARD_HANDS or LONGER_HANDS, row, up]"""
    insurance: np.ndarray
    """insurance[count] is what insuring adds to a round's EV, and how often it is offered."""


def decisions_by_count(depths: Depths, progress: Progress | None) -> Decisions:
    """The values of every cell, with hands reached as basic strategy reaches them."""
    require_callback(progress, "progress")
    counts = depths.usual_counts(depths.rounds.basic_frequency, _RAREST_COUNT, _CARDS_ON_TABLE)

    def level_of(depth: int, running: np.ndarray) -> np.ndarray:
        return depths.method.count(running, depths.size - depth - _CARDS_ON_TABLE) - counts[0]

    return Decisions(counts, *depths.rounds.cell_sums(level_of, len(counts), progress))
