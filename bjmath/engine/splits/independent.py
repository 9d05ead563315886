"""The net win of a split from the infinite deck. Given the dealer, its hands are independent."""

from collections.abc import Iterator
from fractions import Fraction
from math import lcm
from typing import NamedTuple

import numpy as np

from bjmath.engine.resplits.other_hands import endings
from bjmath.model.errors import InputError

Chances = dict[float, float]
"""The probability of each net win."""

_NEGLIGIBLE = 1e-20
_MOST_GRID_STEPS = 2_000


class HandChances(NamedTuple):
    """One hand's probability of each net win, together with that of its pair card."""

    early: np.ndarray
    """For a hand whose second card is of another rank (resplits/other_hands.py)."""
    late: np.ndarray
    """For a hand that keeps any second card."""


def independent_rounds(
    nets: list[Fraction], first: HandChances, later: HandChances, most_hands: float
) -> Iterator[Chances]:
    """For each way that the split can end, the probability of each net win of all its hands."""
    # On an even grid of net wins, hands are added by convolution.
    steps_per_bet = lcm(*(net.denominator for net in nets))
    places = [int((net - nets[0]) * steps_per_bet) for net in nets]
    if places[-1] > _MOST_GRID_STEPS:
        raise InputError(
            "these bonuses give a split too many different net wins to list: use smaller or "
            "rounder pays. The variance has no such limit"
        )
    first_early, first_late, early, late = (np.bincount(places, each) for each in (*first, *later))
    early_powers, late_powers = _Powers(early), _Powers(late)
    for orders, hands, n_early in endings(most_hands, np.inf):
        n_late = hands - max(n_early, 1)
        one, others = first_early if n_early else first_late, max(n_early - 1, 0)
        if float(orders) * one.sum() * early.sum() ** others * late.sum() ** n_late > _NEGLIGIBLE:
            together = np.convolve(np.convolve(one, early_powers[others]), late_powers[n_late])
            totals = (
                np.arange(len(together)) + int(hands * nets[0] * steps_per_bet)
            ) / steps_per_bet
            yield dict(zip(totals.tolist(), (float(orders) * together).tolist(), strict=True))


class _Powers:
    """powers[n] is the distribution of the sum of n hands."""

    def __init__(self, one_hand: np.ndarray) -> None:
        self._one_hand, self._found = one_hand, [np.ones(1)]

    def __getitem__(self, hands: int) -> np.ndarray:
        while len(self._found) <= hands:
            self._found.append(np.convolve(self._found[-1], self._one_hand))
        return self._found[hands]
