"""The commands that write folders."""

from pathlib import Path

from bjmath.cli.options import USUAL_GAME, Format, GameOptions, OutputOptions, notice
from bjmath.model.files import write_files
from bjmath.model.result import Listing
from bjmath.report import tables


def report(
    *, output: Path | None = None, format: Format = "table", game: GameOptions = USUAL_GAME
) -> None:
    """Print the chart and the edge, and write a folder of reports.

    Args:
        output: The folder. By default, one under reports/ that is named for the game.
        format: What to print. CSV prints the edge alone.
    """
    table = game.game()
    from bjmath.report.folder import default_folder, report_files

    folder = output or default_folder(table)
    files = report_files(table)
    write_files({folder / name: content for name, content in files.items()})
    rows = [
        row for name in ("basic", "composition") for row in tables.edge_rows(table, name, False)
    ]
    edge = Listing("House edge", tuple(rows))
    OutputOptions(format=format).emit(*([] if format == "csv" else [table.chart()]), edge)
    notice(f"Wrote {len(files)} files to {folder}")
