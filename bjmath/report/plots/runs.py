"""Plots how a simulation's estimate of the EV converges."""

import math
from numbers import Real

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from bjmath.model.errors import InputError, quoted
from bjmath.report.formatting import signed
from bjmath.report.palette import BLUE, INK
from bjmath.report.plots.canvas import add_graph, add_legend, new_picture
from bjmath.report.plots.dispatch import draw
from bjmath.report.plots.saving import default_style
from bjmath.simulation.results import Run

_HEIGHT = 3.9
_STANDARD_ERRORS = 2
# Early estimates are noisy, so the axes fit only those from this share of the rounds onward.
_SETTLED = 1e-3


@draw.register(Run)
@default_style()
def convergence(run: Run, exact: float | None = None, *, title: str | None = None) -> Figure:
    """The estimate and its error band as the rounds add up, beside the `exact` EV if given."""
    if exact is not None and not (isinstance(exact, Real) and math.isfinite(exact)):
        raise InputError(f"exact must be an EV such as game.ev(), not {quoted(exact)}")
    rounds, ev, stderr = np.array(run.trace or [(run.rounds, run.ev, run.stderr)], float).T
    ev, half_width = 100 * ev, 100 * _STANDARD_ERRORS * np.where(np.isfinite(stderr), stderr, 0)
    note = f"Estimate: {signed(100 * run.ev, 4)}%, standard error {run.stderr:.4%}"
    figure = new_picture(title or run.title, run.context, _HEIGHT, note)
    axes = add_graph(figure, _HEIGHT, "Rounds played", "Player's EV, % of a bet")
    axes.plot(rounds, ev, "o-", color=BLUE, markevery=[-1], markersize=4, label="Running estimate")
    band = f"± {_STANDARD_ERRORS} standard errors"
    axes.fill_between(
        rounds, ev - half_width, ev + half_width, color=BLUE, alpha=0.16, lw=0, label=band
    )

    settled = rounds >= _SETTLED * rounds[-1]
    shown = [*(ev - half_width)[settled], *(ev + half_width)[settled]]
    if exact is not None:
        shown.append(100 * float(exact))
        label = f"Exact: {signed(shown[-1], 4)}%"
        axes.axhline(shown[-1], color=INK, linewidth=1, linestyle=(0, (4, 3)), label=label)
    span = max(shown) - min(shown) or 1
    axes.set_xscale("log")
    axes.set_xlim(min(rounds[settled][0], rounds[-1] / 10), rounds[-1] * 1.15)
    axes.set_ylim(min(shown) - 0.05 * span, max(shown) + 0.2 * span)
    axes.set_yticks([y for y in axes.get_yticks() if axes.get_ylim()[0] <= y <= max(shown)])
    axes.xaxis.set_major_formatter(FuncFormatter(lambda count, _: _rounds_in_words(count)))
    axes.xaxis.set_minor_formatter(NullFormatter())
    add_legend(axes)
    return figure


def _rounds_in_words(count: float) -> str:
    for size, name in ((1e9, "billion"), (1e6, "million")):
        if count >= size:
            return f"{count / size:,.0f} {name}"
    return f"{count:,g}"
