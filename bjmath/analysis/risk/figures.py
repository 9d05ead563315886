"""Figures that follow from a round's distribution, and the errors that they inherit from it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from bjmath.model.frozen import FrozenMap
from bjmath.model.result import Context, Record, Result

if TYPE_CHECKING:
    from bjmath.analysis.risk.distribution import Outcomes

FLAT_BETS = "Flat bets of 1, and a fresh shuffle every round."
ON_CREDIT = (
    "Ruin is having less than one bet. A double or split that the bankroll cannot cover is made "
    "on credit."
)
NO_EDGE = 1e-12
"""An EV this small is rounding."""

# A small share of a standard error keeps every chance positive and every figure linear in it.
_NUDGE = 0.01
_ROUNDING = 1e-10


@dataclass(frozen=True, repr=False)
class Figures(Result):
    """Named figures. `stderr` has the error of each, and is empty where all are exact."""

    values: Mapping[str, float]
    stderr: Mapping[str, float]
    context: Context

    @property
    def exact(self) -> bool:
        return not self.stderr

    def _asked(self) -> Record:
        """The question's own numbers, which every record repeats."""
        return {}

    def _assumptions(self) -> list[str]:
        return []

    def _rows(self) -> list[Record]:
        return [
            {"figure": name, "value": value, "stderr": self.stderr.get(name, 0.0)} | self._asked()
            for name, value in self.values.items()
        ]

    def _shown_rows(self) -> list[Record]:
        return [
            {"figure": name.replace("_", " "), "value": value}
            | ({} if self.exact else {"stderr": self.stderr[name] or None})
            for name, value in self.values.items()
        ]

    def _remarks(self) -> list[str]:
        estimated = "Estimated, since rounds of three or more hands are sampled."
        return [*self._assumptions(), *([] if self.exact else [estimated])]


def derive(odds: "Outcomes", figures: Callable[[np.ndarray], dict[str, float]]) -> dict[str, Any]:
    """The fields of a `Figures`, given how its values follow from the chance of each net win."""
    chances = chances_of(odds)
    values = figures(chances)
    centre = np.nan_to_num(list(values.values()))
    squares = np.zeros(len(values))
    for deviation in odds.deviations:
        nudged = chances + _NUDGE * np.array([deviation.get(net, 0.0) for net in odds])
        change = np.nan_to_num(list(figures(nudged.clip(min=chances / 2)).values())) - centre
        squares += np.where(abs(change) > _ROUNDING * _NUDGE * abs(centre), change / _NUDGE, 0) ** 2
    errors = () if odds.exact else zip(values, np.sqrt(squares).tolist(), strict=True)
    return {"values": FrozenMap(values), "stderr": FrozenMap(errors), "context": odds.context}


def chances_of(odds: "Outcomes") -> np.ndarray:
    chances = np.array(list(odds.values()))
    return chances / chances.sum()
