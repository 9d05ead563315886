"""How far a sample is from an exact figure. Every test here is two-sided."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from scipy import stats

ROUNDING = 1e-12
# Far more than the textbook's 5, as the test is read far out in its tail.
_LEAST_EXPECTED = 100


@dataclass(frozen=True)
class Share:
    """An outcome that came up `times` in `rounds`. Its test is binomial, so suits rare ones."""

    exact: float
    times: int
    rounds: int

    @property
    def sampled(self) -> float:
        return self.times / self.rounds

    @property
    def z(self) -> float:
        return _ratio(self.sampled - self.exact, self._chance * (1 - self._chance) / self.rounds)

    @property
    def p(self) -> float:
        at_most = stats.binom.cdf(self.times, self.rounds, self._chance)
        at_least = stats.binom.sf(self.times - 1, self.rounds, self._chance)
        return float(min(1, 2 * at_most, 2 * at_least))

    def interval(self, miss: float) -> tuple[float, float]:
        """Clopper and Pearson's, which misses the true share with a chance of at most `miss`."""
        times, others = self.times, self.rounds - self.times
        low = stats.beta.ppf(miss / 2, times, others + 1) if times else 0
        high = stats.beta.isf(miss / 2, times + 1, others) if others else 1
        return float(low), float(high)

    @property
    def _chance(self) -> float:
        return min(max(self.exact, 0), 1)


@dataclass(frozen=True)
class Mean:
    """A sampled EV, whose outcomes lie about `swing` apart at most.

    A sample that lacks a rare outcome understates the variance, even to zero. So the test adds
    what such an outcome would add if it explained the whole gap: `swing` times the gap.
    """

    exact: float
    sampled: float
    stderr: float
    rounds: int
    swing: float

    @property
    def z(self) -> float:
        gap = self.sampled - self.exact
        return _ratio(gap, self.stderr**2 + self.swing * abs(gap) / self.rounds)

    @property
    def p(self) -> float:
        return float(2 * stats.norm.sf(abs(self.z)))

    def interval(self, miss: float) -> tuple[float, float]:
        """The exact figures whose `p` would be at least `miss`."""
        limit = float(stats.norm.isf(miss / 2))
        unseen = limit**2 * self.swing / self.rounds / 2
        reach = unseen + math.hypot(unseen, limit * self.stderr)
        return self.sampled - reach, self.sampled + reach


def chi_square(shares: Sequence[Share]) -> tuple[float, int, float] | None:
    """The statistic, degrees of freedom and p of all outcomes of one question, rare ones pooled.

    None if that leaves a single outcome.
    """
    cells = sorted((share.exact * share.rounds, share.times) for share in shares)
    while len(cells) > 1 and cells[0][0] < _LEAST_EXPECTED:
        (expected, seen), (next_expected, next_seen), *rest = cells
        cells = sorted([(expected + next_expected, seen + next_seen), *rest])
    if len(cells) < 2:
        return None
    statistic = sum((seen - expected) ** 2 / expected for expected, seen in cells)
    return statistic, len(cells) - 1, float(stats.chi2.sf(statistic, len(cells) - 1))


def _ratio(gap: float, variance: float) -> float:
    if abs(gap) <= ROUNDING:
        return 0.0
    return gap / math.sqrt(variance) if variance else math.copysign(math.inf, gap)
