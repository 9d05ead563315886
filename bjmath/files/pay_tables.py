"""Reads a side bet from a CSV file with the columns line, pay, cards and when."""

import re
from collections.abc import Iterable
from itertools import filterfalse, zip_longest

from bjmath.files.tables import Row, errors_at, find_table, rows_of_small_table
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
_REMARK = ("# ", "```")
_ABOUT_PAYS = (
    r"(?i)(?<![a-z])for[ _-]?(?:1|one)\b|\bincl\w*\.? (?:the |your )?(?:stake|bet|wager)"
    r"|(?:stake|bet|wager) (?:is )?incl\w*"
)
_ABOUT_A_LINE = (
    r"(?i)\d ?(?::|to) ?\d|\b(?:pay\w*|odds|only|unless|except|not|must|if|when|\w*suited|"
    r"colou?r\w*|red|black|spades|hearts|diamonds|clubs|blackjack)\b"
)


def read_side_bet(path: FilePath) -> SideBet:
    """The bet in a file, named after the file. Other text must not bear on its pays."""
    name, rows = shown_path(path), rows_of_small_table(path)
    if not (table := find_table(rows, _is_header)) or not table.body:
        for row in rows[:1]:  # A heading such as "pay (for 1)".
            _refuse_for_one(" ".join(row.cells), f"{name}, line {row.line}")
        raise InputError(
            f"{name} is not a pay table: that has the headings {', '.join(_COLUMNS)}, once each, "
            "and under them a row for each line"
        )
    headings, cards, lines = _headings(table.header), "", []
    for row in table.titles:
        # A spreadsheet that sorts its rows can leave the headings among them.
        if _is_like_a_line(dict(zip(headings, row.cells, strict=False))):
            raise InputError(
                f"{name}, line {row.line}: it looks like a line of the table, but is above the "
                "headings: put the headings first"
            )
    for row in rows:
        # The text that is not a pay is joined, since "for" and "1" may have a cell each.
        is_in_table = row.line > table.header.line and not _is_remark(row)
        named = zip_longest(headings if is_in_table else (), row.cells, fillvalue="")
        text = " ".join(
            f"{head} {cell}" if head not in _COLUMNS else cell
            for head, cell in named
            if head != "pay"
        )
        _refuse_for_one(text, f"{name}, line {row.line}")
    for row in filterfalse(_is_remark, table.body):
        with errors_at(f"{name}, line {row.line}"):
            if row.cells[0].startswith(_REMARK):
                raise InputError("it may be a line or a remark: delete it, or the # at its start")
            if any(row.cells[len(headings) :]):
                raise InputError("it has more cells than headings: put quotes around any comma")
            cells = dict.fromkeys(_COLUMNS, "") | dict(zip(headings, row.cells, strict=False))
            _refuse_other_cells(zip(headings, row.cells, strict=False))
            cards = _cards(cells["cards"], cards)
            lines.append(_pay_line(cells, cards))
    with errors_at(name):
        return SideBet(file_path(path).stem, cards, lines)


def _refuse_for_one(text: str, where: str) -> None:
    if found := re.search(_ABOUT_PAYS, " ".join(text.split())):
        raise InputError(
            f"{where}: {quoted(found[0])} is not read there: delete it, and write each pay that "
            "includes the stake as 10 for 1"
        )


def _headings(row: Row) -> list[str]:
    """The row's cells as column names. Another word counts only for a column that is missing."""
    cells = [cell.lower() for cell in row.cells]
    missing = [column for column in _OTHER_HEADINGS if column not in cells]
    meant = {word: column for column in missing for word in _OTHER_HEADINGS[column]}
    return [meant.get(cell, cell) for cell in cells]


def _is_remark(row: Row) -> bool:
    return row.cells[0].startswith(_REMARK) and sum(map(bool, row.cells)) < len(_REQUIRED)


def _refuse_other_cells(cells: Iterable[tuple[str, str]]) -> None:
    """Refuse a further column that gives a line another pay or another condition."""
    for heading, cell in cells:
        if heading not in _COLUMNS and cell and re.search(_ABOUT_A_LINE, f"{heading} {cell}"):
            raise InputError(
                f"{quoted(cell)} under {quoted(heading)} is not read, and may change the line: "
                "say it under pay or when, or delete it"
            )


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
