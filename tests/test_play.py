"""`bjmath play`: what it shows, what it offers, its money, and a real terminal."""

import io
import os
import re
import sys

import pexpect
import pytest

import bjmath as bj

CARD = r"\w+ of (?:Spades|Hearts|Diamonds|Clubs)"


@pytest.fixture
def play(cli, monkeypatch):
    """`play("h s", ...)` types those answers, and gives all that the game printed."""

    def game(answers, *arguments):
        typed = "".join(f"{answer}\n" for answer in answers.split())
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        status, stdout, stderr = cli("play", "--seed", 1, *arguments)
        assert status == 0, stderr
        return stdout

    return game


def prompts(text):
    return [re.findall(r"\[(\w)\]", line) for line in text.splitlines() if "[q]uit" in line]


@pytest.mark.parametrize(
    ("rules", "order", "answers", "offered", "told"),
    [
        ("spanish21", "6 T 5 8 2", "d c", ["hsdrq", "scq"], "rescued, you lose $1."),
        ("spanish21", "6s T 7s 8 8s", "h", ["hsdrq"], "21 with a bonus against 18, you win $3."),
        ("free-bet", "8 T 8 T 9 9", "p s s", ["hsdpq", "hsdq", "hsdq"], "In all: you lose $1."),
        ("free-bet", "6 6 5 6 9 T", "d", ["hsdq"], "20 against the dealer's 22, a push."),
        ("double-exposure", "T A 6 7", "s", ["hsq"], "(soft 18)\n"),
        ("switch", "T 5 9 6 T 9 T", "w s d", ["kwq", "hsdpq", "hsdq"], "In all: you win $3."),
        ("switch", "9 9 A 9 9 T", "y", ["ynq"], "Insurance: you win $2."),
    ],
)
def test_the_casinos_variants(play, rules, order, answers, offered, told):
    text = play(answers, "--rules", rules, "--order", order)
    assert prompts(text) == [list(keys) for keys in offered]
    assert told in text


def test_the_bankroll_covers_both_hands_and_no_free_bet(play, cli):
    assert "2 stakes" in cli("play", "--rules", "switch", "--bankroll", 1).stderr
    text = play("k s s", "--rules", "switch", "--bankroll", 2.5, "--order", "T 5 9 7 T T")
    assert prompts(text) == [list(keys) for keys in ("kwq", "hsq", "hsq")]
    assert "You cannot cover the stake." in text
    options = ["--bankroll", 1, "--rounds", 1, "--order", "5 6 5 T"]
    assert prompts(play("q", "--rules", "free-bet", *options)) == [list("hsdpq")]


@pytest.mark.parametrize("rules", ["spanish21 RD2", "free-bet", "double-exposure", "switch"])
def test_a_chart_plays_a_variant_as_the_simulator_does(play, rules):
    text = play("", "--rules", rules, "--auto", "--strategy", "basic", "--rounds", 150)
    won = bj.simulate(rules, 150, "basic", 1).ev * 150 * bj.Rules.parse(rules).boxes
    verb, amount = re.search(r"After 150 rounds you have (\w+) \$([\d.]+)\.", text).groups()
    assert float(amount) * {"won": 1, "lost": -1}[verb] == pytest.approx(won)


def test_the_hole_card_is_hidden_until_the_player_has_finished(play):
    before, after = play("s", "--order", "T 6 9 K 4").split("[q]uit?")
    assert len(set(re.findall(CARD, before))) == 3
    assert "King" not in before
    assert re.search(r"turns over the King of \w+: 16.\nDealer draws the Four of \w+: 20", after)
    assert "19 against 20, you lose $1." in after


@pytest.mark.parametrize(
    ("answers", "options", "offered"),
    [
        ("h s", ["--rules", "LS", "--order", "4 T 4 9 2"], ["hsdprq", "hsq"]),
        ("p s s", ["--rules", "LS NDAS SPL1", "--order", "8 T 8 9 8 3"], ["hsdprq", "hsq", "hsq"]),
        ("p s", ["--rules", "RSA", "--order", "A 6 A 9 A T"], ["hsdpq", "spq"]),
        ("n s", ["--order", "T A 9 9"], ["ynq", "hsdq"]),
        ("s", ["--rules", "gymnasium", "--order", "8 A 8"], ["hsq"]),
        ("s", ["--bankroll", 1.25, "--order", "8 A 8 9"], ["hsq"]),
        ("y s", ["--bankroll", 2, "--order", "8 A 8 9"], ["ynq", "hsq"]),
        ("p d s", ["--bankroll", 3, "--order", "8 6 8 9 3 T 3"], ["hsdpq", "hsdq", "hsq"]),
        ("p", ["--bankroll", 2, "--rules", "RSA", "--order", "A 6 A 9 A T"], ["hsdpq"]),
    ],
)
def test_only_legal_choices_that_the_bankroll_covers_are_offered(play, answers, options, offered):
    text = play(answers, "--rounds", 1, *options)
    assert prompts(text) == [list(keys) for keys in offered]
    assert "After 1 round" in text


@pytest.mark.parametrize(
    ("answers", "options", "net"),
    [
        ("", ["--rules", "6:5", "--order", "A 6 K"], "won $12"),
        ("double", ["--order", "6 T 5 9 T"], "won $20"),
        ("R", ["--rules", "LS", "--order", "T T 6 9"], "lost $5"),
        ("y", ["--order", "T A 9 K"], "broken even"),
        ("yes s", ["--order", "T A T 8"], "won $5"),
        ("p", ["--order", "A T A 9 K K"], "won $20"),
    ],
)
def test_the_money(play, answers, options, net):
    assert f"After 1 round you have {net}." in play(answers, "--stake", 10, *options)


def test_the_spectrum_session_runs_from_3_to_0_or_10(play):
    won = play("", "--rules", "spectrum", "--order", "A 5 K 5 " * 7)
    assert "Round 1: stake $1, bankroll $3" in won
    assert "goal of $10.\nAfter 7 rounds you have won $7, and leave with $10." in won
    lost = play("s s s", "--rules", "Spectrum", "--order", "T T 2 T " * 3)
    assert "out of money.\nAfter 3 rounds you have lost $3, and leave with $0." in lost


def test_small_stakes_add_up_exactly(play):
    text = play("s s s s", "--bankroll", 0.3, "--stake", 0.1, "--order", "T T 2 T " * 3)
    assert "You are out of money.\nAfter 3 rounds" in text


def test_mistakes_cost_the_gap_to_the_best_action(play):
    evs = bj.Game("1D").hand("65", "6").evs
    cost = evs["double"] - evs["stand"]
    text = play("s", "--rules", "1D", "--hints", "--stake", 10, "--order", "6 6 5 T 5")
    assert f"double    {evs['double']:+.6f}  best" in text
    assert f"1 mistake cost you ${10 * cost:.4f} in expectation" in text
    assert f"6+5 against 6: stand instead of double, {cost:.6f}" in text


def test_hints_leave_out_earlier_rounds_but_not_the_hole_card(play):
    order = ["--order", "T 9 T T  T A 6 5"]
    text = play("s y s", "--rules", "1D", "--hints", "--cut-card", 30, "--rounds", 2, *order)
    evs = bj.Game("1D", bj.Shoe.decks(1).without("T9TT")).hand("T6", "A").evs
    assert f"insure    {(3 * 12 / 45 - 1) / 2:+.6f}" in text
    assert f"hit       {evs['hit']:+.6f}" in text
    assert "insure instead of decline, 0.100000" in text


@pytest.mark.parametrize("preset", [row["name"] for row in bj.presets().records])
def test_auto_plays_every_preset_without_a_mistake(play, preset):
    text = play("", "--rules", preset, "--auto", "--hints", "--bankroll", 20, "--rounds", 8)
    assert "After 8 rounds" in text
    assert "You made no mistakes." in text


def test_a_chart_wins_what_it_wins_in_the_simulator(play):
    run = bj.simulate("2D H17 LS", rounds=150, strategy="basic", seed=1)
    text = play("", "--rules", "2D H17 LS", "--auto", "--strategy", "basic", "--rounds", 150)
    verb, amount = re.search(r"rounds you have (won|lost) \$([\d.]+\d|\d)", text).groups()
    assert float(amount) * (1 if verb == "won" else -1) == pytest.approx(150 * run.ev)


def test_auto_ends_a_session_of_nothing_but_pushes(play):
    text = play("", "--rules", "SPL0", "--shoe", "T=52", "--auto", "--bankroll", 5, "--goal", 6)
    assert "After 1,000 rounds you have broken even" in text


def test_play_goes_on_where_the_shoe_runs_out(play):
    text = play("", "--rules", "1D", "--auto", "--hints", "--cut-card", 52, "--rounds", 40)
    assert "No exact hint" in text
    assert "Not judged" in text
    assert "After 40 rounds" in text


def test_the_seed_that_is_shown_repeats_the_game(cli):
    first = cli("play", "--auto", "--rounds", 5).stdout
    seed = int(re.search(r"seed (\d+)", first)[1])
    assert cli("play", "--auto", "--rounds", 5, "--seed", seed).stdout == first


@pytest.mark.parametrize(
    ("arguments", "mend"),
    [
        (["--goal", 5], "--bankroll"),
        (["--bankroll", 5, "--goal", 5], "above the bankroll"),
        (["--bankroll", 1, "--stake", 2], "cannot cover"),
        (["--stake", "nan"], "an amount"),
        (["--stake", 0.001], "cents"),
        (["--rounds", 0], "rounds"),
        (["--strategy", "basic"], "--auto"),
        (["--auto", "--strategy", "best"], "not a strategy"),
        (["--order", "T Z"], "not a card"),
        (["--rules", "INF", "--cut-card", 9], "cut card"),
    ],
)
def test_bad_input_is_one_line(cli, arguments, mend):
    status, stdout, stderr = cli("play", *arguments)
    assert (status, stdout, stderr.count("\n")) == (2, "", 1)
    assert mend in stderr


def test_no_other_card_stands_in_for_one_that_the_shoe_lacks(cli):
    status, stdout, stderr = cli("play", "--shoe", "T=20 9=20", "--order", "T 9 5")
    assert (status, stderr) == (2, "bjmath: card 3 of the order is 5, but the shoe has none left\n")
    assert not re.search(CARD, stdout)


def at_a_terminal(*arguments):
    plain = {name: value for name, value in os.environ.items() if "COLOR" not in name}
    child = pexpect.spawn(
        sys.executable,
        ["-m", "bjmath", "play", "--seed", "1", *arguments],
        env=plain | {"TERM": "xterm"},
        encoding="utf-8",
        timeout=300,
    )
    child.logfile_read = io.StringIO()
    child.expect_exact("[q]uit? ")
    return child


def finish(child):
    child.expect(pexpect.EOF)
    child.close()
    return child.exitstatus, child.logfile_read.getvalue()


def test_a_terminal_shows_red_suits_and_asks_again_after_a_wrong_key():
    child = at_a_terminal("--order", "2 6 3 K 2 2 3 4")
    for key in ("x", "p", ""):
        child.sendline(key)
        child.expect_exact("Type h, s, d or q")
    for key in "hhhs":
        child.expect_exact("[q]uit? ")
        child.sendline(key)
    status, text = finish(child)
    assert status == 0
    assert "12 against 20, you lose $1." in text
    suits = re.findall(r"(\x1b\[31m)?[A-Z]\w+ of (Spades|Hearts|Diamonds|Clubs)", text)
    assert {(bool(red), suit in ("Hearts", "Diamonds")) for red, suit in suits} == {
        (True, True),
        (False, False),
    }


@pytest.mark.parametrize(("leave", "expected"), [("sendeof", 0), ("sendintr", 130)])
def test_end_of_input_and_ctrl_c_leave_cleanly(leave, expected):
    child = at_a_terminal("--hints", "--bankroll", "5", "--order", "6 T 5 T  T 7 6 9")
    child.sendline("s")
    child.expect_exact("[q]uit? ")
    getattr(child, leave)()
    status, text = finish(child)
    assert status == expected
    assert "After 1 round you have lost $1, and leave with $4." in text
    assert "1 mistake cost you" in text
    assert "Traceback" not in text
