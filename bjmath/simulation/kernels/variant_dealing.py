"""The table of a variant's round, and the dealing of its cards."""

from typing import NamedTuple

import numpy as np
from numba import int64

from bjmath.runtime.jit import inline
from bjmath.simulation.kernels import events
from bjmath.simulation.kernels.events import DEALER_SEAT, log_event
from bjmath.simulation.kernels.hand_states import NO_CARDS
from bjmath.simulation.kernels.play import TableInPlay
from bjmath.simulation.kernels.rule_meanings import (
    DEALER_BLACKJACK,
)
from bjmath.simulation.kernels.seats import (
    NO_HOLE_CARD,
)
from bjmath.simulation.kernels.shuffling import (
    ANY_SUIT,
    RANK_BITS,
    draw,
)
from bjmath.simulation.kernels.strategies import VariantStrategies
from bjmath.simulation.kernels.suits import SuitPool, card_of_rank
from bjmath.simulation.kernels.variant_tables import (
    VariantTables,
)


class VariantInPlay(NamedTuple):
    """What a variant's round reads and writes beside a `TableInPlay`."""

    rules: VariantTables
    strategies: VariantStrategies
    suits: SuitPool
    boxes: np.ndarray
    """[seat, box, card]: the cards that each box starts with."""
    hands: np.ndarray
    """Of VARIANT_HAND_RECORD, in the order of play."""
    given: np.ndarray
    """A round's first cards, in the order of dealing, where they are not drawn."""


class DealerView(NamedTuple):
    """The dealer's cards, as the players' turns depend on them."""

    up: int
    shown: int
    hole: int
    peeked_blackjack: bool


@inline
def deal_card(table: TableInPlay, variant: VariantInPlay, event: int, seat: int) -> int:
    """Deal the next card. One that was stacked stays as it was found."""
    state = table.shoe.state
    stacked_used = state.stacked_used
    card = draw(table.shoe)
    if variant.suits.in_use and state.stacked_used == stacked_used:
        card = card_of_rank(variant.suits, card & RANK_BITS, state)
    log_event(table.log, event, seat, card)
    return card


@inline
def deal_first_cards(table: TableInPlay, variant: VariantInPlay) -> tuple[int, DealerView]:
    """Deal a card to each box, the up-card, a second to each box, and any second to the dealer."""
    rules, boxes, face_up = table.rules, variant.boxes, int64(events.CARD_DEALT)
    dealt, up = int64(0), int64(0)
    for place in range(boxes.shape[2]):
        for seat in range(len(table.seats)):
            for box in range(boxes.shape[1]):
                boxes[seat, box, place] = _given_or_dealt(table, variant, dealt, face_up, seat)
                dealt += 1
        if place == 0:
            up = _given_or_dealt(table, variant, dealt, face_up, int64(DEALER_SEAT)) & RANK_BITS
            dealt += 1
    dealer, shown, hole = int64(rules.dealer_after[NO_CARDS, up]), up, int64(NO_HOLE_CARD)
    if rules.peeks:
        event = face_up if variant.rules.exposed else int64(events.HOLE_CARD_DEALT)
        second = _given_or_dealt(table, variant, dealt, event, int64(DEALER_SEAT)) & RANK_BITS
        dealer = int64(rules.dealer_after[dealer, second])
        shown, hole = (10 * up + second, hole) if variant.rules.exposed else (up, second)
    return dealer, DealerView(up, shown, hole, rules.dealer_ending[dealer] == DEALER_BLACKJACK)


@inline
def _given_or_dealt(
    table: TableInPlay, variant: VariantInPlay, dealt: int, event: int, seat: int
) -> int:
    """The round's next card, after `dealt` others. One given with no suit takes any."""
    if dealt >= len(variant.given):
        return deal_card(table, variant, event, seat)
    card = variant.given[dealt]
    if variant.suits.in_use and card & ANY_SUIT:
        return card_of_rank(variant.suits, card & RANK_BITS, table.shoe.state)
    return card
