"""Finding a chart's entries in a sheet, among its titles, headings and notes.

A wide table has a row for each hand and a column for each up-card. A long table has a row for each
cell, with columns for the hand, the up-card and the play.
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from bjmath.files.charts.arranging import Line, SheetCell, is_row_of_points, text_at, up_columns
from bjmath.files.charts.entries import NEEDS_A_COUNT, Entry, ReadingError, tidy
from bjmath.files.charts.headings import (
    Headings,
    column_named,
    role_of,
    section_of,
    table_heading,
    up_card,
)
from bjmath.files.charts.index_lists import is_comment
from bjmath.files.charts.labels import dealer_total, parse_label
from bjmath.files.charts.plays import YES, Legend, read_cell, read_play
from bjmath.files.charts.thresholds import read_mark
from bjmath.files.tables import Row
from bjmath.model.chart.tables import DOUBLED, MAIN, SWITCHING
from bjmath.model.errors import quoted
from bjmath.model.typed_words import MISSING, read_flag

_SECOND_CARD = re.compile(r"(\d\d?|[atjqk]|ace|ten)([-/&+ =(\[].*|[)\]])?")
_FIGURE = re.compile(r"[-+]?[\d.,]+(e-?\d+)? ?%?")
_KIND_LETTERS = {"h": "hard", "s": "soft", "p": "pair"}


@dataclass(frozen=True)
class Header:
    """What each column under a header holds. The table is wide if `ups` names any columns."""

    width: int
    hands: list[int]
    ups: dict[int, str] = field(default_factory=dict)
    roles: dict[str, int] = field(default_factory=dict)

    @property
    def plays(self) -> list[int]:
        """The columns of plays. In a long table the first that is filled counts."""
        named = [self.roles[role] for role in ("code", "action") if role in self.roles]
        points = [self.roles["points"]] if "points" in self.roles else []
        return list(self.ups) or [*(named or [self.roles["strategy"]]), *points]


def spaced_rows(lines: Iterable[str]) -> list[Row]:
    """Rows of a table that is lined up with spaces."""
    cell = re.compile(
        r"(?:(?:doubled|free|switch) (?=hard|soft|pair|blackjack))?"
        r"(?:(?:hard|soft|pair) (?!2 +3 ))?(?:[\dAT]\S* vs?\.? )?\S+",
        re.IGNORECASE,
    )
    rows = [Row(number, cell.findall(line)) for number, line in enumerate(lines, 1)]
    for row in rows:
        if ups := up_columns([SheetCell(text, "") for text in row.cells]):
            corner = min(ups)
            row.cells[:corner] = [" ".join(row.cells[:corner])]
    return [row for row in rows if row.cells]


def line_entries(
    lines: list[Line], legend: Legend, section: str | None, notes: list[str]
) -> list[Entry]:
    """The entries of tables that lie one under another, with a row for each hand or cell."""
    tables: list[list[Entry]] = [[]]
    table = None if any(map(_header, lines)) else _unnamed_columns(lines, legend)
    interrupted, under = False, Headings(section)
    for line in lines:
        if header := _header(line):
            table, interrupted = header, False
            corner = [text_at(line, column) for column in header.hands]
            under.read(corner, _section_in(line, None if header.ups else header.hands))
            tables.append([])
            continue
        found = _entries(_rejoined(line, table), table, under, legend) if table else []
        filled = [cell.text for cell in line if cell.text]
        if found and (not interrupted or _are_mostly_plays(found, legend)):
            interrupted = False
            tables[-1] += under.placed(found)
        elif not found:
            heading = under.read(
                [" ".join(filled)], _section_in(line) if len(filled) <= 3 else None
            )
            # A line of words may head another kind of table, whose rows have no plays.
            is_words = sum(bool(re.search(r"[^\W\d]{2}", text)) for text in filled) > 1
            interrupted = not heading and (interrupted or is_words)
    charts = [entries for entries in tables if not _are_figures(entries, legend)]
    if not any(charts):
        return [entry for entries in tables for entry in entries]
    left_out = (entries[0].where for entries in tables if _are_figures(entries, legend))
    notes += [f"the table of numbers from {where} is left out" for where in left_out]
    return [entry for entries in charts for entry in entries]


def _is_play(text: str, legend: Legend) -> bool:
    return bool(read_cell(text, legend) or read_mark(text))


def _are_mostly_plays(entries: list[Entry], legend: Legend) -> bool:
    texts = [entry.text for entry in entries if entry.text.strip("-")]
    return 2 * sum(_is_play(text, legend) for text in texts) > len(texts)


def _are_figures(entries: list[Entry], legend: Legend) -> bool:
    """Whether a table holds only numbers, such as EVs, and so is no part of the chart."""
    texts = [tidy(entry.text) for entry in entries if entry.text]
    if not texts or entries[0].section == "surrender" or entries[0].table == SWITCHING:
        return False
    return all(map(_FIGURE.fullmatch, texts)) and not legend.keys() >= set(texts)


def _section_in(line: Line, columns: Iterable[int] | None = None) -> str | None:
    """The section that a line names, unless it is a legend's line such as "P, split"."""
    texts = [text_at(line, column) for column in columns or range(len(line))]
    filled = [text for text in texts if text]
    if filled and read_play(filled[0], {}) and not section_of(filled[0]):
        return None
    return next(filter(None, map(section_of, filled)), None)


def _header(line: Line) -> Header | None:
    names = [role_of(cell.text) for cell in line]
    roles = {role: column for column, role in reversed(list(enumerate(names))) if role}
    hands = [column for column, role in enumerate(names) if role == "hand"]
    if hands and any(tidy(cell.text) == "at or above" for cell in line):
        raise ReadingError(line[0].where, NEEDS_A_COUNT)
    if ups := up_columns(line):
        first = min(ups)
        if first == 0 and len(ups) == len(line):  # The header has no cell over the labels.
            return Header(len(line) + 1, [0], {column + 1: up for column, up in ups.items()})
        if hands:
            hands += [column for column in range(hands[0] + 1, first) if not line[column].text]
        others = [column for column in range(len(line)) if column not in ups]
        hands = sorted(hands) or list(range(first)) or others[:1]
        # A corner that says Soft or Pair heads a section, not a column of flags.
        beside = {role: column for role, column in roles.items() if column not in hands}
        return Header(len(line), hands, ups, beside)
    if hands and "up" in roles and roles.keys() & {"code", "action", "strategy"}:
        return Header(len(line), hands, roles=roles)
    return None


def _unnamed_columns(lines: list[Line], legend: Legend) -> Header | None:
    """The header for a long table of three unnamed columns, inferred from their contents."""
    triples = [line for line in lines if len(line) == 3]
    plays = Counter(c for line in triples for c in range(3) if read_cell(line[c].text, legend))
    if plays.total() < 20:
        return None
    play = plays.most_common(1)[0][0]
    up, hand = sorted(
        (column for column in range(3) if column != play),
        key=lambda column: sum(not up_card(line[column].text) for line in triples),
    )
    return Header(3, [hand], roles={"up": up, "code": play})


def _rejoined(line: Line, table: Header) -> Line:
    """Join a label such as A,7 that was cut in two at its unquoted comma."""

    def is_card(column: int) -> bool:
        return bool(_SECOND_CARD.fullmatch(tidy(text_at(line, column))))

    if len(line) <= table.width and is_row_of_points(line):
        return line
    at = table.hands[-1]
    while is_card(at + 1) and (len(line) > table.width or is_card(table.plays[0])):
        joined = SheetCell(f"{line[at].text},{line[at + 1].text}", line[at].where)
        is_label = parse_label(joined.text) and not read_mark(line[at + 1].text)
        if not line[at].text or (len(line) <= table.width and not is_label):
            break
        line = [*line[:at], joined, *line[at + 2 :]]
    return line


def _entries(line: Line, table: Header, under: Headings, legend: Legend) -> list[Entry]:
    """A line's cells, or none if it is a heading or a note."""
    label, section = _label(line, table), under.section
    if label.startswith("#") or is_comment(line):
        return []
    if table.ups:
        is_sparse = section == "surrender" or under.table == DOUBLED
        found = _wide_cells(line, table, label, legend, is_sparse)
    else:
        found = _long_cells(line, table, label, legend)
    if found:
        flags = _flags(line, table)
        section = _own_section(line, table, flags) or section
        if flags.get("soft") and flags.get("pair"):  # Its total alone would read as two sixes.
            label = "A,A"
    named = _own_table(line, table, label) if found else None
    own, section = (named[0], named[1] or section) if named else (MAIN, section)
    return [Entry(cell.where, section, label, up, cell.text, own) for up, cell in found]


def _own_table(line: Line, table: Header, label: str) -> tuple[str, str | None] | None:
    """The table that a row names in its label or in a column of its own, and any section."""
    if (parsed := parse_label(label)) and parsed.table:
        return parsed.table, None
    columns = [*range(table.hands[0]), *table.hands, table.roles.get("kind", 0)]
    return next(filter(None, (table_heading(text_at(line, at)) for at in columns)), None)


def _label(line: Line, table: Header) -> str:
    """The hand, which may be spread over two columns or stand beside its total."""
    if "pair_card" in table.roles and (card := up_card(text_at(line, table.roles["pair_card"]))):
        return f"{card},{card}"
    texts = [text for column in table.hands if (text := text_at(line, column))]
    texts = [text for text in texts if tidy(text) not in MISSING] or texts
    parts = [t for t in texts if not (section_of(t) or table_heading(t)) or parse_label(t)]
    whole = (part for part in parts if not (part.isdigit() or up_card(part)) and parse_label(part))
    return next(whole, ",".join(parts))


def _wide_cells(
    line: Line, table: Header, label: str, legend: Legend, is_sparse: bool
) -> list[tuple[str, SheetCell]]:
    """A row's cells. A table of surrenders is sparse, so no gap would betray a damaged row."""
    blank = SheetCell("", line[0].where)
    cells = [
        (up, line[column] if column < len(line) else blank) for column, up in table.ups.items()
    ]
    filled = [cell for _, cell in cells if cell.text]
    if not parse_label(label):
        is_legend = read_play(label, legend) or tidy(label).rstrip(":") in ("legend", "key")
        plays = sum(_is_play(cell.text, legend) for cell in filled)
        answers = [cell for cell in line if read_play(cell.text, {}) in (YES, "R", "F")]
        is_surrender = is_sparse and answers and not any(len(c.text) > 8 for c in line)
        is_row = 2 * plays > len(cells) or is_surrender
        return cells if is_row and not is_legend else []
    beyond = [cell for cell in line[table.width :] if cell.text]
    is_one_over = len(line) == table.width + 1 or (is_sparse and len(beyond) == 1)
    if is_one_over and _is_play(line[-1].text, legend):
        raise ReadingError(
            line[-1].where, f"{quoted(label)} has more plays than there are up-cards"
        )
    if len(filled) == 1 and tidy(filled[0].text).startswith(("always ", "never ")):
        return [(up, filled[0]) for up, _ in cells]  # It was one merged cell.
    return cells


def _long_cells(
    line: Line, table: Header, label: str, legend: Legend
) -> list[tuple[str, SheetCell]]:
    where, up_text = line[0].where, text_at(line, table.roles["up"])
    column = next((column for column in table.plays if text_at(line, column)), table.plays[0])
    # A bare number could be an up-card or a total, so an exposed total must say hard or soft.
    text = text_at(line, column)
    up = column_named(up_text) or (None if tidy(up_text).isdigit() else dealer_total(up_text))
    # The line is a note unless at least two of its hand, up-card and play can be read.
    if sum(map(bool, (parse_label(label), up, _is_play(text, legend)))) < 2:
        return []
    if not up:
        raise ReadingError(where, f"{quoted(up_text)} is not an up-card: write 2 to 9, T or A")
    if "fallback" in table.roles and column != table.roles.get("code"):
        fallback = text_at(line, table.roles["fallback"])
        text += f"/{fallback}" if read_play(fallback, legend) else ""
    return [(up, SheetCell(text, where))]


def _flags(line: Line, table: Header) -> dict[str, bool]:
    """Whether the hand is soft and whether it is a pair, where columns say so."""
    flags: dict[str, bool] = {}
    for kind in ("soft", "pair"):
        if kind in table.roles and not section_of(text := text_at(line, table.roles[kind])):
            if (value := read_flag(tidy(text) or "no")) is None:
                raise ReadingError(line[0].where, f"{kind} must be yes or no, not {quoted(text)}")
            flags[kind] = value
    return flags


def _own_section(line: Line, table: Header, flags: dict[str, bool]) -> str | None:
    """The section that a row names in a column of its own, by a word or by flags."""
    if any(flags.values()):
        return "pair" if flags.get("pair") else "soft"
    kind = text_at(line, table.roles["kind"]) if "kind" in table.roles else ""
    named = [table.roles[role] for role in ("kind", "soft", "pair") if role in table.roles]
    before = range(min(table.ups)) if table.ups else range(table.width)
    columns = {*named, *table.hands, *before} - {*table.plays, table.roles.get("fallback")}
    words = (section_of(text_at(line, column)) for column in sorted(columns))
    by_word = _KIND_LETTERS.get(tidy(kind)) or next(filter(None, words), None)
    return by_word or ("hard" if flags else None)
