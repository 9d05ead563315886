"""A chart laid out as the blocks of a card, for the screen and for the wallet."""

from itertools import groupby
from typing import Any

from bjmath.game import Game
from bjmath.model.cards import UP_CARDS
from bjmath.model.chart import Chart
from bjmath.model.chart.codes import in_words
from bjmath.model.chart.tables import column_heading, column_label
from bjmath.model.indexed import IndexChart
from bjmath.report import formatting
from bjmath.report.index_card import card_blocks, card_words

_MARKED_ROWS_IN_A_PANEL = 10


def card_of(game: Game) -> dict[str, Any]:
    """Basic strategy's blocks, and the words that go with them."""
    chart = game.chart()
    return {
        "name": formatting.game_name(game.rules) or "Blackjack",
        "blocks": _blocks(chart),
        "legend": formatting.legend(chart),
        "instructions": chart._instructions(),
        "insurance": _insurance_advice(game),
    }


def index_card_of(plays: IndexChart) -> dict[str, Any]:
    """The blocks of a chart with its indices in the cells, and the words that go with them."""
    title, words = card_words(plays)
    blocks = [
        {
            "heading": heading,
            "columns": list(map(column_label, UP_CARDS)),
            "rows": [
                {"label": label, "cells": [{"lines": lines} for lines in cells]}
                for label, cells in rows
            ],
        }
        for heading, rows in card_blocks(plays, _MARKED_ROWS_IN_A_PANEL)
    ]
    return {"title": title, "words": words, "blocks": blocks}


def _blocks(chart: Chart) -> list[dict[str, Any]]:
    """Each kind of column, such as the dealer's exposed soft totals, has blocks of its own."""
    parts = groupby(chart.columns, column_heading)
    return [
        {
            "heading": heading
            + (kind and f", {kind[0].lower()}{kind[1:]}".replace("the dealer's ", "")),
            "columns": list(map(column_label, columns)),
            "rows": [
                {
                    "label": formatting.row_label(row),
                    "cells": [_cell(chart, row, c) for c in columns],
                }
                for row in rows
            ],
        }
        for kind, columns in [(kind, list(part)) for kind, part in parts]
        for heading, rows in formatting.blocks(chart).items()
    ]


def _cell(chart: Chart, row: str, column: str) -> dict[str, Any]:
    code = chart._cells[row, column]
    if isinstance(code, int):
        return {"points": code}
    lines = formatting.code_lines(code)
    return {"hand": row, "up": column, "lines": lines, "advice": in_words(code)}


def _insurance_advice(game: Game) -> str:
    if not (game.rules.offers_insurance and game.shoe["A"]):
        return "This game has no insurance."
    if game.rules.hole_groups:
        return "Take insurance when over a third of the cards in the hole card's group are tens."
    if (ev := game.insurance()) > 0:
        return f"Take insurance: off the top it wins {ev:.1%} of the insurance bet."
    return f"Decline insurance: off the top it loses {-ev:.1%} of the insurance bet."
