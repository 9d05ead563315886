"""Can some order of the cards empty the shoe before the round ends?

Both "a bust is the complement" and the split weights assume that it cannot. A bound on the
shoe's pips clears ordinary shoes at once. Below it the question is answered exactly.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from bjmath.engine.choices import NO_ACTION
from bjmath.engine.lattice import (
    ACE_TEN,
    CHILDREN,
    COUNTS,
    N_HANDS,
    N_RANKS,
    ONE_CARD,
    OVER_21,
    RANK_PIPS,
    SIZES,
    TWO_CARDS,
)
from bjmath.engine.resplits import PAIRED
from bjmath.engine.source import Source
from bjmath.engine.splits import split_paths
from bjmath.engine.standing import Request, dealer_terms, lattice_plan, weigh, weights_of
from bjmath.engine.tables import BLACKJACK, N_STANDINGS, Tables
from bjmath.model.actions import DOUBLE, HIT, STAND

_MOST_HAND_PIPS = 31
_MOST_DRAWING_DEALER_PIPS = 21


def pips_that_suffice(hands: Any) -> Any:
    """A shoe with this many pips outlasts any round with so many hands."""
    return hands * _MOST_HAND_PIPS + _MOST_DRAWING_DEALER_PIPS + 1


def dealer_runs_out(tables: Tables, source: Source, request: Request) -> np.ndarray:
    """[hand, up]: whether the dealer can still be drawing when the hand has left him no card."""
    sums, hands, classes = lattice_plan(tables.dealer, source.groups, unfinished=True)
    uses_every_card = source.factors(classes) * (classes.sum(axis=1) == source.size)
    targets = np.array(tables.dealer.targets)
    own_total = np.arange(N_STANDINGS).clip(max=21)[:, None]
    faces = tables.live[:, None] & ((targets == 0) | (targets == own_total))
    chance = np.zeros((1, N_HANDS, N_RANKS))
    request = request._replace(payoffs=faces[:, None].astype(float))
    weigh(sums, hands, weights_of(source, uses_every_card), request, chance)
    return chance[0] > 0


class _Kind(NamedTuple):
    """What a piece of an unfinished round adds to each of the round's counts."""

    hands: int = 0
    live: int = 0
    paired: int = 0
    wanting: int = 0
    drawing: int = 0
    dealers: int = 0
    dealer_drawing: int = 0


def split_runs_out(tables: Tables, source: Source, pair: int, up: int, choice: np.ndarray) -> bool:
    """Whether splitting can run out, when the hands then play `choice[hand, up]`.

    It can if the whole shoe can be shared out among hands as the strategy leaves them and the
    dealer, with one of them still wanting a card. That is a small integer program.
    """
    limit = tables.most_hands[pair]
    most_hands = min(limit, source.counts[pair])
    if source.least_pips >= pips_that_suffice(most_hands):
        return False

    holes = TWO_CARDS[up]
    if tables.peeks and tables.standing[ACE_TEN] == BLACKJACK:
        holes = holes[holes != ACE_TEN]
    pieces = [
        (COUNTS[holes], _Kind(dealers=1)),
        (COUNTS[dealer_terms(tables.dealer, True)[up][0][0]], _Kind(dealers=1, dealer_drawing=1)),
        (ONE_CARD[[pair]], _Kind(hands=1, wanting=1)),
    ]
    action, live = choice[:, up], tables.live[tables.split_standing]
    for kind, paths in enumerate(split_paths(pair, choice)):
        paired = int(kind == PAIRED)
        if paired and limit > most_hands:
            continue
        deciding = paths.deciding[:, up] > 0
        other_hands = int(limit - 1 if paired else 1) * ONE_CARD[pair].astype(int)
        stuck = COUNTS[deciding & (action == NO_ACTION)] + other_hands
        if np.all(stuck[:, None] + COUNTS[holes] <= source.counts, axis=2).any():
            return True
        ends = (deciding & (action == STAND)) | (paths.doubled[:, up] > 0)
        draws = deciding & np.isin(action, (HIT, DOUBLE))
        hand, rank = np.nonzero(draws[:, None] & (CHILDREN == OVER_21))
        pieces += [
            (COUNTS[ends & live], _Kind(hands=1, paired=paired, live=1)),
            (COUNTS[ends & ~live], _Kind(hands=1, paired=paired)),
            (COUNTS[hand] + ONE_CARD[rank], _Kind(hands=1, paired=paired)),
            (COUNTS[draws & (SIZES >= 2)], _Kind(hands=1, paired=paired, wanting=1, drawing=1)),
        ]
    rows = np.concatenate(
        [np.column_stack([cards, np.tile(kind, (len(cards), 1))]) for cards, kind in pieces]
    )
    rows = np.unique(rows[np.all(rows[:, :N_RANKS] <= source.counts, axis=1)], axis=0)
    return _can_share_out(source, rows.astype(np.int8).tobytes(), most_hands)


@lru_cache(maxsize=64)  # A chart asks the same again for each strategy that it tries.
def _can_share_out(source: Source, pieces: bytes, most_hands: float) -> bool:
    """Each piece is its cards and then its `_Kind`, and may be used any number of times."""
    columns = np.frombuffer(pieces, np.int8).reshape(-1, N_RANKS + len(_Kind())).T.astype(int)
    cards, kind = columns[:N_RANKS], _Kind(*columns[N_RANKS:])
    pips = RANK_PIPS @ cards
    most_pips = most_hands * (pips * kind.hands).max(initial=0)
    if source.least_pips > most_pips + (pips * kind.dealers).max(initial=0):
        return False

    from scipy.optimize import Bounds, LinearConstraint, milp

    def constraint(row: object, least: object, most: object, at_limit: float = 0) -> object:
        rows = np.atleast_2d(np.asarray(row))
        return LinearConstraint(np.column_stack([rows, np.full(len(rows), at_limit)]), least, most)

    whole, amounts = source.whole_shoe()
    wanting, dealer_drawing = np.asarray(kind.wanting), np.asarray(kind.dealer_drawing)
    constraints = [
        constraint(cards, 0, source.counts),
        constraint(whole @ cards, amounts, amounts),
        constraint(kind.dealers, 1, 1),
        constraint(kind.hands, 2, most_hands),
        constraint(kind.drawing, 0, 1),
        # Either a hand wants a card, or none does and the dealer draws against a live one.
        constraint(wanting + dealer_drawing, 1, np.inf),
        constraint(wanting + most_hands * dealer_drawing, 0, most_hands),
        constraint(kind.live - dealer_drawing, 0, np.inf),
        # The last variable is 1 if the limit of hands is reached; only then can a pair stay whole.
        constraint(kind.hands, 0, np.inf, at_limit=-most_hands),
        constraint(kind.paired, -np.inf, 0, at_limit=-most_hands),
    ]
    costs = np.zeros(len(pips) + 1)
    fractional = milp(costs, constraints=constraints)
    if not fractional.success:
        return False
    # In a large shoe, whole numbers are found far sooner beside the fractional solution.
    nearby = np.maximum(np.floor(fractional.x) - 3, 0)
    return any(
        milp(costs, integrality=1, bounds=Bounds(least), constraints=constraints).success
        for least in ([nearby, 0] if nearby.any() else [0])
    )
