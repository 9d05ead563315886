"""Reading rows from a pipe whose writer may wait for each answer before it sends more.

Rows are computed in chunks, and a file's layout is judged from its first rows. On a pipe, neither
may wait for rows that are not coming, so both make do with what has come when the writer pauses.
"""

import re
import threading
from collections.abc import Callable, Iterator
from itertools import chain, islice, repeat
from queue import Empty, Queue
from typing import IO, Generic, TypeVar

from bjmath.files.tables import LONGEST_ROW, SAMPLE_LINES, Row, read_lines, split_rows

T = TypeVar("T")

# How long the writer must be silent to have paused. The first rows get longer, since they decide
# the layout; after them, this wait is added to each answer.
_FIRST_PAUSE_SECONDS, _PAUSE_SECONDS = 0.2, 0.01
_READ_AHEAD = 4096


class Arrivals(Generic[T]):
    """The items of an iterator that may block, read by a thread so that its pauses show."""

    def __init__(self, items: Iterator[T]) -> None:
        self._queue: Queue[T | Exception] = Queue(_READ_AHEAD)
        self._end: Exception | None = None
        threading.Thread(target=self._read, args=(items,), daemon=True).start()

    def opening(self, is_enough: Callable[[list[T]], bool]) -> list[T]:
        """The first `SAMPLE_LINES` items, or fewer if they are enough when a pause comes."""
        items: list[T] = []
        while len(items) < SAMPLE_LINES and not (self._end or is_enough(items)):
            items += islice(self._burst(_FIRST_PAUSE_SECONDS), SAMPLE_LINES - len(items))
        if not isinstance(self._end, StopIteration | None):
            raise self._end
        return items

    def bursts(self) -> Iterator[Iterator[T]]:
        """The remaining items, in runs that each end at a pause. Finish one to get the next."""
        while not self._end:
            yield self._burst(_PAUSE_SECONDS)
        if not isinstance(self._end, StopIteration):
            raise self._end

    def _burst(self, pause: float) -> Iterator[T]:
        item = self._queue.get()
        while not isinstance(item, Exception):
            yield item
            try:
                item = self._queue.get(timeout=pause)
            except Empty:
                return
        self._end = item

    def _read(self, items: Iterator[T]) -> None:
        try:
            while True:
                self._queue.put(next(items))
        except Exception as end:  # The main thread raises it, unless it is StopIteration.
            self._queue.put(end)


def piped_rows(stream: IO[bytes], name: str) -> Iterator[Row]:
    """As `read_rows`, but with the delimiter judged from the lines before the writer's pause."""
    # A thread that waits on a buffered stream holds its lock, and Python aborts over that at exit.
    lines = read_lines(getattr(stream, "raw", stream), name, LONGEST_ROW)
    sample = Arrivals(islice(lines, SAMPLE_LINES))
    opening = sample.opening(lambda so_far: any(map(_has_a_cell_for_each_rank, so_far)))
    # `split_rows` waits for a full sample, so it gets empty lines, which are then not counted.
    padding = SAMPLE_LINES - len(opening)
    padded = chain(opening, repeat("", padding), chain.from_iterable(sample.bursts()), lines)
    for line, cells in split_rows(padded, name):
        yield Row(line - padding if line > len(opening) else line, cells)


def _has_a_cell_for_each_rank(line: str) -> bool:
    return len(re.findall(r"[\t;,|]", line)) >= 9 or len(re.findall(r"\s\d", line)) >= 8
