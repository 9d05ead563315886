"""The round as data: a graph of the states that a player's hand can be in.

A *state* is a hand's cards together with its *situation*, which is all else that the rules need to
know about it, such as the size of its bet and whether it came from a split. In each state some
actions are legal. An action ends the hand, or draws one card into another state, or splits.

Money is described by *payoffs*. Each state has a net win for the case that the hand busts there,
and an action's payoff says how the action changes it. The change may depend on the *verdict* of the
showdown: WON, PUSHED, NATURAL (the dealer's first two cards make 21), LOST, or any other pay that
the game has (rules/showdown.py):

    action                  net win before   net win after          leads to
    place the bet           0                -1
    hit                     -1               -1                     the same situation
    double                  -1               -2                     a situation with a bet of 2
    stand on a bet of 2     -2               +2 won, 0 pushed, -2   the end of the hand
    surrender               -1               -0.5                   the end of the hand

A hand's net win is therefore the sum of the changes along its path, and a bust needs no entry.

rules/player.py says which actions a game has, and rules/building.py makes the graph from them.
The passes and the kernels know no action by name but standing, hitting and splitting.
"""

from typing import Any, NamedTuple

import numpy as np

from bjmath.engine.graph.hands import OVER_21
from bjmath.engine.graph.up_cards import N_UPS, load_ups
from bjmath.model.actions import ACTIONS
from bjmath.runtime.jit import inline
from bjmath.runtime.vectors import broadcast

N_ACTIONS = len(ACTIONS)
NO_ACTION = -1
"""The choice of a hand whose every action can run out of cards."""
PLACE_BET = N_ACTIONS
"""The step with which every hand begins. It has a payoff as an action has, but is not chosen."""

WON, PUSHED, NATURAL, LOST = range(4)
ANY_VERDICT = LOST
"""Arrays of weights hold the total over all verdicts in LOST's place, since it is cheaper."""

ENDS_HAND, SPLITS_HAND = -1, -2
"""Where an action leads if it draws no card."""
NO_STATE = -1
NO_CHANGE = 0
"""The payoff of an action that moves no money."""


class HandGraph(NamedTuple):
    """A game's states, actions and payoffs, in the form that kernels take."""

    hand: np.ndarray
    """hand[state] is the state's cards."""
    legal: np.ndarray
    """legal[state, action] is the set of up-cards against which the action may be taken."""
    leads_to: np.ndarray
    """leads_to[state, action] is the situation after the draw, or ENDS_HAND or SPLITS_HAND."""
    state_of: np.ndarray
    """state_of[situation, hand] is the state, or NO_STATE if it cannot occur."""
    after_draw: np.ndarray
    """`hands.AFTER_DRAW`, which a kernel must get as an argument."""
    judged_as: np.ndarray
    """judged_as[state] is the state whose values decide this one's choice. It is the state itself,
    except that a split hand chooses as the same cards would unsplit. The judges come first."""
    payoff: np.ndarray
    """payoff[state, action or PLACE_BET] is a row of the arrays below."""
    nets: np.ndarray
    """nets[payoff, 0 for before or 1 for after, verdict, up] is the hand's net win."""
    gains: np.ndarray
    """gains[payoff, verdict, up] is the change in the net win, arranged to multiply weights: under
    ANY_VERDICT the change if the hand loses, and under each other verdict how far it differs."""
    needs_dealer: np.ndarray
    """needs_dealer[payoff] says whether the dealer has to play out a hand to settle it."""


class Start(NamedTuple):
    """The states in which a hand can begin. All have the same number of cards."""

    states: np.ndarray
    orders: np.ndarray
    """orders[position in `states`, up] is the number of orders in which the state is dealt."""


def start_from(states: np.ndarray, orders: np.ndarray | float = 1.0) -> Start:
    """A start in `states`, each dealt in its number of `orders` whatever the up-card."""
    return Start(states.astype(np.intp), np.ones((len(states), N_UPS)) * np.c_[orders])


def as_gains(changes: np.ndarray) -> np.ndarray:
    """`HandGraph.gains`, from changes[..., verdict, up] in the net win."""
    gains = changes - changes[..., [LOST], :]
    gains[..., ANY_VERDICT, :] = changes[..., LOST, :]
    return gains


@inline
def next_state(graph: HandGraph, situation: Any, hand: Any, rank: int) -> int:
    """The state after `hand` draws `rank` into `situation`, or NO_STATE if that busts it."""
    drawn = graph.after_draw[np.uintp(hand), rank]
    return NO_STATE if drawn == OVER_21 else graph.state_of[np.uintp(situation), np.uintp(drawn)]


@inline
def payoff_value(graph: HandGraph, weights: np.ndarray, hand: Any, payoff: Any) -> Any:
    """The value of a hand's payoff against each up-card, given weights[hand, verdict, up]."""
    gains, own_weights = graph.gains[np.uintp(payoff)], weights[hand]
    value = broadcast(0.0)
    for verdict in range(len(gains)):
        value = value + load_ups(gains, verdict) * load_ups(own_weights, verdict)
    return value
