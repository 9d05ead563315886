"""The players: their strategies and bets as tables, the count, and choices made without a table.

A count bin is a true or running count, numbered from 0 for the lowest. A table that keeps no count
has only bin 0. `rule_tables` defines the other indices.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from bjmath.model.actions import STAND
from bjmath.runtime.jit import called, inline
from bjmath.simulation.kernels.events import EventLog, ask_person
from bjmath.simulation.kernels.rule_meanings import ONLY_STAND
from bjmath.simulation.kernels.rule_tables import includes
from bjmath.simulation.kernels.shuffling import RANK_BITS, ShoeInPlay, random_below

# How a seat chooses its actions.
BY_STRATEGY, AT_RANDOM, BY_PERSON = range(3)
NO_HOLE_CARD = -1

SEAT_RECORD = np.dtype(
    [
        ("kind", np.int64),  # How the seat chooses.
        ("first_hand", np.int64),  # Its finished hands are those from this one up to `end_hand`.
        ("end_hand", np.int64),
        ("insured", np.int64),
        ("shoe_net", np.float64),  # Its net win since the shuffle.
    ]
)


class SeatTables(NamedTuple):
    """What the seats play and bet at each count."""

    keeps_count: bool
    plans: np.ndarray
    """[plan, case, hand]: the action, where the hand does not resplit."""
    plan_at: np.ndarray
    """[strategy, other, origin, situation]: which of `plans` is played. Most share a plan. Plans
    and strategies are numbered as they are met, so the first seat begins in plan 0."""
    switches: np.ndarray
    """[strategy, first box, second box, up]: whether to swap. A box is 10 * rank + rank."""
    strategy_at: np.ndarray
    """[seat, count bin]: the strategy that the seat plays."""
    bet_at: np.ndarray
    """[count bin]: each seat's bet."""
    insures_at: np.ndarray
    """[seat, count bin]: whether the seat insures or, for a person, is asked."""
    tags: np.ndarray
    """[rank]: what a card adds to the running count."""
    count_bins: np.ndarray
    """[cards unseen, running count]: the count bin. A negative count indexes from the end."""
    counted_seats: int
    """How many of the first seats have their wins counted."""
    hands_at: np.ndarray
    """[count bin]: how many of those play, once they have entered the game."""
    enter_at: int
    leave_at: int
    """These two are count bins."""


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
def choice_without_strategy(
    kind: int, seat: int, legal: Any, actions: np.ndarray, state: Any, log: EventLog
) -> Any:
    """One of the set of `legal` actions: a person's, or one at random of the game's `actions`."""
    if legal == ONLY_STAND:
        return STAND
    if kind == BY_PERSON:
        return ask_person(log, seat, legal)
    while True:
        action = actions[random_below(state, len(actions))]
        if includes(legal, action):
            return action
