"""Reading and writing cards, and totalling a hand.

Inside bjmath a card is its value in pips: 1 for an ace, and 10 for a ten or a face card. Its rank
is the character that names it: A, 2 to 9, or T.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, repeat
from numbers import Integral
from typing import Any, TypeGuard

from bjmath.model.errors import InputError, quoted, whole_number

Cards = tuple[int, ...]
CardsLike = str | int | Iterable[str | int] | Mapping[Any, int]
"""Cards as text, one by one, or as a mapping from each card to how many there are of it."""

ACE, TEN = 1, 10
RANKS = "A23456789T"
UP_CARDS = "23456789TA"
MOST_CARDS_NAMED = 100_000

_PIPS = {rank: pips for pips, rank in enumerate(RANKS, 1)} | dict.fromkeys(["10", *"JQK"], TEN)
_NAMES = ["ACE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE", "TEN"]
_FACES = {"10": "T", "X": "T", "DEUCE": "2", "JACK": "J", "QUEEN": "Q", "KING": "K"}
_FACES |= zip(_NAMES, RANKS, strict=True)
_SUIT_SIGN = "[♠-♧]\ufe0f?"
_CARD = rf"(10|[2-9ATJQKX])(?:[CDHS]|{_SUIT_SIGN})?"
_SUIT_IN_WORDS = r"(?<=\w) OF (?:CLUB|DIAMOND|HEART|SPADE)S\b"
_BETWEEN_CARDS = r"""(?:[\s,+:;/|&()\[\]{}'"-]|\bAND\b)+"""
_HOW_TO_WRITE_A_CARD = "write A, 2 to 9, T, 10, J, Q or K"
_TOO_MANY = f"at most {MOST_CARDS_NAMED:,} cards can be named; give the shoe's counts"


def parse_cards(cards: CardsLike) -> Cards:
    """Read "T6", "10, 6", "Ks 6♣", "ace:7", "5=3", [10, 6] or {"5": 3}. Suits are dropped."""
    if isinstance(cards, str):
        found: Iterable[int] = (_PIPS[face] for face in faces_in(cards))
    elif _holds_counts(cards):
        found = (pips for card, count in cards.items() for pips in _repeated(card, count))
    else:
        found = map(_one_card, cards if isinstance(cards, Iterable) else [cards])
    kept = tuple(islice(found, MOST_CARDS_NAMED + 1))
    if len(kept) > MOST_CARDS_NAMED:
        raise InputError(_TOO_MANY)
    return kept


def parse_seen(cards: CardsLike) -> Cards:
    """Read cards that have left the shoe. Here "5:3" or "5x3" could be a count, and is refused."""
    counted = rf"\w['\"]?\s?:\s?\d+|\d\s?X\s?\w|\w\s?X\s?\d|(?:{'|'.join(_NAMES[1:])}) \w+'?S\b"
    text = cards[: 4 * MOST_CARDS_NAMED].upper() if isinstance(cards, str) else ""
    if match := re.search(counted, re.sub(rf"{_SUIT_IN_WORDS}|(?<=SI)X", ",", text)):
        raise InputError(
            f"{quoted(match[0])} may be cards or a number of cards: list the cards, as in 5 5 5 T, "
            "or count them, as in 5=3 T=1"
        )
    return parse_cards(cards)


def parse_card(card: object) -> int:
    """Read a card that stands alone, such as an up-card, so that 11 can only be an ace."""
    return ACE if is_ace_as_number(card) else _one_card(card)


def is_ace_as_number(card: object) -> bool:
    """Whether this is 1 or 11, as text or as a whole number."""
    if isinstance(card, str):
        return card.strip() in ("1", "11")
    return isinstance(card, Integral) and not isinstance(card, bool) and card in (1, 11)


def parse_rank(label: object) -> int:
    """Read the label of a count or a tag. It has no suit, since "8s" and "6d" mean other things."""
    if not isinstance(label, str):
        return _one_card(label)
    if (pips := _PIPS.get(label.strip().upper())) is None:
        raise InputError(f"{quoted(label)} is not a card's rank: {_HOW_TO_WRITE_A_CARD}")
    return pips


def faces_in(text: str) -> Iterator[str]:
    """The face of each card in the text: A, 2 to 9, T, J, Q or K."""
    if len(text) > 4 * MOST_CARDS_NAMED:
        raise InputError(_TOO_MANY)
    text = re.sub(r" ?= ?", "=", " ".join(text.upper().split()))
    for word in re.split(_BETWEEN_CARDS, re.sub(_SUIT_IN_WORDS, "", text)):
        if counted := re.fullmatch(r"([^=]+)=([0-9]{1,9})", word):
            _one_card(counted[1])
            yield from repeat(_faces_of(counted[1])[0], int(counted[2]))
        else:
            yield from _faces_of(word)


def _holds_counts(cards: Any) -> TypeGuard[Mapping[Any, int]]:
    """Whether this is a mapping, or a pandas Series that counts cards and does not list them."""
    if isinstance(cards, Mapping) or not hasattr(cards, "items"):
        return isinstance(cards, Mapping)
    labelled_by_rank = all(label in _PIPS for label, _ in cards.items())
    return labelled_by_rank or getattr(cards, "name", None) == "count"


def _faces_of(word: str) -> list[str]:
    if name := _FACES.get(re.sub(f"{_SUIT_SIGN}$", "", word)):
        return [name]
    if not re.sub(_CARD, "", word):
        return [_FACES.get(face, face) for face in re.findall(_CARD, word)]
    if word.isdigit():
        raise InputError(f"{quoted(word)} reads as a total: name the cards, such as T6 or A")
    raise InputError(f"{quoted(word)} is not a card: {_HOW_TO_WRITE_A_CARD}")


def _one_card(card: object) -> int:
    if isinstance(card, str):
        cards = parse_cards(card)
        if len(cards) != 1:
            raise InputError(f"expected one card, not {quoted(card)}: {_HOW_TO_WRITE_A_CARD}")
        return cards[0]
    if isinstance(card, Integral) and not isinstance(card, bool) and ACE <= int(card) <= TEN:
        return int(card)
    raise InputError(f"{quoted(card)} is not a card: as numbers, cards run from 1 (the ace) to 10")


def _repeated(card: object, count: object) -> Iterator[int]:
    pips = _one_card(card)
    return repeat(pips, whole_number(count, f"the count of {card}", 0, MOST_CARDS_NAMED))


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
