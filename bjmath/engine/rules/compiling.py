"""A game's rules as arrays: the graph of hand states, and the tables that go with it."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property, lru_cache, partial

import numpy as np

from bjmath.engine.graph import ANY_RESULT, N_ACTIONS, N_RESULTS, NATURAL, WON, start_from
from bjmath.engine.hands import (
    COUNTS,
    N_HANDS,
    N_RANKS,
    OPENING_ORDERS,
    OPENINGS,
    PAIRS,
    TWO_CARDS,
)
from bjmath.engine.rules import player
from bjmath.engine.rules.building import build_graph
from bjmath.engine.rules.dealer import (
    ANY_TARGET,
    FIRST_FINISH,
    NATURAL_OUTCOME,
    DealerRule,
    showdown_result,
)
from bjmath.engine.rules.totals import totals_of
from bjmath.engine.up_cards import as_flags
from bjmath.model.actions import SPLIT
from bjmath.model.chart_layout import ROWS
from bjmath.model.rules import Rules

BUST_TOTAL = 22
"""Stands for every total of the player over 21."""


class CompiledRules:
    """All that the engine knows of a game's rules. Get one from `compile_rules`."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.dealer = DealerRule.of(rules)
        self.peeks = rules.hole_card == "PEEK"
        self.offers_insurance = rules.offers_insurance
        self.split_sees_pair_card = rules.split_play == "CDP1"
        """Whether split hands choose for a shoe with one more pair card removed."""
        self.most_hands = player.most_hands(rules)
        """most_hands[pair] is the limit on the hands of a split, which may be infinite."""

        dealt = player.dealt_situations(rules)
        after_split = [player.situation_after_split(pair) for pair in range(N_RANKS)]
        roots = defaultdict(partial(np.zeros, N_HANDS, bool), dealt)
        for pair, situation in enumerate(after_split):
            roots[situation][TWO_CARDS[pair]] = True
        self.graph, situations = build_graph(rules, roots.items())

        self.unsplit_state = np.zeros(N_HANDS, np.intp)
        """unsplit_state[hand] is the state of a hand that has at most hit since it was dealt."""
        for situation, hands in dealt.items():
            self.unsplit_state[hands] = self.graph.state_of[situations.index(situation), hands]
        self.split_state = self.graph.state_of[[situations.index(each) for each in after_split]]
        """split_state[pair, hand] is the same for a hand of that pair's split, or NO_STATE."""
        self.round_start = start_from(self.unsplit_state[OPENINGS], OPENING_ORDERS)
        self.pair_states = self.unsplit_state[PAIRS]
        self.splittable = np.flatnonzero(self.graph.legal[self.pair_states, SPLIT]).tolist()
        """The ranks whose pairs may be split."""

        total, soft = totals_of(rules.aces, COUNTS)
        self.total = total.clip(max=BUST_TOTAL)
        """total[hand], which is all that a showdown depends on."""
        self.result_of = _showdown_results(rules, self.dealer)
        """result_of[player's total, dealer's outcome] is WON, PUSHED, NATURAL or LOST."""
        self.result_coefficients = _result_coefficients(self.result_of)
        """result_coefficients[player's total, result, dealer's sum] gives the results' weights."""

        hard_row = ROWS.index("hard 4") + total.clip(4, 21) - 4
        self.total_row = np.where(soft, ROWS.index("soft 12") + total - 12, hard_row)
        """total_row[hand] is the chart's row for the hand's total."""
        self.chart_row = self.total_row.copy()
        """chart_row[hand] is the row that the hand reads first, which for a pair is its own."""
        self.chart_row[PAIRS] = ROWS.index("pair 2") + (np.arange(N_RANKS) - 1) % N_RANKS

    def is_legal(self, states: np.ndarray | int) -> np.ndarray:
        """legal[..., action, up] for each of `states`."""
        return as_flags(self.graph.legal[states])

    def after_peek(self, states: np.ndarray | int) -> np.ndarray:
        """[..., up]: whether each state's choice is made knowing that there is no blackjack.

        Under a peek it is, unless an action such as early surrender changes what a blackjack takes.
        """
        gains = self.graph.gains[self.graph.payoff[states, :N_ACTIONS]]
        change, legal = gains[..., NATURAL, :] + gains[..., ANY_RESULT, :], self.is_legal(states)
        most = change.max(axis=-2, where=legal, initial=-np.inf)
        return self.peeks & (most <= change.min(axis=-2, where=legal, initial=np.inf))

    @cached_property
    def ups_after_peek(self) -> np.ndarray:
        """[up]: whether every choice against the up-card is made after the peek."""
        return np.logical_and.reduce(self.after_peek(self.round_start.states))

    def with_split_limit(self, most_hands: float) -> "CompiledRules":
        """The same rules, but for the limit on the hands of a split."""
        splits = None if most_hands == np.inf else int(most_hands) - 1
        return compile_rules(replace(self.rules, splits=splits))


@lru_cache(maxsize=64)
def compile_rules(rules: Rules) -> CompiledRules:
    """The arrays for `rules`, which every game with these rules shares."""
    return CompiledRules(rules)


def _showdown_results(rules: Rules, dealer: DealerRule) -> np.ndarray:
    results = np.full((BUST_TOTAL + 1, FIRST_FINISH + len(dealer.finishes)), WON)
    results[:, NATURAL_OUTCOME] = NATURAL
    for outcome, (target, dealer_total) in enumerate(dealer.finishes, FIRST_FINISH):
        # A finish against another total than the hand's own is left as WON, which needs no sum.
        for total in range(BUST_TOTAL) if target == ANY_TARGET else [target]:
            results[total, outcome] = showdown_result(rules, total, dealer_total)
    return results


def _result_coefficients(result_of: np.ndarray) -> np.ndarray:
    is_result = 1.0 * (result_of[:, None] == np.arange(N_RESULTS)[:, None])
    is_result[:, ANY_RESULT] = 1
    # The first sum takes in every outcome, so the others count only where they differ from a bust.
    is_result[:, :, NATURAL_OUTCOME:] -= is_result[:, :, :NATURAL_OUTCOME]
    return is_result
