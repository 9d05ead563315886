"""The layout of the table of products that the sums of products.py read.

Its rows are the n_r, a row of ones, the class factors, the single cards n_r - k, and then the
halves. Each half is an earlier row times one more card, or times its class's factor.
"""

import numpy as np

from bjmath.engine.lattice import N_RANKS

ONES_ROW = N_RANKS
FIRST_CLASS_ROW = ONES_ROW + 1
_CLASS = -1


class Halves:
    """Both halves of each multiset, and all that they grow from, in order of their turns.

    A half takes the earliest turn of any multiset that needs it. While it is laid out, it is known
    by a code that has a digit for each rank, and above them the row of its class or of ones.
    """

    def __init__(
        self, multisets: np.ndarray, classes: np.ndarray, low_ranks: int, turns: np.ndarray
    ) -> None:
        most = multisets.max(axis=0).astype(np.int64)
        self._digits = digits = np.cumprod([1, *(most + 1)])
        self._root = root = digits[-1]
        low = multisets[:, :low_ranks] @ digits[:low_ranks] + (FIRST_CLASS_ROW + classes) * root
        high = multisets[:, low_ranks:] @ digits[low_ranks:-1] + ONES_ROW * root
        self._asked_for, turns = _earliest(np.concatenate([low, high]), np.tile(turns, 2))
        codes, turns = self._with_forebears(self._asked_for, turns)
        in_order = np.argsort(turns, kind="stable")

        self.cards = np.argwhere(np.arange(most.max()) < most[:, None])
        """For each row of one card: its rank, and how many of that rank are drawn before it."""
        first_card_row = FIRST_CLASS_ROW + int(classes.max()) + 1
        first_half_row = first_card_row + len(self.cards)
        rows = first_half_row + np.append(np.argsort(in_order), 0)

        def row_of(half: np.ndarray) -> np.ndarray:
            return np.where(half % root, rows[np.searchsorted(codes, half)], half // root)

        parents, rank = self._parents(codes)
        card = (most.cumsum() - most)[rank] + self._count(codes, rank) - 1
        times = np.where(rank == _CLASS, codes // root, first_card_row + card)
        self.factors = np.column_stack([row_of(parents), times])[in_order]
        """For each half, the two rows that it is the product of."""
        self.turns, self.rows = turns[in_order], first_half_row + len(codes)
        self.lows, self.highs = row_of(low), row_of(high)

    def _with_forebears(self, codes: np.ndarray, turns: np.ndarray) -> tuple[np.ndarray, ...]:
        found = []
        while (has_cards := codes % self._root > 0).any():
            found.append((codes[has_cards], turns[has_cards]))
            codes, turns = _earliest(self._parents(codes[has_cards])[0], turns[has_cards])
        return _earliest(*map(np.concatenate, zip(*found, strict=True)))

    def _parents(self, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """What each half grows from, and by which rank or by _CLASS.

        It keeps its class only if that parent is asked for anyway, since parents with no class
        serve every class.
        """
        plain = codes % self._root + ONES_ROW * self._root
        parents, by = plain.copy(), np.full(len(codes), _CLASS)
        for rank, digit in enumerate(self._digits[:-1]):
            grows = self._count(codes, rank) > 0
            grows &= (codes == plain) | self._is_asked_for(codes - digit)
            parents[grows], by[grows] = codes[grows] - digit, rank
        return parents, by

    def _is_asked_for(self, codes: np.ndarray) -> np.ndarray:
        return self._asked_for.take(np.searchsorted(self._asked_for, codes), mode="clip") == codes

    def _count(self, codes: np.ndarray, rank: np.ndarray | int) -> np.ndarray:
        return codes % self._digits[rank + 1] // self._digits[rank]


def _earliest(codes: np.ndarray, turns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct codes, each with the least of its turns."""
    distinct, place = np.unique(codes, return_inverse=True)
    least = np.full(len(distinct), turns.max(initial=0))
    np.minimum.at(least, place, turns)
    return distinct, least
