"""The EVs behind each cell of a chart: averages over the unsplit hands that reach the cell."""

from collections.abc import Mapping
from itertools import product
from typing import NamedTuple

import numpy as np

from bjmath.engine.forward import orders_when_drawing
from bjmath.engine.graph import N_ACTIONS, start_from
from bjmath.engine.hands import N_HANDS, OPENING_ORDERS, OPENINGS, PAIRS, PLAYABLE, SIZES
from bjmath.engine.rules.compiling import BUST_TOTAL, CompiledRules
from bjmath.engine.rules.dealer import is_natural
from bjmath.engine.strategy_values import StrategyValues
from bjmath.engine.up_cards import N_UPS
from bjmath.model.actions import ACTIONS, HIT, STAND, Action
from bjmath.model.cards import RANKS
from bjmath.model.chart_layout import ROWS, Place
from bjmath.model.frozen import FrozenMap

_EVERY_HAND = np.arange(N_HANDS)


class CellEVs(NamedTuple):
    """One cell's EVs. An action that none of the hands can take is left out."""

    all_hands: Mapping[Action, float]
    """Of standing and hitting, over hands of every length."""
    two_cards: Mapping[Action, float]
    """Of every action, over the two-card hands."""
    frequency: float
    """How often a round brings a hand to this cell."""
    two_card_frequency: float


def cell_evs(values: StrategyValues) -> dict[Place, CellEVs]:
    """Each cell's EVs, when hands reach the cells and play on as the strategy of `values` does."""
    weighed, rules = values.weighed, values.rules
    for pair in rules.splittable:
        values.value_split(pair, check_ups=range(N_UPS))
    values.ev()  # This refuses a shoe that is too small.
    rows, orders = _cell_members(values)
    cells = rows[:, :, None] * N_UPS + np.arange(N_UPS)

    def averages(hands: np.ndarray, n_actions: int) -> tuple[list[list[float]], list[float]]:
        """evs[cell, action], with NaN for none, and frequency[cell]."""
        their_cells, their_orders = cells[:, hands].ravel(), orders[:, hands]

        def by_cell(amounts: np.ndarray) -> np.ndarray:
            return np.bincount(their_cells, (their_orders * amounts).ravel(), len(ROWS) * N_UPS)

        own = values.available_values(rules.unsplit_state[hands], np.s_[:n_actions])
        available = own > -np.inf
        # A hand that cannot take the cell's action stands, or failing that hits.
        otherwise = np.where(available[STAND], own[STAND], own[HIT]).clip(min=0)
        frequency = by_cell(weighed.weight_at_choice(hands, rules.ups_after_peek))
        returns = np.full((n_actions, len(frequency)), np.nan)
        for action in range(n_actions):
            total = by_cell(np.where(available[action], own[action], otherwise))
            np.divide(total, frequency, out=returns[action], where=by_cell(available[action]) > 0)
        return (returns.T - 1).tolist(), frequency.tolist()

    all_hands, frequency = averages(PLAYABLE, HIT + 1)
    two_cards, two_card_frequency = averages(OPENINGS, N_ACTIONS)
    found = {}
    for at, (row, up) in enumerate(product(ROWS, RANKS)):
        without = None if row.startswith("pair") else Action.SPLIT
        evs = _by_action(all_hands[at], without), _by_action(two_cards[at], without)
        found[row, up] = CellEVs(*evs, frequency[at], two_card_frequency[at])
    return found


def arrivals(values: StrategyValues) -> np.ndarray:
    """orders[hand, up] in which a round's unsplit hand comes to hold those cards by hitting."""
    return values.unsplit_steps().arrivals_at(values.rules.unsplit_state)


def may_hit(rules: CompiledRules) -> np.ndarray:
    """[hand]: whether the unsplit hand has a choice to make."""
    return rules.graph.legal[rules.unsplit_state, HIT] > 0


def _by_action(evs: list[float], without: Action | None) -> Mapping[Action, float]:
    pairs = zip(ACTIONS, evs, strict=False)
    return FrozenMap({action: ev for action, ev in pairs if ev == ev and action != without})


def _cell_members(values: StrategyValues) -> tuple[np.ndarray, np.ndarray]:
    """rows[k, hand] and orders[k, hand, up]: how much each hand counts in each of its two rows.

    The first is its total's row, and the second its own if it is a pair. A total's row takes the
    hands that reach it with a choice to make. If there are none, as in hard 4, it takes those that
    could reach it, pairs included, and as a last resort hands that must stand.
    """
    weighed, rules = values.weighed, values.rules
    possible = (weighed.dealt > 0) & (weighed.gets_a_turn(_EVERY_HAND) | ~rules.ups_after_peek)
    possible &= ((rules.total < BUST_TOTAL) & ~is_natural(rules.total, SIZES))[:, None]
    choosing = possible & may_hit(rules)[:, None]
    is_pair = np.isin(_EVERY_HAND, PAIRS)[:, None]
    always_hitting = orders_when_drawing(SIZES >= 0, start_from(OPENINGS, OPENING_ORDERS))

    orders = np.zeros((N_HANDS, N_UPS))
    cells = rules.total_row[:, None] * N_UPS + np.arange(N_UPS)
    for candidates in (
        arrivals(values) * (choosing & ~is_pair),
        always_hitting * choosing,
        always_hitting * possible,
    ):
        is_filled = np.bincount(cells.ravel(), orders.ravel()) > 0
        orders = np.where(is_filled[cells], orders, candidates)
    return np.stack([rules.total_row, rules.chart_row]), np.stack([orders, is_pair & possible])
