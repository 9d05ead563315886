"""The questions under /api. Each gives the results of any command of its name.

A function's keyword-only parameters come from the query. Before them it may take the `game` that
the query describes, a counter's `options`, and the request's `body`.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal

from bjmath.analysis import auditing
from bjmath.analysis.counting.chip_ramps import Betting
from bjmath.analysis.counting.counter import CounterEdges, counter_plan
from bjmath.analysis.counting.counter_results import CounterReport
from bjmath.analysis.tracking import TrackedShoe
from bjmath.files.charts import chart_from_bytes
from bjmath.game import Game
from bjmath.model import catalogue
from bjmath.model.answers import HandEVs
from bjmath.model.counter.options import CounterOptions
from bjmath.model.errors import concerning, shown_path
from bjmath.model.result import Listing, Result
from bjmath.model.side_bets import NAMED_BETS
from bjmath.questions import figures
from bjmath.questions.hands import matchup_evs, read_matchup
from bjmath.web import limits
from bjmath.web.games import unshared
from bjmath.web.jobs import JOBS

StrategyName = Literal["composition", "basic", "mimic"]
Counting = Literal["basic", "composition", "mimic", "indices", "i18", "fab4", "i18+fab4"]
Results = Sequence[Result]


def hand(
    game: Game,
    *,
    cards: str,
    up: str,
    doubled: int = 0,
    split: int = 0,
    free: bool = False,
    hole: str | None = None,
    chances: bool = False,
    strategy: StrategyName = "composition",
) -> list[HandEVs]:
    asked = read_matchup([cards, "vs", up])
    history: dict[str, Any] = {"doubled": doubled, "split": split, "free": free}
    return [matchup_evs(game, asked, strategy, chances=chances, hole=hole, **history)]


def switch(
    game: Game, *, first: str, second: str, up: str, strategy: StrategyName = "composition"
) -> Results:
    return [game.switch(first, second, up, strategy)]


def dealer(
    game: Game,
    *,
    cards: str = "",
    seen: str = "",
    peeked: bool = False,
    player_total: int | None = None,
) -> Results:
    return figures.dealer_odds(game, cards, seen, peeked=peeked, player_total=player_total)


def chart(game: Game, *, exceptions: bool = False) -> Results:
    return [game.exceptions() if exceptions else game.chart()]


def edge(
    game: Game,
    *,
    strategy: StrategyName | None = None,
    by_up: bool = False,
    first_card: str | None = None,
    insure: bool = False,
) -> Results:
    names = [strategy] if strategy else figures.USUAL_STRATEGIES
    return [
        figures.house_edges([(game, name) for name in names], by_up, insure, first_card=first_card)
    ]


def audit(game: Game, body: bytes, *, name: str = "chart") -> list[Any]:
    with concerning("file"):
        played = chart_from_bytes(body, shown_path(name))
        key = (game, str(game.shoe), body, name)
        work = partial(auditing.audit, unshared(game), played)
        return [JOBS.result(key, lambda progress: work(progress=progress))]


def side_bet(
    game: Game, *, bet: str = "", pays: str | None = None, removal: bool = False
) -> Results:
    if (with_plus := bet.replace(" ", "+")) in NAMED_BETS:
        bet = with_plus  # In a query, the plus of 21+3 arrives as a space.
    if (chosen := figures.chosen_side_bet(bet, pays, removal)) is None:
        return [catalogue.named_bets()]
    return [figures.side_bet_figures(game, chosen, removal)]


def count_report(
    game: Game, options: CounterOptions, *, system: str = "hi-lo", strategy: Counting = "basic"
) -> tuple[Listing, CounterReport]:
    edges, betting = counter_edges(game, options, system, strategy)
    report = edges.report(betting)
    return report.by_count, report


def counter_edges(
    game: Game, options: CounterOptions, system: str, strategy: Counting
) -> tuple[CounterEdges, Betting]:
    """The slow part of a counter's report, which is kept for other bets, and the bets."""
    table, betting = counter_plan(unshared(game), system, strategy, options)
    limits.require_modest_counting(game.rules, game.shoe)
    with concerning("system"):
        limits.require_modest_system(table.method.system)
    return JOBS.result((table, str(game.shoe)), partial(CounterEdges, table)), betting


def shoe(game: Game, *, seen: str = "", system: str = "hi-lo") -> Results:
    """The figures of a shoe after a log of `analysis.tracking`, and the EVs of any hand in play."""
    return TrackedShoe.after(game, seen).results(system)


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
