"""The simulator's side bets, and the cards named in full that must be out of its shoe."""

import pytest

import bjmath as bj
from bjmath.analysis.verification import comparing
from bjmath.analysis.verification.evidence import Share
from bjmath.model.side_bets import NAMED_BETS

ROUNDS = 30_000
SMALL = bj.Shoe({"A": 3, "2": 3, "6": 2, "7": 5, "8": 2, "T": 8})
DEPLETED = bj.Shoe.decks(2).without("Qh 7s 7s Ks 8=6 9=8 5=8 4=8 3=5 T=12")


def assert_agrees(game, bet):
    sample = bj.sample_side_bet(game, bet, rounds=ROUNDS, seed=1)
    for line, chance in bj.side_bet(game, bet).probabilities.items():
        assert Share(chance, round(sample.probabilities[line] * ROUNDS), ROUNDS).p > 1e-4, line


@pytest.mark.parametrize("name", NAMED_BETS)
@pytest.mark.parametrize("shoe", [SMALL, DEPLETED], ids=["counts", "depleted"])
def test_each_line_comes_as_often_as_it_should(name, shoe):
    assert_agrees(bj.Game("H17", shoe), name)


@pytest.mark.parametrize(
    ("game", "name"),
    [
        (bj.Game("1D SPANISH"), "perfect-pairs"),
        (bj.Game("SPANISH", SMALL), "perfect-pairs"),
        (bj.Game("INF"), "perfect-pairs"),
        (bj.Game("1D ACE1"), "buster"),
        (bj.Game("1D ACE11"), "push-22"),
    ],
)
def test_other_decks_and_aces(game, name):
    assert_agrees(game, name)


@pytest.mark.parametrize("cards", ["player", "player+up", "player-three", "dealer"])
def test_the_dealers_blackjack_is_dealt_from_the_same_shoe(cards):
    lines = [("both", 9, lambda c: c.dealer_blackjack and c.values[0] == 1)]
    lines.append(("blackjack", 5, lambda c: c.dealer_blackjack))
    assert_agrees(bj.Game("", SMALL), bj.SideBet("Natural", cards, lines))


@pytest.mark.parametrize("unnamed", ["", "5 T"])
def test_a_card_named_in_full_is_never_dealt(unnamed):
    shoe = bj.Shoe.decks(1).without(f"As Ah Ad Kc Qc Jc Tc {unnamed}")
    game = bj.Game("PAYBJSUITED=20:1", shoe)
    bet = bj.SideBet("Gone", "player", [("suited", 1, lambda c: c.total == 21 and c.suited)])
    assert bj.sample_side_bet(game, bet, rounds=ROUNDS, seed=1).ev == -1
    histogram = bj.simulate(game, ROUNDS, "mimic", seed=1).histogram
    assert (1.5 in histogram, 20 in histogram) == (True, False)


def test_what_cannot_be_dealt_is_refused():
    with pytest.raises(bj.OutOfCardsError):
        bj.sample_side_bet(bj.Game("", bj.Shoe({"2": 6})), "buster", rounds=10)
    with pytest.raises(bj.InputError, match="LEVEL"):
        bj.sample_side_bet("LEVEL", "buster", rounds=10)


def test_verify_finds_a_side_bet_priced_for_the_wrong_shoe(monkeypatch):
    options = {"rounds": 200_000, "seed": 1, "effort": 0.001, "side_bets": ["perfect-pairs"]}
    assert bj.verify("1D", ["T6 v T"], **options).agrees
    monkeypatch.setattr(comparing, "side_bet", lambda _, bet: bj.side_bet("2D", bet))
    found = bj.verify("1D", ["T6 v T"], **options).disagreements
    assert {each.question for each in found} == {"side bet perfect-pairs"}


def test_the_command_samples_each_bet_alone(cli):
    bets = "--side-bet", "buster", "--side-bet", "over-13", "--rounds", 1000, "--seed", 1
    assert cli("simulate", *bets).stdout.count("Estimated house edge") == 2
    for option in (("--up", 6), ("--seats", 2), ("--strategy", "basic")):
        assert option[0] in cli("simulate", *bets, *option).stderr
