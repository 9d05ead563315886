"""The players: their strategies and bets as tables, the count, and choices made without a table.

A count bin is a true or running count, numbered from 0 for the lowest. A table that keeps no count
has only bin 0. `rule_tables` defines the other indices.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from bjmath.model.actions import ACTIONS, CLASSIC_ACTIONS, SPLIT, STAND
from bjmath.model.cards import Cards, tally
from bjmath.model.chart import Chart, preferences
from bjmath.model.chart_layout import rows_of
from bjmath.model.rules import Rules
from bjmath.runtime.jit import called, inline
from bjmath.simulation.kernels.events import EventLog, ask_person
from bjmath.simulation.kernels.hand_states import RANK_COLUMNS, all_hands
from bjmath.simulation.kernels.rule_tables import (
    BUSTED,
    ONLY_STAND,
    SPLIT_CARDS,
    includes,
    rule_tables_for,
)
from bjmath.simulation.kernels.shuffling import RANK_BITS, ShoeInPlay, random_below

# How a seat chooses its actions.
BY_STRATEGY, AT_RANDOM, BY_PERSON = range(3)
NO_HOLE_CARD = -1
_ACTION_COUNT = len(CLASSIC_ACTIONS)

SEAT_RECORD = np.dtype(
    [
        ("kind", np.int64),  # How the seat chooses.
        ("given_hand", np.int64),  # The hand that it starts with, where that is not dealt.
        ("hand", np.int64),  # The state of its first two cards in this round.
        ("first_hand", np.int64),  # Its finished hands are those from this one up to `end_hand`.
        ("end_hand", np.int64),
        ("insured", np.int64),
        ("shoe_net", np.float64),  # Its net win since the shuffle.
    ]
)


class SeatTables(NamedTuple):
    """What the seats play and bet at each count."""

    keeps_count: bool
    strategies: np.ndarray
    """[strategy, split card, hand, up]: the action, where the hand does not resplit."""
    strategy_at: np.ndarray
    """[seat, count bin]: which of `strategies` the seat plays."""
    bet_at: np.ndarray
    """[seat, count bin]: the seat's bet."""
    insures_at: np.ndarray
    """[seat, count bin]: whether the seat insures or, for a person, is asked."""
    tags: np.ndarray
    """[rank]: what a card adds to the running count."""
    count_bins: np.ndarray
    """[cards unseen, running count]: the count bin. A negative count indexes from the end."""


def strategy_from_chart(chart: Chart, rules: Rules) -> np.ndarray:
    """Each hand's first legal choice on the chart, indexed [split card, hand, up]."""
    hands, endings = all_hands(), rule_tables_for(rules).hand_ending[0].tolist()
    playable = [cards for cards in hands if len(cards) >= 2 and endings[hands[cards]] != BUSTED]
    # Hands that read the same rows of the chart have the same preferences, so one stands for all.
    examples: dict[tuple[str, ...], Cards] = {rows_of(cards, rules): cards for cards in playable}
    row_numbers = {row: number for number, row in enumerate(examples)}
    action_sets = np.arange(1 << len(ACTIONS))
    first_legal = np.zeros((len(examples) + 1, RANK_COLUMNS, len(action_sets)), np.int8)
    for number, cards in enumerate(examples.values()):
        for up in range(10):
            for action in map(ACTIONS.index, reversed(preferences(chart, cards, up + 1, rules))):
                first_legal[number, up, action_sets >> action & 1 > 0] = action
    row_of = [row_numbers.get(rows_of(cards, rules), -1) if cards else -1 for cards in hands]
    rows, ups = np.array([*row_of, -1])[:, None], np.arange(RANK_COLUMNS)
    return first_legal[rows, ups, _legal_without_resplits(rules)]


def strategy_from_choices(tallies: np.ndarray, choices: np.ndarray, rules: Rules) -> np.ndarray:
    """A strategy indexed [split card, hand, up], in which a choice that is illegal stands.

    Args:
        tallies: Shape (hands, 10): how many cards of each rank each hand holds, in any order.
        choices: Shape (SPLIT_CARDS, hands, 10): those hands' actions against each up-card.
    """
    position = {tuple(row): index for index, row in enumerate(tallies.tolist())}
    actions = np.zeros((SPLIT_CARDS, len(all_hands()) + 1, RANK_COLUMNS), np.int8)
    actions[:, :-1, :10] = choices[:, [position[tally(cards)] for cards in all_hands()]].clip(min=0)
    return np.where(_legal_without_resplits(rules) >> actions & 1, actions, STAND).astype(np.int8)


def _legal_without_resplits(rules: Rules) -> np.ndarray:
    """A split hand resplits whenever it may, so it reads its strategy only when it may not."""
    legal = rule_tables_for(rules).legal.copy()
    legal[1:] &= 0xFF ^ 1 << SPLIT
    return legal


def new_seats(kinds: Sequence[int]) -> np.ndarray:
    """One SEAT_RECORD for each seat, from how each chooses."""
    seats = np.zeros(len(kinds), SEAT_RECORD)
    seats["kind"] = kinds
    return seats


@inline
def count_bin(players: SeatTables, shoe: ShoeInPlay, hole: Any) -> Any:
    """The count's bin, from every card dealt but the hole card (a rank, or NO_HOLE_CARD)."""
    if not players.keeps_count:
        return np.uint64(0)
    return _count_bin(players.tags, players.count_bins, shoe.cards, shoe.state, hole)


@called
def _count_bin(tags: Any, bins: np.ndarray, cards: np.ndarray, state: Any, hole: Any) -> Any:
    for position in range(state.counted, state.next):
        state.running += tags[cards[position] & RANK_BITS]
    state.counted = state.next
    if hole == NO_HOLE_CARD:
        return np.uint64(bins[state.size - state.next, state.running])
    return np.uint64(bins[state.size - state.next + 1, state.running - tags[hole & RANK_BITS]])


@called
def choice_without_strategy(kind: int, seat: int, legal: Any, state: Any, log: EventLog) -> Any:
    """One of the set of `legal` actions: a person's choice, or one at random."""
    if legal == ONLY_STAND:
        return STAND
    if kind == BY_PERSON:
        return ask_person(log, seat, legal)
    while True:
        action = np.int64(random_below(state, _ACTION_COUNT))
        if includes(legal, action):
            return action
