"""Row labels: which of the chart's rows "16", "A,7", "5-8" or "pair of 8s" stands for."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from bjmath.files.charts.entries import tidy
from bjmath.files.charts.headings import DIGITS_OF_WORDS
from bjmath.model.cards import ACE, TEN, hand_total, rank_of
from bjmath.model.chart.layout import EXPOSED_COLUMNS, describe_row
from bjmath.model.errors import InputError
from bjmath.model.typed_words import OR_LESS, OR_MORE

_CARD = r"10|11|[1-9atjqk]"
_KIND_FIRST = re.compile(r"(hard|soft|pairs?(?: of)?|splits?|[hsp])(?![b-ilm-prsu-z])[ :,-]*(.+)")
_KIND_LAST = re.compile(r"(.+?)[ ,]*(hard|soft|pairs?|h|(?<=\d)[dp]|(?<=1[2-9]|2[01])s)")
_KINDS = {"h": "hard", "s": "soft", "p": "pair", "d": "pair"}  # Some programs call a pair a double.
_OPEN_ENDS = (
    (rf"(.+?) ?(?:\+|{OR_MORE})", 0, True),
    (rf"(.+?) ?(?:-|{OR_LESS})", 0, False),
    (r"(?:>=|=>|at least) ?(.+)", 0, True),
    (r"(?:<=|=<|up to|at most) ?(.+)", 0, False),
    (r"(?:>|over|above) ?(.+)", 1, True),
    (r"(?:<|under|below) ?(.+)", -1, False),
)
_MONTH = r"(jan|feb|m[a\xe4]r|mrz|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_DATE_OR_TIME = re.compile(
    rf"\d+[-/. ]+{_MONTH}([-/. ]+\d+)?|{_MONTH}[-/. ]+\d+(,? \d+)?|[34]\d{{4}}|\d+:0\d|0\d[-/.]\d+"
    r"|(\d{4}[-/.]\d+[-/.]\d+|\d+[-/.]\d+[-/.](\d{4}|2[2-9]|3\d)|\d+:\d\d:\d\d)([ t].*)?"
    r"|\d+:\d\d [ap]m"
)
_SAID_TWICE = re.compile(r"([^=]+?) ?(?:[(\[]([^(\[=]+)[)\]]|= ?([^=]+))")
_TABLE_FIRST = re.compile(r"(doubled|free|switch)[ :,]+(.+)")
_HOW_TO_WRITE_A_ROW = "write rows such as hard 16, soft 18 or A7, and pair 8 or 8,8"


class NamedHand(NamedTuple):
    """Two cards, or a number whose meaning depends on its table."""

    number: int
    other: int | None = None


class Span(NamedTuple):
    """A range of hands. An end that is None is open, as in "17+"."""

    first: NamedHand | None
    last: NamedHand | None


class Label(NamedTuple):
    """A parsed row label: the kind of hand if it says one, and the hands that it lists."""

    kind: str | None
    spans: tuple[Span, ...]
    restated: "Label | None" = None
    """The same hand said again, as in "A,2 (13)"."""
    table: str = ""
    """The table that the label names, as "doubled hard 12" does."""

    @property
    def numbers(self) -> set[int]:
        """The bare numbers in the label, which may be totals or cards."""
        return {end.number for span in self.spans for end in span if end and end.other is None}


@lru_cache(maxsize=4096)
def parse_label(text: str) -> Label | None:
    """The parsed label, or None if the text is not one. "Blackjack" and "bust" list no hands."""
    body = re.sub(r"^[(\[](.*)[)\]]$", r"\1", tidy(text).removesuffix(":"))
    if found := _TABLE_FIRST.fullmatch(body):
        label = parse_label(found[2])
        return label._replace(table=found[1]) if label and not label.table else None
    if body in ("bj", "blackjack", "black jack", "natural", "bust"):
        return Label(None, ())
    if _DATE_OR_TIME.fullmatch(body):
        return None
    if body in ("12ds", "12sd"):  # The only soft pair.
        body = "aa"
    body = re.sub(r"[a-z]{3,}", lambda word: _word_as_symbol(word[0]), body).strip()
    kind = None
    if found := _KIND_FIRST.fullmatch(body):
        kind, body = found.groups()
        body = re.sub(rf"(?<=[-/ ]){kind} ?(?=[\da])", "", body)
    elif found := _KIND_LAST.fullmatch(body):
        body, kind = found.groups()
    if kind:
        kind = "pair" if kind.startswith("split") else _KINDS[kind[0]]
    body = body.strip("()[] ")
    if span := _span(body):
        return Label(kind, (span,))
    for separator in (r" ?(?:/|&|;| and | or ) ?", r", | ", ","):
        spans = [_span(part) for part in re.split(separator, body)]
        if all(spans):
            return Label(kind, tuple(span for span in spans if span))
    return _said_twice(tidy(text))


@lru_cache(maxsize=4096)
def dealer_total(text: str) -> str | None:
    """The column of an exposed chart that "hard 16", "16", "S17", "A6" or "AA" would name."""
    label = parse_label(text)
    try:
        rows = rows_named(label, label.kind, label.numbers) if label and not label.table else []
    except InputError:
        return None
    column = "soft 12" if rows == ["pair A"] else rows[0] if len(rows) == 1 else None
    return column if column in EXPOSED_COLUMNS else None


def why_unreadable(text: str) -> str:
    """The end of a message that says why `parse_label` refused this text."""
    if _DATE_OR_TIME.fullmatch(tidy(text)):
        return (
            "looks like a label that a spreadsheet turned into a date or a time:"
            " retype it as text, such as hard 5-8 or pair 8"
        )
    return f"is not a hand: {_HOW_TO_WRITE_A_ROW}"


def rows_named(label: Label, kind: str | None, numbers: Collection[int]) -> list[str]:
    """The rows that a label names, which may include ones that no chart has, such as hard 22.

    `numbers` are the bare numbers of all the labels of this kind. They show whether the table
    numbers its rows by total or by card.
    """
    rows = []
    for span in label.spans:
        ends = [_row(end, kind, numbers) for end in span if end]
        if len({end_kind for end_kind, _ in ends}) > 1:
            raise InputError(f"runs from one kind of hand to another: {_HOW_TO_WRITE_A_ROW}")
        row_kind, values = ends[0][0], [value for _, value in ends]
        least, most = {"hard": (4, 21), "soft": (12, 21), "pair": (2, 11)}[row_kind]
        low, high = min(values) if span.first else least, max(values) if span.last else most
        for value in range(low, high + 1):
            name = rank_of(_pips(value)) if row_kind == "pair" else value
            rows.append(f"{row_kind} {name}")
    if label.restated and not _agrees(label.restated, rows, kind):
        raise InputError("names two different hands: keep one")
    return rows


def counts_other_card(numbers: Collection[int]) -> bool:
    """Whether soft rows are numbered by the card beside the ace."""
    return {2, 9} <= set(numbers) <= set(range(2, 11))


def _said_twice(text: str) -> Label | None:
    """A label that names its hand in two ways, such as "A,2 (13)"."""
    found = _SAID_TWICE.fullmatch(text)
    halves = [parse_label(half) for half in found.groups() if half] if found else []
    hands = [half for half in halves if half and half.spans and not half.restated]
    if len(hands) != 2:
        return None
    # The more specific half is the main one: cards first, and a bare number last.
    main, restated = sorted(hands, key=lambda half: (bool(half.numbers), not half.kind))
    return Label(main.kind or restated.kind, main.spans, restated)


def _agrees(restated: Label, rows: list[str], kind: str | None) -> bool:
    """Whether a label's second half names these rows, or gives their totals."""
    kind = restated.kind or kind
    if kind == "soft":
        rows = ["soft 12" if row == "pair A" else row for row in rows]
    kinds = {row.split()[0] for row in rows}
    # A,2 (13) is soft under any heading, but 8,8 (16) under Hard could be either row.
    fits = kinds == {kind} or not (restated.kind or (kind == "hard" and "pair" in kinds))
    if restated.numbers and fits:
        totals = rows_named(restated, "hard", ())
        if set(map(_total, totals)) == set(map(_total, rows)):
            return True
    return set(rows_named(restated, kind, restated.numbers)) == set(rows)


def _total(row: str) -> int:
    kind, name = row.split()
    return describe_row(row)[0] if kind == "pair" else int(name)


def _word_as_symbol(word: str) -> str:
    if word in ("total", "totals", "player", "hand"):
        return ""
    singular = "six" if word == "sixes" else word.removesuffix("s")
    return (
        DIGITS_OF_WORDS[singular] + "s" * (word != singular)
        if singular in DIGITS_OF_WORDS
        else word
    )


def _span(text: str) -> Span | None:
    if hand := _hand(text):
        return Span(hand, hand)
    for pattern, step, upward in _OPEN_ENDS:
        if (found := re.fullmatch(pattern, text)) and (hand := _hand(found[1])):
            if step and hand.other is not None:
                return None
            hand = hand._replace(number=hand.number + step)
            return Span(hand, None) if upward else Span(None, hand)
    for dash in re.finditer(r" ?(?:-|\.\.+|to|through|thru) ?", text):
        first, last = _hand(text[: dash.start()]), _hand(text[dash.end() :])
        if first and last:
            if first.number == ACE and first.other and last.other is None:  # A,8-10
                last = NamedHand(ACE, last.number) if 2 <= last.number <= TEN else last
            return Span(first, last)
    return None


def _hand(text: str) -> NamedHand | None:
    if re.fullmatch("[0-9]{1,2}", text):
        return NamedHand(int(text))
    if found := re.fullmatch(rf"({_CARD})s|([atjqk])", text):
        return NamedHand(_pips(found[1] or found[2]), _pips(found[1] or found[2]))
    found = re.fullmatch(rf"({_CARD}) ?([-,:+/.&;]?) ?({_CARD})", text)
    if not found:
        return None
    first, joint, second = _pips(found[1]), found[2], _pips(found[3])
    # 5-8 is a range and 9/10 a list, but 8-8 and A-7 are cards.
    only_digits = found[1].isdigit() and found[3].isdigit()
    if only_digits and found[1] != found[3] and (joint in tuple("-/.&") or text.isdigit()):
        return None
    return NamedHand(min(first, second), max(first, second))


def _pips(card: str | int) -> int:
    if card in ("a", "11", 11):
        return ACE
    return TEN if card in tuple("tjqk") else int(card)


def _row(hand: NamedHand, kind: str | None, numbers: Collection[int]) -> tuple[str, int]:
    """A row's kind and its total, or for a pair its card, with 11 for aces."""
    number, other = hand
    if other == number:
        return "pair", 11 if number == ACE else number
    if other is not None:
        total, soft = hand_total((number, other))
        if kind == "pair" and not soft:
            raise InputError("is not a pair: give each pair a row of its own")
        return "soft" if soft else "hard", total
    # 22 and 33 are pairs if the table has 33 but not 23. Otherwise they are busted totals.
    if number >= 22 and number % 11 == 0 and 33 in numbers and 23 not in numbers:
        return "pair", number // 11
    if kind == "pair":
        return "pair", _pair_card(number, numbers)
    if kind == "soft" and number < 12:
        if counts_other_card(numbers):
            return "soft", 11 + number
        if max(numbers) < 12 or 11 not in numbers:
            raise InputError("could be a total or the card beside the ace: write soft 18 or A7")
    if number > 32:
        if number % 11:
            raise InputError(f"is neither a total nor a pair: {_HOW_TO_WRITE_A_ROW}")
        return "pair", number // 11
    return kind or "hard", number


def _pair_card(number: int, numbers: Collection[int]) -> int:
    by_total = any(total in numbers for total in (12, 14, 16, 18, 20))
    if number > 22 and number % 11 == 0:
        return number // 11
    if by_total and number % 2 == 0 and 2 <= number <= 22:
        if any(card in numbers for card in (3, 5, 7, 9)):
            raise InputError("could be a pair's card or its total, as both are used: write 8,8")
        return 11 if number in (2, 22) else number // 2
    if ACE <= number <= 11:
        return 11 if number == ACE else number
    raise InputError("is not clearly a pair, yet stands among the pairs: write 8,8 or hard 16")
