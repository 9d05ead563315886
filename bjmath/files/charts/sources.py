"""Turning a text file, a workbook or a folder of them into sheets of cells."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from bjmath.files.charts.arranging import MOST_COLUMNS, MOST_ROWS, Line, SheetCell, trimmed
from bjmath.files.charts.plays import read_cell
from bjmath.files.charts.records import looks_like_json
from bjmath.files.charts.thresholds import read_mark
from bjmath.files.tables import Row, read_lines, split_rows
from bjmath.files.writing import open_to_read
from bjmath.model.errors import InputError, quoted, shown_path

LARGEST_FILE = 5_000_000
LARGEST_UNPACKED_WORKBOOK = 10_000_000
MOST_SHEETS = 30
_ENDINGS = (".csv", ".tsv", ".txt", ".md", ".json", ".xlsx")
_ZIP_SIGNATURE = b"PK\x03\x04"
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")

_Cells = dict[int, dict[int, str]]
"""A worksheet's text by row and column, both from 1."""


class Sheet(NamedTuple):
    """A text file, or one sheet of a workbook."""

    name: str
    """What messages call it. It is empty for a text file that is read alone."""
    lines: list[Line]
    """Its cells. JSON has none, since its tables have yet to be found in `text`."""
    text: str = ""


def read_sheets(path: Path) -> list[Sheet]:
    """The sheets of a file, or of all the files in a folder."""
    try:
        if not path.is_dir():
            return _sheets(path, "")
        files = sorted(filter(_may_hold_a_table, path.iterdir()))
        sheets: list[Sheet] = []
        for file in files:
            sheets += _sheets(file, shown_path(file.name))
            _require_few(len(sheets), path)
    except InputError:
        raise
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "no file can have that name"
        raise InputError(f"cannot read {shown_path(path)}: {cause}") from None
    if not sheets:
        raise InputError(f"{shown_path(path)} is a folder with no {', '.join(_ENDINGS)} file")
    return sheets


def lines_of(rows: Iterable[Row], unit: str = "line") -> list[Line]:
    """The rows as cells that know their position."""
    lines = ([SheetCell(text, f"{unit} {row.line}") for text in row.cells] for row in rows)
    return list(filter(None, map(trimmed, lines)))


def _may_hold_a_table(file: Path) -> bool:
    is_hidden = file.name.startswith((".", "~$"))  # Excel keeps ~$name beside an open file.
    return file.suffix.lower() in _ENDINGS and not is_hidden and file.is_file()


def _require_few(sheets: int, path: PurePath) -> None:
    if sheets > MOST_SHEETS:
        raise InputError(
            f"{shown_path(path)} has over {MOST_SHEETS} files or sheets: save the chart alone"
        )


def _sheets(file: Path, name: str) -> list[Sheet]:
    with open_to_read(file) as stream:
        return sheets_in(stream.read(LARGEST_FILE + 1), file, name)


def sheets_in(data: bytes, file: PurePath, name: str = "") -> list[Sheet]:
    """The sheets in a file's bytes. `file` is only for messages, and `name` as in `Sheet`."""
    shown = shown_path(file)
    if len(data) > LARGEST_FILE:
        raise InputError(f"{shown} is over 5 MB, far more than a chart: save the chart alone")
    if data.startswith(_ZIP_SIGNATURE):
        sheets = [
            Sheet(f"{name} sheet {quoted(title)}".lstrip(), lines)
            for title, lines in _worksheets(data, file)
        ]
    else:
        text_lines = list(read_lines(io.BytesIO(data), shown, LARGEST_FILE))
        if looks_like_json(text := "".join(text_lines)):
            return [Sheet(name, [], text)]
        sheets = [Sheet(name, lines_of(split_rows(text_lines, shown)), text)]
    if not (name or any(sheet.lines for sheet in sheets)):
        raise InputError(f"{shown} is empty")
    return [sheet for sheet in sheets if sheet.lines]


def _worksheets(data: bytes, file: PurePath) -> list[tuple[str, list[Line]]]:
    """The title and the cells of each visible sheet. A formula gives its saved value.

    Merged ranges are read from the sheet's XML, since openpyxl would make an object of each of
    their cells, of which there can be billions.
    """
    import openpyxl
    from openpyxl.utils import range_boundaries

    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(part.file_size for part in archive.infolist()) > LARGEST_UNPACKED_WORKBOOK:
            raise InputError(f"{shown_path(file)} unpacks to over 10 MB: save the chart alone")
        with warnings.catch_warnings(action="ignore"):  # They are about styles that it skips.
            book, formulas = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=values)
                for values in (True, False)
            )
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            _require_few(len(visible), file)
            found = []
            for sheet in visible:
                cells = _cells(
                    sheet, formulas[sheet.title], f"{shown_path(file)}, sheet {quoted(sheet.title)}"
                )
                for span in _MERGED.findall(archive.read(sheet._worksheet_path)):  # type: ignore[attr-defined]
                    _spread(cells, *range_boundaries(span.decode()))
                found.append((sheet.title, _as_lines(cells)))
            return found
    except InputError:
        raise
    except Exception:  # openpyxl lets the errors of its ZIP and XML readers through.
        raise InputError(
            f"{shown_path(file)} is a damaged workbook or another kind of archive:"
            " save the sheet as .xlsx or CSV"
        ) from None


def _cells(sheet: Any, formulas: Any, name: str) -> _Cells:
    for each in (sheet, formulas):
        each.reset_dimensions()  # Some writers misstate them.
    cells: _Cells = {}
    for number, (row, typed) in enumerate(zip(sheet.rows, formulas.values, strict=True), 1):
        if typed.count(None) == len(typed):
            continue
        beyond = typed[MOST_COLUMNS:]
        if number > MOST_ROWS or beyond.count(None) < len(beyond):
            raise InputError(
                f"{name} has over {MOST_ROWS:,} rows or {MOST_COLUMNS} columns: save the chart "
                "alone"
            )
        for cell, formula in zip(row[:MOST_COLUMNS], typed, strict=False):
            if cell.value is not None:
                cells.setdefault(number, {})[cell.column] = str(cell.value).strip()
            elif formula is not None and cell.data_type == "n":
                raise InputError(
                    f"{name}, cell {cell.coordinate}: its formula has no saved value; open the "
                    "workbook in a spreadsheet and save it again"
                )
    return cells


def _spread(cells: _Cells, left: Any, top: Any, right: Any, bottom: Any) -> None:
    """Give a merged range's text to all its rows, and to all its columns if it is a row's play."""
    if text := cells.get(top, {}).get(left):
        is_play = min(cells[top]) < left and (
            len(text) < 4 or read_cell(text, {}) or read_mark(text)
        )
        columns = range(left, min(right if is_play else left, MOST_COLUMNS) + 1)
        for row in range(top, min(bottom, MOST_ROWS) + 1):
            if (row, left) != (top, left) and left in cells.get(row, ()):
                break  # No spreadsheet merges one cell twice.
            cells.setdefault(row, {}).update(dict.fromkeys(columns, text))


def _as_lines(cells: _Cells) -> list[Line]:
    rows = (
        Row(number, [texts.get(column, "") for column in range(1, max(texts) + 1)])
        for number, texts in sorted(cells.items())
    )
    return lines_of(rows, "row")
