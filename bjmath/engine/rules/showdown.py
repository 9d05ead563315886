"""What a hand that stands is paid against each of the dealer's final totals.

A *rate* is the net win for each unit bet. The distinct rates of a game are its *verdicts*: most
games have only won, pushed and lost, beside a dealer's natural. Where pays change with the number
of cards, hands fall into *bands* by their length, and a verdict has a rate for each band.
"""

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bjmath.engine.graph.states import ANY_VERDICT, LOST, NATURAL, PUSHED, WON
from bjmath.engine.rules.dealer import ANY_TARGET, FIRST_FINISH, NATURAL_OUTCOME, Finish
from bjmath.model.rules import Rules
from bjmath.model.rules.pay_lines import lengths_told_apart

BUST_TOTAL = 22
"""Stands for every total of the player over 21."""
_HIGHEST_BUST = 26
_USUAL_RATES = {"WIN": Fraction(1), "TIE": Fraction(0), "LOSE": Fraction(-1)}
VERDICTS_AT_ONCE = 4
"""How many verdicts the dealer's kernel writes together."""

Rates = tuple[Fraction, ...]
"""A rate for each band."""


class Showdown(NamedTuple):
    """A game's table of pays, as verdicts."""

    finishes: tuple[Finish, ...]
    """The dealer's final totals that have to be told apart."""
    verdict_of: np.ndarray
    """verdict_of[player's total, dealer's outcome]"""
    other_rates: tuple[Rates, ...]
    """The rates of the verdicts after the usual four. They fill a multiple of four verdicts."""
    coefficients: np.ndarray
    """coefficients[player's total, dealer's outcome, verdict] turn the weights of the outcomes into
    those of the verdicts."""
    lengths: tuple[int, ...]
    """The fewest cards in each band."""

    def band_of(self, sizes: np.ndarray) -> np.ndarray:
        """The band of hands with so many cards."""
        return np.searchsorted(self.lengths[1:], sizes, side="right")


def rate_of(rules: Rules, player_total: int, cards: int, dealer_total: int) -> Fraction:
    """What an ordinary hand that stands wins for each unit bet."""
    if dealer_total > 21:
        usually = "TIE" if dealer_total == 22 and rules.push_22 else "WIN"
    elif player_total == dealer_total:
        usually = {"TIEPUSH": "TIE", "TIELOSE": "LOSE", "TIEWIN": "WIN"}[rules.ties]
    else:
        usually = "WIN" if player_total > dealer_total else "LOSE"
    for line in rules.pay_lines:
        has_totals = player_total in line.player and dealer_total in line.dealer
        if has_totals and cards >= line.least_cards and line.usually in ("", usually):
            return line.pays
    return _USUAL_RATES[usually]


@lru_cache(maxsize=64)
def showdown_of(rules: Rules) -> Showdown:
    """The verdicts of a game."""
    totals, lengths = range(BUST_TOTAL), tuple(lengths_told_apart(rules.pay_lines))

    def rates(total: int, dealer_total: int) -> Rates:
        return tuple(rate_of(rules, max(total, 2), cards, dealer_total) for cards in lengths)

    def column(dealer_total: int) -> tuple[Rates, ...]:
        return tuple(rates(total, dealer_total) for total in totals)

    # The busts that pay as most do are never summed, but taken as what the other outcomes leave.
    busts = {total: column(total) for total in range(22, _HIGHEST_BUST + 1)}
    usual_bust = max(busts.values(), key=list(busts.values()).count)
    told_apart = [*range(22), *(total for total in busts if busts[total] != usual_bust)]
    if rules.dealer_chases_player:
        finishes = [Finish(aim, total) for aim in range(2, 22) for total in told_apart[aim:]]
    else:
        finishes = [Finish(ANY_TARGET, total) for total in told_apart[17:]]

    usual = [(rate,) * len(lengths) for rate in _USUAL_RATES.values()]
    verdicts = dict(zip(usual, (WON, PUSHED, LOST), strict=True))

    def verdict(paid: Rates) -> int:
        return verdicts.setdefault(paid, len(verdicts) + 1)

    verdict_of = np.full((BUST_TOTAL + 1, FIRST_FINISH + len(finishes)), WON)
    verdict_of[totals] = np.c_[list(map(verdict, usual_bust))]
    verdict_of[:, NATURAL_OUTCOME] = NATURAL
    for outcome, (target, dealer_total) in enumerate(finishes, FIRST_FINISH):
        # A finish against another total than the hand's own is left as a bust, which needs no sum.
        for total in totals if target == ANY_TARGET else [target]:
            verdict_of[total, outcome] = verdict(rates(total, dealer_total))
    other_rates = list(verdicts)[len(usual) :]
    other_rates += usual[-1:] * (-len(other_rates) % VERDICTS_AT_ONCE)
    coefficients = _coefficients(verdict_of, LOST + 1 + len(other_rates))
    return Showdown(tuple(finishes), verdict_of, tuple(other_rates), coefficients, lengths)


def _coefficients(verdict_of: np.ndarray, n_verdicts: int) -> np.ndarray:
    is_verdict = 1.0 * (verdict_of[:, :, None] == np.arange(n_verdicts))
    is_verdict[:, :, ANY_VERDICT] = 1
    # The first sum takes in every outcome, so the others count only where they differ from a bust.
    is_verdict[:, NATURAL_OUTCOME:] -= is_verdict[:, :NATURAL_OUTCOME]
    return is_verdict
