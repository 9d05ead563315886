"""Mixtures of the depths and running counts that a shoe passes through as it is dealt."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from bjmath.engine.counted.chances import count_factors
from bjmath.engine.counted.weights import MixedWeights, group_by_tag, pair_card_multiples
from bjmath.engine.dealer.plans import plan_for_all_hands
from bjmath.engine.hands import distinct_rows, place_values
from bjmath.engine.resplits.other_hands import other_hands_terms
from bjmath.engine.rules.compiling import CompiledRules
from bjmath.engine.shoe_weights import ShoeWeights, grouping
from bjmath.engine.splits.starts import split_starts

_FACTORS_AT_A_TIME = 20_000_000


def mixtures(
    views: Sequence[CompiledRules],
    counts: np.ndarray,
    tags: tuple[int, ...],
    depths: Sequence[int],
    shares: np.ndarray,
) -> Iterator[MixedWeights]:
    """The weights for each of shares[mixture, depth, running count], the counts from the lowest.

    Each depth and count enters with its share times the probability of that count at that depth.
    """
    groups, tag_groups = group_by_tag(counts, tags)
    classes = _all_classes(views, counts, groups)
    digits = place_values(classes.max(axis=0))
    codes, scale = classes @ digits, ShoeWeights(counts).scale

    def look_up_in(factors: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        return lambda wanted: factors[np.searchsorted(codes, wanted @ digits)]

    at_a_time = max(_FACTORS_AT_A_TIME // len(classes), 1)
    for first in range(0, len(shares), at_a_time):
        some = shares[first : first + at_a_time]
        factors = np.zeros((len(some), len(classes)))
        for index, dealt in enumerate(depths):
            members, used = (np.flatnonzero(some[:, index].any(axis=axis)) for axis in (1, 0))
            if len(used):
                span = slice(used[0], used[-1] + 1)
                running = tag_groups.running_counts[span]
                by_count = count_factors(tag_groups, classes, dealt, running, scale)
                for part in np.array_split(members, 1 + len(members) // 64):
                    factors[part] += some[part, index, span] @ by_count.T
        for row in factors:
            yield MixedWeights(counts, tags, look_up_in(row.copy()))


def _all_classes(
    views: Sequence[CompiledRules], counts: np.ndarray, groups: tuple[int, ...]
) -> np.ndarray:
    """Every class whose factor the engine can ask for, sorted."""
    rules, one_rank = views[0], grouping(groups)
    in_views = [plan_for_all_hands(view.dealer, groups).classes[:, :-1] for view in views]
    unsplit = np.concatenate([*in_views, one_rank, 0 * one_rank[:1]])
    most = np.ones(max(groups) + 1, int)
    for pair in rules.splittable:
        for hand in split_starts(rules, pair):
            terms = other_hands_terms(rules.most_hands[pair], float(counts[pair]), hand)
            more = max(pair_card_multiples(counts, pair, terms), default=0)
            most[groups[pair]] = max(most[groups[pair]], more)
    one_card = np.eye(len(most), dtype=int)
    shifted = [unsplit + k * one_card[g] for g, more in enumerate(most) for k in range(more + 1)]
    classes = distinct_rows(np.concatenate(shifted))[0]
    for _ in range(2 * rules.has_two_hands):  # The other hand's cards are set aside as well.
        classes = distinct_rows(np.concatenate([classes, *(classes + card for card in one_card)]))[
            0
        ]
    return classes
