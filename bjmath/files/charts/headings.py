"""Recognising a chart's headings: up-cards, section titles and the names of columns."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from bjmath.files.charts.entries import LONGEST_CELL, Entry, tidy, words
from bjmath.model.chart.layout import EXPOSED_COLUMNS, hole_column
from bjmath.model.chart.tables import DOUBLED, FREE, MAIN, SWITCHING

DIGITS_OF_WORDS = {
    word: str(number)
    for number, word in enumerate(
        ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"), 2
    )
} | {"ace": "a", "deuce": "2", "jack": "j", "queen": "q", "king": "k"}

DEALER_TOTAL = "dealer's exposed "
"""This starts a heading that `exposed` has found to be a total of the dealer's two cards."""

_RANKS = (
    {str(pips): str(pips) for pips in range(2, 10)}
    | dict.fromkeys(["10", *"tjqkx"], "T")
    | dict.fromkeys(["a", "1", "11"], "A")
)
_UP_WORDS = re.compile(r"(?:dealers?|up|card|vs|v|d|against|shows|showing|face|or){1,4}")
_RUN_TOGETHER = re.compile(rf"{_UP_WORDS.pattern}({'|'.join([*_RANKS, *DIGITS_OF_WORDS])})")
_SECTIONS = {"hard": "hard", "soft": "soft", "surrender": "surrender"} | dict.fromkeys(
    ["pair", "pairs", "paired", "split", "splits", "splitting"], "pair"
)
_SECTION_WORDS = re.compile(
    r"(total|hand|player|dealer|card|upcard|value|count|table|chart|section|decision)s?"
    r"|your|up|vs?|versus|strategy|basic|late|early|of|for|the|when|to"
)
# "Free Bet" and "Switch" alone are the names of games, and "Double" may head ordinary rows.
_TABLES = {
    DOUBLED: r"(already )?doubled|after (a )?doubl(e|ing)( down)?"
    r"|(double (down )?)?(rescue|forfeit)|double down surrender|re ?doubl(e|es|ing)",
    FREE: r"free|free bet hands?|on (a )?free bets?",
    SWITCHING: r"switch(ing)? (points|values)|switching",
    MAIN: r"main|real( money)?( bets?)?|(not|not yet|un) ?doubled|before doubling",
}
_TABLE_WORDS = r"(hard|soft|pairs?|hands?|totals?|table|chart|strategy|and|or)"
_ROLES = {
    "fallback": r"fallback|else|otherwise",
    "code": r"(action|play|strategy)?code",
    "action": r"(best|correct|optimal|recommended|player|basic)?"
    r"(action|play|move|decision|choice|advice|recommendation)|best",
    "strategy": r"(basic)?strategy|policy",
    "points": r"points",
    "soft": r"(is|player)?soft(hand)?|(has)?(use?able)ace",
    "pair": r"(is|player)?pair|cansplit",
    "pair_card": r"pair(rank|card|value|of)",
    "kind": r"(player)?(hand)?(type|kind|category|section|class|group|table)",
    "hand": r"(players?|your|my)?(hand|cards?)?(total|sum|value|score|label)?[12]?|row",
    "up": r"(dealers?|vs|against)?(face)?(up|show(s|ing|n)?|visible|open)?"
    r"(card|hand)?(value|rank)?",
}


@dataclass
class Headings:
    """The table and the section that the headings so far put a row in."""

    section: str | None
    table: str = MAIN
    _subsections: set[str] | None = None
    """Those that have had a heading within the table. None if it has rows under no such heading."""

    def read(self, texts: Iterable[str], section: str | None) -> bool:
        """Take note of a line that may name a table or a `section`. False if it names neither."""
        if heading := next(filter(None, map(table_heading, texts)), None):
            self.table, self.section = heading[0], heading[1] or (None if heading[0] else section)
            self._subsections = None if heading[1] else set()
        elif section:
            # Hard and Soft may divide a variant's table. Otherwise they are the main table's again.
            is_new = section != self.section and section in (self._subsections or ())
            if self._subsections is None or is_new or section == "surrender":
                self.table = MAIN
            else:
                self._subsections.add(section)
            self.section = section
        return bool(heading or section)

    def placed(self, entries: list[Entry]) -> list[Entry]:
        """A row's entries, in the current table unless they name their own."""
        self.section, self._subsections = entries[-1].section, self._subsections or None
        return [entry._replace(table=entry.table or self.table) for entry in entries]


@lru_cache(maxsize=4096)
def up_card(text: str) -> str | None:
    """The rank that "10", "Ace", "vs 6", "DA" or "10/J/Q/K" names."""
    named = [word for word in words(tidy(text)) if not _UP_WORDS.fullmatch(word)]
    named = [found[1] if (found := _RUN_TOGETHER.fullmatch(word)) else word for word in named]
    ranks = {_RANKS.get(DIGITS_OF_WORDS.get(word.removesuffix("s"), word)) for word in named}
    is_count = re.search(r"[+<>%]|^-\d|\d-$", tidy(text))
    return ranks.pop() if len(ranks) == 1 and not is_count else None


@lru_cache(maxsize=4096)
def section_of(text: str) -> str | None:
    """The section that a heading such as "Soft totals" starts: hard, soft, pair or surrender.

    A title that only mentions one of those words, as in "Dealer hits soft 17", gives None.
    """
    named = _heading_parts(text)[0].split()
    found = {_SECTIONS.get(word) for word in named if not _SECTION_WORDS.fullmatch(word)}
    return found.pop() if len(found) == 1 else None


@lru_cache(maxsize=4096)
def table_heading(text: str) -> tuple[str, str | None] | None:
    """The table that a heading such as "After doubling" starts, and any section that it names."""
    parts = _heading_parts(text)
    # What follows a section may name the table, as in "Soft totals (free hands)".
    heading = " ".join(parts[: 2 if section_of(text) or section_of(" ".join(parts[1:2])) else 1])
    for table, names in _TABLES.items():
        one_or_two = rf"(?:{names})( (and |or )?(?:{names}))?"
        if re.fullmatch(rf"({_TABLE_WORDS} )*{one_or_two}( {_TABLE_WORDS})*", heading):
            sections = {_SECTIONS.get(word) for word in heading.split()} - {None, "surrender"}
            return table, sections.pop() if len(sections) == 1 else None
    return None


def is_plain_heading(text: str) -> bool:
    """Whether a heading names a table, a section or a kind of column, and says nothing else."""
    named = " ".join(_heading_parts(text)).split()
    is_known = all(word in _SECTIONS or _SECTION_WORDS.fullmatch(word) for word in named)
    return len(text) <= LONGEST_CELL and (
        is_known or bool(table_heading(text) and len(_heading_parts(text)) == 1)
    )


def _heading_parts(text: str) -> list[str]:
    """A heading's words without its number, cut where a bracket, a colon or a dash adds more."""
    heading = re.sub(r"^\W*(\d[.)] )?", "", tidy(text))
    return [" ".join(words(part)) for part in re.split(r"\(|: | - ", heading)]


def column_named(text: str) -> str | None:
    """The up-card that a heading names, with any hole card, or its known exposed total."""
    total = text.removeprefix(DEALER_TOTAL)
    if total != text and total in EXPOSED_COLUMNS:
        return total
    return hole_column(text) or up_card(text)


def section_in_name(name: str) -> str | None:
    """The section that the name of a file or a sheet mentions, as "h17_soft_totals.csv" does."""
    named = re.sub(r"soft 17|no surrender", "", " ".join(words(name))).split()
    found = {_SECTIONS[word] for word in named if word in _SECTIONS}
    return found.pop() if len(found) == 1 else None


@lru_cache(maxsize=4096)
def role_of(text: str) -> str | None:
    """What a column of this name holds, as a key of `_ROLES` such as "hand" or "up"."""
    name = "".join(words(re.sub(r"\(.*\)", "", text[:200])))
    if not name or name.isdigit():
        return None
    return next((role for role, names in _ROLES.items() if re.fullmatch(names, name)), None)
