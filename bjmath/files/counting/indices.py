"""Saving and reading a chart with indices.

A saved file has a record for each index, then one for each cell of the chart. Every record also
states the counting method. Any other file of indices is read by `charts` and laid over a chart.
"""

import json
import re
import unicodedata
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal

from bjmath.files.charts.arranging import Line, text_at
from bjmath.files.charts.contents import contents_of
from bjmath.files.charts.entries import errors_in
from bjmath.files.charts.index_lists import is_comment, is_saved_header, speaks_of_play
from bjmath.files.charts.leftovers import with_rules_of_file
from bjmath.files.charts.overlay import overlaid
from bjmath.files.charts.records import json_tables
from bjmath.files.charts.sources import Sheet, read_sheets
from bjmath.files.export import FORMAT_VERSION, save_strategy
from bjmath.files.tables import find_table
from bjmath.files.writing import file_path
from bjmath.model.actions import ACTIONS
from bjmath.model.chart import Chart
from bjmath.model.chart.layout import DOUBLED_ROWS, Place, place_of
from bjmath.model.counts import CountMethod, System
from bjmath.model.errors import InputError, quoted, shown_path
from bjmath.model.hooks import FilePath
from bjmath.model.indexed import INSURANCE, Index, IndexChart
from bjmath.model.questions import has_spanish_decks
from bjmath.model.result import Listing
from bjmath.model.rules import Rules
from bjmath.model.typed_words import read_flag

_INDEX_COLUMN = "at_or_above"
_MAX_INDEX = 9_999
Records = list[tuple[str, dict[str, Any]]]
_system = lru_cache(maxsize=8)(System.of)  # Every record repeats it.


def save_indices(plays: IndexChart, path: FilePath) -> None:
    """Write the indices, the chart and the counting method to a .csv or .json file."""
    listing = saved_form(plays)
    save_strategy(path, as_csv=listing, as_json=listing)


def saved_form(plays: IndexChart) -> Listing:
    """The records of a saved file."""
    method = plays.method
    shared = {
        "system": str(method.system),
        "rounding": method.rounding,
        "deck_step": method.deck_step,
        **({"spanish_decks": True} if method.spanish else {}),
    }
    cells = [
        {"hand": row, "up": up, "decision": "chart", "code": code}
        for (row, up), code in plays.chart.codes.items()
    ]
    blank = dict.fromkeys([*Index._fields, "code"])
    rows = (blank | row | shared for row in [*(each._asdict() for each in plays.indices), *cells])
    return Listing(plays.title, tuple(rows), plays.context)


def kind_of_strategy(file: Path) -> Literal["chart", "saved indices", "overlay"]:
    """What a file holds. An overlay has indices that are meant to lie over a chart."""
    with errors_in(shown_path(file)):
        sheets = read_sheets(file)
        if _saved_records(sheets, file) is not None:
            return "saved indices"
        found = contents_of(sheets)
    # A remark under a chart, such as "Insure at +3", does not make it a counting strategy.
    is_chart = found.entries and not found.marked and all(each.in_prose for each in found.listed)
    return "chart" if is_chart else "overlay"


def read_indices(path: FilePath, over: Chart | None, method: CountMethod) -> IndexChart:
    """The strategy in a file of indices. `over` and `method` supply what it does not state."""
    file = file_path(path)
    with errors_in(shown_path(file)):
        sheets = read_sheets(file)
        if (records := _saved_records(sheets, file)) is not None:
            return _saved_strategy(records, over, file)
        found = contents_of(sheets)
        if not (found.marked or found.listed):
            raise InputError(
                f"{file} has no indices: give a hand, up, index and play for each, or cells such"
                " as 4+. `Chart.read` reads a plain chart"
            )
        if over and over.context:
            spanish = has_spanish_decks(over.context.rules, over.context.shoe)
            method = replace(method, spanish=spanish)
        return overlaid(found, over, method, file.name)


def _saved_strategy(records: Records, over: Chart | None, file: Path) -> IndexChart:
    """The strategy in a file that `save_indices` wrote, which may have been edited since."""
    codes: dict[Place, str] = {}
    found: list[Index] = []
    methods, steps, made_for = set(), set(), None
    for where, record in records:
        try:
            fields = {_column_name(name): _normalised(text) for name, text in record.items()}
            methods.add(_method(fields))
            with suppress(InputError):
                made_for = made_for or (
                    Rules.parse(fields["rules"]) if fields.get("rules") else None
                )
            if fields["decision"].lower() == "chart":
                place = place_of((fields["hand"], fields["up"]))
                code = re.sub(r"\D+", lambda plain: plain[0].capitalize(), fields["code"])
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
        chart = Chart(codes) if codes or over is None else over
        chart = with_rules_of_file(chart, made_for, (), over)
        return IndexChart(chart, tuple(found), methods.pop(), name=file.name)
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


def _saved_records(sheets: list[Sheet], file: Path) -> Records | None:
    """Each record of a saved strategy after its position, or None for any other kind of file."""
    for sheet in sheets:
        if not sheet.lines and _INDEX_COLUMN in sheet.text and '"results"' in sheet.text:
            return _exported_records(sheet.text, file)
        lines = sheet.lines or json_tables(sheet.text)[0]
        if table := find_table(lines, is_saved_header):
            names = [cell.text for cell in table.header]
            return [
                (line[0].where, {name: text_at(line, at) for at, name in enumerate(names)})
                for line in table.body
                if not (is_saved_header(line) or is_comment(line) or _is_remark(line))
            ]
    return None


def _is_remark(line: Line) -> bool:
    """Whether a line under the header is a footnote, rather than a record."""
    filled = [cell.text for cell in line if cell.text]
    is_record = filled[0].lower().startswith(("hard ", "soft ", "pair ", INSURANCE))
    return len(filled) <= 2 and not (is_record or speaks_of_play(" ".join(filled)))


def _exported_records(text: str, file: Path) -> Records:
    try:
        document = json.loads(text)
        version, records = document["format_version"], document["results"][0]["records"]
        stated = {"rules": document["results"][0].get("rules")}
        numbered = [(f"record {n}", stated | dict(record)) for n, record in enumerate(records, 1)]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{file} is not JSON as `IndexChart.save` writes it") from None
    if str(version) != str(FORMAT_VERSION):
        raise InputError(f"{file} has format_version {quoted(version)}: upgrade bjmath")
    return numbered


def _method(fields: dict[str, str]) -> CountMethod:
    rounding: Any = fields["rounding"].lower()
    spanish = bool(read_flag(fields.get("spanish_decks", "")))
    return CountMethod(_system(fields["system"]), rounding, _number(fields, "deck_step"), spanish)


def _index(fields: dict[str, str]) -> Index:
    decision, below, above = (fields[name].lower() for name in ("decision", "below", _INDEX_COLUMN))
    choices = {
        "action": ACTIONS,
        "fallback": ("stand", "hit", "split", "rescue"),
        INSURANCE: ("decline", "insure"),
    }
    if decision not in choices:
        raise InputError(f"the decision is chart, {', '.join(choices)}, not {quoted(decision)}")
    place = (INSURANCE, "A") if decision == INSURANCE else place_of((fields["hand"], fields["up"]))
    barred = ("hit", "surrender") if place[0] in DOUBLED_ROWS else ("rescue",)
    for choice in (below, above):
        is_barred = choice in barred or (choice == "split" and "pair" not in place[0])
        if choice not in choices[decision] or is_barred:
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
