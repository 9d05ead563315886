"""Entries, the form to which every layout of a chart is reduced, and normalising their text."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

from bjmath.model.errors import InputError

LONGEST_CELL = 120
NEEDS_A_COUNT = (
    "this file is a chart with indices, which needs a count: use `IndexChart.read`,"
    " `bjmath audit`, or `--strategy` in `simulate` and `count`"
)

_PLAIN = str.maketrans(
    dict.fromkeys("\u2010\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u200b\u200e\u200f\u2060*\u2020\u2021'\u2018\u2019\"\u201c\u201d`", "")
    | {"\u2264": "<=", "\u2265": ">=", "_": " "}
)


class Entry(NamedTuple):
    """One cell of a chart as the file spells it, with its position for messages."""

    where: str
    section: str | None
    """The heading over it: hard, soft, pair or surrender."""
    label: str
    up: str
    text: str
    table: str = ""
    """The table that a heading puts it in, if not the main one: doubled, free or switch."""


Cells = Sequence[tuple[Entry, str]]
"""Entries of one table, each with a row that it names, such as "hard 12"."""


class ReadingError(InputError):
    """An error at one position in a file. The caller adds the file's name."""

    def __init__(self, where: str, cause: str) -> None:
        super().__init__(where, cause)
        self.where, self.cause = where, cause

    def __str__(self) -> str:
        return f"{self.where}: {self.cause}"


@contextmanager
def errors_in(name: str) -> Iterator[None]:
    """Put the name of a file or a sheet before the position in any `ReadingError`."""
    try:
        yield
    except ReadingError as error:
        where = f"{name}, {error.where}" if name else error.where
        raise ReadingError(where, error.cause) from None


def plain(text: str) -> str:
    """Text in lower case, with single spaces and plain dashes, and without quotes or emphasis."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN).lower().split())


@lru_cache(maxsize=4096)
def tidy(text: str) -> str:
    """Text in lower case, without quotes, footnote marks, or a spreadsheet's = and .0."""
    if len(text) > LONGEST_CELL:  # This is prose, and matching patterns on it would be slow.
        return "?"
    return re.sub(r"^(\d+)[.,]0+$", r"\1", re.sub(r"^= ?(?=\w)", "", plain(text)))


def words(text: str) -> list[str]:
    """The words and numbers of a heading, also of one in camel case."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[: LONGEST_CELL + 1])
    return re.findall(r"[^\W\d]+|\d+", tidy(spaced))
