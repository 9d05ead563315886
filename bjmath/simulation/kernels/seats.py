"""The players: their strategies as tables, and how a seat decides."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from bjmath.model.actions import ACTIONS, SPLIT, STAND
from bjmath.model.cards import Cards, hand_total, tally
from bjmath.model.chart import Chart, preferences, rows_of
from bjmath.model.rules import Rules
from bjmath.runtime.jit import called, inline
from bjmath.simulation.kernels import events
from bjmath.simulation.kernels.rule_tables import PLACES, all_hands, house_of
from bjmath.simulation.kernels.shuffling import RANK_BITS, Pack, random_below

BY_PLAN, AT_RANDOM, BY_SCRIPT = range(3)
_N_ACTIONS = len(ACTIONS)

SEAT = np.dtype(
    [(name, np.int64) for name in ("kind", "given_hand", "hand", "first_hand", "last_hand")]
    + [(name, np.float64) for name in ("insurance", "shoe_net")]
)


class Players(NamedTuple):
    """What the seats play and bet. A level is a count, numbered from 0 for the lowest."""

    plans: np.ndarray
    """plans[plan, place, hand, up] is an action. A planned hand resplits whenever it may."""
    plan_at: np.ndarray
    """plan_at[seat, level]"""
    bet_at: np.ndarray
    insures_at: np.ndarray
    tags: np.ndarray
    levels: np.ndarray
    """levels[cards unseen, running count], a negative count from the end. Empty if none counts."""


def plan_from_chart(chart: Chart, rules: Rules) -> np.ndarray:
    """Each hand takes the first of the chart's preferences that is legal."""
    hands = list(all_hands())
    rows = {rows_of(cards, rules): cards for cards in hands if _is_playable(cards, rules)}
    row_numbers = {row: number for number, row in enumerate(rows)}
    first_legal = np.zeros((len(rows) + 1, 16, 1 << len(ACTIONS)), np.int8)
    masks = np.arange(1 << len(ACTIONS))
    for number, cards in enumerate(rows.values()):
        for up in range(10):
            for action in map(ACTIONS.index, reversed(preferences(chart, cards, up + 1, rules))):
                first_legal[number, up, masks >> action & 1 > 0] = action
    row_of = [row_numbers.get(rows_of(cards, rules), -1) if cards else -1 for cards in hands]
    return first_legal[np.array([*row_of, -1])[:, None], np.arange(16), _unsplittable(rules)]


def plan_from_choices(tallies: np.ndarray, choices: np.ndarray, rules: Rules) -> np.ndarray:
    """From choices[place, hand, up] for the hands in `tallies`. An illegal choice stands."""
    position = {tuple(row): index for index, row in enumerate(tallies.tolist())}
    plan = np.zeros((PLACES, len(all_hands()) + 1, 16), np.int8)
    plan[:, :-1, :10] = choices[:, [position[tally(cards)] for cards in all_hands()]].clip(min=0)
    return np.where(_unsplittable(rules) >> plan & 1, plan, STAND).astype(np.int8)


def _is_playable(cards: Cards, rules: Rules) -> bool:
    return len(cards) >= 2 and hand_total(cards, rules.aces)[0] <= 21


def _unsplittable(rules: Rules) -> np.ndarray:
    """The legal actions, where a pair that came of a split has met the limit."""
    legal = house_of(rules).legal.copy()
    legal[1:] &= 0xFF ^ 1 << SPLIT
    return legal


def new_seats(kinds: Sequence[int]) -> np.ndarray:
    seats = np.zeros(len(kinds), SEAT)
    seats["kind"] = kinds
    return seats


@inline
def count_level(players: Players, pack: Pack, hole: Any) -> Any:
    """The count's level, from every card dealt but the hole card (-1 if there is none)."""
    if len(players.levels) == 0:
        return np.uint64(0)
    return _count_level(players.tags, players.levels, pack.cards, pack.state, hole)


@called
def _count_level(tags: Any, levels: np.ndarray, cards: np.ndarray, state: Any, hole: Any) -> Any:
    for place in range(state.counted, state.next):
        state.running += tags[cards[place] & RANK_BITS]
    state.counted = state.next
    if hole < 0:
        return np.uint64(levels[state.size - state.next, state.running])
    return np.uint64(levels[state.size - state.next + 1, state.running - tags[hole & RANK_BITS]])


@called
def unplanned_choice(kind: int, seat: int, legal: Any, state: Any, log: events.Log) -> Any:
    """One of the bits of `legal`: at random, or the script's next."""
    if legal == 1 << STAND:
        return STAND
    if kind == BY_SCRIPT:
        return events.ask(log, seat, legal)
    while True:
        action = np.int64(random_below(state, _N_ACTIONS))
        if legal >> action & 1:
            return action
