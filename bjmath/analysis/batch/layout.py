"""Finding the header of a file of shoes, and which column holds each rank."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from bjmath.files.sheets import SAMPLE_LINES, Row
from bjmath.model.cards import RANKS
from bjmath.model.errors import InputError, quoted
from bjmath.model.shoe import parse_order

_FACES = "JQK"
_SPELLINGS = {
    "A": "a ace 1 11 1/11",
    "2": "2 two deuce",
    "3": "3 three trey",
    "4": "4 four",
    "5": "5 five",
    "6": "6 six sixe",
    "7": "7 seven",
    "8": "8 eight",
    "9": "9 nine",
    "T": "t 10 ten tjqk 10jqk t/j/q/k 10/j/q/k",
    "J": "j jack",
    "Q": "q queen",
    "K": "k king",
}
_RANK_OF = {word: rank for rank, words in _SPELLINGS.items() for word in words.split()}
_FILLER = r"(?:counts?|cards?|ranks?|number|num|of|left|remaining)*"
_RANK_LABEL = re.compile(rf"n?{_FILLER}({'|'.join(_RANK_OF)})(?:s|\.0+)?{_FILLER}")
_HAND_LABELS = ("hand", "playerhand", "playercards")
_UP_LABELS = ("up", "upcard", "dealerup", "dealerupcard", "dealercard")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d*)?")
# A row with this many numbers is taken for a shoe, even an invalid one, rather than for a title.
_NUMBERS_IN_A_SHOE = 5
_UNLABELLED = (
    "head the columns A, 2, ... 9, T, or name their order, as in --order A23456789T: "
    "tools disagree on where the ace goes"
)


@dataclass(frozen=True)
class Layout:
    """Which column holds what. Columns are numbered from 0."""

    ranks: tuple[int, ...]
    """Each rank's column, aces first. Any columns for jacks, queens and kings come last."""
    passed: tuple[tuple[int, str], ...] = ()
    """The number and name of each column that is copied to the output."""
    hand_and_up: tuple[int, ...] = ()

    @property
    def places(self) -> set[int]:
        """All the columns that the layout accounts for."""
        return {*self.ranks, *self.hand_and_up, *(place for place, _ in self.passed)}


def find_layout(rows: Iterator[Row], name: str, order: str | None) -> tuple[Layout, Iterator[Row]]:
    """The file's layout, and its rows after the header.

    `order` names the ranks of a file with no header. Errors call the file `name`.
    """
    named_order = None if order is None else parse_order(order)
    sample = list(islice(rows, SAMPLE_LINES))
    if not sample:
        raise InputError(f"{name} is empty: give a header and a row for each shoe")
    if any(len(cells) == 1 and _is_shoe(cells[0].split()) for _, cells in sample) and not any(
        _is_shoe(cells) for _, cells in sample
    ):
        sample, rows = list(map(_split_at_spaces, sample)), map(_split_at_spaces, rows)
    for index, (line, cells) in enumerate(sample):
        try:
            if _is_header(cells, numbers_are_counts=order is not None):
                body = sample[index + 1 :]
                layout = _layout_of_header(cells, body)
                _check_agreement(layout, named_order)
                return layout, chain(body, rows)
            if _is_shoe(cells):
                if named_order is None:
                    raise InputError(f"these counts have no ranks: {_UNLABELLED}")
                return Layout(tuple(map(named_order.index, RANKS))), chain(sample[index:], rows)
        except InputError as error:
            raise InputError(f"{name}, line {line}: {error}") from None
    raise InputError(f"{name} has no column for each rank: {_UNLABELLED}")


def up_card_in(cell: str) -> str:
    """An up-card's cell in the usual notation. A file may also spell it "ace" or "11"."""
    return _RANK_OF.get(cell.lower(), cell)


def _rank_named(label: str) -> str | None:
    """The rank in a label such as "A", "aces", "n_10" or "Jack"."""
    found = _RANK_LABEL.fullmatch(_normalised(label))
    return _RANK_OF[found[1]] if found else None


def _normalised(label: str) -> str:
    narrow = unicodedata.normalize("NFKC", label[:100])
    return re.sub(r"[\s_#'\u2019()]|(?<=\w)-", "", narrow.lower())


def _split_at_spaces(row: Row) -> Row:
    return Row(row.line, " ".join(row.cells).split())


def _is_shoe(cells: Sequence[str]) -> bool:
    return sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) >= _NUMBERS_IN_A_SHOE


def _is_header(cells: Sequence[str], numbers_are_counts: bool) -> bool:
    ranks = [(rank, cell) for cell in cells if (rank := _rank_named(cell))]
    distinct = {rank for rank, _ in ranks}
    if not all(_NUMBER.fullmatch(cell) for _, cell in ranks):
        return len(distinct) >= _NUMBERS_IN_A_SHOE and len(ranks) - len(distinct) <= 2
    return not numbers_are_counts and distinct == set(RANKS)


def _layout_of_header(labels: Sequence[str], body: Sequence[Row]) -> Layout:
    """The layout that a header gives. `body` shows which unnamed columns hold anything."""
    places: dict[str, int] = {}
    for place, label in enumerate(labels):
        if (rank := _rank_named(label)) and places.setdefault(rank, place) != place:
            both = f"{quoted(labels[places[rank]])} and {quoted(label)}"
            raise InputError(f"{both} both count rank {rank}: rename or drop one")
    if missing := [rank for rank in RANKS if rank not in places]:
        raise InputError(f"no column counts rank {', '.join(missing)}: give each rank a column")
    faces = [rank for rank in _FACES if rank in places]
    if 0 < len(faces) < len(_FACES):
        raise InputError(
            f"the column {quoted(labels[places[faces[0]]])} reads as a rank: "
            "count all of J, Q and K apart, or rename it"
        )
    ranks = tuple(places[rank] for rank in (*RANKS, *faces))
    hand, up = _place_of(_HAND_LABELS, labels), _place_of(_UP_LABELS, labels)
    asked = () if hand is None or up is None else (hand, up)
    filled = {place for row in body for place, cell in enumerate(row.cells) if cell}
    passed = tuple(
        (place, label or f"column_{place + 1}")
        for place, label in enumerate(labels)
        if place not in ranks + asked and (label or place in filled)
    )
    return Layout(ranks, passed, asked)


def _place_of(spellings: Sequence[str], labels: Sequence[str]) -> int | None:
    plain = list(map(_normalised, labels))
    return next((plain.index(spelling) for spelling in spellings if spelling in plain), None)


def _check_agreement(layout: Layout, order: str | None) -> None:
    labelled = "".join(rank for _, rank in sorted(zip(layout.ranks, RANKS, strict=False)))
    if order not in (None, labelled):
        raise InputError(f"the header's order is {labelled}, not {order}: drop --order")
