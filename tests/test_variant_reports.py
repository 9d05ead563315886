"""The reports, cards and grids of the casino's variants."""

import csv
import io
import re

import pytest

import bjmath as bj
from bjmath.model.result import Listing
from bjmath.report import plots
from bjmath.report.contents import ReportContents
from bjmath.report.folder import report_files
from bjmath.report.page import page


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def words_on(figure):
    return " ".join(text.get_text() for text in figure.texts)


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        ("spanish21", ["with 4 or more cards hit", "A rescue gives up half", "no ten-spots"]),
        ("spanish21 RD2", ["is a redouble", "Redouble up to twice"]),
        ("free-bet", ["carry a free bet", "pushes with 22"]),
        ("double-exposure", ["soft hand", "cards are face up"]),
        ("switch", ["Switch if that raises the sum", "may swap their second cards"]),
    ],
)
def test_the_page_and_the_card_explain_the_game(rules, said):
    report = ReportContents(bj.Game(rules))
    report.rule_changes = Listing("", (), report.chart.context)  # These are slow.
    html, card = page(report, "A game"), report.chart.plot()
    assert len(re.findall("<button class=.code", html)) == len(report.chart.codes)
    for words in said:
        assert words in html
        assert words in words_on(card)
    assert ("no exact variance" in html) == (rules == "switch")
    assert card.get_figheight() < 10.51
    assert "Percent of the initial bet" in words_on(report.chart.plot(kind="margin"))


def test_a_marked_row_has_a_line_of_its_own():
    chart = bj.Game("spanish21").chart()
    figure = chart.plot(marks={("hard 5", "2"): "S", ("hard 6", "2"): "S"})
    assert len({text.get_position() for text in figure.axes[0].texts}) == 2


def test_rescue_has_a_column_only_where_the_game_has_it():
    for rules, last in (("spanish21", "ev_rescue"), ("free-bet", "margin")):
        files = report_files(bj.Game(rules), plots=False)
        for name in ("chart-long.csv", "hands.csv"):
            columns = [each for each in rows_of(files[name])[0] if not each.startswith("code_")]
            assert columns[-5] == last


def test_exposed_hands_are_against_two_cards():
    game = bj.Game("double-exposure")
    files = report_files(game, plots=False)
    hands = {(row["hand"], row["up"]): row for row in rows_of(files["hands.csv"])}
    assert len(hands) == 55 * 54
    assert float(hands["T+6", "9+7"]["ev_hit"]) == game.hand("T6", "97").evs["hit"]
    assert {row["dealer"] for row in rows_of(files["dealer.csv"])} == {up for _, up in hands}


def test_a_pushed_22_is_drawn_apart_from_the_busts():
    odds = bj.Game("free-bet").dealer("2")
    labels = [text.get_text() for text in odds.plot().axes[0].get_legend().get_texts()]
    assert labels[1:] == [
        f"Pushes (22): {odds[22]:.2%}",
        f"Busts (over 22): {odds.bust - odds[22]:.2%}",
    ]
    heights = [bar.get_height() for bar in plots.bust_by_up([odds]).axes[0].patches]
    assert heights == pytest.approx([odds.bust - odds[22], odds[22]])


def test_a_grids_charts_read_back(tmp_path):
    grid = bj.chart_grid("spanish21", ["RD0 RD2"])
    assert len(set(grid.charts.values())) == 2
    for name, chart in grid.charts.items():
        (tmp_path / "chart.csv").write_text(grid.files()[f"{name}.csv"])
        assert bj.Chart.read(tmp_path / "chart.csv") == chart
