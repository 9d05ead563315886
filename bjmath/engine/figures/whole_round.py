"""A round's EV in any game: the sum over its views, or under SWITCH over the other hand."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bjmath.engine.figures.switching import TwoHands
from bjmath.engine.graph.hands import TWO_CARDS
from bjmath.engine.play.strategies import Policy, policy_of
from bjmath.engine.play.values import StrategyValues
from bjmath.engine.play.weighed_shoe import WeighedShoe
from bjmath.engine.rules.compiling import CompiledRules
from bjmath.engine.shoes.weights import ShoeWeights
from bjmath.model.cards import tally
from bjmath.model.chart import Chart


class Play(NamedTuple):
    """A game and a way to play it, for any shoe."""

    views: Sequence[CompiledRules]
    policies: Sequence[Policy]
    """One for each view."""
    chart: Chart | None

    @classmethod
    def of(cls, views: Sequence[CompiledRules], chart: Chart | None) -> "Play":
        """A chart's play, or with no chart the composition strategy."""
        return cls(views, [policy_of(view, chart) for view in views], chart)

    def values(self, shoe: ShoeWeights) -> list[StrategyValues]:
        """The play of one hand from `shoe`, in each view."""
        both = zip(self.views, self.policies, strict=True)
        return [StrategyValues(WeighedShoe(view, shoe), policy) for view, policy in both]

    def two_hands(self, shoe: ShoeWeights) -> TwoHands:
        """The play of both hands under SWITCH."""
        return TwoHands(self.views[0], shoe, self.policies[0], self.chart)

    def ev(self, shoe: ShoeWeights) -> float:
        """The round's EV."""
        if self.views[0].has_two_hands:
            return float(self.two_hands(shoe).ev_shares.sum())
        return ev_of(self.values(shoe))


def ev_of(views: Sequence[StrategyValues]) -> float:
    """The EV of a round of one hand."""
    return sum(values.ev() for values in views)


def shares_by_up_card(views: Sequence[StrategyValues], first_card: int = 0) -> np.ndarray:
    """[rank]: what the rounds with that first card of the dealer add to the EV.

    With a `first_card`, only those count in which the player's has these pips.
    """

    def of_view(values: StrategyValues) -> np.ndarray:
        if not first_card:
            return values.ev_shares()
        return values.opening_values(values.rules.unsplit_state[TWO_CARDS[first_card - 1]]).sum(0)

    shares = np.concatenate(list(map(of_view, views)))
    shown = np.array([tally(each.shown) for values in views for each in values.rules.dealer.known])
    return shares @ (shown / shown.sum(axis=1, keepdims=True).clip(min=1))
