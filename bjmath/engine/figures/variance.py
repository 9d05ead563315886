"""The distribution and the variance of a round's net win.

Each step with a payoff moves probability from the hand's net win before it to its net win after
(graph/states.py). Adding up those moves over the steps of the forward pass gives the distribution
of a hand, busts included. splits/outcomes.py does the same for the hands of a split together.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bjmath.engine.graph.hands import ONE_CARD, PAIRS
from bjmath.engine.graph.states import LOST, NO_CHANGE, PLACE_BET
from bjmath.engine.play.values import StrategyValues
from bjmath.engine.rules.stakes import split_hand_nets
from bjmath.engine.shoes.weights import ShoeWeights
from bjmath.engine.splits.independent import Chances
from bjmath.engine.splits.outcomes import SplitOutcomes, add_chances
from bjmath.model.actions import DOUBLE, SPLIT
from bjmath.model.cards import Known
from bjmath.model.frozen import FrozenMap

# Probabilities come from sums that cancel, so one this small is rounding where the truth is 0.
ROUNDING_OF_CHANCES = 1e-15


class SplitRounds(NamedTuple):
    """Rounds in which one pair, given in pips, is split with this `known` of the dealer's cards."""

    pair: int
    known: Known
    chance: float


class ExactOutcomes(NamedTuple):
    """As much of the distribution of a round's net win as can be worked out exactly."""

    chances: Mapping[float, float]
    """The probability of each net win, in all rounds but `resplits`."""
    resplits: tuple[SplitRounds, ...]
    """The rounds of three or more hands from a finite shoe, whose net wins are not known."""
    most_at_stake: float
    """The most that one of those rounds can lose."""
    variance: float
    """That of all rounds."""


def variance(views: Sequence[StrategyValues]) -> float:
    """The variance of a round's net win."""
    square = _sum_of_squares(_outcomes_without_splits(views))
    for values in views:
        square += sum(_outcomes_of(values, split).second_moment() for split in _splits_made(values))
    return _less_squared_mean(square, views)


def _less_squared_mean(square: float, views: Sequence[StrategyValues]) -> float:
    return max(square - sum(values.ev() for values in views) ** 2, 0.0)


class MeanSquares:
    """A quick estimate of a round's mean square net win, for shoes dealt from `size` cards.

    Unsplit rounds, and the probability of each split, are exact. The mean square of a given split,
    which is most of the work in `variance`, is taken from an infinite deck like the first shoe
    in which that split is made, and its hands double about as readily.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._given_split: dict[tuple[int, Known, int], float] = {}

    def of(self, views: Sequence[StrategyValues]) -> float:
        """The mean square of one shoe's rounds."""
        square = _sum_of_squares(_outcomes_without_splits(views))
        for values in views:
            square += sum(each.chance * self.given(values, each) for each in _splits_made(values))
        return square

    def given(self, values: StrategyValues, split: SplitRounds) -> float:
        """The mean square of the rounds in which that split is made."""
        # Indices double far more hands at high counts, which widens a split's spread.
        rules = values.rules
        up = rules.dealer.known.index(split.known)
        doubling = np.sum(values.split_choice(split.pair - 1)[rules.n_judges :, up] == DOUBLE)
        key = split.pair, split.known, int(math.log(1 + doubling, 3))
        if key not in self._given_split:
            # Without the pair's own two cards, resplits are as rare as in the finite shoe.
            counts = self._size * values.shoe.weights(ONE_CARD) - 2 * ONE_CARD[split.pair - 1]
            deck = ShoeWeights(counts.clip(min=1), infinite=True)
            chances = _outcomes_of(values, split, deck).of_independent_hands()
            self._given_split[key] = _sum_of_squares(chances) / (sum(chances.values()) or 1)
        return self._given_split[key]


def _sum_of_squares(chances: Chances) -> float:
    return sum(net**2 * chance for net, chance in chances.items())


def exact_outcomes(views: Sequence[StrategyValues]) -> ExactOutcomes:
    """The distribution of a round's net win, but for resplits from a finite shoe."""
    rules, shoe = views[0].rules, views[0].shoe
    chances, resplits, square_of_resplits = _outcomes_without_splits(views), [], 0.0
    for values in views:
        for split in _splits_made(values):
            hands = _outcomes_of(values, split)
            exact = hands.of_independent_hands() if shoe.infinite else hands.of_two_hands()
            add_chances(chances, exact)
            rest = split.chance - sum(exact.values())
            if not shoe.infinite and rest > 1e-12 * split.chance + ROUNDING_OF_CHANCES:
                resplits.append(split._replace(chance=rest))
                square_of_resplits += hands.second_moment() - _sum_of_squares(exact)
    hands_possible = np.minimum(rules.most_hands, shoe.counts)
    most_hands = max((hands_possible[split.pair - 1] for split in resplits), default=0)
    at_stake = most_hands * abs(split_hand_nets(rules).min())
    spread = _less_squared_mean(_sum_of_squares(chances) + square_of_resplits, views)
    return ExactOutcomes(FrozenMap(chances), tuple(resplits), float(at_stake), spread)


def _outcomes_of(
    values: StrategyValues, split: SplitRounds, shoe: ShoeWeights | None = None
) -> SplitOutcomes:
    """The split as `values` plays it, dealt from their shoe or from another."""
    pair, up = split.pair - 1, values.rules.dealer.known.index(split.known)
    play = values.split_choice(pair), values.most_hands(pair, up)
    return SplitOutcomes(values.rules, shoe or values.shoe, pair, up, *play)


def _verdict_weights(values: StrategyValues, hands: np.ndarray) -> np.ndarray:
    """weights[position in `hands`, verdict, up], with the weight of losing in LOST's place."""
    weights = values.weighed.weights[hands]
    weights[:, LOST] -= np.delete(weights, LOST, axis=1).sum(axis=1)
    return weights


def _splits_made(values: StrategyValues) -> list[SplitRounds]:
    """The chance of each leaves out a dealer's blackjack that takes only the original bet."""
    graph, states = values.rules.graph, values.rules.pair_states
    passes_bet_on = graph.nets[graph.payoff[states, SPLIT], 1] == 0
    chance = (_verdict_weights(values, PAIRS) * passes_bet_on).sum(axis=1)
    chosen = (values.choice()[states] == SPLIT) & values.weighed.gets_a_turn(PAIRS)
    return [
        SplitRounds(pair + 1, values.rules.dealer.known[up], float(chance[pair, up]))
        for pair, up in np.argwhere(chosen).tolist()
    ]


def _outcomes_without_splits(views: Sequence[StrategyValues]) -> Chances:
    """The probability of each net win, in all rounds but `_splits_made`."""
    # Every round begins at -1, with its bet placed.
    chances: Chances = defaultdict(float, {-1.0: 1.0})
    for values in views:
        values.ev()  # This refuses a shoe that is too small.
        for before, after, chance in _changes_of_net(values):
            chances[before] -= chance
            chances[after] += chance
        chances[0.0] -= sum(split.chance for split in _splits_made(values))
    return dict(chances)


def _changes_of_net(values: StrategyValues) -> Iterator[list[float]]:
    """[net win before, net win after, probability] for what the unsplit hands' actions do."""
    graph, steps = values.rules.graph, values.unsplit_steps()
    payoffs, orders = steps.payoffs(graph), steps.orders()
    payoffs[steps.actions == PLACE_BET] = NO_CHANGE
    for mean_payoff in np.setdiff1d(payoffs, NO_CHANGE).tolist():
        taken = payoffs == mean_payoff
        weights = _verdict_weights(values, graph.hand[steps.states[taken]])
        moved = (orders[taken, None] * weights).sum(axis=0)
        for share, payoff in values.rules.payoffs_by_suits(mean_payoff):
            changes = np.stack([*graph.nets[payoff], share * moved], axis=-1).reshape(-1, 3)
            yield from changes[changes[:, 0] != changes[:, 1]].tolist()
