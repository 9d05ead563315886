"""The best choice at each count, when no choice may come back after another has replaced it.

Choosing count by count would not give indices. A rare count stands for a few odd states, and a
coarse estimate of the decks ties some counts to some depths, so the best choice can go to and fro.
"""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

_ROUNDING = 1e-12


def steady_choices(values: np.ndarray, candidates: Sequence[int]) -> np.ndarray:
    """For each count a column of values[count, choice]: the highest sum, by the fewest changes."""
    if not len(values):
        return np.empty(0, int)
    sums = np.vstack([np.zeros(values.shape[1]), values.cumsum(axis=0)])
    margin = _ROUNDING * abs(values[:, candidates].max(axis=1)).sum()
    best, highest = np.empty(0, int), -np.inf
    for length in range(1, len(candidates) + 1):
        for order in permutations(candidates, length):
            total, choices = _in_this_order(sums, order)
            if total > highest + margin:
                best, highest = choices, total
    return best


def _in_this_order(sums: np.ndarray, order: tuple[int, ...]) -> tuple[float, np.ndarray]:
    """sums[n, choice] is what a choice gives over the first n counts."""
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
