"""The options that commands share, and what they stand for."""

import io
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter, Token

import bjmath as bj
from bjmath.files.export import to_csv, to_json
from bjmath.files.writing import write_files
from bjmath.model.errors import InputError, quoted
from bjmath.model.questions import resolve
from bjmath.model.result import CONTEXT_COLUMNS, Result

if TYPE_CHECKING:
    from bjmath.game import Strategy


def _whole(_: type, tokens: Sequence[Token]) -> int:
    """cyclopts would round 0.75 to 1."""
    text = tokens[-1].value
    with suppress(ArithmeticError):
        if abs(number := Decimal(text)) < 10**30 and number == int(number):
            return int(number)
    raise InputError(f"it takes a whole number, not {quoted(text)}.")


Whole = Annotated[int, Parameter(converter=_whole)]
Format = Literal["table", "csv", "json"]

Exact = Annotated[bool, Parameter(help="Give fractions, from the rational checker.")]
Plot = Annotated[Path | None, Parameter(help="Also draw it: a .png, .svg or .pdf.")]
StrategyName = Annotated[str, Parameter(help="composition, basic, mimic, or a chart's file.")]

_NOT_TEXT = (".png", ".svg", ".pdf", ".jpg", ".jpeg", ".xls", ".xlsx", ".parquet", ".html")


def check_output(output: Path | None) -> None:
    """Refuse an ending that promises another kind of file than the text it would get."""
    if output and output.suffix.lower() in _NOT_TEXT:
        raise InputError(
            f"--output writes .csv, .json or plain text, not {output.suffix}: "
            "pictures come from --plot, and a web page from bjmath report"
        )


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class ShoeOptions:
    shoe: str | None = None
    """A shoe in place of the rules' decks, such as "A=3 8=6 T=12" or "A-T: 4 4 ... 16"."""

    remove: str | None = None
    """Cards that have left the shoe before the round, such as "5 5 A"."""

    at_count: tuple[str, float, float] | None = None
    """A shoe known by its count: the system, the running count and the cards left (hi-lo 6 156)."""

    def resolve(self, shorthand: str) -> tuple[bj.Rules, bj.Shoe]:
        rules, shoe = resolve(shorthand, None if self.shoe is None else bj.Shoe.parse(self.shoe))
        shoe = shoe.without(self.remove or "")
        if self.at_count:
            system, running, remaining = self.at_count
            shoe = shoe.at_count(system, running=running, remaining=remaining)  # type: ignore[arg-type]
        return rules, shoe


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class GameOptions(ShoeOptions):
    rules: str = "6D H17 DAS"
    """Shorthand such as "6D S17 DAS LS", or a preset's name."""

    def game(self) -> "bj.Game":
        rules, shoe = self.resolve(self.rules)
        return bj.Game(rules, shoe)

    def exact_or_not(self, exact: bool) -> "bj.Game | bj.RationalGame":
        return bj.RationalGame(*self.resolve(self.rules)) if exact else self.game()


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class OutputOptions:
    format: Format | None = None
    """By default a table, or CSV or JSON for an --output that ends in .csv or .json."""

    output: Path | None = None
    """A file to write in place of standard output."""

    def __post_init__(self) -> None:
        check_output(self.output)

    @property
    def chosen_format(self) -> Format:
        endings: dict[str, Format] = {".csv": "csv", ".json": "json"}
        return self.format or endings.get(
            self.output.suffix.lower() if self.output else "", "table"
        )

    def emit(
        self, *results: Result, shown: Sequence[Result] = (), columns: Sequence[str] = ()
    ) -> None:
        """Write `results`; in a table, `shown` takes their place if it is given.

        `columns` are the result's own, for the header of a CSV that has no rows.
        """
        file = io.StringIO() if self.output else sys.stdout
        if self.chosen_format == "table":
            from bjmath.report.terminal import draw

            draw(shown or results, file)
        elif self.chosen_format == "csv":
            records = [record for result in results for record in result.to_records()]
            file.write(to_csv(records, [*columns, *CONTEXT_COLUMNS] if columns else ()))
        else:
            file.write(to_json(results))
        if self.output and isinstance(file, io.StringIO):
            write_files({self.output: file.getvalue()})


USUAL_GAME, USUAL_SHOE, USUAL_OUTPUT = GameOptions(), ShoeOptions(), OutputOptions()


def read_strategy(
    text: str, names: Sequence[str] = ("composition", "basic", "mimic")
) -> "Strategy":
    """One of `names`, or the chart in a file."""
    if text.lower() in names:
        return text.lower()
    if not Path(text).suffix and not Path(text).exists():
        raise InputError(f"{text!r} is not a strategy: use {', '.join(names)} or a chart's file")
    chart = bj.Chart.read(text)
    for note in chart.notes:
        notice(note)
    return chart


def read_counting_strategy(text: str, names: Sequence[str]) -> "Strategy | bj.IndexChart":
    """As `read_strategy`, where the file may also have indices."""
    from bjmath.files.indices import has_indices

    if text.lower() not in names and Path(text).is_file() and has_indices(Path(text)):
        return bj.IndexChart.read(text)
    return read_strategy(text, names)


def check_plot(plot: Path | None) -> None:
    """Refuse a picture's ending before any work is done."""
    if plot is not None:
        from bjmath.report import plots

        plots.format_of(plot)


def notice(text: str) -> None:
    print(text, file=sys.stderr)
