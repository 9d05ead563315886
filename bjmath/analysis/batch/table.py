"""`hand_table`: `bjmath batch` from columns to columns. Rows that are alike are priced once."""

import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from typing import Any

import numpy as np

from bjmath.analysis.batch.chunks import Chunk, parsed_chunk, shoe_removed_from
from bjmath.analysis.batch.figures import MANY_HANDS_IN_A_CHUNK, BatchColumns
from bjmath.files.batch.frames import DistinctCells, columns_of, distinct_cells, first_rows
from bjmath.files.batch.layout import Layout, layout_of_header
from bjmath.files.tables import Row
from bjmath.game import Game, Strategy, as_game
from bjmath.model.errors import InputError, quoted, require_callback
from bjmath.model.rules import Rules
from bjmath.model.shoe import parse_order
from bjmath.runtime.threads import ordered_map

_OF_TEXT = {"hand", "up", "best", "left_out", "given", "rules", "strategy", "error"}


def hand_table(
    rules: Game | Rules | str,
    states: Any,
    strategy: Strategy | None = None,
    executor: Executor | None = None,
    *,
    order: str | None = None,
    threads: int | None = None,
    progress: Callable[[float], object] | None = None,
) -> dict[str, np.ndarray]:
    """The columns of `bjmath batch`, as NumPy arrays with a row for each state.

    A missing EV is NaN and missing text is "". A bad row has its cause in `error`.

    Args:
        states: A pandas or polars frame, or a dict of columns: `hand` and `up`, any counts of the
            ranks, and any `play`, whose `cost` is then given. With no counts, each hand is off the
            top of the game's shoe. Other columns pass through.
        strategy: As in `ev_many`, and so are the rest.
        progress: Called with the share of the work that is done.
    """
    require_callback(progress, "progress")
    game, columns = as_game(rules), columns_of(states)
    if not columns:
        raise InputError(f"expected a data frame or a dict of columns, not {quoted(states)}")
    given = list(columns.values())
    ranks = order and parse_order(order)
    layout = layout_of_header(list(columns), first_rows(columns), ranks, removed=False)
    if layout.note:
        warnings.warn(layout.note, stacklevel=2)
    passed = [name for _, name in layout.passed]
    figures = BatchColumns.of(
        game, [strategy], bool(layout.hand_and_up), passed, has_shoes=bool(layout.ranks)
    )
    # The ranks come first, so that the rows of one shoe become neighbours.
    details = (layout.passed[at][0] for at in figures.details.values())
    read = [*layout.ranks, *layout.hand_and_up, *details, *layout.rule_columns]
    cells = {at: distinct_cells(given[at]) for at in read}
    examples, place = _distinct_rows(list(cells.values()))

    names = figures.columns(passed)
    own = {name: _blank(name, len(examples)) for name in names[len(passed) :]}
    size = MANY_HANDS_IN_A_CHUNK if figures.of_hands else figures.chunk_size
    chunks = _chunks(cells, examples, layout, game, size)
    work, done = partial(_as_columns, figures, len(passed)), 0
    with closing(ordered_map(work, chunks, executor, threads)) as priced:
        for chunk in priced:
            for column, values in zip(own.values(), chunk, strict=True):
                column[done : done + len(values)] = _cleaned(values, column.dtype)
            done += len(chunk[0])
            if progress:
                progress(done / len(examples))
    copied = {name: given[at] for name, (at, _) in zip(names, layout.passed, strict=False)}
    return copied | {name: own.pop(name)[place] for name in list(own)}


def _distinct_rows(columns: list[DistinctCells]) -> tuple[np.ndarray, np.ndarray]:
    """One row for each distinct one, sorted by the columns, and each row's place among those."""
    codes, size = np.zeros(len(columns[0].place), np.int64), 1
    for texts, place in columns:
        if size * len(texts) >= 2**62:
            distinct, codes = np.unique(codes, return_inverse=True)
            size = len(distinct)
        codes, size = codes * len(texts) + place, size * len(texts)
    _, examples, place = np.unique(codes, return_index=True, return_inverse=True)
    return examples, place


def _chunks(
    cells: dict[int, DistinctCells], examples: np.ndarray, layout: Layout, game: Game, size: int
) -> Iterator[Chunk]:
    full_shoe, width = shoe_removed_from(game, layout), max(layout.places) + 1
    texts = {at: np.array(each.texts, object) for at, each in cells.items()}
    for first in range(0, len(examples), size):
        some = examples[first : first + size]
        table = np.full((len(some), width), "", object)
        for at, each in cells.items():
            table[:, at] = texts[at][each.place[some]]
        rows = [Row(0, row) for row in table.tolist()]
        yield parsed_chunk(rows, layout, game.rules, full_shoe, counted_by="")


def _as_columns(figures: BatchColumns, skipped: int, chunk: Chunk) -> list[tuple[Any, ...]]:
    return list(zip(*figures.rows(chunk), strict=True))[skipped:]


def _blank(name: str, rows: int) -> np.ndarray:
    return np.empty(rows, object if name in _OF_TEXT else np.int32 if len(name) == 1 else float)


def _cleaned(values: tuple[Any, ...], kind: np.dtype) -> Any:
    """The values with nothing for None, and with -1 for a count that could not be read."""
    if kind == np.int32 and str in set(map(type, values)):
        return [each if type(each) is int else -1 for each in values]
    return [each or "" for each in values] if kind.hasobject else values
