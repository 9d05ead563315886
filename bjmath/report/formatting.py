"""The labels and number formats that the page and the plots share."""

import re
from collections.abc import Callable, Hashable
from itertools import groupby

from bjmath.model.chart import Chart
from bjmath.model.chart.codes import LEGEND, legend_for
from bjmath.model.chart.layout import UNDER
from bjmath.model.chart.tables import HEADINGS, MAIN, SWITCHING, table_and_hand
from bjmath.model.rules import Rules

_KINDS = {"hard": "Hard totals", "soft": "Soft totals", "pair": "Pairs"}


def blocks(chart: Chart) -> dict[str, list[str]]:
    """The rows under each heading of a card or a page, such as "Soft totals"."""
    found: dict[str, list[str]] = {}
    for row in dict.fromkeys(row for row, _ in chart._cells):
        table, hand = table_and_hand(row)
        kind = hand.split()[0]
        heading = HEADINGS[table] if table == SWITCHING else f"{HEADINGS[table]}: {kind}"
        found.setdefault(_KINDS[kind] if table == MAIN else heading, []).append(row)
    return found


def column_sets(chart: Chart) -> dict[str, list[str]]:
    """The columns that are drawn together, by what follows the headings of their blocks.

    Each group of a known hole card has blocks of its own.
    """
    found: dict[str, list[str]] = {}
    for column in chart.columns:
        group, is_known, _ = column.partition(UNDER)
        found.setdefault(f", hole card {group}" if is_known else "", []).append(column)
    return found


def row_label(row: str) -> str:
    """A chart row's label under its block's heading, such as "16" or "8,8"."""
    table, hand = table_and_hand(row)
    if hand == "blackjack":
        return "BJ"
    kind, name = hand.split()
    if (table, kind) == (SWITCHING, "soft"):  # All kinds of hand share that table's block.
        return "A,T" if name == "21" else f"A,{int(name) - 11}"
    return f"{name},{name}" if kind == "pair" else name


def code_lines(code: str) -> list[str]:
    """A code as it fits a cell: one with several changes, such as "Ds4Dh5", takes two lines."""
    return re.split(r"(?<=\d)(?=\D)", code, maxsplit=1) if len(code) > 3 else [code]


def legend(chart: Chart) -> dict[str, str]:
    """The meaning of each code that the chart uses, or of an example of it."""
    return legend_for(chart.codes.values())


def plain_legend(chart: Chart) -> dict[str, str]:
    """The part of the legend that is about codes without a number."""
    return {code: words for code, words in legend(chart).items() if code in LEGEND}


def game_name(rules: Rules) -> str:
    """What casinos call the variant with these rules, or nothing if it is no such game."""
    names = {
        "Spanish 21": rules.spanish and rules.nines,
        "Free Bet": rules.free_double or rules.free_split,
        "Double Exposure": rules.exposed,
        "Blackjack Switch": rules.switch,
    }
    return " with ".join(name for name, is_played in names.items() if is_played)


def signed(value: float, places: int) -> str:
    """A number with its sign, using a true minus sign. What rounds to zero has no sign."""
    text = f"{value:+.{places}f}"
    return text.replace("-", "\N{MINUS SIGN}") if float(text) else text[1:]


def alike_rows(rows: list[str], look_of: Callable[[str], Hashable]) -> list[list[str]]:
    """The lines of a card. Totals that look alike share one, and a row with no look has none."""
    rows = [row for row in rows if look_of(row) is not None]
    if any("pair" in row or table_and_hand(row)[0] == SWITCHING for row in rows):
        return [[row] for row in rows]
    return [list(run) for _, run in groupby(rows, look_of)]


def run_label(run: list[str]) -> str:
    """A line's label, such as "16" or "4-8"."""
    return "\N{EN DASH}".join(dict.fromkeys(map(row_label, (run[0], run[-1]))))
