"""A game's report as one HTML page that needs nothing else."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from bjmath import __version__
from bjmath.model.actions import ACTIONS, Action
from bjmath.model.answers import best_action
from bjmath.model.cards import UP_CARDS, parse_cards
from bjmath.model.chart import LEGEND, PLACES, Place, rows_of
from bjmath.model.result import Record
from bjmath.model.rule_words import SPLIT_PLAY, rules_in_words, words_in_force
from bjmath.report import palette, tables, wording
from bjmath.report.findings import Findings

_FIRST_EXCEPTIONS, _MOST_EXCEPTIONS = 10, 200


def page(findings: Findings, title: str) -> str:
    templates = Environment(
        loader=PackageLoader("bjmath.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {"signed": wording.signed, "row_label": wording.row_label}
    rules, dealer = findings.game.rules, findings.shown_dealer
    return templates.get_template("page.html").render(
        title=title,
        version=__version__,
        palette=palette,
        found=findings,
        rules=rules_in_words(rules),
        split_play=[words for words in words_in_force(rules) if words.topic == SPLIT_PLAY],
        dealer_chases_player=rules.dealer_chases_player,
        blocks=wording.BLOCKS,
        up_cards=UP_CARDS,
        legend=wording.legend(findings.chart),
        cells=_cells(findings),
        dealer=tables.dealer_grid(dealer) if dealer else None,
        first_exceptions=_FIRST_EXCEPTIONS,
        most_exceptions=_MOST_EXCEPTIONS,
    )


def _cells(findings: Findings) -> dict[str, Any]:
    """What the page shows for each cell, by its name."""
    hands = _hands_by_cell(findings)
    cells = {}
    for row, up in PLACES:
        cell = findings.chart.cell(row, up)
        cells[f"{row} against {up}"] = {
            "advice": LEGEND[cell.code],
            "best": cell.action,
            "margin": cell.margin and round(cell.margin, 6),
            "evs": _listed(cell.evs),
            "hands": [
                {"cards": hand["hand"], "best": hand["best"], "evs": _listed(_evs_of(hand))}
                for hand in hands[row, up]
            ],
        }
    return cells


def _hands_by_cell(findings: Findings) -> dict[Place, list[Record]]:
    """A pair stands behind its total's row only where no other two cards make that total."""
    hands: dict[Place, list[Record]] = defaultdict(list)
    pairs: dict[Place, list[Record]] = defaultdict(list)
    for hand in findings.hands.records:
        own, *total = rows_of(parse_cards(hand["hand"]), findings.game.rules)
        hands[own, hand["up"]].append(hand)
        if total:
            pairs[total[0], hand["up"]].append(_unsplit(hand))
    return defaultdict(list, pairs | hands)


def _unsplit(hand: Record) -> Record:
    hand = hand | {f"ev_{Action.SPLIT}": None}
    evs = _evs_of(hand)
    return hand | {"best": best_action(evs) if evs else None}


def _evs_of(hand: Record) -> dict[Action, float]:
    return {action: ev for action in ACTIONS if (ev := hand[f"ev_{action}"]) is not None}


def _listed(evs: Mapping[Action, float]) -> list[tuple[Action, float]]:
    return [(action, round(ev, 6)) for action, ev in evs.items()]
