"""The weights of a shoe that is known only by its count.

Such a shoe is the mixture of all the shoes with that count. Its W(M) is the full shoe's, times

    P(count, with M set aside first) / P(count)

The ratio depends only on how many of M's cards carry each tag. So the tags are the groups of
weights.py, the ratio goes into the class factor, and the rest of the engine is unchanged.
"""

from collections.abc import Callable, Mapping, Sequence
from math import perm

import numpy as np

from bjmath.engine.graph.hands import N_RANKS, RANK_PIPS, distinct_rows
from bjmath.engine.resplits.other_hands import Terms, in_pair_cards_only
from bjmath.engine.shoes.count_odds import TagGroups, count_factors
from bjmath.engine.shoes.weights import ShoeWeights, SplitClasses, grouping
from bjmath.model.errors import InputError
from bjmath.model.shoe import Shoe
from bjmath.runtime.jit import kernel

_MOST_CANCELLATION = 1e4


def weights_of(shoe: Shoe) -> ShoeWeights:
    """The weights of any shoe, whether its cards or only its count are known."""
    if shoe.count is None:
        return ShoeWeights(np.array(shoe.counts), shoe.is_infinite)
    system, running, dealt = shoe.count
    return CountedWeights(np.array(shoe.counts), system.whole_tags, running, dealt)


class _TaggedWeights(ShoeWeights):
    """Weights whose groups are the tags of a counting system."""

    is_ordinary = False

    def __init__(self, counts: np.ndarray, tags: tuple[int, ...]) -> None:
        super().__init__(counts)
        self.tags = tags
        self.groups, self.tag_groups = group_by_tag(counts, tags)

    def other_hands_factors(
        self, classes: SplitClasses, sums: Mapping[int, Sequence[Terms]]
    ) -> np.ndarray:
        """factors[sum, class], with the other hands' cards written as pair cards alone."""
        multiples = {
            (number, pair, more): multiple
            for pair, own_sums in sums.items()
            for number, terms in enumerate(own_sums)
            for more, multiple in pair_card_multiples(self.counts, pair, terms).items()
        }
        most = max((more for *_, more in multiples), default=0)
        times = np.zeros((max(map(len, sums.values())), N_RANKS, most + 1))
        for at, multiple in multiples.items():
            times[at] = multiple
        needed, place = self._with_more_pair_cards(classes, most)
        held = classes.pairs, classes.counts[:, -1]
        factors = self.class_factors(needed)
        return _add_multiples(times, factors, place, *held, self.scaled_counts, self.scale)

    def _with_more_pair_cards(
        self, classes: SplitClasses, most: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """The distinct classes with up to so many more, and place[class, more] among them."""
        if most not in classes.layouts:
            more = np.arange(most + 1)[:, None] * grouping(self.groups)[classes.pairs, None]
            shifted = classes.counts[:, None, :-1] + more.astype(np.int16)
            needed, place = distinct_rows(shifted.reshape(-1, shifted.shape[2]))
            classes.layouts[most] = needed.astype(int), place.reshape(-1, most + 1).astype("u4")
        return classes.layouts[most]


@kernel
def _add_multiples(
    times: np.ndarray,
    factors: np.ndarray,
    place: np.ndarray,
    pairs: np.ndarray,
    held: np.ndarray,
    counts: np.ndarray,
    one_card: float,
) -> np.ndarray:
    """total[sum, class] of times[sum, pair, k] * what k more pair cards multiply a weight by."""
    totals = np.empty((len(times), len(pairs)))
    for number in range(len(times)):
        for index, pair in enumerate(pairs):
            total, drawn, left = 0.0, 1.0, counts[pair] - one_card * held[index]
            for more in range(place.shape[1]):
                total += times[number, pair, more] * drawn * factors[place[index, more]]
                drawn *= max(left - one_card * more, 0.0)
            totals[number, index] = total
    return totals


class CountedWeights(_TaggedWeights):
    """The shoe counts[rank], after `dealt` cards of which only the running count is known."""

    def __init__(self, counts: np.ndarray, tags: tuple[int, ...], running: int, dealt: int) -> None:
        super().__init__(counts, tags)
        self._running, self._dealt = running, dealt
        self.size -= dealt
        self.least_pips = float(np.repeat(RANK_PIPS, counts)[: int(self.size)].sum())

    def whole_shoe_equations(self) -> tuple[np.ndarray, np.ndarray]:
        tags_left = self.counts @ self.tags - self._running
        return np.array([np.ones_like(self.tags), self.tags]), np.array([self.size, tags_left])

    def without(self, dealt: np.ndarray) -> ShoeWeights:
        return CountedWeights(self.counts - dealt, self.tags, self._running, self._dealt)

    def class_factors(self, classes: np.ndarray) -> np.ndarray:
        with_empty_class = np.pad(classes, ((1, 0), (0, 0)))
        count = np.array([self._running])
        factors = count_factors(self.tag_groups, with_empty_class, self._dealt, count, self.scale)
        return factors[1:, 0] / factors[0, 0]


class MixedWeights(_TaggedWeights):
    """Several depths and counts together. The weights sum to their probability, not to 1.

    `look_up` gives the factors of classes[class, group]. A mixture is part of a model of a whole
    shoe, in which running out of cards is ignored.
    """

    def __init__(
        self, counts: np.ndarray, tags: tuple[int, ...], look_up: Callable[[np.ndarray], np.ndarray]
    ) -> None:
        super().__init__(counts, tags)
        self._look_up = look_up
        self.size = self.least_pips = np.inf

    def without(self, dealt: np.ndarray) -> ShoeWeights:
        aside = dealt @ grouping(self.groups)
        rest = MixedWeights(
            self.counts - dealt, self.tags, lambda each: self._look_up(each + aside)
        )
        rest._scale_by(self.scale)
        return rest

    def class_factors(self, classes: np.ndarray) -> np.ndarray:
        return self._look_up(classes)


def group_by_tag(counts: np.ndarray, tags: tuple[int, ...]) -> tuple[tuple[int, ...], TagGroups]:
    """Each rank's group, and the groups."""
    distinct = sorted(set(tags))
    groups = tuple(map(distinct.index, tags))
    return groups, TagGroups(tuple((counts @ grouping(groups)).tolist()), tuple(distinct))


def pair_card_multiples(counts: np.ndarray, pair: int, terms: Terms) -> dict[int, int]:
    """`in_pair_cards_only`, refused where its terms of both signs would cancel to noise."""
    multiples = in_pair_cards_only(terms, int(counts[pair]))
    held, size = int(counts[pair]), int(counts.sum())
    sizes = (abs(multiple) * perm(held, k) / perm(size, k) for k, multiple in multiples.items())
    if sum(sizes) > _MOST_CANCELLATION:
        raise InputError(
            "on a shoe known by its count, so high a limit on splits would lose precision: "
            "use SPL9 or lower"
        )
    return multiples
