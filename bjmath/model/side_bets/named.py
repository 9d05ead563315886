"""The side bets that have names, with their usual pays."""

import copyreg
import re
from collections.abc import Callable, Iterable
from os import PathLike
from typing import Any

from bjmath.model import hooks
from bjmath.model.errors import InputError, concerning, quoted
from bjmath.model.side_bets.bet_cards import BetCards
from bjmath.model.side_bets.pay_table import DEALER, PLAYER, PLAYER_AND_UP, PLAYER_THREE, SideBet

SideBetLike = SideBet | hooks.FilePath
"""A bet, its name, or its pay table's file."""


def _queens_of_hearts(c: BetCards) -> bool:
    return c.are("QQ") and c.suit == "HEARTS"


def _matching(suited: int, unsuited: int) -> Callable[[BetCards], bool]:
    return lambda c: c.matches(suited=True) == suited and c.matches(suited=False) == unsuited


def _bust_with_at_least(size: int) -> Callable[[BetCards], bool]:
    return lambda c: c.size >= size and c.total > 21


# fmt: off
_BETS = (
    SideBet("perfect-pairs", PLAYER, [
        ("perfect pair", 25, lambda c: c.same_face and c.suited),
        ("coloured pair", 12, lambda c: c.same_face and c.same_colour),
        ("mixed pair", 6, lambda c: c.same_face),
    ]),
    SideBet("royal-match", PLAYER, [
        ("suited king and queen", 25, lambda c: c.suited and c.are("KQ")),
        ("suited", 2.5, lambda c: c.suited),
    ]),
    SideBet("over-13", PLAYER, [("over 13", 1, lambda c: c.hard_total > 13)]),
    SideBet("under-13", PLAYER, [("under 13", 1, lambda c: c.hard_total < 13)]),
    SideBet("lucky-ladies", PLAYER, [
        ("queens of hearts, dealer's blackjack", 1000,
            lambda c: _queens_of_hearts(c) and c.dealer_blackjack),
        ("queens of hearts", 125, _queens_of_hearts),
        ("matched 20", 19, lambda c: c.total == 20 and c.same_face and c.suited),
        ("suited 20", 9, lambda c: c.total == 20 and c.suited),
        ("any 20", 4, lambda c: c.total == 20),
    ]),
    SideBet("21+3", PLAYER_AND_UP, [
        ("suited trips", 100, lambda c: c.suited and c.same_face),
        ("straight flush", 40, lambda c: c.suited and c.straight),
        ("trips", 30, lambda c: c.same_face),
        ("straight", 10, lambda c: c.straight),
        ("flush", 5, lambda c: c.suited),
    ]),
    SideBet("top-3", PLAYER_AND_UP, [
        ("suited trips", 270, lambda c: c.same_face and c.suited),
        ("straight flush", 180, lambda c: c.straight and c.suited),
        ("trips", 90, lambda c: c.same_face),
    ]),
    SideBet("lucky-lucky", PLAYER_AND_UP, [
        ("suited 777", 200, lambda c: c.are("777") and c.suited),
        ("suited 678", 100, lambda c: c.are("678") and c.suited),
        ("any 777", 50, lambda c: c.are("777")),
        ("any 678", 30, lambda c: c.are("678")),
        ("suited 21", 15, lambda c: c.total == 21 and c.suited),
        ("any 21", 3, lambda c: c.total == 21),
        ("any 20", 2, lambda c: c.total == 20),
        ("any 19", 2, lambda c: c.total == 19),
    ]),
    SideBet("hot-3", PLAYER_AND_UP, [
        ("any 777", 100, lambda c: c.values == (7, 7, 7)),
        ("suited 21", 20, lambda c: c.total == 21 and c.suited),
        ("any 21", 4, lambda c: c.total == 21),
        ("any 20", 2, lambda c: c.total == 20),
        ("any 19", 1, lambda c: c.total == 19),
    ]),
    SideBet("match-the-dealer", PLAYER_AND_UP, [
        ("two suited matches", 22, _matching(2, 0)),
        ("one suited match and one not", 15, _matching(1, 1)),
        ("one suited match", 11, _matching(1, 0)),
        ("two unsuited matches", 8, _matching(0, 2)),
        ("one unsuited match", 4, _matching(0, 1)),
    ]),
    SideBet("super-sevens", PLAYER_THREE, [
        ("suited 777", 5000, lambda c: c.values == (7, 7, 7) and c.suited),
        ("any 777", 500, lambda c: c.values == (7, 7, 7)),
        ("two suited sevens", 100, lambda c: c.values[:2] == (7, 7) and c.suits[0] == c.suits[1]),
        ("two sevens", 50, lambda c: c.values[:2] == (7, 7)),
        ("a seven first", 3, lambda c: c.values[0] == 7),
    ]),
    SideBet("buster", DEALER, [
        ("bust with 8 cards or more", 250, _bust_with_at_least(8)),
        ("bust with 7 cards", 50, _bust_with_at_least(7)),
        ("bust with 6 cards", 12, _bust_with_at_least(6)),
        ("bust with 5 cards", 4, _bust_with_at_least(5)),
        ("bust with 4 cards", 2, _bust_with_at_least(4)),
        ("bust with 3 cards", 2, _bust_with_at_least(3)),
    ]),
    SideBet("push-22", DEALER, [
        ("22 of one suit", 50, lambda c: c.total == 22 and c.suited),
        ("22 of one colour", 20, lambda c: c.total == 22 and c.same_colour),
        ("any 22", 8, lambda c: c.total == 22),
    ]),
)
# fmt: on
NAMED_BETS = {bet.name: bet for bet in _BETS}


def side_bet_of(bet: SideBetLike, pays: Iterable[Any] | None = None) -> SideBet:
    """The bet that is meant, with `pays` in place of its own if they are given."""
    if isinstance(bet, PathLike) or (isinstance(bet, str) and re.search(r"[./\\]", bet)):
        with concerning("bet"):
            bet = hooks.read_side_bet(bet)
    if not isinstance(bet, SideBet):
        name = re.sub(r"[\s_]+", "-", bet.strip().lower()) if isinstance(bet, str) else ""
        if name not in NAMED_BETS:
            raise InputError(
                f"unknown side bet {quoted(bet)}: use {', '.join(NAMED_BETS)}, or a .csv file",
                "bet",
            )
        bet = NAMED_BETS[name]
    with concerning("pays"):
        return bet if pays is None else bet.paying(pays)


def is_named(bet: SideBet) -> bool:
    """Whether this is one of the named bets, whatever its pays."""
    named = NAMED_BETS.get(bet.name)
    if named is None or (named.cards, len(named.lines)) != (bet.cards, len(bet.lines)):
        return False
    return named.paying([line.pay for line in bet.lines]) == bet


def _pickled(bet: SideBet) -> tuple[Any, ...]:
    """A named bet is pickled by its name, since its lambdas cannot be."""
    if is_named(bet):
        return side_bet_of, (bet.name, [line.pay for line in bet.lines])
    return SideBet, (bet.name, bet.cards, bet.lines)


copyreg.pickle(SideBet, _pickled)
