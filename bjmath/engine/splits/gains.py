"""The value of splits, as the sum of what each draw gains. Half of a shoe's time goes here.

Count every hand as if it stood. Then each hand H that draws adds

    orders(H) * (the sum over ranks r of  weight(H + r) * pay(H + r)  -  weight(H) * pay(H))

so only the hands that draw are listed (draws.py): for 2,2 against a 2, some 70 in place of 500.

Each weight is a sum over the dealer's hands D, and sixteen of those go together, one in each lane.
With n_r cards of rank r, the weight of H + D is a product over the ranks, times a factor for its
class (shoes/weights.py) that also stands for the split's other hands. One more card of rank r
multiplies the product by n_r - D_r - H_r. So the draws from one group of ranks add up to

    product(H) * factor * (the sum of (n_r - D_r) * pay(H + r)  -  the sum of H_r * pay(H + r))

The first of those sums is the same for all hands of one total, and the second for all lanes. A pair
card has a factor of its own, so one more term puts that right.

The first chunks pay as if the dealer always bust, and the later ones only take away. So a partial
sum is an upper bound, and a split that is wanted only if it beats a rival can be dropped early.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import int64

from bjmath.engine.dealer.weights import ShoeArrays
from bjmath.engine.graph.hands import N_RANKS
from bjmath.engine.graph.up_cards import N_UPS
from bjmath.engine.splits.draws import (
    DRAWS,
    ENTRIES,
    FACTORS,
    NO_DRAW,
    PAIR_CARDS,
    Listing,
    Split,
    list_splits,
)
from bjmath.engine.splits.layout import Chunks
from bjmath.runtime.jit import inline, kernel
from bjmath.runtime.vectors import (
    LANES,
    broadcast,
    empty_lanes,
    gather,
    gather_four,
    load,
    load_at,
    store,
    sum_of_lanes,
)


class _Tables(NamedTuple):
    """The working space. From `left` on, each array has a lane for each hand of a chunk."""

    halves: np.ndarray
    """The product of each of `Chunks.halves`."""
    places: np.ndarray
    """places[lane] is where a lane's factors begin."""
    left: np.ndarray
    """left[rank] is n_r - D_r, and left[NO_DRAW] is 1."""
    drawn_pays: np.ndarray
    """For each of `Listing.draws`, the sum of (n_r - D_r) * pay(H + r)."""
    factors: np.ndarray
    """A row of zeros, and one for each of a split's `Listing.factors`."""
    pair_cards: np.ndarray
    """Likewise for its `Listing.pair_cards`: those left, times what one adds to the factor."""
    products: np.ndarray
    """The dealer's own product, and then that with each of one split's entries."""
    sums: np.ndarray
    """sums[pair]"""


@kernel
def add_split_values(
    split: Split,
    chunks: Chunks,
    shoe: ShoeArrays,
    listing: Listing,
    limits: np.ndarray,
    to_beat: np.ndarray,
    values: np.ndarray,
) -> None:
    """Add to values[pair, up] what the hands of that split are worth.

    A value becomes NaN once it is surely below to_beat[pair, up]. Where that is plus infinity, or
    limits[pair] is 0, the value is left alone.
    """
    tables = _Tables(
        np.empty(len(chunks.halves)),
        np.empty(LANES, np.uint32),
        empty_lanes(N_RANKS + 1),
        empty_lanes(len(listing.draws)),
        empty_lanes(1 + len(listing.factors)),
        empty_lanes(1 + len(listing.pair_cards)),
        empty_lanes(1 + len(listing.entries)),
        empty_lanes(int64(N_RANKS)),
    )
    _start_shoe(chunks, shoe, tables)
    for up in range(N_UPS):
        pairs = int64(0)  # For a bare 0, numba would compile each callee a second time.
        for pair in range(N_RANKS):
            pairs |= (limits[pair] > 0 and to_beat[pair, up] < np.inf) << pair
            store(tables.sums, pair, broadcast(0.0))
        list_splits(split, pairs, up, listing)
        by_dealer = np.empty(
            (split.classes.dealers_against.shape[2], listing.starts[N_RANKS, FACTORS])
        )
        _look_up_factors(split, listing, shoe, up, by_dealer)
        for chunk in range(chunks.first[up], chunks.first[up + 1]):
            if not pairs:
                break
            amounts = split.steps.amounts[split.steps.column[up, chunks.outcome[chunk]]]
            _start_chunk(chunks, shoe, chunk, tables)
            _add_up_pays(split, listing, pairs, amounts, tables)
            for pair in range(N_RANKS):
                if not pairs >> pair & 1:
                    continue
                _fill_factors(split, listing, pair, chunk, by_dealer, tables)
                first, end = listing.starts[pair, ENTRIES], listing.starts[pair + 1, ENTRIES]
                gains = _gains(listing.entries[first:end], amounts, split.one_card, tables)
                sums = load(tables.sums, pair) + gains
                store(tables.sums, pair, sums)
                is_bound = chunk + 1 >= chunks.first_loss[up]
                if is_bound and values[pair, up] + sum_of_lanes(sums) < to_beat[pair, up]:
                    values[pair, up], pairs = np.nan, pairs ^ 1 << pair
        for pair in range(N_RANKS):
            if pairs >> pair & 1:
                values[pair, up] += sum_of_lanes(load(tables.sums, pair))


@inline
def _start_shoe(chunks: Chunks, shoe: ShoeArrays, tables: _Tables) -> None:
    store(tables.factors, 0, broadcast(0.0))
    store(tables.left, NO_DRAW, broadcast(1.0))
    for half in range(len(chunks.halves)):
        product = 1.0
        for rank in range(N_RANKS):
            product *= shoe.falling[rank, np.uintp(chunks.halves[half, rank])]
        tables.halves[half] = product


@inline
def _look_up_factors(
    split: Split, listing: Listing, shoe: ShoeArrays, up: int, by_dealer: np.ndarray
) -> None:
    """Fill in by_dealer[dealer's class, place] for each of `Listing.factors`."""
    classes = split.classes
    for pair in range(N_RANKS):
        dealers = classes.dealers_against[pair, up]
        for place in range(listing.starts[pair, FACTORS], listing.starts[pair + 1, FACTORS]):
            kind, own_class = divmod(listing.factors[place], np.uint32(len(classes.place)))
            factors, joint = shoe.factors[kind], classes.place[own_class]
            for row in range(classes.n_dealers[pair, up]):
                by_dealer[row, place] = factors[joint[dealers[row]]]


@inline
def _start_chunk(chunks: Chunks, shoe: ShoeArrays, chunk: int, tables: _Tables) -> None:
    low, high = (chunks.half_of[chunk, 0], chunks.half_of[chunk, 1])
    product = gather(tables.halves, low, 0) * gather(tables.halves, high, 0)
    store(tables.products, 0, load(chunks.orders, chunk) * product)
    for rank in range(N_RANKS):
        taken = broadcast(shoe.one_card) * load(chunks.cards[chunk], rank)
        store(tables.left, rank, broadcast(shoe.scaled_counts[rank]) - taken)


@inline
def _add_up_pays(
    split: Split, listing: Listing, pairs: int, amounts: np.ndarray, tables: _Tables
) -> None:
    """Fill in `drawn_pays`, as far as the set `pairs` needs them."""
    last = N_RANKS
    while not pairs >> last - 1:
        last -= 1
    for row in range(listing.starts[last, DRAWS]):
        total, after_card = broadcast(0.0), split.steps.after_card[listing.draws[row]]
        for rank in range(N_RANKS):
            amount = amounts[after_card[rank]]
            if amount:
                total = total + broadcast(amount) * load(tables.left, rank)
        store(tables.drawn_pays, row, total)


@inline
def _fill_factors(
    split: Split, listing: Listing, pair: int, chunk: int, by_dealer: np.ndarray, tables: _Tables
) -> None:
    starts, ends = listing.starts[pair], listing.starts[pair + 1]
    for lane in range(LANES):
        tables.places[lane] = split.classes.of_dealer[pair, chunk, lane] * by_dealer.shape[1]
    for row in range(0, ends[FACTORS] - starts[FACTORS], 4):
        gather_four(by_dealer, tables.places, starts[FACTORS] + row, tables.factors[1 + row :])
    for row, listed in enumerate(listing.pair_cards[starts[PAIR_CARDS] : ends[PAIR_CARDS]]):
        left = load(tables.left, pair) - broadcast(split.one_card * listed[0])
        change = load_at(tables.factors, listed[1]) - load_at(tables.factors, listed[2])
        store(tables.pair_cards, 1 + row, left * change)


@inline
def _gains(entries: np.ndarray, amounts: np.ndarray, one_card: float, tables: _Tables) -> Any:
    """What one chunk adds to one split, in each lane."""
    total, factors = broadcast(0.0), tables.factors
    for at in range(len(entries)):
        entry = entries[np.uintp(at)]
        held = broadcast(one_card * amounts[entry.held_pays])
        gain = (load_at(tables.drawn_pays, entry.drawn_pays) - held) * load_at(factors, entry.after)
        gain = gain + broadcast(amounts[entry.pair_pay]) * load_at(
            tables.pair_cards, entry.pair_card
        )
        gain = gain + broadcast(amounts[entry.pay]) * load_at(factors, entry.now)
        left = load_at(tables.left, entry.left) - broadcast(entry.held)
        product = load_at(tables.products, entry.parent) * left
        store(tables.products, 1 + at, product)
        total = total + broadcast(entry.orders) * gain * product
    return total
