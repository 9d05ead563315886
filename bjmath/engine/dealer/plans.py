"""The sums over the dealer's hands, laid out once for each dealer's rule and kind of shoe."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bjmath.engine.dealer.final_hands import hands_by_outcome, unfinished_hands
from bjmath.engine.hands import COUNTS, ONE_CARD, distinct_rows, place_values
from bjmath.engine.rules.dealer import DealerRule
from bjmath.engine.shoe_weights import grouping
from bjmath.engine.sums.terms import SumPlan, plan_sums
from bjmath.engine.up_cards import N_UPS

NO_PAIR = -1
_LOW_RANKS = 2  # Aces and twos, which gives the smallest table of partial products.


class ShowdownPlan(NamedTuple):
    """The dealer's sums, and the multisets of the player's cards that they are evaluated for."""

    sums: SumPlan
    """The sum for an up-card and an outcome has the number up * outcomes + outcome."""
    counts: np.ndarray
    """counts[hand, rank]"""
    class_of: np.ndarray
    """class_of[hand]"""
    joint_class: np.ndarray
    """joint_class[hand's class, dealer's class] is the row of `classes` for both together."""
    classes: np.ndarray
    """classes[class, group] are the classes for which the shoe has to give factors."""


class DealerSums(NamedTuple):
    """One sum for each up-card and outcome."""

    sums: SumPlan
    grouping: np.ndarray
    """The matrix [rank, group] that turns a multiset into its class."""
    classes: np.ndarray
    """classes[class, group] are those of the dealer's hands."""

    def against(self, counts: np.ndarray) -> ShowdownPlan:
        """The plan for the player's multisets counts[hand, rank]."""
        classes, class_of = distinct_rows(counts @ self.grouping)
        digits = place_values(classes.max(axis=0) + self.classes.max(axis=0))
        together = np.add.outer(classes @ digits, self.classes @ digits)
        _, first, joint = np.unique(together, return_index=True, return_inverse=True)
        players, dealers = np.divmod(first, len(self.classes))
        return ShowdownPlan(
            self.sums,
            counts,
            class_of.astype(np.uint32),
            joint.reshape(together.shape).astype(np.uint32),
            classes[players] + self.classes[dealers],
        )


@lru_cache(maxsize=128)
def dealer_sums(
    rule: DealerRule, groups: tuple[int, ...], pair: int = NO_PAIR, unfinished: bool = False
) -> DealerSums:
    """The sums of `hands_by_outcome`, or of `unfinished_hands`, for a shoe with these groups.

    With a `pair`, a class also counts the cards of that rank, which a split's factors need.
    """
    outcomes = unfinished_hands(rule) if unfinished else hands_by_outcome(rule)
    terms = [hands.showing(up) for up in range(N_UPS) for hands in outcomes]
    counts, orders = map(np.concatenate, zip(*terms, strict=True))
    starts = np.cumsum([0, *(len(each) for each, _ in terms)])
    matrix = grouping(groups)
    if pair != NO_PAIR:
        matrix = np.column_stack([matrix, ONE_CARD[pair]])
    classes, class_of = distinct_rows(counts @ matrix)
    return DealerSums(plan_sums(counts, class_of, orders, starts, _LOW_RANKS), matrix, classes)


@lru_cache(maxsize=128)
def plan_for_all_hands(
    rule: DealerRule, groups: tuple[int, ...], pair: int = NO_PAIR, unfinished: bool = False
) -> ShowdownPlan:
    """`dealer_sums` against every hand of hands.py."""
    return dealer_sums(rule, groups, pair, unfinished).against(COUNTS)
