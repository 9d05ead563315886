"""The math sheet of `bjmath report`, in the page and as CSV."""

import csv
import io

import pytest
from pytest import approx

import bjmath as bj
from bjmath.model.result import Listing
from bjmath.report.contents import ReportContents
from bjmath.report.math_sheet import MathSheet
from bjmath.report.page import page

SHOE = bj.Shoe.parse("A=4 6=4 8=6 T=26")


def rows_of(sheet, name):
    return list(csv.DictReader(io.StringIO(sheet.files()[name])))


def page_of(game, sheet):
    report = ReportContents(game)
    report.rule_changes = Listing("", (), report.chart.context)  # These are slow.
    return page(report, "A game", sheet)


@pytest.mark.parametrize(("rules", "is_exact"), [("H17 LS", False), ("FREESPLIT SPL1", True)])
def test_the_figures_follow_from_the_net_wins(rules, is_exact):
    game = bj.Game(rules, SHOE)
    sheet, ev = MathSheet(game), game.ev("basic")
    figures = {row["figure"]: row for row in rows_of(sheet, "math-sheet.csv")}
    value = {name: float(row["value"]) for name, row in figures.items()}
    rows = rows_of(sheet, "net-wins.csv")
    chances = {float(row["net_win"]): float(row["probability"]) for row in rows}

    assert sum(float(row["return"]) for row in rows) == approx(ev)
    assert value["house_edge_on_total_wager"] * value["average_total_wager"] == approx(-ev)
    assert value["hit_frequency"] == approx(sum(p for net, p in chances.items() if net > 0))
    variance = sum((net - ev) ** 2 * p for net, p in chances.items())
    assert value["standard_deviation"] ** 2 == approx(variance)

    for row in (*rows, *figures.values()):
        assert (row["exact"] == "true") == (float(row["stderr"]) == 0)
    assert (figures["hit_frequency"]["exact"] == "true") == is_exact
    html = page_of(game, sheet)
    assert f"{value['average_total_wager']:.5f}" in html
    assert ("±" not in html) == is_exact


@pytest.mark.parametrize(
    ("game", "kept", "named"),
    [
        (bj.Game("switch", SHOE), 2, "its intervals, the average total wager"),
        (bj.Game("", SHOE.at_count("hi-lo", running=1, remaining=39)), 6, "net wins"),
    ],
)
def test_what_cannot_be_had_is_left_out_by_name(game, kept, named):
    sheet = MathSheet(game)
    assert (len(rows_of(sheet, "math-sheet.csv")), rows_of(sheet, "net-wins.csv")) == (kept, [])
    assert named in page_of(game, sheet)


def test_a_count_averages_the_wagers_of_the_shoes_that_have_it():
    shoe, chart = bj.Shoe.decks(1), bj.Game("1D").chart()
    counted = bj.Game("", shoe.at_count("hi-lo", running=1, remaining=51))
    each = [bj.Game("", shoe.without(low)).solver.average_wager(chart) for low in "23456"]
    assert counted.solver.average_wager(chart) == approx(sum(each) / 5, abs=1e-12)


def test_a_side_bet_brings_the_sheet_with_it(cli, tmp_path):
    report = "report", "INF SPL0", "--no-plots", "--output", "r"
    assert cli(*report, "--side-bet", "over-13").status == 0
    with (tmp_path / "r/side-bets.csv").open() as file:
        won, lost = csv.DictReader(file)
    assert (float(won["probability"]), float(lost["return"])) == approx((79 / 169, -90 / 169))
    assert list(won) == MathSheet(bj.Game("SPL0")).files()["side-bets.csv"].strip().split(",")
    assert "earlier run" in cli(*report).stderr


def test_a_designers_words_stay_text():
    game = bj.Game("SPL0", SHOE)
    sheet = MathSheet(game, [bj.SideBet("<b>", "player", [("=<i>", 3, lambda c: c.suited)])])
    html = page_of(game, sheet)
    assert "Side bet: &lt;b&gt;" in html
    assert "=&lt;i&gt;" in html
    assert rows_of(sheet, "side-bets.csv")[0]["line"] == "'=<i>"
