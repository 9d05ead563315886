"""Sums of products from the table of products.py, in bundles that share all their other factors.

The engine's sums have the form

    sum over bundles of  (what the bundle shares) * sum over its terms of  coefficient * product

This module lays out and evaluates the inner sums. What a bundle shares is up to the caller.
"""

from typing import Any, NamedTuple

import numpy as np

from bjmath.engine.graph.hands import distinct_rows
from bjmath.runtime.jit import inline
from bjmath.runtime.vectors import broadcast, load


class Bundles(NamedTuple):
    """Terms in bundles."""

    starts: np.ndarray
    """Bundle g has the terms from starts[g] up to starts[g + 1]."""
    rows: np.ndarray
    """rows[term] is the row of its product, or the rows of that product's two halves."""
    coefficients: np.ndarray
    """coefficients[term]"""


def bundle_terms(
    keys: np.ndarray, rows: np.ndarray, coefficients: np.ndarray
) -> tuple[Bundles, np.ndarray]:
    """The terms in bundles of equal keys[term, column], and each bundle's keys.

    Bundles are in the order of their first key, and then of their length, which lets the processor
    predict where each one ends.
    """
    distinct, bundle_of = distinct_rows(keys)
    lengths = np.bincount(bundle_of)
    bundle_order = np.lexsort([lengths, distinct[:, 0]])
    first_rows = rows.reshape(len(rows), -1)[:, 0]
    term_order = np.argsort(np.argsort(bundle_order)[bundle_of] * (rows.max() + 1) + first_rows)
    bundles = Bundles(
        np.cumsum([0, *lengths[bundle_order].tolist()]).astype(np.uint32),
        np.ascontiguousarray(rows[term_order], np.uint32),
        coefficients[term_order].astype(np.float64),
    )
    return bundles, distinct[bundle_order]


@inline
def add_bundle(bundles: Bundles, table: np.ndarray, bundle: Any) -> Any:
    """The sum of one bundle's terms, in every lane."""
    total = broadcast(0.0)
    for term in range(bundles.starts[bundle], bundles.starts[bundle + 1]):
        total = total + broadcast(bundles.coefficients[term]) * load(table, bundles.rows[term])
    return total
