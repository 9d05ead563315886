"""Draws a strategy chart as a card to print, or as a heat map."""

from collections.abc import Mapping, Sequence
from typing import Literal

from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap, to_hex, to_rgb
from matplotlib.figure import Figure

from bjmath.model.cards import UP_CARDS
from bjmath.model.chart import Chart
from bjmath.model.chart_layout import PLACES, Place, place_of
from bjmath.model.errors import InputError, quoted
from bjmath.report.formatting import BLOCKS, legend, row_label, signed
from bjmath.report.palette import CODE_COLOURS, INK, MUTED, PAPER
from bjmath.report.plots.canvas import MARGIN, WIDTH, Label, add_labels, add_text, new_picture
from bjmath.report.plots.dispatch import draw
from bjmath.report.plots.saving import default_style

Kind = Literal["card", "ev", "margin"]
Point = tuple[float, float]

# Lengths and positions are in inches, from the bottom left of the page.
_HEIGHT = 7.35
_CELL_WIDTH, _CELL_HEIGHT, _GAP = 0.305, 0.28, 0.018
_LABEL_WIDTH, _HEADER_HEIGHT = 0.36, 0.52
_RIGHT = WIDTH - MARGIN - len(UP_CARDS) * _CELL_WIDTH
_LEFT, _TOP = MARGIN + _LABEL_WIDTH, _HEIGHT - _HEADER_HEIGHT - 0.05
_SECOND_TOP = _TOP - 10 * _CELL_HEIGHT - _HEADER_HEIGHT - 0.22
_LEGEND_TOP = _TOP - 18 * _CELL_HEIGHT - 0.36
_BLOCK_CORNERS = dict(
    zip(BLOCKS, [(_LEFT, _TOP), (_RIGHT, _TOP), (_RIGHT, _SECOND_TOP)], strict=True)
)
_CENTRES = {
    (row, up): (left + (across + 0.5) * _CELL_WIDTH, top - (down + 0.5) * _CELL_HEIGHT)
    for heading, (left, top) in _BLOCK_CORNERS.items()
    for down, row in enumerate(BLOCKS[heading])
    for across, up in enumerate(UP_CARDS)
}

_EV_COLOURS = LinearSegmentedColormap.from_list(
    "ev", ["#84300f", "#eba66a", "#f7f6f2", "#86b3d9", "#1c4a77"]
)
_MARGIN_COLOURS = LinearSegmentedColormap.from_list("margin", ["#1c4a77", "#86b3d9", "#f3f5f7"])
_EV_SCALE = (-0.8, -0.6, -0.4, -0.2, 0.0, 0.2, 0.4, 0.6, 0.8)
_MARGIN_SCALE = (0.0, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25)
_TITLES = {"ev": "EV of the chart's action", "margin": "Margin over the next best action"}
_SCALE_NOTES = {
    "ev": "Blue wins and brown loses, on average.",
    "margin": "The darker the cell, the closer the decision.",
}


@draw.register(Chart)
@default_style()
def chart_picture(
    chart: Chart,
    *,
    kind: Kind = "card",
    marks: Mapping[Place, str] | None = None,
    title: str | None = None,
    note: str = "",
) -> Figure:
    """The one-page card, or a heat map of each cell's EV or margin.

    `marks` outlines cells and puts a few letters in each; `note` is a line that explains them.
    """
    if kind not in ("card", *_TITLES):
        raise InputError(f"a chart's plot is card, ev or margin, not {quoted(kind)}")
    if kind != "card" and not chart.evs:
        raise InputError("only a computed chart has EVs for a heat map: use game.chart()")
    if not isinstance(marks or {}, Mapping):
        raise InputError("marks maps cells to text, as in {('hard 16', 'T'): 'S'}")
    marked = {place_of(place): str(text) for place, text in (marks or {}).items()}
    context = chart.context or f"Strategy: {chart.name}\nNot computed for any rules or shoe"
    figure = new_picture(title or _TITLES.get(kind, chart.title), context, _HEIGHT, note)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(0, figure.get_figheight()))
    axes.set_axis_off()
    _draw_headings(figure, axes)
    # A marked cell's own text moves up, to leave room for the mark.
    text_at = {at: (x, y + 0.048 * bool(marked.get(at))) for at, (x, y) in _CENTRES.items()}
    if kind == "card":
        _draw_card(figure, axes, chart, text_at)
    else:
        _draw_heat_map(figure, axes, chart, kind, text_at)
    _draw_marks(axes, marked)
    return figure


def _draw_headings(figure: Figure, axes: Axes) -> None:
    labels: list[Label] = []
    for heading, (left, top) in _BLOCK_CORNERS.items():
        rows = BLOCKS[heading]
        add_text(figure, left - _LABEL_WIDTH, top + 0.31, heading, 10, INK, "bold")
        add_text(figure, left + 2.15, top + 0.31, "Dealer's up-card", 7.5, MUTED)
        labels += [(_CENTRES[rows[0], up][0], top + 0.12, up, INK) for up in UP_CARDS]
        labels += [(left - 0.19, _CENTRES[row, "2"][1], row_label(row), INK) for row in rows]
    add_labels(axes, labels, 8.5, bold=True)


def _draw_card(figure: Figure, axes: Axes, chart: Chart, text_at: Mapping[Place, Point]) -> None:
    cells = [(_CENTRES[at], text_at[at], chart.codes[at]) for at in PLACES]
    meanings = legend(chart)
    lines, step = (4, _CELL_HEIGHT + 0.02) if len(meanings) <= 8 else (6, _CELL_HEIGHT - 0.02)
    for index, (code, words) in enumerate(meanings.items()):
        column, line = divmod(index, lines)
        x, y = MARGIN + _CELL_WIDTH / 2 + 1.72 * column, _LEGEND_TOP + 0.04 - line * step
        cells.append(((x, y), (x, y), code))
        add_text(figure, x + 0.21, y - 0.04, words.replace(" under ", " if "), 7.5, INK)
    _draw_tiles(axes, [centre for centre, *_ in cells], [CODE_COLOURS[c[0]][0] for *_, c in cells])
    add_labels(axes, [(x, y, code, CODE_COLOURS[code[0]][1]) for _, (x, y), code in cells], 9)


def _draw_heat_map(
    figure: Figure, axes: Axes, chart: Chart, kind: Kind, text_at: Mapping[Place, Point]
) -> None:
    cells = []
    for at in PLACES:
        cell = chart.cell(*at)
        value = cell.evs.get(cell.action) if kind == "ev" else cell.margin
        cells.append((_CENTRES[at], text_at[at], value))
    for index, value in enumerate(_EV_SCALE if kind == "ev" else _MARGIN_SCALE):
        centre = MARGIN + (index + 0.5) * _CELL_WIDTH, _LEGEND_TOP - 0.2
        cells.append((centre, centre, value))
    fills = [_fill_colour(value, kind) for *_, value in cells]
    labels = [
        (x, y, _percent(value, kind), _text_colour_on(fill))
        for (_, (x, y), value), fill in zip(cells, fills, strict=True)
    ]
    _draw_tiles(axes, [centre for centre, *_ in cells], fills)
    add_labels(axes, labels, 7.5)
    add_text(figure, MARGIN, _LEGEND_TOP + 0.02, "Percent of the initial bet", 8.5, INK, "bold")
    add_text(figure, MARGIN, _LEGEND_TOP - 0.53, _SCALE_NOTES[kind], 8, MUTED)
    if any(value is None for *_, value in cells):
        add_text(figure, MARGIN, _LEGEND_TOP - 0.69, "A dot: no such hand, or no choice.", 8, MUTED)


def _fill_colour(value: float | None, kind: Kind) -> str:
    if value is None:
        return PAPER
    if kind == "ev":
        return to_hex(_EV_COLOURS((value + 1) / 2))
    return to_hex(_MARGIN_COLOURS((value / _MARGIN_SCALE[-1]) ** 0.5))


def _percent(value: float | None, kind: Kind) -> str:
    if value is None:
        return "·"
    if kind == "ev":
        return signed(100 * value, 0).removeprefix("+")
    return f"{100 * value:.{1 if value < 0.0995 else 0}f}"


def _text_colour_on(fill: str) -> str:
    red, green, blue = (channel**2.2 for channel in to_rgb(fill))
    return INK if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.21 else PAPER


def _cell_corners(centres: Sequence[Point]) -> list[list[Point]]:
    dx, dy = (_CELL_WIDTH - _GAP) / 2, (_CELL_HEIGHT - _GAP) / 2
    corners = ((-dx, -dy), (dx, -dy), (dx, dy), (-dx, dy))
    return [[(x + right, y + up) for right, up in corners] for x, y in centres]


def _draw_tiles(axes: Axes, centres: Sequence[Point], fills: Sequence[str]) -> None:
    tiles = PolyCollection(_cell_corners(centres), facecolors=fills, linewidths=0)
    axes.add_collection(tiles, autolim=False)


def _draw_marks(axes: Axes, marks: Mapping[Place, str]) -> None:
    outlines = _cell_corners([_CENTRES[at] for at in marks])
    axes.add_collection(
        PolyCollection(outlines, facecolors="none", edgecolors=INK, linewidths=1.5), autolim=False
    )
    for at, text in marks.items():
        x, y = _CENTRES[at]
        axes.text(
            x,
            y - 0.115,
            text,
            size=5.5,
            ha="center",
            color=PAPER,
            weight="bold",
            bbox={"facecolor": INK, "linewidth": 0, "pad": 0.8},
            parse_math=False,
        )
