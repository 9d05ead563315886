"""The columns of a batch's output, and computing the rows for each chunk of its input."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np

from bjmath.analysis.batch.chunks import Chunk
from bjmath.analysis.batch.hand_figures import HandsInChunk
from bjmath.analysis.batch.pricing import (
    Pricer,
    SideBetPricer,
    evs_of_shoes,
    fit_in,
    insurance_evs,
)
from bjmath.analysis.side_bets.evaluator import source_of_suits
from bjmath.files.batch.labels import details_of_hands
from bjmath.game import Game, Strategy
from bjmath.model.actions import CLASSIC_ACTIONS, Action
from bjmath.model.cards import RANKS
from bjmath.model.decks import Suits
from bjmath.model.errors import InputError
from bjmath.model.questions.round import RoundQuestion
from bjmath.model.result import Context
from bjmath.model.shoe import Shoe
from bjmath.model.side_bets import SideBet

HANDS_IN_A_CHUNK, MANY_HANDS_IN_A_CHUNK = 64, 4096
"""A half-done batch of hands with their own shoes is resumed in chunks of the smaller size."""

_ROUND_COLUMNS = ("ev",)
_HAND_COLUMNS = (*map(str, CLASSIC_ACTIONS), "best", "left_out")


@dataclass(frozen=True)
class BatchColumns:
    """What to compute for each row. It can be pickled and sent to another process."""

    pricers: tuple[Pricer, ...]
    rules: str
    strategy: str
    of_hands: bool
    details: Mapping[str, int]
    """Which of the input's own columns say more about a hand, as `details_of_hands` finds them."""
    side_bets: tuple[SideBetPricer, ...] = ()
    shoe: Shoe | None = None
    """That of every hand, where the rows give none."""

    @classmethod
    def of(
        cls,
        game: Game,
        strategies: Sequence[Strategy | None],
        of_hands: bool,
        passed: Sequence[str],
        insure: bool = False,
        has_shoes: bool = True,
    ) -> "BatchColumns":
        """The columns for one strategy, or for None (re-optimised play) and then a fixed one."""
        if insure and of_hands:
            raise InputError("--insure is for whole rounds: a hand has its insurance in a column")
        pricers = tuple(Pricer.of(game, strategy, insure) for strategy in strategies)
        if not has_shoes and game.rules.reads_suits:
            pricers = tuple(replace(each, suits=game.shoe.suits) for each in pricers)
        names = [
            f"{pricer.name} for {game.shoe}" if given in ("basic", "composition") else pricer.name
            for pricer, given in zip(pricers, strategies, strict=True)
        ]
        rules = Context(game.rules, game.shoe, "", "").columns()["rules"]
        details, shoe = (
            details_of_hands(passed) if of_hands else {},
            None if has_shoes else game.shoe,
        )
        return cls(pricers, rules, " and ".join(names), of_hands, details, shoe=shoe)

    def with_side_bets(self, bets: Sequence[SideBet], game: Game) -> "BatchColumns":
        """With a column for each bet."""
        if self.of_hands:
            raise InputError("a side bet is made before the deal: drop the columns hand and up")
        if len({bet.name for bet in bets}) < len(bets):
            raise InputError("each side bet's column takes its name, so give each name once")
        return replace(self, side_bets=tuple(SideBetPricer.of(game, bet) for bet in bets))

    @property
    def chunk_size(self) -> int:
        """How many rows to compute at a time."""
        if self.of_hands:
            return MANY_HANDS_IN_A_CHUNK if self.shoe else HANDS_IN_A_CHUNK
        return min(pricer.chunk_size for pricer in self.pricers)

    @property
    def context(self) -> dict[str, str]:
        """The columns that are the same in every row, but for a `given` that says more."""
        given = {} if self.of_hands else {"given": self._given(self.suits)}
        return {"rules": self.rules, "strategy": self.strategy} | given

    @property
    def suits(self) -> Suits | None:
        """The suits of the rows that fit in the game's decks, if any figure depends on them."""
        pricer = (*self.side_bets, *self.pricers)[0]
        return pricer.suits if self.side_bets or self.pricers[0].rules.reads_suits else None

    def _given(self, suits: Suits | None, leaves_out_actions: bool = False) -> str:
        given = RoundQuestion(insure=self.pricers[0].engine.insure).given(leaves_out_actions)
        return f"{given}; {source_of_suits(suits)}" if suits else given

    def columns(self, passed: Sequence[str]) -> list[str]:
        """The header. A column of the input whose name is taken gets "input_" before it."""
        asked = ["hand", "up"] if self.of_hands else []
        asked = asked if self.shoe else [*RANKS, *asked]
        own = [*asked, *self._figure_columns, *self.context, "error", *self._later_columns]
        taken = {name.lower() for name in own}
        renamed = []
        for name in passed:
            while name.lower() in taken:
                name = f"input_{name}"
            taken.add(name.lower())
            renamed.append(name)
        return renamed + own

    def rows(self, chunk: Chunk) -> list[list[Any]]:
        """A row under `columns` for each shoe. Its error is a message, or None."""
        good = [row for row in range(len(chunk.cells)) if row not in chunk.faults]
        priced = self._hands(chunk, good) if self.of_hands else self._rounds(chunk, good)
        outcomes: dict[int, list[Any] | str] = dict(zip(good, priced, strict=True))
        outcomes.update(chunk.faults)
        usual = len(self._figure_columns)
        context = list(self.context.values())
        rows = []
        for row, (number, cells) in enumerate(zip(chunk.numbers, chunk.cells, strict=True)):
            figures = outcomes[row]
            if isinstance(figures, str):
                error = chunk.fault(number, figures)
                figures = [*[None] * usual, *context, error, *[None] * len(self._later_columns)]
            rows.append(cells + figures)
        return rows

    @property
    def _endings(self) -> tuple[str, ...]:
        return ("_optimised", "_fixed") if len(self.pricers) > 1 else ("",)

    @property
    def _later_actions(self) -> tuple[Action, ...]:
        """The game's actions that a classic game lacks. Their columns come after all the rest."""
        return self.pricers[0].rules.further_actions if self.of_hands else ()

    @property
    def _later_columns(self) -> list[str]:
        actions = [action + ending for ending in self._endings for action in self._later_actions]
        return actions + [f"ev_{bet.evaluator.bet.name}" for bet in self.side_bets] + self.costs

    @property
    def costs(self) -> list[str]:
        """The last columns, where the rows give the play that was made."""
        return [f"cost{ending}" for ending in self._endings if "play" in self.details]

    @property
    def _figure_columns(self) -> list[str]:
        names = _HAND_COLUMNS if self.of_hands else _ROUND_COLUMNS
        shared = ["insurance", "given"] if self.of_hands else ["insurance"]
        return [name + ending for ending in self._endings for name in names] + shared

    def _hands(self, chunk: Chunk, rows: list[int]) -> list[list[Any] | str]:
        hands = HandsInChunk(chunk, rows, self.details, self.pricers[0].rules, self.shoe)
        priced = [hands.priced(pricer) for pricer in self.pricers]
        first = [cells for each in priced for cells in each.columns(CLASSIC_ACTIONS)]
        later = [each.column(action) for each in priced for action in self._later_actions]
        shared = priced[0].insurance, priced[0].given, *map(repeat, (self.rules, self.strategy))
        # A play that cannot be priced leaves the hand its EVs.
        costs, errors = hands.costs(priced) if self.costs else ([], repeat(None))
        found = map(list, zip(*first, *shared, errors, *later, *costs, strict=False))
        causes = {row: cause for each in reversed(priced) for row, cause in each.errors.items()}
        return [causes.get(row, cells) for row, cells in enumerate(found)]

    def _rounds(self, chunk: Chunk, rows: list[int]) -> list[list[Any] | str]:
        counts, insurable = chunk.counts[rows], self.pricers[0].rules.offers_insurance
        insurance = [
            ev if insurable and not math.isnan(ev) else None
            for ev in insurance_evs(counts).tolist()
        ]
        shoes = counts if chunk.faces is None or not self.suits else list(map(chunk.shoe, rows))
        main = list(zip(*(evs_of_shoes(each, shoes) for each in self.pricers), strict=True))
        side = [evs_of_shoes(each, shoes) for each in self.side_bets]
        has_ev = np.array([not any(isinstance(ev, InputError) for ev in evs) for evs in main], bool)
        are_short = np.zeros(len(rows), bool)
        for pricer in self.pricers:
            are_short[has_ev] |= pricer.engine.leave_out_actions(counts[has_ev])
        given = map(cache(self._given), self._suits_by_row(shoes), are_short.tolist())
        outcomes: list[list[Any] | str] = []
        for evs, insured, condition, *bets in zip(main, insurance, given, *side, strict=True):
            errors = [ev for ev in (*evs, *bets) if isinstance(ev, InputError)]
            row = [*evs, insured, self.rules, self.strategy, condition, None, *bets]
            outcomes.append(str(errors[0]) if errors else row)
        return outcomes

    def _suits_by_row(self, shoes: np.ndarray | list[Shoe]) -> list[Suits | None]:
        if not (suits := self.suits):
            return [None] * len(shoes)
        if isinstance(shoes, np.ndarray):
            return [suits if fits else Suits() for fits in fit_in(suits, shoes).tolist()]
        return [shoe.with_suits(suits).suits for shoe in shoes]
