"""The Kelly stake: the share of a bankroll to bet so that it grows fastest."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import brentq

from bjmath.analysis.risk.figures import NO_EDGE, Figures, RoundModel
from bjmath.model.frozen import FrozenMap


@dataclass(frozen=True, repr=False)
class Kelly(Figures):
    """The Kelly stake, and the growth that it gives."""

    safe_fraction: float | None = None
    """The stake that survives any loss. It is None unless an unsampled loss could cause ruin."""

    @property
    def fraction(self) -> float:
        """The initial bet as a share of the bankroll."""
        return self.values["kelly_fraction"]

    @property
    def growth(self) -> float:
        """The expected growth of the bankroll's logarithm in one round."""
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


def best_stake(model: RoundModel, most_at_stake: float) -> Kelly:
    """The stake that maximises the expected logarithm of the bankroll.

    `most_at_stake` is the largest loss possible in the rounds that were sampled, in initial bets.
    """
    nets = model.nets
    # A bet that could lose the whole bankroll has a growth of minus infinity.
    upper_bound = 1.0 if nets.min() > -1 else (1 - 1e-12) / -float(nets.min())

    def figures(chances: np.ndarray) -> dict[str, float]:
        def slope(fraction: float) -> float:
            return float(chances @ (nets / (1 + fraction * nets)))

        if slope(0) <= NO_EDGE:
            return {"kelly_fraction": 0.0, "log_growth": 0.0}
        best = upper_bound
        if slope(upper_bound) < 0:
            best = brentq(slope, 0, upper_bound, xtol=1e-18, maxiter=500)
        return {"kelly_fraction": best, "log_growth": float(chances @ np.log1p(best * nets))}

    kelly = Kelly(**model.derive(figures))
    if most_at_stake <= -nets.min() or kelly.fraction * most_at_stake <= 1:
        return kelly
    # A loss too rare for the sample could lower the stake as far as this, so the errors widen.
    safe = 1 / most_at_stake
    at_worst = {"kelly_fraction": safe, "log_growth": model.chances @ np.log1p(safe * nets)}
    errors = {
        name: math.hypot(error, kelly.values[name] - at_worst[name])
        for name, error in kelly.stderr.items()
    }
    return replace(kelly, stderr=FrozenMap(errors), safe_fraction=safe)
