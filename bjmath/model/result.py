"""The base class of every result, and the context that says which game a result is about."""

import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Rational
from typing import Any

from bjmath.model import hooks
from bjmath.model.rules import Rules, shorthand
from bjmath.model.rules.describing import describe_games
from bjmath.model.shoe import Shoe

Record = dict[str, Any]

CONTEXT_COLUMNS = ("rules", "shoe", "strategy", "given")
_LINE_WIDTH = 100


@dataclass(frozen=True)
class Context:
    """The game that a figure belongs to, and what the figure is conditioned on."""

    rules: Rules
    shoe: Shoe
    strategy: str
    given: str

    def columns(self) -> dict[str, str]:
        """The context as text, under the names in `CONTEXT_COLUMNS`.

        The rules leave out their number of decks if the shoe is not that many full decks.
        """
        values = dict(vars(self.rules))
        if self.shoe != self.rules.full_shoe:
            del values["decks"]
        return {
            "rules": shorthand.format_rules(values),
            "shoe": str(self.shoe),
            "strategy": self.strategy,
            "given": self.given,
        }

    def __str__(self) -> str:
        return "\n".join(context_lines(self.columns()))


class Result:
    """An answer that prints as a table, shows as one in Jupyter, and gives its rows as records.

    A subclass defines `title` and `_rows`. The methods with an underscore are for subclasses and
    for bjmath's own writers, not for users.
    """

    context: Context | None

    @property
    def title(self) -> str:
        """The heading over the table."""
        raise NotImplementedError

    def _rows(self) -> list[Record]:
        """The rows for CSV and JSON, without the context's columns."""
        raise NotImplementedError

    def _shown_rows(self) -> list[Record]:
        """The rows of the printed table, where they differ from `_rows`."""
        return self._rows()

    def _remarks(self) -> list[str]:
        """Lines to print under the table."""
        return []

    def to_records(self) -> list[Record]:
        """One dict a row, ready for pandas or polars. Each states the rules and the shoe."""
        context = self.context.columns() if self.context else {}
        return [row | context for row in self._rows()]

    def plot(self, path: hooks.FilePath | None = None, **options: Any) -> Any:
        """This result as a matplotlib `Figure`. A .png, .svg or .pdf `path` also saves it."""
        return hooks.plot(self, path, **options)

    def __str__(self) -> str:
        return hooks.result_text(self)

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return hooks.result_html(self)


@dataclass(frozen=True, repr=False)
class Listing(Result):
    """A general-purpose result, made of a heading, ready rows and notes."""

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
    """The column `name` for a number. A fraction also gets a column `name_exact`."""
    if isinstance(value, Rational):
        return {name: float(value), f"{name}_exact": str(value)}
    return {name: value}


def lines_in_words(rule_sets: Iterable[str]) -> list[str]:
    """The lines that say in words what the shorthand of one or more games says."""
    games = [Rules.parse(text) for text in dict.fromkeys(rule_sets) if text]
    words = f"In words: {describe_games(games)}" if games else ""
    return textwrap.wrap(words, _LINE_WIDTH, subsequent_indent="  ", break_on_hyphens=False)


def context_lines(columns: Mapping[str, str]) -> list[str]:
    """A line such as "Shoe: 6 decks" for each of a context's columns."""
    return [f"{name.title()}: {text}" for name, text in columns.items()]
