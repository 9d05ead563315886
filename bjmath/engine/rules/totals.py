"""How a hand's cards add up."""

import numpy as np

from bjmath.engine.graph.hands import ACE_INDEX, RANK_PIPS


def totals_of(aces_count: str, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The total of each multiset in counts[..., rank], and whether it is soft.

    `aces_count` is the rules' token for what an ace counts.
    """
    return totals_from_pips(aces_count, counts @ RANK_PIPS, counts[..., ACE_INDEX])


def totals_from_pips(
    aces_count: str, pips: np.ndarray, aces: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """As `totals_of`, for hands given by their pips and their number of aces."""
    soft = (aces > 0) & (pips <= 11) & (aces_count == "ACE1/11")
    return pips + 10 * (aces.astype(int) if aces_count == "ACE11" else soft), soft
