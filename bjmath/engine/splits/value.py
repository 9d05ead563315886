"""The values of splits, from a shoe's weights and the choices of the split hands."""

from collections import defaultdict
from functools import lru_cache

import numpy as np

from bjmath.engine.dealer.weights import ShoeArrays
from bjmath.engine.graph.hands import COUNTS, N_RANKS
from bjmath.engine.resplits.other_hands import Which
from bjmath.engine.rules.compiling import CompiledRules
from bjmath.engine.shoes.weights import ShoeWeights
from bjmath.engine.splits.draws import Split, empty_listing
from bjmath.engine.splits.gains import add_split_values
from bjmath.engine.splits.layout import split_layout
from bjmath.engine.splits.starts import hand_groups
from bjmath.model.actions import HIT

NOT_WANTED, WANTED = np.inf, -np.inf
"""In place of a value for a split to beat."""


def add_splits(
    rules: CompiledRules,
    shoe: ShoeWeights,
    choice: np.ndarray,
    most_hands: np.ndarray,
    to_beat: np.ndarray,
    values: np.ndarray,
    only: Which | None = None,
) -> None:
    """Add to values[pair, up] what the hands of each split are worth, or `only` some of them.

    The hands play choice[state, up], and there are at most most_hands[pair] of them. A value that
    is surely below to_beat[pair, up] becomes NaN.
    """
    is_wanted = to_beat.min(axis=1) < NOT_WANTED
    for groups, pairs, is_one_of_them in _pairs_by_groups(rules, only):
        if not len(wanted := np.flatnonzero(is_wanted & is_one_of_them)):
            continue
        # Most shoes have one layout between them, whichever splits each of them wants.
        among = pairs if len(wanted) > 1 else (int(wanted[0]),)
        layout = split_layout(rules, shoe.groups, among)
        # A split that is not wanted needs no factors, and must not be refused for them.
        limits = np.where(is_wanted & is_one_of_them, most_hands, 0)
        factors = [
            shoe.split_class_factors(layout.joint_classes, limits, which) for which in groups
        ]
        arrays = ShoeArrays.of(shoe, np.concatenate(factors))
        new_hands = np.array([which.has_new_bet for which in groups], np.uintp)
        split = Split(
            rules.graph, layout.steps, layout.classes, COUNTS, choice, new_hands, shoe.one_card
        )
        most_entries = len(groups) * (1 + max(shoe.groups)) * _most_drawing(rules, among)
        listing = empty_listing(split, most_entries)
        add_split_values(split, layout.chunks, arrays, listing, limits, to_beat, values)


@lru_cache(maxsize=256)
def _pairs_by_groups(
    rules: CompiledRules, only: Which | None
) -> list[tuple[tuple[Which, ...], tuple[int, ...], np.ndarray]]:
    """The pairs whose hands fall into the same groups, as a list and as flags."""
    pairs = defaultdict(list)
    for pair in rules.splittable:
        pairs[(only,) if only else hand_groups(rules, pair)].append(pair)
    return [(groups, tuple(each), np.isin(range(N_RANKS), each)) for groups, each in pairs.items()]


@lru_cache(maxsize=256)
def _most_drawing(rules: CompiledRules, pairs: tuple[int, ...]) -> int:
    """The most that can be listed: each hand for both kinds, of each pair that it holds."""
    hands, legal = rules.graph.hand[rules.n_judges :], rules.graph.legal[rules.n_judges :]
    held = COUNTS[hands[legal[:, HIT:].any(axis=1)]][:, pairs]
    return len(pairs) + 2 * int(np.count_nonzero(held))
