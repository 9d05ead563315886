"""One round of classic blackjack, card by card: the order of dealing and of play.

What is legal, what an action does and what a hand wins all come from `rule_tables`, which also
defines the terms used here. `quick` compiles this same round a second time with a speculative
shoe. The steps taken only for such a shoe avoid branches that the CPU cannot predict, and change
no result.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import int64

from bjmath.model.actions import CLASSIC_ACTIONS, SPLIT, STAND, SURRENDER
from bjmath.runtime.jit import inline, kernel
from bjmath.runtime.llvm_hints import either, opaque
from bjmath.simulation.kernels import events
from bjmath.simulation.kernels.events import DEALER_SEAT, EventLog, log_event
from bjmath.simulation.kernels.hand_states import NO_CARDS, look_up
from bjmath.simulation.kernels.rule_meanings import (
    ADDS_BET,
    BUSTED,
    DEALER_BLACKJACK,
    DRAWS_CARD,
    FINAL_ACTIONS,
    NOT_SPLIT,
    ONLY_STAND,
)
from bjmath.simulation.kernels.rule_tables import (
    ACE_RANK,
    PUSH_BIN,
    RuleTables,
    acts_before_peek,
    dealer_ending_against,
    ending_after,
    half_bets_won,
    includes,
    legal_now,
)
from bjmath.simulation.kernels.seats import (
    BY_PERSON,
    BY_STRATEGY,
    NO_HOLE_CARD,
    SeatTables,
    choice_without_strategy,
    count_bin,
)
from bjmath.simulation.kernels.shuffling import (
    RANK_BITS,
    SHUFFLED_AHEAD,
    ShoeInPlay,
    abandon_speculation,
    draw,
    rank_ahead,
    reshuffle,
)

NOT_GIVEN = -1
_ACTION_COUNT = len(CLASSIC_ACTIONS)
_DEALER_DRAWS_WITHOUT_A_BRANCH = 3
FINISHED_HAND_RECORD = np.dtype([("ending", np.uint64), ("bets", np.int64)])


class TableInPlay(NamedTuple):
    """Everything that a round reads and writes."""

    rules: RuleTables
    players: SeatTables
    shoe: ShoeInPlay
    seats: np.ndarray
    """Shape (seats,), of SEAT_RECORD."""
    finished: np.ndarray
    """Shape (seats * MOST_HANDS_PER_BOX,), of FINISHED_HAND_RECORD, in the order of play."""
    log: EventLog
    cut_card: int
    """The shoe is reshuffled after the round that deals this many cards; at 0, after each."""
    given_up_card: int
    """NOT_GIVEN, or the up-card's rank where it and the one seat's first cards are not dealt."""


@inline
def play_round(table: TableInPlay) -> Any:
    """Deal and play a round, leave its hands in `table.finished`, and give the dealer's ending."""
    rules, seats = table.rules, table.seats
    up = _deal_first_cards(table)
    dealer, hole = look_up(rules.dealer_after, NO_CARDS, up), np.int64(NO_HOLE_CARD)
    if rules.peeks:
        hole = np.int64(_deal(table, events.HOLE_CARD_DEALT, DEALER_SEAT))
        dealer = look_up(rules.dealer_after, dealer, np.uint64(hole))
    if table.players.keeps_count or table.log.enabled:  # Only counters and people insure.
        offer_insurance(table, up, hole)

    hands = int64(0)  # For a bare 0, numba would compile each callee a second time.
    for number in range(len(seats)):
        seats[number].first_hand = hands
        if rules.dealer_ending[dealer] == DEALER_BLACKJACK:
            hands = _face_peeked_blackjack(table, number, up, hole, hands)
        else:
            hands = _play_seat(table, number, up, hole, hands)
        seats[number].end_hand = hands
    to_beat = np.uint64(0)
    for hand in range(hands):
        to_beat = max(to_beat, np.uint64(rules.total_to_beat[table.finished[hand].ending]))

    if not rules.peeks:
        dealer = _deal_to(table, rules.dealer_after, dealer, DEALER_SEAT)
    ending = dealer_ending_against(rules, _play_dealer(table, dealer, to_beat), to_beat)
    log_event(table.log, events.DEALER_FINISHED, DEALER_SEAT, ending)
    return np.uint64(ending)


@inline
def settle_seat(table: TableInPlay, number: int, dealer_ending: Any) -> Any:
    """The result bin of a seat's finished hands together, before any ramp or insurance."""
    seat, half_bets = table.seats[number], 0
    for index in range(seat.first_hand, seat.end_hand):
        hand, first = table.finished[np.uint64(index)], index == seat.first_hand
        won = half_bets_won(table.rules, hand.ending, hand.bets, first, dealer_ending)
        log_event(table.log, events.HAND_SETTLED, number, won)
        half_bets += won
    return np.uint64(PUSH_BIN + half_bets)


@inline
def _deal(table: TableInPlay, event: int, seat: Any) -> Any:
    """Deal the next card, and give its rank."""
    card = draw(table.shoe)
    log_event(table.log, event, seat, card)
    return np.uint64(card & RANK_BITS)


@inline
def _deal_to(table: TableInPlay, after: np.ndarray, state: Any, seat: int) -> Any:
    """Deal a card face up to a hand, and give its new state from after[state, rank]."""
    return look_up(after, state, _deal(table, events.CARD_DEALT, np.int64(seat)))


@inline
def _deal_if(table: TableInPlay, wanted: bool, hand: Any, seat: int) -> Any:
    """The state of a seat's hand after one more card, or unchanged if none is `wanted`."""
    shoe, after = table.shoe, table.rules.hand_after
    if shoe.speculative:
        with_card = np.uint64(look_up(after, hand, rank_ahead(shoe, 0)))
        shoe.state.next += wanted
        return either(wanted, with_card, hand)
    return np.uint64(_deal_to(table, after, hand, seat)) if wanted else hand


@inline
def _deal_first_cards(table: TableInPlay) -> Any:
    """Deal a card to each seat, the up-card, and a second to each seat. Give the up-card's rank."""
    seats, after = table.seats, table.rules.hand_after
    if table.given_up_card != NOT_GIVEN:
        seats[0].hand = seats[0].given_hand
        return np.uint64(table.given_up_card)
    for number in range(len(seats)):
        seats[number].hand = _deal_to(table, after, np.uint64(NO_CARDS), number)
    up = _deal(table, events.CARD_DEALT, np.int64(DEALER_SEAT))
    for number in range(len(seats)):
        seats[number].hand = _deal_to(table, after, np.uint64(seats[number].hand), number)
    return up


@inline
def offer_insurance(table: TableInPlay, up: Any, hole: Any) -> None:
    """Record in each seat whether it insures."""
    for number in range(len(table.seats)):
        seat = table.seats[number]
        seat.insured = 0
        if up == ACE_RANK and table.rules.offers_insurance:
            takes = table.players.insures_at[number, count_bin(table.players, table.shoe, hole)]
            if takes and seat.kind == BY_PERSON:
                takes = events.ask_person(table.log, number, events.INSURANCE_QUESTION) > 0
            if takes:
                seat.insured = 1
                log_event(table.log, events.INSURANCE_TAKEN, number, 0)


@inline
def _choose(
    table: TableInPlay, number: int, legal: int, split_card: Any, hand: Any, up: Any, hole: Any
) -> Any:
    """The action that the seat takes, from the set of `legal` ones."""
    players, kind = table.players, table.seats[number].kind
    if kind != BY_STRATEGY:
        state = table.shoe.state
        return choice_without_strategy(kind, number, legal, _ACTION_COUNT, state, table.log)
    if split_card != NOT_SPLIT and includes(legal, SPLIT):
        return SPLIT
    strategy = players.strategy_at[number, count_bin(players, table.shoe, hole)]
    return np.int64(look_up(players.strategies[strategy, split_card], hand, up))


@inline
def _finish_hand(table: TableInPlay, number: int, hands: int, ending: Any, bets: int) -> int:
    """Add a hand to the `hands` that are finished, and give their new number."""
    finished = table.finished[np.uint64(hands)]
    finished.ending, finished.bets = ending, bets
    log_event(table.log, events.HAND_FINISHED, number, ending)
    return hands + 1


@inline
def _face_peeked_blackjack(table: TableInPlay, number: int, up: Any, hole: Any, hands: int) -> int:
    """Finish a seat's hand as it was dealt, unless it surrendered before the peek."""
    rules, hand, unsplit = table.rules, np.uint64(table.seats[number].hand), np.uint64(NOT_SPLIT)
    action = STAND
    if acts_before_peek(rules, hand, up):
        legal = legal_now(rules, unsplit, hand, up, 1)
        if _choose(table, number, legal, unsplit, hand, up, hole) == SURRENDER:
            action = SURRENDER
            log_event(table.log, events.ACTION_CHOSEN, number, action)
    return _finish_hand(table, number, hands, ending_after(rules, action, unsplit, hand, up), 1)


@inline
def _play_seat(table: TableInPlay, number: int, up: Any, hole: Any, hands: int) -> int:
    """Play a seat's hands in turn, and give the number of finished hands at the table."""
    rules = table.rules
    hand, split_card = np.uint64(table.seats[number].hand), np.uint64(NOT_SPLIT)
    hands_made, hands_waiting, bets = 1, 0, 1
    while True:
        legal = legal_now(rules, split_card, hand, up, hands_made)
        action = _choose(table, number, legal, split_card, hand, up, hole)
        if table.log.enabled and legal != ONLY_STAND:
            log_event(table.log, events.ACTION_CHOSEN, number, action)
        bets += includes(ADDS_BET, action)
        if includes(DRAWS_CARD & ~FINAL_ACTIONS, action):
            hand = np.uint64(_deal_to(table, rules.hand_after, hand, number))
            continue
        if action == SPLIT:
            if table.shoe.speculative:  # It has room for one hand, and padding for one.
                abandon_speculation(table.shoe)
                return _finish_hand(table, number, hands, np.uint8(BUSTED), bets)
            split_card = np.uint64(rules.pair_card[hand])
            hands_made, hands_waiting = hands_made + 1, hands_waiting + 1
        else:
            hand = _deal_if(table, includes(DRAWS_CARD, action), hand, number)
            ending = ending_after(rules, action, split_card, hand, up)
            hands = _finish_hand(table, number, hands, ending, bets)
            if hands_waiting == 0:
                return hands
            hands_waiting -= 1
        # A split hand gets its second card only when its turn comes.
        one_card = np.uint64(look_up(rules.hand_after, NO_CARDS, split_card - np.uint64(1)))
        hand, bets = np.uint64(_deal_to(table, rules.hand_after, one_card, number)), 1


@inline
def _play_dealer(table: TableInPlay, dealer: Any, to_beat: Any) -> Any:
    """Draw to the dealer's two cards, and give the state in which the dealer stands."""
    rules, shoe = table.rules, table.shoe
    target, first_draw = to_beat, shoe.state.next
    if shoe.speculative:
        # Draw before it is known whether any hand is live, and put the cards back if none is.
        target, drawn = opaque(to_beat) if rules.dealer_chases_player else np.uint64(21), 0
        for card in range(_DEALER_DRAWS_WITHOUT_A_BRANCH):
            drawn += rules.dealer_draws[target, dealer]
            dealer = look_up(rules.dealer_after_or_stands[target], dealer, rank_ahead(shoe, card))
        shoe.state.next += drawn
    while rules.dealer_draws[target, dealer]:
        dealer = _deal_to(table, rules.dealer_after, dealer, DEALER_SEAT)
    if shoe.speculative:
        shoe.state.next = either(to_beat > 0, shoe.state.next, first_draw)
    return dealer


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
