"""The backward pass: the value of every action, and the action that a strategy chooses.

Going from the longest hands to the shortest,

    value(state, action) = value of its payoff + sum over ranks of value(next state)
    value(state)         = value(state, the action chosen there)

Every value is already multiplied by the weight of the state's cards and the up-card, so a draw is a
plain sum and a bust adds nothing.
"""

from typing import Any, NamedTuple

import numpy as np

from bjmath.engine.graph.hands import N_RANKS
from bjmath.engine.graph.states import (
    ANY_VERDICT,
    ENDS_HAND,
    N_ACTIONS,
    NO_ACTION,
    NO_STATE,
    SPLITS_HAND,
    HandGraph,
    next_state,
    payoff_value,
)
from bjmath.engine.graph.up_cards import ALL_UPS, N_UPS, load_ups, store_ups
from bjmath.model.actions import SPLIT, TIE
from bjmath.runtime.jit import inline, kernel
from bjmath.runtime.vectors import broadcast, if_greater, select

RUNS_OUT = -np.inf
"""The value of an action that can empty the shoe. Sums pass it on to what must lead there."""
NOT_VALUED = np.nan
"""The value of a split that has not been worked out, or that an upper bound has ruled out."""
NEVER = -2
"""The priority of an action that a strategy does not take."""
_SAFETY = 1e-9  # Far above rounding, so that an upper bound never settles a near tie.


class Showdowns(NamedTuple):
    """All that the pass needs to know of the shoe."""

    weights: np.ndarray
    """weights[hand, verdict, up] is the weight of the hand, the up-card and that verdict."""
    dealer_runs_out: np.ndarray
    """dealer_runs_out[hand] is the set of up-cards that the dealer may not be able to play out."""
    can_draw: np.ndarray
    """can_draw[hand] says whether a card is left for the hand."""


class Priorities(NamedTuple):
    """A strategy: take the available action of highest priority, and among equals the best."""

    table: np.ndarray
    """table[row, action, up] is 0 or more, or NEVER."""
    row: np.ndarray
    """row[state]"""


class Solution(NamedTuple):
    """What the pass fills in. The values of illegal actions are left unset."""

    action_values: np.ndarray
    """action_values[action, state, up], only for states that are judged as themselves."""
    state_values: np.ndarray
    """state_values[state, up] is the value of the chosen action, for the same states."""
    choice: np.ndarray
    """choice[state, up] is an action, or NO_ACTION."""

    @classmethod
    def blank(cls, graph: HandGraph, n_judges: int) -> "Solution":
        """Room for a pass over `graph`. States that the pass leaves out will seem to stand."""
        choice = np.zeros((len(graph.hand), N_UPS), np.int8)
        return cls(np.empty((N_ACTIONS, n_judges, N_UPS)), np.empty((n_judges, N_UPS)), choice)


@kernel
def backward_pass(
    graph: HandGraph,
    showdowns: Showdowns,
    priorities: Priorities,
    states: np.ndarray,
    solution: Solution,
) -> None:
    """Fill in `solution` for `states`, each of which comes after all the states that it needs.

    A split is not valued here: the pass chooses by whatever value `solution` holds for it.
    """
    for state in states:
        if graph.judged_as[state] == state:
            for action in range(N_ACTIONS):
                if graph.legal[state, action] and graph.leads_to[state, action] != SPLITS_HAND:
                    value = _action_value(graph, showdowns, solution, state, action)
                    store_ups(solution.action_values[action], state, value)
        elif _chooses_as_judge(graph, priorities, state):
            store_ups(solution.choice, state, load_ups(solution.choice, graph.judged_as[state]))
            continue
        _choose(graph, showdowns, priorities, solution, state)


@kernel
def rivals_of_splits(
    graph: HandGraph,
    weights: np.ndarray,
    priorities: Priorities,
    pair_states: np.ndarray,
    solution: Solution,
) -> np.ndarray:
    """to_beat[pair, up]: the value below which a split is surely not chosen, after a pass."""
    to_beat = np.empty((N_RANKS, N_UPS))
    for pair, state in enumerate(pair_states):
        own = priorities.table[priorities.row[state]]
        for up in range(N_UPS):
            rival = solution.choice[state, up]
            lead = 1 if rival == NO_ACTION else own[SPLIT, up] - own[rival, up]
            margin = _SAFETY * weights[graph.hand[state], ANY_VERDICT, up]
            to_beat[pair, up] = solution.state_values[state, up] - margin
            if lead:
                to_beat[pair, up] = -np.inf if lead > 0 else np.inf
    return to_beat


@kernel
def payoff_values(
    graph: HandGraph, weights: np.ndarray, states: np.ndarray, action: int
) -> np.ndarray:
    """value[position in `states`, up] of the action's own payoff, without what follows it."""
    values = np.empty((len(states), N_UPS))
    for at, state in enumerate(states):
        store_ups(
            values, at, payoff_value(graph, weights, graph.hand[state], graph.payoff[state, action])
        )
    return values


@inline
def _chooses_as_judge(graph: HandGraph, priorities: Priorities, state: Any) -> bool:
    """Whether a split hand has the same actions and priorities as its judge, as most have."""
    judge = graph.judged_as[state]
    is_same = priorities.row[state] == priorities.row[judge]
    for action in range(N_ACTIONS):
        is_same &= graph.legal[state, action] == graph.legal[judge, action]
    return is_same


@inline
def _action_value(
    graph: HandGraph, showdowns: Showdowns, solution: Solution, state: Any, action: int
) -> Any:
    """The action's value against each up-card."""
    hand, situation = graph.hand[state], graph.leads_to[state, action]
    value = payoff_value(graph, showdowns.weights, hand, graph.payoff[state, action])
    if situation == ENDS_HAND:
        needs_dealer = graph.needs_dealer[graph.payoff[state, action]]
        runs_out = showdowns.dealer_runs_out[hand] if needs_dealer else 0
    else:
        runs_out = 0 if showdowns.can_draw[hand] else ALL_UPS
        for rank in range(N_RANKS):
            drawn = next_state(graph, situation, hand, rank)
            if drawn == NO_STATE:  # Every higher rank busts too.
                break
            value = value + load_ups(solution.state_values, drawn)
    return select(runs_out, broadcast(RUNS_OUT), value)


@inline
def _choose(
    graph: HandGraph, showdowns: Showdowns, priorities: Priorities, solution: Solution, state: Any
) -> None:
    """Choose against each up-card. Of actions that tie, the earliest is kept."""
    judge, own_priorities = graph.judged_as[state], priorities.table[priorities.row[state]]
    rounding = broadcast(TIE) * load_ups(showdowns.weights[graph.hand[state]], ANY_VERDICT)
    choice, best, highest = broadcast(NO_ACTION), broadcast(RUNS_OUT), broadcast(NEVER + 1)
    for action in range(N_ACTIONS):
        legal = graph.legal[state, action]
        if legal:
            value, never = load_ups(solution.action_values[action], judge), broadcast(NEVER)
            priority = if_greater(
                value, broadcast(RUNS_OUT), load_ups(own_priorities, action), never
            )
            if legal != ALL_UPS:
                priority = select(legal, priority, never)
            # Any value will do at a higher priority, and none at a lower one.
            to_beat = if_greater(highest, priority, broadcast(np.inf), best + rounding)
            to_beat = if_greater(priority, highest, broadcast(RUNS_OUT), to_beat)
            choice = if_greater(value, to_beat, broadcast(action), choice)
            highest = if_greater(value, to_beat, priority, highest)
            best = if_greater(value, to_beat, value, best)
    store_ups(solution.choice, state, choice)
    if judge == state:
        store_ups(solution.state_values, state, best)
