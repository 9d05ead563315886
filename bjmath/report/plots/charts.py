"""Draws a strategy chart as a card to print, or as a heat map."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from textwrap import wrap
from typing import Literal

from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap, to_hex, to_rgb
from matplotlib.figure import Figure

from bjmath.model.chart import Chart
from bjmath.model.chart.codes import LEGEND
from bjmath.model.chart.layout import UNDER, Place
from bjmath.model.chart.tables import column_label
from bjmath.model.errors import InputError, quoted
from bjmath.model.rules.describing import rules_in_words
from bjmath.report.formatting import code_lines, game_name, legend, plain_legend, run_label, signed
from bjmath.report.palette import CODE_COLOURS, INK, MUTED, PAPER
from bjmath.report.plots.canvas import (
    MARGIN,
    WIDTH,
    PlacedText,
    add_labels,
    add_text,
    heading_height,
    new_picture,
)
from bjmath.report.plots.card_layout import (
    CELL_HEIGHT,
    CELL_WIDTH,
    CardLayout,
    Point,
    classic_layout,
    variant_layout,
)
from bjmath.report.plots.dispatch import draw
from bjmath.report.plots.saving import default_style

Kind = Literal["card", "ev", "margin"]

# Lengths are in inches. A card of this height prints unscaled on both A4 and Letter.
_PAGE_HEIGHT = 10.5
_GAP = 0.018
_KEY_COLUMNS, _KEY_LINE, _TEXT_LINE, _TEXT_LETTERS = 4, 0.25, 0.145, 128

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
    marked = {chart._own_place(place): str(text) for place, text in (marks or {}).items()}
    context = chart.context or f"Strategy: {chart.name}\nNot computed for any rules or shoe"
    title = title or _title(chart, kind)
    if not chart.is_classic or (chart.context and game_name(chart.context.rules)):
        note = f"{_rules_in_words(chart)} {note}".strip()
    if chart.is_classic:
        layout = classic_layout(chart)
    else:
        layout = _variant_layout(chart, kind, marked, heading_height(title, context, note))
    figure = new_picture(title, context, layout.height, note)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(0, figure.get_figheight()))
    axes.set_axis_off()
    _draw_headings(figure, axes, layout)
    # A marked cell's own text moves up, to leave room for the mark.
    text_at = {at: (x, y + 0.048 * bool(marked.get(at))) for at, (x, y) in layout.centres.items()}
    if kind == "card":
        _draw_cells(axes, chart, layout, text_at)
        _draw_legend(figure, axes, chart, layout)
    else:
        _draw_heat_map(figure, axes, chart, layout, kind, text_at)
    _draw_marks(axes, layout, marked)
    return figure


def _title(chart: Chart, kind: Kind) -> str:
    title = _TITLES.get(kind, chart.title)
    name = chart.context and game_name(chart.context.rules)
    return (
        f"{name}: {title.replace('Basic', 'basic').replace('Margin', 'margin')}" if name else title
    )


def _rules_in_words(chart: Chart) -> str:
    topics = rules_in_words(chart.context.rules) if chart.context else {}
    return " ".join(f"{topic}: {words}." for topic, words in topics.items())


def _variant_layout(
    chart: Chart, kind: Kind, marks: Mapping[Place, str], heading: float
) -> CardLayout:
    def look_of(columns: Sequence[str], row: str) -> Hashable:
        """What two rows must share to be drawn as one, or None for a row that is not drawn."""
        if kind != "card":
            return row if row in chart.rows else None
        is_marked = any((row, column) in marks for column in columns)
        return row if is_marked else tuple(chart._cells[row, column] for column in columns)

    key_lines = -(-len(plain_legend(chart)) // _KEY_COLUMNS)
    legend_height = 0.5 + key_lines * _KEY_LINE + len(_explanations(chart)) * _TEXT_LINE
    room = _PAGE_HEIGHT - heading
    return variant_layout(chart, look_of, room, legend_height if kind == "card" else 1.3)


def _explanations(chart: Chart) -> list[str]:
    """The lines under the key of a variant's card."""
    numbered = (f"{code}: {words}." for code, words in legend(chart).items() if code not in LEGEND)
    texts = [*numbered, *chart._instructions()]
    return [line for text in texts for line in wrap(text, _TEXT_LETTERS)]


def _draw_headings(figure: Figure, axes: Axes, layout: CardLayout) -> None:
    labels: list[PlacedText] = []
    for heading, runs, columns, left, top in layout.blocks:
        across = {column: layout.centres[runs[0][0], column][0] for column in columns}
        add_text(figure, left - layout.label_width, top + 0.31, heading, 10, INK, "bold")
        if "hard 15" in columns:
            add_text(figure, across["hard 15"], top + 0.31, "Dealer's hard total", 7.5, MUTED)
            add_text(figure, across["soft 16"], top + 0.31, "Dealer's soft hand", 7.5, MUTED)
        elif UNDER not in columns[0]:  # Such a block's heading takes up the line.
            right = left + 10 * layout.cell_width
            add_text(figure, right - 0.9, top + 0.31, "Dealer's up-card", 7.5, MUTED)
        labels += [(x, top + 0.12, column_label(column), INK) for column, x in across.items()]
        middle = left - layout.label_width / 2 - 0.01
        for run in runs:
            labels.append((middle, layout.centres[run[0], columns[0]][1], run_label(run), INK))
    add_labels(axes, labels, 8.5 if layout.cell_width == CELL_WIDTH else 8, bold=True)


def _draw_cells(
    axes: Axes, chart: Chart, layout: CardLayout, text_at: Mapping[Place, Point]
) -> None:
    """Draw each code on its action's colour, and any points as a heat map."""
    fills, by_size = [], dict[float, list[PlacedText]]()
    for at, (x, y) in text_at.items():
        if isinstance(cell := chart._cells[at], str):
            (fill, ink), lines = CODE_COLOURS[cell[0]], code_lines(cell)
            size = 6.5 if len(lines) > 1 else 7.5 if len(cell) > 2 else 9
        else:
            fill = _fill_colour(cell / 100, "ev")
            ink, lines, size = _text_colour_on(fill), [signed(cell, 0).removeprefix("+")], 7.5
        fills.append(fill)
        for number, line in enumerate(lines):
            above = 0.095 * ((len(lines) - 1) / 2 - number)
            by_size.setdefault(size, []).append((x, y + above, line, ink))
    _draw_tiles(axes, _corners(layout, text_at), fills)
    for size, labels in by_size.items():
        add_labels(axes, labels, size)


def _draw_legend(figure: Figure, axes: Axes, chart: Chart, layout: CardLayout) -> None:
    meanings, top = plain_legend(chart), layout.legend_top + 0.04
    if chart.is_classic:
        lines, step = (4, CELL_HEIGHT + 0.02) if len(meanings) <= 8 else (6, CELL_HEIGHT - 0.02)
    else:
        lines, step = -(-len(meanings) // _KEY_COLUMNS), _KEY_LINE
    labels: list[PlacedText] = []
    for index, (code, words) in enumerate(meanings.items()):
        column, line = (
            divmod(index, lines) if chart.is_classic else divmod(index, _KEY_COLUMNS)[::-1]
        )
        x, y = MARGIN + CELL_WIDTH / 2 + 1.72 * column, top - line * step
        labels.append((x, y, code, CODE_COLOURS[code[0]][1]))
        add_text(figure, x + 0.21, y - 0.04, words.replace(" under ", " if "), 7.5, INK)
    height = CELL_HEIGHT if chart.is_classic else _KEY_LINE - 0.02
    tiles = [_tile((x, y), CELL_WIDTH, height) for x, y, *_ in labels]
    _draw_tiles(axes, tiles, [CODE_COLOURS[code[0]][0] for code in meanings])
    add_labels(axes, labels, 9)
    for index, text in enumerate(_explanations(chart)):
        add_text(figure, MARGIN, top - lines * step - 0.04 - index * _TEXT_LINE, text, 7.5, INK)


def _draw_heat_map(
    figure: Figure,
    axes: Axes,
    chart: Chart,
    layout: CardLayout,
    kind: Kind,
    text_at: Mapping[Place, Point],
) -> None:
    cells, top = [], layout.legend_top
    for at, tile in zip(text_at, _corners(layout, text_at), strict=True):
        cell = chart.cell(*at)
        cells.append(
            (tile, text_at[at], cell.evs.get(cell.action) if kind == "ev" else cell.margin)
        )
    for index, value in enumerate(_EV_SCALE if kind == "ev" else _MARGIN_SCALE):
        centre = MARGIN + (index + 0.5) * CELL_WIDTH, top - 0.2
        cells.append((_tile(centre, CELL_WIDTH, CELL_HEIGHT), centre, value))
    fills = [_fill_colour(value, kind) for *_, value in cells]
    labels = [
        (x, y, _percent(value, kind), _text_colour_on(fill))
        for (_, (x, y), value), fill in zip(cells, fills, strict=True)
    ]
    _draw_tiles(axes, [tile for tile, *_ in cells], fills)
    add_labels(axes, labels, 7.5 if layout.cell_width == CELL_WIDTH else 6.5)
    add_text(figure, MARGIN, top + 0.02, "Percent of the initial bet", 8.5, INK, "bold")
    shortest = " Figures are for the shortest hands in each cell." * chart.counts_cards
    add_text(figure, MARGIN, top - 0.53, _SCALE_NOTES[kind] + shortest, 8, MUTED)
    if any(value is None for *_, value in cells):
        add_text(figure, MARGIN, top - 0.69, "A dot: no such hand, or no choice.", 8, MUTED)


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


def _tile(centre: Point, width: float, height: float) -> list[Point]:
    (x, y), dx, dy = centre, (width - _GAP) / 2, (height - _GAP) / 2
    return [(x - dx, y - dy), (x + dx, y - dy), (x + dx, y + dy), (x - dx, y + dy)]


def _corners(layout: CardLayout, places: Iterable[Place]) -> list[list[Point]]:
    return [_tile(layout.centres[at], layout.cell_width, layout.cell_height) for at in places]


def _draw_tiles(axes: Axes, tiles: Sequence[list[Point]], fills: Sequence[str]) -> None:
    axes.add_collection(PolyCollection(tiles, facecolors=fills, linewidths=0), autolim=False)


def _draw_marks(axes: Axes, layout: CardLayout, marks: Mapping[Place, str]) -> None:
    outlines = _corners(layout, marks)
    axes.add_collection(
        PolyCollection(outlines, facecolors="none", edgecolors=INK, linewidths=1.5), autolim=False
    )
    for at, text in marks.items():
        x, y = layout.centres[at]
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
