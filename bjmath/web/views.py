"""What the page's views ask for under /view: the API's results, and what it takes to draw them.

Unlike /api, these change with the page.
"""

from collections.abc import Callable
from typing import Any

from bjmath.analysis.counting.counter_results import shown_figures, win_over_time
from bjmath.analysis.tracking import TrackedShoe
from bjmath.game import Game
from bjmath.model.cards import parse_cards, seen_cards
from bjmath.model.counter.options import CounterOptions
from bjmath.model.counter.ramp import Ramp, checked_bet
from bjmath.model.counts import SYSTEMS
from bjmath.model.errors import InputError, concerning, quoted
from bjmath.model.indexed import IndexChart
from bjmath.model.rules import Rules
from bjmath.model.rules.declared import DECKS
from bjmath.model.rules.describing import rules_in_words, sentences_on
from bjmath.model.rules.form import rule_choices, with_choice
from bjmath.model.rules.hole_groups import group_name
from bjmath.model.rules.presets import PRESETS
from bjmath.model.side_bets import NAMED_BETS
from bjmath.model.side_bets.named import side_bet_of
from bjmath.model.side_bets.pay_table import checked_pay
from bjmath.model.typed_numbers import plain_number, read_money, read_whole
from bjmath.questions.figures import side_bet_figures
from bjmath.questions.games import USUAL_RULES
from bjmath.report import palette
from bjmath.report.folder import file_name
from bjmath.report.tables import cell_listing
from bjmath.web import api
from bjmath.web.card import card_of, index_card_of
from bjmath.web.games import game_of
from bjmath.web.hands import hand_view, whose_bets
from bjmath.web.tables import csv_of, table_of

View = dict[str, Any]

_POINTS_IN_A_CURVE = 50
_RULES_WITH_FIELDS = ("exposed", "switch", "free_split", "hole_groups")


def menus() -> View:
    """The names that the page offers to choose from."""
    bets = {
        name: [(line.name, f"{float(line.pay):g}") for line in bet.lines]
        for name, bet in NAMED_BETS.items()
    }
    presets = {name: preset.description for name, preset in PRESETS.items()}
    return {"rules": USUAL_RULES, "presets": presets, "systems": list(SYSTEMS), "bets": bets}


def rules_form(*, rules: str = USUAL_RULES, choices: str = "") -> View:
    """The rules in words and as a form, after any `choices` such as "splits=SPL0;dealer=S17"."""
    found = typed = game_of(rules=rules).rules
    made = [each.partition("=") for each in choices.split(";") if each]
    for field, _, token in made:
        found = with_choice(found, field, token)
    form, chosen = list(rule_choices(found)), {field for field, _, _ in made}
    preset = next((name for name in PRESETS if str(Rules.parse(name)) == str(found)), "")
    decks = sentences_on(DECKS, found)
    return {
        "text": str(found),
        "preset": preset,
        "file_name": preset or file_name(Game(found)),
        "words": [*(("", line) for line in decks), *rules_in_words(found).items()],
        "choices": [choice._asdict() for choice in form],
        "gave_way": [
            now.options[now.chosen]
            for before, now in zip(rule_choices(typed), form, strict=True)
            if now.chosen != before.chosen and now.field not in chosen
        ],
        "has": {name: bool(getattr(found, name)) for name in _RULES_WITH_FIELDS},
        "hole_groups": list(map(group_name, found.hole_groups)),
    }


def chart(game: Game) -> View:
    (edges,), basic = api.edge(game), game.chart()
    cells_csv = csv_of(cell_listing(basic))
    return card_of(game) | {
        "chart": table_of(basic),
        "cells_csv": cells_csv,
        "edges": table_of(edges),
    }


def typed_entry(*, entry: str) -> View:
    """Refuse text that is not cards."""
    seen_cards(entry)
    return {}


def shoe(game: Game, *, seen: str = "", system: str = "hi-lo") -> View:
    """What cannot have happened in this game is skipped, and stays in the log for another."""
    tracked = TrackedShoe.after(game, seen, skipping=True)
    places = ("seen", "hand", "shown", "drawn", "waiting")
    facts = ("awaits_double_card", "is_bust", "open_entries", "skipped")
    return {
        "tables": list(map(table_of, tracked.results(system))),
        "bets": whose_bets(game.rules, parse_cards(tracked.hand)),
        **{place: list(map(str, getattr(tracked, place))) for place in places},
        **{fact: getattr(tracked, fact) for fact in facts},
    }


def counting(
    game: Game,
    options: CounterOptions,
    *,
    system: str = "hi-lo",
    strategy: api.Counting = "basic",
    edits: str = "",
) -> View:
    """`edits`, such as "3=80;4=$100", replace the bets at those counts and at no others."""
    edited = {}
    for count, _, bet in (each.partition("=") for each in edits.split(";") if each):
        try:
            edited[read_whole(count)] = checked_bet(read_money(bet))
        except InputError:
            cause = f"the bet at {count} is an amount such as 25, or 0, not {quoted(bet)}"
            raise InputError(cause, f"bet{count}") from None
    edges, betting = api.counter_edges(game, options, system, strategy)
    report = edges.report(betting)
    bets = {row.count: report.ramp.bet(row.count) for row in report.counts}
    if edited := {count: bet for count, bet in edited.items() if count in bets}:
        with concerning(f"bet{max(edited)}"):
            ramp = Ramp.through(bets | edited)
            report = edges.report(betting._replace(given_ramp=ramp, aim="with your changes"))
    plays = report.strategy
    return {
        "counts": table_of(report.by_count),
        "leave_at": report.seat.leave_at,
        "report": table_of(report),
        "figures": shown_figures(report),
        "kind": report.method.kind,
        "over_time": [column.tolist() for column in win_over_time(report, _POINTS_IN_A_CURVE)],
        "card": index_card_of(plays) if isinstance(plays, IndexChart) else None,
    }


def side_bet(game: Game, *, bet: str, pays: str = "") -> View:
    """`pays` are parted by semicolons, and one that is blank is the usual one."""
    with concerning("bet"):
        usual = side_bet_of(bet)
    checked = [line.pay for line in usual.lines]
    for place, pay in enumerate(pays.split(";")[: len(checked)]):
        with concerning(f"pay{place}"):
            checked[place] = checked_pay(plain_number(pay)) if pay.strip() else checked[place]
    return table_of(side_bet_figures(game, usual.paying(checked), removal=False))


def audit(game: Game, body: bytes, *, name: str) -> View:
    (result,) = api.audit(game, body, name=name)
    return table_of(result) | {"notes": result.chart.notes}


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
    "hand": hand_view,
    "chart": chart,
    "audit": audit,
    "entry": typed_entry,
    "shoe": shoe,
    "counting": counting,
    "side-bet": side_bet,
}
