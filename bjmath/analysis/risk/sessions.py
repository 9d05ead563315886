"""The distribution of the net win over a session of many rounds.

`moves` holds one round's net wins in whole steps and `chances` their probabilities; both have shape
(net wins,). A total is a session's net win in steps.
"""

import math
from dataclasses import dataclass

import numpy as np

from bjmath.analysis.risk.figures import FLAT_BETS, Figures, RoundModel
from bjmath.analysis.risk.steps import in_steps
from bjmath.model.distribution import Distribution
from bjmath.model.errors import InputError, whole_number
from bjmath.model.frozen import FrozenMap
from bjmath.model.result import Record

LONGEST_SESSION = 10**8
_MOST_TOTALS = 2**22
_QUANTILES = {f"quantile_{share:.0%}": share for share in (0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99)}
# Tails whose probability is below exp(-_LOG_TAIL) are ignored.
_LOG_TAIL = math.log(1e18)
_ROUNDING = 1e-15


@dataclass(frozen=True, repr=False)
class Session(Figures):
    """The net win after `rounds` rounds, in bets, with no limit on the bankroll."""

    rounds: int
    probabilities: Distribution[float, float]
    """The probability of each net win. Those smaller than the rounding error are left out."""

    @property
    def ahead(self) -> float:
        """The probability of a net win above 0."""
        return self.values["ahead"]

    @property
    def level(self) -> float:
        """The probability of a net win of exactly 0."""
        return self.values["level"]

    @property
    def behind(self) -> float:
        """The probability of a net loss."""
        return self.values["behind"]

    @property
    def mean(self) -> float:
        """The expected net win of the session."""
        return self.values["mean"]

    @property
    def standard_deviation(self) -> float:
        """The standard deviation of the session's net win."""
        return self.values["standard_deviation"]

    def quantile(self, share: float) -> float:
        """The lowest net win that has at least this share of sessions at or below it."""
        return self.probabilities.quantile(share)

    @property
    def title(self) -> str:
        return f"Net win after {self.rounds:,} round{'s' * (self.rounds > 1)}"

    def _inputs(self) -> Record:
        return {"rounds": self.rounds}

    def _assumptions(self) -> list[str]:
        return [f"{FLAT_BETS} The bankroll never runs out."]


def after(model: RoundModel, rounds: int) -> Session:
    """The distribution of the total net win of `rounds` independent rounds."""
    rounds = whole_number(rounds, "the number of rounds", 1, LONGEST_SESSION)
    step, moves = in_steps(model.distribution)
    totals = likely_totals(moves, model.chances, rounds)
    nets = totals * step.numerator / step.denominator

    def figures(chances: np.ndarray) -> dict[str, float]:
        by_total = _convolved(moves, chances, rounds, totals)
        sides = {"ahead": totals > 0, "level": totals == 0, "behind": totals < 0}
        values = {name: min(float(by_total[side].sum()), 1.0) for name, side in sides.items()}
        one_round = Distribution(model.distribution, chances.tolist())
        values["mean"] = rounds * one_round.mean
        values["standard_deviation"] = math.sqrt(rounds * one_round.variance)
        # A quantile jumps between net wins, so its error is measured on an interpolated one.
        interpolated = np.interp(list(_QUANTILES.values()), by_total.cumsum(), nets).tolist()
        return values | dict(zip(_QUANTILES, interpolated, strict=True))

    fields = model.derive(figures)
    by_total = _convolved(moves, model.chances, rounds, totals)
    distribution = Distribution(nets[by_total > 0].tolist(), by_total[by_total > 0].tolist())
    quantiles = {name: distribution.quantile(share) for name, share in _QUANTILES.items()}
    fields["values"] = FrozenMap({**fields["values"], **quantiles})
    return Session(**fields, rounds=rounds, probabilities=distribution)


def likely_totals(moves: np.ndarray, chances: np.ndarray, rounds: int) -> np.ndarray:
    """The range of totals outside which, by Bernstein's inequality, the tails are negligible."""
    mean = chances @ moves
    jump = _LOG_TAIL * abs(moves - mean).max() / 3
    half_width = jump + math.sqrt(jump**2 + 2 * _LOG_TAIL * rounds * chances @ (moves - mean) ** 2)
    lowest = max(math.floor(rounds * mean - half_width), rounds * int(moves.min()))
    highest = min(math.ceil(rounds * mean + half_width), rounds * int(moves.max()))
    if highest - lowest >= _MOST_TOTALS:
        raise InputError(
            f"{rounds:,} rounds at this payout have over {_MOST_TOTALS:,} likely net wins: "
            "ask for fewer rounds, or a simpler payout"
        )
    return np.arange(lowest, highest + 1)


def _convolved(
    moves: np.ndarray, chances: np.ndarray, rounds: int, totals: np.ndarray
) -> np.ndarray:
    """The probability of each of `totals`, shape (totals,), as a power of the Fourier transform.

    The convolution is circular, so its length is chosen to hold all of `totals` without overlap.
    """
    size = 1 << len(totals).bit_length()
    transform = np.fft.rfft(np.bincount(moves % size, chances, size))
    transform /= transform[0]
    is_significant = abs(transform) > math.exp(-_LOG_TAIL / rounds)
    power = np.power(transform, rounds, out=np.zeros_like(transform), where=is_significant)
    by_total = np.fft.irfft(power, size)[totals % size]
    by_total[by_total <= _ROUNDING * rounds * by_total.max()] = 0
    return by_total / by_total.sum()
