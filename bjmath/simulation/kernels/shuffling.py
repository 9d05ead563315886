"""A shoe of real cards.

A card is eight bits: its rank (0 for the ace to 9 for the ten) in the low four, then two for
ten, jack, queen or king, then two for the suit. The shoe is shuffled a few cards ahead of the
deal, by Fisher and Yates's method, so a round costs the same however many decks there are.
"""

from typing import Any, NamedTuple

import numpy as np

from bjmath.model.shoe import Shoe
from bjmath.runtime.jit import called, inline
from bjmath.runtime.llvm_hints import keep_apart, opaque

RANK_BITS, RANK_AND_FACE_BITS = 0x0F, 0x3F
LARGEST_SHOE = 1 << 20
AHEAD = 8
_PADDING = 64
"""More cards than an unsplit round takes, so that quick.py may read on before it checks."""

_STATE = np.dtype(
    [(word, np.uint64) for word in ("a", "b", "c", "counter")]
    + [(name, np.int64) for name in ("next", "shuffled", "round_start", "size", "infinite")]
    + [(name, np.int64) for name in ("stacked_used", "missing", "run_outs", "counted", "running")]
)


class Pack(NamedTuple):
    cards: np.ndarray
    """The shoe. For the infinite deck, the next few cards and after them one deck to draw from."""
    stacked: np.ndarray
    """Cards that must come first, in this order."""
    state: Any
    """One record: the generator (SFC64, as in numpy), and how far the deal has got."""


def new_pack(shoe: Shoe, seed: np.random.SeedSequence, stacked: bytes = b"") -> Pack:
    ranks = np.repeat(np.arange(10), shoe.counts)
    copy = np.concatenate([np.arange(count) for count in shoe.counts])
    cards = ranks | np.where(ranks == 9, copy // 4 % 4, 0) << 4 | copy % 4 << 6
    if shoe.is_infinite:
        cards = np.concatenate([cards[:AHEAD], cards])
    state = np.zeros(1, _STATE)[0]
    words = np.random.SFC64(seed).state["state"]["state"]
    state["a"], state["b"], state["c"], state["counter"] = words
    state["size"], state["infinite"] = len(cards), shoe.is_infinite
    # Cards stay 64 bits wide: swapping neighbouring bytes stalls the CPU.
    return Pack(np.pad(cards, (0, _PADDING)), np.array(list(stacked), np.uint8), state)


@inline
def _step(a: Any, b: Any, c: Any, counter: Any) -> tuple[Any, Any, Any, Any, Any]:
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
    bits, state.a, state.b, state.c, state.counter = _step(state.a, state.b, state.c, state.counter)
    return _scaled(bits, limit)


@inline
def shuffle_up_to(cards: np.ndarray, state: Any, end: int) -> None:
    a, b, c, counter, size = state.a, state.b, state.c, state.counter, state.size
    end = min(end, size)
    place = state.shuffled
    while place < end:
        bits, a, b, c, counter = _step(a, b, c, counter)
        here = np.uint64(place)
        there = here + _scaled(bits, size - place)
        cards[here], cards[there] = cards[there], cards[here]
        place = opaque(place + 1)  # Unrolled, the loop would run out of registers.
    state.a, state.b, state.c, state.counter, state.shuffled = a, b, c, counter, end


@inline
def reshuffle(pack: Pack, likely_needed: int) -> None:
    """Bring every card back."""
    state = pack.state
    state.next = state.shuffled = state.round_start = state.counted = state.running = 0
    if state.stacked_used < len(pack.stacked):
        return
    if state.infinite:
        _prepare_more(pack.cards, pack.stacked, state)
    else:
        shuffle_up_to(pack.cards, state, likely_needed)


@inline
def draw(pack: Pack) -> Any:
    state = pack.state
    if state.next == state.shuffled:
        _prepare_more(pack.cards, pack.stacked, state)
    card = pack.cards[np.uint64(state.next)]
    state.next += 1
    return card


@called
def _prepare_more(cards: np.ndarray, stacked: np.ndarray, state: Any) -> None:
    keep_apart()
    if state.infinite:
        state.next = state.shuffled = 0
    elif state.next == state.size:
        _bring_back_discards(cards, state)

    if state.stacked_used < len(stacked):
        _bring_up(cards, state, stacked[state.stacked_used])
    elif state.infinite:
        for place in range(AHEAD):
            cards[place] = cards[AHEAD + np.int64(random_below(state, state.size - AHEAD))]
        state.shuffled = AHEAD
    else:
        shuffle_up_to(cards, state, state.next + AHEAD)


@inline
def _bring_back_discards(cards: np.ndarray, state: Any) -> None:
    """The round goes on with the earlier rounds' cards or, if there are none, a second shoe."""
    on_table = state.size - state.round_start if state.round_start else 0
    for place in range(on_table):
        other = state.round_start + place
        cards[place], cards[other] = cards[other], cards[place]
    state.next = state.shuffled = on_table
    state.round_start = state.counted = state.running = 0
    state.run_outs += 1


@inline
def _bring_up(cards: np.ndarray, state: Any, wanted: int) -> None:
    """Make the next card one like `wanted`, of any suit, and of any face if that one is gone."""
    first, found = AHEAD if state.infinite else state.next, -1
    for bits in (RANK_BITS, RANK_AND_FACE_BITS):
        alike = 0
        for place in range(first, state.size):
            if cards[place] & bits == wanted & bits:
                alike += 1
                found = place if random_below(state, alike) == 0 else found
    state.stacked_used += 1
    state.shuffled += 1
    if found < 0:
        state.missing = state.missing or state.stacked_used
    elif state.infinite:
        cards[state.next] = cards[found]
    else:
        cards[state.next], cards[found] = cards[found], cards[state.next]
