"""Accounting for the text that a file's tables leave over.

Nothing is dropped in silence. Beside a whole chart, other text is named in the chart's notes. In a
list of indices, where no gap would betray a lost line, text that may bear on a play is refused.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from bjmath.files.charts.arranging import Line, text_at, up_columns
from bjmath.files.charts.entries import ReadingError, plain, tidy
from bjmath.files.charts.headings import column_named, is_plain_heading, role_of
from bjmath.files.charts.index_lists import (
    is_comment,
    is_header_of_list,
    names_hand_and_card,
    speaks_of_play,
)
from bjmath.files.charts.labels import parse_label
from bjmath.files.charts.plays import Legend, read_cell
from bjmath.files.charts.thresholds import read_mark
from bjmath.files.tables import QUALIFIER
from bjmath.model.chart import Chart
from bjmath.model.counts import CountMethod, systems_named_in
from bjmath.model.errors import InputError, quoted
from bjmath.model.result import CONTEXT_COLUMNS
from bjmath.model.rules import Rules
from bjmath.model.rules.shorthand import rules_among

_MOST_NOTES = 12
_OWN_CONTEXT = re.compile(r"(- )?(Rules|Shoe|Strategy|Given|In words): ")
_PLAIN_VALUE = re.compile(
    r"[\W_]*|[-+]?[\d.,]+(e[-+]?\d+)? ?%?|na|n/a|nan|none|null|true|false|[tf]|-?inf"
)


class Leftover(NamedTuple):
    """A line, or a cell beside a table, that is no part of a chart or of its indices."""

    where: str
    text: str
    is_comment: bool = False
    continues_table: bool = False
    """Whether it is a later row of some other table, which one note will do for."""


def leftovers_in(
    lines: list[Line], cells_at: Collection[str], whole_lines: Collection[str], legend: Legend
) -> Iterator[Leftover]:
    """What these lines leave over. A chart has cells at `cells_at`; `whole_lines` are all read."""
    skipped: set[int] = set()  # The columns that are bjmath's own, or that a leftover has named.
    in_table = False
    for line in lines:
        where, filled = line[0].where, [cell.text for cell in line if cell.text]
        if where in whole_lines or is_header_of_list(line) or not re.search(r"\w", "".join(filled)):
            continue
        is_header = _is_header(line)
        if is_header:
            skipped = {at for at, cell in enumerate(line) if _is_own_column(cell.text)}
        if is_header or where in cells_at:
            in_table = False
            for at, cell in enumerate(line):
                if at not in skipped and not _belongs_in_chart(cell.text, legend):
                    skipped.add(at)
                    yield Leftover(where, cell.text)
        elif not all(map(is_plain_heading, filled)):
            yield Leftover(where, ", ".join(filled), is_comment(line), in_table and len(filled) > 1)
            in_table = len(filled) > 1


def _is_header(line: Line) -> bool:
    names_hands = sum(parse_label(cell.text) is not None for cell in line) > len(line) / 2 > 2
    roles = {role_of(cell.text) for cell in line}
    has_plays = any(read_cell(cell.text, {}) for cell in line)
    return bool(up_columns(line)) or {"hand", "up"} <= roles or (names_hands and not has_plays)


def _is_own_column(name: str) -> bool:
    return name in CONTEXT_COLUMNS or re.fullmatch(r"ev_\w+|margin|code_\d_cards", name) is not None


def _belongs_in_chart(text: str, legend: Legend) -> bool:
    is_cell = read_cell(text, legend) or read_mark(text) or _PLAIN_VALUE.fullmatch(tidy(text))
    return bool(
        is_cell
        or parse_label(text)
        or column_named(text)
        or role_of(text)
        or is_plain_heading(text)
    )


def rules_of_file(lines: list[Line], leftovers: Sequence[Leftover]) -> Rules | None:
    """The rules in the column or the line in which bjmath states them."""
    stated = [each.text.partition("Rules: ")[2] for each in leftovers]
    if len(lines) > 1:
        stated += [
            text_at(lines[1], at) for at, cell in enumerate(lines[0]) if cell.text == "rules"
        ]
    for text in filter(None, stated):
        with suppress(InputError):
            return Rules.parse(text)
    return None


def notes_on(leftovers: Sequence[Leftover]) -> list[str]:
    """A note for each stretch of text that is not read. A comment needs one if it has a play."""
    notes = [
        f"{each.where} is not read: {quoted(each.text)}"
        for each in leftovers
        if not (each.continues_table or _OWN_CONTEXT.match(each.text))
        and (not each.is_comment or names_hand_and_card(each.text))
    ]
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"{len(notes) - _MOST_NOTES} more lines are not read"]
    return notes


def refuse_lost_indices(
    leftovers: Sequence[Leftover], method: CountMethod, has_chart: bool
) -> None:
    """Refuse text that names another count than `method`, or that may be part of an index play."""
    for where, text, is_behind_mark, _ in leftovers:
        named = systems_named_in(text)
        if named and str(method.system).split()[0] not in named:
            raise ReadingError(
                where,
                f"{quoted(text)} names the count {named[0]}, but these indices would be played by "
                f"{method.system}: give that system too",
            )
        is_conditional = rules_among(text)[0] and QUALIFIER.search(plain(rules_among(text)[1]))
        is_of_index = re.search(
            r"[+<>]|(?<!\w)-\d|\b(at|[tr]c|count)\b", plain(text)
        ) and re.search(r"\d", text)
        if (
            not is_behind_mark
            and (is_conditional or speaks_of_play(text))
            and (is_of_index or not has_chart)
        ):
            raise lost_index(Leftover(where, text))


def lost_index(leftover: Leftover) -> ReadingError:
    """The error for text that may be an index play, or may change one."""
    return ReadingError(
        leftover.where,
        f"{quoted(leftover.text)} is not read, and may change a play: write one hand, up-card and "
        "count a line, as in '16 v 10: stand at 0 or higher', or put # before the line",
    )


def with_rules_of_file(
    chart: Chart, stated: Rules | None, leftovers: Sequence[Leftover], over: Chart | None
) -> Chart:
    """The chart with the rules that its file names, and a note if they are not those of `over`."""
    played = over and over.rules_made_for
    fields = {
        name: value for each in leftovers for name, value in rules_among(each.text)[0].items()
    }
    if played and fields and not stated:
        with suppress(InputError):
            stated = replace(played, **fields)
    differs = played and stated and stated != played
    notes = [f"the file is for {stated}, not for {played}"] if differs else []
    return replace(chart, made_for=stated, notes=(*chart.notes, *notes))
