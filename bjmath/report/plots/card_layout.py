"""Where the blocks and cells of a chart go on its card.

Lengths and positions are in inches, from the bottom left of the page.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from bjmath.model.chart import Chart
from bjmath.model.chart.layout import EXPOSED_COLUMNS, Place
from bjmath.model.chart.tables import table_and_hand
from bjmath.report.formatting import alike_rows, blocks, column_sets
from bjmath.report.plots.canvas import MARGIN, WIDTH

Point = tuple[float, float]
Runs = list[list[str]]
"""A block's lines. Each stands for one row of the chart, or for several that play alike."""

CELL_WIDTH, CELL_HEIGHT = 0.305, 0.28
_LOWEST_CELL = 0.18
_RIGHT = WIDTH - MARGIN - 10 * CELL_WIDTH
_HEADER, _GAP_BEFORE_SOFT = 0.53, 0.08
# A table stays in one column of the card, unless parting it saves this much height.
_COST_OF_PARTING = 1.5


class Block(NamedTuple):
    """Rows under one heading. `left` and `top` are the corner of the first cell."""

    heading: str
    runs: Runs
    columns: Sequence[str]
    left: float
    top: float


@dataclass(frozen=True)
class CardLayout:
    """The blocks of a card, above a legend that starts at `legend_top`."""

    blocks: list[Block]
    height: float
    legend_top: float
    cell_width: float = CELL_WIDTH
    cell_height: float = CELL_HEIGHT
    label_width: float = 0.36

    @cached_property
    def centres(self) -> dict[Place, Point]:
        """The centre of each cell that is drawn, which is in the first row of its run."""
        return {
            (run[0], column): (
                left + (across + 0.5) * self.cell_width + _GAP_BEFORE_SOFT * ("soft" in column),
                top - (down + 0.5) * self.cell_height,
            )
            for _, runs, columns, left, top in self.blocks
            for down, run in enumerate(runs)
            for across, column in enumerate(columns)
        }


def classic_layout(chart: Chart) -> CardLayout:
    """Every row on a line of its own: hard totals on the left, soft ones and pairs on the right."""
    left, top = MARGIN + 0.36, 6.78
    corners = [(left, top), (_RIGHT, top), (_RIGHT, top - 10 * CELL_HEIGHT - 0.74)]
    placed = [
        Block(heading, [[row] for row in rows], chart.columns, *corner)
        for (heading, rows), corner in zip(blocks(chart).items(), corners, strict=True)
    ]
    return CardLayout(placed, 7.35, top - 18 * CELL_HEIGHT - 0.36)


def variant_layout(
    chart: Chart,
    look_of: Callable[[Sequence[str], str], Hashable],
    room: float,
    legend_height: float,
) -> CardLayout:
    """Blocks in two columns, or in one if they are wide, and if possible within `room` inches.

    Neighbouring totals share a line where `look_of` gives the same for their rows in
    a block's columns.
    """
    parts = [
        Block(name + hole, runs, columns, 0, 0)
        for hole, columns in column_sets(chart).items()
        for name, rows in blocks(chart).items()
        if (runs := alike_rows(rows, partial(look_of, columns)))
    ]
    is_wide = chart.columns == EXPOSED_COLUMNS
    stacks = [parts] if is_wide else _in_two_stacks(parts)
    fitting = (
        (room - legend_height - _HEADER * len(stack)) / sum(len(each.runs) for each in stack)
        for stack in stacks
    )
    cell_height = max(min(CELL_HEIGHT, *fitting), _LOWEST_CELL)
    height = legend_height + max(_height(stack, cell_height) for stack in stacks)
    label_width, placed = 0.46, []
    width = (WIDTH - 2 * MARGIN - label_width - _GAP_BEFORE_SOFT) / len(EXPOSED_COLUMNS)
    width = width if is_wide else 0.298
    lefts = (MARGIN + label_width, WIDTH - MARGIN - 10 * width)
    for stack, left in zip(stacks, lefts, strict=False):
        for index, block in enumerate(stack):
            top = height - _height(stack[:index], cell_height) - _HEADER
            placed.append(block._replace(left=left, top=top))
    legend_top = legend_height - 0.3
    return CardLayout(placed, height, legend_top, width, cell_height, label_width)


def _height(stack: list[Block], cell_height: float) -> float:
    return sum(_HEADER + cell_height * len(each.runs) for each in stack)


def _in_two_stacks(parts: list[Block]) -> list[list[Block]]:
    tables = [(table_and_hand(each.runs[0][0])[0], each.columns) for each in parts]

    def cost(cut: int) -> float:
        tallest = max(_height(stack, CELL_HEIGHT) for stack in (parts[:cut], parts[cut:]))
        return tallest + _COST_OF_PARTING * (tables[cut - 1] == tables[cut])

    cut = min(range(1, len(parts)), key=cost)
    return [parts[:cut], parts[cut:]]
