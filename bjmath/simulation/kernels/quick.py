"""A faster loop for the commonest run: one seat that follows a strategy, with no count or log.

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
from bjmath.simulation.kernels.events import EventLog
from bjmath.simulation.kernels.play import NOT_GIVEN, TableInPlay, play_round, settle_seat
from bjmath.simulation.kernels.rounds import (
    RunCounters,
    cards_likely_needed,
    play_and_count_round,
    read_sums,
    with_shoe,
    write_sums,
)
from bjmath.simulation.kernels.seats import BY_STRATEGY, SeatTables
from bjmath.simulation.kernels.shuffling import ShoeInPlay, reshuffle, shuffle_up_to

_SHUFFLED_AT_FIRST, _SHUFFLED_PER_ROUND = 16, 6


@kernel
def play_quick_rounds(
    table: TableInPlay, counters: RunCounters, rounds: int, shoe_rounds: int
) -> int:
    """As `play_rounds`, for one seat that follows a strategy, with no count and no log."""
    rules, state, seat = table.rules, table.shoe.state, table.seats[0]
    results, dealer_endings = counters.results[0], counters.dealer_endings
    cards, likely_needed = table.shoe.cards, cards_likely_needed(table)
    if shoe_rounds == 0 and rounds:
        reshuffle(table.shoe, likely_needed)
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
            _finish_shuffling(table)
            ran_out = play_and_count_round(table, counters)
            start, net, uncounted = state.next, seat.shoe_net, 0
        shoe_rounds += 1
        if start >= table.cut_card or ran_out:
            if not ran_out:
                _finish_shuffling(table)
            if rounds_left:
                reshuffle(table.shoe, min(likely_needed, _SHUFFLED_AT_FIRST))
            sums = with_shoe(sums, net, shoe_rounds)
            start, net, shoe_rounds = 0, 0.0, 0
    results[last_result] += uncounted
    dealer_endings[last_dealer] += uncounted
    state.next, seat.shoe_net = start, net
    for row in range(2):  # The one seat's sums are also the table's.
        write_sums(counters.shoe_sums, row, sums)
    if shoe_rounds:
        _finish_shuffling(table)
    return shoe_rounds


@inline
def _finish_shuffling(table: TableInPlay) -> None:
    """Shuffle as far as `play_rounds` does at once, so that both draw the same random numbers."""
    if table.cut_card and table.shoe.state.shuffled < cards_likely_needed(table):
        shuffle_up_to(table.shoe.cards, table.shoe.state, cards_likely_needed(table))


@inline
def _play_speculatively(table: TableInPlay, start: int, shuffled: int) -> tuple[Any, Any, Any, Any]:
    """Play the round that begins at card `start`, and change nothing at the table.

    Gives whether the round is valid, where it ends, the dealer's ending and the result bin.
    """
    state, seats = stack_array(table.shoe.state)[0], stack_array(table.seats[0])
    state.next, state.shuffled, seats[0].kind = start, shuffled, BY_STRATEGY
    # Without the casts, numba would take the constants for new types and compile the round twice.
    yes, no = boolean(True), boolean(False)
    stand_in = TableInPlay(
        table.rules,
        SeatTables(no, *table.players[1:]),
        ShoeInPlay(yes, table.shoe.cards, table.shoe.stacked, state),
        seats,
        stack_array(table.finished[0]),
        EventLog(no, *table.log[1:]),
        table.cut_card,
        int64(NOT_GIVEN),
    )
    dealer_ending = play_round(stand_in)
    result = settle_seat(stand_in, int64(0), dealer_ending)
    return state.next <= state.shuffled, state.next, dealer_ending, result
