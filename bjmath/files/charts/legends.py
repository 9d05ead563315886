"""Finding a chart's legend, in which a file may give codes meanings of its own.

A line is cut at each code, and the text on one side of each code is its meaning. So "S = split",
"S - Split", "Split (S)" and the two cells "S, Split" are all read in the same way.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from difflib import get_close_matches
from typing import NamedTuple

from bjmath.files.charts.arranging import Line
from bjmath.files.charts.entries import ReadingError, plain
from bjmath.files.charts.labels import parse_label
from bjmath.files.charts.plays import NO, ONLY_UNDER_DAS, YES, read_play
from bjmath.model.chart.codes import CODES, LEGEND
from bjmath.model.errors import quoted

_ACTIONS = {"hit": "H", "stand": "S", "stay": "S", "double": "D", "split": "P", "surrender": "R"}
_SHORT_WORDS = "an|as|at|be|by|do|if|in|is|it|my|no|of|on|or|so|to|up|vs|we"
_CODE = re.compile(
    rf"(?<![\w/])(?!(?:{_SHORT_WORDS}|o/w)\b|a [a-z]{{3}})"
    r"([a-z]{1,2}(?:/[a-z]{1,2})?|spl|sur|std|dbl)(?![\w/])"
)
_LINK = r"(?:[=:()\[\]\u2192]|-+>?|=>|\bmeans\b|\bstands for\b|\bis\b|\bfor\b)"
_LINK_FIRST, _LINK_LAST = re.compile(rf"(?: ?{_LINK}>?)+ ?"), re.compile(rf"(?:{_LINK} ?){{1,4}}$")
_TITLE = re.compile(r"^\W*(legend|key|codes?|actions?)\b")
_NUMBERED = re.compile(r"\b([sdr][hs]?[3-9])(?: ?[=:]| -| means) ?([^;=]+)")
# What a legend may say of S4 that is not "stand, but hit with four or more cards".
_OTHER_NUMBER = re.compile(
    r"\b(count|tc|index)\b|^(stand|double|surrender)( only)? (with|on|at|if|from) \d( cards)?"
    r"( or more|\+)"
    r"|^(stand|double|surrender)( only)? (with|on) (up to|at most|\d( cards)? or (fe|le))"
)
_WIDE_ROW = 11
_LONGEST_LINE = 1_000


class Definition(NamedTuple):
    """What a legend says of one code. `play` is None if the meaning cannot be read."""

    where: str
    code: str
    meaning: str
    play: str | None


def find_definitions(lines: Iterable[Line]) -> Iterator[Definition]:
    """Every definition of a code in these lines."""
    for line in lines:
        cells = [cell.text for cell in line if cell.text]
        if len(cells) > 2 and parse_label(cells[0]):  # A legend may stand beside a chart's row.
            cells = cells[_WIDE_ROW:] or [cell for cell in cells if "=" in cell]
        yield from _numbered_definitions(cells, line[0].where)
        is_two_columns = len(cells) == 2 and any(_CODE.fullmatch(plain(cell)) for cell in cells)
        text = plain(("=" if is_two_columns else ", ").join(cells)[:_LONGEST_LINE])
        text = re.sub(r"[(\[]([a-z])[)\]]([a-z]{2,})", r"\1=\1\2", text)  # (S)plit
        yield from _definitions(_TITLE.sub("", text), line[0].where)


def _numbered_definitions(cells: list[str], where: str) -> Iterator[Definition]:
    """Those of a line such as "0 = stand, 1 = hit", or of the two cells "0" and "stand"."""
    text = plain(
        ("=" if len(cells) == 2 and cells[0].isdigit() else ", ").join(cells)[:_LONGEST_LINE]
    )
    first, *parts = re.split(r"(?<![\w+-])(\d) ?(?:=|:| - ) ?", _TITLE.sub("", text))
    plays = [
        read_play(_bare(meaning), {}) if re.search("[a-z]{3}", meaning) else None
        for meaning in parts[1::2]
    ]
    if all(plays) and not re.search(r"\w", first):
        for code, meaning, play in zip(parts[::2], parts[1::2], plays, strict=True):
            yield Definition(where, code, _bare(meaning), play)


def refuse_other_numbers(lines: Iterable[Line], used: Collection[str]) -> None:
    """Refuse a legend in which the number in a used code, such as S4, has another meaning."""
    for line in lines:
        cells = [cell.text for cell in line if cell.text]
        text = plain(("=" if len(cells) == 2 else ", ").join(cells)[:_LONGEST_LINE])
        for code, meaning in _NUMBERED.findall(text):
            said = _OTHER_NUMBER.search(meaning)
            # "D4: double with up to 3 cards" is the usual meaning.
            if code in used and said and not re.search(rf"\b{int(code[-1]) - 1} ", meaning):
                raise ReadingError(
                    line[0].where,
                    f"the legend has {quoted(meaning)} for {code.upper()}, but such a code means to"
                    f" hit with {code[-1]} or more cards: write an index as S 4+, and a change"
                    " to another play as H4S",
                )


def legend_of(definitions: Iterable[Definition]) -> dict[str, str]:
    """The codes whose meaning is not the usual one."""
    legend = {}
    for _, code, _, play in definitions:
        usual = read_play(code, {}) or ""
        # A legend that says less than its code does, as in "Ds = double", changes nothing.
        # R is a rescue after a double in any case, and must stay a surrender in the main table.
        is_usual = not play or usual.startswith(play) or (usual, play) == ("R", "F")
        if play and not is_usual and usual not in (YES, NO, ONLY_UNDER_DAS):
            legend[code] = play
    return legend


def check_unread(definitions: Iterable[Definition], used: Collection[str]) -> list[str]:
    """Notes on the meanings of used codes that were not read. One that may matter is refused."""
    notes = []
    for where, code, meaning, play in definitions:
        usual = read_play(code, {})
        if play or code not in used or usual in (YES, NO, ONLY_UNDER_DAS):
            continue
        said = f"the legend's {quoted(meaning)} for {code.upper()}"
        first = _ACTIONS.get(meaning.split()[0].strip(",;"))
        if not usual or _has_typo(meaning) or first not in (None, usual[0]):
            raise ReadingError(
                where, f"{said} is no play: write hit, stand, double, split or surrender"
            )
        notes.append(f"{said} is not read: it is taken as {LEGEND.get(usual, usual)}")
    return notes


def _definitions(text: str, where: str) -> list[Definition]:
    parts = _CODE.split(text)
    codes, between = parts[1::2], parts[::2]
    if not codes:
        return []
    after, before = between[1:], between[:-1]
    ends_in_words = bool(re.search("[a-z]", between[-1]))
    code_first = (_readable(after), ends_in_words) > (_readable(before), False)
    texts, rest = (after, between[0]) if code_first else (before, between[-1])
    is_only_legend = _readable(texts) == len(codes) and not re.search(r"\w", rest)
    linked = _LINK_FIRST.match if code_first else _LINK_LAST.search
    return [
        Definition(where, code, _bare(text), _play_meant(_bare(text)))
        for code, text in zip(codes, texts, strict=True)
        if (is_only_legend or linked(text)) and re.search("[a-z]{3}", _bare(text))
    ]


def _readable(texts: list[str]) -> int:
    return sum(bool(_play_meant(_bare(text))) for text in texts)


def _bare(text: str) -> str:
    """A meaning without the marks that tie it to its code and part it from the next."""
    text = re.sub(r"^\W*(?:(?:means|stands for|is|for|and)\b\W*)?", "", text)
    return re.sub(r"(?: (?:is|and))?\W*$", "", text, count=1)


def _play_meant(meaning: str) -> str | None:
    play = read_play(meaning, {})
    if play or _has_typo(meaning) or re.search(r"\d|\b(das|after|not|dont|never)\b", meaning):
        return None if play in (YES, NO) else play
    # "Double if you can, otherwise stand" starts with its action, and names any fallback later.
    words = re.findall("[a-z]+", meaning)
    code = "".join(dict.fromkeys(_ACTIONS[word] for word in words if word in _ACTIONS)).capitalize()
    is_play = code in (*CODES, "D", "R") and code not in ("Ph", "Pd", "Ps")
    return code if is_play and words[0] in _ACTIONS else None


def _has_typo(meaning: str) -> bool:
    """Whether some word is nearly, but not quite, the name of an action."""
    words = re.findall("[a-z]{3,}", meaning)
    stems = (re.sub("(s|t?ing|ed|ard)$", "", word) for word in words if not read_play(word, {}))
    return any(
        stem != "and"
        and not any(action.startswith(stem) for action in _ACTIONS)
        and get_close_matches(stem, _ACTIONS, cutoff=0.79)
        for stem in stems
    )
