"""The chances that finished hands are each of one suit, given the values of their cards.

No choice reads a suit, so suits can be dealt last. Hands that come from the same decks share their
cards, and so are not independent.
"""

from collections import Counter
from fractions import Fraction
from math import perm, prod

from bjmath.model.cards import SUITS, TEN, TypedCard, tally
from bjmath.model.decks import TEN_FACES, Suits
from bjmath.model.shoe import Shoe
from bjmath.rational.drawing import LONGEST_ROUND
from bjmath.rational.rulebook import FinishedHand

SuitedHand = tuple[FinishedHand, str | None]
"""A hand, and the suit that all its cards have, or None if their suits are mixed."""


def chance_of_suits(hands: tuple[SuitedHand, ...], known: Suits) -> Fraction:
    """The probability that every hand is suited as it says. Its typed cards are `known.gone`."""
    needed: Counter[tuple[int, str]] = Counter()
    for at, (hand, suit) in enumerate(hands):
        if suit is None:
            others = hands[:at] + hands[at + 1 :]
            of_one_suit = sum(chance_of_suits((*others, (hand, each)), known) for each in SUITS)
            return chance_of_suits(others, known) - of_one_suit
        named = [card for card in hand.typed if card.suit]
        if any(card.suit != suit for card in named):
            return Fraction(0)
        needed.update((card, suit) for card in hand.cards)
        needed.subtract((card.pips, suit) for card in named)
    if (decks := known.decks) is None:
        return Fraction(1, len(SUITS) ** needed.total())
    of_tens = Fraction(1)
    if known.faces:
        of_tens = _chance_of_tens([suit for card, suit in needed.elements() if card == TEN], known)
        needed = Counter(each for each in needed.elements() if each[0] != TEN)

    def left(card: int, *suits: str) -> int:
        gone = sum(each.pips == card and each.suit in suits for each in known.gone)
        return len(suits) * decks.in_one_suit(card) - gone

    values = Counter(card for card, _ in needed.elements())
    return of_tens * Fraction(
        prod(perm(left(card, suit), times) for (card, suit), times in needed.items()),
        prod(perm(left(card, *SUITS), times) for card, times in values.items()),
    )


def _chance_of_tens(suits: list[str], known: Suits) -> Fraction:
    """The probability that the next tens have these suits. Each draws a face, and then a suit."""
    if not suits:
        return Fraction(1)
    assert known.faces is not None
    total = Fraction(0)
    for face, left in zip(TEN_FACES, known.faces, strict=True):
        if left and (in_suit := known.cards_in((face, (suits[0],)))):
            rest = _chance_of_tens(suits[1:], known.without([TypedCard(face, suits[0])]))
            total += rest * left * in_suit / (sum(known.faces) * known.cards_in((face, SUITS)))
    return total


def suits_denominator(shoe: Shoe) -> int:
    """A number that makes every `chance_of_suits` of a round whole when it is multiplied by it."""
    if (decks := shoe.suits_from) is None:
        return len(SUITS) ** int(min(shoe.size, LONGEST_ROUND))
    gone = tally(tuple(card.pips for card in shoe.suits.gone))
    tens = min(shoe.counts[-1], LONGEST_ROUND)
    pools = (
        [sum(shoe.faces), *(shoe.suits.cards_in((n, SUITS)) for n in TEN_FACES)]
        if shoe.faces
        else []
    )
    return prod(perm(size, min(size, tens)) for size in pools) * prod(
        perm(in_decks - named, min(in_shoe, LONGEST_ROUND))
        for in_decks, named, in_shoe in zip(decks.counts, gone, shoe.counts, strict=True)
    )
