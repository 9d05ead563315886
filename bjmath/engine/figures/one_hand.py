"""One hand against what the dealer shows: each action's EV, and its probabilities of winning.

Known suits change only the probabilities of the bonuses, so the rules are compiled again with them.
A split parts the two cards: each goes on in one hand, and any further hands have unknown suits.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from bjmath.engine.dealer.odds import dealer_odds
from bjmath.engine.figures.insurance import insurance_ev
from bjmath.engine.graph.backward import RUNS_OUT
from bjmath.engine.graph.forward import forward_pass
from bjmath.engine.graph.hands import PAIRS, SINGLES, hand_of
from bjmath.engine.graph.states import ANY_VERDICT, LOST, NATURAL, PLACE_BET, start_from
from bjmath.engine.play.strategies import Policy
from bjmath.engine.play.values import StrategyValues
from bjmath.engine.play.weighed_shoe import WeighedShoe
from bjmath.engine.resplits.other_hands import Which
from bjmath.engine.rules.compiling import (
    CompiledRules,
    compile_views,
    for_resplit,
    judged_alone,
    locate,
)
from bjmath.engine.rules.events import EVENTS, PLAYED, UNBUSTED, counting_rules
from bjmath.engine.rules.histories import state_asked_about
from bjmath.engine.shoes.weights import ShoeWeights
from bjmath.engine.splits.starts import hand_groups
from bjmath.model.actions import ACTIONS, SPLIT, STAND, Action
from bjmath.model.answers import ActionChances, DealerOdds, HandEVs
from bjmath.model.cards import Cards, tally
from bjmath.model.errors import OutOfCardsError
from bjmath.model.frozen import FrozenMap
from bjmath.model.questions import certain_blackjack
from bjmath.model.questions.dealer import DealerQuestion
from bjmath.model.questions.hand import HandQuestion

LegalEVs = dict[Action, float | None]
"""Each legal action's EV, or None where it can run out of cards."""

_ROUNDING = 1e-14  # Some probabilities are differences, so one this near to 0 or 1 is just that.


class OneHand:
    """The hand of a question, played on from `shoe` by policies[view].

    `known` may give the strategy's values for the whole of a view. It saves work, and is not used
    for a hand that has suits or comes of a split.
    """

    def __init__(
        self,
        question: HandQuestion,
        shoe: ShoeWeights,
        policies: Sequence[Policy],
        known: Callable[[int], StrategyValues] | None = None,
    ) -> None:
        self._question, self._whole_shoe = question, shoe
        views = compile_views(question.rules, question.shoe.suits)
        self._view, self._up = locate(views, question.known)
        self._policy, self._rules = policies[self._view], views[self._view]
        if question.typed:
            self._rules = self._rules_if_holding(*range(len(question.cards)))
        self._hand, self._pair = hand_of(question.cards), question.cards[0] - 1
        self._state = state_asked_about(self._rules, question)
        self._after_peek = ups_after_peek(self._rules, self._state)[self._up]
        self._is_as_dealt = not (question.splits or question.typed)
        if known and self._is_as_dealt:
            self._values = known(self._view)
        else:
            self._values = self._values_under(
                judged_alone(self._rules) if question.splits else self._rules
            )
        self._weighed = self._values.weighed

    def evs(self, strategy_name: str, chances: bool = False) -> HandEVs:
        """The answer, and with `chances` each action's probabilities and the dealer's totals."""
        question, most_hands = self._question, None
        if self._may_split:
            limit = self._split.most_hands(self._pair, self._up)
            most_hands = int(limit) if limit < self._split.rules.most_hands[self._pair] else None
        evs = evs_in(self._values, self._state, self._up, self._after_peek)
        if self._may_split and not self._is_as_dealt:
            evs[Action.SPLIT] = self._split_ev()
        if question.splits and question.is_first:
            left = self._left_with_pair()
            evs = {action: ev if ev is None else ev + left for action, ev in evs.items()}
        answer = question.answer(
            evs,
            after_peek=self._after_peek,
            insurance=self._insurance() if question.insurable else None,
            strategy=strategy_name,
            most_hands=most_hands,
        )
        if not chances:
            return answer
        by_action = FrozenMap((action, self._chances(action)) for action in answer.evs)
        return replace(answer, chances=by_action, dealer=self._dealer_totals())

    def _insurance(self) -> float:
        return insurance_ev(self._whole_shoe, self._question.seen, self._question.hole)

    @property
    def _may_split(self) -> bool:
        if self._question.splits:
            most_hands = self._rules.most_hands[self._pair]
            return self._hand == PAIRS[self._pair] and self._question.splits + 1 < most_hands
        return bool(self._rules.graph.legal[self._state, SPLIT])

    @cached_property
    def _split(self) -> StrategyValues:
        """The play of the pair as if it had just been dealt, with no suits."""
        values = self._values if self._is_as_dealt else self._values_under(self._rules_to_split())
        values.value_split(self._pair, check_ups=[self._up])
        return values

    def _split_ev(self) -> float | None:
        state = self._split.rules.pair_states[self._pair]
        if (ev := evs_in(self._split, state, self._up, self._after_peek)[Action.SPLIT]) is None:
            return None
        if self._question.typed:
            ev += self._worth_of_suits(lambda rules: rules) / self._weight()
        return ev - self._left_with_pair() if self._question.splits else ev

    def _left_with_pair(self) -> float:
        """A blackjack that takes only the original bet leaves that loss with the pair."""
        graph, up = self._rules.graph, self._up
        net = graph.nets[graph.payoff[self._rules.pair_states[self._pair], SPLIT], 1, NATURAL, up]
        natural = 0 if self._after_peek else self._weighed.weights[self._hand, NATURAL, up]
        return float(net * natural / self._weight())

    def _worth_of_suits(self, paying: Callable[[CompiledRules], CompiledRules]) -> float:
        """What a split gains under `paying` because two hands begin with the pair's suits."""

        def value(which: Which, *places: int) -> float:
            rules = paying(self._rules_to_split(*places))
            return self._split.hands_value(rules, self._pair, self._up, which)

        each_hand = (Which.FIRST, Which.SECOND) if self._question.typed else ()
        return sum(value(which, place) - value(which) for place, which in enumerate(each_hand))

    def _chances(self, action: Action) -> ActionChances:
        """The probabilities after an action that is legal and cannot run out of cards."""
        counts = np.zeros(len(EVENTS))
        if self._weighed.gets_a_turn(self._hand)[self._up]:
            counts += [self._count(event, action) for event in EVENTS]
        if self._rules.peeks[self._up] and not self._after_peek:
            # Surrender is early. A blackjack then beats the hand before it can draw or split.
            counts[[PLAYED, UNBUSTED]] += self._weighed.weights[self._hand, NATURAL, self._up]
        _, unbusted, win, push = (counts / counts[PLAYED]).tolist()
        hands = float(counts[PLAYED] / self._weight()) if action == Action.SPLIT else 1.0
        lose, bust = _cleaned(1 - win - push), _cleaned(1 - unbusted)
        return ActionChances(_cleaned(win), _cleaned(push), lose, min(bust, lose), hands)

    def _count(self, event: int, action: Action) -> float:
        """The expected number of hands with that event, times the weight of the cards."""

        def counting(rules: CompiledRules) -> CompiledRules:
            return counting_rules(rules)[event]

        if action == Action.SPLIT:
            rules, split = counting(self._split.rules), (self._pair, self._up)
            each_hand = hand_groups(rules, self._pair)
            unsuited = sum(self._split.hands_value(rules, *split, which) for which in each_hand)
            return unsuited + self._worth_of_suits(counting)
        graph, up = counting(self._rules).graph, self._up
        choice = self._values.choice_so_far().copy()
        choice[self._state, up] = ACTIONS.index(action)
        steps = forward_pass(graph, choice, start_from(np.array([self._state])), 1 << up)
        weights = self._weighed.weights[graph.hand[steps.states], :, up] * steps.orders()[:, [up]]
        return float((graph.gains[steps.payoffs(graph), :, up] * weights).sum())

    def _dealer_totals(self) -> DealerOdds | None:
        """The dealer's totals if the hand stands, or None if the dealer can run out of cards."""
        question = self._question
        asked = DealerQuestion.from_cards(
            question.rules,
            question.shoe,
            question.shown,
            question.cards + question.other_pair_cards,
            self._after_peek,
            int(self._rules.total[self._hand]),
        )
        try:
            return dealer_odds(replace(asked, hole=question.hole), self._whole_shoe)
        except OutOfCardsError:
            return None

    def _weight(self) -> float:
        return float(self._weighed.weight_at_choice(self._hand, self._after_peek)[self._up])

    def _values_under(self, rules: CompiledRules) -> StrategyValues:
        question, shoe = self._question, self._whole_shoe
        if question.splits:
            shoe = shoe.without(np.array(tally(question.other_pair_cards)))
        return values_for_one_hand(rules, shoe, self._policy, question.cards, self._up)

    def _rules_if_holding(self, *places: int) -> CompiledRules:
        """The rules for a hand that has the suits, if any were given, of the cards at `places`."""
        question = self._question
        return compile_views(question.rules, question.suits_if_holding(*places))[self._view]

    def _rules_to_split(self, *places: int) -> CompiledRules:
        question = self._question
        return for_resplit(self._rules_if_holding(*places), question.splits, question.free)


def values_for_one_hand(
    rules: CompiledRules, shoe: ShoeWeights, policy: Policy, cards: Cards, up: int
) -> StrategyValues:
    """Enough for one hand: only the hands that it can become, against one `up`."""
    hand = hand_of(cards)
    holding = SINGLES[cards[0] - 1] if hand in PAIRS else hand
    return StrategyValues(WeighedShoe(rules, shoe, int(holding), 1 << up), policy)


def evs_in(values: StrategyValues, state: int, up: int, after_peek: bool) -> LegalEVs:
    """Turn a state's values into EVs: divide by its weight, and count from its net win if bust.

    A split that has not been valued has the EV NaN.
    """
    graph, weighed = values.rules.graph, values.weighed
    hand, legal = graph.hand.item(state), graph.legal[state].tolist()
    weights, own = (
        weighed.weights[hand, :, up].tolist(),
        values.action_values[:, state, up].tolist(),
    )
    if not weighed.gets_a_turn(hand)[up]:
        if after_peek:
            raise certain_blackjack()
        own = np.maximum(own, 0).tolist()  # The peek ends the round, so no action needs a card.
    per_natural, if_bust = counted_from(values.rules, state, up, after_peek)
    natural = weights[NATURAL]
    weight = weights[ANY_VERDICT] - after_peek * natural
    return {
        action: None if value == RUNS_OUT else (value + per_natural * natural) / weight + if_bust
        for action, value, ups in zip(ACTIONS, own, legal, strict=True)
        if ups >> up & 1
    }


def counted_from(
    rules: CompiledRules, state: int, up: int, after_peek: bool
) -> tuple[float, float]:
    """What a state's values leave out: so much for each blackjack, and its net win if bust."""
    graph = rules.graph
    if_bust = graph.nets[graph.payoff.item(state, PLACE_BET), 1, :, up].tolist()
    if not after_peek:
        return if_bust[NATURAL] - if_bust[LOST], if_bust[LOST]
    # Take out what the hand gains when the peek finds a blackjack, as its own blackjack does.
    gains = graph.gains[graph.payoff.item(state, STAND), :, up].tolist()
    return -(gains[NATURAL] + gains[ANY_VERDICT]), if_bust[LOST]


@lru_cache(maxsize=4096)
def ups_after_peek(rules: CompiledRules, state: int) -> tuple[bool, ...]:
    """Against which up-cards the state chooses knowing that the dealer has no blackjack."""
    return tuple(rules.after_peek(state).tolist())


def _cleaned(chance: float) -> float:
    return 0.0 if chance < _ROUNDING else 1.0 if chance > 1 - _ROUNDING else chance
