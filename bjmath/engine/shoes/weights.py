"""All that the engine asks of a shoe: the weight of a multiset of cards.

The weight W(M) is the probability of drawing the multiset M in one given order. It is the same for
every order:

    W(M) = factor(class of M) * product over ranks r of (n_r)_{M_r}

Here n_r is the shoe's number of cards of rank r, and (n)_k = n (n - 1) ... (n - k + 1). The ranks
fall into groups, and the *class* of M is how many of its cards are in each group. An ordinary shoe
of N cards has one group, so the class is the size of M and the factor is 1 / (N)_size. A shoe known
only by its count has a group for each tag (counted.py).
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from operator import mul

import numpy as np

from bjmath.engine.graph.hands import N_RANKS
from bjmath.engine.resplits.factors import KINDS, split_factors
from bjmath.engine.resplits.other_hands import (
    SplitHand,
    Terms,
    Which,
    other_hands_terms,
    require_few_resplits,
)

MOST_DRAWN = 128
"""No multiset whose weight is asked for has this many cards."""
_DRAWN_BEFORE = np.arange(-1.0, MOST_DRAWN - 1)


@dataclass(frozen=True, eq=False)
class SplitClasses:
    """The classes of the multisets that are weighed for some splits."""

    counts: np.ndarray
    """counts[class, group] has one more column than usual, which counts the pair's rank."""
    pairs: np.ndarray
    """pairs[class] is the rank that is split."""
    layouts: dict[int, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict)
    """What counted.py has worked out for them, which serves every shoe with the same groups."""

    @classmethod
    def of_pair(cls, counts: np.ndarray, pair: int) -> "SplitClasses":
        """The classes of one split."""
        return cls(counts.astype(np.int16), np.full(len(counts), pair))


class ShoeWeights:
    """The weights of an ordinary finite shoe with counts[rank], or of the infinite deck."""

    groups: tuple[int, ...] = (0,) * N_RANKS
    """Each rank's group."""
    is_ordinary = True
    """Whether the factor is 1 / (N)_size."""

    def __init__(self, counts: np.ndarray, infinite: bool = False) -> None:
        self.counts = counts
        """The most cards of each rank that can be drawn; for the infinite deck, proportions."""
        self.infinite = infinite
        cards = counts.tolist()
        self.size = np.inf if infinite else float(sum(cards))
        self.least_pips = np.inf if infinite else float(sum(map(mul, cards, count(1))))
        """The shoe holds at least this many pips."""
        self._scale_by(scale_for(sum(cards)))

    def _scale_by(self, scale: float) -> None:
        self.scale, self.one_card = scale, 0.0 if self.infinite else scale
        """What drawing a card takes from a scaled count."""
        self.scaled_counts, self.scaled_size = self.counts * scale, self.counts.sum() * scale
        self.falling, self._factor_by_size = falling_tables(self.scaled_counts, self.one_card)

    def whole_shoe_equations(self) -> tuple[np.ndarray, np.ndarray]:
        """(A, b), such that a multiset M within `counts` can be the whole shoe when A @ M == b."""
        return np.ones((1, N_RANKS)), np.array([self.size])

    def without(self, dealt: np.ndarray) -> "ShoeWeights":
        """The shoe once the multiset dealt[rank] has left it."""
        return self if self.infinite else ShoeWeights(self.counts - dealt)

    def weights(self, multisets: np.ndarray) -> np.ndarray:
        """W of each of multisets[row, rank]."""
        products = self.falling[np.arange(N_RANKS), multisets].prod(axis=1)
        return products * self.class_factors(multisets @ grouping(self.groups))

    def class_factors(self, classes: np.ndarray) -> np.ndarray:
        """The factor of each of classes[class, group]."""
        return self._factor_by_size[classes[:, 0]]

    def split_class_factors(
        self, classes: SplitClasses, most_hands: np.ndarray, which: Which
    ) -> np.ndarray:
        """factors[UNPAIRED or PAIRED, class] for one hand that stands for all that `which` names.

        Each split is to most_hands[pair]. The factor is 0 where that is, or with no pair card.
        """
        counts = classes.counts
        if which is Which.ANY and self.is_ordinary:
            shoe = self.scaled_counts, self.one_card
            others = split_factors(counts, classes.pairs, shoe, most_hands)
            return others * self.class_factors(counts)
        sums = {
            pair: [self.split_terms(pair, most_hands[pair], SplitHand(n, which)) for n in KINDS]
            for pair in np.flatnonzero(most_hands).tolist()
        }
        return self.other_hands_factors(classes, sums) * (counts[:, -1] > 0)

    def split_terms(self, pair: int, most_hands: float, *singled_out: SplitHand) -> Terms:
        """`other_hands_terms` for a split from this shoe."""
        pair_cards = np.inf if self.infinite else float(self.counts[pair])
        require_few_resplits(most_hands, pair_cards, self.counts[pair] / self.counts.sum())
        return other_hands_terms(most_hands, pair_cards, *singled_out)

    def other_hands_factors(
        self, classes: SplitClasses, sums: Mapping[int, Sequence[Terms]]
    ) -> np.ndarray:
        """factors[sum, class] for any sums[pair] of resplits/other_hands.py; 0 for other pairs."""
        factors = np.zeros((max(map(len, sums.values())), len(classes.pairs)))
        for pair, own_sums in sums.items():
            own = classes.pairs == pair
            factors[:, own] = [
                self._other_hands_factors(classes.counts[own], pair, terms) for terms in own_sums
            ]
        return factors

    def _other_hands_factors(self, classes: np.ndarray, pair: int, terms: Terms) -> np.ndarray:
        if not terms:
            return np.zeros(len(classes))
        left = self.scaled_size - self.one_card * classes[:, 0]
        pairs = self.scaled_counts[pair] - self.one_card * classes[:, 1]
        per_card = _reciprocal(left)[:, None]
        drawn = self.one_card * np.arange(max(term.pairs + term.others for term in terms))

        def falling(cards: np.ndarray) -> np.ndarray:
            shares = np.maximum(cards[:, None] - drawn, 0) * per_card
            return np.column_stack([np.ones(len(cards)), shares.clip(max=1)]).cumprod(axis=1)

        ways, n_pairs, n_others = zip(*terms, strict=True)
        chances = falling(pairs)[:, n_pairs] * falling(left - pairs)[:, n_others]
        chances *= _reciprocal(falling(left)[:, np.add(n_pairs, n_others)])
        return self.class_factors(classes) * (chances @ np.array(ways, float))


def grouping(groups: tuple[int, ...]) -> np.ndarray:
    """The matrix [rank, group] that turns a multiset into its class."""
    return np.eye(max(groups) + 1, dtype=np.int64)[list(groups)]


def scale_for(cards: float) -> float:
    """Scaling by a power of two keeps long products in range, and an exhausted rank at zero."""
    return 2.0 ** -int(cards).bit_length()


def falling_tables(
    counts: np.ndarray, one_card: float, most: int = MOST_DRAWN
) -> tuple[np.ndarray, np.ndarray]:
    """For scaled counts[..., rank]: (n_r)_k at [..., rank, k], and 1 / (N)_k at [..., k]."""
    cards = np.concatenate([counts, counts.sum(axis=-1, keepdims=True)], axis=-1)
    table = np.maximum(cards[..., None] - one_card * _DRAWN_BEFORE[:most], 0)
    table[..., 0] = 1
    np.multiply.accumulate(table, axis=-1, out=table)
    return np.ascontiguousarray(table[..., :-1, :]), _reciprocal(table[..., -1, :])


def _reciprocal(values: np.ndarray) -> np.ndarray:
    """1 / values, but 0 where more cards are drawn than there are."""
    return 1 / np.where(values > 1e-300, values, np.inf)
