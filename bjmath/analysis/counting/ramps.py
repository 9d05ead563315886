"""The EV at each count, and the win rate and risk of a bet ramp that follow from it.

A ramp gives the bet at each count, and its spread is the largest bet over the smallest.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bjmath.analysis.counting.chip_ramps import BetReturns, best_ramp
from bjmath.files.counting.edge_tables import read_edge_table, save_edge_table
from bjmath.model.counter.ramp import Ramp, RampLike
from bjmath.model.counter.score import Scored
from bjmath.model.counts import CountMethod
from bjmath.model.errors import InputError, positive_number, whole_number
from bjmath.model.hooks import FilePath
from bjmath.model.result import Context, Record, Result

MOST_SPREAD = 1_000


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
    """In a round that is played."""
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
        ramp.require_fit(self.method)
        ramp.require_one_hand()
        frequency = np.array([row.frequency for row in self.rows])
        bet = np.array([ramp.bet(row.count) for row in self.rows])
        if not bet.any():
            raise InputError(f"the ramp {ramp} bets at no count that occurs in this game")
        average_bet = float(frequency @ bet / frequency[bet > 0].sum())
        win, deviation = self._returns.win_and_deviation(bet)
        return RampWorth(ramp, average_bet, win, deviation, _checked(bankroll), self.context)

    def best_ramp(self, spread: int, bankroll: float | None = None) -> RampWorth:
        """The ramp of whole bets from 1 to `spread` with the highest SCORE.

        With a `bankroll`, it is no larger than the one of the highest certainty equivalent.
        """
        sizes = np.arange(1.0, checked_spread(spread) + 1)
        counts = np.array([row.count for row in self.rows])
        return self.ramp(best_ramp(counts, self._returns, sizes, _checked(bankroll)), bankroll)

    @property
    def _returns(self) -> BetReturns:
        _, frequency, ev, variance = np.array(self.rows).T
        return BetReturns(frequency * ev, frequency * (variance + ev**2))

    @property
    def title(self) -> str:
        return f"EV by {self.method.kind}"

    def _rows(self) -> list[Record]:
        return [row._asdict() for row in self.rows]

    def _remarks(self) -> list[str]:
        return ["Frequencies and variances are modelled. The end rows take in the counts beyond."]


def _checked(bankroll: float | None) -> float | None:
    return None if bankroll is None else positive_number(bankroll, "the bankroll")
