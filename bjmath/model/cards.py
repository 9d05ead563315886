"""Reading and writing cards, and totalling a hand.

Inside bjmath a card is its value in pips: 1 for an ace, and 10 for a ten or a face card. Its rank
is the character that names it: A, 2 to 9, or T.
"""

import re
from collections.abc import Iterable
from itertools import islice
from numbers import Integral

from bjmath.model.errors import InputError, quoted

Cards = tuple[int, ...]
CardsLike = str | int | Iterable[str | int]

ACE, TEN = 1, 10
RANKS = "A23456789T"
UP_CARDS = "23456789TA"
MOST_CARDS_NAMED = 100_000

_PIPS = {rank: pips for pips, rank in enumerate(RANKS, 1)} | dict.fromkeys(["10", *"JQK"], TEN)
_HOW_TO_WRITE_A_CARD = "write A, 2 to 9, T, 10, J, Q or K"


def parse_cards(cards: CardsLike) -> Cards:
    """Read "T6", "10, 6", "k+6" or [10, 6]."""
    if isinstance(cards, str):
        words = re.split(r"[\s,+-]+", cards[: 4 * MOST_CARDS_NAMED + 4])
        found = [pips for word in words for pips in _read_word(word)]
    elif isinstance(cards, Iterable):
        found = [parse_card(card) for card in islice(cards, MOST_CARDS_NAMED + 1)]
    else:
        found = [parse_card(cards)]
    if len(found) > MOST_CARDS_NAMED or (
        isinstance(cards, str) and len(cards) > 4 * MOST_CARDS_NAMED
    ):
        raise InputError(f"at most {MOST_CARDS_NAMED:,} cards can be named; give the shoe's counts")
    return tuple(found)


def parse_card(card: object) -> int:
    """Read exactly one card."""
    if isinstance(card, str):
        cards = parse_cards(card)
        if len(cards) != 1:
            raise InputError(f"expected one card, not {quoted(card)}: {_HOW_TO_WRITE_A_CARD}")
        return cards[0]
    if isinstance(card, Integral) and not isinstance(card, bool) and ACE <= int(card) <= TEN:
        return int(card)
    raise InputError(f"{quoted(card)} is not a card: as numbers, cards run from 1 (the ace) to 10")


def _read_word(word: str) -> list[int]:
    symbols = re.findall(r"10|.", word.upper())
    if all(symbol in _PIPS for symbol in symbols):
        return [_PIPS[symbol] for symbol in symbols]
    if word.isdigit():
        raise InputError(f"{quoted(word)} reads as a total: name the cards, such as T6 or A")
    raise InputError(f"{quoted(word)} is not a card: {_HOW_TO_WRITE_A_CARD}")


def rank_of(card: int) -> str:
    """The character that names a card: "A" for 1 and "T" for 10."""
    return RANKS[card - 1]


def format_cards(cards: Iterable[int]) -> str:
    """Cards as "T+6", which `parse_cards` reads and no spreadsheet takes for a number or date."""
    return "+".join(map(rank_of, cards))


def format_hand(cards: Iterable[int]) -> str:
    """Like `format_cards`, in a fixed order: aces, then the rest from the highest down."""
    return format_cards(sorted(cards, key=lambda card: (card != ACE, -card)))


def tally(cards: Cards) -> tuple[int, ...]:
    """How many of these cards have each of the ten ranks, aces first."""
    return tuple(cards.count(card) for card in range(ACE, TEN + 1))


def hand_total(cards: Cards, aces: str = "ACE1/11") -> tuple[int, bool]:
    """A hand's total, and whether it is soft: holds an ace that counts 11 but could count 1."""
    pips = sum(cards)
    if aces == "ACE11":
        return pips + 10 * cards.count(ACE), False
    soft = aces != "ACE1" and ACE in cards and pips <= 11
    return pips + 10 * soft, soft
