"""Audits a chart: finds its wrong cells and what each costs. Indices go to counting/."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from bjmath.game import Game, as_game, context_of_round
from bjmath.model.actions import TIE
from bjmath.model.chart import Chart, require_fit
from bjmath.model.chart.layout import rows_in
from bjmath.model.chart.tables import HEADINGS, SWITCHING, table_and_hand
from bjmath.model.counter.options import BetOptions, checked_pace
from bjmath.model.counter.ramp import Ramp, RampLike
from bjmath.model.errors import InputError, quoted, require_callback
from bjmath.model.indexed import IndexChart
from bjmath.model.questions.table import USUAL_PENETRATION
from bjmath.model.result import Context, Record, Result

if TYPE_CHECKING:
    from bjmath.analysis.counting.index_audit import IndexAudit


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
        rules = self.context.rules
        lacking = {table_and_hand(row)[0] for row in rows_in(rules) if row not in self.chart.rows}
        lacking |= {SWITCHING} if rules.switch and not self.chart.switch_points else set()
        return [
            *(
                f"The chart has no table '{HEADINGS[table]}', so basic strategy's is played."
                for table in sorted(lacking)
            ),
            f"Wrong cells: {len(self.mistakes)}",
            f"House edge: {-self.ev:.4%}, against {-self.basic_ev:.4%} under basic strategy",
            f"Cost: {self.cost:.6f} a round ({self.cost:.4%} of the bet)",
        ]


def audit(
    game: Game | str,
    chart: Chart | IndexChart,
    *,
    ramp: RampLike | None = None,
    penetration: float | None = None,
    rounds_per_hour: float | None = None,
    progress: Callable[[float], object] | None = None,
) -> "Audit | IndexAudit":
    """The chart's exact EV, and the exact cost of each cell in which it loses to basic strategy.

    For a chart with indices, it is the modelled cost an hour of each index that is wrong or
    missing: by default at a flat bet of 1, with 75% of the shoe dealt and 100 rounds an hour.
    """
    require_callback(progress, "progress")
    if isinstance(chart, IndexChart):
        from bjmath.analysis.counting.index_audit import audit_indices

        bets = Ramp.of({0: 1} if ramp is None else ramp)
        share = USUAL_PENETRATION if penetration is None else penetration
        pace = checked_pace(
            BetOptions.rounds_per_hour if rounds_per_hour is None else rounds_per_hour
        )
        return audit_indices(as_game(game), chart, bets, share, pace, progress)
    if not isinstance(chart, Chart):
        raise InputError(f"audit takes a Chart, as Chart.read(file) gives, not {quoted(chart)}")
    if (ramp, penetration, rounds_per_hour) != (None, None, None):
        raise InputError("a ramp, a penetration and a pace are for indices, which this chart lacks")
    return _audit_chart(as_game(game), chart, progress or (lambda share: None))


def _audit_chart(game: Game, chart: Chart, progress: Callable[[float], object]) -> Audit:
    require_fit(chart, game.rules)
    basic, basic_ev = game.chart(), game.ev("basic")
    # A table that the chart lacks is no mistake, so it is played as basic strategy plays it.
    played = {**basic.codes, **chart.codes}
    points = chart.switch_points or basic.switch_points
    whole = replace(chart, codes=played, switch_points=points)
    ev = game.ev(whole)
    differing = [place for place, right in basic.codes.items() if played[place] != right]
    differences = []
    for done, place in enumerate(differing):
        progress(done / len(differing))
        cost = basic_ev - game.ev(basic.changed({place: played[place]}))
        differences.append(Mistake(*place, played[place], basic.codes[place], cost))
    if game.rules.switch and chart.switch_points not in ({}, basic.switch_points):
        cost = basic_ev - game.ev(replace(basic, switch_points=chart.switch_points))
        differences.append(Mistake("switching", "all", "its points", "basic points", cost))
    mistakes = sorted((each for each in differences if each.cost > TIE), key=lambda m: -m.cost)
    context = context_of_round(game, whole)
    return Audit(chart, ev, basic_ev, tuple(mistakes), context)
