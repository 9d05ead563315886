"""A chart with indices as blocks for a wallet card, which the plot and the calculator draw."""

from typing import NamedTuple

from bjmath.model.cards import UP_CARDS
from bjmath.model.indexed import HOW_TO_READ_MARKS, IndexChart
from bjmath.report.formatting import alike_rows, blocks, game_name, legend, run_label


class CardRow(NamedTuple):
    """A label, and for each up-card the chart's code and then any marks."""

    label: str
    cells: list[list[str]]


def card_blocks(plays: IndexChart, most_rows: int) -> list[tuple[str, list[CardRow]]]:
    """Each heading and its rows. Totals that play alike share a row, and a long block is parted."""
    marks, codes, found = plays.card().marks, plays.chart.codes, []

    def cells(row: str) -> list[list[str]]:
        return [[codes[row, up], *marks.get((row, up), ())] for up in UP_CARDS]

    for heading, names in blocks(plays.chart).items():
        runs = alike_rows(names, lambda row: str(cells(row)))
        rows = [CardRow(run_label(run), cells(run[0])) for run in runs]
        size = -(-len(rows) // -(-len(rows) // most_rows))
        found += [(heading, rows[first : first + size]) for first in range(0, len(rows), size)]
    return found


def card_words(plays: IndexChart) -> tuple[str, list[str]]:
    """The card's title, and the sentences that give its rules and count and explain its cells."""
    card = plays.card()
    stated = card.context.columns() if card.context else {}
    name = (card.context and game_name(card.context.rules)) or "Blackjack"
    game = [f"{stated['rules']}; {stated['shoe']}."] if stated else []
    method = plays.method.in_shoe(card.context.shoe.counts) if card.context else plays.method
    start = f" The running count starts at {method.start:g}." if method.start else ""
    meanings = ". ".join(f"{code}: {words}" for code, words in legend(plays.chart).items())
    lines = [*game, f"Count: {method}.{start}", card.insurance, HOW_TO_READ_MARKS, f"{meanings}."]
    marks = "In a mark, D is double and R surrender."
    return f"{name}: {plays.name}", [*lines, marks, *plays.chart._instructions()]
