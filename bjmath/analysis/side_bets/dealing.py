"""The probability of drawing given cards from a shoe, in whole numbers over a common denominator.

It is the probability of their values from the shoe as it stands, times that of their faces and
suits, given those values, from the decks less the cards that were named in full.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from math import lcm, perm, prod
from typing import NamedTuple

from bjmath.analysis.side_bets.scoring import FACES_OF, Pool, Terms
from bjmath.model.cards import SUITS, Cards, TypedCard
from bjmath.model.decks import Decks, Suits
from bjmath.model.shoe import Shoe


class Ratios(NamedTuple):
    """Fractions with one denominator, since whole numbers add far faster than fractions do."""

    numerators: list[int]
    denominator: int


def chances_of_values(multisets: Sequence[Cards], shoe: Shoe) -> Ratios:
    """The probability of drawing each multiset of values in one order, from a shoe of known counts.

    The denominator is the number of ordered deals that are as long as the longest multiset.
    """
    size, longest = sum(shoe.counts), int(min(max(map(len, multisets)), shoe.size))
    step = 0 if shoe.is_infinite else 1
    rest = [prod(size - step * n for n in range(dealt, longest)) for dealt in range(longest + 1)]
    numerators = [
        ordered_ways(values, shoe.counts, step) * rest[min(len(values), longest)]
        for values in multisets
    ]
    return Ratios(numerators, rest[0])


def ordered_ways(values: Cards, counts: tuple[int, ...], step: int) -> int:
    """The ways to draw these sorted values in one order, if a draw takes `step` from its count."""
    ways, before, taken = 1, 0, 0
    for value in values:
        taken, before = taken + step if value == before else 0, value
        ways *= counts[value - 1] - taken
    return ways


def chances_given_values(all_terms: Sequence[Terms], suits: Suits, spanish: bool) -> Ratios:
    """The sum of each of `all_terms`, given that its values are drawn."""
    decks, gone = suits.decks or Decks(1, spanish), Counter(suits.gone)

    @cache
    def ways(pool: Pool, drawn: int) -> int:
        cards = sum(
            decks.copies_of(face) - gone[TypedCard(face, suit)]
            for face in pool[0]
            for suit in pool[1]
        )
        return perm(cards, drawn) if suits.decks else cards**drawn

    @cache
    def all_ways(values: Cards) -> int:
        # Values that the decks cannot supply are never drawn, so any denominator serves for them.
        return prod([ways((FACES_OF[v], SUITS), values.count(v)) for v in set(values)]) or 1

    denominator = lcm(*{all_ways(terms.values) for terms in all_terms})
    numerators = [
        sum([n * prod([ways(*draw) for draw in draws]) for n, draws in terms.multiples])
        * (denominator // all_ways(terms.values))
        for terms in all_terms
    ]
    return Ratios(numerators, denominator)
