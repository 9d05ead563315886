"""Whole shoes for one counter, who plays no hand, one or several beside the other seats.

The table's first seats are the counter's, one for each hand that may be played. A round with fewer
hands is dealt at a view of the table that leaves out the spare ones.
"""

from typing import Any, NamedTuple

import numpy as np

from bjmath.runtime.jit import called, inline, kernel
from bjmath.simulation.kernels.play import TableInPlay, play_round, settle_seat
from bjmath.simulation.kernels.rounds import cards_likely_needed, read_sums, with_shoe, write_sums
from bjmath.simulation.kernels.rule_tables import insurance_won
from bjmath.simulation.kernels.seats import NO_HOLE_CARD, SeatTables, count_bin
from bjmath.simulation.kernels.shuffling import reshuffle
from bjmath.simulation.kernels.suits import refill
from bjmath.simulation.kernels.variant_dealing import VariantInPlay
from bjmath.simulation.kernels.variant_play import play_variant_round
from bjmath.simulation.kernels.variant_rounds import SEAT_ROUND_RECORD, settle_variant_seat

# The columns of `by_count`. NET is all of a round's hands together, for each unit bet on one, and
# PRODUCT is the mean product of two different hands' wins.
DEALT, PLAYED, NET, NET_SQUARED, PRODUCT, PRODUCT_SQUARED = range(6)
BY_COUNT_COLUMNS = 6


class CounterTables(NamedTuple):
    """When the counter plays, in count bins. The bets are those of the table's first seat."""

    hands_at: np.ndarray
    """[count bin]: the hands of a counter who has entered."""
    most_hands: int
    enter_at: int
    leave_at: int


@kernel
def play_counter_rounds(
    table: TableInPlay,
    variant: VariantInPlay | None,
    counter: CounterTables,
    rounds: int,
    by_count: np.ndarray,
    shoe_sums: np.ndarray,
) -> None:
    """Play from a new shoe, into by_count[count bin, column] and one row of `with_shoe`'s sums.

    For a classic game `variant` is None, and numba then compiles none of a variant's code.
    """
    unused = np.empty(1, SEAT_ROUND_RECORD)
    _play_shoes(table, variant, counter, rounds, by_count, shoe_sums, unused[0])


@called
def _play_shoes(
    table: TableInPlay,
    variant: Any,
    counter: CounterTables,
    rounds: int,
    by_count: np.ndarray,
    shoe_sums: np.ndarray,
    result: Any,
) -> None:
    """The kernel's loop. It is apart because a kernel would count references to each view."""
    state = table.shoe.state
    while rounds:
        reshuffle(table.shoe, cards_likely_needed(table))
        if variant is not None:
            refill(variant.suits)
        has_entered, won, shoe_rounds, run_outs = False, 0.0, 0, state.run_outs
        while shoe_rounds < rounds and state.next < table.cut_card and state.run_outs == run_outs:
            state.round_start = state.next
            count: Any = np.int64(count_bin(table.players, table.shoe, np.int64(NO_HOLE_CARD)))
            has_entered = count > counter.leave_at if has_entered else count >= counter.enter_at
            hands = counter.hands_at[count] * has_entered
            spare = min(counter.most_hands - hands, len(table.seats) - 1)  # Leave a stand-in.
            players, seats = _without_seats(table.players, spare), table.seats[spare:]
            dealt = TableInPlay(table.rules, players, table.shoe, seats, *table[4:])
            dealer = _play(dealt, variant)
            net = squares = 0.0
            for seat in range(hands):
                own = _settle(dealt, variant, seat, dealer, result)
                own += dealt.seats[seat].insured * insurance_won(dealer)
                net, squares = net + own, squares + own * own
            _add_round(by_count[count], hands, net, squares)
            won, shoe_rounds = won + net * table.players.bet_at[0, count], shoe_rounds + 1
        write_sums(shoe_sums, 0, with_shoe(read_sums(shoe_sums, 0), won, shoe_rounds))
        rounds -= shoe_rounds


@inline
def _without_seats(players: SeatTables, spare: int) -> SeatTables:
    """A view of the players without the first `spare` seats."""
    keeps_count, strategies, strategy_at, bet_at, insures_at, tags, count_bins = players
    by_seat = strategy_at[spare:], bet_at[spare:], insures_at[spare:]
    return SeatTables(keeps_count, strategies, *by_seat, tags, count_bins)


@inline
def _play(table: TableInPlay, variant: Any) -> Any:
    """Deal and play a round, and give the dealer's ending."""
    if variant is None:
        return play_round(table)
    return play_variant_round(table, variant)


@inline
def _settle(table: TableInPlay, variant: Any, seat: int, dealer: Any, result: Any) -> Any:
    """A seat's net win for each unit bet, before any insurance."""
    if variant is None:
        return table.rules.net_wins[settle_seat(table, seat, dealer)]
    return settle_variant_seat(table, variant, seat, dealer, result)


@inline
def _add_round(sums: np.ndarray, hands: int, net: float, squares: float) -> None:
    """Add a round to its count's sums. `squares` is the sum of each hand's squared win."""
    sums[DEALT] += 1
    sums[PLAYED] += hands > 0
    sums[NET] += net
    sums[NET_SQUARED] += net * net
    if hands > 1:
        product = (net * net - squares) / (hands * (hands - 1))
        sums[PRODUCT] += product
        sums[PRODUCT_SQUARED] += product * product
