"""Two-sided statistical tests of whether a sample agrees with an exact figure."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from scipy import stats

ROUNDING = 1e-12
# The smallest expected count in a cell of the chi-square test. The usual 5 is too few, since
# the p-values that matter here are far out in the tail.
_LEAST_EXPECTED = 100


@dataclass(frozen=True)
class Share:
    """An outcome of probability `exact` that was sampled `times` in `rounds`.

    Its test is the exact binomial one, which stays valid for rare outcomes.
    """

    exact: float
    times: int
    rounds: int

    @property
    def sampled(self) -> float:
        """The outcome's frequency in the sample."""
        return self.times / self.rounds

    @property
    def z(self) -> float:
        """The sampled frequency less the exact probability, in standard errors."""
        return _z_score(self.sampled - self.exact, self._chance * (1 - self._chance) / self.rounds)

    @property
    def p(self) -> float:
        """The p-value of the sample."""
        at_most = stats.binom.cdf(self.times, self.rounds, self._chance)
        at_least = stats.binom.sf(self.times - 1, self.rounds, self._chance)
        return float(min(1, 2 * at_most, 2 * at_least))

    def interval(self, alpha: float) -> tuple[float, float]:
        """The Clopper-Pearson interval for the probability, at confidence 1 - `alpha`."""
        times, others = self.times, self.rounds - self.times
        low = stats.beta.ppf(alpha / 2, times, others + 1) if times else 0
        high = stats.beta.isf(alpha / 2, times + 1, others) if others else 1
        return float(low), float(high)

    @property
    def _chance(self) -> float:
        return min(max(self.exact, 0), 1)


@dataclass(frozen=True)
class Mean:
    """A sampled EV beside the exact one. `swing` is about the range of the possible net wins.

    A sample that lacks a rare outcome understates the variance, even to zero. So the test adds the
    variance that such an outcome would bring if it explained the whole gap: `swing` times the gap.
    """

    exact: float
    sampled: float
    stderr: float
    rounds: int
    swing: float

    @property
    def z(self) -> float:
        """The sampled EV less the exact one, in standard errors."""
        gap = self.sampled - self.exact
        return _z_score(gap, self.stderr**2 + self.swing * abs(gap) / self.rounds)

    @property
    def p(self) -> float:
        """The p-value of the sample, by the normal approximation."""
        return float(2 * stats.norm.sf(abs(self.z)))

    def interval(self, alpha: float) -> tuple[float, float]:
        """The confidence interval: the exact EVs whose `p` would be at least `alpha`."""
        limit = float(stats.norm.isf(alpha / 2))
        unseen = limit**2 * self.swing / self.rounds / 2
        half_width = unseen + math.hypot(unseen, limit * self.stderr)
        return self.sampled - half_width, self.sampled + half_width


def chi_square(shares: Sequence[Share]) -> tuple[float, int, float] | None:
    """The chi-square statistic, degrees of freedom and p-value of one distribution's outcomes.

    Rare outcomes are pooled. The result is None if that leaves a single cell.
    """
    cells = sorted((share.exact * share.rounds, share.times) for share in shares)
    while len(cells) > 1 and cells[0][0] < _LEAST_EXPECTED:
        (expected, seen), (next_expected, next_seen), *rest = cells
        cells = sorted([(expected + next_expected, seen + next_seen), *rest])
    if len(cells) < 2:
        return None
    statistic = sum((seen - expected) ** 2 / expected for expected, seen in cells)
    return statistic, len(cells) - 1, float(stats.chi2.sf(statistic, len(cells) - 1))


def _z_score(gap: float, variance: float) -> float:
    if abs(gap) <= ROUNDING:
        return 0.0
    return gap / math.sqrt(variance) if variance else math.copysign(math.inf, gap)
