"""Dealing the cards that settle a side bet, with their faces and suits, from a fresh shoe."""

from typing import Any

import numpy as np

from bjmath.runtime.jit import inline, kernel
from bjmath.simulation.kernels.hand_states import NO_CARDS
from bjmath.simulation.kernels.rule_tables import RuleTables
from bjmath.simulation.kernels.shuffling import RANK_BITS, ShoeInPlay, draw, reshuffle
from bjmath.simulation.kernels.suits import SuitPool, card_of_rank

LONGEST_DEALER_HAND = 17
"""That many aces, where an ace counts 1."""


@kernel
def deal_side_bet_cards(
    rules: RuleTables, shoe: ShoeInPlay, suits: SuitPool, to_dealer: bool, dealt: np.ndarray
) -> None:
    """Fill dealt[round, place] with cards plus 1, so that 0 is no card.

    With `to_dealer` a round's cards are the dealer's hand, and stop where the dealer stands.
    """
    for cards in dealt:
        reshuffle(shoe, 0)
        for rank in range(len(suits.taken)):
            suits.taken[rank] = 0
        dealer = np.int64(NO_CARDS)
        for place in range(len(cards)):
            card = _next_card(shoe, suits)
            cards[place] = card + 1
            if to_dealer:
                dealer = np.int64(rules.dealer_after[dealer, card & RANK_BITS])
                if not rules.dealer_draws[21, dealer]:
                    break


@inline
def _next_card(shoe: ShoeInPlay, suits: SuitPool) -> Any:
    card = draw(shoe)
    return card_of_rank(suits, card & RANK_BITS, shoe.state) if suits.in_use else card
