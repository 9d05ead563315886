"""The average total wager of a round: the initial bet, and all that doubles and splits add to it.

A hand's wager is what it would lose by busting. So the total is a sum over the steps that play on,
of what each adds to that loss (graph/states.py), and a free bet adds nothing. A split takes back
the pair's bet, and each of its hands then places its own.

A blackjack that the dealer peeks at ends the round before any bet is added. With no peek the bets
are made, and they count even where the blackjack then takes only the original one.
"""

from collections.abc import Sequence

import numpy as np

from bjmath.engine.dealer.hands import hands_past_peek
from bjmath.engine.graph.forward import Steps, forward_pass
from bjmath.engine.graph.hands import COUNTS, N_RANKS, PAIRS
from bjmath.engine.graph.states import ENDS_HAND, LOST, NO_ACTION, PLACE_BET, HandGraph
from bjmath.engine.play.values import StrategyValues
from bjmath.engine.resplits.other_hands import SplitHand
from bjmath.engine.shoes.weights import SplitClasses, grouping
from bjmath.engine.splits.starts import split_starts
from bjmath.model.actions import SPLIT


def average_wager(views: Sequence[StrategyValues]) -> float:
    """The player's own money that a round puts on the table, in initial bets."""
    total = 1.0
    for values in views:
        values.ev()  # This refuses a shoe that is too small.
        rules, weighed, steps = values.rules, values.weighed, values.unsplit_steps()
        weights = weighed.weight_at_choice(rules.graph.hand[steps.states], rules.peeks)
        total += (_bets_added(rules.graph, steps) * weights)[steps.actions != PLACE_BET].sum()
        is_split = (values.choice()[rules.pair_states] == SPLIT) & weighed.gets_a_turn(PAIRS)
        total += sum(_split_wager(values, *each) for each in np.argwhere(is_split).tolist())
    return float(total)


def _bets_added(graph: HandGraph, steps: Steps) -> np.ndarray:
    """[step, up]: what the step adds to the hand's wager, times its orders."""
    plays_on = steps.actions == PLACE_BET
    chosen = ~plays_on & (steps.actions != NO_ACTION)
    plays_on[chosen] = graph.leads_to[steps.states[chosen], steps.actions[chosen]] != ENDS_HAND
    before, after = graph.nets[steps.payoffs(graph), :, LOST].swapaxes(0, 1)
    return plays_on[:, None] * (before - after) * steps.orders()


def _split_wager(values: StrategyValues, pair: int, up: int) -> float:
    """What the hands of one split add to the average wager."""
    rules, total = values.rules, 0.0
    dealers_cards, orders = hands_past_peek(rules.dealer, up, rules.peeks[up])
    for hand, start in split_starts(rules, pair).items():
        steps = forward_pass(rules.graph, values.split_choice(pair), start, 1 << up)
        added = _bets_added(rules.graph, steps)[:, up]
        if len(betting := np.flatnonzero(added)):
            cards = COUNTS[rules.graph.hand[steps.states[betting]], None] + dealers_cards
            weights = _split_weights(values, pair, up, hand, cards.reshape(-1, N_RANKS))
            total += added[betting] @ weights.reshape(len(betting), -1) @ orders
    return total


def _split_weights(
    values: StrategyValues, pair: int, up: int, hand: SplitHand, cards: np.ndarray
) -> np.ndarray:
    """The weight of each of cards[row, rank], with the factor for the split's other hands."""
    shoe, most_hands = values.shoe, values.most_hands(pair, up)
    classes = np.column_stack([cards @ grouping(shoe.groups), cards[:, pair]])
    limits = np.where(np.arange(N_RANKS) == pair, float(most_hands), 0)
    factors = shoe.split_class_factors(SplitClasses.of_pair(classes, pair), limits, hand.which)
    return shoe.falling[np.arange(N_RANKS), cards].prod(axis=1) * factors[hand.kind]
