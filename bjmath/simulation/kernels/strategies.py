"""Strategies as the tables of actions that kernels read, from a chart or from a list of choices.

Beside the terms of `rule_tables`:

    other   0 or, under SWITCH, 10 * rank + rank of the other box's two cards after any swap
    free    1 if a split gave the hand a free bet, and else 0

A table of choices is indexed [other, origin, free, doubles, hand, case], with no origin SWAPPED.
A hand stands once it has doubled more often than that axis is long.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from bjmath.model.actions import ACTIONS, SPLIT, STAND
from bjmath.model.cards import Cards, Known, hand_total, rank_of, tally
from bjmath.model.chart import Chart
from bjmath.model.chart.codes import MOST_CARDS_TOLD_APART
from bjmath.model.chart.layout import column_of, rows_of, switch_row_of
from bjmath.model.rules import Rules
from bjmath.simulation.kernels.hand_states import all_hands, cards_of_states
from bjmath.simulation.kernels.rule_meanings import NOT_SPLIT, SWAPPED, Situation, beginning
from bjmath.simulation.kernels.rule_tables import (
    ORIGINS,
    examples,
    known_in,
    rule_tables_for,
    situations_in,
)

_PIPS = range(1, 11)
_ACTION_SETS = np.arange(1 << len(ACTIONS))


class Plan(NamedTuple):
    """A strategy, for hands in any situation."""

    actions: Callable[[int, int, Situation, np.ndarray], np.ndarray]
    """Gives action[case, hand] from other, the origin, the situation and legal[case, hand]."""
    reads_other_cards: bool
    """Whether it can depend on the other box, or on which pair was split."""


NO_PLAN = Plan(lambda other, origin, situation, legal: np.full(legal.shape, STAND), False)
"""For a seat that has no strategy."""


def plan_of_choices(
    rules: Rules, known: Sequence[Known], tallies: np.ndarray, choices: np.ndarray
) -> Plan:
    """From a table of choices whose hands are rows of `tallies`, and whose cases are `known`.

    A choice that is illegal stands, and so does -1.
    """
    position = {tuple(row): index for index, row in enumerate(tallies.tolist())}
    rows = [*(position[tally(cards)] for cards in all_hands()), 0]  # A bust has no choice.
    places = np.ix_(list(map(known.index, known_in(rules))), rows)

    def plan(other: int, origin: int, situation: Situation, legal: np.ndarray) -> np.ndarray:
        by_doubles = choices[
            other, NOT_SPLIT if origin == SWAPPED else origin, int(situation.began_free)
        ]
        if situation.doubles >= len(by_doubles):
            return np.full(legal.shape, STAND)
        wanted = by_doubles[situation.doubles].T[places].clip(min=STAND).astype(np.uint8)
        return np.where(legal >> wanted & 1, wanted, STAND)

    return Plan(plan, reads_other_cards=True)


@lru_cache(maxsize=64)  # A counter has a chart for each index, and a report may simulate twice.
def plan_of_chart(chart: Chart, rules: Rules) -> Plan:
    """Each hand's first legal action on the chart."""
    hands, hand_at = _hands_by_cell(rules, chart.counts_cards)
    # Nobody acts against a blackjack that is known, so any column will do for it.
    by_column = {column_of(known): known for known in known_in(rules)}
    columns = [name for name in by_column if name in chart.columns]
    names = (column_of(known) for known in known_in(rules))
    column_at = np.array([[columns.index(name) if name in columns else 0] for name in names])

    @cache
    def first_legal(free: bool, doubled: bool) -> np.ndarray:
        """[column, hand, set of legal actions], for the examples."""
        table = np.zeros((len(columns), len(hands), len(_ACTION_SETS)), np.int8)
        for column, hand in np.ndindex(table.shape[:2]):
            asked = hands[hand], by_column[columns[column]], rules
            table[column, hand] = _first_among(
                chart.preferences(*asked, doubled=doubled, free=free)
            )
        return table

    def plan(other: int, origin: int, situation: Situation, legal: np.ndarray) -> np.ndarray:
        if not legal.max() > 1 << STAND:
            return np.full(legal.shape, STAND)
        return first_legal(situation.began_free, situation.doubles > 0)[column_at, hand_at, legal]

    return Plan(plan, reads_other_cards=False)


@lru_cache(maxsize=8)
def _hands_by_cell(rules: Rules, counts_cards: bool) -> tuple[list[Cards], np.ndarray]:
    """Hands that read the same cells of a chart choose alike, so one stands for all."""
    most_cards = MOST_CARDS_TOLD_APART if counts_cards else 2
    return examples(
        (cards, (rows_of(cards, rules), min(len(cards), most_cards)))
        if len(cards) >= 2 and hand_total(cards, rules.aces)[0] <= 21
        else ((2, 2), None)
        for cards in cards_of_states()
    )


def switches_by_points(chart: Chart, rules: Rules) -> np.ndarray:
    """[a, b, c, d, up]: whether the chart's points say to swap the ranks (a, b) and (c, d)."""

    def points(swapped: bool) -> np.ndarray:
        rows = [switch_row_of(cards, rules, swapped) for cards in product(_PIPS, _PIPS)]
        table = [[chart.switch_points[row, rank_of(up)] for up in _PIPS] for row in rows]
        return np.reshape(table, (10, 10, 10))

    kept, swapped = points(False), points(True)
    a, b, c, d = np.indices((10,) * 4, sparse=True)
    return swapped[a, d] + swapped[c, b] > kept[a, b] + kept[c, d]


def plan_tables(strategies: Sequence[Plan], rules: Rules) -> tuple[np.ndarray, np.ndarray]:
    """`SeatTables.plans` and `SeatTables.plan_at`."""
    situations, ups = situations_in(rules), [known.shown[0] - 1 for known in known_in(rules)]
    legal = rule_tables_for(rules).legal.swapaxes(1, 2)[:, ups]
    # A split hand resplits whenever it may, so it reads its strategy only when it may not.
    legal[[NOT_SPLIT < each.origin < SWAPPED for each in situations]] &= 0xFF ^ 1 << SPLIT
    numbers: dict[bytes, int] = {}
    plan_at = np.zeros(
        (len(strategies), 100 if rules.switch else 1, ORIGINS, len(situations)), np.uint16
    )
    like = np.array([beginning(rules, origin, False).origin for origin in range(ORIGINS)])
    for (own, plan), (at, situation) in product(
        zip(plan_at, strategies, strict=True), enumerate(situations)
    ):
        origins, number = np.flatnonzero(like == situation.origin).tolist(), None
        for other, origin in product(range(len(own)), origins):
            if number is None or plan.reads_other_cards:
                actions = plan.actions(other, origin, situation, legal[at]).astype(np.int8)
                number = numbers.setdefault(actions.tobytes(), len(numbers))
            own[other, origin, at] = number
    plans = np.frombuffer(b"".join(numbers), np.int8).reshape(-1, *legal.shape[1:])
    return plans.copy(), plan_at


@cache
def _first_among(wanted: tuple[str, ...]) -> np.ndarray:
    """[set of actions]: the first of the `wanted` actions that is in the set."""
    first = np.zeros(len(_ACTION_SETS), np.int8)
    for action in map(ACTIONS.index, reversed(wanted)):
        first[_ACTION_SETS >> action & 1 > 0] = action
    return first
