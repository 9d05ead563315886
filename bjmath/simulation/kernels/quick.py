"""The commonest rounds, faster: one seat that follows a plan, keeps no count and does not split.

Such a round is played here in registers, from the same tables and the same cards. Any other is
handed back untouched to rounds.py. The tests hold the two to the same result for the same seed.
"""

from typing import Any

import numpy as np

from bjmath.model.actions import DOUBLE, HIT, SPLIT, STAND, SURRENDER
from bjmath.runtime.jit import inline, kernel
from bjmath.runtime.llvm_hints import either, opaque
from bjmath.simulation.kernels.play import (
    Setting,
    Tally,
    likely_needed,
    play_round,
    plus_shoe,
    set_shoe_sums,
    shoe_sums,
)
from bjmath.simulation.kernels.rule_tables import (
    DEALER_BLACKJACK,
    DEALER_NOT_NEEDED,
    MOST_HALVES,
    SURRENDERED_EARLY,
    UNSPLIT,
    House,
)
from bjmath.simulation.kernels.shuffling import RANK_BITS, reshuffle, shuffle_up_to

_NOT_QUICK = 1 << 30
_DRAWS_WITHOUT_A_BRANCH = 3
_SHUFFLED_AT_FIRST, _SHUFFLED_A_ROUND = 16, 6


@kernel
def play_quick_rounds(table: Setting, tally: Tally, rounds: int, shoe_rounds: int) -> int:
    """As `play_rounds`."""
    house, state, seat = table.house, table.pack.state, table.seats[0]
    plan = table.players.plans[table.players.plan_at[0, 0], UNSPLIT]
    results, dealer_ends = tally.results[0], tally.dealer_ends
    cards, likely = table.pack.cards, likely_needed(table)
    if shoe_rounds == 0 and rounds:
        reshuffle(table.pack, likely)
    start, net, sums = state.next, seat.shoe_net, shoe_sums(tally.shoes, 0)
    # A write holds up later reads until its value is known, so each round is tallied one late.
    last_result, last_dealer, owed = np.uint64(0), np.uint8(0), 0
    for to_come in range(rounds - 1, -1, -1):
        end, dealer, result = _quick_round(house, plan, cards, start)
        shuffled = state.shuffled
        if shuffled < likely and table.cut_card:
            # Shuffling as the shoe is dealt fills the time spent waiting for the lookups above.
            shuffle_up_to(cards, state, min(shuffled + _SHUFFLED_A_ROUND, likely))
        results[last_result] += owed
        dealer_ends[last_dealer] += owed
        ran_out = False
        if end <= shuffled:
            start, net = end, net + house.net_wins[result]
            last_result, last_dealer, owed = result, dealer, 1
        else:
            state.next, seat.shoe_net = start, net
            _catch_up(table)
            ran_out = play_round(table, tally)
            start, net, owed = state.next, seat.shoe_net, 0
        shoe_rounds += 1
        if start >= table.cut_card or ran_out:
            if not ran_out:
                _catch_up(table)
            if to_come:
                reshuffle(table.pack, min(likely, _SHUFFLED_AT_FIRST))
            sums = plus_shoe(sums, net, shoe_rounds)
            start, net, shoe_rounds = 0, 0.0, 0
    results[last_result] += owed
    dealer_ends[last_dealer] += owed
    state.next, seat.shoe_net = start, net
    for row in range(2):  # The one seat's, and the table's.
        set_shoe_sums(tally.shoes, row, sums)
    if shoe_rounds:
        _catch_up(table)
    return shoe_rounds


@inline
def _catch_up(table: Setting) -> None:
    """Shuffle as far as rounds.py does at once, so that both draw the same random numbers."""
    if table.cut_card and table.pack.state.shuffled < likely_needed(table):
        shuffle_up_to(table.pack.cards, table.pack.state, likely_needed(table))


@inline
def _quick_round(
    house: House, plan: np.ndarray, cards: np.ndarray, at: int
) -> tuple[int, Any, Any]:
    """Where the round from card `at` ends, the dealer's ending, and the result's bin."""
    up = _rank(cards, at + 1)
    hand = _look_up(house.after, _look_up(house.after, 0, _rank(cards, at)), _rank(cards, at + 2))
    dealer = _look_up(house.dealer_after, 0, up)
    action = _look_up(plan, hand, up)
    at += 3
    if house.peeks:
        dealer, at = _look_up(house.dealer_after, dealer, _rank(cards, at)), at + 1
        if house.dealer_ending[dealer] == DEALER_BLACKJACK:
            early = action == SURRENDER and house.surrender_ending[up] == SURRENDERED_EARLY
            action = either(early, action, STAND)

    while action == HIT:
        hand, at = _look_up(house.after, hand, _rank(cards, at)), at + 1
        action = _look_up(plan, hand, up)
    doubles = action == DOUBLE
    hand, at = either(doubles, _look_up(house.after, hand, _rank(cards, at)), hand), at + doubles
    ending = either(action == SURRENDER, house.surrender_ending[up], house.ending[0, hand])

    if not house.peeks:
        dealer, at = _look_up(house.dealer_after, dealer, _rank(cards, at)), at + 1
    natural = house.dealer_ending[dealer] >= DEALER_BLACKJACK
    to_beat = house.live_total[ending]
    dealer, drawn = _dealer_draws(house, cards, at, dealer, to_beat)
    at += drawn * (to_beat > 0)
    dealer_ending = either((to_beat > 0) | natural, house.dealer_ending[dealer], DEALER_NOT_NEEDED)

    spared = house.original_bet_only & (dealer_ending == DEALER_BLACKJACK)
    halves = house.halves[ending, dealer_ending] << (doubles & ~spared)
    return at + _NOT_QUICK * (action == SPLIT), dealer_ending, np.uint64(MOST_HALVES + halves)


@inline
def _dealer_draws(
    house: House, cards: np.ndarray, at: int, dealer: Any, to_beat: Any
) -> tuple[Any, int]:
    """A casino dealer's draws do not wait to learn whether they are needed."""
    target = opaque(np.uint64(to_beat)) if house.dealer_chases else np.uint64(21)
    steps, draws, drawn = house.dealer_steps[target], house.dealer_draws[target], 0
    for card in range(_DRAWS_WITHOUT_A_BRANCH):
        drawn += draws[dealer]
        dealer = _look_up(steps, dealer, _rank(cards, at + card))
    while draws[dealer]:
        dealer, drawn = _look_up(steps, dealer, _rank(cards, at + drawn)), drawn + 1
    return dealer, drawn


@inline
def _rank(cards: np.ndarray, place: int) -> Any:
    return cards[np.uint64(place)] & RANK_BITS


@inline
def _look_up(table: np.ndarray, row: Any, rank: Any) -> Any:
    """table[row, rank] where rows are 16 wide, by a shift instead of a multiplication."""
    return table.flat[np.uint64(row) << np.uint64(4) | np.uint64(rank)]
