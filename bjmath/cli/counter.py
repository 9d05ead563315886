"""`bjmath count report` and `count compare`: what a game is worth to a counter, in money."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

import bjmath as bj
from bjmath.cli import INTERRUPTED
from bjmath.cli.options import (
    USUAL_GAME,
    USUAL_OUTPUT,
    USUAL_SEAT,
    USUAL_SHOE,
    BareRules,
    GameOptions,
    OutputOptions,
    Plot,
    RampText,
    SeatOptions,
    ShoeOptions,
    Whole,
    Wholes,
    check_plot,
    given_options,
    notice,
    notice_shallow_cut,
    notice_start_of_count,
    several_rules,
)
from bjmath.cli.quantities import Amounts, Money, Share, Shares
from bjmath.cli.sampling import Seed, read_rounds
from bjmath.cli.strategies import read_counting_strategy
from bjmath.files.claims import will_write
from bjmath.files.writing import write_files
from bjmath.model.book_plays import names_indices
from bjmath.model.counts import Rounding
from bjmath.model.errors import InputError
from bjmath.model.table_limits import checked_seed
from bjmath.report.terminal import progress_bar, share_bar

CountingStrategy = Annotated[
    str, Parameter(help="basic, composition, indices (all), i18, fab4, i18+fab4, or a file.")
]


@Parameter(name="*", group="Bets")
@dataclass(frozen=True, kw_only=True)
class BetOptions:
    """The options that say what the counter can bet, and to what end."""

    table_min: Annotated[Money | None, Parameter(name="--min")] = None
    """The least bet on a hand."""

    table_max: Annotated[Money | None, Parameter(name="--max")] = None
    """The greatest bet on a hand."""

    chip: Money | None = None
    """Bets above the least are multiples of this. By default, the largest in both limits."""

    ramp: RampText = None
    """Your own bets in place of the best, such as "1=15 2=50 3=100", or a table's file."""

    bankroll: Money | None = None
    """For the risk of ruin and the certainty equivalent. The best bets keep within Kelly."""

    risk: Share | None = None
    """Win the most within this risk of ruin, such as 0.05. By default, seek the highest SCORE."""

    rounds_per_hour: float = 100
    """The rounds dealt in an hour, played or watched."""


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class TrueCountOptions:
    """The options that say how a true count is worked out."""

    rounding: Rounding | None = None
    """How a true count becomes a whole number. By default floor."""

    deck_step: float | None = None
    """Decks are estimated to the nearest 1, 0.5 (the default) or 0.25, or with 0 to the card."""


@Parameter(name="*", group="Bets")
@dataclass(frozen=True, kw_only=True)
class BetsAtEachTable(BetOptions):
    """As `BetOptions`, where each game of a comparison may have its own bets and pace."""

    table_min: Annotated[Amounts, Parameter(name="--min")] = None  # type: ignore[assignment]
    """The least bet on a hand."""

    table_max: Annotated[Amounts, Parameter(name="--max")] = None  # type: ignore[assignment]
    """The greatest bet on a hand."""

    ramp: Annotated[list[str] | None, Parameter(allow_leading_hyphen=True)] = None  # type: ignore[assignment]
    """Your own bets in place of the best, such as "1=15 2=50 3=100", or a table's file."""

    rounds_per_hour: list[float] | None = None  # type: ignore[assignment]
    """The rounds dealt in an hour, played or watched. By default 100, or by table size."""


@Parameter(name="*", group="The counter's seat")
@dataclass(frozen=True, kw_only=True)
class SeatAtEachTable(SeatOptions):
    """As `SeatOptions`, where each game of a comparison may have its own number of players."""

    others: Wholes = None  # type: ignore[assignment]
    """The other players, 0 to 6."""


_USUAL_BETS, _USUAL_TRUE_COUNT = BetOptions(), TrueCountOptions()
_USUAL_BETS_AT_EACH, _USUAL_SEATS = BetsAtEachTable(), SeatAtEachTable()


def report(
    *bare_rules: BareRules,
    system: str | None = None,
    strategy: CountingStrategy = "basic",
    penetration: Share | None = None,
    decks_cut: float | None = None,
    cut_card: Whole | None = None,
    page: Path | None = None,
    plot: Plot = None,
    simulate: str | None = None,
    seed: Seed = None,
    seat: SeatOptions = USUAL_SEAT,
    bets: BetOptions = _USUAL_BETS,
    true_count: TrueCountOptions = _USUAL_TRUE_COUNT,
    game_options: GameOptions = USUAL_GAME,
    out: OutputOptions = USUAL_OUTPUT,
) -> int:
    """What a game is worth to a counter: the best bets, the win an hour, SCORE and the risk.

    Args:
        system: hi-lo (default), another name such as zen or "ko from -20", tags, or their file.
        penetration: The share of the shoe that is dealt. By default 0.75.
        decks_cut: In place of --penetration, the decks behind the cut card.
        cut_card: In place of --penetration, the cards dealt before the shuffle.
        page: Also write a web page with plots, to this .html file.
        simulate: Also check the report with so many simulated rounds, such as 1e8.
    """
    game_options = game_options.with_rules(bare_rules)
    check_plot(plot)
    if page and page.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--page needs a file that ends in .html, not {page}")
    will_write(page)
    if simulate is None and seed is not None:
        raise InputError("--seed is for --simulate: add that, or drop it")
    rounds, seed = None if simulate is None else read_rounds(simulate), checked_seed(seed)
    played = _read_strategy(strategy, game_options, system, true_count)
    cut: dict[str, Any] = {"penetration": penetration, "decks_cut": decks_cut, "cut_card": cut_card}
    with share_bar("Counts") as progress:
        options: dict[str, Any] = (
            cut | given_options(seat, bets, true_count) | {"progress": progress}
        )
        found = bj.counter_report(game_options.game(), system, played, **options)
    notice_shallow_cut(cut_card, found.context.shoe)
    notice_start_of_count(found.method)
    run = None
    if rounds:
        with progress_bar("Dealing", rounds) as progress:
            run = found.simulate(rounds, seed, progress=progress)
    if plot:
        found.plot(plot)
    if page:
        write_files({page: bj.counter_page(found, run)})
        notice(f"Wrote {page}")
    out.emit(found.by_count, found, *([run] if run else []))
    return INTERRUPTED if run and run.interrupted else 0


def compare(
    *bare_rules: BareRules,
    rules: list[str] | None = None,
    system: list[str] | None = None,
    strategy: CountingStrategy = "basic",
    penetration: Shares = None,
    decks_cut: list[float] | None = None,
    cut_card: Wholes = None,
    seat: SeatAtEachTable = _USUAL_SEATS,
    bets: BetsAtEachTable = _USUAL_BETS_AT_EACH,
    true_count: TrueCountOptions = _USUAL_TRUE_COUNT,
    shoe: ShoeOptions = USUAL_SHOE,
    out: OutputOptions = USUAL_OUTPUT,
) -> None:
    """The report's figures for several games, systems or penetrations, side by side.

    With several games, give the cut card, --min, --max, --ramp, --others and --rounds-per-hour once
    for all the games, or once for each in their order.

    Args:
        rules: Shorthand or a preset's name; may be repeated. By default 6D H17 DAS.
        system: A name, tags or their file; may be repeated.
        penetration: The share of the shoe that is dealt; may be repeated.
        decks_cut: The decks behind the cut card; may be repeated.
        cut_card: The cards dealt before the shuffle; may be repeated.
    """
    tables = [GameOptions(**vars(shoe), rules=text) for text in several_rules(bare_rules, rules)]
    first_system = system[0] if system else None
    played = [_read_strategy(strategy, table, first_system, true_count) for table in tables]
    with share_bar("Reports") as progress:
        compared = bj.compare_counters(
            [table.game() for table in tables],
            system or (),
            played,
            penetrations=penetration or (),
            decks_cut=decks_cut or (),
            cut_cards=cut_card or (),
            progress=progress,
            **given_options(seat, bets, true_count),
        )
    for each in compared.reports:
        if each.cut_card in (cut_card or ()):
            notice_shallow_cut(each.cut_card, each.context.shoe)
    for method in dict.fromkeys(each.method for each in compared.reports):
        notice_start_of_count(method)
    out.emit(compared)


def _read_strategy(
    text: str, game_options: GameOptions, system: str | None, true_count: TrueCountOptions
) -> Any:
    """The strategy, or the name of indices that each report finds for its own count and cut."""
    if names_indices(text):
        return text
    names = ("basic", "composition", "mimic")
    return read_counting_strategy(text, names, game_options, system=system, **vars(true_count))
