"""A counter's trip: the win in some hours from a shuffle, which stops if the bankroll is lost.

Large bets come in runs, so one short trip has many of them and the next has none. A trip is
therefore modelled as a sample of diffusions, each with the counts that it happens to meet.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bjmath.model.errors import positive_number

_SAMPLED_SHOES = 8192
_OVERSHOOT = 0.45
"""How far a bankroll falls past a level, in standard deviations of a step. Siegmund's correction
is 0.58 for normal steps. This is fitted to the first six tables of `benchmarks/trips.py`."""


def checked_hours(hours: object) -> float:
    """The length of a trip, refused unless it is a sensible number of hours."""
    return positive_number(hours, "the trip's hours", 10**6)


@dataclass(frozen=True, eq=False)
class CountedShoe:
    """How the count moves through a shoe of `size` cards."""

    frequency: np.ndarray
    """[depth, count]: the share of all rounds that start there."""
    size: int

    @cached_property
    def sample(self) -> np.ndarray:
        """[shoe, round]: the count's place in `frequency`, in the same seeded shoes every time."""
        by_depth = self.frequency.sum(axis=1)
        rounds = round(1 / by_depth[0])  # Every shoe has one round at depth 0.
        depths = np.searchsorted(by_depth.cumsum(), (np.arange(rounds) + 0.5) / rounds)
        # The true count moves by independent steps, and its variance is cards dealt / cards left.
        steps = np.sqrt(np.diff(depths / (self.size - depths), prepend=0))
        walks = (np.random.default_rng(0).normal(size=(_SAMPLED_SHOES, rounds)) * steps).cumsum(1)
        # The walks only rank the shoes. Each round's counts are shared out in their true shares.
        counts, quantiles = np.empty(walks.shape, int), np.arange(0.5, len(walks)) / len(walks)
        for number, depth in enumerate(depths):
            shares = self.frequency[depth].cumsum() / by_depth[depth]
            counts[walks[:, number].argsort(), number] = np.searchsorted(shares, quantiles)
        return counts

    def trip_totals(self, by_count: np.ndarray, rounds: float) -> np.ndarray:
        """For each sampled shoe, the sum of by_count[count] over so many rounds from its top."""
        so_far = np.append(0, by_count[self.sample].cumsum())
        starts = np.arange(0, self.sample.size, self.sample.shape[1])
        # A trip goes on through the next shoes, and after the last to the first.
        laps, ends = np.divmod(starts + rounds, self.sample.size)
        return laps * so_far[-1] + np.interp(ends, np.arange(len(so_far)), so_far) - so_far[starts]


class Trip(NamedTuple):
    """Equally likely trips whose wins, if never cut short, would have these means and variances."""

    mean: np.ndarray
    variance: np.ndarray
    step: np.ndarray
    """The usual swing of a round. A bankroll falls in such steps, so it lasts a little longer."""
    bankroll: float = math.inf

    def chance_above(self, win: float) -> float:
        """The probability of ending above `win` and never being ruined."""
        from scipy.special import log_ndtr  # It is slow to load, and most reports have no trip.

        at_risk = self.variance > 0  # A back-counter may never get to bet.
        surely_above = np.sum(self.mean[~at_risk] > max(win, -self.bankroll))
        mean, variance = self.mean[at_risk], self.variance[at_risk]
        floor, deviation = self.bankroll + _OVERSHOOT * self.step[at_risk], np.sqrt(variance)
        level = np.maximum(win, -floor)
        above = np.exp(log_ndtr((mean - level) / deviation))
        if self.bankroll < math.inf:
            # By reflection, this share of all trips touch the floor and still end above.
            recovers = log_ndtr((mean - 2 * floor - level) / deviation)
            above = np.maximum(above - np.exp(recovers - 2 * mean * floor / variance), 0)
        return float((above.sum() + surely_above) / len(self.mean))

    @property
    def ruin(self) -> float:
        """The probability of losing the bankroll before the end."""
        return 1 - self.chance_above(-math.inf)

    def percentile(self, percent: float) -> float:
        """The win that so many trips in a hundred fall short of. Ruin loses the bankroll."""
        from scipy.optimize import brentq

        above, reach = 1 - percent / 100, 10 * math.sqrt(self.variance.max()) + 1
        lowest, highest = max(self.mean.min() - reach, -self.bankroll), self.mean.max() + reach
        if self.chance_above(lowest) <= above:
            return -self.bankroll
        return round(brentq(lambda win: self.chance_above(win) - above, lowest, highest), 6) or 0.0
