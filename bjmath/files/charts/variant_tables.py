"""Building a chart's tables for doubled hands, for free hands and for switching."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby, product
from typing import TypeVar

from bjmath.files.charts.entries import Cells, Entry, ReadingError, tidy
from bjmath.files.charts.plays import NO, Legend, completed, read_cell
from bjmath.model.cards import UP_CARDS
from bjmath.model.chart import MOST_POINTS
from bjmath.model.chart.codes import CODES, DOUBLED_CODES, plain_codes
from bjmath.model.chart.layout import DOUBLED_ROWS, FREE_ROWS, SWITCH_ROWS, Place
from bjmath.model.chart.tables import DOUBLED, FREE, SWITCHING
from bjmath.model.errors import quoted

T = TypeVar("T")

# Published tables write a rescue as a surrender, and leave the cells that stand empty.
_AFTER_A_DOUBLE = {"D": "Ds", "R": "F", "Rs": "F", NO: "S"} | {code: code for code in DOUBLED_CODES}


def doubled_codes(
    cells: Cells, legend: Legend, columns: Sequence[str], notes: list[str]
) -> dict[Place, str]:
    """The table for doubled hands. What it leaves out stands."""

    def code(entry: Entry, row: str) -> str:
        play = read_cell(entry.text, legend) if entry.text.strip("-") else "S"
        if play not in _AFTER_A_DOUBLE:
            raise _refusal(entry, row, "write S, F (rescue), Ds or Df")
        if play == "D":
            notes.append("a bare D after a double falls back to stand")
        return _AFTER_A_DOUBLE[play]

    given = _gathered(cells, DOUBLED, DOUBLED_ROWS, code, notes)
    named = {up for _, up in given}
    if missing := [column for column in columns if column not in named]:
        notes.append(f"doubled hands against {', '.join(missing)} not given: stand")
    _note_missing_rows(given, DOUBLED_ROWS, cells, "stand", notes)
    return dict.fromkeys(product(DOUBLED_ROWS, columns), "S") | given


def free_codes(
    cells: Cells, legend: Legend, main: Mapping[Place, str], notes: list[str]
) -> dict[Place, str]:
    """The table for free hands. A row that it leaves out is the `main` table's."""

    def code(entry: Entry, row: str) -> str:
        play = completed(read_cell(entry.text, legend) or "", row)
        plain = plain_codes(play).values()
        if not plain or any(each not in CODES or "p" in each.lower() for each in plain):
            raise _refusal(entry, row, "write H, S, Dh or Ds")
        return play

    given = _gathered(cells, FREE, FREE_ROWS, code, notes)
    _note_missing_rows(given, FREE_ROWS, cells, "as on the player's own bet", notes)
    ordinary = {(f"{FREE} {row}", up): each for (row, up), each in main.items()}
    rows = {row for row, _ in given}
    _refuse_gaps(given, [place for place in ordinary if place[0] in rows], cells)
    return {place: each for place, each in ordinary.items() if place[0] in FREE_ROWS} | given


def switch_points(cells: Cells, notes: list[str]) -> dict[Place, int]:
    """The table for switching, which must be whole."""

    def points(entry: Entry, row: str) -> int:
        number = re.fullmatch(r"([-+]?[0-9]+)([.,]0+)?", tidy(entry.text))
        if not number or abs(int(number[1])) > MOST_POINTS:
            raise _refusal(entry, row, f"points are whole numbers up to {MOST_POINTS:,}")
        return int(number[1])

    rows = [f"{SWITCHING} {row}" for row in SWITCH_ROWS]
    given = _gathered(cells, SWITCHING, rows, points, notes)
    _refuse_gaps(given, list(product(rows, UP_CARDS)), cells)
    return {(row.removeprefix(f"{SWITCHING} "), up): each for (row, up), each in given.items()}


def _gathered(
    cells: Cells,
    table: str,
    rows: Sequence[str],
    read: Callable[[Entry, str], T],
    notes: list[str],
) -> dict[Place, T]:
    """What `read` makes of each cell in `rows`. Two entries for one cell must agree."""
    given: dict[Place, T] = {}
    named = [(entry, f"{table} {hand}") for entry, hand in cells]
    used = {entry for entry, row in named if row in rows}
    for entry, row in named:
        if row in rows:
            value = read(entry, row)
            if given.setdefault((row, entry.up), value) != value:
                raise _refusal(entry, row, "an earlier line says otherwise, so keep one")
        elif entry not in used:
            notes.append(f"{row} is left out: that table has no such row")
    return given


def _refusal(entry: Entry, row: str, advice: str) -> ReadingError:
    return ReadingError(entry.where, f"{row} against {entry.up} is {quoted(entry.text)}: {advice}")


def _refuse_gaps(given: Mapping[Place, object], places: Sequence[Place], cells: Cells) -> None:
    for row, up in places:
        if (row, up) not in given:
            raise ReadingError(cells[0][0].where, f"this table lacks {row} against {up}: add it")


def _note_missing_rows(
    given: Mapping[Place, str], rows: Sequence[str], cells: Cells, play: str, notes: list[str]
) -> None:
    """Note the rows left out at either end of the hard or soft totals, and refuse any between."""
    present = {row for row, _ in given}
    for _, of_kind in groupby(rows, lambda row: row.split()[1]):
        runs = [list(run) for _, run in groupby(of_kind, present.__contains__)]
        for run in (run for run in runs if run[0] not in present):
            if run in runs[1:-1]:
                raise ReadingError(cells[0][0].where, f"this table lacks {run[0]}: add its row")
            span = run[0] if len(run) == 1 else f"{run[0]} to {run[-1].split()[-1]}"
            notes.append(f"{span} not given: {play}")
