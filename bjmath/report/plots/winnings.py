"""Plots the distribution of the net win, over one round or a session."""

import math

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from bjmath.analysis.risk.distribution import Outcomes
from bjmath.analysis.risk.figures import FLAT_BETS
from bjmath.analysis.risk.sessions import Session
from bjmath.report.formatting import signed
from bjmath.report.palette import BLUE, INK, MUTED, ORANGE
from bjmath.report.plots.canvas import add_graph, add_legend, new_picture
from bjmath.report.plots.dispatch import draw
from bjmath.report.plots.saving import default_style

_HEIGHT = 3.9
_MOST_BARS = 130
_TAIL = 1e-4
_SIDES = ((-1, ORANGE), (0, MUTED), (1, BLUE))
_PERCENT = FuncFormatter(lambda share, _: f"{100 * share:.3g}%")


@draw.register(Outcomes)
@default_style()
def round_winnings(odds: Outcomes, *, title: str | None = None) -> Figure:
    """A labelled bar for each net win that is not too rare to see."""
    nets = [net for net, chance in odds.items() if chance >= _TAIL / 10]
    note = " ".join(odds._remarks())
    if len(nets) < len(odds):
        note += f" Net wins rarer than {_TAIL / 10:.3%} are not drawn."
    if not odds.exact:
        note += f" No standard error is over {max(odds.stderr.values()):.5%}."
    figure = new_picture(title or odds.title, odds.context, _HEIGHT, note)
    axes = add_graph(figure, _HEIGHT, "Net win, in initial bets", "Probability")
    for (sign, colour), name in zip(_SIDES, ("Loss", "Push", "Win"), strict=True):
        if positions := [at for at, net in enumerate(nets) if np.sign(net) == sign]:
            share = sum(chance for net, chance in odds.items() if np.sign(net) == sign)
            heights = [odds[nets[at]] for at in positions]
            bars = axes.bar(positions, heights, 0.72, color=colour, label=f"{name}: {share:.2%}")
            labels = [f"{h:.{1 if h >= 0.01 else 2 if h >= 1e-3 else 3}%}" for h in heights]
            axes.bar_label(bars, labels, padding=3, size=8.5 if len(nets) <= 11 else 6.5, color=INK)
    axes.set_xticks(range(len(nets)), [_net_win_label(net) for net in nets])
    axes.set_ylim(0, 1.22 * max(odds.values()))
    axes.yaxis.set_major_formatter(_PERCENT)
    axes.grid(False, axis="y")
    add_legend(axes)
    return figure


@draw.register(Session)
@default_style()
def session_winnings(session: Session, *, title: str | None = None) -> Figure:
    """The histogram of the net win, coloured by whether the player is ahead."""
    totals, chances = np.array(list(session.probabilities.items())).T
    lowest, highest = session.quantile(_TAIL), session.quantile(1 - _TAIL)
    # Each bar spans whole bets. Half bets are rarer, so narrower bars would alternate in height.
    width = max(math.ceil((highest - lowest) / _MOST_BARS), 1)
    bars = np.floor(totals / width + 0.5).astype(int)
    positions = np.arange(math.floor(lowest / width + 0.5), math.floor(highest / width + 0.5) + 1)

    low, high = (_net_win_label(session.quantile(share)) for share in (0.05, 0.95))
    note = (
        f"{FLAT_BETS} Mean {signed(session.mean, 2)}, standard deviation "
        f"{session.standard_deviation:,.2f}; 5% and 95% quantiles {low} and {high}."
    )
    if not session.exact:
        error = max(session.stderr[side] for side in ("ahead", "level", "behind"))
        note += f" Estimated in part: the three chances have standard errors of up to {error:.0e}."
    figure = new_picture(title or session.title, session.context, _HEIGHT, note)
    per_bar = "Probability" + f" (bars of {width:,} bets)" * (width > 1)
    axes = add_graph(figure, _HEIGHT, "Net win, in bets", per_bar)
    tops = np.zeros(len(positions))
    for (sign, colour), side in zip(_SIDES, ("behind", "level", "ahead"), strict=True):
        chosen = (np.sign(totals) == sign) & (bars >= positions[0]) & (bars <= positions[-1])
        heights = np.bincount(bars[chosen] - positions[0], chances[chosen], len(positions))
        label = f"{side.title()}: {session.values[side]:.2%}"
        axes.bar(positions * width, heights, 0.86 * width, tops, color=colour, label=label)
        tops = tops + heights
    axes.vlines(session.mean, 0, 1.06 * tops.max(), colors=INK, linestyles="--", label="Mean", lw=1)
    axes.set_ylim(0, 1.2 * tops.max())
    axes.set_yticks([tick for tick in axes.get_yticks() if tick <= 1.08 * tops.max()])
    axes.xaxis.set_major_locator(MaxNLocator(9, integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda net, _: _net_win_label(net)))
    axes.yaxis.set_major_formatter(_PERCENT)
    add_legend(axes)
    return figure


def _net_win_label(net: float) -> str:
    return f"{round(net, 2):+,.12g}".replace("-", "\N{MINUS SIGN}") if net else "0"
