"""Chooses the hands on which the three methods are compared."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, combinations_with_replacement, islice

from bjmath.game import Game, Strategy
from bjmath.model.answers import HandEVs
from bjmath.model.cards import RANKS, CardsLike
from bjmath.model.errors import InputError
from bjmath.model.questions.table import split_matchup

Matchup = str | tuple[CardsLike, str | int]
"""A hand and an up-card: "T6 v T", or ("T6", "T")."""

# A stiff hand, a double, a soft hand, and both kinds of split; with and without a peek.
_DEFAULT_HANDS = (("T6", "T"), ("65", "6"), ("A7", "A"), ("88", "6"), ("AA", "T"))


def exact_hands(game: Game, hands: Iterable[Matchup] | None, strategy: Strategy) -> list[HandEVs]:
    """The engine's EVs for `hands`, or if that is None for up to five hands that suit the game."""
    if hands is None:
        return list(islice(_possible_hands(game, strategy), len(_DEFAULT_HANDS)))
    given = [hands] if isinstance(hands, str) else hands
    return [game.hand(*_cards_and_up(each), strategy) for each in given]


def _cards_and_up(hand: Matchup) -> tuple[CardsLike, str | int]:
    if isinstance(hand, str):
        return split_matchup(hand)
    if not isinstance(hand, tuple | list) or len(hand) != 2:
        raise InputError("give each hand with its up-card, as 'T6 v T' or ('T6', 'T')")
    return hand


def _possible_hands(game: Game, strategy: Strategy) -> Iterator[HandEVs]:
    """The default hands that this game can deal, and then hands of the shoe's commonest ranks."""
    common = sorted(RANKS, key=lambda rank: -game.shoe[rank])[:3]
    pairs = combinations_with_replacement(common, 2)
    others = ((first + second, up) for first, second in pairs for up in common)
    # Under EXPOSED the dealer needs a second card, and a low one leaves the dealer to draw.
    second = next(rank for rank in "5432" + common[0] if game.shoe[rank])
    for cards, up in dict.fromkeys(chain(_DEFAULT_HANDS, others)):
        with suppress(InputError):
            yield game.hand(cards, up + second * game.rules.exposed, strategy)
