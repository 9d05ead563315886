"""Figures and advice that a user gets without naming any option."""

import csv
import io
import math
from fractions import Fraction

import pytest
from pytest import approx

import bjmath as bj

SHORT_SHOE = bj.Shoe.parse("A=2 2=3 3=2 4=1 5=1 7=3 9=2 T=1")


def rows_of(ran):
    assert ran.status == 0, ran.stderr
    return list(csv.DictReader(io.StringIO(ran.stdout)))


def test_a_charlie_games_chart_counts_cards():
    game = bj.Game("6D H17 CHARLIE5")
    chart = game.chart()
    assert chart.cell("soft 19", "T", cards=2).action == "stand"
    assert chart.cell("soft 20", "T", cards=4).action == "hit"
    assert 0 <= game.ev() - game.ev(chart) < 2e-4


def test_a_charlie_game_has_indices():
    plays = bj.indices("2D CHARLIE5 SPL1")
    assert plays["insurance"]
    for count in (-10, 10):
        assert plays.at(count).cell("soft 20", "T", cards=4).action == "hit"
    assert plays.at(-10).cell("hard 16", "T", cards=2).action == "hit"
    assert plays.at(10).cell("hard 16", "T", cards=2).action == "stand"


def test_the_best_bets_allow_for_the_bankroll():
    def report(**options):
        return bj.counter_report("2D SPL1", table_min=25, table_max=2000, **options)

    unlimited, advised = report(), report(bankroll=20_000)
    the_same_bets = bj.counter_report("2D SPL1", bankroll=20_000, ramp=unlimited.ramp)
    assert advised.average_bet < unlimited.average_bet
    assert advised.certainty_equivalent > the_same_bets.certainty_equivalent
    # A Kelly bettor who never resizes is ruined with probability exp(-2).
    assert advised.risk_of_ruin(20_000) < 0.3 < the_same_bets.risk_of_ruin(20_000)
    assert report(bankroll=20_000, risk=0.5).average_bet > advised.average_bet


def test_the_average_bet_is_that_of_the_rounds_played():
    ramp = "0=0 2=5"
    assert bj.edge_by_count("2D SPL1").ramp(ramp).average_bet == approx(5)
    assert bj.counter_report("2D SPL1", ramp=ramp).average_bet == approx(5)
    assert bj.simulate(
        "2D SPL1", 10**4, seed=1, cut_card=70, system="hi-lo", ramp=ramp
    ).average_bet == approx(5)


def test_ruin_within_some_rounds_is_that_of_the_walk():
    outcomes = bj.outcomes("1D SPL0 ND")
    alive, ruined = {3.0: 1.0}, 0.0
    for _ in range(12):
        after = {}
        for money, chance in alive.items():
            for net, probability in outcomes.items():
                after[money + net] = after.get(money + net, 0) + chance * probability
        ruined += sum(chance for money, chance in after.items() if money < 1)
        alive = {money: chance for money, chance in after.items() if money >= 1}
    assert outcomes.risk_of_ruin(3, rounds=12).chance == approx(ruined, abs=1e-12)


def test_the_risk_command_gives_the_ruin_of_its_rounds(cli):
    ran = cli("risk", "1D SPL0 ND", "--rounds", 12, "--bankroll", 3)
    assert f"{bj.outcomes('1D SPL0 ND').risk_of_ruin(3, rounds=12).chance:.6f}" in ran.stdout


def test_a_split_takes_the_highest_limit_that_lasts():
    hand = bj.Game("", SHORT_SHOE).hand("77", "5")
    assert hand.best == "split"
    assert "2 hands at most" in hand.context.given
    assert hand.evs["split"] == approx(bj.Game("SPL1", SHORT_SHOE).hand("77", "5").evs["split"])
    assert hand.evs["split"] == approx(
        float(bj.RationalGame("", SHORT_SHOE).hand("77", "5").evs["split"])
    )
    sampled = bj.sample_hand(bj.Game("", SHORT_SHOE), "77", "5", "split", rounds=10**5, seed=1)
    assert abs(sampled.ev - hand.evs["split"]) < 4 * sampled.stderr


def test_a_round_says_if_an_action_was_left_out(cli, tmp_path):
    assert "left out" in bj.Game("", bj.Shoe.parse("2=3 3=2 4=2 8=2 T=2")).edge().context.given
    assert "left out" not in bj.Game("1D").edge().context.given
    (tmp_path / "in.csv").write_text(
        "A,2,3,4,5,6,7,8,9,T\n0,3,2,2,0,0,0,2,0,2\n4,4,4,4,4,4,4,4,4,16\n"
    )
    rows = rows_of(cli("batch", "in.csv"))
    assert ["left out" in row["given"] for row in rows] == [True, False]


def test_a_batch_takes_suits_from_the_rules_decks(cli, tmp_path):
    (tmp_path / "in.csv").write_text("A,2,3,4,5,6,7,8,9,T\n" + "32," * 9 + "128\n")
    [row] = rows_of(cli("batch", "in.csv", "--rules", "8D", "--side-bet", "perfect-pairs"))
    assert float(row["ev_perfect-pairs"]) == approx((7 * 25 + 8 * 12 + 16 * 6 - 384) / 415)


def test_a_named_face_stays_gone():
    queen = bj.SideBet("Queen", "player", [("a queen", 1, lambda cards: "Q" in cards.faces)])

    def chance(removed):
        game = bj.Game("1D", bj.Shoe.decks(1).without(removed))
        return bj.side_bet(game, queen, exact=True).hit_frequency

    assert chance("Q Q Q Q") == 0
    assert chance("K K K K") == 1 - Fraction(math.comb(44, 2), math.comb(48, 2))


def test_switch_with_no_payout_is_the_preset():
    assert bj.Rules.parse("SWITCH 8D") == bj.Rules.parse("switch 8D")
    assert "PUSH22" in str(bj.Rules.parse("SWITCH 8D"))


def test_a_variant_deals_no_cards_to_empty_seats():
    """A hand that is allowed only at a count that never comes takes no cards."""
    options = {"cut_card": 60, "rounds": 10**5, "seed": 1}
    alone, spread = (
        bj.simulate_counter("2D PUSH22", "0=1 2=8", hands=hands, **options)
        for hands in (None, "90=3")
    )
    # The more cards a round takes, the more rounds are a shoe's first, at a count of 0.
    at_zero = [
        row["frequency"]
        for run in (alone, spread)
        for row in run.by_count.to_records()
        if row["count"] == 0
    ]
    assert at_zero[0] == approx(at_zero[1], abs=0.01)


def test_back_counting_one_deck_agrees_with_the_simulator():
    report = bj.counter_report(
        "1D H17", strategy="i18", cut_card=26, others=3, enter_at=2, ramp="1=1 2=2 3=4 4=8"
    )
    run = report.simulate(2 * 10**7, seed=1)
    assert abs(report.win_rate - run.win_rate) < 3 * run.stderr < 0.07 * run.win_rate


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_ev_many_reads_a_frames_labels(library):
    counts = {"T": [9], **{rank: [4] for rank in "98765432"}, "A": [2]}
    frame = pytest.importorskip(library).DataFrame(counts)
    expected = bj.Game("1D", bj.Shoe({rank: n for rank, [n] in counts.items()})).ev()
    assert bj.ev_many("1D", frame) == approx([expected])
    with pytest.raises(bj.InputError, match="order"):
        bj.ev_many("1D", frame, order="A23456789T")


def test_tags_too_varied_to_follow_are_refused():
    with pytest.raises(bj.InputError, match="10 distinct tags"):
        bj.edge_by_count("8D RSA SPL9", "A=-9 2=5 3=6 4=8 5=11 6=7 7=4 8=0 9=-3 T=-7")
