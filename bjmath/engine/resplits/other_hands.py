"""The second cards of a split's other hands, when any number of its hands are looked at together.

This is the argument of factors.py in a general form. Some of the split's hands are singled out,
each UNPAIRED or PAIRED: one for an expectation, two for the variance. The rest come down to a list
of terms, each a number of ways to draw so many pair cards and so many cards of other ranks.
"""

from collections import Counter
from functools import lru_cache
from math import comb, perm
from typing import NamedTuple

from bjmath.engine.resplits.factors import PAIRED, UNPAIRED
from bjmath.model.errors import InputError

MOST_RESPLITS = 400


class Term(NamedTuple):
    """In `ways` ways, the other hands take `pairs` pair cards and `others` of other ranks."""

    ways: int
    pairs: int
    others: int


Terms = tuple[Term, ...]


@lru_cache(maxsize=256)
def other_hands_terms(most_hands: float, pair_cards: float, *kinds: int) -> Terms:
    """The terms when hands of these `kinds` are singled out in order.

    The shoe has at most `pair_cards`. Each other hand's own first card counts among the `pairs`.
    """
    unpaired, paired, limit = kinds.count(UNPAIRED), kinds.count(PAIRED), most_hands - 2
    terms = []
    for resplits in range(0 if paired else int(min(limit, pair_cards - 1, MOST_RESPLITS))):
        hands = resplits + 2
        orders = comb(2 * hands - 2, hands - 1) // hands
        terms.append(Term(orders * perm(hands, unpaired), hands - len(kinds), hands - unpaired))
    if limit <= min(pair_cards - 2, MOST_RESPLITS):
        hands = int(most_hands)
        for done, orders in enumerate(orders_to_limit(hands)):
            # `early` of the unpaired hands are among those that drew before the limit was reached.
            for early in range(unpaired + 1):
                ways = comb(unpaired, early) * perm(done, early)
                ways *= perm(hands - done, len(kinds) - early)
                terms.append(Term(orders * ways, hands - len(kinds), done - early))
    return tuple(term for term in terms if term.ways)


def orders_to_limit(hands: int) -> list[int]:
    """The orders in which the limit is reached, by the hands that have a second card by then."""
    resplits = hands - 2
    if resplits == 0:
        return [1]
    return [
        comb(resplits - 1 + done, done) - comb(resplits - 1 + done, resplits + 1)
        for done in range(resplits + 1)
    ]


def require_few_resplits(most_hands: float, pair_cards: float, share: float) -> None:
    """Refuse a split whose rounds of over MOST_RESPLITS resplits are not lost in rounding.

    `share` is the pair's rank as a share of the shoe.
    """
    if min(most_hands, pair_cards) - 2 > MOST_RESPLITS and share > 0.33:
        raise InputError(
            f"this shoe is so rich in one rank that over {MOST_RESPLITS} resplits matter: "
            "set a lower limit on splits"
        )


@lru_cache(maxsize=256)
def in_pair_cards_only(terms: Terms, pair_cards: int) -> dict[int, int]:
    """The same sum as {k: the multiple of W(M plus k pair cards)}.

    A card of another rank is any card less a pair card, and drawing any card changes no weight.
    """
    multiples: Counter[int] = Counter()
    for ways, pairs, others in terms:
        for more in range(min(others, pair_cards - pairs) + 1):
            multiples[pairs + more] += (-1) ** more * comb(others, more) * ways
    return {pairs: multiple for pairs, multiple in multiples.items() if multiple}
