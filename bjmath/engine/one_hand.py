"""The EV of each action for one hand, and of insurance."""

from functools import lru_cache

import numpy as np

from bjmath.engine.backward import RUNS_OUT, Solution, backward_pass
from bjmath.engine.graph import ANY_RESULT, LOST, NATURAL, PLACE_BET
from bjmath.engine.hands import ONE_CARD, PAIRS, SINGLES, TEN_INDEX, hand_of
from bjmath.engine.rules.compiling import CompiledRules, for_resplit
from bjmath.engine.rules.histories import state_asked_about
from bjmath.engine.shoe_weights import ShoeWeights
from bjmath.engine.strategies import Policy
from bjmath.engine.strategy_values import StrategyValues
from bjmath.engine.weighed_shoe import WeighedShoe
from bjmath.model.actions import ACTIONS, SPLIT, STAND, Action
from bjmath.model.answers import HandEVs
from bjmath.model.cards import Cards, tally
from bjmath.model.hand_question import HandQuestion
from bjmath.model.questions import certain_blackjack

LegalEVs = dict[Action, float | None]
"""Each legal action's EV, or None where it can run out of cards."""


def insurance_ev(shoe: ShoeWeights, seen: Cards) -> float:
    """The EV of a unit bet at 2 to 1 that the next card is a ten, once `seen` are out."""
    return 3 * float(shoe.without(np.array(tally(seen))).weights(ONE_CARD[[TEN_INDEX]])[0]) - 1


def hand_evs(question: HandQuestion, values: StrategyValues, strategy_name: str) -> HandEVs:
    """The answer for an unsplit hand, from the values of the view that holds its up-card."""
    state, up = state_asked_about(values.rules, question), up_of(values.rules, question)
    after_peek = _ups_after_peek(values.rules, state)[up]
    evs = unsplit_evs(values, state, up, after_peek)
    insurance = insurance_ev(values.shoe, question.seen) if question.insurable else None
    return question.answer(
        evs,
        after_peek=after_peek,
        insurance=insurance,
        strategy=strategy_name,
        most_hands=_lower_limit(values, question, up),
    )


def _lower_limit(values: StrategyValues, question: HandQuestion, up: int) -> int | None:
    """The most hands that the hand's split can make, if that is below the rules' limit."""
    pair = question.cards[0] - 1
    limit = values.most_hands(pair, up)
    is_pair = question.cards == question.cards[:1] * 2
    return int(limit) if is_pair and limit < values.rules.most_hands[pair] else None


def values_for_one_hand(
    rules: CompiledRules, shoe: ShoeWeights, policy: Policy, cards: Cards, up: int
) -> StrategyValues:
    """Enough for one unsplit hand: only the hands that it can become, against one `up`."""
    hand = hand_of(cards)
    holding = SINGLES[cards[0] - 1] if hand in PAIRS else hand
    return StrategyValues(WeighedShoe(rules, shoe, int(holding), 1 << up), policy)


def fresh_hand_evs(
    question: HandQuestion, rules: CompiledRules, shoe: ShoeWeights, policy: Policy, name: str
) -> HandEVs:
    """The answer for any hand, with nothing kept from other questions."""
    up = up_of(rules, question)
    if not question.splits:
        return hand_evs(
            question, values_for_one_hand(rules, shoe, policy, question.cards, up), name
        )
    shoe = shoe.without(np.array(tally(question.other_pair_cards)))
    evs, most_hands = _split_hand_evs(question, rules, shoe, policy, up)
    return question.answer(evs, after_peek=rules.peeks, strategy=name, most_hands=most_hands)


def unsplit_evs(values: StrategyValues, state: int, up: int, after_peek: bool) -> LegalEVs:
    """The EVs in a state of an unsplit hand."""
    graph = values.rules.graph
    hand = int(graph.hand[state])
    if after_peek and not values.weighed.gets_a_turn(hand)[up]:
        raise certain_blackjack()
    if graph.legal[state, SPLIT]:
        values.value_split(PAIRS.tolist().index(hand), check_ups=(up,))
    return _evs(values.weighed, values.action_values, state, up, after_peek)


def up_of(rules: CompiledRules, question: HandQuestion) -> int:
    """The `up` of what the dealer shows, in the view that holds it."""
    return rules.dealer.shown.index(tuple(sorted(question.shown)))


@lru_cache(maxsize=1024)
def _ups_after_peek(rules: CompiledRules, state: int) -> tuple[bool, ...]:
    return tuple(rules.after_peek(state).tolist())


def _split_hand_evs(
    question: HandQuestion, rules: CompiledRules, shoe: ShoeWeights, policy: Policy, up: int
) -> tuple[LegalEVs, int | None]:
    """One hand of a split alone, from a shoe that is already without the other pair cards.

    Beside its EVs comes the `_lower_limit` of any further split.
    """
    pair, hand = question.cards[0] - 1, hand_of(question.cards)
    state, weighed = state_asked_about(rules, question), WeighedShoe(rules, shoe, hand, 1 << up)
    if not weighed.gets_a_turn(hand)[up]:
        raise certain_blackjack()

    # Here every split hand is judged by its own values, not by those of the same cards unsplit.
    graph = rules.graph._replace(judged_as=np.arange(len(rules.graph.hand), dtype=np.uint32))
    solution = Solution.blank(graph)
    solution.action_values[SPLIT, rules.pair_states] = RUNS_OUT
    backward_pass(graph, weighed.showdowns, policy.priorities, weighed.scope.states, solution)
    evs = _evs(weighed, solution.action_values, state, up, rules.peeks)

    # A blackjack that takes only the original bet leaves that loss with the pair.
    natural = 0 if rules.peeks else weighed.weights[hand, NATURAL, up] / weighed.dealt[hand, up]
    with_pair = float(
        natural * graph.nets[graph.payoff[rules.pair_states[pair], SPLIT], 1, NATURAL, up]
    )
    most_hands = None
    if hand == PAIRS[pair] and question.splits + 1 < rules.most_hands[pair]:
        fewer = for_resplit(rules, question.splits, question.free)
        resplit = values_for_one_hand(fewer, shoe, policy, question.cards, up)
        ev = unsplit_evs(resplit, rules.pair_states[pair], up, rules.peeks)[Action.SPLIT]
        evs[Action.SPLIT] = ev if ev is None else ev - with_pair
        most_hands = _lower_limit(resplit, question, up)
    borne = with_pair if question.is_first else 0.0
    return {action: ev if ev is None else ev + borne for action, ev in evs.items()}, most_hands


def _evs(
    weighed: WeighedShoe, action_values: np.ndarray, state: int, up: int, after_peek: bool
) -> LegalEVs:
    """Turn a state's values into EVs: divide by its weight, and count from its net win if bust."""
    graph = weighed.rules.graph
    hand, legal = int(graph.hand[state]), graph.legal[state].tolist()
    actions = [action for action, ups in enumerate(legal) if ups >> up & 1]
    values, natural = action_values[actions, state, up], weighed.weights[hand, NATURAL, up]
    if not after_peek and not weighed.gets_a_turn(hand)[up]:
        values = np.maximum(values, 0)  # The peek ends the round, so no action needs a card.
    if_bust = graph.nets[graph.payoff[state, PLACE_BET], 1, :, up]
    if after_peek:
        # Take out what the hand gains when the peek finds a blackjack, as its own blackjack does.
        gains = graph.gains[graph.payoff[state, STAND], :, up]
        values = values - (gains[NATURAL] + gains[ANY_RESULT]) * natural
    else:
        values = values + (if_bust[NATURAL] - if_bust[LOST]) * natural
    evs = values / (weighed.dealt[hand, up] - after_peek * natural) + if_bust[LOST]
    return {
        ACTIONS[action]: None if ev == RUNS_OUT else ev
        for action, ev in zip(actions, evs.tolist(), strict=True)
    }
