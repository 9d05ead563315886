"""What every result has: a statement of what it is about, and its rows."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Rational
from typing import TYPE_CHECKING, Any

from bjmath.model import shorthand
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Record = dict[str, Any]

CONTEXT_COLUMNS = ("rules", "shoe", "strategy", "given")


@dataclass(frozen=True)
class Context:
    """The game that a figure belongs to, and what the figure is conditioned on."""

    rules: Rules
    shoe: Shoe
    strategy: str
    given: str

    def columns(self) -> dict[str, str]:
        values = dict(vars(self.rules))
        decks = self.rules.decks
        if self.shoe != (Shoe.decks(decks) if decks else Shoe.infinite()):
            del values["decks"]
        return {
            "rules": shorthand.format_rules(values),
            "shoe": str(self.shoe),
            "strategy": self.strategy,
            "given": self.given,
        }

    def __str__(self) -> str:
        return "\n".join(_stated(self.columns()))


class Result:
    """Prints as a table, shows as one in Jupyter, and gives its rows as records.

    The methods with an underscore are for subclasses and for bjmath's own writers, not for users.
    """

    context: Context | None

    @property
    def title(self) -> str:
        raise NotImplementedError

    def _rows(self) -> list[Record]:
        """The result's own columns."""
        raise NotImplementedError

    def _shown_rows(self) -> list[Record]:
        """The rows for a reader, where they differ from those for a program."""
        return self._rows()

    def _remarks(self) -> list[str]:
        """Lines to print under the table."""
        return []

    def to_records(self) -> list[Record]:
        """One dict a row, ready for pandas or polars. Each states the rules and the shoe."""
        context = self.context.columns() if self.context else {}
        return [row | context for row in self._rows()]

    def plot(self, path: str | os.PathLike[str] | None = None, **options: Any) -> "Figure":
        """This result's picture. A `path` that ends in .png, .svg or .pdf also saves it."""
        from bjmath.report.plots import plot

        return plot(self, path, **options)

    def _layout(self) -> tuple[list[str], list[Record]]:
        """The lines of context that all rows share, and the rows, led by the rest of theirs."""
        rows = self._shown_rows()
        if not rows or "shoe" not in rows[0]:
            return str(self.context or "").splitlines(), rows
        shared, own = self.context.columns() if self.context else {}, {}
        for name in CONTEXT_COLUMNS:
            texts = [row.get(name, "") for row in rows]
            if len(set(texts)) > 1:
                own[name] = texts
            elif texts[0]:
                shared[name] = texts[0]
        if "rules" in own:
            shared["rules"], own["rules"] = _factored(own["rules"])
        return _stated({name: shared[name] for name in CONTEXT_COLUMNS if shared.get(name)}), [
            {name: texts[index] for name, texts in own.items()}
            | {name: value for name, value in row.items() if name not in CONTEXT_COLUMNS}
            for index, row in enumerate(rows)
        ]

    def __str__(self) -> str:
        context, rows = self._layout()
        table = ["  ".join(cells).rstrip() for cells in aligned(text_grid(rows))]
        return "\n".join([self.title, *context, "", *table, *self._remarks()])

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        from html import escape

        def row(tag: str, cells: Sequence[str]) -> str:
            return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

        context, rows = self._layout()
        header, *body = text_grid(rows) or [[]]
        notes = [*context, *self._remarks()]
        return (
            f"<table><caption>{escape(self.title)}</caption>{row('th', header)}"
            f"{''.join(row('td', cells) for cells in body)}</table>"
            f"<p><small>{'<br>'.join(map(escape, notes))}</small></p>"
        )


@dataclass(frozen=True, repr=False)
class Listing(Result):
    """A result that is nothing but its rows."""

    heading: str
    records: tuple[Record, ...]
    context: Context | None = None
    notes: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return self.heading

    def _rows(self) -> list[Record]:
        return [dict(record) for record in self.records]

    def _remarks(self) -> list[str]:
        return list(self.notes)


def figure(name: str, value: Any) -> Record:
    """A figure's column, and beside a rational one a column with the fraction itself."""
    if isinstance(value, Rational):
        return {name: float(value), f"{name}_exact": str(value)}
    return {name: value}


def show(value: Any) -> str:
    """A value as a reader wants it."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Integral):
        return f"{int(value):,}"
    if isinstance(value, float):
        return f"{value:.6f}" if value == 0 or abs(value) >= 1e-4 else f"{value:.3e}"
    return str(value)


def text_grid(rows: Sequence[Record]) -> list[list[str]]:
    """A header and the rows under it, as text."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    header = [name.replace("_", " ") for name in names]
    return [header, *([show(row.get(name)) for name in names] for row in rows)] if rows else []


def aligned(grid: list[list[str]]) -> list[list[str]]:
    """Each cell padded to its column's width: words to the left, figures to the right."""
    columns = []
    for index, column in enumerate(zip(*grid, strict=True)):
        words = index == 0 or all(re.match(r"[a-z]|.* |$", cell) for cell in column[1:])
        width = max(map(len, column))
        columns.append([cell.ljust(width) if words else cell.rjust(width) for cell in column])
    return [list(row) for row in zip(*columns, strict=True)]


def _stated(context: dict[str, str]) -> list[str]:
    return [f"{name.title()}: {text}" for name, text in context.items()]


def _factored(rule_sets: list[str]) -> tuple[str, list[str]]:
    """The tokens that all these rules share, and each one's others, which then stand out."""
    tokens = [rules.split() for rules in rule_sets]
    shared = [token for token in tokens[0] if all(token in each for each in tokens)]
    own = [" ".join(token for token in each if token not in shared) for each in tokens]
    return f"{' '.join(shared)}, and each row's own" if shared else "", own
