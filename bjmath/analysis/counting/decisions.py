"""Each chart cell's values at each count, where the count includes the cards on the table.

Hands whose tags, with the up-card's, have the same sum meet a given count at the same depths and
running counts. So there is one mixture for each such sum and each count, in which only the hands
with that sum are counted.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from bjmath.analysis.counting.depths import Depths, Progress, with_progress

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
    chart, counts = depths.game.chart(), depths.usual_counts(_RAREST_COUNT, _CARDS_ON_TABLE)
    tag_sums = depths.rounds.usual_tag_sums(chart)
    at_decision = [depths.counts(depths.sampled, each, _CARDS_ON_TABLE) for each in tag_sums]
    shares = depths.mixtures(np.array([each == count for each in at_decision for count in counts]))
    own_tag_sums = (tag_sum for tag_sum, _ in product(tag_sums, counts))
    found = depths.rounds.cell_sums(depths.sampled, shares, chart, own_tag_sums)

    totals: list[list[np.ndarray]] = [[np.zeros(1)] * 3 for _ in counts]
    for number, sums in enumerate(with_progress(found, len(shares), progress)):
        parts = (sums.returns, sums.chances, [sums.insurance_won, sums.insurance_offered])
        level = number % len(counts)
        totals[level] = [total + part for total, part in zip(totals[level], parts, strict=True)]
    return Decisions(counts, *map(np.array, zip(*totals, strict=True)))
