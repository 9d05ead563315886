"""Sums of card weights, evaluated for 16 shoes at once.

Every figure of the engine comes from sums of the form

    sum over multisets M of  coefficient(M) * factor(class of M) * product over r of (n_r)_{M_r}

where (n)_k is the falling factorial and n_r the cards of rank r that a lane's shoe holds. Terms
share most of their factors, so each is split in two halves, the low ranks with the class factor
and the high ranks. A table (halves.py) holds every half once. Terms with a half in common go in
threes where they can, which takes four loads from the table in place of six.
"""

from typing import Any, NamedTuple

import numpy as np

from bjmath.engine.halves import ONES_ROW, Halves
from bjmath.runtime.jit import inline
from bjmath.runtime.vectors import broadcast, load, store

_BUNDLE = 3
_TILE = 512  # rows of the table that a long sum works through at a time, to stay in the cache
_SUM, _COMMON, _OTHER, _TERM = range(4)  # the columns of a list of terms; the middle two are halves


class Bundles(NamedTuple):
    """Terms that have a half in common, the same number in each bundle."""

    rows: np.ndarray
    """For each bundle: the row of the common half, then those of the others."""
    coefficients: np.ndarray
    starts: np.ndarray
    """Sum i has the bundles from starts[i] up to starts[i + 1]."""


class Sums(NamedTuple):
    """The part of the sums that no shoe changes."""

    halves: np.ndarray
    cards: np.ndarray
    """These two are `Halves.factors` and `Halves.cards`."""
    bundled: Bundles
    single: Bundles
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
    terms = np.column_stack([sum_of, halves.highs, halves.lows, np.arange(len(sum_of))])
    by_high, others = _bundle(terms)
    by_low, others = _bundle(others[:, [_SUM, _OTHER, _COMMON, _TERM]])

    def laid_out(bundles: np.ndarray) -> Bundles:
        bundles = bundles[np.lexsort([bundles[:, 0, _OTHER] // _TILE, bundles[:, 0, _SUM]])]
        return Bundles(
            np.column_stack([bundles[:, 0, _COMMON], bundles[:, :, _OTHER]]).astype(np.uint32),
            coefficients[bundles[:, :, _TERM]].astype(np.float64),
            np.searchsorted(bundles[:, 0, _SUM], np.arange(len(starts))).astype(np.uint32),
        )

    return Sums(
        halves.factors.astype(np.uint32),
        np.ascontiguousarray(halves.cards, np.uint32),
        laid_out(np.concatenate([by_high, by_low])),
        laid_out(others[:, None]),
        np.searchsorted(halves.turns, lengths, side="right"),
        halves.rows,
    )


def _bundle(terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Full bundles of the terms whose sum and common half agree, and the terms left over."""
    # In the order of their rows, a sum's terms walk through the table instead of jumping about.
    terms = terms[np.lexsort(terms.T[[_OTHER, _COMMON, _SUM]])]
    firsts = np.flatnonzero(np.diff(terms[:, [_SUM, _COMMON]], axis=0, prepend=-1).any(axis=1))
    lengths = np.diff(firsts, append=len(terms))
    fits = np.arange(len(terms)) < np.repeat(firsts + lengths - lengths % _BUNDLE, lengths)
    return terms[fits].reshape(-1, _BUNDLE, terms.shape[1]), terms[~fits]


@inline
def clear_inputs(sums: Sums, table: np.ndarray) -> None:
    """Ready a new table, so that lanes left unused stay finite. Halves are filled before use."""
    for row in range(sums.rows - len(sums.halves)):
        store(table, row, broadcast(0.0))


@inline
def fill_halves(sums: Sums, table: np.ndarray, step: float, halves: int) -> None:
    """Complete a table whose ranks and classes are filled in. A draw takes `step` from a rank."""
    store(table, ONES_ROW, broadcast(1.0))
    first_half = sums.rows - len(sums.halves)
    for card in range(len(sums.cards)):
        left = load(table, sums.cards[card, 0]) - broadcast(step * sums.cards[card, 1])
        store(table, first_half - len(sums.cards) + card, left)
    for half in range(halves):
        product = load(table, sums.halves[half, 0]) * load(table, sums.halves[half, 1])
        store(table, first_half + half, product)


@inline
def add_up(sums: Sums, table: np.ndarray, which: int) -> Any:
    """One of the sums, in every lane."""
    return _add_up(sums.bundled, _BUNDLE, table, which) + _add_up(sums.single, 1, table, which)


@inline
def _add_up(bundles: Bundles, width: int, table: np.ndarray, which: int) -> Any:
    total = broadcast(0.0)
    rows, coefficients = bundles.rows, bundles.coefficients
    for index in range(bundles.starts[which], bundles.starts[which + 1]):
        others = broadcast(coefficients[index, 0]) * load(table, rows[index, 1])
        for term in range(1, width):
            others = others + broadcast(coefficients[index, term]) * load(
                table, rows[index, 1 + term]
            )
        total = total + others * load(table, rows[index, 0])
    return total
