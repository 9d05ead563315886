"""`bjmath simulate`: estimates figures by dealing shuffled cards."""

import sys
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

import bjmath as bj
from bjmath.cli import INTERRUPTED
from bjmath.cli.options import (
    USUAL_CUT,
    USUAL_GAME,
    USUAL_OUTPUT,
    USUAL_SEAT,
    BareRules,
    CutFlags,
    GameOptions,
    OutputOptions,
    RampText,
    SeatFlags,
    Whole,
    given_options,
    notice,
    notice_start_of_count,
)
from bjmath.cli.sampling import Seed, dealing_bar, first_given, read_rounds
from bjmath.cli.single_questions import NO_QUESTION, Question, sampled
from bjmath.cli.strategies import read_counting_strategy
from bjmath.cli.workers import USUAL_WORKERS, WorkerOptions
from bjmath.files.claims import will_write
from bjmath.model.counter.ramp import Ramp
from bjmath.model.counter.seat import CounterSeat
from bjmath.model.counts import CountMethod, System
from bjmath.model.errors import InputError
from bjmath.model.questions import has_spanish_decks
from bjmath.model.questions.table import checked_seats, checked_seed, cut_card_from

if TYPE_CHECKING:
    from bjmath.simulation.round_record import Round

_STRATEGIES = ("composition", "basic", "mimic", "random")
_DEFAULT_ROUNDS, _DEFAULT_VERBOSE_ROUNDS = "1_000_000", "10"


def simulate(
    *bare_rules: BareRules,
    rounds: str | None = None,
    strategy: list[str] | None = None,
    seats: Whole | None = None,
    cut: CutFlags = USUAL_CUT,
    system: str | None = None,
    ramp: RampText = None,
    log: Path | None = None,
    verbose: bool = False,
    seed: Seed = None,
    workers: WorkerOptions = USUAL_WORKERS,
    counter: SeatFlags = USUAL_SEAT,
    question: Question = NO_QUESTION,
    game_options: GameOptions = USUAL_GAME,
    out: OutputOptions = USUAL_OUTPUT,
) -> int:
    """Deal real cards, and estimate the EV.

    With no cut card, the shoe is reshuffled after every round.

    Args:
        rounds: Such as 500, 1_000_000 or 1e8. By default a million, or 10 with --verbose.
        strategy: composition (default), basic, mimic, random, indices, i18, fab4, i18+fab4 or a
            chart's file; may be one a seat. A counter's default is basic.
        seats: Players at the table, 1 to 7. By default, one for each strategy.
        system: Keep this count, such as hi-lo, and give the EV at each count.
        ramp: The bet at each count, such as "1=1 2=2 3=4 4=8", or a table's file.
        log: A CSV file to get a row for each hand.
        verbose: Show each round card by card.
    """
    game_options = game_options.with_rules(bare_rules)
    default_rounds = _DEFAULT_VERBOSE_ROUNDS if verbose else _DEFAULT_ROUNDS
    count = read_rounds(default_rounds if rounds is None else rounds)
    seed = checked_seed(seed)
    rules, shoe = game_options.resolve(game_options.rules)
    cut_card = cut_card_from(rules, shoe, **vars(cut))

    def read_strategies(default: str) -> list[Any]:
        counting = {"system": system, "penetration": cut_card and cut_card / shoe.size}
        return [
            read_counting_strategy(text, _STRATEGIES, game_options, **counting)
            for text in strategy or [default]
        ]

    if question != NO_QUESTION:
        table_option = first_given(
            seats=seats,
            system=system,
            ramp=ramp,
            log=log,
            verbose=verbose,
            **vars(cut),
            **vars(counter),
        )
        if table_option:
            raise InputError(f"{table_option} is for whole rounds, not a single question: drop it")
        strategies = read_strategies("composition")
        if question.side_bet and (
            extra := first_given(**vars(question) | {"side_bet": None}, strategy=strategy)
        ):
            raise InputError(f"a side bet is dealt alone from the whole shoe: drop {extra}")
        out.emit(*sampled(question, game_options, strategies, count, seed, workers))
        return 0

    checked_seats(shoe, seats, len(strategy or [None]))
    counted = None if system is None else System.of(system)
    bets = None if ramp is None else Ramp.of(ramp)
    if bets and counted:
        notice_start_of_count(CountMethod(counted, spanish=has_spanish_decks(rules, shoe)))
    if counter != USUAL_SEAT or (bets and bets.hands_from):
        if extra := first_given(seats=seats, log=log, verbose=verbose):
            seat = first_given(**vars(counter)) or "a ramp of several hands"
            raise InputError(f"{extra} does not go with {seat}: drop one")
        if cut_card is None or bets is None or len(strategy or ()) > 1:
            raise InputError(
                "a counter's seat needs a --ramp, one strategy, and a --cut-card, --penetration or "
                "--decks-cut"
            )
        CounterSeat.of(**given_options(counter))  # Refuse it before any indices are found.
        table = given_options(counter) | {"cut_card": cut_card, "system": counted, "seed": seed}
        (played,) = read_strategies("basic")
        return _simulate_counter(game_options.game(), bets, played, table, count, workers, out)
    strategies = read_strategies("composition")
    will_write(log)

    def print_round(played: "Round") -> None:
        print(*played.story(), "", sep="\n", file=sys.stdout if is_table else sys.stderr)

    is_table = out.chosen_format == "table"
    with (
        workers.started() as (executor, threads),
        dealing_bar(count, not verbose) as progress,
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "With no cut card")  # The notice below names the flag.
        run = bj.simulate(
            game_options.game(),
            count,
            strategies,
            seed,
            seats=seats,
            cut_card=cut_card,
            ramp=bets,
            system=counted,
            log=log,
            on_round=print_round if verbose else None,
            progress=progress,
            threads=threads,
            executor=executor,
        )
    out.emit(run, *([run.by_count] if run.by_count else []))
    if bets and not cut_card:
        notice("With no --cut-card every round starts at a count of 0, so the bet never changes.")
    return _exit_status(run.rounds, count)


def _simulate_counter(
    game: "bj.Game",
    ramp: Ramp,
    strategy: Any,
    table: dict[str, Any],
    rounds: int,
    workers: WorkerOptions,
    out: OutputOptions,
) -> int:
    with workers.started() as (executor, threads), dealing_bar(rounds) as progress:
        work: dict[str, Any] = {"progress": progress, "threads": threads, "executor": executor}
        run = bj.simulate_counter(game, ramp, strategy, rounds=rounds, **table, **work)
    out.emit(run, run.by_count)
    return _exit_status(run.rounds, rounds)


def _exit_status(played: int, asked_for: int) -> int:
    if played < asked_for:
        notice(f"bjmath: interrupted after {played:,} of {asked_for:,} rounds")
    return INTERRUPTED if played < asked_for else 0
