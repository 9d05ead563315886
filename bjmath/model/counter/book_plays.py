"""Don Schlesinger's Illustrious 18 and Fab 4: which decisions they are, without their counts."""

import re

from bjmath.model.errors import InputError, quoted

BookPlay = tuple[str, str, str]
"""A chart's row, the up-card, and what is played from the index up."""

_ILLUSTRIOUS_18 = (
    ("insurance", "A", "insure"),
    ("hard 16", "T", "stand"),
    ("hard 15", "T", "stand"),
    ("pair T", "5", "split"),
    ("pair T", "6", "split"),
    ("hard 10", "T", "double"),
    ("hard 12", "3", "stand"),
    ("hard 12", "2", "stand"),
    ("hard 11", "A", "double"),
    ("hard 9", "2", "double"),
    ("hard 10", "A", "double"),
    ("hard 9", "7", "double"),
    ("hard 16", "9", "stand"),
    ("hard 13", "2", "stand"),
    ("hard 12", "4", "stand"),
    ("hard 12", "5", "stand"),
    ("hard 12", "6", "stand"),
    ("hard 13", "3", "stand"),
)
_FAB_4 = (
    ("hard 14", "T", "surrender"),
    ("hard 15", "T", "surrender"),
    ("hard 15", "9", "surrender"),
    ("hard 15", "A", "surrender"),
)
_LISTS = {"Illustrious 18": _ILLUSTRIOUS_18, "Fab 4": _FAB_4}
_SPELLINGS = {"i18": "Illustrious 18", "illustrious18": "Illustrious 18", "fab4": "Fab 4"}
EVERY_INDEX = "indices"
INDEX_NAMES = (EVERY_INDEX, "i18", "fab4", "i18+fab4")


def names_indices(strategy: object) -> bool:
    """Whether the strategy is one of `INDEX_NAMES`, which may be written out: "Illustrious 18"."""
    return isinstance(strategy, str) and (
        strategy.lower() == EVERY_INDEX or set(_spellings(strategy)) <= set(_SPELLINGS)
    )


def book_plays(text: str) -> tuple[str, list[BookPlay]]:
    """The full name of the lists that the text names, and their plays in the book's order."""
    if not isinstance(text, str) or not set(_spellings(text)) <= set(_SPELLINGS):
        raise InputError(f"{quoted(text)} is not a list of indices: use i18, fab4 or i18+fab4")
    names = [name for name in _LISTS if name in map(_SPELLINGS.get, _spellings(text))]
    return " and ".join(names), [play for name in names for play in _LISTS[name]]


def _spellings(text: str) -> list[str]:
    return re.split(r"[+,&]|and", re.sub(r"[\s_-]", "", text.lower()))
