"""Building a chart's hard, soft and pair rows.

This step refuses contradictions and gaps, and fills in the rows that charts usually leave out.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from bjmath.files.charts.entries import Cells, Entry, ReadingError, tidy
from bjmath.files.charts.plays import (
    NO,
    ONLY_UNDER_DAS,
    YES,
    Legend,
    completed,
    read_cell,
    read_play,
)
from bjmath.model.cards import UP_CARDS
from bjmath.model.chart import Chart
from bjmath.model.chart.codes import CODES, plain_code, plain_codes
from bjmath.model.chart.layout import PLACES, ROWS, Place, describe_row
from bjmath.model.errors import quoted

BLANK = ""
# Missing low totals hit up to the first of these, and missing high totals stand from the second.
# If more rows than that are missing, the file is taken to be cut short.
HIGHEST_IMPLIED_HIT, LOWEST_IMPLIED_STAND = 17, 12
_HOW_TO_WRITE_A_PLAY = "write H, S, P, Dh, Ds, Rh, Rs or Rp"
_FALLBACKS = {
    "D": "a bare D falls back to stand on soft 18 and up, else hit",
    "R": "a bare R falls back to split on 8,8, stand on 17 and up, else hit",
}


class Given(NamedTuple):
    """The play that a file gives for one cell, and the entry that gives it."""

    play: str
    entry: Entry


def main_codes(
    cells: Cells,
    legend: Legend,
    columns: Sequence[str],
    last: Sequence[Entry],
    over: Chart | None,
    notes: list[str],
) -> dict[Place, str]:
    """The codes of the hard, soft and pair rows. `last` holds the file's last entry, if any."""
    places = list(product(ROWS, columns))
    given, surrenders = _gather(cells, legend)
    _refuse_s_for_split(given, legend)
    codes = {place: completed(cell.play, place[0]) for place, cell in given.items()}
    notes += [
        note
        for bare, note in _FALLBACKS.items()
        if any(bare in re.split(r"\d", play) for play, _ in given.values())
    ]
    notes += _open_ended_surrenders(given | surrenders)
    if over is None or tuple(columns) != over.columns:
        codes |= _implied(given, columns, last[0].where, notes)
    else:
        codes = {place: codes.get(place) or over.codes[place] for place in places}
    _refuse_gaps(codes, given, places)
    for place in places:  # Totals come first, so they are settled before the pairs look at them.
        row, up = place
        if row.startswith("pair"):
            codes[place] = _pair_code(codes[place], codes[total_row(row), up])
        if place in surrenders:
            codes[place] = _with_surrender(surrenders[place].play, codes[place])
    if any(cell.play in (NO, ONLY_UNDER_DAS) for cell in given.values()):
        notes.append("a pair that is not split plays its total's row")
    return codes


def _gather(named: Cells, legend: Legend) -> tuple[dict[Place, Given], dict[Place, Given]]:
    """The cells of the main chart, and those of a separate table of surrenders."""
    given: dict[Place, Given] = {}
    surrenders: dict[Place, Given] = {}
    # If there are hits or stands under "Surrender: late", it is a title and not a surrender table.
    asks_surrender = not any(
        entry.section == "surrender" and read_play(entry.text, legend) in ("H", "S")
        for entry, _ in named
    )
    for entry, row in named:
        play = read_cell(entry.text, legend) if entry.text.strip("-") else BLANK
        cell = f"{row} against {entry.up}"
        if play is None:
            raise ReadingError(
                entry.where,
                f"{quoted(entry.text)} for {cell} is no play: {_HOW_TO_WRITE_A_PLAY},"
                " or add a legend such as X = surrender",
            )
        if not CODES.keys() >= set(plain_codes(completed(play, row)).values()):
            raise ReadingError(
                entry.where,
                f"{cell} says {quoted(entry.text)}, but only a doubled hand can be rescued: write R"
                " for a surrender, or head the table After doubling",
            )
        cells = given
        if entry.section == "surrender" and asks_surrender:
            if play in (BLANK, NO):
                continue
            cells, play = surrenders, "R" if play == YES else play
            if not play.startswith("R") or not play.isalpha():
                raise ReadingError(entry.where, f"{cell} must say whether to surrender: Y or N")
        if not row.startswith("pair") and (splits(play) or play == NO):
            raise ReadingError(
                entry.where, f"{cell} says {quoted(entry.text)}, but only a pair can split"
            )
        earlier = cells.get((row, entry.up))
        if not earlier or earlier.play == BLANK:
            cells[row, entry.up] = Given(play, entry)
        elif play != BLANK and completed(play, row) != completed(earlier.play, row):
            raise ReadingError(
                entry.where,
                f"{cell} is {quoted(entry.text)} here but {quoted(earlier.entry.text)} on"
                f" {earlier.entry.where}: keep one, or label the hands hard, soft or pair",
            )
    return given, surrenders


def splits(play: str | None) -> bool:
    """Whether a play is, or may fall back to, a split."""
    return play in (YES, ONLY_UNDER_DAS) or "p" in (play or "").lower()


def _refuse_s_for_split(given: dict[Place, Given], legend: Legend) -> None:
    """Refuse a chart in which S may mean split: it has S for a pair of aces, and no other split."""
    aces = given.get(("pair A", "6"))
    if not aces or tidy(aces.entry.text) != "s" or "s" in legend:
        return
    stands = {tidy(cell.entry.text) for cell in given.values() if cell.play == "S"}
    is_whole = len(given) == len(PLACES) and stands == {"s"}
    stands_anyhow = all(cell.play == "S" for cell in given.values())
    if not (is_whole or stands_anyhow or any(splits(cell.play) for cell in given.values())):
        raise ReadingError(aces.entry.where, "S on aces could be stand or split: write P or stand")


def _open_ended_surrenders(given: dict[Place, Given]) -> Iterator[str]:
    """Notes on a row such as "17+", whose surrender was probably meant for 17 alone."""
    for up in UP_CARDS:
        cell = given.get(("hard 21", up))
        if cell and cell.play.startswith("R") and given.get(("hard 17", up)) == cell:
            yield f"{quoted(cell.entry.label)} makes hard 18 to 21 surrender too, against {up}"


def _implied(
    given: dict[Place, Given], columns: Sequence[str], end: str, notes: list[str]
) -> dict[Place, str]:
    """The plays of the rows that charts often leave out."""
    plays: dict[str, str] = {}
    for rows, code in _implied_totals(given, end):
        plays |= dict.fromkeys(rows, code)
        span = rows[0] if len(rows) == 1 else f"{rows[0]} to {rows[-1].split()[1]}"
        notes.append(f"{span} not given: {'hit' if code == 'H' else 'stand'}")
    pairs = [row for row in ROWS if row.startswith("pair")]
    missing = [row for row in pairs if not any((row, up) in given for up in columns)]
    if missing == pairs:
        plays |= dict.fromkeys(pairs, NO)
        notes.append("no pair rows are given: the chart never splits, and a pair plays its total")
    for row in ("pair 5", "pair T"):
        if row in missing and row not in plays:
            plays[row] = NO
            notes.append(f"{row} not given: plays as {total_row(row)}")
    return {(row, up): play for row, play in plays.items() for up in columns}


def _implied_totals(given: dict[Place, Given], end: str) -> list[tuple[list[str], str]]:
    """The runs of rows missing at the ends of the hard and soft totals, with their codes."""
    present = {row for row, _ in given}
    implied = []
    for kind in ("hard", "soft"):
        rows = [row for row in ROWS if row.startswith(kind)]
        found = [index for index, row in enumerate(rows) if row in present]
        if not found:
            raise ReadingError(end, f"the chart ends without any {kind} totals: add their rows")
        low, high = rows[: found[0]], rows[found[-1] + 1 :]
        if low and describe_row(low[-1])[0] <= HIGHEST_IMPLIED_HIT:
            implied.append((low, "H"))
        if high and describe_row(high[0])[0] >= LOWEST_IMPLIED_STAND:
            implied.append((high, "S"))
    return implied


def _refuse_gaps(codes: dict[Place, str], given: dict[Place, Given], places: list[Place]) -> None:
    """Refuse a chart with a cell missing, and point to the nearest line of the file."""
    for row, up in places:
        if codes.get((row, up)):
            continue
        beside = given.get((row, up)) or next((c for at, c in given.items() if at[0] == row), None)
        if beside:
            cause = f"{row} has no play against {up}"
            if all(other != up for _, other in given):
                cause += f", as no heading reads as that up-card: add it, or rename it {up}"
                raise ReadingError(beside.entry.where, cause)
            raise ReadingError(beside.entry.where, f"{cause}: {_HOW_TO_WRITE_A_PLAY}")
        nearest = min(given, key=lambda place: abs(ROWS.index(place[0]) - ROWS.index(row)))
        raise ReadingError(
            given[nearest].entry.where, f"{nearest[0]} is here, but {row} is missing: add its row"
        )


def total_row(pair: str) -> str:
    """The row of a pair's total."""
    total, soft, _ = describe_row(pair)
    return f"{'soft' if soft else 'hard'} {total}"


def _pair_code(play: str, total_code: str) -> str:
    """A pair's code, where its table says only whether to split. A pair has just two cards."""
    total_code = plain_code(total_code)
    unsplit = total_code.removeprefix("R")[0].lower()
    return plain_code({YES: "P", NO: total_code, ONLY_UNDER_DAS: f"P{unsplit}"}.get(play, play))


def _with_surrender(play: str, code: str) -> str:
    """Surrender, falling back to the main table's play."""
    first = plain_code(code)
    if play == "R":
        play = "Rp" if first.startswith("P") else f"R{first[-1].lower()}"
    return play + code.removeprefix(first)
