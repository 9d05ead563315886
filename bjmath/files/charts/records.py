"""Finding a chart's entries in JSON: bjmath's export, a list of records, or nested objects."""

import json
import re
from collections.abc import Iterator
from typing import Any

from bjmath.files.charts.arranging import MOST_COLUMNS, MOST_ROWS, SheetCell
from bjmath.files.charts.entries import Entry, ReadingError, words
from bjmath.files.charts.headings import section_of, up_card
from bjmath.files.charts.labels import parse_label
from bjmath.files.charts.layouts import line_entries
from bjmath.files.charts.plays import read_play
from bjmath.files.export import FORMAT_VERSION
from bjmath.model.cards import UP_CARDS
from bjmath.model.errors import quoted

_START = "line 1"
_ORDER_KEY = re.compile(r"(dealers?|up)(up)?(cards?)?(order|values|ranks)?|columns|headers?")


def looks_like_json(text: str) -> bool:
    """Whether the text starts as a JSON object or a list of objects or lists does."""
    return bool(re.match(r"\s*(\{|\[\s*[\[{\]])", text))


def json_entries(text: str) -> list[Entry]:
    """The entries of the one chart in a JSON document."""
    document = _parsed(text)
    if isinstance(document, dict) and document.keys() & {"format_version", "results"}:
        entries = _exported(document)
    elif isinstance(document, dict):
        entries = list(_nested(document))
    else:
        entries = _listed(document)
    if not entries:
        raise ReadingError(_START, "this JSON holds no chart: it needs hands, up-cards and codes")
    return entries


def _parsed(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats, parse_int=float)
    except json.JSONDecodeError as error:
        raise ReadingError(f"line {error.lineno}", f"the JSON is broken ({error.msg})") from None
    except RecursionError:
        raise ReadingError(_START, "the JSON is nested too deeply to be a chart") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found and found[key] != value:
            raise ReadingError(f"key {quoted(key)}", "it has two values in one object; keep one")
        found[key] = value
    return found


def _exported(document: dict[str, Any]) -> list[Entry]:
    """The entries of the chart among the results that bjmath exported."""
    version = document.get("format_version", FORMAT_VERSION)
    if version != FORMAT_VERSION:
        shown = f"{version:g}" if isinstance(version, float) else quoted(version)
        raise ReadingError(
            f"format_version {shown}",
            f"this bjmath reads only version {FORMAT_VERSION}; upgrade it, or use CSV",
        )
    results = document.get("results")
    tables = [
        _listed(result.get("records"))
        for result in (results if isinstance(results, list) else [])
        if isinstance(result, dict)
    ]
    # Other results, such as a hand's best play, can look like a few cells of a chart.
    longest = max(map(len, tables), default=0)
    charts = [table for table in tables if len(table) == longest]
    if longest and len(charts) > 1:
        raise ReadingError("results", f"there are {len(charts)} charts; keep one")
    return charts[0] if charts else []


def _listed(records: Any) -> list[Entry]:
    """The entries in a list of records, which is read like a sheet with a row for each."""
    if not isinstance(records, list) or not all(isinstance(each, dict) for each in records):
        return []
    names = list(dict.fromkeys(name for record in records for name in record))
    if len(names) > MOST_COLUMNS or len(records) > MOST_ROWS:
        return []
    lines = [
        [SheetCell(_text(record.get(name)), f"record {number}") for name in names]
        for number, record in enumerate(records, 1)
        if record
    ]
    return line_entries([[SheetCell(name, _START) for name in names], *lines], {})


def _nested(
    document: dict[str, Any], section: str | None = None, order: tuple[str, ...] = ()
) -> Iterator[Entry]:
    """The entries in objects such as {"hard": {"16": {"T": "Rh"}}}."""
    order = _order(document) or order
    for key, value in document.items():
        where = f"key {quoted(key)}"
        if isinstance(value, list) and _is_row(key, value):
            for named, play in _in_order(where, value, order):
                yield Entry(where, section, key, named, _text(play))
        if not isinstance(value, dict):
            continue
        if not section and (kind := section_of(key)):
            yield from _nested(value, kind, order)
        else:
            for name, play in value.items():
                if up := up_card(name):
                    yield Entry(where, section, key, up, _text(play))


def _order(document: dict[str, Any]) -> tuple[str, ...]:
    """The up-cards that an object lists under a key such as "dealer", if it does."""
    order: tuple[str, ...] = ()
    for key, value in document.items():
        if isinstance(value, list) and _ORDER_KEY.fullmatch("".join(words(key))):
            ups = tuple(up for each in value if (up := up_card(_text(each))))
            if ups and len(ups) == len(value):
                if order and ups != order:
                    raise ReadingError(f"key {quoted(key)}", "up-cards have two orders; keep one")
                order = ups
    return order


def _is_row(key: str, cells: list[Any]) -> bool:
    # A full row of plays under a mistyped hand is reported, not passed over.
    plays = sum(bool(read_play(_text(cell), {})) for cell in cells)
    return bool(parse_label(key)) or plays >= len(UP_CARDS)


def _in_order(where: str, plays: list[Any], order: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
    if not order:
        raise ReadingError(
            where,
            "a list of plays needs the order of its up-cards, as tools put the ace first or last:"
            ' list them all at the top, as in "up_cards": [2, 3, 4, 5, 6, 7, 8, 9, 10, "A"]',
        )
    if len(plays) != len(order):
        raise ReadingError(where, f"the row has {len(plays)} plays for {len(order)} up-cards")
    return zip(order, plays, strict=True)


def _text(value: Any) -> str:
    if isinstance(value, list | dict):
        return "..."
    return "" if value is None else str(value).strip()
