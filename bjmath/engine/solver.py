"""Every exact figure of one game and shoe, with the work kept between questions."""

import threading
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from bjmath.engine import basic_strategy, one_hand, stakes, variance
from bjmath.engine.chart_cells import CellEVs, cell_evs
from bjmath.engine.counted.weights import weights_of
from bjmath.engine.dealer.odds import dealer_odds
from bjmath.engine.graph import NO_STATE
from bjmath.engine.hands import COUNTS, ONE_CARD, hand_of
from bjmath.engine.read_only import read_only
from bjmath.engine.rules.compiling import CompiledRules, compile_rules
from bjmath.engine.strategies import policy_of
from bjmath.engine.strategy_values import StrategyValues
from bjmath.engine.variance import ExactOutcomes
from bjmath.engine.weighed_shoe import WeighedShoe
from bjmath.model.actions import ACTIONS, STAND, Action
from bjmath.model.answers import DealerOdds, Edge, HandEVs
from bjmath.model.cards import RANKS, UP_CARDS, Cards
from bjmath.model.chart import Chart
from bjmath.model.chart_layout import Place
from bjmath.model.frozen import FrozenMap
from bjmath.model.questions import DealerQuestion, HandQuestion
from bjmath.model.result import Context
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe

_STRATEGIES_KEPT = 4


class CompositionChoices(NamedTuple):
    """The composition strategy as data."""

    counts: np.ndarray
    """counts[hand, rank]"""
    choices: np.ndarray
    """choices[0 if unsplit or else the pips of the pair that was split, hand, up] is the position
    of an action in `ACTIONS`, or -1 where every action can run out of cards."""


class Solver:
    """The engine for one game. It is safe to use from several threads.

    A strategy is given as a `chart`, or as None for the composition strategy.
    """

    def __init__(self, rules: Rules, shoe: Shoe) -> None:
        self._given_rules, self._shoe = rules, weights_of(shoe)
        self._lock = threading.RLock()
        self._weighed: WeighedShoe | None = None
        self._basic_chart: Chart | None = None
        self._by_strategy: dict[Chart | None, StrategyValues] = {}

    def dealer_odds(self, question: DealerQuestion) -> DealerOdds:
        """The dealer's final totals."""
        return dealer_odds(question, self._shoe)

    def insurance_ev(self, seen: Cards) -> float:
        """The EV of a unit of insurance, once the cards `seen` and no others are out."""
        return one_hand.insurance_ev(self._shoe, seen)

    def hand_evs(self, question: HandQuestion, chart: Chart | None, strategy_name: str) -> HandEVs:
        """The EV of each action for an unsplit hand."""
        with self._lock:
            return one_hand.hand_evs(question, self._values(chart), strategy_name)

    def split_hand_evs(self, question: HandQuestion, hands: int, is_first: bool) -> HandEVs:
        """The EV of each action for one of a split's `hands` alone, with the best play afterwards.

        The question's first card is the pair's, and the shoe is without the other hands' cards.
        """
        return one_hand.split_hand_evs(question, self._rules, self._shoe, hands, is_first)

    def ev(self, chart: Chart | None) -> float:
        """A round's EV."""
        with self._lock:
            return self._values(chart).ev()

    def edge(self, chart: Chart | None, context: Context) -> Edge:
        """A round's EV, overall and by up-card."""
        with self._lock:
            shares, ev = self._values(chart).ev_shares().tolist(), self.ev(chart)
        chances = self._shoe.weights(ONE_CARD).tolist()
        ups = {up: RANKS.index(up) for up in UP_CARDS if chances[RANKS.index(up)] > 0}
        by_up = FrozenMap({up: shares[at] / chances[at] for up, at in ups.items()})
        return Edge(ev, by_up, FrozenMap({up: chances[at] for up, at in ups.items()}), context)

    def basic_chart(self, context: Context) -> Chart:
        """Basic strategy. It is found once, and keeps the first `context`."""
        with self._lock:
            if self._basic_chart is None:
                self._basic_chart = basic_strategy.basic_chart(self._weighed_shoe(), context)
            return self._basic_chart

    def exceptions(self, chart: Chart) -> tuple[Mapping[str, Any], ...]:
        """A record for each unsplit hand on which the composition strategy beats `chart`."""
        with self._lock:
            found = basic_strategy.exceptions(self._values(None), self._values(chart))
            return tuple(map(FrozenMap, found))

    def cell_evs(self, chart: Chart) -> Mapping[Place, CellEVs]:
        """The EVs in each cell when `chart` is played."""
        with self._lock:
            return FrozenMap(cell_evs(self._values(chart)))

    def variance(self, chart: Chart | None) -> float:
        """The variance of a round's net win."""
        with self._lock:
            return variance.variance(self._values(chart))

    def exact_outcomes(self, chart: Chart | None) -> ExactOutcomes:
        """The distribution of a round's net win, as far as it is exact."""
        with self._lock:
            return variance.exact_outcomes(self._values(chart))

    def composition_choices(self) -> CompositionChoices:
        """What the composition strategy does with every hand."""
        with self._lock:
            by_state = self._values(None).all_choices()
        states = np.vstack([self._rules.unsplit_state, self._rules.split_state])[:, :, None]
        choices = np.where(states == NO_STATE, STAND, np.take_along_axis(by_state, states, axis=1))
        return CompositionChoices(read_only(COUNTS), read_only(choices))

    def what_hands_know(self) -> str:
        """What the EVs of hands are conditioned on, in words."""
        if not self._rules.peeks:
            return "before any peek"
        early = "" if self._rules.ups_after_peek.all() else ", except where surrender is early"
        return f"the dealer has no blackjack{early}"

    def swing_of_round(self) -> float:
        """About how far apart a round's net wins lie."""
        return stakes.swing_of_round(self._rules.graph)

    def swing_of_action(self, cards: Cards, action: Action) -> float:
        """About how far apart the net wins lie after an unsplit hand's action."""
        state = int(self._rules.unsplit_state[hand_of(cards)])
        return stakes.swing_of_action(self._rules.graph, state, ACTIONS.index(action))

    @cached_property
    def _rules(self) -> CompiledRules:
        return compile_rules(self._given_rules)

    def _weighed_shoe(self) -> WeighedShoe:
        if self._weighed is None:
            self._weighed = WeighedShoe(self._rules, self._shoe)
        return self._weighed

    def _values(self, chart: Chart | None) -> StrategyValues:
        """For use under the lock. The strategies that were used last are kept."""
        values = self._by_strategy.pop(chart, None)
        if values is None:
            values = StrategyValues(self._weighed_shoe(), policy_of(self._rules, chart))
        self._by_strategy[chart] = values
        if len(self._by_strategy) > _STRATEGIES_KEPT:
            del self._by_strategy[next(iter(self._by_strategy))]
        return values
