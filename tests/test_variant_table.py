"""Rounds of the casino's variants, dealt from known cards and settled by hand."""

import csv
from collections import Counter
from itertools import islice, product

import pytest

import bjmath as bj
from bjmath.files.export import csv_cell
from bjmath.model.chart.play import switches
from bjmath.simulation.seating import switch_table


def played(rules, order, choices="", shoe=None):
    """The round once a person has made these choices. Insurance is declined."""
    table = bj.Table(bj.Game(rules, shoe), "person", 1, order=order)
    seen = table.play_round()
    if seen.turn and not seen.options:
        seen = table.insure(False)
    for choice in choices.split():
        seen = table.choose(choice)
    return seen


# The order is yours, the up-card, yours, under PEEK the hole card, and then each draw.
@pytest.mark.parametrize(
    ("rules", "order", "choices", "values"),
    [
        ("RD1", "2 T 3 8 5 T", "double double", [4]),
        ("RD2", "2 T 3 8 2 3 5", "double double double", [-8]),
        ("RD1 D10", "6 T 4 8 2 T", "double double", [-4]),
        ("RESCUE", "6 T 5 8 2", "double rescue", [-1]),
        ("RESCUE RD1", "2 T 3 8 5 2", "double double rescue", [-2]),
        ("RESCUE ENHC", "6 T 5 2 A", "double rescue", [-1]),
        ("RESCUE RD1 OBBO", "2 T 3 5 2 A", "double double rescue", [-2]),
        ("PUSH22", "T 6 9 6 T", "stand", [0]),
        ("PUSH22 TIELOSE", "T 6 2 6 T", "stand", [0]),
        ("PUSH22", "T 6 9 7 T", "stand", [1]),
        ("PUSH22 CHARLIE3 SPL1", "8 6 8 6 2 3 T T", "split hit stand", [1, 0]),
        ("FREEDOUBLE", "6 T 5 8 T", "double", [2]),
        ("FREEDOUBLE", "6 T 3 8 2", "double", [-1]),
        ("FREEDOUBLE", "6 T 2 8 2", "double", [-2]),
        ("FREEDOUBLE DAN", "2 T 3 8 5 2", "hit double", [-2]),
        ("FREESPLIT", "8 T 8 T 9 9", "split stand stand", [-1, 0]),
        ("FREESPLIT", "T T T T 9 9", "split stand stand", [-1, -1]),
        ("FREESPLIT", "8 T 8 T 8 9 9 9", "split split stand stand stand", [-1, 0, 0]),
        ("FREESPLIT", "8 T 8 T 9 3 T", "split stand double", [-1, 2]),
        ("FREESPLIT", "8 T 8 T 9 3 2", "split stand double", [-1, -1]),
        ("free-bet", "8 T 8 T 3 2 3 2", "split double double", [-1, 0]),
        ("FREESPLIT OBO", "8 T 8 3 2 3 2 A", "split double double", [-1, 0]),
        ("OBBO", "6 T 5 9 A", "double", [-1]),
        ("OBBO", "8 T 8 4 T 3 9 A", "split double double", [-2, -1]),
        ("OBBO LS", "T T 6 A", "surrender", [-1]),
        ("OBBO ES", "T T 6 A", "surrender", [-0.5]),
        ("OBBO WIN21", "6 T 5 T A", "double", [2]),
        ("double-exposure", "T T T T", "stand", [-1]),
        ("double-exposure", "T A 9 T", "", [-1]),
        ("double-exposure", "A A T T", "", [1]),
        ("BONUS21", "6s T 7h T 8s", "hit", [1.5]),
        ("BONUS21", "6h T 7h T 8h", "hit", [2]),
        ("BONUS21", "7s T 7s T 7s", "hit", [3]),
        ("BONUS21", "6s T 7s T 8s", "double", [2]),
        ("BONUS21", "2 T 3 T 4 5 7", "hit hit hit", [1.5]),
        ("BONUS21", "2 T 2 T 2 2 3 4 6", "hit hit hit hit hit", [3]),
        ("BONUS21 ENHC", "6s T 7s 8s A", "hit", [-1]),
        ("BONUS21 ENHC WIN21", "6s T 7s 8s A", "hit", [3]),
        ("BONUS21 SPL1", "7s T 7h T 7s 7s 6h 8h", "split hit hit", [3, 2]),
        ("BONUS21 NBAS", "7s 6 7h 5 6s 8s T T", "split hit stand", [0, -1]),
        ("PAY678SUITED=7:3", "6h 6 7h 5 8h T", "hit", [7 / 3]),
        ("PAY678SUITED=7:3", "6h 6 7h 5 8d T", "hit", [0]),
        ("PAYBJSUITED=2:1", "Ah 9 Kh 9", "", [2]),
        ("PAYBJSUITED=2:1", "Ah 9 Kd 9", "", [1.5]),
        ("PAYBJSUITED=2:1", "Ah T Kh A", "", [0]),
    ],
)
def test_a_round_from_known_cards(rules, order, choices, values):
    seen = played(rules, order, choices)
    assert (seen.turn, [hand.value for hand in seen.hands]) == (None, values)


# The order is one card to each hand, the up-card, a second to each, the hole card, and the draws.
@pytest.mark.parametrize(
    ("rules", "order", "choices", "hands"),
    [
        ("switch", "T 5 9 6 T 9", "keep stand stand", [("T+6", -1), ("5+T", -1)]),
        ("switch", "T 5 9 6 T 9 T", "switch stand double", [("T+T", 1), ("5+6+T", 2)]),
        ("switch 3:2", "A 9 6 T T 5 T", "keep stand", [("A+T", 1.5), ("9+T", -1)]),
        ("switch 3:2", "A 9 6 T T 5 T", "switch stand stand", [("A+T", 0), ("9+T", -1)]),
        ("switch", "A 9 6 T T 6 T", "keep stand", [("A+T", 1), ("9+T", 0)]),
        ("switch", "A 9 6 9 T 6 T", "switch stand stand", [("A+T", 0), ("9+9", 0)]),
        ("switch", "A 9 T T 9 A", "", [("A+T", 0), ("9+9", -1)]),
        (
            "switch SPL1",
            "8 9 T 9 8 7 8 T T 9",
            "switch split stand stand split stand stand",
            [("8+8", -1), ("8+T", 1), ("9+T", 1), ("9+9", 1)],
        ),
    ],
)
def test_a_round_of_two_hands(rules, order, choices, hands):
    seen = played(rules, order, choices)
    assert [(row["cards"], row["value"]) for row in seen.to_records()] == hands
    assert seen.net_win() == sum(value for _, value in hands) / 2


@pytest.mark.parametrize(
    ("rules", "order", "choices", "options"),
    [
        ("RD1 RESCUE", "2 T 3 8 5", "double", "stand double rescue"),
        ("RD1 RESCUE", "2 T 3 8 5 2", "double double", "stand rescue"),
        ("RD1 RESCUE", "6 T 5 8 T", "double", "stand rescue"),
        ("RD1 RESCUE WIN21", "6 T 5 8 T", "double", ""),
        ("RD1 RESCUE", "6 T 6 8 T", "double", ""),
        ("switch LS", "A 9 6 9 T 6", "", "keep switch"),
        ("switch LS", "A 9 6 9 T 6", "switch", "stand hit surrender"),
    ],
)
def test_the_choices_on_offer(rules, order, choices, options):
    assert played(rules, order, choices).options == tuple(options.split())


def test_exposed_cards_are_seen_and_not_insured():
    seen = bj.Table("double-exposure", "person", order="T A 6 7").play_round()
    assert ([card.rank for card in seen.shown], seen.has_hole_card) == (["A", "7"], False)
    assert seen.options == ("stand", "hit")


def test_only_the_players_own_bets_are_staked():
    seen = played("free-bet", "5 6 5 T")
    assert [seen.added_stake(action) for action in ("double", "split")] == [0, 0]
    seen = played("free-bet", "5 6 5 T 4 T 3", "split double")
    assert [(hand.bets, hand.free_bets) for hand in seen.hands] == [(1, 1), (0, 1)]
    assert (seen.staked(), seen.added_stake("double")) == (1, 1)
    assert played("RD2", "2 T 3 8 2 3", "double double").added_stake("double") == 4


def test_insurance_covers_both_hands():
    table = bj.Table("switch", "person", order="9 9 A 9 9 T")
    table.play_round()
    seen = table.insure(True)
    assert (seen.staked(), seen.net_win()) == (3, 0)


@pytest.mark.parametrize(
    ("rules", "shoe", "size"),
    [
        ("1D SPANISH", None, 48),
        ("spanish21", bj.Shoe.decks(1, spanish=True).without("Ks 7h"), 46),
        ("spanish21", bj.Shoe.decks(1, spanish=True).without("Ks 7h 5 5 T"), 46),
    ],
)
def test_a_spanish_deck_deals_each_of_its_cards_once(rules, shoe, size):
    dealt, ever = [], set()
    for each in islice(bj.Table(bj.Game(rules, shoe), "mimic", 1, cut_card=25), 300):
        dealt = [] if each.shuffled else dealt
        dealt += [str(card) for cards in (each.dealer, each.hands[0].cards) for card in cards]
        assert len(set(dealt)) == len(dealt)
        ever |= set(dealt)
    assert len(ever) == size
    assert not any(card.startswith("Ten") for card in ever)
    assert ("King of Spades" in ever) == (shoe is None)


@pytest.mark.parametrize(
    ("rules", "columns"),
    [
        ("spanish21 RD2 PAYBJSUITED=7:3 6:5", ["bonus"]),
        ("free-bet", ["free_bets"]),
        ("double-exposure", []),
        ("switch 6:5", ["box", "switched"]),
    ],
)
def test_the_log_adds_up_to_the_run(rules, columns, tmp_path):
    game, table = bj.Game(rules, bj.Shoe([24] * 10, "A-T")), {"seed": 4, "cut_card": 200}
    strategies, path = ["mimic", "random", "random"], tmp_path / "hands.csv"
    run = bj.simulate(game, 300, strategies, log=path, **table)
    with path.open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0]) == [*bj.Table("6D").play_round().to_records()[0], *columns]

    rounds = list(islice(bj.Table(game, strategies, **table), 300))
    records = [record for each in rounds for record in each.to_records()]
    assert rows == [{k: str(csv_cell(v)) for k, v in record.items()} for record in records]
    net_wins = [round(each.net_win(seat), 9) for each in rounds for seat in (1, 2, 3)]
    assert Counter(net_wins) == {round(net, 9): n for net, n in run.histogram.items()}
    assert len(set(net_wins)) == len(run.histogram)
    assert sum(net_wins) / 900 == pytest.approx(run.ev)


def test_the_random_strategy_rescues_and_switches():
    rescues = bj.Table("RESCUE", "random", 1)
    assert any(hand.result == "rescue" for each in islice(rescues, 100) for hand in each.hands)
    swaps = sum(each.hands[0].switched for each in islice(bj.Table("switch", "random", 1), 400))
    assert 150 < swaps < 230


def test_a_chart_switches_by_its_points():
    game = bj.Game("switch")
    chart = game.chart()
    table = switch_table(game, chart)
    for a, b, c, d, up in product((1, 5, 6, 10), repeat=5):
        wanted = switches(chart, (a, b), (c, d), up, game.rules)
        assert table[a - 1, b - 1, c - 1, d - 1, up - 1] == wanted


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: bj.simulate("double-exposure", 9, bj.Game("6D").chart()), "column for each"),
        (lambda: bj.simulate(bj.Game("switch", bj.Shoe({"T": 9})), 9, seats=2), "need 10 cards"),
        (lambda: bj.sample_hand("double-exposure", "T6", "T", "hit"), "both of the dealer's"),
        (lambda: bj.sample_hand("double-exposure", "T6", "TA", "hit"), "must have blackjack"),
        (lambda: bj.sample_hand("spanish21", "678", "T", "hit"), "cannot hit"),
        (lambda: played("6D", "T 9 6 8", "switch"), "not open"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(bj.InputError, match=cause):
        call()
