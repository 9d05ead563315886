"""Where each hand state, and each thing that the dealer shows, is found on a chart."""

from functools import lru_cache
from itertools import product

import numpy as np

from bjmath.engine.graph.hands import N_RANKS, PAIRS
from bjmath.engine.graph.states import NO_STATE
from bjmath.engine.rules.compiling import CompiledRules
from bjmath.engine.rules.situations import Origin
from bjmath.model.chart.layout import ALL_ROWS, column_of, columns_in, rows_in

_MOST_DOUBLES = 3


class ChartRows:
    """Rows are positions in `ALL_ROWS`. Get one of these from `chart_rows`."""

    def __init__(self, rules: CompiledRules) -> None:
        self._rules, game = rules, rules.rules
        self.names, self.columns = rows_in(game), columns_in(game)
        """The rows and the columns of the game's basic strategy."""
        self.counts_cards = bool(
            game.charlie
            or game.double_any_cards
            or game.surrender_any_cards
            or any(line.least_cards > 2 for line in game.pay_lines)
            or any(not bonus.for_blackjack for bonus in game.bonuses)
        )
        """Whether basic strategy's cells change with the number of cards."""

        self.total_row = self._by_total("", least_hard=4, least_soft=12)
        """total_row[hand] is the ordinary row for the hand's total."""
        self.first_row = self.total_row.copy()
        """first_row[hand] is the ordinary row that the hand reads first: a pair has its own."""
        self.first_row[PAIRS] = ALL_ROWS.index("pair 2") + (np.arange(N_RANKS) - 1) % N_RANKS
        self.doubled_row = self._by_total("doubled ", least_hard=6, least_soft=13)
        self.free_row = self._by_total("free ", least_hard=4, least_soft=12)
        self.doubled_state = rules.states_by_history(Origin.UNSPLIT, False, 1)
        self.free_state = rules.states_by_history(Origin.UNSPLIT, True, 0)
        """These two give, for each hand, the state whose values decide that row, or NO_STATE."""

        self.row_of_state = {free_table: self._by_state(free_table) for free_table in (False, True)}
        """row_of_state[whether the chart has a table for free hands][state]"""
        # The dealer's blackjack and an unused `up` have no column, and no choice is made there.
        names = [column_of(known) if known.shown else "" for known in rules.dealer.known]
        self.column = np.array([self.columns.index(n) if n in self.columns else 0 for n in names])
        """column[up] is a position in `columns`."""

    def _by_total(self, table: str, least_hard: int, least_soft: int) -> np.ndarray:
        hard, soft = (
            ALL_ROWS.index(f"{table}{kind} {least}") + self._rules.total.clip(least, 21) - least
            for kind, least in (("hard", least_hard), ("soft", least_soft))
        )
        return np.where(self._rules.is_soft, soft, hard)

    def _by_state(self, free_table: bool) -> np.ndarray:
        graph = self._rules.graph
        rows = self.first_row[graph.hand].astype(np.uint32)
        for origin, free, doubles in product(Origin, (False, True), range(_MOST_DOUBLES + 1)):
            if doubles or (free and free_table):
                states = self._rules.states_by_history(origin, free, doubles)
                by_hand = self.doubled_row if doubles else self.free_row
                rows[states[states != NO_STATE]] = by_hand[states != NO_STATE]
        return rows


chart_rows = lru_cache(maxsize=64)(ChartRows)
