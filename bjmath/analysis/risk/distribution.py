"""The distribution of a net win."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from bjmath.analysis.risk import ruin, sessions
from bjmath.analysis.risk.kelly import Kelly, best_stake
from bjmath.model.result import Context, Record, Result


@dataclass(frozen=True, repr=False, eq=False)
class Outcomes(Result, Mapping[float, float]):
    """The chance of each net win of a round, in initial bets."""

    probabilities: Mapping[float, float]
    estimated: float
    """The chance of the rounds whose net wins are estimated. It is 0 where all is exact."""
    stderr: Mapping[float, float]
    """The standard error of each chance that has an estimated part."""
    context: Context
    deviations: tuple[Mapping[float, float], ...] = ()
    """The independent ways in which the chances may be off together, one standard error each."""
    most_at_stake: float = 0.0
    """The most that an estimated round could lose, though no sampled round may have."""

    @property
    def exact(self) -> bool:
        return not self.estimated

    @property
    def ev(self) -> float:
        return sum(net * chance for net, chance in self.items())

    @property
    def variance(self) -> float:
        ev = self.ev
        return sum((net - ev) ** 2 * chance for net, chance in self.items())

    def after(self, rounds: int) -> sessions.Session:
        """The net win of up to 10**8 rounds, at flat bets and with no limit on the bankroll."""
        return sessions.after(self, rounds)

    def goal(self, bankroll: float, goal: float) -> ruin.Goal:
        """The chance that `bankroll` reaches `goal` before ruin, and the expected rounds to either.

        Both are in bets. Ruin is having less than one bet; a double or split that the bankroll
        cannot cover is made on credit.
        """
        return ruin.reach_goal(self, bankroll, goal)

    def risk_of_ruin(self, bankroll: float) -> ruin.Ruin:
        """The chance of ruin, as `goal` has it, in endless play. With no edge it is 1."""
        return ruin.risk_of_ruin(self, bankroll)

    def kelly(self) -> Kelly:
        """The share of the bankroll to bet for the fastest growth. With no edge it is 0."""
        return best_stake(self)

    @property
    def title(self) -> str:
        return "Net win of a round"

    def _rows(self) -> list[Record]:
        return [
            {"net_win": net, "probability": chance, "stderr": self.stderr.get(net, 0.0)}
            for net, chance in self.items()
        ]

    def _shown_rows(self) -> list[Record]:
        return [
            {"net_win": f"{net:+g}" if net else "0", "probability": chance}
            | ({} if self.exact else {"stderr": self.stderr.get(net)})
            for net, chance in self.items()
        ]

    def _remarks(self) -> list[str]:
        if self.exact:
            return ["Exact."]
        return [f"Rounds of three or more hands ({self.estimated:.4%} of all) are estimated."]

    def __getitem__(self, net_win: float) -> float:
        return self.probabilities[net_win]

    def __iter__(self) -> Iterator[float]:
        return iter(self.probabilities)

    def __len__(self) -> int:
        return len(self.probabilities)
