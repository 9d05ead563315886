"""The commonest rounds, faster: one seat that follows a strategy, with no count and no split.

Such a round is played here in registers, from the same tables and the same cards. Any other is
handed back untouched to `play`. The tests hold the two to the same result for the same seed.
"""

from typing import Any

import numpy as np

from bjmath.model.actions import SPLIT, STAND, SURRENDER
from bjmath.runtime.jit import inline, kernel
from bjmath.runtime.llvm_hints import either, opaque
from bjmath.simulation.kernels.hand_states import NO_CARDS, look_up
from bjmath.simulation.kernels.play import TableInPlay
from bjmath.simulation.kernels.rounds import (
    RunCounters,
    cards_likely_needed,
    play_and_count_round,
    read_sums,
    with_shoe,
    write_sums,
)
from bjmath.simulation.kernels.rule_tables import (
    ADDS_BET,
    DEALER_BLACKJACK,
    DRAWS_CARD,
    ENDS_HAND,
    NOT_SPLIT,
    PUSH_BIN,
    RuleTables,
    acts_before_peek,
    dealer_ending_against,
    ending_after,
    half_bets_won,
    includes,
)
from bjmath.simulation.kernels.shuffling import RANK_BITS, reshuffle, shuffle_up_to

_PAST_ANY_SHOE = 1 << 30
_DRAWS_WITHOUT_A_BRANCH = 3
_SHUFFLED_AT_FIRST, _SHUFFLED_PER_ROUND = 16, 6


@kernel
def play_quick_rounds(
    table: TableInPlay, counters: RunCounters, rounds: int, shoe_rounds: int
) -> int:
    """As `play_rounds`, for one seat that follows a strategy, with no count and no log."""
    rules, state, seat = table.rules, table.shoe.state, table.seats[0]
    strategy = table.players.strategies[table.players.strategy_at[0, 0], NOT_SPLIT]
    results, dealer_endings = counters.results[0], counters.dealer_endings
    cards, likely_needed = table.shoe.cards, cards_likely_needed(table)
    if shoe_rounds == 0 and rounds:
        reshuffle(table.shoe, likely_needed)
    start, net, sums = state.next, seat.shoe_net, read_sums(counters.shoe_sums, 0)
    # A write delays later reads until its address is known, so each round is counted one late.
    last_result, last_dealer, uncounted = np.uint64(0), np.uint64(0), 0
    for rounds_left in range(rounds - 1, -1, -1):
        end, dealer, result = _quick_round(rules, strategy, cards, start)
        shuffled = state.shuffled
        if shuffled < likely_needed and table.cut_card:
            # Shuffling as the shoe is dealt fills the time spent waiting for the look-ups above.
            shuffle_up_to(cards, state, min(shuffled + _SHUFFLED_PER_ROUND, likely_needed))
        results[last_result] += uncounted
        dealer_endings[last_dealer] += uncounted
        ran_out = False
        if end <= shuffled:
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
def _quick_round(
    rules: RuleTables, strategy: np.ndarray, cards: np.ndarray, at: int
) -> tuple[int, Any, Any]:
    """Where the round from card `at` ends, the dealer's ending, and the result bin."""
    after, up = rules.hand_after, _rank(cards, at + 1)
    hand = look_up(after, look_up(after, NO_CARDS, _rank(cards, at)), _rank(cards, at + 2))
    dealer = look_up(rules.dealer_after, NO_CARDS, up)
    action = look_up(strategy, hand, up)
    at += 3
    if rules.peeks:
        dealer, at = look_up(rules.dealer_after, dealer, _rank(cards, at)), at + 1
        if rules.dealer_ending[dealer] == DEALER_BLACKJACK:
            action = either(
                action == SURRENDER and acts_before_peek(rules, hand, up), action, STAND
            )

    while includes(DRAWS_CARD & ~ENDS_HAND, action):
        hand, at = look_up(after, hand, _rank(cards, at)), at + 1
        action = look_up(strategy, hand, up)
    draws = includes(DRAWS_CARD, action)
    hand, at = either(draws, look_up(after, hand, _rank(cards, at)), hand), at + draws
    ending = ending_after(rules, action, NOT_SPLIT, hand, up)

    if not rules.peeks:
        dealer, at = look_up(rules.dealer_after, dealer, _rank(cards, at)), at + 1
    to_beat = rules.total_to_beat[ending]
    dealer, drawn = _dealer_draws(rules, cards, at, dealer, to_beat)
    at += drawn * (to_beat > 0)
    dealer_ending = np.uint64(dealer_ending_against(rules, dealer, to_beat))

    won = half_bets_won(rules, ending, 1 + includes(ADDS_BET, action), True, dealer_ending)
    return at + _PAST_ANY_SHOE * (action == SPLIT), dealer_ending, np.uint64(PUSH_BIN + won)


@inline
def _dealer_draws(
    rules: RuleTables, cards: np.ndarray, at: int, dealer: Any, to_beat: Any
) -> tuple[Any, int]:
    """The dealer's final state and the cards drawn, worked out before a live hand is known."""
    target = opaque(np.uint64(to_beat)) if rules.dealer_chases_player else np.uint64(21)
    after, draws, drawn = rules.dealer_after_or_stands[target], rules.dealer_draws[target], 0
    for card in range(_DRAWS_WITHOUT_A_BRANCH):
        drawn += draws[dealer]
        dealer = look_up(after, dealer, _rank(cards, at + card))
    while draws[dealer]:
        dealer, drawn = look_up(after, dealer, _rank(cards, at + drawn)), drawn + 1
    return dealer, drawn


@inline
def _rank(cards: np.ndarray, position: int) -> Any:
    return cards[np.uint64(position)] & RANK_BITS
