"""Finding what a file's sheets hold: a chart's cells, index plays and a legend."""

import re
from dataclasses import dataclass, field

from bjmath.files.charts.arranging import Line, arranged
from bjmath.files.charts.entries import Entry, ReadingError, errors_in, tidy
from bjmath.files.charts.exposed import with_dealer_totals
from bjmath.files.charts.headings import section_in_name, table_heading
from bjmath.files.charts.hole_card import with_hole_groups
from bjmath.files.charts.index_lists import ListedIndex, names_hand_and_card, split_off_index_plays
from bjmath.files.charts.layouts import line_entries, spaced_rows
from bjmath.files.charts.leftovers import (
    Leftover,
    leftovers_in,
    lost_index,
    notes_on,
    rules_of_file,
)
from bjmath.files.charts.legends import (
    Definition,
    check_unread,
    find_definitions,
    legend_of,
    refuse_other_numbers,
)
from bjmath.files.charts.plays import Legend, read_cell
from bjmath.files.charts.records import json_remarks, json_tables
from bjmath.files.charts.sources import Sheet, lines_of
from bjmath.files.charts.thresholds import read_mark
from bjmath.model.cards import UP_CARDS
from bjmath.model.rules import Rules


@dataclass
class Contents:
    """All that is read from a file, as the file spells it."""

    legend: Legend
    entries: list[Entry] = field(default_factory=list)
    listed: list[ListedIndex] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    leftovers: list[Leftover] = field(default_factory=list)
    rules: Rules | None = None
    """The rules that the file says it is for."""

    @property
    def has_tables(self) -> bool:
        """Whether anything was found in a table, rather than in sentences."""
        return bool(self.entries) or not all(play.in_prose for play in self.listed)

    @property
    def marked(self) -> list[Entry]:
        """The cells that hold an index, such as "4+"."""
        return [entry for entry in self.entries if read_mark(entry.text)]


def contents_of(sheets: list[Sheet]) -> Contents:
    """The contents of these sheets together. They must hold some cells or index plays."""
    tables = [_tables(sheet) for sheet in sheets]
    definitions: list[Definition] = [
        each._replace(where=_within(sheet, each.where))
        for sheet, (lines, _) in zip(sheets, tables, strict=True)
        for each in find_definitions(lines)
    ]
    found = Contents(legend_of(definitions))
    for sheet, (lines, nested) in zip(sheets, tables, strict=True):
        section = section_in_name(sheet.name) if len(sheets) > 1 else None
        as_read = sheet.lines or lines
        with errors_in(sheet.name):
            own = _read(lines, section, found.legend)
            if sheet.lines and sheet.text and not own.has_tables:
                spaced = lines_of(spaced_rows(sheet.text.split("\n")))
                other = _read(_upright(spaced), section, found.legend)
                own, as_read = (other, spaced) if other.has_tables else (own, as_read)
        entries, listed = own.entries, own.listed
        found.notes += [f"{sheet.name}: {note}" if sheet.name else note for note in own.notes]
        defined = {each.where for each in find_definitions(lines)}
        whole_lines = defined | {each.entry.where for each in listed}
        left = list(leftovers_in(as_read, {e.where for e in entries}, whole_lines, found.legend))
        left += [] if sheet.lines else [Leftover(*each) for each in json_remarks(sheet.text)]
        found.leftovers += [each._replace(where=_within(sheet, each.where)) for each in left]
        found.rules = found.rules or rules_of_file(as_read, left)
        entries += [each._replace(section=each.section or section) for each in nested]
        table = _table_in_name(sheet.name) if len(sheets) > 1 else ""
        found.entries += [_placed(e._replace(table=e.table or table), sheet) for e in entries]
        found.listed += [each._replace(entry=_placed(each.entry, sheet)) for each in listed]
        if not (entries or listed) and (bare := _bare_plays(lines, found.legend)):
            raise ReadingError(_within(sheet, bare[0].where), _why_unplaced(bare, found.legend))
    if not (found.entries or found.listed):
        if lost := [
            each
            for each in found.leftovers
            if names_hand_and_card(each.text) and not each.is_comment
        ]:
            raise lost_index(lost[0])
        raise _no_chart(sheets[0])
    used = {tidy(each.text) for each in [*found.entries, *(play.entry for play in found.listed)]}
    found.notes += [*check_unread(definitions, used), *notes_on(found.leftovers)]
    for sheet, (lines, _) in zip(sheets, tables, strict=True):
        with errors_in(sheet.name):
            refuse_other_numbers(lines, used)
    return found


def _tables(sheet: Sheet) -> tuple[list[Line], list[Entry]]:
    with errors_in(sheet.name):
        if sheet.lines:
            return _upright(sheet.lines), []
        lines, nested = json_tables(sheet.text)
        return with_dealer_totals(lines) or lines, nested


def _upright(lines: list[Line]) -> list[Line]:
    """The lines with a row for each hand. A chart for EXPOSED is read only as it stands."""
    rearranged = arranged(with_hole_groups(lines))  # This also refuses a sheet that is too large.
    return with_dealer_totals(lines) or rearranged


def _table_in_name(name: str) -> str:
    """The table that a file or a sheet is named for, as "after_doubling.csv" is."""
    heading = table_heading(re.sub(r"^.*\bsheet |\.\w+$", "", name))
    return heading[0] if heading else ""


def _read(lines: list[Line], section: str | None, legend: Legend) -> Contents:
    notes: list[str] = []
    others, listed = split_off_index_plays(lines, legend, section)
    return Contents(legend, line_entries(others, legend, section, notes), listed, notes)


def _within(sheet: Sheet, where: str) -> str:
    return f"{sheet.name}, {where}" if sheet.name else where


def _placed(entry: Entry, sheet: Sheet) -> Entry:
    return entry._replace(where=_within(sheet, entry.where))


def _bare_plays(lines: list[Line], legend: Legend) -> Line | None:
    """The first whole row of plays, in a sheet where no table was found."""
    plays = ((line, sum(bool(read_cell(cell.text, legend)) for cell in line)) for line in lines)
    return next((line for line, count in plays if count >= len(UP_CARDS)), None)


def _why_unplaced(line: Line, legend: Legend) -> str:
    header = "a header of up-cards (hand,2,3,...,A), since tools put the ace first or last"
    if len(line) > 2 * len(UP_CARDS):
        header += ", or of all the dealer's exposed totals (hard 4 to 20, soft 12 to 20)"
    if all(read_cell(cell.text, legend) for cell in line):
        return f"the rows need labels, such as hard 16, A7 and 8,8, and {header}"
    return f"these plays need {header}"


def _no_chart(sheet: Sheet) -> ReadingError:
    if not sheet.lines:
        cause = "this JSON holds no chart: it needs hands, up-cards and codes"
        return ReadingError(_within(sheet, "line 1"), cause)
    return ReadingError(
        _within(sheet, sheet.lines[0][0].where),
        "no chart starts here or below: it needs a header of up-cards (hand,2,3,...,A) or the"
        " columns hand, up and code (or index, for index plays), with rows under it",
    )
