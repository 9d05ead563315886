"""A chart with indices as blocks for a wallet card, which the plot and the calculator draw."""

from itertools import groupby
from typing import NamedTuple

from bjmath.model.cards import UP_CARDS
from bjmath.model.indexed import HOW_TO_READ_MARKS, IndexChart
from bjmath.report.formatting import blocks, game_name, legend, row_label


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
        runs = [[name] for name in names]
        if not names[0].startswith("pair"):
            runs = [list(run) for _, run in groupby(names, cells)]
        labels = ("\N{EN DASH}".join(dict.fromkeys(map(row_label, (n[0], n[-1])))) for n in runs)
        rows = [CardRow(label, cells(run[0])) for label, run in zip(labels, runs, strict=True)]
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
    return f"{name}: {plays.name}", [*lines, "In a mark, D is double and R surrender."]
