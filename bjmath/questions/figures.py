"""The dealer's totals, the house edge and side bets."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import bjmath as bj
from bjmath.model.answers import DealerOdds
from bjmath.model.errors import InputError, concerning
from bjmath.model.result import Listing, Result
from bjmath.model.side_bets import SideBet, side_bet_of
from bjmath.model.side_bets.pay_table import split_pays
from bjmath.report import tables

if TYPE_CHECKING:
    from bjmath.game import Game, Strategy
    from bjmath.rational import RationalGame

USUAL_STRATEGIES = ("basic", "composition")


def dealer_starts(game: "Game | RationalGame", cards: str | None, seen: str) -> list[str]:
    """The dealer's `cards`, or with none each up-card that is left."""
    with concerning("seen"):
        return [cards] if cards else tables.up_cards_left(game, seen)


def dealer_odds(
    game: "Game | RationalGame", cards: str | None, seen: str, **asked: Any
) -> list[DealerOdds]:
    """The dealer's final totals from each of `dealer_starts`. `asked` is as for `Game.dealer`."""
    return [game.dealer(start, seen=seen, **asked) for start in dealer_starts(game, cards, seen)]


def house_edges(
    plays: "Sequence[tuple[Game | RationalGame, Strategy]]",
    by_up: bool,
    insure: bool = False,
    **asked: Any,
) -> Listing:
    """The edge of each game under its strategy. `asked` is as for `Game.edge`.

    Insurance is much of what a known hole card is worth, so such a game also has its edge with it.
    """
    rows = []
    for game, strategy in plays:
        both_ways = (
            game.rules.hole_groups and game.rules.offers_insurance and "cut_card" not in asked
        )
        for insured in sorted({insure, True} if both_ways else {insure}):
            rows += tables.edge_rows(game, strategy, by_up, insure=insured, **asked)
    return Listing("House edge", tuple(rows))


def chosen_side_bet(bet: str | None, pays: str | None, has_options: bool) -> SideBet | None:
    """The bet at these pays, or None where the named bets are to be listed."""
    if not bet:
        if pays is not None or has_options:
            raise InputError("name a side bet, such as 21+3", "bet")
        return None
    with concerning("pays"):
        listed = split_pays(pays)
    return side_bet_of(bet, listed)


def side_bet_figures(game: "Game", bet: SideBet, removal: bool, exact: bool = False) -> Result:
    """A bet's odds, or its effects of removal."""
    with concerning("bet"):
        return bj.side_bet_effects(game, bet) if removal else bj.side_bet(game, bet, exact=exact)
