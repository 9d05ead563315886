"""What the page's views ask for under /view: the API's results, and what it takes to draw them.

Unlike /api, these change with the page. With `wraps`, a view takes its question's parameters.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from bjmath.analysis.counting.counter_results import CounterReport, shown_figures, win_over_time
from bjmath.analysis.tracking import TrackedShoe
from bjmath.game import Game
from bjmath.model.counts import SYSTEMS
from bjmath.model.errors import concerning
from bjmath.model.rules import Rules
from bjmath.model.rules.declared import DECKS
from bjmath.model.rules.describing import rule_choices, rules_in_words, sentences_on
from bjmath.model.rules.hole_groups import group_name
from bjmath.model.rules.presets import PRESETS
from bjmath.model.side_bets import NAMED_BETS
from bjmath.questions.games import USUAL_RULES
from bjmath.questions.hands import read_matchup
from bjmath.report import palette
from bjmath.report.tables import cell_listing
from bjmath.web import api
from bjmath.web.card import card_of
from bjmath.web.games import game_of
from bjmath.web.tables import csv_of, table_of

View = dict[str, Any]

_POINTS_IN_A_CURVE = 50


def menus() -> View:
    """The names that the page offers to choose from."""
    bets = {
        name: [(line.name, f"{float(line.pay):g}") for line in bet.lines]
        for name, bet in NAMED_BETS.items()
    }
    presets = {name: preset.description for name, preset in PRESETS.items()}
    return {"rules": USUAL_RULES, "presets": presets, "systems": list(SYSTEMS), "bets": bets}


def rules_form(*, rules: str = USUAL_RULES) -> View:
    """The rules in words, and as a form."""
    found = game_of(rules=rules).rules
    decks = sentences_on(DECKS, found)
    return {
        "preset": next((name for name in PRESETS if str(Rules.parse(name)) == str(found)), ""),
        "words": [*(("", line) for line in decks), *rules_in_words(found).items()],
        "choices": [choice._asdict() for choice in rule_choices(found)],
        "has": {name: getattr(found, name) for name in ("exposed", "switch", "free_split")},
        "hole_groups": list(map(group_name, found.hole_groups)),
    }


def chosen_rules(*, choices: str) -> View:
    """The shorthand for the tokens that are chosen in the form."""
    with concerning("choices"):
        return {"text": str(Rules.parse(choices))}


def hand(
    game: Game,
    *,
    cards: str,
    up: str,
    doubled: int = 0,
    split: int = 0,
    free: bool = False,
    hole: str | None = None,
) -> View:
    """A hand with its chances and the dealer's totals, or a total's cell, which has neither."""
    chances = not read_matchup([cards, "vs", up]).is_total
    (play,) = api.hand(
        game,
        cards=cards,
        up=up,
        doubled=doubled,
        split=split,
        free=free,
        hole=hole,
        chances=chances,
    )
    if play.dealer is None:
        return {"hand": table_of(play), "dealer": None}
    ends = [{"total": end, "probability": p} for end, p in play._dealer_ends().items() if p]
    hand, dealer = table_of(play), table_of(play.dealer) | {"records": ends}
    hand["remarks"] = [line for line in hand["remarks"] if line not in dealer["remarks"]]
    return {"hand": hand, "dealer": dealer}


def chart(game: Game) -> View:
    (edges,), basic = api.edge(game), game.chart()
    cells_csv = csv_of(cell_listing(basic))
    return card_of(game) | {
        "chart": table_of(basic),
        "cells_csv": cells_csv,
        "edges": table_of(edges),
    }


def checked_log(game: Game, *, seen: str) -> View:
    """Refuse a log that cannot have happened. This is quick, so each tap can wait for it."""
    TrackedShoe.after(game, seen)
    return {}


@wraps(api.shoe, assigned=())
def shoe(game: Game, **options: str) -> View:
    tables = list(map(table_of, api.shoe(game, **options)))
    tracked = TrackedShoe.after(game, options.get("seen", ""))
    places = ("seen", "hand", "shown", "waiting")
    cards = {place: list(map(str, getattr(tracked, place))) for place in places}
    return {"tables": tables, "awaits_double_card": tracked.awaits_double_card, **cards}


@wraps(api.count_report, assigned=())
def counting(game: Game, **options: Any) -> View:
    by_count, report = api.count_report(game, **options)
    return {
        "counts": table_of(by_count),
        "report": table_of(report),
        "figures": shown_figures(report),
        "kind": report.method.kind,
        "over_time": _over_time(report),
    }


def _over_time(report: CounterReport) -> list[list[float]]:
    return [column.tolist() for column in win_over_time(report, _POINTS_IN_A_CURVE)]


@wraps(api.audit, assigned=())
def audit(game: Game, body: bytes, **options: str) -> View:
    (result,) = api.audit(game, body, **options)
    return table_of(result) | {"notes": result.chart.notes}


def _one_table(question: Callable[..., api.Results]) -> Callable[..., View]:
    return wraps(question)(lambda **arguments: table_of(question(**arguments)[0]))


def palette_css() -> str:
    """The colours of the plots and the report, for the page to share."""
    names = ("INK", "MUTED", "HAIRLINE", "PAPER", "BLUE", "ORANGE")
    colours = " ".join(f"--{name.lower()}: {getattr(palette, name)};" for name in names)
    codes = (
        f".code-{letter} {{ background: {ground}; color: {ink}; }}"
        for letter, (ground, ink) in palette.CODE_COLOURS.items()
    )
    return "\n".join([f":root {{ {colours} }}", *codes])


VIEWS: dict[str, Callable[..., View]] = {
    "menus": menus,
    "rules": rules_form,
    "chosen-rules": chosen_rules,
    "hand": hand,
    "switch": _one_table(api.switch),
    "chart": chart,
    "audit": audit,
    "log": checked_log,
    "shoe": shoe,
    "counting": counting,
    "side-bet": _one_table(api.side_bet),
}
