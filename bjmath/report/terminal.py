"""Results drawn for a terminal."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO

from rich.console import Console
from rich.text import Text

from bjmath.model.answers import DealerOdds
from bjmath.model.chart import Chart
from bjmath.model.result import Record, Result, aligned, text_grid

_CODE_STYLES = {
    "H": "black on grey85",
    "S": "black on gold1",
    "D": "black on pale_green3",
    "P": "black on sky_blue1",
    "R": "black on light_pink1",
}
_BAR_WIDTH = 30


class PipeAwareConsole(Console):
    def on_broken_pipe(self) -> None:
        """Leave the exit status to the caller; rich would exit with 1."""
        raise BrokenPipeError


def draw(results: Sequence[Result], file: IO[str]) -> None:
    """Tables keep their width: a figure is never cut short or folded to fit."""
    console = PipeAwareConsole(file=file, markup=False, highlight=False, emoji=False, width=100_000)
    stated: list[str] = []
    for index, result in enumerate(results):
        context, rows = result._layout()
        console.print(Text("\n" * (index > 0) + _printable(result.title), "bold"))
        for line in context if context != stated else ():
            console.print(Text(_printable(line), "dim"))
        stated = context
        console.print()
        if rows:
            lines = (
                _chart_lines(rows) if isinstance(result, Chart) else _lines(result, rows, console)
            )
            console.print(Text("\n").join(lines))
        for remark in result._remarks():
            console.print(_printable(remark))


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def _lines(result: Result, rows: list[Record], console: Console) -> Iterator[Text]:
    header, *body = (_printable("  ".join(cells)) for cells in aligned(text_grid(rows)))
    yield Text(header.rstrip(), "bold")
    for text, record in zip(body, rows, strict=True):
        line = Text(text, "bold" if record.get("best") is True else "")
        if "bust" in record or isinstance(result, DealerOdds):
            line.append("  ").append(_bar(record, console))
        line.rstrip()
        yield line


def _chart_lines(rows: list[Record]) -> Iterator[Text]:
    (corner, *ups), *body = text_grid(rows)
    yield Text(corner.ljust(8) + "".join(f" {up:<3}" for up in ups).rstrip(), "bold")
    for hand, *codes in body:
        yield Text.assemble(hand.ljust(8), *((f" {c:<3}", _CODE_STYLES[c[0]]) for c in codes))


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


@contextmanager
def share_bar(description: str) -> Iterator[Callable[[float], None]]:
    """As `progress_bar`, for work that reports the share that is done."""
    with progress_bar(description, 100) as advance:
        yield lambda share: advance(100 * share)
