"""The EVs of many shoes under one game's rules, each by the cheapest route that is exact."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bjmath.engine.figures.insurance import worth_of_insuring
from bjmath.engine.figures.many_hands import PlainEVs, plain_hand_evs
from bjmath.engine.figures.one_hand import OneHand
from bjmath.engine.figures.polynomial import MOST_HANDS_IN_POLYNOMIAL, Polynomial
from bjmath.engine.figures.whole_round import Play
from bjmath.engine.graph.hands import RANK_PIPS
from bjmath.engine.play.running_out import pips_that_suffice
from bjmath.engine.play.strategies import fixed_choices
from bjmath.engine.rules.compiling import compile_views
from bjmath.engine.shoes.counted import weights_of
from bjmath.engine.shoes.weights import ShoeWeights
from bjmath.engine.solver import Solver
from bjmath.model.answers import HandEVs
from bjmath.model.chart import Chart
from bjmath.model.decks import Suits
from bjmath.model.errors import InputError
from bjmath.model.questions.hand import HandQuestion
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe

_ONE_POLYNOMIAL_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class ManyShoes:
    """Rules and a way of playing, in a form that can be sent to another process.

    With neither a `chart` nor `composition_of`, play is re-optimised for each shoe.
    """

    rules: Rules
    chart: Chart | None = None
    composition_of: Shoe | None = None
    """If set, every shoe is played with this shoe's composition strategy."""
    insure: bool = False
    """Whether a round's EV includes insuring wherever that gains in its own shoe."""

    @property
    def uses_polynomial(self) -> bool:
        """Whether most shoes take the fast route of a fixed strategy."""
        is_fixed, rules = bool(self.chart or self.composition_of), compile_views(self.rules)[0]
        return (
            is_fixed
            and not rules.has_two_hands
            and rules.most_hands.max() <= MOST_HANDS_IN_POLYNOMIAL
        )

    def evs(self, counts: np.ndarray, suits: Suits) -> tuple[float | InputError, ...]:
        """The EV of each shoe of counts[shoe, rank] with these suits, or why it has none."""
        suits = suits if self.rules.reads_suits else Suits()
        found: dict[int, float | InputError] = {}
        if self.uses_polynomial:
            with _ONE_POLYNOMIAL_AT_A_TIME:
                polynomial = _polynomial(self, suits)
            easy = np.flatnonzero(polynomial.holds_for(counts) & self._covers(counts))
            found.update(zip(easy.tolist(), polynomial.evs(counts[easy]).tolist(), strict=True))
        play = _play(self, suits)
        for row in range(len(counts)):
            try:
                if row not in found:
                    found[row] = play.ev(self._covered(ShoeWeights(counts[row])))
            except InputError as error:
                found[row] = error
        for row, ev in found.items() if self.insure else ():
            if not isinstance(ev, InputError):
                found[row] = ev + worth_of_insuring(self.rules, ShoeWeights(counts[row]))
        return tuple(found[row] for row in range(len(counts)))

    def ev(self, shoe: Shoe) -> float:
        """The EV of any shoe, the infinite deck and a shoe known by its count included."""
        weights = self._covered(weights_of(shoe))
        insurance = worth_of_insuring(self.rules, weights) if self.insure else 0.0
        return _play(self, shoe.suits).ev(weights) + insurance

    def leave_out_actions(self, counts: np.ndarray) -> np.ndarray:
        """Which shoes of counts[shoe, rank], that all have an EV, deny the strategy some action."""
        are_short = counts @ RANK_PIPS < pips_that_suffice(hands=2)
        for row in np.flatnonzero(are_short):
            views = _play(self, Suits()).values(ShoeWeights(counts[row]))
            are_short[row] = any(values.leaves_out_actions() for values in views)
        return are_short

    def may_run_out(self, counts: np.ndarray) -> bool:
        """Whether any shoe of counts[shoe, rank] might not last through every split."""
        hands = np.minimum(compile_views(self.rules)[0].most_hands, counts).max(axis=1, initial=0)
        return bool(np.any(counts @ RANK_PIPS < pips_that_suffice(hands)))

    def plain_hand_evs(
        self, questions: Sequence[HandQuestion], asked: np.ndarray, counts: np.ndarray, suits: Suits
    ) -> PlainEVs:
        """questions[asked[row]] about the shoe counts[row], for the rows that are plain."""
        play = _play(self, suits)
        found = plain_hand_evs(tuple(play.views), play.policies, questions, asked, counts)
        return found._replace(is_plain=found.is_plain & self._covers(counts))

    def hands_evs(
        self, questions: Sequence[HandQuestion], strategy_name: str
    ) -> list[HandEVs | InputError]:
        """The answer to each question about one shoe, or why it has none. They share its work."""
        shoe, suits = questions[0].shoe, questions[0].shoe.suits
        answers: list[HandEVs | InputError] = []
        for question in questions:
            try:
                policies = _play(self, suits if self.rules.reads_suits else Suits()).policies
                if len(questions) == 1:
                    hand = OneHand(question, self._covered(weights_of(shoe)), policies)
                    answers.append(hand.evs(strategy_name))
                else:
                    answers.append(
                        _solver(self, shoe, suits).hand_evs(question, None, strategy_name)
                    )
            except InputError as error:
                answers.append(error)
        return answers

    def _covers(self, counts: np.ndarray) -> np.ndarray:
        """Which shoes of counts[..., rank] hold only cards that the strategy has a play for."""
        if self.composition_of is None or self.composition_of.is_infinite:
            return np.ones(counts.shape[:-1], bool)
        return np.all(counts <= self.composition_of.counts, axis=-1)

    def _covered(self, shoe: ShoeWeights) -> ShoeWeights:
        if not self._covers(shoe.counts):
            raise InputError(
                f"this shoe does not come from {self.composition_of}, whose composition strategy "
                "is played: give the rules more decks"
            )
        return shoe


@lru_cache(maxsize=4)
def _play(shoes: ManyShoes, suits: Suits) -> Play:
    views, full_shoe = compile_views(shoes.rules, suits), shoes.composition_of
    if full_shoe is None:
        return Play.of(views, shoes.chart)
    if views[0].has_two_hands:
        raise InputError(
            "under SWITCH the composition strategy depends on the other hand, so it cannot be "
            "kept fixed: use a chart, or re-optimise"
        )
    best = Play.of(compile_views(shoes.rules, full_shoe.suits), None)
    policies = [fixed_choices(each.all_choices()) for each in best.values(weights_of(full_shoe))]
    return Play(views, policies, None)


@lru_cache(maxsize=4)  # A shoe's hands may come in many chunks.
def _solver(shoes: ManyShoes, shoe: Shoe, suits: Suits) -> Solver:
    shoes._covered(weights_of(shoe))
    return Solver(shoes.rules, shoe, _play(shoes, suits).policies)


@lru_cache(maxsize=4)
def _polynomial(shoes: ManyShoes, suits: Suits) -> Polynomial:
    # The infinite deck never runs out, so its choices are the strategy's own.
    views = _play(shoes, suits).values(weights_of(Shoe.infinite()))
    return Polynomial([(values.rules, values.all_choices()) for values in views])
