"""Sums of products from the table of products.py, in groups that share all their other factors.

The engine's sums have the form

    sum over groups of  (what the group shares) * sum over its terms of  coefficient * product

This module lays out and evaluates the inner sums. What a group shares is up to the caller.
"""

from typing import Any, NamedTuple

import numpy as np

from bjmath.engine.hands import distinct_rows
from bjmath.runtime.jit import inline
from bjmath.runtime.vectors import broadcast, load


class Groups(NamedTuple):
    """Terms in groups."""

    starts: np.ndarray
    """Group g has the terms from starts[g] up to starts[g + 1]."""
    rows: np.ndarray
    """rows[term] is the row of its product."""
    coefficients: np.ndarray
    """coefficients[term]"""


def group_terms(
    keys: np.ndarray, rows: np.ndarray, coefficients: np.ndarray
) -> tuple[Groups, np.ndarray]:
    """The terms in groups of equal keys[term, column], and each group's keys.

    Groups are in the order of their first key, and then of their length, which lets the processor
    predict where each one ends.
    """
    distinct, group_of = distinct_rows(keys)
    lengths = np.bincount(group_of)
    group_order = np.lexsort([lengths, distinct[:, 0]])
    term_order = np.argsort(np.argsort(group_order)[group_of] * (rows.max() + 1) + rows)
    groups = Groups(
        np.cumsum([0, *lengths[group_order].tolist()]).astype(np.uint32),
        rows[term_order].astype(np.uint32),
        coefficients[term_order].astype(np.float64),
    )
    return groups, distinct[group_order]


@inline
def add_group(groups: Groups, table: np.ndarray, group: Any) -> Any:
    """The sum of one group's terms, in every lane."""
    total = broadcast(0.0)
    for term in range(groups.starts[group], groups.starts[group + 1]):
        total = total + broadcast(groups.coefficients[term]) * load(table, groups.rows[term])
    return total
