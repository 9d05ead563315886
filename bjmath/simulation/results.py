"""The simulator's results. Every figure is an estimate, and comes with its standard error."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from bjmath.model.actions import Action
from bjmath.model.answers import DealerOdds
from bjmath.model.counter.score import Scored
from bjmath.model.result import Context, Listing, Record, Result
from bjmath.model.side_bets import SideBetOdds


class Estimate(NamedTuple):
    """The mean net win of some rounds, and its standard error."""

    rounds: int
    ev: float
    stderr: float


@dataclass(frozen=True, repr=False)
class Run(Result, Scored):
    """A simulation's figures, for the average seat. `ev` is a round's net win, in bets."""

    rounds: int
    ev: float
    stderr: float
    seed: int
    seats: tuple[tuple[str, Estimate], ...]
    """Each seat's strategy and figures."""
    histogram: Mapping[float, int]
    """How many of the seats' rounds had each net win, before any ramp or insurance."""
    dealer_totals: Mapping[int | str, int]
    """How many rounds had each total, "blackjack", or "not needed" as no hand was live."""
    trace: tuple[Estimate, ...]
    """The estimate at points along the way."""
    by_count: Listing | None
    """Where a count is kept: how often each count was bet at, and its EV for each unit bet."""
    average_bet: float
    standard_deviation: float
    """The standard deviation of one seat's net win in one round."""
    run_outs: int
    """How often the shoe emptied in mid-round."""
    interrupted: bool
    context: Context

    @property
    def win_rate(self) -> float:  # type: ignore[override]
        """A counter's word for `ev`."""
        return self.ev

    def _share(self, sign: int) -> float:
        wins = self.histogram.items()
        chosen = sum(times for net, times in wins if (net > 0) - (net < 0) == sign)
        return chosen / sum(self.histogram.values())

    @property
    def win_share(self) -> float:
        """The share of the seats' rounds with a net win."""
        return self._share(1)

    @property
    def push_share(self) -> float:
        """The share of the seats' rounds with no net win or loss."""
        return self._share(0)

    @property
    def loss_share(self) -> float:
        """The share of the seats' rounds with a net loss."""
        return self._share(-1)

    @property
    def title(self) -> str:
        rounds = f"{self.rounds:,} round{'s' * (self.rounds > 1)}"
        return f"Simulation of {rounds}{', interrupted' * self.interrupted}"

    def _rows(self) -> list[Record]:
        def row(name: str, value: float, item: object = None, stderr: object = None) -> Record:
            return {"figure": name, "item": item, "value": value, "stderr": stderr}

        rows = [row("rounds", self.rounds), row("ev", self.ev, stderr=self.stderr)]
        if len(self.seats) > 1:
            for number, (name, seat) in enumerate(self.seats, 1):
                rows.append(row("seat_ev", seat.ev, f"seat {number} ({name})", seat.stderr))
        rows.append(row("standard_deviation", self.standard_deviation))
        if self.by_count:
            rows.append(row("average_bet", self.average_bet))
        shares = {"win": self.win_share, "push": self.push_share, "loss": self.loss_share}
        rows += [row(f"{name}_share", share) for name, share in shares.items()]
        played = self.rounds * len(self.seats)
        rows += [row("net_win", n / played, f"{net:g}") for net, n in self.histogram.items()]
        ends = self.dealer_totals.items()
        return rows + [row("dealer_total", n / self.rounds, str(end)) for end, n in ends]

    def _remarks(self) -> list[str]:
        remarks = [f"Estimated house edge: {-self.ev:.4%}, standard error {self.stderr:.4%}"]
        if self.by_count:
            remarks = [f"Estimated win: {self.ev:.6f} a round, standard error {self.stderr:.6f}"]
            remarks.append(f"Estimated SCORE: {self.score:,.2f}, and N0: {self.n0:,.0f} rounds")
        if self.run_outs:
            remarks.append(f"The shoe emptied in mid-round {self.run_outs:,} times.")
        return remarks


@dataclass(frozen=True, repr=False, eq=False)
class SampledDealer(DealerOdds):
    """The share of `rounds` deals that ended on each total."""

    rounds: int

    def stderr(self, total: int | str) -> float:
        """The standard error of one total's share, or of that of "bust"."""
        share = self.bust if total == "bust" else self.get(total, 0.0)
        return float((share * (1 - share) / self.rounds) ** 0.5)

    @property
    def title(self) -> str:
        return f"{super().title}, estimated from {self.rounds:,} deals"

    def _rows(self) -> list[Record]:
        return [row | {"stderr": self.stderr(row["total"])} for row in super()._rows()]

    def _shown_rows(self) -> list[Record]:
        return [row | {"stderr": self.stderr(row["total"])} for row in super()._shown_rows()]


@dataclass(frozen=True, repr=False)
class SampledHand(Result):
    """One hand's net win after a forced first action."""

    hand: str
    up: str
    action: Action
    rounds: int
    ev: float
    stderr: float
    context: Context

    @property
    def title(self) -> str:
        return f"{self.hand} against {self.up}, estimated from {self.rounds:,} deals"

    def _rows(self) -> list[Record]:
        names = ("hand", "up", "action", "rounds", "ev", "stderr")
        return [{name: getattr(self, name) for name in names}]


@dataclass(frozen=True, repr=False)
class SampledSideBet(SideBetOdds):
    """The share of `rounds` deals that each line of a side bet paid for."""

    rounds: int

    @property
    def stderr(self) -> float:
        """The standard error of `ev`."""
        return (self.variance / (self.rounds - 1)) ** 0.5 if self.rounds > 1 else float("inf")

    @property
    def title(self) -> str:
        return f"{super().title}, estimated from {self.rounds:,} deals"

    def _lines(self) -> list[Record]:
        return [
            row | {"probability_stderr": (share * (1 - share) / self.rounds) ** 0.5}
            for row, share in zip(super()._lines(), self.probabilities.values(), strict=True)
        ]

    def _rows(self) -> list[Record]:
        return [row | {"ev_stderr": self.stderr, "rounds": self.rounds} for row in super()._rows()]

    def _remarks(self) -> list[str]:
        return [
            f"Estimated house edge: {self.house_edge:.4%}, standard error {self.stderr:.4%}",
            f"Estimated hit frequency: {self.hit_frequency:.4%}",
            f"Estimated standard deviation: {self.standard_deviation:.4f}",
        ]
