"""Reading a strategy chart from a file or a function.

Reading has three steps. `sources` turns a file, a workbook or a folder into sheets of cells.
`contents` finds the tables in them, and lists each cell as an entry. Then `assembly` turns the
entries into a chart, with `labels` to read the hands and `plays` to read the cells. Where the file
has index plays, `overlay` lays them over a chart. A table of Gymnasium's numbered actions
goes straight from its sheet to `observations`. `leftovers` accounts for all the other text.
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath

from bjmath.files.charts.assembly import assemble
from bjmath.files.charts.contents import contents_of
from bjmath.files.charts.entries import NEEDS_A_COUNT, Entry, ReadingError, errors_in
from bjmath.files.charts.observations import chart_of_observations
from bjmath.files.charts.sources import Sheet, read_sheets, sheets_in
from bjmath.files.writing import file_path
from bjmath.model.chart import Chart
from bjmath.model.chart.layout import PLACES, describe_row
from bjmath.model.errors import InputError, quoted, shown_path
from bjmath.model.hooks import FilePath


def read_chart(path: FilePath) -> Chart:
    """The chart in a file or a folder. An error names the file and the line."""
    file = file_path(path)
    with errors_in(shown_path(file)):
        return _chart_in(read_sheets(file), file.name)


def chart_from_bytes(data: bytes, name: str) -> Chart:
    """The chart in the bytes of a file that is called `name`. No file is opened."""
    with errors_in(shown_path(name)):
        return _chart_in(sheets_in(data, PurePath(name)), name)


def _chart_in(sheets: list[Sheet], name: str) -> Chart:
    with errors_in(sheets[0].name):
        if (chart := chart_of_observations(sheets, name)) is not None:
            return chart
    found = contents_of(sheets)
    if found.marked:
        raise ReadingError(found.marked[0].where, NEEDS_A_COUNT)
    if not found.entries:
        raise ReadingError(found.listed[0].entry.where, NEEDS_A_COUNT)
    unused = [f"the index plays from {each.entry.where} are left out" for each in found.listed]
    chart = assemble(found.entries, found.legend, name, [*found.notes, *unused[:1]])
    return replace(chart, made_for=found.rules)


def chart_from_function(play: Callable[[int, bool, bool, str], object], name: str) -> Chart:
    """The chart that results from calling `play(total, soft, pair, up)` for every cell."""
    if not callable(play):
        raise InputError(f"expected a function of (total, soft, pair, up), not {quoted(play)}")
    entries = []
    for row, up in PLACES:
        arguments = (*describe_row(row), up)
        where, answer = f"{name}{arguments}", play(*arguments)
        if not isinstance(answer, str):
            raise InputError(f"{where} must return a code or an action, not {quoted(answer)}")
        entries.append(Entry(where, None, row, up, str(answer)))
    return assemble(entries, {}, name)
