"""`bjmath simulate`: estimates figures by dealing shuffled cards."""

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import bjmath as bj
from bjmath.cli import INTERRUPTED
from bjmath.cli.options import (
    USUAL_GAME,
    USUAL_OUTPUT,
    USUAL_SEAT,
    BareRules,
    GameOptions,
    OutputOptions,
    RampText,
    SeatOptions,
    SideBetNames,
    Whole,
    notice,
    read_counting_strategy,
)
from bjmath.cli.workers import USUAL_WORKERS, WorkerOptions
from bjmath.model.cards import ACE, is_ace_as_number, parse_cards, parse_seen
from bjmath.model.counter_seat import CounterSeat
from bjmath.model.counts import System
from bjmath.model.errors import InputError, quoted
from bjmath.model.hand_question import HandQuestion
from bjmath.model.indexed import Ramp
from bjmath.model.result import Listing, Result
from bjmath.model.side_bets import side_bet_of
from bjmath.model.table_limits import checked_rounds, checked_seats, checked_seed, cut_card_from

if TYPE_CHECKING:
    from bjmath.simulation.round_view import Round

Seed = Annotated[Whole | None, Parameter(help="One seed gives one result. By default a new one.")]
Threads = Annotated[Whole | None, Parameter(help="By default, one for each core.")]

_STRATEGIES = ("composition", "basic", "mimic", "random")
_DEFAULT_ROUNDS, _DEFAULT_VERBOSE_ROUNDS = "1_000_000", "10"


@Parameter(name="*", group="A single question, in place of whole rounds")
@dataclass(frozen=True, kw_only=True)
class Question:
    """The options that sample one hand, the dealer alone or side bets, in place of whole rounds."""

    up: str | None = None
    """The dealer's up-card, or both under EXPOSED. Without --hand, sample the dealer's total."""

    hand: str | None = None
    """The player's cards against --up, such as T6."""

    action: str | None = None
    """The hand's first action. By default, each in turn."""

    total: Whole | None = None
    """Sample the dealer's final total from this starting total."""

    soft: bool = False
    """The starting total is soft."""

    seen: str | None = None
    """Other cards that are out of the shoe, when the dealer is sampled from --up."""

    peeked: bool = False
    """The dealer is known not to have blackjack."""

    player_total: Whole | None = None
    """The player's total, where the dealer's play depends on it."""

    side_bet: SideBetNames = None


_NO_QUESTION = Question()


def simulate(
    *bare_rules: BareRules,
    rounds: str | None = None,
    strategy: list[str] | None = None,
    seats: Whole | None = None,
    cut_card: Whole | None = None,
    penetration: float | None = None,
    decks_cut: float | None = None,
    system: str | None = None,
    ramp: RampText = None,
    log: Path | None = None,
    verbose: bool = False,
    seed: Seed = None,
    workers: WorkerOptions = USUAL_WORKERS,
    counter: SeatOptions = USUAL_SEAT,
    question: Question = _NO_QUESTION,
    game_options: GameOptions = USUAL_GAME,
    out: OutputOptions = USUAL_OUTPUT,
) -> int:
    """Deal real cards, and estimate the EV.

    Args:
        rounds: Such as 500, 1_000_000 or 1e8. By default a million, or 10 with --verbose.
        strategy: composition (default), basic, mimic, random, indices, i18, fab4, i18+fab4 or a
            chart's file; may be one a seat. A counter's default is basic.
        seats: Players at the table, 1 to 7. By default, one for each strategy.
        cut_card: Reshuffle after the round that deals this card. By default, after every round.
        penetration: In place of --cut-card, the share of the shoe that is dealt.
        decks_cut: In place of --cut-card, the decks behind it.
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
    cut = {"penetration": penetration, "decks_cut": decks_cut, "cut_card": cut_card}
    cut_card = cut_card_from(rules, shoe, penetration, decks_cut, cut_card)

    def read_strategies(default: str) -> list[Any]:
        counting = {"system": system, "penetration": cut_card and cut_card / shoe.size}
        return [
            read_counting_strategy(text, _STRATEGIES, game_options, **counting)
            for text in strategy or [default]
        ]

    if question != _NO_QUESTION:
        table_option = _first_given(
            seats=seats, system=system, ramp=ramp, log=log, verbose=verbose, **cut, **vars(counter)
        )
        if table_option:
            raise InputError(f"{table_option} is for whole rounds, not a single question: drop it")
        strategies = read_strategies("composition")
        if question.side_bet:
            if extra := _first_given(**vars(question) | {"side_bet": None}, strategy=strategy):
                raise InputError(f"a side bet is dealt alone from the whole shoe: drop {extra}")
            out.emit(*_sample_side_bets(question.side_bet, game_options, count, seed, workers))
        elif question.hand is None and question.action is None:
            out.emit(_sample_dealer(question, game_options, count, seed, workers))
        else:
            out.emit(_sample_hand(question, game_options, strategies, count, seed, workers))
        return 0

    checked_seats(shoe, seats, len(strategy or [None]))
    counted = None if system is None else System.of(system)
    bets = None if ramp is None else Ramp.of(ramp)
    if counter != USUAL_SEAT:
        if extra := _first_given(seats=seats, log=log, verbose=verbose):
            raise InputError(f"{extra} does not go with {_first_given(**vars(counter))}: drop one")
        if cut_card is None or bets is None or len(strategy or ()) > 1:
            raise InputError(
                "a counter's seat needs a --ramp, one strategy, and a --cut-card, --penetration or "
                "--decks-cut"
            )
        CounterSeat.of(**counter.given())  # Refuse it before any indices are found.
        table = counter.given() | {"cut_card": cut_card, "system": counted, "seed": seed}
        (played,) = read_strategies("basic")
        return _simulate_counter(game_options.game(), bets, played, table, count, workers, out)
    strategies = read_strategies("composition")
    if log and out.output and log.resolve() == out.output.resolve():
        raise InputError("--log and --output name the same file: change one")

    def print_round(played: "Round") -> None:
        print(*played.story(), "", sep="\n", file=sys.stdout if is_table else sys.stderr)

    is_table = out.chosen_format == "table"
    with (
        workers.started() as (executor, threads),
        _progress(count, not verbose) as progress,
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
    with workers.started() as (executor, threads), _progress(rounds) as progress:
        work: dict[str, Any] = {"progress": progress, "threads": threads, "executor": executor}
        run = bj.simulate_counter(game, ramp, strategy, rounds=rounds, **table, **work)
    out.emit(run, run.by_count)
    return _exit_status(run.rounds, rounds)


def _exit_status(played: int, asked_for: int) -> int:
    if played < asked_for:
        notice(f"bjmath: interrupted after {played:,} of {asked_for:,} rounds")
    return INTERRUPTED if played < asked_for else 0


def read_rounds(text: str, least: int = 1) -> int:
    """Read a number of rounds, such as "500", "1_000_000" or "1e8"."""
    try:
        number = float(text)
    except ValueError:
        raise InputError(
            f"{quoted(text)} is not a number of rounds: write 500, 1_000_000 or 1e8"
        ) from None
    return checked_rounds(int(number) if number.is_integer() else number, least)


def _sample_dealer(
    asked: Question, game_options: GameOptions, rounds: int, seed: int, workers: WorkerOptions
) -> Result:
    if asked.total is None and (asked.soft or asked.up is None):
        raise InputError("give the dealer's --up, or a --total with or without --soft")
    if asked.total is not None and (
        extra := _first_given(up=asked.up, seen=asked.seen, peeked=asked.peeked)
    ):
        raise InputError(f"--total takes no {extra}; --remove takes cards out")
    cards = (ACE,) if is_ace_as_number(asked.up) else parse_cards(asked.up or ())
    seen = parse_seen(asked.seen or ())
    with workers.started() as (executor, threads), _progress(rounds) as progress:
        return bj.sample_dealer(
            game_options.game(),
            cards,
            total=asked.total,
            soft=asked.soft,
            seen=seen,
            peeked=asked.peeked,
            player_total=asked.player_total,
            rounds=rounds,
            seed=seed,
            progress=progress,
            threads=threads,
            executor=executor,
        )


def _sample_hand(
    asked: Question,
    game_options: GameOptions,
    strategies: list[Any],
    rounds: int,
    seed: int,
    workers: WorkerOptions,
) -> Result:
    if asked.hand is None or asked.up is None:
        raise InputError("a hand needs its cards and the dealer's: give --hand T6 --up T")
    dealer_options = {k: v for k, v in vars(asked).items() if k not in ("hand", "up", "action")}
    if extra := _first_given(**dealer_options):
        raise InputError(f"{extra} is for sampling the dealer alone: drop it, or drop --hand")
    strategy, *others = strategies
    if others or strategy == "random":
        raise InputError("a single hand takes one strategy, and not random")
    HandQuestion.ask(*game_options.resolve(game_options.rules), asked.hand, asked.up)
    chosen = [] if asked.action is None else [bj.Action(asked.action.lower())]

    game, samples = game_options.game(), []
    for action in chosen or game.hand(asked.hand, asked.up, strategy).evs:
        with workers.started() as (executor, threads), _progress(rounds) as progress:
            sample = bj.sample_hand(
                game,
                asked.hand,
                asked.up,
                action,
                strategy,
                rounds=rounds,
                seed=seed,
                progress=progress,
                threads=threads,
                executor=executor,
            )
        samples.append(sample)
    rows = tuple(row for each in samples for row in each._rows())
    return Listing(f"{sample.hand} against {sample.up}, estimated", rows, sample.context)


def _sample_side_bets(
    names: list[str], game_options: GameOptions, rounds: int, seed: int, workers: WorkerOptions
) -> Iterator[Result]:
    game = game_options.game()
    for bet in list(map(side_bet_of, names)):
        with workers.started() as (executor, threads), _progress(rounds) as progress:
            sample = bj.sample_side_bet(
                game,
                bet,
                rounds=rounds,
                seed=seed,
                progress=progress,
                threads=threads,
                executor=executor,
            )
        yield sample


def _first_given(**options: object) -> str:
    """The flag of the first of these options that was given, or an empty string."""
    names = (name for name, value in options.items() if value is not None and value is not False)
    return next((f"--{name.replace('_', '-')}" for name in names), "")


@contextmanager
def _progress(rounds: int, shown: bool = True) -> Iterator[Callable[[float], None] | None]:
    if not shown:
        yield None
        return
    from bjmath.report.terminal import progress_bar

    with progress_bar("Dealing", rounds) as advance:
        yield advance
