"""Listing the split hands that do not stand against one up-card, for gains.py."""

from typing import Any, NamedTuple

import numpy as np
from numba import int64

from bjmath.engine.graph.hands import N_RANKS, NO_CARDS
from bjmath.engine.graph.states import NO_STATE, HandGraph, next_state
from bjmath.engine.resplits.factors import PAIRED, UNPAIRED
from bjmath.engine.splits.layout import NO_CLASS, Classes, Steps
from bjmath.model.actions import STAND
from bjmath.runtime.jit import inline
from bjmath.runtime.vectors import LANES

# A field marked "row" says where a row of one of the tables of gains.py begins.
_ENTRY = np.dtype(
    [
        ("held", "f8"),  # What the parent's own cards take from the cards `left`.
        ("orders", "f8"),  # In which the hand is reached.
        ("parent", "u4"),  # Row: the product of a hand that draws to this one.
        ("left", "u4"),  # Row: the cards left of the rank that the parent draws.
        ("drawn_pays", "u4"),  # Row.
        ("now", "u4"),  # Row: the factor for the hand's class.
        ("after", "u4"),  # Row: that after one more card of the group.
        ("pair_card", "u4"),  # Row: what a pair card adds to that.
        ("pay", "u4"),  # These three are rows of `Steps.amounts`.
        ("pair_pay", "u4"),
        ("held_pays", "u4"),
        ("state", "u4"),
    ]
)
ENTRIES, FACTORS, PAIR_CARDS, DRAWS = range(4)
NO_DRAW = N_RANKS
"""In place of a rank: the entry has its parent's cards."""


class Split(NamedTuple):
    """What a listing is made from."""

    graph: HandGraph
    steps: Steps
    classes: Classes
    counts: np.ndarray
    """`hands.COUNTS`"""
    choice: np.ndarray
    new_hands: np.ndarray
    """For each group of a split's hands, 1 if they are new hands and else 0."""
    one_card: float


class Listing(NamedTuple):
    """The entries of all the splits against one up-card, and the rows that they need.

    A factor's *key* is its kind of hand, times the number of classes, plus the hand's class.
    """

    entries: np.ndarray
    """One for each hand, and more where it draws from several groups of ranks."""
    factors: np.ndarray
    """The keys of the factors that are needed. A split has a multiple of four."""
    pair_cards: np.ndarray
    """pair_cards[place] is the pair cards that some hands hold, and the rows of their factors after
    a pair card and after any other of its group."""
    draws: np.ndarray
    """Rows of `Steps.after_card`. All the splits share these."""
    starts: np.ndarray
    """starts[pair, ENTRIES, FACTORS, PAIR_CARDS or DRAWS] is where the pair's part of each list
    begins. It ends where the next pair's begins."""
    entry_of: np.ndarray
    """entry_of[state] is 1 + its place, while it waits for its turn."""
    rows_of: np.ndarray
    """rows_of[key] is the row of the factor, and that of a pair card drawn to it, or else 0."""
    place_of_draw: np.ndarray
    """1 + the draw's place, or else 0."""


def empty_listing(split: Split, most_entries: int) -> Listing:
    """Room for so many entries."""
    n_keys, n_draws = (
        2 * len(split.new_hands) * len(split.classes.place),
        len(split.steps.after_card),
    )
    return Listing(
        np.empty(most_entries, _ENTRY),
        np.empty(n_keys + 4 * N_RANKS, np.uint32),
        np.empty((n_keys, 3), np.uint32),
        np.empty(n_draws, np.uint32),
        np.empty((N_RANKS + 1, DRAWS + 1), np.uint32),
        np.zeros(len(split.graph.hand), np.uint32),
        np.zeros((n_keys, 2), np.uint32),
        np.zeros(n_draws, np.uint32),
    )


@inline
def list_splits(split: Split, pairs: int, up: int, listing: Listing) -> None:
    """Fill in `listing` for the set `pairs`, which has a bit for each."""
    starts = listing.starts
    for column in range(DRAWS + 1):
        starts[0, column] = 0
    for pair in range(N_RANKS):
        for column in range(DRAWS + 1):
            starts[pair + 1, column] = starts[pair, column]
        for turn in range(len(split.new_hands) if pairs >> pair & 1 else 0):
            _list_turn(split, listing, np.uintp(pair), np.uintp(up), turn)
        while starts[pair + 1, FACTORS] % 4:
            listing.factors[starts[pair + 1, FACTORS]] = NO_CLASS
            starts[pair + 1, FACTORS] += 1
        for key in listing.factors[starts[pair, FACTORS] : starts[pair + 1, FACTORS]]:
            listing.rows_of[key, 0] = listing.rows_of[key, 1] = 0
    for draw in listing.draws[: starts[N_RANKS, DRAWS]]:
        listing.place_of_draw[draw] = 0


@inline
def _list_turn(split: Split, listing: Listing, pair: Any, up: Any, turn: int) -> None:
    """The pair's one card draws first. Its UNPAIRED hands follow, and then its PAIRED ones."""
    graph, ends, new = split.graph, listing.starts[pair + np.uintp(1)], split.new_hands[turn]
    single, root = np.uintp(graph.after_draw[NO_CARDS, pair]), int64(ends[ENTRIES])
    entry = listing.entries[root]
    entry.parent, entry.left, entry.held, entry.orders = 0, LANES * pair, 0.0, 1.0
    ends[ENTRIES] += 1
    _describe(split, listing, pair, root, single, 2 * turn, split.steps.second_card[pair, new])
    for kind in range(UNPAIRED, PAIRED + 1):
        at, ranks = int64(ends[ENTRIES]), 1 << int64(pair) if kind else ~(1 << int64(pair))
        _add_children(
            split, listing, pair, up, root, single, split.steps.situation[pair, new], ranks
        )
        # Every draw adds one card, so a hand's turn comes after all those that lead to it.
        while at < ends[ENTRIES]:
            if listing.entries[np.uintp(at)].left != LANES * NO_DRAW:
                state = listing.entries[np.uintp(at)].state
                hand, action = np.uintp(graph.hand[state]), np.uintp(split.choice[state, up])
                step, situation = (
                    split.steps.of_action[state, action],
                    graph.leads_to[state, action],
                )
                listing.entry_of[state] = 0
                _describe(split, listing, pair, at, hand, 2 * turn + kind, step)
                if situation >= 0:
                    _add_children(split, listing, pair, up, at, hand, situation, int64(~0))
            at += 1


@inline
def _add_children(
    split: Split,
    listing: Listing,
    pair: Any,
    up: Any,
    parent: int,
    hand: Any,
    situation: Any,
    ranks: int,
) -> None:
    """List each hand that comes of drawing one of the set `ranks`, and does not stand."""
    ends, first = listing.starts[pair + np.uintp(1)], listing.starts[pair, ENTRIES]
    orders = listing.entries[np.uintp(parent)].orders
    for rank in range(N_RANKS):
        drawn = next_state(split.graph, situation, hand, rank)
        if drawn == NO_STATE:  # Every higher rank busts too.
            break
        state = np.uintp(drawn)
        # A hand with no action can run out of cards, and then the split's value is not used.
        if split.choice[state, up] > STAND and ranks >> rank & 1:
            if not listing.entry_of[state]:
                child = listing.entries[ends[ENTRIES]]
                child.parent, child.left, child.state = (
                    LANES * (1 + parent - first),
                    LANES * rank,
                    state,
                )
                child.held, child.orders = split.one_card * split.counts[hand, rank], 0.0
                ends[ENTRIES] += 1
                listing.entry_of[state] = ends[ENTRIES]
            listing.entries[np.uintp(listing.entry_of[state] - 1)].orders += orders


@inline
def _describe(
    split: Split, listing: Listing, pair: Any, at: int, hand: Any, kind: int, step: Any
) -> None:
    """Fill in the rest of an entry, and list the rows that it is the first to need."""
    steps, classes, ends = split.steps, split.classes, listing.starts[pair + np.uintp(1)]
    own_class, entry = classes.of_hand[pair, hand], listing.entries[np.uintp(at)]
    key = np.uintp(kind * len(classes.place) + own_class)
    if not listing.rows_of[key, 1]:
        _add_class(split, listing, pair, hand, kind)
    entry.pay, entry.pair_pay = steps.pay[step], steps.pair_pay[step, pair]
    for group in range(steps.draw.shape[1]):
        draw = steps.draw[step, group]
        if group and not draw:
            continue
        if group:
            orders, entry = entry.orders, listing.entries[ends[ENTRIES]]
            entry.parent = LANES * (1 + at - listing.starts[pair, ENTRIES])
            entry.left, entry.held, entry.orders = LANES * NO_DRAW, 0.0, orders
            entry.pay = entry.pair_pay = 0
            ends[ENTRIES] += 1
        if not listing.place_of_draw[draw]:
            listing.draws[ends[DRAWS]] = draw
            ends[DRAWS] += 1
            listing.place_of_draw[draw] = ends[DRAWS]
        after = np.uintp(kind * len(classes.place) + classes.after_card[own_class, group])
        entry.drawn_pays = LANES * (listing.place_of_draw[draw] - 1)
        entry.held_pays, entry.after = steps.held_pays[step, group], listing.rows_of[after, 0]
        entry.now, entry.pair_card = listing.rows_of[key, 0], listing.rows_of[key, 1]


@inline
def _add_class(split: Split, listing: Listing, pair: Any, hand: Any, kind: int) -> None:
    """List the factors of a hand's class, and of those that are one card away."""
    classes, starts, ends = split.classes, listing.starts[pair], listing.starts[pair + np.uintp(1)]
    own_class, first_key = classes.of_hand[pair, hand], kind * len(classes.place)
    after_card, key = classes.after_card[own_class], 0
    for column in range(-1, len(after_card)):
        needed = own_class if column < 0 else after_card[column]
        # A pair card as the second card makes the hand one of the other kind.
        is_paired = column + 1 == len(after_card) and hand == split.graph.after_draw[NO_CARDS, pair]
        key = first_key + is_paired * len(classes.place) + needed
        if needed != NO_CLASS and not listing.rows_of[key, 0]:
            listing.factors[ends[FACTORS]] = key
            ends[FACTORS] += 1
            # The table's first row is zeros, and stands for NO_CLASS.
            listing.rows_of[key, 0] = LANES * (ends[FACTORS] - starts[FACTORS])
    listed = listing.pair_cards[ends[PAIR_CARDS]]
    listed[0], listed[1] = split.counts[hand, pair], listing.rows_of[key, 0]
    listed[2] = listing.rows_of[first_key + after_card[classes.groups[pair]], 0]
    ends[PAIR_CARDS] += 1
    listing.rows_of[first_key + own_class, 1] = LANES * (ends[PAIR_CARDS] - starts[PAIR_CARDS])
