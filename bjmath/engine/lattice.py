"""Every multiset of cards with at most 21 pips: all that a player or a dealer can hold.

A hand is its position in these arrays. Hands with fewer cards come first, so a draw always leads
further down the list.
"""

from functools import lru_cache

import numpy as np

from bjmath.model.cards import RANKS, Cards, tally

N_RANKS = len(RANKS)
ACE, TEN = 0, N_RANKS - 1
ALL_UPS = (1 << N_RANKS) - 1
RANK_PIPS = np.arange(1, N_RANKS + 1)
ONE_CARD = np.eye(N_RANKS, dtype=np.int8)
OVER_21 = -1


def _multisets() -> np.ndarray:
    found = np.zeros((1, N_RANKS), np.int8)
    for rank, pips in enumerate(RANK_PIPS):
        room = 21 - found @ RANK_PIPS
        found = np.concatenate(
            [found[room >= n * pips] + n * ONE_CARD[rank] for n in range(22 // int(pips) + 1)]
        )
    return found[np.argsort(found.sum(axis=1), kind="stable")]


COUNTS = _multisets()
SIZES = COUNTS.sum(axis=1)
PIPS = COUNTS @ RANK_PIPS
N_HANDS = len(COUNTS)

_DIGITS = 32 ** np.arange(N_RANKS)
_BY_CODE = np.argsort(COUNTS @ _DIGITS)
_CODES = (COUNTS @ _DIGITS)[_BY_CODE]


def find(counts: np.ndarray) -> np.ndarray:
    """The hand with each tally of ranks, or OVER_21."""
    place = np.searchsorted(_CODES, counts @ _DIGITS).clip(max=N_HANDS - 1)
    return np.where(counts @ RANK_PIPS <= 21, _BY_CODE[place], OVER_21)


CHILDREN = find(COUNTS[:, None] + ONE_CARD).astype(np.int16)
"""CHILDREN[hand, rank] is the hand after that draw."""

SINGLES = CHILDREN[0].astype(np.intp)
TWO_CARDS = CHILDREN[SINGLES].astype(np.intp)
PAIRS = TWO_CARDS.diagonal().copy()
ACE_TEN = int(TWO_CARDS[ACE, TEN])
OPENINGS = np.flatnonzero(SIZES == 2)
LAST_OPENING = np.uintp(OPENINGS[-1])
OPENING_ORDERS = np.where(COUNTS[OPENINGS].max(axis=1) == 2, 1.0, 2.0)
PLAYABLE = np.flatnonzero(SIZES >= 2)


def hand_of(cards: Cards) -> int:
    return int(find(np.array(tally(cards))))


def cards_of(hand: int) -> Cards:
    return tuple(np.repeat(RANK_PIPS, COUNTS[hand]).tolist())


@lru_cache(maxsize=256)
def holding(hand: int) -> np.ndarray:
    """The hands of two or more cards that hold all of `hand`'s."""
    return PLAYABLE[np.all(COUNTS[PLAYABLE] >= COUNTS[hand], axis=1)]
