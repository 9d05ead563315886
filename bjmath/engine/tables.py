"""What each rule means to the engine: when the dealer draws, what is legal, what each hand wins.

No kernel knows a rule. They see only these tables.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bjmath.engine import lattice
from bjmath.engine.lattice import ACE, ACE_TEN, COUNTS, N_HANDS, N_RANKS, PIPS, SIZES
from bjmath.model.actions import ACTIONS, DOUBLE, HIT, SPLIT, STAND, SURRENDER
from bjmath.model.chart import ROWS
from bjmath.model.rules import Rules

# Where a hand is played.
UNSPLIT, AFTER_SPLIT, SPLIT_ACE = range(3)
# How a finished hand ranks: by its total up to 21, or as one of these.
BUST, INSTANT_WIN, CHARLIE, BLACKJACK = range(22, 26)
N_STANDINGS = BLACKJACK + 1
# The dealer's outcomes: any at all, two cards that make 21, and then `Tables.dealer_totals`.
ANY_OUTCOME, DEALER_NATURAL, FIRST_TOTAL = range(3)
# What is worked out for a standing hand. STAKE is the weight of the deals in which a bet is at
# risk from the player's own choice; DEALT is W itself.
RETURN, STAKE, DEALT = range(3)


class DealerRule(NamedTuple):
    """The rules that decide how the dealer draws."""

    stops: str
    aces: str
    blackjack_ranks_first: bool

    @classmethod
    def of(cls, rules: Rules) -> "DealerRule":
        return cls(rules.dealer, rules.aces, rules.dealer_blackjack == "DBJ")

    @property
    def targets(self) -> range:
        """The player's totals that the dealer tells apart; just 0 for a casino dealer."""
        return range(1) if self.stops in ("H17", "S17") else range(2, 22)

    def draws(
        self, pips: np.ndarray, aces: np.ndarray, sizes: np.ndarray, target: int
    ) -> np.ndarray:
        total, soft = totals(self.aces, pips, aces)
        stop = {"H17": 17 + soft, "S17": 17, "LEVEL": target, "AHEAD": target + 1}[self.stops]
        return (sizes < 2) | ((total < stop) & ~self.has_blackjack(total, sizes))

    def has_blackjack(self, total: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        return (total == 21) & (sizes == 2) & self.blackjack_ranks_first

    def outcomes(self) -> list[tuple[int, int]]:
        """Each (target, total) on which the dealer can stand."""
        return [(target, total) for target in self.targets for total in range(target or 17, 22)]


def totals(rule: str, pips: np.ndarray, aces: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Hands' totals, and which are soft."""
    soft = (aces > 0) & (pips <= 11) & (rule == "ACE1/11")
    return pips + 10 * (aces.astype(int) if rule == "ACE11" else soft), soft


class Tables:
    """A game's rules, as arrays over the hands of the lattice."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.dealer = DealerRule.of(rules)
        self.peeks = rules.hole_card == "PEEK"
        self.blackjack_takes_every_bet = rules.hole_card == "ENHC"
        self.blackjack_pays = float(rules.blackjack_pays)
        self.split_sees_pair_card = rules.split_play == "CDP1"
        self.total, self.soft = totals(rules.aces, PIPS, COUNTS[:, ACE])

        self.split_standing = self._standings()
        """How each hand ranks when it stands after a split."""
        self.standing = self.split_standing.copy()
        self.standing[(self.total == 21) & (SIZES == 2)] = BLACKJACK
        self.live = np.arange(N_STANDINGS) <= 21
        """The standings that the dealer has to play against."""
        self.live[BLACKJACK] = rules.player_blackjack == "PBJ21" and rules.wins_at_once == "NOWIN"

        ups = np.arange(N_RANKS)
        self.surrenders_early = (rules.surrender == "ES") | (
            ("ES10" in rules.surrender) & (ups != ACE)
        )
        self.surrenders = self.surrenders_early | ("LS" in rules.surrender)

        most_hands = np.inf if rules.splits is None else rules.splits + 1
        self.most_hands = np.full(N_RANKS, float(most_hands))
        if not rules.resplit_aces:
            self.most_hands[ACE] = min(most_hands, 2)
        self.legal = self._legal_actions()
        """legal[where, hand, action]. Surrender also needs `surrenders[up]`."""
        self.splittable = np.flatnonzero(self.legal[UNSPLIT, lattice.PAIRS, SPLIT]).tolist()

        self.payoffs = self._payoffs()
        """payoffs[standing, RETURN, STAKE or DEALT] is a weight for each dealer's outcome."""
        self.split_payoffs = self.payoffs[:, :DEALT].copy()

        hard_row = ROWS.index("hard 4") + self.total.clip(4, 21) - 4
        self.total_row = np.where(self.soft, ROWS.index("soft 12") + self.total - 12, hard_row)
        self.chart_row = self.total_row.copy()
        """The row of a chart that each hand reads first."""
        self.chart_row[lattice.PAIRS] = ROWS.index("pair 2") + (ups - 1) % N_RANKS

    def _standings(self) -> np.ndarray:
        rules, standing = self.rules, self.total.copy()
        if rules.charlie:
            standing[rules.charlie <= SIZES] = CHARLIE
        if rules.wins_at_once == "WIN21":
            standing[self.total == 21] = INSTANT_WIN
        standing[self.total > 21] = BUST
        return standing

    def _legal_actions(self) -> np.ndarray:
        rules = self.rules
        free = self.standing <= (20 if rules.must_stand_on_21 else 21)
        opening = free & (SIZES == 2)
        lowest = {"DOA": 0, "D9": 9, "D10": 10, "ND": 99}[rules.doubling]
        may_double = (self.total >= lowest) & ((self.total <= 11) | (rules.doubling == "DOA"))

        legal = np.zeros((3, N_HANDS, len(ACTIONS)), bool)
        legal[:, :, STAND] = True
        legal[:, :, HIT] = free
        legal[:, :, DOUBLE] = opening & may_double
        legal[UNSPLIT, :, SPLIT] = opening & (COUNTS.max(axis=1) == 2) & (rules.splits != 0)
        legal[UNSPLIT, :, SURRENDER] = opening
        legal[AFTER_SPLIT, :, DOUBLE] &= rules.double_after_split
        legal[SPLIT_ACE, :, HIT] &= rules.hit_split_aces
        legal[SPLIT_ACE, :, DOUBLE] &= rules.double_split_aces
        return legal

    def _payoffs(self) -> np.ndarray:
        outcomes = self.dealer.outcomes()
        payoffs = np.zeros((N_STANDINGS, 3, FIRST_TOTAL + len(outcomes)))
        for standing in range(N_STANDINGS):
            payoffs[standing, RETURN] = self._returns(standing, outcomes)
        payoffs[:, (STAKE, DEALT), ANY_OUTCOME] = 1
        # Under PEEK and OBO, a dealer's blackjack costs the same whatever the player does.
        payoffs[:, STAKE, DEALER_NATURAL] = 0 if self.blackjack_takes_every_bet else -1
        return payoffs

    def _returns(self, standing: int, outcomes: list[tuple[int, int]]) -> list[float]:
        """What a unit bet returns if the dealer busts, then how each other outcome changes that."""
        rules = self.rules
        win = 1 + (self.blackjack_pays if standing == BLACKJACK else 1)
        win *= standing != BUST
        tie = {"TIEPUSH": 1, "TIELOSE": 0, "TIEWIN": win}[rules.ties]

        if standing == BLACKJACK and rules.wins_at_once != "NOWIN":
            against_natural = win
        elif standing == BLACKJACK and rules.player_blackjack == "PBJ":
            against_natural = tie
        elif rules.dealer_blackjack == "DBJ21" or (standing == INSTANT_WIN and not self.peeks):
            against_natural = win  # As a plain 21, it is counted among the totals.
        else:
            against_natural = 0

        mine = min(standing, 21)
        against_totals = [
            win
            if not self.live[standing] or target not in (0, mine) or total < mine
            else tie * (total == mine)
            for target, total in outcomes
        ]
        return [win, *(value - win for value in [against_natural, *against_totals])]

    @property
    def blackjack_return_at_peek(self) -> float:
        """What the player's blackjack returns when the peek finds the dealer's."""
        return float(self.payoffs[self.standing[ACE_TEN], RETURN, :FIRST_TOTAL].sum())


@lru_cache(maxsize=64)
def tables_for(rules: Rules) -> Tables:
    return Tables(rules)
