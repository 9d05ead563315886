"""Cards with suits: what a shoe remembers, and hands in games that pay bonuses for suits."""

from collections import Counter
from itertools import product

import pytest
from pytest import approx

import bjmath as bj
from bjmath.engine.resplits.factors import PAIRED, UNPAIRED
from bjmath.engine.resplits.other_hands import SplitHand, Which, other_hands_terms


@pytest.mark.parametrize("cards", ["Ks 10h 5", "k♠ T♡ 5", "king of spades, ten of hearts, five"])
def test_a_shoe_remembers_the_cards_named_in_full(cards):
    shoe = bj.Shoe.decks(2).without(cards)
    assert str(shoe) == "2 decks less Ks Th 5"
    assert shoe.counts == bj.Shoe.decks(2).without("T T 5").counts
    assert shoe != bj.Shoe.decks(2).without("Ks Ts 5")
    assert bj.Shoe.parse(str(shoe)) == shoe


@pytest.mark.parametrize(
    ("shoe", "cards", "cause"),
    [
        (bj.Shoe.decks(1), "Ks Ks", "2 of Ks, but the decks have 1"),
        (bj.Shoe.decks(6, spanish=True), "Th", "the decks have 0"),
    ],
)
def test_a_card_that_the_decks_lack_is_refused(shoe, cards, cause):
    with pytest.raises(bj.InputError, match=cause):
        shoe.without(cards)


def test_hitting_for_a_bonus_in_the_hands_own_suit():
    game = bj.Game("1D WIN21 BONUS21")
    mixed, hearts, spades = (game.hand(h, "5").evs["hit"] for h in ("6s 7h", "6h 7h", "6s 7s"))
    # One card of the 49 makes the 678 suited, for 2:1 or 3:1 in place of 3:2.
    assert (hearts - mixed, spades - mixed) == approx((0.5 / 49, 1.5 / 49))
    without_it = bj.Game(game.rules, game.shoe.without("8s"))
    assert without_it.hand("6s 7s", "5").evs == approx(dict(without_it.hand("6s 7h", "5").evs))


@pytest.mark.parametrize("rules", ["INF BONUS21 SPL3", "INF BONUS21 FREESPLIT OBO"])
def test_the_mean_over_suits_is_the_hand_without_them(rules):
    game = bj.Game(rules)
    each = [game.hand(f"7{a} 7{b}", "T").evs for a, b in product("shdc", repeat=2)]
    for action, ev in game.hand("77", "T").evs.items():
        assert sum(evs[action] for evs in each) / 16 == approx(ev, abs=1e-13)
    assert each[0]["split"] > each[5]["split"]


def test_a_suited_split_is_its_two_hands():
    game = bj.Game("INF BONUS21 SPL1 NDAS")

    def one_hand(first):
        evs = [game.hand([first, rank], "6", split=True).evs for rank in "A23456789TTTT"]
        return sum(max(each.values()) for each in evs) / 13

    assert game.hand("7s 7h", "6").evs["split"] == approx(one_hand("7s") + one_hand("7h"))


@pytest.mark.parametrize("limit", [2, 3, 4, 5, 7])
def test_the_ways_for_the_second_card_of_the_pair(limit):
    """Against dealing out every order of second cards, with new hands played next."""
    found = Counter()

    def deal(waiting, hands, early, second_is_early):
        if hands == limit or not waiting:
            found[hands - 1, early - second_is_early, second_is_early] += 1
        else:
            deal(waiting[1:], hands, early + 1, second_is_early or waiting[0] == "second")
            deal([waiting[0], "new", *waiting[1:]], hands + 1, early, second_is_early)

    deal(["first", "second"], 2, 0, False)
    for kind in (UNPAIRED, PAIRED):
        expected, terms = Counter(), Counter()
        for (pairs, others, is_early), ways in found.items():
            expected[pairs, others] += ways * (kind == UNPAIRED or not is_early)
        for ways, pairs, others in other_hands_terms(limit, 99, SplitHand(kind, Which.SECOND)):
            terms[pairs, others] += ways
        assert terms == expected
