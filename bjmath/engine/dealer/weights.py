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

from typing import NamedTuple

import numpy as np

from bjmath.engine.dealer.plans import NO_HAND, ShowdownPlan
from bjmath.engine.dealer.results import Results
from bjmath.engine.hands import N_RANKS
from bjmath.engine.shoe_weights import ShoeWeights
from bjmath.engine.sums.products import fill_products
from bjmath.engine.sums.terms import add_bundle
from bjmath.engine.up_cards import N_UPS, load_ups_of_lane, store_ups
from bjmath.runtime.jit import inline, kernel
from bjmath.runtime.vectors import LANES, broadcast, empty_lanes, gather, load, select, store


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
    """Which hands to weigh."""

    parts: np.ndarray
    """Their parts. Sixteen neighbours are weighed together, so they should need the same sums."""
    ups: np.ndarray
    """ups[kind, hand] is the set of up-cards wanted. The others get 0, and a hand with none wanted
    is not written at all."""


class _Block(NamedTuple):
    """The working space for 16 parts. A *slot* is a kind of hand and a count of the last rank."""

    parts: np.ndarray
    """parts[lane]"""
    needs: np.ndarray
    """needs[slot, outcome] is the set of up-cards against which some lane needs that sum."""
    slots: np.ndarray
    """Room for a list of slots."""
    places: np.ndarray
    """places[lane] is where the factors begin for the lane's part and one class of the dealer's."""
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
    by_up: np.ndarray
    """A row for each outcome, with one hand's sums against the up-cards in the lanes."""


@kernel
def weigh_hands(
    plan: ShowdownPlan, shoe: ShoeArrays, results: Results, wanted: Wanted, out: np.ndarray
) -> None:
    """Fill in out[kind, result, hand, up], the sum over the outcomes of coefficient * weight."""
    n_kinds, n_held, n_outcomes = len(wanted.ups), plan.hand_at.shape[1], results.is_summed.shape[1]
    block = _Block(
        np.empty(LANES, np.uintp),
        np.zeros((n_kinds * n_held, n_outcomes), np.int64),
        np.empty(n_kinds * n_held, np.uintp),
        np.empty(LANES, np.uintp),
        empty_lanes(N_RANKS),
        empty_lanes(plan.sums.products.n_rows),
        empty_lanes(n_kinds * plan.factor_row[-1]),
        empty_lanes(len(plan.bundle_row)),
        empty_lanes(n_kinds * n_held * n_outcomes * N_UPS),
        empty_lanes(n_outcomes),
    )
    for first in range(0, len(wanted.parts), LANES):
        lanes = min(LANES, len(wanted.parts) - first)
        for lane in range(LANES):
            block.parts[lane] = wanted.parts[first + min(lane, lanes - 1)]
        slots = block.slots[: _find_needs(plan, results, wanted, block, lanes)]
        _fill_products(plan, shoe, block, slots)
        for kind in range(n_kinds):
            _fill_multipliers(plan, shoe, block, slots, kind)
        for outcome in range(n_outcomes):
            _add_up_outcome(plan, block, slots, outcome)
        for lane in range(lanes):
            _write_results(plan, shoe, results, wanted, block, slots, lane, out)
        for slot in slots:
            for outcome in range(n_outcomes):
                block.needs[slot, outcome] = 0


@inline
def _find_needs(
    plan: ShowdownPlan, results: Results, wanted: Wanted, block: _Block, lanes: int
) -> int:
    """Fill in `block.needs`, list the slots in which some hand is wanted, and count them."""
    n_held, n_slots = plan.hand_at.shape[1], 0
    for kind in range(len(wanted.ups)):
        for held in range(n_held):
            slot, is_wanted = kind * n_held + held, False
            for lane in range(lanes):
                hand = plan.hand_at[block.parts[lane], held]
                if hand != NO_HAND and wanted.ups[kind, hand]:
                    ups, total, is_wanted = wanted.ups[kind, hand], results.total[hand], True
                    for outcome in range(block.needs.shape[1]):
                        block.needs[slot, outcome] |= ups * results.is_summed[total, outcome]
            block.slots[n_slots] = slot
            n_slots += is_wanted
    return n_slots


@inline
def _ups_needed(block: _Block, slots: np.ndarray, outcome: int) -> int:
    ups = 0
    for slot in slots:
        ups |= block.needs[slot, outcome]
    return ups


@inline
def _fill_products(plan: ShowdownPlan, shoe: ShoeArrays, block: _Block, slots: np.ndarray) -> None:
    for lane in range(LANES):
        for rank in range(N_RANKS):
            held = plan.parts[block.parts[lane], rank]
            block.counts[rank, lane] = shoe.scaled_counts[rank] - shoe.one_card * held
    n_rows, n_outcomes = 0, block.needs.shape[1]
    for outcome in range(n_outcomes):
        ups = _ups_needed(block, slots, outcome)
        for up in range(N_UPS):
            n_rows = max(n_rows, (ups >> up & 1) * plan.sums.rows_needed[up * n_outcomes + outcome])
    fill_products(plan.sums.products, block.counts, shoe.one_card, n_rows, block.products)


@inline
def _fill_multipliers(
    plan: ShowdownPlan, shoe: ShoeArrays, block: _Block, slots: np.ndarray, kind: int
) -> None:
    """Fill in the rows of `block.multipliers` that the block's hands of one kind can meet."""
    n_held = plan.hand_at.shape[1]
    least, most, ups = n_held, -1, 0
    for slot in slots:
        held = np.intp(slot) - kind * n_held
        if 0 <= held < n_held:
            least, most = min(least, held), held
            for outcome in range(block.needs.shape[1]):
                ups |= block.needs[slot, outcome]
    factors, falling = shoe.factors[kind], shoe.falling[plan.last_rank]
    # A lane whose hands stop short of `most` reads other classes' factors, to no effect.
    last_place = np.uintp(len(factors) - 1)
    for dealers_class in range(len(plan.sums.most_last) if ups else 0):
        drawn = -1
        for up in range(N_UPS):
            drawn = max(drawn, plan.sums.most_last[dealers_class, up] if ups >> up & 1 else -1)
        if drawn < 0:
            continue
        for lane in range(LANES):
            block.places[lane] = plan.factor_at[block.parts[lane], dealers_class]
        first_row = kind * plan.factor_row[-1] + plan.factor_row[dealers_class]
        for k in range(least, most + drawn + 1):
            row = gather(factors, block.places, k, last_place)
            store(block.multipliers, first_row + k, row * broadcast(falling[k]))


@inline
def _add_up_outcome(plan: ShowdownPlan, block: _Block, slots: np.ndarray, outcome: int) -> None:
    """Both stages, for one outcome against each up-card that needs it."""
    n_held, n_outcomes = np.uint32(plan.hand_at.shape[1]), block.needs.shape[1]
    ups = _ups_needed(block, slots, outcome)
    for up in range(N_UPS):
        if not ups >> up & 1:
            continue
        which = up * n_outcomes + outcome
        first, end = plan.sums.first_bundle[which], plan.sums.first_bundle[which + 1]
        for bundle in range(first, end):
            store(
                block.bundles, bundle - first, add_bundle(plan.sums.bundles, block.products, bundle)
            )
        rows = plan.bundle_row[first:end]
        for slot in slots:
            if block.needs[slot, outcome] >> up & 1:
                shift = slot if slot < n_held else slot - n_held + plan.factor_row[-1]
                multipliers, weight = block.multipliers[shift:], broadcast(0.0)
                for bundle in range(len(rows)):
                    weight = weight + load(block.bundles, bundle) * load(multipliers, rows[bundle])
                store(block.sums, (np.intp(slot) * n_outcomes + outcome) * N_UPS + up, weight)


@inline
def _write_results(
    plan: ShowdownPlan,
    shoe: ShoeArrays,
    results: Results,
    wanted: Wanted,
    block: _Block,
    slots: np.ndarray,
    lane: int,
    out: np.ndarray,
) -> None:
    """Turn one lane's sums into the results of its hands. From here the lanes are the up-cards."""
    part, own_weight = block.parts[lane], 1.0
    for rank in range(N_RANKS):
        own_weight *= shoe.falling[rank, np.uintp(plan.parts[part, rank])]
    n_held, (_, n_outcomes, n_results) = np.uintp(plan.hand_at.shape[1]), results.coefficients.shape
    for slot in slots:
        kind = np.uintp(slot >= n_held)
        hand = plan.hand_at[part, slot - kind * n_held]
        if hand == NO_HAND or not wanted.ups[kind, hand]:
            continue
        total = np.uintp(results.total[hand])
        for outcome in range(n_outcomes):
            if results.is_summed[total, outcome]:
                first_row = (np.intp(slot) * n_outcomes + outcome) * N_UPS
                store(block.by_up, outcome, load_ups_of_lane(block.sums, first_row, lane))
        for result in range(n_results):
            weight = broadcast(0.0)
            for outcome in range(n_outcomes):
                coefficient = results.coefficients[total, outcome, result]
                if coefficient:
                    weight = weight + broadcast(coefficient) * load(block.by_up, outcome)
            weight = select(wanted.ups[kind, hand], weight * broadcast(own_weight), broadcast(0.0))
            store_ups(out[kind, result], hand, weight)
