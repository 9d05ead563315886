"""Saving and reading a chart with indices.

The file has a record for each index, then one for each cell of the chart. Every record also states
the counting method.
"""

import io
import json
import re
import unicodedata
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from bjmath.files.charts import LARGEST_FILE, file_contents
from bjmath.files.charts.records import looks_like_json
from bjmath.files.decoding import read_lines
from bjmath.files.export import FORMAT_VERSION, save_strategy
from bjmath.files.sheets import split_rows
from bjmath.files.writing import file_path
from bjmath.model.actions import CLASSIC_ACTIONS
from bjmath.model.chart import Chart
from bjmath.model.chart_layout import Place, place_of
from bjmath.model.counts import CountMethod, System
from bjmath.model.errors import InputError, quoted
from bjmath.model.hooks import FilePath
from bjmath.model.indexed import INSURANCE, Index, IndexChart
from bjmath.model.result import Listing

_INDEX_COLUMN = "at_or_above"  # Only a file of indices has this column.
_MAX_INDEX = 9_999
_system = lru_cache(maxsize=8)(System.of)  # Every record repeats it.


def save_indices(plays: IndexChart, path: FilePath) -> None:
    """Write the indices, the chart and the counting method to a .csv or .json file."""
    method = plays.method
    shared = {
        "system": str(method.system),
        "rounding": method.rounding,
        "deck_step": method.deck_step,
    }
    cells = [
        {"hand": row, "up": up, "decision": "chart", "code": code}
        for (row, up), code in plays.chart.codes.items()
    ]
    blank = dict.fromkeys([*Index._fields, "code"])
    rows = (blank | row | shared for row in [*plays._rows(), *cells])
    listing = Listing(plays.title, tuple(rows), plays.context)
    save_strategy(path, as_csv=listing, as_json=listing)


def has_indices(file: Path) -> bool:
    """Whether the file holds a chart with indices rather than a plain chart."""
    return _INDEX_COLUMN in _column_name("".join(_lines(file)))


def read_indices(path: FilePath) -> IndexChart:
    """The strategy in a file that `save_indices` wrote, which may have been edited since."""
    file = file_path(path)
    codes: dict[Place, str] = {}
    found: list[Index] = []
    methods, steps = set(), set()
    for where, record in _records(file):
        try:
            fields = {_column_name(name): _normalised(text) for name, text in record.items()}
            methods.add(_method(fields))
            if fields["decision"].lower() == "chart":
                place, code = place_of((fields["hand"], fields["up"])), fields["code"].capitalize()
                if codes.setdefault(place, code) != code:
                    raise InputError(f"{place[0]} against {place[1]} has two codes: keep one")
            else:
                index = _index(fields)
                if index[:4] in steps:
                    raise InputError(f"{index.hand} against {index.up} has this index twice")
                steps.add(index[:4])
                found.append(index)
        except KeyError as missing:
            raise InputError(
                f"{file}, {where}: there is no column {missing}; a strategy with indices is "
                "written by `bjmath count indices --save`"
            ) from None
        except InputError as error:
            raise InputError(f"{file}, {where}: {error}") from None
    if not methods:
        raise InputError(f"{file} has no indices: `bjmath count indices --save` writes them")
    if len(methods) > 1:
        raise InputError(f"{file} needs one system, rounding and deck_step, not {len(methods)}")
    try:
        _require_consistent(found)
        return IndexChart(Chart(codes), tuple(found), methods.pop(), name=file.name)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None


def _require_consistent(indices: list[Index]) -> None:
    """Between two indices of one decision, both must name the same choice."""
    for low, high in pairwise(sorted(indices)):
        if low[:3] == high[:3] and low.at_or_above != high.below:
            raise InputError(
                f"{low.hand} against {low.up} is {low.at_or_above} from {low.index} but "
                f"{high.below} below {high.index}: make them agree"
            )


def _normalised(value: object) -> str:
    """Text without the extra spaces, full-width letters and Unicode minus that editors add."""
    text = unicodedata.normalize("NFKC", "" if value is None else str(value))
    return " ".join(text.replace("\N{MINUS SIGN}", "-").split())


def _column_name(name: object) -> str:
    return _normalised(name).lower().replace(" ", "_")


def _lines(file: Path) -> list[str]:
    return list(read_lines(io.BytesIO(file_contents(file, str(file))), str(file), LARGEST_FILE))


def _records(file: Path) -> list[tuple[str, dict[str, Any]]]:
    """Each record of a CSV or JSON file, after its position for messages, such as "line 3"."""
    lines = _lines(file)
    if looks_like_json(text := "".join(lines)):
        try:
            document = json.loads(text)
            version, records = document["format_version"], document["results"][0]["records"]
            numbered = [(f"record {n}", dict(record)) for n, record in enumerate(records, 1)]
        except (ValueError, LookupError, TypeError, RecursionError):
            raise InputError(f"{file} is not JSON as `IndexChart.save` writes it") from None
        if str(version) != str(FORMAT_VERSION):
            raise InputError(f"{file} has format_version {quoted(version)}: upgrade bjmath")
        return numbered
    header: list[str] = []
    found = []
    for line, cells in split_rows(lines, str(file)):
        if header:
            found.append(
                (f"line {line}", dict(zip(header, cells + [""] * len(header), strict=False)))
            )
        elif _INDEX_COLUMN in map(_column_name, cells):
            header = cells
    return found


def _method(fields: dict[str, str]) -> CountMethod:
    rounding: Any = fields["rounding"].lower()
    return CountMethod(_system(fields["system"]), rounding, _number(fields, "deck_step"))


def _index(fields: dict[str, str]) -> Index:
    decision, below, above = (fields[name].lower() for name in ("decision", "below", _INDEX_COLUMN))
    choices = {
        "action": CLASSIC_ACTIONS,
        "fallback": ("stand", "hit", "split"),
        INSURANCE: ("decline", "insure"),
    }
    if decision not in choices:
        raise InputError(f"the decision is chart, {', '.join(choices)}, not {quoted(decision)}")
    place = (INSURANCE, "A") if decision == INSURANCE else place_of((fields["hand"], fields["up"]))
    for choice in (below, above):
        if choice not in choices[decision] or (choice == "split" and "pair" not in place[0]):
            raise InputError(f"{quoted(choice)} cannot be the {decision} for {place[0]}")
    index = _number(fields, "index")
    if not index.is_integer() or abs(index) > _MAX_INDEX:
        raise InputError(f"an index is a whole number of up to four digits, not {index:g}")
    worth = _number(fields, "worth") if fields.get("worth") else None
    return Index(*place, decision, int(index), below, above, worth)


def _number(fields: dict[str, str], name: str) -> float:
    if not re.fullmatch(r"[+-]?\d+([.,]\d+)?([eE][+-]?\d{1,2})?", fields[name]):
        raise InputError(f"the {name} must be a number, not {quoted(fields[name])}")
    return float(fields[name].replace(",", "."))
