"""The value of a split: one hand's play, under weights that stand in for the others.

The strategy is already fixed, so only the hands that it reaches are weighed.
"""

from typing import NamedTuple

import numpy as np

from bjmath.engine import lattice
from bjmath.engine.lanes import LANES, load, positive, spread, store
from bjmath.engine.lattice import CHILDREN, N_HANDS, N_RANKS, TWO_CARDS
from bjmath.engine.paths import Paths, follow, pass_on
from bjmath.engine.products import Sums
from bjmath.engine.resplits import PAIRED, UNPAIRED
from bjmath.engine.source import Source
from bjmath.engine.standing import Hands, Request, Weights, lattice_plan, weigh, weights_of
from bjmath.engine.tables import N_STANDINGS, RETURN, STAKE, Tables
from bjmath.jit import inline, kernel
from bjmath.model.actions import DOUBLE, STAND

_PLACES = 4 * N_STANDINGS


class _SplitHand(NamedTuple):
    """How one hand of a split starts and is played."""

    starts: np.ndarray
    reachable: np.ndarray
    choice: np.ndarray
    children: np.ndarray
    ups: int


def starts_of(pair: int, kind: int) -> np.ndarray:
    """The two cards that an UNPAIRED or PAIRED split hand can begin with."""
    return TWO_CARDS[pair, (np.arange(N_RANKS) == pair) == (kind == PAIRED)]


def split_paths(pair: int, choice: np.ndarray) -> list[Paths]:
    """The paths of an UNPAIRED and of a PAIRED split hand."""
    return [follow(choice, starts_of(pair, kind)) for kind in (UNPAIRED, PAIRED)]


_STARTS = [[starts_of(pair, kind) for kind in (UNPAIRED, PAIRED)] for pair in range(N_RANKS)]


def split_winnings(
    tables: Tables, source: Source, pair: int, choice: np.ndarray, ups: int
) -> np.ndarray:
    """The weighted net win of all the hands that splitting `pair` makes, for each up-card."""
    sums, hands, classes = lattice_plan(tables.dealer, source.groups, pair)
    factors = source.split_factors(classes, pair, tables.most_hands[pair])
    winnings = np.zeros(N_RANKS)
    for kind, held in ((UNPAIRED, lattice.SINGLES[pair]), (PAIRED, lattice.PAIRS[pair])):
        hand = _SplitHand(_STARTS[pair][kind], lattice.holding(held), choice, CHILDREN, ups)
        weights = weights_of(source, factors[kind])
        _add_winnings(sums, hands, weights, hand, tables.split_standing, tables.payoffs, winnings)
    return winnings


@kernel
def _add_winnings(
    sums: Sums,
    hands: Hands,
    weights: Weights,
    split: _SplitHand,
    standing: np.ndarray,
    payoffs: np.ndarray,
    winnings: np.ndarray,
) -> None:
    paths = Paths(np.empty((N_HANDS, LANES)), np.empty((N_HANDS, LANES)))
    wanted = np.empty(N_HANDS, np.intp)
    _trace(split, paths, wanted)
    line = np.empty((3, N_HANDS), np.intp)
    count = _line_up(split.reachable, wanted, standing, line)
    figures = np.empty((payoffs.shape[1], N_HANDS, N_RANKS))
    request = Request(line[0, :count], line[1, :count], standing, payoffs)
    weigh(sums, hands, weights, request, figures)

    for hand in request.hands:
        for up in range(N_RANKS):
            if wanted[hand] >> up & 1:
                deciding, action = paths.deciding[hand, up], split.choice[hand, up]
                bets_standing = deciding * (action == STAND) + 2 * paths.doubled[hand, up]
                winnings[up] += bets_standing * figures[RETURN, hand, up]
                winnings[up] -= deciding * (action == DOUBLE) * figures[STAKE, hand, up]
    for hand in split.starts:
        for up in range(N_RANKS):
            if wanted[hand] >> up & 1:
                winnings[up] -= figures[STAKE, hand, up]


@inline
def _trace(split: _SplitHand, paths: Paths, wanted: np.ndarray) -> None:
    """Follow the hand, and mark the up-cards against which each hand starts or stands."""
    for hand in split.reachable:
        wanted[hand] = 0
        store(paths.deciding, hand, spread(0.0))
        store(paths.doubled, hand, spread(0.0))
    for hand in split.starts:
        wanted[hand] = split.ups
        for up in range(N_RANKS):
            paths.deciding[hand, up] = split.ups >> up & 1
    for index in range(len(split.reachable)):
        hand = np.uintp(split.reachable[index])
        deciding, doubled = (
            positive(load(paths.deciding, hand)),
            positive(load(paths.doubled, hand)),
        )
        stands = 0
        for up in range(N_RANKS if deciding else 0):
            stands |= (split.choice[hand, up] == STAND) << up
        stands &= deciding
        wanted[hand] |= stands | doubled
        if deciding != stands:
            pass_on(split.children, split.choice, paths, hand)


@inline
def _place_in_line(ups: int, standing: int) -> int:
    """Hands share a block of lanes with their neighbours, so those should need the same sums.

    Few hands stand against a 4 to 6, some more against a 2 or 3, and those are the longest sums.
    """
    band = 0 if ups & 0b111000 else 1 if ups & 0b110 else 2 if ups & 1 else 3
    return band * N_STANDINGS + (N_STANDINGS - 1 - standing if band & 1 else standing)


@inline
def _line_up(hands: np.ndarray, wanted: np.ndarray, standing: np.ndarray, work: np.ndarray) -> int:
    """A counting sort of the wanted hands into work[0], with their up-cards in work[1]."""
    line, ups, starts = work[0], work[1], work[2]
    for place in range(_PLACES + 1):
        starts[place] = 0
    for hand in hands:
        if wanted[hand]:
            starts[_place_in_line(wanted[hand], standing[hand]) + 1] += 1
    for place in range(_PLACES):
        starts[place + 1] += starts[place]
    for hand in hands:
        if wanted[hand]:
            place = _place_in_line(wanted[hand], standing[hand])
            line[starts[place]], ups[starts[place]] = hand, wanted[hand]
            starts[place] += 1
    return starts[_PLACES]
