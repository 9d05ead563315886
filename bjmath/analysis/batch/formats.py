"""A batch's output as CSV, JSON or a table, produced one chunk at a time."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from bjmath.analysis.batch.chunks import Chunk
from bjmath.analysis.batch.figures import BatchColumns
from bjmath.files.display import format_value, printable
from bjmath.files.export import FORMAT_VERSION, csv_lines
from bjmath.model.cards import RANKS
from bjmath.model.result import context_lines, lines_in_words

_TITLE = "Batch"
_COUNT_WIDTH, _CELL_WIDTH = 3, 10


class Piece(NamedTuple):
    """One chunk's output text, with its numbers of rows and of failed rows."""

    text: str
    rows: int
    failed: int
    input_checksum: int
    costs: Sequence[float] = ()
    """What each play that has a cost loses, under the last strategy."""


@dataclass(frozen=True)
class BatchWriter:
    """An output format. The whole text is `head`, the pieces joined by `between`, and `tail`."""

    figures: BatchColumns
    columns: Sequence[str]

    between = ""
    tail = ""

    def head(self) -> str:
        """The text before the first row."""
        raise NotImplementedError

    def piece(self, chunk: Chunk) -> Piece:
        """Compute a chunk's rows and format them."""
        rows = self.figures.rows(chunk)
        error = self.columns.index("error")
        failed = sum(row[error] is not None for row in rows)
        costs = [row[-1] for row in rows if self.figures.costs and row[-1] is not None]
        return Piece(self._text(rows), len(rows), failed, chunk.checksum(), costs)

    def _text(self, rows: list[list[Any]]) -> str:
        raise NotImplementedError


class CsvWriter(BatchWriter):
    """A header, then a line for each shoe."""

    def head(self) -> str:
        return csv_lines([self.columns])

    def _text(self, rows: list[list[Any]]) -> str:
        return csv_lines(rows)


class JsonWriter(BatchWriter):
    """The same JSON document as other commands write, with a record on each line."""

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
    """A table whose column widths are fixed by the header, so that its rows can stream.

    A cell that is too long pushes the rest of its row to the right. Table libraries measure every
    row before they write the first, so none is used here.
    """

    def head(self) -> str:
        about = [*context_lines(self.figures.context), *lines_in_words([self.figures.rules])]
        lines = map(printable, [_TITLE, *about])
        return "\n".join([*lines, "", self._text([list(self.columns)])])

    def _text(self, rows: list[list[Any]]) -> str:
        context, error = self.figures.context, self.columns.index("error")
        widths = {
            place: max(len(name), _COUNT_WIDTH if name in set(RANKS) else _CELL_WIDTH)
            for place, name in enumerate(self.columns)
            if name not in context and place != error
        }
        shared = [(self.columns.index(name), usual) for name, usual in context.items()]
        lines = []
        for row in rows:
            cells = [format_value(row[place]).rjust(width) for place, width in widths.items()]
            own = [
                row[place]
                for place, usual in shared
                if row[place] not in (usual, self.columns[place])
            ]
            lines.append(" ".join([*cells, "", format_value(row[error]), *own]))
        return "".join(printable(line).rstrip() + "\n" for line in lines)


FORMATS = {"csv": CsvWriter, "json": JsonWriter, "table": TableWriter}
