"""How much money a hand can put at stake, as the graph's payoffs tell it."""

import numpy as np

from bjmath.engine.graph import ENDS_HAND, NO_STATE, PLACE_BET, SPLITS_HAND, HandGraph
from bjmath.engine.hands import SIZES


def split_hand_nets(graph: HandGraph) -> np.ndarray:
    """Every net win that one hand of a split can have."""
    is_split = graph.judged_as != np.arange(len(graph.hand))
    return _nets_of(graph, graph.payoff[is_split])


def swing_of_round(graph: HandGraph) -> float:
    """About how far apart a round's net wins lie. A split counts as two hands."""
    return max(_swing(_nets_of(graph, graph.payoff)), 2 * _swing(split_hand_nets(graph)))


def swing_of_action(graph: HandGraph, state: int, action: int) -> float:
    """The same, once a hand in `state` has taken `action`."""
    situation = graph.leads_to[state, action]
    if situation == SPLITS_HAND:
        return 2 * _swing(split_hand_nets(graph))
    payoffs = graph.payoff[state, [action, PLACE_BET]]
    if situation != ENDS_HAND:
        later = graph.state_of[situation, SIZES[graph.hand[state]] < SIZES]
        payoffs = np.append(payoffs, graph.payoff[later[later != NO_STATE]])
    return _swing(_nets_of(graph, payoffs))


def _nets_of(graph: HandGraph, payoffs: np.ndarray) -> np.ndarray:
    return np.unique(graph.nets[np.unique(payoffs), 1])


def _swing(nets: np.ndarray) -> float:
    """From the largest loss to the largest win, where whatever can be lost can also be won."""
    return float(abs(nets).max() - nets.min())
