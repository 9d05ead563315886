"""The layout of the table of partial products that the terms of terms.py share.

The table's rows are, in order:

- the shoe's count n_r of each rank;
- a row of ones;
- the factor of each class;
- the single cards n_r - k, for the card of rank r that is drawn after k others of that rank;
- the partial products. Each is an earlier row, its parent, times one card or one class factor.
"""

import numpy as np

from bjmath.engine.hands import N_RANKS

ONES_ROW = N_RANKS
FIRST_CLASS_ROW = ONES_ROW + 1
_BY_CLASS = -1  # In place of a rank: the product is its parent times a class factor.


class PartialProducts:
    """The partial products of multisets[term, rank], ordered so that each follows its parent.

    A term asks for its products at positions[term], and a product takes the earliest position of
    any term that needs it. During the layout a product is known by a code, which has a digit for
    each rank's count and, above those, the row of its class or of ones.
    """

    def __init__(
        self, multisets: np.ndarray, classes: np.ndarray, low_ranks: int, positions: np.ndarray
    ) -> None:
        most = multisets.max(axis=0).astype(np.int64)
        self._digits = digits = np.cumprod([1, *(most + 1)])
        self._row_digit = row_digit = digits[-1]
        low = multisets[:, :low_ranks] @ digits[:low_ranks]
        low += (FIRST_CLASS_ROW + classes) * row_digit
        high = multisets[:, low_ranks:] @ digits[low_ranks:-1] + ONES_ROW * row_digit
        self._asked_for, positions = _earliest(np.concatenate([low, high]), np.tile(positions, 2))
        codes, positions = self._with_ancestors(self._asked_for, positions)
        in_order = np.argsort(positions, kind="stable")

        self.cards = np.argwhere(np.arange(most.max()) < most[:, None])
        """cards[single card] is its rank, and how many of that rank are drawn before it."""
        first_card_row = FIRST_CLASS_ROW + int(classes.max()) + 1
        first_product_row = first_card_row + len(self.cards)
        rows = first_product_row + np.append(np.argsort(in_order), 0)

        def row_of(code: np.ndarray) -> np.ndarray:
            has_cards = code % row_digit > 0
            return np.where(has_cards, rows[np.searchsorted(codes, code)], code // row_digit)

        parents, rank = self._parents(codes)
        card = (most.cumsum() - most)[rank] + self._count(codes, rank) - 1
        multiplier = np.where(rank == _BY_CLASS, codes // row_digit, first_card_row + card)
        self.factors = np.column_stack([row_of(parents), multiplier])[in_order]
        """factors[product] is the two rows that it is the product of."""
        self.positions = positions[in_order]
        self.n_rows = first_product_row + len(codes)
        self.low_rows, self.high_rows = row_of(low), row_of(high)
        """The rows of each term's two partial products."""

    def _with_ancestors(self, codes: np.ndarray, positions: np.ndarray) -> tuple[np.ndarray, ...]:
        found = []
        while (has_cards := codes % self._row_digit > 0).any():
            found.append((codes[has_cards], positions[has_cards]))
            codes, positions = _earliest(self._parents(codes[has_cards])[0], positions[has_cards])
        return _earliest(*map(np.concatenate, zip(*found, strict=True)))

    def _parents(self, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each product's parent, and the rank (or _BY_CLASS) that the parent is multiplied by.

        A parent keeps the class factor only if some term asks for it anyway, because a parent
        without one can serve every class.
        """
        classless = codes % self._row_digit + ONES_ROW * self._row_digit
        parents, by = classless.copy(), np.full(len(codes), _BY_CLASS)
        for rank, digit in enumerate(self._digits[:-1]):
            fits = self._count(codes, rank) > 0
            fits &= (codes == classless) | self._is_asked_for(codes - digit)
            parents[fits], by[fits] = codes[fits] - digit, rank
        return parents, by

    def _is_asked_for(self, codes: np.ndarray) -> np.ndarray:
        return self._asked_for.take(np.searchsorted(self._asked_for, codes), mode="clip") == codes

    def _count(self, codes: np.ndarray, rank: np.ndarray | int) -> np.ndarray:
        return codes % self._digits[rank + 1] // self._digits[rank]


def _earliest(codes: np.ndarray, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct codes, each with the least of its positions."""
    distinct, place = np.unique(codes, return_inverse=True)
    least = np.full(len(distinct), positions.max(initial=0))
    np.minimum.at(least, place, positions)
    return distinct, least
