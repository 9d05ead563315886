"""The decks that a shoe was made from, which decide the suits of its cards."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import product
from math import perm, prod
from operator import sub
from typing import NamedTuple

from bjmath.model.cards import ACE, SUITS, TEN, Cards, TypedCard, tally
from bjmath.model.errors import InputError

TEN_FACES = "TJQK"
TenFaces = tuple[int, ...]
"""How many ten-spots, jacks, queens and kings there are."""
Pool = tuple[str, tuple[str, ...]]
"""The cards of one value that have some faces and some suits, such as the red queens."""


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
    Where `faces` is known, a ten-valued card draws its face from there, and then its suit.
    """

    decks: Decks | None = None
    """With none, as in the infinite deck or a shoe given as counts, suits are independent."""
    gone: tuple[TypedCard, ...] = ()
    """The cards named in full that have left the decks, but are not in the hand."""
    held: tuple[TypedCard, ...] = ()
    """The cards named in full that are in the hand."""
    faces: TenFaces | None = None
    """The faces that are left for the tens, once one has been named without a suit."""

    def without(self, cards: Iterable[TypedCard]) -> "Suits":
        """Once those of these cards that are named in full have left as well."""
        named = [card for card in cards if card.suit]
        left = self._without_suits(named)
        return left.without_faces(card.face for card in named) if self.faces else left

    def without_faces(self, faces: Iterable[str]) -> "Suits":
        """Once cards of these faces have left. Counts that never told faces apart still do not."""
        gone = Counter(face for face in faces if face in TEN_FACES)
        if not gone or not (had := self.faces_left):
            return self
        for face, have in zip(TEN_FACES, had, strict=True):
            if gone[face] > have:
                raise InputError(
                    f"that takes {gone[face]} of {face}, but the shoe has {have}: write T for a "
                    "ten-valued card of any face"
                )
        return self._replace(faces=tuple(map(sub, had, (gone[face] for face in TEN_FACES))))

    def cards_in(self, pool: Pool, spanish: bool = False) -> int:
        """A pool's cards in the decks less those named in full, or else in one deck."""
        decks, cards = self.decks or Decks(1, spanish), product(*pool)
        return sum(decks.copies_of(card[0]) - self.gone.count(card) for card in cards)

    @property
    def faces_left(self) -> TenFaces:
        """The faces that the tens are drawn from, or nothing if those are independent."""
        of_decks = (self.cards_in((face, SUITS)) for face in TEN_FACES if self.decks)
        return self.faces or tuple(of_decks)

    @property
    def most_cards(self) -> tuple[int, ...]:
        """The most cards of each value that a shoe with these suits can have, aces first."""
        if not self.decks:
            return (0,) * TEN
        left = list(map(sub, self.decks.counts, tally(tuple(card.pips for card in self.gone))))
        return (*left[:-1], sum(self.faces_left))

    def chance_of_tens(self, pools: Sequence[Pool]) -> Fraction:
        """Where `faces` is known, the probability that some tens fall in these pools, in order.

        Any two of the pools are the same or share no card.
        """
        assert self.faces is not None
        left, draw = dict(zip(TEN_FACES, self.faces, strict=True)), perm if self.decks else pow
        total = Fraction(0)
        for faces in product(*(pool[0] for pool in pools)):
            by_face = Counter(faces).items()
            if ways := prod(perm(left[face], times) for face, times in by_face):
                by_suits = Counter(zip(faces, (pool[1] for pool in pools), strict=True)).items()
                total += Fraction(
                    ways * prod(draw(self.cards_in(pool), times) for pool, times in by_suits),
                    prod(draw(self.cards_in((face, SUITS)), times) for face, times in by_face),
                )
        return total / (perm(sum(self.faces), len(pools)) or 1)

    def _without_suits(self, cards: list[TypedCard]) -> "Suits":
        if self.decks is None:
            return self
        gone = Counter([*self.gone, *cards])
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
            if pips == TEN and self.faces:
                chance *= self.without(self.held).chance_of_tens([(TEN_FACES, (suit,))] * drawn)
                continue
            if self.decks is None:
                chance /= len(SUITS) ** drawn
                continue
            out = [card.suit for card in (*self.gone, *self.held) if card.pips == pips]
            in_suit = self.decks.in_one_suit(pips) - out.count(suit)
            in_any_suit = len(SUITS) * self.decks.in_one_suit(pips) - len(out)
            chance *= Fraction(perm(in_suit, drawn), max(perm(in_any_suit, drawn), 1))
        return chance
