"""Draws a chart with indices on panels the size of a bank card, to cut out and fold."""

from textwrap import wrap

from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from bjmath.model.cards import UP_CARDS
from bjmath.model.indexed import IndexCard, IndexChart
from bjmath.report.index_card import CardRow, card_blocks, card_words
from bjmath.report.palette import CODE_COLOURS, INK, MUTED, PAPER
from bjmath.report.plots.canvas import Picture, PlacedText, add_labels, add_text
from bjmath.report.plots.dispatch import draw
from bjmath.report.plots.saving import default_style

# Lengths are in inches.
_WIDTH, _HEIGHT, _MARGIN, _INSET = 3.37, 2.125, 0.3, 0.06
_LABELS, _HEADER = 0.27, 0.25
_MOST_ROWS, _LINE, _LETTERS = 12, 0.092, 78


@draw.register(IndexChart)
@draw.register(IndexCard)
@default_style()
def index_card(plays: IndexChart | IndexCard, *, title: str | None = None) -> Figure:
    """A panel of words, and one for each block. It prints unscaled on A4 and Letter."""
    plays = plays.plays if isinstance(plays, IndexCard) else plays
    blocks, (own_title, words) = card_blocks(plays, _MOST_ROWS), card_words(plays)
    down = 1 + len(blocks) // 2
    width, height = 2 * (_WIDTH + _MARGIN), down * _HEIGHT + 2 * _MARGIN
    figure = Picture((width, height), facecolor=PAPER)
    figure.set_layout_engine("none")
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(0, height))
    axes.set_axis_off()
    for number, block in enumerate([None, *blocks]):
        left, top = _MARGIN + number // down * _WIDTH, height - _MARGIN - number % down * _HEIGHT
        outline = Rectangle((left, top), _WIDTH, -_HEIGHT, fill=False, color=MUTED, linewidth=0.4)
        axes.add_patch(outline)
        heading = block[0] if block else (title or own_title)[:56]
        add_text(figure, left + _INSET, top - 0.125, heading, 6.5, INK, "bold")
        if block:
            _draw_block(axes, block[1], left + _INSET, top - _HEADER)
            continue
        for at, line in enumerate(line for each in words for line in wrap(each, _LETTERS)):
            add_text(figure, left + _INSET, top - _HEADER - at * _LINE, line, 5.2, INK)
    for drawn in axes.collections:
        drawn.set_snap(False)  # Snapping to pixels drops strokes from letters this small.
    return figure


def _draw_block(axes: Axes, rows: list[CardRow], left: float, top: float) -> None:
    width = (_WIDTH - 2 * _INSET - _LABELS) / len(UP_CARDS)
    height = (_HEIGHT - _HEADER - _INSET) / _MOST_ROWS
    across = [left + _LABELS + (column + 0.5) * width for column in range(len(UP_CARDS))]
    bold: list[PlacedText] = [
        (x, top + 0.05, up, INK) for x, up in zip(across, UP_CARDS, strict=True)
    ]
    tiles, fills, by_size = [], [], dict[float, list[PlacedText]]()
    for number, (label, cells) in enumerate(rows):
        y, dx, dy = top - (number + 0.5) * height, width / 2 - 0.005, height / 2 - 0.005
        bold.append((left + _LABELS / 2 - 0.02, y, label, INK))
        for x, (code, *marks) in zip(across, cells, strict=True):
            fill, ink = CODE_COLOURS[code[0]]
            tiles.append([(x - dx, y - dy), (x + dx, y - dy), (x + dx, y + dy), (x - dx, y + dy)])
            fills.append(fill)
            fits = len(marks) > 1 and len(code + marks[0]) < 8
            lines = [f"{code} {marks[0]}", *marks[1:]] if fits else [code, *marks]
            size = min(5.5, 10.4 / len(lines), 31 / max(map(len, lines)))
            for at, line in enumerate(lines):
                above = size / 72 * ((len(lines) - 1) / 2 - at)
                by_size.setdefault(size, []).append((x, y + above, line, ink))
    axes.add_collection(PolyCollection(tiles, facecolors=fills, linewidths=0), autolim=False)
    add_labels(axes, bold, 5.2, bold=True)
    for size, labels in by_size.items():
        add_labels(axes, labels, size)
