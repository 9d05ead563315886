"""The layout of the sums of weights.py, made once for each dealer's rule and kind of shoe.

One rank is the *last rank*: the pair's in a split, and otherwise the ace. The *part* of a hand is
its cards of all the other ranks. Groups of ranks, and classes, are those of shoes/weights.py.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bjmath.engine.dealer.hands import hands_by_outcome, unfinished_hands
from bjmath.engine.graph.hands import ACE_INDEX, COUNTS, N_RANKS, ONE_CARD, distinct_rows
from bjmath.engine.graph.up_cards import N_UPS
from bjmath.engine.rules.dealer import DealerRule
from bjmath.engine.shoes.weights import grouping
from bjmath.engine.sums.products import ProductTable, lay_out_products
from bjmath.engine.sums.terms import Bundles, bundle_terms
from bjmath.runtime.vectors import LANES

NO_HAND = -1
# `low` and `high` say where in the table of products the term's two halves begin.
_TERM = np.dtype([("orders", "f8"), ("low", "u4"), ("high", "u4"), ("ends_bundle", "?")], True)


class DealerSums(NamedTuple):
    """The dealer's hands as terms. The sum for an up-card and an outcome has the number
    up * outcomes + outcome, and its terms are bundled by their part's class and their last rank."""

    products: ProductTable
    """For the two halves of each of the dealer's parts: its two lowest ranks, and the rest."""
    terms: np.ndarray
    """A `_TERM` for each of the dealer's hands, bundle by bundle."""
    first_term: np.ndarray
    """Sum i has the terms from first_term[i] up to first_term[i + 1]."""
    first_bundle: np.ndarray
    """Likewise for its bundles."""
    most_bundles: int
    """In any one sum."""
    most_last: np.ndarray
    """most_last[dealer's class, up] is the most cards of the last rank beside a part of that class,
    or -1 if there is no such part."""


class ShowdownPlan(NamedTuple):
    """The dealer's sums, and the multisets of the player's cards that they are evaluated for."""

    sums: DealerSums
    last_rank: int
    parts: np.ndarray
    """parts[part, rank]"""
    hand_at: np.ndarray
    """hand_at[part, cards of the last rank] is a hand, or NO_HAND."""
    most_held: np.ndarray
    """most_held[part] is the most cards of the last rank in a hand with that part."""
    factor_at: np.ndarray
    """factor_at[part, dealer's class] + k is the factor's place, where the player and the
    dealer together hold k cards of the last rank."""
    factor_row: np.ndarray
    """factor_row[dealer's class] + k is the factor's row in the kernel's own table."""
    bundle_row: np.ndarray
    """bundle_row[bundle] is that row for the bundle's class, and its cards of the last rank."""


class Plan(NamedTuple):
    """A `ShowdownPlan`, with what only Python needs of it."""

    showdown: ShowdownPlan
    classes: np.ndarray
    """classes[place] are those whose factors the shoe has to give: the cards in each group, and
    then the cards of the last rank."""
    part_of: np.ndarray
    """part_of[hand], which is the same for every kind of shoe."""


class _DealerSide(NamedTuple):
    sums: DealerSums
    classes: np.ndarray
    """classes[dealer's class, group] are those of the dealer's parts."""
    keys: np.ndarray
    """keys[bundle] is its sum, its dealer's class, and its cards of the last rank."""


@lru_cache(maxsize=128)
def plan_for_all_hands(rule: DealerRule, groups: tuple[int, ...], unfinished: bool = False) -> Plan:
    """`plan_for` every hand of hands.py."""
    return plan_for(COUNTS, rule, groups, ACE_INDEX, unfinished)


def plan_for(
    hands: np.ndarray,
    rule: DealerRule,
    groups: tuple[int, ...],
    last_rank: int,
    unfinished: bool = False,
) -> Plan:
    """The sums of `hands_by_outcome`, or of `unfinished_hands`, against hands[hand, rank]."""
    sums, dealers_classes, keys = _dealer_side(rule, groups, last_rank, unfinished)
    parts, part_of = distinct_rows(hands * (1 - ONE_CARD[last_rank]))
    held = hands[:, last_rank]
    hand_at = np.full((len(parts), held.max() + 1), NO_HAND, np.int32)
    hand_at[part_of, held] = np.arange(len(hands))
    held_beside_part = np.where(hand_at != NO_HAND, np.arange(hand_at.shape[1]), 0).max(axis=1)

    # Each class of both parts together has a run of factors, one for each count of the last rank.
    own_classes, class_of = distinct_rows(parts @ grouping(groups))
    together = (own_classes[:, None] + dealers_classes).reshape(-1, own_classes.shape[1])
    joint_classes, joint = distinct_rows(together)
    most_held, most_drawn = np.zeros(len(own_classes), int), sums.most_last.max(axis=1)
    np.maximum.at(most_held, class_of, held_beside_part)
    lengths = np.zeros(len(joint_classes), int)
    np.maximum.at(lengths, joint, 1 + np.add.outer(most_held, most_drawn).ravel())
    firsts = lengths.cumsum() - lengths
    of_last_rank = (np.arange(lengths.sum()) - firsts.repeat(lengths))[:, None]
    classes = joint_classes.repeat(lengths, axis=0) + of_last_rank * grouping(groups)[last_rank]

    factor_row = np.cumsum([0, *(most_drawn + hand_at.shape[1])])
    showdown = ShowdownPlan(
        sums,
        last_rank,
        parts,
        hand_at,
        held_beside_part,
        firsts[joint].reshape(len(own_classes), -1)[class_of].astype(np.uint32),
        factor_row.astype(np.uint32),
        (factor_row[keys[:, 1]] + keys[:, 2]).astype(np.uint32),
    )
    # The kernel may read past the end of a run, so the last one is followed by spare places.
    spare = (0, hand_at.shape[1]), (0, 0)
    return Plan(showdown, np.pad(np.hstack([classes, of_last_rank]), spare, "edge"), part_of)


@lru_cache(maxsize=128)
def _dealer_side(
    rule: DealerRule, groups: tuple[int, ...], last_rank: int, unfinished: bool
) -> _DealerSide:
    outcomes = unfinished_hands(rule) if unfinished else hands_by_outcome(rule)
    terms = [hands.showing(up) for up in range(N_UPS) for hands in outcomes]
    counts, orders = map(np.concatenate, zip(*terms, strict=True))
    lengths = np.array([len(each) for each, _ in terms])
    sum_of = np.arange(len(terms)).repeat(lengths)

    parts = counts * (1 - ONE_CARD[last_rank])
    is_low = np.isin(np.arange(N_RANKS), np.delete(np.arange(N_RANKS), last_rank)[:2])
    products, rows = lay_out_products(np.concatenate([parts * is_low, parts * ~is_low]))

    classes, class_of = distinct_rows(parts @ grouping(groups))
    most_last = np.full((len(classes), N_UPS), -1)
    np.maximum.at(most_last, (class_of, sum_of // len(outcomes)), counts[:, last_rank])
    bundles, keys = bundle_terms(
        np.column_stack([sum_of, class_of, counts[:, last_rank]]), rows.reshape(2, -1).T, orders
    )
    first_bundle = np.searchsorted(keys[:, 0], np.arange(len(terms) + 1)).astype(np.uint32)
    first_term, most_bundles = bundles.starts[first_bundle], int(np.diff(first_bundle).max())
    sums = DealerSums(products, _packed(bundles), first_term, first_bundle, most_bundles, most_last)
    return _DealerSide(sums, classes, keys)


def _packed(bundles: Bundles) -> np.ndarray:
    """The terms as one list. Most bundles are too short to be worth a loop of their own."""
    terms = np.zeros(len(bundles.rows), _TERM)
    terms["orders"] = bundles.coefficients
    terms["low"], terms["high"] = LANES * bundles.rows.T
    terms["ends_bundle"][bundles.starts[1:] - 1] = True
    return terms
