"""Audits of charts, and a chart's file as the strategy of each command."""

import csv
import io
import json
from pathlib import Path

import pytest
from pytest import approx

import bjmath as bj

RULES, SHOE = "S17 DAS LS SPL1", "5=2 6=3 8=3 T=9"
GAME = bj.Game(RULES, bj.Shoe.parse(SHOE))
OPTIONS = ("--rules", RULES, "--shoe", SHOE)
WRONG = {("hard 11", "6"): "S", ("pair T", "8"): "H", ("pair 8", "6"): "H"}


@pytest.fixture
def chart(cli):
    """It is saved as mine.csv. No hand of this shoe meets its changed cell against a 3."""
    GAME.chart().changed(WRONG | {("hard 20", "3"): "H"}).save("mine.csv")
    return bj.Chart.read("mine.csv")


def test_costs_against_rational(chart):
    checker, basic = bj.RationalGame(GAME.rules, GAME.shoe), GAME.chart()
    best = checker.ev(basic)
    costs = {at: float(best - checker.ev(basic.changed({at: WRONG[at]}))) for at in WRONG}
    audit = bj.audit(GAME, chart)
    assert audit.cost == approx(float(best - checker.ev(chart)), abs=1e-12)
    assert [tuple(each) for each in audit.mistakes] == [
        (*at, WRONG[at], basic[at], approx(costs[at], abs=1e-12))
        for at in sorted(costs, key=costs.get, reverse=True)
    ]


def test_basic_strategy_has_no_mistakes():
    audit = bj.audit(GAME, GAME.chart())
    assert (audit.mistakes, audit.cost) == ((), 0)
    assert [row["hand"] for row in audit.to_records()] == ["all"]
    assert "No cell is wrong" in " ".join(text.get_text() for text in audit.plot().texts)


def test_a_code_that_plays_the_same_is_no_mistake():
    game = bj.Game("INF S17 NS")
    assert not bj.audit(game, game.chart().changed({("hard 16", "T"): "Rh"})).mistakes


def test_the_picture_marks_the_right_plays(chart):
    (axes,) = bj.audit(GAME, chart).plot().axes
    marks = sorted(text.get_text() for text in axes.texts)
    assert marks == sorted(GAME.chart()[at] for at in WRONG)


def test_only_a_chart_is_audited():
    with pytest.raises(bj.InputError, match="takes a Chart"):
        bj.audit(GAME, "mine.csv")


def test_command(cli, chart):
    audit = bj.audit(GAME, chart)
    assert "Wrong cells: 3" in cli("audit", "mine.csv", *OPTIONS, "--plot", "mine.png").stdout
    assert Path("mine.png").read_bytes().startswith(b"\x89PNG")
    rows = csv.DictReader(io.StringIO(cli("audit", "mine.csv", *OPTIONS, "--format", "csv").stdout))
    costs = [*(each.cost for each in audit.mistakes), audit.cost]
    assert [float(row["cost"]) for row in rows] == costs
    (result,) = json.loads(cli("audit", "mine.csv", *OPTIONS, "--format", "json").stdout)["results"]
    assert [row["cost"] for row in result["records"]] == costs


@pytest.mark.parametrize("arguments", ["", "absent.csv", "empty.csv", "mine.csv --plot mine.doc"])
def test_command_refuses(cli, chart, arguments):
    Path("empty.csv").touch()
    status, stdout, stderr = cli("audit", *arguments.split())
    assert (status, stdout, stderr.count("\n")) == (2, "", 1)


@pytest.mark.parametrize(
    "command",
    [
        "hand 88 6",
        "edge",
        "risk",
        "simulate --rounds 1000 --seed 1",
        "verify --rounds 10000 --seed 1",
        "play --auto --rounds 3 --seed 1",
    ],
)
def test_a_file_is_a_strategy(cli, chart, command):
    status, stdout, stderr = cli(*command.split(), *OPTIONS, "--strategy", "mine.csv")
    assert status == 0, stderr
    assert "mine.csv" in stdout
