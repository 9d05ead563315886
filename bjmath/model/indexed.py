"""A strategy that depends on the count: a chart with index plays."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from numbers import Real
from typing import Any, NamedTuple

from bjmath.model import hooks
from bjmath.model.chart import Chart, require_up_cards
from bjmath.model.chart.codes import plain_code, starting_with
from bjmath.model.chart.layout import Place, place_of
from bjmath.model.counter.book_plays import book_plays
from bjmath.model.counts import CountMethod, Rounding, System, SystemLike
from bjmath.model.errors import InputError, quoted, whole_number
from bjmath.model.result import Context, Record, Result
from bjmath.model.rules import Rules

INSURANCE = "insurance"
_PAIR_OF_TOTAL = {f"hard {2 * pips}": f"pair {pips}" for pips in range(2, 10)}
_LETTERS = {"stand": "S", "hit": "H", "split": "P", "double": "D", "surrender": "R", "rescue": "F"}
_LETTERS |= {"insure": "I", "decline": "N"}
HOW_TO_READ_MARKS = (
    "S≥4 is stand from +4 up, and H<0 is hit below 0. A small letter is for a hand that cannot "
    "double or surrender."
)


class Index(NamedTuple):
    """An index play: a decision is `below` under the count `index`, and else `at_or_above`."""

    hand: str
    """A chart's row, or "insurance"."""
    up: str
    decision: str
    """"action", "fallback" (where the cell's action is not legal) or "insurance"."""
    index: int  # type: ignore[assignment]  # hides tuple.index
    below: str
    at_or_above: str
    worth: float | None = None
    """What this index play adds to a round's EV, at a flat bet or under a ramp."""


@dataclass(frozen=True, repr=False)
class IndexChart(Result):
    """A chart with indices. `plays["hard 16", "T"]` is that cell's indices; `at` gives a chart.

    In a cell that changes with the number of cards, an index is for the shortest hands.
    """

    chart: Chart
    """What is played wherever no index applies."""
    indices: tuple[Index, ...]
    method: CountMethod
    context: Context | None = field(default=None, compare=False)
    name: str = field(default="indices", compare=False)
    by_ev: tuple[Index, ...] | None = field(default=None, compare=False)
    """Beside risk-averse indices, those of the highest EV."""

    def __post_init__(self) -> None:
        require_up_cards(self.chart)
        for each in self.indices:
            if each.hand != INSURANCE:
                self.chart.cell(each.hand, each.up)  # This refuses a table that the chart lacks.

    @staticmethod
    def read(
        path: hooks.FilePath,
        over: Chart | None = None,
        *,
        system: SystemLike = "hi-lo",
        rounding: Rounding = "floor",
        deck_step: float = 0.5,
    ) -> "IndexChart":
        """The strategy in a file that `save` wrote, a list of indices, or a chart with "4+" cells.

        `over` is played wherever the file says nothing. The other arguments say how the count is
        kept, unless the file does. `chart.notes` lists what was assumed.

        A list is a table or JSON records. It has the hand and the up-card, in two columns or as
        "16 vs 10", and an index or TC. It may also have the play, the usual play, a direction and a
        category. Hands and plays are written as for `Chart.read`. A direction is 4+, ">= 4", "< 0",
        "at or below" or the like. Counts are whole, so "> 2" starts at 3. A sentence names one
        hand, up-card and count. Other text that may bear on a play is refused unless behind #.

        In a chart's cell, 3+ starts a play at +3, -1- ends it at -1 and below, and 0- ends it at
        any negative count. The file's other cells replace those of `over`, and may be blank. In a
        file with no such cells, a pair that plays as its total follows that total's indices.
        """
        if over is not None and not isinstance(over, Chart):
            raise InputError(f"over must be a Chart, such as game.chart(), not {quoted(over)}")
        if over is not None:
            require_up_cards(over)
        return hooks.read_indices(path, over, CountMethod(System.of(system), rounding, deck_step))

    def save(self, path: hooks.FilePath) -> None:
        """Write the indices, the chart and the way of counting to a .csv or .json file."""
        hooks.save_indices(self, path)

    def name_under(self, rules: Rules) -> str:
        """What a result calls this strategy, which says so if it was made for other rules."""
        made_for = self.chart.rules_made_for
        return self.name if made_for in (None, rules) else f"{self.name}, made for {made_for}"

    def at(self, count: int) -> Chart:
        """The chart that is played at this count."""
        _require_count(count)
        return self.at_each([count])[0]

    def at_each(self, counts: Sequence[float]) -> list[Chart]:
        """The chart for one count, or for each in a rising range."""
        by_cell: dict[Place, list[Index]] = {}
        for each in self.indices:
            if each.hand != INSURANCE:
                by_cell.setdefault((each.hand, each.up), []).append(each)
        charts: list[Chart] = []
        chart = self.chart
        for count in counts:
            codes = {
                place: self._code_at(place, steps, count)
                for place, steps in by_cell.items()
                if count == counts[0] or any(each.index == count for each in steps)
            }
            chart = chart.changed(codes) if codes or not charts else chart
            charts.append(chart)
        return charts

    def _code_at(self, place: Place, steps: list[Index], count: float) -> str:
        cell = self.chart.cell(*place)
        action = _decide(steps, "action", count) or cell.action
        fallback = _decide(steps, "fallback", count) or cell.fallback or cell.action
        return starting_with(cell.code, code_of(action, fallback))

    def insures(self, count: int) -> bool:
        """Whether insurance is taken at this count."""
        _require_count(count)
        return _decide(self.indices, INSURANCE, count) == "insure"

    def top(self, most: int) -> "IndexChart":
        """The same strategy with only the `most` valuable indices."""
        ranked = sorted(self.indices, key=lambda each: -(each.worth or 0))
        return self._keeping(ranked[: checked_top(most)])

    def only(self, names: str) -> "IndexChart":
        """The same strategy with only the plays of "i18", "fab4" or "i18+fab4", in their order.

        A play that has no index in this game, such as a surrender where there is none, is left
        out. A pair that plays as its total follows it: 5,5 doubles when hard 10 does.
        """
        name, plays = book_plays(names)
        kept = [
            each
            for play in plays
            for each in self.indices
            if (each.hand, each.up, each.at_or_above) == play
            and (each.at_or_above != "stand" or each.below == "hit")
        ]
        listed = self._keeping(kept).indices
        pairs = [
            each._replace(hand=pair, worth=None)
            for each in listed
            if (pair := _PAIR_OF_TOTAL.get(each.hand))
            and self.chart[pair, each.up] == plain_code(self.chart[each.hand, each.up])
        ]
        return replace(self, indices=(*listed, *pairs), name=name)

    def _keeping(self, kept: list[Index]) -> "IndexChart":
        return replace(self, indices=tuple(self._rejoined(each, kept) for each in kept))

    def _rejoined(self, index: Index, kept: list[Index]) -> Index:
        """`index`, adjusted for the indices of the same decision that are not kept.

        A decision may change at several counts. On the side that faces the chart's own play,
        `index` must name the choice of the nearest kept index, or else the chart's.
        """
        steps = sorted(each for each in self.indices if each[:3] == index[:3])
        choices = [steps[0].below, *(each.at_or_above for each in steps)]
        chart_choice = self._without_indices(index)
        if chart_choice not in choices:
            return index
        chart_step, at = choices.index(chart_choice), steps.index(index)
        if at >= chart_step:
            inner = [each.at_or_above for each in steps[chart_step:at] if each in kept]
            return index._replace(below=[chart_choice, *inner][-1])
        inner = [each.below for each in steps[at + 1 : chart_step] if each in kept]
        return index._replace(at_or_above=[*inner, chart_choice][0])

    def _without_indices(self, index: Index) -> str:
        """What the chart alone does for this index's decision."""
        if index.decision == INSURANCE:
            return "decline"
        cell = self.chart.cell(index.hand, index.up)
        return str(cell.action if index.decision == "action" else cell.fallback or cell.action)

    def __getitem__(self, place: Any) -> tuple[Index, ...]:
        if place == INSURANCE:
            return tuple(each for each in self.indices if each.hand == INSURANCE)
        row, up = place_of(place)
        return tuple(each for each in self.indices if (each.hand, each.up) == (row, up))

    @property
    def title(self) -> str:
        return f"Indices by {self.method}"

    def _rows(self) -> list[Record]:
        rows = [each._asdict() for each in self.indices]
        if self.by_ev is None:
            return rows
        by_ev = {each._replace(index=0, worth=None): each.index for each in self.by_ev}
        same = (by_ev.get(each._replace(index=0, worth=None)) for each in self.indices)
        return [row | {"ev_index": index} for row, index in zip(rows, same, strict=True)]

    def departures(self) -> dict[tuple[str, str], list[str]]:
        """For each cell with indices, and for insurance, marks such as "S≥0" from the lowest count.

        A mark is a play's letter and the counts at which it replaces the chart's. A fallback's
        letter is small.
        """
        marks: dict[tuple[str, str], list[str]] = {}
        for (hand, up, decision), group in groupby(sorted(self.indices), lambda each: each[:3]):
            steps = list(group)
            choices = [steps[0].below, *(each.at_or_above for each in steps)]
            usual = self._without_indices(steps[0])
            own = choices.index(usual) if usual in choices else -1
            below = [(each.below, "<", each.index) for each in steps[: abs(own)]]
            above = [(each.at_or_above, "≥", each.index) for each in steps[max(own, 0) :]]
            case = str.lower if decision == "fallback" else str.upper
            marks.setdefault((hand, up), []).extend(
                f"{case(_LETTERS[play])}{sign}{count}" for play, sign, count in below + above
            )
        return marks

    def card(self) -> "IndexCard":
        """The chart with these indices in its cells, to print."""
        return IndexCard(self)


@dataclass(frozen=True, repr=False)
class IndexCard(Result):
    """A chart whose cells have their `IndexChart.departures` after the code."""

    plays: IndexChart

    @property
    def context(self) -> Context | None:  # type: ignore[override]
        return self.plays.context or self.plays.chart.context

    @property
    def title(self) -> str:
        return self.plays.title

    @cached_property
    def marks(self) -> dict[tuple[str, str], list[str]]:
        """The marks of each cell that has any."""
        return {at: marks for at, marks in self.plays.departures().items() if at[0] != INSURANCE}

    @property
    def insurance(self) -> str:
        """When to insure, in words."""
        steps = [
            f"{'from' if each.at_or_above == 'insure' else 'below'} {each.index:+d}"
            for each in sorted(self.plays[INSURANCE])
        ]
        return f"Insure {' and '.join(steps)}." if steps else "Never insure."

    def _rows(self) -> list[Record]:
        rows: dict[str, Record] = {}
        for (row, up), code in self.plays.chart.codes.items():
            rows.setdefault(row, {"hand": row})[up] = " ".join(
                [code, *self.marks.get((row, up), ())]
            )
        return list(rows.values())

    def _remarks(self) -> list[str]:
        return [self.insurance, HOW_TO_READ_MARKS, *self.plays.chart._remarks()]


def _decide(indices: Iterable[Index], decision: str, count: float) -> str | None:
    """The choice at this count, or None if the decision has none of these indices."""
    steps = [each for each in indices if each.decision == decision]
    if passed := [each for each in steps if each.index <= count]:
        return max(passed, key=lambda each: each.index).at_or_above
    return min(steps, key=lambda each: each.index).below if steps else None


def _require_count(count: object) -> None:
    if not isinstance(count, Real) or math.isnan(count):
        raise InputError(f"a count is a number, not {quoted(count)}")


def checked_top(most: object) -> int:
    """The number of indices to keep, refused unless it is a whole number."""
    return whole_number(most, "the number of indices", 0, 10**6)


def code_of(action: str, fallback: str) -> str:
    """The chart's code for an action and, where it needs one, a fallback."""
    if action not in ("double", "surrender"):
        return _LETTERS[action]
    known = ("stand", "hit", "split") if action == "surrender" else ("stand", "hit", "rescue")
    return _LETTERS[action] + _LETTERS[fallback if fallback in known else "hit"].lower()
