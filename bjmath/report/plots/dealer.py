"""Plots of the dealer's final totals and chances of busting."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from bjmath.model.answers import BLACKJACK, DealerOdds
from bjmath.model.errors import InputError
from bjmath.report.palette import BLUE, INK, MUTED, ORANGE, PAPER
from bjmath.report.plots.canvas import add_graph, add_legend, new_picture
from bjmath.report.plots.dispatch import draw
from bjmath.report.plots.saving import default_style
from bjmath.simulation.results import SampledDealer

_HEIGHT = 3.9
_BAR_WIDTH = 0.72
_STANDARD_ERRORS = 2


@draw.register(DealerOdds)
@default_style()
def dealer_totals(
    odds: DealerOdds, *, sampled: SampledDealer | None = None, title: str | None = None
) -> Figure:
    """The histogram of final totals, with a sample of the same question over it if given."""
    if sampled is not None:
        _require_same_question(odds, sampled)
    sample = odds if sampled is None and isinstance(odds, SampledDealer) else sampled
    totals = sorted({outcome for outcome in (*odds, *(sample or ())) if isinstance(outcome, int)})
    outcomes: list[int | str] = [total for total in totals if total <= 21]
    outcomes += [BLACKJACK] if odds[BLACKJACK] else []
    standing = len(outcomes)
    outcomes += [total for total in totals if total > 21]
    chances = [float(odds.get(outcome, 0)) for outcome in outcomes]

    note = f"Sample: {sampled.rounds:,} deals; {sampled.context.given}" if sampled else ""
    figure = new_picture(title or odds.title, odds.context, _HEIGHT, note)
    axes = add_graph(figure, _HEIGHT, "Final total", "Probability")
    bust, push = float(odds.bust), _push_chance(odds)
    busted = standing + (push > 0)
    for positions, colour, label in (
        (range(standing), BLUE, f"Stands: {1 - bust:.2%}"),
        (range(standing, busted), MUTED, f"Pushes (22): {push:.2%}"),
        (
            range(busted, len(outcomes)),
            ORANGE,
            f"Busts (over {21 + (push > 0)}): {bust - push:.2%}",
        ),
    ):
        if positions:
            axes.bar(
                positions, [chances[at] for at in positions], _BAR_WIDTH, color=colour, label=label
            )
    tops = chances
    if sample:
        tops = _error_bars(axes, chances, [(sample.get(e, 0), sample.stderr(e)) for e in outcomes])
    names = ["BJ" if outcome == BLACKJACK else str(outcome) for outcome in outcomes]
    _label_bars(axes, names, chances, tops)
    add_legend(axes)
    return figure


@default_style()
def bust_by_up(
    odds: Sequence[DealerOdds],
    *,
    sampled: Sequence[SampledDealer] = (),
    title: str | None = None,
) -> Figure:
    """The dealer's chance of busting from each up-card, with a sample of each if given."""
    if not odds or any(each.context != odds[0].context for each in odds):
        raise InputError("the bust plot needs dealer odds of one game, under one condition")
    if sampled and len(sampled) != len(odds):
        raise InputError("give one sample for each of the dealer's odds")
    for each, sample in zip(odds, sampled, strict=False):
        _require_same_question(each, sample)
    note = ""
    if sampled:  # The peek discards deals, so the samples may differ in size.
        most = max(sample.rounds for sample in sampled)
        note = f"Samples: up to {most:,} deals; {sampled[0].context.given}"
    start = "two cards" if all("+" in each.start for each in odds) else "up-card"
    title = title or f"Dealer's chance of busting, by {start}"
    figure = new_picture(title, odds[0].context, _HEIGHT, note)
    axes = add_graph(figure, _HEIGHT, f"Dealer's {start}", "Probability of a bust")
    chances, pushes = [float(each.bust) for each in odds], list(map(_push_chance, odds))
    losses = [chance - push for chance, push in zip(chances, pushes, strict=True)]
    bars = axes.bar(range(len(odds)), losses, _BAR_WIDTH, color=ORANGE)
    if any(pushes):
        bars.set_label("Over 22, which loses")
        axes.bar(
            range(len(odds)), pushes, _BAR_WIDTH, losses, color=MUTED, label="22, which pushes"
        )
        add_legend(axes)
    tops = chances
    if sampled:
        tops = _error_bars(axes, chances, [(each.bust, each.stderr("bust")) for each in sampled])
        add_legend(axes)
    _label_bars(axes, [each.start for each in odds], chances, tops)
    return figure


def _push_chance(odds: DealerOdds) -> float:
    return float(odds.get(22, 0)) if odds.context.rules.push_22 else 0.0


def _require_same_question(odds: DealerOdds, sampled: SampledDealer) -> None:
    if not isinstance(sampled, SampledDealer):
        raise InputError("sampled must be what bjmath.sample_dealer returns")

    def question(each: DealerOdds) -> tuple[object, ...]:
        stated = each.context.columns()
        return each.start, stated["rules"], stated["shoe"], stated["given"].split(", sampled")[0]

    if question(odds) != question(sampled):
        raise InputError("the sample is of another question: use the same game, cards and peek")


def _error_bars(
    axes: Axes, chances: list[float], estimates: list[tuple[float, float]]
) -> list[float]:
    """Draw each (estimate, standard error), and return the height that each label must clear."""
    shares = [share for share, _ in estimates]
    half_widths = [_STANDARD_ERRORS * stderr for _, stderr in estimates]
    axes.errorbar(
        range(len(shares)),
        shares,
        half_widths,
        fmt="o",
        color=INK,
        markerfacecolor=PAPER,
        markersize=4,
        elinewidth=1,
        capsize=4,
        label=f"Sampled, ± {_STANDARD_ERRORS} standard errors",
    )
    return [
        max(p, share + half_width)
        for p, share, half_width in zip(chances, shares, half_widths, strict=True)
    ]


def _label_bars(axes: Axes, names: list[str], chances: list[float], tops: list[float]) -> None:
    highest = max(tops) or 1
    size = 8.5 if len(names) <= 12 else 6.5
    turn = 90 if len(names) > 20 else 0
    for position, (chance, top) in enumerate(zip(chances, tops, strict=True)):
        height = top + 0.025 * highest
        axes.text(
            position, height, f"{chance:.1%}", ha="center", size=size, color=INK, rotation=turn
        )
    axes.set_xticks(range(len(names)), names)
    if turn:
        axes.tick_params(axis="x", labelrotation=turn, labelsize=size, pad=3)
    padding = 0.6 + max(0, 5 - len(names)) / 2
    axes.set(xlim=(-padding, len(names) - 1 + padding), ylim=(0, 1.22 * highest))
    axes.set_yticks([tick for tick in axes.get_yticks() if tick <= min(1.1 * highest, 1)])
    axes.yaxis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:.3g}%"))
    axes.grid(False, axis="y")
