"""A house's own pays for a hand that stands, such as PAY[D17,WIN]=0, and their tokens."""

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from bjmath.model.bonuses import MOST_PAY
from bjmath.model.errors import InputError, quoted

NO_PAY_LINES = "NOPAYLINES"
MOST_PAY_LINES = 20
PAY_LINE = r"(?i)\bPAY\s*\[[^\]\n]*\]?(?:\s*=\s*[^\s,;|]*(?:\s+to\s+\d+)?)?"
"""Finds the text of a line, well formed or not, since it holds what parts other tokens."""

ANY_PLAYER, ANY_DEALER = range(2, 22), range(2, 27)
_EXAMPLE = "write one like PAY[D17,WIN]=0 or PAY[P20-21,C5]=3:2"
_USUALLY = {"WIN": "would win", "TIE": "would tie", "LOSE": "would lose"}


class PayLine(NamedTuple):
    """What a hand that stands gets for each unit of its bet, if all of the conditions hold."""

    pays: Fraction
    player: range = ANY_PLAYER
    dealer: range = ANY_DEALER
    """The final totals of each side. The dealer's busts are 22 to 26."""
    least_cards: int = 2
    usually: str = ""
    """WIN, TIE or LOSE for what the game's other rules would do with the hand, or else nothing."""

    def __str__(self) -> str:
        conditions = [
            f"P{_span(self.player, '-')}" if self.player != ANY_PLAYER else "",
            f"D{_span(self.dealer, '-')}" if self.dealer != ANY_DEALER else "",
            f"C{self.least_cards}" if self.least_cards > 2 else "",
            self.usually,
        ]
        pays = f"{self.pays.numerator}:{self.pays.denominator}" if self.pays else "0"
        return f"PAY[{','.join(filter(None, conditions)) or 'C2'}]={pays}"

    @property
    def in_words(self) -> str:
        """The line as a sentence."""
        hand = [
            f"A total of {_span(self.player, ' to ')}" if self.player != ANY_PLAYER else "A hand",
            f"with {self.least_cards} or more cards" if self.least_cards > 2 else "",
            f"that {_USUALLY[self.usually]}" if self.usually else "that stands",
            f"against a dealer's {_span(self.dealer, ' to ')}" if self.dealer != ANY_DEALER else "",
        ]
        paid = f"is paid {self.pays.numerator} to {self.pays.denominator}"
        if self.pays < 0:
            paid = "loses" if self.pays == -1 else f"loses {-self.pays} for each unit bet"
        return " ".join(filter(None, [*hand, paid if self.pays else "pushes"]))

    def covers(self, other: "PayLine") -> bool:
        """Whether this line's conditions hold wherever the other's do."""
        totals = {*other.player} <= {*self.player} and {*other.dealer} <= {*self.dealer}
        return (
            totals and self.least_cards <= other.least_cards and self.usually in ("", other.usually)
        )


def pay_line(text: str) -> PayLine:
    """The line that a token stands for."""
    token = "".join(re.sub(r"(?i)\s+to\s+", ":", text).upper().split()).removesuffix(".")
    token = token.translate(str.maketrans("\u2212\u2013", "--"))
    if not (parts := re.fullmatch(r"PAY\[(.*)\]=(.*)", token)):
        raise InputError(f"cannot read the pay line {quoted(text)}: {_EXAMPLE}")
    conditions: dict[str, object] = {}
    try:
        for condition in parts[1].split(","):
            name, value = _condition(condition)
            if name in conditions:
                raise InputError(
                    f"{condition} is a second condition of its kind, but all must hold at once: "
                    "use a range, or two lines"
                )
            conditions[name] = value
        return PayLine(_amount(parts[2]), **conditions)  # type: ignore[arg-type]
    except InputError as error:
        raise InputError(f"in {quoted(text)}, {error}") from None


def checked_pay_lines(given: object) -> tuple[PayLine, ...]:
    """The value of `Rules.pay_lines`, from tokens or from another game's lines."""
    items = re.sub(PAY_LINE, r"\n\g<0>\n", given).splitlines() if isinstance(given, str) else given
    if not isinstance(items, Iterable):
        raise InputError(f"pay_lines are tokens such as 'PAY[D22]=0', not {quoted(given)}")
    lines = tuple(dict.fromkeys(pay_line(str(each)) for each in items if str(each).strip()))
    if len(lines) > MOST_PAY_LINES:
        raise InputError(f"a game has at most {MOST_PAY_LINES} pay lines, not {len(lines)}")
    return lines


def lengths_told_apart(lines: Iterable[PayLine]) -> list[int]:
    """The numbers of cards from which the pays may change, from 2 up."""
    return sorted({2, *(line.least_cards for line in lines)})


def _condition(text: str) -> tuple[str, object]:
    if text in _USUALLY:
        return "usually", text
    if cards := re.fullmatch(r"C([0-9]{1,2})\+?", text):
        if not 2 <= int(cards[1]) <= 21:
            raise InputError(f"{text} must name from 2 to 21 cards")
        return "least_cards", int(cards[1])
    if not (totals := re.fullmatch(r"([PD])([0-9]{1,2})(?:-\1?([0-9]{1,2}))?", text)):
        raise InputError(
            f"{quoted(text)} is no condition: those are P21, P4-16, D17, D23-26, C5, WIN, TIE, LOSE"
        )
    low, high = int(totals[2]), int(totals[3] or totals[2])
    if low > high:
        raise InputError(f"{text} runs backwards: write {totals[1]}{high}-{low}")
    if totals[1] == "P" and not (low in ANY_PLAYER and high in ANY_PLAYER):
        raise InputError(
            f"{text} is out of range: a hand that stands has at most 21, and at least 2"
        )
    if totals[1] == "D" and not (low in ANY_DEALER and 17 <= high <= 26):
        raise InputError(
            f"{text} is out of range: the dealer ends on 17 to 21, or busts on 22 to 26"
        )
    return "player" if totals[1] == "P" else "dealer", range(low, high + 1)


def _amount(text: str) -> Fraction:
    ratio = re.fullmatch(r"([+-]?(?:[0-9]{0,6}\.)?[0-9]{1,6})(?:[:/]([1-9][0-9]{0,5}))?", text)
    if not ratio:
        raise InputError(f"{quoted(text)} is no amount: write a ratio such as 3:2 or -1:2, or 0")
    if abs(pays := Fraction(ratio[1]) / int(ratio[2] or 1)) > MOST_PAY:
        raise InputError(f"the amount must be from -{MOST_PAY} to {MOST_PAY}")
    return pays


def _span(totals: range, to: str) -> str:
    return str(totals[0]) if len(totals) == 1 else f"{totals[0]}{to}{totals[-1]}"
