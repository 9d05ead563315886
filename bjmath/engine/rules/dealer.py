"""The dealer's side of the rules: when the dealer draws, and who wins a showdown."""

from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from bjmath.engine.graph import LOST, PUSHED, WON
from bjmath.engine.up_cards import N_UPS
from bjmath.model.cards import ACE, TEN, Cards, tally
from bjmath.model.rules import Rules

ANY_TARGET = 0
"""The target of a casino dealer, who draws in the same way whatever the player holds."""

OTHER_OUTCOMES, NATURAL_OUTCOME, FIRST_FINISH = range(3)
"""The dealer's outcomes: any that is not named, such as a bust; a two-card 21; and then each of
`DealerRule.finishes`. The weight of OTHER_OUTCOMES is not summed. In its place stands that of all
outcomes together, from which the named ones are taken away."""


_CARDS = range(ACE, TEN + 1)
_UP_CARDS = tuple((card,) for card in _CARDS)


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
    shown: tuple[Cards, ...] = _UP_CARDS
    """shown[up] is the dealer's face-up cards, as pips, or none where that `up` is unused."""

    @classmethod
    def of(cls, rules: Rules) -> "DealerRule":
        """The part of `rules` that concerns the dealer's hand."""
        totals = range(23 if rules.push_22 else 22)
        if rules.dealer_chases_player:
            finishes = [Finish(aim, total) for aim in range(2, 22) for total in totals[aim:]]
        else:
            finishes = [Finish(ANY_TARGET, total) for total in totals[17:]]
        return cls(rules.dealer, rules.aces, rules.dealer_blackjack == "DBJ", tuple(finishes))

    @property
    def shown_counts(self) -> np.ndarray:
        """counts[up, rank] of the dealer's face-up cards."""
        return np.array([tally(cards) for cards in self.shown])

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


def shown_in_views(rules: Rules) -> list[tuple[Cards, ...]]:
    """All that the dealer can show, ten at a time: the up-cards, or the 55 exposed hands."""
    if not rules.exposed:
        return [_UP_CARDS]
    hands: list[Cards] = list(combinations_with_replacement(_CARDS, 2))
    hands += [()] * (-len(hands) % N_UPS)
    return [tuple(hands[first : first + N_UPS]) for first in range(0, len(hands), N_UPS)]


def is_natural(total: np.ndarray, size: np.ndarray) -> np.ndarray:
    """Whether each hand is a 21 of two cards."""
    return (total == 21) & (size == 2)


def showdown_result(rules: Rules, player_total: int, dealer_total: int) -> int:
    """WON, PUSHED or LOST, for a hand that is not bust against one of the rule's `finishes`."""
    if dealer_total > 21:  # A bust is among the finishes only if it pushes.
        return PUSHED
    if player_total == dealer_total:
        return {"TIEPUSH": PUSHED, "TIELOSE": LOST, "TIEWIN": WON}[rules.ties]
    return WON if player_total > dealer_total else LOST
