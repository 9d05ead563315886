"""The command that prices a chart's mistakes."""

from pathlib import Path

import bjmath as bj
from bjmath.cli.options import (
    USUAL_GAME,
    USUAL_OUTPUT,
    GameOptions,
    OutputOptions,
    check_plot,
    notice,
)


def audit(
    file: Path,
    /,
    *,
    plot: Path | None = None,
    game: GameOptions = USUAL_GAME,
    out: OutputOptions = USUAL_OUTPUT,
) -> None:
    """A chart's exact edge, and each wrong cell by its cost.

    Args:
        file: The chart, as CSV or JSON.
        plot: Also draw the chart with its wrong cells marked: a .png, .svg or .pdf.
    """
    check_plot(plot)
    chart = bj.Chart.read(file)
    found = bj.audit(game.game(), chart)
    if plot:
        found.plot(plot)
    for note in chart.notes:
        notice(note)
    out.emit(found)
