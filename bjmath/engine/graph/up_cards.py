"""The dealer's up-card as an axis of arrays.

The engine works on all ten up-cards at once. They are the last axis of an array, written `up`, and
the lanes of a vector in a kernel. A set of up-cards, written `ups`, is an integer with a bit each.

More exactly, `up` numbers the cases of rules/table.py: what the player can know of the dealer's
cards. A game with more than ten, such as one with both cards exposed, is worked out in several
*views*, in each of which `up` runs over ten of them.
"""

import numpy as np

from bjmath.engine.graph.hands import N_RANKS
from bjmath.runtime.vectors import column_access, row_access

N_UPS = N_RANKS
ALL_UPS = (1 << N_UPS) - 1
_BITS = 1 << np.arange(N_UPS)

load_ups, store_ups = row_access(N_UPS)
load_ups_of_lane = column_access(N_UPS)


def as_bits(flags: np.ndarray) -> np.ndarray:
    """Booleans [..., up] as sets of up-cards [...]."""
    return flags @ _BITS


def as_flags(ups: np.ndarray) -> np.ndarray:
    """Sets of up-cards [...] as booleans [..., up]."""
    return ups[..., None] & _BITS > 0
