"""Plots of the edge and of a decision's EVs against the count."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from bjmath.analysis.counting.index_plays import DecisionByCount
from bjmath.analysis.counting.ramps import EdgeByCount
from bjmath.model.actions import Action
from bjmath.report.formatting import signed
from bjmath.report.palette import BLUE, INK, MUTED, ORANGE
from bjmath.report.plots.canvas import add_graph, add_legend, new_picture
from bjmath.report.plots.dispatch import draw
from bjmath.report.plots.saving import default_style

_HEIGHT, _FREQUENCY_HEIGHT = 4.2, 2.3
_LINE_STYLES: dict[str, tuple[str, str]] = {
    Action.STAND: (ORANGE, "s"),
    Action.HIT: (BLUE, "o"),
    Action.DOUBLE: ("#3d8b5f", "^"),
    Action.SPLIT: ("#7d5ba6", "D"),
    Action.SURRENDER: (MUTED, "v"),
    Action.RESCUE: ("#84300f", "X"),
    "insure": (BLUE, "o"),
    "decline": (ORANGE, "s"),
}


@draw.register(EdgeByCount)
@default_style()
def edge_and_frequency(edge: EdgeByCount, *, title: str | None = None) -> Figure:
    """A bar for the EV at each count, above a bar for how often that count occurs."""
    counts, frequencies, evs, _ = zip(*edge, strict=True)
    figure = new_picture(title or edge.title, edge.context, _HEIGHT + 1)
    frequency_axes = add_graph(
        figure, _FREQUENCY_HEIGHT, edge.method.kind.capitalize(), "Rounds, %"
    )
    frequency_axes.bar(counts, [100 * each for each in frequencies], 0.72, color=MUTED)
    axes = add_graph(figure, _HEIGHT + 1, "", "Player's EV, % of a bet")
    left, _, width, _ = frequency_axes.get_position().bounds
    bottom = _FREQUENCY_HEIGHT / figure.get_figheight() + 0.04
    axes.set_position((left, bottom, width, axes.get_position().y1 - bottom))
    colours = [BLUE if ev > 0 else ORANGE for ev in evs]
    axes.bar(counts, [100 * ev for ev in evs], 0.72, color=colours)
    axes.axhline(0, color=INK, linewidth=0.8)
    for each in (axes, frequency_axes):
        use_whole_count_ticks(each)
    return figure


@draw.register(DecisionByCount)
@default_style()
def crossing_evs(decision: DecisionByCount, *, title: str | None = None) -> Figure:
    """The EVs of a decision's leading actions at each count, with its indices marked."""
    rows = decision.records
    figure = new_picture(title or decision.title, decision.context or "", _HEIGHT)
    axes = add_graph(figure, _HEIGHT, decision.count_name.capitalize(), "EV for each unit bet")
    chosen = {row["best"] for row in rows}
    chosen |= {side for each in decision.indices for side in (each.below, each.at_or_above)}
    commonest = max(rows, key=lambda row: row["frequency"])
    by_value = sorted(_LINE_STYLES, key=lambda action: -commonest.get(f"ev_{action}", -9))
    for action in (each for each in by_value if each in chosen or each in by_value[:2]):
        points = [(row["count"], row[f"ev_{action}"]) for row in rows if f"ev_{action}" in row]
        if points:
            colour, marker = _LINE_STYLES[action]
            counts, evs = zip(*points, strict=True)
            axes.plot(
                counts, evs, color=colour, marker=marker, markersize=3.5, label=action.title()
            )
    low, high = axes.get_ylim()
    axes.set_ylim(low - 0.08 * (high - low), high + 0.12 * (high - low))
    for number, each in enumerate(sorted(decision.indices, key=lambda each: each.index)):
        label_height = 0.03 + 0.055 * number
        axes.axvline(
            each.index - 0.5, label_height, 0.9, color=INK, linewidth=0.8, linestyle=(0, (4, 3))
        )
        label = f" {each.at_or_above} from {signed(each.index, 0)}"
        label += " (fallback)" * (each.decision == "fallback")
        transform = axes.get_xaxis_transform()
        axes.text(each.index - 0.5, label_height, label, size=8.5, transform=transform)
    use_whole_count_ticks(axes)
    add_legend(axes)
    return figure


def use_whole_count_ticks(axes: Axes) -> None:
    """Mark the x axis at whole counts, with their signs."""
    axes.xaxis.set_major_locator(MaxNLocator(14, integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda n, _: signed(n, 0) if n else "0"))
