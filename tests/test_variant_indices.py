"""Indices beyond the classic game's: variants, risk aversion, trips, cards and audits."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from pytest import approx

import bjmath as bj
from bjmath.analysis.counting.trips import Trip
from bjmath.report.index_card import card_blocks

CLASSIC, RAMP = "2D S17 DAS LS", "0=1 1=2 2=4 3=8"
VARIANTS = {"spanish21 2D RD1": ("hi-lo true", "-3=1 -2=4 -1=8"), "free-bet 2D": ("hi-lo", RAMP)}
indices = cache(bj.indices)


@pytest.mark.parametrize("rules", VARIANTS)
def test_a_variants_indices_gain_what_the_simulator_finds(rules):
    system, ramp = VARIANTS[rules]
    plays = indices(rules, system)
    assert {each.hand.split()[0] for each in plays.indices} & {"doubled", "free"}
    report, basic = (
        bj.counter_report(rules, system, each, ramp=ramp, cut_card=64) for each in (plays, "basic")
    )
    run = report.simulate(12_000_000, seed=1)
    assert report.win_rate == approx(run.win_rate, abs=3 * run.stderr)
    assert report.win_rate - basic.win_rate > 4 * run.stderr
    assert report.standard_deviation == approx(run.standard_deviation, rel=0.02)


@pytest.mark.parametrize("rules", VARIANTS)
def test_a_variants_indices_read_back(rules, tmp_path):
    plays = indices(rules, VARIANTS[rules][0])
    plays.save(tmp_path / "plays.csv")
    assert bj.IndexChart.read(tmp_path / "plays.csv") == plays


def test_a_list_lies_over_every_table_but_names_only_the_main_one(tmp_path):
    chart, file = bj.Game("spanish21 2D RD1").chart(), tmp_path / "mine.csv"
    file.write_text("Hand,Index,Play\n12 vs 6,1,Stand\n")
    assert bj.IndexChart.read(file, chart).chart == chart
    file.write_text("Hand,Up,Index,Play\ndoubled hard 12,8,1,Stand\n")
    with pytest.raises(bj.InputError, match="main table"):
        bj.IndexChart.read(file, chart)


def test_a_true_count_starts_where_a_whole_shoe_counts_to_zero():
    edge = bj.edge_by_count("spanish21 2D RD1", "hi-lo true", penetration=0.01)
    assert [row.count for row in edge] == [-4]
    shoe = bj.Shoe.decks(2, spanish=True)
    counted = shoe.at_count("hi-lo true", running=-8 + 3, remaining=60)
    assert counted.count.whole_running == 3
    assert "count -5" in str(counted)
    with pytest.raises(bj.InputError, match="not both"):
        bj.indices(CLASSIC, "ko true from -4")


def test_risk_averse_indices_raise_the_score_and_wait_longer_to_split_tens():
    by_ev, averse = indices(CLASSIC), bj.indices(CLASSIC, ramp=RAMP, risk_averse=True)
    before, after = (
        bj.edge_by_count(CLASSIC, strategy=each).ramp(RAMP) for each in (by_ev, averse)
    )
    assert after.score > before.score
    assert after.win_rate < before.win_rate
    (tens,) = (row for row in averse.to_records() if (row["hand"], row["up"]) == ("pair T", "5"))
    assert tens["index"] > tens["ev_index"] == by_ev["pair T", "5"][0].index
    with pytest.raises(bj.InputError, match="give a ramp"):
        bj.indices(CLASSIC, risk_averse=True)


def test_a_trip_is_a_walk_that_stops_at_ruin():
    walks = np.random.default_rng(1).normal(0.02, 1, (40_000, 400)).cumsum(axis=1)
    wins = np.where(walks.min(axis=1) <= -15, -15, walks[:, -1])
    # Normal steps pass a level by 0.58 of a step, and a blackjack bankroll by 0.45.
    trip = Trip(*np.array([[8], [400], [0.58 / 0.45]]), bankroll=15)
    assert (trip.ruin, trip.chance_above(0)) == approx(
        ((wins == -15).mean(), (wins > 0).mean()), abs=0.007
    )
    assert [trip.percentile(n) for n in (5, 50, 95)] == approx(
        np.percentile(wins, [5, 50, 95]), abs=0.5
    )
    assert trip._replace(bankroll=np.inf).percentile(95) == approx(8 + 1.64485 * 20, abs=1e-3)


def test_a_long_trip_that_usually_ends_in_ruin_has_the_bankroll_as_its_median_loss():
    trip = Trip(*np.array([[1e6], [1e10], [1]]), bankroll=1000)
    assert trip.ruin == approx(np.exp(-0.2), abs=1e-3)
    assert trip.percentile(5) == trip.percentile(50) == -1000
    assert trip.percentile(95) > 1e6


def test_a_short_trip_often_meets_no_large_bet():
    """Of 40,000 trips in `benchmarks/trips.py`, 26.0% were ruined. One diffusion gives over 40%."""
    report = bj.counter_report("8D H17 DAS", cut_card=350, ramp="1=10 2=40 3=80 4=120 5=160")
    assert report.risk_of_ruin(260, hours=1) == approx(0.26, abs=0.015)
    long = replace(report, hours=10_000).trip
    assert long["trip_50th"] == approx(10_000 * report.hourly_win, rel=1e-3)
    assert long["trip_95th"] - long["trip_50th"] == approx(
        164.485 * report.hourly_deviation, rel=0.01
    )


def test_a_back_counter_who_never_gets_to_bet_neither_wins_nor_loses():
    report = bj.counter_report(CLASSIC, ramp=RAMP, enter_at=3, bankroll=100, hours=0.01)
    assert set(report.trip.values()) == {0}


def test_the_report_has_a_trip():
    report = bj.counter_report(CLASSIC, ramp=RAMP, bankroll=100, hours=20)
    assert report.figures["trip_ruin"] == report.risk_of_ruin(100, hours=20)
    assert 0 < report.risk_of_ruin(100, 5) < report.risk_of_ruin(100, 20) < report.risk_of_ruin(100)
    assert list(report.to_records()[0]).index("hours") > list(report.to_records()[0]).index(
        "bankroll"
    )
    assert "trip_ruin" not in replace(report, bankroll=None).figures


def test_a_card_has_every_index_in_its_cell():
    plays = indices(CLASSIC).only("i18")
    cells = [cell for _, rows in card_blocks(plays, 12) for row in rows for cell in row.cells]
    assert sum(len(cell) - 1 for cell in cells) == len(plays.indices) - 1
    (index,) = plays["hard 12", "3"]
    assert f"H S≥{index.index}" in str(plays.card())
    assert "Insure from +" in str(plays.card())
    assert max(plays.plot().get_size_inches()) < 8


def test_an_audit_prices_what_the_whole_model_loses():
    right = indices(CLASSIC)
    assert bj.audit(CLASSIC, right, ramp=RAMP).mistakes == ()
    kept = [each for each in right.indices if each.hand != "insurance"]
    early = [each._replace(index=0) if each[:2] == ("pair T", "6") else each for each in kept]
    mine = replace(right, indices=tuple(early))
    found = bj.audit(CLASSIC, mine, ramp=RAMP)
    assert {each[:3] for each in found.mistakes} == {
        ("insurance", "A", "missing"),
        ("pair T", "6", "wrong"),
    }
    best, own = (bj.edge_by_count(CLASSIC, strategy=each).ramp(RAMP) for each in (right, mine))
    assert found.cost == approx(100 * (best.win_rate - own.win_rate), rel=0.05)


def test_an_index_is_worth_what_an_audit_says_that_its_absence_costs():
    ramp = "1=1 2=2 3=4 4=8"
    plays = bj.indices("1D SPL0", penetration=0.5, ramp=ramp)
    (index,) = (each for each in plays.indices if (each.hand, each.up) == ("hard 12", "3"))
    audit = bj.audit("1D SPL0", plays.top(0), ramp=ramp, penetration=0.5, rounds_per_hour=1)
    costs = {(each.hand, each.up): each.cost for each in audit.mistakes}
    assert index.worth == pytest.approx(costs["hard 12", "3"])


def test_an_audit_of_indices_finds_a_mistake_in_the_longer_hands():
    game = bj.Game("1D SPL0 CHARLIE5")
    plays = bj.indices(game, penetration=0.1)
    chart = plays.chart.changed({("soft 20", "T"): "S"})
    audit = bj.audit(game, replace(plays, chart=chart), ramp="0=5", penetration=0.1)
    assert audit.cost == pytest.approx(500 * bj.audit(game, chart).cost)
    assert audit.cost > 0
