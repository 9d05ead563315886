"""What the page shows of one hand: its EVs, any switch, the dealer's totals, and what is free."""

from itertools import combinations_with_replacement
from math import prod
from typing import Any

from bjmath.game import Game
from bjmath.model.cards import ACE, TEN, Cards, Known, format_cards, parse_cards
from bjmath.model.chart.layout import column_of
from bjmath.model.errors import InputError, concerning
from bjmath.model.rules import Rules
from bjmath.questions.hands import exposed_column, read_matchup, total_in
from bjmath.simulation.round_record import free_actions
from bjmath.web import api
from bjmath.web.tables import table_of

_EXAMPLE_OF = {"hard 9": (5, 4), "hard 10": (6, 4), "hard 11": (6, 5)}


def hand_view(
    game: Game,
    *,
    cards: str,
    up: str,
    second: str = "",
    doubled: int = 0,
    split: int = 0,
    free: bool = False,
    hole: str | None = None,
) -> dict[str, Any]:
    """A hand with its chances and the dealer's totals, or a total's cell, which has neither."""
    asked, remarks = read_matchup([cards, "vs", "A"]), []
    with concerning("cards"):
        held = _EXAMPLE_OF.get(asked.hand, (TEN, 6)) if asked.is_total else parse_cards(asked.hand)
    if game.rules.exposed and not asked.is_total and (total := total_in(up)):
        with concerning("up"):
            up = _likeliest_cards(game, exposed_column(up))
        remarks = [f"The dealer's {total} is taken as {up}. Name the cards for any others."]
    history: dict[str, Any] = {"doubled": doubled, "split": split, "free": free, "hole": hole}
    (play,) = api.hand(game, cards=cards, up=up, chances=not asked.is_total, **history)
    may_switch = game.rules.switch and len(held) == 2 and not (doubled or split or asked.is_total)
    hand, dealer = table_of(play), play.dealer and table_of(play.dealer)
    if dealer:
        ends = play._dealer_ends().items()
        dealer["records"] = [{"total": end, "probability": p} for end, p in ends if p]
        hand["remarks"] = [line for line in hand["remarks"] if line not in dealer["remarks"]]
    return {
        "hand": hand | {"remarks": remarks + hand["remarks"]},
        "dealer": dealer,
        "bets": whose_bets(game.rules, held),
        "may_switch": may_switch,
        "switch": table_of(game.switch(asked.hand, second, up)) if may_switch and second else None,
    }


def whose_bets(rules: Rules, cards: Cards) -> dict[str, str]:
    """In a game with free bets, whether this hand's double and split are free or paid."""
    if not cards or not (rules.free_double or rules.free_split):
        return {}
    return {"double": "paid", "split": "paid"} | dict.fromkeys(free_actions(rules, cards), "free")


def _likeliest_cards(game: Game, column: str) -> str:
    def ways(cards: Cards) -> float:
        return prod(game.shoe.counts[pips - 1] for pips in cards) * len(set(cards))

    pairs = combinations_with_replacement(range(ACE, TEN + 1), 2)
    if not (fitting := [cards for cards in pairs if column_of(Known(cards)) == column]):
        raise InputError(f"no two cards make {column}")
    return format_cards(max(fitting, key=ways)[::-1])
