"""Saving the edge at each count as JSON, and reading it back to price other ramps."""

import json
import math
from itertools import pairwise
from typing import Any

from bjmath.files.export import FORMAT_VERSION, to_json
from bjmath.files.writing import file_path, open_to_read, write_files
from bjmath.model.counts import CountMethod, System
from bjmath.model.errors import InputError, quoted, shown_path, whole_number
from bjmath.model.hooks import FilePath
from bjmath.model.questions import resolve
from bjmath.model.result import Context, Listing, Result
from bjmath.model.shoe import Shoe

CountFigures = tuple[int, float, float, float]
"""A count, and its frequency, EV and variance."""

_LARGEST_FILE = 1 << 22
_METHOD_FIELDS = ("system", "rounding", "deck_step", "spanish_decks")


def save_edge_table(edge: Result, method: CountMethod, path: FilePath) -> None:
    """Write the table, with the way of counting in every record."""
    if (file := file_path(path)).suffix.lower() != ".json":
        raise InputError(f"cannot save the edge by count as {quoted(file.name)}: end it in .json")
    values = str(method.system), method.rounding, method.deck_step, method.spanish
    records = tuple(row | dict(zip(_METHOD_FIELDS, values, strict=True)) for row in edge._rows())
    write_files({file: to_json([Listing(edge.title, records, edge.context)])})


def read_edge_table(path: FilePath) -> tuple[list[CountFigures], CountMethod, Context]:
    """What `save_edge_table` wrote."""
    name = shown_path(file := file_path(path))
    try:
        with open_to_read(file) as stream:
            return _parse(json.loads(stream.read(_LARGEST_FILE)))
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror or error}") from None
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        raise InputError(f"{name} is not JSON as `EdgeByCount.save` writes it") from None


def _parse(document: Any) -> tuple[list[CountFigures], CountMethod, Context]:
    if str(version := document["format_version"]) != str(FORMAT_VERSION):
        raise InputError(f"it has format_version {quoted(version)}: upgrade bjmath")
    [result] = document["results"]
    rows = list(map(_row, result["records"]))
    if any(row[0] >= after[0] for row, after in pairwise(rows)):
        raise InputError("its counts must rise from each record to the next")
    if abs((total := sum(row[1] for row in rows)) - 1) > 1e-6:
        raise InputError(f"its frequencies add up to {total:.7g}, not 1: is a count missing?")
    methods = {tuple(record[name] for name in _METHOD_FIELDS) for record in result["records"]}
    if len(methods) > 1:
        raise InputError("its records differ in how the count is kept")
    [(system, rounding, deck_step, spanish)] = methods
    method = CountMethod(System.of(system), rounding, deck_step, spanish is True)
    rules, shoe = resolve(result["rules"], Shoe.parse(result["shoe"]))
    return rows, method, Context(rules, shoe, str(result["strategy"]), str(result["given"]))


def _row(record: Any) -> CountFigures:
    count = whole_number(record["count"], "a count", -(10**6), 10**6)
    frequency, ev, variance = (float(record[name]) for name in ("frequency", "ev", "variance"))
    if not math.isfinite(frequency + ev + variance) or min(frequency, variance) < 0:
        raise InputError(f"count {count} needs finite figures, and only its EV may be negative")
    return count, frequency, ev, variance
