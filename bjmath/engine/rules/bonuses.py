"""Which hands earn a bonus, and the probability of each rate, since some depend on suits."""

from collections import defaultdict
from fractions import Fraction
from functools import lru_cache, partial

import numpy as np

from bjmath.engine.graph.hands import COUNTS, N_HANDS, SIZES, cards_of
from bjmath.engine.rules.totals import totals_of
from bjmath.model.bonuses import ANY_SUITS, ONE_SUIT, Bonus
from bjmath.model.cards import SUITS, Cards
from bjmath.model.decks import Suits

UNEARNED = 0.0
RateChances = tuple[tuple[float, float], ...]
"""Each rate that a hand can earn, or UNEARNED, with its probability."""


@lru_cache(maxsize=16)
def earns_bonus(bonuses: tuple[Bonus, ...]) -> np.ndarray:
    """[hand]: whether the hand is a 21 of three or more cards that earns a bonus in some suits."""
    earns = np.zeros(N_HANDS, bool)
    earns[list(_fitting(bonuses, blackjack=False))] = True
    return earns


@lru_cache(maxsize=16)
def bonus_groups(
    bonuses: tuple[Bonus, ...], suits: Suits, blackjack: bool
) -> list[tuple[np.ndarray, RateChances]]:
    """The blackjack, or the other 21s, that can earn a bonus: hands[hand] that earn alike."""
    groups: dict[RateChances, np.ndarray] = defaultdict(partial(np.zeros, N_HANDS, bool))
    for hand, fitting in _fitting(bonuses, blackjack).items():
        groups[_rate_chances(fitting, cards_of(hand), suits)][hand] = True
    return [(hands, chances) for chances, hands in groups.items()]


def _fitting(bonuses: tuple[Bonus, ...], blackjack: bool) -> dict[int, list[Bonus]]:
    """For each hand that has any, the bonuses that fit it apart from its suits."""
    is_21 = totals_of("ACE1/11", COUNTS)[0] == 21
    found = defaultdict(list)
    for bonus in (each for each in bonuses if each.for_blackjack == blackjack):
        for hand in np.flatnonzero(is_21 & ((SIZES == 2) == blackjack)).tolist():
            if SIZES[hand] >= bonus.least_cards and bonus.cards in ((), cards_of(hand)):
                found[hand].append(bonus)
    return found


def _rate_chances(fitting: list[Bonus], cards: Cards, suits: Suits) -> RateChances:
    def highest(*suits_that_fit: str) -> float:
        rates = (float(bonus.pays) for bonus in fitting if bonus.suits in suits_that_fit)
        return max(rates, default=UNEARNED)

    chances: dict[float, Fraction] = defaultdict(Fraction, {highest(ANY_SUITS): Fraction(1)})
    for suit in SUITS if any(bonus.suits for bonus in fitting) else ():
        all_in_suit = suits.chance_all_in(suit, cards)
        chances[highest(ANY_SUITS, ONE_SUIT, suit)] += all_in_suit
        chances[highest(ANY_SUITS)] -= all_in_suit
    return tuple((rate, float(chance)) for rate, chance in sorted(chances.items()) if chance)
