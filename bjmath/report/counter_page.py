"""Renders a counter's report as one self-contained HTML page."""

from base64 import b64encode
from typing import TYPE_CHECKING

from bjmath import __version__
from bjmath.analysis.counting.counter_results import FIGURES, CounterReport, shown_figures
from bjmath.model.indexed import IndexChart
from bjmath.model.rules.describing import rules_in_words
from bjmath.report import palette, plots
from bjmath.report.page import templates

if TYPE_CHECKING:
    from bjmath.simulation.counter import CounterRun


def counter_page(report: CounterReport, run: "CounterRun | None" = None) -> str:
    """The HTML of a `counter_report`, beside the figures of its `simulate` if that is given."""
    pictures = {
        "The bet, the EV and the share of rounds at each count": plots.bet_at_each_count(
            report, context=False
        ),
        "The expected win and its spread, by hours played": plots.win_by_hours(report),
    }
    return (
        templates()
        .get_template("counter.html")
        .render(
            version=__version__,
            palette=palette,
            report=report,
            figures=shown_figures(report),
            simulated=_simulated_figures(run) if run else {},
            run=run,
            pictures={
                words: b64encode(plots.render(figure, "svg")).decode()
                for words, figure in pictures.items()
            },
            counts=report.by_count._shown_rows(),
            remarks=report._remarks(),
            indices=report.strategy.indices if isinstance(report.strategy, IndexChart) else (),
            rules=rules_in_words(report.context.rules),
        )
    )


def _simulated_figures(run: "CounterRun") -> dict[str, str]:
    """The run's figures that the report has too, by their labels and with any standard error."""
    shown = {}
    for row in run._rows():
        if row["figure"] in FIGURES:
            label, form = FIGURES[row["figure"]]
            error = "" if row["stderr"] is None else f" ± {row['stderr']:{form}}"
            shown[label] = f"{row['value']:{form}}{error}"
    return shown
