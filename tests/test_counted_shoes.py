"""A shoe known by its count, against every shoe that has that count."""

from collections import Counter
from itertools import combinations_with_replacement
from math import comb, prod

import pytest
import strategies as some

import bjmath as bj
from bjmath.model.cards import RANKS
from bjmath.model.counts import System
from bjmath.model.errors import InputError, OutOfCardsError

TEN_TAGS = "A-T: -4 1 2 3 5 4 0 -1 -2 -3"
EXACT = {"abs": 1e-11}
CHART = bj.Game("6D H17 DAS LS").chart()


def every_shoe(shoe, system, running, dealt):
    """Each shoe that can be left, and the ways of dealing it."""
    tags = dict(zip(RANKS, System.of(system).tags, strict=True))
    for cards in combinations_with_replacement([rank for rank in RANKS if shoe[rank]], dealt):
        ways = prod(comb(shoe[rank], n) for rank, n in Counter(cards).items())
        if ways and sum(map(tags.get, cards)) == running:
            yield shoe.without("".join(cards)), ways


def chance_of(cards, shoe):
    """That these cards come next, in this order."""
    return prod(
        max(shoe[card] - cards[:n].count(card), 0) / (shoe.size - n) for n, card in enumerate(cards)
    )


def average(games, figures, seen="", peeked=False):
    """Cards that are seen, and a peek at the last of them, make some shoes likelier."""
    sums, total = Counter(), 0
    for game, ways in games:
        weight = ways * chance_of(seen, game.shoe)
        if peeked and seen[-1] in "AT":
            weight -= ways * chance_of(seen + {"A": "T", "T": "A"}[seen[-1]], game.shoe)
        if weight:
            total += weight
            sums.update({key: weight * value for key, value in figures(game).items()})
    return {key: value / total for key, value in sums.items()}


def both_ways(rules, shoe, system, running, dealt):
    shoe = bj.Shoe.parse(shoe)
    counted = shoe.at_count(system, running=running, remaining=shoe.size - dealt)
    games = [(bj.Game(rules, each), n) for each, n in every_shoe(shoe, system, running, dealt)]
    assert len(games) > 1
    return bj.Game(rules, counted), games


def round_figures(game, chart):
    ev = game.ev(chart)
    return {"ev": ev, "mean square": bj.variance(game, chart) + ev**2}


def assert_same_hand(counted, games, hand, up, chart):
    def evs(game):
        return game.hand(hand, up, chart).evs

    expected = average(games, evs, hand + up, peeked=counted.rules.hole_card == "PEEK")
    assert dict(evs(counted)) == pytest.approx(expected, **EXACT)


FIVE_RANKS = "A=5 5=6 7=4 8=7 T=14"
CASES = [
    ("H17 DAS LS SPL3 RSA", FIVE_RANKS, "hi-lo", 1, 3),
    ("S17 SPL2", FIVE_RANKS, "omega-ii", -1, 4),
    ("S17 SPLINF RSA HSA", "A=6 6=7 7=7 8=7 9=7 T=12", "hi-lo", -1, 2),
    ("S17 ENHC D9 NDAS", FIVE_RANKS, "halves", 0.5, 4),
    ("H17 OBO LS SPL4 6:5", FIVE_RANKS, "ko", 1, 3),
    ("H17 CHARLIE5 DSA HSA", FIVE_RANKS, "zen", -2, 4),
]


@pytest.fixture(scope="module", params=CASES, ids=lambda case: case[0])
def case(request):
    return both_ways(*request.param)


@pytest.mark.parametrize("peeked", [False, True])
@pytest.mark.parametrize("up", "A8T")
def test_dealer(case, up, peeked):
    def odds(game):
        return game.dealer(up, seen="T8", peeked=peeked)

    counted, games = case
    expected = average(games, odds, "T8" + up, peeked)
    assert dict(odds(counted)) == pytest.approx(expected, **EXACT)


def test_insurance(case):
    counted, games = case
    expected = average(games, lambda game: {"ev": game.insurance("T8")}, "T8A")
    assert counted.insurance("T8") == pytest.approx(expected["ev"], **EXACT)


@pytest.mark.parametrize("chart", [CHART, some.random_chart(1)], ids=["basic", "random"])
def test_hands_and_rounds_under_a_fixed_chart(case, chart):
    counted, games = case
    for hand, up in [("88", "T"), ("AA", "8"), ("TT", "A"), ("A8", "A"), ("A8A", "T")]:
        assert_same_hand(counted, games, hand, up, chart)
    expected = average(games, lambda game: round_figures(game, chart))
    assert round_figures(counted, chart) == pytest.approx(expected, **EXACT)


def test_ten_distinct_tags_on_a_whole_deck():
    counted, games = both_ways("S17 SPL2", "1D", TEN_TAGS, 1, 2)
    assert_same_hand(counted, games, "88", "T", CHART)
    expected = average(games, lambda game: {"ev": game.ev(CHART)})
    assert counted.ev(CHART) == pytest.approx(expected["ev"], **EXACT)


def test_unlimited_splits_of_tens_from_six_decks():
    assert_same_hand(*both_ways("S17 SPLINF", "6D", "hi-lo", 2, 2), "TT", "6", CHART)


def test_cards_removed_after_the_count_were_not_among_the_counted():
    counted, games = both_ways("H17", FIVE_RANKS, "hi-lo", -1, 4)
    expected = average(
        games, lambda game: {"ev": bj.Game("H17", game.shoe.without("55A")).ev(CHART)}, "55A"
    )
    less = bj.Game("H17", counted.shoe.without("55A"))
    assert less.ev(CHART) == pytest.approx(expected["ev"], **EXACT)


def test_a_split_is_left_out_just_where_some_shoe_can_run_out():
    offered = []
    for dealt in range(8, 15):
        counted, games = both_ways("S17 SPL1 NDAS", "6=3 8=5 9=4 T=8", "hi-lo", -3, dealt)
        possible = [game for game, _ in games if chance_of("889", game.shoe)]
        everywhere = all("split" in game.hand("88", "9", CHART).evs for game in possible)
        assert ("split" in counted.hand("88", "9", CHART).evs) == everywhere
        if everywhere:
            assert_same_hand(counted, games, "88", "9", CHART)
        offered.append(everywhere)
    assert offered[0] and not offered[-1]


def test_a_round_that_must_run_out_is_refused():
    with pytest.raises(OutOfCardsError):
        bj.Game("S17", bj.Shoe.decks(1).at_count("hi-lo", running=0, remaining=5)).ev()


@pytest.mark.parametrize("rules", ["S17", "S17 CDP1"])
def test_knowing_the_count_is_worth_less_than_knowing_the_shoe(rules):
    counted, games = both_ways(rules, FIVE_RANKS, "hi-lo", -1, 4)
    knowing_all = average(games, lambda game: {"ev": game.ev()})["ev"]
    assert counted.ev(CHART) < counted.ev() < knowing_all


@pytest.mark.parametrize("rules", ["H17 LS", "S17 CDP1 RSA"])
def test_a_count_that_names_the_cards_is_that_shoe(rules):
    fives = "A-T: 0 0 0 0 1 0 0 0 0 0"
    counted = bj.Game(rules, bj.Shoe.decks(1).at_count(fives, running=3, remaining=49))
    plain = bj.Game(rules, bj.Shoe.decks(1).without("555"))
    assert counted.ev() == pytest.approx(plain.ev(), **EXACT)
    assert counted.chart().codes == plain.chart().codes


def test_the_counts_at_one_depth_average_to_the_full_shoe():
    shoe, dealt = bj.Shoe.parse("A=20 5=30 8=24 T=70"), 70
    ways = Counter()
    for low in range(31):
        for high in range(dealt - low + 1):
            ways[low - high] += comb(30, low) * comb(90, high) * comb(24, dealt - low - high)
    ev = sum(
        n * bj.Game("S17", shoe.at_count("hi-lo", running=running, remaining=74)).ev(CHART)
        for running, n in (+ways).items()
    )
    assert ev / ways.total() == pytest.approx(bj.Game("S17", shoe).ev(CHART), **EXACT)


@pytest.mark.parametrize("system", ["hi-lo", "halves", TEN_TAGS])
def test_a_counted_shoe_reads_its_own_text(system):
    shoe = bj.Shoe.decks(2).at_count(system, running=-3, remaining=60).without("5A")
    assert bj.Shoe.parse(str(shoe)) == shoe


@pytest.mark.parametrize(
    ("running", "remaining"),
    [(21, 20), (3, 50), (1, 52), (0.5, 26), (0, 53), (0, 0), (float("nan"), 26)],
)
def test_an_impossible_count_is_refused(running, remaining):
    with pytest.raises(InputError, match="remaining"):
        bj.Shoe.decks(1).at_count("hi-lo", running=running, remaining=remaining)


def test_a_count_that_is_text_is_refused():
    with pytest.raises(InputError, match="count is a number"):
        bj.Shoe.decks(1).at_count("hi-lo", running="1", remaining=26)


def test_cards_that_the_count_rules_out_are_refused():
    no_low_cards = bj.Shoe.decks(1).at_count("hi-lo", running=20, remaining=32)
    with pytest.raises(InputError, match="cannot be left"):
        bj.Game("S17", no_low_cards).hand("T6", "T")
