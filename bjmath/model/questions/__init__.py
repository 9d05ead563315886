"""What all questions about a game share. Each is checked once, so that no method sees bad input.

The questions themselves are in dealer.py, hand.py, round.py and switch.py.
"""

from functools import lru_cache

from bjmath.model.cards import (
    Cards,
    format_cards,
    hand_total,
)
from bjmath.model.errors import InputError, OutOfCardsError, quoted
from bjmath.model.rules import Rules, refuse_continuous_shuffler
from bjmath.model.shoe import Shoe

OFF_THE_TOP = "off the top of the shoe, one player, no insurance"

SOME_LEFT_OUT = ", with actions left out that could empty the shoe"
"""What a round's condition ends with, where its strategy was denied some action."""

_parsed = lru_cache(maxsize=256)(Rules.parse)


def resolve(rules: Rules | str, shoe: Shoe | None) -> tuple[Rules, Shoe]:
    """A game's rules and shoe. A given shoe overrides the rules' decks."""
    if not isinstance(rules, Rules):
        rules = _parsed(rules) if isinstance(rules, str) else Rules.parse(rules)
    if shoe is None:
        return rules, rules.full_shoe
    if not isinstance(shoe, Shoe):
        raise InputError(f"the shoe must be a Shoe, such as Shoe.decks(6), not {quoted(shoe)}")
    if rules.spanish and shoe.made_from and not shoe.made_from.spanish:
        raise InputError(
            "SPANISH rules need Spanish decks, but this shoe was made from 52-card decks: "
            "write Shoe.decks(6, spanish=True), or '6 Spanish decks'"
        )
    if shoe.count:
        refuse_continuous_shuffler(rules, "a shoe known by its count")
    return rules, shoe


def has_spanish_decks(rules: Rules, shoe: Shoe) -> bool:
    """Whether a game is dealt from decks of 48 cards, by its rules or by its shoe."""
    return rules.spanish or bool(shoe.made_from and shoe.made_from.spanish)


def too_few_cards(what: str) -> OutOfCardsError:
    """The error for a shoe that can be emptied before `what` happens."""
    return OutOfCardsError(f"the shoe is too small: it can run out before {what}; add cards")


def certain_blackjack() -> InputError:
    """The error for a hand that never gets a turn."""
    return InputError("with these cards the dealer must have blackjack, so nobody acts", "up")


def unbusted_total(rules: Rules, cards: Cards) -> tuple[int, bool]:
    """The total of some cards and whether it is soft. A bust is refused."""
    total, soft = hand_total(cards, rules.aces)
    if total > 21:
        raise InputError(f"{quoted(format_cards(cards))} is bust at {total}: give at most 21")
    return total, soft
