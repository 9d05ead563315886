"""The results that both the engine and the rational checker return.

Their figures are floats from the engine, and `sympy.Rational` from the checker.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from bjmath.model.actions import ACTIONS, TIE, Action
from bjmath.model.distribution import Distribution
from bjmath.model.frozen import FrozenMap
from bjmath.model.result import Context, Record, Result, figure

BLACKJACK = "blackjack"
WHY_LEFT_OUT = "some order of the cards would empty the shoe before the round ends"


@dataclass(frozen=True, repr=False, eq=False)
class DealerOdds(Result, Distribution[int | str, Any]):
    """The probability of each of the dealer's final totals, and of "blackjack"."""

    start: str
    """What the dealer starts from: cards such as "6" or "T+2", or a total such as "soft 16"."""
    probabilities: Mapping[int | str, Any]
    context: Context

    def __post_init__(self) -> None:
        object.__setattr__(self, "probabilities", FrozenMap(self.probabilities))
        Distribution.__init__(self, self.probabilities, self.probabilities.values())

    @property
    def bust(self) -> Any:
        """The probability that the dealer ends over 21."""
        return self.probability(lambda total: isinstance(total, int) and total > 21)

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

    def _remarks(self) -> list[str]:
        pushes = self.context.rules.push_22
        return ["Under PUSH22 a 22 pushes, though it is counted as a bust here."] * pushes


@dataclass(frozen=True, repr=False, eq=False)
class DealerOddsByCards(Result, Distribution[tuple[int | str, int], float]):
    """The probability of each (final total, number of cards) that the dealer can end on."""

    start: str
    probabilities: Mapping[tuple[int | str, int], float]
    context: Context

    def __post_init__(self) -> None:
        Distribution.__init__(self, self.probabilities, self.probabilities.values())

    @property
    def title(self) -> str:
        return f"Dealer's final total from {self.start}, by number of cards"

    def _rows(self) -> list[Record]:
        return [
            {"dealer": self.start, "total": total, "cards": cards, "probability": p}
            for (total, cards), p in self.items()
        ]

    def _shown_rows(self) -> list[Record]:
        return [{name: row[name] for name in list(row)[1:]} for row in self._rows()]


@dataclass(frozen=True)
class ActionChances:
    """How a hand ends after an action. `win`, `push` and `lose` add up to 1.

    After a split each is the share of its hands that end so, in the long run.
    """

    win: float
    push: float
    lose: float
    """This includes a bust, a surrender, a rescue, and a beaten hand whose bet was free."""
    bust: float
    hands: float
    """The mean number of hands, which is 1 except after a split."""


@dataclass(frozen=True, repr=False)
class HandEVs(Result):
    """The EV of each legal action, per initial bet, when the strategy makes the later choices."""

    hand: str
    up: str
    evs: Mapping[Action, Any]
    context: Context
    left_out: Mapping[Action, str] = field(default_factory=FrozenMap)
    """The reason for each action that the rules allow but that has no EV."""
    insurance: Any = None
    """The EV of each unit bet on insurance, or None if this hand is not offered it."""
    chances: Mapping[Action, ActionChances] | None = None
    """For each action in `evs`, if the chances were asked for."""
    dealer: DealerOdds | None = None
    """With the chances, the dealer's totals if the hand stands, unless the cards can run out."""
    after_peek: bool = False
    """Whether the EVs are given that the dealer has no blackjack."""
    hole: str | None = None
    """Under HOLE=, the hole card's group."""

    @property
    def best(self) -> Action:
        """The action with the highest EV."""
        return best_action(self.evs)

    @property
    def margin(self) -> Any:
        """The best action's EV less that of the next best, or None if only one is legal."""
        best = self.best
        others = [ev for action, ev in self.evs.items() if action != best]
        return abs(self.evs[best] - max(others)) if others else None

    @property
    def title(self) -> str:
        return f"{self.hand} against {self.up}"

    def _ev_columns(self, action: Action) -> Record:
        ev = figure("ev", self.evs[action])
        return {"action": str(action), **ev, "best": action == self.best}

    def _chance_columns(self, action: Action) -> Record:
        return asdict(self.chances[action]) if self.chances else {}

    def _dealer_ends(self) -> dict[int | str, float]:
        """The dealer's totals with the busts as one. Under PUSH22 a 22 is also listed apart."""
        if self.dealer is None:
            return {}
        highest = 22 if self.context.rules.push_22 else 21
        listed = (end for end in self.dealer if isinstance(end, str) or end <= highest)
        return {end: self.dealer[end] for end in listed} | {"bust": self.dealer.bust}

    def _shown_rows(self) -> list[Record]:
        rows = [self._ev_columns(action) | self._chance_columns(action) for action in self.evs]
        return [{name: row[name] for name in row if name != "hands"} for row in rows]

    def _rows(self) -> list[Record]:
        shared = {
            **figure("margin", self.margin),
            **figure("insurance", self.insurance),
            "left_out": "; ".join(f"{action}: {why}" for action, why in self.left_out.items()),
        }
        dealt = {"hand": self.hand, "up": self.up}
        dealer = {f"dealer_{end}": chance for end, chance in self._dealer_ends().items()}
        return [
            dealt | self._ev_columns(action) | shared | self._chance_columns(action) | dealer
            for action in self.evs
        ]

    def _remarks(self) -> list[str]:
        ahead = "" if self.margin is None else f", by {float(self.margin):.6f}"
        remarks = [f"Best: {self.best}{ahead}"]
        if self.insurance is not None:
            remarks.append(f"Insurance: {float(self.insurance):+.6f} for each unit bet on it")
        remarks += [f"Left out: {action}, as {why}" for action, why in self.left_out.items()]
        return remarks + self._remarks_on_chances()

    def _remarks_on_chances(self) -> list[str]:
        if not self.chances:
            return []
        remarks = ["Win, push and lose add up to 1. A bust is one way to lose."]
        if split := self.chances.get(Action.SPLIT):
            remarks.append(
                f"A split's chances are for each of its hands, {split.hands:.3f} on average."
            )
        if self.dealer is None:
            return [*remarks, f"Left out: the dealer's totals, as {WHY_LEFT_OUT}"]
        ends = ", ".join(f"{end}: {p:.6f}" for end, p in self._dealer_ends().items() if p)
        return [*remarks, f"The dealer ends on {ends}", *self.dealer._remarks()]


@dataclass(frozen=True, repr=False)
class SwitchEVs(Result):
    """The EV of two hands together after the peek, as dealt ("keep") and swapped ("switch")."""

    first: str
    second: str
    up: str
    evs: Mapping[str, Any]
    context: Context

    @property
    def best(self) -> str:
        """The better choice. A tie keeps the hands as they are."""
        gain = self.evs["switch"] - self.evs["keep"]
        return "switch" if gain > (TIE if isinstance(gain, float) else 0) else "keep"

    @property
    def margin(self) -> Any:
        """How far the better choice is ahead."""
        return abs(self.evs["switch"] - self.evs["keep"])

    @property
    def title(self) -> str:
        return f"{self.first} and {self.second} against {self.up}"

    def _shown_rows(self) -> list[Record]:
        return [
            {"choice": choice, **figure("ev", ev), "best": choice == self.best}
            for choice, ev in self.evs.items()
        ]

    def _rows(self) -> list[Record]:
        dealt = {"first": self.first, "second": self.second, "up": self.up}
        return [dealt | row | figure("margin", self.margin) for row in self._shown_rows()]

    def _remarks(self) -> list[str]:
        return [f"Best: {self.best}, by {float(self.margin):.6f}"]


@dataclass(frozen=True, repr=False)
class Edge(Result):
    """A round's EV per initial bet, overall and by the dealer's up-card."""

    ev: Any
    by_up: Mapping[str, Any]
    """The EV given the up-card, before the player's cards are known."""
    up_chances: Mapping[str, Any]
    context: Context

    @property
    def house_edge(self) -> Any:
        """The player's expected loss per initial bet."""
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
    """The action with the highest EV. A tie goes to the one that comes first in `ACTIONS`."""
    highest = max(evs.values())
    tolerance = TIE if isinstance(highest, float) else 0
    return next(
        action for action in ACTIONS if action in evs and evs[action] >= highest - tolerance
    )
