"""Finding the tables in JSON: bjmath's export, records, pandas' layouts, or nested objects."""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any

from bjmath.files.charts.arranging import MOST_COLUMNS, MOST_ROWS, Line, SheetCell
from bjmath.files.charts.entries import Entry, ReadingError, words
from bjmath.files.charts.headings import role_of, section_of, table_heading, up_card
from bjmath.files.charts.labels import parse_label
from bjmath.files.charts.layouts import line_entries
from bjmath.files.charts.plays import YES, read_cell, read_play
from bjmath.files.export import FORMAT_VERSION
from bjmath.model.cards import UP_CARDS
from bjmath.model.errors import quoted

_START = "line 1"
_ORDER_KEY = re.compile(r"(dealers?|up)(up)?(cards?)?(order|values|ranks)?|columns|headers?")
_LEGEND_KEY = re.compile(r"(action|play)?(legend|key|codes|symbols)|actions")
_JOINED_KEY = re.compile(r"(.+?) ?(?:x|vs?|[-,|:_ ]) ?(10|11|[1-9ta])", re.IGNORECASE)
_DEEPEST_CHART = 4
_TOO_LARGE = f"a chart has at most {MOST_ROWS:,} records of {MOST_COLUMNS} fields"


def looks_like_json(text: str) -> bool:
    """Whether the text starts as a JSON object or a list of objects or lists does."""
    return bool(re.match(r"\s*(\{|\[\s*[\[{\]])", text))


def json_tables(text: str) -> tuple[list[Line], list[Entry]]:
    """A document's tables and legends as the lines of a sheet, and its nested chart's entries."""
    document = _parsed(text)
    if _is_export(document):
        return [], _exported(document)
    lines: list[Line] = []
    charts: dict[str, list[Entry]] = {}
    for path, value in _parts(document, ()):
        key = path[-1] if path else ""
        if _is_legend(key) and (legend := _legend_lines(key, value)):
            lines += legend
        elif table := _table(value):
            inside = f"key {quoted('/'.join(path))}, " if path else ""
            lines += [[SheetCell(key, _START)]] if key else []
            lines += [[SheetCell(text, inside + where) for text, where in line] for line in table]
        elif isinstance(value, dict) and (entries := list(_nested(value))):
            charts["/".join(path)] = entries
    if len(charts) > 1:
        names = ", ".join(map(quoted, list(charts)[:6]))
        raise ReadingError(_START, f"there are {len(charts)} charts ({names}): keep one")
    return lines, next(iter(charts.values()), [])


def json_remarks(text: str) -> Iterator[tuple[str, str]]:
    """The position and text of each plain value that stands beside a document's tables."""
    document = _parsed(text)
    if _is_export(document):
        results = document.get("results") or ()
        yield from (
            ("results", f"Rules: {each['rules']}")
            for each in results
            if isinstance(each, dict) and "rules" in each
        )
        return
    for path, value in _parts(document, ()):
        if isinstance(value, dict) and not (_table(value) or _is_legend(path[-1] if path else "")):
            for key, inner in value.items():
                is_text = isinstance(inner, list) and not any(
                    isinstance(n, dict | list) for n in inner
                )
                is_read = (
                    _joined_cell(key, inner)
                    or _is_legend(key)
                    or _order({key: inner})
                    or (is_text and _is_row(key, inner))
                )
                if not is_read and (is_text or not isinstance(inner, dict | list)):
                    said = " ".join(map(_text, inner if is_text else [inner]))
                    yield f"key {quoted(key)}", f"{' '.join(words(key))}: {said}"


def _is_legend(key: str) -> bool:
    return _LEGEND_KEY.fullmatch("".join(words(key))) is not None


def record_tables(text: str) -> list[list[Line]]:
    """The lines of each result that bjmath exported, or of a document that is a list of records."""
    document = _parsed(text)
    if isinstance(document, list):
        return [_table(document, records=True)]
    return _exported_tables(document) if _is_export(document) else []


def _is_export(document: Any) -> bool:
    return isinstance(document, dict) and bool(document.keys() & {"format_version", "results"})


def _parts(value: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    """The value, and those inside it that are not already part of its table or chart."""
    yield path, value
    if isinstance(value, dict) and len(path) < _DEEPEST_CHART and not _table(value):
        is_chart = any(_nested(value))
        for key, inner in value.items():
            is_beside = _is_legend(key) or _table(inner, records=True)
            if is_beside or not is_chart:
                yield from _parts(inner, (*path, key))


def _legend_lines(key: str, value: Any) -> list[Line]:
    where = f"key {quoted(key)}"
    if isinstance(value, dict):
        rows = [[code, meaning] for code, meaning in value.items()]
    else:
        rows = [[each] for each in (value if isinstance(value, list) else [value])]
    is_text = all(isinstance(text, str) for row in rows for text in row)
    return [[SheetCell(text, where) for text in row] for row in rows] if is_text else []


def _table(value: Any, *, records: bool = False) -> list[Line]:
    """The lines of a list of records or, unless `records`, of any table that pandas writes."""
    if isinstance(value, dict) and not records:
        value = _frame_records(value)
    if not isinstance(value, list) or not value:
        return []
    if all(isinstance(row, dict) for row in value):
        names = list(dict.fromkeys(name for record in value for name in record))
        if len(names) > MOST_COLUMNS or len(value) > MOST_ROWS:
            raise ReadingError(_START, _TOO_LARGE)
        value, first = [names, *([record.get(name) for name in names] for record in value)], 0
    elif all(isinstance(row, list) for row in value) and not records:
        if len(value) > MOST_ROWS or max(map(len, value)) > MOST_COLUMNS:
            raise ReadingError(_START, _TOO_LARGE)
        first = 1
    else:
        return []
    return [
        [SheetCell(_text(cell), f"record {number}" if number else _START) for cell in row]
        for number, row in enumerate(value, first)
        if any(cell is not None for cell in row)
    ]


def _frame_records(frame: dict[str, Any]) -> list[dict[str, Any]]:
    """The records of a data frame that was written by columns, by index or split."""
    if all(isinstance(frame.get(part), list) for part in ("columns", "data")):
        rows = [row for row in frame["data"] if isinstance(row, list)]
        labels = frame["index"] if isinstance(frame.get("index"), list) else range(len(rows))
        names = list(map(_text, frame["columns"]))
        by_row = {
            _text(label): dict(zip(names, row, strict=False))
            for label, row in zip(labels, rows, strict=False)
        }
    elif not frame or not all(map(_is_flat, frame.values())):
        return []
    elif _are_column_names(frame):
        by_row = {}
        for name, column in frame.items():
            for label, cell in column.items() if isinstance(column, dict) else enumerate(column):
                by_row.setdefault(str(label), {})[name] = cell
        if all(map(_is_one_card, [*frame, *by_row])):
            raise ReadingError(_START, "the hands and the up-cards look alike: write pairs as 8,8")
    elif "0" in frame and all(isinstance(row, dict) for row in frame.values()):
        by_row = frame
    else:
        return []
    is_numbered = any(role_of(name) == "hand" for row in by_row.values() for name in row) or (
        "0" in by_row
    )
    return [row if is_numbered else {"hand": label} | row for label, row in by_row.items()]


def _is_flat(value: Any) -> bool:
    cells = value.values() if isinstance(value, dict) else value
    return isinstance(value, dict | list) and not any(isinstance(c, dict | list) for c in cells)


def _is_one_card(name: str) -> bool:
    return bool(up_card(name)) and not (parse_label(name) and len(words(name)) > 1)


def _are_column_names(names: Collection[str]) -> bool:
    others = [name for name in names if not _is_one_card(name)]
    has_ups = len(names) - len(others) >= len(UP_CARDS)
    return not any(map(parse_label, others)) and (has_ups or "hand" in map(role_of, others))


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


def _exported_tables(document: dict[str, Any]) -> list[list[Line]]:
    version = document.get("format_version", FORMAT_VERSION)
    if version != FORMAT_VERSION:
        shown = f"{version:g}" if isinstance(version, float) else quoted(version)
        raise ReadingError(
            f"format_version {shown}",
            f"this bjmath reads only version {FORMAT_VERSION}; upgrade it, or use CSV",
        )
    results = document.get("results")
    return [
        _table(result.get("records"), records=True)
        for result in (results if isinstance(results, list) else [])
        if isinstance(result, dict)
    ]


def _exported(document: dict[str, Any]) -> list[Entry]:
    """The entries of the chart among the results that bjmath exported."""
    tables = [line_entries(lines, {}, None, []) for lines in _exported_tables(document)]
    # Other results, such as a hand's best play, can look like a few cells of a chart.
    longest = max(map(len, tables), default=0)
    charts = [table for table in tables if len(table) == longest]
    if longest and len(charts) > 1:
        raise ReadingError("results", f"there are {len(charts)} charts; keep one")
    return charts[0] if charts else []


def _nested(
    document: dict[str, Any], section: str | None = None, order: tuple[str, ...] = ()
) -> Iterator[Entry]:
    """The entries in objects such as {"hard": {"16": {"T": "Rh"}}}."""
    order = _order(document) or order
    for key, value in document.items():
        where = f"key {quoted(key)}"
        if _is_legend(key) or _table(value, records=True):
            continue
        if joined := _joined_cell(key, value):
            yield Entry(where, section, *joined)
        elif isinstance(value, list) and _is_row(key, value):
            for named, play in _in_order(where, value, order):
                yield Entry(where, section, key, named, _text(play))
        if not isinstance(value, dict):
            continue
        if heading := table_heading(key):
            inner = _nested(value, heading[1] or section, order)
            yield from (entry._replace(table=heading[0]) for entry in inner)
        elif not section and (kind := section_of(key)):
            yield from _nested(value, kind, order)
        elif _may_be_the_pairs(value, document):
            raise ReadingError(where, "these rows split: call their section pairs")
        else:
            for name, play in value.items():
                if up := up_card(name):
                    yield Entry(where, section, key, up, _text(play))


def _joined_cell(key: str, value: Any) -> tuple[str, str, str] | None:
    """The hand, up-card and play of a member such as "16vT": ["surrender", "hit"]."""
    found = _JOINED_KEY.fullmatch(key[:30])
    plays = value if isinstance(value, list) else [value]
    if not found or not parse_label(found[1]) or not 0 < len(plays) <= 3 or isinstance(value, dict):
        return None
    # The list is an order of preference, so a split that comes first does not depend on DAS.
    kept = plays[: 1 if read_play(_text(plays[0]), {}) == "P" else 2]
    return found[1], up_card(found[2]) or "", "/".join(map(_text, kept))


def _may_be_the_pairs(value: dict[str, Any], document: dict[str, Any]) -> bool:
    """Whether a chart's pairs seem to be here under a name that is not known."""
    rows = [row for row in value.values() if isinstance(row, dict)]
    if not any(read_play(_text(cell), {}) in ("P", YES) for row in rows for cell in row.values()):
        return False
    sections = set(map(section_of, document))
    return "hard" in sections and "pair" not in sections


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
    plays = sum(bool(read_cell(_text(cell), {})) for cell in cells)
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
    return "" if value is None else str(value).strip().removesuffix(".0")
