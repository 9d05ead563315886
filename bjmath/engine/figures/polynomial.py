"""A fixed strategy's EV as a polynomial in the shoe, for pricing many shoes.

    EV = sum over multisets M of  coefficient(M) * W(M)

Each M is a hand on which the strategy moves money, together with one of the dealer's hands. The
coefficients come from the steps of the forward pass and the dealer's orders, and no shoe changes
them. So they are collected once, and each shoe is then one lane of one sum. Its terms
are bundled by their size and their high ranks, whose product the bundle shares (sums/terms.py).
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bjmath.engine.dealer.hands import hands_by_outcome
from bjmath.engine.graph.forward import Steps, forward_pass
from bjmath.engine.graph.hands import DIGITS, HAND_CODES, N_HANDS, N_RANKS, RANK_PIPS, counts_of
from bjmath.engine.graph.up_cards import ALL_UPS, N_UPS, as_bits
from bjmath.engine.play.running_out import pips_that_suffice
from bjmath.engine.resplits.other_hands import in_pair_cards_only, other_hands_terms
from bjmath.engine.rules.compiling import CompiledRules
from bjmath.engine.splits.shared_loss import UPS_OF_BLACKJACK, both_left
from bjmath.engine.splits.starts import split_starts
from bjmath.engine.sums.products import ProductTable, fill_products, lay_out_products
from bjmath.engine.sums.terms import Bundles, add_bundle, bundle_terms
from bjmath.model.actions import SPLIT
from bjmath.runtime.jit import kernel
from bjmath.runtime.vectors import LANES, broadcast, empty_lanes, load, store

MOST_HANDS_IN_POLYNOMIAL = 6
"""With a higher limit on a split's hands there are too many terms, of signs that cancel."""

_LOW_RANKS = 3
_ROWS_IN_CACHE = 64
_SCALE = 2.0**-9


class _Monomials(NamedTuple):
    codes: np.ndarray
    coefficients: np.ndarray


class _Sum(NamedTuple):
    low: ProductTable
    high: ProductTable
    bundles: Bundles
    """Their terms' products are those of the low ranks."""
    shared: np.ndarray
    """shared[bundle] is the row of its product over the high ranks, and its size."""
    n_sizes: int


class Polynomial:
    """The EV of a strategy, from each view's rules and its `StrategyValues.all_choices`."""

    def __init__(self, views: Sequence[tuple[CompiledRules, np.ndarray]]) -> None:
        self._rules = views[0][0]
        codes, coefficients = _collect([part for view in views for part in _monomials(*view)])

        multisets = counts_of(codes)
        is_low = np.arange(N_RANKS) < _LOW_RANKS
        low, low_rows = lay_out_products(multisets * is_low)
        high, high_rows = lay_out_products(multisets * ~is_low)
        keys = np.column_stack([high_rows // _ROWS_IN_CACHE, high_rows, multisets.sum(axis=1)])
        bundles, keys = bundle_terms(keys, low_rows, coefficients)
        self._sum = _Sum(low, high, bundles, keys[:, 1:].astype(np.uint32), keys[:, 2].max() + 1)

    def holds_for(self, counts: np.ndarray) -> np.ndarray:
        """Which shoes of counts[shoe, rank] surely outlast a round. The others need the passes."""
        return counts @ RANK_PIPS >= pips_that_suffice(self._rules.most_hands.max())

    def evs(self, counts: np.ndarray) -> np.ndarray:
        """The EV of each shoe of counts[shoe, rank]."""
        evs = np.empty((-(-len(counts) // LANES), LANES))
        _evaluate(self._sum, counts * _SCALE, evs)
        return evs.ravel()[: len(counts)]


def _monomials(rules: CompiledRules, choices: np.ndarray) -> Iterator[_Monomials]:
    """The terms of one view: the unsplit hands, then each split that is made."""
    graph, dealer = rules.graph, _dealer_matrix(rules)
    yield _expand(rules, *dealer, forward_pass(graph, choices[0], rules.round_start, ALL_UPS))
    for pair in rules.splittable:
        ups = int(as_bits(choices[0, rules.pair_states[pair]] == SPLIT))
        for up in (up for up in UPS_OF_BLACKJACK if ups >> up & 1):
            yield _Monomials(*both_left(rules, pair, up, choices[1 + pair]))
        for hand, start in split_starts(rules, pair).items() if ups else ():
            one_hand = _expand(rules, *dealer, forward_pass(graph, choices[1 + pair], start, ups))
            # That hand counts once for each number of pair cards that the other hands can add.
            others = other_hands_terms(rules.most_hands[pair], np.inf, hand)
            for more, times in in_pair_cards_only(others, 2 * MOST_HANDS_IN_POLYNOMIAL).items():
                yield _Monomials(
                    one_hand.codes + more * DIGITS[pair], one_hand.coefficients * times
                )


def _expand(
    rules: CompiledRules, dealer_codes: np.ndarray, dealer_orders: np.ndarray, steps: Steps
) -> _Monomials:
    """The terms of the sum over `steps` of orders times the value of the payoff."""
    gains = np.zeros((N_HANDS, *rules.graph.gains.shape[1:]))
    by_step = steps.orders()[:, None] * rules.graph.gains[steps.payoffs(rules.graph)]
    np.add.at(gains, rules.graph.hand[steps.states], by_step)
    hands = np.flatnonzero(gains.any(axis=(1, 2)))
    by_sum = np.einsum("hru,hsr->hus", gains[hands], rules.verdict_coefficients[rules.total[hands]])
    coefficients = by_sum.reshape(len(hands), len(dealer_orders)) @ dealer_orders
    hand, dealer = np.nonzero(coefficients)
    codes = HAND_CODES[hands][hand] + dealer_codes[dealer]
    return _collect([_Monomials(codes, coefficients[hand, dealer])])


def _dealer_matrix(rules: CompiledRules) -> tuple[np.ndarray, np.ndarray]:
    """The codes of the dealer's hands, and orders[up * sums + sum, hand]."""
    outcomes = hands_by_outcome(rules.dealer)
    codes = np.unique(np.concatenate([hands.counts @ DIGITS for hands in outcomes]))
    orders = np.zeros((N_UPS, len(outcomes), len(codes)))
    for which, hands in enumerate(outcomes):
        orders[:, which, np.searchsorted(codes, hands.counts @ DIGITS)] = hands.orders.T
    return codes, orders.reshape(-1, len(codes))


def _collect(parts: list[_Monomials]) -> _Monomials:
    """Add up like terms."""
    codes, coefficients = map(np.concatenate, zip(*parts, strict=True))
    order = np.argsort(codes)
    codes = codes[order]
    firsts = np.flatnonzero(np.diff(codes, prepend=-1))
    sums = np.add.reduceat(coefficients[order], firsts) if len(codes) else coefficients
    return _Monomials(codes[firsts][sums != 0], sums[sums != 0])


@kernel
def _evaluate(terms: _Sum, scaled_counts: np.ndarray, evs: np.ndarray) -> None:
    """Fill in evs[block, lane] for the shoes scaled_counts[block * LANES + lane, rank]."""
    counts, by_size = empty_lanes(N_RANKS), empty_lanes(terms.n_sizes)
    low, high = empty_lanes(terms.low.n_rows), empty_lanes(terms.high.n_rows)
    for block in range(len(evs)):
        for lane in range(LANES):
            shoe, left, factor = min(block * LANES + lane, len(scaled_counts) - 1), 0.0, 1.0
            for rank in range(N_RANKS):
                counts[rank, lane] = scaled_counts[shoe, rank]
                left += counts[rank, lane]
            for size in range(terms.n_sizes):
                by_size[size, lane] = factor
                factor = factor / left if left > 0 else 0.0
                left -= _SCALE
        fill_products(terms.low, counts, _SCALE, low)
        fill_products(terms.high, counts, _SCALE, high)
        total = broadcast(0.0)
        for bundle in range(len(terms.shared)):
            shared = load(high, terms.shared[bundle, 0]) * load(by_size, terms.shared[bundle, 1])
            total = total + shared * add_bundle(terms.bundles, low, bundle)
        store(evs, block, total)
