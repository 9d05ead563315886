"""`bjmath batch`: the EVs of many shoes, read from a file or drawn at random."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated
from zlib import crc32

from cyclopts import Parameter

from bjmath.cli.options import USUAL_GAME, Format, GameOptions, Whole, check_output, notice
from bjmath.cli.side_bets import Pays, chosen_side_bets
from bjmath.cli.strategies import read_strategy
from bjmath.cli.workers import USUAL_WORKERS, WorkerOptions
from bjmath.files.writing import writing
from bjmath.model.errors import InputError, quoted
from bjmath.runtime.threads import ordered_map

if TYPE_CHECKING:
    from bjmath.analysis.batch.figures import BatchColumns
    from bjmath.analysis.batch.formats import Piece
    from bjmath.analysis.batch.resuming import Draft, Run
    from bjmath.analysis.batch.sources import ShoeSource

SOME_ROWS_FAILED = 1


def batch(
    file: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    /,
    *,
    strategy: str | None = None,
    both: bool = False,
    insure: bool = False,
    order: str | None = None,
    removed: bool = False,
    random: str | None = None,
    depth: list[str] | None = None,
    seed: Whole | None = None,
    format: Format | None = None,
    output: Path | None = None,
    resume: bool = False,
    side_bet: list[str] | None = None,
    pays: Pays = None,
    game_options: GameOptions = USUAL_GAME,
    workers: WorkerOptions = USUAL_WORKERS,
) -> int:
    """The EV of each of many shoes, or of a hand in each.

    Args:
        file: CSV with a column for each rank, or hand, up and perhaps play, or all of those;
            - is standard input.
        strategy: Fix the play: basic or composition (for the game's shoe), mimic, or a chart.
        both: Give re-optimised play beside --strategy, which is then basic by default.
        insure: Insure wherever that gains in each shoe.
        order: The ranks of counts that have no header, such as A23456789T.
        removed: The counts are of cards removed from the game's shoe, not of cards left.
        random: In place of a file, draw this many shoes from the game's shoe.
        depth: Cards dealt from each shoe: 156, 50%, or 0-75% (the default); may be repeated.
        seed: One seed gives one sequence of random shoes. By default a new one.
        format: By default csv, or json for an output that ends in .json.
        output: A file to write in place of standard output.
        resume: Go on with an interrupted run to --output.
        side_bet: Add a column of this side bet's EV: a name or a pay table's file; repeatable.
        pays: Other pays for one side bet, "to 1" and in its table's order.
    """
    from bjmath.analysis.batch.figures import BatchColumns
    from bjmath.analysis.batch.sources import drawn_shoes, open_input, shoes_in_file

    fixed_strategy = read_strategy(strategy or "basic") if strategy is not None or both else None
    _check_source(file, order, random, depth, seed)
    if removed and random is not None:
        raise InputError("--removed describes a file's counts, and --random reads no file")
    bets = chosen_side_bets(side_bet, pays)
    check_output(output)
    draft = _resumable_output(output, resume)
    if draft and draft.is_begun and seed is None:
        seed = draft.earlier_settings().get("seed")
    chosen_format = format or ("json" if output and output.suffix.lower() == ".json" else "csv")
    game = game_options.game()
    names_decks = (bets or game.rules.reads_suits) and game_options.shoe and game.shoe.suits.decks
    with ExitStack() as input_file:
        if random is None:
            stream, name = input_file.enter_context(open_input(file, to_stdout=output is None))
            shoes = shoes_in_file(stream, name, order, removed, game, draft is not None)
            is_used = shoes.counts_removed or not shoes.has_shoes
            if not is_used and fixed_strategy not in ("basic", "composition"):
                _refuse_unused_shoe(
                    replace(game_options, shoe=None) if names_decks else game_options
                )
        else:
            shoes = drawn_shoes(game.shoe, random, depth, seed)
        if shoes.note:
            notice(shoes.note)
        if shoes.counts_removed:
            notice(f"The counts are read as cards removed from {game.shoe}.")
        if not shoes.has_shoes:
            notice(f"No columns count the ranks, so each hand is off the top of {game.shoe}.")
        strategies = [None, fixed_strategy] if both else [fixed_strategy]
        figures = BatchColumns.of(
            game, strategies, shoes.has_hands, shoes.passed, insure, shoes.has_shoes
        )
        if bets:
            figures = figures.with_side_bets(bets, game)
        rows, failed = _write_rows(figures, shoes, chosen_format, draft or output, workers)
    if failed:
        notice(f"bjmath: {failed:,} of {rows:,} rows failed: see their error column")
    return SOME_ROWS_FAILED if failed else 0


def _write_rows(
    figures: "BatchColumns",
    shoes: "ShoeSource",
    format: Format,
    destination: "Draft | Path | None",
    workers: WorkerOptions,
) -> tuple[int, int]:
    """Write every row, and return how many there are and how many of them failed."""
    from bjmath.analysis.batch.formats import FORMATS
    from bjmath.analysis.batch.resuming import Draft
    from bjmath.report.terminal import progress_bar

    writer = FORMATS[format](figures, figures.columns(shoes.passed))
    bursts = shoes.bursts(figures.chunk_size)
    rows = failed = plays = 0
    cost = 0.0
    with ExitStack() as stack:
        executor, threads = stack.enter_context(workers.started())
        write: Callable[[str, Piece | None], None]
        if isinstance(destination, Draft):
            run = _as_journalled(figures, shoes, format, writer.columns)
            bursts = iter([stack.enter_context(destination.open(run, chain.from_iterable(bursts)))])
            write, rows, failed = destination.write, destination.rows, destination.failed
            if destination.drops_rows:
                notice(
                    f"Starting again from row {rows + 1:,}: an earlier bjmath wrote the rows from "
                    "there on, and their figures or columns have been corrected since."
                )
            elif destination.is_begun:
                notice(f"Resuming after {rows:,} rows")
        else:
            write = partial(_write_text, stack.enter_context(_open_output(destination)))
        # Rows printed to a terminal show the progress already, and would break up a progress bar.
        shows_rows = destination is None and sys.stdout.isatty()
        advance = None if shows_rows else stack.enter_context(progress_bar("Shoes", shoes.total))
        for burst in bursts:
            with closing(ordered_map(writer.piece, burst, executor, threads)) as pieces:
                for piece in pieces:
                    write((writer.between if rows else writer.head()) + piece.text, piece)
                    rows, failed = rows + piece.rows, failed + piece.failed
                    plays, cost = plays + len(piece.costs), cost + sum(piece.costs)
                    if advance:
                        advance(rows)
        write(("" if rows else writer.head()) + writer.tail, None)
    if plays:
        notice(f"The {plays:,} plays that this run priced cost {cost:,.6f} bets in all.")
    return rows, failed


def _as_journalled(
    figures: "BatchColumns", shoes: "ShoeSource", format: Format, columns: Sequence[str]
) -> "Run":
    from bjmath.analysis.batch.resuming import Run

    asked = {
        "rules": figures.rules,
        "strategy": figures.strategy,
        "format": format,
        **shoes.identity,
        "side bets": [bet.evaluator.bet.name for bet in figures.side_bets],
        **({"insure": True} if figures.pricers[0].engine.insure else {}),
    }
    charts = [pricer.chart for pricer in figures.pricers]
    # A file's rows may not fit in the decks, and so need the bet with independent suits too.
    kinds = slice(1 if shoes.are_dealt else None)
    derived = {
        "charts": [
            each and [*each.codes.values(), *each.switch_points.values()] for each in charts
        ],
        "pays": [
            crc32(each.paid.tobytes())
            for bet in figures.side_bets
            for each in list(bet.by_suits.values())[kinds]
        ],
        "suits": str(figures.suits) if figures.pricers[0].rules.reads_suits else None,
        "columns": columns,
    }
    engine = figures.pricers[0].engine
    return Run(
        asked,
        derived,
        lambda chunk: (
            engine.may_run_out(chunk.counts) or bool(figures.suits and chunk.faces is not None)
        ),
    )


def _check_source(
    file: str | None, order: str | None, random: str | None, depth: object, seed: int | None
) -> None:
    if file and file != "-" and file.startswith("-"):
        raise InputError(f"{quoted(file)} is not an option of batch: see bjmath batch --help")
    if random is None and (depth or seed is not None):
        raise InputError("--depth and --seed describe --random: give that too")
    if random is not None and (file is not None or order is not None):
        raise InputError("--random draws its own shoes, so it takes no file or --order")
    if random is None and file is None and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError("give a CSV file of shoes, pipe one in, or draw some with --random 100")


def _refuse_unused_shoe(options: GameOptions) -> None:
    given = {"--shoe": options.shoe, "--remove": options.remove, "--at-count": options.at_count}
    for option, value in given.items():
        if value is not None:
            raise InputError(
                f"each row gives its own shoe, so {option} would be ignored: the game's shoe is "
                "only for --random, --removed, the decks' suits, and the basic and composition "
                "strategies"
            )


def _resumable_output(output: Path | None, resume: bool) -> "Draft | None":
    """The output file's draft, or None if the output is a stream, which cannot be resumed."""
    from bjmath.analysis.batch.resuming import Draft

    draft = None if output is None else Draft(output)
    if draft is None or (draft.path.exists() and not draft.path.is_file()):
        if resume:
            raise InputError("--resume goes on with a file: give the same --output as before")
        return None
    if draft.is_begun and not resume:
        raise InputError(
            f"{draft.partial} holds an unfinished run: add --resume, or delete it to start again"
        )
    if resume and not draft.is_begun:
        notice("There is no unfinished run, so this one starts from the first row.")
    return draft


@contextmanager
def _open_output(device: Path | None) -> Iterator[IO[bytes]]:
    if device is None:
        yield sys.stdout.buffer
    else:
        with writing(device), device.open("wb") as stream:
            yield stream


def _write_text(stream: IO[bytes], text: str, _piece: object) -> None:
    try:
        stream.write(text.encode(errors="replace"))
        stream.flush()
    except OSError as error:
        if isinstance(error, BrokenPipeError) or stream is not sys.stdout.buffer:
            raise
        raise OSError(f"cannot write standard output: {error.strerror or error}") from None
