"""Where in a shoe the rounds start.

Whether a round starts after some cards depends on those cards alone, and not on the shoe that they
came from. So it is worked out on the infinite deck, whose rounds are a renewal process:

    S(0, 0) = 1,  and each S(d, r) adds S(d, r) * K(c, t) to S(d + c, r + t)

K is the probability that a round takes c cards whose tags sum to t (round_cards.py). Divided by the
infinite deck's probability of the count r at the depth d, S is the probability that a round starts
there, given that count. That carries over to the real shoe.

K depends on how many hands are dealt. More hands use up a good count in fewer rounds, and watching
makes a bad one last for more. So S is kept apart by whether the counter has entered the game.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

WATCHING, ENTERED = range(2)


class Attendance(NamedTuple):
    """How a counter takes part in a shoe. Each array is indexed [depth, running count]."""

    others: int
    """The other players."""
    hands: np.ndarray
    """The hands of a counter who has entered, which may be none."""
    enters: np.ndarray
    """Whether a counter who is watching comes in."""
    stays: np.ndarray
    """Whether one who has entered goes on."""


def start_chances(
    rounds: Mapping[int, np.ndarray],
    shares_at: Callable[[int], np.ndarray],
    counter: Attendance,
    reached: np.ndarray,
) -> np.ndarray:
    """chance[WATCHING or ENTERED, depth, running count] that a round starts there, given the count.

    rounds[the counter's hands][way of playing, cards, sum of tags] is K. Where it has several ways,
    shares_at(depth)[way, running count] says how much of each a round from there has. `reached` is
    from `infinite_deck_counts`.
    """
    depths, n_counts = reached.shape
    starts = np.zeros((2, depths + max(each.shape[1] for each in rounds.values()), n_counts))
    starts[WATCHING, 0] = reached[0]
    dealers = {hands: _Dealer(each, n_counts) for hands, each in rounds.items()}
    for depth in range(depths):
        watching, entered = starts[:, depth]
        comes, goes = watching * counter.enters[depth], entered * ~counter.stays[depth]
        watching += goes - comes
        entered += comes - goes
        if watching.any():
            dealers[0].deal(watching, starts[WATCHING, depth:])
        for hands, dealer in dealers.items():
            if (own := entered * (counter.hands[depth] == hands)).any():
                by_way = own * shares_at(depth) if len(rounds[hands]) > 1 else own
                dealer.deal(by_way, starts[ENTERED, depth:])
    return starts[:, :depths] / np.where(reached > 0, reached, np.inf)


class _Dealer:
    """One step of the renewal, for rounds[way of playing, cards, sum of tags]."""

    def __init__(self, rounds: np.ndarray, n_counts: int) -> None:
        ways, most_cards, sums = rounds.shape
        self._by_cards = rounds[:, :, ::-1].swapaxes(0, 1).reshape(most_cards, -1)
        padded = np.zeros((ways, n_counts + sums - 1))
        self._starts = padded[:, sums // 2 : sums // 2 + n_counts]
        self._sources = sliding_window_view(padded, n_counts, axis=1)

    def deal(self, starts: np.ndarray, ends: np.ndarray) -> None:
        """Add to ends[cards later, running count] the rounds from starts[way, running count]."""
        self._starts[:] = starts
        ends[: len(self._by_cards)] += self._by_cards @ self._sources.reshape(-1, ends.shape[1])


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
