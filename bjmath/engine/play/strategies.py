"""Strategies as the backward pass takes them: tables of priorities."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from bjmath.engine.graph.backward import NEVER, Priorities
from bjmath.engine.graph.hands import SIZES
from bjmath.engine.graph.states import N_ACTIONS
from bjmath.engine.graph.up_cards import N_UPS
from bjmath.engine.rules.chart_rows import chart_rows
from bjmath.engine.rules.compiling import CompiledRules
from bjmath.model.actions import ACTIONS, HIT, STAND, Action
from bjmath.model.cards import RANKS
from bjmath.model.chart import Chart
from bjmath.model.chart.codes import MOST_CARDS_TOLD_APART, plain_code, preferred
from bjmath.model.chart.layout import ALL_ROWS, FREE_ROWS, rows_of


class Policy(NamedTuple):
    """How every hand of a round is played."""

    priorities: Priorities
    after_split: Callable[[int], Priorities] | None = None
    """Gives the priorities for the hands of each pair's split, where they are different."""
    is_best_play: bool = False


def best_play(rules: CompiledRules, without: Iterable[Action] = ()) -> Policy:
    """The composition strategy: all actions have one priority, so that their values decide."""
    table, left_out = np.zeros((1, N_ACTIONS, N_UPS), np.int8), list(map(ACTIONS.index, without))
    table[:, left_out] = NEVER
    rows = np.zeros(len(rules.graph.hand), np.uint32)
    return Policy(Priorities(table, rows), is_best_play=not left_out)


@lru_cache(maxsize=32)
def policy_of(rules: CompiledRules, chart: Chart | None) -> Policy:
    """A chart's play, or with no chart the composition strategy."""
    if chart is None:
        return best_play(rules)
    rows = chart_rows(rules).row_of_state[FREE_ROWS[0] in chart.rows]
    rows = rows_by_cards(chart, rows, SIZES[rules.graph.hand])
    return Policy(Priorities(chart_priorities(rules, chart, chart.counts_cards), rows))


def rows_by_cards(chart: Chart, rows: np.ndarray, cards: np.ndarray) -> np.ndarray:
    """The rows of `chart_priorities` for hands of so many `cards`, in these rows of `ALL_ROWS`."""
    most_cards = MOST_CARDS_TOLD_APART if chart.counts_cards else 2
    return (rows + len(ALL_ROWS) * (cards.clip(2, most_cards) - 2)).astype(np.uint32)


def chart_priorities(rules: CompiledRules, chart: Chart, by_cards: bool) -> np.ndarray:
    """priority[row, action, up]: `ALL_ROWS` once, or `by_cards` for each number of cards."""
    sizes = range(2, MOST_CARDS_TOLD_APART + 1) if by_cards else [2]
    return np.concatenate([_priorities_of_length(rules, chart, cards) for cards in sizes])


def _priorities_of_length(rules: CompiledRules, chart: Chart, cards: int) -> np.ndarray:
    """priority[row of `ALL_ROWS`, action, up] for hands of so many cards.

    It comes from each cell's action and its fallbacks. In a row that the chart lacks, hands stand.
    """

    @cache
    def priorities(*codes: str) -> list[int]:
        wanted = preferred([plain_code(code, cards) for code in codes], rules.rules)
        return [N_ACTIONS - wanted.index(each) if each in wanted else NEVER for each in ACTIONS]

    columns = [chart.columns[column] for column in chart_rows(rules).column]
    table = np.empty((len(ALL_ROWS), N_UPS, N_ACTIONS), np.int8)
    table[:] = priorities("S")
    for row in chart.rows:
        rows: tuple[str, ...] = (row,)
        if row.startswith("pair"):
            rows = rows_of((RANKS.index(row[-1]) + 1,) * 2, rules.rules)
        by_row = ([chart.codes.get((name, column), "S") for column in columns] for name in rows)
        table[ALL_ROWS.index(row)] = list(map(priorities, *by_row))
    return np.ascontiguousarray(table.swapaxes(1, 2))


def fixed_choices(choices: np.ndarray) -> Policy:
    """Keep to another shoe's `StrategyValues.all_choices`. Where one runs out, stand or hit."""
    last_resorts = np.full((N_ACTIONS, 1), NEVER, np.int8)
    last_resorts[STAND], last_resorts[HIT] = 2, 1
    is_chosen = choices[:, :, None] == np.arange(N_ACTIONS)[:, None]
    rows = np.arange(choices.shape[1], dtype=np.uint32)
    tables = np.where(is_chosen, np.int8(3), last_resorts)
    unsplit, *after_split = (Priorities(table, rows) for table in tables)
    return Policy(unsplit, after_split.__getitem__)
