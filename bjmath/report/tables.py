"""Builds the tables that combine several of a game's results, for commands and reports."""

from collections.abc import Sequence
from itertools import combinations_with_replacement, product
from typing import TYPE_CHECKING, Any

from bjmath.model.actions import CLASSIC_ACTIONS
from bjmath.model.answers import DealerOdds
from bjmath.model.cards import RANKS, UP_CARDS, Known, format_hand, hand_total, parse_cards, tally
from bjmath.model.chart import Chart
from bjmath.model.chart.layout import EXPOSED_COLUMNS, UNDER, column_of
from bjmath.model.errors import InputError
from bjmath.model.result import Listing, Record, figure
from bjmath.model.rules.hole_groups import group_name

if TYPE_CHECKING:
    from bjmath.game import Game, Strategy
    from bjmath.rational import RationalGame

EXCEPTION_COLUMNS = ("hand", "row", "up", "chart", "best", "gain", "frequency", "worth")


def up_cards(game: "Game | RationalGame") -> list[str]:
    """The up-cards that the game's shoe can deal, in the order of a chart's columns."""
    return [up for up in UP_CARDS if game.shoe.holds(tally(parse_cards(up)))]


def up_cards_left(game: "Game | RationalGame", seen: str) -> list[str]:
    """Those of the `up_cards` that can still be dealt once the cards `seen` are out."""
    left = game.shoe.without(seen)
    return [up for up in up_cards(game) if left[up]]


def dealer_starts(game: "Game | RationalGame") -> list[str]:
    """The up-cards, or under EXPOSED the dealer's two cards in the order of their totals."""
    if not game.rules.exposed:
        return up_cards(game)
    hands = [
        cards
        for cards in combinations_with_replacement(parse_cards(RANKS), 2)
        if game.shoe.holds(tally(cards)) and hand_total(cards)[0] < 21
    ]
    hands.sort(key=lambda cards: EXPOSED_COLUMNS.index(column_of(Known(cards))))
    return list(map(format_hand, hands))


def dealer_grid(odds: Sequence[DealerOdds]) -> Listing:
    """The dealer's odds with one row for each up-card, and all busts in one column.

    Under PUSH22 a last column has the chance of a 22, which is among the busts.
    """
    totals = sorted({end for each in odds for end in each if isinstance(end, int) and end <= 21})
    rows = [
        {"up": each.start}
        | {str(end): float(each.get(end, 0)) for end in totals}
        | {"blackjack": float(each["blackjack"]), "bust": float(each.bust)}
        | ({"push_22": float(each.get(22, 0))} if each.context.rules.push_22 else {})
        for each in odds
    ]
    return Listing("Dealer's final totals", tuple(rows), odds[0].context)


def two_card_evs(game: "Game") -> Listing:
    """The EVs of every playable two-card hand against all that the dealer can show."""
    holes: list[Any] = [*map(group_name, game.rules.hole_groups)] or [None]
    rows, starts = [], list(product(holes, dealer_starts(game)))
    for index, first in enumerate(RANKS):
        for second in RANKS[index:]:
            for hole, up in starts:
                try:
                    play = game.hand(first + second, up, hole=hole)
                except InputError:  # The shoe cannot deal this hand, or the player never acts.
                    continue
                rows.append(
                    {"hand": play.hand, "up": f"{hole}{UNDER}{up}" if hole else up}
                    | {f"ev_{action}": play.evs.get(action) for action in CLASSIC_ACTIONS}
                    | {"best": str(play.best), "margin": play.margin}
                    | ({"ev_rescue": None} if game.rules.rescue else {})
                    | play.context.columns()
                )
    return Listing("Two-card hands", tuple(rows))


def wide_chart(chart: Chart) -> Listing:
    """The chart's codes, with a row for each hand and a column for each up-card."""
    return Listing(chart.title, tuple(chart._shown_rows()), chart.context)


def cell_listing(chart: Chart) -> Listing:
    """The chart with a row for each cell, without the two columns that repeat its code."""
    rows = (
        {name: value for name, value in row.items() if name not in ("action", "fallback")}
        for row in chart._rows()
    )
    return Listing(chart.title, tuple(rows), chart.context)


def edge_rows(
    game: "Game | RationalGame", strategy: "Strategy", by_up: bool, **table: Any
) -> list[Record]:
    """Rows with the round's EV and house edge, and with `by_up` those of each up-card too.

    `table` is any keywords of `Game.edge`.
    """
    edge = game.edge(strategy, **table)
    evs = [*(edge.by_up.items() if by_up else ()), ("all", edge.ev)]
    return [
        ({"up": up, "probability": float(edge.up_chances.get(up, 1))} if by_up else {})
        | figure("ev", ev)
        | {"house_edge_percent": -100 * float(ev)}
        | edge.context.columns()
        for up, ev in evs
    ]
