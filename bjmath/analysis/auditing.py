"""Audits a strategy chart: finds its wrong cells and what each one costs."""

from dataclasses import dataclass
from typing import NamedTuple

from bjmath.game import Game, as_game, context_of
from bjmath.model.actions import TIE
from bjmath.model.chart import Chart
from bjmath.model.chart_layout import PLACES
from bjmath.model.errors import InputError, quoted
from bjmath.model.questions import OFF_THE_TOP
from bjmath.model.result import Context, Record, Result


class Mistake(NamedTuple):
    """One wrong cell: the chart's code (`played`) and basic strategy's (`right`)."""

    hand: str
    up: str
    played: str
    right: str
    cost: float
    """The EV lost in a round by playing this one cell wrongly and all others correctly."""


@dataclass(frozen=True, repr=False)
class Audit(Result):
    """A chart compared with basic strategy. Its rows are the mistakes, costliest first."""

    chart: Chart
    ev: float
    basic_ev: float
    mistakes: tuple[Mistake, ...]
    context: Context

    @property
    def cost(self) -> float:
        """The EV that the whole chart loses in a round.

        Mistakes interact, so this is not the sum of their costs.
        """
        return self.basic_ev - self.ev

    @property
    def title(self) -> str:
        return f"Audit of {self.chart.name}"

    def _shown_rows(self) -> list[Record]:
        return [each._asdict() | {"cost": f"{each.cost:.5%}"} for each in self.mistakes]

    def _rows(self) -> list[Record]:
        total_row = dict.fromkeys(Mistake._fields) | {"hand": "all", "cost": self.cost}
        evs = {"ev": self.ev, "basic_ev": self.basic_ev}
        return [row | evs for row in [*(each._asdict() for each in self.mistakes), total_row]]

    def _remarks(self) -> list[str]:
        return [
            f"Wrong cells: {len(self.mistakes)}",
            f"House edge: {-self.ev:.4%}, against {-self.basic_ev:.4%} under basic strategy",
            f"Cost: {self.cost:.6f} a round ({self.cost:.4%} of the bet)",
        ]


def audit(game: Game | str, chart: Chart) -> Audit:
    """The chart's exact EV, and the exact cost of each cell in which it loses to basic strategy."""
    if not isinstance(chart, Chart):
        raise InputError(f"audit takes a Chart, as Chart.read(file) gives, not {quoted(chart)}")
    game = as_game(game)
    basic, basic_ev = game.chart(), game.ev("basic")
    costs = {
        place: basic_ev - game.ev(basic.changed({place: chart[place]}))
        for place in PLACES
        if chart[place] != basic[place]
    }
    mistakes = [
        Mistake(*place, chart[place], basic[place], cost)
        for place, cost in sorted(costs.items(), key=lambda item: -item[1])
        if cost > TIE
    ]
    context = context_of(game, chart, OFF_THE_TOP)
    return Audit(chart, game.ev(chart), basic_ev, tuple(mistakes), context)
