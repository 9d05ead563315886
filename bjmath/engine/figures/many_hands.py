"""The EVs of plain hands in many shoes, as arrays, with no Python run for each row.

A hand is *plain* if it cannot split, has not been split and has no suits, and if its shoe cannot
run out. one_hand.py gives the same figures for those, and takes every other hand.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bjmath.engine.dealer.blocks import Wanted
from bjmath.engine.dealer.plans import ShowdownPlan, plan_for_all_hands
from bjmath.engine.dealer.verdicts import Verdicts, verdicts_of
from bjmath.engine.dealer.weights import ShoeArrays, weigh_hands
from bjmath.engine.figures.one_hand import counted_from, ups_after_peek
from bjmath.engine.graph.backward import Priorities, Showdowns, Solution, backward_pass
from bjmath.engine.graph.hands import N_HANDS, NO_CARDS, RANK_PIPS, hand_of
from bjmath.engine.graph.states import ANY_VERDICT, N_ACTIONS, NATURAL, HandGraph
from bjmath.engine.graph.up_cards import ALL_UPS
from bjmath.engine.play.running_out import pips_that_suffice
from bjmath.engine.play.strategies import Policy
from bjmath.engine.play.weighed_shoe import ROUNDING, Scope, scope_of, with_cards_to_spare
from bjmath.engine.rules.compiling import CompiledRules, locate
from bjmath.engine.rules.histories import state_asked_about
from bjmath.engine.shoes.weights import ShoeWeights, falling_tables, scale_for
from bjmath.model.actions import SPLIT
from bjmath.model.errors import InputError
from bjmath.model.questions.hand import HandQuestion
from bjmath.runtime.jit import kernel

_HANDS_WEIGHED_ALONE = 40  # For more rows with one shoe, it is quicker to weigh every hand once.
_NOT_PLAIN = -1
_PLACE = np.dtype(
    [(name, np.int64) for name in ("view", "holding", "state", "up")]
    + [("after_peek", bool), ("per_natural", float), ("if_bust", float)]
)


class PlainEVs(NamedTuple):
    """An answer for each row."""

    is_plain: np.ndarray
    evs: np.ndarray
    """evs[row, action] is NaN where the action is illegal or the row is not plain."""
    after_peek: np.ndarray


class _Shoes(NamedTuple):
    """`ShoeArrays` with a first axis for the shoes."""

    scaled_counts: np.ndarray
    one_card: float
    falling: np.ndarray
    factors: np.ndarray


def plain_hand_evs(
    views: tuple[CompiledRules, ...],
    policies: Sequence[Policy],
    questions: Sequence[HandQuestion],
    asked: np.ndarray,
    counts: np.ndarray,
) -> PlainEVs:
    """Row by row, questions[asked[row]] about counts[row]. Neighbours with one shoe share it."""
    places = np.array([_place_of(views, question) for question in questions], _PLACE)[asked]
    is_new = np.diff(counts, axis=0, prepend=-1).any(axis=1)
    shoe_of, counts = is_new.cumsum() - 1, counts[is_new]
    places["holding"][np.bincount(shoe_of)[shoe_of] > _HANDS_WEIGHED_ALONE] = NO_CARDS
    places["view"][(counts @ RANK_PIPS < pips_that_suffice(hands=1))[shoe_of]] = _NOT_PLAIN
    evs = np.full((len(asked), N_ACTIONS), np.nan)
    for view, (rules, policy) in enumerate(zip(views, policies, strict=True)):
        if len(rows := np.flatnonzero(places["view"] == view)):
            rows = rows[np.argsort(places["holding"][rows], kind="stable")]
            evs[rows] = _evs_in_view(rules, policy, places[rows], shoe_of[rows], counts)
    return PlainEVs(~np.isnan(evs).all(axis=1), evs, places["after_peek"])


@lru_cache(maxsize=16384)
def _place_of(views: tuple[CompiledRules, ...], question: HandQuestion) -> tuple:
    """A question's `_PLACE`."""
    view, up = locate(views, question.known)
    try:
        state = state_asked_about(views[view], question)
    except InputError:
        state = None
    if state is None or question.splits or question.typed or views[view].graph.legal[state, SPLIT]:
        return _NOT_PLAIN, 0, 0, 0, False, 0.0, 0.0
    after_peek = ups_after_peek(views[view], state)[up]
    left_out = counted_from(views[view], state, up, after_peek)
    return view, hand_of(question.cards), state, up, after_peek, *left_out


def _evs_in_view(
    rules: CompiledRules,
    policy: Policy,
    places: np.ndarray,
    shoe_of: np.ndarray,
    counts: np.ndarray,
) -> np.ndarray:
    """evs[row, action], for rows that are sorted by their holding."""
    graph, plan = rules.graph, plan_for_all_hands(rules.dealer, ShoeWeights.groups)
    used, shoe_of = np.unique(shoe_of, return_inverse=True)
    scale, sizes = scale_for(counts.sum(axis=1).max()), plan.classes[:, 0]
    falling, by_size = falling_tables(counts[used] * scale, scale, sizes.max() + 1)
    shoes = _Shoes(counts[used] * scale, scale, falling, by_size.take(sizes[None], axis=1))

    verdicts, states, ups = verdicts_of(rules), places["state"], places["up"]
    showdowns = with_cards_to_spare(np.zeros((N_HANDS, *graph.gains.shape[1:])))
    game = plan.showdown, verdicts, graph, policy.priorities
    room = showdowns, Solution.blank(graph, rules.n_judges)
    rows, found = np.column_stack([shoe_of, states, ups]), np.empty((len(ups), N_ACTIONS + 2))
    holdings, firsts = np.unique(places["holding"], return_index=True)
    ends = [*firsts[1:].tolist(), len(rows)]
    for holding, first, end in zip(holdings.tolist(), firsts.tolist(), ends, strict=True):
        _play(*game, shoes, scope_of(rules, holding), rows[first:end], *room, found[first:end])

    values, (dealt, natural) = found[:, :N_ACTIONS].T, found[:, N_ACTIONS:].T
    gets_a_turn = dealt - rules.peeks[ups] * natural > ROUNDING * dealt
    weight = np.where(gets_a_turn, dealt - places["after_peek"] * natural, np.nan)
    values = np.where(graph.legal[states].T >> ups & 1, values, np.nan)
    return ((values + places["per_natural"] * natural) / weight + places["if_bust"]).T


@kernel
def _play(
    plan: ShowdownPlan,
    verdicts: Verdicts,
    graph: HandGraph,
    priorities: Priorities,
    shoes: _Shoes,
    scope: Scope,
    rows: np.ndarray,
    showdowns: Showdowns,
    solution: Solution,
    found: np.ndarray,
) -> None:
    """For rows of (shoe, state, up), find each action's value, then the weights of the deal and of
    a dealer's blackjack."""
    weights = showdowns.weights
    for row in range(len(rows)):
        at, state, up = rows[row, 0], rows[row, 1], rows[row, 2]
        if row == 0 or at != rows[row - 1, 0]:
            is_shared = row + 1 < len(rows) and at == rows[row + 1, 0]
            ups = ALL_UPS if is_shared else 1 << up
            wanted = Wanted(scope.parts, scope.is_in_scope * np.int16(ups))
            shoe = ShoeArrays(
                shoes.scaled_counts[at], shoes.one_card, shoes.falling[at], shoes.factors[at]
            )
            weigh_hands(plan, shoe, verdicts, wanted, weights)
            backward_pass(graph, showdowns, priorities, scope.states, solution)
        for action in range(N_ACTIONS):
            found[row, action] = solution.action_values[action, state, up]
        found[row, N_ACTIONS] = weights[graph.hand[state], ANY_VERDICT, up]
        found[row, N_ACTIONS + 1] = weights[graph.hand[state], NATURAL, up]
