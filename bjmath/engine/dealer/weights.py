"""The weights of the dealer's outcomes against many hands at once. Most of the time goes here.

For a player's hand H, an up-card and one of the dealer's outcomes, the weight is

    sum over the dealer's hands D with that outcome of  orders(D) * W(H + D)

W is a product over the ranks, times a factor for the class of H + D (shoe_weights.py). Hands that
differ only in the last rank (plans.py) share the product over the other ranks, so the sum is taken
in two stages, for 16 parts at once, one in each lane of a vector (runtime/vectors.py):

1. For each part, add up the dealer's hands that agree in their class and in their cards of the last
   rank. That leaves a quarter as many terms, the bundles.
2. For each hand with that part, add up the bundles, each times its factor: that of the class, times
   the last rank's share of the product.

Busts are not summed. The first sum takes in every outcome, and the busts are what the others leave.
"""

from typing import Any, NamedTuple

import numpy as np

from bjmath.engine.dealer.plans import NO_HAND, ShowdownPlan
from bjmath.engine.hands import N_RANKS
from bjmath.engine.shoe_weights import ShoeWeights
from bjmath.engine.sums.products import fill_products
from bjmath.engine.sums.terms import add_bundle
from bjmath.engine.up_cards import N_UPS, load_ups, load_ups_of_lane, store_ups
from bjmath.runtime.jit import inline, kernel
from bjmath.runtime.vectors import LANES, broadcast, empty_lanes, load, select, store


class ShoeArrays(NamedTuple):
    """`ShoeWeights` as a kernel takes them."""

    scaled_counts: np.ndarray
    one_card: float
    falling: np.ndarray
    factors: np.ndarray
    """factors[kind, place], for the classes of a `Plan`. A split has two kinds of hand."""

    @classmethod
    def of(cls, shoe: ShoeWeights, factors: np.ndarray) -> "ShoeArrays":
        """The shoe with these class factors, which may be its own or those of a split."""
        return cls(shoe.scaled_counts, shoe.one_card, shoe.falling, np.atleast_2d(factors))


class Wanted(NamedTuple):
    """Which hands to weigh, and how to combine the dealer's outcomes into results for each."""

    parts: np.ndarray
    """Their parts. Sixteen neighbours are weighed together, so they should need the same sums."""
    ups: np.ndarray
    """ups[kind, hand] is the set of up-cards wanted. The others get 0, and a hand with none wanted
    is not written at all."""
    total: np.ndarray
    """total[hand]"""
    coefficients: np.ndarray
    """coefficients[total, dealer's outcome, result]. An outcome that has none is not summed."""


class _Block(NamedTuple):
    """The working space for 16 parts. A *slot* is a kind of hand and a count of the last rank."""

    parts: np.ndarray
    """parts[lane]"""
    needs: np.ndarray
    """needs[slot, outcome] is the set of up-cards against which some lane needs that sum."""
    counts: np.ndarray
    """counts[rank, lane] is the shoe less the lane's part."""
    products: np.ndarray
    """The table of sums/products.py, for the parts of the dealer's hands."""
    multipliers: np.ndarray
    """What stage 2 multiplies by, in the rows of `ShowdownPlan.factor_row`, once for each kind."""
    bundles: np.ndarray
    """A row for each bundle of the sum in hand."""
    sums: np.ndarray
    """A row for each slot, outcome and up-card."""


@kernel
def weigh_hands(plan: ShowdownPlan, shoe: ShoeArrays, wanted: Wanted, out: np.ndarray) -> None:
    """Fill in out[kind, result, hand, up], the sum over the outcomes of coefficient * weight."""
    n_kinds, n_outcomes = len(shoe.factors), wanted.coefficients.shape[1]
    n_slots = n_kinds * plan.hand_at.shape[1]
    block = _Block(
        np.empty(LANES, np.uintp),
        np.empty((n_slots, n_outcomes), np.int64),
        empty_lanes(N_RANKS),
        empty_lanes(plan.sums.products.n_rows),
        empty_lanes(n_kinds * plan.factor_row[-1]),
        empty_lanes(len(plan.bundle_row)),
        empty_lanes(n_slots * n_outcomes * N_UPS),
    )
    for row in range(len(block.multipliers)):
        store(block.multipliers, row, broadcast(0.0))  # Stray bits in an unused lane can be slow.
    is_summed = np.zeros(wanted.coefficients.shape[:2], np.int64)
    for total, outcome, result in np.ndindex(wanted.coefficients.shape):
        is_summed[total, outcome] |= wanted.coefficients[total, outcome, result] != 0

    for first in range(0, len(wanted.parts), LANES):
        lanes = min(LANES, len(wanted.parts) - first)
        for lane in range(LANES):
            block.parts[lane] = wanted.parts[first + min(lane, lanes - 1)]
        ups = _find_needs(plan, wanted, is_summed, block)
        _fill_products(plan, shoe, block)
        for kind in range(n_kinds):
            _fill_multipliers(plan, shoe, block, kind, ups)
        for outcome in range(n_outcomes):
            _add_up_outcome(plan, block, outcome)
        for lane in range(lanes):
            _write_results(plan, shoe, wanted, is_summed, block, lane, out)


@inline
def _find_needs(plan: ShowdownPlan, wanted: Wanted, is_summed: np.ndarray, block: _Block) -> int:
    """Fill in `block.needs`, and return the set of all the up-cards in it."""
    n_held, every_up = plan.hand_at.shape[1], 0
    for slot, outcome in np.ndindex(block.needs.shape):
        block.needs[slot, outcome] = 0
    for part in block.parts:
        for held in range(n_held):
            hand = plan.hand_at[part, held]
            for kind in range(0 if hand == NO_HAND else len(wanted.ups)):
                ups, total = wanted.ups[kind, hand], wanted.total[hand]
                every_up |= ups
                for outcome in range(is_summed.shape[1] if ups else 0):
                    block.needs[kind * n_held + held, outcome] |= ups * is_summed[total, outcome]
    return every_up


@inline
def _fill_products(plan: ShowdownPlan, shoe: ShoeArrays, block: _Block) -> None:
    for lane in range(LANES):
        for rank in range(N_RANKS):
            held = plan.parts[block.parts[lane], rank]
            block.counts[rank, lane] = shoe.scaled_counts[rank] - shoe.one_card * held
    n_rows, n_outcomes = 0, block.needs.shape[1]
    for outcome in range(n_outcomes):
        ups = _ups_needed(block, outcome)
        for up in range(N_UPS):
            n_rows = max(n_rows, (ups >> up & 1) * plan.sums.rows_needed[up * n_outcomes + outcome])
    fill_products(plan.sums.products, block.counts, shoe.one_card, n_rows, block.products)


@inline
def _ups_needed(block: _Block, outcome: int) -> int:
    ups = 0
    for slot in range(len(block.needs)):
        ups |= block.needs[slot, outcome]
    return ups


@inline
def _fill_multipliers(
    plan: ShowdownPlan, shoe: ShoeArrays, block: _Block, kind: int, ups: int
) -> None:
    """Fill in the rows of `block.multipliers` that the block's hands of one kind can meet."""
    n_held = plan.hand_at.shape[1]
    least, most = n_held, -1
    for held in range(n_held):
        for outcome in range(block.needs.shape[1]):
            if block.needs[kind * n_held + held, outcome]:
                least, most = min(least, held), held
    factors, falling = shoe.factors[kind], shoe.falling[plan.last_rank]
    for dealers_class in range(len(plan.sums.most_last)):
        drawn = -1
        for up in range(N_UPS):
            drawn = max(drawn, plan.sums.most_last[dealers_class, up] if ups >> up & 1 else -1)
        first_row = np.uintp(kind * plan.factor_row[-1] + plan.factor_row[dealers_class])
        for lane in range(LANES if drawn >= 0 else 0):
            first = plan.factor_at[block.parts[lane], dealers_class]
            # A lane's hands may stop short of `most`, and its factors too.
            end = min(most + drawn + 1, len(factors) - first)
            for k in range(np.uintp(least), np.uintp(end)):
                block.multipliers[first_row + k, lane] = falling[k] * factors[first + k]


@inline
def _add_up_outcome(plan: ShowdownPlan, block: _Block, outcome: int) -> None:
    """Both stages, for one outcome against each up-card that needs it."""
    n_held, n_outcomes, ups = (
        plan.hand_at.shape[1],
        block.needs.shape[1],
        _ups_needed(block, outcome),
    )
    for up in range(N_UPS):
        if not ups >> up & 1:
            continue
        which = up * n_outcomes + outcome
        first, end = plan.sums.first_bundle[which], plan.sums.first_bundle[which + 1]
        for bundle in range(first, end):
            store(
                block.bundles, bundle - first, add_bundle(plan.sums.bundles, block.products, bundle)
            )
        for slot in range(len(block.needs)):
            if block.needs[slot, outcome] >> up & 1:
                shift = np.uintp(slot // n_held * plan.factor_row[-1] + slot % n_held)
                weight = broadcast(0.0)
                for bundle in range(first, end):
                    factor = load(block.multipliers, plan.bundle_row[bundle] + shift)
                    weight = weight + load(block.bundles, bundle - first) * factor
                store(block.sums, (slot * n_outcomes + outcome) * N_UPS + up, weight)


@inline
def _write_results(
    plan: ShowdownPlan,
    shoe: ShoeArrays,
    wanted: Wanted,
    is_summed: np.ndarray,
    block: _Block,
    lane: int,
    out: np.ndarray,
) -> None:
    """Turn one lane's sums into the results of its hands. From here the lanes are the up-cards."""
    part, own_weight = block.parts[lane], 1.0
    for rank in range(N_RANKS):
        own_weight *= shoe.falling[rank, np.uintp(plan.parts[part, rank])]
    n_held, (_, n_outcomes, n_results) = plan.hand_at.shape[1], wanted.coefficients.shape
    for held in range(n_held):
        hand = plan.hand_at[part, held]
        for kind in range(0 if hand == NO_HAND else len(wanted.ups)):
            ups, total = wanted.ups[kind, hand], wanted.total[hand]
            for result in range(n_results if ups else 0):
                store_ups(out[kind, result], hand, broadcast(0.0))
            for outcome in range(n_outcomes if ups else 0):
                if is_summed[total, outcome]:
                    first_row = ((kind * n_held + held) * n_outcomes + outcome) * N_UPS
                    weight = load_ups_of_lane(block.sums, first_row, lane) * broadcast(own_weight)
                    weight = select(ups, weight, broadcast(0.0))
                    _add_to_results(out[kind], hand, wanted.coefficients[total, outcome], weight)


@inline
def _add_to_results(out: np.ndarray, hand: int, coefficients: np.ndarray, weight: Any) -> None:
    for result in range(len(coefficients)):
        if coefficients[result]:
            more = broadcast(coefficients[result]) * weight
            store_ups(out[result], hand, load_ups(out[result], hand) + more)
