"""Where the `batch` command's shoes come from: a file, a pipe or a random draw."""

import hashlib
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import IO, Any

from bjmath.analysis.batch.chunks import (
    RANDOM_COLUMNS,
    Chunk,
    random_chunks,
    read_chunks,
    shoe_removed_from,
)
from bjmath.analysis.batch.drawing import USUAL_DEPTH, random_shoes
from bjmath.files.batch.layout import find_layout, reaches_a_shoe
from bjmath.files.batch.piped import Arrivals, piped_rows
from bjmath.files.claims import reads
from bjmath.files.tables import Row, read_rows
from bjmath.files.writing import open_to_read
from bjmath.game import Game
from bjmath.model.errors import InputError
from bjmath.model.shoe import Shoe


@dataclass(frozen=True)
class ShoeSource:
    """A batch's shoes, and what is known of them before they are read."""

    bursts: Callable[[int], Iterator[Iterator[Chunk]]]
    """Yields the shoes in chunks of the given size, and those in bursts, each to be answered
    before the next is waited for. Only a pipe has more than one burst."""
    passed: Sequence[str]
    """The input's columns that are copied to the output."""
    total: int | None
    identity: dict[str, Any]
    """The settings of the input, which a resumed run must match."""
    has_hands: bool = False
    has_shoes: bool = True
    """False where each hand is off the top of the game's shoe."""
    counts_removed: bool = False
    note: str = ""

    @property
    def are_dealt(self) -> bool:
        """Whether every shoe is what is left of the game's own."""
        return self.counts_removed or self.identity["input"] == "random"


def drawn_shoes(shoe: Shoe, number: str, depth: list[str] | None, seed: int | None) -> ShoeSource:
    """As `random_shoes`, with the number as it was typed."""
    try:
        wanted: Any = float(number)
    except ValueError:
        wanted = number
    shoes = random_shoes(shoe, wanted, depth or USUAL_DEPTH, seed)
    identity = {
        "input": "random",
        "shoe": str(shoe),
        "number of shoes": shoes.number,
        "depth": shoes.depths,
        "seed": shoes.seed,
    }
    return ShoeSource(
        lambda size: iter([random_chunks(shoes, size)]), RANDOM_COLUMNS, shoes.number, identity
    )


def shoes_in_file(
    stream: IO[bytes], name: str, order: str | None, removed: bool, game: Game, resumable: bool
) -> ShoeSource:
    """The shoes of a CSV stream. Counts of cards removed are taken from the game's shoe.

    A `resumable` run checks a regular file first, and cuts even a pipe into equal chunks.
    """
    total = digest = None
    if _is_regular_file(stream):
        start = stream.tell()
        file_hash, total = hashlib.sha256(), -1
        for block in iter(partial(stream.read, 1 << 20), b""):
            file_hash.update(block)
            total += block.count(b"\n")
        digest = file_hash.hexdigest()
        if resumable:  # A broken file is better refused now than hours into the run.
            stream.seek(start)
            total = sum(1 for _ in find_layout(read_rows(stream, name), name, order, removed)[1])
        stream.seek(start)
    later: Iterable[Iterator[Row]]
    if resumable or _is_regular_file(stream):
        rows, later = read_rows(stream, name), ()
    else:
        pipe = Arrivals(piped_rows(stream, name))
        rows, later = iter(pipe.opening(partial(reaches_a_shoe, order=order))), pipe.bursts()
    layout, rows = find_layout(rows, name, order, removed)
    full_shoe = shoe_removed_from(game, layout)
    return ShoeSource(
        lambda size: (
            read_chunks(each, layout, size, game.rules, full_shoe) for each in chain([rows], later)
        ),
        [name for _, name in layout.passed],
        total if total and total > 0 else None,
        {"input": digest, "order": layout.ranks, "full shoe": full_shoe and full_shoe.counts}
        | ({} if layout.ranks else {"shoe": str(game.shoe)}),
        has_hands=bool(layout.hand_and_up),
        has_shoes=bool(layout.ranks),
        counts_removed=layout.counts_removed,
        note=layout.note,
    )


@contextmanager
def open_input(file: str | None, to_stdout: bool) -> Iterator[tuple[IO[bytes], str]]:
    """Open a file, or standard input for "-" or None, and yield it with its name for errors."""
    with ExitStack() as stack:
        stream: IO[bytes]
        if file is None or file == "-":
            if sys.stdin is None:
                raise InputError("standard input is closed: give a CSV file of shoes")
            stream, name = sys.stdin.buffer, "standard input"
            if _is_regular_file(stream):
                reads(stream.fileno(), name)
        else:
            try:
                stream, name = stack.enter_context(open_to_read(file)), file
            except InputError:
                raise
            except (OSError, ValueError) as error:
                cause = getattr(error, "strerror", error)
                raise InputError(f"cannot read {file}: {cause}") from None
        if to_stdout and _is_regular_file(stream) and _is_stdout(stream):
            raise InputError(f"{name} is also standard output: write to another file")
        yield stream, name


def _is_regular_file(stream: IO[bytes]) -> bool:
    with suppress(OSError):
        return stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    return False


def _is_stdout(stream: IO[bytes]) -> bool:
    with suppress(OSError):
        return os.path.sameopenfile(stream.fileno(), sys.stdout.fileno())
    return False
