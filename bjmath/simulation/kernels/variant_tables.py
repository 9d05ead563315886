"""The tables that a variant's round needs beside those of `rule_tables`, whose terms these use.

An amount is a number of equal parts of a bet, so small that every pay is a whole number of them.
So two rounds that win the same give the same float, whatever the order of their hands.
"""

from fractions import Fraction
from functools import lru_cache
from math import lcm
from typing import Any, NamedTuple

import numpy as np

from bjmath.model.actions import RESCUE, SURRENDER
from bjmath.model.cards import ACE, TEN
from bjmath.model.rules import Rules
from bjmath.runtime.jit import inline
from bjmath.simulation.kernels import rule_meanings as meanings
from bjmath.simulation.kernels.hand_states import cards_of_states
from bjmath.simulation.kernels.rule_meanings import (
    DEALER_ENDINGS,
    MIXED_SUITS,
    NOT_SPLIT,
    PLAYER_ENDINGS,
    RESCUED,
    SURRENDERED_EARLY,
    SURRENDERED_LATE,
    SWAPPED,
)
from bjmath.simulation.kernels.rule_tables import RuleTables, acts_before_peek, legal_table

# Past this, amounts would not be exact in a float anyway.
_MOST_PARTS = 2**32
# The two stands for every split card but the ace, as in `rule_tables`.
_DISTINCT_ORIGINS = (NOT_SPLIT, ACE, 2, SWAPPED)
_LIKE_ORIGIN = [0, 1, *[2] * (TEN - 1), 3]

VARIANT_HAND_RECORD = np.dtype(
    [
        ("first_card", np.int64),
        ("first_of_box", np.int64),
        ("own", np.int64),  # The player's own bets on it.
        ("free", np.int64),  # The free bets on it.
        ("ending", np.int64),
        ("pays", np.float64),  # The amount that each bet is paid if it wins.
        ("won", np.float64),  # Its net win in bets, once it is settled.
    ]
)


class VariantTables(NamedTuple):
    """A variant's rules, in the form that kernels read."""

    legal: np.ndarray
    """[origin, doubles, hand, up]: the set of legal actions, within the limit on splits."""
    hand_ending: np.ndarray
    """[origin, 1 after a double and else 0, hand, suit]: the ending of a hand played out."""
    pays: np.ndarray
    """Indexed as `hand_ending`: the amount that each bet on the hand is paid if it wins."""
    doubles_free: np.ndarray
    """[hand]: whether it doubles with a free bet."""
    splits_free: np.ndarray
    """[origin]: whether each new hand from a split of that card gets a free bet."""
    most_bets_lost: np.ndarray
    """[1 for a box's first hand and else 0, ending, dealer's ending]."""
    parts_of_a_bet: float
    actions: int
    """The game's actions are the first so many of ACTIONS."""
    exposed: bool


@inline
def double_bets(rules: VariantTables, record: Any, hand: Any) -> None:
    """Add as many bets to a hand's record as it carries."""
    added = record.own + record.free
    if rules.doubles_free[hand]:
        record.free += added
    else:
        record.own += added


@inline
def bet_on_split_hand(rules: VariantTables, record: Any, split_card: Any) -> None:
    """Put one bet, free or not, on the record of the new hand from a split."""
    record.free = rules.splits_free[split_card]
    record.own = 1 - record.free


@inline
def ending_given_up(rules: RuleTables, action: Any, hand: Any, up: Any) -> Any:
    """The ending of a hand whose last action gave it up, or 0 if that action did not."""
    if action == SURRENDER:
        return SURRENDERED_EARLY if acts_before_peek(rules, hand, up) else SURRENDERED_LATE
    return RESCUED if action == RESCUE else 0


@inline
def amount_won(rules: RuleTables, variant: VariantTables, record: Any, dealer: Any) -> float:
    """What a finished hand wins against the dealer's ending."""
    half_bets = rules.half_bets[record.ending, dealer]
    if half_bets > 0:
        return record.pays * (record.own + record.free)
    at_risk = min(record.own, variant.most_bets_lost[record.first_of_box, record.ending, dealer])
    return half_bets * at_risk * variant.parts_of_a_bet / 2


@lru_cache(maxsize=8)
def variant_tables_for(rules: Rules) -> VariantTables:
    """The tables of these rules. They are cached, so do not write to them."""
    pays = [rules.blackjack_pays, *(bonus.pays for bonus in rules.bonuses)]
    parts = lcm(*(Fraction(each).denominator for each in pays))
    parts = parts if parts <= _MOST_PARTS else 1
    # A doubled hand's origin makes no difference to it.
    doubled = [legal_table(rules, NOT_SPLIT, n + 1) for n in range(meanings.most_doubles(rules))]
    legal = np.array([[legal_table(rules, origin), *doubled] for origin in _DISTINCT_ORIGINS])
    most_lost = [
        meanings.most_bets_lost(rules, ending, dealer, bool(first))
        for first, ending, dealer in np.ndindex(2, PLAYER_ENDINGS, DEALER_ENDINGS)
    ]
    return VariantTables(
        legal[_LIKE_ORIGIN],
        _by_finished_hand(rules, meanings.hand_ending).astype(np.uint8),
        _by_finished_hand(rules, lambda *hand: float(meanings.win_pays(*hand) * parts)),
        np.array([meanings.doubles_free(rules, cards) for cards in cards_of_states()]),
        np.array([meanings.splits_free(rules, card) for card in range(SWAPPED + 1)], np.int64),
        np.reshape(most_lost, (2, PLAYER_ENDINGS, DEALER_ENDINGS)),
        float(parts),
        len(rules.actions),
        rules.exposed,
    )


def _by_finished_hand(rules: Rules, figure: Any) -> np.ndarray:
    """`figure(rules, cards, origin, doubles, suit)`, indexed as `VariantTables.hand_ending`."""
    suits = range(MIXED_SUITS + 1) if rules.reads_suits else [MIXED_SUITS]

    def table(origin: int, doubles: int) -> np.ndarray:
        hands = cards_of_states()
        rows = [[figure(rules, cards, origin, doubles, suit) for suit in suits] for cards in hands]
        return np.broadcast_to(rows, (len(hands), MIXED_SUITS + 1))

    doubled = table(NOT_SPLIT, 1)
    return np.array([[table(origin, 0), doubled] for origin in _DISTINCT_ORIGINS])[_LIKE_ORIGIN]
