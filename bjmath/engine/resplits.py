"""How the other hands of a split change the weight of one hand's cards.

Under a fixed strategy the other hands' hit cards can be ignored. Only their second cards matter,
and only as "pair card" or not, since those decide how many hands there are. So the sum of all the
hands' values is one hand's value, with W(M) multiplied by

    sum over (a, j) of  c(a, j) * (pair cards left)_{a + 1} * (others left)_j / (left)_{a + 1 + j}

where "left" is after M, and c counts the ways for the other hands to draw a pair cards and j
others. (The one pair card more is the first split's.) With a limit of s + 2 hands:

- a < s resplits and no more: the a + 2 hands can come in Catalan(a + 1) orders.
- The limit is reached after j hands have their second card, in C(s - 1 + j, j) orders less the
  share j (j - 1) / (s (s + 1)) that ends sooner. The remaining hands keep whatever they draw.

There are two factors: for a hand whose second card is another rank, and for a pair that the limit
keeps whole. Every term is positive.
"""

import numpy as np

from bjmath.runtime.jit import inline, kernel

UNPAIRED, PAIRED = 0, 1
_NEGLIGIBLE = 1e-25  # far below the rounding of a sum that starts near 1
_HEADROOM = 1e290  # lets the chance of a thousand resplits stay in range


@kernel
def plain_split_factors(
    classes: np.ndarray, by_size: np.ndarray, shoe: tuple[float, float, float], most_hands: float
) -> np.ndarray:
    """factors[UNPAIRED or PAIRED, class], for classes given as (size, pair cards)."""
    pair_cards, all_cards, step = shoe
    factors = np.zeros((2, len(classes)))
    for index in range(len(classes)):
        size, pairs_held = classes[index, 0], classes[index, 1]
        pairs = pair_cards - step * pairs_held
        others = all_cards - step * size - pairs
        if pairs > 0 and others >= 0:
            first_split = by_size[size] * pairs / (pairs + others)
            unpaired, paired = _at_limit(pairs - step, others, step, most_hands - 2)
            unpaired += _below_limit(pairs - step, others, step, most_hands - 2)
            factors[UNPAIRED, index] = first_split * unpaired
            factors[PAIRED, index] = first_split * paired
    return factors


@inline
def _share(kind: float, rest: float) -> float:
    """The chance that the next card is one of `kind`; 0 once either has been overdrawn."""
    return kind / (kind + rest) if kind > 0 and rest >= 0 else 0.0


@inline
def _below_limit(pairs: float, others: float, step: float, most_resplits: float) -> float:
    total, resplits = 0.0, 0
    ways = _share(others, pairs)
    while resplits < most_resplits and ways > _NEGLIGIBLE * total:
        total += (resplits + 2) * ways
        others -= step
        ways *= _share(pairs, others) * 2 * (2 * resplits + 3) / (resplits + 3)
        pairs -= step
        ways *= _share(others, pairs)
        resplits += 1
    return total


@inline
def _at_limit(pairs: float, others: float, step: float, resplits: float) -> tuple[float, float]:
    if resplits == np.inf:
        return 0.0, 0.0
    ways = _HEADROOM
    for _ in range(int(resplits)):
        ways *= _share(pairs, others)
        pairs -= step
    earlier, later = 0.0, (resplits + 2) * ways
    for done in range(1, int(resplits) + 1):
        unfinished = 1 - done * (done - 1) / (resplits * (resplits + 1))
        earlier += unfinished * (resplits - 1 + done) * ways
        ways *= _share(others, pairs) * (resplits - 1 + done) / done
        others -= step
        later += unfinished * (resplits + 2 - done) * ways
    return (earlier + later) / _HEADROOM, later / _HEADROOM
