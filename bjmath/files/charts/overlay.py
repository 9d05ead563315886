"""Laying a file's index plays over a chart, which supplies all that the file leaves unsaid."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from bjmath.files.charts.assembly import assemble, entries_with_rows
from bjmath.files.charts.contents import Contents
from bjmath.files.charts.entries import ReadingError
from bjmath.files.charts.index_lists import ListedIndex
from bjmath.files.charts.labels import parse_label
from bjmath.files.charts.leftovers import refuse_lost_indices, with_rules_of_file
from bjmath.files.charts.main_table import total_row
from bjmath.files.charts.plays import NO, ONLY_UNDER_DAS, YES, Legend, completed, read_play
from bjmath.files.charts.thresholds import read_mark
from bjmath.model.cards import UP_CARDS
from bjmath.model.chart import Chart, require_up_cards
from bjmath.model.chart.codes import CODES, plain_code
from bjmath.model.chart.layout import Place, describe_row
from bjmath.model.counts import CountMethod
from bjmath.model.indexed import INSURANCE, Index, IndexChart

# Where a file gives no direction, the later of two plays in this order is made at high counts.
_BOLDNESS = ("hit", "stand", "double", "split", "surrender")


class Change(NamedTuple):
    """Two plays for one cell, on either side of a count."""

    count: int  # type: ignore[assignment]  # hides tuple.count
    below: str
    at_or_above: str
    where: str


def overlaid(found: Contents, over: Chart | None, method: CountMethod, name: str) -> IndexChart:
    """The strategy that plays the file's indices and cells, and elsewhere plays `over`."""
    refuse_lost_indices(found.leftovers, method, has_chart=bool(found.entries))
    marks = [
        ListedIndex(entry._replace(text=mark.play), mark, mark.usual)
        for entry in found.entries
        if (mark := read_mark(entry.text))
    ]
    if over is None and (marks or not found.entries):
        raise ReadingError(
            [*marks, *found.listed][0].entry.where,
            "these indices need a chart to lie over: pass over=game.chart()",
        )
    for entry in (each.entry for each in [*marks, *found.listed]):
        if entry.table or getattr(parse_label(entry.label), "table", ""):
            raise ReadingError(
                entry.where,
                "a list's indices are for the main table: for doubled or free hands, edit a file "
                "that `bjmath count indices --save` wrote",
            )
    notes = [*found.notes, f"the indices are taken to be for the {method}"]
    if any(not each.entry.text for each in [*marks, *found.listed]):
        notes.append(
            "an index with no play splits a pair, doubles a soft total or 11 or less, and else"
            " stands; among surrenders it surrenders"
        )
    cells = [e._replace(text="") if read_mark(e.text) else e for e in found.entries]
    chart = assemble(cells, found.legend, name, notes, over)
    require_up_cards(chart)
    chart = with_rules_of_file(chart, found.rules, found.leftovers, over)
    changes: dict[Place, list[Change]] = defaultdict(list)
    plays = [each for each in found.listed if each.entry.label != INSURANCE]
    # A mark's row is told with the help of the other rows of its table.
    for play, row in [*_with_rows(marks, found), *_with_rows(plays, Contents(found.legend))]:
        changes[row, play.entry.up].append(_change(play, row, chart, found.legend))
    if not found.entries:
        changes |= _for_unsplit_pairs(changes, chart)
    indices = list(_insurance(found.listed))
    for place, its_changes in changes.items():
        indices += _indices(place, its_changes, chart)
    return IndexChart(chart, tuple(indices), method, name=name)


def _with_rows(plays: list[ListedIndex], beside: Contents) -> Iterator[tuple[ListedIndex, str]]:
    """Each play with each row that its label names."""
    rows = defaultdict(list)
    entries = [*(play.entry for play in plays), *beside.entries]
    for entry, row in entries_with_rows(list(dict.fromkeys(entries)), beside.legend, []):
        rows[entry].append(row)
    for play in plays:
        if not rows[play.entry]:
            raise ReadingError(play.entry.where, f"{play.entry.label} has no choice to make")
        yield from ((play, row) for row in rows[play.entry])


def _change(play: ListedIndex, row: str, chart: Chart, legend: Legend) -> Change:
    """The two plays that an index divides. The chart supplies those that the file does not name."""
    entry, (count, upward, *_) = play.entry, play.threshold
    is_pair = row.startswith("pair")
    bold = "surrender" if entry.section == "surrender" else _usual_index_play(row)
    if bold == "surrender" and not entry.text and entry.up in "23456":
        raise ReadingError(entry.where, f"its heading would surrender {row}: name this play")
    own = CODES[plain_code(chart.codes[row, entry.up])]
    unsplit = CODES[plain_code(chart.codes[total_row(row), entry.up])] if is_pair else own

    def actions(text: str) -> tuple[str, ...]:
        code = read_play(text, legend)
        if code in (YES, ONLY_UNDER_DAS, NO):
            return (_instead_of(bold, own, unsplit),) if code == NO else (bold,)
        return CODES[completed(code, row)] if code else ()

    timid = _instead_of(bold, own, unsplit)
    named = (actions(entry.text) or [timid if upward is False else bold])[0]
    usual = actions(play.usual) or own
    if usual[0] == "surrender" and named not in usual:
        other = usual[1]  # Standing on 16 replaces the hit, and not the surrender.
    elif usual[0] != named:
        other = usual[0]
    elif named == "hit" or (upward is False and named != bold):
        other = bold
    else:
        other = _instead_of(named, own, unsplit)
    if "split" in (named, other) and not is_pair:
        raise ReadingError(entry.where, f"{row} cannot split: write a pair as 10,10 or pair 10")
    total, soft, _ = describe_row(row)
    if (
        "hit" in (named, other)
        and total >= 18 + soft
        and "hit" not in (*own, *actions(entry.text), *actions(play.usual))
    ):
        raise ReadingError(
            entry.where,
            f"this index would hit {row} against {entry.up}: name both plays, or write a pair of "
            "tens as T,T",
        )
    if upward is None:
        upward = _BOLDNESS.index(named) > _BOLDNESS.index(other)
        if play.in_prose and not upward:
            raise ReadingError(
                entry.where,
                f"this may {named} at {count} or only below it: write 'below {count}' or "
                f"'at {count} or lower'",
            )
    below, above = (other, named) if upward else (named, other)
    return Change(count, str(below), str(above), entry.where)


def _usual_index_play(row: str) -> str:
    total, soft, pair = describe_row(row)
    if pair and row != "pair 5":
        return "split"
    return "double" if soft or total <= 11 else "stand"


def _instead_of(action: str, own: tuple[str, ...], unsplit: tuple[str, ...]) -> str:
    """What a cell with the actions `own` plays if it does not take this one."""
    if action == "stand":
        return "hit"
    return next(each for each in (*own, *unsplit, "hit") if each not in (action, "surrender"))


def _for_unsplit_pairs(
    changes: dict[Place, list[Change]], chart: Chart
) -> dict[Place, list[Change]]:
    """A list's index for hard 10 holds for 5,5 too, as the chart plays that pair as its total."""
    pairs = {(f"pair {rank}", up) for rank in UP_CARDS for up in UP_CARDS} - changes.keys()
    return {
        (row, up): changes[total]
        for row, up in sorted(pairs)
        if (total := (total_row(row), up)) in changes and plain_code(chart[total]) == chart[row, up]
    }


def _indices(place: Place, changes: list[Change], chart: Chart) -> list[Index]:
    """A cell's indices. Where it may surrender, its other plays are the fallback."""
    row, up = place
    distinct = sorted({change[:3]: change for change in changes}.values())
    surrenders = [each for each in distinct if "surrender" in (each.below, each.at_or_above)]
    plays = [each for each in distinct if each not in surrenders]
    for low, high in [*pairwise(surrenders), *pairwise(plays)]:
        if low.at_or_above != high.below or low.count == high.count:
            raise ReadingError(
                high.where,
                f"{row} against {up} is {high.below} below {high.count} here, but"
                f" {low.at_or_above} from {low.count} on {low.where}: keep one, or name the plays",
            )
    cell = chart.cell(*place)
    if not surrenders and cell.action != "surrender":
        return [Index(row, up, "action", *each[:3]) for each in plays]
    if doubles := [each for each in plays if "double" in (each.below, each.at_or_above)]:
        raise ReadingError(doubles[0].where, "a cell that surrenders cannot fall back to a double")

    def action(count: int) -> str:
        first = _choice(surrenders, count) or "surrender"
        return first if first == "surrender" else _choice(plays, count) or first

    counts = sorted({each.count for each in distinct})
    steps = [(count, action(count - 1), action(count)) for count in counts]
    return [
        *(Index(row, up, "action", *step) for step in steps if step[1] != step[2]),
        *(Index(row, up, "fallback", *each[:3]) for each in plays),
    ]


def _choice(changes: list[Change], count: int) -> str | None:
    passed = [each.at_or_above for each in changes if each.count <= count]
    return passed[-1] if passed else changes[0].below if changes else None


def _insurance(listed: list[ListedIndex]) -> Iterator[Index]:
    found = set()
    for entry, (count, upward, *_), *_ in listed:
        if entry.label == INSURANCE:
            insures_above = upward is None or upward == (entry.text == YES)
            choices = ("decline", "insure") if insures_above else ("insure", "decline")
            found.add(Index(INSURANCE, "A", INSURANCE, count, *choices))
            if len(found) > 1:
                raise ReadingError(entry.where, "insurance has two different indices: keep one")
    yield from found
