"""Basic strategy, which is the total-dependent chart, and where the exact cards overrule it.

A cell takes the action with the highest EV over the unsplit hands that reach it. How often each
hand reaches it, and what the hand is worth afterwards, depend on the chart itself. So the chart and
its EVs are found in turn, starting from the composition strategy, until a chart repeats.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product, takewhile

import numpy as np

from bjmath.engine.figures.chart_cells import CellEVs, EVs, arrivals, cell_evs
from bjmath.engine.graph.hands import N_HANDS, N_RANKS, TWO_CARDS, cards_of
from bjmath.engine.graph.states import NATURAL
from bjmath.engine.play.strategies import best_play, policy_of
from bjmath.engine.play.values import StrategyValues
from bjmath.engine.play.weighed_shoe import WeighedShoe
from bjmath.engine.rules.chart_rows import chart_rows
from bjmath.model.actions import ACTIONS, SPLIT, STAND, TIE, Action
from bjmath.model.answers import best_action
from bjmath.model.cards import RANKS, Known, format_hand
from bjmath.model.chart import Chart
from bjmath.model.chart.codes import ACTIONS_OF, joined_code, plain_code
from bjmath.model.chart.layout import (
    ALL_ROWS,
    DOUBLED_ROWS,
    SWITCH_ROWS,
    Place,
    column_of,
    describe_row,
    switch_row_of,
)
from bjmath.model.frozen import FrozenMap
from bjmath.model.result import Context, Record
from bjmath.model.rules import Rules

_CODE_OF = {actions: code for code, actions in ACTIONS_OF.items()}


def basic_chart(views: Sequence[WeighedShoe], context: Context) -> Chart:
    """The chart, with each cell's EVs and margin."""

    def played(chart: Chart) -> list[StrategyValues]:
        return [StrategyValues(view, policy_of(view.rules, chart)) for view in views]

    @cache
    def solve(without: frozenset[Action]) -> tuple[Chart, dict[Place, CellEVs]]:
        """The chart of the game that does not offer the actions in `without`."""
        tried: dict[Chart, dict[Place, CellEVs]] = {}
        cells = cell_evs([StrategyValues(view, best_play(view.rules, without)) for view in views])
        while True:
            chart = Chart({place: code(place, cell, without) for place, cell in cells.items()})
            if chart in tried:
                return chart, tried[chart]
            cells = tried[chart] = cell_evs(played(chart))

    def code(place: Place, cell: CellEVs, without: frozenset[Action]) -> str:
        if place[0] in DOUBLED_ROWS:
            return _doubled_code(cell.all_hands, without)
        if not (by_cards := _by_cards(cell)):  # No hand of this shoe has that total.
            total, soft, _ = describe_row(place[0])
            return "H" if total < 17 + soft else "S"
        if not cell.by_cards:
            return code_for(place, 2, cell, without)
        codes = {n: code_for(place, n, each, without) for n, each in by_cards.items()}
        return joined_code(_without_own_fallback(codes, views[0].rules.rules))

    def code_for(place: Place, cards: int, cell: CellEVs, without: frozenset[Action]) -> str:
        action = _best(cell, without) or Action.STAND
        if (action,) in _CODE_OF:
            return _CODE_OF[action,]
        # The action is not always legal. Its fallback is the play of the game that lacks it.
        fallback = ACTIONS_OF[plain_code(solve(without | {action})[0].codes[place], cards)][-1]
        return _CODE_OF.get((action, fallback)) or _CODE_OF[action, best_action(cell.all_hands)]

    chart, cells = solve(frozenset())
    codes = chart.codes
    shown = {
        place: _justification(
            next(iter(by_cards.values())), ACTIONS_OF[plain_code(codes[place])][0]
        )
        for place, cell in cells.items()
        if (by_cards := _by_cards(cell))
    }
    evs = FrozenMap({place: FrozenMap(evs) for place, (evs, _) in shown.items()})
    margins = FrozenMap({place: gap for place, (_, gap) in shown.items() if gap is not None})
    points = _switch_points(*played(chart)) if views[0].rules.has_two_hands else {}
    return Chart(chart.codes, context, evs, margins, name="basic", switch_points=points)


def _without_own_fallback(codes: dict[int, str], rules: Rules) -> dict[int, str]:
    """Where only two cards double or surrender, "Dh" already says that longer hands hit."""
    (_, first), *later = sorted(codes.items())
    if rules.double_any_cards or rules.surrender_any_cards:
        return codes
    fallback = ACTIONS_OF[first][-1]
    implied = takewhile(lambda each: ACTIONS_OF[each[1]] == (fallback,), later)
    return codes | {cards: first for cards, _ in implied}


def _by_cards(cell: CellEVs) -> dict[int, CellEVs]:
    """The parts of a cell that are decided apart, by their least number of cards."""
    if not cell.by_cards:
        return {2: cell} if cell.all_hands or cell.two_cards else {}
    return {
        cards: cell._replace(all_hands=_plain(evs), two_cards=evs)
        for cards, evs in cell.by_cards.items()
    }


def _plain(evs: EVs) -> EVs:
    return {action: ev for action, ev in evs.items() if action in (Action.STAND, Action.HIT)}


def _doubled_code(evs: EVs, without: frozenset[Action]) -> str:
    ending: EVs = {action: ev for action, ev in evs.items() if action != Action.DOUBLE}
    last = best_action(ending) if ending else Action.STAND
    redoubles = evs and Action.DOUBLE not in without and best_action(evs) == Action.DOUBLE
    return _CODE_OF[(Action.DOUBLE, last) if redoubles else (last,)]


def _switch_points(values: StrategyValues) -> dict[Place, int]:
    """Each kind of two-card hand's EV after the peek, in hundredths of a bet."""
    rules, weighed, graph = values.rules, values.weighed, values.rules.graph
    sums: dict[str, np.ndarray] = defaultdict(lambda: np.zeros((2, N_RANKS)))
    for swapped, states in ((False, rules.unsplit_state), (True, rules.plain_state)):
        for one, other in product(range(N_RANKS), repeat=2):
            hand = TWO_CARDS[one, other]
            peeked = graph.nets[graph.payoff[states[hand], STAND], 1, NATURAL]
            value = (
                values.opening_values(states[[hand]])[0] - peeked * weighed.weights[hand, NATURAL]
            )
            row = switch_row_of((one + 1, other + 1), rules.rules, swapped)
            sums[row] += value, weighed.weight_at_choice(hand, after_peek=True)
    return {
        (row, up): round(100 * value / weight) if weight > 0 else 0
        for row in SWITCH_ROWS
        for up, value, weight in zip(RANKS, *sums[row].tolist(), strict=True)
    }


def _best(cell: CellEVs, without: frozenset[Action]) -> Action | None:
    """The better of standing and hitting, unless another action beats it on two cards."""
    plain = best_action(cell.all_hands) if cell.all_hands else None
    rivals = {
        action: ev
        for action, ev in cell.two_cards.items()
        if action not in without and (action == plain or action not in cell.all_hands)
    }
    return best_action(rivals) if rivals else plain


def _justification(cell: CellEVs, action: Action) -> tuple[EVs, float | None]:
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
            best.value_splits([cards_of(hand)[0] - 1], check_ups=(up,))
        action_values = best.action_values[:, states[hand], up]
        ahead = action_values[right] - action_values[usual]
        if TIE * weight < ahead < np.inf:
            yield {
                "hand": format_hand(cards_of(hand)),
                "row": ALL_ROWS[chart_rows(rules).first_row[hand]],
                "up": _what_is_known(rules.dealer.known[up]),
                "chart": str(ACTIONS[usual]),
                "best": str(ACTIONS[right]),
                "gain": float(ahead / weight),
                "frequency": float(chart_orders[hand, up] * weight),
                "worth": float(chart_orders[hand, up] * ahead),
            }


def _what_is_known(known: Known) -> str:
    return column_of(known) if known.hole else format_hand(known.shown)
