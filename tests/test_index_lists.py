"""Lists of index plays, and charts with cells such as "4+", laid over a chart."""

import json

import pytest
from test_chart_reading import CHART, HEADER, WIDE, text, workbook

import bjmath as bj
from bjmath.cli.options import GameOptions
from bjmath.cli.strategies import read_counting_strategy

# Each cell's codes just below a count, and at it.
EXPECTED = {
    ("hard 16", "T"): (0, "Rh", "Rs"),
    ("pair T", "6"): (4, "S", "P"),
    ("hard 9", "2"): (1, "H", "Dh"),
    ("hard 13", "2"): (-1, "H", "S"),
    ("soft 19", "5"): (1, "S", "Ds"),
    ("hard 15", "9"): (2, "H", "Rh"),
}
ROWS = [
    ["Insurance", "A", "+3", "Decline", "Take"],
    ["16", "10", "0", "Hit", "Stand"],
    ["10,10", "6", "+4", "Stand", "Split"],
    ["9", "2", "+1", "Hit", "Double"],
    ["13", "2", "-1", "Stand", "Hit"],
    ["A,8", "5", "+1", "Stand", "Double"],
    ["15", "9", "+2", "Hit", "Surrender"],
]
NAMES = ["Hand", "Dealer", "Index", "Basic", "Deviation"]
JOINED = [[f"{hand} vs {up}", *rest] for hand, up, *rest in ROWS]
LISTS = {
    "unquoted": text([NAMES, *ROWS]),
    "markdown": text([["", "Hand", "TC", "Usual", "Change to"], *(["", *r] for r in JOINED)], "|"),
    "spaces": text([["Hand", "Index", "Usual", "Play"], *JOINED[1:]], "   ") + "Insure at +3",
    "workbook": workbook(Deviations=[NAMES, *ROWS]),
    "above a ramp": text([NAMES, *ROWS, ["Count", "Units"], ["2", "4"], ["4", "8"]], ";"),
    "below a chart": text([*WIDE, NAMES, *ROWS], ";"),
    "one play": text(
        [["Situation", "True count", "Action"], *(r[:2] + r[3:] for r in JOINED)], ";"
    ),
    "no plays": "Illustrious 18\nOrder;Play;Index\n1;Insurance;+3\n2;16 Vs. 10;0\n3;10,10 Vs. 6;4\n"
    "4;9 Vs. 2;1\n5;13 Vs. 2;-1\n6;A8 Vs. 5;1\nFab 4 Surrenders\nOrder;Play;Index\n1;15 Vs. 9;2",
    "ranked": text(
        [
            ["Rank", "Play", "Index", "Action"],
            *([f"{n}", *r[:2], r[3]] for n, r in enumerate(JOINED)),
        ],
        ";",
    ),
    "unsigned, play first": text(
        [["Play", *NAMES[:3]], *([r[4], r[0], r[1], r[2].lstrip("+")] for r in ROWS)], ";"
    ),
    "ranked, with remarks in an unnamed column": text(
        [["Rank", *NAMES], *([f"{n}", *r, "learn this"] for n, r in enumerate(ROWS, 1))], ";"
    ),
    "directions": json.dumps(
        [
            dict(zip(["playerHand", "upCard", "index", "direction", "action"], row, strict=True))
            for row in [
                ["insurance", "A", 2, ">", "take"],
                ["16", 10, 0, "at-or-above", "S"],
                ["TT", 6, 4, "gte", "P"],
                ["9", 2, 1, ">=", "D"],
                ["13", 2, -2, "at-or-below", "H"],
                ["soft 19", 5, 1, "<", "S"],
                ["15", 9, 2, "at or above", "SUR"],
            ]
        ]
    ),
    "sentences": "Take insurance at +3 or higher\n1. 16 v 10: stand at 0+\n"
    "Split 10,10 vs 6 from +4\n"
    "- 9v2 double if TC >= 1\n13 vs 2 - hit below -1\nDouble A,8 vs 5 at +1\nSurrender 15 v 9 at 2",
    "marks": text(
        [
            HEADER,
            ["9", "1+"],
            ["13", "-2-"],
            ["16", *[""] * 8, "0+"],
            ["A8", "", "", "", "1+"],
            ["TT", "", "", "", "", "4+"],
            ["Surrender", "9", "10", "A"],
            ["15", "2+"],
            ["Insurance or even money: take at 3+"],
        ]
    ),
}


@pytest.fixture
def read(tmp_path):
    def read(content, over=CHART, **method):
        path = tmp_path / "mine.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return bj.IndexChart.read(path, over, **method)

    return read


@pytest.mark.parametrize("layout", LISTS)
def test_every_layout_gives_the_same_strategy(read, tmp_path, layout):
    plays = read(LISTS[layout])
    for count in range(-3, 6):
        codes = {at: high if count >= index else low for at, (index, low, high) in EXPECTED.items()}
        assert plays.at(count) == CHART.changed(codes)
        assert plays.insures(count) == (count >= 3)
    plays.save(tmp_path / "saved.csv")
    assert bj.IndexChart.read(tmp_path / "saved.csv") == plays


def test_a_row_of_small_numbers_is_not_a_header_of_up_cards(read):
    chart = read("Hand,Dealer,Index\n9,2,1\n10,A,4\n9,7,3\n12,3,2").at(4)
    places = [("hard 9", "2"), ("hard 10", "A"), ("hard 9", "7"), ("hard 12", "3")]
    assert [chart[place] for place in places] == ["Dh", "Dh", "Dh", "S"]
    with pytest.raises(bj.InputError, match="line 2: 'Dubble' is no play"):
        read("Hand,Dealer,Index,Play\n9,2,1,Dubble")


def test_a_rows_number_is_not_taken_for_a_card(read):
    with pytest.raises(bj.InputError, match="line 1: '10,9' may start with a row's number"):
        read("10,9 vs 2,+1")
    plays = read("10,10 vs 6,+4\nIns 3")
    assert (plays.at(4)["pair T", "6"], plays.insures(3)) == ("P", True)


def test_zero_minus_is_any_negative_count(read):
    plays = read(text(WIDE).replace("12,H,H,S", "12,3+,2+,0-"))
    assert [plays.at(count)["hard 12", "4"] for count in (-1, 0)] == ["H", "S"]
    assert [plays.at(count)["hard 12", "2"] for count in (2, 3)] == ["H", "S"]


@pytest.mark.parametrize("code", ["H", "Rh"])
def test_a_cell_may_have_an_index_to_surrender_and_one_to_stand(read, code):
    over = CHART.changed({("hard 15", "T"): code})
    plays = read("Hand,Index,Play\n15 v T,0,Surrender\n15 v T,4,Stand", over)
    assert [plays.at(count)["hard 15", "T"] for count in (-1, 0, 3, 4)] == ["H", "Rh", "Rh", "Rs"]


def test_a_pair_that_plays_as_its_total_follows_the_totals_index(read):
    chart = read("Hand,Index,Play\n10 v T,4,Double\n16 v 7,4,Stand").at(4)
    assert (chart["pair 5", "T"], chart["pair 8", "7"]) == ("Dh", "P")


def test_the_count_is_hi_lo_unless_told_and_a_note_says_which(read):
    assert "hi-lo" in read(LISTS["unquoted"]).chart.notes[0]
    assert str(read(LISTS["unquoted"], system="zen").method.system) == "zen"


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("12 v 3,1.5,Stand", "line 3: an index is a whole number"),
        ("12 v 3,,Stand", "line 3: an index is a whole number"),
        ("12 v 3,2,Stnad", "line 3: 'Stnad' is no play"),
        ("12,2,Stand", "line 3: '12' needs an up-card"),
        ("twelve v 3,2,Stand", "line 3: 'twelve' is not a hand"),
        ("20 v 6,4,Split", "line 3: hard 20 cannot split"),
        ("16 v T,1,Stand", "line 3: .* on line 2: keep one"),
        ("Insurance,3,Maybe", "taken or declined"),
    ],
)
def test_a_faulty_row_is_refused(read, row, message):
    with pytest.raises(bj.InputError, match=message):
        read(f"Hand,Index,Play\n16 v T,0,Stand\n{row}")


def test_a_list_needs_a_chart_and_a_chart_is_no_list(read):
    with pytest.raises(bj.InputError, match=r"pass over=game\.chart"):
        read(LISTS["unquoted"], None)
    with pytest.raises(bj.InputError, match="over must be a Chart"):
        read(LISTS["unquoted"], "basic")
    with pytest.raises(bj.InputError, match="has no indices"):
        read(text(WIDE))


def test_a_commands_list_lies_over_its_games_basic_strategy(tmp_path):
    (path := tmp_path / "mine.csv").write_text(LISTS["unquoted"])
    options = GameOptions(rules="INF S17")
    plays = read_counting_strategy(str(path), (), options, system="zen", rounding=None)
    assert (plays.chart, str(plays.method.system)) == (options.game().chart(), "zen")
    assert plays.at(0)["hard 16", "T"] == "S"


@pytest.mark.parametrize(
    "command",
    [
        ("count", "edge", "--penetration", 0.1),
        ("simulate", "--rounds", 2000, "--cut-card", 30, "--seed", 1),
    ],
)
def test_a_command_plays_a_list_as_it_plays_the_saved_strategy(cli, tmp_path, command):
    (path := tmp_path / "mine.csv").write_text("Hand,Index,Play\n16 v 10,0,Stand")
    bj.IndexChart.read(path, bj.Game("1D SPL1").chart()).save(tmp_path / "saved.csv")
    listed, saved = (
        cli(*command, "--rules", "1D SPL1", "--strategy", name)
        for name in ("mine.csv", "saved.csv")
    )
    assert (listed.status, listed.stdout.replace("mine.csv", "saved.csv")) == (0, saved.stdout)
    assert "taken to be for the hi-lo" in listed.stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("12 v 4: hit at 0", "only below it"),
        ("13 v 2 - 1", "minus sign"),
        ("Fab 4\n14 v 10 +3\n\n12 v 2 +3", "would surrender hard 12"),
    ],
)
def test_a_sentence_that_reads_two_ways_is_refused(text, cause, tmp_path):
    (tmp_path / "mine.txt").write_text(text)
    with pytest.raises(bj.InputError, match=cause):
        bj.IndexChart.read(tmp_path / "mine.txt", bj.Game("INF LS").chart())
