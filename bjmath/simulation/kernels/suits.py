"""Suits for a shoe that says only how many cards of each rank it holds.

A shoe of decks that lack only cards named in full deals its cards as they are. In any other, fixed
suits would be a guess that biases a bonus. So where suits pay, each card that such a shoe deals
takes its face and suit at random: from the decks less the named cards, or else independently.
Where the shoe knows the faces of its tens, a ten first draws its face from those.
"""

from typing import Any, NamedTuple

import numpy as np

from bjmath.model.shoe import Shoe
from bjmath.runtime.jit import called, inline
from bjmath.simulation.kernels.shuffling import FACE_SHIFT, cards_in_order, random_below


class SuitPool(NamedTuple):
    """The cards from which dealt cards take their faces and suits."""

    in_use: bool
    independent: bool
    """Whether a card that is taken stays in the pool."""
    cards: np.ndarray
    """In order of rank. Within a rank, those that are taken come first."""
    starts: np.ndarray
    """Shape (11,): where each rank begins in `cards`, and where the last ends."""
    taken: np.ndarray
    """How many have been taken since the shuffle: of each rank, and then of each face of a ten."""
    faces: np.ndarray
    """[face]: the shoe's ten-spots, jacks, queens and kings, or zeros if it does not know them."""


def new_suit_pool(shoe: Shoe, spanish: bool, suits_pay: bool) -> SuitPool:
    """The pool for this shoe, which is not in use where the shoe's own cards will do."""
    spanish = spanish and not (shoe.faces and shoe.faces[0])
    decks, source = shoe.suits_from, Shoe.decks(1, spanish=spanish)
    in_use = suits_pay and not (decks and sum(decks.counts) == shoe.size + len(shoe.named))
    if decks and in_use:
        source = Shoe.decks(decks.number, spanish=decks.spanish).without(shoe.named)
    cards, starts = cards_in_order(source, spanish), np.cumsum([0, *source.counts])
    faces = np.array(shoe.faces or (0, 0, 0, 0))
    return SuitPool(
        in_use, decks is None, cards, starts, np.zeros(10 + len(faces), np.int64), faces
    )


@inline
def refill(pool: SuitPool) -> None:
    """Put back every card that was taken, as a shuffle does."""
    for place in range(len(pool.taken)):
        pool.taken[place] = 0


@inline
def _face_of_ten(pool: SuitPool, state: Any) -> int:
    """Take a face from those that the shoe has left, or give -1 if it knows of none."""
    taken, left = pool.taken[10:], 0
    for face in range(len(pool.faces)):
        left += pool.faces[face] - taken[face]
    place = np.int64(random_below(state, left)) if left else 0
    for face in range(len(pool.faces)):
        place -= pool.faces[face] - taken[face]
        if place < 0:
            taken[face] += 1
            return face
    return -1


@called
def card_of_rank(pool: SuitPool, rank: Any, state: Any) -> Any:
    """Take a card of this rank from the pool, with the generator in the shoe's `state`."""
    cards, start, end = pool.cards, pool.starts[rank], pool.starts[rank + 1]
    here = start + pool.taken[rank] % (end - start)  # It wraps only if the shoe has emptied.
    face = _face_of_ten(pool, state) if rank == 9 else -1
    there = here + np.int64(random_below(state, end - here))
    while face >= 0 and cards[there] >> FACE_SHIFT & 3 != face:
        there = here + np.int64(random_below(state, end - here))
    cards[here], cards[there] = cards[there], cards[here]
    pool.taken[rank] += not pool.independent
    return cards[here]
