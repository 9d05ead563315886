"""An upper bound on a split's value, from the weights that the unsplit hands already have.

A split multiplies the weight of each multiset by a factor (resplits/factors.py). The factor rises
with the pair cards left and falls with the other cards left. So whatever the dealer draws, it is at
most its value for the longest hand of the dealer with no pair card in it. That bounds the weight of
each result from above. The total weight over all results needs only the up-card, so it is known
exactly, unless the hand holds more pair cards than are counted here.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from bjmath.engine.dealer.final_hands import hands_by_outcome
from bjmath.engine.graph import ANY_RESULT, N_RESULTS, NATURAL
from bjmath.engine.hands import COUNTS, SIZES
from bjmath.engine.resplits.factors import split_factors
from bjmath.engine.rules.compiling import CompiledRules
from bjmath.engine.rules.dealer import DealerRule
from bjmath.engine.shoe_weights import ShoeWeights
from bjmath.engine.splits.payments import Payments, payment_at
from bjmath.engine.up_cards import N_UPS, load_ups
from bjmath.runtime.jit import helper, inline
from bjmath.runtime.vectors import broadcast, greater, select

_MOST_PAIR_CARDS = 3  # A pair and the up-card. Counting more would only lower the factor.
_LEAST_TOTAL = N_RESULTS  # After the results' factors comes the least for the total weight.
_OVERDRAWN = (1 << 40, 0)  # A class whose factor is 0 in every finite shoe.


class UpperBound(NamedTuple):
    """What a kernel needs to bound the split of one pair."""

    to_beat: np.ndarray
    """to_beat[up] is the value below which the split's exact value is not wanted."""
    factors: np.ndarray
    """factors[UNPAIRED or PAIRED, class]. It is empty where there is no bound."""


_NO_BOUND = UpperBound(np.full(N_UPS, -np.inf), np.zeros((0, 0)))


class BoundLayout(NamedTuple):
    """Which factors bound each hand's, whatever the shoe."""

    classes: np.ndarray
    """classes[class] is (cards out, pair cards out), as `split_factors` takes them."""
    row: np.ndarray
    """row[hand], which stands for its size and its number of pair cards."""
    class_of: np.ndarray
    """class_of[row, result or _LEAST_TOTAL, up] is the class whose factor is the most that the
    hand's can be, or under _LEAST_TOTAL the least that it can be for the total weight."""


def upper_bound(
    rules: CompiledRules, shoe: ShoeWeights, pair: int, to_beat: np.ndarray | None
) -> UpperBound:
    """The bound for a split that cannot run out of cards.

    It rules out nothing without `to_beat`, for a shoe known by its count, or for a shoe with too
    few cards of other ranks for the longest hands.
    """
    classes = bound_layout(rules.dealer, pair).classes
    others = np.inf if shoe.infinite else shoe.size - shoe.counts[pair]
    if to_beat is None or any(shoe.groups) or others <= classes[-1, 0] + 1:
        return _NO_BOUND
    counts = (shoe.scaled_counts[pair], shoe.scaled_size, shoe.one_card)
    factors = split_factors(classes, counts, rules.most_hands[pair])
    return UpperBound(to_beat, factors)


@lru_cache(maxsize=64)
def bound_layout(rule: DealerRule, pair: int) -> BoundLayout:
    """The layout for splitting `pair` against a dealer who plays by `rule`."""
    # Busts need not be looked at: with another last card, the same hand would have stood.
    counts, orders = map(np.concatenate, zip(*hands_by_outcome(rule), strict=True))
    longest = (counts.sum(axis=1, keepdims=True) * (orders > 0)).max(axis=0)
    shown = rule.shown_counts
    dealers_cards = np.tile(longest, (_LEAST_TOTAL + 1, 1))
    dealers_cards[NATURAL], dealers_cards[[ANY_RESULT, _LEAST_TOTAL]] = 2, shown.sum(axis=1)

    # A hand's row is size * width + pair cards. Classes are numbered likewise, after _OVERDRAWN.
    width, most_cards = _MOST_PAIR_CARDS + 1, SIZES[COUNTS[:, pair] > 0].max()
    size, held = np.divmod(np.arange((most_cards + 1) * width)[:, None, None], width)
    pair_cards = held + shown[:, pair]
    class_of = 1 + (size + dealers_cards) * width + pair_cards.clip(max=_MOST_PAIR_CARDS)
    counts_all = (held < _MOST_PAIR_CARDS) & (pair_cards <= _MOST_PAIR_CARDS)
    class_of[:, _LEAST_TOTAL] = np.where(counts_all[:, 0], class_of[:, _LEAST_TOTAL], 0)
    classes = np.vstack([_OVERDRAWN, np.column_stack(np.divmod(np.arange(class_of.max()), width))])
    row = SIZES * width + COUNTS[:, pair].clip(max=_MOST_PAIR_CARDS)
    return BoundLayout(classes, row.astype(np.uint16), class_of.astype(np.uint16))


@helper
def highest_value(
    gains: np.ndarray,
    payments: Payments,
    unsplit: np.ndarray,
    layout: BoundLayout,
    by_class: np.ndarray,
) -> Any:
    """The most that `payments` can be worth, given the graph's `gains`, the shoe's
    unsplit[hand, result, up], and the factors of an `UpperBound`."""
    n_rows = len(layout.class_of)
    factors = np.empty((2, n_rows, _LEAST_TOTAL + 1, N_UPS))
    # Flags, but numba compiles `zeros` once for each type, and it has this one already.
    is_looked_up = np.zeros((2, n_rows), np.int16)
    highest = broadcast(0.0)
    for payment in range(len(payments.steps)):
        kind, hand, payoff, _ = payment_at(payments, payment)
        row = layout.row[hand]
        if not is_looked_up[kind, row]:
            is_looked_up[kind, row] = True
            for result in range(_LEAST_TOTAL + 1):
                for up in range(N_UPS):
                    factor = by_class[kind, layout.class_of[row, result, up]]
                    factors[kind, row, result, up] = factor
        most = _highest_payoff_value(gains[payoff], unsplit[hand], factors[kind, row])
        highest = highest + load_ups(payments.orders, payment) * most
    return highest


@inline
def _highest_payoff_value(gains: np.ndarray, unsplit: np.ndarray, factors: np.ndarray) -> Any:
    zero = highest = broadcast(0.0)
    for result in range(N_RESULTS):
        gain = load_ups(gains, result)
        # A loss is at its mildest where its weight is least.
        least = load_ups(factors, _LEAST_TOTAL) if result == ANY_RESULT else zero
        factor = select(greater(gain, zero), load_ups(factors, result), least)
        highest = highest + gain * load_ups(unsplit, result) * factor
    return highest
