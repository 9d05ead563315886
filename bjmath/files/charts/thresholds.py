"""Reading the count at which an index play applies: "+3", "4+", "< 0" or "-1 or lower"."""

import re
from functools import lru_cache
from typing import NamedTuple

from bjmath.files.charts.entries import tidy
from bjmath.files.charts.plays import read_play

_UP, _DOWN = "above|over|higher|more|greater|up|better", "below|under|lower|less|fewer|down"
# Each direction: its spellings, whether the play is made at high counts, and what to add to the
# number to get the lowest count of the upper side.
_DIRECTIONS = (
    (rf">=|=>|\b(gte|ge|from|at least|(or|and) ({_UP})|({_UP})( than)? or equal)\b", True, 0),
    (rf"<=|=<|\b(lte|le|up to|at most|(or|and) ({_DOWN})|({_DOWN})( than)? or equal)\b", False, 1),
    (r">|\b(gt|above|over|(higher|more|greater)( than)?)\b", True, 1),
    (r"<|\b(lt|below|under|(lower|less)( than)?)\b", False, 0),
)
_NUMBER = re.compile(r"(?<![\d.])([+-]? ?\d{1,4})(?:[.,]0+)?(?![\d.])([+-](?! ?\w)|[+-](?= ))?")
_FILLER = re.compile(r"\b(at|if|when|is|of|a|the|to|tc|true|count|index)\b|[@:,()]")


class Threshold(NamedTuple):
    """A count that divides two plays, and the play that was written with it, if any."""

    index: int  # type: ignore[assignment]  # hides tuple.index
    """The lowest count of the upper side."""
    upward: bool | None
    """Whether the named play is made on the upper side. None if the text does not say."""
    play: str = ""
    usual: str = ""
    """The play on the other side, where a chart's cell names both."""


def has_direction(text: str) -> bool:
    """Whether the text says on which side of a count a play is made."""
    return any(re.search(pattern, _spaced(text)) for pattern, _, _ in _DIRECTIONS)


@lru_cache(maxsize=4096)
def read_threshold(text: str) -> Threshold | None:
    """The threshold in a text that has one whole number, and perhaps a direction and a play."""
    text = _spaced(text)
    numbers = _NUMBER.findall(text)
    if len(numbers) != 1:
        return None
    index, sign = int(numbers[0][0].replace(" ", "")), numbers[0][1]
    rest = _NUMBER.sub(" ", text)
    # On printed charts "-1-" includes -1, but "0-" is any negative count.
    sides = {(sign == "+", int(sign == "-" and index != 0))} if sign else set()
    for pattern, upward, step in _DIRECTIONS:
        rest, found = re.subn(pattern, " ", rest)
        sides |= {(upward, step)} if found else set()
    rest = _FILLER.sub(" ", rest).strip(" .")
    if len(sides) > 1 or (rest and not read_play(rest, {})):
        return None
    side, step = sides.pop() if sides else (None, 0)
    return Threshold(index + step, side, rest)


def read_mark(text: str) -> Threshold | None:
    """The threshold in a chart's cell, which must have a direction to be one.

    "S(4+)H" stands from +4, and otherwise hits.
    """
    if (both := re.fullmatch(r"([a-z]+) ?\((.+)\) ?([a-z]+)", tidy(text))) and read_play(
        both[3], {}
    ):
        found = read_mark(f"{both[1]} {both[2]}")
        return found and found._replace(usual=both[3])
    found = read_threshold(text)
    return found if found and found.upward is not None else None


def _spaced(text: str) -> str:
    return re.sub(r"(?<=[a-z])-(?=[a-z])", " ", tidy(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)))
