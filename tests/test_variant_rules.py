"""The rules of the casino's variants, one at a time."""

import pytest

import bjmath as bj


def test_dan_doubles_three_cards_as_it_would_two_of_that_total():
    game = bj.Game("INF DAN D10")
    assert game.hand("2 4 5", "6").evs["double"] == pytest.approx(
        game.hand("6 5", "6").evs["double"]
    )
    assert "double" not in game.hand("2 3 4", "6").evs
    assert game.ev() > bj.Game("INF D10").ev()


def test_san_surrenders_a_drawn_sixteen():
    assert bj.Game("INF LS SAN").hand("T 2 4", "T").best == "surrender"
    assert "surrender" not in bj.Game("INF LS").hand("T 2 4", "T").evs


@pytest.mark.parametrize(("rules", "cause"), [("SAN", "add LS"), ("DAN ND", "ND forbids")])
def test_rules_that_clash_are_refused(rules, cause):
    with pytest.raises(bj.InputError, match=cause):
        bj.Rules.parse(rules)


def test_an_exposed_dealer_who_stands_needs_no_cards():
    play = bj.Game("EXPOSED", bj.Shoe.parse("2=2 T=2")).hand("22", "TT")
    assert play.evs == {"stand": -1}


def test_a_split_that_the_rules_forbid_is_refused():
    with pytest.raises(bj.InputError, match="no split hand"):
        bj.Game("ACE11").hand("AT", "T", split=True)
