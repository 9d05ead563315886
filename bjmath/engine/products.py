"""Sums of card weights, evaluated for 16 shoes at once.

Every figure of the engine comes from sums of the form

    sum over multisets M of  coefficient(M) * factor(class of M) * product over r of (n_r)_{M_r}

where (n)_k is the falling factorial and n_r the cards of rank r that a lane's shoe holds. Terms
share most of their factors, so each is split in two halves, the low ranks with the class factor
and the high ranks. A table holds every half once, and a term costs two loads.

The table's rows are the n_r, a row of ones, the class factors, and then the halves: each is an
earlier row times one more card.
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
    """For each half: its earlier row, its new card's rank, and how many of those it has already."""
    terms: np.ndarray
    """For each term: the rows of its two halves."""
    coefficients: np.ndarray
    starts: np.ndarray
    """Sum i has the terms from starts[i] up to starts[i + 1]."""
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
    digits = np.cumprod([1, *(multisets.max(axis=0).astype(np.int64) + 1)])
    root = digits[-1]
    low = multisets[:, :low_ranks] @ digits[:low_ranks] + (FIRST_CLASS_ROW + classes) * root
    high = multisets[:, low_ranks:] @ digits[low_ranks:-1] + ONES_ROW * root

    def last_rank(codes: np.ndarray) -> np.ndarray:
        return np.searchsorted(digits, codes % root, side="right") - 1

    levels, level = [], np.union1d(low, high)
    while len(level := level[level % root > 0]):
        levels.append(level)
        level = np.unique(level - digits[last_rank(level)])
    codes = np.unique(np.concatenate(levels))
    first_half_row = FIRST_CLASS_ROW + int(classes.max()) + 1

    def row_of(half: np.ndarray) -> np.ndarray:
        return np.where(half % root, first_half_row + np.searchsorted(codes, half), half // root)

    rank = last_rank(codes)
    halves = [row_of(codes - digits[rank]), rank, codes % root // digits[rank] - 1]
    terms = np.column_stack([row_of(low), row_of(high)])
    # In the order of their rows, a sum's terms walk through the table instead of jumping about.
    order = np.lexsort((*terms.T[::-1], np.repeat(np.arange(len(starts) - 1), np.diff(starts))))
    return Sums(
        np.column_stack(halves).astype(np.uint32),
        terms[order].astype(np.uint32),
        coefficients[order].astype(np.float64),
        starts.astype(np.uint32),
        first_half_row + len(codes),
    )


@inline
def fill_halves(sums: Sums, table: np.ndarray, step: float) -> None:
    """Complete a table whose ranks and classes are filled in. A draw takes `step` from a rank."""
    store(table, ONES_ROW, spread(1.0))
    first_row = sums.rows - len(sums.halves)
    for half in range(len(sums.halves)):
        left = load(table, sums.halves[half, 1]) - spread(step * sums.halves[half, 2])
        store(table, first_row + half, load(table, sums.halves[half, 0]) * left)


@inline
def add_up(sums: Sums, table: np.ndarray, which: int) -> Any:
    """One of the sums, in every lane."""
    total = spread(0.0)
    for term in range(sums.starts[which], sums.starts[which + 1]):
        low = spread(sums.coefficients[term]) * load(table, sums.terms[term, 0])
        total = total + low * load(table, sums.terms[term, 1])
    return total
