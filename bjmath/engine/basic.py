"""The total-dependent chart, and where the exact cards would overrule it.

A cell takes the action with the highest value over the unsplit hands that reach it, each weighted
by how often it does. Those weights and values depend on the chart itself, so the two are improved
in turn until the chart repeats.
"""

from collections.abc import Iterator
from functools import cache
from itertools import product

import numpy as np

from bjmath.engine.analysis import BEST_PLAY, Analysis, Deal, priorities
from bjmath.engine.choices import CLOSED, N_ACTIONS
from bjmath.engine.lattice import (
    N_HANDS,
    N_RANKS,
    OPENING_ORDERS,
    OPENINGS,
    PAIRS,
    SIZES,
    cards_of,
)
from bjmath.engine.paths import follow
from bjmath.engine.tables import BLACKJACK, BUST, UNSPLIT
from bjmath.model.actions import ACTIONS, HIT, SPLIT, STAND, Action
from bjmath.model.answers import best_action
from bjmath.model.cards import RANKS, format_hand
from bjmath.model.chart import PLACES, ROWS, Chart, Place, describe_row
from bjmath.model.frozen import FrozenMap
from bjmath.model.result import Context, Record

EVs = dict[Action, float]

_LETTERS = {Action.STAND: "S", Action.HIT: "H", Action.SPLIT: "P"}
_LETTERS_WITH_FALLBACK = {Action.DOUBLE: "D", Action.SURRENDER: "R"}


def basic_chart(deal: Deal, context: Context) -> Chart:
    @cache
    def solve(withheld: frozenset[Action]) -> tuple[Chart, dict[Place, "Averages"]]:
        """The chart of the game that does not offer the actions `withheld`."""
        priority = BEST_PLAY.copy() if withheld else BEST_PLAY
        for action in withheld:
            priority[:, :, ACTIONS.index(action)] = -2
        tried: dict[Chart, dict[Place, Averages]] = {}
        averages = cell_averages(Analysis(deal, priority))
        while True:
            chart = Chart({place: code(place, averages[place], withheld) for place in PLACES})
            if chart in tried:
                return chart, tried[chart]
            analysis = Analysis(deal, priorities(chart, deal.tables.rules))
            averages = tried[chart] = cell_averages(analysis)

    def code(place: Place, averages: "Averages", withheld: frozenset[Action]) -> str:
        action = averages.best(withheld)
        if action is None:  # No hand of this shoe has that total.
            total, soft, _ = describe_row(place[0])
            return "H" if total < 17 + soft else "S"
        if action in _LETTERS:
            return _LETTERS[action]
        fallback = solve(withheld | {action})[0].codes[place][-1].lower()
        if action == Action.DOUBLE and fallback == "p":
            fallback = _LETTERS[best_action(averages.all_hands)].lower()
        return _LETTERS_WITH_FALLBACK[action] + fallback

    chart, averages = solve(frozenset())
    shown = {place: averages[place].shown(chart.cell(*place).action) for place in PLACES}
    evs = FrozenMap((place, FrozenMap(evs)) for place, (evs, _) in shown.items() if evs)
    margins = FrozenMap((place, gap) for place, (_, gap) in shown.items() if gap is not None)
    return Chart(chart.codes, context, evs, margins, name="basic")


class Averages:
    """A cell's EVs: of stand and hit over all its hands, and of every action over two-card ones."""

    def __init__(self, all_hands: EVs, two_cards: EVs, frequencies: tuple[float, float]) -> None:
        self.all_hands, self.two_cards = all_hands, two_cards
        self.frequencies = frequencies
        """How often a round brings two cards to this cell, and how often any hand."""

    def best(self, withheld: frozenset[Action]) -> Action | None:
        plain = best_action(self.all_hands) if self.all_hands else None
        rivals = {
            action: ev
            for action, ev in self.two_cards.items()
            if action not in withheld and (action == plain or action not in self.all_hands)
        }
        return best_action(rivals) if rivals else plain

    def shown(self, action: Action) -> tuple[EVs, float | None]:
        """The EVs that justify `action`, and its margin."""
        plain = action in self.all_hands
        evs = self.two_cards | self.all_hands if plain else self.two_cards
        gaps = []
        for rival in evs.keys() - {action}:
            both = self.all_hands if plain and rival in self.all_hands else self.two_cards
            if action in both:
                gaps.append(both[action] - both[rival])
        ordered = {each: evs[each] for each in ACTIONS if each in evs}
        return ordered, max(min(gaps), 0.0) if gaps else None


def cell_averages(analysis: Analysis) -> dict[Place, Averages]:
    deal, tables = analysis.deal, analysis.tables
    for pair in tables.splittable:
        analysis.value_split(pair, range(N_RANKS))
    analysis.ev()  # refuses a shoe that is too small
    row, orders = _cell_members(analysis)
    after_peek = tables.peeks & ~tables.surrenders_early
    weight = np.where(after_peek, deal.stake, deal.dealt)
    cell = row[:, :, None] * N_RANKS + np.arange(N_RANKS)

    def averages(hands: slice, actions: int) -> tuple[list[list[float]], list[float]]:
        def total(amounts: np.ndarray) -> np.ndarray:
            weighted = (orders[:, hands] * amounts).ravel()
            return np.bincount(cell[:, hands].ravel(), weighted, len(ROWS) * N_RANKS)

        values = analysis.values[:actions, hands]
        is_open = values != CLOSED
        # A hand that cannot take the cell's action takes another.
        otherwise = np.where(is_open[STAND], values[STAND], values[HIT]).clip(min=0)
        cell_weight = total(weight[hands])
        evs = np.full((actions, len(cell_weight)), np.nan)
        for action in range(actions):
            returns = total(np.where(is_open[action], values[action], otherwise))
            np.divide(returns, cell_weight, out=evs[action], where=total(is_open[action]) > 0)
        return (evs.T - 1).tolist(), cell_weight.tolist()

    def named(evs: list[float]) -> EVs:
        return {action: ev for action, ev in zip(ACTIONS, evs, strict=False) if ev == ev}

    all_hands, all_often = averages(slice(OPENINGS[0], None), HIT + 1)
    two_cards, two_often = averages(slice(OPENINGS[0], OPENINGS[-1] + 1), N_ACTIONS)
    cells = {}
    for at, place in enumerate(product(ROWS, RANKS)):
        frequencies = two_often[at], all_often[at]
        cells[place] = Averages(named(all_hands[at]), named(two_cards[at]), frequencies)
        if not place[0].startswith("pair"):
            cells[place].two_cards.pop(Action.SPLIT, None)
    return cells


def _cell_members(analysis: Analysis) -> tuple[np.ndarray, np.ndarray]:
    """row[k, hand] and orders[k, hand, up]: how much each hand counts in each of its two rows.

    A row takes the hands that reach it with a choice to make. If there are none, as in hard 4, it
    takes those that could: pairs too, and at last hands that must stand.
    """
    deal, tables = analysis.deal, analysis.tables
    possible = deal.dealt > 0
    possible &= deal.acts(slice(None)) | tables.surrenders_early
    possible &= ~np.isin(tables.standing, (BUST, BLACKJACK))[:, None]
    free = possible & tables.legal[UNSPLIT, :, HIT, None]
    is_pair = np.isin(np.arange(N_HANDS), PAIRS)[:, None]
    any_play = follow(np.full((N_HANDS, N_RANKS), HIT, np.int8), OPENINGS, OPENING_ORDERS[:, None])

    orders = np.zeros((N_HANDS, N_RANKS))
    for candidates in (
        arrivals(analysis) * (free & ~is_pair),
        any_play.deciding * free,
        any_play.deciding * possible,
    ):
        cell = tables.total_row[:, None] * N_RANKS + np.arange(N_RANKS)
        taken = np.bincount(cell.ravel(), orders.ravel()) > 0
        orders = np.where(taken[cell], orders, candidates)
    return np.stack([tables.total_row, tables.chart_row]), np.stack([orders, is_pair & possible])


def arrivals(analysis: Analysis) -> np.ndarray:
    """orders[hand, up] in which a round's unsplit hand comes to a decision."""
    return follow(analysis.choice(), OPENINGS, OPENING_ORDERS[:, None]).deciding


def exceptions(best: Analysis, basic: Analysis) -> Iterator[Record]:
    """The unsplit hands, reached by either strategy, where the chart's action is not the best."""
    deal = best.deal
    chart_orders = arrivals(basic)
    differs = (best.choice() != basic.choice()) & (chart_orders + arrivals(best) > 0)
    for hand, up in np.argwhere(differs & deal.acts(slice(None))).tolist():
        right, usual = best.choice()[hand, up], basic.choice()[hand, up]
        if usual == SPLIT:
            best.value_split(cards_of(hand)[0] - 1, (up,))
        ahead = best.values[right, hand, up] - best.values[usual, hand, up]
        early = SIZES[hand] == 2 and best.tables.surrenders_early[up]
        weight = (deal.stake if best.tables.peeks and not early else deal.dealt)[hand, up]
        if 1e-13 * weight < ahead < np.inf:
            yield {
                "hand": format_hand(cards_of(hand)),
                "row": ROWS[best.tables.chart_row[hand]],
                "up": RANKS[up],
                "chart": str(ACTIONS[usual]),
                "best": str(ACTIONS[right]),
                "gain": float(ahead / weight),
                "frequency": float(chart_orders[hand, up] * weight),
                "worth": float(chart_orders[hand, up] * ahead),
            }
