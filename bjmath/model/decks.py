"""The decks that a shoe was made from, which decide the suits of its cards."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from math import perm
from typing import NamedTuple

from bjmath.model.cards import ACE, SUITS, TEN, Cards, TypedCard
from bjmath.model.errors import InputError


class Decks(NamedTuple):
    """A number of full decks. A Spanish deck has no ten-spots, and so 48 cards."""

    number: int
    spanish: bool = False

    @property
    def counts(self) -> tuple[int, ...]:
        """The cards of each value, aces first."""
        return tuple(len(SUITS) * self.in_one_suit(card) for card in range(ACE, TEN + 1))

    def copies_of(self, face: str) -> int:
        """How many cards of that face each suit has."""
        return 0 if self.spanish and face == "T" else self.number

    @property
    def size(self) -> int:
        """The number of cards."""
        return self.number * (48 if self.spanish else 52)

    def in_one_suit(self, card: int) -> int:
        """How many cards of that value each suit has."""
        return self.number * (1 if card != TEN else 3 if self.spanish else 4)


class Suits(NamedTuple):
    """What is known about the suits of a shoe's cards, and of the hand that is asked about.

    Given their values, cards have the suits of a draw from the decks less the cards named in full.
    """

    decks: Decks | None = None
    """With none, as in the infinite deck or a shoe given as counts, suits are independent."""
    gone: tuple[TypedCard, ...] = ()
    """The cards named in full that have left the decks, but are not in the hand."""
    held: tuple[TypedCard, ...] = ()
    """The cards named in full that are in the hand."""

    def without(self, cards: Iterable[TypedCard]) -> "Suits":
        """Once these cards have left as well. One that the decks cannot supply is refused."""
        if self.decks is None:
            return self
        gone = Counter([*self.gone, *(card for card in cards if card.suit)])
        for card, times in gone.items():
            if times > (had := self.decks.copies_of(card.face)):
                advice = "" if had else ": Spanish decks have no ten-spots, so name a J, Q or K"
                raise InputError(f"that takes {times} of {card}, but the decks have {had}{advice}")
        return self._replace(gone=tuple(sorted(gone.elements())))

    def holding(self, cards: Iterable[TypedCard]) -> "Suits":
        """For a hand that holds these cards."""
        return self._replace(held=tuple(sorted(card for card in cards if card.suit)))

    def chance_all_in(self, suit: str, cards: Cards) -> Fraction:
        """The probability that a hand of these values, `held` among them, is all of one suit."""
        chance = Fraction(all(card.suit == suit for card in self.held))
        for pips, drawn in (Counter(cards) - Counter(card.pips for card in self.held)).items():
            if self.decks is None:
                chance /= len(SUITS) ** drawn
                continue
            out = [card.suit for card in (*self.gone, *self.held) if card.pips == pips]
            in_suit = self.decks.in_one_suit(pips) - out.count(suit)
            in_any_suit = len(SUITS) * self.decks.in_one_suit(pips) - len(out)
            chance *= Fraction(perm(in_suit, drawn), max(perm(in_any_suit, drawn), 1))
        return chance
