"""`bjmath count report` and `count compare`: what a game is worth to a counter, in money."""

from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

import bjmath as bj
from bjmath.cli import INTERRUPTED
from bjmath.cli.options import (
    USUAL_CUT,
    USUAL_GAME,
    USUAL_OUTPUT,
    USUAL_SEAT,
    USUAL_SHOE,
    USUAL_TRUE_COUNT,
    BareRules,
    CutFlags,
    GameOptions,
    OutputOptions,
    Plot,
    SeatFlags,
    ShoeOptions,
    TrueCountFlags,
    check_plot,
    flags_for,
    given_options,
    notice,
    notice_shallow_cut,
    notice_start_of_count,
    several_rules,
)
from bjmath.cli.sampling import Seed, read_rounds
from bjmath.cli.strategies import read_counting_strategy
from bjmath.files.claims import will_write
from bjmath.files.writing import write_files
from bjmath.model.counter.book_plays import names_indices
from bjmath.model.counter.options import BetOptions, CutOptions, SeatOptions, options_of
from bjmath.model.errors import InputError
from bjmath.model.questions.table import checked_seed
from bjmath.report.terminal import progress_bar, share_bar

CountingStrategy = Annotated[
    str, Parameter(help="basic, composition, indices (all), i18, fab4, i18+fab4, or a file.")
]


BetFlags: Any = flags_for(BetOptions, "Bets")
# In a comparison, each game may have its own.
Cuts: Any = flags_for(CutOptions, "The cut card", options_of(CutOptions))
Seats: Any = flags_for(SeatOptions, "The counter's seat", ["others"])
Bets: Any = flags_for(BetOptions, "Bets", ["table_min", "table_max", "ramp", "rounds_per_hour"])
_USUAL_BETS, _NO_CUTS, _NO_SEATS, _NO_BETS = BetFlags(), Cuts(), Seats(), Bets()


def report(
    *bare_rules: BareRules,
    system: str | None = None,
    strategy: CountingStrategy = "basic",
    page: Path | None = None,
    plot: Plot = None,
    simulate: str | None = None,
    seed: Seed = None,
    cut: CutFlags = USUAL_CUT,
    seat: SeatFlags = USUAL_SEAT,
    bets: BetFlags = _USUAL_BETS,
    true_count: TrueCountFlags = USUAL_TRUE_COUNT,
    game_options: GameOptions = USUAL_GAME,
    out: OutputOptions = USUAL_OUTPUT,
) -> int:
    """What a game is worth to a counter: the best bets, the win an hour, SCORE and the risk.

    The penetration is 0.75, unless a cut card is given.

    Args:
        system: hi-lo (default), another name such as zen or "ko from -20", tags, or their file.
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
    options = given_options(cut, seat, bets, true_count)
    with share_bar("Counts") as progress:
        found = bj.counter_report(game_options.game(), system, played, progress=progress, **options)
    notice_shallow_cut(cut.cut_card, found.context.shoe)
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
    cuts: Cuts = _NO_CUTS,
    seat: Seats = _NO_SEATS,
    bets: Bets = _NO_BETS,
    true_count: TrueCountFlags = USUAL_TRUE_COUNT,
    shoe: ShoeOptions = USUAL_SHOE,
    out: OutputOptions = USUAL_OUTPUT,
) -> None:
    """The report's figures for several games, systems or penetrations, side by side.

    With several games, give the cut card, --min, --max, --ramp, --others and --rounds-per-hour once
    for all the games, or once for each in their order. Where --others differs, so does the usual
    pace. With one game, repeat the cut card to compare penetrations.

    Args:
        rules: Shorthand or a preset's name; may be repeated. By default 6D H17 DAS.
        system: A name, tags or their file; may be repeated.
    """
    tables = [GameOptions(**vars(shoe), rules=text) for text in several_rules(bare_rules, rules)]
    first_system = system[0] if system else None
    played = [_read_strategy(strategy, table, first_system, true_count) for table in tables]
    with share_bar("Reports") as progress:
        compared = bj.compare_counters(
            [table.game() for table in tables],
            system or (),
            played,
            penetrations=cuts.penetration or (),
            decks_cut=cuts.decks_cut or (),
            cut_cards=cuts.cut_card or (),
            progress=progress,
            **given_options(seat, bets, true_count),
        )
    for each in compared.reports:
        if each.cut_card in (cuts.cut_card or ()):
            notice_shallow_cut(each.cut_card, each.context.shoe)
    for method in dict.fromkeys(each.method for each in compared.reports):
        notice_start_of_count(method)
    out.emit(compared)


def _read_strategy(
    text: str, game_options: GameOptions, system: str | None, true_count: TrueCountFlags
) -> Any:
    """The strategy, or the name of indices that each report finds for its own count and cut."""
    if names_indices(text):
        return text
    names = ("basic", "composition", "mimic")
    return read_counting_strategy(text, names, game_options, system=system, **vars(true_count))
