"""No command loses a file, and what goes into a file is plain text."""

from pathlib import Path

import pytest

import bjmath as bj

PAYS = "line,pay,cards,when\nPair,9,player,pair\n"


@pytest.mark.parametrize(
    "command",
    [
        "side-bet pays.csv --output pays.csv",
        "side-bet pays.csv --output link.csv",
        "audit chart.csv --rules INF --output chart.csv",
        "edge INF --strategy chart.csv --output ./chart.csv",
        "count bets 1D --ramp ramp.csv --output ramp.csv",
        "count indices 1D --save new.csv --output new.csv",
        "count edge 1D --save new.json --output new.json",
    ],
)
def test_no_command_writes_over_its_own_files(cli, command):
    bj.Game("INF").chart().save("chart.csv")
    Path("pays.csv").write_text(PAYS)
    Path("link.csv").symlink_to("pays.csv")
    Path("ramp.csv").write_text("count,bet\n0,1\n2,4\n")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    ran = cli(*command.split())
    assert ran.status == 2
    assert "this command's input" in ran.stderr or "the same file" in ran.stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_file_gets_no_colour(cli, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b" in cli("chart", "INF").stdout
    cli("chart", "INF", "--output", "chart.txt")
    assert "\x1b" not in Path("chart.txt").read_text(encoding="utf-8")
