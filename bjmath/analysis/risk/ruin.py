"""The chance that a bankroll reaches a goal, and the chance that it is ever lost.

The bankroll is a random walk. A state is a bankroll at which play goes on, numbered in steps from
the lowest. `moves` holds a round's net wins in steps and `chances` their probabilities; both have
shape (net wins,).
"""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from scipy.linalg import solve_banded
from scipy.optimize import brentq

from bjmath.analysis.risk.figures import FLAT_BETS, NO_EDGE, ON_CREDIT, Figures, RoundModel
from bjmath.analysis.risk.sessions import LONGEST_SESSION, likely_totals
from bjmath.analysis.risk.steps import in_steps
from bjmath.model.errors import InputError, positive_number, quoted, whole_number
from bjmath.model.result import Record
from bjmath.runtime.jit import kernel

_MOST_MATRIX_ENTRIES = 10**7
_CONVERGED = 1e-9
_WITHIN_ROUNDS = "risk_of_ruin_within_rounds"
_MOST_STATES_TIMES_ROUNDS = 3 * 10**10
_ROUNDS_AT_A_TIME = 1_000  # Ctrl-C cannot stop a kernel.
_LOST_IN_ROUNDING = 1e-22


@dataclass(frozen=True, repr=False)
class Goal(Figures):
    """The result of playing from `bankroll` until it is at least `goal` or less than one bet."""

    bankroll: float
    goal: float

    @property
    def chance(self) -> float:
        """The probability of reaching the goal before ruin."""
        return self.values["chance_of_goal"]

    @property
    def expected_rounds(self) -> float:
        """The expected number of rounds until the goal or ruin."""
        return self.values["expected_rounds"]

    @property
    def title(self) -> str:
        return f"From {self.bankroll:,.12g} to {self.goal:,.12g} bets before ruin"

    def _inputs(self) -> Record:
        return {"bankroll": self.bankroll, "goal": self.goal}

    def _assumptions(self) -> list[str]:
        return [FLAT_BETS, ON_CREDIT]


@dataclass(frozen=True, repr=False)
class Ruin(Figures):
    """The result of playing from `bankroll` until it is less than one bet, or `rounds` are over."""

    bankroll: float
    rounds: int | None = None

    @property
    def chance(self) -> float:
        """The probability of ruin."""
        return self.values[_WITHIN_ROUNDS if self.rounds else "risk_of_ruin"]

    @property
    def title(self) -> str:
        when = "in endless play" if self.rounds is None else f"within {self.rounds:,} rounds"
        return f"Risk of ruin from a bankroll of {self.bankroll:,.12g}, {when}"

    def _inputs(self) -> Record:
        return {"bankroll": self.bankroll} | ({"rounds": self.rounds} if self.rounds else {})

    def _assumptions(self) -> list[str]:
        is_certain = self.chance == 1 and not self.rounds
        certain = ["The player has no edge, so ruin is certain."] if is_certain else []
        return [FLAT_BETS, ON_CREDIT, *certain]


def checked_bankroll(bankroll: float, goal: float | None = None) -> Fraction:
    """The bankroll as a fraction. It must be at least one bet, and below any `goal`."""
    if positive_number(bankroll, "the bankroll, in bets,") < 1:
        raise InputError(f"the bankroll is in bets, and must be at least 1, not {quoted(bankroll)}")
    if goal is not None and positive_number(goal, "the goal, in bets,") <= bankroll:
        raise InputError(f"the goal is the bankroll to reach, so it must be above {bankroll}")
    return _as_decimal(bankroll)


def _as_decimal(amount: float) -> Fraction:
    """The amount as it was typed: 2.2 is 11/5, although its float is a little more."""
    return Fraction(float(amount)).limit_denominator(10**9)


def reach_goal(model: RoundModel, bankroll: float, goal: float) -> Goal:
    """The chance that `bankroll` reaches `goal` before ruin, and the expected rounds to either."""
    exact_bankroll = checked_bankroll(bankroll, positive_number(goal, "the goal, in bets,"))
    step, moves = in_steps(model.distribution)
    start = (exact_bankroll - 1) // step
    states = start + max(math.ceil((_as_decimal(goal) - exact_bankroll) / step), 1)
    _require_small_system(states, moves, "a nearer goal")

    def figures(chances: np.ndarray) -> dict[str, float]:
        if not moves.any():
            return {"chance_of_goal": 0.0, "expected_rounds": math.inf}
        # Column 0 is the chance of reaching the goal in the next round. Column 1 counts rounds.
        rewards = np.zeros((states, 2))
        rewards[:, 1] = 1
        for move, chance in zip(moves, chances, strict=True):
            rewards[max(states - move, 0) :, 0] += chance
        reached, rounds = _expected_rewards(moves, chances, rewards)[start].tolist()
        return {"chance_of_goal": min(max(reached, 0.0), 1.0), "expected_rounds": rounds}

    return Goal(**model.derive(figures), bankroll=float(bankroll), goal=float(goal))


def risk_of_ruin(model: RoundModel, bankroll: float) -> Ruin:
    """The chance that `bankroll` ever falls below one bet."""
    exact_bankroll = checked_bankroll(bankroll)

    def figures(chances: np.ndarray) -> dict[str, float]:
        if model.nets.min() >= 0:
            return {"risk_of_ruin": 0.0}
        if chances @ model.nets <= NO_EDGE:
            return {"risk_of_ruin": 1.0}
        step, moves = in_steps(model.distribution)
        start, decay = (exact_bankroll - 1) // step, _lundberg_exponent(moves, chances)
        overshoot = _overshoot_factor(moves, chances, decay, start)
        return {"risk_of_ruin": math.exp(-decay * start) * overshoot}

    return Ruin(**model.derive(figures), bankroll=float(bankroll))


class TooLongToFollow(InputError):
    """The ruin of so many rounds would take too long to work out."""


def ruin_within(model: RoundModel, bankroll: float, rounds: int) -> Ruin:
    """The chance that `bankroll` falls below one bet within so many rounds."""
    rounds = whole_number(rounds, "the number of rounds", 1, LONGEST_SESSION)
    step, moves = in_steps(model.distribution)
    start, down, up = (checked_bankroll(bankroll) - 1) // step, -moves.min(), moves.max()
    # No bankroll above `top` can be ruined in these rounds, but for a chance lost in rounding.
    losses = -likely_totals(moves, model.chances, rounds)[0]
    top = max(losses, int(10 * np.sqrt(rounds * model.chances @ moves**2))) + max(down, 0)
    if top * rounds > _MOST_STATES_TIMES_ROUNDS:
        raise TooLongToFollow(f"{rounds:,} rounds are too many to follow for ruin: ask for fewer")

    def figures(chances: np.ndarray) -> dict[str, float]:
        if down <= 0 or start >= top:
            return {_WITHIN_ROUNDS: 0.0}
        ruin = np.zeros((2, down + top + max(up, 0)))
        ruin[:, :down] = 1
        for done in range(0, rounds, _ROUNDS_AT_A_TIME):
            _add_rounds(ruin, moves, chances, done, min(done + _ROUNDS_AT_A_TIME, rounds))
        return {_WITHIN_ROUNDS: min(float(ruin[rounds % 2, down + start]), 1.0)}

    return Ruin(**model.derive(figures), bankroll=float(bankroll), rounds=rounds)


@kernel
def _add_rounds(
    ruin: np.ndarray, moves: np.ndarray, chances: np.ndarray, first: int, end: int
) -> None:
    """Go from the chances of ruin within `first` rounds to those within `end`.

    ruin[rounds % 2, largest loss + state] holds them, with ones below the lowest state.
    """
    down = -moves.min()
    most_states = ruin.shape[1] - down - max(moves.max(), 0)
    states = 0
    for done in range(first, end):
        before, after = ruin[done % 2], ruin[1 - done % 2, down:]
        while states < most_states and before[states] > _LOST_IN_ROUNDING:
            states += 1
        for state in range(states):
            after[state] = 0
        for which in range(len(moves)):
            reached, chance = before[down + moves[which] :], chances[which]
            for state in range(states):
                after[state] += chance * reached[state]


def _lundberg_exponent(moves: np.ndarray, chances: np.ndarray) -> float:
    """Lundberg's exponent: the positive rate at which exp(-rate * move) has a mean of 1."""

    def excess(rate: float) -> float:
        return float(chances @ (np.expm1(-rate * moves) / rate if rate else -moves))

    # At this rate one of the losses alone brings the mean over 1.
    too_high = (np.log(chances[moves < 0] / 2) / moves[moves < 0]).min()
    return float(brentq(excess, 0, too_high, xtol=1e-300, maxiter=500))


def _overshoot_factor(moves: np.ndarray, chances: np.ndarray, decay: float, start: int) -> float:
    """The risk of ruin divided by Lundberg's bound, exp(-decay * start).

    Tilting the probabilities by exp(-decay * move) makes ruin certain. The factor is then the mean
    of exp(-decay * overshoot), where the overshoot is how far below state 0 the walk ends. High
    states barely affect that, so the walk is capped, and the cap is doubled until the factor
    converges.
    """
    tilted = chances * np.exp(-decay * moves)
    states, previous = 8 * int(abs(moves).max()), math.inf
    while True:
        _require_small_system(states, moves, "a game of fewer splits")
        rewards = np.zeros(states)
        for move, chance in zip(moves[moves < 0], tilted[moves < 0], strict=True):
            rewards[:-move] += chance * np.exp(decay * np.arange(move, 0))
        by_start = _expected_rewards(moves, tilted, rewards, ceiling=True)
        factor = float(by_start[min(start, states - 1)])
        if abs(factor - previous) <= _CONVERGED * factor:
            return factor
        states, previous = 2 * states, factor


def _expected_rewards(
    moves: np.ndarray, chances: np.ndarray, rewards: np.ndarray, ceiling: bool = False
) -> np.ndarray:
    """For each starting state, the expected sum of `rewards` until the walk leaves the states.

    `rewards` and the result have shape (states,) or (states, columns). With `ceiling`, a walk that
    would leave by the top stops at the highest state instead.
    """
    states = len(rewards)
    down, up = max(-int(moves.min()), 0), max(int(moves.max()), 0)
    bands, sources = np.zeros((down + up + 1, states)), np.arange(states)
    for move, chance in zip(moves, chances, strict=True):
        targets = np.minimum(sources + move, states - 1) if ceiling else sources + move
        moved = targets != sources
        inside = moved & (targets >= 0) & (targets < states)
        bands[up] += chance * moved
        bands[(up + sources - targets)[inside], targets[inside]] -= chance
    if states == 1:
        return rewards / bands[up]
    return solve_banded((down, up), bands, rewards, overwrite_ab=True)


def _require_small_system(states: int, moves: np.ndarray, fix: str) -> None:
    if states * (2 * int(abs(moves).max()) + 1) > _MOST_MATRIX_ENTRIES:
        raise InputError(
            f"there are too many bankrolls to follow ({states:,}): use {fix}, or a simpler payout"
        )
