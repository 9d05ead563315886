"""Each named side bet, over a full analysis of the classic game."""

import pytest
from jobs import RULES, full_analysis

import bjmath as bj
from bjmath.analysis.side_bets.scoring import _named_scores
from bjmath.model.side_bets import NAMED_BETS

SHOE = bj.Shoe.decks(6).without("Ks Qh 7d 7c 5 A")


@pytest.mark.parametrize("name", NAMED_BETS)
def test_side_bet(name, ratio, stopwatch, figure):
    """A bet is scored once, for all shoes. Nothing that depends on the shoe is kept."""
    bet = stopwatch(lambda: bj.side_bet(bj.Game(RULES, SHOE), name).ev, calls=5)
    classic = stopwatch(full_analysis, calls=20)
    classic()
    _named_scores.cache_clear()
    first_call = stopwatch(lambda: bj.side_bet(RULES, name))()
    figure(f"{name}, over the classic game", ratio(bet, classic, turns=5), "", "under 10")
    figure(f"{name}, the first call in a process", 1000 * first_call, "ms")
