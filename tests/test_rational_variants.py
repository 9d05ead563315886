"""The rational checker on the casino's variants, in shoes small enough to work out by hand.

In most of them every card still to come is a ten. The dealer then makes 17 from a 7, 20 from a ten,
22 from a 2, 26 from a 6, and a blackjack from an ace.
"""

from collections import Counter
from fractions import Fraction
from itertools import permutations

import pytest
from sympy import Rational

from bjmath import Chart, InputError, OutOfCardsError, RationalGame, Rules, Shoe
from bjmath.model.cards import SUITS, UP_CARDS, parse_cards
from bjmath.model.chart.layout import SWITCH_ROWS, columns_in, rows_in
from bjmath.model.chart.play import mimic_chart
from bjmath.rational.rulebook import FinishedHand
from bjmath.rational.suits import chance_of_suits

HALF = Rational(1, 2)


def then_tens(rules, cards):
    return RationalGame(rules, Shoe(Counter(parse_cards(cards) + (10,) * 12)))


def evs(rules, cards, up, strategy="composition", **history):
    partners = cards[0] * history.get("split", 0)
    game = then_tens(rules, f"{cards} {up} {partners}")
    return dict(game.hand(cards, up, strategy, **history).evs)


def standing_chart(rules, changes=None, points=None):
    rules = Rules.parse(rules)
    codes = {(row, column): "S" for row in rows_in(rules) for column in columns_in(rules)}
    return Chart(codes | (changes or {}), switch_points=points or {})


@pytest.mark.parametrize(
    ("rules", "cards", "up", "action", "ev"),
    [
        ("RESCUE", "23", "T", "double", -1),
        ("RESCUE", "88", "T", "double", -2),
        ("RESCUE ENHC", "23", "A", "double", -1),
        ("PUSH22", "T9", "2", "stand", 0),
        ("PUSH22 TIELOSE", "T9", "2", "stand", 0),
        ("PUSH22", "T9", "2", "hit", -1),
        ("PUSH22", "T9", "6", "stand", 1),
        ("PUSH22", "AT", "2", "stand", 3 * HALF),
        ("PUSH22 WIN21", "56", "2", "double", 2),
        ("PUSH22 CHARLIE3", "34", "2", "hit", 1),
        ("FREEDOUBLE", "56", "T", "double", 2),
        ("FREEDOUBLE", "45", "T", "double", -1),
        ("FREEDOUBLE", "35", "T", "double", -2),
        ("FREEDOUBLE DAN", "234", "T", "double", -2),
        ("FREESPLIT", "88", "7", "split", 2),
        ("FREESPLIT", "88", "T", "split", -1),
        ("FREESPLIT ENHC", "88", "A", "split", -1),
        ("FREESPLIT SPL1 TIELOSE", "TT", "T", "split", -2),
        ("OBBO", "56", "A", "double", -1),
        ("OBBO", "88", "A", "double", -2),
        ("OBBO", "88", "A", "split", -2),
        ("OBBO LS", "88", "A", "surrender", -1),
        ("OBBO WIN21", "56", "A", "double", 2),
        ("EXPOSED", "T8", "T7", "stand", 1),
        ("EXPOSED", "T8", "A8", "stand", -1),
        ("EXPOSED", "T8", "24", "stand", 1),
        # 3/2 in mixed suits, 2 in three sixty-fourths of hands, and 3 in the last.
        ("BONUS21", "678", "T", "stand", Rational(60 * 3 + 3 * 4 + 6, 2 * 64)),
        ("BONUS21", "2234", "T", "hit", 3 * HALF),
        ("BONUS21", "22223", "T", "hit", 2),
        ("BONUS21 DAN", "22223", "T", "double", 2),
        ("BONUS21 DAN", "2234", "T", "double", 2),
        ("BONUS21 PUSH22", "2234", "2", "hit", 3 * HALF),
        ("BONUS21 ENHC", "2234", "A", "hit", -1),
        ("BONUS21 ENHC WIN21", "2234", "A", "hit", 3 * HALF),
        # In other suits it is an ordinary 21, which the dealer's 22 pushes.
        ("PAY678SUITED=4:1 PUSH22", "678", "2", "stand", Rational(4, 16)),
        ("PAYBJSUITED=2:1", "AT", "9", "stand", Rational(13, 8)),
        ("PAYBJSUITED=2:1 ENHC", "AT", "A", "stand", 0),
    ],
)
def test_an_action(rules, cards, up, action, ev):
    assert evs(rules, cards, up)[action] == ev


@pytest.mark.parametrize(
    ("rules", "cards", "doubled", "expected"),
    [
        ("", "234", 1, {"stand": 2}),
        ("RD1 RESCUE", "234", 1, {"stand": 2, "double": 4, "rescue": -1}),
        ("RD1 RESCUE", "234T", 2, {"stand": 4, "rescue": -2}),
        ("RD2", "234T", 2, {"stand": 4, "double": -8}),
        ("RD1 D10", "555", 1, {"stand": 2, "double": -4}),
        ("RD1 RESCUE", "56T", 1, {"stand": 2, "rescue": -1}),
        ("RD1 RESCUE WIN21", "56T", 1, {"stand": 2}),
        ("RD1 RESCUE CHARLIE3", "234", 1, {"stand": 2}),
        ("BONUS21", "678", 1, {"stand": 2}),
    ],
)
def test_a_doubled_hand(rules, cards, doubled, expected):
    assert evs(rules, cards, "6", doubled=doubled) == expected


@pytest.mark.parametrize(
    ("rules", "cards", "up", "history", "expected"),
    [
        ("NDAS LS", "83", "6", {}, {"stand": 1, "hit": 1}),
        ("", "AT", "6", {}, {"stand": 1}),
        ("SPL2", "88", "7", {}, {"stand": -1, "hit": -1, "double": -2, "split": 2}),
        ("SPL2", "88", "7", {"split": 2}, {"stand": -1, "hit": -1, "double": -2}),
        ("PAY678=3:1", "876", "T", {}, {"stand": 3}),
        ("PAY678=3:1 NBAS", "876", "T", {}, {"stand": 1}),
        ("FREESPLIT", "83", "T", {"free": True}, {"stand": 0, "hit": 1, "double": 2}),
        ("FREESPLIT", "72", "T", {"free": True}, {"stand": 0, "hit": 0, "double": -1}),
        ("FREESPLIT FREEDOUBLE", "72", "T", {"free": True}, {"stand": 0, "hit": 0, "double": 0}),
        ("FREESPLIT OBO", "72", "A", {"free": True}, {"stand": 0, "hit": 0, "double": 0}),
        ("FREESPLIT OBO", "72", "A", {}, {"stand": -1, "hit": -1, "double": -1}),
    ],
)
def test_a_split_hand(rules, cards, up, history, expected):
    assert evs(rules, cards, up, **{"split": 1} | history) == expected


@pytest.mark.parametrize(
    ("rules", "cards", "history"),
    [
        ("D10", "234", {"doubled": 1}),
        ("", "2345", {"doubled": 1}),
        ("NDAS", "832", {"doubled": 1, "split": 1}),
        ("", "A23", {"split": 1}),
        ("HSA STAND21", "ATT", {"split": 1}),
        ("ACE11", "AT", {"split": 1}),
    ],
)
def test_a_history_that_the_rules_forbid(rules, cards, history):
    with pytest.raises(InputError, match="can come to hold"):
        evs(rules, cards, "6", **history)


def test_under_nbas_split_hands_choose_as_if_the_bonus_paid():
    # Every card to come is a 5, so the dealer makes 17. Each 6 makes 11, and two hits then make a
    # 21 of four cards. With a redouble, the same two cards win 4.
    def split(rules):
        return RationalGame(rules, Shoe.parse("6=2 7=1 5=14")).hand("66", "7").evs["split"]

    assert split("RD1") == 2 * 4
    assert split("RD1 PAY4CARDS=5:1") == 2 * 5
    assert split("RD1 PAY4CARDS=5:1 NBAS") == 2 * 1


def test_spanish_decks_have_no_ten_spots():
    assert RationalGame("INF SPANISH").hand("T9", "A").insurance == 3 * Rational(3, 12) - 1
    assert RationalGame("1D SPANISH").dealer("A")["blackjack"] == Rational(12, 47)


def test_suits_come_from_the_decks():
    def pay(rules):
        return RationalGame(f"{rules} PAY777SUITED=2:1 WIN21").hand("777", "5").evs["stand"]

    assert pay("1D") == 1
    assert pay("6D") == 1 + Rational(5, 23) * Rational(4, 22)
    assert pay("INF") == 1 + Rational(1, 16)


def test_named_cards_have_their_own_suits():
    def pay(cards, up="5", gone=""):
        game = RationalGame("PAY777SUITED=2:1 WIN21", Shoe.decks(6).without(gone))
        return game.hand(cards, up).evs["stand"]

    assert [pay("7s 7s 7s"), pay("7s 7h 7")] == [2, 1]
    assert pay("7s 7s 7") == 1 + Rational(4, 22)
    assert pay("7s 7s 7", up="7s") == pay("7s 7s 7", gone="7s") == 1 + Rational(3, 21)


def test_hands_from_the_same_decks_share_their_suits():
    # Deal the four aces and four twos of one deck in every order, to two hands of an ace and a two.
    orders = [(aces, twos) for aces in permutations(SUITS, 2) for twos in permutations(SUITS, 2)]
    seen = Counter(
        tuple(ace if ace == two else None for ace, two in zip(*order, strict=True))
        for order in orders
    )
    for suits, times in seen.items():
        hands = tuple((FinishedHand("live", 1, cards=(1, 2)), suit) for suit in suits)
        assert chance_of_suits(hands, Shoe.decks(1).suits) == Fraction(times, len(orders))


def test_outcomes_have_each_suits_own_pay():
    game = RationalGame("SPL0 PAYBJSUITED=2:1 PAYBJSPADES=5:1", Shoe.parse("A=1 T=9"))
    outcomes = game.outcomes()
    blackjack = Rational(2, 10)
    assert [outcomes[pay] / blackjack * 16 for pay in (3 * HALF, 2, 5)] == [12, 3, 1]
    assert sum(net * p for net, p in outcomes.items()) == game.ev()


def test_an_exposed_blackjack_ends_the_round():
    game = RationalGame("EXPOSED SPL0 TIELOSE WINBJ 1:1", Shoe.parse("A=1 T=9"))
    # Behind a ten the ace is the dealer's, or the player's, or the one card that saves a hit of 20.
    assert game.edge().by_up["A"] == -1
    assert game.hand("TT", "TT").evs["hit"] == Rational(1 - 5, 6)
    assert game.edge().by_up["T"] == Rational(2 - 1, 9) + Rational(6, 9) * Rational(1 - 5, 6)
    assert game.hand("TT", "TT").insurance is None
    with pytest.raises(InputError, match="must have blackjack"):
        game.hand("TT", "AT")


@pytest.mark.parametrize(
    ("first", "second", "up", "keep", "switch"),
    [
        ("T5", "6T", "9", -2, 3),
        ("AT", "9T", "9", 3 * HALF, 1),
        ("A9", "8T", "T", 0 - 1, 1 - 1),
    ],
)
def test_switching(first, second, up, keep, switch):
    game = then_tens("SWITCH SPL0 3:2", first + second + up)
    assert dict(game.switch(first, second, up).evs) == {"keep": keep, "switch": switch}


def test_a_round_of_switch_is_per_unit_of_both_bets():
    # The ace is the dealer's in two deals of ten, and in four it makes one blackjack beside a push.
    game = RationalGame("SWITCH SPL0 3:2", Shoe.parse("A=1 T=9"))
    assert game.outcomes("mimic") == {
        -1: Rational(1, 5),
        0: Rational(2, 5),
        3 * HALF / 2: Rational(2, 5),
    }
    assert game.ev("mimic") == Rational(1, 10)


def test_points_decide_whether_to_switch():
    game = RationalGame("SWITCH SPL0 3:2", Shoe.parse("A=1 T=9"))
    points = {(row, up): int(row == "soft 21") for row in SWITCH_ROWS for up in UP_CARDS}
    # These points swap every blackjack for a plain 21.
    assert game.ev(standing_chart("SWITCH", points=points)) == 0
    assert game.ev(standing_chart("SWITCH")) == Rational(1, 10)


def test_each_hand_of_switch_splits_to_its_own_limit():
    assert then_tens("SWITCH SPL1", "88887").switch("88", "88", "7").evs["keep"] == 4


def test_the_two_hands_of_switch_draw_from_one_shoe():
    # Either hand could hit its 5 and leave the dealer a 20, but there is just one card for both.
    game = RationalGame("SWITCH", Shoe.parse("2=2 3=2 T=3"))
    with pytest.raises(OutOfCardsError):
        game.switch("23", "23", "T", standing_chart("SWITCH", {("hard 5", "T"): "H"}))


@pytest.mark.parametrize(
    ("rules", "cards", "up", "cell", "action", "ev"),
    [
        ("RESCUE", "23", "T", {}, "double", -2),
        ("RESCUE", "23", "T", {("doubled hard 15", "T"): "F"}, "double", -1),
        ("RD1", "23", "6", {("doubled hard 15", "6"): "Ds"}, "double", -4),
        ("", "23", "6", {("hard 15", "6"): "S4"}, "hit", 1),
        ("", "A22", "6", {("hard 15", "6"): "S4"}, "hit", -1),
        ("FREESPLIT", "88", "7", {("free hard 18", "7"): "H"}, "split", 1 + 0),
        ("FREESPLIT", "88", "7", {("hard 18", "7"): "H"}, "split", -1 + 1),
        ("EXPOSED", "23", "T6", {("hard 15", "hard 16"): "H"}, "hit", -1),
        ("EXPOSED", "23", "A5", {("hard 15", "hard 16"): "H"}, "hit", 1),
    ],
)
def test_a_chart_of_a_variant(rules, cards, up, cell, action, ev):
    assert evs(rules, cards, up, standing_chart(rules, cell))[action] == ev


def test_a_chart_needs_the_games_columns():
    with pytest.raises(InputError, match="under EXPOSED"):
        evs("EXPOSED", "23", "T6", mimic_chart(Rules()))
