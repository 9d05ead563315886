"""The question of whether to switch two hands, checked, and the form of its answer."""

from dataclasses import dataclass
from typing import Any

from bjmath.model.answers import (
    SwitchEVs,
)
from bjmath.model.cards import (
    Cards,
    CardsLike,
    TypedCard,
    format_cards,
    parse_card,
    parse_cards,
    rank_of,
    typed_cards,
)
from bjmath.model.errors import InputError, concerning
from bjmath.model.frozen import FrozenMap
from bjmath.model.questions import too_few_cards
from bjmath.model.questions.hand import shown_cards
from bjmath.model.result import Context
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe


@dataclass(frozen=True)
class SwitchQuestion:
    """What are two hands worth as dealt, and with their second cards swapped?"""

    rules: Rules
    shoe: Shoe
    first: Cards
    second: Cards
    up: int

    @classmethod
    def ask(
        cls, rules: Rules, shoe: Shoe, first: CardsLike, second: CardsLike, up: str | int
    ) -> "SwitchQuestion":
        if not rules.switch:
            raise InputError("these rules have no switch: add SWITCH, or use the preset 'switch'")
        hands = _two_cards(first, "first"), _two_cards(second, "second")
        with concerning("up"):
            shown, up_card = shown_cards(rules, up), parse_card(up)
        with concerning("second"):
            shoe.require_cards(hands[0] + hands[1] + shown)
        if rules.reads_suits and any(card.suit for hand in hands for card in hand):
            raise InputError("a switch is priced on the mean bonus: give the cards without suits")
        if shoe.size < 6:
            raise too_few_cards("the dealer has a second card")
        return cls(rules, shoe, parse_cards(hands[0]), parse_cards(hands[1]), up_card)

    @property
    def switched(self) -> tuple[Cards, Cards]:
        """The two hands after the swap."""
        return (self.first[0], self.second[1]), (self.second[0], self.first[1])

    def answer(self, keep: Any, switch: Any, strategy: str = "composition") -> SwitchEVs:
        """The result, from the EVs of both hands together after the peek."""
        context = Context(self.rules, self.shoe, strategy, "the dealer has no blackjack")
        hands = format_cards(self.first), format_cards(self.second)
        return SwitchEVs(*hands, rank_of(self.up), FrozenMap(keep=keep, switch=switch), context)


def _two_cards(hand: CardsLike, field: str) -> tuple[TypedCard, ...]:
    with concerning(field):
        if len(cards := typed_cards(hand)) != 2:
            raise InputError("give two hands of two cards each, in the order of dealing, as T 5")
    return cards
