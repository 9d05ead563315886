"""Net wins as whole numbers of one step, so that a bankroll moves on a lattice."""

import math
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from bjmath.model.errors import InputError

if TYPE_CHECKING:
    from bjmath.analysis.risk.distribution import Outcomes

_MOST_STEPS = 10**6


def in_steps(odds: "Outcomes") -> tuple[Fraction, np.ndarray]:
    """The largest step that divides every net win, and each net win in such steps."""
    payout = odds.context.rules.blackjack_pays
    # Only the payout can be a fraction that a float does not hold exactly.
    nets = [payout if net == float(payout) else Fraction(net) for net in odds]
    denominator = math.lcm(*(net.denominator for net in nets))
    step = Fraction(math.gcd(*(int(net * denominator) for net in nets)) or 1, denominator)
    if max(map(abs, nets)) / step > _MOST_STEPS:
        raise InputError(f"a payout of {payout} is too fine to follow a bankroll: round it")
    return step, np.array([int(net / step) for net in nets])
