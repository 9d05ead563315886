"""Side bets against published figures, and against dealing every card of small shoes."""

import csv
import io
import pickle
from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations
from pathlib import Path

import numpy as np
import pytest

import bjmath as bj
from bjmath.model.cards import RANKS, hand_total, typed_cards
from bjmath.model.side_bets import NAMED_BETS, side_bet_of

DECK = [face + suit for face in "A23456789TJQK" for suit in "shdc"]
FEW = "Qh Qh Qd Kh Ah As 7s 7s 7s 7d 6s 8s"
FEW_FOR_DEALER = "Qh Kd Ts Ah 2h 4h 6h 6d 5s"

OWN_BETS = [
    bj.SideBet("a", "player+up", [
        ("blackjack", 9, lambda c: c.dealer_blackjack and c.colour == "RED"),
        ("none", 3, lambda c: not (c.same_colour or c.suits[0] == "HEARTS" or c.dealer_blackjack)),
        ("king second", 0, lambda c: c.faces[1] == "K" and not c.suited),
    ]),
    bj.SideBet("b", "player-three", [("x", 2, lambda c: not c.suit and c.dealer_blackjack)]),
    bj.SideBet("c", "dealer", [
        ("blackjack", 9, lambda c: c.dealer_blackjack and c.suited),
        ("queen up", 3, lambda c: c.faces[0] == "Q" and not c.same_colour),
        ("king in", 1, lambda c: "K" in c.faces and c.values[1] < 5),
    ]),
]  # fmt: skip


def shoe_of(cards):
    return bj.Shoe.decks(3).without(Counter(DECK * 3) - Counter(cards.split()))


def dealt_one_by_one(bet, cards, hits_soft_17):
    """The chance of each line's place, from every order of these very cards."""

    def play(hand, left, chance):
        total, soft = hand_total(tuple(card.pips for card in hand))
        if total >= 17 + (soft and hits_soft_17):
            found[bet.settle(hand, dealer_blackjack=(total, len(hand)) == (21, 2))] += chance
            return
        for at, card in enumerate(left):
            play([*hand, card], left[:at] + left[at + 1 :], chance / len(left))

    found = Counter()
    if bet.cards == "dealer":
        play([], cards, Fraction(1))
        return found
    size = 2 if bet.cards == "player" else 3
    up = 3 if bet.cards == "player-three" else 2
    found.update(
        (deal[:size], {deal[up].pips, deal[up + 1].pips} == {1, 10})
        for deal in permutations(cards, up + 2)
    )
    lines = Counter()
    for (hand, blackjack), ways in found.items():
        lines[bet.settle(hand, dealer_blackjack=blackjack)] += Fraction(ways, found.total())
    return lines


# The EVs that are published for these bets at their usual pays.
@pytest.mark.parametrize(
    ("rules", "name", "ev", "places"),
    [
        ("8D", "21+3", -0.037039, 6),
        ("6D", "lucky-ladies", -0.247089, 6),
        ("6D", "lucky-lucky", -0.026556, 6),
        ("6D H17", "buster", -0.062143, 6),
        ("6D H17", "push-22", -0.05854, 5),
    ],
)
def test_published_evs(rules, name, ev, places):
    assert round(bj.side_bet(rules, name).ev, places) == ev


@pytest.mark.parametrize("bet", [*NAMED_BETS.values(), *OWN_BETS], ids=lambda bet: bet.name)
def test_each_line_is_as_likely_as_dealing_every_card_makes_it(bet):
    cards = FEW_FOR_DEALER if bet.cards == "dealer" else FEW
    expected = dealt_one_by_one(bet, typed_cards(cards), hits_soft_17=True)
    odds = bj.side_bet(bj.Game("H17", shoe_of(cards)), bet, exact=True)
    places = [*range(len(bet.lines)), None]
    assert list(odds.probabilities.values()) == [expected[place] for place in places]
    assert 0 < odds.hit_frequency < 1
    deals = sum(odds.ways.values())
    assert {name: Fraction(n, deals) for name, n in odds.ways.items()} == odds.probabilities


def test_figures_worked_by_hand():
    odds = bj.side_bet("8D", "perfect-pairs", ["25", 12.5, "13:2"], exact=True)
    assert list(odds.ways.values()) == [416 * n for n in (7, 8, 16, 384)]
    assert odds.ev == Fraction(175 + 100 + 104 - 384, 415) == -odds.house_edge
    assert odds.variance == Fraction(7 * 625 + 1250 + 676 + 384, 415) - odds.ev**2
    assert odds.hit_frequency == Fraction(31, 415)
    assert bj.side_bet("8D", "perfect-pairs", [25, 0, -1]).hit_frequency == pytest.approx(7 / 415)


@pytest.mark.parametrize(
    ("rules", "shoe", "chance"),
    [
        ("INF", None, Fraction(1, 52)),
        ("INF SPANISH", None, Fraction(1, 48)),
        ("2D SPANISH", None, Fraction(1, 95)),
        ("", bj.Shoe({"T": 5}), Fraction(1, 16)),
        ("SPANISH", bj.Shoe({"T": 5}), Fraction(1, 12)),
    ],
)
def test_the_suits_of_each_kind_of_shoe(rules, shoe, chance):
    odds = bj.side_bet(bj.Game(rules, shoe), "perfect-pairs", exact=True)
    assert odds.probabilities["perfect pair"] == chance


def test_a_card_of_unknown_suit_is_the_mean_of_those_that_it_could_be():
    def ev(gone):
        return bj.side_bet(bj.Game("", bj.Shoe.decks(2).without(gone)), "21+3", exact=True).ev

    assert ev("Ks T") == sum(ev(f"Ks {card}") * (2 - (card == "Ks")) for card in DECK[36:]) / 31


@pytest.mark.parametrize("name", ["lucky-ladies", "push-22"])
def test_a_counted_shoe_is_the_mean_of_the_shoes_with_its_count(name):
    cards = [card[0] for card in ["As", "2s", "2h", "6s", "7s", "8s", "9s", "Ts", "Th", "Td"]]
    shoe = bj.Shoe(Counter(cards))
    tags = dict(zip(RANKS, [-1, 1, 1, 1, 1, 1, 0, 0, 0, -1], strict=True))
    dealt = [two for two in combinations(cards, 2) if tags[two[0]] + tags[two[1]] == 0]
    evs = [bj.side_bet(bj.Game("", shoe.without(two)), name, exact=True).ev for two in dealt]
    game = bj.Game("", shoe.at_count("hi-lo", running=0, remaining=8))
    assert bj.side_bet(game, name, exact=True).ev == sum(evs) / len(evs)


@pytest.mark.parametrize("system", ["hi-lo", "halves"])
def test_the_fractions_of_a_counted_shoe_agree_with_the_engine(system):
    game = bj.Game("", bj.Shoe.decks(2).without("Qh").at_count(system, running=-3, remaining=70))
    exact, floats = (bj.side_bet(game, "push-22", exact=each) for each in (True, False))
    assert dict(floats.probabilities) == pytest.approx(dict(exact.probabilities), rel=1e-11)
    assert exact.ways is None


def test_fractions_that_would_take_too_long_are_refused():
    game = bj.Game("", bj.Shoe.decks(20).at_count("halves", running=0, remaining=200))
    with pytest.raises(bj.TooLargeError):
        bj.side_bet(game, "buster", exact=True)


@pytest.mark.parametrize("rules", ["2D H17", "INF S17", "1D S17 ACE1", "1D ACE11", "spanish21"])
def test_buster_agrees_with_the_dealers_odds_by_number_of_cards(rules):
    game, busts = bj.Game(rules), Counter()
    for up in RANKS:
        odds = game.dealer_by_cards(up)
        for (total, size), chance in odds.items():
            if total != "blackjack" and total > 21:
                busts[min(size, 8)] += chance * game.shoe[up] / sum(game.shoe.counts)
    lines = list(bj.side_bet(game, "buster").probabilities.values())
    assert lines[:5] == pytest.approx([busts[size] for size in range(8, 3, -1)], abs=1e-14)


@pytest.mark.parametrize("peeked", [False, True])
def test_the_dealers_odds_by_cards_sum_to_those_by_total(peeked):
    odds = bj.Game("1D").dealer_by_cards("A", seen="5 5", peeked=peeked)
    for total, chance in bj.RationalGame("1D").dealer("A", seen="5 5", peeked=peeked).items():
        assert sum(p for end, p in odds.items() if end[0] == total) == pytest.approx(float(chance))
    assert odds[20, 2] == pytest.approx(4 / (33 if peeked else 49))


def test_a_test_that_reads_a_variable_is_run_afresh():
    least = 21
    bet = bj.SideBet("high", "player", [("high", 1, lambda cards: cards.total >= least)])
    assert bj.side_bet("INF", bet, exact=True).hit_frequency == Fraction(8, 169)
    least = 0
    assert bj.side_bet("INF", bet).hit_frequency == 1


def own(test, cards="player", pay=1):
    return bj.SideBet("own", cards, [("line", pay, test)])


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: bj.side_bet("", "lucky"), "unknown side bet"),
        (lambda: bj.side_bet("", "21+3", [9]), "list of 5 pays"),
        (lambda: bj.side_bet("", "over-13", "9"), "list of 1 pays"),
        (lambda: bj.side_bet("", "over-13", [float("nan")]), "a pay is a number"),
        (lambda: bj.side_bet("", "over-13", [True]), "a pay is a number"),
        (lambda: bj.side_bet("", "over-13", [-2]), "a pay is a number"),
        (lambda: bj.side_bet("LEVEL SPL0 ND NDAS ENHC", "buster"), "depends on the player's"),
        (lambda: bj.side_bet("", own(lambda c: c.total)), "True or False"),
        (lambda: bj.side_bet("", own(lambda c: c.are("kq"))), "faces are written"),
        (lambda: bj.side_bet("", own(lambda c: not c.suits, "dealer")), "each card's suit"),
        (lambda: own(bool, "table"), "a side bet's cards"),
        (lambda: own("suited"), "a function of the cards"),
        (lambda: bj.SideBet("own", "player", []), "1 to 100 lines"),
        (lambda: bj.side_bet(bj.Game("", bj.Shoe({"2": 8})), "buster"), "run out"),
        (lambda: bj.side_bet(bj.Game("", bj.Shoe({"T": 3})), "lucky-ladies"), "run out"),
        (lambda: bj.side_bet_effects("INF", "21+3"), "infinite deck"),
        (lambda: bj.ev_many("", [bj.Shoe({"2": 8})], side_bet="buster"), r"shoes\[0\].*run out"),
        (lambda: bj.ev_many("", [], "basic", side_bet="buster"), "no strategy"),
        (lambda: bj.ev_many("", [], pays=[1]), "describes side_bet"),
    ],
)
def test_bad_input_is_refused(ask, message):
    with pytest.raises(bj.InputError, match=message):
        ask()


def test_results_can_be_pickled():
    odds = bj.side_bet("2D", "royal-match", [20, 3])
    assert pickle.loads(pickle.dumps(odds)) == odds


def test_effects_of_removal_average_to_nothing():
    game = bj.Game("", bj.Shoe.decks(1, spanish=True).without("Qh"))
    effects = bj.side_bet_effects(game, "royal-match")
    assert len(effects) == 47 and "Qh" not in effects and "K" not in effects
    assert sum(effects.values()) == pytest.approx(0, abs=1e-12)
    after = bj.side_bet(bj.Game("", game.shoe.without("Ks")), "royal-match")
    assert effects["K♠"] == pytest.approx(after.ev - effects.before)
    assert effects["Ks"] < 0 < effects["Kh"]


@pytest.mark.parametrize("name", ["lucky-ladies", "21+3", "push-22"])
def test_many_shoes_agree_with_one_at_a_time(name):
    counts = bj.random_shoes("2D", 4, 60, seed=1).array(RANKS)
    shoes = [bj.Shoe(row, RANKS) for row in counts.tolist()]
    shoes += [bj.Shoe.decks(2).without("Qh 5 K"), bj.Shoe.infinite()]
    full = bj.Shoe.decks(6)
    from_decks = [full.without(dict(zip(RANKS, full.counts - row, strict=True))) for row in counts]
    evs = [bj.side_bet(bj.Game("S17", shoe), name).ev for shoe in from_decks + shoes[4:]]
    np.testing.assert_allclose(bj.ev_many("S17", shoes, side_bet=name), evs, atol=1e-12)
    in_array = bj.ev_many("S17", counts, order=RANKS, side_bet=name)
    np.testing.assert_allclose(in_array, evs[:4], atol=1e-12)


def rows_of(ran):
    assert ran.status == 0, ran.stderr
    return list(csv.DictReader(io.StringIO(ran.stdout)))


def test_a_batch_has_the_decks_suits_wherever_its_shoes_fit_in_them(cli):
    rows = [[32] * 9 + [128], [33] + [32] * 8 + [128]]
    Path("shoes.csv").write_text("\n".join(",".join(map(str, row)) for row in [RANKS, *rows]))
    full, too_many = rows_of(
        cli("batch", "shoes.csv", "--rules", "8D", "--side-bet", "perfect-pairs")
    )
    assert float(full["ev_perfect-pairs"]) == pytest.approx(-17 / 415)
    assert full["given"].endswith("faces and suits from 8 decks")
    alone = bj.side_bet(bj.Game("", bj.Shoe(rows[1], RANKS)), "perfect-pairs")
    assert float(too_many["ev_perfect-pairs"]) == pytest.approx(alone.ev)
    assert too_many["given"].endswith("independent and even")


@pytest.mark.parametrize(
    ("counts", "options"), [("4," * 10 + "4,0,4", []), ("0," * 10 + "0,4,0", ["--removed"])]
)
def test_a_batch_keeps_the_faces_that_its_columns_count(counts, options, cli):
    Path("shoes.csv").write_text(f"{','.join(RANKS)},J,Q,K\n{counts}\n")
    ran = cli("batch", "shoes.csv", "--rules", "1D", "--side-bet", "royal-match", *options)
    assert float(rows_of(ran)[0]["ev_royal-match"]) == pytest.approx(3.5 * 11 / 47 - 1)


@pytest.mark.parametrize("name", ["royal-match", "lucky-ladies", "21+3", "push-22"])
def test_a_face_with_no_suit_is_the_mean_over_the_suits_that_it_may_have(name):
    def ev(cards):
        game = bj.Game("2D", bj.Shoe.decks(2).without(f"Qh T 5 {cards}"))
        return bj.side_bet(game, name, exact=True).ev

    queens = ["Qh", *["Qs", "Qd", "Qc"] * 2]
    assert 7 * 4 * ev("Q K") == sum(ev(f"{queen} K{suit}") for queen in queens for suit in "shdc")


@pytest.mark.parametrize(
    "text", ["1 deck less Q=4", "2 decks less Ks J Q=2 5 T", "A=4 T=4 J=4 Q=0 K=4 less T=2"]
)
def test_a_shoe_says_which_faces_it_lacks(text):
    assert str(bj.Shoe.parse(text)) == text


def test_named_faces_leave_a_side_bet_and_a_suited_bonus():
    no_queens = bj.Game("1D", bj.Shoe.decks(1).without("Q Q Q Q"))
    assert bj.side_bet(no_queens, "royal-match", exact=True).ev == Fraction(35 * 11, 470) - 1
    dealt = bj.sample_side_bet(no_queens, "royal-match", rounds=200_000, seed=1)
    assert dealt.probabilities["suited king and queen"] == 0
    assert dealt.ev == pytest.approx(3.5 * 11 / 47 - 1, abs=4 * dealt.stderr)
    with pytest.raises(bj.InputError, match="takes 1 of Q, but the shoe has 0"):
        no_queens.shoe.without("Q")

    shoe = bj.Shoe.decks(1).without("Ks J=4 Q=4 2=4 3=4 4=4 5=4 6=4 7=4 8=4 9=2 Ah Ad Ac")
    rules = "SPL0 PAYATTSUITED=9:1"
    engine, checker = (kind(rules, shoe) for kind in (bj.Game, bj.RationalGame))
    assert engine.hand("TT", "9").evs["hit"] == pytest.approx(checker.hand("TT", "9").evs["hit"])
    assert engine.ev() == pytest.approx(float(checker.ev()), abs=1e-12)


def test_the_command_gives_fractions_and_refuses_a_pay_with_a_comma_in_it(cli):
    rows = rows_of(cli("side-bet", "Perfect Pairs", "--rules", "8D", "--exact", "--format", "csv"))
    chances = [Fraction(row["probability_exact"].lstrip("'")) for row in rows]
    assert chances == [Fraction(n, 415) for n in (7, 8, 16, 384)]
    assert rows[0]["ev_exact"].endswith("-17/415")
    assert "thousands or decimals" in cli("side-bet", "royal-match", "--pays", "1,000 3").stderr


@pytest.mark.parametrize(
    ("name", "conditions"),
    [
        ("perfect-pairs", "same face and suited; same face and same color; same face"),
        ("under-13", "not hard total 13+"),
        ("top-3", "same face and suited; straight and suited; same face"),
        ("hot-3", "values 777; total 21 and suited; total 21; total 20; total 19"),
        ("push-22", "total 22 and suited; total 22 and same colour; total 22"),
        ("buster", "; ".join(f"bust and size {size}+" for size in range(8, 2, -1))),
        (
            "lucky-ladies",
            "faces QQ and hearts and dealer blackjack; has faces QQ and red and not diamonds and "
            "suited; values TT and same face and suited; total 20 and suited; "
            "has values T T or values 9A",
        ),
        (
            "match-the-dealer",
            "suited matches 2; suited matches 1 and unsuited matches 1; suited matches 1; "
            "unsuited matches 2; unsuited matches 1-2",
        ),
    ],
)
def test_a_file_can_say_what_a_named_bet_does(name, conditions, tmp_path):
    bet = NAMED_BETS[name]
    lines = zip(bet.lines, conditions.split("; "), strict=True)
    rows = [f"{line.name};{line.pay};{bet.cards};{when}" for line, when in lines]
    (path := tmp_path / "bet.csv").write_text("\n".join(["A title", "Line;Pay;Cards;When", *rows]))
    odds = bj.side_bet("2D", path)
    assert odds.probabilities == bj.side_bet("2D", name).probabilities
    assert pickle.loads(pickle.dumps(odds.bet)) == side_bet_of(path)


@pytest.mark.parametrize("pay", ["2.5", "2,5", "5:2", "5 to 2", "2.5 to 1", "2,5:1"])
def test_a_pay_in_a_file(pay, tmp_path):
    (path := tmp_path / "bet.csv").write_text(f"line;pay;cards;when\n# Note\na;{pay};player;any\n")
    assert bj.side_bet("1D", path).ev == 2.5


@pytest.mark.parametrize("pays", ["1,000", "1.000 2"])
def test_thousands_in_pays_are_not_misread(cli, pays):
    assert cli("side-bet", "royal-match", "--pays", pays).status == 2


@pytest.mark.parametrize("cards", ["player+up", "dealer"])
def test_the_up_card_in_a_file(cards, tmp_path):
    (path := tmp_path / "bet.csv").write_text(f"line,pay,cards,when\nLow,1,{cards},up 2-6\n")
    assert bj.side_bet("1D", path, exact=True).hit_frequency == Fraction(5, 13)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("", "is not a pay table"),
        ("a,1,player,__import__('os')", "line 2: .* is not a condition"),
        ("a,1,player,suited and total 20 or total 21", "mixes 'and' with 'or'"),
        ("a,1,player,total 21-17", "total takes a number"),
        ("a,1,player,values KQ", "T is any ten-value card"),
        ("a,1,dealer,trips", "needs a bet on three cards"),
        ("a,1,player,up 6", r"needs the cards player\+up"),
        ("a,1,player+up,up A-6", "range within 2-T"),
        ("a,10 in 1,player,any", "a pay is a number"),
        ("a,1.000,player,any", "thousands or decimals"),
        ('a,"1,000 to 1",player,any', "thousands or decimals"),
        ("# of sevens,5,player,has values 7\nb,1,player,any", "a line or a remark"),
        ("a,1,player,faces K,Q", "more cells than headings"),
        ("a,,player,any", "under 'pay' is empty"),
        ("a,1,,any", "cards is one of"),
        ("a,1,player,any\nb,1,dealer,any", "line 3: every line is settled on the same cards"),
        ("a,1,player,suited\na,1,,any", "two lines are named 'a'"),
    ],
)
def test_a_bad_file_is_refused(rows, message, tmp_path):
    (path := tmp_path / "bet.csv").write_text(f"line,pay,cards,when\n{rows}\n")
    with pytest.raises(bj.InputError, match=f"bet.csv.*{message}"):
        bj.side_bet("", path)


def test_a_line_above_the_headings_is_not_taken_for_a_title(tmp_path):
    path, table = tmp_path / "sorted.csv", "line,pay,cards,when\nsuited,2,player,suited\n"
    path.write_text(f"Pay table,2,,\n{table}")
    assert bj.side_bet("1D", path, exact=True).ev == 3 * Fraction(12, 51) - 1
    path.write_text(f"a pair,11,,same face\n{table}")
    with pytest.raises(bj.InputError, match=r"line 1: .* above the headings"):
        bj.side_bet("1D", path)


@pytest.mark.parametrize("cards", ["player", "player+up", "dealer"])
def test_a_pay_table_in_a_designers_own_words(cards, tmp_path):
    path = tmp_path / "natural.csv"
    path.write_text(f"Outcome,Payout,Cards,Condition\nNatural,20 for 1,{cards},blackjack\n")
    odds = bj.side_bet("1D", path, exact=True)
    assert odds.ev == 20 * Fraction(2 * 4 * 16, 52 * 51) - 1


def test_a_pair_is_of_the_players_two_cards(tmp_path):
    path = tmp_path / "twins.csv"
    path.write_text("line,pay,cards,when,event\nTwins,11,player,pair,launch\n")
    assert bj.side_bet("1D", path, exact=True).probabilities["Twins"] == Fraction(3, 51)
    path.write_text("line,pay,cards,when\nTwins,11,player+up,pair\n")
    with pytest.raises(bj.InputError, match="which two"):
        bj.side_bet("1D", path)


def test_a_pay_table_may_name_poker_hands(tmp_path):
    pays = {"trips and flush": 100, "straight flush": 40, "three of a kind": 30, "straight": 10}
    rows = [f"{when},{pay},player+up,{when}" for when, pay in (pays | {"flush": 5}).items()]
    (path := tmp_path / "poker.csv").write_text("\n".join(["line,pay,cards,when", *rows]))
    assert bj.side_bet("8D", path, exact=True).ev == bj.side_bet("8D", "21+3", exact=True).ev
