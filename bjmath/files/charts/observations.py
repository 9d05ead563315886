"""Reading a policy keyed by Gymnasium's observations, as `bjmath values` writes it.

Its cells are all numbers, which the other layouts would take for cards, so it is read apart.
"""

from itertools import product

from bjmath.files.charts.arranging import Line, text_at
from bjmath.files.charts.entries import ReadingError, tidy, words
from bjmath.files.charts.headings import role_of, up_card
from bjmath.files.charts.records import record_tables
from bjmath.files.charts.sources import Sheet
from bjmath.model.cards import UP_CARDS
from bjmath.model.chart import Chart
from bjmath.model.chart.layout import ROWS, describe_row
from bjmath.model.errors import quoted
from bjmath.model.typed_words import read_flag

_ROLES = ("hand", "up", "soft", "action")
_CODES = {"0": "S", "1": "H"}
_SUMS = {str(total): total for total in range(2, 22)}

_Plays = dict[tuple[int, str, bool], str]
"""The code for each (sum, up-card, usable ace)."""


def chart_of_observations(sheets: list[Sheet], name: str) -> Chart | None:
    """The chart of a file that is one such table, or None if the file is anything else."""
    if len(sheets) > 1:
        return None
    tables = [sheets[0].lines] if sheets[0].lines else record_tables(sheets[0].text)
    if len(tables) != 1 or not (columns := _columns(tables[0])):
        return None
    rows = tables[0][1:]
    return _chart(_plays(rows, columns), name, rows[-1][0].where)


def _columns(table: list[Line]) -> list[int]:
    """The column of each of `_ROLES`, if the table has a usable ace and numbers its actions."""
    header = [cell.text for line in table[:1] for cell in line]
    roles = list(map(role_of, header))
    if not set(_ROLES) <= set(roles) or "usable" not in words(header[roles.index("soft")]):
        return []
    actions = {tidy(text_at(line, roles.index("action"))) for line in table[1:]}
    return list(map(roles.index, _ROLES)) if actions & _CODES.keys() else []


def _plays(rows: list[Line], columns: list[int]) -> _Plays:
    plays: _Plays = {}
    for line in rows:
        where = line[0].where
        total, up, usable, action = (tidy(text_at(line, column)) for column in columns)
        if action not in _CODES:
            cause = f"the action must be 0 to stick or 1 to hit, not {quoted(action)}"
            raise ReadingError(where, cause)
        is_soft = read_flag(usable)
        if total not in _SUMS or not (rank := up_card(up)) or is_soft is None:
            raise ReadingError(
                where,
                f"{quoted(', '.join((total, up, usable)))} is not an observation: give a sum from "
                "2 to 21, an up-card from 1 to 10, and a usable ace as 0 or 1",
            )
        if plays.setdefault((_SUMS[total], rank, is_soft), _CODES[action]) != _CODES[action]:
            raise ReadingError(where, "this observation has another action above: keep one")
    return plays


def _chart(plays: _Plays, name: str, end: str) -> Chart:
    notes = ["action 0 is read as stick and 1 as hit, as in Gymnasium, whose preset is gymnasium"]
    has_usable_aces = any(usable for _, _, usable in plays)
    if not has_usable_aces:
        notes.append("no row has a usable ace, as under ACE1 or ACE11: soft totals play as hard")
    if any(plays.get((21, up, True)) == "H" for up in UP_CARDS):
        notes.append("the policy hits a soft 21, but a chart always stands on a natural")
    codes = {}
    for row, up in product(ROWS, UP_CARDS):
        total, soft, _ = describe_row(row)
        if row == "pair A" and not has_usable_aces and (2, up, False) in plays:
            total = 2  # Under ACE1.
        if (observation := (total, up, soft and has_usable_aces)) not in plays:
            raise ReadingError(
                end, f"the table ends with no action for {row} against {up}: add its row"
            )
        codes[row, up] = plays[observation]
    return Chart(codes, name=name, notes=tuple(notes))
