"""The value of a split: one hand's play, under weights that stand in for the others.

The strategy is already fixed, so only the hands that it reaches are weighed, in stages. The short
hands come first. They are few and carry most of the weight, so their exact value and a ceiling for
the rest soon show whether the split can be chosen.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from bjmath.engine import lattice
from bjmath.engine.bets import Bets, Route, follow_bets
from bjmath.engine.ceilings import Ceiling, add_highest_returns, lowest_stake
from bjmath.engine.lattice import CHILDREN, LAST_OPENING, N_HANDS, N_RANKS, TWO_CARDS
from bjmath.engine.paths import Paths, follow
from bjmath.engine.products import Sums
from bjmath.engine.resplits import PAIRED, UNPAIRED
from bjmath.engine.source import Source
from bjmath.engine.standing import Hands, Request, Weights, lattice_plan, weigh, weights_of
from bjmath.engine.tables import N_STANDINGS, RETURN, STAKE, Tables
from bjmath.model.actions import DOUBLE
from bjmath.runtime.jit import inline, kernel
from bjmath.runtime.vectors import LANES

_PLACES = 4 * N_STANDINGS
_STAGE_STARTS = np.searchsorted(lattice.SIZES, [2, 4, 22]).astype(np.uintp)  # by cards in the hand
_STAGES = len(_STAGE_STARTS) - 1


class _Split(NamedTuple):
    """How the hands of a split are played and paid."""

    routes: tuple[Route, Route]
    """For UNPAIRED and for PAIRED hands."""
    choice: np.ndarray
    standing: np.ndarray
    payoffs: np.ndarray


def starts_of(pair: int, kind: int) -> np.ndarray:
    """The two cards that an UNPAIRED or PAIRED split hand can begin with."""
    return TWO_CARDS[pair, (np.arange(N_RANKS) == pair) == (kind == PAIRED)]


def split_paths(pair: int, choice: np.ndarray) -> list[Paths]:
    """The paths of an UNPAIRED and of a PAIRED split hand."""
    return [follow(choice, starts_of(pair, kind)) for kind in (UNPAIRED, PAIRED)]


@cache
def _routes(pair: int) -> tuple[Route, Route]:
    return (
        Route(starts_of(pair, UNPAIRED), lattice.holding(lattice.SINGLES[pair]), CHILDREN),
        Route(starts_of(pair, PAIRED), lattice.holding(lattice.PAIRS[pair]), CHILDREN),
    )


def prepare_split(
    tables: Tables, source: Source, choice: np.ndarray, ceiling: Ceiling, ups: int, out: np.ndarray
) -> Callable[[], int]:
    """A call that puts in out[up] the value of splitting the ceiling's pair.

    It does so for the bits of `ups` that the ceiling does not rule out, and returns those.
    """
    pair = ceiling.pair
    sums, hands, classes = lattice_plan(tables.dealer, source.groups, pair)
    factors = source.split_factors(classes, pair, tables.most_hands[pair])
    weights = weights_of(source, factors[UNPAIRED]), weights_of(source, factors[PAIRED])
    split = _Split(_routes(pair), choice, tables.split_standing, tables.split_payoffs)
    return partial(_value_split, sums, hands, weights, split, ceiling, ups, out)


@kernel
def _value_split(
    sums: Sums,
    hands: Hands,
    weights: tuple[Weights, Weights],
    split: _Split,
    ceiling: Ceiling,
    ups: int,
    out: np.ndarray,
) -> int:
    rows, bits = np.empty((2, 2, N_HANDS, LANES)), np.empty((2, N_HANDS), np.intp)
    all_bets = Bets(rows[0, 0], rows[0, 1], bits[0]), Bets(rows[1, 0], rows[1, 1], bits[1])
    found, cuts = np.empty((2, N_HANDS), np.uintp), np.empty((2, _STAGES + 1), np.intp)
    highest, winnings = np.zeros((_STAGES, N_RANKS)), np.zeros(N_RANKS)
    for kind, bets in enumerate(all_bets):
        count = follow_bets(split.routes[kind], split.choice, ups, bets, found[kind])
        _find_stages(found[kind, :count], cuts[kind])
        for stage in range(_STAGES):
            betting = found[kind, cuts[kind, stage] : cuts[kind, stage + 1]]
            _add_ceiling(split, kind, bets, betting, ceiling, highest[stage])

    figures = np.empty((split.payoffs.shape[1], N_HANDS, N_RANKS))
    line = np.empty((3, N_HANDS), np.intp)
    for stage in range(_STAGES):
        ups &= _in_contention(winnings, highest[stage:], ceiling.to_beat)
        for kind in range(2 if ups else 0):
            bets, betting = all_bets[kind], found[kind, cuts[kind, stage] : cuts[kind, stage + 1]]
            for hand in betting:
                bets.ups[hand] &= ups
            count = _line_up(betting, bets.ups, split.standing, line)
            if count:
                request = Request(line[0, :count], line[1, :count], split.standing, split.payoffs)
                weigh(sums, hands, weights[kind], request, figures)
                _add_figures(split, bets, betting, figures, winnings)
    for up in range(N_RANKS):
        if ups >> up & 1:
            out[up] = winnings[up] + ceiling.unsplit[STAKE, split.routes[PAIRED].starts[0], up]
    return ups


@inline
def _find_stages(hands: np.ndarray, cuts: np.ndarray) -> None:
    """The hands of a stage are from cuts[stage] up to cuts[stage + 1]."""
    for cut in range(_STAGES + 1):
        earlier = 0
        for hand in hands:
            earlier += hand < _STAGE_STARTS[cut]
        cuts[cut] = earlier


@inline
def _in_contention(so_far: np.ndarray, highest_to_come: np.ndarray, to_beat: np.ndarray) -> int:
    ups = 0
    for up in range(N_RANKS):
        highest = so_far[up]
        for stage in range(len(highest_to_come)):
            highest += highest_to_come[stage, up]
        ups |= (not highest < to_beat[up]) << up
    return ups


@inline
def _add_ceiling(
    split: _Split, kind: int, bets: Bets, betting: np.ndarray, ceiling: Ceiling, out: np.ndarray
) -> None:
    for hand in betting:
        add_highest_returns(ceiling, kind, hand, bets.standing, out)
        for up in range(N_RANKS if hand <= LAST_OPENING else 0):
            out[up] -= _put_down(split, hand, up) * lowest_stake(ceiling, kind, hand, up)


@inline
def _add_figures(
    split: _Split, bets: Bets, betting: np.ndarray, figures: np.ndarray, out: np.ndarray
) -> None:
    for hand in betting:
        for up in range(N_RANKS if bets.ups[hand] else 0):
            out[up] += bets.standing[hand, up] * figures[RETURN, hand, up]
        for up in range(N_RANKS if hand <= LAST_OPENING else 0):
            out[up] -= _put_down(split, hand, up) * figures[STAKE, hand, up]


@inline
def _put_down(split: _Split, hand: Any, up: int) -> int:
    return 1 + (split.choice[hand, up] == DOUBLE)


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
