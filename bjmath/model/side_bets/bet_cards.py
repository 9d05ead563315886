"""The cards of a side bet, as the test of a pay line sees them.

The exact evaluator deals values first, and faces or suits only when a test reads them. So a bet is
never enumerated more finely than it can tell cards apart, and need not say how finely that is.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bjmath.model.cards import ACE, SUITS, Cards, hand_total
from bjmath.model.errors import InputError, quoted

FACES = "A23456789TJQK"
COLOURS = {"RED": ("HEARTS", "DIAMONDS"), "BLACK": ("SPADES", "CLUBS")}
MIXED = "MIXED"
LIKENESSES = (*SUITS, *COLOURS, MIXED)
"""The most that some cards have in common: a suit, only a colour, or neither."""

_STRAIGHTS = FACES + "A"


class NotDealt(BaseException):
    """A test read a detail that is not dealt yet. Its own `except Exception` must not hide that."""


@dataclass(frozen=True, slots=True)
class BetCards:
    """The cards that settle a side bet."""

    values: Cards
    """Each card's pips, 1 for an ace. The player's come in the order dealt, and then any up-card.
    A dealer's hand has its up-card first, and the rest from the lowest."""
    details: dict[str, Any]
    """Those of "faces", "suits", "likeness" and "dealer_blackjack" that have been dealt."""
    aces: str = "ACE1/11"

    def _detail(self, name: str) -> Any:
        if name not in self.details:
            raise NotDealt(name)
        return self.details[name]

    @property
    def size(self) -> int:
        """The number of cards."""
        return len(self.values)

    @property
    def total(self) -> int:
        """The blackjack total, in which an ace counts 11 if it can."""
        return hand_total(self.values, self.aces)[0]

    @property
    def hard_total(self) -> int:
        """The total with every ace as 1."""
        return sum(self.values)

    @property
    def faces(self) -> str:
        """A letter for each card, such as "KT7", where T is the ten-spot."""
        return self._detail("faces")

    @property
    def suits(self) -> tuple[str, ...]:
        """Each card's suit: "SPADES", "HEARTS", "DIAMONDS" or "CLUBS"."""
        return self._detail("suits")

    @property
    def suit(self) -> str | None:
        """The suit that all the cards have, if there is one."""
        return self._detail("likeness") if self.suited else None

    @property
    def colour(self) -> str | None:
        """The colour that all the cards have, "RED" or "BLACK", if there is one."""
        likeness = self._detail("likeness")
        return next((name for name, of in COLOURS.items() if likeness in (name, *of)), None)

    @property
    def suited(self) -> bool:
        """Whether the cards are all of one suit."""
        return self._detail("likeness") in SUITS

    @property
    def same_colour(self) -> bool:
        """Whether the cards are all red or all black."""
        return self._detail("likeness") != MIXED

    @property
    def same_face(self) -> bool:
        """Whether the cards are a pair or trips. A king and a queen are not."""
        return len(set(self.values)) == 1 and len(set(self.faces)) == 1

    @property
    def straight(self) -> bool:
        """Whether the faces are consecutive in some order, with the ace high or low."""
        run = "".join(sorted(self.faces, key=FACES.index))
        return run in _STRAIGHTS or (ACE in self.values and run[1:] + "A" in _STRAIGHTS)

    @property
    def dealer_blackjack(self) -> bool:
        """Whether the dealer's first two cards are an ace and a ten-value card."""
        return self._detail("dealer_blackjack")

    def are(self, faces: str) -> bool:
        """Whether the cards have just these faces, in any order: `cards.are("KQ")`."""
        if not set(faces) <= set(FACES):
            raise InputError(f"faces are written with the letters {FACES}, not {quoted(faces)}")
        return sorted(self.faces) == sorted(faces)

    def matches(self, *, suited: bool) -> int:
        """How many of the cards before the last have its face: in its suit, or else in another."""
        alike = [at for at in range(self.size - 1) if self.faces[at] == self.faces[-1]]
        return sum((self.suits[at] == self.suits[-1]) == suited for at in alike)


def likeness_of(suits: Sequence[str]) -> str:
    """Which of `LIKENESSES` describes cards of these suits."""
    if len(distinct := set(suits)) == 1:
        return suits[0]
    return next((name for name, of in COLOURS.items() if distinct <= set(of)), MIXED)
