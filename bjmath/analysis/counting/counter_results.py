"""What a counter's report holds, and how its figures are shown."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from bjmath.game import Game, Strategy
from bjmath.model.counter.ramp import Ramp
from bjmath.model.counter.score import Covariance, Scored
from bjmath.model.counter.seat import CounterSeat
from bjmath.model.counts import CountMethod
from bjmath.model.indexed import IndexChart
from bjmath.model.result import Context, Listing, Record, Result

if TYPE_CHECKING:
    from bjmath.simulation.counter import CounterRun

# Each figure's label and format.
FIGURES = {
    "played_share": ("Rounds played", ".1%"),
    "average_bet": ("Average bet", ",.2f"),
    "win_rate": ("Win a round", ",.4f"),
    "standard_deviation": ("Standard deviation a round", ",.2f"),
    "hourly_win": ("Win an hour", ",.2f"),
    "hourly_deviation": ("Standard deviation an hour", ",.2f"),
    "score": ("SCORE", ",.2f"),
    "n0": ("N0, rounds", ",.0f"),
    "n0_hours": ("N0, hours", ",.0f"),
    "risk_of_ruin": ("Risk of ruin", ".2%"),
    "certainty_equivalent": ("Certainty equivalent an hour", ",.2f"),
}
_HOURS_WITHOUT_N0 = 1_000
_MODELLED = "Modelled. A round that is only watched counts as a round, and takes its time."


class BetAtCount(NamedTuple):
    """One count's share of the rounds dealt, and what the counter does there."""

    count: int  # type: ignore[assignment]  # hides tuple.count
    frequency: float
    played: float
    """The share of all the rounds dealt that are at this count and played."""
    ev: float
    variance: float
    """Like `ev`, this is for one hand and each unit bet."""
    hands: int
    bet: float
    """The bet on each hand."""


@dataclass(frozen=True, repr=False)
class CounterReport(Result, Scored):
    """What a game is worth to a counter, in money. A round is one that is dealt, played or not."""

    counts: tuple[BetAtCount, ...]
    ramp: Ramp
    aim: str
    """How the ramp was chosen, in words."""
    win_rate: float
    standard_deviation: float
    covariance: Covariance | None
    bankroll: float | None
    rounds_per_hour: float
    strategy: Strategy | IndexChart
    method: CountMethod
    cut_card: int
    seat: CounterSeat
    context: Context

    @property
    def played_share(self) -> float:
        """The share of the rounds dealt in which the counter bets."""
        return sum(row.played for row in self.counts)

    @property
    def average_bet(self) -> float:
        """What is bet on all the hands together, in a round that is played."""
        return sum(row.played * row.hands * row.bet for row in self.counts) / self.played_share

    @property
    def hourly_win(self) -> float:
        """The expected win in an hour."""
        return self.win_rate * self.rounds_per_hour

    @property
    def hourly_deviation(self) -> float:
        """The standard deviation of an hour's win."""
        return self.standard_deviation * math.sqrt(self.rounds_per_hour)

    @property
    def n0_hours(self) -> float:
        """N0 in hours."""
        return self.n0 / self.rounds_per_hour

    @property
    def certainty_equivalent(self) -> float | None:
        """The sure win an hour that a Kelly bettor with this bankroll would like as well."""
        if self.bankroll is None:
            return None
        return self.hourly_win - self.hourly_deviation**2 / (2 * self.bankroll)

    @property
    def figures(self) -> dict[str, float]:
        """The value of each of `FIGURES`, less the two that need a bankroll if there is none."""
        found = {name: getattr(self, name) for name in FIGURES}
        found["risk_of_ruin"] = self.bankroll and self.risk_of_ruin(self.bankroll)
        return {name: value for name, value in found.items() if value is not None}

    @property
    def by_count(self) -> Listing:
        """The table of `counts`."""
        rows = tuple(row._asdict() for row in self.counts)
        note = "The bet is on each hand. The end rows take in the counts beyond."
        return _BetsByCount(f"Bets by {self.method.kind}", rows, self.context, (note,))

    def simulate(
        self,
        rounds: int = 10_000_000,
        seed: int | None = None,
        *,
        progress: Callable[[int], object] | None = None,
        threads: int | None = None,
    ) -> "CounterRun":
        """Check the report: deal real cards to the same counter, with the same bets."""
        from bjmath.simulation.counter import run_counter

        game = Game(self.context.rules, self.context.shoe)
        table = game, self.ramp, self.strategy, self.method, self.cut_card, self.seat
        return run_counter(*table, rounds, seed, progress, threads)

    @property
    def title(self) -> str:
        return "What the game is worth to a counter"

    def _rows(self) -> list[Record]:
        value, stderr, _ = self.covariance or (None, None, None)
        inputs = {"system": str(self.method.system), "cut_card": self.cut_card}
        return [
            inputs
            | {"ramp": str(self.ramp), **self.figures}
            | {"covariance": value, "covariance_stderr": stderr}
            | {"bankroll": self.bankroll, "rounds_per_hour": self.rounds_per_hour}
        ]

    def _shown_rows(self) -> list[Record]:
        return [{"figure": label, "value": text} for label, text in shown_figures(self).items()]

    def _remarks(self) -> list[str]:
        remarks = [f"Bets, {self.aim}: {self.ramp}"]
        if self.covariance:
            value, stderr, rounds = self.covariance
            remarks.append(
                f"Covariance of two hands: {value:.3f}, standard error {stderr:.3f}, simulated in "
                f"{rounds:,} rounds with several hands."
            )
        return [*remarks, _MODELLED]


class _BetsByCount(Listing):
    def _shown_rows(self) -> list[Record]:
        return [
            {"count": f"{row['count']:+d}" if row["count"] else "0"}
            | {name: f"{row[name]:.2%}" for name in ("frequency", "played")}
            | {"ev": f"{row['ev']:+.2%}", "variance": f"{row['variance']:.3f}"}
            | {"hands": row["hands"], "bet": f"{row['bet']:,.10g}"}
            for row in self.records
        ]


def win_over_time(report: CounterReport, points: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Some hours from 0 to four times N0, and the expected win and its deviation after each."""
    has_n0 = math.isfinite(report.n0) and report.n0 > 0
    hours = np.linspace(0, 1, points) ** 2 * (4 * report.n0_hours if has_n0 else _HOURS_WITHOUT_N0)
    return hours, hours * report.hourly_win, np.sqrt(hours) * report.hourly_deviation


def shown_figures(report: CounterReport) -> dict[str, str]:
    """Each figure as people read it, by its label."""
    return {
        FIGURES[name][0]: format(value, FIGURES[name][1]) if math.isfinite(value) else "infinite"
        for name, value in report.figures.items()
    }
