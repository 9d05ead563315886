"""What must hold of the engine's figures, whatever they are."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, permutations

import pytest
import strategies as some
from hypothesis import given, settings
from hypothesis import strategies as st

from bjmath import Game, InputError, OutOfCardsError, Shoe
from bjmath.model.cards import UP_CARDS
from bjmath.model.chart.layout import PLACES


def exactly(expected):
    return pytest.approx(expected, abs=1e-12)


@settings(max_examples=50)
@given(some.rules(), some.ample_shoes(), st.integers(1, 10), st.booleans(), st.integers(2, 21))
def test_dealer_odds_sum_to_one(rules, shoe, up, peeked, player_total):
    odds = Game(rules, shoe).dealer(up, peeked=peeked, player_total=player_total)
    assert sum(odds.values()) == exactly(1)
    assert min(odds.values()) >= 0
    assert not (peeked and odds["blackjack"])


def test_seen_cards_are_removed_cards():
    removed = Game("H17", Shoe.decks(1).without("T6"))
    assert dict(Game("1D H17").dealer("A", seen="T6")) == exactly(dict(removed.dealer("A")))


def test_an_ace_counts_eleven_until_that_would_bust():
    game = Game("S17", Shoe({"A": 20}))
    assert game.dealer("A")[17] == exactly(1)
    assert game.dealer_from(12)[17] == exactly(1)
    assert Game("H17", game.shoe).dealer("A")[18] == exactly(1)


def test_card_order_does_not_matter():
    game = Game("1D H17")
    plays = [game.hand(cards, "T") for cards in permutations("A25")]
    odds = [dict(game.dealer(cards, seen=cards[::-1])) for cards in permutations("A23")]
    assert all(play.evs == plays[0].evs for play in plays)
    assert all(each == odds[0] for each in odds)


@pytest.mark.parametrize("rules", ["H17 LS RSA", "S17 ENHC ES10 CHARLIE6", "spectrum"])
def test_many_decks_tend_to_the_infinite_deck(rules):
    limit = Game(f"{rules} INF").ev()
    scaled = [(Game(f"{rules} {decks}D").ev() - limit) * decks for decks in (10**3, 10**6)]
    assert abs(scaled[0]) > 1e-4
    assert scaled[1] == pytest.approx(scaled[0], rel=0.01)


@pytest.mark.parametrize("decks", ["6D", "INF"])
def test_more_splits_tend_to_no_limit(decks):
    def split(limit):
        return Game(f"{decks} SPL{limit}").hand("88", "6").evs["split"]

    gaps = [split("INF") - split(limit) for limit in (1, 2, 3, 6)]
    assert all(wider > narrower > 0 for wider, narrower in pairwise(gaps))
    assert split(60) == exactly(split("INF"))


def test_endless_ten_splits_can_empty_six_decks(capfd):
    game = Game("6D SPLINF")
    tens = game.hand("TT", "9")
    assert "as more could empty the shoe" in tens.context.given
    assert tens.evs["split"] == pytest.approx(Game("6D SPL60").hand("TT", "9").evs["split"])
    assert "could empty" not in game.hand("TT", "6").context.given
    assert capfd.readouterr().out == ""


def test_a_shoe_too_small_for_a_round():
    game = Game("", Shoe({"2": 5}))
    for question in (game.ev, game.chart, lambda: game.dealer("2"), lambda: game.hand("22", "2")):
        with pytest.raises(OutOfCardsError, match="add cards"):
            question()


@pytest.mark.parametrize("better", ["S17", "LS", "RSA", "HSA", "2:1", "CHARLIE6", "TIEWIN", "CDP1"])
def test_rules_that_help_the_player(better):
    assert Game(f"1D {better}").ev() > Game("1D").ev()


def test_obo_is_worth_what_a_peek_is():
    assert Game("2D OBO LS").ev() == exactly(Game("2D PEEK LS").ev())


@pytest.mark.parametrize(
    "better", ["DAN", "RD1", "RESCUE", "FREEDOUBLE", "FREESPLIT", "EXPOSED", "BONUS21"]
)
def test_variant_rules_that_help_the_player(better):
    assert Game(f"INF {better}").ev() > Game("INF").ev()


@pytest.mark.parametrize("worse", ["SPANISH", "PUSH22", "NBAS"])
def test_variant_rules_that_hurt_the_player(worse):
    assert Game(f"INF BONUS21 {worse}").ev() < Game("INF BONUS21").ev()


def test_obbo_takes_more_than_obo_and_less_than_enhc():
    assert Game("2D ENHC").ev() < Game("2D OBBO").ev() < Game("2D OBO").ev()


@settings(max_examples=20)
@given(some.variant_rules(decks=None, splits=0), st.data())
def test_without_splits_no_chart_beats_the_composition_strategy(rules, data):
    game = Game(rules)
    assert game.ev(data.draw(some.charts(rules))) <= game.ev() + 1e-12


@settings(max_examples=20)
@given(some.variant_rules(switch=True, splits=1), some.ample_shoes(), st.permutations("23456789T"))
def test_switching_gives_the_hands_that_could_have_been_dealt(rules, shoe, ranks):
    # With no ace among the cards, neither deal is a blackjack.
    game, (a, b, c, d, up, *_) = Game(rules, shoe), ranks
    dealt, swapped = game.switch([a, b], [c, d], up).evs, game.switch([a, d], [c, b], up).evs
    assert (dealt["keep"], dealt["switch"]) == exactly((swapped["switch"], swapped["keep"]))


def test_the_edge_by_up_card_adds_up():
    edge = Game("2D LS").edge("basic")
    assert sum(edge.up_chances[up] * edge.by_up[up] for up in UP_CARDS) == exactly(edge.ev)


def test_insurance():
    game = Game("1D")
    assert game.insurance("T6") == exactly(3 * 15 / 49 - 1)
    assert game.hand("T6", "A").insurance == exactly(3 * 15 / 49 - 1)
    assert game.hand("T6", "T").insurance is None


@pytest.mark.parametrize("rules", ["1D H17 LS", "6D S17 ENHC ES10 D9"])
def test_chart_cells_take_their_best_action(rules):
    chart = Game(rules).chart()
    for cell in (chart.cell(*place) for place in PLACES):
        if cell.action not in ("stand", "hit") or len(cell.evs) == 2:
            rival = max(ev for action, ev in cell.evs.items() if action != cell.action)
            assert cell.margin == exactly(cell.evs[cell.action] - rival)


def test_a_pairs_cell_is_that_hand():
    game = Game("2D H17 LS")
    for up in UP_CARDS:
        cell, play = game.chart().cell("pair 8", up), game.hand("88", up, "basic")
        assert dict(cell.evs) == exactly(dict(play.evs))
        assert (cell.action, cell.margin) == (play.best, exactly(play.margin))


def test_changing_a_cell_costs():
    game = Game("1D H17 SPL0")
    changes = {("hard 12", "3"): "S", ("hard 16", "T"): "S", ("soft 18", "2"): "Ds"}
    for place, code in changes.items():
        other = code if game.chart()[place] != code else "H"
        assert game.ev(game.chart().changed({place: other})) < game.ev("basic")


def test_exceptions_account_for_the_whole_gain():
    game = Game("1D S17 SPL0")
    rows = game.exceptions().to_records()
    assert sum(row["worth"] for row in rows) == exactly(game.ev() - game.ev("basic"))
    assert ("T+2", "4", "hit") in [(row["hand"], row["up"], row["best"]) for row in rows]
    for row in rows[:20]:
        play = game.hand(row["hand"], row["up"])
        assert play.best == row["best"]
        assert row["gain"] == exactly(play.evs[play.best] - play.evs[row["chart"]])


def test_the_infinite_deck_has_no_exceptions():
    assert Game("INF LS").exceptions().to_records() == []


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda game: game.hand("T", "6"), "at least two cards"),
        (lambda game: game.hand("TT5", "6"), "bust"),
        (lambda game: game.hand("AAAA", "A"), "the shoe has 4"),
        (lambda game: game.hand("T6", "T6"), "one card"),
        (lambda game: game.dealer(""), "up-card"),
        (lambda game: game.dealer("AT", peeked=True), "must have blackjack"),
        (lambda game: game.dealer_from(22), "from 2 to 21"),
        (lambda game: game.dealer_from(10, soft=True), "from 11 to 21"),
        (lambda game: game.ev("best"), "not a strategy"),
        (lambda game: game.chart()["hard 3", "T"], "no row"),
        (lambda _: Game("spectrum").dealer("6"), "player_total"),
        (lambda _: Game("spectrum").ev("mimic"), "mimicked"),
        (lambda _: Game("H17", {"A": 4}), "must be a Shoe"),
    ],
)
def test_bad_questions(ask, cause):
    with pytest.raises(InputError, match=cause):
        ask(Game("1D"))


def test_threads_share_a_game():
    # More strategies than a game keeps, so that threads evict each other's work.
    strategies = ["composition", "basic", "mimic", *map(some.random_chart, range(3))]

    def ask(game, strategy):
        return game.hand("88", "T", strategy).evs, game.ev(strategy)

    shared = Game("2D LS")
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(ask, [shared] * 12, strategies * 2))
    alone = Game("2D LS")
    assert together == [ask(alone, strategy) for strategy in strategies] * 2


def test_games_and_results_pickle():
    game = Game("2D LS")
    for value in (game, game.dealer("6"), game.hand("T6", "T"), game.edge(), game.chart()):
        assert pickle.loads(pickle.dumps(value)) == value
