"""Turning a text file, a workbook or a folder of them into sheets of cells."""

import io
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

from bjmath.files.charts.arranging import MOST_COLUMNS, MOST_ROWS, Line, SheetCell, trimmed
from bjmath.files.charts.records import looks_like_json
from bjmath.files.decoding import read_lines
from bjmath.files.sheets import Row, split_rows
from bjmath.model.errors import InputError, quoted, shown_path

LARGEST_FILE = 1_000_000
LARGEST_UNPACKED_WORKBOOK = 10_000_000
MOST_SHEETS = 30
_ENDINGS = (".csv", ".tsv", ".txt", ".md", ".json", ".xlsx")
_ZIP_SIGNATURE = b"PK\x03\x04"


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
    with file.open("rb") as stream:
        return sheets_in(stream.read(LARGEST_FILE + 1), file, name)


def sheets_in(data: bytes, file: PurePath, name: str = "") -> list[Sheet]:
    """The sheets in a file's bytes. `file` is only for messages, and `name` as in `Sheet`."""
    shown = shown_path(file)
    if len(data) > LARGEST_FILE:
        raise InputError(f"{shown} is over 1 MB, far more than a chart: save the chart alone")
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
    """The title and the cells of each visible sheet. A formula gives its saved value."""
    import openpyxl

    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > LARGEST_UNPACKED_WORKBOOK:
            raise InputError(f"{shown_path(file)} unpacks to over 10 MB: save the chart alone")
        with warnings.catch_warnings(action="ignore"):  # They are about styles that it skips.
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            _require_few(len(visible), file)
            for sheet in visible:
                sheet.reset_dimensions()  # Some writers misstate them.
            return [(sheet.title, _filled_lines(sheet.values, file)) for sheet in visible]
    except InputError:
        raise
    except Exception:  # openpyxl lets the errors of its ZIP and XML readers through.
        raise InputError(
            f"{shown_path(file)} is a damaged workbook or another kind of archive:"
            " save the sheet as .xlsx or CSV"
        ) from None


def _filled_lines(values: Iterable[Sequence[object]], file: PurePath) -> list[Line]:
    rows = []
    for number, row in enumerate(values, 1):
        if row.count(None) == len(row):
            continue
        beyond = row[MOST_COLUMNS:]
        if number > MOST_ROWS or beyond.count(None) < len(beyond):
            raise InputError(
                f"{shown_path(file)} has a sheet of over {MOST_ROWS:,} rows or {MOST_COLUMNS}"
                " columns: save the chart alone"
            )
        cells = ["" if value is None else str(value).strip() for value in row[:MOST_COLUMNS]]
        rows.append(Row(number, cells))
    return lines_of(rows, "row")
