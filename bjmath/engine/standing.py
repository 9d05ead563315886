"""The dealer's play against many hands at once.

For a hand H, an up-card and one of the dealer's outcomes, the weight is

    sum over the dealer's hands D with that outcome of  orders(D) * W(H + D)

Only the totals that the dealer stands on are summed; a bust is the complement. These are the sums
of products.py, with one hand's depleted shoe in each lane.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bjmath.engine.halves import FIRST_CLASS_ROW
from bjmath.engine.lattice import ACE, COUNTS, N_RANKS, ONE_CARD, PIPS, SINGLES, SIZES
from bjmath.engine.paths import follow_dealer
from bjmath.engine.products import Sums, add_up, clear_inputs, fill_halves, plan_sums
from bjmath.engine.source import Source, grouping
from bjmath.engine.tables import DealerRule, totals
from bjmath.runtime.jit import inline, kernel
from bjmath.runtime.vectors import LANES, broadcast, load, store

NO_PAIR = -1
_LOW_RANKS = 2  # aces and twos: the split that gives the smallest table


class Hands(NamedTuple):
    """Multisets of cards that are out of the shoe while the dealer draws."""

    counts: np.ndarray
    classes: np.ndarray
    joined: np.ndarray
    """joined[hand's class, dealer's class] is the class of their cards together."""


class Weights(NamedTuple):
    """A source, as kernels take it."""

    cards: np.ndarray
    step: float
    falling: np.ndarray
    factors: np.ndarray


class DealerPlan(NamedTuple):
    """One sum for each up-card and outcome."""

    sums: Sums
    grouping: np.ndarray
    classes: np.ndarray

    def against(self, counts: np.ndarray) -> tuple[Hands, np.ndarray]:
        """These hands, ready for `weigh`, and the joined classes whose factors it will need."""
        classes, class_of = distinct_rows(counts @ self.grouping)
        digits = _digits(classes.max(axis=0) + self.classes.max(axis=0))
        together = np.add.outer(classes @ digits, self.classes @ digits)
        _, first, joined = np.unique(together, return_index=True, return_inverse=True)
        own, dealers = np.divmod(first, len(self.classes))
        joined = joined.reshape(together.shape).astype(np.uint32)
        return Hands(counts, class_of.astype(np.uint32), joined), classes[own] + self.classes[
            dealers
        ]


def distinct_rows(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows of an array of small counts, and each row's place among them."""
    codes, place = np.unique(rows @ _digits(rows.max(axis=0)), return_inverse=True)
    example = np.empty(len(codes), np.intp)
    example[place] = np.arange(len(rows))
    return rows[example], place


def _digits(largest: np.ndarray) -> np.ndarray:
    """Place values that give each row of counts, up to `largest`, a number of its own."""
    return np.cumprod([1, *(largest[:-1].astype(np.int64) + 1)])


def dealer_orders(rule: DealerRule, target: int) -> tuple[np.ndarray, np.ndarray]:
    """orders[hand, up] in which the dealer comes to hold each hand, and which hands draw."""
    draws = rule.draws(PIPS, COUNTS[:, ACE], SIZES, target)
    return follow_dealer(draws, SINGLES, ONE_CARD), draws


@lru_cache(maxsize=16)
def dealer_terms(rule: DealerRule, unfinished: bool = False) -> list[list[tuple[np.ndarray, ...]]]:
    """terms[up][outcome] is the dealer's hands with that outcome, and each one's orders.

    If `unfinished`, the outcomes are instead "still drawing", one for each of the rule's targets.
    """
    total, _ = totals(rule.aces, PIPS, COUNTS[:, ACE])
    played = {target: dealer_orders(rule, target) for target in rule.targets}
    if unfinished:
        outcomes = [(orders, draws & (SIZES >= 2)) for orders, draws in played.values()]
    else:
        any_orders, _ = played[rule.targets[0]]
        # "Any outcome" deals the hole card too, or a split could draw it after a blackjack.
        outcomes = [(any_orders, SIZES == 2), (any_orders, (total == 21) & (SIZES == 2))]
        plain = ~rule.has_blackjack(total, SIZES)
        for target, stands_on in rule.outcomes():
            orders, draws = played[target]
            outcomes.append((orders, plain & ~draws & (total == stands_on)))

    def terms(orders: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, ...]:
        hands = np.flatnonzero(ends & (orders > 0))
        return hands, orders[hands]

    return [[terms(orders[:, up], ends) for orders, ends in outcomes] for up in range(N_RANKS)]


@lru_cache(maxsize=128)
def dealer_plan(
    rule: DealerRule, groups: tuple[int, ...], pair: int = NO_PAIR, unfinished: bool = False
) -> DealerPlan:
    """The sums of `dealer_terms`. With a `pair`, a class also counts the cards of that rank."""
    terms = [outcome for by_up in dealer_terms(rule, unfinished) for outcome in by_up]
    hands, orders = map(np.concatenate, zip(*terms, strict=True))
    starts = np.cumsum([0, *(len(outcome[0]) for outcome in terms)])
    matrix = grouping(groups)
    if pair != NO_PAIR:
        matrix = np.column_stack([matrix, ONE_CARD[pair]])
    classes, class_of = distinct_rows(COUNTS[hands] @ matrix)
    sums = plan_sums(COUNTS[hands], class_of, orders, starts, _LOW_RANKS)
    return DealerPlan(sums, matrix, classes)


@lru_cache(maxsize=128)
def lattice_plan(
    rule: DealerRule, groups: tuple[int, ...], pair: int = NO_PAIR, unfinished: bool = False
) -> tuple[Sums, Hands, np.ndarray]:
    """A dealer's sums, the lattice's hands against them, and the classes that need a factor."""
    plan = dealer_plan(rule, groups, pair, unfinished)
    return plan.sums, *plan.against(COUNTS)


def weights_of(source: Source, factors: np.ndarray) -> Weights:
    return Weights(source.cards, source.step, source.falling, factors)


class Request(NamedTuple):
    """Which hands to weigh, and how to combine the dealer's outcomes for each."""

    hands: np.ndarray
    ups: np.ndarray
    """For each of `hands`, a bit for every up-card that is wanted. Others get finite noise."""
    standing: np.ndarray
    payoffs: np.ndarray
    """payoffs[standing[hand], figure, outcome]"""


class _Block(NamedTuple):
    """The lanes' working space."""

    table: np.ndarray
    own_weights: np.ndarray
    standings: np.ndarray
    payoffs: np.ndarray
    matters: np.ndarray
    """For each outcome, how many of the lanes' payoffs it changes."""
    outcomes: np.ndarray
    figures: np.ndarray
    """One row for each figure and up-card."""


@kernel
def weigh(sums: Sums, hands: Hands, weights: Weights, request: Request, out: np.ndarray) -> None:
    """out[figure, hand, up] = the sum over outcomes of payoff * weight.

    A dealer's total below the player's pays as a bust does, and needs no sum. So this is fastest
    when hands of one standing come together.
    """
    _, n_figures, n_outcomes = request.payoffs.shape
    block = _Block(
        np.empty((sums.rows, LANES)),
        np.zeros((1, LANES)),
        np.full(LANES, -1),
        np.zeros((n_figures * n_outcomes, LANES)),
        np.zeros(n_outcomes, np.intp),
        np.zeros((n_outcomes, LANES)),
        np.zeros((n_figures * N_RANKS, LANES)),
    )
    clear_inputs(sums, block.table)
    for first in range(0, len(request.hands), LANES):
        lanes, wanted = min(LANES, len(request.hands) - first), 0
        for lane in range(lanes):
            hand = np.uintp(request.hands[first + lane])
            wanted |= request.ups[first + lane]
            block.own_weights[0, lane] = _deal_out(hands, weights, hand, block.table, lane)
            if block.standings[lane] != request.standing[hand]:
                _set_payoffs(block, lane, request.standing[hand], request.payoffs)
        fill_halves(sums, block.table, weights.step, _halves_needed(sums, block, wanted))

        for up in range(N_RANKS):
            if wanted >> up & 1:
                _add_outcomes(sums, block, up)
        for lane in range(lanes):
            hand = np.uintp(request.hands[first + lane])
            for figure in range(n_figures):
                _copy_lane(block.figures[figure * N_RANKS :], lane, out[figure, hand])


@inline
def _copy_lane(rows: np.ndarray, lane: int, out: np.ndarray) -> None:
    for up in range(N_RANKS):
        out[up] = rows.flat[up * LANES + lane]


@inline
def _deal_out(
    hands: Hands, weights: Weights, hand: np.uintp, table: np.ndarray, lane: int
) -> float:
    """Put the shoe less `hand` in one lane, and return the hand's own part of W."""
    product = 1.0
    for rank in range(N_RANKS):
        held = np.uintp(hands.counts[hand, rank])
        table[rank, lane] = weights.cards[rank] - weights.step * hands.counts[hand, rank]
        product *= weights.falling[rank, held]
    own_class = hands.classes[hand]
    for other in range(hands.joined.shape[1]):
        table[FIRST_CLASS_ROW + other, lane] = weights.factors[hands.joined[own_class, other]]
    return product


@inline
def _set_payoffs(block: _Block, lane: int, standing: int, payoffs: np.ndarray) -> None:
    block.standings[lane] = standing
    _, n_figures, n_outcomes = payoffs.shape
    for outcome in range(n_outcomes):
        for figure in range(n_figures):
            row, payoff = figure * n_outcomes + outcome, payoffs[standing, figure, outcome]
            block.matters[outcome] += int(payoff != 0) - int(block.payoffs[row, lane] != 0)
            block.payoffs[row, lane] = payoff


@inline
def _halves_needed(sums: Sums, block: _Block, ups: int) -> int:
    needed, n_outcomes = 0, len(block.matters)
    for up in range(N_RANKS):
        for outcome in range(n_outcomes if ups >> up & 1 else 0):
            if block.matters[outcome]:
                needed = max(needed, sums.halves_needed[up * n_outcomes + outcome])
    return needed


@inline
def _add_outcomes(sums: Sums, block: _Block, up: int) -> None:
    n_outcomes = len(block.matters)
    for outcome in range(n_outcomes):
        if block.matters[outcome]:
            store(block.outcomes, outcome, add_up(sums, block.table, up * n_outcomes + outcome))
    for figure in range(len(block.figures) // N_RANKS):
        total = broadcast(0.0)
        for outcome in range(n_outcomes):
            payoff = load(block.payoffs, figure * n_outcomes + outcome)
            total = total + payoff * load(block.outcomes, outcome)
        store(block.figures, figure * N_RANKS + up, load(block.own_weights, 0) * total)
