"""A chart with indices, played from a shoe known by its count.

The EV of index play jumps from one running count to the next, so it cannot be interpolated. But it
is the plain chart's EV plus a sum over the hands that the plain chart brings to a choice:

    orders * (value of the action that the count calls for - value of the chart's action)

with index play after either. Those values are smooth. So they are interpolated, and each depth and
running count then picks its own actions.
"""

from typing import NamedTuple

import numpy as np

from bjmath.engine.figures.variance import MeanSquares
from bjmath.engine.graph.backward import NEVER, Priorities
from bjmath.engine.graph.hands import COUNTS, OPENINGS, SIZES
from bjmath.engine.graph.up_cards import N_UPS
from bjmath.engine.play.strategies import Policy, chart_priorities, policy_of
from bjmath.engine.play.values import StrategyValues
from bjmath.engine.play.weighed_shoe import WeighedShoe
from bjmath.engine.whole_shoe.cells import DecidingHands, insurance, insurance_squares
from bjmath.model.actions import SPLIT
from bjmath.model.indexed import IndexChart

_LONGEST_TOLD_APART = 5


class Parts(NamedTuple):
    """A figure of a round, in parts that are smooth."""

    plain: float
    """The figure, less what the indices add to it on unsplit hands."""
    gains: np.ndarray
    """gains[count, group] is what a group of hands adds by playing as that count calls for."""


class IndexedRound(NamedTuple):
    """The index play of one depth and running count."""

    values: StrategyValues
    ev: Parts
    mean_square: Parts


class IndexPlay:
    """`plays`, whose plain chart plays the full shoe as `plain` does.

    A group is the deciding hands with one number of cards and one sum of tags, which meet the same
    count. Counts are positions in the range over which the play changes.
    """

    def __init__(self, plays: IndexChart, plain: StrategyValues) -> None:
        self._method = plays.method.in_shoe(plain.shoe.counts.tolist())
        self._tags = plays.method.system.whole_tags
        rules = plain.rules
        changes = [each.index for each in plays.indices] or [0]
        self._counts = range(min(changes) - 1, max(changes) + 1)
        charts = plays.at_each(self._counts)
        row_of_state = policy_of(rules, plays.chart).priorities.row
        # States that hold the same cards and read the same row share their priorities.
        pairs, place = np.unique([rules.graph.hand, row_of_state], axis=1, return_inverse=True)
        (self._hands, self._rows), self._place = pairs, place.ravel().astype(np.uint32)
        by_chart = {
            each: chart_priorities(rules, each, plays.chart.counts_cards) for each in set(charts)
        }
        self._priorities = np.array([by_chart[chart] for chart in charts]).swapaxes(2, 3)
        self._insures = np.array([*map(plays.insures, self._counts)]) & rules.offers_insurance

        self._deciding = deciding = DecidingHands(plain, plays.chart, self._tags)
        wanted = self._priorities[:, row_of_state[deciding.states], deciding.ups]
        legal = rules.is_legal(deciding.states)[np.arange(len(deciding.ups)), :, deciding.ups]
        self._actions = np.where(legal, wanted, NEVER - 1).argmax(axis=2)  # [count, deciding hand]
        self._plain_actions = plain.choice()[deciding.states, deciding.ups]

        sizes = np.append(SIZES[deciding.hands].clip(max=_LONGEST_TOLD_APART), SIZES[OPENINGS])
        sums = np.append(deciding.tag_sums, deciding.insured_tag_sums)
        groups, self._group_of = np.unique([sizes, sums], axis=1, return_inverse=True)
        self._group_sizes, self._group_sums = groups

    def round_from(
        self, weighed: WeighedShoe, running: int, unseen: int, squares: MeanSquares
    ) -> IndexedRound:
        """The play of a shoe with that running count and so many cards."""
        # A split hand counts the pair's other card, but none that the other hands draw.
        policy = Policy(
            self._priorities_from(running, unseen),
            lambda pair: self._priorities_from(running + self._tags[pair], unseen - 1),
        )
        values, deciding = StrategyValues(weighed, policy), self._deciding
        ev, each = values.ev(), np.arange(len(deciding.hands))
        chosen = values.choice()[deciding.states, deciding.ups]

        def parts(figure: float, by_action: np.ndarray, insured: np.ndarray) -> Parts:
            leads = by_action - by_action[each, self._plain_actions, None]
            by_hand = np.hstack([leads[each, self._actions], np.outer(self._insures, insured)])
            gains = np.array([np.bincount(self._group_of.ravel(), row) for row in by_hand])
            return Parts(figure - leads[each, chosen].sum(), gains)

        action_values = np.nan_to_num(deciding.action_values(values), neginf=0)
        mean_square = squares.of([values])
        may_split = (self._actions == SPLIT).any(axis=0) | (self._plain_actions == SPLIT)
        action_squares = deciding.action_squares(values, squares, may_split)
        return IndexedRound(
            values,
            parts(ev, action_values, insurance(weighed.shoe)[0]),
            parts(mean_square, action_squares, insurance_squares(values)),
        )

    def gains(self, by_node: np.ndarray, running: np.ndarray, unseen: int) -> np.ndarray:
        """gain[position in `running`, node], from `Parts.gains` as [count, group, node]."""
        counts = np.empty((len(running), len(self._group_sums)), int)
        for size in range(2, _LONGEST_TOLD_APART + 1):
            own = self._group_sizes == size
            counts[:, own] = self._count(
                running[:, None] + self._group_sums[own], unseen - 1 - size
            )
        return by_node[counts, np.arange(len(self._group_sums))].sum(axis=1)

    def _count(self, running: np.ndarray, unseen: int) -> np.ndarray:
        lowest, highest = self._counts[0], self._counts[-1]
        return self._method.count(running, unseen).clip(lowest, highest) - lowest

    def _count_of_hands(self, running: int, unseen: int) -> np.ndarray:
        """count[hand, up] once the hand and the up-card are seen."""
        on_table = (COUNTS @ self._tags)[:, None] + self._tags
        sums = np.arange(on_table.min(), on_table.max() + 1)
        by_size = [self._count(running + sums, unseen - 1 - n) for n in range(SIZES[-1] + 1)]
        return np.array(by_size)[SIZES[:, None], on_table - sums[0]]

    def _priorities_from(self, running: int, unseen: int) -> Priorities:
        cells = self._count_of_hands(running, unseen)[self._hands], self._rows[:, None]
        by_hand = self._priorities[*cells, np.arange(N_UPS)].swapaxes(1, 2)
        return Priorities(np.ascontiguousarray(by_hand), self._place)
