"""Suits for a shoe that says only how many cards of each rank it holds.

A shoe of decks that lack only cards named in full deals its cards as they are. In any other, fixed
suits would be a guess that biases a bonus. So where suits pay, each card that such a shoe deals
takes its face and suit at random: from the decks less the named cards, or else independently.
"""

from typing import Any, NamedTuple

import numpy as np

from bjmath.model.shoe import Shoe
from bjmath.runtime.jit import called
from bjmath.simulation.kernels.shuffling import cards_in_order, random_below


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
    """[rank]: how many have been taken since the shuffle."""


def new_suit_pool(shoe: Shoe, spanish: bool, suits_pay: bool) -> SuitPool:
    """The pool for this shoe, which is not in use where the shoe's own cards will do."""
    decks, source = shoe.suits_from, Shoe.decks(1, spanish=spanish)
    in_use = suits_pay and not (decks and sum(decks.counts) == shoe.size + len(shoe.named))
    if decks and in_use:
        source = Shoe.decks(decks.number, spanish=decks.spanish).without(shoe.named)
    cards, starts = cards_in_order(source, spanish), np.cumsum([0, *source.counts])
    return SuitPool(in_use, decks is None, cards, starts, np.zeros(10, np.int64))


@called
def card_of_rank(pool: SuitPool, rank: Any, state: Any) -> Any:
    """Take a card of this rank from the pool, with the generator in the shoe's `state`."""
    cards, start, end = pool.cards, pool.starts[rank], pool.starts[rank + 1]
    here = start + pool.taken[rank] % (end - start)  # It wraps only if the shoe has emptied.
    there = here + np.int64(random_below(state, end - here))
    cards[here], cards[there] = cards[there], cards[here]
    pool.taken[rank] += not pool.independent
    return cards[here]
