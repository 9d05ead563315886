"""The tokens and words of the rules whose values are too many to list, such as the decks."""

from fractions import Fraction
from functools import partial
from typing import Any

from bjmath.model.bonuses import (
    ANY_SUITS,
    ONE_SUIT,
    SPANISH_BONUSES,
    Bonus,
    bonuses_of,
    format_bonuses,
)
from bjmath.model.rules.hole_groups import EACH_RANK, HoleGroups, hole_token, list_of_groups
from bjmath.model.rules.pay_lines import PayLine
from bjmath.model.rules.tokens import Token

SPANISH_21 = Token(
    SPANISH_BONUSES,
    "Spanish 21's bonuses",
    "a 21 of 5, 6, or 7 or more cards pays 3:2, 2:1 or 3:1; 6-7-8 and 7-7-7 pay 3:2, "
    "2:1 in one suit and 3:1 in spades",
    bonuses_of(SPANISH_BONUSES),
)


def _in_letters(number: int) -> str:
    names = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
    return names[number] if number < len(names) else str(number)


def of_decks(decks: int) -> Token:
    """So many decks."""
    sentence = f"{_in_letters(decks).capitalize()} {'deck' if decks == 1 else 'decks'}"
    return Token(f"{decks}D", sentence, "", decks)


def of_splits(splits: int) -> Token:
    """A limit on splits."""
    sentence = "Split once" if splits == 1 else f"Split to {_in_letters(splits + 1)} hands"
    return Token(f"SPL{splits}", sentence, f"up to {splits + 1} hands", splits, in_name=splits != 3)


def of_payout(pays: Fraction) -> Token:
    """What a blackjack pays."""
    ratio, phrase = (
        f"{pays.numerator}:{pays.denominator}",
        f"pays {pays.numerator} to {pays.denominator}",
    )
    return Token(ratio, f"Blackjack pays {ratio}", phrase, pays, in_name=ratio != "3:2")


def of_charlie(cards: int) -> Token:
    """A Charlie of so many cards."""
    sentence = f"{_in_letters(cards).capitalize()} cards unbusted win"
    return Token(f"CHARLIE{cards}", sentence, f"{cards} cards unbusted win", cards)


def of_bonuses(bonuses: tuple[Bonus, ...]) -> list[Token]:
    """One for each bonus, or one for all of Spanish 21's."""
    texts = format_bonuses(bonuses).split()
    return [SPANISH_21 if text == SPANISH_BONUSES else _bonus(text) for text in texts]


def _bonus(text: str) -> Token:
    ((hand, suits, pays),) = bonuses_of(text) or ()
    name = "-".join(hand)
    if hand == "BJ" or hand.endswith("CARDS"):
        name = "blackjack" if hand == "BJ" else f"21 of {hand.removesuffix('CARDS')} or more cards"
    in_suit = {ANY_SUITS: "", ONE_SUIT: " in one suit"}.get(suits, f" in {suits.lower()}")
    return Token(text, f"A {name}{in_suit} pays {pays.numerator}:{pays.denominator}")


def of_hole_groups(groups: HoleGroups) -> Token:
    """What the player knows of the hole card."""
    known = f"whether the hole card is {list_of_groups(groups)}"
    known = "the hole card's value" if groups == EACH_RANK else known
    return Token(hole_token(groups), f"The player knows {known}", value=groups)


def of_pay_lines(lines: tuple[PayLine, ...]) -> list[Token]:
    """One for each line, in their order."""
    return [
        Token(str(line), line.in_words, partial(_pay_line_in_game, line, lines[:at]))
        for at, line in enumerate(lines)
    ]


def _pay_line_in_game(line: PayLine, earlier: tuple[PayLine, ...], rules: Any) -> str:
    words = line.in_words[0].lower() + line.in_words[1:]
    if rules.charlie and line.least_cards >= rules.charlie:
        return f"{words} (never used: a Charlie has already won even money)"
    is_covered = any(each.covers(line) for each in earlier)
    return f"{words} (never used: an earlier line comes first)" if is_covered else words
