"""Shoes known only by their count, as sources for the engine.

Such a shoe is the mixture of all shoes with that count. Its W(M) is the full shoe's, times

    P(count, with M set aside first) / P(count)

which depends only on how many of M's cards carry each tag. So the tags are the groups.
"""

from collections.abc import Callable, Iterator, Sequence
from math import perm

import numpy as np

from bjmath.engine.dealt import Groups, count_factors
from bjmath.engine.lattice import RANK_PIPS
from bjmath.engine.resplits import PAIRED, UNPAIRED
from bjmath.engine.siblings import Terms, in_pair_cards_only, sibling_terms
from bjmath.engine.source import Source, grouping
from bjmath.engine.standing import distinct_rows, lattice_plan
from bjmath.engine.tables import Tables
from bjmath.model.errors import InputError

_MOST_CANCELLATION = 1e4
_FACTORS_AT_A_TIME = 20_000_000


class _TaggedSource(Source):
    """A source whose groups are the tags of a counting system."""

    def __init__(self, counts: np.ndarray, tags: tuple[int, ...]) -> None:
        super().__init__(counts)
        self.tags = tags
        self.groups, self.tagged = group_by_tag(counts, tags)

    def split_factors(self, classes: np.ndarray, pair: int, most_hands: float) -> np.ndarray:
        pair_cards = float(self.counts[pair])
        both = [sibling_terms(most_hands, pair_cards, 1 - k, k) for k in (UNPAIRED, PAIRED)]
        return self._with_more_pair_cards(classes, pair, both)

    def sibling_factors(self, classes: np.ndarray, pair: int, terms: Terms) -> np.ndarray:
        return self._with_more_pair_cards(classes, pair, [terms])[0]

    def _with_more_pair_cards(
        self, classes: np.ndarray, pair: int, sums: list[Terms]
    ) -> np.ndarray:
        multiples = [pair_card_multiples(self.counts, pair, terms) for terms in sums]
        more = np.arange(1 + max(max(each, default=0) for each in multiples))
        by_tag, place = distinct_rows(classes[:, :-1])
        shifted = by_tag[:, None] + more[:, None] * grouping(self.groups)[pair]
        factors = self.factors(shifted.reshape(-1, by_tag.shape[1])).reshape(len(by_tag), -1)
        pairs_left = np.maximum(self.counts[pair] - classes[:, -1:] - more[:-1], 0) * self.unit
        drawn = np.column_stack([np.ones(len(classes)), pairs_left]).cumprod(axis=1)
        weights = np.array(
            [[float(each.get(k, 0)) for k in range(len(more))] for each in multiples]
        )
        return np.einsum("sk,ck->sc", weights, drawn * factors[place])


class CountedSource(_TaggedSource):
    """The shoe `counts`, after `dealt` cards of which only the running count is known."""

    def __init__(self, counts: np.ndarray, tags: tuple[int, ...], running: int, dealt: int) -> None:
        super().__init__(counts, tags)
        self._running, self._dealt = running, dealt
        self.size -= dealt

    @property
    def least_pips(self) -> float:
        return float(np.repeat(RANK_PIPS, self.counts)[: int(self.size)].sum())

    def whole_shoe(self) -> tuple[np.ndarray, np.ndarray]:
        tags_left = self.counts @ self.tags - self._running
        return np.array([np.ones_like(self.tags), self.tags]), np.array([self.size, tags_left])

    def without(self, dealt: np.ndarray) -> Source:
        return CountedSource(self.counts - dealt, self.tags, self._running, self._dealt)

    def factors(self, classes: np.ndarray) -> np.ndarray:
        with_none = np.pad(classes, ((1, 0), (0, 0)))
        count = range(self._running, self._running + 1)
        factors = count_factors(self.tagged, with_none, self._dealt, count, self.unit)[:, 0]
        return factors[1:] / factors[0]


class MixedSource(_TaggedSource):
    """Several depths and counts together. Its weights sum to their chance, not to 1.

    It is part of a model of a whole shoe, in which running out of cards is ignored.
    """

    def __init__(
        self, counts: np.ndarray, tags: tuple[int, ...], look_up: Callable[[np.ndarray], np.ndarray]
    ) -> None:
        super().__init__(counts, tags)
        self._look_up = look_up
        self.size = np.inf

    @property
    def least_pips(self) -> float:
        return np.inf

    def without(self, dealt: np.ndarray) -> Source:
        aside = dealt @ grouping(self.groups)
        source = MixedSource(self.counts - dealt, self.tags, lambda m: self._look_up(m + aside))
        source._count_in(self.unit)
        return source

    def factors(self, classes: np.ndarray) -> np.ndarray:
        return self._look_up(classes)


def mixed_sources(
    tables: Tables,
    counts: np.ndarray,
    tags: tuple[int, ...],
    depths: Sequence[int],
    shares: np.ndarray,
) -> Iterator[MixedSource]:
    """One source for each of shares[source, depth, running count], the counts from the lowest.

    It mixes each state with its share times the chance of that count at that depth.
    """
    groups, tagged = group_by_tag(counts, tags)
    classes = _all_classes(tables, counts, groups)
    digits = np.cumprod([1, *(classes.max(axis=0)[:-1] + 1)])
    codes, unit = classes @ digits, Source(counts).unit

    def look_up_in(factors: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        return lambda wanted: factors[np.searchsorted(codes, wanted @ digits)]

    at_a_time = max(_FACTORS_AT_A_TIME // len(classes), 1)
    for first in range(0, len(shares), at_a_time):
        some = shares[first : first + at_a_time]
        factors = np.zeros((len(some), len(classes)))
        for index, dealt in enumerate(depths):
            sources, used = (np.flatnonzero(some[:, index].any(axis=axis)) for axis in (1, 0))
            if len(used):
                span = slice(used[0], used[-1] + 1)
                by_count = count_factors(tagged, classes, dealt, tagged.counts[span], unit)
                for part in np.array_split(sources, 1 + len(sources) // 64):
                    factors[part] += some[part, index, span] @ by_count.T
        for row in factors:
            yield MixedSource(counts, tags, look_up_in(row.copy()))


def _all_classes(tables: Tables, counts: np.ndarray, groups: tuple[int, ...]) -> np.ndarray:
    """Every class whose factor an analysis asks for, sorted."""
    _, _, unsplit = lattice_plan(tables.dealer, groups)
    unsplit = np.concatenate([unsplit, grouping(groups), 0 * unsplit[:1]])
    most = np.ones(max(groups) + 1, int)
    for pair in tables.splittable:
        for kind in (UNPAIRED, PAIRED):
            terms = sibling_terms(tables.most_hands[pair], float(counts[pair]), 1 - kind, kind)
            more = max(pair_card_multiples(counts, pair, terms), default=0)
            most[groups[pair]] = max(most[groups[pair]], more)
    one_card = np.eye(len(most), dtype=int)
    shifted = [unsplit + k * one_card[g] for g, more in enumerate(most) for k in range(more + 1)]
    return distinct_rows(np.concatenate(shifted))[0]


def group_by_tag(counts: np.ndarray, tags: tuple[int, ...]) -> tuple[tuple[int, ...], Groups]:
    """Each rank's group, and the groups."""
    distinct = sorted(set(tags))
    groups = tuple(map(distinct.index, tags))
    return groups, Groups(tuple((counts @ grouping(groups)).tolist()), tuple(distinct))


def pair_card_multiples(counts: np.ndarray, pair: int, terms: Terms) -> dict[int, int]:
    """`in_pair_cards_only`, which has both signs: refused where they would cancel to noise."""
    multiples = in_pair_cards_only(terms, int(counts[pair]))
    held, size = int(counts[pair]), int(counts.sum())
    sizes = (abs(multiple) * perm(held, k) / perm(size, k) for k, multiple in multiples.items())
    if sum(sizes) > _MOST_CANCELLATION:
        raise InputError(
            "on a shoe known by its count, so high a limit on splits would lose precision: "
            "use SPL9 or lower"
        )
    return multiples
