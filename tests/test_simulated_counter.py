"""One counter among flat bettors, held to the plain simulator and to a published covariance."""

import pytest

import bjmath as bj

GAME, RAMP = bj.Game("6D H17 DAS"), "1=1 2=2 3=4 4=8"


def by_count(run):
    return {row["count"]: row for row in run.by_count.to_records()}


def test_a_counter_who_always_plays_is_the_first_seat_of_a_plain_run():
    table = {"cut_card": 234, "system": "hi-lo", "rounds": 50_000, "seed": 3}
    plain = bj.simulate(GAME, strategy="basic", seats=4, ramp=RAMP, **table)
    run = bj.simulate_counter(GAME, RAMP, others=3, **table)
    assert (run.win_rate, run.stderr) == pytest.approx(plain.seats[0][1][1:])
    assert run.average_bet == pytest.approx(plain.average_bet)


def test_two_hands_are_two_seats_with_the_published_covariance():
    table = {"cut_card": 234, "system": "hi-lo", "rounds": 500_000, "seed": 3}
    plain = bj.simulate(GAME, strategy="basic", seats=2, **table)
    run = bj.simulate_counter(GAME, "0=1", hands="-100=2", **table)
    assert run.win_rate == pytest.approx(2 * plain.ev)
    # The Wizard of Odds simulates a variance of 1.346 and a covariance of 0.499.
    assert run.covariance.value == pytest.approx(0.499, abs=4 * run.covariance.stderr)
    assert run.standard_deviation**2 == pytest.approx(2 * 1.346 + 2 * 0.499, rel=0.01)


def test_between_the_two_counts_a_counter_plays_only_after_entering():
    run = bj.simulate_counter(GAME, RAMP, cut_card=234, enter_at=2, leave_at=-1, seed=1)
    rows = by_count(run)
    assert [rows[count]["played"] for count in (-3, -2, -1)] == [0, 0, 0]
    assert all(0 < rows[count]["played"] < 0.6 * rows[count]["frequency"] for count in (0, 1))
    assert all(rows[count]["played"] == rows[count]["frequency"] for count in (2, 3))


def test_leaving_entering_and_a_bet_of_nothing_can_say_the_same():
    table = {"cut_card": 234, "others": 2, "rounds": 20_000, "seed": 1}
    ways = [("0=1", {"leave_at": 0}), ("0=1", {"enter_at": 1}), ("0=0 1=1", {})]
    runs = [bj.simulate_counter(GAME, ramp, **table, **way) for ramp, way in ways]
    assert runs[0].played_share < 0.5
    assert len({(run.win_rate, run.played_share) for run in runs}) == 1


def test_the_command_finds_indices_and_takes_a_penetration(cli):
    options = ["1D", "--ramp", RAMP, "--others", "1", "--strategy", "i18", "--rounds", "1e4"]
    options += ["--seed", "1"]
    status, shown, _ = cli("simulate", *options, "--penetration", "0.5")
    assert status == 0 and "Illustrious 18" in shown and "cut card at 26" in shown
    assert "score" in shown and "n0" in shown


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--others 6 --hands 3=2 --cut-card 200", "7 seats"),
        ("--enter-at -1 --leave-at 1 --cut-card 200", "must be above"),
        ("--hands 2 --cut-card 200", "cannot read the hands"),
        ("--hands <=0:2 --cut-card 200", "cannot read the hands"),
        ("--hands 3=1.5 --cut-card 200", "whole number"),
        ("--others 2", "--cut-card"),
        ("--others 2 --seats 3 --cut-card 200", "--seats"),
        ("--penetration 75", "a share such as 0.75, 75%"),
        ("--penetration 0.5 --cut-card 200", "give one of"),
    ],
)
def test_a_bad_seat_is_refused(options, cause, cli):
    status, _, error = cli("simulate", "--ramp", RAMP, *options.split())
    assert status == 2 and cause in error
