"""The dealer's side of the rules: when the dealer draws, and what its hands can end in."""

from typing import NamedTuple

import numpy as np

from bjmath.model.cards import Known
from bjmath.model.rules import Rules

ANY_TARGET = 0
"""The target of a casino dealer, who draws in the same way whatever the player holds."""

OTHER_OUTCOMES, NATURAL_OUTCOME, FIRST_FINISH = range(3)
"""The dealer's outcomes: any that is not named, such as a bust; a two-card 21; and then each of
`DealerRule.finishes`. The weight of OTHER_OUTCOMES is not summed. In its place stands that of all
outcomes together, from which the named ones are taken away."""


class Finish(NamedTuple):
    """A final total of the dealer, who played against a player's total of `target`."""

    target: int
    total: int


class DealerRule(NamedTuple):
    """All that the dealer's hands depend on. Games that share it share their dealer's sums."""

    stops: str
    aces: str
    natural_stands: bool
    """False where a two-card 21 is a plain 21, to which a dealer who chases may have to draw."""
    finishes: tuple[Finish, ...]
    """The final totals that a showdown tells apart. Any other is among OTHER_OUTCOMES."""
    known: tuple[Known, ...] = ()
    """known[up] is what the player knows of the first two cards. An unused `up` shows none."""

    @classmethod
    def of(cls, rules: Rules, finishes: tuple[Finish, ...] = ()) -> "DealerRule":
        """The part of `rules` that concerns the dealer's hand."""
        return cls(rules.dealer, rules.aces, rules.dealer_blackjack == "DBJ", finishes)

    @property
    def targets(self) -> list[int]:
        """The player's totals that the dealer tells apart, or just ANY_TARGET."""
        return sorted({finish.target for finish in self.finishes})

    def draws(
        self, total: np.ndarray, soft: np.ndarray, size: np.ndarray, target: int
    ) -> np.ndarray:
        """Whether the dealer draws to each hand, given its total, softness and number of cards."""
        stop = {"H17": 17 + soft, "S17": 17, "LEVEL": target, "AHEAD": target + 1}[self.stops]
        has_blackjack = is_natural(total, size) & self.natural_stands
        return (size < 2) | ((total < stop) & ~has_blackjack)


def is_natural(total: np.ndarray, size: np.ndarray) -> np.ndarray:
    """Whether each hand is a 21 of two cards."""
    return (total == 21) & (size == 2)
