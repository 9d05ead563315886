"""The options that several commands share, and the code that reads them and writes results."""

import io
import re
import sys
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, make_dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter, Token

import bjmath as bj
from bjmath.files.claims import will_write
from bjmath.files.export import to_csv, to_json
from bjmath.files.writing import write_files
from bjmath.model.counter.options import CutOptions, SeatOptions, TrueCountOptions, options_of
from bjmath.model.counts import CountMethod
from bjmath.model.errors import InputError, quoted
from bjmath.model.questions import has_spanish_decks
from bjmath.model.result import CONTEXT_COLUMNS, Result
from bjmath.model.rules.presets import PRESETS
from bjmath.model.typed_numbers import read_money, read_share, read_whole
from bjmath.questions.games import USUAL_RULES, rules_and_shoe


def _last(read: Callable[[str], Any]) -> Parameter:
    def convert(_: type, tokens: Sequence[Token]) -> Any:
        return read(tokens[-1].value)

    return Parameter(converter=convert)


def _each(read: Callable[[str], Any]) -> Parameter:
    def convert(_: type, tokens: Sequence[Token]) -> list[Any]:
        return [read(token.value) for token in tokens]

    return Parameter(converter=convert)


def flags_for(options: type, heading: str, repeated: Collection[str] = ()) -> Any:
    """The flags for a class of `model.counter_options`. One that is not given is None."""
    flags = []
    for name, (read, words, flag) in options_of(options).items():
        kind: Any = str if read in (str, str.lower) else int if read is read_whole else float
        kind, converter = (list[kind], _each(read)) if name in repeated else (kind, _last(read))
        shown = Parameter(
            name=f"--{flag or name}".replace("_", "-"), help=words, allow_leading_hyphen=read is str
        )
        flags.append((name, Annotated[kind | None, converter, shown], None))
    made = make_dataclass(options.__name__, flags, frozen=True, kw_only=True)
    made.__module__ = __name__  # cyclopts looks inside no class of the standard library.
    return Parameter(name="*", group=heading)(made)


Whole = Annotated[int, _last(read_whole)]
Share = Annotated[float, _last(read_share)]
Money = Annotated[float, _last(read_money)]
Times = Annotated[
    list[int] | None, _each(read_whole), Parameter(consume_multiple=(0, 1), allow_repeating=False)
]
"""An option whose number may be left out, and is then 1."""
Format = Literal["table", "csv", "json"]

Exact = Annotated[bool, Parameter(help="Give fractions, from the rational checker.")]
Plot = Annotated[Path | None, Parameter(help="Also draw it: a .png, .svg or .pdf.")]
StrategyName = Annotated[str, Parameter(help="composition, basic, mimic, or a chart's file.")]
SideBetNames = Annotated[
    list[str] | None, Parameter(help="A name such as 21+3, or a pay table's file; may be repeated.")
]
RampText = Annotated[str | None, Parameter(allow_leading_hyphen=True)]
BareRules = Annotated[str, Parameter(name="RULES", help='The same as --rules, as in "6D S17 LS".')]

_NOT_TEXT = (".png", ".svg", ".pdf", ".jpg", ".jpeg", ".xls", ".xlsx", ".parquet", ".html")


class DefaultRules(str):
    """A command's default rules, which can be told from the same text typed after --rules."""


def chosen_rules(bare: Sequence[str], option: str) -> str:
    """The rules of a command that takes them either as bare arguments or as --rules."""
    if not bare:
        return str(option)
    text = " ".join(bare)
    if not isinstance(option, DefaultRules):
        raise InputError(
            f"{quoted(text)} stands beside --rules: give the rules once, in quotes if they have "
            "spaces"
        )
    if len(bare) > 1 and len(text.split()) > len(bare):
        raise InputError(
            "give the rules as one argument; to compare games, use edge or count compare"
        )
    return text


def several_rules(bare: Sequence[str], options: Sequence[str] | None) -> list[str]:
    """The rules of each game, for a command that compares games.

    Bare arguments are several games if all have spaces or all name presets, and otherwise the words
    of one.
    """
    if not bare:
        return list(options or [USUAL_GAME.rules])
    if not options and (all(len(text.split()) > 1 for text in bare) or set(bare) <= set(PRESETS)):
        return list(bare)
    names_decks = [text for text in bare if re.fullmatch(r"(?i)\d+d", text)]
    if len(bare) > 1 and (len(" ".join(bare).split()) > len(bare) or len(set(names_decks)) > 1):
        raise InputError("give the rules as one argument; to compare games, repeat --rules")
    return [chosen_rules(bare, options[0] if options else USUAL_GAME.rules)]


def check_output(output: Path | None) -> None:
    """Refuse an output file whose ending, such as .png, is not that of a text file."""
    will_write(output)
    if output and output.suffix.lower() in _NOT_TEXT:
        raise InputError(
            f"--output writes .csv, .json or plain text, not {output.suffix}: "
            "pictures come from --plot, and a web page from bjmath report"
        )


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class ShoeOptions:
    """The options that replace or change the shoe."""

    shoe: str | None = None
    """A shoe in place of the rules' decks, such as "A=3 8=6 T=12" or "A-T: 4 4 ... 16"."""

    remove: list[str] | None = None
    """Cards that have left the shoe before the round, such as "5 5 A"; may be repeated."""

    at_count: tuple[str, float, float] | None = None
    """A shoe known by its count: the system, the running count and the cards left (hi-lo 6 156)."""

    def resolve(self, shorthand: str) -> tuple[bj.Rules, bj.Shoe]:
        """The rules that `shorthand` gives, and the shoe after these options are applied."""
        rules, shoe = rules_and_shoe(shorthand, self.shoe, self.remove or (), self.at_count)
        if shoe.count and self.at_count:
            spanish = has_spanish_decks(rules, shoe)
            notice_start_of_count(CountMethod(shoe.count.system, spanish=spanish))
        return rules, shoe


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class GameOptions(ShoeOptions):
    """The options that define a game: its rules and its shoe."""

    rules: str = DefaultRules(USUAL_RULES)
    """Shorthand such as "6D S17 DAS LS", or a preset's name."""

    def with_rules(self, bare: Sequence[str]) -> "GameOptions":
        """These options, with the rules that were given as bare arguments, if any were."""
        return replace(self, rules=chosen_rules(bare, self.rules))

    def game(self) -> "bj.Game":
        """The game that these options describe."""
        rules, shoe = self.resolve(self.rules)
        return bj.Game(rules, shoe)

    def engine_or_checker(self, exact: bool) -> "bj.Game | bj.RationalGame":
        """The game, computed by the rational checker if `exact` and otherwise by the engine."""
        return bj.RationalGame(*self.resolve(self.rules)) if exact else self.game()


CutFlags: Any = flags_for(CutOptions, "The cut card")
SeatFlags: Any = flags_for(SeatOptions, "The counter's seat")
TrueCountFlags: Any = flags_for(TrueCountOptions, "The count")


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class OutputOptions:
    """The options that say where results are written, and in what format."""

    format: Format | None = None
    """By default a table, or CSV or JSON for an --output that ends in .csv or .json."""

    output: Path | None = None
    """A file to write in place of standard output."""

    def __post_init__(self) -> None:
        check_output(self.output)

    @property
    def chosen_format(self) -> Format:
        """The format that was given, or else the one that the output file's ending implies."""
        endings: dict[str, Format] = {".csv": "csv", ".json": "json"}
        return self.format or endings.get(
            self.output.suffix.lower() if self.output else "", "table"
        )

    def emit(
        self, *results: Result, shown: Sequence[Result] = (), columns: Sequence[str] = ()
    ) -> None:
        """Write `results` in the chosen format.

        A table shows `shown` in their place, if it is given. `columns` names the result's own
        columns, so that a CSV with no rows still has a header.
        """
        file = io.StringIO() if self.output else sys.stdout
        if self.chosen_format == "table":
            from bjmath.report.terminal import print_results

            print_results(shown or results, file, plain=self.output is not None)
        elif self.chosen_format == "csv":
            records = [record for result in results for record in result.to_records()]
            file.write(to_csv(records, [*columns, *CONTEXT_COLUMNS] if columns else ()))
        else:
            file.write(to_json(results))
        if self.output and isinstance(file, io.StringIO):
            write_files({self.output: file.getvalue()})


USUAL_GAME, USUAL_SHOE, USUAL_OUTPUT = GameOptions(), ShoeOptions(), OutputOptions()
USUAL_CUT, USUAL_SEAT, USUAL_TRUE_COUNT = CutFlags(), SeatFlags(), TrueCountFlags()


def given_options(*groups: object) -> dict[str, Any]:
    """The options that have a value, as keyword arguments for the library."""
    return {k: value for group in groups for k, value in vars(group).items() if value is not None}


def notice_start_of_count(method: CountMethod) -> None:
    """Say that a running count starts at 0, since books start it lower."""
    if not (method.is_true_count or method.system.start):
        notice(
            f"{method.system} is not balanced for these decks, so all counts here are running "
            f'counts that start at 0. For another start, write, say, "{method.system} from -20", '
            f'and for a true count "{method.system} true".'
        )


def notice_shallow_cut(cut_card: int | None, shoe: bj.Shoe) -> None:
    """Say what a cut card means where it may have been counted from the back of the shoe."""
    if cut_card and cut_card < 0.4 * shoe.size:
        notice(
            f"--cut-card counts the cards dealt, so only {cut_card} of {shoe.size} are. To cut off "
            f"{cut_card}, give {shoe.size - cut_card}."
        )


def check_plot(plot: Path | None) -> None:
    """Refuse a plot's file if its format is unknown, before any work is done."""
    if plot is not None:
        from bjmath.report import plots

        plots.format_of(plot)
        will_write(plot)


def notice(text: str) -> None:
    """Print a message to standard error, which keeps it apart from the results."""
    print(text, file=sys.stderr)
