"""The composition strategy as a table, for the simulator to follow."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bjmath.engine.figures import switching
from bjmath.engine.figures.read_only import read_only
from bjmath.engine.graph.hands import COUNTS, N_RANKS, OPENINGS, TWO_CARDS
from bjmath.engine.graph.states import NO_STATE
from bjmath.engine.graph.up_cards import N_UPS
from bjmath.engine.play.strategies import best_play
from bjmath.engine.play.values import StrategyValues
from bjmath.engine.rules.compiling import CompiledRules
from bjmath.engine.rules.histories import states_with_choices
from bjmath.engine.shoes.weights import ShoeWeights
from bjmath.model.actions import STAND
from bjmath.model.cards import Known


class CompositionChoices(NamedTuple):
    """What the composition strategy does with every hand."""

    known: tuple[Known, ...]
    """known[shown]"""
    counts: np.ndarray
    """counts[hand, rank]"""
    choices: np.ndarray
    """choices[other, origin, free, doubles, hand, shown] is the position of an action in `ACTIONS`,
    or -1 where every action can run out of cards.

    other    0, or under SWITCH the other hand's two cards as 10 * rank + rank
    origin   0 if unsplit, or else the pips of the pair that was split
    free     1 if a split gave the hand a free bet
    doubles  how often the hand has doubled; past the end of this axis it stands
    shown    what is known of the dealer's cards
    """


def choices_of_one_hand(views: Sequence[StrategyValues]) -> CompositionChoices:
    """The choices in a game without SWITCH."""
    choices = np.concatenate([_by_history(values) for values in views], axis=-1)
    known = tuple(each for values in views for each in values.rules.dealer.known)
    return CompositionChoices(known, read_only(COUNTS), read_only(choices[None]))


def choices_of_two_hands(rules: CompiledRules, shoe: ShoeWeights) -> CompositionChoices:
    """The choices under SWITCH. An unsplit ace and ten chooses as a swapped one does."""
    choices = np.zeros((len(OPENINGS), *states_with_choices(rules).shape, N_UPS), np.int8)
    for other, _, values in switching.each_other_hand(rules, shoe, best_play(rules)):
        choices[other] = _by_history(values)
        choices[other, 0, 0, 0] = values.choice()[rules.plain_state]
    by_ranks = choices[np.searchsorted(OPENINGS, TWO_CARDS).ravel()]
    return CompositionChoices(rules.dealer.known, read_only(COUNTS), read_only(by_ranks))


def _by_history(values: StrategyValues) -> np.ndarray:
    """choices[origin, free, doubles, hand, up]"""
    states = states_with_choices(values.rules)
    choices = values.all_choices()[np.arange(1 + N_RANKS)[:, None, None, None], states]
    return np.where(states[..., None] == NO_STATE, np.int8(STAND), choices)
