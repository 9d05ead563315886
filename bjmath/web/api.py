"""The questions under /api. Each gives the results of the command of its name.

A function's keyword-only parameters come from the query. Before them it may take the `game` that
the query describes, and the request's `body`.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

from bjmath.analysis.auditing import Audit, audit_in_steps
from bjmath.analysis.side_bets import side_bet as side_bet_odds
from bjmath.analysis.side_bets import side_bet_effects
from bjmath.analysis.tracking import TrackedShoe
from bjmath.files.charts import chart_from_bytes
from bjmath.game import Game
from bjmath.model import catalogue
from bjmath.model.answers import HandEVs
from bjmath.model.cards import seen_cards, typed_cards
from bjmath.model.counts import System
from bjmath.model.errors import InputError, shown_path
from bjmath.model.hand_question import shown_cards
from bjmath.model.result import Listing, Result
from bjmath.model.side_bets import NAMED_BETS, side_bet_of
from bjmath.model.side_bets.pay_table import split_pays
from bjmath.report import tables
from bjmath.report.matchup import matchup_evs, read_matchup
from bjmath.web.counting import count_report
from bjmath.web.games import unshared
from bjmath.web.jobs import JOBS
from bjmath.web.query import blaming, in_turn

StrategyName = Literal["composition", "basic", "mimic"]
Results = Sequence[Result]


def hand(
    game: Game,
    *,
    cards: str,
    up: str,
    doubled: int = 0,
    split: int = 0,
    free: bool = False,
    chances: bool = False,
    strategy: StrategyName = "composition",
) -> list[HandEVs]:
    with blaming("cards"):
        asked = read_matchup([cards, "vs", up])
    if not asked.is_total:
        with blaming("up"):
            shown_cards(game.rules, asked.up)
    ask = partial(
        matchup_evs, game, asked, strategy, chances=chances, doubled=0, split=0, free=False
    )
    try:
        return [ask(doubled=doubled, split=split, free=free)]
    except InputError:  # Ask again, a parameter at a time, to find the one at fault.
        with blaming("cards"):
            ask()
        return [in_turn(ask, split=split, doubled=doubled, free=free)]


def switch(
    game: Game, *, first: str, second: str, up: str, strategy: StrategyName = "composition"
) -> Results:
    with blaming("first"):
        typed_cards(first)
    with blaming("up"):
        shown_cards(game.rules, up)
    with blaming("second"):
        return [game.switch(first, second, up, strategy)]


def dealer(
    game: Game,
    *,
    cards: str = "",
    seen: str = "",
    peeked: bool = False,
    player_total: int | None = None,
) -> Results:
    with blaming("seen"):
        seen_cards(seen)
    with blaming("cards"):
        starts = [cards] if cards else tables.up_cards_left(game, seen)
        return [game.dealer(s, seen=seen, peeked=peeked, player_total=player_total) for s in starts]


def chart(game: Game, *, exceptions: bool = False) -> Results:
    return [game.exceptions() if exceptions else game.chart()]


def edge(game: Game, *, strategy: StrategyName | None = None, by_up: bool = False) -> Results:
    names = [strategy] if strategy else ["basic", "composition"]
    rows = (row for name in names for row in tables.edge_rows(game, name, by_up))
    return [Listing("House edge", tuple(rows))]


def audit(game: Game, body: bytes, *, name: str = "chart") -> list[Audit]:
    with blaming("file"):
        played = chart_from_bytes(body, shown_path(name))
        key = (game, str(game.shoe), body, name)
        return [JOBS.result(key, lambda progress: audit_in_steps(unshared(game), played, progress))]


def side_bet(
    game: Game, *, bet: str = "", pays: str | None = None, removal: bool = False
) -> Results:
    with blaming("bet"):
        if not bet and (pays is not None or removal):
            raise InputError("name a side bet, as in bet=perfect-pairs")
        if not bet:
            return [catalogue.named_bets()]
        # In a query, the plus of 21+3 arrives as a space.
        named = NAMED_BETS.get(bet.replace(" ", "+")) or side_bet_of(bet)
    with blaming("pays"):
        paying = side_bet_of(named, split_pays(pays))
    with blaming("bet"):
        return [(side_bet_effects if removal else side_bet_odds)(game, paying)]


def shoe(game: Game, *, seen: str = "", system: str = "hi-lo") -> Results:
    """The figures of a shoe after a log of `analysis.tracking`, and the EVs of any hand in play."""
    tracked = tracked_shoe(game, seen)
    with blaming("system"):
        figures = tracked.figures(System.of(system))
    try:
        play: Result | None = tracked.play()
    except InputError as error:  # A hand that is bust or over is no fault in the log.
        play = Listing("No play", (), notes=(str(error),))
    return [figures, tracked.cards_left(), tracked.side_bets(), *filter(None, [play])]


def tracked_shoe(game: Game, seen: str) -> TrackedShoe:
    """The shoe after a log. A game that cannot be followed at all is no fault of the log's."""
    TrackedShoe.after(game, "")
    with blaming("seen"):
        return TrackedShoe.after(game, seen)


def presets() -> Results:
    return [catalogue.presets()]


QUESTIONS: dict[str, Callable[..., Results]] = {
    "hand": hand,
    "switch": switch,
    "dealer": dealer,
    "chart": chart,
    "edge": edge,
    "audit": audit,
    "side-bet": side_bet,
    "count/report": count_report,
    "shoe": shoe,
    "presets": presets,
}
