"""The hands that stand for all of a split's hands, and the states in which each begins."""

from functools import lru_cache

import numpy as np

from bjmath.engine.graph.hands import N_RANKS, TWO_CARDS
from bjmath.engine.graph.states import Start, start_from
from bjmath.engine.resplits.factors import KINDS, PAIRED
from bjmath.engine.resplits.other_hands import SplitHand, Turn
from bjmath.engine.rules.compiling import CompiledRules


def turns_of(rules: CompiledRules, pair: int) -> tuple[Turn, ...]:
    """The groups into which the hands of a split fall by their bets."""
    return (Turn.FIRST, Turn.LATER) if rules.new_hands_differ[pair] else (Turn.ANY,)


@lru_cache(maxsize=1024)
def split_starts(rules: CompiledRules, pair: int) -> dict[SplitHand, Start]:
    """The start of each hand that stands for some of the split's."""
    hands = (SplitHand(kind, turn) for turn in turns_of(rules, pair) for kind in KINDS)
    return {hand: start_of(rules, pair, hand) for hand in hands}


def start_of(rules: CompiledRules, pair: int, hand: SplitHand) -> Start:
    """The two-card states in which such a hand can begin."""
    states = rules.split_state[pair, int(hand.turn.has_new_bet), TWO_CARDS[pair]]
    return start_from(states[(np.arange(N_RANKS) == pair) == (hand.kind == PAIRED)])
