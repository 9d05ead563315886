"""The charts of the casino's variants print, save and read back."""

import csv
import io
from dataclasses import replace
from functools import cache

import openpyxl
import pytest

import bjmath as bj
from bjmath.files.export import to_csv
from bjmath.model.counts import CountMethod, System
from bjmath.report.terminal import print_results

PRESETS = ["spanish21", "spanish21 RD2", "free-bet", "double-exposure", "switch"]
EVERYTHING = "DAN SAN LS RD1 RESCUE BONUS21 EXPOSED"

# In the style of the Wizard of Odds' Spanish 21 chart.
PUBLISHED = """Spanish 21
Hard,2,3,4,5,6,7,8,9,10,A
4-8,H,H,H,H,H,H,H,H,H,H
9,H,H,H,H,D4,H,H,H,H,H
10,D5,D5,D,D,D,D4,D3,H,H,H
11,D4,D5,D5,D5,D5,D4,D4,D4,D3,D3
12-13,H,H,H,H,H,H,H,H,H,H
14,H,H,S4*,S5',S6",H,H,H,H,H
15-16,S4*,S5',S6,S6,S,H,H,H,H,H
17,S,S,S,S,S,S,S6,S6,S6,RH
Soft,2,3,4,5,6,7,8,9,10,A
13-17,H,H,H,D3,D4,H,H,H,H,H
18,S4,S4,D4,D5,D6,S6,S4,H,H,H
Pairs,2,3,4,5,6,7,8,9,10,A
2-6,N,N,N,N,N,N,N,N,N,N
7,P,P,P,P,P,P$,H,H,H,H
8-9,P,P,P,P,P,P,P,P,P,R
A,P,P,P,P,P,P,P,P,P,P
"""
RESCUES = "Double down rescue\n,8,9,10,A\n12-16,R,R,R,R\n17,,,,R\n"


@cache
def basic(rules):
    return bj.Game(rules).chart()


@pytest.fixture
def read(tmp_path):
    def read(text, name="chart.csv"):
        (tmp_path / name).write_text(text)
        return bj.Chart.read(tmp_path / name)

    return read


def on_terminal(chart):
    print_results([chart], screen := io.StringIO())
    return screen.getvalue()


@pytest.mark.parametrize("rules", [*PRESETS, EVERYTHING, "free-bet EXPOSED"])
def test_every_form_reads_back_equal(rules, tmp_path, read):
    chart = basic(rules)
    for each in (chart, replace(chart, context=None)):
        for name in ("a.csv", "a.json", "a.md"):
            each.save(tmp_path / name)
            assert bj.Chart.read(tmp_path / name) == chart, name
    for text in (to_csv(chart.to_records()), str(chart), on_terminal(chart)):
        assert read(text) == chart
    book = openpyxl.Workbook()
    for row in csv.reader(io.StringIO((tmp_path / "a.csv").read_text())):
        book.active.append([float(c) if c.lstrip("-").isdigit() else c for c in row])
    book.save(tmp_path / "a.xlsx")
    assert bj.Chart.read(tmp_path / "a.xlsx") == chart


@pytest.mark.parametrize("rules", PRESETS)
def test_a_chart_fits_a_terminal(rules):
    lines = on_terminal(basic(rules)).splitlines()
    assert max(map(len, lines[lines.index("") :])) <= 80


def test_the_legend_explains_numbers_and_tables():
    text = " ".join(str(basic("spanish21")).split())
    assert "S4: stand, but with 4 or more cards hit" in text
    assert "H3S4: with 2 cards hit; with 3 cards stand; with more hit" in text
    assert "F rescue" in text
    for shown in (str(basic("switch")), basic("switch")._repr_html_()):
        assert "Switch if that raises the sum" in " ".join(shown.split())
        assert str(basic("switch").switch_points["hard 16", "T"]) in shown


def test_published_cells(read):
    chart = read(PUBLISHED + RESCUES)
    assert [chart["hard 11", up] for up in "23T"] == ["Dh4", "Dh5", "Dh3"]
    assert [chart["hard 14", up] for up in "456"] == ["S4", "S5", "S6"]
    assert (chart["soft 18", "4"], chart["pair 7", "7"], chart["pair 5", "2"]) == ("Ds4", "P", "Dh")
    assert [chart["doubled hard 17", up] for up in "2TA"] == ["S", "S", "F"]
    assert (chart["doubled hard 12", "8"], chart["hard 12", "8"]) == ("F", "H")
    notes = "\n".join(chart.notes)
    for said in ('S6" for 14 against 6', "P$ for 7 against 7", "doubled soft 13 to 21 not given"):
        assert said in notes


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PUBLISHED.replace("S6,RH", "S 4+,RH"), "chart with indices"),
        (PUBLISHED.replace("S6,RH", "S4+,RH"), "chart with indices"),
        (PUBLISHED.replace("S6,RH", "S 4,RH"), "is no play"),
        (PUBLISHED.replace("S6,RH", "S2,RH"), "is no play"),
        (PUBLISHED.replace("S6,RH", "H4,RH"), "is no play"),
        (PUBLISHED.replace("S6,RH", "F,RH"), "only a doubled hand"),
        (PUBLISHED + "S4 = stand at a true count of 4\n", "write an index as"),
        (PUBLISHED + "S4 = stand with 4 or more cards\n", "write an index as"),
        (PUBLISHED + RESCUES.replace("17,,", "17,H,"), "write S, F"),
        (PUBLISHED + RESCUES.replace("12-16", "12-15"), "lacks doubled hard 16"),
        (PUBLISHED + RESCUES.replace("Double down rescue", "Hard"), "keep one"),
        (PUBLISHED + "Free hands\n,8,9,10,A\n17,H,H,S,H\n", "lacks free hard 17 against 2"),
        (RESCUES, "without any hard totals"),
    ],
    ids=lambda value: value if len(value) < 40 else "",
)
def test_what_could_be_misread_is_refused(read, text, cause):
    with pytest.raises(bj.InputError, match=cause):
        read(text)


def test_a_heading_or_a_file_name_gives_the_table(read, tmp_path):
    rows = ",2,3,4,5,6,7,8,9,10,A\n17" + ",H" * 10 + "\n"
    free = f"Free bet hands\nHard{rows}Soft{rows.replace('H', 'S')}"
    for text in (PUBLISHED + free, free + "Real money hands\n" + PUBLISHED):
        chart = read(text)
        assert [chart[row, "2"] for row in ("hard 17", "free hard 17")] == ["S", "H"]
        assert [chart[row, "2"] for row in ("soft 17", "free soft 17")] == ["H", "S"]
    assert read(PUBLISHED.replace("Spanish 21", "Free Bet")) == read(PUBLISHED)
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/main.csv").write_text(PUBLISHED)
    (tmp_path / "parts/after_doubling.csv").write_text(RESCUES.split("\n", 1)[1])
    assert bj.Chart.read(tmp_path / "parts") == read(PUBLISHED + RESCUES)


def test_exposed_columns_may_be_in_any_order_but_not_missing(read):
    chart = basic("double-exposure")
    rows = [dict(reversed(row.items())) for row in chart._shown_rows()]
    assert read(to_csv(rows)) == chart
    with pytest.raises(bj.InputError, match="no play against soft 20"):
        read(to_csv([{k: v for k, v in row.items() if k != "soft 20"} for row in rows]))


def test_points_must_be_whole(read):
    text = to_csv(basic("switch")._shown_rows())
    with pytest.raises(bj.InputError, match="lacks switch blackjack"):
        read(text[: text.index("switch blackjack")])
    with pytest.raises(bj.InputError, match="whole numbers"):
        read(text.replace("switch hard 5,-", "switch hard 5,-0."))


@pytest.mark.parametrize(
    ("rules", "named"),
    [
        ("double-exposure", "exposed totals"),
        ("switch", "points for switching"),
    ],
)
def test_indices_refuse_a_variants_chart(rules, named, tmp_path):
    with pytest.raises(bj.InputError, match=named):
        bj.IndexChart(basic(rules), (), CountMethod(System.of("hi-lo")))
    (tmp_path / "list.txt").write_text("16 v 10: stand at 0 or higher\n")
    with pytest.raises(bj.InputError, match=named):
        bj.IndexChart.read(tmp_path / "list.txt", over=basic(rules))


def test_card_counts_are_not_read_as_indices(tmp_path):
    (tmp_path / "mixed.csv").write_text(PUBLISHED.replace("S6,RH", "4+,RH"))
    read = bj.IndexChart.read(tmp_path / "mixed.csv", over=basic("INF"))
    assert [(each.hand, each.up, each.index) for each in read.indices] == [("hard 17", "T", 4)]
    assert read.chart["hard 17", "9"] == "S6"


def test_a_program_finds_the_play_for_any_number_of_cards(tmp_path):
    classic = bj.Game("INF").chart()
    chart = classic.changed({("soft 18", "5"): "Ds4Dh5"})
    (record,) = (row for row in chart.to_records() if row["code"] == "Ds4Dh5")
    expected = ["Ds", "Ds", "Dh", *"HHHHH"]
    assert [record[f"code_{cards}_cards"] for cards in range(2, 10)] == expected
    assert [chart.cell("soft 18", 5, cards).code for cards in range(2, 10)] == expected
    assert chart.cell("soft 18", 5, cards=4)[1:3] == ("double", "hit")
    assert "code_2_cards" not in classic.to_records()[0]
    chart.save(tmp_path / "chart.json")
    assert bj.Chart.read(tmp_path / "chart.json") == chart


def test_a_number_is_left_off_where_the_fallback_says_as_much():
    chart = bj.Game("INF PAY777=3:1").chart()
    assert (chart["hard 11", "6"], chart["soft 18", "6"]) == ("Dh", "Ds")
