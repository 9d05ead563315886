"""The decks that a shoe was made from, which decide the suits of its cards."""

from collections import Counter
from fractions import Fraction
from math import perm, prod
from typing import NamedTuple

from bjmath.model.cards import ACE, TEN, Cards

SUITS = ("SPADES", "HEARTS", "DIAMONDS", "CLUBS")


class Decks(NamedTuple):
    """A number of full decks. A Spanish deck has no ten-spots, and so 48 cards."""

    number: int
    spanish: bool = False

    @property
    def counts(self) -> tuple[int, ...]:
        """The cards of each value, aces first."""
        return tuple(len(SUITS) * self.in_one_suit(card) for card in range(ACE, TEN + 1))

    def in_one_suit(self, card: int) -> int:
        """How many cards of that value each suit has."""
        return self.number * (1 if card != TEN else 3 if self.spanish else 4)


def chance_of_suit(cards: Cards, decks: Decks | None) -> Fraction:
    """The probability that cards of these values are all spades, or all of any other given suit.

    With no `decks`, as in the infinite deck or a shoe given as counts, suits are independent.
    """
    if decks is None:
        return Fraction(1, len(SUITS) ** len(cards))
    held = [(decks.in_one_suit(card), times) for card, times in Counter(cards).items()]
    in_suit = prod(perm(each, times) for each, times in held)
    in_any_suit = prod(perm(len(SUITS) * each, times) for each, times in held)
    return Fraction(in_suit, max(in_any_suit, 1))


class Suits(NamedTuple):
    """What is known about the suits of the cards that a hand is drawn from."""

    decks: Decks | None = None
    """With none, as in the infinite deck or a shoe given as counts, suits are independent."""

    def chance_all_in(self, suit: str, cards: Cards) -> Fraction:
        """The probability that a hand of these values is all of one of `SUITS`."""
        return chance_of_suit(cards, self.decks)
