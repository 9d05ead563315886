"""A counter's options, declared once for the library, the commands and the server."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple, TypeVar

from bjmath.model.counter.ramp import RampLike
from bjmath.model.counter.seat import HandsLike
from bjmath.model.counts import Rounding
from bjmath.model.errors import concerning, positive_number
from bjmath.model.typed_numbers import read_money, read_number, read_share, read_whole

Function = TypeVar("Function", bound=Callable[..., Any])


class Option(NamedTuple):
    """How an option is typed and explained."""

    read: Callable[[str], Any]
    help: str
    flag: str = ""
    """Its name in a command and in a query, where that is not the field's."""


@dataclass(frozen=True, kw_only=True)
class CutOptions:
    """Where the cut card is."""

    penetration: Annotated[
        float | None, Option(read_share, "The share of the shoe that is dealt.")
    ] = None
    decks_cut: Annotated[
        float | None, Option(read_number, "In its place, the decks behind the cut card.")
    ] = None
    cut_card: Annotated[
        int | None, Option(read_whole, "In its place, the cards dealt before the shuffle.")
    ] = None


@dataclass(frozen=True, kw_only=True)
class SeatOptions:
    """The counter's seat, among players who flat-bet with basic strategy."""

    others: Annotated[int, Option(read_whole, "The other players, 0 to 6.")] = 0
    hands: Annotated[
        HandsLike | None,
        Option(str, 'How many hands to play from each count up, such as "3=2". By default one.'),
    ] = None
    enter_at: Annotated[
        int | None, Option(read_whole, "Watch each shoe until the count is this or more.")
    ] = None
    leave_at: Annotated[
        int | None, Option(read_whole, "Stop playing, and watch, when the count is this or less.")
    ] = None


@dataclass(frozen=True, kw_only=True)
class BetOptions:
    """What the counter can bet, and to what end."""

    table_min: Annotated[float | None, Option(read_money, "The least bet on a hand.", "min")] = None
    table_max: Annotated[float | None, Option(read_money, "The most on a hand.", "max")] = None
    chip: Annotated[
        float | None,
        Option(
            read_money,
            "Bets above the least are multiples of this. By default, the largest in both limits.",
        ),
    ] = None
    ramp: Annotated[
        RampLike | None,
        Option(str, 'Your own bets in place of the best, such as "1=15 2=50 3=100", or a file.'),
    ] = None
    bankroll: Annotated[
        float | None,
        Option(
            read_money,
            "For the risk of ruin and the certainty equivalent. The best bets keep within Kelly.",
        ),
    ] = None
    risk: Annotated[
        float | None,
        Option(
            read_share,
            "Win the most within this risk of ruin, such as 0.05, in place of the highest SCORE.",
        ),
    ] = None
    rounds_per_hour: Annotated[
        float,
        Option(read_number, "The rounds dealt in an hour, played or watched. By default 100."),
    ] = 100
    hours: Annotated[
        float | None,
        Option(read_number, "A trip's length, for its ruin and the range of its win."),
    ] = None


@dataclass(frozen=True, kw_only=True)
class TrueCountOptions:
    """How a true count is worked out."""

    rounding: Annotated[
        Rounding | None,
        Option(str.lower, "floor (the default), truncate or round, to make the count whole."),
    ] = None
    deck_step: Annotated[
        float | None,
        Option(
            read_number,
            "Decks are estimated to the nearest 1, 0.5 (the default) or 0.25, or with 0 exactly.",
        ),
    ] = None


@dataclass(frozen=True, kw_only=True)
class CounterOptions(TrueCountOptions, BetOptions, SeatOptions, CutOptions):
    """All the options of a counter's report."""


def checked_pace(rounds_per_hour: object) -> float:
    """The rounds dealt in an hour."""
    with concerning("rounds_per_hour"):
        return positive_number(rounds_per_hour, "the rounds an hour", 10**4)


def options_of(group: type) -> dict[str, Option]:
    """The options of one of these classes, by their fields' names."""
    parameters = inspect.signature(group).parameters
    return {name: each.annotation.__metadata__[0] for name, each in parameters.items()}


def with_counter_options(function: Function) -> Function:
    """Spell out the function's `**options` in its signature and its docstring, for `help`."""
    signature = inspect.signature(function)
    *named, _options = signature.parameters.values()
    options = (
        each.replace(annotation=each.annotation.__origin__)
        for each in inspect.signature(CounterOptions).parameters.values()
    )
    positional = [each for each in named if each.kind is not each.KEYWORD_ONLY]
    parameters = [*positional, *options, *named[len(positional) :]]
    function.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    lines = (f"    {name}: {each.help}" for name, each in options_of(CounterOptions).items())
    function.__doc__ = "\n".join([inspect.getdoc(function) or "", *lines])
    return function
