"""The EV of each action for one hand, and of insurance."""

import numpy as np

from bjmath.engine.backward import RUNS_OUT, Solution, backward_pass
from bjmath.engine.graph import ANY_RESULT, LOST, NATURAL, NO_STATE, PLACE_BET
from bjmath.engine.hands import ONE_CARD, PAIRS, SINGLES, TEN_INDEX, hand_of
from bjmath.engine.rules.compiling import CompiledRules
from bjmath.engine.shoe_weights import ShoeWeights
from bjmath.engine.strategies import Policy, best_play
from bjmath.engine.strategy_values import StrategyValues
from bjmath.engine.weighed_shoe import WeighedShoe
from bjmath.model.actions import ACTIONS, SPLIT, STAND, Action
from bjmath.model.answers import HandEVs
from bjmath.model.cards import Cards, tally
from bjmath.model.errors import InputError
from bjmath.model.questions import HandQuestion, certain_blackjack

EVs = dict[Action, float | None]
"""Each legal action's EV, or None where it can run out of cards."""


def insurance_ev(shoe: ShoeWeights, seen: Cards) -> float:
    """The EV of a unit bet at 2 to 1 that the next card is a ten, once `seen` are out."""
    return 3 * float(shoe.without(np.array(tally(seen))).weights(ONE_CARD[[TEN_INDEX]])[0]) - 1


def hand_evs(question: HandQuestion, values: StrategyValues, strategy_name: str) -> HandEVs:
    """The answer for an unsplit hand."""
    state, up = int(values.rules.unsplit_state[hand_of(question.cards)]), question.up - 1
    after_peek = bool(values.rules.after_peek(state)[up])
    evs = _unsplit_evs(question, values, after_peek)
    seen = (*question.cards, question.up)
    insurance = insurance_ev(values.shoe, seen) if question.insurable else None
    return question.answer(evs, after_peek=after_peek, insurance=insurance, strategy=strategy_name)


def values_for_one_hand(
    rules: CompiledRules, shoe: ShoeWeights, policy: Policy, question: HandQuestion
) -> StrategyValues:
    """Enough for `hand_evs`: only the hands that this one can become, against its up-card."""
    hand = hand_of(question.cards)
    holding = SINGLES[question.cards[0] - 1] if hand in PAIRS else hand
    return StrategyValues(WeighedShoe(rules, shoe, int(holding), 1 << question.up - 1), policy)


def split_hand_evs(
    question: HandQuestion, rules: CompiledRules, shoe: ShoeWeights, hands: int, is_first: bool
) -> HandEVs:
    """The answer for one of the `hands` that a split has made so far, with the best play after.

    The question's first card is the pair's, and `shoe` is already without the other hands' cards.
    Where a dealer's blackjack takes only the original bet, the hand that `is_first` bears the loss.
    """
    pair, hand, up = question.cards[0] - 1, hand_of(question.cards), question.up - 1
    state = int(rules.split_state[pair, hand])
    if state == NO_STATE:
        raise InputError("under these rules no split hand can come to hold those cards")
    weighed = WeighedShoe(rules, shoe, hand, 1 << up)
    if not weighed.gets_a_turn(hand)[up]:
        raise certain_blackjack()

    # Here every split hand is judged by its own values, not by those of the same cards unsplit.
    graph = rules.graph._replace(judged_as=np.arange(len(rules.graph.hand), dtype=np.uint32))
    solution, priorities = Solution.blank(graph), best_play(rules).priorities
    solution.action_values[SPLIT, rules.pair_states] = RUNS_OUT
    backward_pass(graph, weighed.showdowns, priorities, weighed.scope.states, solution)
    evs = _evs(weighed, solution.action_values, state, up, rules.peeks)

    if hand == PAIRS[pair] and hands < rules.most_hands[pair]:
        fewer = rules.with_split_limit(rules.most_hands[pair] - hands + 1)
        resplit = values_for_one_hand(fewer, shoe, best_play(fewer), question)
        evs[Action.SPLIT] = _unsplit_evs(question, resplit, rules.peeks)[Action.SPLIT]
    if not (is_first or rules.peeks):
        # The EVs so far count the original bet as this hand's.
        bust_nets = graph.nets[graph.payoff[state, PLACE_BET], 1, :, up]
        chance = weighed.weights[NATURAL, hand, up] / weighed.dealt[hand, up]
        spared = float(chance * (bust_nets[NATURAL] - bust_nets[LOST]))
        evs = {action: ev if ev is None else ev + spared for action, ev in evs.items()}
    return question.answer(evs, after_peek=rules.peeks)


def _unsplit_evs(question: HandQuestion, values: StrategyValues, after_peek: bool) -> EVs:
    rules, hand, up = values.rules, hand_of(question.cards), question.up - 1
    state = int(rules.unsplit_state[hand])
    if after_peek and not values.weighed.gets_a_turn(hand)[up]:
        raise certain_blackjack()
    if rules.graph.legal[state, SPLIT]:
        values.value_split(question.cards[0] - 1, check_ups=(up,))
    return _evs(values.weighed, values.action_values, state, up, after_peek)


def _evs(
    weighed: WeighedShoe, action_values: np.ndarray, state: int, up: int, after_peek: bool
) -> EVs:
    """Turn a state's values into EVs: divide by its weight, and count from its net win if bust."""
    graph = weighed.rules.graph
    hand, actions = int(graph.hand[state]), np.flatnonzero(weighed.rules.is_legal(state)[:, up])
    values = action_values[actions, state, up]
    if not weighed.gets_a_turn(hand)[up]:
        values = np.maximum(values, 0)  # The peek ends the round, so no action needs a card.
    if after_peek:
        # Take out what the hand gains when the peek finds a blackjack, as its own blackjack does.
        gains = graph.gains[graph.payoff[state, STAND], :, up]
        values = values - (gains[NATURAL] + gains[ANY_RESULT]) * weighed.weights[NATURAL, hand, up]
    weight = weighed.weight_at_choice(hand, after_peek)[up]
    if_bust = graph.nets[graph.payoff[state, PLACE_BET], 1, LOST, up]
    return {
        ACTIONS[action]: None if value == RUNS_OUT else float(value / weight + if_bust)
        for action, value in zip(actions, values, strict=True)
    }
