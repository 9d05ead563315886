"""Names a game's report folder and builds the files that go in it."""

import re
from pathlib import Path
from typing import TYPE_CHECKING
from zlib import crc32

from bjmath.files.export import to_csv, to_json
from bjmath.game import Game
from bjmath.model.chart import Chart
from bjmath.model.result import CONTEXT_COLUMNS, Context
from bjmath.model.rules import shorthand
from bjmath.report import tables
from bjmath.report.contents import ReportContents
from bjmath.report.formatting import game_name

if TYPE_CHECKING:
    from bjmath.report.math_sheet import MathSheet

PAGE = "index.html"
_HISTOGRAM_STARTS = ("6", "T+6")
_LONGEST_NAME = 200


def short_name(game: Game) -> str:
    """The game's shorthand without its most usual rules, led by its shoe if one was given."""
    columns = Context(game.rules, game.shoe, "", "").columns()
    spelled = shorthand.tokens_of(shorthand.read(columns["rules"]))
    parts = [token.text for _, token in spelled if token.in_name]
    if game.shoe != Game(game.rules).shoe:
        parts.insert(0, columns["shoe"])
    return " ".join(parts)


def file_name(game: Game) -> str:
    """The short name in a form that is safe for a file, such as "6d-h17-das"."""
    words = re.sub(r"(?<!\w)-(?=\d)", "minus ", short_name(game).replace(":", "to").lower())
    name = "-".join("".join(c if c.isalnum() else " " for c in words).split())
    if len(name) <= _LONGEST_NAME:
        return name
    # The games of a grid may differ only in the part that is cut off.
    checksum = f"-{crc32(name.encode()):08x}"
    return name[: _LONGEST_NAME - len(checksum)] + checksum


def default_folder(game: Game) -> Path:
    """The folder that a report is written to unless another is given."""
    return Path("reports") / file_name(game)


def report_files(
    game: Game, title: str | None = None, plots: bool = True, sheet: "MathSheet | None" = None
) -> dict[str, str | bytes]:
    """The content of each file by its name. Without `plots` there is no picture and no page."""
    report = ReportContents(game)
    files: dict[str, str | bytes] = {**_data_files(report), **(sheet.files() if sheet else {})}
    if plots:
        from bjmath.report.page import page

        heading = title or game_name(game.rules) or f"Blackjack: {short_name(game)}"
        files[PAGE] = page(report, heading, sheet)
        files |= _pictures(report, title)
    return files


def chart_files(chart: Chart, stem: str) -> dict[str, str]:
    """A chart as wide CSV, long CSV and JSON."""
    return {
        f"{stem}.csv": to_csv(tables.wide_chart(chart).to_records()),
        f"{stem}-long.csv": to_csv(chart.to_records()),
        f"{stem}.json": to_json([chart]),
    }


def _data_files(report: ReportContents) -> dict[str, str]:
    dealer = [row for odds in report.dealer.values() for each in odds for row in each.to_records()]
    exception_columns = (*tables.EXCEPTION_COLUMNS, *CONTEXT_COLUMNS)
    return chart_files(report.chart, "chart") | {
        "dealer.csv": to_csv(dealer, ("dealer", "total", "probability", *CONTEXT_COLUMNS)),
        "hands.csv": to_csv(report.hands.to_records()),
        "exceptions.csv": to_csv(report.exceptions.to_records(), exception_columns),
        "summary.csv": to_csv(report.summary.to_records()),
    }


def _pictures(report: ReportContents, title: str | None) -> dict[str, bytes]:
    from bjmath.report import plots

    chart, dealer = report.chart, report.shown_dealer
    card = plots.chart_picture(chart, title=title)
    files = {f"chart.{ending}": plots.render(card, ending) for ending in ("png", "pdf")}
    figures = {
        "chart-ev.png": plots.chart_picture(chart, kind="ev"),
        "chart-margin.png": plots.chart_picture(chart, kind="margin"),
    }
    if dealer:
        histogram_odds = next(
            (odds for odds in dealer if odds.start in _HISTOGRAM_STARTS), dealer[0]
        )
        figures["dealer-bust.png"] = plots.bust_by_up(dealer)
        figures["dealer-totals.png"] = plots.dealer_totals(histogram_odds)
    return files | {name: plots.render(figure, "png") for name, figure in figures.items()}
