"""Switching by a chart's points, and the chart that mimics the dealer."""

from collections.abc import Callable

from bjmath.model.cards import UP_CARDS, Cards, rank_of
from bjmath.model.chart import Chart
from bjmath.model.chart.layout import (
    ROWS,
    columns_in,
    describe_row,
    switch_row_of,
)
from bjmath.model.errors import InputError
from bjmath.model.rules import Rules


def switches(chart: Chart, first: Cards, second: Cards, up: int, rules: Rules) -> bool:
    """Whether the chart's `switch_points` say to swap the second cards of these two hands."""

    def points(cards: Cards, swapped: bool) -> int:
        return chart.switch_points[switch_row_of(cards, rules, swapped), rank_of(up)]

    swapped = points((first[0], second[1]), True) + points((second[0], first[1]), True)
    return swapped > points(first, False) + points(second, False)


def chart_by_row(
    code_of: Callable[[int, bool], str], name: str, columns: tuple[str, ...] = tuple(UP_CARDS)
) -> Chart:
    """A chart that looks only at the total and whether it is soft."""
    codes = {(row, up): code_of(*describe_row(row)[:2]) for row in ROWS for up in columns}
    return Chart(codes, name=name)


def mimic_chart(rules: Rules) -> Chart:
    """The strategy of drawing as the dealer does."""
    if rules.dealer_chases_player:
        raise InputError(
            f"under {rules.dealer} the dealer has no fixed way to draw that can be mimicked"
        )
    soft_stop = 18 if rules.dealer == "H17" else 17

    def code_of(total: int, soft: bool) -> str:
        return "H" if total < (soft_stop if soft else 17) else "S"

    return chart_by_row(code_of, "mimic", columns_in(rules))
