"""Draws results as matplotlib figures. Nothing here uses pyplot, so no display is needed."""

from bjmath.report.plots.audits import marked_chart
from bjmath.report.plots.charts import chart_picture
from bjmath.report.plots.counters import bet_at_each_count, win_by_hours
from bjmath.report.plots.counts import crossing_evs, edge_and_frequency
from bjmath.report.plots.dealer import bust_by_up, dealer_totals
from bjmath.report.plots.dispatch import draw, plot
from bjmath.report.plots.index_cards import index_card
from bjmath.report.plots.runs import convergence
from bjmath.report.plots.saving import format_of, render, save
from bjmath.report.plots.winnings import round_winnings, session_winnings

__all__ = [
    "bet_at_each_count",
    "bust_by_up",
    "chart_picture",
    "convergence",
    "crossing_evs",
    "dealer_totals",
    "draw",
    "edge_and_frequency",
    "format_of",
    "index_card",
    "marked_chart",
    "plot",
    "render",
    "round_winnings",
    "save",
    "session_winnings",
    "win_by_hours",
]
