"""Plots of a counter's report: the bets against the count, and the win against time."""

import math

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from bjmath.analysis.counting.counter_results import CounterReport, win_over_time
from bjmath.report.palette import BLUE, HAIRLINE, INK, MUTED, ORANGE
from bjmath.report.plots.canvas import add_graph, new_picture
from bjmath.report.plots.counts import use_whole_count_ticks
from bjmath.report.plots.dispatch import draw
from bjmath.report.plots.saving import default_style

# Lengths are in inches.
_HEIGHT, _PANEL, _GAP = 6.2, 1.55, 0.33
_BAR = 0.72


@draw.register(CounterReport)
@default_style()
def bet_at_each_count(
    report: CounterReport, *, title: str | None = None, context: bool = True
) -> Figure:
    """The bet, the EV and the share of rounds at each count, one above the other."""
    counts, dealt, played, evs, _, hands, bets = map(np.array, zip(*report.counts, strict=True))
    figure = new_picture(title or report.by_count.title, report.context if context else "", _HEIGHT)
    share_axes = add_graph(figure, _HEIGHT, report.method.kind.capitalize(), "Rounds, %")
    ev_axes = add_graph(figure, _HEIGHT, "", "EV, % of a bet")
    bet_axes = add_graph(figure, _HEIGHT, "", "Bet, a block for each hand")

    share_axes.bar(counts, 100 * played, _BAR, color=MUTED, label="Played")
    if (dealt > played).any():
        watched = 100 * (dealt - played)
        share_axes.bar(counts, watched, _BAR, 100 * played, color=HAIRLINE, label="Watched")
        share_axes.legend(loc="upper right", frameon=False, fontsize=8.5)
    ev_axes.bar(counts, 100 * evs, _BAR, color=[BLUE if ev > 0 else ORANGE for ev in evs])
    ev_axes.axhline(0, color=INK, linewidth=0.8)
    for hand in range(hands.max()):
        bet_axes.bar(counts, bets * (hands > hand), _BAR, hand * bets, color=BLUE, ec="white")
    bet_axes.set_ylim(0, 1.05 * (hands * bets).max())

    inch = 1 / figure.get_figheight()
    for number, axes in enumerate((share_axes, ev_axes, bet_axes)):
        left, bottom, width, _ = axes.get_position().bounds
        axes.set_position((left, bottom + number * (_PANEL + _GAP) * inch, width, _PANEL * inch))
        use_whole_count_ticks(axes)
    return figure


@default_style()
def win_by_hours(report: CounterReport) -> Figure:
    """The expected win against the hours played, inside one and two standard deviations."""
    has_n0 = math.isfinite(report.n0) and report.n0 > 0
    hours, win, deviation = win_over_time(report, 200)
    figure = new_picture("The win over time", "", _HEIGHT)
    axes = add_graph(figure, _HEIGHT, "Hours", "Win")
    axes.plot(hours, win, color=BLUE, label="Expected")
    for reach, label, alpha in ((1, "68% of counters", 0.28), (2, "95% of counters", 0.12)):
        low, high = win - reach * deviation, win + reach * deviation
        axes.fill_between(hours, low, high, color=BLUE, alpha=alpha, linewidth=0, label=label)
    axes.axhline(0, color=INK, linewidth=0.8)
    if has_n0:
        axes.axvline(report.n0_hours, 0, 0.7, color=INK, linewidth=0.8, ls="--", label="N0")
    axes.set_xlim(0, hours[-1])
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    axes.legend(loc="upper left", frameon=False, fontsize=9)
    return figure
