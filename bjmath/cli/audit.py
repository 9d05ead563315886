"""`bjmath audit`: what the mistakes in a user's chart or indices cost."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import bjmath as bj
from bjmath.cli.options import (
    USUAL_GAME,
    USUAL_OUTPUT,
    USUAL_TRUE_COUNT,
    BareRules,
    DefaultRules,
    GameOptions,
    Money,
    OutputOptions,
    RampText,
    Share,
    TrueCountFlags,
    check_plot,
    notice,
)
from bjmath.cli.strategies import read_counting_strategy
from bjmath.model.errors import InputError


def audit(
    file: Path,
    /,
    *bare_rules: BareRules,
    plot: Path | None = None,
    ramp: RampText = None,
    system: str | None = None,
    penetration: Share | None = None,
    rounds_per_hour: Money | None = None,
    true_count: TrueCountFlags = USUAL_TRUE_COUNT,
    game_options: GameOptions = USUAL_GAME,
    out: OutputOptions = USUAL_OUTPUT,
) -> None:
    """A chart's exact edge, and each wrong cell by its cost; or the same for a counter's indices.

    Args:
        file: The chart, as CSV, Markdown, JSON or .xlsx, or a folder of its parts; or indices.
        plot: Also draw the chart with its wrong cells marked: a .png, .svg or .pdf.
        ramp: For indices, your bets, such as "1=25 2=50 3=100". By default a flat 1.
        system: The count that the indices are for, unless their file says. By default hi-lo.
        penetration: For indices, the share of the shoe that is dealt. By default 0.75.
        rounds_per_hour: For indices, the pace. By default 100.
    """
    check_plot(plot)
    assumes_rules = not bare_rules and isinstance(game_options.rules, DefaultRules)
    game_options = game_options.with_rules(bare_rules)
    from bjmath.files.counting.indices import kind_of_strategy

    kind = kind_of_strategy(file)
    if kind == "chart" and (system or true_count != USUAL_TRUE_COUNT):
        raise InputError("--system, --rounding and --deck-step are for indices, which this lacks")
    if kind != "chart" and plot:
        raise InputError("--plot marks a chart's wrong cells: `count indices --plot` draws indices")
    chart = bj.Chart.read(file) if kind == "chart" else None
    own = bj.IndexChart.read(file).chart if kind == "saved indices" else chart
    made_for = own and own.made_for
    if assumes_rules and made_for:
        game_options = replace(game_options, rules=str(made_for))
    played: Any = chart or read_counting_strategy(
        str(file), (), game_options, system=system, **vars(true_count)
    )
    table = {"ramp": ramp, "penetration": penetration, "rounds_per_hour": rounds_per_hour}
    result = bj.audit(game_options.game(), played, **table)  # type: ignore[arg-type]
    if plot:
        result.plot(plot)
    for note in chart.notes if chart else ():
        notice(note)
    if assumes_rules:
        source = "as its file says" if made_for else "by default"
        notice(
            f"The chart is judged under {game_options.rules}, {source}. "
            "Give --rules for another game."
        )
    out.emit(result)
