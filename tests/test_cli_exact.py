"""The commands dealer, hand, chart and edge."""

import csv
import io
import json
import os
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from bjmath import Game, Shoe

COMMANDS = [("dealer", "6"), ("dealer",), ("hand", "T6", "T"), ("chart",), ("edge",)]
SMALL_SHOE = "A=3 7=3 8=4 T=10"


def rows_of(ran):
    assert ran.status == 0, ran.stderr
    return list(csv.DictReader(io.StringIO(ran.stdout)))


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
@pytest.mark.parametrize("form", ["table", "csv", "json"])
def test_every_output_states_its_game_and_can_go_to_a_file(cli, command, form):
    arguments = (*command, "--rules", "2D S17", "--format", form)
    status, printed, _ = cli(*arguments)
    assert status == 0
    assert "2D S17 DOA DAS SPL3" in printed
    assert "2 decks" in printed
    assert cli(*arguments, "--output", "new/out")[:2] == (0, "")
    assert Path("new/out").read_text(encoding="utf-8").split() == printed.split()


def test_dealer(cli):
    options = ("--seen", "T6", "--peeked", "--remove", "55", "--format", "csv")
    odds = Game("H17", Shoe.decks(6).without("55")).dealer("A", seen="T6", peeked=True)
    rows = rows_of(cli("dealer", "A", *options))
    assert {row["total"]: float(row["probability"]) for row in rows} == {
        str(total): chance for total, chance in odds.items()
    }


def test_dealer_from_a_total(cli):
    rows = rows_of(cli("dealer", "--total", "16", "--soft", "--format", "csv"))
    assert float(rows[0]["probability"]) == Game().dealer_from(16, soft=True)[17]


def test_every_up_card_that_is_left(cli):
    rows = rows_of(cli("dealer", "--shoe", SMALL_SHOE, "--seen", "777", "--format", "csv"))
    assert {row["dealer"] for row in rows} == {"8", "T", "A"}


def test_hand(cli):
    (result,) = json.loads(cli("hand", "88", "T", "--format", "json").stdout)["results"]
    assert {row["action"]: row["ev"] for row in result["records"]} == Game().hand("88", "T").evs
    assert [row["action"] for row in result["records"] if row["best"]] == ["split"]


def test_chart(cli):
    options = ("--rules", "vegas-shoe", "--format", "csv")
    wide = {row["hand"]: row for row in rows_of(cli("chart", *options))}
    long = rows_of(cli("chart", "--long", *options))
    assert wide["hard 16"]["T"] == "Rh"
    assert len(long) == 10 * len(wide) == 380
    assert all(wide[row["hand"]][row["up"]] == row["code"] for row in long)
    exceptions = rows_of(cli("chart", "--exceptions", *options))
    assert len(exceptions) == len(Game("vegas-shoe").exceptions().to_records()) > 0


def test_no_exceptions_still_have_a_header(cli):
    status, stdout, _ = cli("chart", "--exceptions", "--rules", "INF", "--format", "csv")
    assert status == 0
    assert stdout.startswith("hand,row,up,")


def test_edge_compares_games(cli):
    rows = rows_of(cli("edge", "--rules", "1D", "--rules", "2D LS", "--format", "csv"))
    evs = [Game(rules).ev(way) for rules in ("1D", "2D LS") for way in ("basic", "composition")]
    assert [float(row["ev"]) for row in rows] == evs
    assert [float(row["house_edge_percent"]) for row in rows] == [-100 * ev for ev in evs]


@pytest.mark.parametrize(
    ("command", "column"),
    [
        (("dealer",), "probability"),
        (("hand", "88", "7"), "ev"),
        (("edge", "--strategy", "composition", "--by-up"), "ev"),
        (("edge", "--strategy", "basic"), "ev"),
    ],
)
def test_exact_gives_the_same_figures_as_fractions(cli, command, column):
    arguments = (*command, "--shoe", SMALL_SHOE, "--rules", "SPL1")
    floats = [float(row[column]) for row in rows_of(cli(*arguments, "--format", "csv"))]
    rows = rows_of(cli(*arguments, "--exact", "--format", "csv"))
    fractions = [row[f"{column}_exact"].lstrip("'") for row in rows]
    assert [float(Fraction(text)) for text in fractions] == pytest.approx(floats, abs=1e-12)
    for form in ("table", "json"):
        assert max(fractions, key=len) in cli(*arguments, "--exact", "--format", form).stdout


def test_the_format_follows_the_files_ending(cli):
    cli("hand", "T6", "T", "--output", "hand.json")
    assert json.loads(Path("hand.json").read_text())["format_version"] == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("hand", "16", "5", "T"), "reads as a total"),
        (("hand", "T6"), "up-card"),
        (("hand", "T6", "T", "--strategy", "best"), "not a strategy"),
        (("hand", "T6", "T", "--format", "xml"), "xml"),
        (("hand", "88", "T", "--exact"), "too large"),
        (("dealer", "6", "--total", "12"), "--total takes no cards"),
        (("dealer", "--soft"), "--total"),
        (("dealer", "--rules", "spectrum"), "--player-total"),
        (("dealer", "--shoe", "T=1", "--seen", "T"), "empty"),
        (("chart", "--rules", "H17 S17"), "contradict"),
        (("chart", "--shoe", "T=3"), "too small"),
        (("chart", "--long", "--exceptions"), "keep one"),
        (("edge", "--rules", "1D", "--remove", "AAAAA"), "the shoe has 4"),
        (("edge", "--colour"), "--colour"),
        (("dealer", "6", "--output", "."), "it is a folder"),
        (("dealer", "6", "--output", "file/out.csv"), "a file stands where a folder should"),
        (("dealer", "6", "--output", "x" * 300), "cannot write"),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, cause):
    Path("file").touch()
    status, stdout, stderr = cli(*arguments)
    assert (status, stdout) == (2, "")
    assert cause in stderr
    assert len(stderr.splitlines()) == 1


def test_a_failure_leaves_the_earlier_output(cli, tmp_path):
    Path("out.csv").write_text("earlier")
    assert cli("edge", "--shoe", "T=3", "--output", "out.csv").status == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize("form", ["table", "csv"])
def test_a_closed_pipe_ends_quietly(form):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "bjmath", "dealer", "9", "--exact", "--format", form]
    ran = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (ran.returncode, ran.stderr) == (141, "")
