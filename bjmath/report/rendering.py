"""A result as a table of plain text or of HTML, for `print`, the terminal and Jupyter."""

import re
from collections.abc import Sequence
from html import escape
from textwrap import wrap

from tabulate import tabulate

from bjmath.files.display import format_value, printable
from bjmath.model.chart import Chart
from bjmath.model.chart.tables import PrintedTable, printed_tables
from bjmath.model.result import CONTEXT_COLUMNS, Record, Result, context_lines, lines_in_words

# A cell that starts with a small letter, holds a space or is empty is words, not a figure.
_WORDS = re.compile(r"[a-z]|.* |$")
_TERMINAL_WIDTH = 80


def result_text(result: Result) -> str:
    """What `str(result)` gives: the title, the context, the table and the remarks."""
    context, rows = context_and_rows(result)
    lines = [result.title, *context]
    for heading, records in tables_of(result, rows):
        lines += ["", *filter(None, [heading]), *text_table(cell_grid(records))]
    return "\n".join([*lines, *remark_lines(result)])


def result_html(result: Result) -> str:
    """What Jupyter shows: a table under the title, then the context and the remarks."""
    context, rows = context_and_rows(result)
    html, title = "", result.title
    for heading, records in tables_of(result, rows):
        table = "<table></table>"
        if grid := cell_grid(records):
            table = tabulate(grid, "firstrow", "html", disable_numparse=True, stralign=None)
        caption, title = escape(": ".join(filter(None, (title, heading)))), ""
        html += f"<table><caption>{caption}</caption>{table.removeprefix('<table>')}"
    notes = "<br>".join(map(escape, [*context, *result._remarks()]))
    return f"{html}<p><small>{notes}</small></p>"


def tables_of(result: Result, rows: list[Record]) -> list[PrintedTable]:
    """The result's `rows` as one table with no heading, or else a chart's tables."""
    return printed_tables(result._cells) if isinstance(result, Chart) else [PrintedTable("", rows)]


def remark_lines(result: Result) -> list[str]:
    """The lines under the tables. A variant's chart has much to explain, so that is wrapped."""
    remarks = result._remarks()
    if not isinstance(result, Chart) or result.is_classic:
        return remarks
    legend, *others = remarks
    # The legend breaks only between codes, since "double, else" alone would read as a meaning.
    whole = "; ".join(part.replace(" ", "\0") for part in legend.split("; "))
    lines = [line.replace("\0", " ") for line in wrap(whole, _TERMINAL_WIDTH)]
    others = [
        line for each in others for line in wrap(each, _TERMINAL_WIDTH, subsequent_indent="  ")
    ]
    return ["", *lines, *others]


def context_and_rows(result: Result) -> tuple[list[str], list[Record]]:
    """The lines of context that hold for every row, and the rows to show under them.

    Where the rows are about different games, the context that differs becomes their first columns.
    """
    rows = result._shown_rows()
    if not rows or "shoe" not in rows[0]:
        words = lines_in_words([str(result.context.rules)] if result.context else [])
        return [*str(result.context or "").splitlines(), *words], rows
    shared = result.context.columns() if result.context else {}
    differing = {}
    for name in CONTEXT_COLUMNS:
        texts = [row.get(name, "") for row in rows]
        if len(set(texts)) > 1:
            differing[name] = texts
        elif texts[0]:
            shared[name] = texts[0]
    words = lines_in_words(differing.get("rules", [shared.get("rules", "")]))
    if "rules" in differing:
        shared["rules"], differing["rules"] = _split_off_shared_rules(differing["rules"])
    lines = context_lines({name: shared[name] for name in CONTEXT_COLUMNS if shared.get(name)})
    return [*lines, *words], [
        {name: texts[index] for name, texts in differing.items()}
        | {name: value for name, value in row.items() if name not in CONTEXT_COLUMNS}
        for index, row in enumerate(rows)
    ]


def cell_grid(rows: Sequence[Record]) -> list[list[str]]:
    """The header and then each row, as text. With no rows there is no header either."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    header = [name.replace("_", " ") for name in names]
    body = [[format_value(row.get(name)) for name in names] for row in rows]
    return [list(map(printable, cells)) for cells in (header, *body)] if rows else []


def text_table(grid: list[list[str]]) -> list[str]:
    """A line for each row of `grid`, with words aligned to the left and figures to the right."""
    if not grid:
        return []
    sides = [
        "left" if index == 0 or all(map(_WORDS.match, column[1:])) else "right"
        for index, column in enumerate(zip(*grid, strict=True))
    ]
    # The header goes in as an ordinary row, because tabulate would widen a header's column.
    return tabulate(grid, tablefmt="plain", disable_numparse=True, colalign=sides).split("\n")


def _split_off_shared_rules(rule_sets: list[str]) -> tuple[str, list[str]]:
    """A heading with the tokens that all the rule sets share, and each set's other tokens."""
    tokens = [rules.split() for rules in rule_sets]
    shared = [token for token in tokens[0] if all(token in each for each in tokens)]
    own = [" ".join(token for token in each if token not in shared) for each in tokens]
    return f"{' '.join(shared)}, and each row's own" if shared else "", own
