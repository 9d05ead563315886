"""The figures of one chunk of shoes, each by the cheapest route that is exact."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

import numpy as np

from bjmath.engine import answers, polynomial
from bjmath.engine.analysis import Analysis, Deal, priorities, priorities_of_choices
from bjmath.engine.lattice import ACE, ALL_UPS, PAIRS, PLAYABLE, SINGLES, TEN, hand_of, holding
from bjmath.engine.polynomial import Polynomial
from bjmath.engine.source import Source
from bjmath.engine.tables import tables_for
from bjmath.game import Game, Strategy, chart_of, composition_choices, source_of, strategy_name
from bjmath.model.answers import HandEVs
from bjmath.model.cards import CardsLike
from bjmath.model.chart import Chart
from bjmath.model.errors import InputError
from bjmath.model.questions import HandQuestion
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe

T = TypeVar("T")
U = TypeVar("U")

_ONE_SET_UP_AT_A_TIME = threading.Lock()
_ABREAST = 4  # analyses in hand at once, at 2 MB each


@dataclass(frozen=True)
class Pricer:
    """Rules and a way of playing, in a form that can be sent to another process."""

    rules: Rules
    name: str = "re-optimised"
    chart: Chart | None = None
    full_shoe: Shoe | None = None
    """If set, the strategy is this shoe's composition strategy."""

    @classmethod
    def of(cls, game: Game, strategy: Strategy | None) -> "Pricer":
        """Play re-optimised for each shoe (None), or fixed as `game` would play `strategy`."""
        if strategy is None:
            return cls(game.rules)
        chart, name = chart_of(game, strategy), strategy_name(strategy)
        return cls(game.rules, name, chart, None if chart else game.shoe)

    @property
    def is_fixed(self) -> bool:
        return bool(self.chart or self.full_shoe)

    @property
    def chunk_size(self) -> int:
        """How many shoes take about a tenth of a second."""
        return 1024 if self._has_polynomial else 16

    @property
    def _has_polynomial(self) -> bool:
        return self.is_fixed and tables_for(self.rules).most_hands.max() <= polynomial.MOST_HANDS

    def evs(self, counts: np.ndarray) -> list[float | InputError]:
        """The EV of each row of counts (aces first, already checked), or why it has none."""
        found: dict[int, float | InputError] = {}
        if self._has_polynomial:
            with _ONE_SET_UP_AT_A_TIME:
                fast = _polynomial(self)
            easy = np.flatnonzero(fast.holds_for(counts) & self._covers(counts))
            found.update(zip(easy.tolist(), fast.evs(counts[easy]).tolist(), strict=True))
        others = [row for row in range(len(counts)) if row not in found]
        for first in range(0, len(others), _ABREAST):
            rows = others[first : first + _ABREAST]
            found.update(zip(rows, self._general_evs(counts[rows]), strict=True))
        return [found[row] for row in range(len(counts))]

    def _general_evs(self, counts: np.ndarray) -> list[float | InputError]:
        """Python crawls on the caches that a kernel leaves, so all the shoes take each step."""
        sources = [Source(row) for row in counts]
        analyses = _each(self._analysis, sources)
        _each(Analysis.prepare_splits, analyses)
        _each(Analysis.choice, analyses)
        return _each(Analysis.ev, analyses)

    def ev(self, shoe: Shoe) -> float:
        """Any shoe's EV, by the general engine."""
        return self._analysis(source_of(shoe)).ev()

    def hand(self, shoe: Shoe, cards: CardsLike, up: str | int) -> HandEVs:
        """As `Game.hand`, but it weighs only the hands that this one can become."""
        asked = HandQuestion.ask(self.rules, shoe, cards, up)
        hand = hand_of(asked.cards)
        start = SINGLES[asked.cards[0] - 1] if hand in PAIRS else hand
        analysis = self._analysis(source_of(shoe), holding(int(start)), 1 << asked.up - 1)
        return answers.hand_evs(asked, analysis, self.name)

    def _covers(self, counts: np.ndarray) -> np.ndarray:
        """Which shoes hold only cards that the strategy has a play for."""
        if self.full_shoe is None or self.full_shoe.is_infinite:
            return np.ones(counts.shape[:-1], bool)
        return np.all(counts <= self.full_shoe.counts, axis=-1)

    def _analysis(
        self, source: Source, hands: np.ndarray = PLAYABLE, ups: int = ALL_UPS
    ) -> Analysis:
        if not self._covers(source.counts):
            raise InputError(
                f"this shoe does not come from {self.full_shoe}, whose composition strategy is "
                "played: give the rules more decks"
            )
        return self._play(Deal(tables_for(self.rules), source, hands, ups))

    def _play(self, deal: Deal) -> Analysis:
        if not self.is_fixed:
            return Analysis(deal)
        unsplit, *after_split = _priorities(self)
        return Analysis(deal, unsplit, after_split.__getitem__ if after_split else None)


def _each(step: Callable[[T], U], items: Sequence[T | InputError]) -> list[U | InputError]:
    """What the step gives each item, or its error. An item that is an error stays one."""
    results: list[U | InputError] = []
    for item in items:
        try:
            results.append(item if isinstance(item, InputError) else step(item))
        except InputError as error:
            results.append(error)
    return results


def insurance_evs(counts: np.ndarray) -> np.ndarray:
    """The EV of a unit of insurance with only the dealer's ace seen; NaN where there is none."""
    left = counts.sum(axis=1) - 1
    offered = (counts[:, ACE] > 0) & (left > 0)
    return np.where(offered, 3 * counts[:, TEN] / np.maximum(left, 1) - 1, np.nan)


@lru_cache(maxsize=4)
def _priorities(pricer: Pricer) -> list[np.ndarray]:
    """A fixed strategy's priorities: unsplit, then if they differ after each pair's split."""
    if pricer.chart:
        return [priorities(pricer.chart, pricer.rules)]
    _, choices = composition_choices(Game(pricer.rules, pricer.full_shoe))
    return list(map(priorities_of_choices, choices))


@lru_cache(maxsize=4)
def _polynomial(pricer: Pricer) -> Polynomial:
    # In the infinite deck no action is ever left out, so its choices are the strategy's own.
    tables = tables_for(pricer.rules)
    return Polynomial(tables, pricer._play(Deal(tables, source_of(Shoe.infinite()))).all_choices())
