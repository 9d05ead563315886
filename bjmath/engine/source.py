"""All that the engine asks of a shoe: W(M), the chance of drawing the multiset M in one order.

    W(M) = factor(class of M) * product over ranks r of (n_r)_{M_r}

The ranks fall into groups, and M's class is how many of its cards each group holds. A plain shoe
of N cards has one group, and its factor is 1 / (N)_{size of M}.
"""

import numpy as np

from bjmath.engine.lattice import N_RANKS, RANK_PIPS
from bjmath.engine.resplits import plain_split_factors
from bjmath.engine.siblings import Terms

MOST_DRAWN = 128
"""No multiset whose weight is asked for has this many cards."""


class Source:
    """A plain finite shoe, or the infinite deck."""

    groups: tuple[int, ...] = (0,) * N_RANKS
    """Each rank's group."""

    def __init__(self, counts: np.ndarray, infinite: bool = False) -> None:
        self.counts = counts
        """The most cards of each rank that can be drawn; for the infinite deck, proportions."""
        self.infinite = infinite
        self.size = np.inf if infinite else float(counts.sum())
        # Counting in units of a power of two keeps long products in range, and zeros exact.
        self._count_in(2.0 ** -int(counts.sum()).bit_length())

    def _count_in(self, unit: float) -> None:
        self.unit, self.cards = unit, self.counts * unit
        self.all_cards = self.cards.sum()
        self.step = 0.0 if self.infinite else unit
        falling = falling_factorials(np.append(self.cards, self.all_cards), self.step)
        self.falling, self._by_size = falling[:-1], reciprocal(falling[-1])

    @property
    def least_pips(self) -> float:
        """The shoe holds at least this many pips."""
        return np.inf if self.infinite else float(self.counts @ RANK_PIPS)

    def whole_shoe(self) -> tuple[np.ndarray, np.ndarray]:
        """(A, b): a multiset M within `counts` can be the whole shoe when A @ M == b."""
        return np.ones((1, N_RANKS)), np.array([self.size])

    def without(self, dealt: np.ndarray) -> "Source":
        return self if self.infinite else Source(self.counts - dealt)

    def factors(self, classes: np.ndarray) -> np.ndarray:
        """The factor of each class, given as a row of counts by group."""
        return self._by_size[classes[:, 0]]

    def split_factors(self, classes: np.ndarray, pair: int, most_hands: float) -> np.ndarray:
        """Factors for one of a split's hands, which account for the others: see resplits.py.

        The last column of `classes` counts the pair's rank.
        """
        shoe = (self.cards[pair], self.all_cards, self.step)
        return plain_split_factors(classes, self._by_size, shoe, float(most_hands))

    def sibling_factors(self, classes: np.ndarray, pair: int, terms: Terms) -> np.ndarray:
        """Like one row of `split_factors`, for any of the terms of siblings.py."""
        left = self.all_cards - self.step * classes[:, 0]
        pairs = self.cards[pair] - self.step * classes[:, 1]
        per_card = reciprocal(left)[:, None]
        drawn = self.step * np.arange(max(term.pairs + term.others for term in terms))

        def falling(cards: np.ndarray) -> np.ndarray:
            shares = np.maximum(cards[:, None] - drawn, 0) * per_card
            return np.column_stack([np.ones(len(cards)), shares.clip(max=1)]).cumprod(axis=1)

        ways, n_pairs, n_others = zip(*terms, strict=True)
        chances = falling(pairs)[:, n_pairs] * falling(left - pairs)[:, n_others]
        chances *= reciprocal(falling(left)[:, np.add(n_pairs, n_others)])
        return self._by_size[classes[:, 0]] * (chances @ np.array(ways, float))

    def weights(self, multisets: np.ndarray) -> np.ndarray:
        """W of each row of rank counts."""
        products = self.falling[np.arange(N_RANKS), multisets].prod(axis=1)
        return products * self.factors(multisets @ grouping(self.groups))


def grouping(groups: tuple[int, ...]) -> np.ndarray:
    """The matrix that turns counts by rank into counts by group."""
    return np.eye(max(groups) + 1, dtype=np.int64)[list(groups)]


def falling_factorials(cards: np.ndarray, step: float) -> np.ndarray:
    """table[i, k] = cards[i] * (cards[i] - step) * ..., with k factors."""
    table = np.ones((len(cards), MOST_DRAWN))
    table[:, 1:] = np.maximum(cards[:, None] - step * np.arange(MOST_DRAWN - 1), 0)
    return table.cumprod(axis=1)


def reciprocal(values: np.ndarray) -> np.ndarray:
    """1 / values, and 0 for more cards than there are."""
    return np.divide(1, values, out=np.zeros_like(values), where=values > 1e-300)
