"""The figures of one chunk of a batch, under one way of playing."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bjmath.analysis.side_bets import Evaluator, SideBetPolynomial
from bjmath.engine import ManyShoes
from bjmath.game import Game, Strategy, chart_of, strategy_name
from bjmath.model.answers import HandEVs
from bjmath.model.cards import ACE, TEN, CardsLike
from bjmath.model.chart import Chart
from bjmath.model.decks import Suits
from bjmath.model.errors import InputError
from bjmath.model.hand_question import HandQuestion
from bjmath.model.questions import resolve
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe
from bjmath.model.side_bets import SideBet


@dataclass(frozen=True)
class Pricer:
    """Rules and a named way of playing, in a form that can be sent to another process."""

    engine: ManyShoes
    name: str

    @classmethod
    def of(cls, game: Game, strategy: Strategy | None) -> "Pricer":
        """Play re-optimised for each shoe (None), or fixed as `game` would play `strategy`."""
        if strategy is None:
            return cls(ManyShoes(game.rules), "re-optimised")
        chart = chart_of(game, strategy)
        return cls(
            ManyShoes(game.rules, chart, None if chart else game.shoe), strategy_name(strategy)
        )

    @property
    def rules(self) -> Rules:
        """The rules under which every shoe is priced."""
        return self.engine.rules

    @property
    def chart(self) -> Chart | None:
        """The chart that is played, if the strategy is one."""
        return self.engine.chart

    @property
    def chunk_size(self) -> int:
        """How many shoes take about a tenth of a second.

        A half-done batch is resumed chunk by chunk, so these sizes are part of its format.
        """
        if self.rules.switch:
            return 1
        return 1024 if self.engine.uses_polynomial else 16

    def evs(self, counts: np.ndarray) -> list[float | InputError]:
        """The EV of each shoe of counts[shoe, rank], aces first, or the reason that it has none."""
        return list(self.engine.evs(counts))

    def ev(self, shoe: Shoe) -> float:
        """The EV of any one shoe."""
        return self.engine.ev(resolve(self.rules, shoe)[1])

    def counts_suffice(self, shoe: Shoe) -> bool:
        """Whether the shoe's counts alone give its EV, so that `evs` can take it."""
        if decks := shoe.suits_from:
            is_refused = self.rules.spanish and not decks.spanish
            if self.rules.reads_suits or is_refused:
                return False
        return not (shoe.is_infinite or shoe.count)

    def hand(self, shoe: Shoe, cards: CardsLike, up: CardsLike, **history: Any) -> HandEVs:
        """As `Game.hand`, for one shoe."""
        asked = HandQuestion.ask(*resolve(self.rules, shoe), cards, up, **history)
        return self.engine.hand_evs(asked, self.name)


@dataclass(frozen=True)
class SideBetPricer:
    """As `Pricer`, for a side bet in place of the round."""

    evaluator: Evaluator
    of_counts: SideBetPolynomial
    chunk_size = 256

    @classmethod
    def of(cls, game: Game, bet: SideBet) -> "SideBetPricer":
        """The bet under the game's rules."""
        evaluator = Evaluator(bet, game.rules)
        return cls(evaluator, SideBetPolynomial.of(evaluator, Suits(), game.rules.spanish))

    def evs(self, counts: np.ndarray) -> list[float | InputError]:
        """The EV of each shoe of counts[shoe, rank], or the reason that it has none."""
        return self.of_counts.evs(counts)

    def ev(self, shoe: Shoe) -> float:
        """The EV of any one shoe."""
        return self.evaluator.odds(resolve(self.evaluator.rules, shoe)[1]).ev

    def counts_suffice(self, shoe: Shoe) -> bool:
        """Whether the shoe is no more than its counts, so that `evs` can take it."""
        return not (shoe.made_from or shoe.count)


def insurance_evs(counts: np.ndarray) -> np.ndarray:
    """For each shoe of counts[shoe, rank], the EV of a unit of insurance with only an ace seen.

    It is NaN where the shoe has no ace, or no other card.
    """
    aces, tens, left = counts[:, ACE - 1], counts[:, TEN - 1], counts.sum(axis=1) - 1
    return np.where((aces > 0) & (left > 0), 3 * tens / np.maximum(left, 1) - 1, np.nan)
