"""Index plays: the count at which each decision changes.

A level is a position in the list of counts at which a decision arises.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from bjmath.analysis.counting.decisions import Decisions, decisions_by_count
from bjmath.analysis.counting.depths import Depths, Progress, count_method
from bjmath.analysis.counting.thresholds import steady_choices
from bjmath.engine import LONGER_HANDS, TWO_CARD_HANDS
from bjmath.game import Game, as_game, context_of
from bjmath.model.actions import CLASSIC_ACTIONS, HIT, STAND
from bjmath.model.cards import RANKS, parse_card, rank_of
from bjmath.model.chart import Chart
from bjmath.model.chart.layout import PLACES, ROWS, Place, place_of
from bjmath.model.counter.book_plays import EVERY_INDEX
from bjmath.model.counter.ramp import Ramp, RampLike
from bjmath.model.counts import Rounding, SystemLike
from bjmath.model.errors import InputError
from bjmath.model.indexed import INSURANCE, Index, IndexChart
from bjmath.model.questions.table import USUAL_PENETRATION
from bjmath.model.result import Listing, Record

_WORTHLESS = 1e-15
_FLAT = Ramp.of({0: 1})


def indices(
    game: Game | str,
    system: SystemLike = "hi-lo",
    *,
    penetration: float = USUAL_PENETRATION,
    rounding: Rounding = "floor",
    deck_step: float = 0.5,
    ramp: RampLike | None = None,
    progress: Progress | None = None,
) -> IndexChart:
    """Basic strategy with every index, the most valuable first.

    The count at a decision includes the player's cards and the up-card.

    Args:
        penetration: The share of the shoe that is dealt before the shuffle.
        deck_step: Decks are estimated to the nearest 1, 0.5 or 0.25, or with 0 to the card.
        ramp: Rank the indices by what they win at these bets, in place of a flat bet.
    """
    game, bets = as_game(game), _FLAT if ramp is None else Ramp.of(ramp)
    depths = Depths(game, count_method(game, system, rounding, deck_step), penetration)
    bets.require_fit(depths.method)
    decisions, chart = decisions_by_count(depths, progress), game.chart()
    found = [each for place in PLACES for each in _Cell(decisions, place).indices(chart, bets)]
    if game.rules.offers_insurance:
        found += _Insurance(decisions).indices(chart, bets)
    found.sort(key=lambda each: -(each.worth or 0))
    context = context_of(game, "basic", str(depths) + f", worth at bets {bets}" * (bets != _FLAT))
    return IndexChart(
        chart, tuple(found), depths.method, context, f"{depths.method.system} indices"
    )


def named_indices(game: Game, name: str, **options: Any) -> IndexChart:
    """Basic strategy with the indices of one of `INDEX_NAMES`. The options are `indices`'s."""
    plays = indices(game, **options)
    return plays if name.lower() == EVERY_INDEX else plays.only(name)


@dataclass(frozen=True, repr=False)
class DecisionByCount(Listing):
    """One decision's EVs at each count."""

    indices: tuple[Index, ...] = ()
    count_name: str = "count"


def decision_by_count(
    game: Game | str,
    row: str,
    up: str | int,
    system: SystemLike = "hi-lo",
    *,
    penetration: float = USUAL_PENETRATION,
    rounding: Rounding = "floor",
    deck_step: float = 0.5,
    progress: Progress | None = None,
) -> DecisionByCount:
    """The EVs behind one cell's indices. The options are those of `indices`.

    Stand and hit are averaged over all the row's hands, the rest over its two-card hands. The row
    may also be "insurance", whose EV is for each unit bet on it.
    """
    game, is_insurance = as_game(game), isinstance(row, str) and row.lower() == INSURANCE
    place = (INSURANCE, rank_of(parse_card(up))) if is_insurance else place_of((row, up))
    if is_insurance and not (place[1] == "A" and game.rules.offers_insurance):
        raise InputError("insurance is offered only against an A that can make a blackjack")
    depths = Depths(game, count_method(game, system, rounding, deck_step), penetration)
    decisions = decisions_by_count(depths, progress)
    cell = _Insurance(decisions) if is_insurance else _Cell(decisions, place)
    if not (rows := cell.rows()):
        raise InputError(f"no unsplit hand has a choice to make with {place[0]} against {place[1]}")
    found = tuple(cell.indices(game.chart(), _FLAT))
    notes = tuple(
        f"From {each.index:+d} up, the {'choice' if is_insurance else each.decision} is "
        f"{each.at_or_above}"
        for each in found
    )
    title = f"{place[0].capitalize()} against {place[1]}, by count"
    context = context_of(game, "composition", str(depths))
    return DecisionByCount(title, tuple(rows), context, notes, found, depths.method.kind)


class _Cell:
    """A cell's best action and fallback, at each count at which it arises."""

    def __init__(self, decisions: Decisions, place: Place) -> None:
        self._place = place
        where = np.s_[:, :, ROWS.index(place[0]), RANKS.index(place[1])]
        arises = decisions.chances[where].sum(axis=1) > 0
        self.counts = np.array(decisions.counts)[arises]
        self.chances, returns = decisions.chances[where][arises], decisions.returns[where][arises]
        self._two, self._more = returns[:, TWO_CARD_HANDS], returns[:, LONGER_HANDS]
        self._fallbacks = steady_choices(self._two + self._more, (STAND, HIT))

        # Where the action is to stand or hit, it is so for hands of every length.
        rivals, has_two = self._two.copy(), self.chances[:, TWO_CARD_HANDS] > 0
        rivals[np.arange(len(rivals)), STAND + HIT - self._fallbacks] = -self.chances.sum()
        candidates = {*self._fallbacks.tolist(), *rivals[has_two].argmax(axis=1).tolist()}
        self._actions = steady_choices(rivals, sorted(candidates))

    def rows(self) -> list[Record]:
        return [
            {"count": count, "frequency": float(self.chances[level].sum())}
            | {f"ev_{action}": ev for action, ev in self._evs(level).items()}
            | {"best": str(CLASSIC_ACTIONS[self._actions[level]])}
            for level, count in enumerate(self.counts.tolist())
        ]

    def _evs(self, level: int) -> dict[str, float]:
        both = self._two[level] + self._more[level]
        two_cards, every = self.chances[level, TWO_CARD_HANDS], self.chances[level].sum()
        weights = [every, every, *[two_cards] * (len(CLASSIC_ACTIONS) - 2)]
        return {
            action: float(value / weight - 1)
            for action, value, weight in zip(CLASSIC_ACTIONS, both, weights, strict=True)
            if weight > 0 and np.isfinite(value)
        }

    def indices(self, chart: Chart, ramp: Ramp) -> Iterator[Index]:
        usual, bets = chart.cell(*self._place), [ramp.bet(count) for count in self.counts]
        for decision, best, chart_says in (
            ("action", self._actions, usual.action),
            ("fallback", self._fallbacks, usual.fallback or usual.action),
        ):
            agrees = best == CLASSIC_ACTIONS.index(chart_says)
            frequency = self.chances.sum(axis=1)
            for level, beyond, replaced in _changes(best, agrees + frequency):
                without = np.where(beyond, replaced, best)
                play = (
                    (without, self._fallbacks) if decision == "action" else (self._actions, without)
                )
                gains = self._values(self._actions, self._fallbacks) - self._values(*play)
                worth = float(gains @ bets)
                if decision == "action" or gains.sum() > _WORTHLESS:
                    below, above = (
                        str(CLASSIC_ACTIONS[each]) for each in best[level - 1 : level + 1]
                    )
                    yield Index(
                        *self._place, decision, int(self.counts[level]), below, above, worth
                    )

    def _values(self, actions: np.ndarray, fallbacks: np.ndarray) -> np.ndarray:
        levels = np.arange(len(actions))
        long_hands = np.where(actions > HIT, fallbacks, actions)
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


class _Insurance:
    """Whether to insure, at each count at which it is offered."""

    _WORDS = ("decline", "insure")

    def __init__(self, decisions: Decisions) -> None:
        arises = decisions.insurance[:, 1] > 0
        self._counts = np.array(decisions.counts)[arises].tolist()
        self._gain, self._offered = decisions.insurance[arises].T
        self._insures = steady_choices(np.outer(self._gain, [0, 1]), (0, 1))

    def rows(self) -> list[Record]:
        evs = 2 * self._gain / self._offered
        columns = (self._counts, self._offered.tolist(), evs.tolist(), self._insures.tolist())
        return [
            {"count": count, "frequency": offered, "ev_decline": 0.0, "ev_insure": ev}
            | {"best": self._WORDS[insures]}
            for count, offered, ev, insures in zip(*columns, strict=True)
        ]

    def indices(self, _: Chart, ramp: Ramp) -> Iterator[Index]:
        gains = self._gain * [ramp.bet(count) for count in self._counts]
        for level, beyond, _replaced in _changes(
            self._insures, (self._insures == 0) + self._offered
        ):
            below, above = (self._WORDS[each] for each in self._insures[level - 1 : level + 1])
            worth = float(abs(gains[beyond].sum()))
            yield Index(INSURANCE, "A", INSURANCE, self._counts[level], below, above, worth)
