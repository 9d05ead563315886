"""Reads and answers a hand as it is typed: cards or a total, and then the dealer's up-card."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from bjmath.model.actions import Action
from bjmath.model.answers import HandEVs
from bjmath.model.cards import (
    Cards,
    Known,
    format_cards,
    parse_card,
    parse_cards,
    parse_rank,
)
from bjmath.model.chart import Cell, Chart
from bjmath.model.chart.codes import LEGEND, in_words
from bjmath.model.chart.layout import EXPOSED_COLUMNS, column_of, place_of
from bjmath.model.errors import InputError, concerning, quoted
from bjmath.model.questions import certain_blackjack
from bjmath.model.rules.hole_groups import group_asked_about

if TYPE_CHECKING:
    from bjmath.game import Game, Strategy
    from bjmath.rational import RationalGame

_AGAINST = r"(?i)\s+(?:vs?\.?|versus|against)\s+|(?<=\d)vs?(?=\w)|(?<=[atjqk])vs?(?=[\datjqk])"
# From 22 up, two digits are two cards.
_TOTAL = r"(?i)(?:(hard|soft|h|s)[ -]?(\d\d?)|([4-9]|1\d|2[01]))"
_PAIR = r"(?i)pair(?: of)? (\w+?)(?:'?s)?"


class TypedMatchup(NamedTuple):
    """A hand and the dealer's up-card, as text."""

    hand: str
    """Cards, or where `is_total` a chart's row such as "hard 16"."""
    up: str
    is_total: bool


def read_matchup(arguments: Sequence[str]) -> TypedMatchup:
    """Read "T6 T", "10 6 10", "A7 vs 9", "16 10" or "soft 18 9"."""
    text = " ".join(arguments)
    sides = re.split(_AGAINST, text)
    if len(sides) == 1:
        words = list(arguments) if len(arguments) > 1 else text.split()
        _refuse_decks_as_a_card(words)
        sides = [" ".join(words[:-1]), *words[-1:]]
    if len(sides) != 2 or not all(map(str.strip, sides)):
        raise InputError(
            "give a hand and then the dealer's up-card, as in T6 T or 16 vs 10, "
            f"not {quoted(text)}",
            "cards",
        )
    hand, up = (" ".join(side.split()) for side in sides)
    if total := total_in(hand):
        return TypedMatchup(total, up, is_total=True)
    if pair := re.fullmatch(_PAIR, hand):
        with concerning("cards"):
            hand = format_cards([parse_card(pair[1])] * 2)
    elif one := re.fullmatch(r"(?i)(10|[2-9atjqk])s", hand):
        both = format_cards([parse_rank(one[1])] * 2)
        raise InputError(f"{quoted(hand)} is one card, a spade: write a pair as {both}", "cards")
    return TypedMatchup(hand, up, is_total=False)


def matchup_evs(
    game: "Game | RationalGame",
    asked: TypedMatchup,
    strategy: "Strategy",
    *,
    doubled: int,
    split: int,
    free: bool,
    chances: bool,
    hole: str | None,
) -> HandEVs:
    """The EVs of the cards, or for a total those of the basic chart's cell."""
    if not asked.is_total:
        options: dict[str, Any] = {"doubled": doubled, "split": split, "free": free, "hole": hole}
        options |= {"chances": True} if chances else {}
        return game.hand(asked.hand, asked.up, strategy, **options)
    has_row = doubled in (0, 1) and not (doubled and free) and split in (0, int(free))
    is_plain = has_row and not chances and strategy in ("composition", "basic")
    if not (is_plain and hasattr(game, "chart")):  # The rational checker finds no chart.
        raise InputError(
            f"{asked.hand} is a total, which gives the basic chart's cell: "
            "for --exact, --chances, --strategy, --split or a redouble, name the cards",
            "cards",
        )
    table = "doubled " if doubled else "free " if free else ""
    group = group_asked_about(game.rules.hole_groups, hole)
    return TotalEVs.of(game.chart(), table + asked.hand, asked.up, group)


def total_in(text: str) -> str | None:
    """The total, such as "hard 16", that the text names, or None if it names cards."""
    if not (total := re.fullmatch(_TOTAL, text)):
        return None
    kind = "soft" if (total[1] or "").lower().startswith("s") else "hard"
    return f"{kind} {int(total[2] or total[3])}"


def exposed_column(shown: str) -> str:
    """The chart's column for the dealer's two cards, or for their total."""
    if not (column := total_in(shown)):
        cards = parse_cards(shown)
        column = column_of(Known(cards)) if len(cards) == 2 else ""
    if column not in EXPOSED_COLUMNS:
        raise InputError(
            "under EXPOSED give both of the dealer's cards or their total, short of a blackjack, "
            f"such as T6 or 16, not {quoted(shown)}"
        )
    return column


def _refuse_decks_as_a_card(words: list[str]) -> None:
    """Refuse "A2 5 6D", since most commands take rules as their last argument."""
    if len(words) < 3 or re.search(r"(?i)[\datjqk][cdhs]|[♠-♧]", " ".join(words[:-1])):
        return
    if re.match(r"(?i)\d+d\b", words[-1]):
        raise InputError(
            f"{quoted(words[-1])} may be rules or a diamond: put --rules before rules, "
            "or vs before the up-card"
        )


@dataclass(frozen=True, repr=False, kw_only=True)
class TotalEVs(HandEVs):
    """A cell of the basic-strategy chart, in the columns of a hand's EVs."""

    cell: Cell

    @classmethod
    def of(cls, chart: Chart, row: str, up: str, hole: Cards) -> "TotalEVs":
        """The cell of a computed chart for this row and what the dealer shows."""
        is_exposed = chart.columns == EXPOSED_COLUMNS
        with concerning("up"):
            up = exposed_column(up) if is_exposed else column_of(Known((parse_card(up),), hole))
        if up not in chart.columns:
            raise certain_blackjack()
        with concerning("cards"):
            row, up = place_of((row, up))
            cell = chart.cell(row, up)
        if not cell.evs or not chart.context:
            raise InputError(f"no hand of this game and shoe makes {row} against {up}", "cards")
        return cls(row, up, cell.evs, chart.context, cell=cell)

    # The cell's EVs average different hands, so the highest need not be the chart's play.
    @property
    def best(self) -> Action:
        return self.cell.action

    @property
    def margin(self) -> float | None:
        return self.cell.margin

    @property
    def title(self) -> str:
        return f"The chart's cell for {self.hand} against {self.up}"

    def _remarks(self) -> list[str]:
        which = "shortest hands" if self.cell.code not in LEGEND else "hands"
        return [
            f"Basic strategy: {in_words(self.cell.code)} ({self.cell.code})",
            f"These EVs average the {which} with this total. Name the cards for one hand's own.",
        ]
