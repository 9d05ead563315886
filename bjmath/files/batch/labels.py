"""What the labels in the header of a file of shoes mean."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from bjmath.files.charts.plays import read_play
from bjmath.model.actions import ACTIONS, Action
from bjmath.model.cards import parse_cards
from bjmath.model.errors import InputError, quoted
from bjmath.model.rules import shorthand
from bjmath.model.typed_words import read_flag

FACE_CARDS = "JQK"
"""The ranks that may have a column each, and also the name of one column for all three."""

_SPELLINGS = {
    "A": "a ace 1 11 1/11",
    "2": "2 two deuce",
    "3": "3 three trey",
    "4": "4 four",
    "5": "5 five",
    "6": "6 six sixe",
    "7": "7 seven",
    "8": "8 eight",
    "9": "9 nine",
    "T": "t 10 ten",
    "J": "j jack",
    "Q": "q queen",
    "K": "k king",
}
_RANK_OF = {word: rank for rank, words in _SPELLINGS.items() for word in words.split()}
_NUMBERED_FACES = {"11": "J", "12": "Q", "13": "K", "14": "A"}
_AND = r"(?:[/+&,.|]|and|or|to)*"
_ALL_FACES = rf"(?:j(?:acks?)?{_AND}(?:q(?:ueens?)?{_AND})?k(?:ing)?|face|picture|court|paint)"
_FILLER = r"(?:counts?|cards?|ranks?|number|num|of|left|remaining)*"
# R puts an X before a label that starts with a digit, and X. in place of a leading #.
_RANK_LABEL = re.compile(
    rf"(?:n|x(?=\d)|x\.+)?{_FILLER}"
    rf"(?:(?P<one>{'|'.join([*_RANK_OF, *_NUMBERED_FACES])})"
    rf"|(?P<tens>(?:t|10|tens?){_AND})?{_ALL_FACES})"
    rf"(?:s|\.0+)?{_FILLER}"
)
_REMOVED = re.compile("removed|dealt|seen|played|drawn|discarded|used|gone|out")
_LEFT = re.compile("left|remaining")
_HAND_LABELS = ("hand", "playerhand", "playercards")
_UP_LABELS = ("up", "upcard", "dealerup", "dealerupcard", "dealercard", "dealershows")
# These may also be people's names, or the number of cards left.
_LOOSE_HAND_LABELS, _LOOSE_UP_LABELS = ("player", "cards"), ("dealer", "dealerhand", "dealercards")
_ABOUT_A_HAND = re.compile(r"hand|player|dealer|^up|^vs|card\d?$|^my|^p\d$|hole")
_RULES_LABELS = ("rules", "rule", "ruleset", "game", "preset", "variant")
_MAY_BE_A_RULE = r"(?!.*deck|(split|double|sd|surrender)$)[a-z]"  # These are also other figures.
_OWN_OUTPUT = {"rules", "strategy", "given", "error"}
# A bare "split" or "doubled" is not among these: it may be an EV, or what the player went on to do.
_DETAIL_LABELS = {
    "doubled": ("timesdoubled",),
    "split": ("timessplit",),
    "free": ("freebet",),
    "hole": ("hole", "holecard", "dealerhole", "dealerholecard"),
    "play": ("play", "action", "move", "decision"),
}
_ACTION_OF = dict(zip("SHDPRF", ACTIONS, strict=True))
_UNREAD_DETAILS = (
    *("doubled", "split", "splits", "free"),
    *(lead + word for lead in ("is", "was", "after", "from") for word in ("split", "doubled")),
    "afterdouble",
)
_UNREAD_COUNTS = ("truecount", "runningcount", "tc", "rc", "count")
# What pandas and R call ten columns that have no names.
_DEFAULT_NAMES = [
    [f"{prefix}{number}" for number in range(first, first + 10)]
    for prefix, first in (("", 0), ("X", 0), ("X", 1), ("V", 1))
]


def ranks_named(labels: Sequence[str], removed: bool = False) -> dict[int, str]:
    """The rank, or `FACE_CARDS`, of each column labelled like "A", "aces", "n_10" or "J/Q/K".

    With `removed`, it is the columns labelled like "removed_A" or "aces seen" that count.
    """
    plain = dict(enumerate(map(_normalised, labels)))
    if removed:
        plain = {at: _REMOVED.sub("", text) for at, text in plain.items() if _REMOVED.search(text)}
    found = {at: match for at, text in plain.items() if (match := _RANK_LABEL.fullmatch(text))}
    # Beside a 12 and a 13, an 11 is the jack and not the ace.
    has_numbered_faces = {"12", "13"} <= {match["one"] for match in found.values()}
    rank_of = _RANK_OF | _NUMBERED_FACES if has_numbered_faces else _RANK_OF
    return {
        at: rank_of[match["one"]] if match["one"] else "T" if match["tens"] else FACE_CARDS
        for at, match in found.items()
        if match["one"] in (None, *rank_of)
    }


def covers_all_tens(label: str) -> bool:
    """Whether a label, such as "10/J/Q/K", says that its tens include the face cards."""
    found = _RANK_LABEL.fullmatch(_REMOVED.sub("", _normalised(label)))
    return bool(found and found["tens"])


def says_left(label: str) -> bool:
    """Whether a label says that it counts the cards that are left."""
    return bool(_LEFT.search(_normalised(label)))


def default_named(labels: Sequence[str]) -> range | None:
    """The ten columns that are labelled only by position, as 0 to 9 or V1 to V10, if any are."""
    for names in _DEFAULT_NAMES:
        first = labels.index(names[0]) if names[0] in labels else 0
        after_last = names[-1].rstrip("0123456789") + str(int(names[-1].lstrip("XV")) + 1)
        if list(labels[first : first + len(names)]) == names and after_last not in labels:
            return range(first, first + len(names))
    return None


def hand_and_up(labels: Sequence[str], body: Sequence[Sequence[str]]) -> tuple[int, ...]:
    """The columns of the hand and the up-card, or nothing if the rows in `body` give no hands.

    Cards under any other label are refused, since each row would be priced as a whole round.
    """
    has_cards = [_holds_cards([row[at] for row in body if row[at:]]) for at in range(len(labels))]
    of_cards = [label if has else "" for label, has in zip(labels, has_cards, strict=True)]
    hand, up = (
        place if (place := _place_of(usual, labels)) is not None else _place_of(loose, of_cards)
        for usual, loose in ((_HAND_LABELS, _LOOSE_HAND_LABELS), (_UP_LABELS, _LOOSE_UP_LABELS))
    )
    if hand is not None and up is not None:
        return hand, up
    ranks = ranks_named(labels) | ranks_named(labels, removed=True)
    for at, label in enumerate(of_cards):
        if at not in ranks and _ABOUT_A_HAND.search(_normalised(label)):
            raise InputError(
                f"the column {quoted(label)} has cards, but a hand needs the two columns hand and "
                "up: name them so, or give this one a name such as note to price whole rounds"
            )
    return ()


def _holds_cards(cells: Sequence[str]) -> bool:
    """Whether most of a column's cells are cards, and do not just number the rows."""
    filled = [cell for cell in cells if cell]
    numbers = [int(cell) for cell in filled if re.fullmatch(r"[0-9]{1,9}", cell)]
    if (
        numbers
        and len(numbers) == len(filled) > 1
        and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    ):
        return False
    return 2 * sum(map(_is_cards, filled)) > len(filled)


def _is_cards(cell: str) -> bool:
    try:
        return len(parse_cards(up_card_in(cell))) > 0 and not re.fullmatch(r"1|\d{3,}", cell)
    except InputError:
        return False


def rule_columns(labels: Sequence[str], body: Sequence[Sequence[str]]) -> dict[int, str]:
    """The columns that state rules, each with what stands before a cell to make it a rule.

    Those of bjmath's own output are not among them, since they describe its earlier figures.
    """
    found = {}
    for at, label in enumerate(labels if not set(labels) >= _OWN_OUTPUT else ()):
        if _normalised(label) in (*_HAND_LABELS, *_UP_LABELS, *_DETAIL_LABELS["play"]):
            continue  # These state no rule, and the wordings of rules are slow to load.
        cell = next((row[at] for row in body if row[at:] and row[at]), "")
        if _normalised(label) in _RULES_LABELS[:3] or (
            _normalised(label) in _RULES_LABELS and _states_rules("", cell)
        ):
            found[at] = ""
        elif re.match(_MAY_BE_A_RULE, _normalised(label)) and _states_rules(f"{label}: ", cell):
            found[at] = f"{label}: "
    return found


def rule_in(lead: str, cell: str) -> str:
    """A cell of one of the `rule_columns`, as words that `Rules` reads."""
    return lead + ({"0": "no", "1": "yes"}.get(cell, cell) if lead else cell)


def _states_rules(lead: str, cell: str) -> bool:
    try:
        return bool(cell and shorthand.read(rule_in(lead, cell)))
    except InputError:
        return False


def details_of_hands(labels: Sequence[str]) -> dict[str, int]:
    """The columns that give a hand's "doubled", "split" and "free", the "hole" and the "play"."""
    places = {name: _place_of(spellings, labels) for name, spellings in _DETAIL_LABELS.items()}
    return {name: place for name, place in places.items() if place is not None}


def note_on_details(labels: Sequence[str], has_shoes: bool) -> str:
    """A warning about a column that looks as if it told of a hand's history or shoe, or nothing."""
    if not has_shoes and (place := _place_of(_UNREAD_COUNTS, labels)) is not None:
        return f"The column {quoted(labels[place])} is only copied: give the counts of the ranks."
    if (place := _place_of(_UNREAD_DETAILS, labels)) is None:
        return ""
    return (
        f"The column {quoted(labels[place])} is only copied. For hands in mid-round, name the "
        "columns times_doubled, times_split and free_bet."
    )


def names_hand_and_up(labels: Sequence[str]) -> bool:
    """Whether a row may be the header of a file of hands."""
    spellings = (*_HAND_LABELS, *_LOOSE_HAND_LABELS), (*_UP_LABELS, *_LOOSE_UP_LABELS)
    return all(_place_of(each, labels) is not None for each in spellings)


@lru_cache(maxsize=256)
def play_in(cell: str) -> Action:
    """The action that a cell names, as a word or as a chart's letter."""
    code = read_play(cell, {}) or ""
    if code not in _ACTION_OF:
        raise InputError(f"{quoted(cell)} is not one play: write stand, hit, double or the like")
    return _ACTION_OF[code]


def times_in(cell: str, name: str) -> int:
    """A cell that says how often something happened, or whether it did. An empty one says never."""
    if (happened := read_flag(cell or "no")) is not None:
        return int(happened)
    if not (number := re.fullmatch(r"([0-9]{1,4})([.,]0)?", cell)):
        raise InputError(f"{name} must be a whole number, yes or no, not {quoted(cell)}")
    return int(number[1])


def up_card_in(cell: str) -> str:
    """An up-card's cell in the usual notation. A file may also spell it "ace" or "11"."""
    found = _RANK_LABEL.fullmatch(cell.lower())
    return "T" if found and found["tens"] else _RANK_OF.get(cell.lower(), cell)


def _place_of(spellings: Sequence[str], labels: Sequence[str]) -> int | None:
    plain = [_normalised(label).replace(".", "") for label in labels]
    return next((plain.index(spelling) for spelling in spellings if spelling in plain), None)


def _normalised(label: str) -> str:
    """A label in small letters, without what only separates its words. R's separator is a dot."""
    narrow = unicodedata.normalize("NFKC", label[:100]).lower()
    return re.sub(r"[\s_#'\u2019()]|(?<=\w)[-\u2013]|(?<=[a-z])\.|\.(?=[a-z])", "", narrow)
