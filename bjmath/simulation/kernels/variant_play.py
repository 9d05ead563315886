"""One round of any game, with two boxes, free bets, suits and choices after a double.

It is apart from `play` so that a classic game neither runs nor compiles any of this. The tests give
it classic games too, and hold it to the same rounds for the same seed.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import int64

from bjmath.model.actions import DOUBLE, HIT, SPLIT, STAND, SURRENDER
from bjmath.runtime.jit import inline
from bjmath.simulation.kernels import events
from bjmath.simulation.kernels.events import DEALER_SEAT, ask_person, log_event
from bjmath.simulation.kernels.hand_states import NO_CARDS
from bjmath.simulation.kernels.play import TableInPlay, offer_insurance
from bjmath.simulation.kernels.rule_meanings import (
    DRAWS_CARD,
    MIXED_SUITS,
    NOT_SPLIT,
    ONLY_STAND,
    SWAPPED,
)
from bjmath.simulation.kernels.rule_tables import (
    acts_before_peek,
    dealer_ending_against,
    includes,
)
from bjmath.simulation.kernels.seats import (
    AT_RANDOM,
    BY_PERSON,
    BY_STRATEGY,
    choice_without_strategy,
    count_bin,
)
from bjmath.simulation.kernels.shuffling import (
    RANK_BITS,
    SUIT_SHIFT,
    random_below,
)
from bjmath.simulation.kernels.variant_dealing import (
    DealerView,
    VariantInPlay,
    deal_card,
    deal_first_cards,
)
from bjmath.simulation.kernels.variant_tables import (
    bet_on_split_hand,
    double_bets,
    ending_given_up,
)


class _Turn(NamedTuple):
    """A hand that must choose, in the terms of `strategies`."""

    seat: int
    other: int
    origin: int
    free: int
    doubles: int
    hand: int
    hands_made: int
    """How many hands its box has so far."""


@inline
def play_variant_round(table: TableInPlay, variant: VariantInPlay) -> Any:
    """Deal and play a round, leave its hands in `variant.hands`, and give the dealer's ending."""
    rules = table.rules
    dealer, view = deal_first_cards(table, variant)
    if table.players.keeps_count or table.log.enabled:
        offer_insurance(table, np.uint64(view.up), view.hole)
    hands = int64(0)
    for seat in range(len(table.seats)):
        boxes, origin = variant.boxes[seat], int64(NOT_SPLIT)
        if len(boxes) == 2 and not view.peeked_blackjack and _switches(table, variant, seat, view):
            boxes[0, 1], boxes[1, 1], origin = boxes[1, 1], boxes[0, 1], int64(SWAPPED)
        table.seats[seat].first_hand = hands
        for box in range(len(boxes)):
            hands = _play_box(table, variant, seat, box, origin, view, hands)
        table.seats[seat].end_hand = hands

    to_beat = 0
    for hand in range(hands):
        to_beat = max(to_beat, int64(rules.total_to_beat[variant.hands[hand].ending]))
    lacks_second_card = not rules.peeks
    while lacks_second_card or rules.dealer_draws[to_beat, dealer]:
        card = deal_card(table, variant, int64(events.CARD_DEALT), int64(DEALER_SEAT))
        dealer, lacks_second_card = int64(rules.dealer_after[dealer, card & RANK_BITS]), False
    ending = dealer_ending_against(rules, dealer, to_beat)
    log_event(table.log, events.DEALER_FINISHED, DEALER_SEAT, ending)
    return np.uint64(ending)


@inline
def _ranks_of(boxes: np.ndarray, box: int) -> int:
    return 10 * (boxes[box, 0] & RANK_BITS) + (boxes[box, 1] & RANK_BITS)


@inline
def _strategy_now(table: TableInPlay, seat: int, view: DealerView) -> Any:
    return table.players.strategy_at[seat, count_bin(table.players, table.shoe, view.hole)]


@inline
def _switches(table: TableInPlay, variant: VariantInPlay, seat: int, view: DealerView) -> bool:
    """Whether the seat swaps the second cards of its two boxes."""
    kind, boxes = table.seats[seat].kind, variant.boxes[seat]
    if kind == BY_PERSON:
        swaps = ask_person(table.log, seat, int64(events.SWITCH_QUESTION)) > 0
    elif kind == AT_RANDOM:
        swaps = random_below(table.shoe.state, int64(2)) > 0
    else:
        first, second = _ranks_of(boxes, int64(0)), _ranks_of(boxes, int64(1))
        swaps = variant.strategies.switches[
            _strategy_now(table, seat, view), first, second, view.up
        ]
    log_event(table.log, events.SWITCH_DECIDED, seat, int64(swaps))
    return swaps


@inline
def _play_box(
    table: TableInPlay,
    variant: VariantInPlay,
    seat: int,
    box: int,
    origin: int,
    view: DealerView,
    first: int,
) -> int:
    """Play a box's hands into `variant.hands` from place `first`, and give the next free place."""
    rules, boxes = variant.rules, variant.boxes[seat]
    other = _ranks_of(boxes, 1 - box) if len(boxes) == 2 else 0
    place, end, record, card = first, first + 1, variant.hands[first], boxes[box, 0]
    record.first_card, record.first_of_box, record.own, record.free = card, 1, 1, 0
    hand, suit, doubles = int64(NO_CARDS), card >> SUIT_SHIFT, int64(0)
    for card in boxes[box]:
        hand, suit = _with_card(table, hand, suit, card)
    while True:
        free = rules.splits_free[origin] if place > first else 0
        turn = _Turn(seat, other, origin, free, doubles, hand, end - first)
        action = _choose(table, variant, turn, view)
        if action == DOUBLE:
            double_bets(rules, record, hand)
            doubles += 1
        elif action == SPLIT:
            origin, new = int64(table.rules.pair_card[hand]), variant.hands[end]
            new.first_card, new.first_of_box, end = card, 0, end + 1
            bet_on_split_hand(rules, new, origin)
        elif action != HIT:
            at = origin, min(doubles, 1), hand, suit
            given_up = ending_given_up(table.rules, action, hand, view.up)
            record.ending, record.pays = given_up or rules.hand_ending[at], rules.pays[at]
            log_event(table.log, events.HAND_FINISHED, seat, record.ending)
            place += 1
            if place == end:
                return end
            record, doubles = variant.hands[place], 0
        if not includes(DRAWS_CARD, action):  # A split hand starts again from its one card.
            card = record.first_card
            hand, suit = _with_card(table, int64(NO_CARDS), card >> SUIT_SHIFT, card)
        card = deal_card(table, variant, int64(events.CARD_DEALT), seat)
        hand, suit = _with_card(table, hand, suit, card)


@inline
def _choose(table: TableInPlay, variant: VariantInPlay, turn: _Turn, view: DealerView) -> int:
    """The hand's action. Against a peeked blackjack it stands, unless it surrendered early."""
    seat, other, origin, free, doubles, hand, hands_made = turn
    if view.peeked_blackjack and not acts_before_peek(table.rules, hand, view.up):
        return STAND
    legal = int64(variant.rules.legal[origin, doubles, hand, view.up])
    is_split, kind = NOT_SPLIT < origin < SWAPPED, table.seats[seat].kind
    if is_split and hands_made >= table.rules.most_hands[origin, view.shown]:
        legal &= ~(1 << SPLIT)
    if kind != BY_STRATEGY:
        actions, state = variant.rules.actions, table.shoe.state
        action = choice_without_strategy(kind, seat, legal, actions, state, table.log)
    elif is_split and includes(legal, SPLIT):
        action = SPLIT
    else:
        strategy = _strategy_now(table, seat, view)
        plan = variant.strategies.plan_at[strategy, other, origin, free, doubles]
        action = variant.strategies.plans[plan, hand, view.shown]
    if view.peeked_blackjack and action != SURRENDER:
        return STAND
    if legal != ONLY_STAND:
        log_event(table.log, events.ACTION_CHOSEN, seat, action)
    return action


@inline
def _with_card(table: TableInPlay, hand: int, suit: int, card: int) -> tuple[int, int]:
    """A hand's state and suit once it has this card."""
    after = int64(table.rules.hand_after[hand, card & RANK_BITS])
    return after, suit if suit == card >> SUIT_SHIFT else MIXED_SUITS
