"""One round of any game, card by card: the order of dealing and of play.

What is legal, what an action does and what a hand wins all come from `rule_tables`, which also
defines the terms used here. `quick` compiles this same round a second time with a speculative
shoe. The steps taken only for such a shoe avoid branches that the CPU cannot predict, and change
no result.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import int64, uint64

from bjmath.model.actions import DOUBLE, HIT, RESCUE, SPLIT, SURRENDER
from bjmath.runtime.jit import inline
from bjmath.runtime.llvm_hints import either, opaque
from bjmath.simulation.kernels import events
from bjmath.simulation.kernels.dealing import (
    Deck,
    TableInPlay,
    deal_card,
    deal_first_cards,
    given_or_dealt,
    in_some_suit,
    with_card,
    with_first_card,
)
from bjmath.simulation.kernels.events import DEALER_SEAT, ask_person, log_event
from bjmath.simulation.kernels.hand_states import NO_CARDS, look_up
from bjmath.simulation.kernels.rule_meanings import (
    DEALER_BLACKJACK,
    MIXED_SUITS,
    NOT_SPLIT,
    ONLY_STAND,
    RESCUED,
    SURRENDERED_EARLY,
    SWAPPED,
)
from bjmath.simulation.kernels.rule_tables import (
    ACE_RANK,
    RuleTables,
    dealer_ending_against,
    includes,
    settlement_of,
)
from bjmath.simulation.kernels.seats import (
    AT_RANDOM,
    BY_PERSON,
    BY_STRATEGY,
    NO_HOLE_CARD,
    SeatTables,
    choice_without_strategy,
    count_bin,
)
from bjmath.simulation.kernels.shuffling import (
    RANK_BITS,
    ShoeInPlay,
    abandon_speculation,
    card_ahead,
    random_below,
)

NOT_DEALT = 0
"""In place of the dealer's ending, where the hole card is not one of those that were asked for."""
_DEALER_DRAWS_WITHOUT_A_BRANCH = 3


class _Dealer(NamedTuple):
    """The dealer's cards, as the players' turns depend on them."""

    up: Any
    case: Any
    hidden: int
    """The rank of a card that is face down, or NO_HOLE_CARD."""


class _Choosing(NamedTuple):
    """A hand that must choose, in the terms of `strategies`."""

    seat: int
    other: Any
    origin: Any
    situation: Any
    hand: Any
    hands_made: int
    """How many hands its box has so far."""


@inline
def play_round(table: TableInPlay, first_seat: int) -> Any:
    """Deal and play a round to the seats from `first_seat` on.

    It leaves their hands in `table.hands`, and gives the dealer's ending.
    """
    rules, seats = table.rules, table.seats
    up = deal_first_cards(table.deck, table.boxes, table.boxes_each, first_seat)
    dealer, facing = look_up(rules.dealer_after, NO_CARDS, up), _Dealer(up, up, int64(NO_HOLE_CARD))
    if rules.has_hole_card:
        hides = rules.hides_hole_card or not len(table.unusual)  # A constant at a usual table.
        event = events.HOLE_CARD_DEALT if hides else events.CARD_DEALT
        second = uint64(given_or_dealt(table.deck, int64(3), event, int64(DEALER_SEAT)) & RANK_BITS)
        dealer, case = look_up(rules.dealer_after, dealer, second), up
        if len(table.unusual):
            if not table.wanted_holes >> second & 1:
                return uint64(NOT_DEALT)
            case = uint64(look_up(rules.case, up, second))
        facing = _Dealer(up, case, int64(second) if hides else int64(NO_HOLE_CARD))
    if table.players.keeps_count or table.deck.log.enabled:  # Only counters and people insure.
        _offer_insurance(table, first_seat, facing)

    hands = int64(0)  # For a bare 0, numba would compile each callee a second time.
    has_ended = rules.dealer_ending[dealer] == DEALER_BLACKJACK and rules.peeks[up] != 0
    for seat in range(first_seat, len(seats)):
        origin, seats[uint64(seat)].first_hand = uint64(NOT_SPLIT), hands
        if table.boxes_each == 2 and not has_ended and _switches(table, seat, facing):
            one, other = table.boxes[2 * seat], table.boxes[2 * seat + 1]
            one.second, other.second, origin = other.second, one.second, uint64(SWAPPED)
        for box in range(seat * table.boxes_each, (seat + 1) * table.boxes_each):
            if has_ended:
                hands = _face_peeked_blackjack(table, seat, box, facing, hands)
            else:
                hands = _play_box(table, seat, box, origin, facing, hands)
        seats[uint64(seat)].end_hand = hands
    to_beat = uint64(0)
    for hand in range(hands):
        to_beat = max(to_beat, uint64(rules.total_to_beat[table.hands[uint64(hand)].ending]))

    if not rules.has_hole_card:
        dealer = _deal_to_dealer(table.deck, rules.dealer_after, dealer)
    ending = dealer_ending_against(rules, _play_dealer(rules, table.deck, dealer, to_beat), to_beat)
    log_event(table.deck.log, events.DEALER_FINISHED, DEALER_SEAT, ending)
    return uint64(ending)


@inline
def settle_seat(table: TableInPlay, seat: int, dealer_ending: Any) -> float:
    """What a seat wins for each unit of its original bets, before any ramp or insurance."""
    rules, total, box_that_paid = table.rules, 0.0, -1
    for place in range(table.seats[seat].first_hand, table.seats[seat].end_hand):
        hand = table.hands[uint64(place)]
        settlement = settlement_of(rules, hand, dealer_ending)
        hand.amount = rules.amounts[settlement]
        if rules.shares_loss[settlement]:
            hand.amount, box_that_paid = 0.0 if hand.box == box_that_paid else hand.amount, hand.box
        log_event(table.deck.log, events.HAND_SETTLED, seat, place)
        total += hand.amount
    return total / (rules.parts_of_a_bet * table.boxes_each)


@inline
def _offer_insurance(table: TableInPlay, first_seat: int, facing: _Dealer) -> None:
    """Record in each seat whether it insures."""
    players = table.players
    for number in range(first_seat, len(table.seats)):
        seat = table.seats[number]
        seat.insured = 0
        if facing.up == ACE_RANK and table.rules.offers_insurance:
            takes = players.insures_at[number, count_bin(players, table.deck.shoe, facing.hidden)]
            if takes and seat.kind == BY_PERSON:
                takes = ask_person(table.deck.log, number, int64(events.INSURANCE_QUESTION)) > 0
            if takes:
                seat.insured = 1
                log_event(table.deck.log, events.INSURANCE_TAKEN, number, 0)


@inline
def _ranks_of(box: Any) -> Any:
    return uint64(10 * (box.first & RANK_BITS) + (box.second & RANK_BITS))


@inline
def _strategy_now(players: SeatTables, shoe: ShoeInPlay, seat: int, facing: _Dealer) -> Any:
    return players.strategy_at[uint64(seat), count_bin(players, shoe, facing.hidden)]


@inline
def _switches(table: TableInPlay, seat: int, facing: _Dealer) -> bool:
    """Whether the seat swaps the second cards of its two boxes."""
    if table.seats[seat].kind == BY_PERSON:
        swaps = ask_person(table.deck.log, seat, int64(events.SWITCH_QUESTION)) > 0
    elif table.seats[seat].kind == AT_RANDOM:
        swaps = random_below(table.deck.shoe.state, int64(2)) > 0
    else:
        both = _ranks_of(table.boxes[2 * seat]), _ranks_of(table.boxes[2 * seat + 1])
        swaps = table.players.switches[
            _strategy_now(table.players, table.deck.shoe, seat, facing), both[0], both[1], facing.up
        ]
    log_event(table.deck.log, events.SWITCH_DECIDED, seat, int64(swaps))
    return swaps


@inline
def _legal(rules: RuleTables, choosing: _Choosing, facing: _Dealer) -> int:
    """The set of the hand's legal actions."""
    legal = int64(rules.legal[choosing.situation, choosing.hand, facing.up])
    at_limit = choosing.hands_made >= rules.most_hands[choosing.origin, facing.case]
    return legal & ~(1 << SPLIT) if at_limit else legal


@inline
def _choose(table: TableInPlay, choosing: _Choosing, facing: _Dealer) -> int:
    """The action that the seat takes."""
    players, kind = table.players, table.seats[uint64(choosing.seat)].kind
    if kind != BY_STRATEGY:
        legal, state = _legal(table.rules, choosing, facing), table.deck.shoe.state
        return choice_without_strategy(
            kind, choosing.seat, legal, table.rules.actions, state, table.deck.log
        )
    if choosing.hands_made > 1 and includes(_legal(table.rules, choosing, facing), SPLIT):
        return SPLIT
    if table.deck.shoe.speculative and choosing.situation == 0:
        # The one seat's unsplit hands play the first plan, so it need not be looked up.
        return int64(players.plans[0, facing.case, choosing.hand])
    strategy = _strategy_now(table.players, table.deck.shoe, choosing.seat, facing)
    plan = players.plan_at[strategy, choosing.other, choosing.origin, choosing.situation]
    return int64(players.plans[plan, facing.case, choosing.hand])


@inline
def _face_peeked_blackjack(
    table: TableInPlay, seat: int, box: int, facing: _Dealer, at: int
) -> int:
    """Finish a box's hand as it was dealt, unless it surrendered before the peek."""
    rules, record, unsplit = table.rules, table.hands[at], uint64(NOT_SPLIT)
    hand, suit = with_first_card(rules.hand_after, table.boxes[box].first)
    hand, suit = with_card(rules.hand_after, hand, suit, table.boxes[box].second)
    record.box, record.situation, record.ending = box, 0, rules.hand_ending[0, suit, hand]
    if look_up(rules.surrender_ending, hand, facing.up) == SURRENDERED_EARLY:
        choosing = _Choosing(seat, uint64(0), unsplit, unsplit, hand, int64(1))
        if _choose(table, choosing, facing) == SURRENDER:
            record.ending = SURRENDERED_EARLY
            log_event(table.deck.log, events.ACTION_CHOSEN, seat, SURRENDER)
    log_event(table.deck.log, events.HAND_FINISHED, seat, rules.kind_of_ending[record.ending])
    return at + 1


@inline
def _play_box(
    table: TableInPlay, seat: int, box: int, origin: Any, facing: _Dealer, first: int
) -> int:
    """Play a box's hands into `table.hands` from place `first`, and give the next free place."""
    rules, deck, place, end = table.rules, table.deck, first, first + 1
    other = _ranks_of(table.boxes[box ^ 1]) if table.boxes_each == 2 else uint64(0)
    situation, record = (
        uint64(rules.begins_in[origin, 0] if origin else 0),
        table.hands[uint64(place)],
    )
    dealt = table.boxes[uint64(box)]
    record.first_card, record.box, card = dealt.first, box, dealt.second
    hand, suit = with_first_card(rules.hand_after, record.first_card)
    for given in table.given_later:
        card_in_suit = in_some_suit(deck.suits, given, deck.shoe.state)
        hand, suit = with_card(rules.hand_after, hand, suit, card_in_suit)
    while True:
        hand, suit = with_card(rules.hand_after, hand, suit, card)
        choosing = _Choosing(seat, other, origin, situation, hand, end - first)
        action = _choose(table, choosing, facing)
        if deck.log.enabled and _legal(rules, choosing, facing) != ONLY_STAND:
            log_event(deck.log, events.ACTION_CHOSEN, seat, action)
        if action == HIT:
            pass
        elif len(table.unusual) and includes(rules.plays_on, action):
            situation = uint64(rules.after_double[situation, hand])
        elif action == SPLIT:
            if deck.shoe.speculative:  # It has room for one hand, and padding for one.
                abandon_speculation(deck.shoe)
                return end
            if end - first == 1:
                origin = uint64(rules.pair_card[hand])
                situation = uint64(rules.begins_in[origin, 0])
            table.hands[end].first_card, table.hands[end].box, end = card, box, end + 1
            hand, suit = with_first_card(rules.hand_after, record.first_card)
        else:
            suit = suit if table.suits_pay else uint64(MIXED_SUITS)
            record.situation, record.ending = _finish_hand(
                rules, deck, choosing, action, suit, facing
            )
            place += 1
            if place == end:
                return end
            record, situation = table.hands[uint64(place)], uint64(rules.begins_in[origin, 1])
            # A split hand gets its second card only when its turn comes.
            hand, suit = with_first_card(rules.hand_after, record.first_card)
        card = deal_card(deck, int64(events.CARD_DEALT), seat)


@inline
def _finish_hand(
    rules: RuleTables, deck: Deck, choosing: _Choosing, action: int, suit: Any, facing: _Dealer
) -> tuple[Any, Any]:
    """The last situation and the ending of a hand that stands, gives up, or doubles for good."""
    action = opaque(action)  # Otherwise LLVM makes a branch of each choice below.
    hand, doubles = choosing.hand, action == DOUBLE
    doubled, rank = uint64(rules.after_double[choosing.situation, hand]), 0
    if deck.shoe.speculative:
        rank = card_ahead(deck.shoe, 0) & RANK_BITS
        deck.shoe.state.next += doubles
    elif doubles:
        rank = deal_card(deck, int64(events.CARD_DEALT), choosing.seat) & RANK_BITS
    # No doubled hand is paid for its suit.
    if_doubled = rules.hand_ending[doubled, MIXED_SUITS, look_up(rules.hand_after, hand, rank)]
    ending = uint64(either(doubles, if_doubled, rules.hand_ending[choosing.situation, suit, hand]))
    given_up = uint64(look_up(rules.surrender_ending, hand, facing.up))
    ending = either(action == SURRENDER, given_up, ending)
    ending = either(action == RESCUE, uint64(RESCUED), ending)
    if deck.log.enabled:
        log_event(deck.log, events.HAND_FINISHED, choosing.seat, rules.kind_of_ending[ending])
    return either(doubles, doubled, choosing.situation), ending


@inline
def _deal_to_dealer(deck: Deck, dealer_after: np.ndarray, dealer: Any) -> Any:
    card = deal_card(deck, int64(events.CARD_DEALT), int64(DEALER_SEAT))
    return look_up(dealer_after, dealer, card & RANK_BITS)


@inline
def _play_dealer(rules: RuleTables, deck: Deck, dealer: Any, to_beat: Any) -> Any:
    """Draw to the dealer's two cards, and give the state in which the dealer stands."""
    shoe = deck.shoe
    target, first_draw = to_beat, shoe.state.next
    if shoe.speculative:
        # Draw before it is known whether any hand is live, and put the cards back if none is.
        target, drawn = opaque(to_beat) if rules.dealer_chases_player else uint64(21), 0
        for ahead in range(_DEALER_DRAWS_WITHOUT_A_BRANCH):
            drawn += rules.dealer_draws[target, dealer]
            rank = card_ahead(shoe, ahead) & RANK_BITS
            dealer = look_up(rules.dealer_after_or_stands[target], dealer, rank)
        shoe.state.next += drawn
    while rules.dealer_draws[target, dealer]:
        dealer = _deal_to_dealer(deck, rules.dealer_after, dealer)
    if shoe.speculative:
        shoe.state.next = either(to_beat > 0, shoe.state.next, first_draw)
    return dealer
