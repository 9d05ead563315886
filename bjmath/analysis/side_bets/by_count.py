"""The probability of drawing values from a shoe known by its count, in whole numbers.

The ways to deal d cards with the count r are the coefficient of x^d y^r in the product, over the
shoe's cards, of (1 + x y^tag). To set a card aside is to divide by its factor. The polynomial is
kept as a row for each d, and a row as one large integer with a digit for each r.

The engine finds the same probabilities much faster, but as floats.
"""

from collections.abc import Sequence
from itertools import accumulate
from math import comb, perm

from bjmath.analysis.side_bets.dealing import Ratios, ordered_ways
from bjmath.model.cards import Cards
from bjmath.model.counts import KnownCount
from bjmath.model.errors import TooLargeError

_MOST_BIT_STEPS = 10**11


def chances_by_count(
    multisets: Sequence[Cards], counts: tuple[int, ...], count: KnownCount
) -> Ratios:
    """As `chances_of_values`, once the cards of `count` have been dealt from `counts`."""
    lowest, size = min(count.system.whole_tags), sum(counts)
    tags = [tag - lowest for tag in count.system.whole_tags]
    running, left = count.whole_running - lowest * count.dealt, size - count.dealt
    digit = comb(size, min(count.dealt, size // 2)).bit_length()
    mask = (1 << digit * (running + 1)) - 1

    classes = [tuple(sorted(tags[value - 1] for value in values)) for values in multisets]
    asides = sorted({each[:n] for each in classes for n in range(1, len(each) + 1)})
    if (size + len(asides)) * count.dealt * mask.bit_length() > _MOST_BIT_STEPS:
        raise TooLargeError("fractions for this count would take too long: use floating point")

    rows = [1] + [0] * count.dealt
    for tag, cards in zip(tags, counts, strict=True):
        for _ in range(cards):
            shifted = [0, *(row << tag * digit for row in rows[:-1])]
            rows = [(row + more) & mask for row, more in zip(rows, shifted, strict=True)]

    def divided(rows: list[int], tag: int) -> list[int]:
        return list(accumulate(rows, lambda above, row: (row - (above << tag * digit)) & mask))

    # In sorted order, each class is one card more than a class that is still on the stack.
    stack = [rows]
    deals: dict[tuple[int, ...], int] = {(): rows[-1] >> running * digit}
    for aside in asides:
        stack[len(aside) :] = [divided(stack[len(aside) - 1], aside[-1])]
        deals[aside] = stack[-1][-1] >> running * digit

    longest = min(max(map(len, multisets)), left)
    rest = [perm(left - drawn, longest - drawn) for drawn in range(longest + 1)]
    numerators = [
        ordered_ways(values, counts, 1) * deals[aside] * rest[len(values)]
        if len(values) <= left
        else 0
        for values, aside in zip(multisets, classes, strict=True)
    ]
    return Ratios(numerators, deals[()] * rest[0])
