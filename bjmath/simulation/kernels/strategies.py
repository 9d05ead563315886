"""Strategies as the tables of actions that kernels read, from a chart or from a list of choices.

Beside the terms of `rule_tables`:

    shown   the up-card's rank or, under EXPOSED, 10 * rank + rank of the dealer's two cards
    other   0 or, under SWITCH, 10 * rank + rank of the other box's two cards after any swap
    free    1 if a split gave the hand a free bet, and else 0

A table of choices is indexed [other, split card, free, doubles, hand, shown]. An axis that makes no
difference may have length 1, and a hand that has doubled more often than `doubles` goes stands.
"""

from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from bjmath.model.actions import ACTIONS, SPLIT, STAND
from bjmath.model.cards import Cards, hand_total, rank_of, tally
from bjmath.model.chart import Chart
from bjmath.model.chart_codes import MOST_CARDS_TOLD_APART
from bjmath.model.chart_layout import column_of, rows_of, switch_row_of
from bjmath.model.chart_play import preferences
from bjmath.model.rules import Rules
from bjmath.simulation.kernels import rule_meanings as meanings
from bjmath.simulation.kernels.hand_states import RANK_COLUMNS, all_hands, cards_of_states
from bjmath.simulation.kernels.rule_meanings import NOT_SPLIT, SWAPPED
from bjmath.simulation.kernels.rule_tables import SPLIT_CARDS, rule_tables_for
from bjmath.simulation.kernels.variant_tables import variant_tables_for

_PIPS = range(1, 11)
_ACTION_SETS = np.arange(1 << len(ACTIONS))


class VariantStrategies(NamedTuple):
    """The strategies at a variant's table. Most situations are played alike, and share a plan."""

    plans: np.ndarray
    """[plan, hand, shown]: the action, where the hand does not resplit."""
    plan_at: np.ndarray
    """[strategy, other, origin, free, doubles]: which of `plans` is played."""
    switches: np.ndarray
    """[strategy, first box, second box, up]: whether to swap. A box is 10 * rank + rank."""


def choices_by_state(tallies: np.ndarray, choices: np.ndarray) -> np.ndarray:
    """A table of choices from one whose hands are rows of `tallies`, and that has -1 for none."""
    position = {tuple(row): index for index, row in enumerate(tallies.tolist())}
    rows = [*(position[tally(cards)] for cards in all_hands()), 0]  # A bust has no choice.
    return np.take(choices, rows, axis=-2).clip(min=STAND).astype(np.int8)


def choices_of_chart(chart: Chart, rules: Rules) -> np.ndarray:
    """A table of choices that holds each hand's first legal action on the chart."""
    # Hands that read the same cells of the chart have the same preferences, so one stands for all.
    most_cards = MOST_CARDS_TOLD_APART if chart.counts_cards else 2
    hands, hand_at = _examples(
        (cards, (rows_of(cards, rules), min(len(cards), most_cards)))
        if len(cards) >= 2 and hand_total(cards, rules.aces)[0] <= 21
        else ((2, 2), None)
        for cards in cards_of_states()
    )
    # Nobody acts against an exposed blackjack, so any column will do for it.
    shown = product(_PIPS, repeat=1 + rules.exposed)
    columns, column_at = _examples(
        ((2, 2), None) if hand_total(cards)[0] == 21 else (cards, column_of(cards))
        for cards in shown
    )

    @cache
    def first_legal(free: bool, doubled: bool) -> np.ndarray:
        """[hand, column, set of legal actions], for the examples."""
        table = np.zeros((len(hands), len(columns), len(_ACTION_SETS)), np.int8)
        for hand, column in np.ndindex(table.shape[:2]):
            asked = chart, hands[hand], columns[column], rules
            table[hand, column] = _first_among(preferences(*asked, doubled=doubled, free=free))
        return table

    legal = _legal_by_shown(rules, meanings.is_classic(rules))
    if rules.switch:  # A swapped hand has every choice that a dealt one has, and a soft 21's too.
        legal[NOT_SPLIT] = legal[SWAPPED]
    legal = legal[:SPLIT_CARDS]
    choices = np.zeros((1, SPLIT_CARDS, 1 + rules.free_split, *legal.shape[1:]), np.int8)
    for free, doubles in np.ndindex(choices.shape[2:4]):
        table = first_legal(bool(free), bool(doubles))
        choices[0, :, free, doubles] = table[hand_at[:, None], column_at, legal[:, doubles]]
    return choices


def switches_by_points(chart: Chart, rules: Rules) -> np.ndarray:
    """[a, b, c, d, up]: whether the chart's points say to swap the ranks (a, b) and (c, d)."""

    def points(swapped: bool) -> np.ndarray:
        rows = [switch_row_of(cards, rules, swapped) for cards in product(_PIPS, _PIPS)]
        table = [[chart.switch_points[row, rank_of(up)] for up in _PIPS] for row in rows]
        return np.reshape(table, (10, 10, 10))

    kept, swapped = points(False), points(True)
    a, b, c, d = np.indices((10,) * 4, sparse=True)
    return swapped[a, d] + swapped[c, b] > kept[a, b] + kept[c, d]


def classic_strategy(choices: np.ndarray, rules: Rules) -> np.ndarray:
    """[split card, hand, up], from a table of choices. A choice that is illegal stands."""
    legal = _legal_by_shown(rules, classic=True)[:, 0]
    actions = _or_stand(choices[0, :, 0, 0], legal)
    return np.pad(actions, [(0, 0), (0, 0), (0, RANK_COLUMNS - 10)])


def variant_strategies(
    choices: Iterable[np.ndarray], switches: Iterable[np.ndarray], rules: Rules
) -> VariantStrategies:
    """The tables for strategies with these choices and, under SWITCH, these switches."""
    legal = _legal_by_shown(rules, classic=False)
    situations = (100 if rules.switch else 1, len(legal), 1 + rules.free_split, legal.shape[1])
    numbers: dict[bytes, int] = {}
    plan_at = []
    for table in choices:
        others, _, frees, most_doubles = table.shape[:4]
        own = np.zeros((others, len(legal), frees, legal.shape[1]), np.uint16)
        for other, origin, free, doubles in np.ndindex(own.shape):
            by_doubles = table[other, NOT_SPLIT if origin == SWAPPED else origin, free]
            wanted = by_doubles[doubles] if doubles < most_doubles else np.int8(STAND)
            plan = _or_stand(wanted, legal[origin, doubles])
            own[other, origin, free, doubles] = numbers.setdefault(plan.tobytes(), len(numbers))
        plan_at.append(np.broadcast_to(own, situations))
    plans = np.array([np.frombuffer(plan, np.int8) for plan in numbers])
    return VariantStrategies(
        plans.reshape(-1, *legal.shape[2:]),
        np.array(plan_at).copy(order="C"),
        np.array(list(switches), np.bool_).reshape(-1, 100, 100, 10).copy(order="C"),
    )


def _legal_by_shown(rules: Rules, classic: bool) -> np.ndarray:
    """[origin, doubles, hand, shown]: the actions among which a strategy chooses."""
    legal = rule_tables_for(rules).legal[:, None] if classic else variant_tables_for(rules).legal
    legal = np.repeat(legal[..., :10], 10 if rules.exposed else 1, axis=-1)
    # A split hand resplits whenever it may, so it reads its strategy only when it may not.
    legal[1:SPLIT_CARDS] &= 0xFF ^ 1 << SPLIT
    return legal


def _or_stand(actions: np.ndarray | np.int8, legal: np.ndarray) -> np.ndarray:
    return np.where(legal >> actions.astype(np.uint8) & 1, actions, STAND).astype(np.int8)


@cache
def _first_among(wanted: tuple[str, ...]) -> np.ndarray:
    """[set of actions]: the first of the `wanted` actions that is in the set."""
    first = np.zeros(len(_ACTION_SETS), np.int8)
    for action in map(ACTIONS.index, reversed(wanted)):
        first[_ACTION_SETS >> action & 1 > 0] = action
    return first


def _examples(keyed: Iterable[tuple[Cards, object]]) -> tuple[list[Cards], np.ndarray]:
    """The first cards with each key, and for all the cards the place of their example."""
    found: dict[object, tuple[int, Cards]] = {}
    places = [found.setdefault(key, (len(found), cards))[0] for cards, key in keyed]
    return [cards for _, cards in found.values()], np.array(places)
