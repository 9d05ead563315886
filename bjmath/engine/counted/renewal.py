"""Where in a shoe the rounds start.

Whether a round starts after some cards depends on those cards alone, and not on the shoe that they
came from. So it is worked out on the infinite deck, whose rounds are a renewal process:

    S(0, 0) = 1,  and each S(d, r) adds S(d, r) * K(c, t) to S(d + c, r + t)

K is the probability that a round takes c cards whose tags sum to t (round_cards.py). Divided by the
infinite deck's probability of the count r at the depth d, S is the probability that a round starts
there, given that count. That carries over to the real shoe.
"""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def start_chances(
    rounds: np.ndarray,
    shares_at: Callable[[int], np.ndarray | float],
    deck: np.ndarray,
    tags: tuple[int, ...],
    running: np.ndarray,
    depths: int,
) -> np.ndarray:
    """chance[depth, position in `running`] that a round starts there, given the count.

    rounds[way of playing, cards, sum of tags] is K, and shares_at(depth)[way, position] says how
    much of each way a round from there has. deck[rank] are the infinite deck's probabilities.
    """
    _, most_cards, sums = rounds.shape
    by_cards = rounds[:, :, ::-1].swapaxes(0, 1).reshape(most_cards, -1)
    starts = np.zeros((depths + most_cards, len(running)))
    starts[0] = running == 0
    padded = np.zeros((len(rounds), len(running) + sums - 1))
    sources = sliding_window_view(padded, len(running), axis=1)
    for depth in range(depths):
        padded[:, sums // 2 : sums // 2 + len(running)] = starts[depth] * shares_at(depth)
        starts[depth : depth + most_cards] += by_cards @ sources.reshape(-1, len(running))
    reached = infinite_deck_counts(deck, tags, running, depths)
    return starts[:depths] / np.where(reached > 0, reached, np.inf)


def infinite_deck_counts(
    deck: np.ndarray, tags: tuple[int, ...], running: np.ndarray, depths: int
) -> np.ndarray:
    """chance[depth, position in `running`] of that count on the infinite deck."""
    chances = np.zeros((depths, len(running)))
    chances[0] = running == 0
    for depth in range(1, depths):
        chances[depth] = deck @ [shifted(chances[depth - 1], tag) for tag in tags]
    return chances


def shifted(row: np.ndarray, places: int) -> np.ndarray:
    """The row moved so many places to the right, with zeros coming in."""
    moved = np.zeros_like(row)
    kept = max(len(row) - abs(places), 0)
    moved[max(places, 0) :][:kept] = row[max(-places, 0) :][:kept]
    return moved
