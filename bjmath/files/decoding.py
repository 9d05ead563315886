"""Turning a file's bytes into lines of text, in constant memory and from pipes too.

chardet names the encoding. It is asked about each block for as long as the file is plain ASCII,
because the first accented letter may come after a million rows.
"""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import count
from typing import IO

from bjmath.model.errors import InputError

# A table of counts has too few letters to tell one code page from another, so only one is offered.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_BLOCK_BYTES = 1 << 16
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x1f]")


def read_lines(stream: IO[bytes], name: str, max_length: int) -> Iterator[str]:
    """The stream's lines as text, each as soon as it arrives, with line feeds for line ends.

    Errors call the file `name`. A line of over `max_length` characters is refused.
    """
    numbers, unfinished = count(1), ""
    for text in _decoded(_blocks(stream, name)):
        # Files that were joined keep their byte-order and end-of-file marks in the middle.
        unfinished += text.replace("\ufeff", "").replace("\x1a", "")
        *lines, unfinished = unfinished.split("\n")
        for line in lines:
            yield _checked(line + "\n", name, next(numbers), max_length)
        if len(unfinished) > max_length:
            break
    if unfinished:
        yield _checked(unfinished, name, next(numbers), max_length)


def _blocks(stream: IO[bytes], name: str) -> Iterator[bytes]:
    """The bytes that have arrived, a line at least, so that chardet sees whole characters."""
    read = getattr(stream, "read1", stream.read)
    try:
        for number, block in enumerate(iter(lambda: read(_BLOCK_BYTES), b"")):
            if b"\n" not in block or not block[-1:].isascii():
                block += stream.readline(_BLOCK_BYTES)
            if number == 0 and block.startswith(_WORKBOOK_SIGNATURES):
                raise InputError(f"{name} is a workbook or an archive: save the sheet as CSV")
            yield block
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror or error}") from None


def _decoded(blocks: Iterator[bytes]) -> Iterator[str]:
    import chardet  # It takes a while to load, and most commands read no file.

    encoding, decoder = "ascii", _decoder("ascii")
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    for block in blocks:
        if encoding == "ascii":
            # chardet names no encoding for binary data, which `_checked` then refuses by its line.
            encoding = chardet.detect(block, include_encodings=_ENCODINGS)["encoding"] or "ascii"
            decoder = _decoder(encoding)
        yield line_ends.decode(decoder.decode(block))
    yield line_ends.decode(decoder.decode(b"", final=True), final=True)


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    return codecs.getincrementaldecoder(encoding)("replace")


def _checked(line: str, name: str, number: int, max_length: int) -> str:
    if control := _CONTROL_CHARACTER.search(line):
        cause = f"the control character {control[0]!r} is not text; save the file as CSV"
        raise InputError(f"{name}, line {number}: {cause}")
    if len(line) > max_length:
        raise InputError(f"{name}, line {number}: a line has over {max_length:,} characters")
    return line
