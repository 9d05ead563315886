"""Reads a bet ramp, or counting systems' tags, from a small table that runs either way."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import zip_longest

from bjmath.files.sheets import first_rows
from bjmath.model import count_text
from bjmath.model.errors import InputError, quoted, shown_path
from bjmath.model.hooks import FilePath

_MOST_ROWS = _MOST_COLUMNS = 500

_Cells = list[list[str]]

_WORD = r"(?i)[a-z]{4}"
_COUNT_HEADING = r"(?i)count|\b[tr]c\b"
_BET_HEADING = r"(?i)bet|unit|wager|stake"
_HANDS_HEADING = r"(?i)(number of |# ?)?(hands|spots|boxes)"


def read_ramp(path: FilePath) -> dict[int, float]:
    """The bet from each count up, from a table of counts and their bets."""
    table = _read_table(path)
    with _naming(path):
        if table and len(table[0]) > 2 and _runs_across(table[0], count_text.names_counts):
            table = _transposed(table)
        has_headings = bool(table) and not count_text.names_counts(table[0][0])
        headings, rows = (table[0], table[1:]) if has_headings else ([], table)
        if count_text.speaks_of_step(first := " ".join(headings).strip()):
            raise InputError(f"write the step {quoted(first)} in numbers, as in '<=-1' and '0'")
        if not rows or len(rows[0]) < 2:
            raise InputError("a ramp is a table with a column of counts and a column of bets")
        counts, bets = _ramp_columns(headings, rows)
        if headings and count_text.names_bet(_number(headings[bets])):
            rows = table  # The first row is a step, whose count cannot be read.
        for row in rows:
            _check_marks(row, bets, headings)
        return count_text.bets_by_count((row[counts], _number(row[bets])) for row in rows)


def _check_marks(row: list[str], bets: int, headings: list[str]) -> None:
    """Refuse a bet whose point or comma could make it another number."""
    if re.fullmatch(r"\D?[1-9]\d{0,2}\.\d{3}", row[bets]):
        raise InputError(
            f"the point in the bet {quoted(row[bets])} may mark thousands or decimals: "
            "write thousands with no mark, and at most two decimals"
        )
    for heading, cell in zip(headings[bets + 1 :], row[bets + 1 :], strict=False):
        if re.fullmatch(r"0\d\d" if heading else r"\d+", cell):
            raise InputError(
                f"the bet {quoted(row[bets])} is followed by {quoted(cell)}: "
                "write each bet with no comma, and give each column a heading"
            )


def _ramp_columns(headings: list[str], rows: _Cells) -> tuple[int, int]:
    """Which columns hold the counts and the bets."""

    def headed(pattern: str) -> list[int]:
        return [at for at, heading in enumerate(headings) if re.search(pattern, heading)]

    for at, heading in enumerate(headings):
        if re.fullmatch(_HANDS_HEADING, heading) and any(row[at] != "1" for row in rows):
            raise InputError(f"a ramp bets on one hand, but the column {quoted(heading)} does not")
    columns = range(len(rows[0]))
    bets = headed(_BET_HEADING)
    counts = [at for at in headed(_COUNT_HEADING) if at not in bets]
    if len(columns) == 2:
        counts = counts or [at for at in columns if [at] != bets][:1]
        bets = [at for at in columns if at not in counts]
    if len(counts) != 1 or len(bets) != 1:
        raise InputError("a ramp needs just one column headed 'count', and one headed 'bet'")
    return counts[0], bets[0]


def read_tags(path: FilePath, name: str | None = None) -> dict[str, dict[str, str]]:
    """The tags by rank of each system in a table, by its name; or of the system `name` alone."""
    table = _read_table(path)
    with _naming(path):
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
        chosen = {key: tags for key, tags in systems.items() if key.lower() == str(name).lower()}
        if name is not None and not chosen:
            raise InputError(f"no system is named {quoted(name)}: it has {', '.join(systems)}")
        return systems if name is None else chosen


def _split_off_ranks(table: _Cells) -> tuple[list[str], _Cells]:
    """The row or column that names the ranks, and the others that run the same way."""
    for lines in (table, _transposed(table)):
        for at, line in enumerate(lines):
            labels = [cell for cell in line if _names_ranks(cell)]
            # Tags such as 2 and 3 look like ranks, but they repeat.
            if _runs_across(line, _names_ranks) and len(set(labels)) > len(line) / 2:
                return line, lines[:at] + lines[at + 1 :]
    raise InputError("tags are a table with a row or column that names the ranks, 2 to A")


def _read_table(path: FilePath) -> _Cells:
    """The file's cells as a rectangle, without titles, notes, ruled lines and empty columns."""
    name = shown_path(path)
    rows = [row.cells for row in first_rows(path, _MOST_ROWS + 1)]
    if len(rows) > _MOST_ROWS or any(len(row) > _MOST_COLUMNS for row in rows):
        raise InputError(f"{name} has over {_MOST_ROWS} rows or columns: give the table alone")
    table: _Cells = []
    for row in rows:
        if row[0].startswith("```"):
            continue
        cells = [_plain_number(cell.strip("*` ")) for cell in row]
        if len(cells) == 1 and re.search(r"\d", cells[0]) and not cells[0].startswith("#"):
            cells = _without_delimiters(cells[0])
        is_ruled_line = all(re.fullmatch(r"[-:=+ ]*", cell) for cell in cells)
        if not is_ruled_line and not _is_note(cells, is_first=not table):
            table.append(cells)
    return _transposed([column for column in _transposed(table) if any(column)])


def _is_note(cells: list[str], is_first: bool) -> bool:
    """Whether a row is a title or a remark. A ramp's step that is misspelt or half empty is not."""
    text = "".join(cells)
    is_prose = sum(map(bool, cells)) == 1 and re.search(_WORD, text) is not None
    is_step = count_text.speaks_of_step(text) or (not is_first and count_text.resembles_step(text))
    return text.startswith("# ") or (is_prose and not is_step)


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


@contextmanager
def _naming(path: FilePath) -> Iterator[None]:
    """Put the file's name in front of any complaint."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{shown_path(path)}: {error}") from None
