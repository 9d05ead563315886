"""Results as CSV and JSON text."""

import csv
import io
import json
import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

from bjmath.model.result import CONTEXT_COLUMNS, Record, Result

FORMAT_VERSION = 1

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_FORMULA_DATE_OR_TIME = re.compile(r"\s*[=+\-@].*|[\t\r].*|\d{1,4}([-/:]\d{1,4}){1,2}", re.DOTALL)


def csv_cell(value: Any) -> Any:
    """Text that a spreadsheet would run, or take for a date or a time, gets an apostrophe."""
    if isinstance(value, bool):
        return str(value).lower()
    risky = isinstance(value, str) and _FORMULA_DATE_OR_TIME.fullmatch(value)
    return f"'{value}" if risky and not _NUMBER.fullmatch(value) else value


def csv_lines(rows: Iterable[Iterable[Any]]) -> str:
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
    """Each result's title, context and rows."""
    described = [
        {"title": result.title}
        | (result.context.columns() if result.context else {})
        | {"records": [{k: _finite(v) for k, v in row.items()} for row in result._rows()]}
        for result in results
    ]
    return json.dumps({"format_version": FORMAT_VERSION, "results": described}, indent=1) + "\n"


def _finite(value: Any) -> Any:
    return None if isinstance(value, float) and not math.isfinite(value) else value
