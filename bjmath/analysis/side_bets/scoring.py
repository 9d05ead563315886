"""Which deals each line of a pay table pays. No shoe changes this.

Each order of values is put to the bet's tests. If one reads a detail that is not dealt yet, such as
the faces, the deal branches on that detail and is tested again.

A *pool* is the cards of one value that have some faces and some suits, such as the red queens. A
line is a sum of *terms*, each a whole number times the probability of drawing from given pools in
one order. A term can be negative: "all red but not suited" is all red, less all hearts, less all
diamonds.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import product
from typing import Any, NamedTuple

from bjmath.engine import dealer_final_hands
from bjmath.model.cards import ACE, RANKS, SUITS, TEN, Cards
from bjmath.model.decks import Pool
from bjmath.model.errors import InputError
from bjmath.model.rules import Rules
from bjmath.model.side_bets import NAMED_BETS, BetCards, SideBet
from bjmath.model.side_bets.bet_cards import COLOURS, LIKENESSES, MIXED, NotDealt, likeness_of
from bjmath.model.side_bets.named import is_named
from bjmath.model.side_bets.pay_table import DEALER, PLAYER, PLAYER_AND_UP

FACES_OF = dict(enumerate([*RANKS[:-1], "TJQK"], ACE))

Draw = tuple[Pool, int]
"""A pool, and the number of cards drawn from it."""

_Found = dict[tuple[int, Cards, Cards], Counter[tuple[Pool, ...]]]
"""By line, the bet's own values and any further ones: the multiple of each card's pools."""

_SUITS_BY_LIKENESS: dict[str | None, list[tuple[int, tuple[str, ...]]]] = {
    None: [(1, SUITS)],
    MIXED: [(1, SUITS), *((-1, suits) for suits in COLOURS.values())],
    **{name: [(1, suits), *((-1, (suit,)) for suit in suits)] for name, suits in COLOURS.items()},
    **{suit: [(1, (suit,))] for suit in SUITS},
}


class LineTerms(NamedTuple):
    """The terms of one line that draw the same values. A draw is its place in `Scores.draws`."""

    line: int
    multiset: int
    """The values' place in `Scores.multisets`."""
    multiples: tuple[tuple[int, tuple[int, ...]], ...]
    """Each term's whole number, and its draws, from pools that share no card."""
    out_of: tuple[int, ...]
    """The draws of the same values in any faces and suits."""


class Scores(NamedTuple):
    """A bet's terms, and the tables that they point into, so that a shoe weighs each entry once."""

    terms: tuple[LineTerms, ...]
    draws: tuple[Draw, ...]
    multisets: tuple[Cards, ...]
    """Sorted values. They include the dealer's, in a term for the dealer's blackjack."""
    orders: tuple[int, ...]
    """In how many orders each multiset is dealt as the bet's own cards."""


def scores_of(bet: SideBet, rules: Rules) -> Scores:
    """Only a named bet's scores are kept, since a designer's test may read a changing variable."""
    bet.require_fit(rules)
    dealer = Rules(dealer=rules.dealer, aces=rules.aces) if bet.cards == DEALER else Rules()
    return _named_scores(bet.name, dealer) if is_named(bet) else _scores(bet, dealer)


@lru_cache(maxsize=32)
def _named_scores(name: str, rules: Rules) -> Scores:
    return _scores(NAMED_BETS[name], rules)


def _scores(bet: SideBet, rules: Rules) -> Scores:
    all_orders: Counter[Cards] = Counter()
    found: _Found = defaultdict(Counter)
    for values, orders in _orders_of_values(bet, rules):
        multiset = tuple(sorted(values))
        all_orders[multiset] += orders
        known = {"dealer_blackjack": multiset == (ACE, TEN)} if bet.cards == DEALER else {}
        for line, cards in _paid(bet, BetCards(values, known, rules.aces)):
            for (times, others), (sign, pools) in product(_further(bet, cards), _pools(cards)):
                found[line, multiset, others][pools] += orders * times * sign
    return _tabulated(found, all_orders)


def _tabulated(found: _Found, orders: Counter[Cards]) -> Scores:
    draws: dict[Draw, int] = {}
    multisets = {values: place for place, values in enumerate(orders)}

    def places(pools: tuple[Pool, ...]) -> tuple[int, ...]:
        return tuple(draws.setdefault(draw, len(draws)) for draw in Counter(pools).items())

    terms = []
    for (line, values, others), by_pools in found.items():
        multiset = multisets.setdefault(tuple(sorted(values + others)), len(multisets))
        any_cards = tuple(sorted((FACES_OF[value], SUITS) for value in values))
        if by_pools.keys() == {any_cards}:  # The line reads only values, so the draws cancel.
            terms.append(LineTerms(line, multiset, ((by_pools[any_cards], ()),), ()))
        else:
            multiples = tuple((n, places(pools)) for pools, n in by_pools.items() if n)
            terms.append(LineTerms(line, multiset, multiples, places(any_cards)))
    by_place = tuple(orders[values] for values in multisets)
    return Scores(tuple(terms), tuple(draws), tuple(multisets), by_place)


def _orders_of_values(bet: SideBet, rules: Rules) -> Iterable[tuple[Cards, int]]:
    """The values as the bet's tests see them, and how many orders of dealing each stands for."""
    if bet.cards == DEALER:
        return dealer_final_hands(rules).items()
    return ((values, 1) for values in product(FACES_OF, repeat=2 if bet.cards == PLAYER else 3))


def _paid(bet: SideBet, cards: BetCards) -> Iterator[tuple[int, BetCards]]:
    """Each way to deal as much more as the tests read, with its line, unless no line fits."""
    try:
        line = bet.first_fit(cards)
    except NotDealt as missing:
        (detail,) = missing.args
    else:
        yield from () if line is None else [(line, cards)]
        return
    for more in _branches(bet, cards, detail):
        yield from _paid(bet, BetCards(cards.values, cards.details | more, cards.aces))


def _branches(bet: SideBet, cards: BetCards, detail: str) -> list[dict[str, Any]]:
    """All that a detail can be, given those that are dealt."""
    if detail == "faces":
        return [{detail: "".join(faces)} for faces in product(*(FACES_OF[v] for v in cards.values))]
    if detail == "likeness":
        return [{detail: likeness} for likeness in LIKENESSES]
    if detail == "dealer_blackjack":
        return [{detail: True}, {detail: False}]
    if bet.cards == DEALER:
        raise InputError(
            "the dealer's final hand is too long to deal each card's suit: "
            "test suited, suit, same_colour or colour, which describe the whole hand"
        )
    return _suit_branches(cards.size, cards.details.get("likeness"))


@cache
def _suit_branches(size: int, likeness: str | None) -> list[dict[str, Any]]:
    every = [{"suits": each, "likeness": likeness_of(each)} for each in product(SUITS, repeat=size)]
    return [branch for branch in every if likeness in (None, branch["likeness"])]


def _pools(cards: BetCards) -> list[tuple[int, tuple[Pool, ...]]]:
    """The dealt details, as a signed sum of draws of each card from a pool."""
    faces = cards.details.get("faces") or [FACES_OF[value] for value in cards.values]
    if "suits" in cards.details:
        return [(1, tuple(sorted(zip(faces, zip(cards.suits), strict=True))))]
    signed = _SUITS_BY_LIKENESS[cards.details.get("likeness")]
    return [(sign, tuple((face, suits) for face in sorted(faces))) for sign, suits in signed]


def _further(bet: SideBet, cards: BetCards) -> list[tuple[int, Cards]]:
    """Whether the dealer has blackjack, as a signed sum of draws of further values."""
    if bet.cards == DEALER or "dealer_blackjack" not in cards.details:
        return [(1, ())]
    blackjack: list[tuple[int, Cards]] = [(2, (ACE, TEN))]
    if bet.cards == PLAYER_AND_UP:
        up = cards.values[-1]
        blackjack = [(1, (ACE + TEN - up,))] if up in (ACE, TEN) else []
    return blackjack if cards.dealer_blackjack else [(1, ()), *((-n, by) for n, by in blackjack)]
