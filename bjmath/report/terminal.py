"""Results drawn for a terminal."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from bjmath.model.answers import DealerOdds
from bjmath.model.chart import Chart
from bjmath.model.result import Record, Result, text_grid

_CODE_STYLES = {
    "H": "black on grey85",
    "S": "black on gold1",
    "D": "black on pale_green3",
    "P": "black on sky_blue1",
    "R": "black on light_pink1",
}
_BAR_WIDTH = 30
_CONTEXT = ("rules", "shoe", "strategy", "given")


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Leave the exit status to the caller; rich would exit with 1."""
        raise BrokenPipeError


def draw(results: Sequence[Result], file: IO[str]) -> None:
    """Tables keep their width: a figure is never cut short or folded to fit."""
    console = _Console(file=file, markup=False, highlight=False, emoji=False, width=100_000)
    for index, result in enumerate(results):
        rows, context = _hoist_context(result)
        console.print(Text("\n" * (index > 0) + result.title, "bold"))
        for name, text in context.items():
            console.print(Text(f"{name.title()}: {_printable(text)}", "dim"))
        console.print()
        if rows:
            console.print(_table(result, rows, console))
        for remark in result._remarks():
            console.print(_printable(remark))


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def _hoist_context(result: Result) -> tuple[list[Record], Record]:
    """Context that every row shares goes above the table; the rest leads each row."""
    rows = result._shown_rows()
    context = result.context.columns() if result.context else {}
    for name in _CONTEXT:
        values = {row.get(name) for row in rows}
        if len(values) == 1 and None not in values:
            context[name] = str(values.pop())
    ordered = {name: context[name] for name in _CONTEXT if name in context}
    labels = [name for name in _CONTEXT if name not in context and rows and name in rows[0]]
    figures = ({k: v for k, v in row.items() if k not in context} for row in rows)
    return [dict.fromkeys(labels) | row for row in figures], ordered


def _table(result: Result, rows: list[Record], console: Console) -> RenderableType:
    header, *body = text_grid(rows)
    is_chart = isinstance(result, Chart)
    table = Table(box=None, pad_edge=False, padding=(0, 0 if is_chart else 1))
    for index, name in enumerate(header):
        words = index == 0 or all(re.match(r"[a-z]|.* |$", row[index]) for row in body)
        table.add_column(
            name, justify="center" if is_chart and index else "left" if words else "right"
        )
    for row, record in zip(body, rows, strict=True):
        cells = [Text(_printable(cell)) for cell in row]
        if is_chart:
            cells = [
                Text(row[0].ljust(8)),
                *(Text(f" {c:<3}", _CODE_STYLES[c[0]]) for c in row[1:]),
            ]
        if "bust" in record or isinstance(result, DealerOdds):
            cells.append(_bar(record, console))
        table.add_row(*cells, style="bold" if record.get("best") is True else None)
    return table


def _bar(record: Record, console: Console) -> Text:
    total = record.get("total", "bust")
    busts = total == "bust" or (isinstance(total, int) and total > 21)
    eighths = round(8 * _BAR_WIDTH * record["bust" if "bust" in record else "probability"])
    if console.options.ascii_only:
        return Text("#" * (eighths // 8))
    bar = "█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip()
    return Text(bar, "red" if busts else "blue")


@contextmanager
def progress_bar(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Yields a function that takes how much is done. The bar shows on a terminal's stderr only."""
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns,
        console=console,
        transient=True,
        disable=not console.is_terminal,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(description, total=total)
        yield lambda done: bar.update(task, completed=done)
