"""The weights of the dealer's outcomes against many hands at once. Most of the time goes here.

For a player's hand H, an up-card and one of the dealer's outcomes, the weight is

    sum over the dealer's hands D with that outcome of  orders(D) * W(H + D)

W is a product over the ranks, times a factor for the class of H + D (shoes/weights.py). Hands that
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
from numba import int64

from bjmath.engine.dealer.blocks import (
    HELD,
    N_LANES,
    UPS,
    Block,
    Wanted,
    empty_block,
    fill_block,
    ups_needed,
)
from bjmath.engine.dealer.plans import ShowdownPlan
from bjmath.engine.dealer.verdicts import Verdicts
from bjmath.engine.graph.hands import N_RANKS
from bjmath.engine.graph.up_cards import N_UPS, load_ups_of_lane, store_ups
from bjmath.engine.rules.showdown import VERDICTS_AT_ONCE
from bjmath.engine.shoes.weights import ShoeWeights
from bjmath.engine.sums.products import fill_products
from bjmath.runtime.jit import inline, kernel
from bjmath.runtime.vectors import (
    LANES,
    broadcast,
    empty_lanes,
    gather,
    load,
    load_at,
    select,
    store,
)

_SLOTS_AT_ONCE = 3  # Their sums and a bundle fill the sixteen registers of AVX2.


class ShoeArrays(NamedTuple):
    """`ShoeWeights` as a kernel takes them."""

    scaled_counts: np.ndarray
    one_card: float
    falling: np.ndarray
    factors: np.ndarray
    """factors[kind, place], for a plan's classes. Only a split has more than one kind of hand."""

    @classmethod
    def of(cls, shoe: ShoeWeights, factors: np.ndarray) -> "ShoeArrays":
        """The shoe with these class factors, which may be its own or those of a split."""
        return cls(shoe.scaled_counts, shoe.one_card, shoe.falling, np.atleast_2d(factors))


class _Tables(NamedTuple):
    """The working space for one block. The arrays of doubles have a lane for each part."""

    counts: np.ndarray
    """counts[rank] is the shoe less the part."""
    own_weights: np.ndarray
    """own_weights[lane] is the product for the part itself."""
    products: np.ndarray
    """The table of sums/products.py, for the halves of the dealer's parts."""
    places: np.ndarray
    """places[lane] is where the factors begin for the lane's part and one class of the dealer's."""
    multipliers: np.ndarray
    """What stage 2 multiplies by, in the rows of `ShowdownPlan.factor_row`."""
    bundles: np.ndarray
    """A row for each bundle of the sum in hand."""
    listed: np.ndarray
    """Room for a list of slots or of outcomes."""
    sums: np.ndarray
    """A row for each slot, outcome and up-card."""


@kernel
def weigh_hands(
    plan: ShowdownPlan, shoe: ShoeArrays, verdicts: Verdicts, wanted: Wanted, out: np.ndarray
) -> None:
    """Fill in out[hand, verdict, up], the sum over the outcomes of coefficient * weight.

    `out` has as many verdicts as `verdicts.coefficients`.
    """
    block, n_outcomes = empty_block(plan), len(verdicts.totals_needing)
    tables = _Tables(
        empty_lanes(int64(N_RANKS)),
        np.empty(LANES),
        empty_lanes(plan.sums.products.n_rows),
        np.empty(LANES, np.uintp),
        empty_lanes(int64(plan.factor_row[-1])),
        empty_lanes(plan.sums.most_bundles),
        np.empty(len(block.slots) + n_outcomes, np.uintp),
        empty_lanes(len(block.slots) * n_outcomes * N_UPS),
    )
    for first in range(0, len(wanted.parts), LANES):
        slots = block.slots[: fill_block(plan, verdicts, wanted, first, block)]
        _fill_products(plan, shoe, block, tables)
        _fill_multipliers(plan, shoe, block, slots, tables)
        for outcome in range(n_outcomes):
            _add_up_outcome(plan, verdicts, slots, outcome, tables)
        for slot in range(len(slots)):
            _write_verdicts(plan, verdicts, wanted, block, slot, tables, out)


@inline
def _fill_products(plan: ShowdownPlan, shoe: ShoeArrays, block: Block, tables: _Tables) -> None:
    for lane in range(LANES):
        own_weight = 1.0
        for rank in range(N_RANKS):
            held = np.uintp(plan.parts[block.parts[lane], rank])
            tables.counts[rank, lane] = shoe.scaled_counts[rank] - shoe.one_card * held
            own_weight *= shoe.falling[rank, held]
        tables.own_weights[lane] = own_weight
    fill_products(plan.sums.products, tables.counts, shoe.one_card, tables.products)


@inline
def _fill_multipliers(
    plan: ShowdownPlan,
    shoe: ShoeArrays,
    block: Block,
    slots: np.ndarray,
    tables: _Tables,
) -> None:
    """Fill in the rows of `tables.multipliers` that the block's hands can meet."""
    least, most, ups = plan.hand_at.shape[1], -1, 0
    for slot in range(len(slots)):
        least, most, ups = min(least, slots[slot, HELD]), slots[slot, HELD], ups | slots[slot, UPS]
    factors, falling = shoe.factors[0], shoe.falling[plan.last_rank]
    for dealers_class in range(len(plan.sums.most_last) if ups else 0):
        drawn = -1
        for up in range(N_UPS):
            drawn = max(drawn, plan.sums.most_last[dealers_class, up] if ups >> up & 1 else -1)
        if drawn < 0:
            continue
        for lane in range(LANES):
            tables.places[lane] = plan.factor_at[block.parts[lane], dealers_class]
        first_row = plan.factor_row[dealers_class]
        # A lane whose hands stop short of `most` reads other classes' factors, to no effect.
        for k in range(np.uintp(least), np.uintp(most + drawn + 1)):
            row = gather(factors, tables.places, k) * broadcast(falling[k])
            store(tables.multipliers, first_row + k, row)


@inline
def _add_up_outcome(
    plan: ShowdownPlan, verdicts: Verdicts, slots: np.ndarray, outcome: int, tables: _Tables
) -> None:
    """Both stages, for one outcome against each up-card that needs it."""
    n_outcomes, listed, ups = len(verdicts.totals_needing), tables.listed, 0
    for slot in range(len(slots)):
        ups |= ups_needed(verdicts, slots, slot, outcome)
    for up in range(N_UPS):
        if not ups >> up & 1:
            continue
        which, n_listed = up * n_outcomes + outcome, 0
        terms = plan.sums.terms[plan.sums.first_term[which] : plan.sums.first_term[which + 1]]
        rows = plan.bundle_row[plan.sums.first_bundle[which] : plan.sums.first_bundle[which + 1]]
        _add_bundles(terms, tables)
        for slot in range(len(slots)):
            listed[n_listed] = slot
            n_listed += ups_needed(verdicts, slots, slot, outcome) >> up & 1
        for at in range(0, n_listed, _SLOTS_AT_ONCE):
            three = listed[at], listed[min(at + 1, n_listed - 1)], listed[min(at + 2, n_listed - 1)]
            weights = _add_for_three(slots, three, rows, tables)
            for each in range(_SLOTS_AT_ONCE):
                row = (np.intp(three[each]) * n_outcomes + outcome) * N_UPS + up
                store(tables.sums, row, weights[each])


@inline
def _add_bundles(terms: np.ndarray, tables: _Tables) -> None:
    """Stage 1. A term's product is that of its two halves, whose table stays in the first cache."""
    total, bundle = broadcast(0.0), 0
    for term in terms:
        low, high = load_at(tables.products, term.low), load_at(tables.products, term.high)
        total = total + broadcast(term.orders) * low * high
        if term.ends_bundle:
            store(tables.bundles, bundle, total)
            total, bundle = broadcast(0.0), bundle + 1


@inline
def _add_for_three(
    slots: np.ndarray, three: tuple, rows: np.ndarray, tables: _Tables
) -> tuple[Any, Any, Any]:
    """Stage 2. Three slots share each load of a bundle, and do not wait for each other's sums."""
    by_first = tables.multipliers[slots[three[0], HELD] :]
    by_second = tables.multipliers[slots[three[1], HELD] :]
    by_third = tables.multipliers[slots[three[2], HELD] :]
    first = second = third = broadcast(0.0)
    for bundle in range(len(rows)):
        terms = load(tables.bundles, bundle)
        first = first + terms * load(by_first, rows[bundle])
        second = second + terms * load(by_second, rows[bundle])
        third = third + terms * load(by_third, rows[bundle])
    return first, second, third


@inline
def _write_verdicts(
    plan: ShowdownPlan,
    verdicts: Verdicts,
    wanted: Wanted,
    block: Block,
    slot: int,
    tables: _Tables,
    out: np.ndarray,
) -> None:
    """Turn one slot's sums into the verdicts of its hands. From here the lanes are the up-cards."""
    n_outcomes, n_listed = len(verdicts.totals_needing), 0
    for outcome in range(n_outcomes):
        tables.listed[n_listed] = outcome
        n_listed += ups_needed(verdicts, block.slots, slot, outcome) != 0
    held = np.uintp(block.slots[slot, HELD])
    zero, sums = broadcast(0.0), tables.sums[slot * n_outcomes * N_UPS :]
    for verdict in range(0, out.shape[1], VERDICTS_AT_ONCE):
        for lane in block.lanes[slot, : block.slots[slot, N_LANES]]:
            hand = np.uintp(plan.hand_at[block.parts[lane], held])
            coefficients = verdicts.coefficients[np.uintp(verdicts.total[hand]), :, verdict:]
            first = second = third = fourth = zero
            for outcome in tables.listed[:n_listed]:
                weight = load_ups_of_lane(sums, np.intp(outcome) * N_UPS, lane)
                first = first + broadcast(coefficients[outcome, 0]) * weight
                second = second + broadcast(coefficients[outcome, 1]) * weight
                third = third + broadcast(coefficients[outcome, 2]) * weight
                fourth = fourth + broadcast(coefficients[outcome, 3]) * weight
            own_weight, ups = broadcast(tables.own_weights[lane]), wanted.ups[hand]
            store_ups(out[hand], verdict, select(ups, first * own_weight, zero))
            store_ups(out[hand], verdict + 1, select(ups, second * own_weight, zero))
            store_ups(out[hand], verdict + 2, select(ups, third * own_weight, zero))
            store_ups(out[hand], verdict + 3, select(ups, fourth * own_weight, zero))
