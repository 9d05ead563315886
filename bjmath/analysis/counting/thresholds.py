"""Chooses an action for each count so that every action holds over one unbroken range of counts.

Indices need such ranges, and taking the best action count by count would not give them. A rare
count comes from a few unusual shoes, and a coarse estimate of the decks ties some counts to certain
depths, so the best action can switch back and forth.
"""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

_ROUNDING = 1e-12


def steady_choices(values: np.ndarray, candidates: Sequence[int]) -> np.ndarray:
    """The choice at each count, shape (counts,), that has the highest total value.

    `values` has shape (counts, choices), and `candidates` lists the columns that may be chosen.
    Each choice is used on at most one range of counts. A tie goes to the fewest changes.
    """
    if not len(values):
        return np.empty(0, int)
    sums = np.vstack([np.zeros(values.shape[1]), values.cumsum(axis=0)])
    margin = _ROUNDING * abs(values[:, candidates].max(axis=1)).sum()
    best, highest = np.empty(0, int), -np.inf
    for length in range(1, len(candidates) + 1):
        for order in permutations(candidates, length):
            total, choices = _best_in_order(sums, order)
            if total > highest + margin:
                best, highest = choices, total
    return best


def _best_in_order(sums: np.ndarray, order: tuple[int, ...]) -> tuple[float, np.ndarray]:
    """The highest total, and the choice at each count, when the choices come in this order.

    `sums` has shape (counts + 1, choices): row n is each choice's total over the first n counts.
    """
    so_far, leads = sums[:, order[0]], []
    for choice in order[1:]:
        leads.append(so_far - sums[:, choice])
        so_far = sums[:, choice] + np.maximum.accumulate(leads[-1])
    choices = np.full(len(sums) - 1, order[-1])
    end = len(choices)
    for choice, lead in zip(order[-2::-1], leads[::-1], strict=True):
        end = int(lead[: end + 1].argmax())
        choices[:end] = choice
    return float(so_far[-1]), choices
