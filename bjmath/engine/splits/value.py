"""The value of a split: the steps of one hand, weighed with the factors that stand for the others.

Only the hands that the strategy reaches are weighed. Where the split matters only if it beats a
rival, that is done in two stages. Hands of up to three cards come first. They are few and carry
most of the weight, so their exact value and an upper bound for the longer hands often show that the
split cannot be chosen, and the second stage is skipped.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from bjmath.engine.dealer.plans import ShowdownPlan, plan_for_all_hands
from bjmath.engine.dealer.results import Results, results_of
from bjmath.engine.dealer.weights import ShoeArrays, weigh_hands
from bjmath.engine.forward import forward_pass
from bjmath.engine.graph import (
    N_RESULTS,
    HandGraph,
    Start,
    payoff_value,
)
from bjmath.engine.hands import N_HANDS, RANK_PIPS, SIZES
from bjmath.engine.resplits.factors import PAIRED, UNPAIRED
from bjmath.engine.resplits.other_hands import SplitHand, Turn
from bjmath.engine.rules.compiling import CompiledRules
from bjmath.engine.shoe_weights import ShoeWeights
from bjmath.engine.splits.bounds import (
    BoundLayout,
    UpperBound,
    bound_layout,
    highest_value,
    upper_bound,
)
from bjmath.engine.splits.payments import add_values, hands_to_weigh, payments_of
from bjmath.engine.splits.starts import start_of, turns_of
from bjmath.engine.up_cards import ALL_UPS, N_UPS, load_ups, store_ups
from bjmath.model.actions import SPLIT
from bjmath.runtime.jit import kernel
from bjmath.runtime.pinned import Pinned, pin
from bjmath.runtime.vectors import greater, select

_FIRST_LONG_HAND = int(np.searchsorted(SIZES, 4))
_ONE_STAGE = np.array([(0, N_HANDS)])
_TWO_STAGES = np.array([(0, _FIRST_LONG_HAND), (_FIRST_LONG_HAND, N_HANDS)])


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
    plan: ShowdownPlan
    bound: BoundLayout


def prepare_split(
    rules: CompiledRules,
    shoe: ShoeWeights,
    unsplit: np.ndarray,
    pair: int,
    choice: np.ndarray,
    most_hands: float,
    to_beat: np.ndarray | None = None,
) -> Callable[[int, np.ndarray], int]:
    """A function of (ups, out) that values the split of `pair`, with the Python done beforehand.

    It writes out[pair's state, up] for each of `ups`, except where the value is surely below
    to_beat[up], and returns the set of up-cards that it wrote. The split hands play
    choice[state, up], and unsplit[hand, result, up] has the shoe's ordinary weights.
    """
    if not rules.new_hands_differ[pair]:
        return prepare_turn(rules, shoe, unsplit, pair, choice, most_hands, Turn.ANY, to_beat)
    # A split on free bets is nearly always right, so no bound is tried.
    first, later = (
        prepare_turn(rules, shoe, unsplit, pair, choice, most_hands, turn)
        for turn in turns_of(rules, pair)
    )
    return lambda ups, out: later(first(ups, out), out)


def prepare_turn(
    rules: CompiledRules,
    shoe: ShoeWeights,
    unsplit: np.ndarray,
    pair: int,
    choice: np.ndarray,
    most_hands: float,
    turn: Turn,
    to_beat: np.ndarray | None = None,
) -> Callable[[int, np.ndarray], int]:
    """As `prepare_split`, for the hands of one turn. The LATER hands' value is added to `out`."""
    split, classes = _split_of(rules, shoe.groups, pair, turn)
    factors = shoe.split_class_factors(classes, pair, most_hands, turn)
    bound = upper_bound(rules, shoe, pair, to_beat)
    return partial(_value_split, split, ShoeArrays.of(shoe, factors), unsplit, choice, bound)


@lru_cache(maxsize=1024)
def _split_of(
    rules: CompiledRules, groups: tuple[int, ...], pair: int, turn: Turn
) -> tuple[Pinned[_Split], np.ndarray]:
    """The split for one kind of shoe, and the classes whose factors such a shoe has to give."""
    unpaired, paired = (start_of(rules, pair, SplitHand(kind, turn)) for kind in (UNPAIRED, PAIRED))
    plan = plan_for_all_hands(rules.dealer, groups, pair)
    split = _Split(
        rules.graph,
        rules.pair_states[pair],
        (unpaired, paired),
        turn is Turn.LATER,
        plan.part_of,
        plan.showdown.parts @ RANK_PIPS,
        results_of(rules),
        plan.showdown,
        bound_layout(rules.dealer, pair),
    )
    return pin(split), plan.classes


@kernel
def _value_split(
    pinned: Pinned[_Split],
    shoe: ShoeArrays,
    unsplit: np.ndarray,
    choice: np.ndarray,
    bound: UpperBound,
    ups: int,
    out: np.ndarray,
) -> int:
    """As the function that `prepare_split` returns."""
    split = pinned.value
    graph = split.graph
    # A bare constant would have numba compile the pass a second time.
    all_ups: int = np.int64(ALL_UPS)  # type: ignore[assignment]
    # The steps come in one order whichever up-cards are wanted, so their sum has the same bits.
    steps = (
        forward_pass(graph, choice, split.starts[UNPAIRED], all_ups),
        forward_pass(graph, choice, split.starts[PAIRED], all_ups),
    )
    is_bounded = len(bound.factors) > 0
    stages = _TWO_STAGES if is_bounded else _ONE_STAGE
    highest = np.zeros((len(stages), N_UPS))  # The most that a stage and the later ones can add.
    for stage in range(len(stages) if is_bounded else 0):
        payments = payments_of(graph, steps, stages[stage], ups)
        most = highest_value(graph.gains, payments, unsplit, split.bound, bound.factors)
        for earlier in range(stage + 1):
            store_ups(highest, earlier, load_ups(highest, earlier) + most)

    pair, own_payoff = graph.hand[split.pair_state], graph.payoff[split.pair_state, SPLIT]
    value = own_value = payoff_value(graph, unsplit, pair, own_payoff)
    if split.adds_to_first:
        value = own_value = load_ups(out, split.pair_state)
    # Each kind of hand has its own sum, so that the stages do not change the order of additions.
    weights, by_kind = np.empty((2, N_HANDS, N_RESULTS, N_UPS)), np.zeros((2, N_UPS))
    for stage in range(len(stages)):
        ups &= ~greater(load_ups(bound.to_beat, 0), value + load_ups(highest, stage))
        if ups:
            payments = payments_of(graph, steps, stages[stage], ups)
            wanted = hands_to_weigh(payments, split.part_of, split.pips)
            weigh_hands(split.plan, shoe, split.results, wanted, weights)
            add_values(graph, payments, weights, by_kind)
            value = own_value + load_ups(by_kind, UNPAIRED) + load_ups(by_kind, PAIRED)
    store_ups(out, split.pair_state, select(ups, value, load_ups(out, split.pair_state)))
    return ups
