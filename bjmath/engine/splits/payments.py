"""The steps of a split's hands on which money moves, and the hands that those steps need weighed.

The loops here have no branch that depends on the strategy, which a processor could not predict.
Each writes its item at the end of a list, and lengthens the list only if the item belongs there.
"""

from typing import NamedTuple

import numpy as np

from bjmath.engine.dealer.blocks import Wanted
from bjmath.engine.forward import Steps
from bjmath.engine.graph import NO_ACTION, NO_CHANGE, HandGraph, payoff_value
from bjmath.engine.hands import N_HANDS
from bjmath.engine.up_cards import N_UPS, load_ups, store_ups
from bjmath.runtime.jit import helper, inline
from bjmath.runtime.vectors import broadcast, select

_MOST_PIPS = 21
_N_SORT_KEYS = 4 * (_MOST_PIPS + 1)


class Payments(NamedTuple):
    """Steps that have a payoff."""

    steps: np.ndarray
    """steps[payment] is the kind of split hand, the hand, the payoff, and the set of up-cards."""
    orders: np.ndarray
    """orders[payment, up] is the number of orders of the cards in which the step is taken."""


@helper
def payments_of(
    graph: HandGraph, by_kind: tuple[Steps, Steps], hands: np.ndarray, ups: int
) -> Payments:
    """The payments against any of `ups`, of the hands from hands[0] up to hands[1]."""
    room = len(by_kind[0].states) + len(by_kind[1].states)
    listed, orders, n_listed = np.empty((room, 4), np.uint16), np.empty((room, N_UPS)), 0
    for kind in range(2):
        steps = by_kind[kind]
        for step in range(len(steps.states)):
            state, action = np.uintp(steps.states[step]), steps.actions[step]
            hand, taken = graph.hand[state], steps.ups[step] & ups
            if hand < hands[0] or action == NO_ACTION:
                continue
            if hand >= hands[1]:  # Steps come by the size of their hands.
                break
            payoff = graph.payoff[state, np.uintp(action)]
            listed[n_listed, 0], listed[n_listed, 1] = kind, hand
            listed[n_listed, 2], listed[n_listed, 3] = payoff, taken
            arrivals = load_ups(steps.arrivals, state)
            store_ups(orders, n_listed, select(taken, arrivals, broadcast(0.0)))
            n_listed += (payoff != NO_CHANGE) & (taken != 0)
    return Payments(listed[:n_listed], orders[:n_listed])


@helper
def hands_to_weigh(payments: Payments, part_of: np.ndarray, pips: np.ndarray) -> Wanted:
    """The hands of `payments`, with their parts by `_sort_key`, given part_of[hand], pips[part]."""
    ups_of, parts_ups = np.zeros((2, N_HANDS), np.int16), np.zeros(len(pips), np.intp)
    found, n_found = np.empty(len(pips) + 1, np.uintp), 0
    for payment in range(len(payments.steps)):
        kind, hand, _, ups = payment_at(payments, payment)
        part = np.uintp(part_of[hand])
        found[n_found] = part
        n_found += parts_ups[part] == 0
        ups_of[kind, hand] |= ups
        parts_ups[part] |= ups

    # A counting sort.
    places, parts = np.zeros(_N_SORT_KEYS + 1, np.intp), np.empty(n_found, np.intp)
    for part in found[:n_found]:
        places[_sort_key(parts_ups[part], pips[part]) + 1] += 1
    for key in range(_N_SORT_KEYS):
        places[key + 1] += places[key]
    for part in found[:n_found]:
        key = _sort_key(parts_ups[part], pips[part])
        parts[places[key]] = part
        places[key] += 1
    return Wanted(parts, ups_of)


@inline
def add_values(graph: HandGraph, payments: Payments, weights: np.ndarray, out: np.ndarray) -> None:
    """Add the payments' values to out[kind, up], given weights[kind, hand, result, up]."""
    for payment in range(len(payments.steps)):
        kind, hand, payoff, _ = payment_at(payments, payment)
        value = payoff_value(graph, weights[kind], hand, payoff)
        store_ups(out, kind, load_ups(out, kind) + load_ups(payments.orders, payment) * value)


@inline
def payment_at(payments: Payments, payment: int) -> tuple[int, int, int, int]:
    """One row of `Payments.steps`."""
    row = payments.steps[payment]
    return row[0], row[1], row[2], row[3]


@inline
def _sort_key(ups: int, pips: int) -> int:
    """Sixteen neighbours are weighed together, so they should need the same sums.

    The longest sums are those for the low up-cards. Few hands stand against a 4 to 6, more against
    a 2 or 3, and more against an ace. Within each of those bands the parts go by their pips.
    """
    band = 0 if ups & 0b111000 else 1 if ups & 0b110 else 2 if ups & 1 else 3
    return band * (_MOST_PIPS + 1) + (_MOST_PIPS - pips if band & 1 else pips)
