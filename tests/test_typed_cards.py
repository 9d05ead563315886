"""Cards, hands and bare rules, as people type them."""

import json
from collections import Counter
from types import MappingProxyType

import pytest

from bjmath import Game, InputError, Shoe, chart_grid
from bjmath.model.cards import parse_cards

GAME = Game("1D SPL0")


class Series:
    """Like a pandas Series, it has labels but iterates over its values."""

    def __init__(self, values, name=None):
        self.values, self.items, self.name = values, values.items, name

    def __iter__(self):
        return iter(self.values.values())


def records(ran):
    assert ran.status == 0, ran.stderr
    return json.loads(ran.stdout)["results"][0]["records"]


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("A:7", (1, 7)),
        ("(Ten,2,4)", (10, 2, 4)),
        ("X6", (10, 6)),
        ("ace and seven", (1, 7)),
        ("8♣, 10♠", (8, 10)),
        ("8♥\ufe0f", (8,)),
        ("Ks10hAd", (10, 10, 1)),
        ("['Q', '5']", (10, 5)),
        ("king of spades, six", (10, 6)),
        ("5=3 T = 1", (5, 5, 5, 10)),
    ],
)
def test_spellings_of_cards(text, cards):
    assert parse_cards(text) == cards


@pytest.mark.parametrize("text", ["♣", "Kss", "aces", "soft 18", "1s", "55=2", "5=-1"])
def test_what_is_not_a_card(text):
    with pytest.raises(InputError):
        parse_cards(text)


@pytest.mark.parametrize("up", ["11", 11, "1", "ace", "A♠"])
def test_an_ace_up(up):
    assert GAME.hand("T6", up).evs == GAME.hand("T6", "A").evs
    assert dict(GAME.dealer(up)) == dict(GAME.dealer("A"))


@pytest.mark.parametrize("text", ["8s=4 T=9", "A23456789Ts: 4 4 4 4 4 4 4 4 4 16"])
def test_a_shoes_ranks_have_no_suits(text):
    with pytest.raises(InputError):
        Shoe.parse(text)


@pytest.mark.parametrize(
    "cards",
    [
        Counter("555KQ"),
        {5: 3, "T": 2, "A": 0},
        MappingProxyType({"5": 3, "10": 2}),
        Series({"5": 3, "T": 2}),
        Series({5: 3, 10: 2}, name="count"),
        Series(dict(enumerate([5, 5, 5, 10, 10]))),
        "5=3 T=2",
    ],
)
def test_counts_of_cards_count_in_full(cards):
    assert Shoe.decks(1).without(cards) == Shoe.decks(1).without("555TT")
    assert dict(GAME.dealer("6", seen=cards)) == dict(GAME.dealer("6", seen="555TT"))
    assert GAME.insurance(cards) == pytest.approx(3 * 14 / 46 - 1)


@pytest.mark.parametrize("cards", [{"5": -1}, {"5": 1.5}, {"5": 5}, "5:3", "5x3", "three 5s"])
def test_bad_or_ambiguous_counts_of_cards(cards):
    with pytest.raises(InputError):
        Shoe.decks(1).without(cards)


@pytest.mark.parametrize(
    "words", [["10", "6", "10"], ["T6", "vs", "10"], ["T6 v T"], ["T6vT"], ["Ks", "6h", "Td"]]
)
def test_a_hand_in_several_arguments(cli, words):
    assert cli("hand", *words) == cli("hand", "T6", "T")


@pytest.mark.parametrize(
    ("words", "row", "up"),
    [
        (["16", "10"], "hard 16", "T"),
        (["11", "11"], "hard 11", "A"),
        (["soft 18", "9"], "soft 18", "9"),
        (["hard", "12", "vs", "3"], "hard 12", "3"),
    ],
)
def test_a_total_gives_the_charts_cell_and_says_so(cli, words, row, up):
    cell = GAME.chart().cell(row, up)
    ran = cli("hand", *words, "--rules", "1D SPL0", "--format", "json")
    assert {each["action"]: each["ev"] for each in records(ran)} == dict(cell.evs)
    assert [each["action"] for each in records(ran) if each["best"]] == [cell.action]
    assert f"chart's cell for {row} against {up}" in ran.stderr


@pytest.mark.parametrize(
    "command", [["edge"], ["chart"], ["risk"], ["simulate", "--rounds", 100, "--seed", 1]]
)
def test_rules_as_a_bare_argument(cli, command):
    ran = cli(*command, "1D S17 SPL0")
    assert ran.status == 0
    assert ran.stdout == cli(*command, "--rules", "1D S17 SPL0").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["hand", "8s", "6"], "write a pair as 8+8"),
        (["hand", "T6", "T", "6D"], "--rules"),
        (["hand", "16", "T", "--exact"], "name the cards"),
        (["edge", "1D", "--rules", "6D H17 DAS"], "give the rules once"),
        (["chart", "1D H17", "DAS LS"], "one argument"),
        (["edge", "1D H17", "LS"], "one argument"),
        (["grid", "--vary", "H17", "S17"], "quotes"),
    ],
)
def test_ambiguous_arguments_are_refused(cli, arguments, cause):
    ran = cli(*arguments)
    assert ran.status == 2
    assert cause in ran.stderr


def test_a_grid_skips_what_clashes_and_says_so(cli):
    grid = chart_grid("INF SPL0", ["PEEK ENHC", "NS LS"])
    assert len(grid.charts) == 3
    assert [remark.split(":")[0] for remark in grid.skipped] == ["Skipped ENHC LS"]
    arguments = ("grid", "INF SPL0 LS", "--vary", "PEEK ENHC")
    assert "Skipped ENHC" in cli(*arguments).stdout
    assert "Skipped ENHC" in cli(*arguments, "--format", "csv").stderr


@pytest.mark.parametrize("vary", [["H17 S71"], ["ENHC", "LS"]])
def test_a_grid_refuses_a_misspelling_or_nothing_but_clashes(vary):
    with pytest.raises(InputError, match="the grid cannot have"):
        chart_grid("INF SPL0", vary)


@pytest.mark.parametrize(
    "ask",
    [
        lambda king: Game("1D").dealer("6h", seen=f"Ks {king}")[17],
        lambda king: Game("1D").dealer_by_cards("Ks", seen=king)[17, 2],
        lambda king: Game("1D").insurance(f"Ks {king}"),
        lambda king: Game("switch 1D").switch("Ks 5", "5 T", king).margin,
    ],
)
def test_a_named_card_counts_by_its_value_if_the_decks_have_it(ask):
    assert ask("Kh") == ask("T")
    with pytest.raises(InputError, match="2 of Ks"):
        ask("Ks")
