"""One decision at each count: its best choices, their indices, and what other choices cost.

A level is a position in the list of counts at which a decision arises.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from bjmath.analysis.counting.decisions import Decisions
from bjmath.analysis.counting.thresholds import steady_choices
from bjmath.engine import LONGER_HANDS, TWO_CARD_HANDS
from bjmath.model.actions import ACTIONS, HIT, RESCUE, STAND, Action
from bjmath.model.cards import RANKS
from bjmath.model.chart import Chart
from bjmath.model.chart.layout import ALL_ROWS, DOUBLED_ROWS, Place
from bjmath.model.indexed import INSURANCE, Index
from bjmath.model.result import Record

_WORTHLESS = 1e-15


class CellByCount:
    """A cell's best action and fallback, at each count at which it arises."""

    def __init__(self, decisions: Decisions, place: Place) -> None:
        self._place = place
        where = np.s_[:, :, ALL_ROWS.index(place[0]), RANKS.index(place[1])]
        arises = decisions.chances[where].sum(axis=1) > 0
        self.counts = np.array(decisions.counts)[arises]
        self.chances, returns = decisions.chances[where][arises], decisions.returns[where][arises]
        self._two, self._more = returns[:, TWO_CARD_HANDS], returns[:, LONGER_HANDS]
        self._is_open = np.isfinite(self._two).all(axis=0)
        self._longer_may = np.isfinite(self._more).all(axis=0)
        """[action]: whether longer hands may take it too, as they may double under DAN."""
        other = RESCUE if place[0] in DOUBLED_ROWS else HIT
        self._plain = [each for each in (STAND, other) if self._is_open[each]]
        self._fallbacks = steady_choices(self._two + self._more, self._plain)

        # An action competes with the fallback over just those hands that may take it.
        levels, has_two = np.arange(len(self.counts)), self.chances[:, TWO_CARD_HANDS] > 0
        lead = np.where(self._longer_may, self._more - self._more[levels, self._fallbacks, None], 0)
        rivals = self._two + lead
        for each in self._plain:
            rivals[self._fallbacks != each, each] = -1e3 * self.chances.sum()
        candidates = {*self._fallbacks.tolist(), *rivals[has_two].argmax(axis=1).tolist()}
        self._actions = steady_choices(rivals, sorted(candidates))

    def rows(self) -> list[Record]:
        return [
            {"count": count, "frequency": float(self.chances[level].sum())}
            | {f"ev_{action}": ev for action, ev in self._evs(level).items()}
            | {"best": str(ACTIONS[self._actions[level]])}
            for level, count in enumerate(self.counts.tolist())
        ]

    def _evs(self, level: int) -> dict[str, float]:
        both = self._two[level] + np.where(self._longer_may, self._more[level], 0)
        weights = self.chances[level] @ [np.ones(len(ACTIONS)), self._longer_may]
        return {
            action: float(value / weight - 1)
            for action, value, weight in zip(ACTIONS, both, weights, strict=True)
            if weight > 0 and np.isfinite(value)
        }

    def indices(self, chart: Chart, at_bets: Decisions | None = None) -> Iterator[Index]:
        """The counts at which the best choice changes, each with its worth at any `at_bets`."""
        usual = chart.cell(*self._place)
        values = (CellByCount(at_bets, self._place) if at_bets else self)._values
        for decision, best, chart_says in (
            ("action", self._actions, usual.action),
            ("fallback", self._fallbacks, usual.fallback or usual.action),
        ):
            agrees = best == ACTIONS.index(chart_says)
            frequency = self.chances.sum(axis=1)
            for level, beyond, replaced in _changes(best, agrees + frequency):
                without = np.where(beyond, replaced, best)
                play = (
                    (without, self._fallbacks) if decision == "action" else (self._actions, without)
                )
                gains = self._values(self._actions, self._fallbacks) - self._values(*play)
                worth = float((values(self._actions, self._fallbacks) - values(*play)).sum())
                if decision == "action" or gains.sum() > _WORTHLESS:
                    below, above = (str(ACTIONS[each]) for each in best[level - 1 : level + 1])
                    yield Index(
                        *self._place, decision, int(self.counts[level]), below, above, worth
                    )

    def value_of(self, preferences: Sequence[Sequence[Action]]) -> float:
        """What the cell returns if each level takes the first of its preferences that is open."""

        def firsts(is_open: np.ndarray) -> np.ndarray:
            by_level = (map(ACTIONS.index, each) for each in preferences)
            return np.array([next(n for n in each if is_open[n]) for each in by_level], int)

        return float(self._values(firsts(self._is_open), firsts(self._longer_may)).sum())

    def _values(self, actions: np.ndarray, fallbacks: np.ndarray) -> np.ndarray:
        levels = np.arange(len(actions))
        long_hands = np.where(self._longer_may[actions], actions, fallbacks)
        return self._two[levels, actions] + self._more[levels, long_hands]


def _changes(best: np.ndarray, preference: np.ndarray) -> Iterator[tuple[int, np.ndarray, int]]:
    """Each level where `best` changes, the levels that this change governs, and what it replaces.

    Changes are counted outwards from the level of highest `preference`: the commonest count at
    which the chart is right.
    """
    run = np.cumsum(np.diff(best, prepend=best[:1]) != 0)
    for level in (np.flatnonzero(np.diff(best)) + 1).tolist():
        outer, inner = (level, level - 1) if level > preference.argmax() else (level - 1, level)
        yield level, run == run[outer], best[inner]


class InsuranceByCount:
    """Whether to insure, at each count at which it is offered."""

    _WORDS = ("decline", "insure")

    def __init__(self, decisions: Decisions) -> None:
        arises = decisions.insurance[:, 1] > 0
        self.counts = np.array(decisions.counts)[arises].tolist()
        self._gain, self._offered = decisions.insurance[arises].T
        self._insures = steady_choices(np.outer(self._gain, [0, 1]), (0, 1))

    def rows(self) -> list[Record]:
        evs = 2 * self._gain / self._offered
        columns = (self.counts, self._offered.tolist(), evs.tolist(), self._insures.tolist())
        return [
            {"count": count, "frequency": offered, "ev_decline": 0.0, "ev_insure": ev}
            | {"best": self._WORDS[insures]}
            for count, offered, ev, insures in zip(*columns, strict=True)
        ]

    def value_of(self, insures: Sequence[bool]) -> float:
        """What insuring at these levels adds to a round."""
        return float(self._gain @ insures)

    def indices(self, _: Chart, at_bets: Decisions | None = None) -> Iterator[Index]:
        gains = (InsuranceByCount(at_bets) if at_bets else self)._gain
        for level, beyond, _replaced in _changes(
            self._insures, (self._insures == 0) + self._offered
        ):
            below, above = (self._WORDS[each] for each in self._insures[level - 1 : level + 1])
            worth = float(abs(gains[beyond].sum()))
            yield Index(INSURANCE, "A", INSURANCE, self.counts[level], below, above, worth)
