"""The answers that the engine and the rational checker both give.

Their figures are floats from the engine, and `sympy.Rational` from the checker.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from bjmath.model.actions import ACTIONS, TIE, Action
from bjmath.model.frozen import FrozenMap
from bjmath.model.result import Context, Record, Result, figure

BLACKJACK = "blackjack"
RUNS_OUT = "some order of the cards would empty the shoe before the round ends"


@dataclass(frozen=True, repr=False, eq=False)
class DealerOdds(Result, Mapping[int | str, Any]):
    """The chance of each final total, and of "blackjack"."""

    start: str
    """What the dealer starts from: cards such as "6" or "T+2", or a total such as "soft 16"."""
    probabilities: Mapping[int | str, Any]
    context: Context

    @property
    def bust(self) -> Any:
        """The chance of any total over 21."""
        busts = [p for total, p in self.items() if isinstance(total, int) and total > 21]
        return sum(busts, 0 * self[BLACKJACK])

    @property
    def title(self) -> str:
        return f"Dealer's final total from {self.start}"

    def _rows(self) -> list[Record]:
        return [
            {"dealer": self.start, "total": total, **figure("probability", p)}
            for total, p in self.items()
        ]

    def _shown_rows(self) -> list[Record]:
        totals = [*self.items(), ("bust", self.bust)]
        return [{"total": total, **figure("probability", p)} for total, p in totals]

    def __getitem__(self, total: int | str) -> Any:
        return self.probabilities[total]

    def __iter__(self) -> Iterator[int | str]:
        return iter(self.probabilities)

    def __len__(self) -> int:
        return len(self.probabilities)


@dataclass(frozen=True, repr=False)
class HandEVs(Result):
    """The EV of each legal action, per initial bet, with the strategy's choices afterwards."""

    hand: str
    up: str
    evs: Mapping[Action, Any]
    context: Context
    left_out: Mapping[Action, str] = field(default_factory=FrozenMap)
    """Actions that the rules allow but that have no EV, and why."""
    insurance: Any = None
    """Against an ace, with two cards: the EV of each unit bet on insurance."""

    @property
    def best(self) -> Action:
        return best_action(self.evs)

    @property
    def margin(self) -> Any:
        """How far the best action is ahead of the next; None where there is only one."""
        best = self.best
        others = [ev for action, ev in self.evs.items() if action != best]
        return abs(self.evs[best] - max(others)) if others else None

    @property
    def title(self) -> str:
        return f"{self.hand} against {self.up}"

    def _shown_rows(self) -> list[Record]:
        return [
            {"action": str(action), **figure("ev", ev), "best": action == self.best}
            for action, ev in self.evs.items()
        ]

    def _rows(self) -> list[Record]:
        shared = {
            **figure("margin", self.margin),
            **figure("insurance", self.insurance),
            "left_out": "; ".join(f"{action}: {why}" for action, why in self.left_out.items()),
        }
        return [{"hand": self.hand, "up": self.up} | row | shared for row in self._shown_rows()]

    def _remarks(self) -> list[str]:
        ahead = "" if self.margin is None else f", by {float(self.margin):.6f}"
        remarks = [f"Best: {self.best}{ahead}"]
        if self.insurance is not None:
            remarks.append(f"Insurance: {float(self.insurance):+.6f} for each unit bet on it")
        return remarks + [f"Left out: {action}, as {why}" for action, why in self.left_out.items()]


@dataclass(frozen=True, repr=False)
class Edge(Result):
    """A round's EV per initial bet, overall and by the dealer's up-card."""

    ev: Any
    by_up: Mapping[str, Any]
    """The EV once the up-card is known, and nothing else."""
    up_chances: Mapping[str, Any]
    context: Context

    @property
    def house_edge(self) -> Any:
        return -self.ev

    @property
    def title(self) -> str:
        return "The player's EV by up-card"

    def _rows(self) -> list[Record]:
        rows = [(up, self.up_chances[up], ev) for up, ev in self.by_up.items()]
        return [
            {"up": up, "probability": float(chance), **figure("ev", ev)}
            | {"house_edge_percent": -100 * float(ev)}
            for up, chance, ev in [*rows, ("all", 1, self.ev)]
        ]

    def _remarks(self) -> list[str]:
        return [f"House edge: {float(self.house_edge):.4%}"]


def best_action(evs: Mapping[Action, Any]) -> Action:
    """The action with the highest EV; of tied ones, the first in `ACTIONS`."""
    highest = max(evs.values())
    slack = TIE if isinstance(highest, float) else 0
    return next(action for action in ACTIONS if action in evs and evs[action] >= highest - slack)
