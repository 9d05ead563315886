"""Audits a counter's own indices: what each one that is wrong or missing costs an hour."""

from dataclasses import dataclass
from typing import NamedTuple

from bjmath.analysis.counting.betting import context_of_counter, method_of
from bjmath.analysis.counting.decisions import Decisions, decisions_by_count
from bjmath.analysis.counting.depths import Depths, Progress
from bjmath.analysis.counting.index_cells import CellByCount, InsuranceByCount
from bjmath.analysis.counting.index_plays import best_indices
from bjmath.game import Game
from bjmath.model.chart.codes import plain_code, preferred
from bjmath.model.chart.layout import Place
from bjmath.model.counter.ramp import Ramp
from bjmath.model.indexed import HOW_TO_READ_MARKS, INSURANCE, IndexChart
from bjmath.model.result import Context, Record, Result

_MOST_SHOWN = 25
_NEGLIGIBLE = 1e-10  # of the least bet a round


class IndexMistake(NamedTuple):
    """One decision that is not played by the right indices. Each side is its code and marks."""

    hand: str
    up: str
    fault: str
    """Either "wrong" or "missing"."""
    played: str
    right: str
    cost: float
    """What it loses in an hour, in the ramp's money."""


@dataclass(frozen=True, repr=False)
class IndexAudit(Result):
    """A counter's indices beside the game's own. Its rows are the mistakes, costliest first."""

    plays: IndexChart
    mistakes: tuple[IndexMistake, ...]
    context: Context

    @property
    def cost(self) -> float:
        """What all the mistakes lose in an hour."""
        return sum(each.cost for each in self.mistakes)

    @property
    def title(self) -> str:
        return f"Audit of {self.plays.name}, by the cost an hour"

    def _shown_rows(self) -> list[Record]:
        shown = self.mistakes[:_MOST_SHOWN]
        shown += tuple(each for each in self.mistakes[_MOST_SHOWN:] if each.fault == "wrong")
        return [each._asdict() | {"cost": f"{each.cost:,.4f}"} for each in shown]

    def _rows(self) -> list[Record]:
        total = dict.fromkeys(IndexMistake._fields) | {"hand": "all", "cost": self.cost}
        return [*(each._asdict() for each in self.mistakes), total]

    def _remarks(self) -> list[str]:
        remarks = []
        for fault in ("wrong", "missing"):
            costs = [each.cost for each in self.mistakes if each.fault == fault]
            remarks.append(f"{fault.capitalize()}: {len(costs)}, at {sum(costs):,.4f} an hour")
        if hidden := len(self.mistakes) - len(self._shown_rows()):
            remarks.append(f"The {hidden} least of the missing are only in CSV and JSON.")
        return [*remarks, HOW_TO_READ_MARKS, "Modelled, for a player alone at the table."]


def audit_indices(
    game: Game,
    plays: IndexChart,
    ramp: Ramp,
    penetration: float,
    rounds_per_hour: float,
    progress: Progress | None,
) -> IndexAudit:
    """Each decision is priced alone, with the best play after it."""
    depths = Depths(game, method_of(game, plays), penetration)
    ramp.require_fit(depths.method)
    ramp.require_one_hand()
    flat, at_bets = decisions_by_count(depths, progress), decisions_by_count(depths, None, ramp)
    right, basic = best_indices(depths, flat), game.chart()
    own_values, right_values = (_values(game, each, at_bets) for each in (plays, right))
    # No index is about a cell's longer hands, so those are priced off the top, at the mean bet.
    for place, code in plays.chart.codes.items():
        usual = basic.codes.get(place, code)
        if code != usual and plain_code(code) == plain_code(usual):
            loss = game.ev("basic") - game.ev(basic.changed({place: code}))
            own_values[place] -= loss * at_bets.chances.sum() / flat.chances.sum()
    own_marks, right_marks = plays.departures(), right.departures()

    def written(place: Place, which: IndexChart, marks: dict[Place, list[str]]) -> str:
        code = "N" if place[0] == INSURANCE else which.chart.codes[place]
        return " ".join([code, *marks.get(place, ())])

    mistakes, least = [], _NEGLIGIBLE * min(bet for _, bet in ramp.steps if bet)
    for place, value in own_values.items():
        if (cost := right_values[place] - value) > least:
            played, best = written(place, plays, own_marks), written(place, right, right_marks)
            fault = "missing" if set(played.split()) < set(best.split()) else "wrong"
            mistakes.append(IndexMistake(*place, fault, played, best, cost * rounds_per_hour))
    mistakes.sort(key=lambda each: -each.cost)
    given = f"{depths}, bets {ramp}, {rounds_per_hour:g} rounds an hour"
    return IndexAudit(plays, tuple(mistakes), context_of_counter(game, plays, given))


def _values(game: Game, plays: IndexChart, decisions: Decisions) -> dict[Place, float]:
    """What each decision returns under these indices. A table that the game lacks is left out."""
    charts, values = dict(zip(decisions.counts, plays.at_each(decisions.counts), strict=True)), {}
    for place in (place for place in game.chart().codes if place in plays.chart.codes):
        cell = CellByCount(decisions, place)
        codes = (plain_code(charts[count].codes[place]) for count in cell.counts.tolist())
        values[place] = cell.value_of([preferred([code], game.rules) for code in codes])
    if game.rules.offers_insurance:
        insurance = InsuranceByCount(decisions)
        values[INSURANCE, "A"] = insurance.value_of(list(map(plays.insures, insurance.counts)))
    return values
