"""Building a whole chart from a file's entries.

This step finds the rows that each label names, and hands each table's cells to its builder.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from bjmath.files.charts import variant_tables
from bjmath.files.charts.entries import Entry, ReadingError, tidy
from bjmath.files.charts.labels import counts_other_card, parse_label, rows_named, why_unreadable
from bjmath.files.charts.main_table import main_codes, splits
from bjmath.files.charts.plays import (
    FOOTNOTE,
    YES,
    Legend,
    read_play,
)
from bjmath.files.tables import errors_at
from bjmath.model.cards import UP_CARDS
from bjmath.model.chart import Chart
from bjmath.model.chart.codes import in_words, plain_codes
from bjmath.model.chart.layout import ROWS, Place, columns_among
from bjmath.model.chart.tables import DOUBLED, FREE, MAIN, SWITCHING
from bjmath.model.errors import InputError, quoted


def assemble(
    entries: Sequence[Entry],
    legend: Legend,
    name: str,
    earlier_notes: Sequence[str] = (),
    over: Chart | None = None,
) -> Chart:
    """The chart that these entries describe. Its `notes` list what had to be assumed.

    If `over` is given, it supplies every cell that the entries leave out.
    """
    notes = list(earlier_notes)
    columns = _columns(entries)
    tables = {
        table: list(entries_with_rows([e for e in entries if e.table == table], legend, notes))
        for table in (MAIN, DOUBLED, FREE, SWITCHING)
    }
    codes = main_codes(tables[MAIN], legend, columns, entries[-1:], over, notes)
    if tables[FREE]:
        codes |= variant_tables.free_codes(tables[FREE], legend, codes, notes)
    if tables[DOUBLED]:
        codes |= variant_tables.doubled_codes(tables[DOUBLED], legend, columns, notes)
    points = variant_tables.switch_points(tables[SWITCHING], notes) if tables[SWITCHING] else {}
    codes = {**over.codes, **codes} if over else codes
    notes += _notes_on_numbers(codes, entries)
    used = {tidy(entry.text) for entry in entries}
    notes += [f"the legend makes {k.upper()} mean {v}" for k, v in legend.items() if k in used]
    return Chart(codes, name=name, notes=tuple(dict.fromkeys(notes)), switch_points=points)


def _columns(entries: Sequence[Entry]) -> tuple[str, ...]:
    """The up-cards, the dealer's exposed totals, or up-cards with a hole card's groups."""
    if not entries:
        return tuple(UP_CARDS)
    with errors_at(entries[0].where):
        columns = columns_among({entry.up for entry in entries})
    for stray in (entry for entry in entries if entry.up not in columns):
        raise ReadingError(
            stray.where,
            f"{stray.up} is not among the columns of the other cells, which go from {columns[0]} "
            f"to {columns[-1]}: keep one kind, and leave out a sure blackjack",
        )
    return columns


def _notes_on_numbers(codes: dict[Place, str], entries: Sequence[Entry]) -> Iterator[str]:
    """Say how cells such as S4 are read, and which of their footnotes are dropped."""
    numbered = [code for code in codes.values() if len(plain_codes(code)) > 1]
    if numbered:
        code = min(numbered, key=len)
        yield f"a number in a cell is of cards, not an index: {code} is {in_words(code)}"
    marked = [e for e in entries if FOOTNOTE.search(e.text) and (numbered or "$" in e.text)]
    if marked:
        cells = ", ".join(f"{e.text} for {e.label} against {e.up}" for e in marked[:12])
        yield (
            "footnote marks are dropped, as a chart cannot tell suits or a possible 6-7-8 or "
            f"7-7-7: {cells}{', and more' * (len(marked) > 12)}"
        )


def entries_with_rows(
    entries: Sequence[Entry], legend: Legend, notes: list[str]
) -> Iterator[tuple[Entry, str]]:
    """Each entry with each row that its label names."""
    groups: dict[tuple[str | None, str], list[Entry]] = defaultdict(list)
    for entry in entries:
        groups[entry.section, entry.label].append(entry)
    labels = {}
    numbers: dict[str | None, set[int]] = defaultdict(set)
    for (section, text), group in groups.items():
        label = parse_label(text)
        if not label:
            cause = (
                f"{quoted(text)} {why_unreadable(text)}"
                if text
                else "a row has no label, such as hard 16"
            )
            raise ReadingError(group[0].where, cause)
        kind = label.kind or (None if section == "surrender" else section)
        labels[section, text] = label, kind
        numbers[kind] |= label.numbers
    if counts_other_card(numbers["soft"]):
        notes.append("soft rows are numbered by the card beside the ace")
    named = {}
    for key, (label, kind) in labels.items():
        try:
            rows = rows_named(label, kind, numbers[kind])
        except InputError as error:
            raise ReadingError(groups[key][0].where, f"{quoted(key[1])} {error}") from None
        if kind == "soft" and not any(splits(read_play(e.text, legend)) for e in groups[key]):
            rows = ["soft 12" if row == "pair A" else row for row in rows]
        named[key] = [row for row in rows if row in ROWS]
        if groups[key][0].table == SWITCHING and not label.spans and "bust" not in tidy(key[1]):
            named[key] = ["blackjack"]
        surrenders = (read_play(e.text, legend) in (YES, "R") for e in groups[key])
        if not named[key] and key[0] == "surrender" and any(surrenders):
            raise ReadingError(groups[key][0].where, f"{quoted(key[1])} is no hand to surrender")
        if not named[key]:
            notes.append("rows for hands that have no choice to make are left out")
    for entry in entries:
        for row in named[entry.section, entry.label]:
            yield entry, row
