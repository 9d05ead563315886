"""Two hands of a split taken together. Many pairs of hands hold the same multiset between them."""

import numpy as np

from bjmath.runtime.jit import helper, inline, kernel

_EMPTY = -1
_SCATTER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing.


@kernel
def distinct_sums(codes: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct sums of one of `codes` and one of `others`, and place[code, other] among them.

    np.unique would sort all the sums, which takes ten times as long as this hash table.
    """
    place = np.empty((len(codes), len(others)), np.uint32)
    sums, found = np.empty(place.size, np.int64), 0
    table = _table_of(sums[:0], len(others))
    for row, code in enumerate(codes):
        if 2 * (found + len(others)) > len(table):
            table = _table_of(sums[:found], found + len(others))
        for column, other in enumerate(others):
            slot = _slot_of(code + other, sums, table)
            if table[slot] == _EMPTY:
                table[slot], sums[found] = found, code + other
                found += 1
            place[row, column] = table[slot]
    return sums[:found], place


@helper
def _table_of(sums: np.ndarray, room: int) -> np.ndarray:
    size = 1
    while size < 4 * room:
        size *= 2
    table = np.full(size, _EMPTY, np.int32)
    for position, each in enumerate(sums):
        table[_slot_of(each, sums, table)] = position
    return table


@inline
def _slot_of(wanted: int, sums: np.ndarray, table: np.ndarray) -> np.int64:
    """Where `table` holds the position of `wanted` in `sums`, or would hold it."""
    slot = np.int64(np.uint64(wanted) * _SCATTER >> np.uint64(32)) & len(table) - 1
    while table[slot] != _EMPTY and sums[table[slot]] != wanted:
        slot = slot + 1 & len(table) - 1
    return slot
