"""Which hands are weighed together, and which of the dealer's sums they need.

A *block* is 16 parts (plans.py), one in each lane of a vector. A *slot* is a count of the last
rank, so a slot holds at most one hand in each lane.
"""

from typing import NamedTuple

import numpy as np

from bjmath.engine.dealer.plans import NO_HAND, ShowdownPlan
from bjmath.engine.dealer.verdicts import Verdicts
from bjmath.runtime.jit import helper, inline
from bjmath.runtime.vectors import LANES


class Wanted(NamedTuple):
    """Which hands to weigh."""

    parts: np.ndarray
    """Their parts. Sixteen neighbours are weighed together, so they should need the same sums."""
    ups: np.ndarray
    """ups[hand] is the set of up-cards wanted. The others get 0, and a hand with none wanted
    is not written at all."""


HELD, UPS, TOTALS, N_LANES = range(4)
"""What is known of a slot: its cards of the last rank, the set of up-cards that
its hands want, the set of their totals, and how many hands it has."""


class Block(NamedTuple):
    """Room for the description of one block after another."""

    parts: np.ndarray
    """parts[lane]"""
    slots: np.ndarray
    """slots[slot, HELD, UPS, TOTALS or N_LANES]"""
    lanes: np.ndarray
    """lanes[slot] lists the lanes that hold a wanted hand."""


@helper
def empty_block(plan: ShowdownPlan) -> Block:
    """A block with room for every slot."""
    most_slots = plan.hand_at.shape[1]
    return Block(
        np.empty(LANES, np.uintp),
        np.empty((most_slots, N_LANES + 1), np.int64),
        np.empty((most_slots, LANES), np.uintp),
    )


@inline
def fill_block(
    plan: ShowdownPlan, verdicts: Verdicts, wanted: Wanted, first: int, block: Block
) -> int:
    """Describe the parts from wanted.parts[first] on, and count the slots that hold a hand."""
    n_parts, most_held, n_slots = min(LANES, len(wanted.parts) - first), 0, 0
    for lane in range(LANES):
        block.parts[lane] = wanted.parts[first + min(lane, n_parts - 1)]
        most_held = max(most_held, plan.most_held[block.parts[lane]])
    for held in range(most_held + 1):
        ups = totals = n_lanes = 0
        for lane in range(n_parts):
            # This has no branch, since no processor could predict which hands are wanted.
            hand = plan.hand_at[block.parts[lane], held]
            own_ups = wanted.ups[hand] * (hand != NO_HAND)
            block.lanes[n_slots, n_lanes] = lane
            n_lanes += own_ups != 0
            ups |= own_ups
            totals |= (own_ups != 0) << verdicts.total[hand]
        for column, value in enumerate((held, ups, totals, n_lanes)):
            block.slots[n_slots, column] = value
        n_slots += n_lanes > 0
    return n_slots


@inline
def ups_needed(verdicts: Verdicts, slots: np.ndarray, slot: int, outcome: int) -> int:
    """The set of up-cards against which a slot needs the sum for `outcome`."""
    return slots[slot, UPS] if slots[slot, TOTALS] & verdicts.totals_needing[outcome] else 0
