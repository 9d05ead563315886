"""The figures of one chunk of a batch, under one way of playing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bjmath.analysis.side_bets import Evaluator, SideBetPolynomial
from bjmath.engine import ManyShoes
from bjmath.game import Game, Strategy, chart_of, strategy_name
from bjmath.model.answers import HandEVs
from bjmath.model.cards import ACE, TEN
from bjmath.model.chart import Chart
from bjmath.model.decks import Suits
from bjmath.model.errors import InputError
from bjmath.model.questions import has_spanish_decks, resolve
from bjmath.model.questions.hand import HandQuestion
from bjmath.model.questions.round import RoundQuestion
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe
from bjmath.model.side_bets import SideBet

AskedHand = tuple[Shoe, dict[str, Any]]
"""A shoe, and the arguments of `Game.hand`."""


@dataclass(frozen=True)
class _Pricing:
    """What prices many shoes. One given as counts has the game's `suits` wherever it fits them."""

    suits: Suits

    def evs(self, counts: np.ndarray) -> list[float | InputError]:
        """The EV of each shoe of counts[shoe, rank], aces first, or the reason that it has none."""
        fits = fit_in(self.suits, counts)
        evs = np.empty(len(counts), object)
        for rows, suits in ((fits, self.suits), (~fits, Suits())):
            if rows.any():
                evs[rows] = self._evs(counts[rows], suits)
        return evs.tolist()

    def _evs(self, counts: np.ndarray, suits: Suits) -> Sequence[float | InputError]:
        raise NotImplementedError


def fit_in(suits: Suits, counts: np.ndarray) -> np.ndarray:
    """Which shoes of counts[shoe, rank] can be what is left of the decks of `suits`."""
    return np.all(counts <= suits.most_cards, axis=1)


def suits_of(game: Game) -> Suits:
    """The suits of a game's shoe or, if that is given as counts, of its rules' decks."""
    return (game.shoe if game.shoe.made_from else game.rules.full_shoe).suits


@dataclass(frozen=True)
class Pricer(_Pricing):
    """Rules and a named way of playing, in a form that can be sent to another process."""

    engine: ManyShoes
    name: str

    @classmethod
    def of(cls, game: Game, strategy: Strategy | None, insure: bool = False) -> "Pricer":
        """Play re-optimised for each shoe (None), or fixed as `game` would play `strategy`."""
        insure = RoundQuestion.ask(game.rules, game.shoe, None, insure).insure
        suits = suits_of(game) if game.rules.reads_suits else Suits()
        if strategy is None:
            return cls(suits, ManyShoes(game.rules, insure=insure), "re-optimised")
        chart = chart_of(game, strategy)
        engine = ManyShoes(game.rules, chart, None if chart else game.shoe, insure)
        return cls(suits, engine, strategy_name(strategy))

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

    def _evs(self, counts: np.ndarray, suits: Suits) -> Sequence[float | InputError]:
        return self.engine.evs(counts, suits)

    def ev(self, shoe: Shoe) -> float:
        """The EV of any one shoe."""
        return self.engine.ev(resolve(self.rules, shoe.with_suits(self.suits))[1])

    def counts_suffice(self, shoe: Shoe) -> bool:
        """Whether the shoe's counts alone give its EV, so that `evs` can take it."""
        is_refused = self.rules.spanish and shoe.made_from and not shoe.made_from.spanish
        has_own_suits = self.rules.reads_suits and (shoe.made_from or shoe.faces)
        return not (is_refused or has_own_suits or shoe.is_infinite or shoe.count)

    def hands(self, asked: Sequence[AskedHand]) -> list[HandEVs | InputError]:
        """As `Game.hand` for each, or why it has no answer. Those of one shoe share its work."""
        answers: dict[int, HandEVs | InputError] = {}
        by_shoe: dict[tuple[Shoe, Suits | None], dict[int, HandQuestion]] = defaultdict(dict)
        for row, (shoe, keywords) in enumerate(asked):
            try:
                rules, shoe = resolve(self.rules, shoe.with_suits(self.suits))
                question = HandQuestion.ask(rules, shoe, **keywords)
            except InputError as error:
                answers[row] = error
            else:
                by_shoe[shoe, shoe.suits if rules.reads_suits else None][row] = question
        for questions in by_shoe.values():
            found = self.engine.hands_evs(list(questions.values()), self.name)
            answers.update(zip(questions, found, strict=True))
        return [answers[row] for row in range(len(asked))]


@dataclass(frozen=True)
class SideBetPricer(_Pricing):
    """As `Pricer`, for a side bet in place of the round."""

    evaluator: Evaluator
    by_suits: dict[Suits, SideBetPolynomial]
    chunk_size = 256

    @classmethod
    def of(cls, game: Game, bet: SideBet) -> "SideBetPricer":
        """The bet under the game's rules."""
        evaluator, suits = Evaluator(bet, game.rules), suits_of(game)
        spanish = has_spanish_decks(game.rules, game.shoe)
        by_suits = {
            each: SideBetPolynomial.of(evaluator, each, spanish) for each in (suits, Suits())
        }
        return cls(suits, evaluator, by_suits)

    def _evs(self, counts: np.ndarray, suits: Suits) -> Sequence[float | InputError]:
        return self.by_suits[suits].evs(counts)

    def ev(self, shoe: Shoe) -> float:
        """The EV of any one shoe."""
        return self.evaluator.odds(resolve(self.evaluator.rules, shoe.with_suits(self.suits))[1]).ev

    def counts_suffice(self, shoe: Shoe) -> bool:
        """Whether the shoe is no more than its counts, so that `evs` can take it."""
        return not (shoe.made_from or shoe.count or shoe.faces)


def evs_of_shoes(
    pricer: Pricer | SideBetPricer, shoes: np.ndarray | list[Shoe]
) -> list[float | InputError]:
    """The EV of each shoe, or the reason that it has none. An array is counts[shoe, rank]."""
    if isinstance(shoes, np.ndarray):
        return pricer.evs(shoes)
    plain = [shoe.counts for shoe in shoes if pricer.counts_suffice(shoe)]
    plain_evs = iter(pricer.evs(np.array(plain, np.int64).reshape(-1, TEN)))
    evs: list[float | InputError] = []
    for shoe in shoes:
        try:
            evs.append(next(plain_evs) if pricer.counts_suffice(shoe) else pricer.ev(shoe))
        except InputError as error:
            evs.append(error)
    return evs


def insurance_evs(counts: np.ndarray) -> np.ndarray:
    """For each shoe of counts[shoe, rank], the EV of a unit of insurance with only an ace seen.

    It is NaN where the shoe has no ace, or no other card.
    """
    aces, tens, left = counts[:, ACE - 1], counts[:, TEN - 1], counts.sum(axis=1) - 1
    return np.where((aces > 0) & (left > 0), 3 * tens / np.maximum(left, 1) - 1, np.nan)
