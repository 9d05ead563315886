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
from bjmath.engine.graph.hands import ACE_INDEX, COUNTS, OPENING_ORDERS, OPENINGS, SIZES
from bjmath.engine.graph.states import NATURAL, PLACE_BET
from bjmath.engine.graph.up_cards import N_UPS
from bjmath.engine.play.strategies import Policy, chart_priorities, rows_by_cards
from bjmath.engine.play.values import StrategyValues
from bjmath.engine.play.weighed_shoe import WeighedShoe
from bjmath.engine.rules.chart_rows import chart_rows
from bjmath.engine.whole_shoe.cells import DecidingHands, insurance
from bjmath.model.indexed import IndexChart

_LONGEST_TOLD_APART = 5
_USUAL_SQUARES = np.array([0.9, 0.9, 3.7, 4.5, 0.25])
"""About the mean square of a net win after standing, hitting, doubling, splitting and surrendering.
These only place the jumps in the mean square between the nodes, and cancel at a node."""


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
        self._method, self._tags = plays.method, plays.method.system.whole_tags
        self._rules = rules = plain.rules
        changes = [each.index for each in plays.indices] or [0]
        self._counts = range(min(changes) - 1, max(changes) + 1)
        charts = plays.at_each(self._counts)
        self._row = rows_by_cards(plays.chart, chart_rows(rules).first_row, SIZES)
        by_chart = {
            each: chart_priorities(rules, each, plays.chart.counts_cards) for each in set(charts)
        }
        self._priorities = np.array([by_chart[chart] for chart in charts]).swapaxes(2, 3)
        self._insures = np.array([*map(plays.insures, self._counts)]) & rules.offers_insurance

        self._deciding = deciding = DecidingHands(plain, plays.chart, self._tags)
        wanted = self._priorities[:, self._row[deciding.hands], deciding.ups]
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
        weights = weighed.weight_at_choice(np.s_[:], self._rules.ups_after_peek)
        usual = np.outer(deciding.orders * weights[deciding.hands, deciding.ups], _USUAL_SQUARES)
        return IndexedRound(
            values,
            parts(ev, action_values, insurance(weighed.shoe)[0]),
            parts(squares.of([values]), usual, _insurance_squares(values)),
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
        cells = self._count_of_hands(running, unseen), self._row[:, None]
        by_hand = self._priorities[*cells, np.arange(N_UPS)].swapaxes(1, 2)
        return Priorities(np.ascontiguousarray(by_hand), self._rules.graph.hand)


def _insurance_squares(values: StrategyValues) -> np.ndarray:
    """What insuring each opening adds to the mean square of a round's net win.

    Insurance wins 1 against a natural, where the hand is taken to be settled as it was dealt, and
    otherwise loses a half.
    """
    graph, states = values.rules.graph, values.rules.round_start.states
    dealt, natural = values.weighed.dealt[OPENINGS], values.weighed.weights[OPENINGS, NATURAL]
    is_blackjack = values.rules.total[OPENINGS, None] == 21
    against_natural = (
        natural * graph.nets[graph.payoff[states, PLACE_BET], 1, NATURAL] * ~is_blackjack
    )
    otherwise = values.opening_values(states) - against_natural
    squares = natural + (dealt - natural) / 4 + 2 * against_natural - otherwise
    return OPENING_ORDERS * squares[:, ACE_INDEX]
