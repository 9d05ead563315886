"""`bjmath report` and `grid`: the commands that write a folder of files."""

from collections.abc import Mapping
from pathlib import Path

from bjmath.cli.options import (
    USUAL_GAME,
    USUAL_SHOE,
    BareRules,
    DefaultRules,
    Format,
    GameOptions,
    OutputOptions,
    ShoeOptions,
    SideBetNames,
    chosen_rules,
    notice,
)
from bjmath.cli.side_bets import Pays, chosen_side_bets
from bjmath.cli.strategies import read_strategy
from bjmath.cli.workers import USUAL_WORKERS, WorkerOptions
from bjmath.files.writing import write_files
from bjmath.model.errors import InputError
from bjmath.questions.figures import house_edges


def report(
    *bare_rules: BareRules,
    output: Path | None = None,
    title: str | None = None,
    no_plots: bool = False,
    math_sheet: bool = False,
    strategy: str | None = None,
    side_bet: SideBetNames = None,
    pays: Pays = None,
    format: Format = "table",
    game_options: GameOptions = USUAL_GAME,
) -> None:
    """Print the chart and the edge, and write a folder of data, plots and a web page.

    Args:
        output: The folder. By default, one under reports/ that is named for the game.
        title: The heading of the page and of the strategy card.
        no_plots: Write the data alone, with no pictures and no page.
        math_sheet: Add each net win, the hit frequency, the total wager, and the return to player.
        strategy: The math sheet's: basic (the default), composition, mimic or a chart's file.
        pays: Other pays for one side bet, "to 1" and in its table's order.
        format: What to print. CSV prints the edge alone.
    """
    game_options = game_options.with_rules(bare_rules)
    game = game_options.game()
    from bjmath.report.contents import STRATEGIES
    from bjmath.report.folder import PAGE, default_folder, report_files

    folder = output or default_folder(game)
    bets, sheet = chosen_side_bets(side_bet, pays), None
    if math_sheet or bets or strategy is not None:
        from bjmath.report.math_sheet import MathSheet

        sheet = MathSheet(game, bets, read_strategy(strategy or "basic"))
    files = report_files(game, title, plots=not no_plots, sheet=sheet)
    _write_folder(folder, files)
    edge = house_edges([(game, name) for name in STRATEGIES], by_up=False)
    OutputOptions(format=format).emit(*([] if format == "csv" else [game.chart()]), edge)
    for note in sheet.figures.notes if sheet else ():
        notice(note)
    notice(f"Wrote {len(files)} files to {folder}" + ("" if no_plots else f"; open its {PAGE}"))
    if no_plots and (folder / PAGE).exists():
        notice("The page and the pictures there are from an earlier run.")
    if not sheet and (folder / "math-sheet.csv").exists():
        notice("The math sheet's files there are from an earlier run.")


def grid(
    *bare_rules: BareRules,
    rules: str = DefaultRules(""),
    vary: list[str] | None = None,
    indices: str | None = None,
    system: str | None = None,
    output: Path = Path("reports/grid"),
    workers: WorkerOptions = USUAL_WORKERS,
    format: Format = "table",
    shoe: ShoeOptions = USUAL_SHOE,
) -> None:
    """Write the chart of every combination of some rules, and an index of their edges.

    Args:
        rules: What the games share: shorthand or a preset's name.
        vary: One topic's choices, such as "H17 S17"; repeatable. A + joins two tokens.
            By default the decks, soft 17, DAS and surrender vary, unless --rules settles them.
        indices: Also write each game's indices: i18, fab4, i18+fab4, or indices for them all.
        system: The count that the indices are for. By default hi-lo.
        output: The folder.
        format: How to print the index.
    """
    rules = chosen_rules(bare_rules, rules)
    if bare_rules and any(len(axis.replace(",", " ").split()) == 1 for axis in vary or ()):
        raise InputError('put the choices of each --vary in quotes, as in --vary "H17 S17"')
    _, resolved_shoe = shoe.resolve(rules)
    from bjmath.report.grid import chart_grid, grid_games
    from bjmath.report.terminal import progress_bar

    given_shoe = None if shoe == USUAL_SHOE else resolved_shoe
    game_count = len(grid_games(rules, vary, given_shoe).games)
    with workers.started() as (executor, threads), progress_bar("Charts", game_count) as advance:
        charts = chart_grid(
            rules,
            vary,
            shoe=given_shoe,
            indices=indices,
            system=system,
            executor=executor,
            threads=threads,
            progress=advance,
        )
    files = charts.files()
    _write_folder(output, files)
    OutputOptions(format=format).emit(charts)
    if format != "table":
        for remark in charts.skipped:
            notice(remark)
    notice(f"Wrote {len(files)} files to {output}")


def _write_folder(folder: Path, files: Mapping[str, str | bytes]) -> None:
    write_files({folder / name: content for name, content in files.items()})
