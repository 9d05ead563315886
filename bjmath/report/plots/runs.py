"""A simulation's running estimate."""

import math
from numbers import Real

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from bjmath.model.errors import InputError, quoted
from bjmath.report.palette import BLUE, INK
from bjmath.report.plots.canvas import graph, key, new_picture
from bjmath.report.plots.dispatch import draw
from bjmath.report.wording import signed
from bjmath.simulation.results import Run

_HEIGHT = 3.9
_ERRORS = 2
# The first estimates are wild, so the scale fits the band from this share of the rounds onward.
_SETTLED = 1e-3


@draw.register(Run)
def convergence(run: Run, exact: float | None = None, *, title: str | None = None) -> Figure:
    """The estimate and its error band as the rounds add up, beside the `exact` EV if given."""
    if exact is not None and not (isinstance(exact, Real) and math.isfinite(exact)):
        raise InputError(f"exact must be an EV such as game.ev(), not {quoted(exact)}")
    rounds, ev, stderr = np.array(run.trace or [(run.rounds, run.ev, run.stderr)], float).T
    ev, reach = 100 * ev, 100 * _ERRORS * np.where(np.isfinite(stderr), stderr, 0)
    note = f"Estimate: {signed(100 * run.ev, 4)}%, standard error {run.stderr:.4%}"
    figure = new_picture(title or run.title, run.context, _HEIGHT, note)
    axes = graph(figure, _HEIGHT, "Rounds played", "Player's EV, % of a bet")
    axes.plot(rounds, ev, "o-", color=BLUE, markevery=[-1], markersize=4, label="Running estimate")
    band = f"± {_ERRORS} standard errors"
    axes.fill_between(rounds, ev - reach, ev + reach, color=BLUE, alpha=0.16, lw=0, label=band)

    settled = rounds >= _SETTLED * rounds[-1]
    shown = [*(ev - reach)[settled], *(ev + reach)[settled]]
    if exact is not None:
        shown.append(100 * float(exact))
        label = f"Exact: {signed(shown[-1], 4)}%"
        axes.axhline(shown[-1], color=INK, linewidth=1, linestyle=(0, (4, 3)), label=label)
    span = max(shown) - min(shown) or 1
    axes.set_xscale("log")
    axes.set_xlim(min(rounds[settled][0], rounds[-1] / 10), rounds[-1] * 1.15)
    axes.set_ylim(min(shown) - 0.05 * span, max(shown) + 0.2 * span)
    axes.set_yticks([y for y in axes.get_yticks() if axes.get_ylim()[0] <= y <= max(shown)])
    axes.xaxis.set_major_formatter(FuncFormatter(lambda count, _: _in_words(count)))
    axes.xaxis.set_minor_formatter(NullFormatter())
    key(axes)
    return figure


def _in_words(count: float) -> str:
    for size, name in ((1e9, "billion"), (1e6, "million")):
        if count >= size:
            return f"{count / size:,.0f} {name}"
    return f"{count:,g}"
