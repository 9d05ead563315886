"""A game's rules as arrays: the graph of hand states, and the tables that go with it."""

from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from functools import cache, cached_property, lru_cache, partial

import numpy as np

from bjmath.engine.graph.hands import (
    COUNTS,
    N_HANDS,
    N_RANKS,
    OPENING_ORDERS,
    OPENINGS,
    PAIRS,
    TWO_CARDS,
)
from bjmath.engine.graph.states import ANY_VERDICT, N_ACTIONS, NATURAL, NO_STATE, start_from
from bjmath.engine.graph.up_cards import N_UPS, as_flags
from bjmath.engine.rules import player
from bjmath.engine.rules.building import build_graph
from bjmath.engine.rules.dealer import DealerRule
from bjmath.engine.rules.showdown import BUST_TOTAL, showdown_of
from bjmath.engine.rules.situations import Origin, Setting, Situation
from bjmath.engine.rules.table import Case, Takes, Terms, cases_of
from bjmath.engine.rules.totals import totals_of
from bjmath.model.actions import SPLIT
from bjmath.model.cards import Known
from bjmath.model.decks import Suits
from bjmath.model.rules import Rules


class CompiledRules:
    """All that the engine knows of a game's rules. It is for one view (up_cards.py), and
    `compile_views` gives them all.
    """

    def __init__(self, rules: Rules, suits: Suits, terms: tuple[Terms, ...]) -> None:
        self.rules, showdown = rules, showdown_of(rules)
        self.dealer = DealerRule.of(rules, showdown.finishes)
        self.peeks = np.array([each.peeks for each in terms])
        """[up]: whether a dealer's blackjack ends the round before the player acts."""
        self.shares_loss = terms[0].takes is Takes.BUSTED_AND_ONE and rules.aces != "ACE1"
        """Whether a split's unsettled hands lose one bet between them to a dealer's blackjack."""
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
        setting = Setting(rules, suits, terms, showdown)
        self.graph, self._situations, self._by_suits = build_graph(setting, roots.items())

        self.n_judges = int(self.graph.judged_as.max()) + 1
        """The states before this number are judged as themselves, and the rest come of splits."""

        self.plain_state = self._states_in(Situation())
        """plain_state[hand] is the state of a hand that has at most hit, and is no blackjack."""
        self.unsplit_state = self.plain_state.astype(np.intp)
        """unsplit_state[hand] is the same, but with the blackjack as it is dealt."""
        for situation, hands in dealt.items():
            self.unsplit_state[hands] = self._states_in(situation)[hands]
        self.split_state = np.array([list(map(self._states_in, both)) for both in after_split])
        """split_state[pair, 0 for the first hand or 1 for a new one, hand], or NO_STATE."""
        numbers = [list(map(self._situations.index, both)) for both in after_split]
        self.split_situation = np.array(numbers, np.int16)
        """The numbers of those states' situations."""
        self.new_hands_differ = [first != new for first, new in after_split]
        """For each pair, whether a split's new hands have another kind of bet than its first."""
        self.round_start = start_from(self.unsplit_state[OPENINGS], OPENING_ORDERS)
        self.pair_states = self.unsplit_state[PAIRS]
        self.splittable = np.flatnonzero(self.graph.legal[self.pair_states, SPLIT]).tolist()
        """The ranks whose pairs may be split."""

        total, self.is_soft = totals_of(rules.aces, COUNTS)
        self.total = total.clip(max=BUST_TOTAL)
        """total[hand], which is all that a showdown depends on."""
        self.verdict_of, self.verdict_coefficients = showdown.verdict_of, showdown.coefficients
        """As in `Showdown`."""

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
        change, legal = gains[..., NATURAL, :] + gains[..., ANY_VERDICT, :], self.is_legal(states)
        most = change.max(axis=-2, where=legal, initial=-np.inf)
        return self.peeks & (most <= change.min(axis=-2, where=legal, initial=np.inf))

    @cached_property
    def ups_after_peek(self) -> np.ndarray:
        """[up]: whether every choice against the up-card is made after the peek."""
        return np.logical_and.reduce(self.after_peek(self.round_start.states))

    def knowing(self, known: tuple[Known, ...]) -> "CompiledRules":
        """The view in which the player knows known[up] of the dealer's cards."""
        view = copy(self)
        view.dealer = self.dealer._replace(known=known)
        return view


def compile_views(rules: Rules, suits: Suits | None = None) -> tuple[CompiledRules, ...]:
    """The arrays for each view of a game. All games with these rules and suits share them."""
    return _compile_views(rules, suits if suits and rules.reads_suits else Suits())


@lru_cache(maxsize=64)
def _compile_views(rules: Rules, suits: Suits) -> tuple[CompiledRules, ...]:
    cases, views = cases_of(rules), []
    cases += [Case(Known(()), cases[-1].terms)] * (-len(cases) % N_UPS)
    compiled = cache(partial(CompiledRules, rules, suits))  # Most views can share a graph.
    for first in range(0, len(cases), N_UPS):
        known, terms = zip(*cases[first : first + N_UPS], strict=True)
        views.append(compiled(terms).knowing(known))
    return tuple(views)


def locate(views: Sequence[CompiledRules], known: Known) -> tuple[int, int]:
    """The position of the view that holds a case, and the case's `up` in it."""
    view = next(at for at, view in enumerate(views) if known in view.dealer.known)
    return view, views[view].dealer.known.index(known)


@lru_cache(maxsize=64)
def judged_alone(rules: CompiledRules) -> CompiledRules:
    """The rules under which a split hand chooses by its own values, not as if it were unsplit."""
    alone = copy(rules)
    alone.n_judges = len(rules.graph.hand)
    alone.graph = rules.graph._replace(judged_as=np.arange(alone.n_judges, dtype=np.uint32))
    return alone


@lru_cache(maxsize=64)
def for_resplit(rules: CompiledRules, splits_made: int, is_free: bool) -> CompiledRules:
    """The rules under which a split hand that holds a pair is split, as if it had been dealt."""
    resplit = copy(rules)
    resplit.most_hands = rules.most_hands - splits_made
    if is_free:
        resplit.split_state = rules.split_state[:, [1, 1]]
        resplit.split_situation = np.ascontiguousarray(rules.split_situation[:, [1, 1]])
        resplit.new_hands_differ = [False] * N_RANKS
    return resplit
