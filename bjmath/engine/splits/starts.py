"""The hands that stand for all of a split's hands, and the states in which each begins."""

from functools import lru_cache

import numpy as np

from bjmath.engine.graph.hands import N_RANKS, TWO_CARDS
from bjmath.engine.graph.states import Start, start_from
from bjmath.engine.resplits.factors import KINDS, PAIRED
from bjmath.engine.resplits.other_hands import SplitHand, Which
from bjmath.engine.rules.compiling import CompiledRules


def hand_groups(rules: CompiledRules, pair: int) -> tuple[Which, ...]:
    """The groups into which the hands of a split fall by their bets."""
    return (Which.FIRST, Which.LATER) if rules.new_hands_differ[pair] else (Which.ANY,)


@lru_cache(maxsize=1024)
def split_starts(rules: CompiledRules, pair: int) -> dict[SplitHand, Start]:
    """The start of each hand that stands for some of the split's."""
    hands = (SplitHand(kind, which) for which in hand_groups(rules, pair) for kind in KINDS)
    return {hand: start_of(rules, pair, hand) for hand in hands}


def start_of(rules: CompiledRules, pair: int, hand: SplitHand) -> Start:
    """The two-card states in which such a hand can begin."""
    states = rules.split_state[pair, int(hand.which.has_new_bet), TWO_CARDS[pair]]
    return start_from(states[(np.arange(N_RANKS) == pair) == (hand.kind == PAIRED)])
