"""Backwards through the lattice: each action's value, and the action that a strategy takes.

    hit(H)    = sum over ranks r of  chosen(H + r)
    double(H) = 2 * sum over ranks r of  stand(H + r)  -  stake(H)

Values are weighted returns, so a draw is a plain sum and a bust adds nothing. An action that is
illegal or can run out of cards is CLOSED, and so is any action that can lead to a closed hand.
"""

from typing import NamedTuple

import numpy as np

from bjmath.engine.lattice import N_RANKS, OVER_21
from bjmath.model.actions import ACTIONS, DOUBLE, HIT, STAND, TIE
from bjmath.runtime.jit import inline, kernel

CLOSED = -np.inf
NO_ACTION = -1
N_ACTIONS = len(ACTIONS)


class Chooser(NamedTuple):
    """A strategy: take the open action of highest priority, and among equals the best."""

    priority: np.ndarray
    """priority[row, up, action]"""
    row: np.ndarray
    """Each hand's row."""
    dealt: np.ndarray
    """W of each hand and up-card, which scales what counts as a tie."""


@inline
def _pick(values: np.ndarray, legal: np.ndarray, chooser: Chooser, hand: int, up: int) -> int:
    chosen, to_beat, highest = NO_ACTION, CLOSED, -1
    for action in range(N_ACTIONS):
        if legal[hand, action] and values[action, hand, up] != CLOSED:
            priority = chooser.priority[chooser.row[hand], up, action]
            value = values[action, hand, up]
            if priority > highest or (priority == highest and value > to_beat):
                chosen, highest = action, priority
                to_beat = value + TIE * chooser.dealt[hand, up]
    return chosen


@kernel
def choose(
    values: np.ndarray, legal: np.ndarray, chooser: Chooser, hands: np.ndarray, choice: np.ndarray
) -> None:
    """Fill in choice[hand, up] from values[action, hand, up], for `hands`."""
    for hand in hands:
        for up in range(N_RANKS):
            choice[hand, up] = _pick(values, legal, chooser, hand, up)


@kernel
def value_draws(
    children: np.ndarray,
    legal: np.ndarray,
    chooser: Chooser,
    hands: np.ndarray,
    stake: np.ndarray,
    values: np.ndarray,
    choice: np.ndarray,
) -> None:
    """Given the values of standing, fill in hit and double, and the choice between stand and hit.

    `hands` is in the lattice's order, and has every child of each of them.
    """
    chosen = np.empty((len(children), N_RANKS))
    for index in range(len(hands) - 1, -1, -1):
        hand = np.uintp(hands[index])
        if legal[hand, HIT]:
            _sum_children(children, hand, chosen, values[HIT])
        else:
            for up in range(N_RANKS):
                values[HIT, hand, up] = CLOSED
        if legal[hand, DOUBLE]:
            _sum_children(children, hand, values[STAND], values[DOUBLE])
            for up in range(N_RANKS):
                values[DOUBLE, hand, up] = 2 * values[DOUBLE, hand, up] - stake[hand, up]

        row = np.uintp(chooser.row[hand])
        for up in range(N_RANKS):
            stand, hit = values[STAND, hand, up], values[HIT, hand, up]
            liking = chooser.priority[row, up, HIT] - chooser.priority[row, up, STAND]
            better = hit > stand + TIE * chooser.dealt[hand, up]
            wanted = (liking > 0) | ((liking == 0) & better) | (stand == CLOSED)
            hits = wanted & (hit != CLOSED)
            chosen[hand, up] = hit if hits else stand
            choice[hand, up] = HIT if hits else NO_ACTION if stand == CLOSED else STAND


@inline
def _sum_children(
    children: np.ndarray, hand: np.uintp, values: np.ndarray, out: np.ndarray
) -> None:
    for up in range(N_RANKS):
        out[hand, up] = 0.0
    for rank in range(N_RANKS):
        if children[hand, rank] == OVER_21:
            break
        child = np.uintp(children[hand, rank])
        for up in range(N_RANKS):
            out[hand, up] += values[child, up]
