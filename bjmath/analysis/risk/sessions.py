"""The net win of many rounds."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from bjmath.analysis.risk.figures import FLAT_BETS, Figures, chances_of, derive
from bjmath.analysis.risk.steps import in_steps
from bjmath.model.errors import InputError, positive_number, whole_number
from bjmath.model.frozen import FrozenMap
from bjmath.model.result import Record

if TYPE_CHECKING:
    from bjmath.analysis.risk.distribution import Outcomes

LONGEST_SESSION = 10**8
_MOST_TOTALS = 2**22
_QUANTILES = {f"quantile_{share:.0%}": share for share in (0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99)}
_LOG_TAIL = math.log(1e18)
_ROUNDING = 1e-15


@dataclass(frozen=True, repr=False)
class Session(Figures):
    """The net win after `rounds` rounds, in bets, with no limit on the bankroll."""

    rounds: int
    probabilities: Mapping[float, float]
    """The chance of each net win, but for those that are lost in rounding."""

    @property
    def ahead(self) -> float:
        return self.values["ahead"]

    @property
    def level(self) -> float:
        return self.values["level"]

    @property
    def behind(self) -> float:
        return self.values["behind"]

    @property
    def mean(self) -> float:
        return self.values["mean"]

    @property
    def standard_deviation(self) -> float:
        return self.values["standard_deviation"]

    def quantile(self, share: float) -> float:
        """The lowest net win that has at least this share of sessions at or below it."""
        share = positive_number(share, "a quantile's share", 1)
        totals, chances = np.array(list(self.probabilities.items())).T
        return _quantile(totals, chances, share)

    @property
    def title(self) -> str:
        return f"Net win after {self.rounds:,} round{'s' * (self.rounds > 1)}"

    def _asked(self) -> Record:
        return {"rounds": self.rounds}

    def _assumptions(self) -> list[str]:
        return [f"{FLAT_BETS} The bankroll never runs out."]


def after(odds: "Outcomes", rounds: int) -> Session:
    rounds = whole_number(rounds, "the number of rounds", 1, LONGEST_SESSION)
    step, moves = in_steps(odds)
    places = _likely_places(moves, chances_of(odds), rounds)
    nets, totals = np.array(list(odds)), places * step.numerator / step.denominator

    def figures(chances: np.ndarray) -> dict[str, float]:
        spread, ev = _convolved(moves, chances, rounds, places), float(chances @ nets)
        sides = {"ahead": places > 0, "level": places == 0, "behind": places < 0}
        found = {name: min(float(spread[side].sum()), 1.0) for name, side in sides.items()}
        found["mean"] = rounds * ev
        found["standard_deviation"] = math.sqrt(rounds * chances @ (nets - ev) ** 2)
        # A quantile jumps between net wins, so its error is that of this smooth stand-in.
        smooth = np.interp(list(_QUANTILES.values()), spread.cumsum(), totals).tolist()
        return found | dict(zip(_QUANTILES, smooth, strict=True))

    fields, spread = derive(odds, figures), _convolved(moves, chances_of(odds), rounds, places)
    totals, spread = totals[spread > 0], spread[spread > 0]
    quantiles = {name: _quantile(totals, spread, share) for name, share in _QUANTILES.items()}
    fields["values"] = FrozenMap({**fields["values"], **quantiles})
    probabilities = FrozenMap(zip(totals.tolist(), spread.tolist(), strict=True))
    return Session(**fields, rounds=rounds, probabilities=probabilities)


def _likely_places(moves: np.ndarray, chances: np.ndarray, rounds: int) -> np.ndarray:
    """The totals, in steps, beyond which Bernstein's inequality leaves nothing to speak of."""
    mean = chances @ moves
    jump = _LOG_TAIL * abs(moves - mean).max() / 3
    reach = jump + math.sqrt(jump**2 + 2 * _LOG_TAIL * rounds * chances @ (moves - mean) ** 2)
    lowest = max(math.floor(rounds * mean - reach), rounds * int(moves.min()))
    highest = min(math.ceil(rounds * mean + reach), rounds * int(moves.max()))
    if highest - lowest >= _MOST_TOTALS:
        raise InputError(
            f"{rounds:,} rounds at this payout have over {_MOST_TOTALS:,} likely net wins: "
            "ask for fewer rounds, or a simpler payout"
        )
    return np.arange(lowest, highest + 1)


def _convolved(
    moves: np.ndarray, chances: np.ndarray, rounds: int, places: np.ndarray
) -> np.ndarray:
    """The convolution wraps round a circle that is just long enough to hold `places`."""
    size = 1 << len(places).bit_length()
    transform = np.fft.rfft(np.bincount(moves % size, chances, size))
    transform /= transform[0]
    matters = abs(transform) > math.exp(-_LOG_TAIL / rounds)
    power = np.power(transform, rounds, out=np.zeros_like(transform), where=matters)
    spread = np.fft.irfft(power, size)[places % size]
    spread[spread <= _ROUNDING * rounds * spread.max()] = 0
    return spread / spread.sum()


def _quantile(totals: np.ndarray, chances: np.ndarray, share: float) -> float:
    place = np.searchsorted(chances.cumsum(), share * (1 - 1e-12) * chances.sum())
    return float(totals[min(int(place), len(totals) - 1)])
