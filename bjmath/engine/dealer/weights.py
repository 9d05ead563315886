"""The weights of the dealer's outcomes against many hands at once. Most of the time goes here.

For a player's hand H, an up-card and one of the dealer's outcomes, the weight is

    sum over the dealer's hands D with that outcome of  orders(D) * W(H + D)

These are sums of the kind in sums/terms.py, with the shoe less one hand H in each lane.
"""

from typing import NamedTuple

import numpy as np

from bjmath.engine.dealer.plans import ShowdownPlan
from bjmath.engine.hands import N_RANKS
from bjmath.engine.shoe_weights import ShoeWeights
from bjmath.engine.sums.partial_products import FIRST_CLASS_ROW
from bjmath.engine.sums.terms import SumPlan, add_up, clear_inputs, fill_table
from bjmath.engine.up_cards import N_UPS
from bjmath.runtime.jit import inline, kernel
from bjmath.runtime.vectors import LANES, broadcast, empty_lanes, load, store


class ShoeArrays(NamedTuple):
    """`ShoeWeights` as a kernel takes them."""

    scaled_counts: np.ndarray
    one_card: float
    falling: np.ndarray
    factors: np.ndarray
    """factors[class], for the classes of a `ShowdownPlan`."""

    @classmethod
    def of(cls, shoe: ShoeWeights, factors: np.ndarray) -> "ShoeArrays":
        """The shoe with these class factors, which may be its own or those of a split."""
        return cls(shoe.scaled_counts, shoe.one_card, shoe.falling, factors)


class Wanted(NamedTuple):
    """Which hands to weigh, and how to combine the dealer's outcomes into results for each."""

    hands: np.ndarray
    ups: np.ndarray
    """ups[position in `hands`] is the set of up-cards wanted. Others get finite noise."""
    total: np.ndarray
    """total[hand]"""
    coefficients: np.ndarray
    """coefficients[total, result, dealer's sum]"""


class _Block(NamedTuple):
    """The working space for 16 hands. Every array of doubles has a column for each lane."""

    table: np.ndarray
    """The table of partial products."""
    own_weights: np.ndarray
    """One row: the part of W that comes from the hand's own cards."""
    totals: np.ndarray
    """totals[lane] is the total whose coefficients the lane holds."""
    coefficients: np.ndarray
    """A row for each result and sum."""
    uses: np.ndarray
    """uses[sum] is how many of the lanes' coefficients of that sum are not zero."""
    sums: np.ndarray
    """A row for each sum, against the current up-card."""
    results: np.ndarray
    """A row for each result and up-card."""


@kernel
def weigh_hands(plan: ShowdownPlan, shoe: ShoeArrays, wanted: Wanted, out: np.ndarray) -> None:
    """Fill in out[result, hand, up], the sum over the dealer's sums of coefficient * weight.

    A dealer's total below the player's counts as a bust does, and is not summed. So this is fastest
    when hands of one total come together.
    """
    _, n_results, n_sums = wanted.coefficients.shape
    block = _Block(
        empty_lanes(plan.sums.n_rows),
        np.zeros((1, LANES)),
        np.full(LANES, -1),
        np.zeros((n_results * n_sums, LANES)),
        np.zeros(n_sums, np.intp),
        np.zeros((n_sums, LANES)),
        np.zeros((n_results * N_UPS, LANES)),
    )
    clear_inputs(plan.sums, block.table)
    for first in range(0, len(wanted.hands), LANES):
        lanes, ups = min(LANES, len(wanted.hands) - first), 0
        for lane in range(lanes):
            hand = np.uintp(wanted.hands[first + lane])
            ups |= wanted.ups[first + lane]
            block.own_weights[0, lane] = _remove_hand(plan, shoe, hand, block.table, lane)
            if block.totals[lane] != wanted.total[hand]:
                _set_coefficients(block, lane, wanted.total[hand], wanted.coefficients)
        fill_table(plan.sums, block.table, shoe.one_card, _products_needed(plan.sums, block, ups))

        for up in range(N_UPS):
            if ups >> up & 1:
                _add_results(plan.sums, block, up)
        for lane in range(lanes):
            hand = np.uintp(wanted.hands[first + lane])
            for result in range(n_results):
                _copy_lane(block.results[result * N_UPS :], lane, out[result, hand])


@inline
def _copy_lane(rows: np.ndarray, lane: int, out: np.ndarray) -> None:
    for up in range(N_UPS):
        out[up] = rows.flat[up * LANES + lane]


@inline
def _remove_hand(
    plan: ShowdownPlan, shoe: ShoeArrays, hand: np.uintp, table: np.ndarray, lane: int
) -> float:
    """Put the shoe less `hand` in one lane of the table, and return the hand's own part of W."""
    product = 1.0
    for rank in range(N_RANKS):
        held = plan.counts[hand, rank]
        table[rank, lane] = shoe.scaled_counts[rank] - shoe.one_card * held
        product *= shoe.falling[rank, np.uintp(held)]
    own_class = plan.class_of[hand]
    for dealers in range(plan.joint_class.shape[1]):
        table[FIRST_CLASS_ROW + dealers, lane] = shoe.factors[plan.joint_class[own_class, dealers]]
    return product


@inline
def _set_coefficients(block: _Block, lane: int, total: int, coefficients: np.ndarray) -> None:
    block.totals[lane] = total
    _, n_results, n_sums = coefficients.shape
    for which in range(n_sums):
        for result in range(n_results):
            row, coefficient = result * n_sums + which, coefficients[total, result, which]
            block.uses[which] += int(coefficient != 0) - int(block.coefficients[row, lane] != 0)
            block.coefficients[row, lane] = coefficient


@inline
def _products_needed(sums: SumPlan, block: _Block, ups: int) -> int:
    needed, n_sums = 0, len(block.uses)
    for up in range(N_UPS):
        for which in range(n_sums if ups >> up & 1 else 0):
            if block.uses[which]:
                needed = max(needed, sums.products_needed[up * n_sums + which])
    return needed


@inline
def _add_results(sums: SumPlan, block: _Block, up: int) -> None:
    n_sums = len(block.uses)
    for which in range(n_sums):
        if block.uses[which]:
            store(block.sums, which, add_up(sums, block.table, up * n_sums + which))
    for result in range(len(block.results) // N_UPS):
        weight = broadcast(0.0)
        for which in range(n_sums):
            coefficient = load(block.coefficients, result * n_sums + which)
            weight = weight + coefficient * load(block.sums, which)
        store(block.results, result * N_UPS + up, load(block.own_weights, 0) * weight)
