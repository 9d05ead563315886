"""The best bet at each count, in chips and within a table's limits.

For a given variance, the win rate is highest when each count's bet is the legal one nearest to a
common multiple of its Kelly bet. As that multiple grows the bets rise one chip at a time, and the
best ramp for SCORE or for a risk of ruin is sought among the ramps along that way. With a bankroll,
the search for SCORE ends at the highest certainty equivalent, since larger ramps bet past Kelly.
"""

import math
from typing import NamedTuple

import numpy as np

from bjmath.analysis.counting.trips import checked_hours
from bjmath.model.counter.options import BetOptions, checked_pace
from bjmath.model.counter.ramp import Ramp
from bjmath.model.errors import InputError, concerning, positive_number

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


class Betting(NamedTuple):
    """What the counter can bet, and to what end. `of` checks a user's options."""

    given_ramp: Ramp | None
    sizes: np.ndarray
    """Where no ramp is given, the legal bets."""
    aim: str
    bankroll: float | None
    risk: float | None
    rounds_per_hour: float
    hours: float | None

    @classmethod
    def of(cls, options: BetOptions) -> "Betting":
        bankroll, risk = options.bankroll, options.risk
        least, most = options.table_min, options.table_max
        pace = checked_pace(options.rounds_per_hour)
        with concerning("hours"):
            hours = None if options.hours is None else checked_hours(options.hours)
        with concerning("bankroll"):
            bankroll = None if bankroll is None else positive_number(bankroll, "the bankroll")
        if options.ramp is not None:
            with concerning("ramp"):
                ramp = Ramp.of(options.ramp)
                if (least, most, options.chip, risk) != (None,) * 4:
                    raise InputError(
                        "a ramp fixes the bets: drop it, or the table's limits, chip and risk"
                    )
            return cls(ramp, np.empty(0), "as given", bankroll, None, pace, hours)
        if least is None or most is None:
            raise InputError(
                "give the table's minimum and maximum to find the best bets, or a ramp",
                "table_min" if least is None else "table_max",
            )
        sizes, aim = _legal_bets(least, most, options.chip), "for the highest SCORE"
        if risk is not None:
            with concerning("risk"):
                if bankroll is None:
                    raise InputError("a risk of ruin needs a bankroll")
                risk = positive_number(risk, "the risk of ruin, a share such as 0.05,", 0.99)
            aim = f"for the highest win within a {100 * risk:g}% risk of ruin"
        elif bankroll is not None:
            aim += " that the bankroll can bear"
        aim = f"from {least:,.10g} to {most:,.10g} {aim}"
        return cls(None, sizes, aim, bankroll, risk, pace, hours)

    def ramp(self, counts: np.ndarray, returns: BetReturns) -> Ramp:
        """The ramp that was given, or else the best for the counts that are played."""
        return self.given_ramp or best_ramp(counts, returns, self.sizes, self.bankroll, self.risk)


def best_ramp(
    counts: np.ndarray,
    returns: BetReturns,
    sizes: np.ndarray,
    bankroll: float | None,
    risk: float | None = None,
) -> Ramp:
    """The ramp of these bet `sizes` with the highest SCORE, or the highest win within a `risk`."""
    bets = _best_bets(returns, sizes, bankroll, risk)
    return Ramp.through(dict(zip(counts.tolist(), bets.tolist(), strict=True)))


def _legal_bets(table_min: float, table_max: float, chip: float | None) -> np.ndarray:
    """The minimum, and each multiple of the chip above it up to the maximum.

    By default the chip is the largest that makes up both limits.
    """
    with concerning("table_min"):
        least = _cents(table_min, "the table minimum")
    with concerning("table_max"):
        if (most := _cents(table_max, "the table maximum")) < least:
            raise InputError(
                f"the table maximum, {table_max:g}, is below the minimum, {table_min:g}"
            )
    with concerning("chip"):
        step = math.gcd(least, most) if chip is None else _cents(chip, "the chip")
        if step > most:
            raise InputError(
                f"a chip of {step / _CENTS:g} is above the table maximum, {table_max:g}"
            )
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
        raise InputError(
            "no ramp within these limits wins, so ruin is certain: widen the spread", "risk"
        )
    if risks.min() > risk:
        raise InputError(
            f"the least risk of ruin at this table is {risks.min():.2%}, above {risk:.2%}: it "
            "needs a larger bankroll or a lower minimum",
            "risk",
        )
    return int(np.flatnonzero(risks <= risk)[-1])
