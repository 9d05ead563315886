"""Writing results as CSV and JSON, and saving charts in those formats."""

import csv
import io
import json
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from bjmath.files.display import printable
from bjmath.files.writing import file_path, write_files
from bjmath.model.chart import Chart
from bjmath.model.chart.tables import printed_tables
from bjmath.model.errors import InputError, quoted
from bjmath.model.hooks import FilePath
from bjmath.model.result import CONTEXT_COLUMNS, Listing, Record, Result

FORMAT_VERSION = 1

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_FORMULA_DATE_OR_TIME = re.compile(r"\s*[=+\-@].*|[\t\r].*|\d{1,4}([-/:]\d{1,4}){1,2}", re.DOTALL)
# A spreadsheet that splits on semicolons or tabs starts a cell here, whatever the CSV's quotes say.
_FORMULA_INSIDE = re.compile(r'(?<=[;\t\r\n])(?=[ "]*[=+\-@])')


def csv_cell(value: Any) -> Any:
    """A value for CSV. Text that a spreadsheet would run or read as a date gets an apostrophe."""
    if isinstance(value, bool):
        return str(value).lower()
    return _as_plain_text(value) if isinstance(value, str) else value


@lru_cache(maxsize=1024)  # Most rows repeat the rules, the strategy and a few other cells.
def _as_plain_text(text: str) -> str:
    is_risky = _FORMULA_DATE_OR_TIME.fullmatch(text) and not _NUMBER.fullmatch(text)
    return ("'" if is_risky else "") + _FORMULA_INSIDE.sub("'", text)


def csv_lines(rows: Iterable[Iterable[Any]]) -> str:
    """Rows as CSV text, each ending in a line feed."""
    text = io.StringIO()
    # With CRLF as its line end, the writer quotes a cell that holds either character.
    csv.writer(text).writerows(map(csv_cell, row) for row in rows)
    return re.sub(r'("[^"]*")|\r\n', lambda found: found[1] or "\n", text.getvalue())


def to_csv(records: Sequence[Record], columns: Sequence[str] = ()) -> str:
    """One header row, and numbers in full. `columns` is the header when there are no records."""
    found = dict.fromkeys(name for record in records for name in record)
    # A column that only later rows have still goes before the context.
    names = sorted(found, key=CONTEXT_COLUMNS.__contains__) or columns
    return csv_lines([names, *([record.get(name) for name in names] for record in records)])


def to_json(results: Iterable[Result]) -> str:
    """A JSON document with each result's title, context and rows."""
    described = [
        {"title": result.title}
        | (result.context.columns() if result.context else {})
        | {"records": [{k: _finite(v) for k, v in row.items()} for row in result._rows()]}
        for result in results
    ]
    return json.dumps({"format_version": FORMAT_VERSION, "results": described}, indent=1) + "\n"


def to_markdown(chart: Chart) -> str:
    """A chart's tables under its title and context, and then its legend."""
    from tabulate import tabulate

    parts = [f"# {printable(chart.title)}", _bullets(str(chart.context or "").splitlines())]
    for heading, records in printed_tables(chart._cells):
        parts += [heading and f"## {heading}", tabulate(records, "keys", "github")]
    return "\n\n".join(filter(None, [*parts, _bullets(chart._remarks())])) + "\n"


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {printable(line)}" for line in lines)


def save_chart(chart: Chart, path: FilePath) -> None:
    """Write .csv with one row a hand, .json with one record a cell, or Markdown (.md)."""
    if (file := file_path(path)).suffix.lower() == ".md":
        # A file's name is users' text, which Markdown would read as markup.
        write_files({file: to_markdown(replace(chart, name=_plain_name(chart), notes=()))})
        return
    wide = Listing(chart.title, tuple(chart._shown_rows()), chart.context)
    save_strategy(path, as_csv=wide, as_json=chart)


def save_strategy(path: FilePath, as_csv: Result, as_json: Result) -> None:
    """Write `as_csv` or `as_json`, whichever the path's ending asks for."""
    file = file_path(path)
    if file.suffix.lower() not in (".csv", ".json"):
        raise InputError(f"cannot save a chart as {quoted(file.name)}: end it in .csv or .json")
    is_csv = file.suffix.lower() == ".csv"
    write_files({file: to_csv(as_csv.to_records()) if is_csv else to_json([as_json])})


def _plain_name(chart: Chart) -> str:
    return re.sub(r"[^\w .-]", " ", chart.name)


def _finite(value: Any) -> Any:
    return None if isinstance(value, float) and not math.isfinite(value) else value
