"""The rows and columns of strategy charts.

A row is a kind of hand, such as "hard 16" or "pair 8". A column is what the dealer shows: an
up-card, under EXPOSED the total of two cards, or under HOLE= a group of ranks under an up-card, as
in "2-5 under T". A place is a row and a column, and names one cell.
Every chart has `ROWS`. Some games add a table for doubled hands, or one for hands on a free bet.
"""

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import product

from bjmath.model.cards import ACE, TEN, UP_CARDS, Cards, Known, hand_total, parse_card, rank_of
from bjmath.model.errors import InputError, quoted
from bjmath.model.rules import Rules
from bjmath.model.rules.hole_groups import HoleGroups, group_name, hole_groups, ranks_in_group

Place = tuple[str, str]
UNDER = " under "


def _totals(kind: str, least: int, most: int = 21) -> tuple[str, ...]:
    return tuple(f"{kind} {total}" for total in range(least, most + 1))


_PAIRS = tuple(f"pair {rank}" for rank in UP_CARDS)
ROWS = (*_totals("hard", 4), *_totals("soft", 12), *_PAIRS)
DOUBLED_ROWS = (*_totals("doubled hard", 6), *_totals("doubled soft", 13))
FREE_ROWS = (*_totals("free hard", 4), *_totals("free soft", 12))
ALL_ROWS = (*ROWS, *DOUBLED_ROWS, *FREE_ROWS)
SWITCH_ROWS = (*_totals("hard", 5, 19), *_totals("soft", 13), *_PAIRS, "blackjack")
"""The kinds of two-card hand that a table for switching tells apart."""

EXPOSED_COLUMNS = (*_totals("hard", 4, 20), *_totals("soft", 12, 20))
PLACES = tuple((row, up) for row in ROWS for up in UP_CARDS)
"""The places of a classic game's chart."""


def rows_in(rules: Rules) -> tuple[str, ...]:
    """The rows of a game's basic strategy."""
    after_double = DOUBLED_ROWS if rules.redoubles or rules.rescue else ()
    return (*ROWS, *after_double, *(FREE_ROWS if rules.free_split else ()))


def columns_in(rules: Rules) -> tuple[str, ...]:
    """The columns of a game's charts."""
    return EXPOSED_COLUMNS if rules.exposed else columns_by_hole(rules.hole_groups)


@lru_cache(maxsize=64)
def columns_by_hole(groups: HoleGroups) -> tuple[str, ...]:
    """The up-cards, once for each of any groups. A sure blackjack has no column."""
    cases = product(groups or [()], map(parse_card, UP_CARDS))
    return tuple(
        column_of(Known((up,), group)) for group, up in cases if sorted((*group, up)) != [ACE, TEN]
    )


def columns_among(names: Collection[str]) -> tuple[str, ...]:
    """The columns of the kind of chart that has these."""
    if groups := sorted({name.partition(UNDER)[0] for name in names if UNDER in name}):
        return columns_by_hole(hole_groups("/".join(groups)))
    return EXPOSED_COLUMNS if set(names) & set(EXPOSED_COLUMNS) else tuple(UP_CARDS)


def hole_column(text: str) -> str | None:
    """The standard spelling of a column such as "2-5 under 10", or None if it is not one."""
    if not (parts := re.fullmatch(r"(?i)\s*(\S+)\s+under\s+(\S+)\s*", text)):
        return None
    try:
        return column_of(Known((parse_card(parts[2]),), ranks_in_group(parts[1])))
    except InputError:
        return None


def column_of(known: Known) -> str:
    """The column for what is known of the dealer's cards. No chart has that of a blackjack."""
    shown = known.shown
    if len(shown) == 1:
        return (group_name(known.hole) + UNDER if known.hole else "") + rank_of(shown[0])
    total, soft = hand_total(shown)
    return f"{'soft' if soft else 'hard'} {total}"


def rows_of(cards: Cards, rules: Rules) -> tuple[str, ...]:
    """The `ROWS` that apply to a hand of at most 21: a pair's own row first, then its total's."""
    total, soft = hand_total(cards, rules.aces)
    own = f"soft {total}" if soft else f"hard {max(total, 4)}"
    is_pair = len(cards) == 2 and cards[0] == cards[1]
    return (f"pair {rank_of(cards[0])}", own) if is_pair else (own,)


def doubled_row_of(cards: Cards, rules: Rules) -> str:
    """The row of a hand of at most 21 that has doubled."""
    total, soft = hand_total(cards, rules.aces)
    return f"doubled soft {max(total, 13)}" if soft else f"doubled hard {max(total, 6)}"


def switch_row_of(cards: Cards, rules: Rules, swapped: bool) -> str:
    """The row of two cards in a table for switching. A swapped ace and ten is a soft 21."""
    row = rows_of(cards, rules)[0]
    return "blackjack" if row == "soft 21" and not swapped else row


def describe_row(row: str) -> tuple[int, bool, bool]:
    """A row's total, whether it is soft, and whether it is a pair."""
    kind, name = row.split()[-2:]
    if kind != "pair":
        return int(name), kind == "soft", False
    card = parse_card(name)
    return (12, True, True) if card == ACE else (2 * card, False, True)


def place_of(place: object) -> Place:
    """The standard spelling of a row and a column, such as `("hard 16", "T")`."""
    if not isinstance(place, tuple) or len(place) != 2:
        raise InputError("a cell is a row and an up-card, as in chart['hard 16', 'T']")
    row = place[0].strip().lower() if isinstance(place[0], str) else ""
    if row.startswith("pair "):
        row = f"pair {rank_of(parse_card(row.removeprefix('pair ')))}"
    if row not in ALL_ROWS:
        raise InputError(
            f"no row {quoted(place[0])}: rows are hard 4 to 21, soft 12 to 21 and pair 2 to A"
        )
    total = place[1].strip().lower() if isinstance(place[1], str) else ""
    return row, total if total in EXPOSED_COLUMNS else hole_column(total) or rank_of(
        parse_card(place[1])
    )
