"""Turning a file's bytes into lines of text, in constant memory and from pipes too.

A file is UTF-16 or UTF-32 if its first bytes show that. Otherwise each line is UTF-8 if it is valid
as such, and Windows-1252 if it is not. These are fixed rules, not a statistical guess: detection
libraries judge by the letters of a language, and a table of counts has too few to go by.
"""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import count
from typing import IO, Any

from bjmath.model.errors import InputError

_HEAD_BYTES = 64
_BYTE_ORDER_MARKS = (  # UTF-32's mark starts with UTF-16's, so it is tried first.
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
)
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19\x1b-\x1f]")
_NOT_UTF8 = re.compile(r"[\udc80-\udcff]")


def read_lines(stream: IO[bytes], name: str, max_length: int) -> Iterator[str]:
    """The stream's lines as text, with every line end turned into a line feed.

    Errors call the file `name`. A line of over `max_length` characters is refused.
    """
    try:
        head = b""
        while len(head) < _HEAD_BYTES and (more := stream.read(_HEAD_BYTES - len(head))):
            head += more
        if head.startswith(_WORKBOOK_SIGNATURES):
            raise InputError(f"{name} is a workbook or an archive: save the sheet as CSV")
        encoding = _encoding(head)
        errors = "surrogateescape" if encoding == "utf-8" else "replace"
        text = io.TextIOWrapper(io.BufferedReader(_Rewound(head, stream)), encoding, errors)
        for number in count(1):
            line = text.readline(max_length + 1)
            if not line:
                return
            if control := _CONTROL_CHARACTER.search(line):
                cause = f"the control character {control[0]!r} is not text; save the file as CSV"
                raise InputError(f"{name}, line {number}: {cause}")
            if len(line) > max_length:
                cause = f"a line has over {max_length:,} characters"
                raise InputError(f"{name}, line {number}: {cause}")
            yield line if line.isascii() and "\x1a" not in line else _cleaned(line)
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror or error}") from None


def _encoding(head: bytes) -> str:
    for marks, encoding in _BYTE_ORDER_MARKS:
        if head.startswith(marks):
            return encoding
    # Without a mark, UTF-16 shows as a zero byte beside each Latin letter or digit.
    even, odd = head[::2].count(0), head[1::2].count(0)
    if abs(even - odd) > len(head) // 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def _cleaned(line: str) -> str:
    """Drop byte-order and end-of-file marks, and read a line that is not UTF-8 as Windows-1252."""
    line = line.replace("\ufeff", "").replace("\x1a", "")
    if _NOT_UTF8.search(line):
        return line.encode("utf-8", "surrogateescape").decode("cp1252", "replace")
    return line


class _Rewound(io.RawIOBase):
    """A stream with its first bytes put back in front, since a pipe cannot seek."""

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
