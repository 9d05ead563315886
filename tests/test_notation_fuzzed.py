"""Mangled rules, cards and shoes are refused in one line, or are read as what they say.

Each kind of text has a second reader here. It shares no code with bjmath's and refuses almost
nothing, so it says what a text must mean if bjmath accepts it.
"""

import random
import re
from fractions import Fraction

import pytest

from bjmath import InputError, Rules, Shoe
from bjmath.model.cards import parse_cards

RANKS = "A23456789T"
SCRAPS = [
    *'0123456789ATJKD:=/.,;+- \n\r\t\0%{\\"#[²٣½ßİ\u2028\ufeff\ud800',
    *["", "SPL", "CHARLIE", "INF", "BJ", "SP", "LS", " decks", " to ", " at ", "A-T", "2-A"],
    *[RANKS, "nan", "1e9", "9" * 30, "9" * 5000, "0" * 400, " 4" * 10],
]
BETWEEN_RULES = r'[\s,;/+{\["-]|[.:](?!\d)'
RULE_TOKENS = {
    r"(\d+)[\s-]*D(?:ECKS?)?": lambda number: {"decks": int(number)},
    r"INF": lambda: {"decks": None},
    r"([HS])[\s:=-]*17": lambda letter: {"dealer": f"{letter}17"},
    r"D(8|9|10|11)": lambda total: {"doubling": f"D{total}"},
    r"DA2": lambda: {"doubling": "DOA"},
    r"SPL(-?\d+)": lambda number: {"splits": int(number)},
    r"SPLINF": lambda: {"splits": None},
    r"CHARLIE[\s:=-]*(\d+)": lambda number: {"charlie": int(number)},
    r"DA?S": lambda: {"double_after_split": True},
    r"SD": lambda: {"decks": 1},
    r"DBJ": lambda: {"dealer_blackjack": "DBJ"},
    r"LS": lambda: {"surrender": "LS"},
    r"(?:BJ\s*)?([\d.]+)\s*(?::|/|TO)\s*(\d+)": lambda win, bet: {
        "blackjack_pays": Fraction(win) / int(bet)
    },
    r"(?:BJ\s*)?(\d*\.\d+)": lambda ratio: {"blackjack_pays": Fraction(ratio)},
    r"BJ": dict,
}


def rules_in(text):
    fields, rest = {}, text.upper()
    while rest := re.sub(rf"^(?:{BETWEEN_RULES})+", "", rest):
        for pattern, meaning in RULE_TOKENS.items():
            if found := re.match(rf"{pattern}(?=$|{BETWEEN_RULES})", rest):
                for name, value in meaning(*found.groups()).items():
                    assert fields.setdefault(name, value) == value, f"{text!r} contradicts itself"
                rest = rest[found.end() :]
                break
        else:
            pytest.fail(f"{text!r} was accepted, but {rest!r} is not a rule")
    return Rules(**fields)


def cards_in(text):
    # A suit may follow a rank, and changes no value.
    card = r"(10|[2-9ATJQK])[CDHS]?"
    text = re.sub(
        rf"{card}\s*=\s*([0-9]+)", lambda found: f"{found[1]} " * int(found[2]), text.upper()
    )
    assert re.fullmatch(rf'(?:{card}|[\s,+:;/{{\["-])*', text), f"{text!r} is not cards"
    ranks = re.findall(card, text)
    return tuple(1 if rank == "A" else int(rank) if rank.isdigit() else 10 for rank in ranks)


def shoe_in(text):
    text = text.strip().upper()
    if found := re.fullmatch(r"(.+) AT (.+) COUNT (\S+) WITH (\d+) CARDS LEFT", text):
        assert re.sub(r"\W", "", found[2]) == "HILO", f"{text!r} names no counting system"
        return shoe_in(found[1]).at_count("hi-lo", running=float(found[3]), remaining=int(found[4]))
    if text == "INF":
        return Shoe.infinite()
    if found := re.fullmatch(r"(\d+)[ -]?D(?:ECKS?)?", text):
        return Shoe([int(found[1]) * each for each in [4] * 9 + [16]], RANKS)
    if found := re.fullmatch(r"(?s)(A-T|2-A|\w{10})\s*[:=](.*)", text):
        order = {"A-T": RANKS, "2-A": RANKS[1:] + "A"}.get(found[1], found[1])
        pairs = zip(order, re.findall(r"[^\s,;]+", found[2]), strict=True)
    else:
        entry = r"([^\s,;:=]+)\s*[:=]\s*([^\s,;:=]+)"
        assert not re.sub(rf"{entry}|[\s,;]", "", text), f"{text!r} is not a shoe"
        pairs = re.findall(entry, text)
    counts = [0] * 10
    for rank, count in pairs:
        (value,) = cards_in(rank)
        assert Fraction(count).denominator == 1
        counts[value - 1] += int(Fraction(count))
    return Shoe(counts, RANKS)


def mangled(text, chance):
    """The text with a few scraps in place of its own characters, or else scraps alone."""
    if chance.random() < 0.3:
        return "".join(chance.choices(SCRAPS, k=chance.randint(1, 6)))
    for _ in range(chance.randint(1, 2)):
        start = chance.randint(0, len(text))
        text = text[:start] + chance.choice(SCRAPS) + text[start + chance.randint(0, 3) :]
    return text


@pytest.mark.parametrize(
    ("read", "second_reader", "sound"),
    [
        (Rules.parse, rules_in, "2 decks S17 6 to 5 SPL2 CHARLIE5"),
        (Rules.parse, rules_in, "8D, D10, LS, 1.2"),
        (parse_cards, cards_in, "T6 10,k+A"),
        (Shoe.parse, shoe_in, "A=3 8:6 T=12 K=2"),
        (Shoe.parse, shoe_in, "2-A: 1 2 3 4 5 6 7 8 19 10"),
        (Shoe.parse, shoe_in, "2D at hi-lo count +2 with 19 cards left"),
    ],
)
def test_mangled_text_is_read_as_what_it_says_or_refused(read, second_reader, sound):
    chance, readings = random.Random(1), set()
    for text in [sound, *(mangled(sound, chance) for _ in range(5000))]:
        try:
            found = read(text)
        except InputError as error:
            assert text != sound
            assert len(str(error).splitlines()) <= len(text.splitlines() or [""])
            assert len(str(error)) < 500
        else:
            assert found == second_reader(text), text
            if read is not parse_cards:
                assert read(str(found)) == found
            readings.add(found)
    assert len(readings) >= 10
