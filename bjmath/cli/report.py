"""The commands that write folders."""

from collections.abc import Mapping
from pathlib import Path

from bjmath.cli.options import (
    USUAL_GAME,
    USUAL_SHOE,
    Format,
    GameOptions,
    OutputOptions,
    ShoeOptions,
    notice,
)
from bjmath.cli.workers import USUAL_WORKERS, WorkerOptions
from bjmath.files.writing import write_files
from bjmath.model.result import Listing
from bjmath.report import tables


def report(
    *,
    output: Path | None = None,
    title: str | None = None,
    no_plots: bool = False,
    format: Format = "table",
    game: GameOptions = USUAL_GAME,
) -> None:
    """Print the chart and the edge, and write a folder of data, plots and a web page.

    Args:
        output: The folder. By default, one under reports/ that is named for the game.
        title: The heading of the page and of the strategy card.
        no_plots: Write the data alone, with no pictures and no page.
        format: What to print. CSV prints the edge alone.
    """
    table = game.game()
    from bjmath.report.findings import STRATEGIES
    from bjmath.report.folder import PAGE, default_folder, report_files

    folder = output or default_folder(table)
    files = report_files(table, title, plots=not no_plots)
    _write(folder, files)
    rows = [row for name in STRATEGIES for row in tables.edge_rows(table, name, False)]
    edge = Listing("House edge", tuple(rows))
    OutputOptions(format=format).emit(*([] if format == "csv" else [table.chart()]), edge)
    notice(f"Wrote {len(files)} files to {folder}" + ("" if no_plots else f"; open its {PAGE}"))
    if no_plots and (folder / PAGE).exists():
        notice("The page and the pictures there are from an earlier run.")


def grid(
    *,
    rules: str = "",
    vary: list[str] | None = None,
    output: Path = Path("reports/grid"),
    workers: WorkerOptions = USUAL_WORKERS,
    format: Format = "table",
    shoe: ShoeOptions = USUAL_SHOE,
) -> None:
    """Write the chart of every combination of some rules, and an index of their edges.

    Args:
        rules: What the games share: shorthand or a preset's name.
        vary: One topic's choices, such as "H17 S17"; repeatable. By default, up to 24 games.
        output: The folder.
        format: How to print the index.
    """
    _, cards = shoe.resolve(rules)
    from bjmath.report.grid import chart_grid, grid_games
    from bjmath.report.terminal import progress_bar

    given = None if shoe == USUAL_SHOE else cards
    games = len(grid_games(rules, vary, given))
    with workers.started() as (executor, threads), progress_bar("Charts", games) as advance:
        charts = chart_grid(
            rules, vary, shoe=given, executor=executor, threads=threads, progress=advance
        )
    files = charts.files()
    _write(output, files)
    OutputOptions(format=format).emit(charts)
    notice(f"Wrote {len(files)} files to {output}")


def _write(folder: Path, files: Mapping[str, str | bytes]) -> None:
    write_files({folder / name: content for name, content in files.items()})
