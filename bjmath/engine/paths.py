"""Forwards through the lattice: in how many orders does a way of playing reach each hand?"""

from typing import NamedTuple

import numpy as np

from bjmath.engine.lattice import CHILDREN, N_HANDS, N_RANKS, OVER_21
from bjmath.model.actions import DOUBLE, HIT
from bjmath.runtime.jit import kernel


class Paths(NamedTuple):
    """Counts of card orders, by hand and up-card."""

    deciding: np.ndarray
    """Orders that bring the hand to a decision."""
    doubled: np.ndarray
    """Orders in which the hand is where a double ends."""


def follow(choice: np.ndarray, starts: np.ndarray, orders: np.ndarray | float = 1.0) -> Paths:
    """The paths of `choice[hand, up]` from the hands `starts`, each dealt in `orders` ways."""
    paths = Paths(np.zeros((N_HANDS, N_RANKS)), np.zeros((N_HANDS, N_RANKS)))
    paths.deciding[starts] = orders
    _follow_all(CHILDREN, choice, paths)
    return paths


def follow_dealer(draws: np.ndarray, starts: np.ndarray, orders: np.ndarray | float) -> np.ndarray:
    """orders[hand, up] for a dealer who draws to the hands marked in `draws`."""
    choice = np.repeat((HIT * draws).astype(np.int8)[:, None], N_RANKS, axis=1)
    return follow(choice, starts, orders).deciding


@kernel
def _follow_all(children: np.ndarray, choice: np.ndarray, paths: Paths) -> None:
    for hand in range(len(children)):
        for up in range(N_RANKS):
            orders, action = paths.deciding[hand, up], choice[hand, up]
            if orders > 0 and action in (HIT, DOUBLE):
                reached = paths.deciding if action == HIT else paths.doubled
                for child in children[hand]:
                    if child != OVER_21:
                        reached[child, up] += orders
