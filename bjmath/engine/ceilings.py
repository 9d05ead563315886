"""A ceiling on a split's value, from the unsplit hands' values: enough to rule most splits out.

A split multiplies the weight of each set of cards by a factor (resplits.py): the chance of the
pair's second card, times the expected number of second cards that are then dealt. Both rise with
the pair cards left and fall with the other cards left. So whatever the dealer draws, the factor is
at most its value for the longest dealer's hand with no pair card in it. Returns are never negative,
and so a hand's return in the split is at most its unsplit return times that factor.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from bjmath.engine.lattice import ACE_TEN, COUNTS, N_RANKS, SIZES
from bjmath.engine.resplits import plain_split_factors
from bjmath.engine.source import MOST_DRAWN, Source
from bjmath.engine.standing import dealer_terms
from bjmath.engine.tables import DEALT, RETURN, STAKE, DealerRule, Tables
from bjmath.runtime.jit import inline

_NO_SCALE = np.ones(MOST_DRAWN)
_MOST_PAIRS = 3  # as in a pair and the up-card; more would only lower the factor


class Ceiling(NamedTuple):
    to_beat: np.ndarray
    """For each up-card, the winnings below which the split's exact value is not wanted."""
    factors: np.ndarray
    """factors[UNPAIRED or PAIRED, cards out, pair cards out]"""
    unsplit: np.ndarray
    """unsplit[RETURN, STAKE or DEALT, hand, up]"""
    pair: int
    sizes: np.ndarray
    counts: np.ndarray
    dealer_cards: np.ndarray


def ceiling_of(
    tables: Tables, source: Source, unsplit: np.ndarray, pair: int, to_beat: np.ndarray | None
) -> Ceiling:
    """The ceiling for one pair, whose split cannot run out. Without `to_beat` it rules out nothing.

    Nor does it in a shoe that is not plain, or has too few other cards for the longest hands.
    """
    others = np.inf if source.infinite else source.size - source.counts[pair]
    grid, dealer_cards = _grid(tables.dealer, pair)
    if to_beat is None or any(source.groups) or others <= len(grid):
        to_beat, factors = np.full(N_RANKS, -np.inf), np.zeros((2, *grid.shape[:2]))
    else:
        shoe = (source.cards[pair], source.all_cards, source.step)
        factors = plain_split_factors(grid.reshape(-1, 2), _NO_SCALE, shoe, tables.most_hands[pair])
        factors = factors.reshape(2, *grid.shape[:2])
    return Ceiling(to_beat, factors, unsplit, pair, SIZES, COUNTS, dealer_cards)


@lru_cache(maxsize=64)
def _grid(rule: DealerRule, pair: int) -> tuple[np.ndarray, np.ndarray]:
    """Every (cards out, pair cards out), and the most cards in the dealer's hand for each up-card.

    A hand that busts could have stood instead, with as many cards.
    """
    by_up = dealer_terms(rule)
    dealer_cards = np.array([max(SIZES[hands].max(initial=0) for hands, _ in up) for up in by_up])
    shape = (21 - pair + dealer_cards.max() + 1, _MOST_PAIRS + 1)
    return np.ascontiguousarray(np.moveaxis(np.indices(shape), 0, -1)), dealer_cards


@inline
def add_highest_returns(
    ceiling: Ceiling, kind: int, hand: Any, bets: np.ndarray, out: np.ndarray
) -> None:
    """Add to out[up] the most that bets[hand, up] can return by standing."""
    # Unsplit, an ace and a ten are a blackjack, which says nothing of a plain 21.
    figure, times = (DEALT, 2.0) if hand == ACE_TEN else (RETURN, 1.0)
    returns, held = ceiling.unsplit[figure, hand], _held(ceiling, hand)
    for up in range(N_RANKS):
        factor = _factor(ceiling, kind, held, up, ceiling.dealer_cards[up])
        out[up] += times * bets[hand, up] * returns[up] * factor


@inline
def lowest_stake(ceiling: Ceiling, kind: int, hand: Any, up: int) -> float:
    """All the deals, exactly, less the most that the dealer's blackjacks can be."""
    dealt, held = ceiling.unsplit[DEALT, hand, up], _held(ceiling, hand)
    blackjacks = (dealt - ceiling.unsplit[STAKE, hand, up]) * _factor(ceiling, kind, held, up, 2)
    return dealt * _factor(ceiling, kind, held, up, 1) - blackjacks


@inline
def _held(ceiling: Ceiling, hand: Any) -> tuple[int, int]:
    return ceiling.sizes[hand], ceiling.counts[hand, ceiling.pair]


@inline
def _factor(ceiling: Ceiling, kind: int, held: tuple[int, int], up: int, dealers: int) -> float:
    cards_out, pairs_out = held[0] + dealers, min(held[1] + (up == ceiling.pair), _MOST_PAIRS)
    return ceiling.factors[np.uintp(kind), np.uintp(cards_out), np.uintp(pairs_out)]
