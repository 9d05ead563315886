"""BB1: a dealer's blackjack takes one bet from the two hands of a split together, not one each.

That is the one pay that is not a sum over the hands. The graph has each hand that is left lose one
bet, so a bet comes back wherever both are left and the dealer has blackjack.
"""

from functools import lru_cache

import numpy as np

from bjmath.engine.graph.forward import forward_pass
from bjmath.engine.graph.hands import ACE_INDEX, HAND_CODES, TEN_INDEX, TWO_CARDS, counts_of
from bjmath.engine.graph.states import NATURAL, start_from
from bjmath.engine.rules.compiling import CompiledRules
from bjmath.engine.rules.showdown import BUST_TOTAL
from bjmath.engine.shoes.weights import ShoeWeights
from bjmath.engine.splits.together import distinct_sums
from bjmath.model.actions import STAND

UPS_OF_BLACKJACK = [ACE_INDEX, TEN_INDEX]


def chance_both_are_left(
    rules: CompiledRules, shoe: ShoeWeights, pair: int, up: int, choice: np.ndarray
) -> float:
    """The weight of the rounds in which a bet comes back, if the hands play choice[state, up]."""
    codes, orders = both_left(rules, pair, up, choice)
    return float(orders @ shoe.weights(counts_of(codes))) if len(codes) else 0.0


def both_left(
    rules: CompiledRules, pair: int, up: int, choice: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The codes of the multisets that those rounds deal, and the orders of each."""
    if not (rules.shares_loss and up in UPS_OF_BLACKJACK):
        return np.empty(0, np.int64), np.empty(0)
    graph, start = rules.graph, start_from(rules.split_state[pair, 0, TWO_CARDS[pair]])
    steps = forward_pass(graph, choice, start, 1 << up)
    hands, loses = graph.hand[steps.states], graph.nets[steps.payoffs(graph), 1, NATURAL, up] < 0
    is_left = (steps.actions == STAND) & (rules.total[hands] < BUST_TOTAL) & loses
    return _two_such_hands(np.bincount(hands[is_left], steps.orders()[is_left, up]).tobytes())


@lru_cache(maxsize=64)  # Most shoes play a split hand alike.
def _two_such_hands(orders_by_hand: bytes) -> tuple[np.ndarray, np.ndarray]:
    orders = np.frombuffer(orders_by_hand)
    codes, orders = HAND_CODES[np.flatnonzero(orders)], orders[orders != 0]
    both, place = distinct_sums(codes, codes + HAND_CODES[TWO_CARDS[ACE_INDEX, TEN_INDEX]])
    return both, np.bincount(place.ravel(), np.outer(orders, orders).ravel())
