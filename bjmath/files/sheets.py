"""Splitting a CSV file into rows of cells, in constant memory and whatever its delimiter."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO, NamedTuple

from bjmath.files.decoding import read_lines
from bjmath.files.writing import file_path
from bjmath.model.errors import InputError, shown_path
from bjmath.model.hooks import FilePath

LONGEST_ROW = 100_000
SAMPLE_LINES = 60
DELIMITERS = "\t;,|"

_DECLARED_DELIMITER = re.compile(r'"?sep=([^\w"\n])"?[,;\s]*', re.IGNORECASE)


class Row(NamedTuple):
    """The cells of one row of a file."""

    line: int
    """The line on which the row starts, counted from 1."""
    cells: list[str]


def read_rows(stream: IO[bytes], name: str) -> Iterator[Row]:
    """The rows that are not empty, read lazily. Errors call the file `name`.

    The spaces around each cell are removed. The stream is left open.
    """
    return split_rows(read_lines(stream, name, LONGEST_ROW), name)


def first_rows(path: FilePath, most: int) -> list[Row]:
    """Up to `most` rows of a file that are not empty."""
    name = shown_path(path)
    try:
        with file_path(path).open("rb") as stream:
            return list(islice(read_rows(stream, name), most))
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror or error}") from None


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
