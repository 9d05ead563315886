"""The hands that the dealer can come to hold, and in how many orders. No shoe changes these."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bjmath.engine.graph.hands import (
    COUNTS,
    N_HANDS,
    N_RANKS,
    ONE_CARD,
    RANK_PIPS,
    SIZES,
    TWO_CARDS,
    distinct_rows,
    hand_of,
    orders_when_drawing,
)
from bjmath.engine.rules.dealer import DealerRule, is_natural
from bjmath.engine.rules.totals import totals_of
from bjmath.model.cards import Known


class DealerHands(NamedTuple):
    """Some of the dealer's hands, the up-card included."""

    counts: np.ndarray
    """counts[hand, rank]"""
    orders: np.ndarray
    """orders[hand, up] is the number of orders in which the dealer comes to hold the hand."""

    def where(self, wanted: np.ndarray) -> "DealerHands":
        """The hands marked in wanted[hand]."""
        return DealerHands(self.counts[wanted], self.orders[wanted])

    def showing(self, up: int) -> tuple[np.ndarray, np.ndarray]:
        """The counts and orders of those that can come from one up-card."""
        counts, orders = self.where(self.orders[:, up] > 0)
        return counts, orders[:, up]


class Played(NamedTuple):
    """Every hand that the dealer can come to hold from some starts, busts included."""

    hands: DealerHands
    total: np.ndarray
    size: np.ndarray
    draws: np.ndarray
    is_natural: np.ndarray


def play_out(rule: DealerRule, target: int, starts: np.ndarray, more_cards: int = 0) -> Played:
    """Draw to the hands that are held in starts[hand, up] orders, against the total `target`.

    The hands count as `more_cards` longer than they are.
    """
    draws = rule.draws(*totals_of(rule.aces, COUNTS), SIZES + more_cards, target)
    firsts = np.flatnonzero(starts.any(axis=1))
    orders = orders_when_drawing(draws, firsts, starts[firsts])
    drawing = np.flatnonzero(draws & orders.any(axis=1))
    drawn = (COUNTS[drawing, None] + ONE_CARD).reshape(-1, N_RANKS)
    counts, place = distinct_rows(np.concatenate([drawn, COUNTS[firsts]]))
    orders = np.concatenate([orders[drawing].repeat(N_RANKS, axis=0), starts[firsts]])
    hands = DealerHands(counts, np.column_stack([np.bincount(place, each) for each in orders.T]))
    (total, soft), size = totals_of(rule.aces, counts), counts.sum(axis=1) + more_cards
    return Played(
        hands, total, size, rule.draws(total, soft, size, target), is_natural(total, size)
    )


def first_two_cards(known: Sequence[Known]) -> np.ndarray:
    """orders[hand, position in `known`] in which the dealer can have been dealt each two cards."""
    orders = np.zeros((N_HANDS, len(known)))
    for up, (shown, hole) in enumerate(known):
        if len(shown) == 2:  # Two unlike cards can come in two orders.
            orders[hand_of(shown), up] = len(set(shown))
        elif shown:
            orders[TWO_CARDS[shown[0] - 1, np.array(hole or RANK_PIPS) - 1], up] = 1
    return orders


@lru_cache(maxsize=64)
def played_in_view(rule: DealerRule, target: int) -> Played:
    """`play_out` from each of the rule's cases."""
    return play_out(rule, target, first_two_cards(rule.known))


@lru_cache(maxsize=32)
def hands_by_outcome(rule: DealerRule) -> list[DealerHands]:
    """The hands whose weights are summed for each of the dealer's outcomes.

    Busts are many, so they are not summed. In the place of OTHER_OUTCOMES stand all the two-card
    hands, which together take in every outcome.
    """
    played = played_in_view(rule, rule.targets[0])
    outcomes = [played.hands.where(played.size == 2), played.hands.where(played.is_natural)]
    for target, total in rule.finishes:
        played = played_in_view(rule, target)
        ends_there = (played.total == total) & ~played.draws & ~played.is_natural
        outcomes.append(played.hands.where(ends_there))
    return outcomes


@lru_cache(maxsize=32)
def unfinished_hands(rule: DealerRule) -> list[DealerHands]:
    """For each of the rule's targets, the hands of two or more cards to which the dealer draws."""
    played = (played_in_view(rule, target) for target in rule.targets)
    return [each.hands.where(each.draws) for each in played]


def hands_past_peek(rule: DealerRule, up: int, peeks: bool) -> tuple[np.ndarray, np.ndarray]:
    """The counts and orders of the dealer's first two cards, in rounds that reach the player."""
    played = played_in_view(rule, rule.targets[0])
    return played.hands.where((played.size == 2) & ~(played.is_natural & peeks)).showing(up)
