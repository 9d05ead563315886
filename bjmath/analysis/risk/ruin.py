"""A bankroll as a random walk: the chance of reaching a goal, and of ever being ruined."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np
from scipy.linalg import solve_banded
from scipy.optimize import brentq

from bjmath.analysis.risk.figures import FLAT_BETS, NO_EDGE, ON_CREDIT, Figures, derive
from bjmath.analysis.risk.steps import in_steps
from bjmath.model.errors import InputError, positive_number, quoted
from bjmath.model.result import Record

if TYPE_CHECKING:
    from bjmath.analysis.risk.distribution import Outcomes

_MOST_ENTRIES = 10**7
_SETTLED = 1e-9


@dataclass(frozen=True, repr=False)
class Goal(Figures):
    """Play from `bankroll` until it is at least `goal`, or less than one bet."""

    bankroll: float
    goal: float

    @property
    def chance(self) -> float:
        return self.values["chance_of_goal"]

    @property
    def expected_rounds(self) -> float:
        return self.values["expected_rounds"]

    @property
    def title(self) -> str:
        return f"From {self.bankroll:,.12g} to {self.goal:,.12g} bets before ruin"

    def _asked(self) -> Record:
        return {"bankroll": self.bankroll, "goal": self.goal}

    def _assumptions(self) -> list[str]:
        return [FLAT_BETS, ON_CREDIT]


@dataclass(frozen=True, repr=False)
class Ruin(Figures):
    """Play from `bankroll` for ever, or until it is less than one bet."""

    bankroll: float

    @property
    def chance(self) -> float:
        return self.values["risk_of_ruin"]

    @property
    def title(self) -> str:
        return f"Risk of ruin from a bankroll of {self.bankroll:,.12g}, in endless play"

    def _asked(self) -> Record:
        return {"bankroll": self.bankroll}

    def _assumptions(self) -> list[str]:
        certain = ["The player has no edge, so ruin is certain."] * (self.chance == 1)
        return [FLAT_BETS, ON_CREDIT, *certain]


def checked_bankroll(bankroll: float, goal: float | None = None) -> Fraction:
    if positive_number(bankroll, "the bankroll, in bets,") < 1:
        raise InputError(f"the bankroll is in bets, and must be at least 1, not {quoted(bankroll)}")
    if goal is not None and positive_number(goal, "the goal, in bets,") <= bankroll:
        raise InputError(f"the goal is the bankroll to reach, so it must be above {bankroll}")
    return _as_meant(bankroll)


def _as_meant(amount: float) -> Fraction:
    """2.2 is 11/5, though its float is a little more."""
    return Fraction(float(amount)).limit_denominator(10**9)


def reach_goal(odds: "Outcomes", bankroll: float, goal: float) -> Goal:
    held = checked_bankroll(bankroll, positive_number(goal, "the goal, in bets,"))
    step, moves = in_steps(odds)
    # Places number the bankrolls at which play goes on, from the lowest.
    start = (held - 1) // step
    places = start + max(math.ceil((_as_meant(goal) - held) / step), 1)
    _require_room(places, moves, "a nearer goal")

    def figures(chances: np.ndarray) -> dict[str, float]:
        if not moves.any():
            return {"chance_of_goal": 0.0, "expected_rounds": math.inf}
        gains = np.zeros((places, 2))
        gains[:, 1] = 1
        for move, chance in zip(moves, chances, strict=True):
            gains[max(places - move, 0) :, 0] += chance
        reached, rounds = _expected_gains(moves, chances, gains)[start].tolist()
        return {"chance_of_goal": min(max(reached, 0.0), 1.0), "expected_rounds": rounds}

    return Goal(**derive(odds, figures), bankroll=float(bankroll), goal=float(goal))


def risk_of_ruin(odds: "Outcomes", bankroll: float) -> Ruin:
    held = checked_bankroll(bankroll)

    def figures(chances: np.ndarray) -> dict[str, float]:
        if min(odds) >= 0:
            return {"risk_of_ruin": 0.0}
        if chances @ list(odds) <= NO_EDGE:
            return {"risk_of_ruin": 1.0}
        step, moves = in_steps(odds)
        start, decay = (held - 1) // step, _decay(moves, chances)
        return {"risk_of_ruin": math.exp(-decay * start) * _overshoot(moves, chances, decay, start)}

    return Ruin(**derive(odds, figures), bankroll=float(bankroll))


def _decay(moves: np.ndarray, chances: np.ndarray) -> float:
    """Lundberg's exponent: the positive rate at which exp(-rate * move) has a mean of 1."""

    def excess(rate: float) -> float:
        return float(chances @ (np.expm1(-rate * moves) / rate if rate else -moves))

    # At this rate one of the losses alone brings the mean over 1.
    too_high = (np.log(chances[moves < 0] / 2) / moves[moves < 0]).min()
    return float(brentq(excess, 0, too_high, xtol=1e-300, maxiter=500))


def _overshoot(moves: np.ndarray, chances: np.ndarray, decay: float, start: int) -> float:
    """The risk of ruin as a share of exp(-decay * start).

    That is a mean over how far below its lowest place a walk ends, if its chances are tilted so
    that it surely does. It forgets a distant start, so a ceiling is raised until it has no effect.
    """
    tilted = chances * np.exp(-decay * moves)
    places, earlier = 8 * int(abs(moves).max()), math.inf
    while True:
        _require_room(places, moves, "a game of fewer splits")
        gains = np.zeros(places)
        for move, chance in zip(moves[moves < 0], tilted[moves < 0], strict=True):
            gains[:-move] += chance * np.exp(decay * np.arange(move, 0))
        found = float(_expected_gains(moves, tilted, gains, ceiling=True)[min(start, places - 1)])
        if abs(found - earlier) <= _SETTLED * found:
            return found
        places, earlier = 2 * places, found


def _expected_gains(
    moves: np.ndarray, chances: np.ndarray, gains: np.ndarray, ceiling: bool = False
) -> np.ndarray:
    """The sum of `gains` over the places that a walk visits before it leaves them, by its start.

    Under a `ceiling`, a walk that would leave by the top stops at the highest place instead.
    """
    places = len(gains)
    down, up = max(-int(moves.min()), 0), max(int(moves.max()), 0)
    bands, sources = np.zeros((down + up + 1, places)), np.arange(places)
    for move, chance in zip(moves, chances, strict=True):
        targets = np.minimum(sources + move, places - 1) if ceiling else sources + move
        moved = targets != sources
        inside = moved & (targets >= 0) & (targets < places)
        bands[up] += chance * moved
        bands[(up + sources - targets)[inside], targets[inside]] -= chance
    if places == 1:
        return gains / bands[up]
    return solve_banded((down, up), bands, gains, overwrite_ab=True)


def _require_room(places: int, moves: np.ndarray, mend: str) -> None:
    if places * (2 * int(abs(moves).max()) + 1) > _MOST_ENTRIES:
        raise InputError(
            f"there are too many bankrolls to follow ({places:,}): use {mend}, or a simpler payout"
        )
