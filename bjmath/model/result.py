"""What every result has: a statement of what it is about, and its rows."""

import os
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
            "rules": shorthand.write(values),
            "shoe": str(self.shoe),
            "strategy": self.strategy,
            "given": self.given,
        }

    def __str__(self) -> str:
        return "\n".join(f"{name.title()}: {text}" for name, text in self.columns().items())


class Result:
    """Prints as a table, shows as one in Jupyter, and gives its rows as records."""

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

    def __str__(self) -> str:
        head = [self.title, *([str(self.context)] if self.context else [])]
        return "\n".join([*head, "", *_aligned(text_grid(self._shown_rows())), *self._remarks()])

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        from html import escape

        def row(tag: str, cells: Sequence[str]) -> str:
            return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

        header, *body = text_grid(self._shown_rows()) or [[]]
        notes = [*str(self.context or "").splitlines(), *self._remarks()]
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


def _aligned(grid: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    return [
        "  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip()
        for first, *rest in grid
    ]
