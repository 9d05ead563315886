"""Reads bet ramps and counting tags as people write them: "<=0: 1, +1: 2" and "2-6: +1"."""

import re
from collections.abc import Iterable
from itertools import pairwise
from os import PathLike

from bjmath.model.cards import parse_rank
from bjmath.model.errors import InputError, quoted
from bjmath.model.typed_words import OR_LESS, OR_MORE

LONGEST_TEXT = 200_000

_PLAIN_SIGNS = str.maketrans({"−": "-", "–": "-", "≤": "<=", "≥": ">="})  # noqa: RUF001
_TABLE_FILE = r"(?i)(.+\.(?:csv|tsv|txt|md|xlsx))(?::(.+))?"

_COUNT = r"[+-]?\d{1,4}"
_KIND = r"(?:[tr]c|(?:(?:true|running) )?count)"
_COUNTS = (
    rf"(?:(?P<least>{_COUNT}) ?(?P<least_sign><=?) ?(?={_KIND} ?<))?"
    rf"(?:{_KIND} ?)?(?P<sign>[<>]=?)? ?(?P<count>{_COUNT})"
    rf"(?:(?: to | ?\.\. ?| - |-)(?P<last>{_COUNT})|(?P<more>\+| {OR_MORE})|(?P<less> {OR_LESS}))?"
)
_BET = r"[$€£]?(?P<size>\d{1,9}(?:\.\d+)?|\.\d+)(?: ?(?:units?|[ux$€£])(?!\w))?|sit out"
_STEP = rf"(?P<counts>{_COUNTS}) ?[=:] ?(?P<bet>{_BET})(?:[ ,;]+|$)"
_STEP_IN_WORDS = r"(?i)\b(negatives?|zero|neutral|otherwise|sit out|leave|none|no bet)\b"

_TAGGED_RANKS = r"([^:=]{1,60}?) ?[:=] ?([^ ,;]+)(?:[ ,;]+|$)"
_ACE_HIGH = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")


def plain_signs(text: str) -> str:
    """The text with ASCII signs in place of typographic ones, and single spaces."""
    if len(text) > LONGEST_TEXT:
        raise InputError(f"a ramp or a list of tags is at most {LONGEST_TEXT:,} characters long")
    return " ".join(text.translate(_PLAIN_SIGNS).split())


def table_file(source: object) -> tuple[str | PathLike[str], str | None] | None:
    """The file that `source` names, if it names one, and the row in "tags.csv:Mine"."""
    if isinstance(source, PathLike):
        return source, None
    match = re.fullmatch(_TABLE_FILE, source[:5000]) if isinstance(source, str) else None
    return (match[1], match[2]) if match else None


def names_counts(label: str) -> bool:
    """Whether a label is a count or a range of counts, such as "+2", "<= 0" or "3+"."""
    return re.fullmatch(_COUNTS, plain_signs(label).lower()) is not None


def names_bet(text: str) -> bool:
    """Whether text is a bet, such as "4", "$25" or "8 units"."""
    return re.fullmatch(_BET, plain_signs(text).lower()) is not None


def split_step(line: str) -> list[str] | None:
    """The counts and the bet in a line such as "3 or more 8 units"."""
    match = re.fullmatch(rf"(?P<counts>{_COUNTS})[ ,;]+(?P<bet>{_BET})", plain_signs(line).lower())
    return [match["counts"], match["bet"]] if match else None


def resembles_step(line: str) -> bool:
    """Whether a line is a count, is a bet, or starts with the one and ends with the other."""
    both = re.fullmatch(rf"{_COUNTS} .* (?:{_BET})", plain_signs(line).lower())
    return bool(both) or names_counts(line) or names_bet(line)


def speaks_of_step(line: str) -> bool:
    """Whether a line, outside its brackets, gives a step in words: "below zero, sit out"."""
    return re.search(_STEP_IN_WORDS, re.sub(r"\([^()]*\)", "", line)) is not None


def kind_of_count(text: str) -> str:
    """Either "true count" or "running count", if the text says that its counts are of one kind."""
    kinds = [
        kind
        for kind in ("true count", "running count")
        if re.search(rf"(?i)(?<![a-z])({kind[0]}c(?![a-z])|{kind.replace(' ', '[ _-]?')})", text)
    ]
    if len(kinds) > 1:
        raise InputError("the ramp speaks of both the true and the running count: keep one")
    return "".join(kinds)


def only_starts(text: str) -> bool:
    """Whether each step of a ramp's text is a count to start from, unlike "<= 0"."""
    return re.search(f"<| {OR_LESS}", plain_signs(text).lower()) is None


def parse_ramp(text: str) -> dict[int, float]:
    """The bet from each count up, from text such as "-2=0 -1=15"."""
    words, position, steps = plain_signs(text).lower().strip(",; "), 0, []
    while match := re.compile(_STEP).match(words, position):
        steps.append((match["counts"], match["bet"]))
        position = match.end()
    if position < len(words) or not steps:
        raise InputError(
            f"cannot read the ramp {quoted(text)}: give each count once with its bet, "
            "as in '1=1 2=2 3=4 4=8', or a .csv or .md file"
        )
    if len(steps) == 1 and re.fullmatch(r"\d+ ?: ?\d+", words):
        raise InputError(
            f"{quoted(text)} may be a spread or one step: give each count with its bet, as in "
            "'1=1 2=2 3=4 4=8', or ask for the best bets within that spread"
        )
    return bets_by_count(steps)


def bets_by_count(steps: Iterable[tuple[str, str]]) -> dict[int, float]:
    """The bet from each count up, from labels such as "<= 0" or "1 to 2" and their bets."""
    spans = [(*span_of(label), label, _bet(bet, label)) for label, bet in steps]
    spans.sort(key=lambda span: span[0])
    for (start, end, label, _), (following, _, other, _) in pairwise(spans):
        if start == following or end not in (None, following - 1):
            raise InputError(
                f"cannot read the ramp: {quoted(label)} and {quoted(other)} overlap or leave a "
                "gap, so give each count once"
            )
    for _, _, label, _ in spans[1:]:
        if not (only_starts(label) or re.match(rf"{_COUNT} ?<", plain_signs(label))):
            raise InputError(f"only a ramp's lowest step can be {quoted(label)}: give its range")
    return {start: bet for start, _, _, bet in spans}


def span_of(label: str) -> tuple[int, int | None]:
    """The count at which a step starts, and its last count if the label gives one."""
    match = re.fullmatch(_COUNTS, plain_signs(label).lower())
    if not match or (match["sign"] and (match["last"] or match["more"] or match["less"])):
        raise InputError(f"{quoted(label)} is not a count: write 2, <=0, 3+ or 1 to 2")
    sign = match["sign"] or ""
    count = int(match["count"]) + (sign == ">") - (sign == "<")
    if match["least"]:
        return int(match["least"]) + (match["least_sign"] == "<"), count
    if match["last"]:
        return min(count, int(match["last"])), max(count, int(match["last"]))
    return count, count if "<" in sign or match["less"] else None


def _bet(text: str, label: str) -> float:
    if not (match := re.fullmatch(_BET, plain_signs(text).lower())):
        raise InputError(f"the bet at {quoted(label)} is one number, not {quoted(text)}")
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", match["size"] or ""):
        raise InputError(
            f"the point in the bet {quoted(text)} may mark thousands or decimals: "
            "write thousands with no mark, and at most two decimals"
        )
    return float(match["size"] or 0)


def parse_tags(text: str) -> dict[str, str] | None:
    """Each rank's tag in "A=-1 2=1 ..." or "2-6: +1, 7-9: 0, 10-A: -1"; None for other text."""
    words, position, groups = plain_signs(text).strip(",; "), 0, []
    while match := re.compile(_TAGGED_RANKS).match(words, position):
        groups.append((match[1], match[2]))
        position = match.end()
    return tags_by_rank(groups) if groups and position == len(words) else None


def tags_by_rank(groups: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Each rank's tag, from labels that may name several ranks."""
    tags: dict[str, str] = {}
    for label, tag in groups:
        for rank in ranks_in(label):
            if rank in tags:
                raise InputError(f"rank {rank} is given twice: label each tag once")
            tags[rank] = plain_signs(tag)
    return tags


def ranks_in(label: str) -> list[str]:
    """The ranks that a label such as "7", "2-6", "10-A" or "10, J, Q, K" names."""
    label = re.sub(r" ?- ?| TO ", "-", plain_signs(label).upper())
    for word, rank in (("ACE", "A"), ("TEN", "T"), ("JACK", "J"), ("QUEEN", "Q"), ("KING", "K")):
        label = re.sub(rf"\b{word}S?\b", rank, label)
    ranks: list[str] = []
    for part in re.split(r"[ ,/]+", label.replace("X", "T")):
        names = part.split("-")
        for name in names:
            parse_rank(name)
        if len(names) != 2:
            ranks += names
            continue
        first, last = ("10" if name == "T" else name for name in names)
        order = ("A", *_ACE_HIGH[:-1]) if first == "A" else _ACE_HIGH
        if order.index(first) > order.index(last):
            raise InputError(f"the ranks {quoted(part)} run downward: write them as in 2-6 or 10-A")
        ranks += order[order.index(first) : order.index(last) + 1]
    return ranks
