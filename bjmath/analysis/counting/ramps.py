"""The EV at each count, and the win rate and risk of a bet ramp that follow from it.

A ramp gives the bet at each count, and its spread is the largest bet over the smallest.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bjmath.files.edge_tables import read_edge_table, save_edge_table
from bjmath.model.counts import CountMethod
from bjmath.model.errors import InputError, positive_number, whole_number
from bjmath.model.hooks import FilePath
from bjmath.model.ramp import Ramp, RampLike
from bjmath.model.result import Context, Record, Result
from bjmath.model.score import Scored

MOST_SPREAD = 1_000
_TINY = 1e-12  # Stands in for the mean square of a round that is a certain push.


def checked_spread(spread: object) -> int:
    """The bet spread as an int, refused unless it is a whole number from 1 to `MOST_SPREAD`."""
    return whole_number(spread, "the spread", 1, MOST_SPREAD)


class AtCount(NamedTuple):
    """The share of rounds that start at one count, and their EV and variance per unit bet."""

    count: int  # type: ignore[assignment]  # hides tuple.count
    frequency: float
    ev: float
    variance: float


@dataclass(frozen=True, repr=False)
class RampWorth(Result, Scored):
    """A bet ramp's figures for one round, in the ramp's units.

    They are approximate, since how often each count occurs comes from a model of the shoe.
    """

    ramp: Ramp
    average_bet: float
    win_rate: float
    standard_deviation: float
    bankroll: float | None
    context: Context

    @property
    def title(self) -> str:
        return f"Betting {self.ramp}"

    def _rows(self) -> list[Record]:
        names = ("average_bet", "win_rate", "standard_deviation", "score", "n0")
        row = {"ramp": str(self.ramp)} | {name: getattr(self, name) for name in names}
        if self.bankroll is not None:
            row |= {"bankroll": self.bankroll, "risk_of_ruin": self.risk_of_ruin(self.bankroll)}
        return [row]

    def _shown_rows(self) -> list[Record]:
        figures = list(self._rows()[0].items())[1:]
        return [{"figure": name.replace("_", " "), "value": value} for name, value in figures]

    def _remarks(self) -> list[str]:
        return ["Modelled, for one round. The ev of `bjmath simulate --ramp` checks the win rate."]


@dataclass(frozen=True, repr=False)
class EdgeByCount(Result):
    """How often a round starts at each count, and its EV and variance there: `edge[2].ev`."""

    rows: tuple[AtCount, ...]
    method: CountMethod
    context: Context

    @classmethod
    def read(cls, path: FilePath) -> "EdgeByCount":
        """The table in a file that `save` wrote."""
        rows, method, context = read_edge_table(path)
        return cls(tuple(map(AtCount._make, rows)), method, context)

    def save(self, path: FilePath) -> None:
        """Write the table to a .json file, from which any ramp is priced at once."""
        save_edge_table(self, self.method, path)

    def __getitem__(self, count: int) -> AtCount:
        return {row.count: row for row in self.rows}[count]

    def __iter__(self) -> Iterator[AtCount]:
        return iter(self.rows)

    def ramp(self, bets: RampLike, bankroll: float | None = None) -> RampWorth:
        """The figures of the ramp {count: bet}. Each bet applies from its count upward."""
        ramp = Ramp.of(bets)
        _, frequency, ev, variance = np.array(self.rows).T
        bet = np.array([ramp.bet(row.count) for row in self.rows])
        if not bet.any():
            raise InputError(f"the ramp {ramp} bets at no count that occurs in this game")
        win = float(frequency @ (bet * ev))
        deviation = math.sqrt(max(frequency @ (bet**2 * (variance + ev**2)) - win**2, 0))
        bankroll = None if bankroll is None else positive_number(bankroll, "the bankroll")
        return RampWorth(ramp, float(frequency @ bet), win, deviation, bankroll, self.context)

    def best_ramp(self, spread: int, bankroll: float | None = None) -> RampWorth:
        """The ramp of whole bets from 1 to `spread` with the highest SCORE."""
        spread = checked_spread(spread)
        counts, frequency, ev, variance = np.array(self.rows).T
        # The best bets are proportional to EV over mean square, clipped to the spread. Only the
        # scale is unknown, so try every scale at which some count's rounded bet changes.
        mean_square = (variance + ev**2).clip(min=_TINY)
        kelly = ev / mean_square
        scales = np.outer(np.arange(spread) + 0.500001, 1 / kelly[kelly > 0]).ravel()
        bets = np.round(np.outer([0, *scales], kelly)).clip(1, spread)
        sharpe_ratios = bets @ (frequency * ev) / np.sqrt(bets**2 @ (frequency * mean_square))
        best = bets[sharpe_ratios.argmax()]
        steps = np.flatnonzero(np.diff(best)) + 1
        listed = [steps[0] - 1, *steps] if len(steps) else [frequency.argmax()]
        return self.ramp({int(counts[row]): float(best[row]) for row in listed}, bankroll)

    @property
    def title(self) -> str:
        return f"EV by {self.method.kind}"

    def _rows(self) -> list[Record]:
        return [row._asdict() for row in self.rows]

    def _remarks(self) -> list[str]:
        return ["Frequencies and variances are modelled. The end rows take in the counts beyond."]
