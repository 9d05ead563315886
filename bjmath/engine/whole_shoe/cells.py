"""The values in each cell of a chart, kept apart by the tags that are on the table."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bjmath.engine.figures.chart_cells import arrivals, arrivals_on_free_bet
from bjmath.engine.figures.insurance import gains_by_hand
from bjmath.engine.figures.squares import action_squares
from bjmath.engine.figures.variance import MeanSquares
from bjmath.engine.graph.hands import (
    ACE_INDEX,
    COUNTS,
    ONE_CARD,
    OPENING_ORDERS,
    OPENINGS,
    PAIRS,
    SINGLES,
    SIZES,
)
from bjmath.engine.graph.states import LOST, N_ACTIONS, NATURAL, NO_STATE, PLACE_BET
from bjmath.engine.graph.up_cards import N_UPS
from bjmath.engine.play.values import StrategyValues
from bjmath.engine.rules.chart_rows import chart_rows
from bjmath.engine.rules.compiling import CompiledRules
from bjmath.engine.shoes.weights import ShoeWeights
from bjmath.model.actions import HIT, SPLIT
from bjmath.model.cards import RANKS, UP_CARDS
from bjmath.model.chart import Chart
from bjmath.model.chart.codes import longest_in_first_play
from bjmath.model.chart.layout import ALL_ROWS, DOUBLED_ROWS, FREE_ROWS
from bjmath.model.errors import InputError

TWO_CARD_HANDS, LONGER_HANDS = range(2)
"""The two sets of hands in a cell. Doubled hands, whatever their length, are in the first."""
_RAREST_TAG_SUM = 1e-3


class CellSums(NamedTuple):
    """What hands add to each cell of a chart, for each of several groups of them."""

    returns: np.ndarray
    """returns[group, TWO_CARD_HANDS or LONGER_HANDS, row of ALL_ROWS, up, action] is probability
    times (1 + EV), or minus infinity where the action is not available."""
    chances: np.ndarray
    """chances[group, TWO_CARD_HANDS or LONGER_HANDS, row, up]"""
    insurance: np.ndarray
    """insurance[group] is what insuring adds to a round's EV, and how often it is offered."""


def require_indices(rules: CompiledRules) -> None:
    """Refuse a game that cannot have indices."""
    if chart_rows(rules).columns != tuple(UP_CARDS) or rules.has_two_hands:
        raise InputError(
            "indices are for one hand against an up-card, which rules out EXPOSED, HOLE= and SWITCH"
        )


class DecidingHands:
    """Each state and up-card that a chart brings to a choice, as it plays a full shoe.

    They are the unsplit hands and, `with_free`, hands on a free bet. Where a cell changes with the
    number of cards, only its shortest hands have indices.
    """

    def __init__(
        self, played: StrategyValues, chart: Chart, tags: tuple[int, ...], with_free: bool = False
    ) -> None:
        graph = played.rules.graph
        longest = np.array(
            [
                [longest_in_first_play(chart.codes.get((row, up), "S")) for up in RANKS]
                for row in ALL_ROWS
            ]
        )
        tables = zip(*_tables(played, chart, with_free), strict=True)
        states, rows, orders = map(np.concatenate, tables)
        hands = graph.hand[states]
        orders *= np.c_[(states != NO_STATE) & graph.legal[states, HIT:].any(axis=1)]
        orders *= SIZES[hands, None] <= longest[rows]
        at, self.ups = np.nonzero(orders)
        self.states, self.hands, self.rows = states[at], hands[at], rows[at]
        self.orders = orders[at, self.ups]

        sums = (COUNTS @ tags)[:, None] + tags
        shares = [_RAREST_TAG_SUM, 1 - _RAREST_TAG_SUM]
        chances = self.orders * played.weighed.dealt[self.hands, self.ups]
        low, high = np.quantile(
            sums[self.hands, self.ups], shares, weights=chances, method="inverted_cdf"
        )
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
        return (self.orders * values.available_values(states)[:, place, self.ups]).T

    def action_squares(
        self, values: StrategyValues, squares: MeanSquares, may_split: np.ndarray
    ) -> np.ndarray:
        """The same for the mean square. may_split[deciding hand] says whose splits are wanted."""
        pairs = COUNTS[self.hands[may_split]].argmax(axis=1)
        splits = zip(pairs.tolist(), self.ups[may_split].tolist(), strict=True)
        found = action_squares(values, squares, splits)[:, self.states, self.ups].T
        is_legal = values.rules.is_legal(self.states)[np.arange(len(self.ups)), :, self.ups]
        return self.orders[:, None] * np.where(is_legal, np.nan_to_num(found, neginf=0), 0)

    def cell_sums(self, values: StrategyValues, squares: MeanSquares | None = None) -> CellSums:
        """One shoe's sums, with a group for each of `usual_tag_sums`.

        With `squares`, they are of what each choice adds to the mean square, in place of the EV.
        """
        rules, graph = values.rules, values.rules.graph
        weights = values.weighed.weight_at_choice(np.s_[:], rules.ups_after_peek)
        weights = self.orders * weights[self.hands, self.ups]
        own, (gains, offered) = self.action_values(values), insurance(values.shoe)
        if squares:
            own = self.action_squares(values, squares, own[:, SPLIT] > -np.inf)
            gains = insurance_squares(values)
        else:  # Values count from the hand's net win if it busts, which need not be -1.
            if_bust = graph.nets[graph.payoff[self.states, PLACE_BET], 1, LOST, self.ups]
            own += (weights * (1 + if_bust))[:, None]

        group = np.searchsorted(self.usual_tag_sums, self.tag_sums)
        is_doubled = np.isin(ALL_ROWS, DOUBLED_ROWS)[self.rows]
        length = np.where((SIZES[self.hands] > 2) & ~is_doubled, LONGER_HANDS, TWO_CARD_HANDS)
        cell = (group, length, self.rows, self.ups)
        chances = np.zeros((len(self.usual_tag_sums), 2, len(ALL_ROWS), N_UPS))
        returns = np.zeros((*chances.shape, N_ACTIONS))
        np.add.at(chances, cell, weights)
        np.add.at(returns, cell, own)
        has_sum = self.usual_tag_sums[:, None] == self.insured_tag_sums
        return CellSums(returns, chances, has_sum @ np.transpose([gains, offered]))


def _tables(
    played: StrategyValues, chart: Chart, with_free: bool
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """For each of the chart's tables in use: state[hand], row[hand], orders[hand, up]."""
    rules, layout = played.rules, chart_rows(played.rules)
    used = set(chart.rows) & set(layout.names)
    yield rules.unsplit_state, layout.first_row, arrivals(played)
    if DOUBLED_ROWS[0] in used:
        states = layout.doubled_state
        yield states, layout.doubled_row, played.unsplit_steps().arrivals_at(states)
    if FREE_ROWS[0] in used and with_free:
        # They are reached as if a round were dealt on a free bet as often as a split gives one.
        is_made = (played.choice()[rules.pair_states] == SPLIT) & np.c_[rules.new_hands_differ]
        ups = played.shoe.weights(COUNTS[SINGLES])
        share = (played.weighed.dealt[PAIRS] * is_made).sum(axis=0) / np.where(ups > 0, ups, 1)
        orders = arrivals_on_free_bet(played) * share
        orders[PAIRS] = 0
        yield layout.free_state, layout.free_row, orders


def insurance(shoe: ShoeWeights) -> tuple[np.ndarray, np.ndarray]:
    """For each opening, what half a bet of insurance adds to a round's EV, and its probability."""
    gains, offered = gains_by_hand(shoe, COUNTS[OPENINGS] + ONE_CARD[ACE_INDEX])
    return OPENING_ORDERS * gains, OPENING_ORDERS * offered


def insurance_squares(values: StrategyValues) -> np.ndarray:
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
