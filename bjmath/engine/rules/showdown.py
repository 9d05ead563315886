"""What a hand that stands is paid against each of the dealer's final totals.

A *rate* is the net win for each unit bet. The distinct rates of a game are its *verdicts*: most
games have only won, pushed and lost, beside a dealer's natural.
"""

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bjmath.engine.graph.states import ANY_VERDICT, LOST, NATURAL, PUSHED, WON
from bjmath.engine.rules.dealer import ANY_TARGET, FIRST_FINISH, NATURAL_OUTCOME, Finish
from bjmath.model.rules import Rules

BUST_TOTAL = 22
"""Stands for every total of the player over 21."""
_HIGHEST_BUST = 26
_USUAL_VERDICTS = {Fraction(1): WON, Fraction(0): PUSHED, Fraction(-1): LOST}
VERDICTS_AT_ONCE = 4
"""How many verdicts the dealer's kernel writes together."""


class Showdown(NamedTuple):
    """A game's table of pays, as verdicts."""

    finishes: tuple[Finish, ...]
    """The dealer's final totals that have to be told apart."""
    verdict_of: np.ndarray
    """verdict_of[player's total, dealer's outcome]"""
    other_rates: tuple[Fraction, ...]
    """The rates of the verdicts after the usual four. They fill a multiple of four verdicts."""
    coefficients: np.ndarray
    """coefficients[player's total, dealer's outcome, verdict] turn the weights of the outcomes into
    those of the verdicts."""


def rate_of(rules: Rules, player_total: int, dealer_total: int) -> Fraction:
    """What an ordinary hand that stands wins for each unit bet."""
    if dealer_total > 21:
        return Fraction(0 if dealer_total == 22 and rules.push_22 else 1)
    if player_total == dealer_total:
        return Fraction({"TIEPUSH": 0, "TIELOSE": -1, "TIEWIN": 1}[rules.ties])
    return Fraction(1 if player_total > dealer_total else -1)


@lru_cache(maxsize=64)
def showdown_of(rules: Rules) -> Showdown:
    """The verdicts of a game."""
    totals = range(BUST_TOTAL)

    def column(dealer_total: int) -> tuple[Fraction, ...]:
        return tuple(rate_of(rules, total, dealer_total) for total in totals)

    # The busts that pay as most do are never summed, but taken as what the other outcomes leave.
    busts = {total: column(total) for total in range(22, _HIGHEST_BUST + 1)}
    usual_bust = max(busts.values(), key=list(busts.values()).count)
    told_apart = [*range(22), *(total for total in busts if busts[total] != usual_bust)]
    if rules.dealer_chases_player:
        finishes = [Finish(aim, total) for aim in range(2, 22) for total in told_apart[aim:]]
    else:
        finishes = [Finish(ANY_TARGET, total) for total in told_apart[17:]]

    verdicts = dict(_USUAL_VERDICTS)

    def verdict(rate: Fraction) -> int:
        return verdicts.setdefault(rate, len(verdicts) + 1)

    verdict_of = np.full((BUST_TOTAL + 1, FIRST_FINISH + len(finishes)), WON)
    verdict_of[totals] = np.c_[list(map(verdict, usual_bust))]
    verdict_of[:, NATURAL_OUTCOME] = NATURAL
    for outcome, (target, dealer_total) in enumerate(finishes, FIRST_FINISH):
        # A finish against another total than the hand's own is left as a bust, which needs no sum.
        for total in totals if target == ANY_TARGET else [target]:
            verdict_of[total, outcome] = verdict(rate_of(rules, total, dealer_total))
    other_rates = list(verdicts)[len(_USUAL_VERDICTS) :]
    other_rates += [Fraction(-1)] * (-len(other_rates) % VERDICTS_AT_ONCE)
    coefficients = _coefficients(verdict_of, LOST + 1 + len(other_rates))
    return Showdown(tuple(finishes), verdict_of, tuple(other_rates), coefficients)


def _coefficients(verdict_of: np.ndarray, n_verdicts: int) -> np.ndarray:
    is_verdict = 1.0 * (verdict_of[:, :, None] == np.arange(n_verdicts))
    is_verdict[:, :, ANY_VERDICT] = 1
    # The first sum takes in every outcome, so the others count only where they differ from a bust.
    is_verdict[:, NATURAL_OUTCOME:] -= is_verdict[:, :NATURAL_OUTCOME]
    return is_verdict
