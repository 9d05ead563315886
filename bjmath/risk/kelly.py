"""The bet that makes a bankroll grow fastest."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy.optimize import brentq

from bjmath.risk.figures import NO_EDGE, Figures, derive

if TYPE_CHECKING:
    from bjmath.risk.distribution import Outcomes


@dataclass(frozen=True, repr=False)
class Kelly(Figures):
    """The share of the bankroll to bet, and the mean growth of its logarithm in a round."""

    @property
    def fraction(self) -> float:
        return self.values["kelly_fraction"]

    @property
    def growth(self) -> float:
        return self.values["log_growth"]

    @property
    def title(self) -> str:
        return "Kelly stake"

    def _assumptions(self) -> list[str]:
        if not self.fraction:
            return ["The player has no edge, so the best bet is none."]
        return [
            "The initial bet as a share of the bankroll, with a fresh shuffle every round.",
            "It leaves enough for the worst loss, doubles and splits included, and is at most 1.",
        ]


def best_stake(odds: "Outcomes") -> Kelly:
    nets = np.array(list(odds))
    # A bet that could lose the whole bankroll has a growth of minus infinity.
    most = 1.0 if nets.min() > -1 else (1 - 1e-12) / -float(nets.min())

    def figures(chances: np.ndarray) -> dict[str, float]:
        def slope(fraction: float) -> float:
            return float(chances @ (nets / (1 + fraction * nets)))

        if slope(0) <= NO_EDGE:
            return {"kelly_fraction": 0.0, "log_growth": 0.0}
        best = most if slope(most) >= 0 else brentq(slope, 0, most, xtol=1e-18, maxiter=500)
        return {"kelly_fraction": best, "log_growth": float(chances @ np.log1p(best * nets))}

    return Kelly(**derive(odds, figures))
