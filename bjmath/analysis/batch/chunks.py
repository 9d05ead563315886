"""Reading a batch's input in chunks, each of which is computed and written as a unit."""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from itertools import chain, islice
from operator import itemgetter
from typing import Any

import numpy as np

from bjmath.analysis.batch.drawing import RandomShoes
from bjmath.files.batch.labels import rule_in
from bjmath.files.batch.layout import Layout, shoe_with_faces
from bjmath.files.tables import Row
from bjmath.game import Game
from bjmath.model.cards import RANKS
from bjmath.model.decks import TEN_FACES
from bjmath.model.errors import InputError, quoted
from bjmath.model.rules import Rules
from bjmath.model.shoe import MOST_DECKS, Shoe, parse_count

RANDOM_COLUMNS = ("number", "seed", "dealt")

_UNREADABLE = -1
_TENS = len(RANKS) - 1
# As numpy and R write numbers. Three decimals are left out: 4.000 may be four thousand.
_FLOAT = re.compile(r"\d{1,12}(([.,]\d{1,30})?[eE][+-]?\d{1,2}|[.,]0{4,30})")
_shoe_of = lru_cache(maxsize=4)(shoe_with_faces)  # Neighbouring hands often share a shoe.


@dataclass(frozen=True)
class Chunk:
    """Consecutive shoes of a batch's input."""

    counted_by: str
    """What `numbers` count: "line" or "shoe", or nothing where the rows need no numbers."""
    numbers: Sequence[int]
    """Each row's number, for error messages."""
    counts: np.ndarray
    """The cards of each rank, aces first. Shape (rows, 10), or (rows, 0) if there are no shoes."""
    cells: list[list[Any]]
    """Each row's output so far: what passes through, the ten counts, then any hand and up-card."""
    faults: dict[int, str] = field(default_factory=dict)
    """The error message of each row that is not a valid shoe, by its index in the chunk."""
    faces: np.ndarray | None = None
    """Where they are counted apart, the ten-spots, jacks, queens and kings. Shape (rows, 4)."""

    def shoe(self, row: int) -> Shoe:
        """The shoe of a row that has no fault."""
        tens = self.counts[row, _TENS:] if self.faces is None else self.faces[row]
        return _shoe_of((*self.counts[row, :_TENS].tolist(), *tens.tolist()))

    def fault(self, number: int, cause: str) -> str:
        """What the column `error` says of the row with that number."""
        return f"{self.counted_by} {number}: {cause}" if self.counted_by else cause

    def checksum(self) -> int:
        """A checksum with which a resumed run confirms that its input is the same."""
        return zlib.crc32(ascii((list(self.numbers), self.cells, self.faults)).encode())


def random_chunks(shoes: RandomShoes, size: int) -> Iterator[Chunk]:
    """The random shoes in chunks of at most `size`."""
    first, full = 1, sum(shoes.full_shoe.counts)
    for block in shoes.blocks():
        for start in range(0, len(block), size):
            counts = block[start : start + size]
            cells = [
                [number, shoes.seed, full - sum(left), *left]
                for number, left in enumerate(counts.tolist(), first)
            ]
            yield Chunk("shoe", range(first, first + len(counts)), counts, cells)
            first += len(counts)


def read_chunks(
    rows: Iterator[Row], layout: Layout, size: int, rules: Rules, full_shoe: Shoe | None = None
) -> Iterator[Chunk]:
    """A file's rows in chunks of at most `size`. A bad row is recorded in its chunk's `faults`.

    With a `full_shoe`, the rows count the cards removed from it.
    """
    while chunk := list(islice(rows, size)):
        yield parsed_chunk(chunk, layout, rules, full_shoe)


def shoe_removed_from(game: Game, layout: Layout) -> Shoe | None:
    """The game's shoe, where the rows count the cards that were removed from it."""
    if layout.counts_removed and (game.shoe.is_infinite or game.shoe.count):
        raise InputError("cards are removed from known cards: give decks or counts")
    return game.shoe if layout.counts_removed else None


def parsed_chunk(
    rows: list[Row], layout: Layout, rules: Rules, full_shoe: Shoe | None, counted_by: str = "line"
) -> Chunk:
    """One of the `read_chunks`."""
    known = layout.places
    width = max(known) + 1
    padded = [cells + [""] * (width - len(cells)) for cells in map(layout.cells, rows)]
    counts, faces, shown, faults = _shoes_in(padded, layout, full_shoe)
    for row, cells in enumerate(padded):
        for at, lead in layout.rule_columns.items():
            if cells[at] and (fault := other_rules(rule_in(lead, cells[at]), rules)):
                faults[row] = fault
        if len(cells) > len(known):
            stray = [cell for at, cell in enumerate(cells) if at not in known and cell]
            if stray:
                faults[row] = f"no column is named for {', '.join(map(repr, stray))}"

    output = [
        [cells[place] for place, _ in layout.passed]
        + numbers
        + [cells[place] for place in layout.hand_and_up]
        for cells, numbers in zip(padded, shown, strict=True)
    ]
    return Chunk(counted_by, [row.line for row in rows], counts, output, faults, faces)


def _shoes_in(
    padded: list[list[str]], layout: Layout, full_shoe: Shoe | None
) -> tuple[np.ndarray, np.ndarray | None, list[list[Any]], dict[int, str]]:
    """`Chunk.counts` and `faces`, the counts to write, and the faults among them."""
    if not layout.ranks:
        return np.empty((len(padded), 0), np.int64), None, [[]] * len(padded), {}
    typed_counts = chain.from_iterable(map(itemgetter(*layout.ranks), padded))
    read = np.array(list(map(_count, typed_counts))).reshape(len(padded), -1)
    counts = np.column_stack([read[:, :_TENS], read[:, _TENS:].sum(axis=1)]).astype(np.int64)
    faces = read[:, _TENS:] if read.shape[1] == _TENS + len(TEN_FACES) else None
    if full_shoe:
        counts, had = np.array(full_shoe.counts) - counts, full_shoe.suits.faces_left
        faces = had - faces if faces is not None and sum(had) == full_shoe["T"] > 0 else None
    shown, faults = counts.tolist(), {}
    out_of_range = (counts < 0) | (counts > 16 * MOST_DECKS)
    suspect = (read < 0).any(axis=1) | out_of_range.any(axis=1) | ~counts.any(axis=1)
    for row in np.flatnonzero(suspect).tolist():
        typed = [padded[row][place] for place in layout.ranks]
        faults[row] = _fault(typed, layout.rank_names, full_shoe)
        shown[row] = [*typed[:_TENS], "+".join(typed[_TENS:])]
    for row, face in np.argwhere(faces < 0).tolist() if faces is not None else ():
        faults.setdefault(row, f"more of {TEN_FACES[face]} are removed than the shoe has")
    return counts, faces, shown, faults


@lru_cache(maxsize=1024)
def other_rules(stated: str, rules: Rules) -> str:
    """Why a row that states rules of its own cannot be priced under the run's, if it cannot."""
    try:
        if rules.changed(stated) == rules:
            return ""
    except InputError as error:
        return f"its rules cannot be read: {error}"
    return f"it is for {quoted(stated)}, but a batch has one game: price it with those --rules"


@lru_cache(maxsize=1024)
def _count(text: str) -> int:
    if _FLOAT.fullmatch(text) and (number := Decimal(text.replace(",", "."))) == int(number):
        text = str(int(number))
    try:
        return parse_count(text)
    except InputError:
        return _UNREADABLE


def _fault(typed: list[str], ranks: list[str], full_shoe: Shoe | None) -> str:
    """Why these cells, one for each rank, are not a shoe."""
    for rank, text in zip(ranks, typed, strict=False):
        if not text:
            return f"the count of {rank} is missing: write 0 if there are none"
        if _count(text) < 0:
            return f"the count of {rank} must be a whole number, 0 or more, not {quoted(text)}"
    read = list(map(_count, typed))
    counts = [*read[:_TENS], sum(read[_TENS:])]
    try:
        if full_shoe:
            full_shoe.require(tuple(counts))
            counts = np.subtract(full_shoe.counts, counts).tolist()
        Shoe(counts, RANKS)
    except InputError as error:
        return str(error)
    raise AssertionError("only a bad row has a fault")
