"""The labels and number formats that the page and the plots share."""

from bjmath.model.chart import Chart
from bjmath.model.chart_codes import LEGEND
from bjmath.model.chart_layout import ROWS

BLOCKS = {
    heading: tuple(row for row in ROWS if row.startswith(kind))
    for kind, heading in {"hard": "Hard totals", "soft": "Soft totals", "pair": "Pairs"}.items()
}


def row_label(row: str) -> str:
    """A chart row's label under its block's heading, such as "16" or "8,8"."""
    kind, name = row.split()
    return f"{name},{name}" if kind == "pair" else name


def legend(chart: Chart) -> dict[str, str]:
    """The meaning of each code that the chart uses."""
    used = set(chart.codes.values())
    return {code: words for code, words in LEGEND.items() if code in used}


def signed(value: float, places: int) -> str:
    """A number with its sign, using a true minus sign. What rounds to zero has no sign."""
    text = f"{value:+.{places}f}"
    return text.replace("-", "\N{MINUS SIGN}") if float(text) else text[1:]
