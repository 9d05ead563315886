"""`bjmath audit`: what the mistakes in a user's chart cost."""

from dataclasses import replace
from pathlib import Path

import bjmath as bj
from bjmath.cli.options import (
    USUAL_GAME,
    USUAL_OUTPUT,
    BareRules,
    DefaultRules,
    GameOptions,
    OutputOptions,
    check_plot,
    notice,
)


def audit(
    file: Path,
    /,
    *bare_rules: BareRules,
    plot: Path | None = None,
    game_options: GameOptions = USUAL_GAME,
    out: OutputOptions = USUAL_OUTPUT,
) -> None:
    """A chart's exact edge, and each wrong cell by its cost.

    Args:
        file: The chart, as CSV, Markdown, JSON or .xlsx, or a folder of its parts.
        plot: Also draw the chart with its wrong cells marked: a .png, .svg or .pdf.
    """
    check_plot(plot)
    assumes_rules = not bare_rules and isinstance(game_options.rules, DefaultRules)
    game_options = game_options.with_rules(bare_rules)
    chart = bj.Chart.read(file)
    if assumes_rules and chart.made_for:
        game_options = replace(game_options, rules=str(chart.made_for))
    result = bj.audit(game_options.game(), chart)
    if plot:
        result.plot(plot)
    for note in chart.notes:
        notice(note)
    if assumes_rules:
        source = "as its file says" if chart.made_for else "by default"
        notice(
            f"The chart is judged under {game_options.rules}, {source}. "
            "Give --rules for another game."
        )
    out.emit(result)
