"""The best bet at each count, in chips and within a table's limits.

For a given variance, the win rate is highest when each count's bet is the legal one nearest to a
common multiple of its Kelly bet. As that multiple grows the bets rise one chip at a time, and the
best ramp for SCORE or for a risk of ruin is sought among the ramps along that way. With a bankroll,
the search for SCORE ends at the highest certainty equivalent, since larger ramps bet past Kelly.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from bjmath.model.errors import InputError, positive_number
from bjmath.model.ramp import Ramp

_MOST_SIZES = 10_000
_CENTS = 100


class BetReturns(NamedTuple):
    """What a bet of 1 on each hand at each count adds to the average round. Shape (counts,)."""

    win: np.ndarray
    square: np.ndarray
    """The same for the square of the win."""

    def win_and_deviation(self, bets: np.ndarray) -> tuple[float, float]:
        """A round's win rate and standard deviation at these bets."""
        win = float(bets @ self.win)
        return win, math.sqrt(max(bets**2 @ self.square - win**2, 0))


def ramp_chooser(
    ramp: Ramp | None,
    table_min: float | None,
    table_max: float | None,
    chip: float | None,
    bankroll: float | None,
    risk: float | None,
) -> tuple[Callable[[np.ndarray, BetReturns], Ramp], str]:
    """Check the betting options. Give what finds the ramp for the counts played, and its aim."""
    if ramp:
        if (table_min, table_max, chip, risk) != (None,) * 4:
            raise InputError("a ramp fixes the bets: drop it, or the table's limits, chip and risk")
        return lambda *_: ramp, "as given"
    if table_min is None or table_max is None:
        raise InputError("give the table's minimum and maximum to find the best bets, or a ramp")
    sizes, aim = _legal_bets(table_min, table_max, chip), "for the highest SCORE"
    if risk is not None:
        if bankroll is None:
            raise InputError("a risk of ruin needs a bankroll")
        risk = positive_number(risk, "the risk of ruin, a share such as 0.05,", 0.99)
        aim = f"for the highest win within a {100 * risk:g}% risk of ruin"
    elif bankroll is not None:
        aim += " that the bankroll can bear"
    choose = partial(best_ramp, sizes=sizes, bankroll=bankroll, risk=risk)
    return choose, f"from {table_min:,.10g} to {table_max:,.10g} {aim}"


def best_ramp(
    counts: np.ndarray,
    returns: BetReturns,
    sizes: np.ndarray,
    bankroll: float | None,
    risk: float | None = None,
) -> Ramp:
    """The ramp of these bet `sizes` with the highest SCORE, or the highest win within a `risk`."""
    bets = _best_bets(returns, sizes, bankroll, risk)
    changes = np.flatnonzero(np.diff(bets)) + 1
    steps = [changes[0] - 1, *changes] if len(changes) else [abs(counts).argmin()]
    return Ramp.of({int(counts[step]): float(bets[step]) for step in steps})


def _legal_bets(table_min: float, table_max: float, chip: float | None) -> np.ndarray:
    """The minimum, and each multiple of the chip above it up to the maximum.

    By default the chip is the largest that makes up both limits.
    """
    least, most = _cents(table_min, "the table minimum"), _cents(table_max, "the table maximum")
    if most < least:
        raise InputError(f"the table maximum, {table_max:g}, is below the minimum, {table_min:g}")
    step = math.gcd(least, most) if chip is None else _cents(chip, "the chip")
    if step > most:
        raise InputError(f"a chip of {step / _CENTS:g} is above the table maximum, {table_max:g}")
    if (most - least) // step > _MOST_SIZES:
        raise InputError(f"the limits are over {_MOST_SIZES:,} chips apart: give a larger chip")
    return np.array([least, *range((least // step + 1) * step, most + 1, step)]) / _CENTS


def _cents(amount: float, name: str) -> int:
    cents = positive_number(amount, name, 10**8) * _CENTS
    if not math.isclose(cents, round(cents)):
        raise InputError(f"{name} has at most two decimals, unlike {amount:g}")
    return round(cents)


def _best_bets(
    returns: BetReturns, sizes: np.ndarray, bankroll: float | None, risk: float | None
) -> np.ndarray:
    win, square = returns
    favourable = np.flatnonzero(win > 0)
    # A raise takes one count's bet to the next size. `order` sorts them by the multiple needed.
    multiples = np.outer(square[favourable] / win[favourable], sizes[:-1] + sizes[1:])
    order = multiples.argsort(axis=None, kind="stable")

    def after_each_raise(weights: np.ndarray, amounts: np.ndarray) -> np.ndarray:
        gains = np.outer(weights[favourable], np.diff(amounts)).ravel()[order]
        return np.cumsum([weights.sum() * amounts[0], *gains])

    wins = after_each_raise(win, sizes)
    variances = (after_each_raise(square, sizes**2) - wins**2).clip(min=np.finfo(float).eps)
    if risk is None or bankroll is None:
        most = len(wins) if bankroll is None else (wins - variances / (2 * bankroll)).argmax()
        raises = int((wins / np.sqrt(variances))[: most + 1].argmax())
    else:
        raises = _most_raises_within(np.exp(-2 * bankroll * wins.clip(min=0) / variances), risk)
    raised_counts = favourable.repeat(len(sizes) - 1)[order[:raises]]
    return sizes[np.bincount(raised_counts, minlength=len(win))]


def _most_raises_within(risks: np.ndarray, risk: float) -> int:
    if risks.min() >= 1:
        raise InputError("no ramp within these limits wins, so ruin is certain: widen the spread")
    if risks.min() > risk:
        raise InputError(
            f"the least risk of ruin at this table is {risks.min():.2%}, above {risk:.2%}: it "
            "needs a larger bankroll or a lower minimum"
        )
    return int(np.flatnonzero(risks <= risk)[-1])
