"""What a counter's report holds, and how its figures are shown."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from bjmath.analysis.counting.trips import CountedShoe, Trip, checked_hours
from bjmath.game import Game, Strategy
from bjmath.model.counter.ramp import Ramp
from bjmath.model.counter.score import Covariance, Scored
from bjmath.model.counter.seat import CounterSeat
from bjmath.model.counts import CountMethod
from bjmath.model.errors import positive_number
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
    "trip_ruin": ("Trip: risk of ruin", ".2%"),
    "trip_ahead": ("Trip: chance to end ahead", ".1%"),
    "trip_5th": ("Trip: 5th percentile", ",.0f"),
    "trip_50th": ("Trip: median", ",.0f"),
    "trip_95th": ("Trip: 95th percentile", ",.0f"),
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
    _shoe: CountedShoe = field(compare=False)
    hours: float | None = None
    """The length of a trip, if one was asked about."""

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

    def risk_of_ruin(self, bankroll: float, hours: float | None = None) -> float:
        """The chance of losing `bankroll` ever, or within so many `hours`. It is modelled."""
        if hours is None:
            return super().risk_of_ruin(bankroll)
        return self._trip(positive_number(bankroll, "the bankroll"), checked_hours(hours)).ruin

    def _trip(self, bankroll: float | None, hours: float) -> Trip:
        _, dealt, played, ev, variance, hands, bet = np.array(self.counts, float).T
        shared = (hands - 1) * self.covariance.value if self.covariance else 0
        swings = bet * np.sqrt(hands * (variance + shared))
        wins, variances = np.array([hands * bet * ev, swings**2]) * played / dealt
        # The sample's counts are a little off their frequencies, so its totals are put right.
        usual = self._shoe.sample
        relative = variances / (variances[usual].mean() or 1)
        variances = relative * self.standard_deviation**2
        wins += relative * (self.win_rate - wins[usual].mean())
        mean, spread, weighted_swings = (
            self._shoe.trip_totals(each, hours * self.rounds_per_hour)
            for each in (wins, variances, variances * swings)
        )
        # Most of the variance, and so most ruin, comes at the largest bets.
        step = weighted_swings / np.where(spread > 0, spread, 1)
        return Trip(mean, spread, step, bankroll or math.inf)

    @property
    def trip(self) -> dict[str, float]:
        """The figures of a trip of `hours`, which ends early if any bankroll is lost."""
        if self.hours is None:
            return {}
        trip = self._trip(self.bankroll, self.hours)
        ruin = {"trip_ruin": trip.ruin} if self.bankroll else {}
        percentiles = {f"trip_{percent}th": trip.percentile(percent) for percent in (5, 50, 95)}
        return ruin | {"trip_ahead": trip.chance_above(0)} | percentiles

    @property
    def figures(self) -> dict[str, float]:
        """The value of each of `FIGURES`, less those that lack a bankroll or a trip."""
        found = {name: getattr(self, name) for name in FIGURES if not name.startswith("trip")}
        found["risk_of_ruin"] = self.bankroll and self.risk_of_ruin(self.bankroll)
        return {name: value for name, value in found.items() if value is not None} | self.trip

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
        figures = self.figures
        trip: Record = {name: figures[name] for name in figures if name.startswith("trip")}
        return [
            inputs
            | {"ramp": str(self.ramp)}
            | {name: figure for name, figure in figures.items() if name not in trip}
            | {"covariance": value, "covariance_stderr": stderr}
            | {"bankroll": self.bankroll, "rounds_per_hour": self.rounds_per_hour}
            | (trip and {"hours": self.hours, **trip})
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
        if self.hours:
            remarks.append(f"A trip is {self.hours:g} hours, or less if any bankroll is lost.")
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
