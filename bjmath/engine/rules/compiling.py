"""A game's rules as arrays: the graph of hand states, and the tables that go with it."""

from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from functools import cached_property, lru_cache, partial

import numpy as np

from bjmath.engine.graph import ANY_RESULT, N_ACTIONS, N_RESULTS, NATURAL, NO_STATE, WON, start_from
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
    shown_in_views,
)
from bjmath.engine.rules.situations import Origin, Situation
from bjmath.engine.rules.totals import totals_of
from bjmath.engine.up_cards import as_flags
from bjmath.model.actions import SPLIT
from bjmath.model.cards import Cards
from bjmath.model.decks import Suits
from bjmath.model.rules import Rules

BUST_TOTAL = 22
"""Stands for every total of the player over 21."""


class CompiledRules:
    """All that the engine knows of a game's rules. It is for one view (up_cards.py), and
    `compile_views` gives them all.
    """

    def __init__(self, rules: Rules, suits: Suits) -> None:
        self.rules = rules
        self.dealer = DealerRule.of(rules)
        self.peeks = rules.hole_card == "PEEK"
        self.has_two_hands = rules.switch
        """Whether a round is two hands that may swap cards: see switching.py."""
        self.offers_insurance = rules.offers_insurance
        self.split_sees_pair_card = rules.split_play == "CDP1"
        """Whether split hands choose for a shoe with one more pair card removed."""
        self.most_hands = player.most_hands(rules)
        """most_hands[pair] is the limit on the hands of a split, which may be infinite."""

        dealt = player.dealt_situations(rules)
        after_split = [player.situations_after_split(rules, pair) for pair in range(N_RANKS)]
        roots = defaultdict(partial(np.zeros, N_HANDS, bool), dealt)
        for pair, both in enumerate(after_split):
            for situation in both:
                roots[situation][TWO_CARDS[pair]] = True
        self.graph, self._situations, self._by_suits = build_graph(rules, suits, roots.items())

        self.plain_state = self._states_in(Situation())
        """plain_state[hand] is the state of a hand that has at most hit, and is no blackjack."""
        self.unsplit_state = self.plain_state.astype(np.intp)
        """unsplit_state[hand] is the same, but with the blackjack as it is dealt."""
        for situation, hands in dealt.items():
            self.unsplit_state[hands] = self._states_in(situation)[hands]
        self.split_state = np.array([list(map(self._states_in, both)) for both in after_split])
        """split_state[pair, 0 for the first hand or 1 for a new one, hand], or NO_STATE."""
        self.new_hands_differ = [first != new for first, new in after_split]
        """For each pair, whether a split's new hands have another kind of bet than its first."""
        self.round_start = start_from(self.unsplit_state[OPENINGS], OPENING_ORDERS)
        self.pair_states = self.unsplit_state[PAIRS]
        self.splittable = np.flatnonzero(self.graph.legal[self.pair_states, SPLIT]).tolist()
        """The ranks whose pairs may be split."""

        total, self.is_soft = totals_of(rules.aces, COUNTS)
        self.total = total.clip(max=BUST_TOTAL)
        """total[hand], which is all that a showdown depends on."""
        self.result_of = _showdown_results(rules, self.dealer)
        """result_of[player's total, dealer's outcome] is WON, PUSHED, NATURAL or LOST."""
        self.result_coefficients = _result_coefficients(self.result_of)
        """result_coefficients[player's total, dealer's outcome, result] gives their weights."""

    def _states_in(self, situation: Situation) -> np.ndarray:
        """state[hand], or NO_STATE."""
        return self.graph.state_of[self._situations.index(situation)]

    def states_by_history(self, origin: Origin, began_free: bool, doubles: int) -> np.ndarray:
        """state[hand] with that history, or NO_STATE. Of a free and a paid double, either."""
        for each in self._situations:
            if (each.origin, each.began_free, each.doubles) == (origin, began_free, doubles):
                return self._states_in(each)
        return np.full(N_HANDS, NO_STATE)

    def payoffs_by_suits(self, payoff: int) -> list[tuple[float, int]]:
        """The payoffs that are really made where the graph has `payoff`, with their chances."""
        return self._by_suits.get(payoff, [(1.0, payoff)])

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

    def showing(self, shown: tuple[Cards, ...]) -> "CompiledRules":
        """The view in which the dealer shows shown[up]."""
        view = copy(self)
        view.dealer = self.dealer._replace(shown=shown)
        return view


def compile_views(rules: Rules, suits: Suits | None = None) -> tuple[CompiledRules, ...]:
    """The arrays for each view of a game. All games with these rules and suits share them."""
    return _compile_views(rules, suits if suits and rules.reads_suits else Suits())


@lru_cache(maxsize=64)
def _compile_views(rules: Rules, suits: Suits) -> tuple[CompiledRules, ...]:
    return tuple(map(CompiledRules(rules, suits).showing, shown_in_views(rules)))


def view_showing(views: Sequence[CompiledRules], shown: Cards) -> int:
    """The position of the view in which the dealer shows these cards."""
    return next(at for at, view in enumerate(views) if tuple(sorted(shown)) in view.dealer.shown)


@lru_cache(maxsize=64)
def for_resplit(rules: CompiledRules, splits_made: int, is_free: bool) -> CompiledRules:
    """The rules under which a split hand that holds a pair is split, as if it had been dealt."""
    resplit = copy(rules)
    resplit.most_hands = rules.most_hands - splits_made
    if is_free:
        resplit.split_state = rules.split_state[:, [1, 1]]
        resplit.new_hands_differ = [False] * N_RANKS
    return resplit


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
    return np.ascontiguousarray(is_result.swapaxes(1, 2))
