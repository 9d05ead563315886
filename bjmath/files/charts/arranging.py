"""Rearranging a sheet so that its tables lie one under another, with a row for each hand.

People also put tables side by side, or transpose them so that each hand has a column.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from bjmath.files.charts.entries import ReadingError, tidy, words
from bjmath.files.charts.headings import column_named, role_of, section_of, up_card
from bjmath.files.charts.labels import parse_label
from bjmath.files.charts.plays import read_cell, read_play
from bjmath.files.charts.thresholds import read_mark

# A table of surrenders may have only 9, T and A.
FEWEST_HEADINGS = 3
# Rearranging a sheet copies it, so its size is bounded.
MOST_COLUMNS, MOST_ROWS = 300, 10_000
_WHOLE_NUMBER = re.compile(r"[-+]?[0-9]+([.,]0+)?")
_HEADING_NOT_PLAY = re.compile(r"[ds] ?([12ta]|\d\d)")


class SheetCell(NamedTuple):
    """A cell's text, and its position for messages, such as "line 3"."""

    text: str
    where: str


Line = list[SheetCell]


def text_at(line: Line, column: int) -> str:
    """The text in a column, or nothing if the line is shorter than that."""
    return line[column].text if column < len(line) else ""


def trimmed(line: Line) -> Line:
    """The line without the empty cells at its end."""
    filled = [column for column, cell in enumerate(line) if cell.text]
    return line[: filled[-1] + 1] if filled else []


def up_columns(line: Line) -> dict[int, str]:
    """Each column's up-card or exposed total, if this is a header of them."""
    if is_row_of_points(line):
        return {}
    ups = {column: up for column, cell in enumerate(line) if (up := column_named(cell.text))}
    # card1 and card2 are the player's, unless the up-cards go on in that style: card3, card4.
    styles = {column: tuple(words(line[column].text)[:-1]) for column in ups}
    dealers = {style for column, style in styles.items() if role_of(line[column].text) != "hand"}
    ups = {column: up for column, up in ups.items() if styles[column] in dealers}
    return ups if len(set(ups.values())) >= FEWEST_HEADINGS and not has_plays(line) else {}


def is_row_of_points(line: Line) -> bool:
    """Whether this is a hand with a number for each up-card, some of which may look like cards."""
    cells = [cell.text for cell in line if cell.text]
    numbers = [text for text in cells[1:] if _WHOLE_NUMBER.fullmatch(tidy(text))]
    if len(numbers) != 10 or not parse_label(cells[0]):
        return False
    # A header of totals with no corner, such as 8, 9, ... 18, counts up or down.
    values = [float(tidy(text).replace(",", ".")) for text in numbers]
    return sorted(values) != [min(values) + step for step in range(10)]


def arranged(lines: list[Line]) -> list[Line]:
    """The sheet's lines, with side-by-side tables stacked and transposed ones turned back."""
    if len(lines) > MOST_ROWS:
        raise ReadingError(lines[MOST_ROWS][0].where, f"a chart has at most {MOST_ROWS:,} rows")
    for line in lines:
        if len(line) > MOST_COLUMNS:
            raise ReadingError(line[0].where, f"a chart has at most {MOST_COLUMNS} columns")
    if any(map(_is_header_of_hands, lines)):
        return [line for table in _tables(lines) for line in _with_hands_as_rows(table)]
    edges = next((edges for line in lines if (edges := _table_edges(line))), [])
    spans = pairwise(sorted({0, *(edges or _gutters(lines)), MOST_COLUMNS}))
    parts = (trimmed(line[start:end]) for start, end in spans for line in lines)
    return list(filter(None, parts))


def _gutters(lines: list[Line]) -> Iterator[int]:
    """The columns at which a chart is parted, by an empty column, from other tables beside it."""
    filled = {column for line in lines for column, cell in enumerate(line) if cell.text}
    starts = sorted(column for column in filled if column - 1 not in filled)
    for start, end in pairwise([*starts, MOST_COLUMNS]):
        headers = (up_columns(line[start:end]) for line in lines)
        if any(len(set(ups.values())) == 10 and 0 not in ups for ups in headers):
            # A single column to the left is more likely to name the chart's sections.
            yield start if sum(column < start for column in filled) > 1 else 0
            yield end


def has_plays(line: Line) -> bool:
    """Whether the line has a play after its first cell, which may be a section such as Split."""
    texts = [cell.text for cell in line[1:]]
    # D3 and S4 are plays, but beside D2 or S13 they are an up-card and a soft hand.
    after_label = [cell.text for cell in line if cell.text][1:]
    are_headings = any(_HEADING_NOT_PLAY.fullmatch(tidy(text)) for text in after_label)
    read = read_play if are_headings else read_cell
    return any(read(text, {}) and not section_of(text) for text in texts)


def _table_edges(line: Line) -> list[int]:
    """The columns after which a header starts on the up-cards again."""
    edges, seen = [], set()
    for (column, up), (following, _) in pairwise(up_columns(line).items()):
        seen.add(up)
        if len(seen) == 10 and following > column + 1:
            edges.append(column + 1)
            seen = set()
    return edges if len(up_columns(line)) >= 20 else []


def _is_header_of_hands(line: Line) -> bool:
    """Whether this is the header of a transposed table, with a hand over each column."""
    if is_row_of_points(line):
        return False
    hands = {cell.text for cell in line if not up_card(cell.text) and parse_label(cell.text)}
    return sum(not read_mark(hand) for hand in hands) > FEWEST_HEADINGS and not has_plays(line)


def _is_header_of_sections(line: Line) -> bool:
    """Whether this line names several sections, such as Hard, Soft and Pairs."""
    return len({section_of(cell.text) for cell in line} - {None}) > 1


def _tables(lines: list[Line]) -> Iterator[list[Line]]:
    """Runs of lines from one header or heading to the next."""
    table: list[Line] = []
    for line in lines:
        under_sections = len(table) == 1 and _is_header_of_sections(table[0])
        is_heading = not has_plays(line) and any(section_of(cell.text) for cell in line)
        if (
            table
            and not under_sections
            and (is_heading or _is_header_of_hands(line) or up_columns(line))
        ):
            yield table
            table = []
        table.append(line)
    yield table


def _with_hands_as_rows(table: list[Line]) -> list[Line]:
    """The table with a row for each hand, transposed if it has a column for each."""
    depth = 2 if _is_header_of_sections(table[0]) else 1
    head = table[:depth]
    body = [line for line in table[depth:] if any(up_card(cell.text) for cell in line[:2])]
    # Pairs numbered 2 to A look like up-cards, so such a table is taken to be transposed too.
    all_ups = up_columns(head[-1]) and len(body) == sum(map(has_plays, table[depth:]))
    if not body or not (_is_header_of_hands(head[-1]) or all_ups):
        return table
    if len(body) > MOST_COLUMNS:
        raise ReadingError(body[-1][0].where, "a table has far more rows than there are up-cards")
    kept = [*head, *body]
    return [
        [SheetCell(text_at(line, column), line[0].where) for line in kept]
        for column in range(max(map(len, kept)))
    ]
