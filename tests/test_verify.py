"""`verify` passes where the methods agree, and fails where one of them is wrong."""

import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import bjmath as bj
from bjmath.analysis.verification import comparing
from bjmath.analysis.verification.evidence import Mean, Share, chi_square
from bjmath.model.rules.presets import PRESETS
from bjmath.simulation import chunks as runs
from bjmath.simulation import questions as questions_module
from bjmath.simulation.kernels import rule_tables, strategies

QUICK = {"rounds": 200_000, "seed": 1, "effort": 0.01}


def questions(comparisons):
    return {each.question for each in comparisons}


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_passes(preset):
    result = bj.verify(preset, **QUICK)
    assert result.disagreements == ()
    assert len(questions(result.comparisons)) == 9 + bj.Rules.parse(preset).nines + 5 + 1


def test_a_small_shoe_has_a_fraction_for_every_figure():
    game = bj.Game("S17 SPL1", bj.Shoe({"7": 6, "9": 6, "T": 12}))
    result = bj.verify(game, strategy="basic", rounds=200_000, seed=1, effort=1)
    assert result.agrees
    assert len(questions(result.comparisons)) == 3 + 5 + 1
    assert all((each.rational is None) == (each.exact is None) for each in result.comparisons)
    assert (result.ev, result.run) == (
        game.ev("basic"),
        bj.simulate(game, 200_000, game.chart(), 1),
    )
    assert result.rounds_needed == pytest.approx(200_000 * (result.run.stderr / 1e-5) ** 2, 1e-4)


def test_a_shoe_with_one_outcome():
    result = bj.verify(bj.Game("SPL0", bj.Shoe({"T": 20})), **QUICK)
    assert result.agrees
    assert {each.z for each in result.comparisons} == {0}


def test_what_the_shoe_cannot_answer_is_left_out():
    result = bj.verify(bj.Game("", bj.Shoe({"2": 4, "T": 2})), **QUICK)
    assert (result.agrees, result.run) == (True, None)
    assert "Left out: the edge" in str(result)


@pytest.mark.parametrize(
    ("wrong", "caught_by"),
    [({"dealer": "S17"}, "dealer 6"), ({"blackjack_pays": 1}, "round"), ({"splits": 1}, "8+8 v 6")],
)
def test_a_wrong_rule_in_the_simulator_fails(wrong, caught_by, cli, monkeypatch):
    right = rule_tables.rule_tables_for
    for module in (rule_tables, runs, questions_module, strategies):
        monkeypatch.setattr(module, "rule_tables_for", lambda rules: right(replace(rules, **wrong)))
    options = ["--rounds=4e6", "--seed=1", "--effort=0.001", "--format=csv"]
    status, stdout, stderr = cli("verify", "--hand", "88 v 6", *options)
    rows = csv.DictReader(io.StringIO(stdout))
    assert status == 1
    assert caught_by in {row["question"] for row in rows if row["agrees"] == "false"}
    assert "DISAGREE" in stderr


def test_a_rational_figure_that_sampling_cannot_tell_apart_fails(monkeypatch):
    def one_card_short(rules, shoe, effort):
        return bj.RationalGame(rules, shoe.without("5"), effort=effort)

    monkeypatch.setattr(comparing, "RationalGame", one_card_short)
    result = bj.verify("1000D", [], **QUICK)
    assert "dealer T" in questions(result.disagreements)
    assert all(each.p > 0.01 for each in result.disagreements)


def test_the_command(cli, tmp_path):
    options = ["--rounds=1e5", "--seed=1", "--effort=0.01", "--plot=edge.png"]
    status, stdout, _ = cli("verify", "--hand", "T6 v T", "--hand", "A,7 9", *options)
    assert status == 0
    assert all(text in stdout for text in ("T+6 v T", "A+7 v 9", "chi2", "Time:", "0.001%"))
    assert (tmp_path / "edge.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--rounds 100", "10,000"),
        ("--hand T6", "T6 v T"),
        ("--hand TT5/6", "bust"),
        ("--strategy random", "not a strategy"),
        ("--shoe 2=3", "too small"),
    ],
)
def test_bad_options_get_one_line(options, cause, cli):
    status, stdout, stderr = cli("verify", *options.split())
    assert (status, stdout, stderr.count("\n")) == (2, "", 1)
    assert cause in stderr


def test_a_rare_outcome_is_no_alarm_but_an_impossible_one_is():
    rare = Share(1e-8, 1, 10**6)
    assert rare.z > 9
    assert rare.p == pytest.approx(0.02, rel=0.01)
    assert Share(0.0, 1, 10**6).p == 0
    assert Share(0.0, 0, 10**6).p == Share(1.0, 10, 10).p == 1


def test_a_sample_with_no_variance():
    assert Mean(-1 + 4e-6, -1.0, 0.0, 10**6, 2).p > 0.1
    assert Mean(-0.999, -1.0, 0.0, 10**6, 2).p < 1e-20


def test_an_interval_ends_where_its_test_rejects():
    for evidence in (Share(0.3, 310, 1_000), Mean(0.0, 0.1, 0.02, 1_000, 8)):
        ends = evidence.interval(0.01)
        assert [replace(evidence, exact=end).p for end in ends] == pytest.approx([0.01, 0.01])


def test_chi_square_pools_rare_outcomes():
    shares = [Share(p, n, 1_000) for p, n in [(0.5, 520), (0.3, 290), (0.2 - 1e-9, 189), (1e-9, 1)]]
    pooled = stats.chisquare([520, 290, 190], np.array([500, 300, 200]))
    assert chi_square(shares) == pytest.approx((pooled.statistic, 2, pooled.pvalue))


def test_p_is_corrected_for_the_number_of_comparisons():
    result = bj.verify(bj.Game("SPL0", bj.Shoe({"7": 20, "T": 20})), [], **QUICK)
    count, edge = len(result.comparisons), result.comparisons[-1]
    assert edge.p == min(1, count * 2 * stats.norm.sf(abs(edge.z)))
    reach = stats.norm.isf(1e-4 / count / 2) * result.run.stderr
    assert edge.high - edge.sampled == pytest.approx(reach, rel=0.1)
