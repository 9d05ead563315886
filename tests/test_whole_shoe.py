"""The model of a shoe that is dealt to a cut card, against simulations and exact figures."""

import json
import math

import numpy as np
import pytest

import bjmath as bj
from bjmath.engine.shoes.count_odds import TagGroups, chances_by_depth
from bjmath.engine.whole_shoe.nodes import Nodes
from bjmath.model.errors import InputError

RAMP = "1=1 2=2 3=4 4=8"


# From bjmath's simulator, with 3, 1.5 and 0.5 billion rounds of Hi-Lo and basic strategy.
@pytest.mark.parametrize(
    ("rules", "cut_card", "seats", "win_rate", "stderr", "within", "average_bet"),
    [
        ("6D S17 DAS LS", 234, 1, 0.007765, 0.000046, 0.01, 1.545027),
        ("1D H17 NDAS", 26, 1, 0.024005, 0.000094, 0.02, 2.150601),
        ("2D H17 DAS", 62, 3, 0.01341, 0.000108, 0.01, 1.874871),
    ],
)
def test_long_simulations(rules, cut_card, seats, win_rate, stderr, within, average_bet):
    worth = bj.edge_by_count(rules, cut_card=cut_card, seats=seats).ramp(RAMP)
    assert worth.win_rate == pytest.approx(win_rate, abs=within * win_rate + stderr)
    assert worth.average_bet == pytest.approx(average_bet, rel=0.002)


# From Hugues Hoppe's simulations, at github.com/hhoppe/blackjack.
@pytest.mark.parametrize(
    ("decks", "cut_card", "cost"), [(1, 24, 0.001107), (1, 26, 0.001384), (6, 234, 0.000263)]
)
def test_the_cut_card_effect(decks, cut_card, cost):
    game = bj.Game(f"{decks}D H17 DAS LS")
    assert game.ev("basic") - game.ev("basic", cut_card=cut_card) == pytest.approx(cost, rel=0.04)


@pytest.mark.parametrize("strategy", ["basic", "composition", "mimic"])
def test_a_cut_card_inside_the_first_round_changes_nothing(strategy):
    game = bj.Game("1D SPL1")
    assert game.ev(strategy, cut_card=8, seats=3) == pytest.approx(game.ev(strategy), abs=1e-9)


@pytest.mark.parametrize("rules", ["S17 SPL2", "S17 SPL2 ENHC"])
def test_the_model_is_exact_where_the_count_tells_every_card(rules):
    game = bj.Game(rules, bj.Shoe.parse("6=30 T=30"))
    edge = bj.edge_by_count(game, cut_card=22, seats=2)
    run = bj.simulate(game, 2 * 10**6, "basic", 1, cut_card=22, seats=2, system="hi-lo", ramp="0=1")
    played = {row["count"]: row["frequency"] for row in run.by_count.records}
    for row in list(edge)[1:-1]:
        assert row.frequency == pytest.approx(played.get(row.count, 0), abs=0.001)


def test_shoes_between_the_nodes_are_close_to_exact():
    game, chances = (
        bj.Game("2D S17 SPL0"),
        chances_by_depth(TagGroups((40, 24, 40), (-1, 0, 1)), 70),
    )
    chart, running = game.chart(), np.arange(-40, 41)

    def exact(depth, column):
        shoe = game.shoe.at_count("hi-lo", running=int(running[column]), remaining=104 - depth)
        return bj.Game(game.rules, shoe).ev(chart)

    nodes = Nodes(chances, -running, 104)
    evs = nodes.spread(np.array([exact(*node) for node in nodes.all]))
    for depth, count in [(10, 3), (30, -6), (45, 5), (60, 1)]:
        assert evs[depth, 40 + count] == pytest.approx(exact(depth, 40 + count), abs=5e-5)


def test_the_edge_with_a_cut_card_is_labelled_as_modelled(cli):
    asked = ("--rules", "1D SPL0", "--strategy", "basic", "--cut-card", 20, "--seats", 2)
    [row] = json.loads(cli("edge", *asked, "--format=json").stdout)["results"][0]["records"]
    assert row["ev"] == bj.Game("1D SPL0").ev("basic", cut_card=20, seats=2)
    assert row["given"] == "modelled for a cut card at 20, 2 seats"
    assert cli("edge", *asked, "--by-up").status == cli("edge", "--seats", 2).status == 2


def test_a_side_bet_by_count_is_close_to_dealing_it():
    """Over 13 on a seat's first two cards, in the rounds of a table that is dealt card by card."""
    game, tags = bj.Game("S17 SPL0", bj.Shoe.parse("A=10 7=10 T=20")), "A=1 7=0 T=-1 2-6=0 8-9=0"
    edge = bj.edge_by_count(game, tags, cut_card=20, side_bet="over-13")
    table, exact = bj.Table(game, "basic", seed=1, cut_card=20), []
    for _ in range(3000):
        shoe = table.shoe
        sevens_and_tens = shoe["7"] + shoe["T"]
        exact.append(2 * math.perm(sevens_and_tens, 2) / math.perm(int(shoe.size), 2) - 1)
        table.play_round()
    assert edge.ramp({0: 1}).win_rate == pytest.approx(np.mean(exact), abs=0.012)
    assert all(row.variance == pytest.approx(1 - row.ev**2) for row in edge)
    assert edge[5].ev > edge[-5].ev + 0.1


def test_a_saved_table_prices_any_ramp(cli, tmp_path):
    game = ("--rules", "1D SPL0", "--system", "ko from -4", "--penetration", 0.3)
    assert cli("count", "edge", *game, "--save", "edge.json").status == 0
    assert bj.EdgeByCount.read("edge.json") == bj.edge_by_count(
        "1D SPL0", "ko from -4", penetration=0.3
    )
    asked = ("count", "bets", "--ramp", "-4=1 0=5", "--format=csv")
    assert cli(*asked, "--edge", "edge.json").stdout == cli(*asked, *game).stdout != ""
    assert "leave those out" in cli(*asked, "--edge", "edge.json", *game).stderr

    text = (tmp_path / "edge.json").read_text(encoding="utf-8")
    for old, new, message in [
        ('"format_version": 1', '"format_version": 2', "upgrade"),
        ('"count": 0', '"count": 1', "must rise"),
        ('"frequency": 0.', '"frequency": 1.', "add up"),
        ('"variance": ', '"variance": -', "negative"),
        ('"floor"', '"round"', "differ"),
        ('"ev"', '"edge"', "not JSON as"),
    ]:
        (tmp_path / "bad.json").write_text(text.replace(old, new, 1), encoding="utf-8")
        with pytest.raises(InputError, match=message):
            bj.EdgeByCount.read("bad.json")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bj.Game("1D").ev(cut_card=40), "must leave 13 cards"),
        (lambda: bj.Game("1D").ev(cut_card=30, seats=7), "must leave 24 cards"),
        (lambda: bj.Game("1D").ev(cut_card=0.5), "cut card"),
        (lambda: bj.Game("1D").ev(seats=8), "seats"),
        (lambda: bj.Game("INF").ev(cut_card=9), "known shoe"),
        (lambda: bj.Game("switch").ev(cut_card=99), "SWITCH"),
        (lambda: bj.edge_by_count("1D", seats=0), "seats"),
        (lambda: bj.edge_by_count("1D", cut_card=9, penetration=0.5), "not both"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()
