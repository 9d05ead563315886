"""The hands that the dealer can end on, and in how many orders. No shoe changes these."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bjmath.engine.hands import (
    COUNTS,
    N_RANKS,
    ONE_CARD,
    SIZES,
    distinct_rows,
    hand_of,
    orders_when_drawing,
)
from bjmath.engine.rules.dealer import DealerRule, is_natural
from bjmath.engine.rules.totals import totals_of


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


class _Played(NamedTuple):
    """Every hand of two or more cards that the dealer can come to hold, busts included."""

    hands: DealerHands
    total: np.ndarray
    size: np.ndarray
    draws: np.ndarray


@lru_cache(maxsize=16)
def hands_by_outcome(rule: DealerRule) -> list[DealerHands]:
    """The hands whose weights are summed for each of the dealer's outcomes.

    Busts are many, so they are not summed. In the place of OTHER_OUTCOMES stand all the two-card
    hands, which together take in every outcome.
    """
    played = {target: _play(rule, target) for target in rule.targets}
    hands, total, size, _ = played[rule.targets[0]]
    # The up-card alone has the same weight, except in a split that can use up the shoe.
    outcomes = [hands.where(size == 2), hands.where(is_natural(total, size))]
    for finish in rule.finishes:
        hands, total, size, draws = played[finish.target]
        outcomes.append(hands.where((total == finish.total) & ~draws & ~is_natural(total, size)))
    return outcomes


@lru_cache(maxsize=16)
def unfinished_hands(rule: DealerRule) -> list[DealerHands]:
    """For each of the rule's targets, the hands of two or more cards to which the dealer draws."""
    played = (_play(rule, target) for target in rule.targets)
    return [each.hands.where(each.draws) for each in played]


def _play(rule: DealerRule, target: int) -> _Played:
    draws = rule.draws(*totals_of(rule.aces, COUNTS), SIZES, target)
    # Two unlike exposed cards can be dealt in two orders.
    first_hands = np.array([hand_of(cards) for cards in rule.shown])
    first_orders = np.diag([float(len(set(cards))) for cards in rule.shown])
    orders = orders_when_drawing(draws, first_hands, first_orders)

    drawing, exposed = np.flatnonzero(draws & orders.any(axis=1)), SIZES[first_hands] == 2
    drawn = (COUNTS[drawing, None] + ONE_CARD).reshape(-1, N_RANKS)
    counts, place = distinct_rows(np.concatenate([drawn, COUNTS[first_hands[exposed]]]))
    orders = np.concatenate([orders[drawing].repeat(N_RANKS, axis=0), first_orders[exposed]])
    by_up = [np.bincount(place, column) for column in orders.T]
    (total, soft), size = totals_of(rule.aces, counts), counts.sum(axis=1)
    hands = DealerHands(counts, np.column_stack(by_up))
    return _Played(hands, total, size, rule.draws(total, soft, size, target))
