"""The parts that every plot shares: the heading, the lines that state the game, and the axes."""

import textwrap
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from bjmath.model.result import Context
from bjmath.report.formatting import game_name
from bjmath.report.palette import HAIRLINE, INK, MUTED, PAPER
from bjmath.report.plots.saving import render

# Lengths are in inches. This width prints unscaled on both A4 and Letter.
WIDTH, MARGIN = 7.8, 0.35
_TITLE_LINE, _SMALL_LINE = 0.29, 0.17
_TITLE_LETTERS, _SMALL_LETTERS = 54, 112
_CAPITAL_HEIGHT = 0.73

PlacedText = tuple[float, float, str, str]
"""A short text to draw: the x and y of its centre, the text, and its colour."""


class Picture(Figure):
    """A figure that Jupyter shows even where pyplot has never been loaded."""

    def _repr_png_(self) -> bytes:
        return render(self, "png")


def new_picture(title: str, context: Context | str, height: float, note: str = "") -> Picture:
    """A figure with a heading and the game's context, and `height` inches below to draw in."""
    heading, about = _heading_lines(title, context, note)
    under_title = height + 0.12 + len(about) * _SMALL_LINE
    top = under_title + 0.04 + len(heading) * _TITLE_LINE
    figure = Picture((WIDTH, top + MARGIN - 0.05), facecolor=PAPER)
    figure.set_layout_engine("none")
    for index, line in enumerate(heading):
        add_text(figure, MARGIN, top - (index + 0.75) * _TITLE_LINE, line, 14.5, INK, "bold")
    for index, line in enumerate(about):
        add_text(figure, MARGIN, under_title - (index + 0.8) * _SMALL_LINE, line, 8.5, MUTED)
    return figure


def heading_height(title: str, context: Context | str, note: str) -> float:
    """How much `new_picture` adds above the height to draw in."""
    heading, about = _heading_lines(title, context, note)
    return MARGIN + 0.11 + len(heading) * _TITLE_LINE + len(about) * _SMALL_LINE


def _heading_lines(title: str, context: Context | str, note: str) -> tuple[list[str], list[str]]:
    printable = "".join(c if c.isprintable() else " " for c in str(title))
    heading = textwrap.wrap(printable, _TITLE_LETTERS, max_lines=3, placeholder=" …")
    return heading, [*_context_lines(context), *textwrap.wrap(note, _SMALL_LETTERS)]


def _context_lines(context: Context | str) -> list[str]:
    lines = str(context).splitlines()
    pairs = ("   ·   ".join(lines[at : at + 2]) for at in range(0, len(lines), 2))
    # Capitals and digits, which rules and shoes are made of, are wider than small letters.
    widths = (_SMALL_LETTERS * 5 // 6, _SMALL_LETTERS, _SMALL_LETTERS)
    if isinstance(context, Context) and game_name(context.rules):  # These have long rules.
        return [
            *textwrap.wrap(lines[0], widths[0]),
            *textwrap.wrap("   ·   ".join(lines[1:]), widths[1]),
        ]
    return [
        line
        for pair, most in zip(pairs, widths, strict=False)
        for line in textwrap.wrap(pair, most)
    ]


def add_text(
    figure: Figure, x: float, y: float, text: str, size: float, colour: str, weight: str = "normal"
) -> None:
    """Write plain text, never parsed as mathtext, at (x, y) inches from the bottom left."""
    # A tight crop moves text that is placed by fractions of the figure, but not by inches.
    across, up = x / figure.get_figwidth(), y / figure.get_figheight()
    figure.text(across, up, text, size=size, color=colour, weight=weight, parse_math=False)


def add_graph(figure: Figure, height: float, x_label: str, y_label: str) -> Axes:
    """Add lightly styled axes that fill the lowest `height` inches of the figure."""
    left, bottom, tall = 1.05, 0.72, figure.get_figheight()
    wide = WIDTH - left - MARGIN
    axes = figure.add_axes(
        (left / WIDTH, bottom / tall, wide / WIDTH, (height - bottom - 0.12) / tall)
    )
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.spines["bottom"].set_color(MUTED)
    axes.tick_params(which="both", length=0, pad=5, labelsize=9, labelcolor=INK)
    axes.grid(axis="y", color=HAIRLINE, linewidth=0.6)
    axes.set_axisbelow(True)
    axes.set_xlabel(x_label, size=9, color=MUTED, labelpad=7)
    axes.set_ylabel(y_label, size=9, color=MUTED, labelpad=7)
    return axes


def add_legend(axes: Axes) -> None:
    """Add the legend as one row along the top."""
    axes.legend(loc="upper right", ncols=4, frameon=False, fontsize=8.5, borderaxespad=0)


def add_labels(axes: Axes, labels: Sequence[PlacedText], size: float, bold: bool = False) -> None:
    """Draw many short labels on axes whose unit is the inch.

    They are drawn as one collection of outlines, which is much faster than a Text for each.
    """
    outlines = [
        _text_outline(text, size, bold).transformed(Affine2D().translate(x, y))
        for x, y, text, _ in labels
    ]
    colours = [colour for *_, colour in labels]
    axes.add_collection(PathCollection(outlines, facecolors=colours, linewidths=0), autolim=False)


@lru_cache(maxsize=2048)
def _text_outline(text: str, size: float, bold: bool) -> Path:
    font = FontProperties(family="DejaVu Sans", weight="bold" if bold else "normal")
    path = TextPath((0, 0), text, size=size, prop=font)
    across = np.asarray(path.vertices)[path.codes != Path.CLOSEPOLY, 0]
    centred = Affine2D().translate(-(across.min() + across.max()) / 2, -size * _CAPITAL_HEIGHT / 2)
    return centred.scale(1 / 72).transform_path(path)
