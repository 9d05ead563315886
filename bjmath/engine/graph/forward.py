"""The forward pass: which states a strategy reaches, and in how many orders of the cards.

The number of orders depends on the strategy alone. Multiplied by the weight of a state's cards, it
is the probability of reaching the state. Splits, the variance, the polynomial, the chart and the
test for running out all start from the steps that this pass lists.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import int64

from bjmath.engine.graph.hands import N_RANKS
from bjmath.engine.graph.states import (
    ENDS_HAND,
    N_ACTIONS,
    NO_ACTION,
    NO_CHANGE,
    NO_STATE,
    PLACE_BET,
    HandGraph,
    Start,
    next_state,
)
from bjmath.engine.graph.up_cards import ALL_UPS, N_UPS, as_flags, load_ups, store_ups
from bjmath.runtime.jit import inline, kernel
from bjmath.runtime.vectors import broadcast, equal, greater, select


class Steps(NamedTuple):
    """Each action that is taken in each state that is reached, shortest hands first."""

    states: np.ndarray
    """states[step]"""
    actions: np.ndarray
    """actions[step] is an action, NO_ACTION, or PLACE_BET for the step that begins a hand."""
    ups: np.ndarray
    """ups[step] is the set of up-cards against which the step is taken."""
    arrivals: np.ndarray
    """arrivals[state, up] is the number of orders that reach the state. Unset if none does."""

    def orders(self) -> np.ndarray:
        """orders[step, up] is the number of orders of the cards in which the step is taken."""
        return self.arrivals[self.states] * as_flags(self.ups)

    def payoffs(self, graph: HandGraph) -> np.ndarray:
        """payoffs[step] is the step's row of the graph's payoffs."""
        taken = self.actions != NO_ACTION
        return np.where(taken, graph.payoff[self.states, self.actions], NO_CHANGE)

    def arrivals_at(self, states: np.ndarray) -> np.ndarray:
        """orders[position in `states`, up], with 0 for a state that is not reached."""
        reached = np.zeros(len(self.arrivals), bool)
        reached[self.states] = True
        return np.where(reached[states, None], self.arrivals[states], 0.0)


@kernel
def forward_pass(graph: HandGraph, choice: np.ndarray, start: Start, ups: int) -> Steps:
    """Follow choice[state, up] from `start`, against the set of up-cards `ups`.

    The pass stops at a split, whose hands have starts of their own.
    """
    n_states = len(graph.hand)
    arrivals, is_reached = np.empty((n_states, N_UPS)), np.zeros(n_states, np.bool_)
    listed = np.empty((3, len(start.states) + n_states * (N_ACTIONS + 1)), np.int32)
    # Every draw adds one card, so a state leaves this queue only after all that lead to it.
    queue = np.empty(n_states + 1, np.uintp)
    n_queued = n_steps = int64(0)

    for place, first in enumerate(start.states):
        store_ups(arrivals, first, select(ups, load_ups(start.orders, place), broadcast(0.0)))
        is_reached[first], queue[n_queued] = True, first
        n_queued += 1
        n_steps = _list_step(listed, n_steps, first, PLACE_BET, ups)

    n_done = 0
    while n_done < n_queued:
        state = queue[n_done]
        n_done += 1
        orders, chosen = load_ups(arrivals, state), load_ups(choice, state)
        reached_against = greater(orders, broadcast(0.0))
        for action in range(NO_ACTION, N_ACTIONS):
            taken_against = reached_against & equal(chosen, broadcast(action))
            if not taken_against:
                continue
            n_steps = _list_step(listed, n_steps, state, action, taken_against)
            situation = ENDS_HAND if action == NO_ACTION else graph.leads_to[state, action]
            drawing = select(taken_against, orders, broadcast(0.0))
            for rank in range(N_RANKS if situation >= 0 else 0):
                drawn = next_state(graph, situation, graph.hand[state], rank)
                if drawn == NO_STATE:  # Every higher rank busts too.
                    break
                # There is no branch here, since a processor could not predict it.
                so_far = select(
                    ALL_UPS * is_reached[drawn], load_ups(arrivals, drawn), broadcast(0.0)
                )
                store_ups(arrivals, drawn, so_far + drawing)
                queue[n_queued] = drawn
                n_queued += not is_reached[drawn]
                is_reached[drawn] = True
    return Steps(listed[0, :n_steps], listed[1, :n_steps], listed[2, :n_steps], arrivals)


@inline
def _list_step(listed: np.ndarray, n_steps: int, state: Any, action: Any, ups: int) -> int:
    listed[0, n_steps], listed[1, n_steps], listed[2, n_steps] = state, action, ups
    return n_steps + 1
