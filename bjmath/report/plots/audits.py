"""Draws an audited chart with its mistakes marked."""

from dataclasses import replace

from matplotlib.figure import Figure

from bjmath.analysis.auditing import Audit
from bjmath.report.formatting import signed
from bjmath.report.plots.charts import chart_picture
from bjmath.report.plots.dispatch import draw


@draw.register(Audit)
def marked_chart(audit: Audit, *, title: str | None = None) -> Figure:
    """The chart as it was given, with the right play under each wrong one."""
    edge, basic_edge = (signed(-100 * ev, 3).removeprefix("+") for ev in (audit.ev, audit.basic_ev))
    note = f"House edge {edge}%, against {basic_edge}% under basic strategy. "
    if audit.mistakes:
        worst = audit.mistakes[0]
        note += (
            f"Wrong cells ({len(audit.mistakes)}) are outlined, with the right play on black. The "
            f"costliest is {worst.hand} against {worst.up}, at {100 * worst.cost:.3g}% of a bet a "
            "round."
        )
    else:
        note += "No cell is wrong."
    wrong = {(each.hand, each.up): each.right for each in audit.mistakes}
    marks = {place: code for place, code in wrong.items() if place in audit.chart.codes}
    chart = replace(audit.chart, context=audit.context)
    return chart_picture(chart, marks=marks, title=title or audit.title, note=note)
