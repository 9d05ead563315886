"""How the dealer's hand ends, from any start: its total, its number of cards, or its values."""

from collections import Counter

import numpy as np

from bjmath.engine.hands import (
    ACE_INDEX,
    COUNTS,
    N_RANKS,
    NO_CARDS,
    ONE_CARD,
    RANK_PIPS,
    SINGLES,
    SIZES,
    orders_when_drawing,
)
from bjmath.engine.rules.dealer import ANY_TARGET, DealerRule, is_natural
from bjmath.engine.rules.totals import totals_from_pips, totals_of
from bjmath.engine.shoe_weights import ShoeWeights
from bjmath.model.answers import BLACKJACK, DealerOdds, DealerOddsByCards
from bjmath.model.cards import ACE, Cards, tally
from bjmath.model.dealer_question import DealerQuestion
from bjmath.model.questions import too_few_cards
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
    rule = DealerRule.of(rules)
    draws = rule.draws(*totals_of(rule.aces, COUNTS), SIZES, ANY_TARGET)
    orders = orders_when_drawing(draws, SINGLES, np.eye(N_RANKS))
    drawing, ups = np.nonzero(orders * draws[:, None])
    counts = (COUNTS[drawing, None] + ONE_CARD).reshape(-1, N_RANKS)
    ends = ~rule.draws(*totals_of(rule.aces, counts), counts.sum(axis=1), ANY_TARGET)
    ways, ups = (each.repeat(N_RANKS)[ends] for each in (orders[drawing, ups], ups))
    found: Counter[Cards] = Counter()
    for up, rest, n in zip(ups.tolist(), counts[ends] - ONE_CARD[ups], ways.tolist(), strict=True):
        found[(up + 1, *RANK_PIPS.repeat(rest).tolist())] += int(n)
    return dict(found)


def _endings(question: DealerQuestion, shoe: ShoeWeights) -> dict[tuple[int | str, int], float]:
    """The probability of each (total, number of cards), before any peek.

    The dealer's draws are followed down to the last card, so that the bust totals are told apart.
    """
    rule, target = DealerRule.of(question.rules), question.player_total or ANY_TARGET
    cards = question.cards
    shoe = shoe.without(np.array(tally(cards + question.seen)))
    if cards:
        pips, aces, size = sum(cards), cards.count(ACE), len(cards)
    else:
        # Three cards or more, so that a starting total is never part of a blackjack.
        pips, aces, size = question.total - 10 * question.soft, int(question.soft), 3

    def after(drawn: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The total, softness and size of the dealer's hand with each of drawn[row, rank]."""
        totals = totals_from_pips(rule.aces, pips + drawn @ RANK_PIPS, aces + drawn[:, ACE_INDEX])
        return *totals, size + drawn.sum(axis=1)

    draws = rule.draws(*after(COUNTS), target)
    orders = orders_when_drawing(draws, np.array([NO_CARDS]), np.ones(1))
    drawing = np.flatnonzero(draws & (orders > 0))
    if np.any(shoe.weights(COUNTS[drawing[SIZES[drawing] == shoe.size]]) > 0):
        raise too_few_cards("the dealer has finished")

    if draws[NO_CARDS]:
        drawn = (COUNTS[drawing, None] + ONE_CARD).reshape(-1, N_RANKS)
        chance = shoe.weights(drawn) * orders[drawing].repeat(N_RANKS)
    else:
        drawn, chance = COUNTS[[NO_CARDS]], np.ones(1)
    total, soft, sizes = after(drawn)
    blackjack = is_natural(total, sizes) & rule.natural_stands
    stands = ~rule.draws(total, soft, sizes, target) & ~blackjack
    by_total_and_size = np.zeros((total.max() + 1, sizes.max() + 1))
    np.add.at(by_total_and_size, (total[stands], sizes[stands]), chance[stands])
    ends = np.argwhere(by_total_and_size).tolist()
    return {
        **{(end, n): float(by_total_and_size[end, n]) for end, n in ends},
        (BLACKJACK, 2): float(chance[blackjack].sum()),
    }
