"""How the simulator numbers hands, so that drawing a card is one look-up in a table.

A player's hand has one state for each multiset of cards that is not bust, so that a strategy can
depend on the exact cards. The dealer's state is a total, its softness and a number of cards.
Tables are indexed by a card's rank, which is its pips less one: 0 for an ace, up to 9 for a ten.
"""

from functools import cache
from typing import Any

import numpy as np

from bjmath.model.cards import ACE, Cards
from bjmath.runtime.jit import inline

NO_CARDS = 0
"""The state of an empty hand, the player's or the dealer's."""
RANK_COLUMNS = 16
"""The ten ranks are padded to this many columns, so that `look_up` can shift."""


@cache
def all_hands() -> dict[Cards, int]:
    """The state of each hand, by its cards in rising order. The state after the last is a bust."""
    hands: list[Cards] = [()]
    for cards in hands:
        lowest = cards[-1] if cards else ACE
        hands += [(*cards, card) for card in range(lowest, min(10, 21 - sum(cards)) + 1)]
    return {cards: state for state, cards in enumerate(hands)}


def cards_of_states() -> list[Cards]:
    """The cards of each of the player's states, with an example for the bust."""
    return [*all_hands(), (10, 10, 10)]


def state_of(cards: Cards) -> int:
    """The state of the player's hand that holds these cards, in any order."""
    return all_hands().get(tuple(sorted(cards)), len(all_hands()))


@cache
def hand_transitions() -> np.ndarray:
    """The player's state after drawing a card, indexed [hand, rank]."""
    after = np.full((len(all_hands()) + 1, RANK_COLUMNS), len(all_hands()), np.uint16)
    for cards, state in all_hands().items():
        for card in range(1, min(10, 21 - sum(cards)) + 1):
            after[state, card - 1] = state_of((*cards, card))
    return after


def dealer_state(total: int, soft: bool, cards: int) -> int:
    """The state of the dealer's hand. Hands of three or more cards are not told apart."""
    return 8 * total + 4 * soft + min(cards, 3)


def dealer_hand(state: int) -> tuple[int, bool, int]:
    """The total, softness and number of cards from which `dealer_state` made this state."""
    return state // 8, bool(state & 4), state & 3


@inline
def look_up(table: np.ndarray, row: Any, rank: Any) -> Any:
    """table[row, rank] for a table of shape (rows, RANK_COLUMNS), without a multiplication."""
    return table.flat[np.uint64(row) << np.uint64(4) | np.uint64(rank)]
