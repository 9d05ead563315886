"""Hints for split hands, held to what the table pays over every order of the unseen cards."""

from itertools import product

import pytest

import bjmath as bj
from bjmath.cli.playing.hints import hint_for

# Against a ten, the dealer always stops at two of these cards.
SHOE = bj.Shoe({"A": 9, "8": 10, "9": 7, "T": 20})


def after(rules, order, actions):
    table = bj.Table(bj.Game(rules, SHOE), "person", 1, order=order)
    seen = table.play_round()
    for action in actions:
        seen = table.choose(action)
    return table, seen


def hint_at(rules, order, actions):
    table, seen = after(rules, order, actions)
    return hint_for(seen, seen.turn, table.shoe, seen.options)


def chance(shoe, cards):
    weight = 1.0
    for card in cards:
        weight *= shoe[card] / shoe.size
        shoe = shoe.without(card)
    return weight


@pytest.mark.parametrize("hole_card", ["PEEK", "OBO", "ENHC"])
@pytest.mark.parametrize("action", ["stand", "double"])
def test_the_second_hand_is_worth_what_the_table_pays_it(hole_card, action):
    rules, before = f"S17 SPL1 ES {hole_card}", ["split", "stand"]
    unseen, won, weights = SHOE.without("8T8TA"), 0.0, 0.0
    for hole, draw in product("A89T", repeat=2):
        if hole_card == "PEEK" and hole == "A":
            continue
        drawn = draw * (action == "double")
        order = f"8T8{hole}TA{drawn}" if hole_card == "PEEK" else f"8T8TA{drawn}{hole}"
        _, seen = after(rules, order, [*before, action])
        won += chance(unseen, hole + draw) * seen.hands[1].value
        weights += chance(unseen, hole + draw)
    hint = hint_at(rules, "8T89TA" if hole_card == "PEEK" else "8T8TA", before)
    assert hint.evs[action] == pytest.approx(won / weights, abs=1e-12)
    assert list(hint.evs) == ["stand", "hit", "double"]
    assert not hint.covers_round


def test_under_obo_the_first_hand_carries_the_loss_to_a_blackjack():
    # Standing on 18: a blackjack, 19 or 20 wins for the dealer, and an eight pushes.
    unseen = SHOE.without("8T8T")
    hint = hint_at("OBO", "8T8T", ["split"])
    assert hint.evs["stand"] == pytest.approx(unseen["8"] / unseen.size - 1)


def test_a_resplit_has_only_the_splits_that_remain():
    hint = hint_at("SPL2", "8T898", ["split"])
    left = SHOE.without("8")
    assert hint.evs["split"] == bj.Game("SPL1", left).hand("88", "T").evs["split"]
    assert hint.evs["split"] != bj.Game("SPL2", left).hand("88", "T").evs["split"]


def test_split_aces_are_valued_for_what_they_may_do():
    assert list(hint_at("RSA", "ATA9A", ["split"]).evs) == ["stand", "split"]
    assert list(hint_at("RSA HSA SPL1", "ATA9A", ["split"]).evs) == ["stand", "hit"]
    # The first hand's 21 is no blackjack: it may hit, and it wins even money.
    _, seen = after("HSA", "ATA9T8", ["split", "stand", "stand"])
    assert seen.hands[0].value == 1


def test_a_doubled_hand_and_a_free_hand_are_valued_as_such():
    doubled = bj.Game("RESCUE", SHOE).hand("A 9 8", "T", doubled=1)
    assert hint_at("RESCUE", "AT998", ["double"]).evs == doubled.evs
    free = bj.Game("FREESPLIT", SHOE.without("T")).hand("89", "T", split=True, free=True)
    assert hint_at("FREESPLIT", "8T89T9", ["split", "stand"]).evs == free.evs


def test_a_hint_knows_the_suits_that_pay():
    game, hits = bj.Game("spanish21"), {}
    for second in ("7s", "7h"):
        table = bj.Table(game, "person", 1, order=f"6s Kd {second} 9")
        seen = table.play_round()
        hits[second] = hint_for(seen, seen.turn, table.shoe, seen.options).evs["hit"]
        assert hits[second] == game.hand(f"6s {second}", "Kd").evs["hit"]
    assert hits["7s"] > hits["7h"]


def test_hints_under_switch_know_both_hands():
    rules, order = "6D SWITCH LS", "A 9 T 8 T 9"
    assert hint_at(rules, order, []).evs == bj.Game(rules, SHOE).switch("A8", "9T", "T").evs
    # The swapped ace and ten stands as a plain 21, which this dealer cannot reach after the peek.
    swapped = hint_at(rules, order, ["switch"])
    assert list(swapped.evs) == ["stand", "hit", "surrender"]
    assert swapped.evs["stand"] == pytest.approx(1)
    second = bj.Game(rules, SHOE.without("AT")).hand("98", "T")
    assert hint_at(rules, order, ["switch", "stand"]).evs == second.evs
