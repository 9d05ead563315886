"""A shoe under a game's rules: the weight of each hand's showdown, which no strategy changes."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bjmath.engine.dealer.blocks import Wanted
from bjmath.engine.dealer.plans import plan_for_all_hands
from bjmath.engine.dealer.verdicts import verdicts_of
from bjmath.engine.dealer.weights import ShoeArrays, weigh_hands
from bjmath.engine.graph.backward import Showdowns
from bjmath.engine.graph.hands import (
    ACE_INDEX,
    COUNTS,
    N_HANDS,
    NO_CARDS,
    OPENINGS,
    PIPS,
    SIZES,
    hands_holding,
)
from bjmath.engine.graph.states import ANY_VERDICT, NATURAL
from bjmath.engine.graph.up_cards import ALL_UPS
from bjmath.engine.play import running_out
from bjmath.engine.rules.compiling import CompiledRules
from bjmath.engine.shoes.weights import ShoeWeights

_DEALER_NEVER_RUNS_OUT = np.zeros(N_HANDS, np.int64)
_ALWAYS_A_CARD = np.ones(N_HANDS, bool)
ROUNDING = 1e-13


class Scope(NamedTuple):
    """The part of a game that holds some given cards, in the orders that the kernels want."""

    parts: np.ndarray
    """The parts of its hands (dealer/plans.py), by their totals."""
    is_in_scope: np.ndarray
    """is_in_scope[hand] is 1 or 0."""
    states: np.ndarray
    """For the backward pass: the longest hands first, and split hands after their judges."""


@lru_cache(maxsize=2048)
def scope_of(rules: CompiledRules, holding: int) -> Scope:
    """The hands of two or more cards that hold all the cards of the hand `holding`."""
    graph, hands = rules.graph, hands_holding(holding)
    states = np.flatnonzero(np.isin(graph.hand, hands))
    order = np.lexsort([-SIZES[graph.hand[states]], graph.judged_as[states] != states])
    part_of = plan_for_all_hands(rules.dealer, ShoeWeights.groups).part_of
    parts, first_hands = np.unique(part_of[hands], return_index=True)
    by_total = np.argsort(
        PIPS[hands[first_hands]] - COUNTS[hands[first_hands], ACE_INDEX], kind="stable"
    )
    is_in_scope = np.bincount(hands, minlength=N_HANDS).astype(np.int16)
    return Scope(parts[by_total], is_in_scope, states[order].astype(np.uintp))


def with_cards_to_spare(weights: np.ndarray) -> Showdowns:
    """The showdowns of a shoe that no hand can empty."""
    return Showdowns(weights, _DEALER_NEVER_RUNS_OUT, _ALWAYS_A_CARD)


class WeighedShoe:
    """The showdowns of the hands that hold the cards of `holding`, against the up-cards `ups`."""

    def __init__(
        self, rules: CompiledRules, shoe: ShoeWeights, holding: int = NO_CARDS, ups: int = ALL_UPS
    ) -> None:
        self.rules, self.shoe, self.ups = rules, shoe, ups
        self.scope, self.is_whole = scope_of(rules, holding), holding == NO_CARDS
        plan, (parts, is_in_scope, _) = plan_for_all_hands(rules.dealer, shoe.groups), self.scope
        wanted = Wanted(parts, is_in_scope * np.int16(ups))
        self.weights = np.empty((N_HANDS, *rules.graph.gains.shape[1:]))
        """weights[hand, verdict, up], with 0 for a hand of under two cards. Other hands that are
        out of scope are left unset."""
        self.weights[: OPENINGS[0]] = 0
        arrays = ShoeArrays.of(shoe, shoe.class_factors(plan.classes[:, :-1]))
        weigh_hands(plan.showdown, arrays, verdicts_of(rules), wanted, self.weights)
        self.dealt = self.weights[:, ANY_VERDICT]
        """dealt[hand, up] is the weight of the hand and the up-card."""

        self.showdowns = with_cards_to_spare(self.weights)
        if shoe.least_pips < running_out.pips_that_suffice(hands=1):
            can_draw = shoe.size > SIZES + 2  # Two of the cards are the dealer's.
            runs_out = running_out.dealer_runs_out(rules, shoe, wanted)
            self.showdowns = Showdowns(self.weights, runs_out, can_draw)

    def weight_at_choice(
        self, hands: np.ndarray | slice | int, after_peek: np.ndarray | bool
    ) -> np.ndarray:
        """[hand, up]: the weight of the deals that are still possible when the hand chooses."""
        return self.dealt[hands] - after_peek * self.weights[hands, NATURAL]

    def gets_a_turn(self, hands: np.ndarray | slice | int) -> np.ndarray:
        """[hand, up]: whether the hand can be dealt, and the peek can let the round go on."""
        return self.weight_at_choice(hands, self.rules.peeks) > ROUNDING * self.dealt[hands]
