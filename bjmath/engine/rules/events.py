"""Rules that count what happens to hands, in place of paying them.

The expected number of hands that win is the EV of a game that pays 1 for each such hand, played
with the real game's choices. So the graph's payoffs are swapped for ones that count an event, and
the steps are summed as they are for an EV. A split needs no method of its own.
"""

from copy import copy
from functools import lru_cache

import numpy as np

from bjmath.engine.graph.hands import ACE_INDEX, SIZES, TEN_INDEX, TWO_CARDS
from bjmath.engine.graph.states import (
    ENDS_HAND,
    LOST,
    N_ACTIONS,
    NATURAL,
    NO_CHANGE,
    PLACE_BET,
    PUSHED,
    as_gains,
)
from bjmath.engine.rules.compiling import CompiledRules
from bjmath.engine.rules.showdown import BUST_TOTAL, showdown_of
from bjmath.model.actions import STAND

EVENTS = PLAYED, UNBUSTED, WINS, PUSHES = range(4)
"""A hand is played, it ends unbusted, it wins, it pushes. All else follows from these."""


@lru_cache(maxsize=16)
def counting_rules(rules: CompiledRules) -> tuple[CompiledRules, ...]:
    """For each event, the rules with payoffs that pay 1 for it and nothing else.

    Under a peek they pay nothing against a blackjack, since no hand is then played.
    """
    graph = rules.graph
    # The rows of `pays` are NO_CHANGE, placing the bet, and then one for each real payoff and each
    # set of verdicts that can be a hand's ties. A net win of 0 is not enough to make a push, since
    # a lost free bet costs nothing too.
    ties, kind = np.unique(_ties(rules), axis=0, return_inverse=True)
    pays = np.zeros((len(EVENTS), 2 + len(ties) * len(graph.nets), *graph.gains.shape[1:]))
    pays[PLAYED, 1] = pays[UNBUSTED, 2:] = 1
    for mean_payoff in range(len(graph.nets)):
        own = slice(2 + len(ties) * mean_payoff, 2 + len(ties) * (mean_payoff + 1))
        for chance, payoff in rules.payoffs_by_suits(mean_payoff):
            net = graph.nets[payoff, 1]
            pays[WINS, own] += chance * (net > 0)
            pays[PUSHES, own] += chance * (net == 0) * ties[:, :, None]
    pays[:, :, NATURAL] *= ~rules.peeks

    unbusted = rules.total[graph.hand] < BUST_TOTAL
    ends_hand = (graph.legal != 0) & (graph.leads_to == ENDS_HAND) & unbusted[:, None]
    rows = 2 + len(ties) * graph.payoff[:, :N_ACTIONS] + kind.reshape(-1, 1)
    payoffs = np.empty_like(graph.payoff)
    payoffs[:, :N_ACTIONS], payoffs[:, PLACE_BET] = np.where(ends_hand, rows, NO_CHANGE), 1

    def paying(after: np.ndarray) -> CompiledRules:
        nets, gains = np.stack([np.zeros_like(after), after], axis=1), as_gains(after)
        counting = copy(rules)
        counting.graph = graph._replace(
            payoff=payoffs, nets=nets, gains=gains, needs_dealer=np.ones(len(nets), bool)
        )
        return counting

    return tuple(map(paying, pays))


def _ties(rules: CompiledRules) -> np.ndarray:
    """[state, verdict]: whether a net win of 0 is a tie."""
    showdown, graph = showdown_of(rules.rules), rules.graph
    ties = np.zeros((len(graph.hand), graph.gains.shape[1]), bool)
    ties[:, PUSHED], ties[:, NATURAL] = True, _ties_with_natural(rules)
    for verdict, rates in enumerate(showdown.other_rates, LOST + 1):
        ties[:, verdict] = np.array([not rate for rate in rates])[
            showdown.band_of(SIZES[graph.hand])
        ]
    return ties


def _ties_with_natural(rules: CompiledRules) -> np.ndarray:
    """[state]: whether a net win of 0 against a dealer's natural is a tie, and not a free loss."""
    graph, ace_and_ten = rules.graph, TWO_CARDS[ACE_INDEX, TEN_INDEX]
    plain_21 = graph.payoff[rules.plain_state[ace_and_ten], STAND]
    ties = (rules.total[graph.hand] == 21) & (graph.nets[plain_21, 1, NATURAL, 0] == 0)
    ties[rules.unsplit_state[ace_and_ten]] = True
    return ties
