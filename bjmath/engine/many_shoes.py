"""The EVs of many shoes under one game's rules, each by the cheapest route that is exact."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

import numpy as np

from bjmath.engine import one_hand
from bjmath.engine.counted.weights import weights_of
from bjmath.engine.polynomial import MOST_HANDS_IN_POLYNOMIAL, Polynomial
from bjmath.engine.rules.compiling import compile_rules
from bjmath.engine.shoe_weights import ShoeWeights
from bjmath.engine.strategies import Policy, best_play, fixed_choices, policy_of
from bjmath.engine.strategy_values import StrategyValues
from bjmath.engine.weighed_shoe import WeighedShoe
from bjmath.model.answers import HandEVs
from bjmath.model.chart import Chart
from bjmath.model.errors import InputError
from bjmath.model.questions import HandQuestion
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe

_Item = TypeVar("_Item")
_Next = TypeVar("_Next")

_ONE_POLYNOMIAL_AT_A_TIME = threading.Lock()
_SHOES_IN_HAND = 4  # Each takes about 2 MB.


@dataclass(frozen=True)
class ManyShoes:
    """Rules and a way of playing, in a form that can be sent to another process.

    With neither a `chart` nor `composition_of`, play is re-optimised for each shoe.
    """

    rules: Rules
    chart: Chart | None = None
    composition_of: Shoe | None = None
    """If set, every shoe is played with this shoe's composition strategy."""

    @property
    def uses_polynomial(self) -> bool:
        """Whether most shoes take the fast route of a fixed strategy."""
        is_fixed = bool(self.chart or self.composition_of)
        return is_fixed and compile_rules(self.rules).most_hands.max() <= MOST_HANDS_IN_POLYNOMIAL

    def evs(self, counts: np.ndarray) -> tuple[float | InputError, ...]:
        """The EV of each shoe of counts[shoe, rank], or the reason that it has none."""
        found: dict[int, float | InputError] = {}
        if self.uses_polynomial:
            with _ONE_POLYNOMIAL_AT_A_TIME:
                polynomial = _polynomial(self)
            easy = np.flatnonzero(polynomial.holds_for(counts) & self._covers(counts))
            found.update(zip(easy.tolist(), polynomial.evs(counts[easy]).tolist(), strict=True))
        others = [row for row in range(len(counts)) if row not in found]
        for first in range(0, len(others), _SHOES_IN_HAND):
            rows = others[first : first + _SHOES_IN_HAND]
            found.update(zip(rows, self._evs_by_passes(counts[rows]), strict=True))
        return tuple(found[row] for row in range(len(counts)))

    def ev(self, shoe: Shoe) -> float:
        """The EV of any shoe, the infinite deck and a shoe known by its count included."""
        return self._values(weights_of(shoe)).ev()

    def hand_evs(self, question: HandQuestion, strategy_name: str) -> HandEVs:
        """The EV of each action for one hand in the question's shoe."""
        rules, shoe = compile_rules(self.rules), weights_of(question.shoe)
        self._require_covered(shoe)
        values = one_hand.values_for_one_hand(rules, shoe, _policy(self), question)
        return one_hand.hand_evs(question, values, strategy_name)

    def _evs_by_passes(self, counts: np.ndarray) -> list[float | InputError]:
        # Run each step for every shoe before the next step: a kernel evicts the interpreter from
        # the CPU cache.
        values = _each(self._values, [ShoeWeights(row) for row in counts])
        _each(StrategyValues.prepare_splits, values)
        _each(StrategyValues.choice, values)
        return _each(StrategyValues.ev, values)

    def _values(self, shoe: ShoeWeights) -> StrategyValues:
        self._require_covered(shoe)
        return StrategyValues(WeighedShoe(compile_rules(self.rules), shoe), _policy(self))

    def _covers(self, counts: np.ndarray) -> np.ndarray:
        """Which shoes of counts[..., rank] hold only cards that the strategy has a play for."""
        if self.composition_of is None or self.composition_of.is_infinite:
            return np.ones(counts.shape[:-1], bool)
        return np.all(counts <= self.composition_of.counts, axis=-1)

    def _require_covered(self, shoe: ShoeWeights) -> None:
        if not self._covers(shoe.counts):
            raise InputError(
                f"this shoe does not come from {self.composition_of}, whose composition strategy "
                "is played: give the rules more decks"
            )


def _each(
    step: Callable[[_Item], _Next], items: Sequence[_Item | InputError]
) -> list[_Next | InputError]:
    """What the step gives each item, or its error. An item that is an error stays one."""
    results: list[_Next | InputError] = []
    for item in items:
        try:
            results.append(item if isinstance(item, InputError) else step(item))
        except InputError as error:
            results.append(error)
    return results


@lru_cache(maxsize=4)
def _policy(play: ManyShoes) -> Policy:
    rules = compile_rules(play.rules)
    if play.composition_of is None:
        return policy_of(rules, play.chart)
    full_shoe = WeighedShoe(rules, weights_of(play.composition_of))
    return fixed_choices(StrategyValues(full_shoe, best_play(rules)).all_choices())


@lru_cache(maxsize=4)
def _polynomial(play: ManyShoes) -> Polynomial:
    # The infinite deck never runs out, so its choices are the strategy's own.
    rules = compile_rules(play.rules)
    infinite_deck = WeighedShoe(rules, weights_of(Shoe.infinite()))
    return Polynomial(rules, StrategyValues(infinite_deck, _policy(play)).all_choices())
