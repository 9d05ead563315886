"""Reading and writing cards, and totalling a hand.

Inside bjmath a card is its value in pips: 1 for an ace, and 10 for a ten or a face card. Its rank
is the character that names it: A, 2 to 9, or T.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import islice, repeat
from numbers import Integral
from typing import Any, NamedTuple, TypeGuard

from bjmath.model.errors import InputError, quoted, whole_number

Cards = tuple[int, ...]
CardsLike = str | int | Iterable[Any] | Mapping[Any, int]
"""Cards as text, one by one, or as a mapping from each card to how many there are of it."""

ACE, TEN = 1, 10
RANKS = "A23456789T"
UP_CARDS = "23456789TA"
SUITS = ("SPADES", "HEARTS", "DIAMONDS", "CLUBS")
MOST_CARDS_NAMED = 100_000

_PIPS = {rank: pips for pips, rank in enumerate(RANKS, 1)} | dict.fromkeys(["10", *"JQK"], TEN)
_NAMES = ["ACE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE", "TEN"]
_FACES = {"10": "T", "X": "T", "DEUCE": "2", "JACK": "J", "QUEEN": "Q", "KING": "K"}
_FACES |= zip(_NAMES, RANKS, strict=True)
_SUIT_OF = dict(zip("SHDC♠♡♢♣♤♥♦♧", SUITS * 3, strict=True))
_SIGN_OF = dict(zip(SUITS, "♠♥♦♣", strict=True))
_CARD = r"(10|[2-9ATJQKX])([CDHS♠-♧]?)"
_SUIT_IN_WORDS = rf"(?<=\w) OF ({'|'.join(SUITS)})\b"
_BETWEEN_CARDS = r"""(?:[\s,+:;/|&()\[\]{}'"-]|\bAND\b)+"""
_LONGEST_HAND_TEXT = 6  # Too short to count out more than the most cards, as in "5=9999".
_HOW_TO_WRITE_A_CARD = "write A, 2 to 9, T, 10, J, Q or K"
_TOO_MANY = f"at most {MOST_CARDS_NAMED:,} cards can be named; give the shoe's counts"


class Known(NamedTuple):
    """What the player knows of the dealer's first two cards, in pips."""

    shown: Cards
    """Those that are face up, from the lowest."""
    hole: Cards = ()
    """The ranks that the hole card is known to be among, if any."""


class TypedCard(NamedTuple):
    """A card as it was typed. With a suit it is named in full, and T is then the ten-spot."""

    face: str
    """A, 2 to 9, T, J, Q or K."""
    suit: str = ""
    """One of `SUITS`, or empty."""

    @property
    def pips(self) -> int:
        return _PIPS[self.face]

    def __str__(self) -> str:
        return self.face + self.suit[0].lower() if self.suit else rank_of(self.pips)


def parse_cards(cards: CardsLike) -> Cards:
    """Read "T6", "10, 6", "Ks 6♣", "ace:7", "5=3", [10, 6] or {"5": 3}, by their values alone."""
    return tuple(card.pips for card in typed_cards(cards))


def typed_cards(cards: CardsLike) -> tuple[TypedCard, ...]:
    """As `parse_cards`, with each card's face and any suit."""
    if isinstance(cards, str) and len(cards) <= _LONGEST_HAND_TEXT:
        return _cards_of_hand(cards)
    if isinstance(cards, str):
        found: Iterable[TypedCard] = _cards_in(cards)
    elif _holds_counts(cards):
        found = (each for card, count in cards.items() for each in _repeated(card, count))
    else:
        is_one = hasattr(cards, "suit") or not isinstance(cards, Iterable)
        found = map(_one_card, [cards] if is_one else cards)  # type: ignore[arg-type]
    kept = tuple(islice(found, MOST_CARDS_NAMED + 1))
    if len(kept) > MOST_CARDS_NAMED:
        raise InputError(_TOO_MANY)
    return kept


def parse_seen(cards: CardsLike) -> Cards:
    """The values of `seen_cards`."""
    return tuple(card.pips for card in seen_cards(cards))


def seen_cards(cards: CardsLike) -> tuple[TypedCard, ...]:
    """Read cards that have left the shoe. Here "5:3" or "5x3" could be a count, and is refused."""
    counted = rf"\w['\"]?\s?:\s?\d+|\d\s?X\s?\w|\w\s?X\s?\d|(?:{'|'.join(_NAMES[1:])}) \w+'?S\b"
    text = cards[: 4 * MOST_CARDS_NAMED].upper() if isinstance(cards, str) else ""
    if match := re.search(counted, re.sub(rf"{_SUIT_IN_WORDS}|(?<=SI)X", ",", text)):
        raise InputError(
            f"{quoted(match[0])} may be cards or a number of cards: list the cards, as in 5 5 5 T, "
            "or count them, as in 5=3 T=1"
        )
    return typed_cards(cards)


def parse_card(card: object) -> int:
    """Read a card that stands alone, such as an up-card, so that 11 can only be an ace."""
    return ACE if is_ace_as_number(card) else _one_card(card).pips


def is_ace_as_number(card: object) -> bool:
    """Whether this is 1 or 11, as text or as a whole number."""
    if isinstance(card, str):
        return card.strip() in ("1", "11")
    return isinstance(card, Integral) and not isinstance(card, bool) and card in (1, 11)


def parse_rank(label: object) -> int:
    """Read the label of a count or a tag. It has no suit, since "8s" and "6d" mean other things."""
    if not isinstance(label, str):
        return _one_card(label).pips
    if (pips := _PIPS.get(label.strip().upper())) is None:
        raise InputError(f"{quoted(label)} is not a card's rank: {_HOW_TO_WRITE_A_CARD}")
    return pips


@lru_cache(maxsize=4096)
def _cards_of_hand(text: str) -> tuple[TypedCard, ...]:
    return tuple(_cards_in(text))


def _cards_in(text: str) -> Iterator[TypedCard]:
    if len(text) > 4 * MOST_CARDS_NAMED:
        raise InputError(_TOO_MANY)
    # U+FE0F follows a suit's sign where it was typed as an emoji.
    text = re.sub(r" ?= ?", "=", " ".join(text.upper().replace("\ufe0f", "").split()))
    text = re.sub(_SUIT_IN_WORDS, lambda match: _SIGN_OF[match[1]], text)
    for word in re.split(_BETWEEN_CARDS, text):
        if counted := re.fullmatch(r"([^=]+)=([0-9]{1,9})", word):
            yield from repeat(_one_card(counted[1]), int(counted[2]))
        else:
            yield from _cards_of_word(word)


def _holds_counts(cards: Any) -> TypeGuard[Mapping[Any, int]]:
    """Whether this is a mapping, or a pandas Series that counts cards and does not list them."""
    if isinstance(cards, Mapping) or not hasattr(cards, "items"):
        return isinstance(cards, Mapping)
    labelled_by_rank = all(label in _PIPS for label, _ in cards.items())
    return labelled_by_rank or getattr(cards, "name", None) == "count"


def _cards_of_word(word: str) -> list[TypedCard]:
    if (name := word.rstrip("♠♡♢♣♤♥♦♧")) in _FACES and len(word) <= len(name) + 1:
        return [TypedCard(_FACES[name], _SUIT_OF.get(word[len(name) :], ""))]
    if not re.sub(_CARD, "", word):
        found = re.findall(_CARD, word)
        return [TypedCard(_FACES.get(face, face), _SUIT_OF.get(suit, "")) for face, suit in found]
    if word.isdigit():
        raise InputError(f"{quoted(word)} reads as a total: name the cards, such as T6 or A")
    raise InputError(f"{quoted(word)} is not a card: {_HOW_TO_WRITE_A_CARD}")


def _one_card(card: object) -> TypedCard:
    if isinstance(card, TypedCard):
        return card
    if hasattr(card, "pips"):  # A card that a `Table` dealt names itself in words.
        card = str(card)
    if isinstance(card, str):
        cards = typed_cards(card)
        if len(cards) != 1:
            raise InputError(f"expected one card, not {quoted(card)}: {_HOW_TO_WRITE_A_CARD}")
        return cards[0]
    if isinstance(card, Integral) and not isinstance(card, bool) and ACE <= int(card) <= TEN:
        return TypedCard(rank_of(int(card)))
    raise InputError(f"{quoted(card)} is not a card: as numbers, cards run from 1 (the ace) to 10")


def _repeated(card: object, count: object) -> Iterator[TypedCard]:
    one = _one_card(card)
    return repeat(one, whole_number(count, f"the count of {card}", 0, MOST_CARDS_NAMED))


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
    return tuple(map(cards.count, range(ACE, TEN + 1)))


def hand_total(cards: Cards, aces: str = "ACE1/11") -> tuple[int, bool]:
    """A hand's total, and whether it is soft: holds an ace that counts 11 but could count 1."""
    pips = sum(cards)
    if aces == "ACE11":
        return pips + 10 * cards.count(ACE), False
    soft = aces != "ACE1" and ACE in cards and pips <= 11
    return pips + 10 * soft, soft
