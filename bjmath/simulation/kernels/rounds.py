"""Many rounds in a row: when to reshuffle, and the counters that a run's figures come from."""

from typing import NamedTuple

import numpy as np

from bjmath.runtime.jit import inline, kernel
from bjmath.simulation.kernels.events import DEALER_SEAT, SHOE_SHUFFLED, log_event
from bjmath.simulation.kernels.play import TableInPlay, play_round, settle_seat
from bjmath.simulation.kernels.rule_tables import insurance_won, loses_original_bet_only
from bjmath.simulation.kernels.seats import NO_HOLE_CARD, count_bin
from bjmath.simulation.kernels.shuffling import SHUFFLED_AHEAD, reshuffle


class RunCounters(NamedTuple):
    """What has been played so far."""

    results: np.ndarray
    """[seat, result bin]: how many rounds had each result, before any ramp or insurance."""
    resplit_results: np.ndarray
    """[result bin]: the same over all seats, for rounds in which three or more hands settled."""
    dealer_endings: np.ndarray
    """[dealer's ending]: how many rounds had each."""
    by_count: np.ndarray
    """[count bin at the bet, 4]: the seats' rounds; sums of a seat's win per unit bet and of its
    square; and the sum of the square of all the seats' wins together."""
    shoe_sums: np.ndarray
    """[seat, 5]: the sums of `with_shoe` over finished shoes. A last row is for the whole table."""


@kernel
def play_rounds(table: TableInPlay, counters: RunCounters, rounds: int, shoe_rounds: int) -> int:
    """Play on from a shoe that has dealt `shoe_rounds` rounds, and give that number afterwards."""
    for _ in range(rounds):
        if shoe_rounds == 0:
            reshuffle(table.shoe, cards_likely_needed(table))
            log_event(table.log, SHOE_SHUFFLED, DEALER_SEAT, 0)
        ran_out = play_and_count_round(table, counters)
        shoe_rounds += 1
        if table.shoe.state.next >= table.cut_card or ran_out:
            count_shoe(table.seats, counters.shoe_sums, shoe_rounds)
            shoe_rounds = 0
    return shoe_rounds


@inline
def cards_likely_needed(table: TableInPlay) -> int:
    """How many cards to shuffle at the start of a shoe. More are shuffled if a round needs them."""
    return table.cut_card + SHUFFLED_AHEAD + 3 * (len(table.seats) - 1)


@inline
def play_and_count_round(table: TableInPlay, counters: RunCounters) -> bool:
    """Play one round, add it to the counters, and say whether it emptied the shoe."""
    state = table.shoe.state
    state.round_start, run_outs = state.next, state.run_outs
    count = count_bin(table.players, table.shoe, np.int64(NO_HOLE_CARD))
    dealer_ending = play_round(table)
    counters.dealer_endings[dealer_ending] += 1
    table_net = 0.0
    for number in range(len(table.seats)):
        seat, result = table.seats[number], settle_seat(table, number, dealer_ending)
        counters.results[number, result] += 1
        resplit = seat.end_hand - seat.first_hand > 2
        if resplit and not loses_original_bet_only(table.rules, dealer_ending):
            counters.resplit_results[result] += 1
        net = table.rules.net_wins[result]
        if table.players.keeps_count:
            net += seat.insured * insurance_won(dealer_ending)
            counters.by_count[count, 0] += 1
            counters.by_count[count, 1] += net
            counters.by_count[count, 2] += net * net
            table_net += net
            net *= table.players.bet_at[number, count]
        seat.shoe_net += net
    if table.players.keeps_count:
        counters.by_count[count, 3] += table_net * table_net
    return state.run_outs > run_outs


@inline
def count_shoe(seats: np.ndarray, sums: np.ndarray, rounds: int) -> None:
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
