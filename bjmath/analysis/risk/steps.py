"""Writes a round's net wins as whole multiples of one step.

A bankroll then moves on evenly spaced values, which sessions and ruin can hold in an array.
"""

import math
from collections.abc import Iterable
from fractions import Fraction

import numpy as np

from bjmath.model.errors import InputError

_MOST_STEPS = 10**6


def in_steps(net_wins: Iterable[float]) -> tuple[Fraction, np.ndarray]:
    """The largest step that divides every net win, and each net win in steps, shape (net wins,)."""
    nets = [_as_fraction(net) for net in net_wins]
    denominator = math.lcm(*(net.denominator for net in nets))
    step = Fraction(math.gcd(*(int(net * denominator) for net in nets)) or 1, denominator)
    if max(map(abs, nets)) / step > _MOST_STEPS:
        finest = max(nets, key=lambda net: net.denominator)
        raise InputError(f"a payout of {finest} is too fine to follow a bankroll: round it")
    return step, np.array([int(net / step) for net in nets])


def _as_fraction(net: float) -> Fraction:
    """The fraction that a float stands for: 1.2 is 6/5, and 2.3333333333333335 is 7/3.

    No two payouts with denominators up to `_MOST_STEPS` round to the same float, so every payout
    that is coarse enough to use is recovered exactly. Finer ones are only named in the error.
    """
    for largest_denominator in (_MOST_STEPS, 10 * _MOST_STEPS):
        fraction = Fraction(net).limit_denominator(largest_denominator)
        if float(fraction) == net:
            return fraction
    return Fraction(str(net))
