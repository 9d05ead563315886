"""The probability of each final total of the dealer, from any start."""

import numpy as np

from bjmath.engine.hands import (
    ACE_INDEX,
    COUNTS,
    N_RANKS,
    NO_CARDS,
    ONE_CARD,
    RANK_PIPS,
    SIZES,
    orders_when_drawing,
)
from bjmath.engine.rules.dealer import ANY_TARGET, DealerRule, is_natural
from bjmath.engine.rules.totals import totals_from_pips
from bjmath.engine.shoe_weights import ShoeWeights
from bjmath.model.answers import BLACKJACK, DealerOdds
from bjmath.model.cards import ACE, tally
from bjmath.model.questions import DealerQuestion, too_few_cards


def dealer_odds(question: DealerQuestion, shoe: ShoeWeights) -> DealerOdds:
    """Follow the dealer's draws down to the last card, so that the bust totals are told apart."""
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
    chances: dict[int | str, float] = {BLACKJACK: float(chance[blackjack].sum())}
    for end in np.unique(total[stands]).tolist():
        chances[end] = float(chance[stands & (total == end)].sum())
    return question.answer(chances)
