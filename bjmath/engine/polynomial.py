"""A fixed strategy's EV as a polynomial in the shoe, for pricing many shoes.

    EV = sum over multisets M of  coefficient(M) * W(M)

The coefficients come from the strategy's paths and the dealer's, and no shoe changes them. So they
are collected once, and each shoe is then one lane of one sum (products.py).
"""

from typing import NamedTuple

import numpy as np

from bjmath.engine.halves import FIRST_CLASS_ROW
from bjmath.engine.lattice import (
    COUNTS,
    N_HANDS,
    N_RANKS,
    OPENING_ORDERS,
    OPENINGS,
    PAIRS,
    RANK_PIPS,
)
from bjmath.engine.paths import Paths, follow
from bjmath.engine.products import Sums, add_up, clear_inputs, fill_halves, plan_sums
from bjmath.engine.resplits import PAIRED, UNPAIRED
from bjmath.engine.runout import pips_that_suffice
from bjmath.engine.siblings import in_pair_cards_only, sibling_terms
from bjmath.engine.splits import starts_of
from bjmath.engine.standing import dealer_terms
from bjmath.engine.tables import DEALT, RETURN, STAKE, Tables
from bjmath.model.actions import DOUBLE, SPLIT, STAND, SURRENDER
from bjmath.runtime.jit import kernel
from bjmath.runtime.vectors import LANES, empty_lanes, store

MOST_HANDS = 6
"""Past this, resplits make too many terms, of signs that cancel."""

_DIGITS = 64 ** np.arange(N_RANKS)
_CODES = COUNTS @ _DIGITS
_LOW_RANKS = 3
_UNIT = 2.0**-9


class _Terms(NamedTuple):
    codes: np.ndarray
    coefficients: np.ndarray


class Polynomial:
    def __init__(self, tables: Tables, choices: np.ndarray) -> None:
        """`choices` is as `Analysis.all_choices` gives them."""
        self._tables = tables
        self._dealer_codes, self._dealer_orders = _dealer_matrix(tables)
        parts = [self._unsplit(choices[0])]
        for pair in tables.splittable:
            ups = choices[0][PAIRS[pair]] == SPLIT
            for kind in (UNPAIRED, PAIRED) if ups.any() else ():
                parts += self._split(pair, kind, choices[1 + pair], ups)
        codes, coefficients = _collect(parts)

        multisets = np.empty((len(codes), N_RANKS), np.int8)
        for rank, digit in enumerate(_DIGITS):
            multisets[:, rank] = codes // digit % 64
        sizes = multisets.sum(axis=1)
        self._n_sizes = int(sizes.max()) + 1
        self.sums = plan_sums(multisets, sizes, coefficients, np.array([0, len(codes)]), _LOW_RANKS)

    def holds_for(self, counts: np.ndarray) -> np.ndarray:
        """Which shoes surely outlast a round. The others need the general engine."""
        return counts @ RANK_PIPS >= pips_that_suffice(self._tables.most_hands.max())

    def evs(self, counts: np.ndarray) -> np.ndarray:
        """The EV of each row of rank counts."""
        evs = np.empty((-(-len(counts) // LANES), LANES))
        _evaluate(self.sums, self._n_sizes, counts * _UNIT, evs)
        return evs.ravel()[: len(counts)]

    def _unsplit(self, choice: np.ndarray) -> _Terms:
        paths = follow(choice, OPENINGS, OPENING_ORDERS[:, None])
        figures = _figures_of(paths, choice)
        figures[DEALT, OPENINGS] -= OPENING_ORDERS[:, None]
        figures[STAKE] += paths.deciding * (choice == SPLIT)
        half_back = paths.deciding * (choice == SURRENDER) / 2
        figures[DEALT] += half_back * self._tables.surrenders_early
        figures[STAKE] += half_back * ~self._tables.surrenders_early
        return self._expand(figures, self._tables.standing)

    def _split(self, pair: int, kind: int, choice: np.ndarray, ups: np.ndarray) -> list[_Terms]:
        starts = starts_of(pair, kind)
        figures = _figures_of(follow(choice, starts, ups), choice)
        figures[STAKE, starts] -= ups
        codes, coefficients = self._expand(figures, self._tables.split_standing)
        siblings = sibling_terms(self._tables.most_hands[pair], np.inf, 1 - kind, kind)
        return [
            _Terms(codes + more * _DIGITS[pair], coefficients * multiple)
            for more, multiple in in_pair_cards_only(siblings, 2 * MOST_HANDS).items()
        ]

    def _expand(self, figures: np.ndarray, standing: np.ndarray) -> _Terms:
        """The terms of the sum of figures[figure, hand, up] times that figure of a `Deal`."""
        hands = np.flatnonzero(figures.any(axis=(0, 2)))
        payoffs = self._tables.payoffs[standing[hands]]
        by_outcome = np.einsum("fhu,hfo->huo", figures[:, hands], payoffs)
        coefficients = by_outcome.reshape(len(hands), -1) @ self._dealer_orders
        hand, dealer = np.nonzero(coefficients)
        codes = _CODES[hands][hand] + self._dealer_codes[dealer]
        return _collect([_Terms(codes, coefficients[hand, dealer])])


def _figures_of(paths: Paths, choice: np.ndarray) -> np.ndarray:
    figures = np.zeros((3, N_HANDS, N_RANKS))
    figures[RETURN] = paths.deciding * (choice == STAND) + 2 * paths.doubled
    figures[STAKE] = -paths.deciding * (choice == DOUBLE)
    return figures


def _dealer_matrix(tables: Tables) -> tuple[np.ndarray, np.ndarray]:
    """The dealer's hands, and orders[up and outcome, hand]."""
    sums = [outcome for by_up in dealer_terms(tables.dealer) for outcome in by_up]
    orders = np.zeros((len(sums), N_HANDS))
    for row, (hands, their_orders) in enumerate(sums):
        orders[row, hands] = their_orders
    used = orders.any(axis=0)
    return _CODES[used], orders[:, used]


def _collect(parts: list[_Terms]) -> _Terms:
    """Add up like terms."""
    codes, coefficients = map(np.concatenate, zip(*parts, strict=True))
    order = np.argsort(codes)
    codes = codes[order]
    firsts = np.flatnonzero(np.diff(codes, prepend=-1))
    sums = np.add.reduceat(coefficients[order], firsts)
    return _Terms(codes[firsts][sums != 0], sums[sums != 0])


@kernel
def _evaluate(sums: Sums, n_sizes: int, cards: np.ndarray, evs: np.ndarray) -> None:
    table = empty_lanes(sums.rows)
    clear_inputs(sums, table)
    for block in range(len(evs)):
        for lane in range(min(LANES, len(cards) - block * LANES)):
            left, factor = 0.0, 1.0
            for rank in range(N_RANKS):
                table[rank, lane] = cards[block * LANES + lane, rank]
                left += table[rank, lane]
            for size in range(n_sizes):
                table[FIRST_CLASS_ROW + size, lane] = factor
                factor = factor / left if left > 0 else 0.0
                left -= _UNIT
        fill_halves(sums, table, _UNIT, len(sums.halves))
        store(evs, block, add_up(sums, table, 0))
