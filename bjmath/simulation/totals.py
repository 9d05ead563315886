"""What some rounds add up to, in a form that chunks of a run can be summed in."""

import operator
from collections import Counter
from typing import NamedTuple

import numpy as np


class RunTotals(NamedTuple):
    """The rounds played, the shoe's run-outs, the net wins, and three arrays of `RunCounters`."""

    rounds: int
    run_outs: int
    net_wins: Counter[float]
    """How many of the seats' rounds had each net win, before any ramp or insurance."""
    resplit_net_wins: Counter[float]
    """The same, for rounds in which three or more hands settled."""
    dealer_endings: np.ndarray
    by_count: np.ndarray
    shoe_sums: np.ndarray

    def plus(self, other: "RunTotals") -> "RunTotals":
        """The totals of these rounds and the other's together."""
        return RunTotals(*map(operator.add, self, other))

    def mean_and_error(self, seat: int | None = None) -> tuple[float, float]:
        """The net win of one seat's round, or of the average seat's, and its standard error."""
        if seat is None:
            return mean_of_seats(self.shoe_sums, self.rounds)
        return mean_and_error(self.shoe_sums[seat], self.rounds)


def mean_of_seats(shoe_sums: np.ndarray, rounds: int) -> tuple[float, float]:
    """The average seat's net win and its standard error, from all of `RunCounters.shoe_sums`."""
    (mean, error), seats = mean_and_error(shoe_sums[-1], rounds), len(shoe_sums) - 1
    return mean / seats, error / seats


def mean_and_error(shoe_sums: np.ndarray, rounds: int) -> tuple[float, float]:
    """A round's net win and its standard error, from one row of `RunCounters.shoe_sums`."""
    net, net_squared, net_by_rounds, rounds_squared, shoes = shoe_sums
    mean = net / rounds
    squared_deviations = max(net_squared - 2 * mean * net_by_rounds + mean**2 * rounds_squared, 0)
    error = (squared_deviations * shoes / (shoes - 1)) ** 0.5 / rounds if shoes > 1 else np.inf
    return float(mean), float(error)


def error_of_mean(rounds: float, net: float, squares: float) -> float:
    """The standard error of independent rounds' mean, from the sums of their wins and squares."""
    variance = max(squares / rounds - (net / rounds) ** 2, 0)
    return (variance / rounds) ** 0.5 if rounds > 1 else np.inf
