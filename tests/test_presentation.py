"""Results look alike in the terminal, in print and in Jupyter, and commands explain themselves."""

import pytest

import bjmath as bj
from bjmath.model.result import Listing


@pytest.mark.parametrize(
    "command",
    [
        "presets",
        "edge --rules INF --rules gymnasium --by-up",
        "chart --rules INF --long",
        "grid --rules INF --vary H17,S17",
        "dealer --rules INF",
    ],
)
def test_tables_fit_100_columns_with_no_trailing_space(cli, command):
    lines = cli(*command.split()).stdout.splitlines()
    assert 0 < max(map(len, lines)) <= 100
    assert lines == [line.rstrip() for line in lines]


def test_compared_games_state_every_rule_between_the_heading_and_the_row(cli):
    games = ["INF H17", "INF S17 LS CHARLIE6"]
    ran = cli("edge", "--rules", games[0], "--rules", games[1], "--strategy", "basic")
    _, heading, *_, first, second = ran.stdout.splitlines()
    shared = heading.removeprefix("Rules: ").partition(",")[0].split()
    for rules, row in zip(games, (first, second), strict=True):
        own = row.split()[:-2]
        assert sorted(shared + own) == sorted(str(bj.Rules.parse(rules)).split())


def test_print_and_jupyter_lay_a_result_out_as_the_terminal_does(cli):
    grid = bj.chart_grid("INF", ["H17 S17"])
    assert cli("grid", "--rules", "INF", "--vary", "H17 S17").stdout == f"{grid}\n"
    assert grid._repr_html_().count("infinite deck") == 1


def test_words_go_left_and_figures_right_and_text_stays_text():
    rows = ({"name": "<b>", "ev": -0.5, "note": "a\nb"}, {"name": "007", "ev": 1200, "note": None})
    listing = Listing("A & B", rows, notes=("<i>",))
    assert str(listing).splitlines() == [
        "A & B",
        "",
        "name         ev  note",
        "<b>   -0.500000  a b",
        "007       1,200",
        "<i>",
    ]
    html = listing._repr_html_()
    for part in ("<caption>A &amp; B<", "<th>ev<", "<td>&lt;b&gt;<", "<td>007<", ">&lt;i&gt;<"):
        assert part in html


def test_a_result_without_rows_shows_its_title():
    assert str(Listing("Nothing", ())) == "Nothing\n"
    assert Listing("Nothing", ())._repr_html_().startswith("<table><caption>Nothing</caption></t")


def test_results_about_one_game_state_it_once(cli):
    asked = ("risk", "--rules", "spectrum", "--rounds", 5, "--bankroll", 3)
    assert cli(*asked).stdout.count("Rules:") == 1
    header = cli(*asked, "--format", "csv").stdout.partition("\n")[0]
    assert header.endswith(",rules,shoe,strategy,given")


def test_an_edge_has_the_same_columns_from_python(cli):
    header = cli("edge", "--rules", "INF", "--by-up", "--format", "csv").stdout.partition("\n")[0]
    assert list(bj.Game("INF").edge().to_records()[0]) == header.split(",")


@pytest.mark.parametrize("command", ["chart", "dealer 6", "batch --random 1"])
@pytest.mark.parametrize("name", ["out.png", "out.XLSX"])
def test_text_is_not_written_under_another_kind_of_name(cli, tmp_path, command, name):
    status, _, stderr = cli(*command.split(), "--output", name)
    assert (status, list(tmp_path.iterdir())) == (2, [])
    assert "--output writes .csv" in stderr


def test_verify_refuses_a_plots_ending_before_any_work(cli):
    assert cli("verify", "--rounds", "1e4", "--plot", "run.txt")[:2] == (2, "")


def test_the_help_gives_only_defaults_that_say_something(cli):
    assert cli("dealer", "--help").stdout.count("[default:") == 1
    assert "[default: 0]" in cli("risk", "--help").stdout


@pytest.mark.parametrize("command", ["indices", "decision", "edge", "bets", "report", "compare"])
def test_the_help_lists_how_the_count_is_kept(cli, command):
    shown = cli("count", command, "--help").stdout
    assert all(f"--{name} " in shown for name in ("system", "penetration", "rounding", "deck-step"))


def test_a_misused_option_points_to_the_help(cli):
    assert "--help" in cli("chart", "--strategy", "basic").stderr
