"""A batch as text that can be written a chunk at a time."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from bjmath.analysis.batch.chunks import Chunk
from bjmath.analysis.batch.figures import BatchColumns
from bjmath.files.export import FORMAT_VERSION, csv_lines
from bjmath.model.cards import RANKS
from bjmath.model.result import show

_TITLE = "Batch"
_COUNT_WIDTH, _CELL_WIDTH = 3, 10
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Piece(NamedTuple):
    """One chunk's output."""

    text: str
    rows: int
    failed: int
    input_checksum: int


@dataclass(frozen=True)
class BatchWriter:
    """The whole text is `head`, the pieces with `between` them, and `tail`."""

    figures: BatchColumns
    columns: Sequence[str]

    between = ""
    tail = ""

    def head(self) -> str:
        raise NotImplementedError

    def piece(self, chunk: Chunk) -> Piece:
        rows = self.figures.rows(chunk)
        failed = sum(row[-1] is not None for row in rows)
        return Piece(self._text(rows), len(rows), failed, chunk.checksum())

    def _text(self, rows: list[list[Any]]) -> str:
        raise NotImplementedError


class CsvWriter(BatchWriter):
    def head(self) -> str:
        return csv_lines([self.columns])

    def _text(self, rows: list[list[Any]]) -> str:
        return csv_lines(rows)


class JsonWriter(BatchWriter):
    """The same document as other commands give, with a record on each line."""

    between = ",\n"
    tail = "\n]}]}\n"

    def head(self) -> str:
        result = {"title": _TITLE, **self.figures.context, "records": []}
        empty = json.dumps({"format_version": FORMAT_VERSION, "results": [result]})
        return empty.removesuffix(self.tail.strip()) + "\n"

    def _text(self, rows: list[list[Any]]) -> str:
        records = (dict(zip(self.columns, row, strict=True)) for row in rows)
        return self.between.join(map(json.dumps, records))


class TableWriter(BatchWriter):
    """The widths are set before any row is seen, so a long cell pushes its neighbours along."""

    def head(self) -> str:
        context = [f"{name.title()}: {text}" for name, text in self.figures.context.items()]
        lines = [_UNPRINTABLE.sub(" ", line) for line in (_TITLE, *context)]
        return "\n".join([*lines, "", self._text([list(self.columns)])])

    def _text(self, rows: list[list[Any]]) -> str:
        context = self.figures.context
        widths = {
            place: max(len(name), _COUNT_WIDTH if name in set(RANKS) else _CELL_WIDTH)
            for place, name in enumerate(self.columns[:-1])
            if name not in context
        }
        lines = (
            " ".join([*(show(row[at]).rjust(n) for at, n in widths.items()), "", show(row[-1])])
            for row in rows
        )
        return "".join(_UNPRINTABLE.sub(" ", line).rstrip() + "\n" for line in lines)


FORMATS = {"csv": CsvWriter, "json": JsonWriter, "table": TableWriter}
