"""`bjmath batch`: the EVs of many shoes, read from a file or drawn at random."""

import hashlib
import os
import stat
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import bjmath as bj
from bjmath.cli.options import (
    USUAL_GAME,
    Format,
    GameOptions,
    Whole,
    check_output,
    notice,
    read_strategy,
)
from bjmath.cli.workers import USUAL_WORKERS, WorkerOptions
from bjmath.files.sheets import read_rows
from bjmath.files.writing import writing
from bjmath.model.errors import InputError, quoted
from bjmath.runtime.threads import ordered_map

if TYPE_CHECKING:
    from bjmath.analysis.batch.chunks import Chunk
    from bjmath.analysis.batch.formats import Piece
    from bjmath.analysis.batch.resuming import Draft
    from bjmath.game import Strategy

SOME_ROWS_FAILED = 1


@dataclass(frozen=True)
class _ShoeSource:
    """Where a batch's shoes come from."""

    chunks: Callable[[int], Iterator["Chunk"]]
    """Yields the shoes in chunks of the given size."""
    passed: Sequence[str]
    """The input's columns that are copied to the output."""
    has_hands: bool
    total: int | None
    identity: dict[str, Any]
    """The settings of the input, which a resumed run must match."""


def batch(
    file: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    /,
    *,
    strategy: str | None = None,
    both: bool = False,
    order: str | None = None,
    random: str | None = None,
    depth: list[str] | None = None,
    seed: Whole | None = None,
    format: Format | None = None,
    output: Path | None = None,
    resume: bool = False,
    game_options: GameOptions = USUAL_GAME,
    workers: WorkerOptions = USUAL_WORKERS,
) -> int:
    """The EV of each of many shoes, or of a hand in each.

    Args:
        file: CSV with a column for each rank, and perhaps hand and up; - is standard input.
        strategy: Fix the play: basic or composition (for the game's shoe), mimic, or a chart.
        both: Give re-optimised play beside --strategy, which is then basic by default.
        order: The ranks of counts that have no header, such as A23456789T.
        random: In place of a file, draw this many shoes from the game's shoe.
        depth: Cards dealt from each shoe: 156, 50%, or 0-75% (the default); may be repeated.
        seed: One seed gives one sequence of random shoes. By default a new one.
        format: By default csv, or json for an output that ends in .json.
        output: A file to write in place of standard output.
        resume: Go on with an interrupted run to --output.
    """
    fixed_strategy = read_strategy(strategy or "basic") if strategy is not None or both else None
    _check_source(file, order, random, depth, seed)
    has_own_shoe = game_options.shoe is not None or game_options.remove is not None
    if has_own_shoe and random is None and fixed_strategy not in ("basic", "composition"):
        raise InputError(
            "each row gives its own shoe: --shoe and --remove are only for --random, "
            "and for the basic and composition strategies"
        )
    check_output(output)
    draft = _resumable_output(output, resume)
    if draft and draft.is_begun and seed is None:
        seed = draft.earlier_settings().get("seed")
    chosen_format = format or ("json" if output and output.suffix.lower() == ".json" else "csv")
    game = game_options.game()
    with ExitStack() as stack:
        if random is None:
            stream, name = stack.enter_context(_open_input(file, to_stdout=output is None))
            shoes = _shoes_in_file(stream, name, order, check_first=draft is not None)
        else:
            shoes = _random_shoes(game, random, depth, seed)
        strategies = [None, fixed_strategy] if both else [fixed_strategy]
        rows, failed = _write_rows(game, strategies, shoes, chosen_format, draft or output, workers)
    if failed:
        notice(f"bjmath: {failed:,} of {rows:,} rows failed: see their error column")
    return SOME_ROWS_FAILED if failed else 0


def _write_rows(
    game: "bj.Game",
    strategies: Sequence["Strategy | None"],
    shoes: _ShoeSource,
    format: Format,
    destination: "Draft | Path | None",
    workers: WorkerOptions,
) -> tuple[int, int]:
    """Write every row, and return how many there are and how many of them failed."""
    from bjmath.analysis.batch.figures import BatchColumns
    from bjmath.analysis.batch.formats import FORMATS
    from bjmath.analysis.batch.resuming import Draft
    from bjmath.report.terminal import progress_bar

    figures = BatchColumns.of(game, strategies, shoes.has_hands)
    writer = FORMATS[format](figures, figures.columns(shoes.passed))
    chunks = shoes.chunks(figures.chunk_size)
    rows = failed = 0
    with ExitStack() as stack:
        executor, threads = stack.enter_context(workers.started())
        write: Callable[[str, Piece | None], None]
        if isinstance(destination, Draft):
            charts = [
                pricer.chart and list(pricer.chart.codes.values()) for pricer in figures.pricers
            ]
            settings = {
                "version": bj.__version__,
                "rules": figures.rules,
                "strategy": [figures.strategy, charts],
                "format": format,
                **shoes.identity,
                "columns": writer.columns,
            }
            stack.enter_context(destination.open(settings, chunks))
            write, rows, failed = destination.write, destination.rows, destination.failed
            if destination.is_begun:
                notice(f"Resuming after {rows:,} rows")
        else:
            write = partial(_write_text, stack.enter_context(_open_output(destination)))
        # Rows printed to a terminal show the progress already, and would break up a progress bar.
        shows_rows = destination is None and sys.stdout.isatty()
        advance = None if shows_rows else stack.enter_context(progress_bar("Shoes", shoes.total))
        pieces = stack.enter_context(closing(ordered_map(writer.piece, chunks, executor, threads)))
        for piece in pieces:
            write((writer.between if rows else writer.head()) + piece.text, piece)
            rows, failed = rows + piece.rows, failed + piece.failed
            if advance:
                advance(rows)
        write(("" if rows else writer.head()) + writer.tail, None)
    return rows, failed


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


def _random_shoes(
    game: "bj.Game", number: str, depth: list[str] | None, seed: int | None
) -> _ShoeSource:
    from bjmath.analysis.batch.chunks import RANDOM_COLUMNS, random_chunks
    from bjmath.analysis.batch.drawing import USUAL_DEPTH

    try:
        wanted: Any = float(number)
    except ValueError:
        wanted = number
    shoes = bj.random_shoes(game, wanted, depth or USUAL_DEPTH, seed)
    identity = {
        "input": "random",
        "shoe": str(game.shoe),
        "number of shoes": shoes.number,
        "depth": shoes.depths,
        "seed": shoes.seed,
    }
    return _ShoeSource(partial(random_chunks, shoes), RANDOM_COLUMNS, False, shoes.number, identity)


def _shoes_in_file(
    stream: IO[bytes], name: str, order: str | None, check_first: bool
) -> _ShoeSource:
    """The shoes of a CSV stream. With `check_first`, a regular file is read through beforehand."""
    from bjmath.analysis.batch.chunks import read_chunks
    from bjmath.analysis.batch.layout import find_layout

    total = digest = None
    if _is_regular_file(stream):
        start = stream.tell()
        file_hash, total = hashlib.sha256(), -1
        for block in iter(partial(stream.read, 1 << 20), b""):
            file_hash.update(block)
            total += block.count(b"\n")
        digest = file_hash.hexdigest()
        if check_first:  # A broken file is better refused now than hours into the run.
            stream.seek(start)
            total = sum(1 for _ in find_layout(read_rows(stream, name), name, order)[1])
        stream.seek(start)
    layout, rows = find_layout(read_rows(stream, name), name, order)
    return _ShoeSource(
        partial(read_chunks, rows, layout),
        [name for _, name in layout.passed],
        bool(layout.hand_and_up),
        total if total and total > 0 else None,
        {"input": digest, "order": layout.ranks},
    )


@contextmanager
def _open_input(file: str | None, to_stdout: bool) -> Iterator[tuple[IO[bytes], str]]:
    with ExitStack() as stack:
        stream: IO[bytes]
        if file is None or file == "-":
            if sys.stdin is None:
                raise InputError("standard input is closed: give a CSV file of shoes")
            stream, name = sys.stdin.buffer, "standard input"
        else:
            try:
                stream, name = stack.enter_context(Path(file).open("rb")), file
            except (OSError, ValueError) as error:
                cause = getattr(error, "strerror", error)
                raise InputError(f"cannot read {file}: {cause}") from None
        if to_stdout and _is_regular_file(stream) and _is_stdout(stream):
            raise InputError(f"{name} is also standard output: use --output to replace it")
        yield stream, name


def _is_regular_file(stream: IO[bytes]) -> bool:
    with suppress(OSError):
        return stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    return False


def _is_stdout(stream: IO[bytes]) -> bool:
    with suppress(OSError):
        return os.path.sameopenfile(stream.fileno(), sys.stdout.fileno())
    return False


@contextmanager
def _open_output(device: Path | None) -> Iterator[IO[bytes]]:
    if device is None:
        yield sys.stdout.buffer
    else:
        with writing(device), device.open("wb") as stream:
            yield stream


def _write_text(stream: IO[bytes], text: str, _piece: object) -> None:
    stream.write(text.encode(errors="replace"))
    stream.flush()
