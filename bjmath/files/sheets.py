"""Rows of cells from a CSV file as spreadsheets and people save it, read in constant memory."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from typing import IO, Any, NamedTuple

from bjmath.model.errors import InputError

LONGEST_ROW = 100_000
SAMPLE_LINES = 60
DELIMITERS = "\t;,|"

_MARKS = (  # UTF-32's mark starts with UTF-16's, so it is tried first.
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
)
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b-\x1f]")
_NOT_UTF8 = re.compile(r"[\udc80-\udcff]")
_DECLARED_DELIMITER = re.compile(r'"?sep=([^\w"\n])"?[,;\s]*', re.IGNORECASE)


class Row(NamedTuple):
    line: int
    """The line on which the row starts, counted from 1."""
    cells: list[str]


def read_rows(stream: IO[bytes], name: str, *, strip: bool = True) -> Iterator[Row]:
    """The rows that hold anything, lazily. Errors call the file `name`. The stream stays open."""
    return split_rows(read_lines(stream, name), name, strip=strip)


def read_lines(stream: IO[bytes], name: str, longest: int = LONGEST_ROW) -> Iterator[str]:
    """The stream's lines as text, with every line end turned into a line feed."""
    try:
        head = b""
        while len(head) < 64 and (more := stream.read(64 - len(head))):
            head += more
        if head.startswith(_WORKBOOKS):
            raise InputError(f"{name} is a workbook or an archive: save the sheet as CSV")
        encoding = _encoding(head)
        errors = "surrogateescape" if encoding == "utf-8" else "replace"
        text = io.TextIOWrapper(io.BufferedReader(_Rewound(head, stream)), encoding, errors)
        for number in count(1):
            line = text.readline(longest + 1)
            if not line:
                return
            if control := _CONTROL.search(line):
                cause = f"the control character {control[0]!r} is not text; save the file as CSV"
                raise InputError(f"{name}, line {number}: {cause}")
            if len(line) > longest:
                raise InputError(f"{name}, line {number}: a line has over {longest:,} characters")
            yield line if line.isascii() and "\x1a" not in line else _mended(line)
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror or error}") from None


def split_rows(lines: Iterable[str], name: str, *, strip: bool = True) -> Iterator[Row]:
    """Split lines of text at the delimiter that the first of them share."""
    rest = iter(lines)
    sample = list(islice(rest, SAMPLE_LINES))
    if declared := sample and _DECLARED_DELIMITER.fullmatch(sample[0]):
        delimiter, sample[0] = declared[1], "\n"
    else:
        delimiter = _delimiter(sample)
    start, length = 1, 0

    def bounded() -> Iterator[str]:
        # An open quote would swallow the rest of the file, without a word.
        nonlocal length
        for line in chain(sample, rest):
            if length > LONGEST_ROW:
                break
            length += len(line)
            yield line
        if length:
            raise InputError(f"{name}, line {start}: a quote is opened and never closed")

    reader = csv.reader(bounded(), delimiter=delimiter, skipinitialspace=strip and delimiter != " ")
    try:
        for cells in reader:
            stripped = [cell.strip() for cell in cells]
            if any(stripped):
                yield Row(start, stripped if strip else cells)
            start, length = reader.line_num + 1, 0
    except csv.Error as error:
        raise InputError(f"{name}, line {start}: {error}") from None


def _encoding(head: bytes) -> str:
    for marks, encoding in _MARKS:
        if head.startswith(marks):
            return encoding
    # Without a mark, UTF-16 shows as a zero beside each Latin letter.
    even, odd = head[::2].count(0), head[1::2].count(0)
    if abs(even - odd) > len(head) // 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def _mended(line: str) -> str:
    """Drop byte-order and end-of-file marks, and read what is not UTF-8 as Windows text."""
    line = line.replace("\ufeff", "").replace("\x1a", "")
    if _NOT_UTF8.search(line):
        return line.encode("utf-8", "surrogateescape").decode("cp1252", "replace")
    return line


def _delimiter(sample: list[str]) -> str:
    """The one that cuts the most lines into equally many cells, which a title cannot sway."""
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


class _Rewound(io.RawIOBase):
    """A stream with its first bytes put back, since a pipe cannot seek."""

    def __init__(self, head: bytes, stream: IO[bytes]) -> None:
        self._head = head
        self._read = getattr(stream, "read1", stream.read)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head[: len(buffer)] or self._read(len(buffer))
        self._head = self._head[len(buffer) :]
        buffer[: len(data)] = data
        return len(data)
