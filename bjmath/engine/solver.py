"""Every exact figure of one game and shoe, with the work kept between questions."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain, count
from typing import Any

import numpy as np

from bjmath.engine.dealer.odds import dealer_odds, dealer_odds_by_cards
from bjmath.engine.figures import basic_strategy, insurance, switching, variance, wagers
from bjmath.engine.figures.chart_cells import CellEVs, cell_evs
from bjmath.engine.figures.choices import (
    CompositionChoices,
    choices_of_one_hand,
    choices_of_two_hands,
)
from bjmath.engine.figures.one_hand import OneHand
from bjmath.engine.figures.read_only import read_only
from bjmath.engine.figures.variance import ExactOutcomes
from bjmath.engine.figures.whole_round import Play, ev_of, shares_by_up_card
from bjmath.engine.graph.hands import ACE_INDEX, ONE_CARD, hand_of
from bjmath.engine.play.running_out import limits_in_doubt, pips_that_suffice
from bjmath.engine.play.strategies import Policy, policy_of
from bjmath.engine.play.values import StrategyValues
from bjmath.engine.play.weighed_shoe import WeighedShoe
from bjmath.engine.rules import stakes
from bjmath.engine.rules.compiling import CompiledRules, compile_views
from bjmath.engine.shoes.counted import weights_of
from bjmath.model.actions import ACTIONS, Action
from bjmath.model.answers import DealerOdds, DealerOddsByCards, Edge, HandEVs, SwitchEVs
from bjmath.model.cards import RANKS, UP_CARDS, Cards, Known, tally
from bjmath.model.chart import Chart
from bjmath.model.chart.layout import Place
from bjmath.model.errors import InputError
from bjmath.model.frozen import FrozenMap
from bjmath.model.questions.dealer import DealerQuestion
from bjmath.model.questions.hand import HandQuestion
from bjmath.model.questions.round import ANY_ROUND, RoundQuestion
from bjmath.model.questions.switch import SwitchQuestion
from bjmath.model.result import Context
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe

_STRATEGIES_KEPT = 4
_HANDS_ANSWERED_ALONE = 4


@dataclass
class _Work:
    """What has been worked out for one strategy."""

    by_view: dict[int, StrategyValues] = field(default_factory=dict)
    two_hands: switching.TwoHands | None = None
    outcomes: ExactOutcomes | None = None


class Solver:
    """The engine for one game. It is safe to use from several threads.

    A strategy is given as a `chart`, or as None for the composition strategy. That is the one of
    this shoe, unless the policy of each view is `fixed`.
    """

    def __init__(self, rules: Rules, shoe: Shoe, fixed: Sequence[Policy] = ()) -> None:
        self._given_rules, self._shoe, self._fixed = rules, weights_of(shoe), fixed
        self._suits = shoe.suits
        self._lock = threading.RLock()
        self._basic_chart: Chart | None = None
        self._hands_asked = count(1)
        self._weighed: dict[int, WeighedShoe] = {}
        self._by_strategy: dict[Chart | None, _Work] = {}

    def dealer_odds(self, question: DealerQuestion) -> DealerOdds:
        """The dealer's final totals."""
        return dealer_odds(question, self._shoe)

    def dealer_odds_by_cards(self, question: DealerQuestion) -> DealerOddsByCards:
        """The dealer's final totals, each by its number of cards."""
        return dealer_odds_by_cards(question, self._shoe)

    def chances_of_drawing(self, multisets: Sequence[Cards]) -> tuple[float, ...]:
        """The probability that the next cards are each of these, in one given order."""
        return tuple(self._shoe.weights(np.array(list(map(tally, multisets)))).tolist())

    def insurance_ev(self, seen: Cards, hole: Cards = ()) -> float:
        """The EV of a unit of insurance with `seen` out, given any group of the `hole` card."""
        return insurance.insurance_ev(self._shoe, seen, hole)

    def hand_evs(
        self, question: HandQuestion, chart: Chart | None, strategy_name: str, chances: bool = False
    ) -> HandEVs:
        """The EV of each action for one hand, and if asked its probabilities of winning."""
        policies = self._policies(chart)
        if self._answers_alone(question):
            return OneHand(question, self._shoe, policies).evs(strategy_name, chances)
        with self._lock:
            hand = OneHand(question, self._shoe, policies, partial(self._values_in, chart=chart))
            return hand.evs(strategy_name, chances)

    def switch_evs(self, question: SwitchQuestion, chart: Chart | None, name: str) -> SwitchEVs:
        """The EVs of keeping and of switching two hands."""
        policy = policy_of(self._rules, chart)
        return switching.switch_evs(question, self._rules, self._shoe, policy, name)

    def switch_choices(self, chart: Chart | None) -> np.ndarray:
        """[a, b, c, d, up]: whether the strategy switches the hands of ranks a,b and c,d."""
        with self._lock:
            return read_only(self._two_hands(chart).switches)

    def ev(self, chart: Chart | None, question: RoundQuestion = ANY_ROUND) -> float:
        """A round's EV."""
        if question != ANY_ROUND:
            shares, chances = self._by_up_card(chart, question)
            return float(shares.sum() / chances.sum())
        with self._lock:
            if self._rules.has_two_hands:
                return float(self._two_hands(chart).ev_shares.sum())
            return ev_of(self._values(chart))

    def leaves_out_actions(self, chart: Chart | None) -> bool:
        """Whether a round can bring a hand with an action that could run out of cards."""
        if self._rules.has_two_hands or self._shoe.least_pips >= pips_that_suffice(hands=2):
            return False  # Under SWITCH a shoe that might run out is refused.
        with self._lock:
            return any(values.leaves_out_actions() for values in self._values(chart))

    def lower_split_limits(
        self, chart: Chart | None, also: tuple[int, Known] | None = None
    ) -> dict[tuple[int, Known], int]:
        """The most hands of each split that the shoe holds below the rules' limit.

        A split is a pair's pips and what is known of the dealer's cards. These are the
        splits that the strategy makes, and `also` one more.
        """
        in_doubt = (limits_in_doubt(self._rules, self._shoe, n) for n in self._rules.splittable)
        if self._rules.has_two_hands or not any(in_doubt):
            return {}
        found: dict[tuple[int, Known], int] = {}
        with self._lock:
            for values in self._values(chart):
                known = values.rules.dealer.known
                values.choice()
                if also and also[1] in known:
                    values.value_splits([also[0] - 1], [known.index(also[1])])
                found |= {(n + 1, known[up]): most for (n, up), most in values.lower_limits.items()}
        return found

    def edge(self, chart: Chart | None, question: RoundQuestion, context: Context) -> Edge:
        """A round's EV, overall and by the dealer's first card."""
        shares, chances = self._by_up_card(chart, question)
        ups = {up: RANKS.index(up) for up in UP_CARDS if chances[RANKS.index(up)] > 0}
        by_up = FrozenMap({up: float(shares[at] / chances[at]) for up, at in ups.items()})
        chances = chances / chances.sum() if question.first_card else chances
        up_chances = FrozenMap({up: float(chances[at]) for up, at in ups.items()})
        return Edge(self.ev(chart, question), by_up, up_chances, context)

    def _by_up_card(
        self, chart: Chart | None, question: RoundQuestion
    ) -> tuple[np.ndarray, np.ndarray]:
        """[rank]: what the rounds that are asked about add to the EV, and their probability."""
        first_card, insure = question
        with self._lock:
            if self._rules.has_two_hands:
                shares = self._two_hands(chart).ev_shares.copy()
            else:
                shares = shares_by_up_card(self._values(chart), first_card)
        if insure:
            gain = insurance.worth_of_insuring(self._given_rules, self._shoe, first_card)
            shares[ACE_INDEX] += gain
        seen = ONE_CARD[first_card - 1] if first_card else 0
        return shares, self._shoe.weights(ONE_CARD + seen)

    def basic_chart(self, context: Context) -> Chart:
        """Basic strategy. It is found once, and keeps the first `context`."""
        with self._lock:
            if self._basic_chart is None:
                views = list(map(self._weighed_shoe, range(len(self._views))))
                self._basic_chart = basic_strategy.basic_chart(views, context)
            return self._basic_chart

    def exceptions(self, chart: Chart) -> tuple[Mapping[str, Any], ...]:
        """A record for each unsplit hand on which the composition strategy beats `chart`."""
        with self._lock:
            found = map(basic_strategy.exceptions, self._values(None), self._values(chart))
            return tuple(map(FrozenMap, chain.from_iterable(found)))

    def cell_evs(self, chart: Chart) -> Mapping[Place, CellEVs]:
        """The EVs in each cell when `chart` is played."""
        with self._lock:
            cells = cell_evs(self._values(chart))
        return FrozenMap({place: cell.frozen() for place, cell in cells.items()})

    def variance(self, chart: Chart | None) -> float:
        """The variance of a round's net win."""
        with self._lock:
            if outcomes := self._work_for(chart).outcomes:
                return outcomes.variance
            return variance.variance(self._values_of_one_hand(chart))

    def exact_outcomes(self, chart: Chart | None) -> ExactOutcomes:
        """The distribution of a round's net win, as far as it is exact."""
        with self._lock:
            work, values = self._work_for(chart), self._values_of_one_hand(chart)
            work.outcomes = work.outcomes or variance.exact_outcomes(values)
            return work.outcomes

    def average_wager(self, chart: Chart | None) -> float:
        """The player's own money that a round puts on the table, doubles and splits included."""
        with self._lock:
            return wagers.average_wager(self._values_of_one_hand(chart))

    def composition_choices(self) -> CompositionChoices:
        """What the composition strategy does with every hand."""
        if self._rules.has_two_hands:
            return choices_of_two_hands(self._rules, self._shoe)
        with self._lock:
            return choices_of_one_hand(self._values(None))

    def what_hands_know(self) -> str:
        """What the EVs of hands are conditioned on, in words."""
        if not self._rules.peeks.any():
            return "before any peek"
        if not self._rules.peeks.all():
            return "the dealer has no blackjack where the dealer peeks"
        early = "" if self._rules.ups_after_peek.all() else ", except where surrender is early"
        return f"the dealer has no blackjack{early}"

    def swing_of_round(self) -> float:
        """About how far apart a round's net wins lie."""
        return stakes.swing_of_round(self._rules)

    def swing_of_action(self, cards: Cards, action: Action) -> float:
        """About how far apart the net wins lie after an unsplit hand's action."""
        state = int(self._rules.unsplit_state[hand_of(cards)])
        return stakes.swing_of_action(self._rules, state, ACTIONS.index(action))

    @cached_property
    def _views(self) -> tuple[CompiledRules, ...]:
        return compile_views(self._given_rules, self._suits)

    @property
    def _rules(self) -> CompiledRules:
        """For what is the same in every view."""
        return self._views[0]

    def _answers_alone(self, question: HandQuestion) -> bool:
        """Whether to weigh only what this hand can reach. A pair reaches too much to gain by that,
        and after a few hands it is quicker to weigh them all. The answer is the same either way."""
        if self._weighed or question.cards == question.cards[:1] * 2:
            return False
        return next(self._hands_asked) <= _HANDS_ANSWERED_ALONE

    def _policies(self, chart: Chart | None) -> Sequence[Policy]:
        return self._fixed or [policy_of(view, chart) for view in self._views]

    def _weighed_shoe(self, view: int) -> WeighedShoe:
        if view not in self._weighed:
            self._weighed[view] = WeighedShoe(self._views[view], self._shoe)
        return self._weighed[view]

    def _values_in(self, view: int, chart: Chart | None) -> StrategyValues:
        by_view = self._work_for(chart).by_view
        if view not in by_view:
            weighed = self._weighed_shoe(view)
            by_view[view] = StrategyValues(weighed, self._policies(chart)[view])
        return by_view[view]

    def _values(self, chart: Chart | None) -> list[StrategyValues]:
        return [self._values_in(view, chart) for view in range(len(self._views))]

    def _values_of_one_hand(self, chart: Chart | None) -> list[StrategyValues]:
        if self._rules.has_two_hands:
            raise InputError(
                "under SWITCH the two hands' joint net win is not worked out, so there is no exact "
                "variance or distribution: simulate the game for those"
            )
        return self._values(chart)

    def _two_hands(self, chart: Chart | None) -> switching.TwoHands:
        work = self._work_for(chart)
        work.two_hands = work.two_hands or Play.of(self._views, chart).two_hands(self._shoe)
        return work.two_hands

    def _work_for(self, chart: Chart | None) -> _Work:
        """For use under the lock. The strategies that were used last are kept."""
        self._by_strategy[chart] = work = self._by_strategy.pop(chart, None) or _Work()
        if len(self._by_strategy) > _STRATEGIES_KEPT:
            del self._by_strategy[next(iter(self._by_strategy))]
        return work
