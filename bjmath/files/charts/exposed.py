"""Recognising the columns of a chart for EXPOSED, which are the totals of the dealer's two cards.

Such a header looks like that of a transposed chart, which has the player's hands along the top.
The rows tell them apart: those of a transposed chart are all up-cards.
"""

from bjmath.files.charts.arranging import Line, has_plays
from bjmath.files.charts.headings import DEALER_TOTAL, up_card
from bjmath.files.charts.labels import dealer_total, parse_label
from bjmath.files.charts.plays import read_cell
from bjmath.model.chart.layout import EXPOSED_COLUMNS

_HARD, _SOFT = (
    {column for column in EXPOSED_COLUMNS if column.startswith(kind)} for kind in ("hard", "soft")
)


def with_dealer_totals(lines: list[Line]) -> list[Line] | None:
    """The lines with each dealer's total in a header spelled out, if the chart is for EXPOSED."""
    headers = {at: totals for at, line in enumerate(lines) if (totals := _totals(line))}
    if not headers:
        return None
    below = filter(has_plays, lines[min(headers) :])
    labels = {cell.text for line in below for cell in line if not read_cell(cell.text, {})}
    if not any(parse_label(label) and not up_card(label) for label in labels):
        return None
    return [
        [
            cell._replace(text=DEALER_TOTAL + headers[at][column])
            if column in headers.get(at, ())
            else cell
            for column, cell in enumerate(line)
        ]
        for at, line in enumerate(lines)
    ]


def _totals(line: Line) -> dict[int, str]:
    """Each column's total, if the line names all the dealer's hard totals or all the soft ones."""
    if len(line) < len(_SOFT):
        return {}
    totals = {at: total for at, cell in enumerate(line) if (total := dealer_total(cell.text))}
    named = set(totals.values())
    # A header that lacks just one total is taken too, so that the error can name that column.
    return totals if named in (_HARD, _SOFT) or len(named) >= len(EXPOSED_COLUMNS) - 1 else {}
