"""How the dealer's hand ends, from any start: its total, its number of cards, or its values."""

from functools import lru_cache

import numpy as np

from bjmath.engine.dealer.hands import Played, first_two_cards, play_out
from bjmath.engine.graph.hands import (
    N_HANDS,
    ONE_CARD,
    RANK_PIPS,
    hand_of,
)
from bjmath.engine.rules.dealer import ANY_TARGET, DealerRule
from bjmath.engine.shoes.weights import ShoeWeights
from bjmath.model.answers import BLACKJACK, DealerOdds, DealerOddsByCards
from bjmath.model.cards import ACE, Cards, Known, tally
from bjmath.model.questions import too_few_cards
from bjmath.model.questions.dealer import DealerQuestion
from bjmath.model.rules import Rules


def dealer_odds(question: DealerQuestion, shoe: ShoeWeights) -> DealerOdds:
    """The probability of each final total."""
    chances: dict[int | str, float] = {BLACKJACK: 0.0}
    for (end, _), chance in _endings(question, shoe).items():
        chances[end] = chances.get(end, 0) + chance
    return question.answer(chances)


def dealer_odds_by_cards(question: DealerQuestion, shoe: ShoeWeights) -> DealerOddsByCards:
    """The probability of each final total with each number of cards."""
    return question.answer_by_cards(_endings(question, shoe))


def dealer_final_hands(rules: Rules) -> dict[Cards, int]:
    """Each hand that an H17 or S17 dealer can end on, and in how many orders it is dealt.

    A hand is its up-card, and then its other values from the lowest.
    """
    ups = RANK_PIPS.tolist()
    played = play_out(DealerRule.of(rules), ANY_TARGET, first_two_cards([Known((n,)) for n in ups]))
    counts, orders = played.hands.where(~played.draws)
    hands, ranks = np.nonzero(orders)
    return {
        (ups[up], *RANK_PIPS.repeat(rest).tolist()): int(ways)
        for up, rest, ways in zip(
            ranks, counts[hands] - ONE_CARD[ranks], orders[hands, ranks], strict=True
        )
    }


def _endings(question: DealerQuestion, shoe: ShoeWeights) -> dict[tuple[int | str, int], float]:
    """The probability of each (total, number of cards), before any peek."""
    rule = DealerRule.of(question.rules)
    held = question.cards or _cards_that_make(question.total, question.soft)
    target = question.player_total or ANY_TARGET
    played = _played_from(rule, target, Known(held, question.hole), not question.cards)
    shoe = shoe.without(np.array(tally(question.cards + question.seen)))
    drawn = played.hands.counts - np.array(tally(held), np.int8)
    chance = shoe.weights(drawn) * played.hands.orders[:, 0]
    has_no_card = drawn.sum(axis=1) == shoe.size
    if not chance.any() or np.any(chance[played.draws & has_no_card] > 0):
        raise too_few_cards("the dealer has finished")

    blackjack = played.is_natural & rule.natural_stands
    stands = ~played.draws & ~blackjack
    by_total_and_size = np.zeros((played.total.max() + 1, played.size.max() + 1))
    np.add.at(by_total_and_size, (played.total[stands], played.size[stands]), chance[stands])
    ends = np.argwhere(by_total_and_size).tolist()
    return {
        **{(end, n): float(by_total_and_size[end, n]) for end, n in ends},
        (BLACKJACK, 2): float(chance[blackjack].sum()),
    }


@lru_cache(maxsize=128)
def _played_from(rule: DealerRule, target: int, held: Known, is_total: bool) -> Played:
    if len(held.shown) == 1 and not is_total:
        return play_out(rule, target, first_two_cards([held]))
    start = 1.0 * (np.arange(N_HANDS) == hand_of(held.shown))
    # A starting total counts as three cards or more, so it is never part of a blackjack.
    return play_out(rule, target, start[:, None], more_cards=2 * is_total)


def _cards_that_make(total: int, soft: bool) -> Cards:
    """Any hand with this total."""
    if soft:
        return (ACE,) * (total - 10)
    return (2,) * (total // 2 - 1) + (2 + total % 2,)
