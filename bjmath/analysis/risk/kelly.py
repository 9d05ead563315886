"""The bet that makes a bankroll grow fastest."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from scipy.optimize import brentq

from bjmath.analysis.risk.figures import NO_EDGE, Figures, chances_of, derive
from bjmath.model.frozen import FrozenMap

if TYPE_CHECKING:
    from bjmath.analysis.risk.distribution import Outcomes


@dataclass(frozen=True, repr=False)
class Kelly(Figures):
    """The share of the bankroll to bet, and the mean growth of its logarithm in a round."""

    safe_fraction: float | None = None
    """The stake that covers any loss, given where one too rare to be sampled could ruin."""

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
        cover = "It covers the worst loss, doubles and splits included, and is at most 1."
        if self.safe_fraction:
            cover = (
                "It covers the worst loss sampled. A rarer one could bring it down to "
                f"{self.safe_fraction:.6f}, and the errors include that."
            )
        meaning = "The initial bet as a share of the bankroll, with a fresh shuffle every round."
        return [meaning, cover]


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

    found = Kelly(**derive(odds, figures))
    if odds.most_at_stake <= -nets.min() or found.fraction * odds.most_at_stake <= 1:
        return found
    # However rare, a worse loss than the sample showed would bring the stake down as far as this.
    safe = 1 / odds.most_at_stake
    at_worst = {"kelly_fraction": safe, "log_growth": chances_of(odds) @ np.log1p(safe * nets)}
    errors = {
        name: math.hypot(error, found.values[name] - at_worst[name])
        for name, error in found.stderr.items()
    }
    return replace(found, stderr=FrozenMap(errors), safe_fraction=safe)
