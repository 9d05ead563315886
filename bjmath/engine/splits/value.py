"""The value of a split: the steps of one hand, weighed with the factors that stand for the others.

Only the hands that the strategy reaches are weighed, in two stages. Hands of up to three cards come
first. They are few and carry most of the weight, so their exact value and an upper bound for the
longer hands often show that the split cannot be chosen, and the second stage is skipped.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from bjmath.engine.dealer.plans import ShowdownPlan, plan_for_all_hands
from bjmath.engine.dealer.results import Results, results_of
from bjmath.engine.dealer.weights import ShoeArrays, Wanted, weigh_hands
from bjmath.engine.forward import Steps, forward_pass
from bjmath.engine.graph import (
    N_RESULTS,
    NO_ACTION,
    NO_CHANGE,
    HandGraph,
    Start,
    payoff_value,
)
from bjmath.engine.hands import N_HANDS, RANK_PIPS, SIZES
from bjmath.engine.resplits.factors import PAIRED, UNPAIRED
from bjmath.engine.resplits.other_hands import SplitHand, Turn
from bjmath.engine.rules.compiling import CompiledRules
from bjmath.engine.shoe_weights import ShoeWeights
from bjmath.engine.splits.bounds import UpperBound, highest_payoff_value, upper_bound
from bjmath.engine.splits.starts import start_of, turns_of
from bjmath.engine.up_cards import ALL_UPS, N_UPS, load_ups, store_ups
from bjmath.model.actions import SPLIT
from bjmath.runtime.jit import inline, kernel
from bjmath.runtime.vectors import broadcast, greater, select

_SHORT, _LONG = range(2)
_FIRST_LONG_HAND = int(np.searchsorted(SIZES, 4))
_MOST_PIPS = 21
_N_SORT_KEYS = 4 * (_MOST_PIPS + 1)


class _Split(NamedTuple):
    """What the rules say about splitting one pair."""

    graph: HandGraph
    pair_state: int
    starts: tuple[Start, Start]
    """For an UNPAIRED and for a PAIRED hand."""
    adds_to_first: bool
    """Whether these are the later hands, whose value is added to that of the first."""
    part_of: np.ndarray
    """part_of[hand] is the hand's cards of other ranks than the pair's (dealer/plans.py)."""
    pips: np.ndarray
    """pips[part]"""
    results: Results


def prepare_split(
    rules: CompiledRules,
    shoe: ShoeWeights,
    unsplit: np.ndarray,
    pair: int,
    choice: np.ndarray,
    to_beat: np.ndarray | None,
) -> Callable[[int, np.ndarray], int]:
    """A function of (ups, out) that values the split of `pair`, with the Python done beforehand.

    It writes out[pair's state, up] for each of `ups`, except where the value is surely below
    to_beat[up], and returns the set of up-cards that it wrote. The split hands play
    choice[state, up], and unsplit[result, hand, up] has the shoe's ordinary weights.
    """
    if not rules.new_hands_differ[pair]:
        return prepare_turn(rules, shoe, unsplit, pair, choice, Turn.ANY, to_beat)
    # A split on free bets is nearly always right, so no bound is tried.
    first, later = (
        prepare_turn(rules, shoe, unsplit, pair, choice, turn) for turn in turns_of(rules, pair)
    )
    return lambda ups, out: later(first(ups, out), out)


def prepare_turn(
    rules: CompiledRules,
    shoe: ShoeWeights,
    unsplit: np.ndarray,
    pair: int,
    choice: np.ndarray,
    turn: Turn,
    to_beat: np.ndarray | None = None,
) -> Callable[[int, np.ndarray], int]:
    """As `prepare_split`, for the hands of one turn. The LATER hands' value is added to `out`."""
    plan = plan_for_all_hands(rules.dealer, shoe.groups, pair)
    factors = shoe.split_class_factors(plan.classes, pair, rules.most_hands[pair], turn)
    bound = upper_bound(rules, shoe, pair, to_beat)
    split, arrays = _split_of(rules, pair, turn), ShoeArrays.of(shoe, factors)
    return partial(_value_split, split, plan.showdown, arrays, unsplit, choice, bound)


@lru_cache(maxsize=1024)
def _split_of(rules: CompiledRules, pair: int, turn: Turn) -> _Split:
    unpaired, paired = (start_of(rules, pair, SplitHand(kind, turn)) for kind in (UNPAIRED, PAIRED))
    plan = plan_for_all_hands(rules.dealer, ShoeWeights.groups, pair)
    return _Split(
        rules.graph,
        rules.pair_states[pair],
        (unpaired, paired),
        turn is Turn.LATER,
        plan.part_of,
        plan.showdown.parts @ RANK_PIPS,
        results_of(rules),
    )


@kernel
def _value_split(
    split: _Split,
    plan: ShowdownPlan,
    shoe: ShoeArrays,
    unsplit: np.ndarray,
    choice: np.ndarray,
    bound: UpperBound,
    ups: int,
    out: np.ndarray,
) -> int:
    """As the function that `prepare_split` returns."""
    graph = split.graph
    # The steps come in one order whichever up-cards are wanted, so their sum has the same bits.
    steps = (
        forward_pass(graph, choice, split.starts[UNPAIRED], ALL_UPS),
        forward_pass(graph, choice, split.starts[PAIRED], ALL_UPS),
    )
    highest = np.zeros((2, N_UPS))  # [stage, up]
    for kind in range(len(bound.factors)):
        _add_upper_bounds(graph, steps[kind], unsplit, bound, kind, highest)

    value = payoff_value(graph, unsplit, split.pair_state, SPLIT)
    if split.adds_to_first:
        value = load_ups(out, split.pair_state)
    weights = np.empty((2, N_RESULTS, N_HANDS, N_UPS))
    for stage in (_SHORT, _LONG):
        at_most = value
        for later in range(stage, _LONG + 1):
            at_most = at_most + load_ups(highest, later)
        ups &= ~greater(load_ups(bound.to_beat.reshape(1, N_UPS), 0), at_most)
        if ups:
            weigh_hands(
                plan, shoe, split.results, _hands_to_weigh(split, steps, stage, ups), weights
            )
            for kind in range(2):
                value = value + _stage_value(graph, steps[kind], stage, ups, weights[kind])
    store_ups(out, split.pair_state, select(ups, value, load_ups(out, split.pair_state)))
    return ups


@inline
def _stage_of(graph: HandGraph, steps: Steps, step: int) -> int:
    """The stage in which a step is weighed, or -1 if it moves no money."""
    state, action = np.uintp(steps.states[step]), steps.actions[step]
    if action == NO_ACTION or graph.payoff[state, action] == NO_CHANGE:
        return -1
    return _LONG if graph.hand[state] >= _FIRST_LONG_HAND else _SHORT


@inline
def _orders(steps: Steps, step: int) -> Any:
    return select(steps.ups[step], load_ups(steps.arrivals, steps.states[step]), broadcast(0.0))


@inline
def _add_upper_bounds(
    graph: HandGraph,
    steps: Steps,
    unsplit: np.ndarray,
    bound: UpperBound,
    kind: int,
    highest: np.ndarray,
) -> None:
    """Add to highest[stage, up] the most that the steps of each stage can be worth."""
    for step in range(len(steps.states)):
        stage = _stage_of(graph, steps, step)
        if stage >= 0:
            state, action = np.uintp(steps.states[step]), steps.actions[step]
            value = highest_payoff_value(graph, unsplit, bound, kind, state, action)
            store_ups(highest, stage, load_ups(highest, stage) + _orders(steps, step) * value)


@inline
def _stage_value(graph: HandGraph, steps: Steps, stage: int, ups: int, weights: np.ndarray) -> Any:
    """The sum of orders times payoff value over the steps of one stage. Only `ups` are right."""
    total = broadcast(0.0)
    for step in range(len(steps.states)):
        if steps.ups[step] & ups and _stage_of(graph, steps, step) == stage:
            value = payoff_value(graph, weights, np.uintp(steps.states[step]), steps.actions[step])
            total = total + _orders(steps, step) * value
    return total


@kernel
def _hands_to_weigh(split: _Split, steps: tuple[Steps, Steps], stage: int, ups: int) -> Wanted:
    """The hands on which the steps of one stage move money, with their parts by `_sort_key`."""
    ups_of, parts_ups = np.zeros((2, N_HANDS), np.int16), np.zeros(N_HANDS, np.int16)
    found, n_found = np.empty(N_HANDS, np.uintp), 0
    for kind in range(2):
        for step in range(len(steps[kind].states)):
            taken = steps[kind].ups[step] & ups
            if taken and _stage_of(split.graph, steps[kind], step) == stage:
                hand = split.graph.hand[steps[kind].states[step]]
                part = np.uintp(split.part_of[hand])
                found[n_found] = part
                n_found += parts_ups[part] == 0
                ups_of[kind, hand] |= taken
                parts_ups[part] |= taken

    # A counting sort.
    places, parts = np.zeros(_N_SORT_KEYS + 1, np.intp), np.empty(n_found, np.intp)
    for part in found[:n_found]:
        places[_sort_key(parts_ups[part], split.pips[part]) + 1] += 1
    for key in range(_N_SORT_KEYS):
        places[key + 1] += places[key]
    for part in found[:n_found]:
        key = _sort_key(parts_ups[part], split.pips[part])
        parts[places[key]] = part
        places[key] += 1
    return Wanted(parts, ups_of)


@inline
def _sort_key(ups: int, pips: int) -> int:
    """Sixteen neighbours are weighed together, so they should need the same sums.

    The longest sums are those for the low up-cards. Few hands stand against a 4 to 6, more against
    a 2 or 3, and more against an ace. Within each of those bands the parts go by their pips.
    """
    band = 0 if ups & 0b111000 else 1 if ups & 0b110 else 2 if ups & 1 else 3
    return band * (_MOST_PIPS + 1) + (_MOST_PIPS - pips if band & 1 else pips)
