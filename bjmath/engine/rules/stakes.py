"""How much money a hand can put at stake, as the graph's payoffs tell it."""

import numpy as np

from bjmath.engine.graph.hands import SIZES
from bjmath.engine.graph.states import ENDS_HAND, NO_STATE, PLACE_BET, SPLITS_HAND
from bjmath.engine.rules.compiling import CompiledRules


def split_hand_nets(rules: CompiledRules) -> np.ndarray:
    """Every net win that one hand of a split can have."""
    return _nets_of(rules, rules.graph.payoff[rules.n_judges :])


def swing_of_round(rules: CompiledRules) -> float:
    """About how far apart a round's net wins lie. A split counts as two hands."""
    return max(_swing(_nets_of(rules, rules.graph.payoff)), 2 * _swing(split_hand_nets(rules)))


def swing_of_action(rules: CompiledRules, state: int, action: int) -> float:
    """The same, once a hand in `state` has taken `action`."""
    graph = rules.graph
    if graph.leads_to[state, action] == SPLITS_HAND:
        return 2 * _swing(split_hand_nets(rules))
    payoffs = graph.payoff[state, [action, PLACE_BET]]
    if (situation := graph.leads_to[state, action]) != ENDS_HAND:
        later = graph.state_of[situation, SIZES[graph.hand[state]] < SIZES]
        payoffs = np.append(payoffs, graph.payoff[later[later != NO_STATE]])
    return _swing(_nets_of(rules, payoffs))


def _nets_of(rules: CompiledRules, payoffs: np.ndarray) -> np.ndarray:
    made = [row for each in np.unique(payoffs) for _, row in rules.payoffs_by_suits(each)]
    return np.unique(rules.graph.nets[made, 1])


def _swing(nets: np.ndarray) -> float:
    """From the largest loss to the largest win, where whatever can be lost can also be won."""
    return float(abs(nets).max() - nets.min())
