"""The distribution and the variance of a round's net win.

Each step with a payoff moves probability from the hand's net win before it to its net win after
(graph.py). Adding up those moves over the steps of the forward pass gives the distribution of a
hand, busts included. splits/outcomes.py does the same for the hands of a split together.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from bjmath.engine.graph import LOST, NO_CHANGE, PLACE_BET
from bjmath.engine.hands import PAIRS
from bjmath.engine.splits.outcomes import Chances, SplitOutcomes, add_chances
from bjmath.engine.stakes import split_hand_nets
from bjmath.engine.strategy_values import StrategyValues
from bjmath.model.actions import SPLIT
from bjmath.model.frozen import FrozenMap

# Probabilities come from sums that cancel, so one this small is rounding where the truth is 0.
ROUNDING_OF_CHANCES = 1e-15


class SplitRounds(NamedTuple):
    """Rounds in which one pair is split against one up-card. Both are given in pips."""

    pair: int
    up: int
    chance: float


class ExactOutcomes(NamedTuple):
    """As much of the distribution of a round's net win as can be worked out exactly."""

    chances: Mapping[float, float]
    """The probability of each net win, in all rounds but `resplits`."""
    resplits: tuple[SplitRounds, ...]
    """The rounds of three or more hands from a finite shoe, whose net wins are not known."""
    most_at_stake: float
    """The most that one of those rounds can lose."""


def variance(values: StrategyValues) -> float:
    """The variance of a round's net win."""
    square = sum(net**2 * chance for net, chance in _outcomes_without_splits(values).items())
    for split in _splits_made(values):
        square += _outcomes_of(values, split).second_moment()
    return max(square - values.ev() ** 2, 0.0)


def exact_outcomes(values: StrategyValues) -> ExactOutcomes:
    """The distribution of a round's net win, but for resplits from a finite shoe."""
    shoe, chances, resplits = values.shoe, _outcomes_without_splits(values), []
    for split in _splits_made(values):
        hands = _outcomes_of(values, split)
        exact = hands.of_independent_hands() if shoe.infinite else hands.of_two_hands()
        add_chances(chances, exact)
        rest = split.chance - sum(exact.values())
        if not shoe.infinite and rest > 1e-12 * split.chance + ROUNDING_OF_CHANCES:
            resplits.append(split._replace(chance=rest))
    hands_possible = np.minimum(values.rules.most_hands, shoe.counts)
    most_hands = max((hands_possible[split.pair - 1] for split in resplits), default=0)
    at_stake = most_hands * abs(split_hand_nets(values.rules.graph).min())
    return ExactOutcomes(FrozenMap(chances), tuple(resplits), float(at_stake))


def _outcomes_of(values: StrategyValues, split: SplitRounds) -> SplitOutcomes:
    pair, up = split.pair - 1, split.up - 1
    return SplitOutcomes(values.rules, values.shoe, pair, up, values.split_choice(pair))


def _result_weights(values: StrategyValues, hands: np.ndarray) -> np.ndarray:
    """weights[position in `hands`, result, up], with the weight of losing in LOST's place."""
    weights = values.weighed.weights[:, hands].swapaxes(0, 1)
    weights[:, LOST] -= weights[:, :LOST].sum(axis=1)
    return weights


def _splits_made(values: StrategyValues) -> list[SplitRounds]:
    """The chance of each leaves out a dealer's blackjack that takes only the original bet."""
    graph, states = values.rules.graph, values.rules.pair_states
    passes_bet_on = graph.nets[graph.payoff[states, SPLIT], 1] == 0
    chance = (_result_weights(values, PAIRS) * passes_bet_on).sum(axis=1)
    chosen = (values.choice()[states] == SPLIT) & values.weighed.gets_a_turn(PAIRS)
    return [
        SplitRounds(pair + 1, up + 1, float(chance[pair, up]))
        for pair, up in np.argwhere(chosen).tolist()
    ]


def _outcomes_without_splits(values: StrategyValues) -> Chances:
    """The probability of each net win, in all rounds but `_splits_made`."""
    values.ev()  # This refuses a shoe that is too small.
    graph, steps = values.rules.graph, values.unsplit_steps()
    payoffs, orders = steps.payoffs(graph), steps.orders()
    # Every round begins at -1, with its bet placed.
    chances: Chances = defaultdict(float, {-1.0: 1.0})
    payoffs[steps.actions == PLACE_BET] = NO_CHANGE
    for payoff in np.setdiff1d(payoffs, NO_CHANGE):
        taken = payoffs == payoff
        weights = _result_weights(values, graph.hand[steps.states[taken]])
        moved = (orders[taken, None] * weights).sum(axis=0)
        by_result_and_up = np.stack([*graph.nets[payoff], moved], axis=-1).reshape(-1, 3)
        for before, after, chance in by_result_and_up.tolist():
            if before != after:
                chances[before] -= chance
                chances[after] += chance
    chances[0.0] -= sum(split.chance for split in _splits_made(values))
    return dict(chances)
