"""Strategies that depend on the count: a chart with indices, and a bet ramp."""

import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, NamedTuple

from bjmath.model.chart import Chart, place_of, save_strategy
from bjmath.model.counts import CountMethod
from bjmath.model.errors import InputError, positive_number, quoted, whole_number
from bjmath.model.result import Context, Record, Result

INSURANCE = "insurance"
_LEAST_BET = 0.001


class Index(NamedTuple):
    """One decision that changes with the count."""

    hand: str
    """A chart's row, or "insurance"."""
    up: str
    decision: str
    """"action", "fallback" (where the cell's action is not legal) or "insurance"."""
    index: int  # type: ignore[assignment]  # hides tuple.index
    below: str
    at_or_above: str
    worth: float | None = None
    """What using it adds to a round's EV, at a flat bet."""


@dataclass(frozen=True, repr=False)
class IndexChart(Result):
    """A chart with indices. `plays["hard 16", "T"]` is that cell's indices; `at` gives a chart."""

    chart: Chart
    """What is played wherever no index applies."""
    indices: tuple[Index, ...]
    method: CountMethod
    context: Context | None = field(default=None, compare=False)
    name: str = field(default="indices", compare=False)

    @staticmethod
    def read(path: str | os.PathLike[str]) -> "IndexChart":
        """The strategy in a file that `save` wrote, edited or not."""
        from bjmath.files.indices import read_indices  # It builds on this module.
        from bjmath.files.writing import file_path

        return read_indices(file_path(path))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the indices, the chart and the way of counting to a .csv or .json file."""
        from bjmath.files.indices import saved_form

        save_strategy(path, as_csv=saved_form(self), as_json=saved_form(self))

    def at(self, count: int) -> Chart:
        """The chart that is played at this count."""
        _require_count(count)
        codes = {}
        for place in {(each.hand, each.up) for each in self.indices if each.hand != INSURANCE}:
            cell = self.chart.cell(*place)
            action = self._decide(place, "action", count) or cell.action
            fallback = self._decide(place, "fallback", count) or cell.fallback or cell.action
            codes[place] = code_of(action, fallback)
        return self.chart.changed(codes)

    def at_each(self, counts: range) -> list[Chart]:
        changes = {each.index for each in self.indices}
        charts = [self.at(counts[0])]
        for count in counts[1:]:
            charts.append(self.at(count) if count in changes else charts[-1])
        return charts

    def insures(self, count: int) -> bool:
        _require_count(count)
        return self._decide((INSURANCE, "A"), INSURANCE, count) == "insure"

    def top(self, most: int) -> "IndexChart":
        """The same strategy with only the `most` valuable indices."""
        ranked = sorted(self.indices, key=lambda each: -(each.worth or 0))
        kept = ranked[: checked_top(most)]
        bridged = tuple(self._bridged(each, kept) for each in kept)
        return IndexChart(self.chart, bridged, self.method, self.context, self.name)

    def _bridged(self, index: Index, kept: list[Index]) -> Index:
        """An index takes over from the next one kept on the chart's side, or from the chart."""
        steps = sorted(each for each in self.indices if each[:3] == index[:3])
        choices = [steps[0].below, *(each.at_or_above for each in steps)]
        usual = self._without_indices(index)
        if usual not in choices:
            return index
        home, at = choices.index(usual), steps.index(index)
        if at >= home:
            inner = [each.at_or_above for each in steps[home:at] if each in kept]
            return index._replace(below=[usual, *inner][-1])
        inner = [each.below for each in steps[at + 1 : home] if each in kept]
        return index._replace(at_or_above=[*inner, usual][0])

    def _without_indices(self, index: Index) -> str:
        if index.decision == INSURANCE:
            return "decline"
        cell = self.chart.cell(index.hand, index.up)
        return str(cell.action if index.decision == "action" else cell.fallback or cell.action)

    def __getitem__(self, place: Any) -> tuple[Index, ...]:
        if place == INSURANCE:
            return tuple(each for each in self.indices if each.hand == INSURANCE)
        row, up = place_of(place)
        return tuple(each for each in self.indices if (each.hand, each.up) == (row, up))

    def _decide(self, place: tuple[str, str], decision: str, count: int) -> str | None:
        steps = [each for each in self.indices if each[:3] == (*place, decision)]
        passed = [each for each in steps if each.index <= count]
        if passed:
            return max(passed, key=lambda each: each.index).at_or_above
        return min(steps, key=lambda each: each.index).below if steps else None

    @property
    def title(self) -> str:
        return f"Indices by {self.method}"

    def _rows(self) -> list[Record]:
        return [each._asdict() for each in self.indices]


def _require_count(count: object) -> None:
    if not isinstance(count, Real) or math.isnan(count):
        raise InputError(f"a count is a number, not {quoted(count)}")


def checked_top(most: object) -> int:
    return whole_number(most, "the number of indices", 0, 10**6)


def code_of(action: str, fallback: str) -> str:
    """The chart's code for an action and, where it needs one, a fallback."""
    letters = {"stand": "S", "hit": "H", "split": "P", "double": "D", "surrender": "R"}
    if action not in ("double", "surrender"):
        return letters[action]
    known = ("stand", "hit", "split") if action == "surrender" else ("stand", "hit")
    return letters[action] + letters[fallback if fallback in known else "hit"].lower()


@dataclass(frozen=True)
class Ramp:
    """The bet at each count: each step holds from its count up, and the first also below."""

    steps: tuple[tuple[int, float], ...]

    @classmethod
    def of(cls, ramp: "RampLike") -> "Ramp":
        """From {count: bet}, or text such as "1=1 2=2 3=4 4=8"."""
        if isinstance(ramp, Ramp):
            return ramp
        if isinstance(ramp, str):
            entries = re.findall(r"[^\s,;]+", ramp)
            found = [re.fullmatch(r"([+-]?\d{1,4})[=:](\d{1,9}(?:\.\d+)?)", e) for e in entries]
            steps = {int(match[1]): float(match[2]) for match in found if match}
            ramp = steps if len(steps) == len(entries) else ramp
        if not isinstance(ramp, Mapping) or not ramp:
            raise InputError(
                f"cannot read the ramp {quoted(ramp)}: give each count once with its bet, "
                "as in '1=1 2=2 3=4 4=8'"
            )
        checked = {
            whole_number(count, "a ramp's count", -9999, 9999): _checked_bet(bet)
            for count, bet in ramp.items()
        }
        if not any(checked.values()):
            raise InputError("the ramp never bets: give some count a bet above 0")
        return cls(tuple(sorted(checked.items())))

    def bet(self, count: int) -> float:
        reached = [bet for start, bet in self.steps if start <= count]
        return reached[-1] if reached else self.steps[0][1]

    def __str__(self) -> str:
        return " ".join(f"{count}={bet:.15g}" for count, bet in self.steps)


RampLike = Ramp | str | Mapping[int, float]


def _checked_bet(bet: object) -> float:
    if bet == 0:
        return 0.0
    if (size := positive_number(bet, "a bet", 10**8)) < _LEAST_BET:
        raise InputError(f"a bet is 0 or at least {_LEAST_BET}, not {size:g}: use a smaller unit")
    return size
