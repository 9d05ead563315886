"""The values in each cell of the classic chart, kept apart by the tags that are on the table."""

from typing import NamedTuple

import numpy as np

from bjmath.engine.figures.chart_cells import arrivals, may_hit
from bjmath.engine.figures.insurance import gains_by_hand
from bjmath.engine.graph.hands import (
    ACE_INDEX,
    COUNTS,
    ONE_CARD,
    OPENING_ORDERS,
    OPENINGS,
    SIZES,
)
from bjmath.engine.graph.up_cards import N_UPS
from bjmath.engine.play.values import StrategyValues
from bjmath.engine.rules.chart_rows import chart_rows
from bjmath.engine.rules.compiling import CompiledRules
from bjmath.engine.shoes.weights import ShoeWeights
from bjmath.model.actions import CLASSIC_ACTIONS, HIT
from bjmath.model.cards import RANKS, UP_CARDS
from bjmath.model.chart import Chart
from bjmath.model.chart.codes import longest_in_first_play
from bjmath.model.chart.layout import ROWS
from bjmath.model.errors import InputError

TWO_CARD_HANDS, LONGER_HANDS = range(2)
_RAREST_TAG_SUM = 1e-3


class CellSums(NamedTuple):
    """What unsplit hands add to each cell of a chart, for each of several groups of them."""

    returns: np.ndarray
    """returns[group, TWO_CARD_HANDS or LONGER_HANDS, row, up, action] is probability times
    (1 + EV), or minus infinity where the action is not available. Longer hands stand or hit."""
    chances: np.ndarray
    """chances[group, TWO_CARD_HANDS or LONGER_HANDS, row, up]"""
    insurance: np.ndarray
    """insurance[group] is what insuring adds to a round's EV, and how often it is offered."""


def require_classic_chart(rules: CompiledRules) -> None:
    """Refuse a game that cannot have indices."""
    layout = chart_rows(rules)
    is_classic = (layout.names, layout.columns) == (ROWS, tuple(UP_CARDS))
    if not is_classic or rules.has_two_hands:
        raise InputError(
            "indices are for games whose chart is one table by up-card, which rules out RESCUE, "
            "redoubles, FREESPLIT, EXPOSED, HOLE= and SWITCH"
        )


class DecidingHands:
    """Each unsplit hand and up-card that a chart brings to a choice, as it plays a full shoe.

    Where a cell changes with the number of cards, only its shortest hands have indices.
    """

    def __init__(self, played: StrategyValues, chart: Chart, tags: tuple[int, ...]) -> None:
        longest = np.array(
            [[longest_in_first_play(chart[row, up]) for up in RANKS] for row in ROWS]
        )
        is_short = SIZES[:, None] <= longest[chart_rows(played.rules).first_row]
        orders = arrivals(played) * may_hit(played.rules)[:, None] * is_short
        self.hands, self.ups = np.nonzero(orders)
        self.orders = orders[self.hands, self.ups]
        self.states = played.rules.unsplit_state[self.hands]

        sums = (COUNTS @ tags)[:, None] + tags
        shares = [_RAREST_TAG_SUM, 1 - _RAREST_TAG_SUM]
        chances = orders * played.weighed.dealt
        low, high = np.quantile(sums, shares, weights=chances, method="inverted_cdf")
        sums = sums.clip(min(low, 3 * min(tags)), max(high, 3 * max(tags))).astype(int)
        self.tag_sums = sums[self.hands, self.ups]
        """The sum of each one's tags. A rare long hand has the nearest usual sum."""
        self.insured_tag_sums = sums[OPENINGS, ACE_INDEX]
        """The same for each opening against an ace."""
        self.usual_tag_sums = np.union1d(self.tag_sums, self.insured_tag_sums)

    def action_values(self, values: StrategyValues) -> np.ndarray:
        """value[deciding hand, action] times the orders, or minus infinity where there is none."""
        values.value_splits(values.rules.splittable)
        states, place = np.unique(self.states, return_inverse=True)
        by_action = values.available_values(states, np.s_[: len(CLASSIC_ACTIONS)])
        return (self.orders * by_action[:, place, self.ups]).T

    def cell_sums(self, values: StrategyValues) -> CellSums:
        """One shoe's sums, with a group for each of `usual_tag_sums`."""
        rules, is_long = values.rules, SIZES[self.hands] > 2
        own = self.action_values(values)
        own[is_long, HIT + 1 :] = 0
        weights = values.weighed.weight_at_choice(np.s_[:], rules.ups_after_peek)

        group = np.searchsorted(self.usual_tag_sums, self.tag_sums)
        length = np.where(is_long, LONGER_HANDS, TWO_CARD_HANDS)
        cell = (group, length, chart_rows(rules).first_row[self.hands], self.ups)
        chances = np.zeros((len(self.usual_tag_sums), 2, len(ROWS), N_UPS))
        returns = np.zeros((*chances.shape, len(CLASSIC_ACTIONS)))
        np.add.at(chances, cell, self.orders * weights[self.hands, self.ups])
        np.add.at(returns, cell, own)
        has_sum = self.usual_tag_sums[:, None] == self.insured_tag_sums
        return CellSums(returns, chances, has_sum @ np.transpose(insurance(values.shoe)))


def insurance(shoe: ShoeWeights) -> tuple[np.ndarray, np.ndarray]:
    """For each opening, what half a bet of insurance adds to a round's EV, and its probability."""
    gains, offered = gains_by_hand(shoe, COUNTS[OPENINGS] + ONE_CARD[ACE_INDEX])
    return OPENING_ORDERS * gains, OPENING_ORDERS * offered
