"""Finding lists of index plays, such as the Illustrious 18, among a sheet's other lines.

A list is a table with a column of indices, or sentences such as "16 v 10: stand at 0 or higher".
"""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from itertools import takewhile
from typing import NamedTuple

from bjmath.files.charts.arranging import Line, SheetCell, text_at, up_columns
from bjmath.files.charts.entries import Entry, ReadingError, plain, tidy, words
from bjmath.files.charts.headings import role_of, section_of, up_card
from bjmath.files.charts.labels import parse_label
from bjmath.files.charts.plays import Legend, read_play
from bjmath.files.charts.thresholds import Threshold, has_direction, read_threshold
from bjmath.files.tables import QUALIFIER
from bjmath.model.errors import quoted
from bjmath.model.indexed import INSURANCE
from bjmath.model.rules.shorthand import rules_among
from bjmath.model.typed_words import MISSING, read_flag

# These are tried in order on a column's name, before the roles of a chart's columns.
_ROLES = {
    "below": r"(?!.*\bor\b)(?=.*(action|play|if|when)|below$).*(below|under|<(?!=)).*",
    "above": r"(?=.*(action|play|if|when)|(at or )?above$).*(above|>=).*",
    "direction": r"direction|dir|comparison|comparator|operator|op|side",
    "index": r"(?!.*\b(action|play|card|hand)\b).*\b(index|indices|tc|count|threshold|trigger)\b.*",
    "usual": r"(basic|usual|normal|default|standard|base|bs|otherwise|else|from|instead)\b.*",
    "play": r"(deviat|change|switch|new|then|do\b|to\b|index (play|action)).*",
    "hand": r"situation|scenario|match ?up|.*\b(vs?|versus)\b.+",
}
_CHART_ROLES = {"code": "play", "action": "play", "strategy": "play", "fallback": "usual"}
_SAVED_COLUMNS = {"decision", "below", "at or above", "rounding", "deck step"}
_PLACE = re.compile(
    r"(?P<hand>(?:(?:hard|soft|pairs?(?: of)?) )?\w+(?:(?:, ?|[-/+])\w+)??) ?"
    r"(?:vs?\.?|versus|against) ?(?:dealers? )?(?P<up>10|11|[1-9]|ace|ten|[atjqk])\b"
)
_MORE_UP_CARDS = re.compile(
    r"(?:[-/&+]|,? (?:and|or|to|through|thru|&) | / )(?:\d\d?|[at]|ace|ten)\b|, ?\d\d?:"
)
_INSURING = re.compile(
    r"\b(insur\w*|ins|tak(e|ing)|buy|yes|y|i|true(?! count)|(or )?even money"
    r"|(any( hand)? )?(vs?\.?|against) (an )?(dealers? )?(a|ace))\b"
)
_DECLINING = re.compile(r"\b(decline|no|n|dont|do not|never|skip|false)\b")
_ABOUT_PLAY = re.compile(r"\b(hit|stand|stay|double|split|surrender)\b")
_A_COUNT = re.compile(
    r"(?<![\w.])[+-]\d\d?(?![\w%]|\.\d)|\b\d\d?\+|\b([tr]c|count) ?[<>=]* ?\d|\brunning\b|\brc\b"
)
_FEWEST_ROWS_OF_A_CHART = 80
_HOW_TO_LIST = "a list needs the columns hand, up, index and play, with plays such as stand or S"


class ListedIndex(NamedTuple):
    """One index play as the file spells it. The entry's text is its play, if it names one."""

    entry: Entry
    threshold: Threshold
    usual: str = ""
    """The play on the other side of the count, if the file names it."""
    in_prose: bool = False


def is_saved_header(line: Line) -> bool:
    """Whether this is the header that `IndexChart.save` writes, which has a reader of its own."""
    return len(_SAVED_COLUMNS & {tidy(cell.text) for cell in line}) >= 3


def is_comment(line: Line) -> bool:
    """Whether the line stands behind #, and so may give headings but no plays."""
    return next((cell.text for cell in line if cell.text), "").startswith("#")


def names_hand_and_card(text: str) -> bool:
    """Whether text names a hand against an up-card, or insurance."""
    return bool(_PLACE.search(plain(text[:1000])) or re.search(r"(?i)\binsur", text))


def speaks_of_play(text: str) -> bool:
    """Whether text names a hand against a card, a play or a count, beside any rules in it."""
    text = plain(text[:1000])
    return names_hand_and_card(text) or bool(
        _ABOUT_PLAY.search(rules_among(text)[1]) or _A_COUNT.search(text)
    )


def split_off_index_plays(
    lines: list[Line], legend: Legend, section: str | None
) -> tuple[list[Line], list[ListedIndex]]:
    """The lines that are not part of any list of index plays, and the plays in those that are."""
    others: list[Line] = []
    plays: list[ListedIndex] = []
    header: Line = []
    columns: dict[str, int] = {}
    interrupted = False
    for number, line in enumerate(lines):
        filled = [cell.text for cell in line if cell.text]
        if found := _columns(line, lines, number):
            header, columns, interrupted = line, found, False
            continue
        may_play = not is_comment(line)
        row = _fields(line, header, columns) if columns and may_play else {}
        # The row 9,2,1 looks like a short header of up-cards, so such a line must be whole.
        ups = up_columns(line)
        is_row = len(filled) > 1 and len(ups) < 10 and _is_row(row, interrupted or bool(ups))
        has_index = is_row and read_threshold(row.get("index", ""))
        where = line[0].where
        if may_play and not has_index and (sentence := _sentence(",".join(filled), where, section)):
            plays.append(sentence)
        elif is_row:
            plays.append(_listed(row, where, section, legend))
            _refuse_qualifiers(row, plays[-1], legend)
            interrupted = False
        else:
            others.append(line)
            if ups or _names_a_long_chart(line):
                columns, section = {}, None
            elif len(filled) == 1 and re.search("[a-z]", tidy(filled[0])):
                section = section_of_list(filled[0])
            elif re.search("[a-z]", tidy("".join(filled))):  # Another table may start here.
                interrupted = True
    return others, plays


def section_of_list(heading: str) -> str | None:
    """As `section_of`, where "Fab 4" is a heading of surrenders too."""
    surrenders = re.search(r"^\W*(the )?fab|surrenders\b", tidy(heading))
    is_both = re.search(r"illustrious|\bi ?18", tidy(heading))
    return "surrender" if surrenders and not is_both else section_of(heading)


def is_header_of_list(line: Line) -> bool:
    """Whether the line's cells could be the names of a list's columns."""
    if any(re.match(r"\W*\d", cell.text) for cell in line):
        return False
    roles = [_role(cell.text) for cell in line]
    return "index" in roles and sum(map(bool, roles)) >= 2 and not is_saved_header(line)


@lru_cache(maxsize=4096)
def _role(name: str) -> str | None:
    spaced = " ".join([*words(name), *re.findall("[<>]=?", tidy(name))])
    own = next((role for role, names in _ROLES.items() if re.fullmatch(names, spaced)), None)
    in_chart = role_of(name)
    if own == "hand" and in_chart == "up":  # "vs dealer"
        return in_chart
    return own or _CHART_ROLES.get(in_chart or "", in_chart)


def _names_a_long_chart(line: Line) -> bool:
    return {"hand", "up"} <= {role_of(cell.text) for cell in line}


def _columns(line: Line, lines: list[Line], number: int) -> dict[str, int]:
    """The column of each role, if this line is the header of a list."""
    if not is_header_of_list(line):
        return {}
    roles, below = (
        [_role(cell.text) for cell in line],
        map(lines.__getitem__, range(number + 1, len(lines))),
    )
    body = list(
        takewhile(
            lambda row: sum(bool(c.text) for c in row) > 1 and not is_header_of_list(row), below
        )
    )
    for column, role in enumerate(roles):
        texts = [text for row in body if (text := tidy(text_at(row, column))).strip("-:")]
        has_rival = role and roles.count(role) > 1
        if (has_rival and _numbers_rows(texts)) or (role == "index" and _is_tally(texts)):
            roles[column] = None
        elif role != "hand" and not {"hand", "up"} <= {*roles} and _mostly(texts, _PLACE.search):
            roles[column] = "hand" if "hand" not in roles else None
        elif not role and _mostly(texts, lambda text: read_play(text, {})):
            roles[column] = "usual" if "play" in roles else "play"
        elif not role and _mostly(texts, lambda text: len(text) < 14 and has_direction(text)):
            roles[column] = "direction"
    if not {"index", "hand"} <= set(roles):
        return {}
    hands = [tidy(text_at(row, roles.index("hand"))) for row in body]
    if body and "up" not in roles and not any(map(_PLACE.search, hands)):
        return {}
    for role in ("index", "play", "usual", "hand", "up"):
        if roles.count(role) > 1:
            cause = f"{roles.count(role)} columns could be the {role}: {_HOW_TO_LIST}"
            raise ReadingError(line[0].where, cause)
    return {role: column for column, role in enumerate(roles) if role}


def _mostly(texts: list[str], test: Callable[[str], object]) -> bool:
    return 2 * sum(bool(test(text)) for text in texts) > len(texts)


def _numbers_rows(texts: list[str]) -> bool:
    """Whether a column, which may be called "index" or "rank", only counts up from 0 or 1."""
    return texts in ([str(n + first) for n in range(len(texts))] for first in (0, 1))


def _is_tally(texts: list[str]) -> bool:
    """Whether a column called "count" says how often each cell of a chart was met."""
    is_tally = len(set(texts)) == 1 or any(re.fullmatch(r"\d{3,}|[7-9]\d", text) for text in texts)
    return len(texts) >= _FEWEST_ROWS_OF_A_CHART and is_tally


def _fields(line: Line, header: Line, columns: dict[str, int]) -> dict[str, str]:
    """A row's text in each role, with its hand and up-card apart."""
    at = columns["hand"]
    is_cut = len(line) > len(header) or _PLACE.match(tidy(text_at(line, at + 1)))
    is_card = re.fullmatch(r"10|[2-9AT]", text_at(line, at))
    has_index = at > columns["index"] or read_threshold(text_at(line, columns["index"] + 1))
    if is_cut and is_card and has_index and re.match(r"\d|[AT]\b", text_at(line, at + 1)):
        joined = SheetCell(f"{line[at].text},{line[at + 1].text}", line[at].where)  # A,8 unquoted
        line = [*line[:at], joined, *line[at + 2 :]]
    row = {role: text_at(line, column) for role, column in columns.items()}
    row = {role: text for role, text in row.items() if tidy(text) not in MISSING}
    if not row.get("direction") and has_direction(name := header[columns["index"]].text):
        row["direction"] = " ".join(re.findall(r"[<>]=?|or \w+|above|below", tidy(name)))
    row["others"] = " ".join(
        cell.text if re.search("[a-z]{4}", cell.text) else f"{text_at(header, at)} {cell.text}"
        for at, cell in enumerate(line)
        if at not in columns.values()
        and tidy(cell.text) not in MISSING
        and _is_remark(cell.text, text_at(header, at))
    )
    naming = (tidy(row.get(role, "")) for role in ("hand", "kind", "play"))
    if any(re.search(r"\binsur|^ins$", text) for text in naming):
        return row | {
            "hand": INSURANCE,
            "up": "A",
            "rest": re.sub(r"^(any|all)( hands?)?$", "", tidy(row.get("hand", ""))),
        }
    if place := _PLACE.search(hand := tidy(row.get("hand", ""))):
        rest = hand.replace(place[0], " ").strip(" :,")
        if _MORE_UP_CARDS.match(hand, place.end()) or re.match(r", ?\w\b", hand[place.end() :]):
            raise _several_up_cards(line[0].where, hand)
        return {"play": rest.strip(" -")} | row | place.groupdict() | {"rest": rest.strip(" -")}
    return row


def _is_remark(text: str, heading: str) -> bool:
    """Whether a cell that is not read has words, or is a number under a rule or of cards."""
    return bool(
        re.search("[a-df-z]", plain(text))
        or rules_among(heading)[0]
        or re.search(r"(?i)card|deck", heading)
    )


def _several_up_cards(where: str, text: str) -> ReadingError:
    return ReadingError(where, f"{quoted(text)} may name several up-cards: give each its own line")


def _refuse_qualifiers(row: dict[str, str], read: ListedIndex, legend: Legend) -> None:
    """Refuse a row whose other words say more about the play than what was `read` from it."""
    play = read_play(read.entry.text, legend)
    rest = row.get("rest", "")
    if read.entry.label == INSURANCE:
        rest = _DECLINING.sub("", _INSURING.sub("", rest)).strip(" ,()/-")
    plays = [
        text for text in (rest, read.threshold.play) if text and read_play(text, legend) != play
    ]
    kind = "" if section_of_list(row.get("kind", "")) else row.get("kind", "")
    others = [row["others"], re.sub(r"(?i)insurance", "", kind)]
    if text := next(iter(plays), None) or next(filter(partial(_says_more, read), others), None):
        raise ReadingError(
            read.entry.where,
            f"{quoted(text)} is not read, and may change the play: delete it, or put # before "
            "the line",
        )


def _says_more(read: ListedIndex, text: str) -> bool:
    """Whether a remark beside an index play names a play, a count or a rule that is not its own."""
    if not (speaks_of_play(text) or rules_among(text)[0] or QUALIFIER.search(plain(text))):
        return False
    with suppress(ReadingError):
        if said := _sentence(text, "", None):
            same_play = read_play(said.entry.text, {}) in (None, read_play(read.entry.text, {}))
            return not same_play or (said.entry.up, said.threshold.index) != (
                read.entry.up,
                read.threshold.index,
            )
    return True


def _is_row(row: dict[str, str], must_be_whole: bool) -> bool:
    """Whether a line is one of the list's, if perhaps a damaged one."""
    hand = row.get("hand", "")
    has_place = (hand == INSURANCE or parse_label(hand)) and up_card(row.get("up", ""))
    has_count = read_threshold(row.get("index", ""))
    return bool((has_place and has_count) if must_be_whole else (has_place or has_count))


def _listed(row: dict[str, str], where: str, section: str | None, legend: Legend) -> ListedIndex:
    hand, up = row.get("hand", ""), up_card(row.get("up", ""))
    if not up:
        raise ReadingError(where, f"{quoted(hand)} needs an up-card, as in 16 vs 10")
    play, usual = row.get("play", ""), row.get("usual", "")
    count = f"{row.get('index', '')} {row.get('direction', '')}"
    if "above" in row or "below" in row:
        play, usual = row.get("above", play), row.get("below", usual)
    threshold = read_threshold(count)
    if not threshold:
        cause = f"an index is a whole number such as +3, -1 or 4+, not {quoted(count.strip())}"
        raise ReadingError(where, cause)
    if threshold.upward is None and "above" in row:
        threshold = threshold._replace(upward=True)
    play = play or threshold.play
    if hand == INSURANCE:
        declines = _DECLINING.search(f"{tidy(play)} {row.get('rest', '')}")
        if _DECLINING.sub("", _INSURING.sub("", tidy(play))).strip(" ,()/-"):
            raise ReadingError(where, f"insurance is taken or declined, not {quoted(play)}")
        return ListedIndex(
            Entry(where, None, hand, up, "N" if declines else "Y"), threshold._replace(play="")
        )
    for text in (play, usual):
        if text and not read_play(text, legend):
            raise ReadingError(where, f"{quoted(text)} is no play: {_HOW_TO_LIST}")
    flags = (kind for kind in ("pair", "soft") if read_flag(tidy(row.get(kind, ""))))
    section = next(flags, None) or section_of(row.get("kind", "")) or section
    return ListedIndex(Entry(where, section, hand, up, play), threshold, usual)


def _sentence(text: str, where: str, section: str | None) -> ListedIndex | None:
    """The index play in a line such as "3. Stand 16 v 10 at 0+" or "Insure from +3"."""
    text = re.sub(r"^[-\u2022 ]*(\d+[.)] )?", "", tidy(text))
    place, declines = _PLACE.search(text), 0
    if place and parse_label(place["hand"]) and (up := up_card(place["up"])):
        if _MORE_UP_CARDS.match(text, place.end()):
            return None
        hand, rest = place["hand"], text.replace(place[0], " ")
    elif re.search(r"\bins(ur|\b)", text):
        rest, declines = _DECLINING.subn("", _INSURING.sub("", text))
        hand, up = INSURANCE, "A"
    else:
        return None
    if dash := re.search(r" - ([1-9]\d?)(?![\d+])", rest):
        cause = f"the dash may be a minus sign: write +{dash[1]} or -{dash[1]}"
        raise ReadingError(where, cause)
    threshold = read_threshold(re.sub(r"^\W*[-=>]+ (?=[a-z])| - ", " ", rest))
    if not threshold or (
        hand == INSURANCE
        and (threshold.play or declines > 1 or (declines and threshold.upward is None))
    ):
        return None
    if re.match(r"(\d+), ?(?!\1\b)\d", hand) and text.startswith(hand):
        raise ReadingError(where, f"{quoted(hand)} may start with a row's number: {_HOW_TO_LIST}")
    play = threshold.play if hand != INSURANCE else "N" if declines else "Y"
    return ListedIndex(Entry(where, section, hand, up, play), threshold, in_prose=True)
