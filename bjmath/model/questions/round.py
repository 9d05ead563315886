"""The question of what a round is worth, checked, and the words for what it is given."""

from typing import NamedTuple

from bjmath.model.cards import rank_of, tally, typed_cards
from bjmath.model.errors import InputError, concerning, flag, quoted
from bjmath.model.questions import OFF_THE_TOP, SOME_LEFT_OUT
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe


class RoundQuestion(NamedTuple):
    """What is a round off the top of the shoe worth?"""

    first_card: int = 0
    """The pips of the player's first card, if it is known."""
    insure: bool = False
    """Whether the player insures wherever that gains."""

    @classmethod
    def ask(
        cls, rules: Rules, shoe: Shoe, first_card: str | int | None, insure: bool
    ) -> "RoundQuestion":
        if insure := flag(insure, "insure"):
            require_insurance(rules)
        if first_card is None:
            return cls(0, insure)
        with concerning("first_card"):
            cards = typed_cards(1 if first_card in (11, "11") else first_card)
            if len(cards) != 1:
                raise InputError(f"the first card is one card, such as A, not {quoted(first_card)}")
            if rules.switch:
                raise InputError("under SWITCH there are two first cards: leave out first_card")
            if cards[0].suit and rules.reads_suits:
                raise InputError("the first card's suit is not followed: give its rank alone")
            shoe.require(tally((cards[0].pips,)))
        return cls(cards[0].pips, insure)

    def given(self, leaves_out_actions: bool = False) -> str:
        """What the answer's context states."""
        insurance = "insuring wherever that gains" if self.insure else "no insurance"
        given = OFF_THE_TOP.replace("no insurance", insurance)
        if self.first_card:
            given += f", the player's first card is {rank_of(self.first_card)}"
        return given + SOME_LEFT_OUT if leaves_out_actions else given


ANY_ROUND = RoundQuestion()


def require_insurance(rules: Rules) -> None:
    """Refuse a game that offers no insurance."""
    if rules.exposed:
        raise InputError("under EXPOSED the dealer has no hole card to insure against")
    if not rules.offers_insurance:
        raise InputError("under ACE1 or DBJ21 the dealer has no blackjack to insure against")
