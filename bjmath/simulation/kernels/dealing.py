"""The table in play, and the dealing of its cards."""

from typing import Any, NamedTuple

import numpy as np
from numba import int64, uint64

from bjmath.runtime.jit import inline, kernel
from bjmath.runtime.llvm_hints import either
from bjmath.simulation.kernels import events
from bjmath.simulation.kernels.events import DEALER_SEAT, EventLog, log_event
from bjmath.simulation.kernels.hand_states import NO_CARDS, look_up
from bjmath.simulation.kernels.rule_meanings import MIXED_SUITS
from bjmath.simulation.kernels.rule_tables import RuleTables
from bjmath.simulation.kernels.seats import SeatTables
from bjmath.simulation.kernels.shuffling import (
    ANY_SUIT,
    RANK_BITS,
    SHUFFLED_AHEAD,
    SUIT_SHIFT,
    ShoeInPlay,
    draw,
    reshuffle,
)
from bjmath.simulation.kernels.suits import SuitPool, card_of_rank, refill

ANY_HOLE_CARD = (1 << 10) - 1
LONGEST_DEALER_HAND = 17
"""That many aces, where an ace counts 1."""
BOX_RECORD = np.dtype([("first", np.int64), ("second", np.int64)])
HAND_RECORD = np.dtype(
    [
        ("box", np.int64),
        ("first_card", np.int64),
        ("situation", np.uint64),  # The one in which it finished.
        ("ending", np.uint64),
        ("amount", np.float64),  # What it won, once it is settled.
    ]
)


class Deck(NamedTuple):
    """Where a round's cards come from. A function of the whole table is slower to compile."""

    shoe: ShoeInPlay
    suits: SuitPool
    log: EventLog
    given: np.ndarray
    """The cards that are not drawn, where one seat plays the same hand again and again: its first,
    the up-card, its second, and any second of the dealer's."""


class TableInPlay(NamedTuple):
    """Everything that a round reads and writes."""

    rules: RuleTables
    players: SeatTables
    deck: Deck
    seats: np.ndarray
    """Of SEAT_RECORD."""
    boxes: np.ndarray
    """Of BOX_RECORD, seat by seat: the cards that each box is dealt."""
    boxes_each: int
    hands: np.ndarray
    """Of HAND_RECORD, in the order of play."""
    cut_card: int
    """The shoe is reshuffled after the round that deals this many cards; at 0, after each."""
    given_later: np.ndarray
    """The cards of a given hand after its second."""
    wanted_holes: int
    """The set of ranks that the hole card must be among for the round to be played."""
    suits_pay: bool
    unusual: tuple[bool, ...]
    """Empty where a seat has one box and knows only the up-card, no suit pays, a doubled hand has
    no choice, and there is no log or given card. A tuple's length is part of its type, so such a
    table compiles without that code."""


@inline
def deal_card(deck: Deck, event: int, seat: int) -> int:
    """Deal the next card. One that was stacked stays as it was found."""
    state = deck.shoe.state
    stacked_used = state.stacked_used
    card = draw(deck.shoe)
    if deck.suits.in_use and state.stacked_used == stacked_used:
        card = card_of_rank(deck.suits, card & RANK_BITS, state)
    log_event(deck.log, event, seat, card)
    return card


@inline
def deal_first_cards(deck: Deck, boxes: np.ndarray, each: int, first_seat: int) -> Any:
    """Deal a card to each box, the up-card, and a second to each box. Give the up-card's rank."""
    face_up = int64(events.CARD_DEALT)
    for box in range(first_seat * each, len(boxes)):
        boxes[uint64(box)].first = given_or_dealt(deck, int64(0), face_up, box >> each - 1)
    up = given_or_dealt(deck, int64(1), face_up, int64(DEALER_SEAT))
    for box in range(first_seat * each, len(boxes)):
        boxes[uint64(box)].second = given_or_dealt(deck, int64(2), face_up, box >> each - 1)
    return uint64(up & RANK_BITS)


@inline
def given_or_dealt(deck: Deck, place: int, event: int, seat: int) -> int:
    """The card at that place among the given ones, or else the next."""
    if place < len(deck.given):
        return in_some_suit(deck.suits, deck.given[place], deck.shoe.state)
    return deal_card(deck, event, seat)


@inline
def in_some_suit(suits: SuitPool, card: int, state: Any) -> int:
    """A card that was given with no suit takes any."""
    if suits.in_use and card & ANY_SUIT:
        return card_of_rank(suits, card & RANK_BITS, state)
    return card


@inline
def with_card(hand_after: np.ndarray, hand: Any, suit: Any, card: int) -> tuple[Any, Any]:
    """A hand's state and suit once it has this card."""
    after = uint64(look_up(hand_after, hand, card & RANK_BITS))
    return after, either(suit == uint64(card >> SUIT_SHIFT), suit, uint64(MIXED_SUITS))


@inline
def with_first_card(hand_after: np.ndarray, card: int) -> tuple[Any, Any]:
    """The state and suit of a hand of one card."""
    return uint64(look_up(hand_after, NO_CARDS, card & RANK_BITS)), uint64(card >> SUIT_SHIFT)


@kernel
def play_dealer_alone(
    rules: RuleTables, shoe: ShoeInPlay, start: int, to_beat: int, rounds: int, endings: np.ndarray
) -> None:
    """Play the dealer's hand from the state `start` and a fresh shoe, `rounds` times.

    Each ending is counted in `endings`, of shape (DEALER_ENDINGS,).
    """
    for _ in range(rounds):
        reshuffle(shoe, SHUFFLED_AHEAD // 2)
        dealer = start
        while rules.dealer_draws[to_beat, dealer]:
            dealer = rules.dealer_after[dealer, draw(shoe) & RANK_BITS]
        endings[rules.dealer_ending[dealer]] += 1


@kernel
def deal_side_bet_cards(
    rules: RuleTables, shoe: ShoeInPlay, suits: SuitPool, to_dealer: bool, dealt: np.ndarray
) -> None:
    """Fill dealt[round, place] from a fresh shoe, with cards plus 1 so that 0 is no card.

    With `to_dealer` a round's cards are the dealer's hand, and stop where the dealer stands.
    """
    for cards in dealt:
        reshuffle(shoe, 0)
        refill(suits)
        dealer = int64(NO_CARDS)
        for place in range(len(cards)):
            card = draw(shoe)
            card = card_of_rank(suits, card & RANK_BITS, shoe.state) if suits.in_use else card
            cards[place] = card + 1
            if to_dealer:
                dealer = int64(rules.dealer_after[dealer, card & RANK_BITS])
                if not rules.dealer_draws[21, dealer]:
                    break
