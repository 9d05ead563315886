"""The value of a split: one hand's play, under weights that stand in for the others.

The strategy is already fixed, so only the hands that it reaches are weighed.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from bjmath.engine import lattice
from bjmath.engine.ceilings import Ceiling, highest_return, lowest_stake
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

_LAST_OPENING = int(lattice.OPENINGS[-1])
_PLACES = 4 * N_STANDINGS


class _Split(NamedTuple):
    """How the hands of a split start and are played. Pairs are for UNPAIRED and PAIRED hands."""

    starts: tuple[np.ndarray, np.ndarray]
    reachable: tuple[np.ndarray, np.ndarray]
    choice: np.ndarray
    children: np.ndarray
    standing: np.ndarray
    payoffs: np.ndarray


class _Trace(NamedTuple):
    paths: Paths
    wanted: np.ndarray
    """For each hand, a bit for every up-card against which it starts or stands."""


def starts_of(pair: int, kind: int) -> np.ndarray:
    """The two cards that an UNPAIRED or PAIRED split hand can begin with."""
    return TWO_CARDS[pair, (np.arange(N_RANKS) == pair) == (kind == PAIRED)]


def split_paths(pair: int, choice: np.ndarray) -> list[Paths]:
    """The paths of an UNPAIRED and of a PAIRED split hand."""
    return [follow(choice, starts_of(pair, kind)) for kind in (UNPAIRED, PAIRED)]


@cache
def _hands_of(pair: int) -> tuple[Any, Any]:
    held = (lattice.SINGLES[pair], lattice.PAIRS[pair])
    return (starts_of(pair, UNPAIRED), starts_of(pair, PAIRED)), tuple(map(lattice.holding, held))


def split_winnings(
    tables: Tables, source: Source, choice: np.ndarray, ups: int, ceiling: Ceiling
) -> tuple[np.ndarray, int]:
    """The weighted net win of all the hands that splitting the ceiling's pair makes, by up-card.

    Also gives the bits of `ups` that have one: those that the ceiling did not rule out.
    """
    pair = ceiling.pair
    sums, hands, classes = lattice_plan(tables.dealer, source.groups, pair)
    unpaired, paired = source.split_factors(classes, pair, tables.most_hands[pair])
    weights = weights_of(source, unpaired), weights_of(source, paired)
    split = _Split(*_hands_of(pair), choice, CHILDREN, tables.split_standing, tables.payoffs)
    winnings = np.zeros(N_RANKS)
    return winnings, _add_winnings(sums, hands, weights, split, ceiling, ups, winnings)


@kernel
def _add_winnings(
    sums: Sums,
    hands: Hands,
    weights: tuple[Weights, Weights],
    split: _Split,
    ceiling: Ceiling,
    ups: int,
    winnings: np.ndarray,
) -> int:
    orders, wanted = np.empty((2, 2, N_HANDS, LANES)), np.empty((2, N_HANDS), np.intp)
    figures = np.empty((split.payoffs.shape[1], N_HANDS, N_RANKS))
    line, highest = np.empty((3, N_HANDS), np.intp), np.zeros(N_RANKS)
    traces = (
        _Trace(Paths(orders[UNPAIRED, 0], orders[UNPAIRED, 1]), wanted[UNPAIRED]),
        _Trace(Paths(orders[PAIRED, 0], orders[PAIRED, 1]), wanted[PAIRED]),
    )
    for kind in range(2):
        _follow(split, kind, ups, traces[kind])
        _add_ceiling(split, kind, traces[kind], ceiling, highest)
    for up in range(N_RANKS):
        if highest[up] < ceiling.to_beat[up]:
            ups &= ~(1 << up)

    for kind in range(2 if ups else 0):
        for hand in split.reachable[kind]:
            wanted[kind, hand] &= ups
        count = _line_up(split.reachable[kind], wanted[kind], split.standing, line)
        request = Request(line[0, :count], line[1, :count], split.standing, split.payoffs)
        weigh(sums, hands, weights[kind], request, figures)
        _add_figures(split, kind, traces[kind], figures, winnings)
    return ups


@inline
def _bets(split: _Split, trace: _Trace, hand: Any, up: int) -> tuple[float, float]:
    """Over all orders, the bets that stand on this hand, and the bets that are put down on it."""
    deciding, action = trace.paths.deciding[hand, up], split.choice[hand, up]
    standing = deciding * (action == STAND) + 2 * trace.paths.doubled[hand, up]
    return standing, deciding * (1 + (action == DOUBLE)) if hand <= _LAST_OPENING else 0.0


@inline
def _add_ceiling(
    split: _Split, kind: int, trace: _Trace, ceiling: Ceiling, out: np.ndarray
) -> None:
    for index in range(len(split.reachable[kind])):
        hand = np.uintp(split.reachable[kind][index])
        for up in range(N_RANKS if trace.wanted[hand] else 0):
            standing, put_down = _bets(split, trace, hand, up)
            out[up] += standing * highest_return(ceiling, kind, hand, up)
            if put_down:
                out[up] -= put_down * lowest_stake(ceiling, kind, hand, up)


@inline
def _add_figures(
    split: _Split, kind: int, trace: _Trace, figures: np.ndarray, out: np.ndarray
) -> None:
    for index in range(len(split.reachable[kind])):
        hand = np.uintp(split.reachable[kind][index])
        for up in range(N_RANKS if trace.wanted[hand] else 0):
            standing, put_down = _bets(split, trace, hand, up)
            out[up] += standing * figures[RETURN, hand, up] - put_down * figures[STAKE, hand, up]


@inline
def _follow(split: _Split, kind: int, ups: int, trace: _Trace) -> None:
    paths, wanted, reachable = trace.paths, trace.wanted, split.reachable[kind]
    for hand in reachable:
        wanted[hand] = 0
        store(paths.deciding, hand, spread(0.0))
        store(paths.doubled, hand, spread(0.0))
    for hand in split.starts[kind]:
        wanted[hand] = ups
        for up in range(N_RANKS):
            paths.deciding[hand, up] = ups >> up & 1
    for index in range(len(reachable)):
        hand = np.uintp(reachable[index])
        deciding, stands = positive(load(paths.deciding, hand)), 0
        for up in range(N_RANKS if deciding else 0):
            stands |= (split.choice[hand, up] == STAND) << up
        wanted[hand] |= deciding & stands | positive(load(paths.doubled, hand))
        if deciding & ~stands:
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
