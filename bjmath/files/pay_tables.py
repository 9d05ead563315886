"""Reads a side bet from a CSV file with the columns line, pay, cards and when."""

import re
from itertools import dropwhile

from bjmath.files.sheets import Row, first_rows
from bjmath.files.writing import file_path
from bjmath.model.errors import InputError, quoted, shown_path
from bjmath.model.hooks import FilePath
from bjmath.model.side_bets import PayLine, SideBet
from bjmath.model.side_bets.conditions import parse_condition
from bjmath.model.side_bets.pay_table import SETTLED_ON, checked_pay

_COLUMNS = ("line", "pay", "cards", "when")
_OTHER_HEADINGS = {
    "line": ("name", "outcome", "event", "hand"),
    "pay": ("pays", "payout", "odds"),
    "when": ("condition",),
}
_REQUIRED = ("line", "pay", "when")
_MOST_ROWS = 500


def read_side_bet(path: FilePath) -> SideBet:
    """The bet in a file, named after the file. Titles and further columns are passed over."""
    name = shown_path(path)
    rows = first_rows(path, _MOST_ROWS + 1)
    if len(rows) > _MOST_ROWS:
        raise InputError(f"{name} has over {_MOST_ROWS} rows: give the pay table alone")
    table = list(dropwhile(lambda row: not _is_header(row), rows))
    if len(table) < 2:
        raise InputError(
            f"{name} is not a pay table: that has the headings {', '.join(_COLUMNS)}, once each, "
            "and under them a row for each line"
        )
    headings, cards, lines = _headings(table[0]), "", []
    for row in rows[: -len(table)]:
        # A spreadsheet that sorts its rows can leave the headings among them.
        if _is_like_a_line(dict(zip(headings, row.cells, strict=False))):
            raise InputError(
                f"{name}, line {row.line}: it looks like a line of the table, but is above the "
                "headings: put the headings first"
            )
    for row in table[1:]:
        is_marked = row.cells[0].startswith(("# ", "```"))
        if is_marked and sum(map(bool, row.cells)) < len(_REQUIRED):
            continue
        try:
            if is_marked:
                raise InputError("it may be a line or a remark: delete it, or the # at its start")
            if any(row.cells[len(headings) :]):
                raise InputError("it has more cells than headings: put quotes around any comma")
            cells = dict.fromkeys(_COLUMNS, "") | dict(zip(headings, row.cells, strict=False))
            cards = _cards(cells["cards"], cards)
            lines.append(_pay_line(cells, cards))
        except InputError as error:
            raise InputError(f"{name}, line {row.line}: {error}") from None
    try:
        return SideBet(file_path(path).stem, cards, lines)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _headings(row: Row) -> list[str]:
    """The row's cells as column names. Another word counts only for a column that is missing."""
    cells = [cell.lower() for cell in row.cells]
    missing = [column for column in _OTHER_HEADINGS if column not in cells]
    meant = {word: column for column in missing for word in _OTHER_HEADINGS[column]}
    return [meant.get(cell, cell) for cell in cells]


def _is_header(row: Row) -> bool:
    return all(_headings(row).count(column) == 1 for column in _COLUMNS)


def _is_like_a_line(cells: dict[str, str]) -> bool:
    return all(map(cells.get, _REQUIRED)) and re.match(r"[-.\d]", cells["pay"]) is not None


def _cards(cell: str, above: str) -> str:
    """What the bet is settled on. An empty cell repeats the one above."""
    cards = re.sub(r"\s*\+\s*", "+", cell.lower()) or above
    if cards not in SETTLED_ON:
        raise InputError(f"cards is one of {', '.join(SETTLED_ON)}, not {quoted(cell)}")
    if above and cards != above:
        raise InputError(f"every line is settled on the same cards, but {cards} follows {above}")
    return cards


def _pay_line(cells: dict[str, str], cards: str) -> PayLine:
    if empty := [column for column in _REQUIRED if not cells[column]]:
        raise InputError(f"the cell under {quoted(empty[0])} is empty")
    name = " ".join(cells["line"].split())
    pay = checked_pay(re.sub(r"(?<=^0),|,(?!\d{3}(?!\d))", ".", cells["pay"]))  # A decimal comma.
    return PayLine(name, pay, parse_condition(cells["when"], cards))
