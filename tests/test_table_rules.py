"""The table's rules, one at a time. The property tests compare the three methods on mixtures."""

import numpy as np
import pytest
from pytest import approx

import bjmath as bj
from bjmath.cli import run
from bjmath.report.math_sheet import MathSheet

INVENTED = "PAY[D22]=0 PAY[C5,WIN]=2:1 PAY[P21,WIN]=3:2"


@pytest.mark.parametrize(
    ("rules", "against_ace", "against_others"),
    [("PEEKA", "PEEK", "ENHC"), ("PEEKA ES", "PEEK ES", "ENHC ES"), ("LSNA", "NS", "LS")],
)
@pytest.mark.parametrize("strategy", ["composition", "basic"])
def test_a_rule_that_goes_by_the_up_card_is_spliced_from_two(
    rules, against_ace, against_others, strategy
):
    def by_up(tokens):
        return dict(bj.Game(f"2D S17 {tokens}").edge(strategy).by_up)

    spliced = by_up(against_others) | {"A": by_up(against_ace)["A"]}
    assert by_up(rules) == approx(spliced, abs=1e-13)


def test_peeka_has_peeked_against_an_ace_alone():
    game = bj.Game("PEEKA")
    assert game.hand("T6", "A").after_peek
    assert not game.hand("T6", "T").after_peek


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("PEEKA LS", "reads two ways"),
        ("PEEKA LSNA", "reads two ways"),
        ("ENHC LSNA", "reads two ways"),
        ("EXPOSED LSNA", "up-card"),
        ("switch PEEKA", "needs PEEK"),
        ("BB1", "SPL3 allows more"),
        ("BB1 SPL1 FREESPLIT", "BB1"),
        ("CHARLIEWINS ENHC", "needs a Charlie"),
        ("CHARLIE5 CHARLIEWINS OBO", "OBO"),
        ("DX3 RD1", "redouble"),
        ("DX4 ND", "ND forbids"),
        ("DX5", "from 2 to 4"),
        ("HOLE=T ENHC", "PEEK"),
        ("HOLE=T ES10", "early surrender"),
        ("HOLE=T switch", "SWITCH"),
        ("HOLE=T EXPOSED", "EXPOSED"),
        ("HOLE=T HOLE=ALL", "contradict"),
        ("HOLE=2-6/6-9", "overlap"),
        ("HOLE=A-T", "tells nothing"),
        ("HOLE=T-A", "ace is low"),
        ("HOLE=K", "T stands for"),
        ("HOLE=", "no group"),
        ("PAY[D22]=0 LEVEL SPL0", "LEVEL"),
        ("PAY[D22]=0 PBJ21", "PBJ21"),
        ("PAY[D27]=1", "26"),
        ("PAY[D16]=1", "17 to 21"),
        ("PAY[P22]=1", "at most 21"),
        ("PAY[P20-18]=1", "backwards"),
        ("PAY[WIN,TIE]=1", "second condition"),
        ("PAY[SOFT]=1", "no condition"),
        ("PAY[]=1", "no condition"),
        ("PAY[WIN]", "cannot read the pay line"),
        ("PAY[WIN=2", "cannot read the pay line"),
        ("PAY[WIN]=1:0", "no amount"),
        ("PAY[WIN]=1,5", "5 reads two ways"),
        ("PAY[WIN]=5000", "1000"),
        ("INF NO9S", "INF"),
    ],
)
def test_rules_with_no_meaning_together_are_refused(rules, cause):
    with pytest.raises(bj.InputError, match=cause):
        bj.Rules.parse(rules)


@pytest.mark.parametrize(
    ("typed", "tokens"),
    [
        ("SPL1, BB+1", "SPL1 BB1"),
        ("no hole card, busted bets plus one, split once", "SPL1 BB1"),
        ("double on 8 to 11 only", "D8"),
        ("double on hard 11 only", "D11"),
        ("triple down", "DX3"),
        ("Infinite Blackjack", "infinite-bj"),
        ("double, triple or quadruple down", "DX4"),
        ("ENHC, 6 card Charlie beats a dealer blackjack", "ENHC CHARLIE6 CHARLIEWINS"),
        ("dealer stands on soft 17, hole = 10", "S17 HOLE=A-9"),
        ("S17/pay[ p21, win ] = 2 to 1, late surrender", "S17 LS PAY[P21,WIN]=2"),
    ],
)
def test_wordings(typed, tokens):
    assert bj.Rules.parse(typed) == bj.Rules.parse(tokens)


def test_the_rules_are_written_as_they_were_given_and_said_in_words():
    rules = bj.Rules.parse("HOLE=2-5/6-9 PAY[P4-16,D17-21]=-1:2 PAY[C5,WIN]=2:1")
    assert str(rules).endswith("HOLE=2-5/6-9 PAY[P4-16,D17-21]=-1:2 PAY[C5,WIN]=2:1")
    assert str(rules.changed("PAY[TIE]=1")).count("=1:1 PAY[P4") == 1
    words = " ".join(str(bj.Game(rules).edge()).split())
    assert "whether the hole card is AT, 2-5 or 6-9" in words
    assert "with 5 or more cards that would win is paid 2 to 1" in words


@pytest.mark.parametrize(
    ("rules", "same_game"),
    [
        ("PAY[D22]=0", "PUSH22"),
        ("free-bet NOPUSH22 PAY[D22]=0", "free-bet"),
        ("PAY[D22]=0 PAY[D22-26]=1", "PUSH22"),
        ("HOLE=ALL", "EXPOSED"),
        ("BB1 SPL0", "OBBO SPL0"),
        ("CHARLIE5 CHARLIEWINS", "CHARLIE5"),
    ],
)
def test_one_game_stated_in_two_ways(rules, same_game):
    assert bj.Game(f"2D {rules}").ev() == approx(bj.Game(f"2D {same_game}").ev(), abs=1e-13)


NEW_RULES = ["PEEKA", "australian", "D8 DX3", "infinite-bj", "HOLE=2-5/6-9", INVENTED]


@pytest.mark.parametrize("rules", NEW_RULES)
def test_the_simulator_agrees(rules):
    game = bj.Game(f"1D {rules}")
    dealt = bj.simulate(game, 4_000_000, "basic", seed=1)
    assert dealt.ev == approx(game.ev("basic"), abs=4 * dealt.stderr)
    assert dealt.standard_deviation**2 == approx(bj.variance(game, "basic"), rel=0.01)


@pytest.mark.parametrize("rules", ["australian 2D", "2D SPL1 HOLE=T", f"2D SPL1 {INVENTED}"])
def test_a_batch_with_a_fixed_chart_and_insurance(rules):
    chart, shoes = bj.Game(rules).chart(), list(bj.random_shoes(rules, 3, 40, seed=1))
    alone = [bj.Game(rules, shoe).ev(chart, insure=True) for shoe in shoes]
    assert bj.ev_many(rules, shoes, chart, insure=True) == approx(np.array(alone), abs=1e-12)


def test_bb1_is_counted_as_it_is_dealt():
    """The cut card hardly matters here, so the mean round is near the one off the top."""
    gains = [
        bj.Game("australian").ev(**cut) - bj.Game("australian OBBO").ev(**cut)
        for cut in ({}, {"cut_card": 200})
    ]
    assert gains[0] > 1e-5
    assert gains[1] == approx(gains[0], rel=0.05)


def test_the_first_cards_make_up_the_round():
    game = bj.Game("1D HOLE=T")
    evs = [game.shoe[rank] * game.ev(first_card=rank, insure=True) for rank in "A23456789T"]
    assert sum(evs) / 52 == approx(game.ev(insure=True), abs=1e-13)


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda: bj.Game("").hand("T6", "T", hole="6"), "add HOLE="),
        (lambda: bj.Game("HOLE=T").hand("T6", "T"), "A-9 or T"),
        (lambda: bj.Game("HOLE=T").hand("T6", "T", hole="2-5"), "A-9 or T"),
        (lambda: bj.Game("HOLE=T").hand("T6", "A", hole="K"), "must have blackjack"),
        (lambda: bj.Game("1D HOLE=ALL").hand("555", "5", hole=5), "no 5 left"),
        (lambda: bj.Game("HOLE=T").ev(bj.Game("").chart()), "HOLE="),
        (lambda: bj.indices("HOLE=T"), "HOLE="),
        (lambda: bj.action_values("INF ND SPL0 HOLE=T"), "HOLE="),
        (lambda: bj.Table("HOLE=T", "person"), "HOLE="),
        (lambda: bj.Game("switch").ev(first_card="A"), "SWITCH"),
        (lambda: bj.Game("EXPOSED").ev(insure=True), "EXPOSED"),
        (lambda: bj.Game("").ev(first_card="A5"), "one card"),
        (lambda: bj.Game("").ev(insure=True, cut_card=200), "cut card"),
    ],
)
def test_a_question_that_cannot_be_answered_names_the_cause(ask, cause):
    with pytest.raises(bj.InputError, match=cause):
        ask()


@pytest.mark.parametrize("rules", ["HOLE=2-5/6-9", "HOLE=ALL SPL1", "spanish21 HOLE=T"])
def test_a_chart_for_a_known_hole_card_reads_back(rules, tmp_path):
    chart = bj.Game(rules).chart()
    for name in ("chart.csv", "chart.json", "chart.md"):
        chart.save(tmp_path / name)
    (tmp_path / "printed.txt").write_text(str(chart), encoding="utf-8")
    assert all(bj.Chart.read(file) == chart for file in tmp_path.iterdir())


def test_a_known_hole_card_changes_the_chart_and_the_edge_is_given_both_ways(capsys):
    chart = bj.Game("HOLE=T").chart()
    assert (chart["hard 19", "T under T"], chart["hard 19", "A-9 under 10"]) == ("H", "S")
    assert run(["edge", "HOLE=T", "--strategy", "basic", "--format", "csv"]) == 0
    _, without, insured = capsys.readouterr().out.splitlines()
    assert "no insurance" in without
    assert "insuring wherever that gains" in insured


def test_the_math_sheet_of_a_strategy_has_its_return_and_intervals():
    game = bj.Game(f"SPL1 {INVENTED}")
    sheet, ev = MathSheet(game, strategy="mimic"), game.ev("mimic")
    figures = {row["figure"]: row["value"] for row in sheet.figures.records}
    assert figures["return_to_player"] == approx(1 + ev)
    assert [row["rounds"] for row in sheet.intervals.records] == [10**n for n in range(3, 8)]
    first, session = sheet.intervals.records[0], bj.outcomes(game, "mimic").after(1000)
    exact = [1 + session.quantile(share) / 1000 for share in (0.025, 0.975)]
    assert [first["low_95"], first["high_95"]] == approx(exact, abs=0.002)
