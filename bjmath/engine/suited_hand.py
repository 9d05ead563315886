"""The EVs of one hand whose suits may be known, in a game that pays bonuses for suits.

Known suits change only the probabilities of the bonuses, so the rules are compiled again with them.
A split parts the two cards: each goes on in one hand, and any further hands have unknown suits.
"""

from dataclasses import replace

import numpy as np

from bjmath.engine import one_hand
from bjmath.engine.hands import PAIRS
from bjmath.engine.resplits.other_hands import Turn
from bjmath.engine.rules.compiling import CompiledRules, compile_views, for_resplit
from bjmath.engine.shoe_weights import ShoeWeights
from bjmath.engine.splits.value import prepare_turn
from bjmath.engine.strategies import Policy
from bjmath.model.actions import SPLIT, Action
from bjmath.model.answers import HandEVs
from bjmath.model.cards import tally
from bjmath.model.frozen import FrozenMap
from bjmath.model.hand_question import HandQuestion


def suited_hand_evs(
    question: HandQuestion, view: int, shoe: ShoeWeights, policy: Policy, strategy_name: str
) -> HandEVs:
    """The answer for any hand, with or without suits. Nothing is kept from other questions."""
    whole_hand = range(len(question.cards) if question.typed else 0)
    rules = _rules_if_holding(question, view, *whole_hand)
    answer = one_hand.fresh_hand_evs(question, rules, shoe, policy, strategy_name)
    if not question.typed or Action.SPLIT not in answer.evs:
        return answer
    unknown = _rules_if_holding(question, view)
    split = one_hand.fresh_hand_evs(question, unknown, shoe, policy, strategy_name).evs[
        Action.SPLIT
    ]
    split += _worth_of_pair_suits(question, view, shoe, policy)
    return replace(answer, evs=FrozenMap({**answer.evs, Action.SPLIT: split}))


def _rules_if_holding(question: HandQuestion, view: int, *places: int) -> CompiledRules:
    return compile_views(question.rules, question.suits_if_holding(*places))[view]


def _worth_of_pair_suits(
    question: HandQuestion, view: int, shoe: ShoeWeights, policy: Policy
) -> float:
    """What a split's EV gains because two of its hands begin with cards of the known suits."""

    def if_holding(*places: int) -> CompiledRules:
        rules = _rules_if_holding(question, view, *places)
        return for_resplit(rules, question.splits, question.free)

    unknown, pair = if_holding(), question.cards[0] - 1
    shoe, up = (
        shoe.without(np.array(tally(question.other_pair_cards))),
        one_hand.up_of(unknown, question),
    )
    values = one_hand.values_for_one_hand(unknown, shoe, policy, question.cards, up)
    values.value_split(pair, check_ups=(up,))
    weighed, state = values.weighed, unknown.pair_states[pair]
    play = values.split_choice(pair), values.most_hands(pair, up)

    def value(rules: CompiledRules, turn: Turn) -> float:
        out = np.zeros_like(values.action_values[SPLIT])
        prepare_turn(rules, shoe, weighed.weights, pair, *play, turn)(1 << up, out)
        return out[state, up]

    turns = enumerate((Turn.FIRST, Turn.SECOND))
    gain = sum(value(if_holding(place), turn) - value(unknown, turn) for place, turn in turns)
    return float(gain / weighed.weight_at_choice(PAIRS[pair], unknown.after_peek(state))[up])
