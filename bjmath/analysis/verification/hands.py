"""Chooses the hands on which the three methods are compared."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, combinations_with_replacement, cycle, islice, product

from bjmath.game import Game, Strategy
from bjmath.model.answers import HandEVs
from bjmath.model.cards import RANKS, CardsLike, parse_card, rank_of
from bjmath.model.errors import InputError
from bjmath.model.questions.table import split_matchup
from bjmath.model.rules.hole_groups import group_name

Matchup = str | tuple[CardsLike, str | int]
"""A hand and an up-card: "T6 v T", or ("T6", "T")."""

# A stiff hand, a double, a soft hand, and both kinds of split; with and without a peek.
_DEFAULT_HANDS = (("T6", "T"), ("65", "6"), ("A7", "A"), ("88", "6"), ("AA", "T"))


def exact_hands(game: Game, hands: Iterable[Matchup] | None, strategy: Strategy) -> list[HandEVs]:
    """The engine's EVs for `hands`, or if that is None for up to five hands that suit the game.

    Under HOLE=, a hand that is given is played against each group that lets the round go on.
    """
    if hands is None:
        return list(islice(_possible_hands(game, strategy), len(_DEFAULT_HANDS)))
    given = [hands] if isinstance(hands, str) else hands
    asked = product(map(_cards_and_up, given), _holes(game))
    return [
        game.hand(cards, up, strategy, hole=hole)
        for (cards, up), hole in asked
        if not (hole and {hole, rank_of(parse_card(up))} == {"A", "T"})
    ]


def _holes(game: Game) -> list[str | None]:
    return [*map(group_name, game.rules.hole_groups)] or [None]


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
    hands = dict.fromkeys(chain(_DEFAULT_HANDS, others))
    for (cards, up), hole in zip(hands, cycle(_holes(game))):
        with suppress(InputError):
            yield game.hand(cards, up + second * game.rules.exposed, strategy, hole=hole)
