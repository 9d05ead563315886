"""Sums of weights over a fixed list of multisets, evaluated for 16 shoes at once.

Every figure of the engine comes from sums of the form

    sum over multisets M of  coefficient(M) * factor(class of M) * product over ranks of (n_r)_{M_r}

where n_r is the number of cards of rank r in a shoe, and (n)_k = n (n - 1) ... (n - k + 1). Each
shoe has one lane of a vector.

Terms share most of their factors. So each term is written as the product of two partial products,
one over the low ranks and the class factor and one over the high ranks, and a table holds every
partial product once (partial_products.py). Terms that share a partial product are grouped in
threes where they can be, which takes four loads from the table in place of six.

To evaluate a plan, a kernel makes a table of `plan.n_rows` vectors and calls `clear_inputs`. For
each 16 shoes it then writes their counts and class factors, and calls `fill_table` and `add_up`.
"""

from typing import Any, NamedTuple

import numpy as np

from bjmath.engine.sums.partial_products import ONES_ROW, PartialProducts
from bjmath.runtime.jit import inline
from bjmath.runtime.vectors import broadcast, load, store

_GROUP_SIZE = 3
_TILE = 512  # A long sum works through this many rows of the table at a time, to stay in the cache.
# The columns of a list of terms: its sum, the rows of its two partial products, and its number.
_SUM, _SHARED, _OWN, _TERM = range(4)


class TermGroups(NamedTuple):
    """Groups of terms that share a partial product, with the same number of terms in each."""

    rows: np.ndarray
    """rows[group] is the table's row of the shared partial product, then each term's own row."""
    coefficients: np.ndarray
    """coefficients[group, term]"""
    starts: np.ndarray
    """Sum i has the groups from starts[i] up to starts[i + 1]."""


class SumPlan(NamedTuple):
    """The part of some sums that no shoe changes."""

    products: np.ndarray
    """`PartialProducts.factors`"""
    cards: np.ndarray
    """`PartialProducts.cards`"""
    grouped: TermGroups
    single: TermGroups
    products_needed: np.ndarray
    """Sum i needs only the first products_needed[i] partial products."""
    n_rows: int


def plan_sums(
    multisets: np.ndarray,
    classes: np.ndarray,
    coefficients: np.ndarray,
    starts: np.ndarray,
    low_ranks: int,
) -> SumPlan:
    """Lay out the sums of multisets[term, rank], with classes[term] and coefficients[term].

    Sum i has the terms from starts[i] up to starts[i + 1]. The first `low_ranks` ranks go into the
    low partial product.
    """
    lengths = np.diff(starts)
    sum_of = np.repeat(np.arange(len(lengths)), lengths)
    # What the short sums need comes first, so that they can be added up from part of the table.
    products = PartialProducts(multisets, classes, low_ranks, positions=lengths[sum_of])
    terms = np.column_stack([sum_of, products.high_rows, products.low_rows, np.arange(len(sum_of))])
    sharing_high, others = _group(terms)
    sharing_low, others = _group(others[:, [_SUM, _OWN, _SHARED, _TERM]])

    def laid_out(groups: np.ndarray) -> TermGroups:
        groups = groups[np.lexsort([groups[:, 0, _OWN] // _TILE, groups[:, 0, _SUM]])]
        return TermGroups(
            np.column_stack([groups[:, 0, _SHARED], groups[:, :, _OWN]]).astype(np.uint32),
            coefficients[groups[:, :, _TERM]].astype(np.float64),
            np.searchsorted(groups[:, 0, _SUM], np.arange(len(starts))).astype(np.uint32),
        )

    return SumPlan(
        products.factors.astype(np.uint32),
        np.ascontiguousarray(products.cards, np.uint32),
        laid_out(np.concatenate([sharing_high, sharing_low])),
        laid_out(others[:, None]),
        np.searchsorted(products.positions, lengths, side="right"),
        products.n_rows,
    )


def _group(terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Full groups of terms with the same sum and shared row, and the terms that are left over."""
    # Sorted by row, a sum's terms walk through the table instead of jumping about.
    terms = terms[np.lexsort(terms.T[[_OWN, _SHARED, _SUM]])]
    firsts = np.flatnonzero(np.diff(terms[:, [_SUM, _SHARED]], axis=0, prepend=-1).any(axis=1))
    lengths = np.diff(firsts, append=len(terms))
    fits = np.arange(len(terms)) < np.repeat(firsts + lengths - lengths % _GROUP_SIZE, lengths)
    return terms[fits].reshape(-1, _GROUP_SIZE, terms.shape[1]), terms[~fits]


@inline
def clear_inputs(plan: SumPlan, table: np.ndarray) -> None:
    """Zero the input rows of a new table[row, lane], so that lanes left unused stay finite."""
    for row in range(plan.n_rows - len(plan.products)):
        store(table, row, broadcast(0.0))


@inline
def fill_table(plan: SumPlan, table: np.ndarray, one_card: float, n_products: int) -> None:
    """Compute the first `n_products` partial products from the table's counts and class factors.

    Drawing a card takes `one_card` from its rank's count.
    """
    store(table, ONES_ROW, broadcast(1.0))
    first_product = plan.n_rows - len(plan.products)
    for card in range(len(plan.cards)):
        left = load(table, plan.cards[card, 0]) - broadcast(one_card * plan.cards[card, 1])
        store(table, first_product - len(plan.cards) + card, left)
    for index in range(n_products):
        product = load(table, plan.products[index, 0]) * load(table, plan.products[index, 1])
        store(table, first_product + index, product)


@inline
def add_up(plan: SumPlan, table: np.ndarray, which: int) -> Any:
    """The sum numbered `which`, in every lane."""
    return _add_up(plan.grouped, _GROUP_SIZE, table, which) + _add_up(plan.single, 1, table, which)


@inline
def _add_up(groups: TermGroups, size: int, table: np.ndarray, which: int) -> Any:
    total = broadcast(0.0)
    rows, coefficients = groups.rows, groups.coefficients
    for group in range(groups.starts[which], groups.starts[which + 1]):
        own = broadcast(coefficients[group, 0]) * load(table, rows[group, 1])
        for term in range(1, size):
            own = own + broadcast(coefficients[group, term]) * load(table, rows[group, 1 + term])
        total = total + own * load(table, rows[group, 0])
    return total
