"""Mixtures of the depths and running counts that a shoe passes through as it is dealt."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from bjmath.engine.dealer.plans import plan_for_all_hands
from bjmath.engine.graph.hands import COUNTS, distinct_rows, place_values
from bjmath.engine.resplits.other_hands import other_hands_terms
from bjmath.engine.rules.compiling import CompiledRules
from bjmath.engine.shoes.count_odds import count_factors
from bjmath.engine.shoes.counted import MixedWeights, group_by_tag, pair_card_multiples
from bjmath.engine.shoes.weights import ShoeWeights, grouping
from bjmath.engine.splits.shared_loss import UPS_OF_BLACKJACK
from bjmath.engine.splits.starts import split_starts
from bjmath.model.errors import InputError

_FACTORS_AT_A_TIME = 20_000_000
_MOST_CLASS_ENTRIES = 80_000_000  # This holds an analysis under 2 GB; Halves needs a twentieth.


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
        # A class that is not listed is only asked for to be multiplied by 0.
        return lambda wanted: factors.take(np.searchsorted(codes, wanted @ digits), mode="clip")

    at_a_time = max(_FACTORS_AT_A_TIME // len(classes), 1)
    for first in range(0, len(shares), at_a_time):
        some = shares[first : first + at_a_time]
        factors = np.zeros((len(some), len(classes)))
        for index, dealt in enumerate(depths):
            used = np.flatnonzero(some[:, index].any(axis=0))
            if len(used):
                running = tag_groups.running_counts[0] + used
                by_count = count_factors(tag_groups, classes, dealt, running, scale)
                factors += some[:, index, used] @ by_count.T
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
    pair_cards = [k * one_card[group] for group, more in enumerate(most) for k in range(more + 1)]
    classes = _with_each(distinct_rows(unsplit)[0], distinct_rows(np.array(pair_cards))[0])
    if rules.shares_loss:  # Both hands of a split are weighed together, with a blackjack.
        hands = distinct_rows(COUNTS @ one_rank)[0]
        both = _with_each(hands, hands + one_rank[UPS_OF_BLACKJACK].sum(axis=0))
        classes = distinct_rows(np.concatenate([classes, both]))[0]
    for _ in range(2 * rules.has_two_hands):  # The other hand's cards are set aside as well.
        classes = _with_each(classes, np.pad(one_card, ((1, 0), (0, 0))))
    return classes


def _with_each(classes: np.ndarray, extras: np.ndarray) -> np.ndarray:
    """The distinct sums of a class and an extra, sorted."""
    if classes.size * len(extras) > _MOST_CLASS_ENTRIES:
        raise InputError(
            f"a count with {classes.shape[1]} distinct tags has too many combinations to follow "
            "through a whole shoe of this game: give some ranks the same tag"
        )
    return distinct_rows((classes[:, None] + extras).reshape(-1, classes.shape[1]))[0]
