"""Where a split hand's bets end up, with an up-card in each lane.

These are the paths of paths.py, counted in bets, and only for the hands that are reached.
"""

from typing import Any, NamedTuple

import numpy as np

from bjmath.engine.lanes import load, only, positive, spread, store
from bjmath.engine.lattice import LAST_OPENING, N_RANKS, OVER_21
from bjmath.jit import inline
from bjmath.model.actions import DOUBLE, HIT, STAND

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
        _arrive(bets, hand, only(spread(1.0), ups), spread(0.0))
        bets.ups[hand] = ups

    count = 0
    for index in range(len(route.reachable)):
        hand = np.uintp(route.reachable[index])
        if bets.ups[hand] == _UNREACHED:
            continue
        deciding = load(bets.deciding, hand)
        standing = load(bets.standing, hand) + only(deciding, _ups_where(choice, hand, STAND))
        store(bets.standing, hand, standing)
        bets.ups[hand] |= positive(standing)
        found[count] = hand
        count += bets.ups[hand] != 0

        hitting = only(deciding, _ups_where(choice, hand, HIT))
        doubling = only(deciding, _ups_where(choice, hand, DOUBLE) if hand <= LAST_OPENING else 0)
        for rank in range(N_RANKS if positive(hitting + doubling) else 0):
            if route.children[hand, rank] == OVER_21:
                break
            _arrive(bets, np.uintp(route.children[hand, rank]), hitting, doubling + doubling)
    return count


@inline
def _ups_where(choice: np.ndarray, hand: Any, action: int) -> int:
    ups = 0
    for up in range(N_RANKS):
        ups |= (choice[hand, up] == action) << up
    return ups


@inline
def _arrive(bets: Bets, hand: Any, deciding: Any, standing: Any) -> None:
    if bets.ups[hand] == _UNREACHED:
        bets.ups[hand] = 0
    else:
        deciding = deciding + load(bets.deciding, hand)
        standing = standing + load(bets.standing, hand)
    store(bets.deciding, hand, deciding)
    store(bets.standing, hand, standing)
