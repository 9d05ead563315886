"""Many rounds in a row: who plays, when to reshuffle, and what a run's figures come from.

The table's first `SeatTables.counted_seats` seats are those whose wins are counted. A counter has
one for each hand that may be played, and a round with fewer hands leaves the first of them empty.
"""

from typing import NamedTuple

import numpy as np
from numba import boolean, int64, uint64

from bjmath.runtime.jit import inline, kernel
from bjmath.simulation.kernels.dealing import Deck, TableInPlay
from bjmath.simulation.kernels.events import DEALER_SEAT, SHOE_SHUFFLED, EventLog, log_event
from bjmath.simulation.kernels.play import NOT_DEALT, play_round, settle_seat
from bjmath.simulation.kernels.rule_tables import insurance_won, settlement_of
from bjmath.simulation.kernels.seats import NO_HOLE_CARD, count_bin
from bjmath.simulation.kernels.shuffling import SHUFFLED_AHEAD, ShoeInPlay, reshuffle
from bjmath.simulation.kernels.suits import SuitPool, refill

BY_COUNT = DEALT, PLAYED, NET, NET_SQUARED, OWN_SQUARES, PRODUCT_SQUARED = range(6)
"""The columns of `RunCounters.by_count`. NET is what all the counted seats win together, for each
unit bet on one, and OWN_SQUARES is the sum of their own squares. The product is the mean product of
two different seats' wins."""
SEVERAL_HANDS_RECORD = np.dtype([("net", np.float64), ("is_resplit", np.bool_)], align=True)


class RunCounters(NamedTuple):
    """What has been played so far. Net wins are before any ramp or insurance."""

    settlements: np.ndarray
    """[settlement]: how often a seat's only hand was settled so."""
    several_hands: np.ndarray
    """Of SEVERAL_HANDS_RECORD, for each round of a seat with more hands. It is a resplit if three
    or more of them had bets at stake."""
    n_several: np.ndarray
    """Shape (1,): how many of those are written."""
    dealer_endings: np.ndarray
    """[dealer's ending]: how many rounds had each."""
    by_count: np.ndarray
    """[count bin at the bet, column of BY_COUNT]"""
    shoe_sums: np.ndarray
    """[seat, 5]: the sums of `with_shoe` over finished shoes. A last row is for the whole table."""


@kernel
def play_rounds(table: TableInPlay, counters: RunCounters, rounds: int, shoe_rounds: int) -> int:
    """Play on from a shoe that has dealt `shoe_rounds` rounds, and give that number afterwards."""
    if not len(table.unusual):
        # What the table's type settles is written out as constants, for LLVM to fold. Without the
        # casts, numba would take those for new types.
        (shoe, suits, log, given), no = table.deck, boolean(False)
        table = TableInPlay(
            table.rules,
            table.players,
            Deck(
                ShoeInPlay(no, *shoe[1:]),
                SuitPool(no, *suits[1:]),
                EventLog(no, *log[1:]),
                given[:0],
            ),
            table.seats,
            table.boxes,
            int64(1),
            table.hands,
            table.cut_card,
            table.given_later[:0],
            table.wanted_holes,
            no,
            table.unusual,
        )
    for _ in range(rounds):
        if shoe_rounds == 0:
            reshuffle(table.deck.shoe, cards_likely_needed(table.cut_card, len(table.seats)))
            if table.deck.suits.in_use:
                refill(table.deck.suits)
            log_event(table.deck.log, SHOE_SHUFFLED, DEALER_SEAT, 0)
        ran_out = play_and_count_round(table, counters)
        shoe_rounds += 1
        if table.deck.shoe.state.next >= table.cut_card or ran_out:
            _count_shoe(table.seats, counters.shoe_sums, shoe_rounds)
            shoe_rounds = 0
    return shoe_rounds


@inline
def cards_likely_needed(cut_card: int, seats: int) -> int:
    """How many cards to shuffle at the start of a shoe. More are shuffled if a round needs them."""
    return cut_card + SHUFFLED_AHEAD + 3 * (seats - 1)


@inline
def play_and_count_round(table: TableInPlay, counters: RunCounters) -> bool:
    """Play one round, add it to the counters, and say whether it emptied the shoe."""
    state, players = table.deck.shoe.state, table.players
    state.round_start, run_outs = state.next, state.run_outs
    count, hands = count_bin(players, table.deck.shoe, int64(NO_HOLE_CARD)), players.counted_seats
    if players.keeps_count:
        least = players.leave_at + 1 if state.has_entered else players.enter_at
        state.has_entered = int64(count) >= least
        hands = players.hands_at[count] * state.has_entered
    # At a table that would be empty, a stand-in plays.
    first_seat = min(players.counted_seats - hands, len(table.seats) - 1)
    dealer_ending = play_round(table, first_seat)
    counters.dealer_endings[dealer_ending] += 1
    together = squares = 0.0
    for number in range(first_seat, first_seat + hands * (dealer_ending != NOT_DEALT)):
        seat = table.seats[uint64(number)]
        first = settlement_of(table.rules, table.hands[uint64(seat.first_hand)], dealer_ending)
        net, n_hands = table.rules.net_wins[first], seat.end_hand - seat.first_hand
        if n_hands > 1 or table.deck.log.enabled:
            net = settle_seat(table, number, dealer_ending)
        if n_hands == 1:
            counters.settlements[first] += 1
        else:
            listed = counters.several_hands[counters.n_several[0]]
            listed.net, listed.is_resplit = net, n_hands > 2 and not table.rules.shares_loss[first]
            counters.n_several[0] += 1
        if players.keeps_count:
            net += seat.insured * insurance_won(dealer_ending)
            together, squares = together + net, squares + net * net
            net *= players.bet_at[count]
        seat.shoe_net += net
    if players.keeps_count:
        _add_by_count(counters.by_count[count], hands, together, squares)
    return state.run_outs > run_outs


@inline
def _add_by_count(sums: np.ndarray, hands: int, net: float, squares: float) -> None:
    sums[DEALT] += 1
    sums[PLAYED] += hands > 0
    sums[NET] += net
    sums[NET_SQUARED] += net * net
    sums[OWN_SQUARES] += squares
    if hands > 1:
        product = (net * net - squares) / (hands * (hands - 1))
        sums[PRODUCT_SQUARED] += product * product


@inline
def _count_shoe(seats: np.ndarray, sums: np.ndarray, rounds: int) -> None:
    """Add a finished shoe to the sums. Shoes, unlike rounds, are independent samples."""
    table_net = 0.0
    for number in range(len(seats)):
        net, seats[number].shoe_net = seats[number].shoe_net, 0.0
        write_sums(sums, number, with_shoe(read_sums(sums, number), net, rounds))
        table_net += net
    write_sums(sums, len(seats), with_shoe(read_sums(sums, len(seats)), table_net, rounds))


@inline
def read_sums(sums: np.ndarray, row: int) -> tuple[float, ...]:
    """A row of `RunCounters.shoe_sums` as a tuple, which can stay in registers."""
    return sums[row, 0], sums[row, 1], sums[row, 2], sums[row, 3], sums[row, 4]


@inline
def write_sums(sums: np.ndarray, row: int, values: tuple[float, ...]) -> None:
    """Store a row of `RunCounters.shoe_sums`."""
    sums[row, 0], sums[row, 1], sums[row, 2], sums[row, 3], sums[row, 4] = values


@inline
def with_shoe(sums: tuple[float, ...], net: float, rounds: int) -> tuple[float, ...]:
    """The five sums, with one more shoe that won `net` in `rounds` rounds."""
    nets, nets_squared, nets_by_rounds, rounds_squared, shoes = sums
    return (
        nets + net,
        nets_squared + net * net,
        nets_by_rounds + net * rounds,
        rounds_squared + rounds * rounds,
        shoes + 1,
    )
