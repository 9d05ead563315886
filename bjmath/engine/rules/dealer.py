"""The dealer's side of the rules: when the dealer draws, and who wins a showdown."""

from typing import NamedTuple

import numpy as np

from bjmath.engine.graph import LOST, PUSHED, WON
from bjmath.model.rules import Rules

ANY_TARGET = 0
"""The target of a casino dealer, who draws in the same way whatever the player holds."""

PLAIN_BUST, NATURAL_OUTCOME, FIRST_FINISH = range(3)
"""The dealer's outcomes: a bust that loses to every live hand, a two-card 21, and then each of
`DealerRule.finishes`."""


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
    """The final totals that a showdown tells apart. Any other is a PLAIN_BUST."""

    @classmethod
    def of(cls, rules: Rules) -> "DealerRule":
        """The part of `rules` that concerns the dealer's hand."""
        if rules.dealer_chases_player:
            finishes = [Finish(aim, total) for aim in range(2, 22) for total in range(aim, 22)]
        else:
            finishes = [Finish(ANY_TARGET, total) for total in range(17, 22)]
        return cls(rules.dealer, rules.aces, rules.dealer_blackjack == "DBJ", tuple(finishes))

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


def showdown_result(rules: Rules, player_total: int, dealer_total: int) -> int:
    """WON, PUSHED or LOST, for a hand that is not bust against one of the rule's `finishes`."""
    if player_total == dealer_total:
        return {"TIEPUSH": PUSHED, "TIELOSE": LOST, "TIEWIN": WON}[rules.ties]
    return WON if player_total > dealer_total else LOST
