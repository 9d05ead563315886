"""The probability of drawing given cards from a shoe, in whole numbers over a common denominator.

It is the probability of their values from the shoe as it stands, times that of their faces and
suits, given those values, from the decks less the cards that were named in full.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from math import lcm, perm, prod
from typing import NamedTuple

from bjmath.analysis.side_bets.scoring import Scores
from bjmath.model.cards import Cards
from bjmath.model.decks import TEN_FACES, Suits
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


def chances_given_values(scores: Scores, suits: Suits, spanish: bool) -> Ratios:
    """The sum of each of `scores.terms`, given that its values are drawn."""
    draw = perm if suits.decks else pow
    counted = [draw(suits.cards_in(pool, spanish), drawn) for pool, drawn in scores.draws]
    if suits.faces:
        return _chances_by_faces(scores, suits, counted)
    ways = counted.__getitem__
    # Values that the decks cannot supply are never drawn, so any denominator serves for them.
    out_of = [prod(map(ways, terms.out_of)) or 1 for terms in scores.terms]
    denominator = lcm(*set(out_of))
    numerators = [
        sum([n * prod(map(ways, draws)) for n, draws in terms.multiples]) * (denominator // own)
        for terms, own in zip(scores.terms, out_of, strict=True)
    ]
    return Ratios(numerators, denominator)


def _chances_by_faces(scores: Scores, suits: Suits, ways: list[int]) -> Ratios:
    """As `chances_given_values` where the tens' faces are known, given the ways of each draw."""
    chance_of_tens = cache(suits.chance_of_tens)

    def weight(draws: tuple[int, ...]) -> Fraction:
        of_tens = [at for at in draws if scores.draws[at][0][0][0] in TEN_FACES]
        tens = tuple(scores.draws[at][0] for at in of_tens for _ in range(scores.draws[at][1]))
        return chance_of_tens(tens) * prod(ways[at] for at in draws if at not in of_tens)

    chances = [
        sum((n * weight(draws) for n, draws in terms.multiples), Fraction(0))
        / (weight(terms.out_of) or 1)
        for terms in scores.terms
    ]
    denominator = lcm(*(chance.denominator for chance in chances))
    return Ratios([int(chance * denominator) for chance in chances], denominator)
