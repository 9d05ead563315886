"""Reading a strategy chart from a file or a function.

Reading has two steps. First the file becomes a list of entries, one for each cell as it is spelled:
`layouts` does that for CSV and text, and `records` for JSON. Then `assembly` turns the entries into
a chart, with `labels` to read the hands and `plays` to read the cells.
"""

import io
from collections.abc import Callable
from pathlib import Path

from bjmath.files.charts.assembly import assemble
from bjmath.files.charts.entries import Entry, ReadingError
from bjmath.files.charts.layouts import sheet_entries, spaced_rows
from bjmath.files.charts.plays import find_legend
from bjmath.files.charts.records import json_entries, looks_like_json
from bjmath.files.decoding import read_lines
from bjmath.files.sheets import split_rows
from bjmath.files.writing import file_path
from bjmath.model.chart import Chart
from bjmath.model.chart_layout import PLACES, describe_row
from bjmath.model.errors import InputError, quoted, shown_path
from bjmath.model.hooks import FilePath

LARGEST_FILE = 1_000_000


def read_chart(path: FilePath) -> Chart:
    """The chart in a CSV or JSON file. An error names the file and the line."""
    file = file_path(path)
    shown = shown_path(file)
    lines = list(read_lines(io.BytesIO(file_contents(file, shown)), shown, LARGEST_FILE))
    try:
        if looks_like_json(text := "".join(lines)):
            return assemble(json_entries(text), {}, file.name)
        rows = list(split_rows(lines, shown))
        if not rows:
            raise InputError(f"{shown} is empty")
        legend = find_legend(row.cells for row in rows)
        entries = sheet_entries(rows, legend) or sheet_entries(spaced_rows(lines), legend)
        if not entries:
            raise ReadingError(
                f"line {rows[0].line}",
                "no chart starts here or below: it needs a header of up-cards (hand,2,3,...,A)"
                " or the columns hand, up and code, with rows under it",
            )
        return assemble(entries, legend, file.name)
    except ReadingError as error:
        raise InputError(f"{shown}, {error}") from None


def chart_from_function(play: Callable[[int, bool, bool, str], object], name: str) -> Chart:
    """The chart that results from calling `play(total, soft, pair, up)` for every cell."""
    if not callable(play):
        raise InputError(f"expected a function of (total, soft, pair, up), not {quoted(play)}")
    entries = []
    for row, up in PLACES:
        arguments = (*describe_row(row), up)
        where, answer = f"{name}{arguments}", play(*arguments)
        if not isinstance(answer, str):
            raise InputError(f"{where} must return a code or an action, not {quoted(answer)}")
        entries.append(Entry(where, None, row, up, str(answer)))
    try:
        return assemble(entries, {}, name)
    except ReadingError as error:
        raise InputError(str(error)) from None


def file_contents(file: Path, shown: str) -> bytes:
    """The bytes of a file of at most `LARGEST_FILE`. Errors call the file `shown`."""
    try:
        with file.open("rb") as stream:
            data = stream.read(LARGEST_FILE + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "no file can have that name"
        raise InputError(f"cannot read {shown}: {cause}") from None
    if len(data) > LARGEST_FILE:
        raise InputError(f"{shown} is over 1 MB, far more than a chart: save the chart alone")
    return data
