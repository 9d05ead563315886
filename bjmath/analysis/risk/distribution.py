"""The distribution of one round's net win, from which the bankroll figures are asked."""

from collections.abc import Mapping
from dataclasses import dataclass

from bjmath.analysis.risk import ruin, sessions
from bjmath.analysis.risk.figures import RoundModel
from bjmath.analysis.risk.kelly import Kelly, best_stake
from bjmath.model.distribution import Distribution
from bjmath.model.frozen import FrozenMap
from bjmath.model.result import Context, Record, Result


@dataclass(frozen=True, repr=False, eq=False)
class Outcomes(Result, Distribution[float, float]):
    """The probability of each net win of a round, in initial bets."""

    probabilities: Mapping[float, float]
    estimated: float
    """The total probability of the rounds whose net wins were sampled, which is 0 if none were."""
    stderr: Mapping[float, float]
    """The standard error of each probability that was partly sampled."""
    context: Context
    deviations: tuple[Mapping[float, float], ...] = ()
    """The sampling error, as independent shifts of the probabilities by one standard error each."""
    most_at_stake: float = 0.0
    """The largest loss possible in a sampled round, even if the sample never showed it."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "probabilities", FrozenMap(self.probabilities))
        Distribution.__init__(self, self.probabilities, self.probabilities.values())

    @property
    def exact(self) -> bool:
        """Whether no part of the distribution was sampled."""
        return not self.estimated

    @property
    def ev(self) -> float:
        """The expected net win of a round."""
        return self.mean

    @property
    def _model(self) -> RoundModel:
        return RoundModel(self, self.exact, self.deviations, self.context)

    def after(self, rounds: int) -> sessions.Session:
        """The net win of up to 10**8 rounds, at flat bets and with no limit on the bankroll."""
        return sessions.after(self._model, rounds)

    def goal(self, bankroll: float, goal: float) -> ruin.Goal:
        """The chance that `bankroll` reaches `goal` before ruin, and the expected rounds to either.

        Both are in bets. Ruin is having less than one bet; a double or split that the bankroll
        cannot cover is made on credit.
        """
        return ruin.reach_goal(self._model, bankroll, goal)

    def risk_of_ruin(self, bankroll: float, rounds: int | None = None) -> ruin.Ruin:
        """The chance of holding less than one bet within so many `rounds`, or in endless play."""
        if rounds is None:
            return ruin.risk_of_ruin(self._model, bankroll)
        return ruin.ruin_within(self._model, bankroll, rounds)

    def kelly(self) -> Kelly:
        """The share of the bankroll to bet for the fastest growth. With no edge it is 0."""
        return best_stake(self._model, self.most_at_stake)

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
