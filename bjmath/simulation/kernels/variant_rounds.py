"""Many of a variant's rounds in a row: the twin of `rounds`, for wins of any size."""

from typing import Any

import numpy as np

from bjmath.runtime.jit import inline, kernel
from bjmath.simulation.kernels import events
from bjmath.simulation.kernels.events import DEALER_SEAT, log_event
from bjmath.simulation.kernels.play import TableInPlay
from bjmath.simulation.kernels.rounds import RunCounters, cards_likely_needed, count_shoe
from bjmath.simulation.kernels.rule_meanings import (
    DEALER_BLACKJACK,
)
from bjmath.simulation.kernels.rule_tables import (
    insurance_won,
    loses_original_bet_only,
)
from bjmath.simulation.kernels.seats import (
    NO_HOLE_CARD,
    count_bin,
)
from bjmath.simulation.kernels.shuffling import (
    reshuffle,
)
from bjmath.simulation.kernels.suits import refill
from bjmath.simulation.kernels.variant_dealing import VariantInPlay
from bjmath.simulation.kernels.variant_play import play_variant_round
from bjmath.simulation.kernels.variant_tables import (
    amount_won,
)

SEAT_ROUND_RECORD = np.dtype(
    [
        ("net", np.float64),  # For each unit of the seat's original bets, before any insurance.
        ("resplit", np.bool_),  # Whether three or more hands settled.
        ("dealer_blackjack", np.bool_),
    ],
    align=True,
)


@kernel
def play_variant_rounds(
    table: TableInPlay,
    variant: VariantInPlay,
    counters: RunCounters,
    results: np.ndarray,
    shoe_rounds: int,
) -> int:
    """As `play_rounds`, but with each result in `results[round, seat]`, of SEAT_ROUND_RECORD."""
    state = table.shoe.state
    for number in range(len(results)):
        if shoe_rounds == 0:
            reshuffle(table.shoe, cards_likely_needed(table))
            refill(variant.suits)
            log_event(table.log, events.SHOE_SHUFFLED, DEALER_SEAT, 0)
        state.round_start, run_outs = state.next, state.run_outs
        count = count_bin(table.players, table.shoe, np.int64(NO_HOLE_CARD))
        dealer_ending = play_variant_round(table, variant)
        counters.dealer_endings[dealer_ending] += 1
        table_net = 0.0
        for seat in range(len(table.seats)):
            net = settle_variant_seat(table, variant, seat, dealer_ending, results[number, seat])
            if table.players.keeps_count:
                net += table.seats[seat].insured * insurance_won(dealer_ending)
                for power in range(3):
                    counters.by_count[count, power] += net**power
                table_net += net
                net *= table.players.bet_at[seat, count]
            table.seats[seat].shoe_net += net
        if table.players.keeps_count:
            counters.by_count[count, 3] += table_net * table_net
        shoe_rounds += 1
        if state.next >= table.cut_card or state.run_outs > run_outs:
            count_shoe(table.seats, counters.shoe_sums, shoe_rounds)
            shoe_rounds = 0
    return shoe_rounds


@inline
def settle_variant_seat(
    table: TableInPlay, variant: VariantInPlay, seat: int, dealer: Any, result: Any
) -> Any:
    """Settle a seat's hands against the dealer's ending, fill in `result`, and give its net win."""
    first, end = table.seats[seat].first_hand, table.seats[seat].end_hand
    parts, amount = variant.rules.parts_of_a_bet, 0.0
    for place in range(first, end):
        won = amount_won(table.rules, variant.rules, variant.hands[place], dealer)
        variant.hands[place].won, amount = won / parts, amount + won
        log_event(table.log, events.HAND_SETTLED, seat, place)
    result.net = amount / (parts * variant.boxes.shape[1])
    result.resplit = end - first > 2 and not loses_original_bet_only(table.rules, dealer)
    result.dealer_blackjack = dealer == DEALER_BLACKJACK
    return result.net
