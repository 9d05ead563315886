"""A table of products of falling factorials: a row for each multiset, and a lane for each shoe.

The product for the multiset M is that of (n_r)_{M_r} over the ranks r, where n_r is the shoe's
count and (n)_k = n (n - 1) ... (n - k + 1). It is the product for M less one card, its *parent*,
times the number of that card's rank that are then left. The table's rows are, in order:

- n_r - k for each rank r, and each number k of that rank drawn before;
- the empty multiset's product, which is 1;
- the other products, each after its parent.
"""

from typing import NamedTuple

import numpy as np

from bjmath.engine.graph.hands import ONE_CARD, distinct_rows
from bjmath.runtime.jit import inline
from bjmath.runtime.vectors import broadcast, load, store


class ProductTable(NamedTuple):
    """The layout of the table, which no shoe changes."""

    cards: np.ndarray
    """cards[row] is (r, k), for the rows that hold n_r - k."""
    factors: np.ndarray
    """factors[product] is the row of its parent, and the row of its last card."""
    n_rows: int


def lay_out_products(multisets: np.ndarray) -> tuple[ProductTable, np.ndarray]:
    """A table for multisets[term, rank], and each term's row in it."""
    nodes, node_of = _with_ancestors(multisets)
    most = nodes.max(axis=0).astype(np.intp)
    cards = np.argwhere(np.arange(max(most.max(), 1)) < most[:, None])
    order = np.argsort(nodes.sum(axis=1), kind="stable")
    row_of = len(cards) + np.argsort(order)

    products = nodes[order[1:]]
    parents, rank = _parents(products)
    parent_rows = row_of[distinct_rows(np.concatenate([nodes, parents]))[1][len(nodes) :]]
    card_rows = (most.cumsum() - most)[rank] + parents[np.arange(len(parents)), rank]
    factors = np.column_stack([parent_rows, card_rows]).astype(np.uint32)
    table = ProductTable(np.ascontiguousarray(cards, np.uint32), factors, len(cards) + len(nodes))
    return table, row_of[node_of]


def _with_ancestors(multisets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct multisets and their ancestors, and each term's place among them."""
    nodes, node_of = distinct_rows(multisets)
    generations = [nodes]
    while (has_cards := nodes.any(axis=1)).any():
        nodes = distinct_rows(_parents(nodes[has_cards])[0])[0]
        generations.append(nodes)
    nodes, place = distinct_rows(np.concatenate(generations))
    return nodes, place[node_of]


def _parents(multisets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each multiset less one card of its lowest rank, and that rank."""
    rank = (multisets > 0).argmax(axis=1)
    return multisets - ONE_CARD[rank], rank


@inline
def fill_products(
    layout: ProductTable, counts: np.ndarray, one_card: float, table: np.ndarray
) -> None:
    """Fill in table[row, lane], for the shoes counts[rank, lane].

    Drawing a card takes `one_card` from its rank's count.
    """
    ones = len(layout.cards)
    for row in range(ones):
        drawn = broadcast(one_card * layout.cards[row, 1])
        store(table, row, load(counts, layout.cards[row, 0]) - drawn)
    store(table, ones, broadcast(1.0))
    for product in range(len(layout.factors)):
        parent, card = layout.factors[product, 0], layout.factors[product, 1]
        store(table, ones + 1 + product, load(table, parent) * load(table, card))
