"""Drawing partly dealt shoes at random, reproducibly from a seed."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from bjmath.game import Game, as_game
from bjmath.model.cards import RANKS
from bjmath.model.errors import InputError, quoted, whole_number
from bjmath.model.questions.table import checked_seed
from bjmath.model.rules import Rules
from bjmath.model.shoe import Shoe, parse_order

Depth = int | str
USUAL_DEPTH = "0-75%"
MOST_SHOES = 10**12

# Each block of shoes has its own random stream and is always drawn in full, so that a shoe depends
# only on the seed and its position, not on how many shoes are asked for.
_BLOCK = 1024
_SPAN = re.compile(r"(\d{1,9}(?:\.\d{1,9})?)(%?)(?:-(\d{1,9}(?:\.\d{1,9})?)(%?))?")


@dataclass(frozen=True)
class RandomShoes:
    """Shoes drawn from one seed. Iterate for `Shoe`s, or take them all as an `array`."""

    full_shoe: Shoe
    number: int
    depths: tuple[tuple[int, int], ...]
    """The least and the most cards dealt. The shoes take these spans in turn."""
    seed: int

    def __len__(self) -> int:
        return self.number

    def __iter__(self) -> Iterator[Shoe]:
        return (Shoe(counts, RANKS) for block in self.blocks() for counts in block.tolist())

    def array(self, order: str) -> np.ndarray:
        """The counts, of shape (shoes, 10), with the ranks in `order`, such as "A23456789T"."""
        columns = [RANKS.index(rank) for rank in parse_order(order)]
        return np.concatenate(list(self.blocks()))[:, columns]

    def blocks(self) -> Iterator[np.ndarray]:
        """The counts in arrays of shape (at most 1024, 10), aces first."""
        for first in range(0, self.number, _BLOCK):
            yield self._block(first)[: self.number - first]

    def _block(self, first: int) -> np.ndarray:
        random = np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=(first,)))
        spans = np.array(self.depths)[np.arange(first, first + _BLOCK) % len(self.depths)]
        to_deal = random.integers(spans[:, 0], spans[:, 1], endpoint=True)
        counts = np.empty((_BLOCK, len(RANKS)), np.int64)
        higher = sum(self.full_shoe.counts)
        for rank, held in enumerate(self.full_shoe.counts):
            higher -= held
            dealt = random.hypergeometric(held, higher, to_deal)
            counts[:, rank] = held - dealt
            to_deal -= dealt
        return counts


def random_shoes(
    source: Game | Rules | Shoe | str,
    number: int,
    depth: Depth | Iterable[Depth] = USUAL_DEPTH,
    seed: int | None = None,
) -> RandomShoes:
    """What is left of a shoe, or of a game's shoe, after each of `number` shuffles and deals.

    Args:
        depth: The cards dealt: 156, "50%", or a span to draw from evenly, such as "0-75%".
            Several depths are taken in turn.
        seed: One seed gives one sequence of shoes, whatever their number. By default a new one.
    """
    shoe = source if isinstance(source, Shoe) else as_game(source).shoe
    if shoe.is_infinite or shoe.count:
        raise InputError("random shoes are dealt from known cards: give decks or counts")
    depths = [depth] if isinstance(depth, str) or not isinstance(depth, Iterable) else depth
    spans = tuple(_span(each, sum(shoe.counts)) for each in depths)
    if not spans:
        raise InputError("give at least one depth, such as 156 or '50%'")
    number = whole_number(number, "the number of shoes", 1, MOST_SHOES)
    return RandomShoes(shoe, number, spans, checked_seed(seed))


def _span(depth: Depth, size: int) -> tuple[int, int]:
    """The least and the most cards that `depth` deals from a shoe of `size` cards."""
    text = " ".join(depth.split()) if isinstance(depth, str) else ""
    if isinstance(depth, Integral) and 0 <= int(depth) <= 10**9:
        text = str(depth)
    found = _SPAN.fullmatch(re.sub(r" ?([-%]) ?", r"\1", text))
    if not found or ("." in found[0] and "%" not in found[0]):
        raise InputError(
            f"{quoted(depth)} is not a depth: give the cards dealt (156), their share (50%) "
            "or a span (0-75%)"
        )
    scale = size / 100 if "%" in found[0] else 1
    least, most = (round(float(end) * scale) for end in (found[1], found[3] or found[1]))
    if least > most:
        raise InputError(f"the depth {quoted(depth)} runs backwards: put the smaller end first")
    if most >= size:
        raise InputError(f"the depth {quoted(depth)} leaves none of the {size:,} cards: deal fewer")
    return least, most
