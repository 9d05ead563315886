"""Finding the header of a file of shoes, and which column holds each rank."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice, pairwise

from bjmath.files.batch.labels import (
    FACE_CARDS,
    covers_all_tens,
    default_named,
    hand_and_up,
    names_hand_and_up,
    note_on_details,
    ranks_named,
    rule_columns,
    says_left,
)
from bjmath.files.tables import SAMPLE_LINES, Row, errors_at, find_table
from bjmath.model.cards import RANKS
from bjmath.model.errors import InputError, quoted
from bjmath.model.rules.shorthand import rules_among
from bjmath.model.shoe import Shoe, parse_order

_NUMBER = re.compile(r"[+-]?\d+([.,]\d*)?([eE][+-]?\d+)?")
# A row with this many numbers is taken for a shoe, even an invalid one, rather than for a title.
_NUMBERS_IN_A_SHOE = 5
_GONE = "(?:removed|dealt|seen|played|discarded|gone)"
_COUNTS_REMOVED = (
    rf"(?i)^(?!.*\b(?:left|remain|unseen|after)).*\b(?:cards? {_GONE}|{_GONE} cards?)\b"
)
_UNLABELLED = (
    "head the columns A, 2, ... 9, T, or name their order, as in --order A23456789T: "
    "tools disagree on where the ace goes"
)


@dataclass(frozen=True)
class Layout:
    """Which column holds what. Columns are numbered from 0."""

    ranks: tuple[int, ...]
    """Each rank's column, aces first. Any columns for jacks, queens and kings come last.
    There are none in a file of hands that are each off the top of the game's shoe."""
    passed: tuple[tuple[int, str], ...] = ()
    """The number and name of each column that is copied to the output."""
    hand_and_up: tuple[int, ...] = ()
    counts_removed: bool = False
    """Whether the counts are of the cards removed from a shoe, not of those left in it."""
    is_spaced: bool = False
    """Whether spaces separate the cells."""
    note: str = ""
    """How a first row that could mean two things was read, for the user to check."""
    rule_columns: Mapping[int, str] = field(default_factory=dict)
    """As `labels.rule_columns`."""

    @property
    def places(self) -> set[int]:
        """All the columns that the layout accounts for."""
        return {*self.ranks, *self.hand_and_up, *(place for place, _ in self.passed)}

    @property
    def rank_names(self) -> list[str]:
        """What each column of `ranks` counts."""
        return [*RANKS, *(["J/Q/K"] if len(self.ranks) == len(RANKS) + 1 else FACE_CARDS)]

    def cells(self, row: Row) -> list[str]:
        """A row's cells, numbered as the columns are."""
        return _words(row.cells) if self.is_spaced else row.cells


def find_layout(
    rows: Iterator[Row], name: str, order: str | None, removed: bool = False
) -> tuple[Layout, Iterator[Row]]:
    """The file's layout, and its rows after the header.

    `order` names the ranks of a file with no header, and `removed` says that the counts are of
    cards removed. Errors call the file `name`.
    """
    named_order = None if order is None else parse_order(order)
    sample = list(islice(rows, SAMPLE_LINES))
    if not sample:
        raise InputError(f"{name} is empty: give a header and a row for each shoe")
    is_spaced, cells = _table(sample)
    table = find_table(cells, lambda row: _is_header(row, named_order) or _is_shoe(row))
    if table is None:
        raise InputError(f"{name} has no column for each rank: {_UNLABELLED}")
    titles, (first, *body) = sample[: len(table.titles)], sample[len(table.titles) :]
    with errors_at(f"{name}, line {first.line}"):
        if _is_header(table.header, named_order):
            layout = layout_of_header(table.header, table.body, named_order, removed)
        else:
            layout, body = (
                _layout_without_header(table.header, named_order, removed),
                [first, *body],
            )
    notes = [layout.note, *(_note_on_title(row, layout, name) for row in titles)]
    layout = replace(layout, is_spaced=is_spaced, note=" ".join(filter(None, notes)))
    return layout, chain(body, rows)


def _note_on_title(row: Row, layout: Layout, name: str) -> str:
    """A note on a title that names rules. One that says what is counted must be right."""
    text = " ".join(filter(None, row.cells))
    if re.search(_COUNTS_REMOVED, text) and not layout.counts_removed:
        raise InputError(
            f"{name}, line {row.line}: {quoted(text)} suggests that the counts are of cards "
            "removed: add --removed, or delete the line"
        )
    if rules_among(text)[0]:
        return f"The rules in the title {quoted(text)} are not read: give them as --rules."
    return ""


def rank_columns_of_frame(labels: Sequence[str], order: str | None) -> tuple[int, ...]:
    """`Layout.ranks` for a data frame, or nothing if its labels name no ranks."""
    if default_named(labels) or not ranks_named(labels):
        if ranks_named(labels, removed=True):
            raise InputError("these columns count cards removed: give the cards that are left")
        return ()
    ranks = _rank_columns(ranks_named(labels), labels)
    if order is not None and parse_order(order) != _order_of(ranks):
        raise InputError(f"the columns' order is {_order_of(ranks)}, not {order}: leave order= out")
    return ranks


def shoe_with_faces(counts: Sequence[int]) -> Shoe:
    """The shoe of a row's counts, in the order of `Layout.ranks`."""
    if len(counts) == len(RANKS) + len(FACE_CARDS):
        return Shoe(dict(zip(RANKS + FACE_CARDS, counts, strict=True)))
    return Shoe([*counts[: len(RANKS) - 1], sum(counts[len(RANKS) - 1 :])], RANKS)


def reaches_a_shoe(sample: Sequence[Row], order: str | None) -> bool:
    """Whether a file's first rows go past any titles and header, so that they show its layout."""
    _, table = _table(sample)
    return any(_is_header(cells, order) for cells in table[:-1]) or any(
        _is_shoe(cells) and not _is_header(cells, order) for cells in table
    )


def _table(sample: Sequence[Row]) -> tuple[bool, list[list[str]]]:
    """Whether spaces separate the cells, and each row's cells."""
    table = [row.cells for row in sample]
    is_spaced = any(len(cells) == 1 and _is_shoe(_words(cells)) for cells in table) and not any(
        _is_shoe(cells) and not cells[0].startswith("#") for cells in table
    )
    if is_spaced:
        table = list(map(_words, table))
    # numpy.savetxt writes its header as a comment, whose separator need not be that of the counts.
    for index, (cells, below) in enumerate(pairwise(table)):
        if cells[0].startswith("#") and len(cells) != len(below) and not _is_header(below, None):
            labels = re.split(r"[\s,;]+", " ".join(cells).lstrip("# "))
            if len(labels) == len(below) and _is_header(labels, None):
                table[index] = labels
        if _is_shoe(cells):
            break
    return is_spaced, table


def _words(cells: Sequence[str]) -> list[str]:
    return " ".join(cells).split()


def _is_shoe(cells: Sequence[str]) -> bool:
    return sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) >= _NUMBERS_IN_A_SHOE


def _is_header(cells: Sequence[str], order: str | None) -> bool:
    if default_named(cells) or names_hand_and_up(cells):
        return True
    for named in (ranks_named(cells), ranks_named(cells, removed=True)):
        distinct = set(named.values())
        if all(_NUMBER.fullmatch(cells[place]) for place in named):
            # With an order, ten bare numbers such as 1 to 10 are a shoe.
            could_be_counts = order is not None and not any(cells[len(RANKS) :])
            if distinct >= set(RANKS) and not could_be_counts:
                return True
        elif len(distinct) >= _NUMBERS_IN_A_SHOE and len(named) - len(distinct) <= 2:
            return True
    return False


def _layout_without_header(first: Sequence[str], order: str | None, removed: bool) -> Layout:
    if order is None:
        raise InputError(f"these counts have no ranks: {_UNLABELLED}")
    doubt = f"The row {','.join(first)} is read as a shoe. If it is a header, drop --order."
    note = doubt if _is_header(first, None) else ""
    return Layout(tuple(map(order.index, RANKS)), counts_removed=removed, note=note)


def layout_of_header(
    labels: Sequence[str], body: Sequence[Sequence[str]], order: str | None, removed: bool
) -> Layout:
    """The layout that a header gives. `body` shows which unnamed columns hold anything."""
    left, gone = ranks_named(labels), ranks_named(labels, removed=True)
    # A file may count both the cards left and those removed. The other set then passes through.
    names_removed = len(gone) >= len(RANKS) if removed else len(left) < min(len(gone), len(RANKS))
    numbered, note = default_named(labels), ""
    if not (numbered or order or removed) and _counts_no_cards(labels, body):
        ranks: tuple[int, ...] = ()
    elif numbered and order and len({*left, *gone} - {*numbered}) < len(RANKS):
        ranks = tuple(numbered[order.index(rank)] for rank in RANKS)
        if labels[numbered[0]] == "0" and len(labels) == len(RANKS):
            note = "The row 0,1,...,9 is read as a header. If it is a shoe, put a header above it."
    else:
        if numbered and not set(RANKS) <= {*left.values(), *gone.values()}:
            raise InputError(f"these columns are only numbered: {_UNLABELLED}")
        ranks = _rank_columns(gone if names_removed else left, labels)
        if order not in (None, _order_of(ranks)):
            raise InputError(f"the header's order is {_order_of(ranks)}, not {order}: drop --order")
        if numbered and ranks[0] in numbered:
            note = "The columns X1 to X10 are read as aces to tens. If they are not, give --order."
    if removed and says_left(labels[ranks[0]]):
        raise InputError(f"{quoted(labels[ranks[0]])} counts the cards left: drop --removed")
    asked = hand_and_up(labels, body)
    filled = {place for cells in body for place, cell in enumerate(cells) if cell}
    passed = tuple(
        (place, label or f"column_{place + 1}")
        for place, label in enumerate(labels)
        if place not in ranks + asked and (label or place in filled)
    )
    if asked:
        note = f"{note} {note_on_details(labels, has_shoes=bool(ranks))}".strip()
    return Layout(
        ranks,
        passed,
        asked,
        removed or names_removed,
        note=note,
        rule_columns=rule_columns(labels, body),
    )


def _counts_no_cards(labels: Sequence[str], body: Sequence[Sequence[str]]) -> bool:
    """Whether these are hands with no shoe. Columns that may be a shoe's must be named as one."""
    named = {*ranks_named(labels), *ranks_named(labels, removed=True)}
    counts = sum(cell.isdigit() for cell in body[0]) if body else 0
    return len(named) < 2 and counts < len(RANKS) and bool(hand_and_up(labels, body))


def _rank_columns(named: dict[int, str], labels: Sequence[str]) -> tuple[int, ...]:
    """The columns of `Layout.ranks`, given the rank that each column is `named` for."""
    places: dict[str, int] = {}
    for place, rank in named.items():
        if places.setdefault(rank, place) != place:
            both = f"{quoted(labels[places[rank]])} and {quoted(labels[place])}"
            raise InputError(f"{both} both count rank {rank}: rename or drop one")
    if missing := [rank for rank in RANKS if rank not in places]:
        raise InputError(f"no column counts rank {', '.join(missing)}: give each rank a column")
    faces = [rank for rank in (*FACE_CARDS, FACE_CARDS) if rank in places]
    if faces == [*FACE_CARDS, FACE_CARDS]:  # The last is a subtotal, and passes through.
        faces.pop()
    if faces not in ([], [*FACE_CARDS], [FACE_CARDS]):
        raise InputError(
            f"the column {quoted(labels[places[faces[0]]])} reads as a rank: "
            "count all of J, Q and K apart, or rename it"
        )
    if covers_all_tens(labels[places["T"]]):  # The face cards are counted already.
        faces = []
    return tuple(places[rank] for rank in (*RANKS, *faces))


def _order_of(ranks: Sequence[int]) -> str:
    return "".join(rank for _, rank in sorted(zip(ranks, RANKS, strict=False)))
