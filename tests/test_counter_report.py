"""The counter's report: its bets against a search of every ramp, and its figures by simulation."""

import csv
import io
import pickle
from itertools import product

import numpy as np
import pytest

import bjmath as bj
from bjmath.analysis.counting.chip_ramps import BetReturns, Betting
from bjmath.model.counter.options import BetOptions

GAME = bj.Game("2D H17 DAS")
LIMITS = {"table_min": 15, "table_max": 200}


@pytest.fixture(scope="module")
def report():
    seat = {"others": 1, "hands": "3=2", "enter_at": 2, "leave_at": -1}
    return bj.counter_report(GAME, cut_card=68, bankroll=20_000, **seat, **LIMITS)


def test_the_simulator_agrees_with_a_counter_who_comes_and_goes(report):
    run = report.simulate(6_000_000, seed=1)
    assert run.win_rate == pytest.approx(report.win_rate, abs=4 * run.stderr)
    for figure in ("played_share", "average_bet", "standard_deviation"):
        assert getattr(run, figure) == pytest.approx(getattr(report, figure), rel=0.01)
    simulated = {row["count"]: row["played"] for row in run.by_count.to_records()}
    for row in report.counts:
        if abs(row.count) < 6:
            assert row.played == pytest.approx(simulated[row.count], rel=0.02)


def test_one_hand_always_played_is_the_plain_ramp():
    ramp = "1=10 2=20 4=80"
    plain = bj.edge_by_count(GAME, cut_card=52, seats=3).ramp(ramp)
    report = bj.counter_report(GAME, decks_cut=1, others=2, ramp=ramp, rounds_per_hour=64)
    for figure in ("win_rate", "standard_deviation", "average_bet", "score", "n0"):
        assert getattr(report, figure) == pytest.approx(getattr(plain, figure))
    assert report.hourly_deviation == pytest.approx(8 * plain.standard_deviation)
    assert report.covariance is None and report.certainty_equivalent is None


def test_the_certainty_equivalent_is_half_the_win_at_the_kelly_bankroll():
    first = bj.counter_report(GAME, **LIMITS)
    kelly = bj.counter_report(GAME, bankroll=first.standard_deviation**2 / first.win_rate, **LIMITS)
    assert kelly.certainty_equivalent == pytest.approx(kelly.hourly_win / 2)
    assert kelly.figures["risk_of_ruin"] == pytest.approx(np.exp(-2))


def test_the_best_ramp_beats_every_other_in_chips():
    counts, frequency = np.arange(4), np.array([0.7, 0.15, 0.1, 0.05])
    returns = BetReturns(frequency * [-0.005, 0.004, 0.012, 0.025], frequency * 1.3)

    def ratio(bets):
        return np.divide(*returns.win_and_deviation(np.array(bets)))

    ramp = Betting.of(BetOptions(table_min=15, table_max=210, chip=25)).ramp(counts, returns)
    every_ramp = product([15, *range(25, 201, 25)], repeat=4)
    assert tuple(map(ramp.bet, counts)) == max(every_ramp, key=ratio)


def test_more_risk_wins_more_and_stays_within_it():
    low, high = (bj.counter_report(GAME, bankroll=2e4, risk=x, **LIMITS) for x in (0.02, 0.04))
    assert 0.018 < low.risk_of_ruin(2e4) <= 0.02 < high.risk_of_ruin(2e4) <= 0.04
    assert low.win_rate < high.win_rate


def test_the_page_has_the_figures_and_two_plots(report):
    page = bj.counter_page(pickle.loads(pickle.dumps(report)), report.simulate(10_000, seed=1))
    assert f"{report.hourly_win:,.2f}" in page and "Simulated" in page
    assert page.count("data:image/svg+xml") == 2


def test_a_comparison_has_each_pairs_own_report(cli):
    options = "2D --system hi-lo --system ko --cut-card 52 --penetration 0.65 --min 15 --max 200"
    shown = cli("count", "compare", *options.split(), "--format", "csv").stdout
    rows = {(row["system"], row["cut_card"]): row for row in csv.DictReader(io.StringIO(shown))}
    assert set(rows) == set(product(("hi-lo", "ko"), ("52", "68")))
    alone = bj.counter_report(GAME, "ko", cut_card=52, **LIMITS)
    assert float(rows["ko", "52"]["score"]) == pytest.approx(alone.score)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("report", "minimum and maximum"),
        ("report --min 50 --max 10", "below the minimum"),
        ("report --min 5 --max 50 --ramp 0=5", "a ramp fixes"),
        ("report --min 5 --max 50 --risk 0.1", "needs a bankroll"),
        ("report --min 5 --max 50 --risk 5 --bankroll 900", "a share"),
        ("report --min 5 --max 50 --risk 0.01 --bankroll 100", "least risk"),
        ("report --min 5 --max 5 --risk 0.01 --bankroll 100", "ruin is certain"),
        ("report --min 1 --max 1e6", "larger chip"),
        ("report --min 5 --max 50 --enter-at 90", "never plays"),
        ("report --min 5 --max 50 --page report.pdf", ".html"),
        ("report --min 5 --max 50 --strategy i19", "i18"),
        ("compare --min 5 --max 50 --system zen", "2 to 24"),
    ],
)
def test_bad_options_are_refused(options, cause, cli):
    status, _, error = cli("count", *options.split(), "--rules", "2D")
    assert status == 2 and cause in error


def test_each_table_of_a_comparison_has_its_own_terms(cli):
    terms = "--penetration 65% --penetration 50% --min 15 --min 25 --max 200 --others 2 --others 0"
    command = ["count", "compare", "2D H17 DAS", "1D S17 NDAS", *terms.split()]
    rows = list(csv.DictReader(io.StringIO(cli(*command, "--format", "csv").stdout)))
    alone = [
        bj.counter_report(GAME, penetration=0.65, others=2, rounds_per_hour=105, **LIMITS),
        bj.counter_report(
            "1D S17 NDAS", penetration=0.5, table_min=25, table_max=200, rounds_per_hour=209
        ),
    ]
    for row, report in zip(rows, alone, strict=True):
        assert float(row["hourly_win"]) == pytest.approx(report.hourly_win)
        assert (row["rules"], row["given"]) == (str(report.context.rules), report.context.given)
    shown = " ".join(cli(*command).stdout.split())
    assert "Rules that differ 2D H17 DAS 1D S17 NDAS Cards dealt 68 of 104 26 of 52" in shown
    assert "(105, 209) are Kilby's" in shown


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"penetrations": [0.5, 0.6, 0.7]}, "3 cut cards"),
        ({"penetrations": [0.5], "decks_cut": [0.5]}, "in one way"),
        ({"table_min": [5, 10, 15]}, "3 minimum bets"),
    ],
)
def test_terms_that_do_not_pair_off_with_the_tables_are_refused(terms, cause):
    with pytest.raises(bj.InputError, match=cause):
        bj.compare_counters(["1D", "2D"], **LIMITS | terms)
