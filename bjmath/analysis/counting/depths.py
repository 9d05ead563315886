"""A model of where in a shoe the rounds start: one at the top, and the rest at any depth alike.

A depth is the number of cards dealt before a round. EVs are averaged over a sample of depths.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import TypeVar

import numpy as np

from bjmath.engine import CountedRounds
from bjmath.game import Game
from bjmath.model.counts import MOST_COUNTED_CARDS, CountMethod, Rounding, System, SystemLike
from bjmath.model.errors import InputError, quoted, require_callback
from bjmath.model.questions import has_spanish_decks
from bjmath.model.rules import refuse_continuous_shuffler

Progress = Callable[[float], object]
"""Called with the share of the work that is done, from 0 to 1."""

_Item = TypeVar("_Item")

FEWEST_CARDS_LEFT = 13
_SAMPLED_DEPTHS = 18
_RARE_STATE = 1e-9
_CARDS_A_HAND = 2.7


@dataclass(frozen=True)
class Depths:
    """A game whose shoe is dealt to a penetration and counted by one method."""

    game: Game
    method: CountMethod
    penetration: float
    seats: int = 1

    def __post_init__(self) -> None:
        refuse_continuous_shuffler(self.game.rules, "counting")
        shoe = self.game.shoe
        if shoe.count or shoe.size > MOST_COUNTED_CARDS:
            raise InputError(f"counting needs a known shoe of at most {MOST_COUNTED_CARDS} cards")
        if shoe.size <= FEWEST_CARDS_LEFT:
            raise InputError(f"counting needs a shoe of more than {FEWEST_CARDS_LEFT} cards")
        most = 1 - FEWEST_CARDS_LEFT / shoe.size
        inside = isinstance(self.penetration, Real) and 0 < self.penetration <= most + 1e-9
        if not inside:
            raise InputError(
                f"the penetration is the share of the shoe that is dealt: above 0 and at most "
                f"{int(1000 * most) / 1000:g}, which leaves {FEWEST_CARDS_LEFT} cards, "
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

    @property
    def shares(self) -> np.ndarray:
        """The share of rounds that start at each depth before the cut card."""
        # A round stands for the depths within half a round of it, and the first is always at 0.
        cards = _CARDS_A_HAND * (self.seats + 1)
        rounds = (np.arange(self.cut_card) > cards / 2) / cards
        rounds[0] = 1
        return rounds / rounds.sum()

    @property
    def sampled(self) -> list[int]:
        """The depths that stand for all, each for an equal share of the rounds."""
        steps = min(_SAMPLED_DEPTHS, self.cut_card)
        return np.searchsorted(self.shares.cumsum(), (np.arange(steps) + 0.5) / steps).tolist()

    @property
    def tags(self) -> tuple[int, ...]:
        """The system's tags by rank, scaled to whole numbers."""
        return self.method.system.whole_tags

    @cached_property
    def rounds(self) -> CountedRounds:
        """The engine for this game and these tags."""
        return CountedRounds(self.game.rules, self.game.shoe, self.tags)

    @property
    def running(self) -> np.ndarray:
        """Every running count, in whole tags."""
        return np.array(self.rounds.running_counts)

    def chances(self, depths: list[int]) -> np.ndarray:
        """chance[depth, running count] that a round starts there, if these depths are alike."""
        return self.rounds.chances(depths) / len(depths)

    def counts(self, depths: list[int], tags_seen: int = 0, cards_seen: int = 0) -> np.ndarray:
        """count[depth, running count] that the player acts on, once more cards are seen."""
        running = self.running + tags_seen
        return np.array([self.method.count(running, self.size - n - cards_seen) for n in depths])

    def usual_counts(self, rarest: float, cards_seen: int = 0) -> range:
        """From the lowest to the highest count whose chance is at least `rarest`."""
        counts, chances = self.counts(self.sampled, 0, cards_seen), self.chances(self.sampled)
        totals = np.bincount((counts - counts.min()).ravel(), chances.ravel())
        usual = np.flatnonzero(totals >= rarest) + counts.min()
        return range(usual[0], usual[-1] + 1)

    def mixtures(self, members: np.ndarray) -> np.ndarray:
        """The engine's shares[mixture, sampled depth, running count], from booleans of that shape.

        Depths and counts that are too rare to matter are left out.
        """
        return (members & (self.chances(self.sampled) > _RARE_STATE)) / len(self.sampled)

    def __str__(self) -> str:
        return f"{self.method}, modelled for rounds that start before card {self.cut_card}"


def count_method(
    game: Game, system: SystemLike, rounding: Rounding, deck_step: float
) -> CountMethod:
    """That way of counting, for the decks of this game."""
    spanish = has_spanish_decks(game.rules, game.shoe)
    return CountMethod(System.of(system), rounding, deck_step, spanish)


def with_progress(items: Iterable[_Item], total: int, progress: Progress | None) -> Iterator[_Item]:
    """The `total` items, with the share that is done reported after each."""
    require_callback(progress, "progress")
    for done, item in enumerate(items, 1):
        yield item
        if progress:
            progress(done / total)
