"""Bet ramps and counting tags, as text and as tables in files."""

import pytest

import bjmath as bj
from bjmath import InputError
from bjmath.model.counter.ramp import Ramp
from bjmath.model.counts import System

RAMP = Ramp.of({0: 1, 1: 2, 3: 6})
HI_LO = System.of("hi-lo")
TWO_SYSTEMS = """Name,2,3,4,5,6,7,8,9,10,A,Level
Plus-minus,1,1,1,1,1,0,0,0,-1,-1,1
Fives,0,0,0,1,0,0,0,0,0,-1,1
"""


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        path = tmp_path / "table.csv"
        path.write_text(text, encoding=encoding, newline="")
        return path

    return save


@pytest.mark.parametrize(
    "text", ["0 = 1, 1 = 2, 3 = 6", "≤0: 1; 1 to 2: 2; 3+: 6", "TC<1=$1 TC1-2=$2 TC>2=$6"]
)
def test_a_ramp_as_text(text):
    assert Ramp.of(text) == RAMP


@pytest.mark.parametrize("text", ["1=1 1=2", "1 2 4", "1=1 2=", "0-2=1 2=4", "0=1 <=3=2", "1=-1"])
def test_bad_ramps(text):
    with pytest.raises(InputError, match="ramp"):
        Ramp.of(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "# My ramp\n\n| TC | Bet |\n|:--|--:|\n| ≤ 0 | 1 |\n| +1 | 2 |\n| +3+ | 6 |\n",
        "0,1\r\n1,2\r\n3,6\r\n",
        "Bet;Count\n1,0;0\n2,0;1\n6,0;3\n",
        "count,0,1,3\nbet,1,2,6\n",
        "Edge,True count,Units\n-0.5,0,1\n0,1,2\n1,3,6\n",
        "```csv\ncount,bet\n0.0,1E+00\n1.0,2E+00\n3.0,6E+00\n```\n",
        "0: 1\n1: 2\n3: 6\n",
        "6 decks at 1 to 6\n0 or less 1\n1 2 units\n3 or more 6\nBankroll 400 units\n",
    ],
)
def test_a_ramp_in_a_file(saved, text, encoding):
    path = saved(text, encoding)
    assert Ramp.of(path) == Ramp.of(str(path)) == RAMP


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "a column of counts"),
        ("count,bet,hands\n0,1,1\n2,4,some\n", "hands"),
        ("count,bet A,bet B\n0,1,1\n2,4,8\n", "just one column"),
        ("count;bet\n0;12,5\n2;1.000\n", "thousands or decimals"),
        ("count,bet\n0,1\n2,\n", "the bet at '2'"),
        ("otherwise,1\n2,4\n3,8\n", "'otherwise 1' in numbers"),
        ("negative,none\n0,1\n2,4\n", "'negative none' in numbers"),
        ("below zero sit out\n0 1\n2 4\n", "'below zero sit out' in numbers"),
        ("count,bet (0 = sit out)\n0,1\nleave when negative\n", "is not a count"),
        ("neg,1,2,3\n1,2,4,8\n", "'neg' is not a count"),
        ("count,bet\n0,1\n3 or more,\n", "the bet at '3 or more'"),
        ("count,bet\n0,1\n,8 units\n", "is not a count"),
        ("0 1\n3 or mroe 8\n", "is not a count"),
        ("count,bet\n0,1\n2,1,500\n", "with no comma"),
        ("count,bet,note\n0,1,least\n2,1,000\n", "with no comma"),
    ],
)
def test_bad_ramp_files(saved, text, cause):
    with pytest.raises(InputError, match=f"table.csv.*{cause}"):
        Ramp.of(saved(text))


def test_a_printed_ramp_can_be_typed_back(cli):
    ran = cli("count", "bets", "1D SPL0", "--ramp", "-2=0 -1=15")
    assert "Betting -2=0 -1=15" in ran.stdout


@pytest.mark.parametrize(
    "text",
    ["2-6: +1, 7-9: 0, 10-A: -1", "2 to 6 = 1; 7,8,9 = 0; tens, aces = \N{MINUS SIGN}1"],
)
def test_tags_as_text(text):
    assert System.of(text) == HI_LO


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2-7: 1, 7-9: 0, 10-A: -1", "twice"),
        ("2-6: 1, 10-A: -1", "10 tags"),
        ("6-2: 1, 7-9: 0, 10-A: -1", "downward"),
        ("2-6: 1, 7-9: 0, 10: -1, J-K: -2, A: -1", "two different tags"),
    ],
)
def test_bad_tags(text, cause):
    with pytest.raises(InputError, match=cause):
        System.of(text)


@pytest.mark.parametrize(
    "text",
    [
        "| Cards | Tag |\n|---|---|\n| 2-6 | +1 |\n| 7-9 | 0 |\n| 10-A | -1 |\n",
        "A;2;3;4;5;6;7;8;9;T\r\n-1;1;1;1;1;1;0;0;0;-1\r\n",
        "Tag,Cards,Kind\n1.0,2-6,low\n0.0,7-9,middle\n-1.0,10-A,high\n",
        "2-6: +1\n7-9: 0\n10-A: -1\n",
    ],
)
def test_tags_in_a_file(saved, text):
    assert System.of(saved(text)) == HI_LO


def test_a_file_of_several_systems(saved):
    path = saved(TWO_SYSTEMS)
    assert System.of(f"{path}:plus-minus") == HI_LO
    assert System.of(f"{path}:Fives") == System.of("A=-1 2-4=0 5=1 6-T=0")
    with pytest.raises(InputError, match=r"several systems \(Plus-minus, Fives\)"):
        System.of(path)
    assert len(bj.rate_systems("1D SPL0", path).records) == 2


def test_a_ramp_with_no_cut_card_warns(cli):
    with pytest.warns(UserWarning, match="never changes"):
        bj.simulate("1D SPL0", 100, ramp="1=1 2=4", system="hi-lo")
    arguments = ("simulate", "1D SPL0", "--rounds", 100, "--system", "hi-lo", "--ramp", "1=1 2=4")
    assert cli(*arguments).stderr.count("never changes") == 1
    assert "never changes" not in cli(*arguments, "--cut-card", 26).stderr


def test_a_game_of_certain_pushes_wins_nothing_and_risks_nothing():
    edge = bj.edge_by_count(bj.Game("SPL0", bj.Shoe({"T": 80})), "hi-lo", "basic")
    for worth in (edge.ramp("1=1"), edge.best_ramp(4)):
        assert (worth.win_rate, worth.score, worth.risk_of_ruin(10)) == (0, 0, 0)
