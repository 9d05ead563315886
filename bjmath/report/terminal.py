"""Results in colour for a terminal, and progress bars. `rendering` lays the tables out."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO

from rich.console import Console
from rich.text import Text

from bjmath.files.display import printable
from bjmath.model.answers import DealerOdds
from bjmath.model.chart import Chart
from bjmath.model.result import Record, Result
from bjmath.report.rendering import cell_grid, context_and_rows, remark_lines, tables_of, text_table

_CODE_STYLES = {
    "H": "black on grey85",
    "S": "black on gold1",
    "D": "black on pale_green3",
    "P": "black on sky_blue1",
    "R": "black on light_pink1",
    "F": "black on light_pink1",
}
_BAR_WIDTH = 30


class PipeAwareConsole(Console):
    """A rich console that raises `BrokenPipeError` when its reader has gone."""

    def on_broken_pipe(self) -> None:
        """Leave the exit status to the caller; rich would exit with 1."""
        raise BrokenPipeError


def print_results(results: Sequence[Result], file: IO[str], plain: bool = False) -> None:
    """Print the results, and state a context only where it differs from the one before.

    Tables keep their full width: a figure is never cut short or wrapped to fit the terminal.
    `plain` text has no colour, whatever the environment asks for.
    """
    console = PipeAwareConsole(
        file=file,
        markup=False,
        highlight=False,
        emoji=False,
        width=100_000,
        force_terminal=False if plain else None,
        force_jupyter=False if plain else None,
    )
    last_context: list[str] = []
    for index, result in enumerate(results):
        context, rows = context_and_rows(result)
        console.print(Text("\n" * (index > 0) + printable(result.title), "bold"))
        for line in context if context != last_context else ():
            console.print(Text(printable(line), "dim"))
        last_context = context
        console.print()
        if isinstance(result, Chart):
            tables = (Text("\n").join(_chart_lines(*each)) for each in tables_of(result, rows))
            console.print(Text("\n\n").join(tables))
        elif rows:
            console.print(Text("\n").join(_table_lines(result, rows, console)))
        for remark in remark_lines(result):
            console.print(printable(remark))


def _table_lines(result: Result, rows: list[Record], console: Console) -> Iterator[Text]:
    """The table, with the best action in bold and a bar beside each of the dealer's chances."""
    header, *body = text_table(cell_grid(rows))
    width = max(map(len, [header, *body]))
    yield Text(header, "bold")
    for text, record in zip(body, rows, strict=True):
        line = Text(text, "bold" if record.get("best") is True else "")
        if "bust" in record or isinstance(result, DealerOdds):
            line.pad_right(width - len(text) + 2)
            line.append(_bar(record, console))
            line.rstrip()
        yield line


def _chart_lines(heading: str, rows: list[Record]) -> Iterator[Text]:
    """One of a chart's tables, with each code coloured by its action and points to the right."""
    grid = cell_grid(rows)
    first, *widths = (max(3, *map(len, column)) for column in zip(*grid, strict=True))
    side = ">" if isinstance(list(rows[0].values())[-1], int) else "<"
    if side == ">":
        widths = [max(widths) + 1] * len(widths)
    if heading:
        yield Text(heading, "bold")
    for number, (hand, *cells) in enumerate(grid):
        padded = [f" {cell:{side}{width}}" for cell, width in zip(cells, widths, strict=True)]
        if number == 0:
            yield Text(hand.ljust(first + 1) + "".join(padded).rstrip(), "bold")
        else:
            styled = ((text, _CODE_STYLES.get(text[1], "")) for text in padded)
            yield Text.assemble(hand.ljust(first + 1), *styled)


def _bar(record: Record, console: Console) -> Text:
    """A bar as long as the row's probability, drawn to an eighth of a character."""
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
    """Like `progress_bar`, for work that reports the fraction that is done, from 0 to 1."""
    with progress_bar(description, 100) as advance:
        yield lambda share: advance(100 * share)
