"""A counter's trip: the win in some hours, as a diffusion that stops if the bankroll is lost."""

import math
from typing import NamedTuple

from bjmath.model.errors import positive_number


def checked_hours(hours: object) -> float:
    """The length of a trip, refused unless it is a sensible number of hours."""
    return positive_number(hours, "the trip's hours", 10**6)


class Trip(NamedTuple):
    """A trip whose win, if it were never cut short, would have this mean and deviation."""

    mean: float
    deviation: float
    bankroll: float = math.inf
    overshoot: float = 0.0
    """A bankroll falls in whole bets, so ruin is as if it were larger by about this much."""

    def chance_above(self, win: float) -> float:
        """The probability of ending above `win` and never being ruined."""
        from scipy.special import log_ndtr  # It is slow to load, and most reports have no trip.

        if not self.deviation:
            return float(self.mean > max(win, -self.bankroll))
        floor = self.bankroll + self.overshoot
        win = max(win, -floor)
        ends_above = math.exp(log_ndtr((self.mean - win) / self.deviation))
        if floor == math.inf:
            return ends_above
        # By reflection, this share of all trips touch the floor and still end above.
        recovers = log_ndtr((self.mean - 2 * floor - win) / self.deviation)
        return max(ends_above - math.exp(recovers - 2 * self.mean * floor / self.deviation**2), 0.0)

    @property
    def ruin(self) -> float:
        """The probability of losing the bankroll before the end."""
        return 1 - self.chance_above(-math.inf)

    def percentile(self, percent: float) -> float:
        """The win that so many trips in a hundred fall short of. Ruin loses the bankroll."""
        from scipy.optimize import brentq

        above, reach = 1 - percent / 100, 10 * self.deviation
        if not self.deviation or self.chance_above(-self.bankroll) <= above:
            return max(self.mean, -self.bankroll) if not self.deviation else -self.bankroll
        lowest = max(self.mean - reach, -self.bankroll)
        return brentq(lambda win: self.chance_above(win) - above, lowest, self.mean + reach)
