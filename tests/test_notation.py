"""Rule shorthand, cards and shoes, as people write them."""

from fractions import Fraction

import pytest
import strategies as some
from hypothesis import given

from bjmath import InputError, Rules, Shoe
from bjmath.model.cards import format_cards, parse_cards


@given(some.rules())
def test_rules_read_back_in_any_order_and_case(rules):
    assert Rules.parse(str(rules)) == rules
    # In small letters, "switch" names the preset.
    tokens = str(rules).lower().replace("switch", "SWITCH").split()
    in_order = [token for token in tokens if "[" in token]  # The first pay line that fits is used.
    assert Rules.parse(",".join([t for t in tokens[::-1] if t not in in_order] + in_order)) == rules


def test_switch_is_the_preset_unless_a_payout_is_named():
    assert Rules.parse("2D SWITCH") == Rules.parse("SWITCH, two decks") == Rules.parse("switch 2D")
    assert Rules.parse("2D SWITCH 3:2") == Rules.parse("2D").changed("SWITCH")
    assert Rules.parse("2D SWITCH 3:2") == Rules(decks=2, switch=True)
    assert not Rules.parse("SWITCH NOPUSH22").push_22
    assert Rules.parse("vegas-strip SWITCH") == Rules.parse("switch S17 RSA LS")
    assert Rules.parse("SWITCH") == Rules.parse("switch 6D") == Rules.parse("PUSH22 SWITCH 1:1")


def test_default_rules():
    assert str(Rules.parse("")) == "6D H17 DOA DAS SPL3 NRSA NHSA NDSA CDZ- NS PEEK 3:2"


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("SD DA2 DS NLS 1.5", {"decks": 1}),
        ("8 decks, D9-11", {"decks": 8, "doubling": "D9"}),
        ("6 to 5", {"blackjack_pays": Fraction(6, 5)}),
        ("1.2", {"blackjack_pays": 1.2}),
        ("INF SPLINF", {"decks": None, "splits": None}),
        ("LS ES10", {"surrender": "ES10 LS"}),
        ("ES NLS", {"surrender": "ES"}),
        ("S17 S17", {"dealer": "S17"}),
        ("S17 Downtown", {"decks": 2, "dealer": "S17"}),
    ],
)
def test_aliases_and_presets(text, fields):
    assert Rules.parse(text) == Rules(**fields)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("H17 S17", "H17 and S17 contradict"),
        ("2D 6D", "contradict"),
        ("ES LS", "contradict"),
        ("reno downtown", "both presets"),
        ("SP3", "SPL3.*SPL2"),
        ("DA", "DOA.*DAS"),
        ("DD", "2D.*DOA"),
        ("ENHC LS", "ENHC ES.*OBO LS"),
        ("6", "6D.*6:1"),
        ("DSS", "did you mean"),
        ("specturm", "did you mean spectrum"),
        ("0D", "decks must be"),
        ("SPL-1", "splits must be"),
        ("CHARLIE2", "from 3 to 21"),
        ("3:0", "divides by zero"),
        ("0:1", "above 0"),
        ("LEVEL", "add SPL0"),
        ("DSA NDAS", "drop DSA"),
        ("RSA SPL0", "none to split"),
        ("DBJ21", "use ENHC"),
        ("WIN21 OBO", "no original bet"),
        ("WINBJ PBJ21", "keep one"),
        ("H17 " * 800, "characters long"),
        (6, "shorthand"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_rules(text, cause):
    with pytest.raises(InputError, match=cause):
        Rules.parse(text)


@pytest.mark.parametrize("name", some.RULE_VALUES)
@pytest.mark.parametrize("value", ["yes", -1, float("nan"), [1]], ids=str)
def test_every_field_is_checked(name, value):
    with pytest.raises(InputError):
        Rules(**{name: value})


@pytest.mark.parametrize("cards", ["AT6", "a 10 6", "A,J,6", "a-q-6", "A+k6", "A106", [1, "T", 6]])
def test_cards(cards):
    assert parse_cards(cards) == (1, 10, 6)
    assert format_cards(parse_cards(cards)) == "A+T+6"


@pytest.mark.parametrize("cards", ["16", "11", "1", "0", "Z", [0], [11], [True], [2.5], None, b"T"])
def test_bad_cards(cards):
    with pytest.raises(InputError, match=r"not a card|reads as a total"):
        parse_cards(cards)


@given(some.shoes(least=1, ranks=10))
def test_shoes_read_back(shoe):
    assert Shoe.parse(str(shoe)) == shoe


@pytest.mark.parametrize(
    "text",
    [
        "1D",
        "1 deck",
        "A-T: 4 4 4 4 4 4 4 4 4 16",
        "2-A: 4,4,4,4,4,4,4,4,16,4",
        "T98765432A: 16 4 4 4 4 4 4 4 4 4",
        "a=4 2=4 3=4 4=4 5=4 6=4 7=4 8:4 9 = 4 10=4 J=4 Q=4 K=4",
    ],
)
def test_ways_to_write_a_deck(text):
    assert Shoe.parse(text) == Shoe.decks(1)


def test_removing_cards():
    shoe = Shoe.decks(1).without("55A")
    assert (shoe["5"], shoe["A"], shoe.size) == (2, 3, 49)
    assert Shoe.infinite().without("AAAAA") == Shoe.parse("INF") != Shoe.decks(1)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Shoe([4] * 10), "labelled"),
        (lambda: Shoe.parse("4 4 4 4 4 4 4 4 4 16"), "label each count"),
        (lambda: Shoe.parse("A-T: 4 4"), "10 counts"),
        (lambda: Shoe([4] * 10, order="A234567899"), "each rank once"),
        (lambda: Shoe.parse("T=4 10=4"), "twice"),
        (lambda: Shoe({"A": -1}), "negative"),
        (lambda: Shoe({"A": 1.5}), "whole number"),
        (lambda: Shoe({"A": 0}), "empty"),
        (lambda: Shoe.decks(10**7), "1,000,000"),
        (lambda: Shoe.decks(1).without("AAAAA"), "the shoe has 4"),
    ],
)
def test_bad_shoes(make, cause):
    with pytest.raises(InputError, match=cause):
        make()


@pytest.mark.parametrize(
    ("words", "tokens"),
    [
        ("Single deck, BJ 6:5", "1D 6:5"),
        ("double-deck S17", "2D S17"),
        ("vegas strip", "vegas-strip"),
    ],
)
def test_rules_in_common_phrases(words, tokens):
    assert Rules.parse(words) == Rules.parse(tokens)


def test_shorthand_given_to_the_constructor_is_pointed_to_parse():
    for make in (lambda: Rules("6D H17"), lambda: Rules(blackjack_pays="6:5")):
        with pytest.raises(ValueError, match=r"Rules\.parse"):
            make()
