"""The second cards of a split's other hands, when any number of its hands are looked at together.

This is the argument of factors.py in a general form. Some of the split's hands are singled out,
each UNPAIRED or PAIRED: one for an expectation, two for the variance. The rest come down to a list
of terms, each a number of ways to draw so many pair cards and so many cards of other ranks.

The hands get their second cards in turn. The *early* ones get theirs while a resplit is still
allowed, so they end up UNPAIRED. The *late* ones get theirs at the limit, and can be either kind.
"""

from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from itertools import product
from math import comb
from typing import NamedTuple

from bjmath.engine.resplits.factors import PAIRED
from bjmath.model.errors import InputError

MOST_RESPLITS = 400


class Term(NamedTuple):
    """In `ways` ways, the other hands take `pairs` pair cards and `others` of other ranks."""

    ways: int
    pairs: int
    others: int


Terms = tuple[Term, ...]


class Which(Enum):
    """Which of a split's hands are meant, by their turn to play: all, the first, or the rest.

    The first and the rest differ where the new hands get free bets.
    """

    ANY = auto()
    FIRST = auto()
    LATER = auto()
    SECOND = auto()
    """The one that keeps the original pair's other card, whose suit may be known. It can only be
    singled out alone."""

    @property
    def has_new_bet(self) -> bool:
        """Whether the hand has the bet that a split gives a new hand, and not the pair's own."""
        return self in (Which.LATER, Which.SECOND)


class SplitHand(NamedTuple):
    """A hand that is singled out."""

    kind: int
    """UNPAIRED or PAIRED."""
    which: Which = Which.ANY


class Ending(NamedTuple):
    """In `orders` orders of the second cards, a split ends with `hands`, `early` of them early."""

    orders: int
    hands: int
    early: int


def endings(most_hands: float, pair_cards: float) -> Iterator[Ending]:
    """Every way for a split to end, from a shoe with at most `pair_cards` of the pair's rank."""
    for hands in range(2, int(min(most_hands, pair_cards + 1, MOST_RESPLITS + 2))):
        yield Ending(comb(2 * hands - 2, hands - 1) // hands, hands, hands)  # A Catalan number.
    if most_hands == 2:
        yield Ending(1, 2, 0)
    elif most_hands <= min(pair_cards, MOST_RESPLITS + 2):
        resplits = int(most_hands) - 2
        for early in range(resplits + 1):
            # A ballot number: the orders in which the round has not ended sooner.
            draws = resplits - 1 + early
            yield Ending(comb(draws, early) - comb(draws, resplits + 1), resplits + 2, early)


@lru_cache(maxsize=256)
def other_hands_terms(most_hands: float, pair_cards: float, *singled_out: SplitHand) -> Terms:
    """The terms when these hands are singled out in order.

    The shoe has at most `pair_cards`. Each other hand's own first card counts among the `pairs`.
    """
    terms = []
    for ending in endings(most_hands, pair_cards):
        for are_early in product((False, True), repeat=len(singled_out)):
            if ways := _ways_to_single_out(ending, singled_out, are_early):
                others = ending.early - sum(are_early)
                terms.append(Term(ways, ending.hands - len(singled_out), others))
    return tuple(terms)


def _ways_to_single_out(
    ending: Ending, hands: tuple[SplitHand, ...], are_early: tuple[bool, ...]
) -> int:
    """The ending's orders, times the ways to pick `hands` from the early and late ones as told."""
    if any(
        is_early and hand.kind == PAIRED for hand, is_early in zip(hands, are_early, strict=True)
    ):
        return 0
    if hands and hands[0].which is Which.SECOND:
        late = _orders_with_second_hand_late(ending)
        return ending.orders - late if are_early[0] else late
    first_is_early, ways = ending.early > 0, ending.orders
    left = Counter(
        {(Which.ANY, True): ending.early, (Which.ANY, False): ending.hands - ending.early}
    )
    for is_early in (False, True):
        left[Which.FIRST, is_early] = int(is_early == first_is_early)
        left[Which.LATER, is_early] = left[Which.ANY, is_early] - left[Which.FIRST, is_early]
    for (_, which), is_early in zip(hands, are_early, strict=True):
        ways *= left[which, is_early]
        left[which, is_early] -= 1
    return ways


def _orders_with_second_hand_late(ending: Ending) -> int:
    """The SECOND hand's turn comes after all those that are split off the first.

    It is late if the limit is reached before then, which a ballot number counts. It is also late if
    just those hands are early, in a Catalan number of orders, and it then resplits to the limit.
    """
    if ending.early in (0, ending.hands):
        return 0 if ending.early else ending.orders
    early, draws = ending.early, ending.hands - 3 + ending.early
    before_its_turn = comb(draws, early) - comb(draws, early - 1)
    by_its_own_resplits = comb(2 * early - 2, early - 1) // early
    return before_its_turn + by_its_own_resplits


def require_few_resplits(most_hands: float, pair_cards: float, share: float) -> None:
    """Refuse a split whose rounds of over MOST_RESPLITS resplits are not lost in rounding.

    `share` is the pair's rank as a share of the shoe.
    """
    if min(most_hands, pair_cards) - 2 > MOST_RESPLITS and share > 0.33:
        raise InputError(
            f"this shoe is so rich in one rank that over {MOST_RESPLITS} resplits matter: "
            "set a lower limit on splits"
        )


@lru_cache(maxsize=256)
def in_pair_cards_only(terms: Terms, pair_cards: int) -> dict[int, int]:
    """The same sum as {k: the multiple of W(M plus k pair cards)}.

    A card of another rank is any card less a pair card, and drawing any card changes no weight.
    """
    multiples: Counter[int] = Counter()
    for ways, pairs, others in terms:
        for more in range(min(others, pair_cards - pairs) + 1):
            multiples[pairs + more] += (-1) ** more * comb(others, more) * ways
    return {pairs: multiple for pairs, multiple in multiples.items() if multiple}
