"""The one reader of tables: a file's rows in constant memory, and the table among its titles."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, count, islice
from typing import IO, Generic, NamedTuple, TypeVar

from bjmath.files.writing import open_to_read
from bjmath.model.errors import InputError, shown_path
from bjmath.model.hooks import FilePath

LONGEST_ROW = 100_000
SAMPLE_LINES = 60
DELIMITERS = "\t;,|"

T = TypeVar("T")

_SMALL_TABLE = 500
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19\x1b-\x1f]")
_NOT_UTF8 = re.compile(r"[\udc80-\udcff]")
_DECLARED_DELIMITER = re.compile(r'"?sep=([^\w"\n])"?[,;\s]*', re.IGNORECASE)

QUALIFIER = re.compile(
    r"(?i)\b(only|unless|except|if|when|not|never|cards?|decks?|hands|for (1|one))\b"
)
"""A word by which a remark beside a table's row may change what the row means."""


class Row(NamedTuple):
    """The cells of one row of a file."""

    line: int
    """The line on which the row starts, counted from 1."""
    cells: list[str]


class Table(NamedTuple, Generic[T]):
    """A header, with the rows above it and under it."""

    titles: Sequence[T]
    header: T
    body: Sequence[T]


def read_rows(stream: IO[bytes], name: str) -> Iterator[Row]:
    """The rows that are not empty, read lazily. Errors call the file `name`.

    The spaces around each cell are removed. The stream is left open.
    """
    return split_rows(read_lines(stream, name, LONGEST_ROW), name)


def rows_of_small_table(path: FilePath) -> list[Row]:
    """All the rows of a file that holds one small table, such as a ramp or a pay table."""
    name = shown_path(path)
    try:
        with open_to_read(path) as stream:
            rows = list(islice(read_rows(stream, name), _SMALL_TABLE + 1))
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror or error}") from None
    if len(rows) > _SMALL_TABLE or any(len(row.cells) > _SMALL_TABLE for row in rows):
        raise InputError(f"{name} has over {_SMALL_TABLE} rows or columns: give the table alone")
    return rows


def find_table(rows: Sequence[T], is_header: Callable[[T], bool]) -> Table[T] | None:
    """The table that starts at the first header, if there is one."""
    for at, row in enumerate(rows):
        if is_header(row):
            return Table(rows[:at], row, rows[at + 1 :])
    return None


@contextmanager
def errors_at(place: str) -> Iterator[None]:
    """Put the file's name, or its name and a line, in front of any complaint."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def read_lines(stream: IO[bytes], name: str, max_length: int) -> Iterator[str]:
    """The stream's lines as text, each as soon as it arrives. The stream is left open."""
    buffer, text = io.BufferedReader(stream), None  # type: ignore[type-var]
    try:
        if (start := buffer.peek()).startswith(_WORKBOOK_SIGNATURES):
            raise InputError(f"{name} is a workbook or an archive: save the sheet as CSV")
        text = io.TextIOWrapper(buffer, json.detect_encoding(start), "surrogateescape")
        for number in count(1):
            if not (line := text.readline(max_length + 1)):
                return
            yield _checked(line, f"{name}, line {number}", max_length)
    except (OSError, UnicodeError) as error:
        raise InputError(
            f"cannot read {name}: {getattr(error, 'strerror', None) or error}"
        ) from None
    finally:
        if not stream.closed:
            if text:
                text.detach()
            buffer.detach()


def _checked(line: str, where: str, max_length: int) -> str:
    if _NOT_UTF8.search(line):  # Excel saves CSV in the Windows code page.
        line = line.encode(errors="surrogateescape").decode("cp1252", "replace")
    if control := _CONTROL_CHARACTER.search(line):
        cause = f"the control character {control[0]!r} is not text; save the file as CSV"
        raise InputError(f"{where}: {cause}")
    if len(line) > max_length:
        raise InputError(f"{where}: a line has over {max_length:,} characters")
    # Files that were joined keep their byte-order and end-of-file marks in the middle.
    return line.replace("\ufeff", "").replace("\x1a", "")


def split_rows(lines: Iterable[str], name: str) -> Iterator[Row]:
    """Split lines of text into rows. The delimiter is found from the first lines."""
    rest = iter(lines)
    sample = list(islice(rest, SAMPLE_LINES))
    if declared := sample and _DECLARED_DELIMITER.fullmatch(sample[0]):
        delimiter, sample[0] = declared[1], "\n"
    else:
        delimiter = _delimiter(sample)
    start, length = 1, 0

    def bounded() -> Iterator[str]:
        # The csv module would silently read the rest of the file into an unclosed quote.
        nonlocal length
        for line in chain(sample, rest):
            if length > LONGEST_ROW:
                break
            length += len(line)
            yield line
        if length:
            raise InputError(f"{name}, line {start}: a quote is opened and never closed")

    reader = csv.reader(bounded(), delimiter=delimiter, skipinitialspace=delimiter != " ")
    try:
        for cells in reader:
            stripped = [cell.strip() for cell in cells]
            if any(stripped):
                yield Row(start, stripped)
            start, length = reader.line_num + 1, 0
    except csv.Error as error:
        raise InputError(f"{name}, line {start}: {error}") from None


def _delimiter(sample: list[str]) -> str:
    """The delimiter that cuts the most lines into equally many cells.

    `csv.Sniffer` is not used, because titles and notes above or below a table mislead it.
    """
    unquoted = re.sub(r'"[^"]*"', "", "".join(sample)).split("\n")
    lines = [line for line in unquoted if not line.startswith("#")] or unquoted

    def agreement(delimiter: str) -> tuple[int, int, bool]:
        widths = Counter(line.count(delimiter) for line in lines if delimiter in line)
        agreeing, width = max(((n, width) for width, n in widths.items()), default=(0, 0))
        # Tabs that only pad the cells tie with the true delimiter.
        pads = delimiter == "\t" and any(re.search(r"[,;]\t|\t[,;]", line) for line in lines)
        return agreeing, width, not pads

    best = max(DELIMITERS, key=agreement)
    return best if agreement(best)[0] else ","
