"""Every hand that is not bust: the multisets of cards with at most 21 pips, aces counting 1.

A hand is a number, its position in the arrays here. Hands with fewer cards come first, so a draw
always leads to a higher number. A rank is a position too, from 0 for the ace to 9 for the ten.
"""

from functools import lru_cache
from itertools import pairwise

import numpy as np

from bjmath.model.cards import RANKS, Cards, tally

N_RANKS = len(RANKS)
ACE_INDEX, TEN_INDEX = 0, N_RANKS - 1
RANK_PIPS = np.arange(1, N_RANKS + 1)
ONE_CARD = np.eye(N_RANKS, dtype=np.int8)
"""ONE_CARD[rank] is the multiset of one card of that rank."""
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
"""COUNTS[hand, rank] is how many cards of that rank the hand holds."""
SIZES = COUNTS.sum(axis=1)
PIPS = COUNTS @ RANK_PIPS
N_HANDS = len(COUNTS)
NO_CARDS = 0
"""The empty hand."""

DIGITS = 64 ** np.arange(N_RANKS)
"""counts @ DIGITS is a multiset's *code*, with a digit for each rank. Adding codes joins them."""
HAND_CODES = COUNTS @ DIGITS
_BY_CODE = np.argsort(HAND_CODES)


def _find(counts: np.ndarray) -> np.ndarray:
    """The hand for each multiset in counts[..., rank], or OVER_21."""
    place = np.searchsorted(HAND_CODES[_BY_CODE], counts @ DIGITS).clip(max=N_HANDS - 1)
    return np.where(counts @ RANK_PIPS <= 21, _BY_CODE[place], OVER_21)


AFTER_DRAW = _find(COUNTS[:, None] + ONE_CARD).astype(np.int16)
"""AFTER_DRAW[hand, rank] is the hand once it has drawn that rank, or OVER_21."""

SINGLES = AFTER_DRAW[NO_CARDS].astype(np.intp)
"""SINGLES[rank] is the hand of that one card."""
TWO_CARDS = AFTER_DRAW[SINGLES].astype(np.intp)
"""TWO_CARDS[rank, rank] is the hand of those two cards."""
PAIRS = TWO_CARDS.diagonal().copy()
OPENINGS = np.flatnonzero(SIZES == 2)
"""The 55 hands that a player can be dealt."""
OPENING_ORDERS = np.where(np.isin(OPENINGS, PAIRS), 1.0, 2.0)
"""The number of orders in which each of the openings can be dealt."""
PLAYABLE = np.flatnonzero(SIZES >= 2)


@lru_cache(maxsize=4096)
def hand_of(cards: Cards) -> int:
    """The hand that holds these cards, given as pips."""
    return int(_find(np.array(tally(cards))))


def counts_of(codes: np.ndarray) -> np.ndarray:
    """counts[multiset, rank] from the codes of any multisets."""
    counts = np.empty((len(codes), N_RANKS), np.int8)
    for rank in range(N_RANKS):
        counts[:, rank] = codes >> 6 * rank & 63
    return counts


def cards_of(hand: int) -> Cards:
    """A hand's cards, as pips."""
    return tuple(np.repeat(RANK_PIPS, COUNTS[hand]).tolist())


@lru_cache(maxsize=256)
def hands_holding(hand: int) -> np.ndarray:
    """The hands of two or more cards that hold all of `hand`'s cards."""
    return PLAYABLE[np.all(COUNTS[PLAYABLE] >= COUNTS[hand], axis=1)]


def orders_when_drawing(draws: np.ndarray, hands: np.ndarray, orders: np.ndarray) -> np.ndarray:
    """In how many orders each hand is reached by one who draws to just those in draws[hand].

    The draws begin from `hands`, which are dealt in orders[position, ...] orders.
    """
    reached = np.zeros((N_HANDS, *orders.shape[1:]))
    np.add.at(reached, hands, orders)
    for first, end in pairwise(np.searchsorted(SIZES, np.arange(SIZES[-1] + 1))):
        drawing = first + np.flatnonzero(draws[first:end])
        hand, rank = np.nonzero(AFTER_DRAW[drawing] != OVER_21)
        np.add.at(reached, AFTER_DRAW[drawing[hand], rank], reached[drawing[hand]])
    return reached


def distinct_rows(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows of an array of small counts, and each row's place among them."""
    codes, place = np.unique(rows @ place_values(rows.max(axis=0)), return_inverse=True)
    example = np.empty(len(codes), np.intp)
    example[place] = np.arange(len(rows))
    return rows[example], place


def place_values(largest: np.ndarray) -> np.ndarray:
    """Multipliers that turn each row of counts, up to `largest`, into a number of its own."""
    return np.cumprod([1, *(largest[:-1].astype(np.int64) + 1)])
