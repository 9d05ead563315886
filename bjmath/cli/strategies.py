"""Reads `--strategy`: a name, a chart's file, or indices."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import bjmath as bj
from bjmath.cli.options import GameOptions, notice
from bjmath.model.counter.book_plays import INDEX_NAMES, names_indices
from bjmath.model.errors import InputError

if TYPE_CHECKING:
    from bjmath.game import Strategy


def read_strategy(
    text: str, names: Sequence[str] = ("composition", "basic", "mimic")
) -> "Strategy":
    """The strategy that `text` gives: one of `names`, or the chart in the file of that name."""
    if text.lower() in names:
        return text.lower()
    if not Path(text).suffix and not Path(text).exists():
        raise InputError(f"{text!r} is not a strategy: use {', '.join(names)} or a chart's file")
    chart = bj.Chart.read(text)
    for note in chart.notes:
        notice(note)
    return chart


def resolve_basic(strategy: "Strategy", game: "bj.Game | bj.RationalGame") -> "Strategy":
    """Replace "basic" with the engine's chart, which the rational checker cannot compute."""
    return bj.Game(game.rules, game.shoe).chart() if strategy == "basic" else strategy


def read_counting_strategy(
    text: str, names: Sequence[str], game_options: GameOptions, **counting: Any
) -> "Strategy | bj.IndexChart":
    """As `read_strategy`, where the file may also have indices.

    A list of indices is laid over the game's basic strategy, and is for the count that the options
    `system`, `rounding` and `deck_step` in `counting` describe. Indices that go by a name, such as
    "i18", are found with all of those options.
    """
    from bjmath.files.counting.indices import kind_of_strategy

    if names_indices(text):
        return find_indices(text, game_options, **counting)
    is_file = text.lower() not in names and (Path(text).is_file() or Path(text).is_dir())
    kind = kind_of_strategy(Path(text)) if is_file else "chart"
    if kind == "chart":
        return read_strategy(text, [*names, *INDEX_NAMES])
    over = game_options.game().chart() if kind == "overlay" else None
    given = [name for name in ("system", "rounding", "deck_step") if counting.get(name) is not None]
    plays = bj.IndexChart.read(text, over, **{name: counting[name] for name in given})
    for note in plays.chart.notes:
        notice(note)
    rules = bj.Rules.parse(game_options.rules)
    if over is None and plays.chart.made_for not in (None, rules):
        notice(f"the file is for {plays.chart.made_for}, not for {rules}")
    return plays


def find_indices(name: str, game_options: GameOptions, **counting: Any) -> "bj.IndexChart":
    """The indices of that name, found under a progress bar with the options that have a value."""
    from bjmath.analysis.counting.index_plays import named_indices
    from bjmath.report.terminal import share_bar

    given = {option: value for option, value in counting.items() if value is not None}
    with share_bar("Indices") as progress:
        return named_indices(game_options.game(), name, progress=progress, **given)
