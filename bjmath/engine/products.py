"""Sums of card weights, evaluated for 16 shoes at once.

Every figure of the engine comes from sums of the form

    sum over multisets M of  coefficient(M) * factor(class of M) * product over r of (n_r)_{M_r}

where (n)_k is the falling factorial and n_r the cards of rank r that a lane's shoe holds. Terms
share most of their factors, so each is split in two halves, the low ranks with the class factor
and the high ranks. A table holds every half once, and a term costs two loads.

The table's rows are the n_r, a row of ones, the class factors, the single cards n_r - k, and then
the halves: each is an earlier row times one more card.
"""

from typing import Any, NamedTuple

import numpy as np

from bjmath.engine.lanes import load, spread, store
from bjmath.engine.lattice import N_RANKS
from bjmath.jit import inline

ONES_ROW = N_RANKS
FIRST_CLASS_ROW = ONES_ROW + 1


class Sums(NamedTuple):
    """The part of the sums that no shoe changes."""

    halves: np.ndarray
    """For each half, the two rows that it is the product of."""
    cards: np.ndarray
    """For each row of one card: its rank, and how many of that rank are drawn before it."""
    terms: np.ndarray
    """For each term: the rows of its two halves."""
    coefficients: np.ndarray
    starts: np.ndarray
    """Sum i has the terms from starts[i] up to starts[i + 1]."""
    halves_needed: np.ndarray
    """Sum i needs only the first halves_needed[i] halves. Those of short sums come first."""
    rows: int


def plan_sums(
    multisets: np.ndarray,
    classes: np.ndarray,
    coefficients: np.ndarray,
    starts: np.ndarray,
    low_ranks: int,
) -> Sums:
    """Lay out sums whose terms are given in order, one multiset, class and coefficient each."""
    # A half's code has one digit for each rank, and above them the row that it grows from.
    most = multisets.max(axis=0).astype(np.int64)
    digits = np.cumprod([1, *(most + 1)])
    root = digits[-1]
    low = multisets[:, :low_ranks] @ digits[:low_ranks] + (FIRST_CLASS_ROW + classes) * root
    high = multisets[:, low_ranks:] @ digits[low_ranks:-1] + ONES_ROW * root
    sum_of = np.repeat(np.arange(len(starts) - 1), np.diff(starts))

    def last_rank(codes: np.ndarray) -> np.ndarray:
        return np.searchsorted(digits, codes % root, side="right") - 1

    # A half's turn is the length of the shortest sum that needs it, or a half that grows from it.
    lengths = np.diff(starts)
    found = [_earliest(np.concatenate([low, high]), np.tile(lengths[sum_of], 2))]
    while len(found[-1][0]):
        codes, turns = found.pop()
        codes, turns = codes[codes % root > 0], turns[codes % root > 0]
        found += [(codes, turns), (codes - digits[last_rank(codes)], turns)]
    codes, turns = _earliest(*map(np.concatenate, zip(*found, strict=True)))
    in_order = np.argsort(turns, kind="stable")

    first_card_row = FIRST_CLASS_ROW + int(classes.max()) + 1
    cards = np.argwhere(np.arange(most.max()) < most[:, None])
    first_half_row = first_card_row + len(cards)
    rows = first_half_row + np.append(np.argsort(in_order), 0)

    def row_of(half: np.ndarray) -> np.ndarray:
        return np.where(half % root, rows[np.searchsorted(codes, half)], half // root)

    rank = last_rank(codes)
    card_row = first_card_row + (most.cumsum() - most)[rank] + codes % root // digits[rank] - 1
    terms = np.column_stack([row_of(low), row_of(high)])
    # In the order of their rows, a sum's terms walk through the table instead of jumping about.
    order = np.lexsort((*terms.T[::-1], sum_of))
    return Sums(
        np.column_stack([row_of(codes - digits[rank]), card_row])[in_order].astype(np.uint32),
        np.ascontiguousarray(cards, np.uint32),
        terms[order].astype(np.uint32),
        coefficients[order].astype(np.float64),
        starts.astype(np.uint32),
        np.searchsorted(turns[in_order], lengths, side="right"),
        first_half_row + len(codes),
    )


def _earliest(codes: np.ndarray, turns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct codes, each with the least of its turns."""
    distinct, place = np.unique(codes, return_inverse=True)
    least = np.full(len(distinct), turns.max(initial=0))
    np.minimum.at(least, place, turns)
    return distinct, least


@inline
def fill_halves(sums: Sums, table: np.ndarray, step: float, halves: int) -> None:
    """Complete a table whose ranks and classes are filled in. A draw takes `step` from a rank."""
    store(table, ONES_ROW, spread(1.0))
    first_half = sums.rows - len(sums.halves)
    for card in range(len(sums.cards)):
        left = load(table, sums.cards[card, 0]) - spread(step * sums.cards[card, 1])
        store(table, first_half - len(sums.cards) + card, left)
    for half in range(halves):
        product = load(table, sums.halves[half, 0]) * load(table, sums.halves[half, 1])
        store(table, first_half + half, product)


@inline
def add_up(sums: Sums, table: np.ndarray, which: int) -> Any:
    """One of the sums, in every lane."""
    total = spread(0.0)
    for term in range(sums.starts[which], sums.starts[which + 1]):
        low = spread(sums.coefficients[term]) * load(table, sums.terms[term, 0])
        total = total + low * load(table, sums.terms[term, 1])
    return total
