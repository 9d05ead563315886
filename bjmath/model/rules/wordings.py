"""Turns rules in words, with any separators, into tokens of the shorthand.

The text is read from the left, and at each place the longest wording of `phrases` wins. A word
that is in no wording is passed on whole, for `shorthand` to read as a token or to refuse.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from bjmath.model.errors import InputError, quoted
from bjmath.model.rules import phrases
from bjmath.model.rules.phrases import Meaning

_GAP = r"(?:[^\S\n]*[:=][^\S\n]*|(?:[^\S\n]|-)+)"
_WORD_END = r"(?![a-z0-9']|\.\d)"
_CLAUSE_END = r"(?=[^\S\n]*(?:$|[\n,;./|)\]]))"
# A dash or a full stop that starts a word may be a minus sign or a decimal point.
_SEPARATORS = r"(?:[\s,;/|+&()\[\]{}*•·\"]|:(?!\d)|\.(?!\d)|(?<=\w)-(?=\w)|-+(?=\s))*"
# A ratio, or a token with a value such as PAY678=3:2, holds separators and is still one word.
_RATIO = r"\d*\.?\d+(?:(?::|/|\s*to\s*)\d+)?"
_WORD = rf"(?:[a-z]\w*\s*=\s*)?{_RATIO}{_WORD_END}|.(?:[^\s,;/|+&()\[\]{{}}:.\"-]|[.:-]\d+\b)*"
_PLAIN_CHARACTERS = str.maketrans("_’–—−", " '---")  # noqa: RUF001


class Stretch(NamedTuple):
    """A stretch of the text, and what it means."""

    start: int
    end: int
    meaning: Meaning
    """Tokens with spaces between them, if the words settle a rule."""
    stance: str = ""
    """For a player's option: "denied before", "denied after", or "bare" if it is only named."""


def pieces_of(text: str) -> list[tuple[str, Meaning]]:
    """Each phrase or word of `text`, as it was written, and its meaning."""
    text = _pattern(phrases.SHARED_ACES).sub(r"\1 split aces\2", text.translate(_PLAIN_CHARACTERS))
    text = _pattern(phrases.VERDICT_INSIDE).sub(r"\1\3\2", text)
    pieces: list[Stretch] = []
    position = 0
    while (position := _end_of(_SEPARATORS, text, position) or position) < len(text):
        found = [*_phrases_at(text, position), *_options_at(text, position)]
        if pieces and pieces[-1].stance == "denied before":
            found += _options_at(text, position, denial="n?or")
        pieces.append(max([*found, _word_at(text, position)], key=lambda piece: piece.end))
        position = pieces[-1].end
    for first, second in pairwise(piece for piece in pieces if piece.meaning):
        _refuse_unclear_denial(text, first, second)
        _refuse_qualifier(text, first, second)
    _refuse_denied_list(text, [piece for piece in pieces if piece.meaning])
    return [(text[piece.start : piece.end], piece.meaning) for piece in pieces]


@cache
def vocabulary() -> frozenset[str]:
    """The plain words that wordings are made of, in capitals."""
    wordings = [*phrases.PHRASES, *(each for option in phrases.OPTIONS for each in option.wordings)]
    wordings += [phrases.DENIED_BEFORE, phrases.DENIED_AFTER, phrases.DENIED_AT_END]
    wordings += [
        phrases.GRANTED_BEFORE,
        phrases.GRANTED_AFTER,
        "double doubling stands splits resplit",
    ]
    words = re.findall(r"[A-Z]{2,}", re.sub(r"\\.", " ", " ".join(wordings)).upper())
    return frozenset([*words, *(word.removesuffix("S") for word in words)])


@cache
def _pattern(wording: str) -> re.Pattern[str]:
    return re.compile(wording.replace(" ", _GAP), re.IGNORECASE)


def _end_of(wording: str, text: str, start: int) -> int | None:
    match = _pattern(wording).match(text, start)
    return match.end() if match else None


def _word_at(text: str, start: int) -> Stretch:
    end = _end_of(_WORD, text, start) or len(text)
    word = re.sub(r"(?i)(?<=\d)\s*to\s*(?=\d)", ":", text[start:end])
    return Stretch(start, end, "".join(word.split()))


def _phrases_at(text: str, start: int) -> Iterator[Stretch]:
    for wording, meaning in phrases.PHRASES.items():
        if match := _pattern(rf"(?:{wording})(?:(?<=[/-])|{_WORD_END})").match(text, start):
            numbers = [phrases.NUMBER_WORDS.get(each.lower(), each) for each in match.groups()]
            if meaning == "HANDS{}":
                yield Stretch(start, match.end(), f"SPL{int(numbers[0]) - 1}")
            elif meaning == "ACES{}":
                yield Stretch(start, match.end(), _aces_resplit_to(int(numbers[0])))
            else:
                filled = meaning.format(*numbers) if isinstance(meaning, str) else meaning
                yield Stretch(start, match.end(), filled)


def _aces_resplit_to(hands: int) -> Meaning:
    """Aces that may be resplit have the same limit as other pairs, so the two must agree."""
    if hands == 2:
        return "NRSA"
    choices = f"RSA SPL{hands - 1} if every pair has that limit"
    problem = "gives aces a limit of their own, which no rule can say"
    return phrases.Unsettled(f"SPL{hands - 1}", choices, problem, also="RSA")


def _options_at(text: str, start: int, denial: str = phrases.DENIED_BEFORE) -> Iterator[Stretch]:
    """The options that start here, with the words before and after that grant or deny them."""
    subject = f"(?:(?P<dealer>{phrases.THE_DEALER}) |(?P<player>{phrases.THE_PLAYER}) )?"
    denied = rf"(?P<denial>{denial})(?:[^\S\n]|-)+(?:{phrases.THE_DEALER} )?"
    lead = _pattern(f"{subject}(?:{denied}|{phrases.GRANTED_BEFORE} )?").match(text, start)
    assert lead is not None
    for option in phrases.OPTIONS:
        if lead["player" if option.is_dealers else "dealer"]:
            continue
        for wording in option.wordings:
            if not (end := _end_of(f"(?:{wording}){_WORD_END}", text, lead.end())):
                continue
            if lead["denial"]:
                end = _end_of(r" (?:allowed|permitted|offered|available)\b", text, end) or end
                yield Stretch(start, end, option.denied, "denied before")
            elif after := _end_of_denial(text, end):
                yield Stretch(start, after, option.denied, "denied after")
            elif after := _end_of(rf"\??(?: |\s*\(){phrases.GRANTED_AFTER}{_WORD_END}", text, end):
                yield Stretch(start, after, option.granted)
            else:
                is_bare = not lead[0] and not option.is_dealers
                yield Stretch(start, end, option.granted, "bare" if is_bare else "")


def _end_of_denial(text: str, start: int) -> int | None:
    """The end of words such as "not allowed" or ": no", if they follow an option here."""
    short = phrases.DENIED_AT_END
    long_or_last = rf"\??(?: |\s*\()(?:{phrases.DENIED_AFTER}{_WORD_END}|{short}{_CLAUSE_END})"
    as_value = rf"\s*=\s*{short}{_WORD_END}|\s*:\s*{short}(?=\s[\w\s]+:(?!\d))"
    end = _end_of(f"{long_or_last}|{as_value}", text, start)
    if not end and _end_of(rf"\s*:\s*{short}{_WORD_END}", text, start):
        raise InputError(f"cannot tell which rule is denied in {quoted(text)}: add a comma")
    return end


def _refuse_unclear_denial(text: str, first: Stretch, second: Stretch) -> None:
    """Refuse "no DAS and RSA" or "DAS/RSA not allowed", which may deny one rule or both."""
    if (first.stance, second.stance) not in (("denied before", "bare"), ("bare", "denied after")):
        return
    between = text[first.end : second.start].strip().lower()
    separates_all = between == "/" and text[: first.start].rstrip().endswith("/")
    if between in ("and", "&", "+", "/") and not separates_all:
        raise _denies_one_or_all(text[first.start : second.end])


def _refuse_denied_list(text: str, pieces: list[Stretch]) -> None:
    """Refuse "no DAS, RSA and LS", where the first word may deny the whole list."""
    for at, first in enumerate(pieces):
        for before, piece in pairwise(pieces[at:]) if first.stance == "denied before" else ():
            between = text[before.end : piece.start].strip().lower()
            if piece.stance != "bare" or between not in (",", ", and", "and", "&"):
                break
            if between != ",":
                raise _denies_one_or_all(text[first.start : piece.end])


def _refuse_qualifier(text: str, first: Stretch, second: Stretch) -> None:
    """Refuse a limit or a pay that follows another rule's words, and may be about that rule alone.

    In "5 card Charlie 2 to 1" the pay is not the blackjack's.
    """
    words, then = (text[piece.start : piece.end] for piece in (first, second))
    if not re.fullmatch(r"[\s:(-]*(?:with )?", text[first.end : second.start], re.IGNORECASE):
        return
    qualified = {
        "aces|rsa": r"(?:up to|max\w*|only|at most|\w+ splits?) \S|\w+ splits?",
        "charlie|unbusted": r"[\d.: to]+$",
    }
    if any(
        re.search(rf"(?i)\b(?:{about})\b", words) and re.match(qualifier, then, re.IGNORECASE)
        for about, qualifier in qualified.items()
    ):
        raise InputError(
            f"{quoted(then)} may be about {quoted(words)} alone, which no rule can say: if it is "
            "a rule of its own, put a comma before it"
        )


def _denies_one_or_all(words: str) -> InputError:
    return InputError(
        f"{quoted(words)} may deny one rule or both: "
        "say 'no' before each that is denied, and put commas between them"
    )
