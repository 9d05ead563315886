"""Sums of card weights, evaluated for 16 shoes at once.

Every figure of the engine comes from sums of the form

    sum over multisets M of  coefficient(M) * factor(class of M) * product over r of (n_r)_{M_r}

where (n)_k is the falling factorial and n_r the cards of rank r that a lane's shoe holds. Terms
share most of their factors, so each is split in two halves, the low ranks with the class factor
and the high ranks. A table (halves.py) holds every half once, and a term costs two loads.
"""

from typing import Any, NamedTuple

import numpy as np

from bjmath.engine.halves import ONES_ROW, Halves
from bjmath.engine.lanes import load, spread, store
from bjmath.jit import inline


class Sums(NamedTuple):
    """The part of the sums that no shoe changes."""

    halves: np.ndarray
    cards: np.ndarray
    """These two are `Halves.factors` and `Halves.cards`."""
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
    lengths = np.diff(starts)
    sum_of = np.repeat(np.arange(len(lengths)), lengths)
    halves = Halves(multisets, classes, low_ranks, lengths[sum_of])
    # In the order of their rows, a sum's terms walk through the table instead of jumping about.
    order = np.lexsort((halves.highs, halves.lows, sum_of))
    return Sums(
        halves.factors.astype(np.uint32),
        np.ascontiguousarray(halves.cards, np.uint32),
        np.column_stack([halves.lows, halves.highs])[order].astype(np.uint32),
        coefficients[order].astype(np.float64),
        starts.astype(np.uint32),
        np.searchsorted(halves.turns, lengths, side="right"),
        halves.rows,
    )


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
