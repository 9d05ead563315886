"""A side bet: the cards that settle it, and its pay table."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from bjmath.model.cards import TypedCard
from bjmath.model.counts.text import plain_signs
from bjmath.model.errors import InputError, quoted
from bjmath.model.rules import Rules
from bjmath.model.side_bets.bet_cards import BetCards, likeness_of

PLAYER, PLAYER_AND_UP, PLAYER_THREE, DEALER = "player", "player+up", "player-three", "dealer"
SETTLED_ON = {
    PLAYER: "the player's first two cards",
    PLAYER_AND_UP: "the player's first two cards and the up-card",
    PLAYER_THREE: "the player's first three cards, the third always dealt",
    DEALER: "the dealer's final hand, always played out",
}
NO_LINE = "no line"
MOST_LINES, HIGHEST_PAY = 100, 10**9
_PAY = r"(-?(?:\d{1,20}|\d{0,12}\.\d{1,20}))(?: ?([:/]|to|for) ?(\d{1,20}))?"


class PayLine(NamedTuple):
    """One line of a pay table."""

    name: str
    pay: Fraction
    """The net win for each unit bet: "to 1". So 0 is a push, and -1 a loss."""
    fits: Callable[[BetCards], bool]


@dataclass(frozen=True, init=False)
class SideBet:
    """`SideBet("Twins", "player", [("a pair", 11, lambda cards: cards.same_face)])`.

    `cards` is "player", "player+up", "player-three" or "dealer". Each line is a name, a pay "to 1"
    and a test of the cards. Only the first line that fits pays, and with none the bet loses.
    """

    name: str
    cards: str
    lines: tuple[PayLine, ...]

    def __init__(
        self, name: str, cards: str, lines: Iterable[tuple[str, Any, Callable[[BetCards], bool]]]
    ) -> None:
        if not isinstance(cards, str) or cards not in SETTLED_ON:
            raise InputError(f"a side bet's cards are {', '.join(SETTLED_ON)}, not {quoted(cards)}")
        table = tuple(map(_checked_line, lines)) if isinstance(lines, Iterable) else ()
        if not 1 <= len(table) <= MOST_LINES:
            raise InputError(f"a pay table is a list of 1 to {MOST_LINES} lines")
        names = [NO_LINE, *(line.name for line in table)]
        if repeated := [each for each in names if names.count(each) > 1]:
            raise InputError(f"two lines are named {quoted(repeated[0])}: give each its own name")
        vars(self).update(name=_checked_name(name), cards=cards, lines=table)

    def paying(self, pays: Iterable[Any]) -> "SideBet":
        """The same lines with other pays, in the table's order."""
        given = list(pays) if isinstance(pays, Sequence) or hasattr(pays, "tolist") else []
        if isinstance(pays, str | bytes) or len(given) != len(self.lines):
            raise InputError(
                f"{self.name} takes a list of {len(self.lines)} pays, not {quoted(pays)}: "
                f"one each for {'; '.join(line.name for line in self.lines)}"
            )
        lines = (line._replace(pay=pay) for line, pay in zip(self.lines, given, strict=True))
        return SideBet(self.name, self.cards, lines)

    def require_fit(self, rules: Rules) -> None:
        """Refuse rules under which the bet's cards depend on how the player plays."""
        if self.cards == DEALER and rules.dealer_chases_player:
            raise InputError(
                f"{self.name} is settled on the dealer's final hand, which under {rules.dealer} "
                "depends on the player's: use H17 or S17"
            )

    def first_fit(self, cards: BetCards) -> int | None:
        """The place of the line that pays for these cards, or None."""
        for place, line in enumerate(self.lines):
            fits = line.fits(cards)
            if fits not in (True, False):
                raise InputError(
                    f"the test of {quoted(line.name)} must give True or False, not {quoted(fits)}"
                )
            if fits:
                return place
        return None

    def settle(
        self, cards: Sequence[TypedCard], *, dealer_blackjack: bool = False, aces: str = "ACE1/11"
    ) -> int | None:
        """As `first_fit`, for cards named in full, in the order dealt."""
        if self.cards == DEALER:
            cards = [cards[0], *sorted(cards[1:], key=lambda card: card.pips)]
        faces, suits = zip(*cards, strict=True)
        details = {
            "faces": "".join(faces),
            "suits": suits,
            "likeness": likeness_of(suits),
            "dealer_blackjack": dealer_blackjack,
        }
        values = tuple(card.pips for card in cards)
        return self.first_fit(BetCards(values, details, self.aces_under(aces)))

    def aces_under(self, aces: str) -> str:
        """What an ace counts in this bet. Only the dealer's hand follows the game's rule."""
        return aces if self.cards == DEALER else "ACE1/11"


def checked_pay(pay: object) -> Fraction:
    """A pay "to 1", from a number or from text such as "2.5", "5/2", "5:2" or "5 to 2".

    "5 for 1" includes the stake, so it is 4 to 1.
    """
    if isinstance(pay, str) and re.match(r"[1-9]\d{0,2}[.,]\d{3}(?!\d)", pay.strip()):
        raise InputError(
            f"the mark in the pay {quoted(pay)} may be for thousands or decimals: "
            "write thousands with no mark, or odds such as 9:8"
        )
    if str(pay).strip().lower() == "push":
        return Fraction(0)
    with suppress(ZeroDivisionError, ValueError):
        match = re.fullmatch(_PAY, plain_signs(str(pay)).strip().lower())
        if match:
            odds = Fraction(match[1]) / int(match[3] or 1) - (match[2] == "for")
            if -1 <= odds <= HIGHEST_PAY:
                return odds
    raise InputError(
        f"a pay is a number from -1 to {HIGHEST_PAY:,}, or odds such as 5:2, not {quoted(pay)}"
    )


def split_pays(text: str | None) -> list[str] | None:
    """The pays of "100 40 5:2", "100,40,2.5" or "100 to 1, 40 to 1"."""
    if text is None:
        return None
    text = re.sub(r"(?i)(?<=\d)\s*(to|for|:)\s*(?=\d)", r"\1", text)
    if re.fullmatch(r"(?i)[\d.]+(?:[ ,;]+[\d.]+)+for1", text.strip()):
        raise InputError(
            "'for 1' may be about the last pay or all: write 'to 1' or 'for 1' on each"
        )
    # A comma inside a pay stays there and is refused: one among spaces, or that of "1,000".
    return re.split(r"[,;]?\s+" if " " in text.strip() else r";|,(?!0\d)", text.strip())


def _checked_line(line: Any) -> PayLine:
    if not isinstance(line, tuple | list) or len(line) != 3 or not callable(line[2]):
        raise InputError(f"a line is a name, a pay and a function of the cards, not {quoted(line)}")
    return PayLine(_checked_name(line[0]), checked_pay(line[1]), line[2])


def _checked_name(name: object) -> str:
    if not isinstance(name, str) or not name.isprintable() or not 0 < len(name.strip()) <= 100:
        raise InputError(f"a name is one line of 1 to 100 characters, not {quoted(name)}")
    return name.strip()
