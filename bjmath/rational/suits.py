"""The chances that finished hands are each of one suit, given the values of their cards.

No choice reads a suit, so suits can be dealt last. Hands that come from the same decks share their
cards, and so are not independent.
"""

from collections import Counter
from fractions import Fraction
from math import perm, prod

from bjmath.model.cards import Cards
from bjmath.model.decks import SUITS, Decks
from bjmath.model.shoe import Shoe
from bjmath.rational.drawing import LONGEST_ROUND

SuitedHand = tuple[Cards, str | None]
"""Some cards, and the suit that they all have, or None if their suits are mixed."""


def chance_of_suits(hands: tuple[SuitedHand, ...], decks: Decks | None) -> Fraction:
    """The probability that every hand is suited as it says. With no `decks`, suits are even."""
    for at, (cards, suit) in enumerate(hands):
        if suit is None:
            others = hands[:at] + hands[at + 1 :]
            of_one_suit = sum(chance_of_suits((*others, (cards, each)), decks) for each in SUITS)
            return chance_of_suits(others, decks) - of_one_suit
    named = Counter((card, suit) for cards, suit in hands for card in cards)
    if decks is None:
        return Fraction(1, len(SUITS) ** named.total())
    values = Counter(card for card, _ in named.elements())
    return Fraction(
        prod(perm(decks.in_one_suit(card), times) for (card, _), times in named.items()),
        prod(perm(decks.counts[card - 1], times) for card, times in values.items()),
    )


def suits_denominator(shoe: Shoe) -> int:
    """A number that makes every `chance_of_suits` of a round whole when it is multiplied by it."""
    if (decks := shoe.suits_from) is None:
        return len(SUITS) ** int(min(shoe.size, LONGEST_ROUND))
    return prod(
        perm(in_decks, min(in_shoe, LONGEST_ROUND))
        for in_decks, in_shoe in zip(decks.counts, shoe.counts, strict=True)
    )
