"""The probability that the dealt cards have a given count, when some cards are known not dealt.

Imagine that each card of the shoe is dealt or not by the toss of one biased coin, and keep a grid
of the probability of each (cards dealt, running count). Adding a card to the shoe is one step of
Pascal's triangle, with only positive terms. Reading off one row conditions on the number dealt.

The grid is built once, without the most cards that any class sets aside. Each class then puts back
the cards that it does not set aside, and shares those steps with the classes sorted before it.
"""

from fractions import Fraction
from functools import lru_cache
from math import comb
from typing import NamedTuple

import numpy as np

from bjmath.runtime.jit import inline, kernel

_SPARE = 8  # Setting aside a round number of cards lets many calls share one grid.
_HEADROOM = 1e150  # A thousand tosses of a fair coin would underflow from 1.


class TagGroups(NamedTuple):
    """A shoe's cards, grouped by their tag: how many each group has, and its tag."""

    cards: tuple[int, ...]
    tags: tuple[int, ...]

    @property
    def running_counts(self) -> range:
        """Every running count from the lowest to the highest."""
        by_group = np.multiply(self.cards, self.tags)
        return range(by_group.clip(max=0).sum(), by_group.clip(min=0).sum() + 1)


def chances_by_depth(groups: TagGroups, depths: int) -> np.ndarray:
    """chance[depth, running count from the lowest] of each count, at the first so many depths."""
    margin = _margin(groups)
    grid = np.zeros((depths + 1, len(groups.running_counts) + 2 * margin))
    grid[1, margin - groups.running_counts[0]] = _HEADROOM
    _add_cards(grid, np.repeat(groups.tags, groups.cards), 0.5, margin)
    ways = grid[1:, margin : grid.shape[1] - margin]
    return ways / ways.sum(axis=1, keepdims=True)


def count_factors(
    groups: TagGroups, classes: np.ndarray, dealt: int, counts: np.ndarray, scale: float
) -> np.ndarray:
    """factors[class, count]: each class's factor in W, times the probability of that count.

    classes[class, group] are set aside, `dealt` cards are dealt, and `counts` are the running
    counts wanted, in order. `scale` is that of the shoe's counts.
    """
    size = sum(groups.cards)
    left, sizes = size - dealt, classes.sum(axis=1)
    factors = np.zeros((len(classes), len(counts)))
    fitting = np.flatnonzero(np.all(classes <= groups.cards, axis=1) & (sizes <= left))
    if not len(fitting):
        return factors
    most = np.minimum(-(-classes[fitting].max(axis=0) // _SPARE) * _SPARE, groups.cards)
    grid = _grid_without(groups, tuple(most.tolist()), dealt)

    # The groups with the most steps go first, since the last group's are repeated most often.
    order = np.argsort(-most)
    put_back = np.ascontiguousarray((most - classes[fitting])[:, order])
    sorted_rows = np.lexsort(put_back.T[::-1])
    columns = counts - groups.running_counts[0] + _margin(groups)
    aside = _CardsAside(np.array(groups.tags)[order], most[order], dealt / size, _margin(groups))
    _put_cards_back(grid, aside, put_back[sorted_rows], fitting[sorted_rows], columns, factors)

    exactly_dealt = Fraction(comb(size, dealt) * dealt**dealt * left**left, size**size)
    per_card = left / size / (scale * (left - np.arange(min(left, sizes.max()))))
    by_size = np.cumprod([1 / float(exactly_dealt), *per_card])
    factors *= by_size[sizes.clip(max=left), None]
    return factors


def _margin(groups: TagGroups) -> int:
    return max(map(abs, groups.tags))


@lru_cache(maxsize=16)
def _grid_without(groups: TagGroups, aside: tuple[int, ...], dealt: int) -> np.ndarray:
    """grid[1 + cards dealt, column of the count], inside a margin of zeros."""
    margin = _margin(groups)
    grid = np.zeros((dealt + 2, len(groups.running_counts) + 2 * margin))
    grid[1, margin - groups.running_counts[0]] = 1
    tags = np.repeat(groups.tags, np.subtract(groups.cards, aside))
    _add_cards(grid, tags, dealt / sum(groups.cards), margin)
    return grid


class _CardsAside(NamedTuple):
    """The cards that the first grid leaves out."""

    tags: np.ndarray
    """tags[group]"""
    most: np.ndarray
    """most[group] is how many cards of the group it leaves out."""
    chance: float
    """The coin's probability that a card is dealt."""
    margin: int


@inline
def _add_card(grid: np.ndarray, tag: int, chance: float, window: tuple[int, int, int]) -> None:
    """One step of the triangle, within a window of (lowest row, first column, end column)."""
    lowest_row, first, end = window
    for row in range(len(grid) - 1, lowest_row - 1, -1):
        kept, dealt = grid[row, first:end], grid[row - 1, first - tag : end - tag]
        for column in range(len(kept)):
            kept[column] = (1 - chance) * kept[column] + chance * dealt[column]


@kernel
def _add_cards(grid: np.ndarray, tags: np.ndarray, chance: float, margin: int) -> None:
    """Add a card with each of `tags` to a new grid[1 + cards dealt, column of the count]."""
    for added, tag in enumerate(tags):
        _add_card(grid[: added + 3], tag, chance, (1, margin, grid.shape[1] - margin))


@inline
def _window(
    aside: _CardsAside, group: int, shape: tuple[int, int], first: int, end: int
) -> tuple[int, int, int]:
    """The part of a grid from which this group's cards and later ones can reach the answer."""
    lowest_row = shape[0] - 1
    for later in range(group, len(aside.tags)):
        lowest_row -= aside.most[later]
        first -= aside.most[later] * max(aside.tags[later], 0)
        end -= aside.most[later] * min(aside.tags[later], 0)
    return max(lowest_row, 1), max(first, aside.margin), min(end, shape[1] - aside.margin)


@kernel
def _put_cards_back(
    grid: np.ndarray,
    aside: _CardsAside,
    put_back: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    out: np.ndarray,
) -> None:
    """Fill in out[rows[i], count] from `grid` with put_back[i, group] more cards of each group.

    The rows of `put_back` are sorted, and a grid is kept for each group, so that neighbours share
    the steps on which they agree.
    """
    n_groups = len(aside.tags)
    grids = np.zeros((n_groups, grid.shape[0], grid.shape[1]))
    for index in range(len(put_back)):
        shared = index > 0
        for group in range(n_groups):
            done = put_back[index - 1, group] if shared else 0
            if shared and put_back[index, group] == done:
                continue
            window = _window(aside, group, grid.shape, columns[0], columns[-1] + 1)
            if not shared:
                before = grids[group - 1] if group else grid
                for row in range(window[0], len(grid)):
                    for column in range(window[1], window[2]):
                        grids[group, row, column] = before[row, column]
            for _ in range(put_back[index, group] - done):
                _add_card(grids[group], aside.tags[group], aside.chance, window)
            shared = False
        for count, column in enumerate(columns):
            out[rows[index], count] = grids[-1, -1, column]
