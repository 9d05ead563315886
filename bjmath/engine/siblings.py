"""The other hands of a split, for any number of hands looked at together and for any source.

This is the argument of resplits.py in general form. Some of a split's hands are singled out, each
UNPAIRED or PAIRED, and the rest come down to a list of terms: in how many ways they draw `pairs`
more pair cards and `others` cards of other ranks.
"""

from collections import Counter
from functools import lru_cache
from math import comb, perm
from typing import NamedTuple

from bjmath.model.errors import InputError

MOST_RESPLITS = 400


class Term(NamedTuple):
    ways: int
    pairs: int
    others: int


Terms = tuple[Term, ...]


@lru_cache(maxsize=256)
def sibling_terms(most_hands: float, pair_cards: float, unpaired: int, paired: int) -> Terms:
    """The terms for hands singled out in a given order, from a shoe with `pair_cards` at most.

    Where one hand is singled out, the first split's other card counts among the `pairs`.
    """
    singled_out, limit = unpaired + paired, most_hands - 2
    terms = []
    for resplits in range(0 if paired else int(min(limit, pair_cards - 1, MOST_RESPLITS))):
        hands = resplits + 2
        orders = comb(2 * hands - 2, hands - 1) // hands
        terms.append(Term(orders * perm(hands, unpaired), hands - singled_out, hands - unpaired))
    if limit <= min(pair_cards - 2, MOST_RESPLITS):
        hands = int(most_hands)
        for done, orders in enumerate(orders_to_limit(hands)):
            # `early` of the unpaired hands are among those that drew before the limit was met.
            for early in range(unpaired + 1):
                ways = comb(unpaired, early) * perm(done, early)
                ways *= perm(hands - done, singled_out - early)
                terms.append(Term(orders * ways, hands - singled_out, done - early))
    return tuple(term for term in terms if term.ways)


def orders_to_limit(hands: int) -> list[int]:
    """The orders in which the limit is met, by how many hands have their second card by then."""
    resplits = hands - 2
    if resplits == 0:
        return [1]
    return [
        comb(resplits - 1 + done, done) - comb(resplits - 1 + done, resplits + 1)
        for done in range(resplits + 1)
    ]


def require_few_resplits(most_hands: float, pair_cards: float, share: float) -> None:
    """Refuse a split whose rounds of over MOST_RESPLITS resplits are not lost in rounding."""
    if min(most_hands, pair_cards) - 2 > MOST_RESPLITS and share > 0.33:
        raise InputError(
            f"this shoe is so rich in one rank that over {MOST_RESPLITS} resplits matter: "
            "set a lower limit on splits"
        )


@lru_cache(maxsize=256)
def in_pair_cards_only(terms: Terms, pair_cards: int) -> dict[int, int]:
    """The same sum as {k: multiple of W(M plus k pair cards)}, by "other" = "any" less "pair"."""
    multiples: Counter[int] = Counter()
    for ways, pairs, others in terms:
        for more in range(min(others, pair_cards - pairs) + 1):
            multiples[pairs + more] += (-1) ** more * comb(others, more) * ways
    return {pairs: multiple for pairs, multiple in multiples.items() if multiple}
