"""Reads a bet ramp, or counting systems' tags, from a small table that runs either way."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import compress, zip_longest
from typing import NamedTuple

from bjmath.files.tables import QUALIFIER, Row, errors_at, rows_of_small_table
from bjmath.model.counter.ramp import Ramp
from bjmath.model.counter.seat import FARTHEST_COUNT
from bjmath.model.counts import text as count_text
from bjmath.model.errors import InputError, quoted, shown_path
from bjmath.model.hooks import FilePath

_Cells = list[list[str]]

_WORD = r"(?i)[a-z]{4}"
_COUNT_HEADING = r"(?i)count|\b[tr]c\b"
_BET_HEADING = r"(?i)bet|unit|wager|stake"
_HANDS = r"(?:hands|spots?|box(?:es)?|seats)"
_HANDS_HEADING = (
    r"(?i)^(?:(?:number|no|num|nr|n|#)\.?[ _]?(?:of[ _])?)?"
    rf"(?:{_HANDS}|hand\(s\))(?: played| to play)?$"
)
_OTHER_DIRECTION = (
    r"(?i)<|>(?!=)|\b(?:below|under|less|lower|up to|at most|max\w*)\b"
    r"|(?<!or )(?<!and )\b(?:above|over|greater than|more than)\b(?! or)"
)
# What a title, a remark or another column could say that would change the ramp or the tags.
_SIGNED_NUMBER = r"(?<![\w.])[+-]\d+(?![\d.,]*[\d%])"
_ABOUT_BETTING = (
    rf"(?i)(?<![a-z]){_HANDS}(?![a-z])(?![ /]*(?:per|an|a)?[ /]*(?:hour|hr))|\d ?x ?\W?\d"
    r"|\b(?:wong\w*|exit|enter|leave|watch|sit|skip)\b"
    rf"|{_SIGNED_NUMBER}|\b(?:[tr]c|count) ?[<>=]* ?\d"
)
_ABOUT_TAGS = (
    r"(?i)\b(?:irc|initial|start\w*|red|black|suit\w*|spades?|hearts?|diamonds?|clubs?"
    rf"|multipl\w+|halved|doubled|revers\w+)\b|{_SIGNED_NUMBER}"
)


class _Table(NamedTuple):
    """A file's cells as a rectangle, and its titles and remarks."""

    cells: _Cells
    remarks: list[Row]


def read_ramp(path: FilePath) -> Ramp:
    """The ramp in a table of counts and their bets, and perhaps their numbers of hands."""
    table, remarks = _read_table(path)
    with errors_at(shown_path(path)):
        if table and len(table[0]) > 2 and _runs_across(table[0], count_text.names_counts):
            table = _transposed(table)
        has_headings = bool(table) and not count_text.names_counts(table[0][0])
        headings, rows = (table[0], table[1:]) if has_headings else ([], table)
        if count_text.speaks_of_step(first := " ".join(headings).strip()):
            raise InputError(f"write the step {quoted(first)} in numbers, as in '<=-1' and '0'")
        if not rows or len(rows[0]) < 2:
            raise InputError("a ramp is a table with a column of counts and a column of bets")
        counts, bets, hands = _ramp_columns(headings, rows)
        if headings and count_text.names_bet(_number(headings[bets])):
            rows = table  # The first row is a step, whose count cannot be read.
        for row in rows:
            _check_commas(row, bets, headings)
        _refuse_remarks(remarks, _ABOUT_BETTING)
        _refuse_other_columns(headings, rows, (counts, bets, hands), _ABOUT_BETTING)
        steps = [(row[counts], _bet_in(row, bets, hands)) for row in rows]
        ramp = Ramp.of(count_text.bets_by_count(steps))
        if hands is not None:
            by_label = {row[counts]: row[hands] for row in rows}
            ramp = replace(ramp, hands_from=_hands_from(ramp, by_label, headings[bets]))
        labels = " ".join(row[counts] for row in table)
        titles = " ".join(cell for remark in remarks for cell in remark.cells)
        kind = count_text.kind_of_count(labels) or count_text.kind_of_count(titles)
        return replace(ramp, kind=kind)


def _bet_in(row: list[str], bets: int, hands: int | None) -> str:
    """A row's bet. One that has neither hands nor a bet sits out."""
    sits_out = hands is not None and {row[hands], row[bets]} <= {"", "0", "-"}
    return "0" if sits_out else _number(row[bets])


def _hands_from(ramp: Ramp, cells: dict[str, str], bet_heading: str) -> tuple[tuple[int, int], ...]:
    """The counts at which the number of hands changes, given that column's cell for each step."""
    changes, hands = [], 1
    for start, cell in sorted((count_text.span_of(at)[0], cell) for at, cell in cells.items()):
        if ramp.bet(start) and not re.fullmatch(r"[1-7]", cell):
            raise InputError(f"the hands at the count {start} are 1 to 7, not {quoted(cell)}")
        if ramp.bet(start) and int(cell) != hands:
            hands, is_first = int(cell), start == ramp.steps[0][0]
            changes.append((-FARTHEST_COUNT if is_first else start, hands))
    if changes and re.search(r"(?i)total|\ball\b|combined", bet_heading):
        raise InputError(f"give the bet on each hand, not {quoted(bet_heading)}")
    return tuple(changes)


def _check_commas(row: list[str], bets: int, headings: list[str]) -> None:
    """Refuse a bet that a comma may have cut in two."""
    for heading, cell in zip(headings[bets + 1 :], row[bets + 1 :], strict=False):
        if re.fullmatch(r"0\d\d" if heading else r"\d+", cell):
            raise InputError(
                f"the bet {quoted(row[bets])} is followed by {quoted(cell)}: "
                "write each bet with no comma, and give each column a heading"
            )


def _ramp_columns(headings: list[str], rows: _Cells) -> tuple[int, int, int | None]:
    """Which columns hold the counts, the bets and any numbers of hands."""

    def headed(pattern: str) -> list[int]:
        return [at for at, heading in enumerate(headings) if re.search(pattern, heading)]

    hands = headed(_HANDS_HEADING)[:1]
    columns = [at for at in range(len(rows[0])) if at not in hands]
    bets = [at for at in headed(_BET_HEADING) if at in columns]
    counts = [at for at in headed(_COUNT_HEADING) if at in columns and at not in bets]
    if len(columns) == 2:
        counts = counts or [at for at in columns if [at] != bets][:1]
        bets = [at for at in columns if at not in counts]
    if len(counts) != 1 or len(bets) != 1:
        raise InputError("a ramp needs just one column headed 'count', and one headed 'bet'")
    if headings and re.search(_OTHER_DIRECTION, count_text.plain_signs(headings[counts[0]])):
        raise InputError(
            f"each bet holds from its count up, unlike {quoted(headings[counts[0]])}: head the "
            "column 'count', and write steps such as '<=0' and '1 to 2'"
        )
    if headings and re.search(rf"(?i)\b(?:two|three|[2-7]) ?(?:x\b|{_HANDS})", headings[bets[0]]):
        raise InputError(f"give the hands a column of their own, not {quoted(headings[bets[0]])}")
    return counts[0], bets[0], next(iter(hands), None)


def _refuse_remarks(remarks: list[Row], about: str) -> None:
    """Refuse a title or a remark that could change what the table means. A comment cannot."""
    for line, cells in remarks:
        text = " ".join(filter(None, cells))
        if not text.startswith("#") and re.search(about, count_text.plain_signs(text)):
            raise InputError(
                f"line {line}, {quoted(text)}, is not read and may change the table: say it in "
                "the table or by an option, and delete the line or put # before it"
            )


def _refuse_other_columns(
    headings: list[str], rows: _Cells, read: Collection[int | None], about: str
) -> None:
    """Refuse a column that is not `read`, if its heading or any words in it are `about` it."""
    for at, heading in enumerate(headings):
        cells = [row[at] for row in rows if row[at] and at not in read]
        words = [cell for cell in cells if re.search(r"(?i)[a-df-z]", cell)]
        # A heading with nothing under it is a remark.
        remarks = words if cells or at in read else [heading]
        for text in [heading, *words] if cells else remarks:
            is_qualifier = text in remarks and QUALIFIER.search(text)
            if is_qualifier or (cells and re.search(about, count_text.plain_signs(text))):
                raise InputError(
                    f"the column {quoted(heading)} is not read, but {quoted(text)} may change the "
                    "table: delete it, and use an option such as --hands or 'tags.csv from -20'"
                )


def read_tags(path: FilePath, name: str | None = None) -> dict[str, dict[str, str]]:
    """The tags by rank of each system in a table, by its name; or of the system `name` alone."""
    table, remarks = _read_table(path)
    with errors_at(shown_path(path)):
        headings, rows = _split_off_ranks(table)
        ranks = [at for at, heading in enumerate(headings) if _names_ranks(heading)]
        if numbers := [each for each in headings if each.isdigit() and not _names_ranks(each)]:
            raise InputError(f"{quoted(numbers[0])} is not a rank: write A, 2 to 10, J, Q or K")
        systems = {}
        rows = [row for row in rows if any(re.search(r"\d", row[at]) for at in ranks)]
        if not rows:
            raise InputError("the ranks have no tags beside them")
        for number, row in enumerate(rows, 1):
            label = row[0] if 0 not in ranks and row[0] else str(number)
            if label in systems:
                raise InputError(f"two systems are named {quoted(label)}")
            systems[label] = count_text.tags_by_rank(
                (headings[at], _number(row[at])) for at in ranks
            )
        is_chosen = [name is None or key.lower() == name.lower() for key in systems]
        # A start of 0 is the usual one.
        own = [["" if cell == "0" else cell for cell in row] for row in compress(rows, is_chosen)]
        _refuse_other_columns(headings, own, [0, *ranks], _ABOUT_TAGS)
        _refuse_remarks(remarks, _ABOUT_TAGS)
        if not any(is_chosen):
            raise InputError(f"no system is named {quoted(name)}: it has {', '.join(systems)}")
        return dict(compress(systems.items(), is_chosen))


def _split_off_ranks(table: _Cells) -> tuple[list[str], _Cells]:
    """The row or column that names the ranks, and the others that run the same way."""
    for lines in (table, _transposed(table)):
        for at, line in enumerate(lines):
            labels = [cell for cell in line if _names_ranks(cell)]
            # Tags such as 2 and 3 look like ranks, but they repeat.
            if _runs_across(line, _names_ranks) and len(set(labels)) > len(line) / 2:
                return line, lines[:at] + lines[at + 1 :]
    raise InputError("tags are a table with a row or column that names the ranks, 2 to A")


def _read_table(path: FilePath) -> _Table:
    """The file's table, without ruled lines and empty columns."""
    rows = rows_of_small_table(path)
    table: _Cells = []
    remarks = []
    for row in rows:
        if row.cells[0].startswith("```"):
            continue
        cells = [_plain_number(cell.strip("*` ")) for cell in row.cells]
        if len(cells) == 1 and re.search(r"\d", cells[0]) and not cells[0].startswith("#"):
            cells = _without_delimiters(cells[0])
        if all(re.fullmatch(r"[-:=+ ]*", cell) for cell in cells):  # A ruled line.
            continue
        if _is_note(cells, is_first=not table):
            remarks.append(row)
        else:
            table.append(cells)
    return _Table(_transposed([column for column in _transposed(table) if any(column)]), remarks)


def _is_note(cells: list[str], is_first: bool) -> bool:
    """Whether a row is a title or a remark. A ramp's step that is misspelt or half empty is not."""
    text = "".join(cells)
    is_prose = sum(map(bool, cells)) == 1 and re.search(_WORD, text) is not None
    is_step = count_text.speaks_of_step(text) or (not is_first and count_text.resembles_step(text))
    return (text.startswith("# ") and not re.match(_HANDS_HEADING, cells[0])) or (
        is_prose and not is_step
    )


def _plain_number(cell: str) -> str:
    """A number such as "2.0" or "5E-01" in its shortest form. Other cells stay as they are."""
    is_padded = re.fullmatch(r"(?i)[+-]?\d{1,9}(\.0{1,2}|\.0{4,}|(\.\d+)?e[+-]?\d\d?)", cell)
    return f"{float(cell):.15g}" if is_padded else cell


def _without_delimiters(line: str) -> list[str]:
    """The cells of a line such as "2-6: +1" or "+2  4". A line of prose stays whole."""
    cells = re.split(r"\s*(?::|(?<![<>])=)\s*", line)
    is_prose = re.search(_WORD, line)
    if len(cells) > 1:
        return cells
    return count_text.split_step(line) or (cells if is_prose else line.split())


def _transposed(table: _Cells) -> _Cells:
    return [list(line) for line in zip_longest(*table, fillvalue="")]


def _runs_across(row: list[str], is_label: Callable[[str], bool]) -> bool:
    """Whether most of the row's cells, and at least three, are labels."""
    labels = sum(map(is_label, row))
    return labels >= 3 and labels > len(row) / 2


def _names_ranks(label: str) -> bool:
    try:
        return bool(count_text.ranks_in(label))
    except InputError:
        return False


def _number(cell: str) -> str:
    """A number without a spreadsheet's commas: "1,000" is 1000, and "0,5" is 0.5."""
    if re.fullmatch(r"\D?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", cell):
        return cell.replace(",", "")
    return re.sub(r"(?<=\d),(?=\d{1,2}$)", ".", cell)
