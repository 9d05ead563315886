"""The table's side of the rules, as a list of cases.

A *case* is one thing that the player can know of the dealer's first two cards, together with the
terms on which the hand is then played. The classic game has ten, one for each up-card, HOLE= has
ten for each group, and EXPOSED has 55. The engine takes ten cases at a time (graph/up_cards.py).
dealer/hands.py turns what is known into the dealer's first two cards.
"""

from enum import Enum, auto
from itertools import combinations_with_replacement, product
from typing import NamedTuple

from bjmath.model.cards import ACE, TEN, Known
from bjmath.model.rules import Rules

_CARDS = range(ACE, TEN + 1)


class Takes(Enum):
    """What a dealer's blackjack takes."""

    ORIGINAL_BET = auto()
    EVERY_BET = auto()
    BUSTED_AND_ONE_EACH = auto()
    """Busted bets in full, and one original bet from each other hand."""
    BUSTED_AND_ONE = auto()
    """Busted bets in full, and one original bet from the other hands together. The graph has each
    hand lose one, and splits/shared_loss.py gives the second back."""


class Surrender(Enum):
    """Whether a hand may give up half its bet, and whether that also holds against a blackjack."""

    NONE = auto()
    LATE = auto()
    EARLY = auto()


class Terms(NamedTuple):
    """How a hand is played in one case."""

    peeks: bool
    """Whether a dealer's blackjack ends the round before the player acts."""
    takes: Takes
    surrender: Surrender


class Case(NamedTuple):
    """What the player knows, and the terms that then hold."""

    known: Known
    terms: Terms


def cases_of(rules: Rules) -> list[Case]:
    """Every case of a game. Between them they hold each deal once."""
    shown = combinations_with_replacement(_CARDS, 2 if rules.exposed else 1)
    cases = product(rules.hole_groups or [()], shown)
    return [Case(Known(cards, hole), _terms(rules, cards[0])) for hole, cards in cases]


def _terms(rules: Rules, up_card: int) -> Terms:
    peeks, takes = {
        "PEEK": (True, Takes.ORIGINAL_BET),
        "PEEKA": (True, Takes.ORIGINAL_BET) if up_card == ACE else (False, Takes.EVERY_BET),
        "OBO": (False, Takes.ORIGINAL_BET),
        "ENHC": (False, Takes.EVERY_BET),
        "OBBO": (False, Takes.BUSTED_AND_ONE_EACH),
        "BB1": (False, Takes.BUSTED_AND_ONE),
    }[rules.hole_card]
    against_ace, against_others = {
        "NS": (Surrender.NONE, Surrender.NONE),
        "LS": (Surrender.LATE, Surrender.LATE),
        "LSNA": (Surrender.NONE, Surrender.LATE),
        "ES": (Surrender.EARLY, Surrender.EARLY),
        "ES10": (Surrender.NONE, Surrender.EARLY),
        "ES10 LS": (Surrender.LATE, Surrender.EARLY),
    }[rules.surrender]
    return Terms(peeks, takes, against_ace if up_card == ACE else against_others)
