"""The report's folder, the grid of charts, and the examples in the repository."""

import csv
import io
import re
import runpy
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pytest
from matplotlib.image import imread

import bjmath as bj
from bjmath.model.result import Listing
from bjmath.model.rules.presets import PRESETS
from bjmath.report import plots
from bjmath.report.contents import ReportContents
from bjmath.report.folder import file_name, report_files
from bjmath.report.grid import grid_games
from bjmath.report.page import page
from bjmath.report.tables import two_card_evs

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "reports" / "examples"
REBUILD = runpy.run_path(str(EXAMPLES / "rebuild.py"))
STALE = "stale: run python reports/examples/rebuild.py"
NUMBER = re.compile(r"(-?\d+\.\d+(?:e[+-]?\d+)?)")
SMALL_GAME = ("--shoe", "A=3 7=3 8=6 T=12", "--rules", "S17")


@pytest.fixture(scope="module")
def files():
    return report_files(bj.Game(REBUILD["RULES"]))


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.mark.parametrize("name", REBUILD["KEPT"])
def test_the_examples_are_fresh(name, files):
    if name.endswith(".png"):
        # Only roughly, since versions of matplotlib draw letters differently.
        kept, fresh = imread(EXAMPLES / name), imread(io.BytesIO(files[name]))
        assert kept.shape == fresh.shape and np.abs(kept - fresh).mean() < 0.02, STALE
        return
    kept, fresh = map(NUMBER.split, ((EXAMPLES / name).read_text("utf-8"), files[name]))
    same_words = kept[::2] == fresh[::2]
    assert same_words, STALE
    assert np.allclose(np.array(kept[1::2], float), np.array(fresh[1::2], float), 0, 1e-9), STALE


def test_the_docs_list_every_file_and_column(files):
    manual = (ROOT / "docs" / "reports.md").read_text("utf-8")
    assert all(f"`{name}`" in manual for name in files)
    index = {"index.csv": bj.chart_grid("1D", []).files()["index.csv"]}
    for name, text in (files | index).items():
        if name.endswith(".csv"):
            (line,) = re.findall(rf"(?m)^\| `{name}` \|.*", manual)
            own = [c for c in rows(text)[0] if c not in ("rules", "shoe", "strategy", "given")]
            assert re.findall(r"`(\w+)`", line) == own


def test_no_label_upsets_a_spreadsheet(files):
    tables = [rows(text) for name, text in files.items() if name.endswith(".csv")]
    for cell in {cell for table in tables for row in table for cell in row.values()}:
        if not NUMBER.fullmatch(cell):
            assert not re.match(r"[=+\-@']|\d+[-/:,]\d+", cell)


@pytest.mark.parametrize("rules", [*PRESETS, "INF", "ES10 LS CHARLIE5 SPLINF HSA CDP1 ACE1 TIEWIN"])
def test_any_rules_have_a_page(rules):
    report = ReportContents(bj.Game(rules))
    if rules not in ("simple21", "INF"):  # The rule changes are most of the work.
        report.rule_changes = Listing("No changes", (), report.chart.context)
    text = page(report, "Title")
    assert f"{abs(100 * report.game.ev()):.3f}%" in text
    assert not re.search(r"\b(None|nan|inf)\b", text)


def test_a_shoe_of_one_rank_has_a_whole_report(files):
    assert report_files(bj.Game("S17", bj.Shoe({"T": 30}))).keys() == files.keys()


def test_data_alone(cli):
    assert cli("report", "--rules", "1D S17", "--no-plots").status == 0
    folder = Path("reports/1d-s17-das")
    assert {path.suffix for path in folder.iterdir()} == {".csv", ".json"}
    for name in ("chart.csv", "chart-long.csv", "chart.json"):
        assert bj.Chart.read(folder / name) == bj.Game("1D S17").chart()


def test_a_failed_or_interrupted_run_leaves_the_earlier_report(cli, monkeypatch):
    assert cli("report", *SMALL_GAME, "--output", "out").status == 0
    earlier = contents("out")
    assert cli("report", "--shoe", "T=3", "--output", "out").status == 2

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(plots, "render", interrupt)
        assert cli("report", "--shoe", "T=30", "--output", "out").status == 130
    assert contents("out") == earlier

    in_the_way = Path("out/summary.csv")
    in_the_way.rename("aside")
    in_the_way.mkdir()
    assert cli("report", "--shoe", "T=30", "--output", "out", "--no-plots").status == 2
    in_the_way.rmdir()
    Path("aside").rename(in_the_way)
    assert contents("out") == earlier


def test_a_grid_writes_each_chart_and_an_index(cli):
    assert cli("grid", "--rules", "1D", "--vary", "H17 S17", "--vary", "NS, ES10+LS").status == 0
    index = rows(Path("reports/grid/index.csv").read_text())
    assert (len(index), len(contents("reports/grid"))) == (4, 13)
    for row in index[::3]:
        game = bj.Game(row["rules"])
        assert float(row["basic_edge_percent"]) == pytest.approx(-100 * game.ev("basic"))
        assert float(row["composition_edge_percent"]) == pytest.approx(-100 * game.ev())
        assert bj.Chart.read(f"reports/grid/{row['name']}.json") == game.chart()


def test_the_usual_grid():
    assert len(grid_games("DOA", None).games) == 24


def test_a_grid_is_the_same_in_another_process():
    done = []
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        grid = bj.chart_grid("1D", ["H17 S17"], executor=pool, progress=done.append)
    assert grid.files() == bj.chart_grid("1D", ["H17 S17"], threads=1).files()
    assert done == [1, 2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--vary", ""], "cannot vary"),
        (["--vary", "H17 X17"], "unknown rule"),
        (["--vary", "H17", "--vary", "S17"], "contradict"),
        (["--rules", "ENHC", "--vary", "LS"], "ENHC LS"),
        (["--shoe", "2D", "--vary", "1D 2D"], "overrides the decks"),
        (["--vary", " ".join(f"{n}D" for n in range(1, 502))], "keep it to 500"),
    ],
)
def test_a_bad_grid_gives_one_line_and_no_file(options, message, cli):
    status, _, stderr = cli("grid", *options)
    assert (status, stderr.count("\n"), list(Path().iterdir())) == (2, 1, [])
    assert message in stderr


@pytest.mark.parametrize(
    ("rules", "games"), [("", 24), ("6D S17", 4), ("ENHC", 12), ("european", 1), ("simple21", 1)]
)
def test_the_usual_grid_keeps_what_the_rules_say(rules, games):
    found = [each for each, _ in grid_games(rules, None).games]
    assert len(found) == games and all(each.changed(rules) == each for each in found)


def test_counts_of_opposite_signs_have_their_own_folders():
    shoes = (bj.Shoe.decks(6).at_count("hi-lo", running=n, remaining=156) for n in (6, -6))
    assert [file_name(bj.Game("S17", shoe)) for shoe in shoes] == [
        "6-decks-at-hi-lo-count-6-with-156-cards-left-s17-das",
        "6-decks-at-hi-lo-count-minus-6-with-156-cards-left-s17-das",
    ]


def test_a_long_shoe_does_not_give_a_grids_games_one_name():
    cards = [face + suit for face in "A23456789JQK" for suit in "shdc"]
    shoe = bj.Shoe.decks(6, spanish=True).without(cards * 2)
    names = {file_name(bj.Game(*game)) for game in grid_games("spanish21", ["H17 S17"], shoe).games}
    assert [len(name) for name in names] == [200, 200]


def test_every_file_spells_a_hand_one_way():
    game = bj.Game("1D S17")
    assert game.hand("26A", "T").hand == "A+6+2"
    two_cards = {row["hand"] for row in game.exceptions().to_records() if len(row["hand"]) == 3}
    assert two_cards and two_cards <= {row["hand"] for row in two_card_evs(game).to_records()}
