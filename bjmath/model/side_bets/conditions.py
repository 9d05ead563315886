"""The test of a pay line, written in words: "total 21 and suited". Words are never run as code."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from bjmath.model.cards import ACE, SUITS, TEN, parse_rank
from bjmath.model.errors import InputError, quoted
from bjmath.model.side_bets.bet_cards import COLOURS, BetCards
from bjmath.model.side_bets.pay_table import DEALER, PLAYER, PLAYER_AND_UP
from bjmath.model.typed_words import OR_MORE

MOST_CLAUSES = 20
_HIGHEST_NUMBER = 99


def _numbers(text: str) -> range | None:
    """From "21", "17-19" or "22+"."""
    span = rf"([0-9]{{1,2}})(?: ?(?:-|to) ?([0-9]{{1,2}})| ?(\+|{OR_MORE}))?"
    if not (match := re.fullmatch(span, text)):
        return None
    return range(int(match[1]), 1 + (_HIGHEST_NUMBER if match[3] else int(match[2] or match[1])))


def _faces(text: str) -> str | None:
    letters = re.sub(r"[ ,]", "", text.upper().replace("10", "T"))
    return letters if re.fullmatch(r"[2-9ATJQK]+", letters) else None


def _values(text: str) -> list[int] | None:
    """J, Q and K are refused, since they would match every ten-value card."""
    letters = _faces(text) or "J"
    return None if set(letters) & set("JQK") else sorted(map(parse_rank, letters))


def _value_range(text: str) -> range | None:
    """From "6", "A" or "2-6"."""
    ends = [_values(end) or [] for end in re.split(r"-|to", text)]
    if len(ends) > 2 or any(len(end) != 1 for end in ends):
        return None
    low, high = ends[0][0], ends[-1][0]
    return None if low == ACE < high else range(low, high + 1)


_HOW_TO_WRITE: dict[Callable[[str], Any], str] = {
    _numbers: "a number such as 21, a range such as 17-19, or 22+",
    _faces: "faces such as KQ or 777",
    _values: "values such as AT or 678, where T is any ten-value card",
    _value_range: "a value such as 6, T or A, or a range within 2-T",
}

_PLAIN: dict[str, Callable[[BetCards], bool]] = {
    "any": lambda c: True,
    "bust": lambda c: c.total > 21,
    "suited": lambda c: c.suited,
    "same colour": lambda c: c.same_colour,
    "same face": lambda c: c.same_face,
    "straight": lambda c: c.straight,
    "straight flush": lambda c: c.straight and c.suited,
    "blackjack": lambda c: sorted(c.values[:2]) == [ACE, TEN],
    "dealer blackjack": lambda c: c.dealer_blackjack,
}

_WITH_ARGUMENT: dict[str, tuple[Callable[[str], Any], Callable[[BetCards, Any], bool]]] = {
    "total": (_numbers, lambda c, wanted: c.total in wanted),
    "hard total": (_numbers, lambda c, wanted: c.hard_total in wanted),
    "size": (_numbers, lambda c, wanted: c.size in wanted),
    "faces": (_faces, lambda c, wanted: c.size == len(wanted) and c.are(wanted)),
    "values": (_values, lambda c, wanted: sorted(c.values) == wanted),
    "has faces": (_faces, lambda c, wanted: Counter(wanted) <= Counter(c.faces)),
    "has values": (_values, lambda c, wanted: Counter(wanted) <= Counter(c.values)),
    "first": (_value_range, lambda c, wanted: c.values[0] in wanted),
    "up": (_value_range, lambda c, wanted: c.values[-1] in wanted),
    "suited matches": (_numbers, lambda c, wanted: c.matches(suited=True) in wanted),
    "unsuited matches": (_numbers, lambda c, wanted: c.matches(suited=False) in wanted),
}


class _Clause(NamedTuple):
    word: str
    wanted: Any
    negated: bool

    def holds(self, cards: BetCards) -> bool:
        if self.word in _PLAIN:
            return _PLAIN[self.word](cards) != self.negated
        if self.word in _WITH_ARGUMENT:
            return _WITH_ARGUMENT[self.word][1](cards, self.wanted) != self.negated
        return (self.word.upper() in (cards.suit, cards.colour)) != self.negated


@dataclass(frozen=True)
class Condition:
    """A test of the cards, which holds if all of its clauses do, or if any does."""

    clauses: tuple[_Clause, ...]
    needs_all: bool

    def __call__(self, cards: BetCards) -> bool:
        return (all if self.needs_all else any)(clause.holds(cards) for clause in self.clauses)


def parse_condition(text: str, cards: str) -> Condition:
    """Read clauses joined by "and" or by "or", for a bet that is settled on `cards`."""
    words = " ".join(re.sub(r"[\u2010-\u2015\u2212]", "-", text.lower()).split())
    parts = re.split(r" (and|or) ", words.replace("color", "colour"))
    if len(set(parts[1::2])) > 1:
        raise InputError(f"{quoted(text)} mixes 'and' with 'or': give each case a line of its own")
    if len(parts[::2]) > MOST_CLAUSES:
        raise InputError(f"a condition has at most {MOST_CLAUSES} clauses")
    return Condition(tuple(_clause(part, cards) for part in parts[::2]), "or" not in parts[1::2])


def _clause(text: str, cards: str) -> _Clause:
    negated, text = text.startswith("not "), text.removeprefix("not ")
    if text == "pair":
        if cards != PLAYER:
            raise InputError("among three cards or more, 'pair' does not say which two are meant")
        text = "same face"
    if text in ("trips", "three of a kind"):
        if cards in (PLAYER, DEALER):
            raise InputError(f"{quoted(text)} needs a bet on three cards, not on {cards}")
        text = "same face"
    if text == "flush":
        text = "suited"
    if (text, cards) == ("blackjack", DEALER):
        # The dealer's later cards are sorted, so the first two need not be the first two dealt.
        text = "dealer blackjack"
    if text in _PLAIN or text.upper() in (*SUITS, *COLOURS):
        return _Clause(text, None, negated)
    word = next((each for each in _WITH_ARGUMENT if f"{text} ".startswith(f"{each} ")), None)
    if word is None:
        known = ", ".join([*_PLAIN, *map(str.lower, (*SUITS, *COLOURS)), *_WITH_ARGUMENT])
        raise InputError(f"{quoted(text)} is not a condition: use {known}")
    read, argument = _WITH_ARGUMENT[word][0], text.removeprefix(word).strip()
    if not (wanted := read(argument)):
        raise InputError(f"{word} takes {_HOW_TO_WRITE[read]}, not {quoted(argument)}")
    if word == "up" and cards == DEALER:
        word = "first"
    elif (word == "up" or word.endswith("matches")) and cards != PLAYER_AND_UP:
        raise InputError(f"{quoted(text)} needs the cards {PLAYER_AND_UP}, not {cards}")
    return _Clause(word, wanted, negated)
