"""A faster loop for the commonest run: one box that follows a strategy, with no count or log.

Each round is first played speculatively: `play_round` is given a stand-in for the table whose
settings are constants and whose state is on the stack, so LLVM drops the code that this run does
not need and keeps the rest in registers. Cards are read without checking that they are shuffled. A
round that went past the shuffled cards, or split, is thrown away and played again at the real
table. The tests hold this loop and `play_rounds` to the same result for the same seed.
"""

from typing import Any

import numpy as np
from numba import boolean, int64

from bjmath.runtime.jit import inline, kernel
from bjmath.runtime.llvm_hints import stack_array
from bjmath.simulation.kernels.dealing import Deck, TableInPlay
from bjmath.simulation.kernels.events import EventLog
from bjmath.simulation.kernels.play import play_round
from bjmath.simulation.kernels.rounds import (
    RunCounters,
    cards_likely_needed,
    play_and_count_round,
    read_sums,
    with_shoe,
    write_sums,
)
from bjmath.simulation.kernels.rule_tables import settlement_of
from bjmath.simulation.kernels.seats import BY_STRATEGY, SeatTables
from bjmath.simulation.kernels.shuffling import ShoeInPlay, reshuffle, shuffle_up_to
from bjmath.simulation.kernels.suits import SuitPool

_SHUFFLED_AT_FIRST, _SHUFFLED_PER_ROUND = 16, 6


@kernel
def play_quick_rounds(
    table: TableInPlay, counters: RunCounters, rounds: int, shoe_rounds: int
) -> int:
    """As `play_rounds`, for one box that follows a strategy, with no count, log or suit pool."""
    rules, state, seat = table.rules, table.deck.shoe.state, table.seats[0]
    results, dealer_endings = counters.settlements, counters.dealer_endings
    cards, likely_needed = table.deck.shoe.cards, cards_likely_needed(table.cut_card, int64(1))
    if shoe_rounds == 0 and rounds:
        reshuffle(table.deck.shoe, likely_needed)
    start, net, sums = state.next, seat.shoe_net, read_sums(counters.shoe_sums, 0)
    # A write delays later reads until its address is known, so each round is counted one late.
    last_result, last_dealer, uncounted = np.uint64(0), np.uint64(0), 0
    for rounds_left in range(rounds - 1, -1, -1):
        shuffled = state.shuffled
        valid, end, dealer, result = _play_speculatively(table, start, shuffled)
        if shuffled < likely_needed and table.cut_card:
            # Shuffling as the shoe is dealt fills the time spent waiting for the look-ups above.
            shuffle_up_to(cards, state, min(shuffled + _SHUFFLED_PER_ROUND, likely_needed))
        results[last_result] += uncounted
        dealer_endings[last_dealer] += uncounted
        ran_out = False
        if valid:
            start, net = end, net + rules.net_wins[result]
            last_result, last_dealer, uncounted = result, dealer, 1
        else:
            state.next, seat.shoe_net = start, net
            _finish_shuffling(table.deck.shoe, table.cut_card)
            ran_out = play_and_count_round(table, counters)
            start, net, uncounted = state.next, seat.shoe_net, 0
        shoe_rounds += 1
        if start >= table.cut_card or ran_out:
            if not ran_out:
                _finish_shuffling(table.deck.shoe, table.cut_card)
            if rounds_left:
                reshuffle(table.deck.shoe, min(likely_needed, _SHUFFLED_AT_FIRST))
            sums = with_shoe(sums, net, shoe_rounds)
            start, net, shoe_rounds = 0, 0.0, 0
    results[last_result] += uncounted
    dealer_endings[last_dealer] += uncounted
    state.next, seat.shoe_net = start, net
    for row in range(2):  # The one seat's sums are also the table's.
        write_sums(counters.shoe_sums, row, sums)
    if shoe_rounds:
        _finish_shuffling(table.deck.shoe, table.cut_card)
    return shoe_rounds


@inline
def _finish_shuffling(shoe: ShoeInPlay, cut_card: int) -> None:
    """Shuffle as far as `play_rounds` does at once, so that both draw the same random numbers."""
    if cut_card and shoe.state.shuffled < cards_likely_needed(cut_card, int64(1)):
        shuffle_up_to(shoe.cards, shoe.state, cards_likely_needed(cut_card, int64(1)))


@inline
def _play_speculatively(table: TableInPlay, start: int, shuffled: int) -> tuple[Any, Any, Any, Any]:
    """Play the round that begins at card `start`, and change nothing at the table.

    Gives whether the round is valid, where it ends, the dealer's ending and the settlement.
    """
    state, seats = stack_array(table.deck.shoe.state)[0], stack_array(table.seats[0])
    state.next, state.shuffled, seats[0].kind = start, shuffled, BY_STRATEGY
    # Without the casts, numba would take the constants for new types and compile the round twice.
    yes, no, hands = boolean(True), boolean(False), stack_array(table.hands[0])
    shoe, suits, log, given = table.deck
    shoe = ShoeInPlay(yes, shoe.cards, shoe.stacked, state)
    stand_in = TableInPlay(
        table.rules,
        SeatTables(no, *table.players[1:]),
        Deck(shoe, SuitPool(no, *suits[1:]), EventLog(no, *log[1:]), given[:0]),
        seats,
        stack_array(table.boxes[0]),
        int64(1),
        hands,
        table.cut_card,
        table.given_later[:0],
        table.wanted_holes,
        table.suits_pay and len(table.unusual) > 0,
        table.unusual,
    )
    dealer_ending = play_round(stand_in, int64(0))
    settlement = settlement_of(table.rules, hands[0], dealer_ending)
    return state.next <= state.shuffled, state.next, dealer_ending, settlement
