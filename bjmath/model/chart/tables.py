"""A chart as the tables that a player reads, with the words that explain them.

Beside its main table, a chart may have one for doubled hands, one for free hands, and the points
for switching. The name of each of their rows starts with the table's, as "doubled hard 12" does.
"""

from collections.abc import Mapping
from typing import NamedTuple

from bjmath.model.chart.layout import DOUBLED_ROWS, UNDER, Place

MAIN, DOUBLED, FREE, SWITCHING = "", "doubled", "free", "switch"
HEADINGS = {
    MAIN: "",
    DOUBLED: "After doubling",
    FREE: "Free hands",
    SWITCHING: "Switching points",
}
_HOW_TO_USE = {
    DOUBLED: "Find your total with the card that the double drew.",
    FREE: "These are the split hands that carry a free bet. The first hand of a split keeps your "
    "own bet, and plays the main table.",
    SWITCHING: "Add the points of your two hands as dealt, and again with their second cards "
    "swapped. Switch if that raises the sum. An ace and ten made by switching (A,T) is a soft 21, "
    "not a blackjack.",
}


class PrintedTable(NamedTuple):
    """One table of a printed chart. Its records have the hand, and then a cell for each column."""

    heading: str
    records: list[dict[str, str | int]]


def table_and_hand(row: str) -> tuple[str, str]:
    """The table that a row is in, and its name there."""
    table, _, hand = row.partition(" ")
    return (table, hand) if table in HEADINGS else (MAIN, row)


def instructions(cells: Mapping[Place, str | int]) -> dict[str, str]:
    """How to use each table of these cells, beyond the main one."""
    tables = {table_and_hand(row)[0] for row, _ in cells}
    how = {table: text for table, text in _HOW_TO_USE.items() if table in tables}
    doubled = {cell for (row, _), cell in cells.items() if row in DOUBLED_ROWS}
    if doubled & {"Ds", "Df"}:
        how[DOUBLED] += " A double here is a redouble, of the whole bet."
    if doubled & {"F", "Df"}:
        how[DOUBLED] += " A rescue gives up half of the doubled bet."
    return how


def column_label(column: str) -> str:
    """A column's short heading: an up-card, an exposed hard total, or an exposed soft hand (A7)."""
    kind, _, number = column.rpartition(" ")
    return number if kind != "soft" else "AA" if number == "12" else f"A{int(number) - 11}"


def column_heading(column: str) -> str:
    """What stands above the columns that are like this one. Plain up-cards need nothing."""
    if UNDER in column:
        return f"Hole card {column.partition(UNDER)[0]}"
    kind = column.rpartition(" ")[0]
    return kind and f"Against the dealer's {kind} totals"


def printed_tables(cells: Mapping[Place, str | int]) -> list[PrintedTable]:
    """The tables of these cells. Each kind of column has its own, to fit a screen."""
    tables: dict[str, dict[str, dict[str, str | int]]] = {}
    for (row, column), cell in cells.items():
        table, hand = table_and_hand(row)
        parts = HEADINGS[table], column_heading(column)
        rows = tables.setdefault(": ".join(filter(None, parts)), {})
        rows.setdefault(hand, {"hand": hand})[column_label(column)] = cell
    return [PrintedTable(heading, list(rows.values())) for heading, rows in tables.items()]
