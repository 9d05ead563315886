"""Basic strategy, which is the total-dependent chart, and where the exact cards overrule it.

A cell takes the action with the highest EV over the unsplit hands that reach it. How often each
hand reaches it, and what the hand is worth afterwards, depend on the chart itself. So the chart and
its EVs are found in turn, starting from the composition strategy, until a chart repeats.
"""

from collections.abc import Iterator, Mapping
from functools import cache

import numpy as np

from bjmath.engine.chart_cells import CellEVs, arrivals, cell_evs
from bjmath.engine.hands import N_HANDS, cards_of
from bjmath.engine.strategies import best_play, policy_of
from bjmath.engine.strategy_values import StrategyValues
from bjmath.engine.weighed_shoe import WeighedShoe
from bjmath.model.actions import ACTIONS, SPLIT, TIE, Action
from bjmath.model.answers import best_action
from bjmath.model.cards import RANKS, format_hand
from bjmath.model.chart import Chart
from bjmath.model.chart_codes import CODES
from bjmath.model.chart_layout import PLACES, ROWS, Place, describe_row
from bjmath.model.frozen import FrozenMap
from bjmath.model.result import Context, Record

_CODE_OF = {actions: code for code, actions in CODES.items()}


def basic_chart(weighed: WeighedShoe, context: Context) -> Chart:
    """The chart, with each cell's EVs and margin."""
    rules = weighed.rules

    @cache
    def solve(without: frozenset[Action]) -> tuple[Chart, dict[Place, CellEVs]]:
        """The chart of the game that does not offer the actions in `without`."""
        tried: dict[Chart, dict[Place, CellEVs]] = {}
        cells = cell_evs(StrategyValues(weighed, best_play(rules, without)))
        while True:
            chart = Chart({place: code(place, cells[place], without) for place in PLACES})
            if chart in tried:
                return chart, tried[chart]
            cells = tried[chart] = cell_evs(StrategyValues(weighed, policy_of(rules, chart)))

    def code(place: Place, cell: CellEVs, without: frozenset[Action]) -> str:
        action = _best(cell, without)
        if action is None:  # No hand of this shoe has that total.
            total, soft, _ = describe_row(place[0])
            return "H" if total < 17 + soft else "S"
        if (action,) in _CODE_OF:
            return _CODE_OF[action,]
        # The action is not always legal. Its fallback is the play of the game that lacks it.
        fallback = CODES[solve(without | {action})[0].codes[place]][-1]
        return _CODE_OF.get((action, fallback)) or _CODE_OF[action, best_action(cell.all_hands)]

    chart, cells = solve(frozenset())
    shown = {place: _justification(cells[place], chart.cell(*place).action) for place in PLACES}
    evs = FrozenMap({place: FrozenMap(evs) for place, (evs, _) in shown.items() if evs})
    margins = FrozenMap({place: gap for place, (_, gap) in shown.items() if gap is not None})
    return Chart(chart.codes, context, evs, margins, name="basic")


def _best(cell: CellEVs, without: frozenset[Action]) -> Action | None:
    """The better of standing and hitting, unless another action beats it on two cards."""
    plain = best_action(cell.all_hands) if cell.all_hands else None
    rivals = {
        action: ev
        for action, ev in cell.two_cards.items()
        if action not in without and (action == plain or action not in cell.all_hands)
    }
    return best_action(rivals) if rivals else plain


def _justification(cell: CellEVs, action: Action) -> tuple[Mapping[Action, float], float | None]:
    """The EVs to show beside `action`, and its margin over the hands that can take each rival."""
    plain = action in cell.all_hands
    evs = {**cell.two_cards, **cell.all_hands} if plain else cell.two_cards
    gaps = []
    for rival in evs.keys() - {action}:
        both = cell.all_hands if plain and rival in cell.all_hands else cell.two_cards
        if action in both:
            gaps.append(both[action] - both[rival])
    ordered = {each: evs[each] for each in ACTIONS if each in evs}
    return ordered, max(min(gaps), 0.0) if gaps else None


def exceptions(best: StrategyValues, basic: StrategyValues) -> Iterator[Record]:
    """The unsplit hands, reached by either strategy, where the chart's action is not the best."""
    weighed, rules, hands = best.weighed, best.rules, np.arange(N_HANDS)
    states, chart_orders = rules.unsplit_state, arrivals(basic)
    weights = weighed.weight_at_choice(hands, rules.after_peek(states))
    best_choice, chart_choice = best.choice()[states], basic.choice()[states]
    differs = (best_choice != chart_choice) & (chart_orders + arrivals(best) > 0)
    for hand, up in np.argwhere(differs & weighed.gets_a_turn(hands)).tolist():
        right, usual, weight = best_choice[hand, up], chart_choice[hand, up], weights[hand, up]
        if usual == SPLIT:
            best.value_split(cards_of(hand)[0] - 1, check_ups=(up,))
        action_values = best.action_values[:, states[hand], up]
        ahead = action_values[right] - action_values[usual]
        if TIE * weight < ahead < np.inf:
            yield {
                "hand": format_hand(cards_of(hand)),
                "row": ROWS[rules.chart_row[hand]],
                "up": RANKS[up],
                "chart": str(ACTIONS[usual]),
                "best": str(ACTIONS[right]),
                "gain": float(ahead / weight),
                "frequency": float(chart_orders[hand, up] * weight),
                "worth": float(chart_orders[hand, up] * ahead),
            }
