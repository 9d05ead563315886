"""A shoe of real cards: its random number generator, the shuffle, and drawing the next card.

A card is eight bits: its rank (0 for the ace to 9 for the ten) in the low four, then two for
ten, jack, queen or king, then two for the suit. The shoe is shuffled a few cards ahead of the
deal, by the Fisher-Yates method, so a round costs the same however many decks there are.
"""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from bjmath.model.cards import SUITS, TypedCard
from bjmath.model.shoe import Shoe
from bjmath.runtime.jit import called, inline
from bjmath.runtime.llvm_hints import never_inline, opaque

RANK_BITS, FACE_SHIFT, SUIT_SHIFT = 0x0F, 4, 6
ANY_SUIT = 4 << SUIT_SHIFT
"""In place of the suit of a card that is stacked or given. No real card has it."""
_FACE_BITS, _SUIT_BITS = 0x30, 7 << SUIT_SHIFT
LARGEST_SHOE = 1 << 20
SHUFFLED_AHEAD = 8
_PADDING = 64
"""More cards than an unsplit round takes, so that `quick` may read on before it checks."""

_SHOE_STATE = np.dtype(
    [
        *((word, np.uint64) for word in ("a", "b", "c", "counter")),  # SFC64, as in numpy.
        ("next", np.int64),  # The position of the next card to deal.
        ("shuffled", np.int64),  # The cards before this position are in their final order.
        ("round_start", np.int64),  # The position of this round's first card.
        ("size", np.int64),
        ("infinite", np.int64),
        ("stacked_used", np.int64),  # How many of the stacked cards have been dealt.
        ("missing", np.int64),  # The number, from 1, of the first stacked card not in the shoe.
        ("run_outs", np.int64),  # How often the shoe has emptied in mid-round.
        ("counted", np.int64),  # The cards before this position are in the running count.
        ("running", np.int64),
        ("has_entered", np.int64),  # Whether a counter has come into this shoe's game.
    ]
)


class ShoeInPlay(NamedTuple):
    """The cards in their order, and how far they have been shuffled and dealt."""

    speculative: bool
    """Whether cards are read without checking that they are shuffled. See `quick`."""
    cards: np.ndarray
    """Shape (size + padding,). The infinite deck has its next few cards, then a deck to copy."""
    stacked: np.ndarray
    """Shape (cards,): the cards that must be dealt first, in this order."""
    state: Any
    """One record of _SHOE_STATE."""


def card_like(typed: TypedCard) -> int:
    """The simulator's card for one that was typed, with ANY_SUIT if it names no suit."""
    suit = SUITS.index(typed.suit) << SUIT_SHIFT if typed.suit else ANY_SUIT
    return typed.pips - 1 | max("TJQK".find(typed.face), 0) << FACE_SHIFT | suit


def cards_in_order(shoe: Shoe, spanish: bool) -> np.ndarray:
    """The shoe's cards by rank, spread evenly over suits and faces. `spanish` has no ten-spot."""
    counts = shoe.made_from.counts if shoe.made_from and shoe.named else shoe.counts
    ranks = np.repeat(np.arange(10), counts)
    copy = np.concatenate([np.arange(count) for count in counts])
    faces = 1 + copy // 4 % 3 if spanish else copy // 4 % 4
    cards = ranks | np.where(ranks == 9, faces, 0) << FACE_SHIFT | copy % 4 << SUIT_SHIFT
    for card, times in Counter(map(card_like, shoe.named)).items():
        cards = np.delete(cards, np.flatnonzero(cards == card)[:times])
    by_rank = [cards[cards & RANK_BITS == rank][:n] for rank, n in enumerate(shoe.counts)]
    if shoe.faces:
        faces = np.repeat(np.arange(4), shoe.faces)[: shoe.counts[-1]]
        by_rank[-1] = by_rank[-1] & ~_FACE_BITS | faces << FACE_SHIFT
    return np.concatenate(by_rank)


def new_shoe_in_play(
    shoe: Shoe, seed: np.random.SeedSequence, stacked: tuple[int, ...] = (), spanish: bool = False
) -> ShoeInPlay:
    """An unshuffled shoe with its own generator. Call `reshuffle` before drawing from it."""
    cards = cards_in_order(shoe, spanish)
    if shoe.is_infinite:
        cards = np.concatenate([cards[:SHUFFLED_AHEAD], cards])
    state = np.zeros(1, _SHOE_STATE)[0]
    words = np.random.SFC64(seed).state["state"]["state"]
    state["a"], state["b"], state["c"], state["counter"] = words
    state["size"], state["infinite"] = len(cards), shoe.is_infinite
    # Cards stay 64 bits wide: swapping neighbouring bytes stalls the CPU.
    return ShoeInPlay(False, np.pad(cards, (0, _PADDING)), np.array(stacked, np.uint16), state)


@inline
def _sfc64_step(a: Any, b: Any, c: Any, counter: Any) -> tuple[Any, Any, Any, Any, Any]:
    """One step of the generator: 64 random bits, then its four new words."""
    bits = a + b + counter
    rotated = (c << np.uint64(24)) | (c >> np.uint64(40))
    a, b = b ^ (b >> np.uint64(11)), c + (c << np.uint64(3))
    return bits, a, b, rotated + bits, counter + np.uint64(1)


@inline
def _scaled(bits: Any, limit: int) -> Any:
    """A number below `limit`, which is at most LARGEST_SHOE, from 44 random bits."""
    return (bits >> np.uint64(20)) * np.uint64(limit) >> np.uint64(44)


@inline
def random_below(state: Any, limit: int) -> Any:
    """A uniform whole number below `limit`, from the shoe's generator."""
    bits, state.a, state.b, state.c, state.counter = _sfc64_step(
        state.a, state.b, state.c, state.counter
    )
    return _scaled(bits, limit)


@inline
def shuffle_up_to(cards: np.ndarray, state: Any, end: int) -> None:
    """Carry the shuffle on until the cards before position `end` are in their final order."""
    a, b, c, counter, size = state.a, state.b, state.c, state.counter, state.size
    end = min(end, size)
    position = state.shuffled
    while position < end:
        bits, a, b, c, counter = _sfc64_step(a, b, c, counter)
        here = np.uint64(position)
        there = here + _scaled(bits, size - position)
        cards[here], cards[there] = cards[there], cards[here]
        position = opaque(position + 1)  # Unrolled, the loop would run out of registers.
    state.a, state.b, state.c, state.counter, state.shuffled = a, b, c, counter, end


@inline
def reshuffle(shoe: ShoeInPlay, likely_needed: int) -> None:
    """Return every card to the shoe, and shuffle the first `likely_needed` of them."""
    state = shoe.state
    state.next = state.shuffled = state.round_start = 0
    state.counted = state.running = state.has_entered = 0
    if state.stacked_used < len(shoe.stacked):
        return
    if state.infinite:
        _prepare_more(shoe.cards, shoe.stacked, state)
    else:
        shuffle_up_to(shoe.cards, state, likely_needed)


@inline
def draw(shoe: ShoeInPlay) -> Any:
    """Take the next card."""
    state = shoe.state
    if not shoe.speculative and state.next == state.shuffled:
        _prepare_more(shoe.cards, shoe.stacked, state)
    card = shoe.cards[np.uint64(state.next)]
    state.next += 1
    return card


@inline
def card_ahead(shoe: ShoeInPlay, offset: int) -> Any:
    """The card `offset` after the next one, in a speculative shoe. None is taken."""
    return shoe.cards[np.uint64(shoe.state.next + offset)]


@inline
def abandon_speculation(shoe: ShoeInPlay) -> None:
    """Make a speculative round invalid, as if it had read cards that were not shuffled."""
    shoe.state.shuffled = 0


@called
def _prepare_more(cards: np.ndarray, stacked: np.ndarray, state: Any) -> None:
    """Make at least one more card ready to deal, when every shuffled card has been dealt."""
    never_inline()
    if state.infinite:
        state.next = state.shuffled = 0
    elif state.next == state.size:
        _bring_back_discards(cards, state)

    if state.stacked_used < len(stacked):
        _move_to_top(cards, state, stacked[state.stacked_used])
    elif state.infinite:
        for position in range(SHUFFLED_AHEAD):
            cards[position] = cards[
                SHUFFLED_AHEAD + np.int64(random_below(state, state.size - SHUFFLED_AHEAD))
            ]
        state.shuffled = SHUFFLED_AHEAD
    else:
        shuffle_up_to(cards, state, state.next + SHUFFLED_AHEAD)


@inline
def _bring_back_discards(cards: np.ndarray, state: Any) -> None:
    """The round goes on with the earlier rounds' cards or, if there are none, a second shoe."""
    on_table = state.size - state.round_start if state.round_start else 0
    for position in range(on_table):
        other = state.round_start + position
        cards[position], cards[other] = cards[other], cards[position]
    state.next = state.shuffled = on_table
    state.round_start = state.counted = state.running = 0
    state.run_outs += 1


@inline
def _move_to_top(cards: np.ndarray, state: Any, wanted: int) -> None:
    """Make the next card `wanted` or, if that one is gone, the one of its rank most like it."""
    first, found = SHUFFLED_AHEAD if state.infinite else state.next, -1
    for beside_rank in (0, _FACE_BITS, _SUIT_BITS, _FACE_BITS | _SUIT_BITS):
        bits, alike = RANK_BITS | beside_rank, 0
        for position in range(first, state.size):
            if cards[position] & bits == wanted & bits:
                alike += 1
                found = position if random_below(state, alike) == 0 else found
    state.stacked_used += 1
    state.shuffled += 1
    if found < 0:
        state.missing = state.missing or state.stacked_used
    elif state.infinite:
        cards[state.next] = cards[found]
    else:
        cards[state.next], cards[found] = cards[found], cards[state.next]
