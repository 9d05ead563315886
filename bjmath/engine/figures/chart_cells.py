"""The EVs behind each cell of a chart: averages over the unsplit hands that reach the cell.

Here the views of a game stand side by side, so that `up` runs over all that the dealer can show.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from bjmath.engine.graph.forward import forward_pass
from bjmath.engine.graph.hands import (
    N_HANDS,
    OPENING_ORDERS,
    OPENINGS,
    PAIRS,
    PLAYABLE,
    SIZES,
    orders_when_drawing,
)
from bjmath.engine.graph.states import (
    LOST,
    N_ACTIONS,
    NATURAL,
    NO_STATE,
    PLACE_BET,
    HandGraph,
    start_from,
)
from bjmath.engine.graph.up_cards import ALL_UPS, N_UPS
from bjmath.engine.play.values import StrategyValues
from bjmath.engine.rules.chart_rows import chart_rows
from bjmath.engine.rules.dealer import is_natural
from bjmath.engine.rules.showdown import BUST_TOTAL
from bjmath.model.actions import ACTIONS, HIT, STAND, Action
from bjmath.model.chart.codes import MOST_CARDS_TOLD_APART
from bjmath.model.chart.layout import ALL_ROWS, DOUBLED_ROWS, FREE_ROWS, Place
from bjmath.model.frozen import FrozenMap

EVs = Mapping[Action, float]
_RAREST_LENGTH = 1e-5  # A rarer length of hand would clutter its cell, and plays as a shorter one.
_IS_PAIR = np.isin(np.arange(N_HANDS), PAIRS)


class CellEVs(NamedTuple):
    """One cell's EVs. An action that none of the hands can take is left out."""

    all_hands: EVs
    """Of standing and hitting, over hands of every length. For doubled hands, of every action."""
    two_cards: EVs
    """Of every action, over the two-card hands."""
    frequency: float
    """How often a round brings a hand to this cell."""
    two_card_frequency: float
    by_cards: Mapping[int, EVs]
    """Where the chart counts cards: of every action, for each number of cards that occurs."""

    def frozen(self) -> "CellEVs":
        """A copy that cannot be changed."""
        return self._replace(
            all_hands=FrozenMap(self.all_hands),
            two_cards=FrozenMap(self.two_cards),
            by_cards=FrozenMap({cards: FrozenMap(evs) for cards, evs in self.by_cards.items()}),
        )


class _Members(NamedTuple):
    """The states that some rows of a chart average over."""

    states: np.ndarray
    rows: np.ndarray
    """rows[member] is a position in `ALL_ROWS`."""
    orders: np.ndarray
    """orders[member, up] is how often the state counts."""

    def where(self, wanted: np.ndarray) -> "_Members":
        return _Members(*(each[wanted] for each in self))


def cell_evs(views: Sequence[StrategyValues]) -> dict[Place, CellEVs]:
    """Each cell's EVs, when hands reach the cells and play on as the strategy of `views` does."""
    for values in views:
        values.value_splits(values.rules.splittable, check_ups=range(N_UPS))
        values.ev()  # This refuses a shoe that is too small.
    table = _Table(views)
    members = _Members(*map(np.concatenate, zip(*table.members(), strict=True)))
    sizes = SIZES[table.rules.graph.hand[members.states]].clip(max=MOST_CARDS_TOLD_APART)

    is_doubled = np.isin(members.rows, [ALL_ROWS.index(row) for row in DOUBLED_ROWS])
    all_hands, frequency = table.averages(members, HIT + 1)
    doubled = table.averages(members.where(is_doubled), N_ACTIONS)[0] if is_doubled.any() else {}
    two_cards, two_card_frequency = table.averages(members.where(sizes == 2), N_ACTIONS)
    by_cards = {
        cards: table.averages(members.where((sizes == cards) & ~is_doubled), N_ACTIONS)
        for cards in range(2, MOST_CARDS_TOLD_APART + 1)
        if table.layout.counts_cards
    }
    return {
        place: CellEVs(
            doubled.get(place) or all_hands.get(place, {}),
            two_cards.get(place, {}),
            frequency.get(place, 0.0),
            two_card_frequency.get(place, 0.0),
            {
                cards: evs[place]
                for cards, (evs, how_often) in by_cards.items()
                if how_often.get(place, 0) > _RAREST_LENGTH * frequency.get(place, 0)
            },
        )
        for place in product(table.layout.names, table.layout.columns)
    }


def arrivals(values: StrategyValues) -> np.ndarray:
    """orders[hand, up] in which a round's unsplit hand comes to hold those cards by hitting."""
    return values.unsplit_steps().arrivals_at(values.rules.unsplit_state)


class _Table:
    """The views of one strategy, as a chart's cells see them."""

    def __init__(self, views: Sequence[StrategyValues]) -> None:
        self._views, self.rules = views, views[0].rules
        self.layout = chart_rows(self.rules)
        self._columns = self._side_by_side(lambda values: chart_rows(values.rules).column)
        self._after_peek = self._side_by_side(lambda values: values.rules.ups_after_peek)
        self._dealt = self._side_by_side(lambda values: values.weighed.dealt)
        self._natural = self._side_by_side(lambda values: values.weighed.weights[:, NATURAL])
        gets_a_turn = self._side_by_side(lambda values: values.weighed.gets_a_turn(np.s_[:]))
        self._possible = (self._dealt > 0) & (gets_a_turn | ~self._after_peek)
        self._possible &= (self.rules.total < BUST_TOTAL)[:, None]

    def members(self) -> Iterator[_Members]:
        """Those of the rows for totals, for pairs, and for any doubled and free hands."""
        rules, layout = self.rules, self.layout
        reached = self._side_by_side(arrivals) * ~_IS_PAIR[:, None]
        no_blackjack = np.where(is_natural(rules.total, SIZES), NO_STATE, rules.unsplit_state)
        yield self._filling_every_cell(no_blackjack, layout.total_row, reached)
        yield _Members(rules.pair_states, layout.first_row[PAIRS], 1.0 * self._possible[PAIRS])
        if DOUBLED_ROWS[0] in layout.names:
            states = layout.doubled_state
            reached = self._side_by_side(lambda values: values.unsplit_steps().arrivals_at(states))
            yield self._filling_every_cell(states, layout.doubled_row, reached)
        if FREE_ROWS[0] in layout.names:
            reached = self._side_by_side(arrivals_on_free_bet) * ~_IS_PAIR[:, None]
            yield self._filling_every_cell(layout.free_state, layout.free_row, reached)

    def averages(
        self, members: _Members, n_actions: int
    ) -> tuple[dict[Place, EVs], dict[Place, float]]:
        """The EVs of the first `n_actions` in each cell that has members, and its frequency."""
        graph, states = self.rules.graph, members.states
        hands, cells = graph.hand[states], self._cells(members.rows).ravel()

        def by_cell(amounts: np.ndarray) -> np.ndarray:
            return np.bincount(cells, (members.orders * amounts).ravel())

        own = self._side_by_side(lambda values: values.available_values(states, np.s_[:n_actions]))
        available = own > -np.inf
        # A hand that cannot take the cell's action stands, or failing that hits.
        otherwise = np.where(available[STAND], own[STAND], own[HIT]).clip(min=0)
        dealt, natural = self._dealt[hands], self._natural[hands]
        if_bust = self._side_by_side(lambda values: _nets_if_bust(values.rules.graph, states))
        busted = (
            if_bust[:, LOST] * (dealt - natural) + if_bust[:, NATURAL] * natural * ~self._after_peek
        )
        frequency, from_bust = by_cell(dealt - self._after_peek * natural), by_cell(busted)

        evs = np.full((n_actions, len(frequency)), np.nan)
        for action in np.flatnonzero(available.any(axis=(1, 2))):
            total = from_bust + by_cell(np.where(available[action], own[action], otherwise))
            np.divide(total, frequency, out=evs[action], where=by_cell(available[action]) > 0)
        places = list(product(ALL_ROWS, self.layout.columns))
        found = {places[at]: at for at in np.flatnonzero(frequency).tolist()}
        by_action, frequencies = evs.T.tolist(), frequency.tolist()
        return (
            {place: _by_action(place, by_action[at]) for place, at in found.items()},
            {place: frequencies[at] for place, at in found.items()},
        )

    def _filling_every_cell(
        self, states: np.ndarray, rows: np.ndarray, reached: np.ndarray
    ) -> _Members:
        """The members for states[hand] in rows[hand], of which the strategy has reached[hand, up].

        A cell takes the hands that reach it with a choice to make. If there are none, as in hard 4,
        it takes those that could reach it, pairs included, and at last hands that must stand.
        """
        hands = PLAYABLE[states[PLAYABLE] != NO_STATE]
        possible, cells = self._possible[hands], self._cells(rows[hands])
        choosing = possible & self.rules.graph.legal[states[hands], HIT:].any(axis=1, keepdims=True)
        orders, could_reach = reached[hands] * choosing, _orders_if_always_hitting()[hands]
        for candidates in (choosing, possible):
            is_filled = np.bincount(cells.ravel(), orders.ravel()) > 0
            orders = np.where(is_filled[cells], orders, could_reach * candidates)
        return _Members(states[hands], rows[hands], orders).where(orders.any(axis=1))

    def _cells(self, rows: np.ndarray) -> np.ndarray:
        """cell[member, up]"""
        return rows[:, None] * len(self.layout.columns) + self._columns

    def _side_by_side(self, by_up: Callable[[StrategyValues], np.ndarray]) -> np.ndarray:
        return np.concatenate([by_up(values) for values in self._views], axis=-1)


def _nets_if_bust(graph: HandGraph, states: np.ndarray) -> np.ndarray:
    """net[position in `states`, verdict, up]"""
    return graph.nets[graph.payoff[states, PLACE_BET], 1]


def arrivals_on_free_bet(values: StrategyValues) -> np.ndarray:
    """As `arrivals`, if the round were dealt on a free bet."""
    states = chart_rows(values.rules).free_state
    occurs = states[OPENINGS] != NO_STATE
    start = start_from(states[OPENINGS[occurs]], OPENING_ORDERS[occurs])
    return forward_pass(values.rules.graph, values.choice(), start, ALL_UPS).arrivals_at(states)


@cache
def _orders_if_always_hitting() -> np.ndarray:
    return orders_when_drawing(SIZES >= 0, OPENINGS, OPENING_ORDERS[:, None])


def _by_action(place: Place, evs: list[float]) -> EVs:
    without = None if place[0].startswith("pair") else Action.SPLIT
    pairs = zip(ACTIONS, evs, strict=False)
    return {action: ev for action, ev in pairs if ev == ev and action is not without}
