"""What each action adds to the mean square of a round's net win.

That is its value in a game that pays the square of each net win, played with the real choices.
"""

from collections.abc import Iterable
from copy import copy
from functools import lru_cache

import numpy as np

from bjmath.engine.figures.variance import MeanSquares, SplitRounds
from bjmath.engine.graph.hands import PAIRS
from bjmath.engine.graph.states import as_gains
from bjmath.engine.play.strategies import fixed_choices
from bjmath.engine.play.values import StrategyValues
from bjmath.engine.rules.compiling import CompiledRules
from bjmath.model.actions import SPLIT


def action_squares(
    values: StrategyValues, squares: MeanSquares, splits: Iterable[tuple[int, int]]
) -> np.ndarray:
    """As `StrategyValues.action_values`. Of the splits, only these (pair, up) are not 0."""
    rules, weighed = values.rules, copy(values.weighed)
    weighed.rules = _paying_squares(rules)
    found = StrategyValues(weighed, fixed_choices(values.choice()[None])).action_values
    weights = weighed.weight_at_choice(PAIRS, rules.peeks)
    found[SPLIT] = 0
    for pair, up in splits:
        square = squares.given(values, SplitRounds(pair + 1, rules.dealer.known[up], 1))
        found[SPLIT, rules.pair_states[pair], up] = (square - 1) * weights[pair, up]
    return found


@lru_cache(maxsize=16)
def _paying_squares(rules: CompiledRules) -> CompiledRules:
    graph, paying = rules.graph, copy(rules)
    by_suits = map(rules.payoffs_by_suits, range(len(graph.nets)))
    nets = np.array([sum(chance * graph.nets[n] ** 2 for chance, n in each) for each in by_suits])
    paying.graph = graph._replace(nets=nets, gains=as_gains(nets[:, 1] - nets[:, 0]))
    return paying
