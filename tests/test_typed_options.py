"""Options as people type them, and the notices where a figure may not be the one they meant."""

import csv
import io

import pytest

import bjmath as bj
from bjmath.model.typed_numbers import read_money, read_share

SMALL = "1D S17 SPL0"
EIGHT_DECKS = "32 32 32 32 32 32 32 32 32 128"


def rows_of(ran):
    assert ran.status == 0, ran.stderr
    return list(csv.DictReader(io.StringIO(ran.stdout)))


def test_shares_and_amounts_are_read():
    assert {read_share(text) for text in ("0.75", ".75", "75%", "4.5/6")} == {0.75}
    assert {read_money(text) for text in ("1500", "$1,500", "1.5k", "€1500.00", "15e2")} == {1500}


@pytest.mark.parametrize(
    ("read", "text"),
    [(read_share, text) for text in ("", "%", "3/0", "3/4%", "0,75", "3/")]
    + [(read_money, text) for text in ("", "k", "1,5", "0,500", "1,50,000", "25-300")],
)
def test_other_text_is_refused(read, text):
    with pytest.raises(bj.InputError, match="such as"):
        read(text)


def test_a_counter_may_type_percentages_and_dollars(cli):
    plain = "--penetration 0.5 --min 5 --max 50 --bankroll 20000 --risk 0.05"
    typed = "--penetration 50% --min $5 --max $50 --bankroll 20,000 --risk 5%"
    first, second = (cli("count", "report", "1D", *each.split()) for each in (plain, typed))
    assert first.status == 0 and first.stdout == second.stdout


def test_cards_may_be_removed_round_by_round(cli):
    at_once = cli("hand", "T6", "T", "--remove", "Ks 5 5 4")
    assert cli("hand", "T6", "T", "--remove", "Ks 5", "--remove", "5 4").stdout == at_once.stdout
    assert "Shoe: 6 decks\n" not in at_once.stdout


def test_decks_in_place_of_cards_left_are_named_as_the_cause(cli):
    assert "3.5 decks, give 182" in cli("edge", "--at-count", "hi-lo", 8, 3.5).stderr
    assert "you mean" not in cli("edge", "--at-count", "hi-lo", 999, 156).stderr


def test_edge_compares_bare_games_and_side_bet_takes_one(cli):
    bare = rows_of(cli("edge", "INF S17", "INF H17", "--format", "csv"))
    assert bare == rows_of(
        cli("edge", "--rules", "INF S17", "--rules", "INF H17", "--format", "csv")
    )
    assert "repeat --rules" in cli("edge", "INF S17", "LS").stderr
    assert "repeat --rules" in cli("count", "compare", "2D", "1D").stderr
    presets = rows_of(cli("edge", "simple21", "gymnasium", "--format", "csv"))
    assert len({row["rules"] for row in presets}) == 2
    assert "House edge: 3.7039%" in cli("side-bet", "21+3", "8D").stdout


def test_pays_may_be_typed_as_a_placard_has_them(cli):
    typed = cli("side-bet", "perfect-pairs", "--pays", "30 to 1, 11 for 1, 5 : 1")
    assert typed.status == 0 and typed == cli("side-bet", "perfect-pairs", "--pays", "30 10 5")
    assert cli("side-bet", "perfect-pairs", "--pays", "1,000 to 1, 10 to 1").status == 2


def test_each_table_may_have_its_own_ramp(cli):
    ramps = ["--ramp", "-1=5 2=20", "--ramp", "0=25 3=50"]
    rows = rows_of(cli("count", "compare", SMALL, "1D H17 SPL0", *ramps, "--format", "csv"))
    assert [row["ramp"].lstrip("'") for row in rows] == ramps[1::2]


def test_a_chart_is_saved_as_markdown_and_its_audit_names_assumed_rules(cli, tmp_path):
    cli("chart", "INF S17", "--output", "chart.md")
    assert "| hard 16" in (tmp_path / "chart.md").read_text()
    assert "judged under INF S17" in cli("audit", "chart.md").stderr
    _, shown, notices = cli("audit", "chart.md", "INF S17")
    assert "Wrong cells: 0" in shown and "judged" not in notices


def test_a_chart_says_that_hands_near_a_bonus_may_differ(cli):
    assert "--exceptions" in cli("chart", "INF SPL0 PAY678=3:2").stderr
    assert "--exceptions" not in cli("chart", "INF SPL0 PAYBJSUITED=2:1").stderr


def test_a_ten_spot_in_spanish_decks_is_named_as_the_cause(cli):
    assert "no ten-spots" in cli("hand", "Th 6", "8", "--rules", "SPANISH").stderr


def test_a_row_between_hands_is_told_where_rounds_are_priced(cli, tmp_path):
    (tmp_path / "live.csv").write_text("A,2,3,4,5,6,7,8,9,T,hand,up\n4,4,4,4,4,4,4,4,4,16,,\n")
    assert "no hand is given" in cli("batch", "live.csv").stdout


@pytest.mark.parametrize(
    ("command", "is_noticed"),
    [
        (["dealer", "6", "--at-count", "ko", -4, 156], True),
        (["dealer", "6", "--at-count", "ko from -20", -4, 156], False),
        (["dealer", "6", "--at-count", "hi-lo", -4, 156], False),
        (["dealer", "6", "--rules", "SPANISH", "--at-count", "hi-lo", 4, 156], True),
        (["count", "report", SMALL, "--system", "ko", "--ramp", "0=5 2=20"], True),
        (["count", "report", SMALL, "--system", "ko", "--min", 5, "--max", 20], True),
        (["count", "bets", SMALL, "--system", "ko", "--ramp", "0=1 2=4"], True),
        (["count", "bets", SMALL, "--system", "ko", "--spread", 4], True),
        (["count", "edge", SMALL, "--system", "ko"], True),
        (["count", "edge", SMALL], False),
        (["count", "decision", "hard 16", "T", "--rules", SMALL, "--system", "ko"], True),
        (["count", "indices", SMALL, "--system", "ko", "--penetration", 0.3], True),
        (["count", "compare", SMALL, "--system", "ko", "--system", "zen", "--ramp", "0=1"], True),
        (["simulate", SMALL, "--system=ko", "--ramp=0=1", "--cut-card=26", "--rounds=99"], True),
    ],
)
def test_a_running_count_is_said_to_start_at_0(command, is_noticed, cli):
    status, _, error = cli(*command)
    assert status == 0 and ("start at 0" in error) == is_noticed


def test_a_cut_card_that_may_be_counted_from_the_back_is_noticed(cli):
    assert "To cut off 13, give 39" in cli("edge", SMALL, "--cut-card", 13).stderr
    assert "cut off" not in cli("edge", SMALL, "--cut-card", 26).stderr


def test_a_side_bet_warns_where_counts_hide_its_suits(cli):
    counts = ["--shoe", f"A-T: {EIGHT_DECKS}"]
    _, shown, warning = cli("side-bet", "perfect-pairs", *counts)
    assert "Warning" in warning and "suits independent" in shown
    for unaffected in (["over-13", *counts], ["perfect-pairs"], ["perfect-pairs", "INF"]):
        _, shown, warning = cli("side-bet", *unaffected)
        assert "Warning" not in warning and "suits independent" not in shown


def test_a_batch_takes_its_side_bets_suits_from_named_decks(cli, tmp_path):
    (tmp_path / "live.csv").write_text(f"A 2 3 4 5 6 7 8 9 T\n{EIGHT_DECKS}\n")
    command = ["batch", "live.csv", "--side-bet", "perfect-pairs"]
    named = cli(*command, "--shoe", "8D")
    assert float(rows_of(named)[0]["ev_perfect-pairs"]) == pytest.approx(-17 / 415)
    assert "would be ignored" in cli(*command, "--shoe", "A=9 T=30").stderr


def test_a_math_sheet_and_an_edge_by_count_take_a_side_bets_other_pays(cli, tmp_path):
    bet = ["--side-bet", "royal-match", "--pays"]
    cli("report", SMALL, "--no-plots", "--output", "sheet", *bet, "10 3")
    sheet = csv.DictReader(io.StringIO((tmp_path / "sheet" / "side-bets.csv").read_text()))
    # One deck has 4 royal matches and 308 other suited hands among its 1,326.
    assert float(next(sheet)["ev"]) == pytest.approx((4 * 11 + 308 * 4) / 1326 - 1)
    unpaid = rows_of(cli("count", "edge", SMALL, *bet, "-1 -1", "--format", "csv"))
    assert [float(row["ev"]) for row in unpaid] == pytest.approx([-1] * len(unpaid))
    assert "one --side-bet" in cli("report", "--pays", "10 3").stderr
