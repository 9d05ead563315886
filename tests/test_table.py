"""Rounds one at a time, and the hand log."""

import csv
from collections import Counter
from itertools import islice, pairwise

import pytest

import bjmath as bj
from bjmath.files.export import csv_cell


def cards_in(played):
    return [*played.dealer, *(card for hand in played.hands for card in hand.cards)]


def columns(played, *names):
    return [tuple(row[name] for name in names) for row in played.to_records()]


@pytest.mark.parametrize(
    ("rules", "order", "expected"),
    [
        ("6:5", "A 9 K 7", [("A+T", "", "win", 1.2)]),
        ("", "A A K K", [("A+T", "", "push", 0)]),
        ("LS", "T T 6 7", [("T+6", "surrender", "surrender", -0.5)]),
        ("", "6 6 5 T 2 5", [("6+5+2", "double", "loss", -2)]),
        ("", "T 9 6 7 T", [("T+6+T", "hit", "loss", -1)]),
        ("", "A 6 A T K 5 2", [("A+T", "split", "win", 1), ("A+5", "split", "loss", -1)]),
        ("ENHC", "5 9 6 T 7 5", [("5+6+T", "double", "push", 0)]),
    ],
)
def test_a_round_from_known_cards(rules, order, expected):
    played = bj.Table(rules, "basic", order=order).play_round()
    assert columns(played, "cards", "actions", "result", "value") == expected


def test_a_person_plays_without_seeing_the_hole_card():
    table = bj.Table("6D", "person", order="T A 6 7 5")
    assert len(table.play_round().dealer) == 1
    assert table.insure(True).options == ("stand", "hit", "double")
    with pytest.raises(bj.InputError, match="not open"):
        table.choose("split")
    table.choose("hit")
    played = table.choose("stand")
    assert (played.turn, played.net_win()) == (None, 1 - 0.5)


def test_a_round_says_what_is_staked_and_what_each_choice_adds():
    table = bj.Table("LS", "person", order="8 A 8 9 3 T 2")
    assert table.play_round().staked() == 1
    seen = table.insure(True)
    assert seen.staked() == 1.5
    added = {action: seen.added_stake(action) for action in seen.options}
    assert added == {"stand": 0, "hit": 0, "double": 1, "split": 1, "surrender": 0}
    assert [table.choose(action).staked() for action in ("split", "double")] == [2.5, 3.5]
    played = table.choose("stand")
    assert [(hand.bets, hand.value) for hand in played.hands] == [(2, 2), (1, -1)]
    assert (played.insurance_win(), played.net_win()) == (-0.5, 0.5)


@pytest.mark.parametrize(
    ("rules", "order", "facts"),
    [
        ("", "T A 9 K", {"has_hole_card", "dealer_blackjack"}),
        ("ENHC DBJ21", "T A 9 K", set()),
        ("ENHC", "T T 6 T A", {"busted", "dealer_blackjack"}),
        ("ENHC CHARLIE3", "2 T 3 4 9", {"charlie"}),
    ],
)
def test_a_round_says_how_it_ended(rules, order, facts):
    played = bj.Table(rules, "mimic", order=order).play_round()
    fields = vars(played) | played.hands[0]._asdict()
    names = ("has_hole_card", "dealer_blackjack", "busted", "charlie", "surrendered")
    assert {name for name in names if fields[name]} == facts


@pytest.mark.parametrize("cut_card", [1, 20, 26])
def test_the_shuffle_follows_the_round_that_deals_the_cut_card(cut_card):
    dealt, exactly_at_it = [], 0
    for played, following in pairwise(islice(bj.Table("1D", seed=1, cut_card=cut_card), 400)):
        dealt = [*([] if played.shuffled else dealt), *cards_in(played)]
        assert len(set(dealt)) == len(dealt)
        assert following.shuffled == (len(dealt) >= cut_card)
        exactly_at_it += len(dealt) == cut_card
    assert exactly_at_it or cut_card == 1


def test_no_card_is_burned():
    table = bj.Table("1D", seed=2, cut_card=40)
    played = table.play_round()
    assert table.shoe == bj.Shoe.decks(1).without([card.pips for card in cards_in(played)])


def test_a_shoe_that_empties_goes_on_with_the_discards():
    table = {"seed": 3, "seats": 3, "cut_card": 52}
    dealt, emptied = 0, 0
    rounds = list(islice(bj.Table("1D", **table), 301))
    for played, following in pairwise(rounds):
        cards = cards_in(played)
        assert len(set(cards)) == len(cards)
        dealt = len(cards) + (0 if played.shuffled else dealt)
        assert following.shuffled == (dealt >= 52)
        emptied += dealt > 52
    assert bj.simulate("1D", 300, **table).run_outs == emptied > 20


def test_a_shoe_with_no_discards_goes_on_with_a_second_shoe():
    played = bj.Table(bj.Game("SPL0", bj.Shoe({"2": 4})), "mimic").play_round()
    assert (len(played.dealer), played.net_win()) == (9, 0)


def test_splitting_ends_even_without_a_limit():
    game = bj.Game("SPLINF", bj.Shoe({"8": 2_000}))
    chart = bj.Game("6D").chart()
    assert len(bj.Table(game, chart).play_round().hands) == 256


def test_the_log_has_the_tables_rounds_and_adds_up_to_the_run(tmp_path):
    game, strategies = bj.Game("8D H17 DAS LS 6:5 SPLINF"), ["basic", "random", "mimic"]
    path = tmp_path / "hands.csv"
    run = bj.simulate(game, 400, strategies, 4, cut_card=300, log=path)
    with path.open(newline="") as file:
        rows = list(csv.DictReader(file))

    rounds = islice(bj.Table(game, strategies, 4, cut_card=300), 400)
    records = [record for played in rounds for record in played.to_records()]
    assert rows == [{k: str(csv_cell(v)) for k, v in record.items()} for record in records]
    assert {"-2.0", "-0.5", "1.2"} <= {row["value"] for row in rows}
    assert len(rows) > 3 * 400

    net_wins = Counter()
    for row in rows:
        net_wins[row["round"], row["seat"]] += float(row["value"])
    assert Counter(net_wins.values()) == dict(run.histogram)
    assert sum(net_wins.values()) / (3 * 400) == pytest.approx(run.ev)
    assert run == bj.simulate(game, 400, strategies, 4, cut_card=300)


def test_an_order_that_the_shoe_cannot_deal():
    with pytest.raises(bj.InputError, match="card 5 of the order"):
        bj.Table("1D", order="22222").play_round()


@pytest.mark.parametrize("rules", ["ACE1", "ENHC DBJ21"])
def test_there_is_no_insurance_without_a_dealers_blackjack(rules):
    assert bj.Game(rules).hand("T6", "A").insurance is None
    assert bj.Table(rules, "person", order="T A 6").play_round().options
    with pytest.raises(bj.InputError, match="no blackjack to insure"):
        bj.Game(rules).insurance()
