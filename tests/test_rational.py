"""The rational checker, against reference figures and shoes small enough to work out by hand."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sympy import Rational

from bjmath import InputError, OutOfCardsError, Shoe
from bjmath.rational import RationalGame, TooLargeError

HIGH_CARDS = "A=3 7=3 8=6 9=2 T=12"


def game(rules, shoe, **options):
    return RationalGame(rules, Shoe.parse(shoe), **options)


# Figures in the next five tests are from literal enumeration.
def test_dealer_odds():
    odds = RationalGame("1D S17").dealer("8")
    assert odds[18] == Rational(735439777, 2026064250)
    assert isinstance(odds.bust, Rational)
    assert sum(odds.values()) == 1
    assert RationalGame("INF S17").dealer("7")[17] == Rational(300650767, 815730721)
    assert float(RationalGame("INF S17 ACE1").dealer_from(10)[20]) == pytest.approx(0.350764672255)


def test_hand_with_resplits_after_the_peek():
    play = game("H17 DAS RSA LS", HIGH_CARDS).hand("88", "A")
    assert dict(play.evs) == {
        "stand": Rational(-3739, 4235),
        "hit": Rational(-383, 385),
        "double": Rational(-766, 385),
        "split": Rational(-5869133, 4103715),
        "surrender": Rational(-1, 2),
    }
    assert play.insurance == 3 * Rational(12, 23) - 1


def test_outcomes_average_to_the_ev():
    small = game("H17 DAS RSA LS", HIGH_CARDS)
    outcomes = small.outcomes()
    assert sum(outcomes.values()) == 1
    assert sum(net * p for net, p in outcomes.items()) == small.ev()
    assert small.ev() == Rational(3570572953, 14872858000)
    assert list(small.edge().by_up) == list("789TA")


@pytest.mark.parametrize(
    ("rules", "ev"),
    [
        ("H17 ENHC ES10 D9 RSA", 0.23408367571316824),
        ("H17 ES", 0.26609152645712075),
        ("S17 HSA DSA SPL2", 0.15566226679498985),
        ("H17 CHARLIE5 SPL1", 0.12567673516414934),
        ("H17 OBO", 0.17396007095609997),
        ("S17 NDAS SPL0 2:1", 0.1184524171480692),
    ],
)
def test_rule_variations(rules, ev):
    assert float(game(rules, HIGH_CARDS).ev()) == pytest.approx(ev, abs=1e-14)


@pytest.mark.parametrize(
    ("rules", "ev"),
    [
        ("gymnasium", -0.04311311),
        ("gymnasium PBJ21", -0.04655598),
        ("gymnasium PBJ21 3:2", -0.02572918),
    ],
)
def test_gymnasium(rules, ev):
    assert float(RationalGame(rules).ev()) == pytest.approx(ev, abs=1e-8)


def test_split_choices_with_a_pair_card_removed():
    # Computed with Eric Farmer's analyzer 7.6.
    shoe = "A=3 2=2 3=4 4=3 5=2 6=1 7=2 8=2 9=1 T=8"
    evs = game("H17 D9 DAS SPL3 RSA CDP1", shoe).hand("AA", "6").evs
    assert float(evs["split"]) == pytest.approx(0.5473336767478648, abs=1e-12)


@pytest.mark.parametrize(
    ("rules", "action", "ev"),
    [
        ("ENHC", "split", -2),
        ("ENHC", "double", -2),
        ("OBO", "split", -1),
        ("OBO LS", "surrender", -1),
        ("OBO ES", "surrender", Rational(-1, 2)),
        ("PEEK ES", "double", -1),
    ],
)
def test_what_a_certain_blackjack_takes(rules, action, ev):
    assert game(rules, "A=1 8=2 T=9").hand("88", "A").evs[action] == ev


def test_nobody_acts_after_a_peek_that_must_find_blackjack():
    with pytest.raises(InputError, match="must have blackjack"):
        game("PEEK", "A=1 8=2 T=9").hand("88", "A")


@pytest.mark.parametrize(
    ("rules", "ev"),
    [
        ("", 0),
        ("TIELOSE", -1),
        ("TIEWIN", Rational(3, 2)),
        ("WINBJ", Rational(3, 2)),
        ("PBJ21", -1),
        ("PBJ21 DBJ21", 0),
        ("PBJ21 DBJ21 AHEAD SPL0", Rational(3, 2)),
    ],
)
def test_blackjack_against_blackjack(rules, ev):
    assert dict(game(f"ENHC {rules}", "A=2 T=9").hand("AT", "A").evs) == {"stand": ev}


def test_a_doubled_charlie_wins_its_doubled_bet():
    assert game("CHARLIE3", "2=1 3=1 T=4").hand("23", "T").evs["double"] == 2


def test_dealers_who_chase_the_player():
    assert game("LEVEL SPL0", "T=5").dealer("T", player_total=20)[20] == 1
    assert game("AHEAD SPL0", "T=5").dealer("T", player_total=20)[30] == 1


def test_a_chart_makes_the_later_choices():
    # The dealer must bust, and so must a player who hits 15.
    small = game("", "2=1 3=1 6=1 T=5")
    mimicked = small.hand("23", "6", "mimic")
    assert small.hand("23", "6").evs["hit"] == 1
    assert dict(mimicked.evs) == {"stand": 1, "hit": -1, "double": 2}
    assert mimicked.context.strategy == "mimic"


def test_running_out():
    assert set(game("", "T=4").hand("TT", "T").left_out) == {"hit", "double", "split"}
    assert set(game("", "T=5").hand("TT", "T").left_out) == {"split"}
    assert game("SPL1", "T=6").hand("TT", "T").evs["split"] == 0
    # The dealer does not draw to a bust hand.
    assert set(game("", "6=1 T=4").hand("TT", "6").evs) == {"stand", "hit", "double"}
    assert game("", "T=2").dealer("TT")[20] == 1
    for question in (game("", "T=3").ev, game("", "2=6").ev, lambda: game("", "2=6").dealer("2")):
        with pytest.raises(OutOfCardsError):
            question()


@pytest.mark.parametrize(
    ("question", "mend"),
    [
        (lambda: RationalGame("1D").hand("88", "T"), "SPL0, a smaller shoe"),
        (lambda: RationalGame("6D").ev(), "SPL0, a smaller shoe"),
        (lambda: RationalGame("INF SPLINF").hand("88", "T"), "set a limit"),
        (lambda: RationalGame("INF SPL1000").hand("TT", "T"), "fewer splits"),
        (lambda: RationalGame("6D", effort=0.001).hand("23", "2"), "higher effort"),
    ],
)
def test_too_large(question, mend):
    with pytest.raises(TooLargeError, match=mend):
        question()


def test_bad_input():
    with pytest.raises(InputError, match=r"\.chart\(\)"):
        RationalGame().ev("basic")
    with pytest.raises(InputError, match="unknown strategy"):
        RationalGame().ev("best")
    with pytest.raises(InputError, match="effort"):
        RationalGame(effort=0)


def test_threads_share_a_game():
    shared, strategies = game("SPL0", HIGH_CARDS), ["composition", "mimic"] * 3
    with ThreadPoolExecutor(3) as pool:
        evs = list(pool.map(shared.ev, strategies))
    assert evs == [game("SPL0", HIGH_CARDS).ev(strategy) for strategy in strategies]
