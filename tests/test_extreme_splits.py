"""Splits at the edges of the rules and of the shoe."""

import re

import pytest

import bjmath as bj


def test_a_split_ace_with_a_ten_may_hit_in_all_three_methods():
    rules, shoe = "HSA CHARLIE3 SPL1", bj.Shoe({"A": 4, "6": 4, "T": 12})
    game = bj.Game(rules, shoe)
    assert game.hand("AA", "6").evs["split"] == pytest.approx(2)
    assert bj.RationalGame(rules, shoe).hand("AA", "6").evs["split"] == 2
    assert bj.sample_hand(game, "AA", "6", "split", rounds=2_000, seed=1).ev == 2


def test_a_shoe_of_aces_that_splits_can_empty_is_answered():
    shoe = bj.Shoe.parse("A=123 2=5 3=1 4=5 5=2 6=2 7=6 8=6 9=3 T=13")
    game = bj.Game("SPLINF RSA HSA DSA", shoe)
    hand = game.hand("AA", "6")
    most_hands = int(re.search(r"split to (\d+) hands at most", hand.context.given)[1])
    limited = bj.Game(f"SPL{most_hands - 1} RSA HSA DSA", shoe).hand("AA", "6")
    assert hand.evs == limited.evs and "split to" not in limited.context.given


def test_resplits_that_never_die_out_are_refused():
    shoe = bj.Shoe({"6": 16_000_000, "T": 16_000_000})
    with pytest.raises(bj.InputError, match="set a limit on splits"):
        bj.Game("SPLINF", shoe).ev()
