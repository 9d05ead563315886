"""The factors by which a split's other hands change the weight of one hand's cards.

Let M be the cards of one split hand and the dealer. The expected total of all the split's hands is
that one hand's value, with W(M) multiplied by

    sum over (a, j) of  c(a, j) * (pair cards left)_{a + 1} * (others left)_j / (left)_{a + 1 + j}

"Left" is after M, and (n)_k is the falling factorial. The other hands draw a more pair cards and j
cards of other ranks as their second cards, and the "+ 1" is the original pair's other card.
c(a, j) is the number of orders in which that can happen, times the number of the round's hands that
are of the kind in question. With a limit of s + 2 hands there are two cases:

- The round stops short of the limit, with a < s resplits. Its a + 2 hands are all UNPAIRED, and
  their second cards can come in Catalan(a + 1) orders.
- The limit is reached when j hands have their second card. That happens in C(s - 1 + j, j) orders,
  less the share j (j - 1) / (s (s + 1)) in which the round would have ended sooner. The remaining
  hands keep whatever they draw, so each may be of either kind.

For example, with no resplits (s = 0) both factors are 2 * (pair cards left) / (left). Every term is
positive, so nothing cancels.
"""

import numpy as np

from bjmath.model.errors import InputError
from bjmath.runtime.jit import inline, kernel

UNPAIRED, PAIRED = KINDS = range(2)
"""A split hand's second card is of another rank, or is a pair card that may not be split again."""

_NEGLIGIBLE = 1e-25  # Far below the rounding of a sum that starts near 1.
_LONGEST_SUM = 5_000
_HEADROOM = 1e290  # Keeps the probability of a thousand resplits within the range of a double.


def split_factors(
    classes: np.ndarray, pairs: np.ndarray, shoe: tuple[np.ndarray, float], most_hands: np.ndarray
) -> np.ndarray:
    """factors[UNPAIRED or PAIRED, class] for a split of pairs[class] to most_hands[pair].

    classes[class] is the size of M and its pair cards. `shoe` is its counts, and what a draw takes
    from one. Where `most_hands` is 0, so are the factors.
    """
    factors = np.zeros((2, len(classes)))
    if not _fill_factors(classes, pairs, *shoe, most_hands, factors):
        raise InputError(
            f"one rank is so near half of this shoe that over {_LONGEST_SUM:,} resplits matter: "
            "set a limit on splits, such as SPL3"
        )
    return factors


@kernel
def _fill_factors(
    classes: np.ndarray,
    pair_of: np.ndarray,
    counts: np.ndarray,
    one_card: float,
    most_hands: np.ndarray,
    factors: np.ndarray,
) -> bool:
    """Fill in the factors that are not 0, and return False if some sum is too long."""
    all_cards = 0.0
    for cards in counts:
        all_cards += cards
    for index in range(len(classes)):
        size, pairs_held = classes[index, 0], classes[index, 1]
        pairs, resplits = (
            counts[pair_of[index]] - one_card * pairs_held,
            most_hands[pair_of[index]] - 2,
        )
        others = all_cards - one_card * size - pairs
        if pairs > 0 and others >= 0 and pairs_held > 0 and resplits >= 0:
            partner = pairs / (pairs + others)
            unpaired, paired = _at_limit(pairs - one_card, others, one_card, resplits)
            unpaired += _below_limit(pairs - one_card, others, one_card, resplits)
            if np.isnan(unpaired):
                return False
            factors[UNPAIRED, index] = partner * unpaired
            factors[PAIRED, index] = partner * paired
    return True


@inline
def _chance_of(wanted: float, rest: float) -> float:
    """The probability that the next card is one of `wanted`; 0 once either count is overdrawn."""
    return wanted / (wanted + rest) if wanted > 0 and rest >= 0 else 0.0


@inline
def _below_limit(pairs: float, others: float, one_card: float, most_resplits: float) -> float:
    """The UNPAIRED factor's terms for rounds that stop short of the limit; NaN if too many."""
    total, resplits = 0.0, 0
    term = _chance_of(others, pairs)
    while resplits < most_resplits and term > _NEGLIGIBLE * total:
        total += (resplits + 2) * term
        # One more resplit takes a pair card and another card, and the next Catalan number.
        others -= one_card
        term *= _chance_of(pairs, others) * 2 * (2 * resplits + 3) / (resplits + 3)
        pairs -= one_card
        term *= _chance_of(others, pairs)
        resplits += 1
        if resplits > _LONGEST_SUM:
            return np.nan
    return total


@inline
def _at_limit(pairs: float, others: float, one_card: float, resplits: float) -> tuple[float, float]:
    """The UNPAIRED and PAIRED factors' terms for rounds that reach the limit."""
    if resplits == np.inf:
        return 0.0, 0.0
    term = _HEADROOM
    for _ in range(int(resplits)):
        term *= _chance_of(pairs, others)
        pairs -= one_card
    # The hand in question draws its second card before the limit is reached, or after. With `done`
    # hands finished by then, it is one of those or one of the other resplits + 2 - done. `term` has
    # C(resplits - 1 + done, done) orders; if the hand is one of the `done`, its card is already
    # among M, so it takes the term for done - 1, times done * the ratio of the two binomials.
    before, after = 0.0, (resplits + 2) * term
    for done in range(1, int(resplits) + 1):
        not_ended = 1 - done * (done - 1) / (resplits * (resplits + 1))
        before += not_ended * (resplits - 1 + done) * term
        term *= _chance_of(others, pairs) * (resplits - 1 + done) / done
        others -= one_card
        after += not_ended * (resplits + 2 - done) * term
    return (before + after) / _HEADROOM, after / _HEADROOM
