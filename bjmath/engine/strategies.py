"""Strategies as the backward pass takes them: tables of priorities."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from bjmath.engine.backward import NEVER, Priorities
from bjmath.engine.graph import N_ACTIONS
from bjmath.engine.rules.compiling import CompiledRules
from bjmath.engine.up_cards import N_UPS
from bjmath.model.actions import ACTIONS, HIT, STAND, Action
from bjmath.model.cards import RANKS
from bjmath.model.chart import Chart
from bjmath.model.chart_codes import preferred
from bjmath.model.chart_layout import ROWS, rows_of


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


def policy_of(rules: CompiledRules, chart: Chart | None) -> Policy:
    """A chart's play, or with no chart the composition strategy."""
    if chart is None:
        return best_play(rules)
    rows = rules.chart_row[rules.graph.hand].astype(np.uint32)
    return Policy(Priorities(chart_priorities(rules, chart), rows))


def chart_priorities(rules: CompiledRules, chart: Chart) -> np.ndarray:
    """priority[chart's row, action, up], from each cell's action and its fallbacks."""
    table = np.full((len(ROWS), N_ACTIONS, N_UPS), NEVER, np.int8)
    for index, row in enumerate(ROWS):
        rows: tuple[str, ...] = (row,)
        if row.startswith("pair"):
            rows = rows_of((RANKS.index(row[-1]) + 1,) * 2, rules.rules)
        for up, rank in enumerate(RANKS):
            wanted = preferred([chart.codes.get((name, rank), "S") for name in rows], rules.rules)
            for place, action in enumerate(wanted):
                table[index, ACTIONS.index(action), up] = N_ACTIONS - place
    return table


def fixed_choices(choices: np.ndarray) -> Policy:
    """Keep to another shoe's `StrategyValues.all_choices`. Where one runs out, stand or hit."""
    last_resorts = np.full((N_ACTIONS, 1), NEVER, np.int8)
    last_resorts[STAND], last_resorts[HIT] = 2, 1
    is_chosen = choices[:, :, None] == np.arange(N_ACTIONS)[:, None]
    rows = np.arange(choices.shape[1], dtype=np.uint32)
    tables = np.where(is_chosen, np.int8(3), last_resorts)
    unsplit, *after_split = (Priorities(table, rows) for table in tables)
    return Policy(unsplit, after_split.__getitem__)
