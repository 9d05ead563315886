"""The end of a round: the suits of the player's hands, the dealer's draws, and the pay."""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from itertools import product

from bjmath.model.cards import SUITS, Cards
from bjmath.model.decks import Suits
from bjmath.model.rules import Rules
from bjmath.rational import rulebook
from bjmath.rational.drawing import (
    STEPS_PER_ACTION,
    CardEnumerator,
    RankCounts,
    ScaledMean,
    round_too_long,
)
from bjmath.rational.rulebook import FinishedHand
from bjmath.rational.suits import chance_of_suits

FinishedHands = tuple[FinishedHand, ...]
Score = Callable[[Fraction], int]
"""What a round's net win counts for in a mean."""


def dealer_play(
    rules: Rules, enumerator: CardEnumerator, player_total: int, score: Callable[[int], int]
) -> Callable[[RankCounts, int, bool], ScaledMean]:
    """The mean `score` of the dealer's final total, from a shoe and two or more cards."""
    final_score = cache(score)

    def play(shoe: RankCounts, total: int, soft: bool) -> ScaledMean:
        if rulebook.dealer_stops(rules, total, soft, player_total):
            return final_score(total)
        return draw(shoe, total, soft)

    @cache
    def draw(shoe: RankCounts, total: int, soft: bool) -> ScaledMean:
        return enumerator.mean(
            shoe, lambda card, rest: play(rest, *rulebook.total_after(rules, total, soft, card))
        )

    return play


class Showdown:
    """The mean `score` of the net win, once the player has finished every hand."""

    def __init__(
        self, rules: Rules, enumerator: CardEnumerator, suits: Suits, score: Score
    ) -> None:
        self.rules, self.enumerator, self.suits, self.score = rules, enumerator, suits, score
        self.with_suits = cache(self._with_suits)
        self.dealer_against = cache(self._dealer_against)
        self.settle = cache(self._settle)

    def mean(self, dealer_cards: Cards, shoe: RankCounts, hands: FinishedHands) -> ScaledMean:
        """The mean over the suits that matter, and over the dealer's draws."""
        if any(hand.suited_bonuses for hand in hands):
            return self._over_suits(dealer_cards, shoe, hands)
        total, soft = rulebook.total_of(self.rules, dealer_cards)
        if rulebook.dealer_must_play(self.rules, dealer_cards, hands):
            return self.dealer_against(hands)(shoe, total, soft)
        return self.settle(hands, total, rulebook.is_blackjack(self.rules, dealer_cards))

    def _over_suits(
        self, dealer_cards: Cards, shoe: RankCounts, hands: FinishedHands
    ) -> ScaledMean:
        mean = 0
        for known, chance in self.with_suits(hands).items():
            self.enumerator.spend(1)
            if (value := self.mean(dealer_cards, shoe, known)) is None:
                return None
            share, remainder = divmod(value * chance.numerator, chance.denominator)
            if remainder:
                raise round_too_long()
            mean += share
        return mean

    def _with_suits(self, hands: FinishedHands) -> dict[FinishedHands, Fraction]:
        """What the hands can turn out to be when their suits are looked at, and how likely."""
        open_hands = [hand for hand in hands if hand.suited_bonuses]
        others = [hand for hand in hands if not hand.suited_bonuses]
        # Each hand has four chances of one suit, and its chance of mixed suits takes five more.
        self.enumerator.spend(STEPS_PER_ACTION * (2 * len(SUITS) + 1) ** len(open_hands))
        chances: dict[FinishedHands, Fraction] = defaultdict(Fraction)
        for suits in product((*SUITS, None), repeat=len(open_hands)):
            suited = tuple(zip(open_hands, suits, strict=True))
            if chance := chance_of_suits(suited, self.suits):
                known = sorted([*others, *map(rulebook.in_suit, open_hands, suits)])
                chances[tuple(known)] += chance
        return chances

    def _dealer_against(
        self, hands: FinishedHands
    ) -> Callable[[RankCounts, int, bool], ScaledMean]:
        # Only a dealer who chases the player reads the total, and then there is one hand.
        return dealer_play(
            self.rules,
            self.enumerator,
            hands[0].total,
            lambda total: self.settle(hands, total, False),
        )

    def _settle(self, hands: FinishedHands, total: int, blackjack: bool) -> int:
        self.enumerator.spend(STEPS_PER_ACTION)
        return self.score(rulebook.net_win(self.rules, hands, total, blackjack))
