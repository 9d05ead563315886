"""Bonuses for a 21, such as Spanish 21's, and their tokens."""

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from bjmath.model.cards import RANKS, SUITS, Cards, hand_total
from bjmath.model.errors import InputError, quoted

ANY_SUITS, ONE_SUIT = "", "SUITED"
NO_BONUS, SPANISH_BONUSES = "NOBONUS", "BONUS21"
MOST_PAY = 1_000
_TOKEN = re.compile(
    rf"PAY(BJ|\d{{1,2}}CARDS|[{RANKS}]+)({'|'.join([ONE_SUIT, *SUITS])})?"
    r"=(\d{1,6}(?:\.\d{1,6})?)(?::(\d{1,6}))?"
)


class Bonus(NamedTuple):
    """What some kind of 21 pays in place of even money."""

    hand: str
    """Either "BJ" for a blackjack, ranks such as "678", or "5CARDS" for five cards or more."""
    suits: str
    """ANY_SUITS, ONE_SUIT, or one of `SUITS`."""
    pays: Fraction

    @property
    def for_blackjack(self) -> bool:
        return self.hand == "BJ"

    @property
    def least_cards(self) -> int:
        """For a bonus on the number of cards, that number; otherwise 0."""
        return int(self.hand.removesuffix("CARDS")) if self.hand.endswith("CARDS") else 0

    @property
    def cards(self) -> Cards:
        """For a bonus on ranks, those cards from the lowest; otherwise none."""
        if self.for_blackjack or self.least_cards:
            return ()
        return tuple(RANKS.index(rank) + 1 for rank in self.hand)

    def __str__(self) -> str:
        return f"PAY{self.hand}{self.suits}={self.pays.numerator}:{self.pays.denominator}"


def bonuses_of(token: str) -> tuple[Bonus, ...] | None:
    """The bonuses that a token in capitals stands for, or None if it is not about bonuses."""
    if token in (NO_BONUS, SPANISH_BONUSES):
        return _BONUS21 if token == SPANISH_BONUSES else ()
    if not (match := _TOKEN.fullmatch(token)):
        return None
    hand, suits, won, staked = match.groups(ANY_SUITS)
    if not int(staked or 1) or not 1 <= (pays := Fraction(won) / int(staked or 1)) <= MOST_PAY:
        raise InputError(f"{token} must pay from 1:1 to {MOST_PAY}:1")
    if hand.endswith("CARDS"):
        hand = f"{int(hand.removesuffix('CARDS'))}CARDS"
    elif hand != "BJ":
        hand = "".join(sorted(hand, key=RANKS.index))
    bonus = Bonus(hand, suits, pays)
    is_21 = len(bonus.cards) >= 3 and hand_total(bonus.cards)[0] == 21
    if not (bonus.for_blackjack or is_21 or 3 <= bonus.least_cards <= 21):
        raise InputError(
            f"{token} must name a 21 of three or more cards, as PAY678 and PAY5CARDS do, "
            "or a blackjack, as PAYBJSUITED does"
        )
    return (bonus,)


def with_tokens(earlier: Iterable[Bonus], tokens: list[str]) -> tuple[Bonus, ...]:
    """The `earlier` bonuses, changed by `tokens`. A PAY token overrides a line of BONUS21."""
    lines = {} if NO_BONUS in tokens else {bonus[:2]: bonus for bonus in earlier}
    if SPANISH_BONUSES in tokens:
        lines |= {bonus[:2]: bonus for bonus in _BONUS21}
    typed: dict[tuple, Bonus] = {}
    for token in tokens:
        for bonus in (token != SPANISH_BONUSES and bonuses_of(token)) or ():
            if (other := typed.setdefault(bonus[:2], bonus)) != bonus:
                raise InputError(f"{other} and {bonus} contradict each other: keep one")
    return tuple(sorted((lines | typed).values()))


def checked_bonuses(given: object) -> tuple[Bonus, ...]:
    """The value of `Rules.bonuses`, from tokens or from another game's bonuses."""
    items = given.split() if isinstance(given, str) else given
    if isinstance(items, Iterable):
        tokens = [str(item).upper() for item in items]
        if all(bonuses_of(token) is not None for token in tokens):
            return with_tokens((), tokens)
    raise InputError(f"bonuses are tokens such as 'BONUS21' or 'PAY678=3:2', not {quoted(given)}")


def format_bonuses(bonuses: tuple[Bonus, ...]) -> str:
    """The shortest tokens for `bonuses`."""
    if set(_BONUS21) <= set(bonuses):
        return " ".join([SPANISH_BONUSES, *(str(each) for each in bonuses if each not in _BONUS21)])
    return " ".join(map(str, bonuses)) or NO_BONUS


_RATES = (Fraction(3, 2), Fraction(2), Fraction(3))
_BONUS21 = tuple(
    sorted(
        [Bonus(f"{cards}CARDS", ANY_SUITS, pays) for cards, pays in enumerate(_RATES, 5)]
        + [
            Bonus(hand, suits, pays)
            for hand in ("678", "777")
            for suits, pays in zip((ANY_SUITS, ONE_SUIT, "SPADES"), _RATES, strict=True)
        ]
    )
)
