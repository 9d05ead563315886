"""Renders a game's report as one self-contained HTML page."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from bjmath import __version__
from bjmath.model.actions import ACTIONS, Action
from bjmath.model.answers import best_action
from bjmath.model.cards import UP_CARDS, Known, parse_cards
from bjmath.model.chart import Chart
from bjmath.model.chart.codes import in_words
from bjmath.model.chart.layout import ROWS, Place, column_of, hole_column, rows_of
from bjmath.model.chart.tables import HEADINGS, column_label, instructions, table_and_hand
from bjmath.model.result import Record
from bjmath.model.rules.declared import SPLIT_PLAY
from bjmath.model.rules.describing import rules_in_words, sentences_on
from bjmath.report import formatting, palette, tables
from bjmath.report.contents import ReportContents

if TYPE_CHECKING:
    from bjmath.report.math_sheet import MathSheet

_FIRST_EXCEPTIONS, _MOST_EXCEPTIONS = 10, 200


def templates() -> Environment:
    """The pages' templates, which escape all that they are given."""
    found = Environment(
        loader=PackageLoader("bjmath.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    found.filters |= {"signed": formatting.signed, "row_label": formatting.row_label}
    found.filters |= {"column_label": column_label, "code_lines": formatting.code_lines}
    return found


def page(report: ReportContents, title: str, sheet: "MathSheet | None" = None) -> str:
    """The page's HTML, with its styles, script and data inline."""
    template = templates().get_template("page.html")
    rules, dealer = report.game.rules, report.shown_dealer
    return template.render(
        title=title,
        version=__version__,
        palette=palette,
        report=report,
        sheet=sheet,
        rules=rules_in_words(rules),
        split_play=sentences_on(SPLIT_PLAY, rules),
        dealer_chases_player=rules.dealer_chases_player,
        tables=_tables(report.chart),
        column_sets=formatting.column_sets(report.chart),
        how_to_use=instructions(report.chart._cells),
        headings=HEADINGS,
        up_cards=UP_CARDS,
        legend=formatting.plain_legend(report.chart),
        full_legend=formatting.legend(report.chart),
        cells=_cells(report),
        dealer=tables.dealer_grid(dealer) if dealer else None,
        first_exceptions=_FIRST_EXCEPTIONS,
        most_exceptions=_MOST_EXCEPTIONS,
    )


def _tables(chart: Chart) -> dict[str, dict[str, list[str]]]:
    """The blocks of each of the chart's tables."""
    found: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for heading, rows in formatting.blocks(chart).items():
        found[table_and_hand(rows[0])[0]][heading] = rows
    return found


def _cells(report: ReportContents) -> dict[str, Any]:
    """The figures that the page shows for each cell, by a name such as "hard 16 against T"."""
    hands = _hands_by_cell(report)
    cells = {}
    for row, up in report.chart.codes:
        cell = report.chart.cell(row, up)
        cells[f"{row} against {up}"] = {
            "advice": in_words(cell.code),
            "best": cell.action,
            "margin": cell.margin and round(cell.margin, 6),
            "evs": _rounded_evs(cell.evs),
            "hands": [
                {"cards": _name_of(hand), "best": hand["best"], "evs": _rounded_evs(_evs_of(hand))}
                for hand in hands[row, up]
            ]
            if row in ROWS
            else None,
        }
    return cells


def _hands_by_cell(report: ReportContents) -> dict[Place, list[Record]]:
    """The two-card hands of each cell.

    A pair is also listed under its total's row, but only if no other two cards make that total.
    """
    hands: dict[Place, list[Record]] = defaultdict(list)
    pairs: dict[Place, list[Record]] = defaultdict(list)
    for hand in report.hands.records:
        own, *total = rows_of(parse_cards(hand["hand"]), report.game.rules)
        column = hole_column(hand["up"]) or column_of(Known(parse_cards(hand["up"])))
        hands[own, column].append(hand)
        if total:
            pairs[total[0], column].append(_without_split(hand))
    return defaultdict(list, pairs | hands)


def _name_of(hand: Record) -> str:
    """The player's cards, and the dealer's if their column is a total."""
    return f"{hand['hand']} v {hand['up']}" if "+" in hand["up"] else hand["hand"]


def _without_split(hand: Record) -> Record:
    hand = hand | {f"ev_{Action.SPLIT}": None}
    evs = _evs_of(hand)
    return hand | {"best": best_action(evs) if evs else None}


def _evs_of(hand: Record) -> dict[Action, float]:
    return {action: ev for action in ACTIONS if (ev := hand.get(f"ev_{action}")) is not None}


def _rounded_evs(evs: Mapping[Action, float]) -> list[tuple[Action, float]]:
    return [(action, round(ev, 6)) for action, ev in evs.items()]
