"""Insurance: half a bet, at 2 to 1, that the hole card under an ace is a ten."""

import numpy as np

from bjmath.engine.graph.hands import (
    ACE_INDEX,
    COUNTS,
    ONE_CARD,
    OPENING_ORDERS,
    OPENINGS,
    TEN_INDEX,
)
from bjmath.engine.shoes.weights import ShoeWeights
from bjmath.model.cards import TEN, Cards, tally
from bjmath.model.rules import Rules


def insurance_ev(shoe: ShoeWeights, seen: Cards, hole: Cards = ()) -> float:
    """The EV of a unit of insurance once `seen` are out, if the hole card is among any `hole`."""
    gain, offered = gains_by_hand(shoe.without(np.array(tally(seen))), 0 * ONE_CARD[:1], hole)
    return float(2 * gain[0] / offered[0])


def gains_by_hand(
    shoe: ShoeWeights, seen: np.ndarray, hole: Cards = ()
) -> tuple[np.ndarray, np.ndarray]:
    """What insuring is worth beside each of seen[row, rank], and the weight of those deals."""
    offered = (
        sum(shoe.weights(seen + ONE_CARD[n - 1]) for n in hole) if hole else shoe.weights(seen)
    )
    paid = shoe.weights(seen + ONE_CARD[TEN_INDEX]) * (not hole or TEN in hole)
    return (3 * paid - offered) / 2, np.asarray(offered)


def worth_of_insuring(rules: Rules, shoe: ShoeWeights, first_card: int = 0) -> float:
    """What insuring wherever it gains adds to the EV of the rounds with any `first_card`."""
    cards, orders = COUNTS[OPENINGS], OPENING_ORDERS
    if first_card:
        cards, orders = ONE_CARD + ONE_CARD[first_card - 1], np.ones(len(ONE_CARD))
    elif rules.switch:
        cards = (cards[:, None] + cards).reshape(-1, cards.shape[1])
        orders = np.outer(orders, orders).ravel()
    with_tens = next((group for group in rules.hole_groups if TEN in group), ())
    gains, _ = gains_by_hand(shoe, cards + ONE_CARD[ACE_INDEX], with_tens)
    return float(orders @ gains.clip(min=0))
