"""A counted shoe from its top to the cut card. A depth is the cards dealt before a round."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Real

import numpy as np

from bjmath.engine import CountedRounds, Progress
from bjmath.game import Game, counted_rounds
from bjmath.model.counts import CountMethod, Rounding, System, SystemLike
from bjmath.model.errors import InputError, concerning, quoted
from bjmath.model.questions import has_spanish_decks
from bjmath.model.questions.table import deepest_modelled_cut

__all__ = ["Depths", "Progress", "count_method", "part_of"]


@dataclass(frozen=True)
class Depths:
    """A game whose shoe is dealt to a penetration, and counted by the first of its seats."""

    game: Game
    method: CountMethod
    penetration: float
    seats: int = 1

    def __post_init__(self) -> None:
        deepest = deepest_modelled_cut(self.game.rules, self.game.shoe, self.seats, "counting")
        most = deepest / self.size
        if not (isinstance(self.penetration, Real) and 0 < self.penetration <= most + 1e-9):
            raise InputError(
                f"the penetration is the share of the shoe that is dealt: above 0 and at most "
                f"{int(1000 * most) / 1000:g}, which leaves {self.size - deepest} cards, "
                f"not {quoted(self.penetration)}"
            )

    @property
    def size(self) -> int:
        """The cards in the full shoe."""
        return int(self.game.shoe.size)

    @property
    def cut_card(self) -> int:
        """No round starts at this depth or past it."""
        return max(round(self.penetration * self.size), 1)

    @cached_property
    def rounds(self) -> CountedRounds:
        """The engine for this table and this system."""
        return counted_rounds(self.game, self.method.system, self.cut_card, self.seats)

    def counts(self, cards_seen: int = 0) -> np.ndarray:
        """count[depth, running count] that the player acts on, once more cards are seen."""
        unseen = range(self.size - cards_seen, self.size - cards_seen - self.cut_card, -1)
        return np.array([self.method.count(self.rounds.running, cards) for cards in unseen])

    def usual_counts(self, frequency: np.ndarray, rarest: float, cards_seen: int = 0) -> range:
        """From the lowest to the highest count that has at least `rarest` of the rounds."""
        counts = self.counts(cards_seen)
        totals = np.bincount((counts - counts.min()).ravel(), frequency.ravel())
        usual = np.flatnonzero(totals >= rarest) + counts.min()
        return range(usual[0], usual[-1] + 1)

    def __str__(self) -> str:
        seats = f", for the first of {self.seats:g} seats" * (self.seats > 1)
        return f"{self.method}, modelled for rounds that start before card {self.cut_card}{seats}"


def count_method(
    game: Game, system: SystemLike, rounding: Rounding, deck_step: float
) -> CountMethod:
    """That way of counting, for the decks of this game."""
    spanish = has_spanish_decks(game.rules, game.shoe)
    with concerning("system"):
        tags = System.of(system)
    return CountMethod(tags, rounding, deck_step, spanish).in_shoe(game.shoe.counts)


def part_of(progress: Progress | None, number: int, parts: int) -> Progress | None:
    """`progress` for one of several equal parts of the work."""
    return progress and (lambda share: progress((number + share) / parts))
