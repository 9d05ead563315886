"""Following a shoe from a log of the cards that were seen."""

import pytest

import bjmath as bj
from bjmath.analysis.tracking import TrackedShoe
from bjmath.model.counts import System

GAME = bj.Game("2D")


def without(cards, game=GAME):
    return bj.Game(game.rules, game.shoe.without(cards))


def figures(log, system="hi-lo", game=GAME):
    return TrackedShoe.after(game, log).figures(System.of(system))


def test_every_card_counts_wherever_it_was_dealt():
    (row,) = figures("5 5 Ks; hand 2 3; up 6; up 4 9; round").records
    left = without("5 5 Ks 2 3 6 4 9")
    assert (row["running_count"], row["cards_left"], row["true_count"]) == (5, 96, 5 * 52 / 96)
    assert row["ev"] == left.ev()
    assert row["insurance"] == pytest.approx(3 * 31 / 95 - 1)


def test_an_unbalanced_count_has_its_start_and_no_true_count():
    unbalanced = figures("7 7", "ko from -4")
    (row,) = unbalanced.records
    assert "do not add up to 0" in str(unbalanced)
    assert (row["running_count"], row["true_count"]) == (-2, None)


def test_an_ace_that_shows_is_taken_out_once_for_insurance():
    assert figures("hand 5 5; up A").records[0]["insurance"] == pytest.approx(3 * 32 / 101 - 1)


def test_side_bets_know_the_suits_that_were_named():
    evs = {row["bet"]: row["ev"] for row in TrackedShoe.after(GAME, "Qh Qh").side_bets().records}
    assert evs["lucky-ladies"] == bj.side_bet(without("Qh Qh"), "lucky-ladies").ev
    assert evs["lucky-ladies"] < bj.side_bet(without("T T"), "lucky-ladies").ev


@pytest.mark.parametrize(
    ("log", "gone", "cards", "history"),
    [
        ("5; hand T; up 6; hand 2", "5", "T 2", {}),
        ("hand 8 8; up 6; split; hand 3", "", "8 3", {"split": 1}),
        ("hand 8 8; up 6; split; hand 3; double; hand K; next; hand 2", "3 K", "8 2", {"split": 1}),
        ("hand 8 8; up 6; split; hand 8; split; hand T; next; hand 8", "T", "8 8", {"split": 2}),
        ("hand 5 6; up 6; double; hand 2", "", "5 6 2", {"doubled": 1}),
        ("hand 5 6; up 6; double; hand 2; hand 9", "9", "5 6 2", {"doubled": 1}),
        ("hand 8 8; up 6; split; hand 7 K 2", "7 K", "8 2", {"split": 1}),
    ],
)
def test_the_play_is_that_of_the_same_hand_in_the_same_shoe(log, gone, cards, history):
    assert TrackedShoe.after(GAME, log).play().evs == without(gone).hand(cards, "6", **history).evs


def test_only_the_later_hands_of_a_free_split_are_free():
    game, first = bj.Game("free-bet"), "hand 8 8; up 7; split; hand 9"
    assert "free" not in TrackedShoe.after(game, first).play().context.given
    assert "free" in TrackedShoe.after(game, f"{first}; next; hand 9").play().context.given


@pytest.mark.parametrize("log", ["", "hand T 6", "hand 8 8; up 6; split", "hand 56; up 6; double"])
def test_a_hand_that_lacks_a_card_has_no_play(log):
    assert TrackedShoe.after(GAME, log).play() is None


def test_a_shoe_too_small_for_a_round_still_has_a_count():
    found = figures("5", game=bj.Game("", bj.Shoe({"5": 2, "T": 2})))
    assert (found.records[0]["running_count"], found.records[0]["ev"]) == (1, None)
    assert "too small" in found.notes[0]


@pytest.mark.parametrize(
    ("rules", "log", "cause"),
    [
        ("1D", "5555; hand 5", "no 5 left"),
        ("1D", "T=60", "reshuffle"),
        ("1D", "hand 8 9; split", "only a pair"),
        ("1D", "hand 8; double", "another card"),
        ("D10", "hand 5 3; double", "cannot double"),
        ("SPL1", "hand 8 8; split; hand 8; split", "as often"),
        ("1D", "next", "no split hand"),
        ("INF", "", "only known cards"),
        ("CSM", "", "fresh shoe"),
    ],
)
def test_what_cannot_have_happened_is_refused(rules, log, cause):
    with pytest.raises(bj.InputError, match=cause):
        TrackedShoe.after(bj.Game(rules), log)
