"""What the session, ruin and Kelly results share: named figures with standard errors.

Each figure is a function of one round's probabilities. Where those were partly sampled, their error
is carried through to the figure.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from bjmath.model.distribution import Distribution
from bjmath.model.frozen import FrozenMap
from bjmath.model.result import Context, Record, Result

FLAT_BETS = "Flat bets of 1, and a fresh shuffle every round."
ON_CREDIT = (
    "Ruin is having less than one bet. A double or split that the bankroll cannot cover is made "
    "on credit."
)
NO_EDGE = 1e-12
"""An EV up to this size is rounding error, and counts as no edge."""

# Errors are measured by a shift of this many standard errors. It is small enough to keep every
# probability positive and every figure linear in it.
_SHIFT = 0.01
_ROUNDING = 1e-10


@dataclass(frozen=True, repr=False)
class Figures(Result):
    """Figures by name. `stderr` has the standard error of each, or is empty if all are exact."""

    values: Mapping[str, float]
    stderr: Mapping[str, float]
    context: Context

    @property
    def exact(self) -> bool:
        """Whether the figures come from an exact distribution."""
        return not self.stderr

    def _inputs(self) -> Record:
        """The numbers that the user gave, which every record repeats."""
        return {}

    def _assumptions(self) -> list[str]:
        """Sentences to print under the table."""
        return []

    def _rows(self) -> list[Record]:
        return [
            {"figure": name, "value": value, "stderr": self.stderr.get(name, 0.0)} | self._inputs()
            for name, value in self.values.items()
        ]

    def _shown_rows(self) -> list[Record]:
        return [
            {"figure": name.replace("_", " "), "value": value}
            | ({} if self.exact else {"stderr": self.stderr[name] or None})
            for name, value in self.values.items()
        ]

    def _remarks(self) -> list[str]:
        estimated = "Estimated, since rounds of three or more hands are sampled."
        return [*self._assumptions(), *([] if self.exact else [estimated])]


@dataclass(frozen=True)
class RoundModel:
    """One round as the bankroll figures see it: the distribution of its net win, and its error."""

    distribution: Distribution[float, float]
    exact: bool
    deviations: tuple[Mapping[float, float], ...]
    """The sampling error, as independent shifts of the probabilities by one standard error each."""
    context: Context

    @property
    def nets(self) -> np.ndarray:
        """The net wins, shape (net wins,)."""
        return np.array(list(self.distribution))

    @property
    def chances(self) -> np.ndarray:
        """The probability of each of `nets`, scaled to sum to 1, shape (net wins,)."""
        chances = np.array(list(self.distribution.values()))
        return chances / chances.sum()

    def derive(self, figures: Callable[[np.ndarray], dict[str, float]]) -> dict[str, Any]:
        """The fields of a `Figures`, whose values `figures` computes from an array like `chances`.

        Standard errors come from the delta method: the probabilities are shifted a little along
        each deviation, and the changes in each figure are added in quadrature.
        """
        chances = self.chances
        values = figures(chances)
        unshifted = np.nan_to_num(list(values.values()))
        variances = np.zeros(len(values))
        for deviation in self.deviations:
            shift = _SHIFT * np.array([deviation.get(net, 0.0) for net in self.distribution])
            shifted = figures((chances + shift).clip(min=chances / 2))
            change = np.nan_to_num(list(shifted.values())) - unshifted
            is_real = abs(change) > _ROUNDING * _SHIFT * abs(unshifted)
            variances += np.where(is_real, change / _SHIFT, 0) ** 2
        errors = () if self.exact else zip(values, np.sqrt(variances).tolist(), strict=True)
        return {"values": FrozenMap(values), "stderr": FrozenMap(errors), "context": self.context}
