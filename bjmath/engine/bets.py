"""Where a split hand's bets end up, with an up-card in each lane.

These are the paths of paths.py, counted in bets, and only for the hands that are reached.
"""

from typing import Any, NamedTuple

import numpy as np

from bjmath.engine.choices import NO_ACTION
from bjmath.engine.lattice import ALL_UPS, N_RANKS, OVER_21
from bjmath.model.actions import DOUBLE, HIT, STAND
from bjmath.runtime.jit import inline
from bjmath.runtime.vectors import broadcast, load, only, positive, store

_UNREACHED = -1


class Route(NamedTuple):
    """How one kind of split hand begins, and what it can become, in the lattice's order."""

    starts: np.ndarray
    reachable: np.ndarray
    children: np.ndarray


class Bets(NamedTuple):
    """By hand. Rows of hands that are not reached hold nothing of use."""

    deciding: np.ndarray
    """Orders that bring the hand to a decision."""
    standing: np.ndarray
    """Over all orders, the bets that stand on the hand."""
    ups: np.ndarray
    """A bit for every up-card against which the hand starts or stands."""


@inline
def follow_bets(route: Route, choice: np.ndarray, ups: int, bets: Bets, found: np.ndarray) -> int:
    """Fill in `bets`. List the hands that start or stand in `found`, and return their number."""
    for hand in route.reachable:
        bets.ups[np.uintp(hand)] = _UNREACHED
    for hand in route.starts:
        _arrive(bets, hand, only(broadcast(1.0), ups), broadcast(0.0))
        bets.ups[hand] = ups

    count = 0
    for index in range(len(route.reachable)):
        hand = np.uintp(route.reachable[index])
        if bets.ups[hand] == _UNREACHED:
            continue
        deciding = load(bets.deciding, hand)
        stands, hits, doubles = _ups_by_action(choice, hand)
        standing = load(bets.standing, hand) + only(deciding, stands)
        store(bets.standing, hand, standing)
        bets.ups[hand] |= positive(standing)
        found[count] = hand
        count += bets.ups[hand] != 0

        hitting, doubling = only(deciding, hits), only(deciding, doubles)
        for rank in range(N_RANKS if positive(hitting + doubling) else 0):
            if route.children[hand, rank] == OVER_21:
                break
            _arrive(bets, np.uintp(route.children[hand, rank]), hitting, doubling + doubling)
    return count


@inline
def _ups_by_action(choice: np.ndarray, hand: Any) -> tuple[int, int, int]:
    """Bits for the up-cards against which the hand stands, hits and doubles."""
    bits = 0
    for up in range(N_RANKS):
        bits |= 1 << (N_RANKS * (choice[hand, up] - NO_ACTION) + up)
    bits >>= N_RANKS  # past the up-cards with no action
    return (
        bits >> N_RANKS * STAND & ALL_UPS,
        bits >> N_RANKS * HIT & ALL_UPS,
        bits >> N_RANKS * DOUBLE & ALL_UPS,
    )


@inline
def _arrive(bets: Bets, hand: Any, deciding: Any, standing: Any) -> None:
    if bets.ups[hand] == _UNREACHED:
        bets.ups[hand] = 0
    else:
        deciding = deciding + load(bets.deciding, hand)
        standing = standing + load(bets.standing, hand)
    store(bets.deciding, hand, deciding)
    store(bets.standing, hand, standing)
